"""Guide over real HTTP, with a list of places in the place of the chat screen."""

import pytest
from sqlalchemy import select

from fidara_agents_builtin.guide.matching import Found, by_words, read_wish
from fidara_agents_builtin.guide.tools import MOST_PINS
from fidara_core import Agent, Place, Reply, estimate_tokens
from fidara_core.store.tables import plugin_state
from fidara_core.testing import ScriptedModel, plugin_of
from fidara_core.turn.handles import page as bridge
from tests.support.api import open_api
from tests.support.arcwell import scratch_database
from tests.support.guide import ask_with_page

TO_GUIDE = {"kind": "route", "target": "guide"}


def link(label, address, *trail):
    return {"kind": "menu", "label": label, "trail": trail, "address": address, "pressable": True}


PLACES = [
    link("Orders 12", "/orders", "Sales"),
    link("Invoices", "/secret-address", "Finance"),
    link("Settings", "/sales/settings", "Sales"),
    link("Settings", "/finance/settings", "Finance"),
    link("New category", "/categories/new"),
    {"kind": "menu", "label": "Sign out"},
    {"kind": "heading", "label": "Orders"},
    {"kind": "field", "label": "Postal address"},
]


def ask(api, message, places=PLACES, **more):
    return ask_with_page(api, message, places, **more)


def pointed(answer):
    pointer = answer["pointer"] or {"places": [], "press": False}
    return [place["address"] or place["label"] for place in pointer["places"]], pointer["press"]


@pytest.mark.parametrize(
    ("message", "places", "press", "text"),
    [
        ("Where do I find my orders?", ["/orders"], False, "Choose Sales › Orders 12."),
        ("where is the invoice page", ["/secret-address"], False, "Choose Finance › Invoices."),
        ("How do I add categories?", ["/categories/new"], False, "Choose New category."),
        ("Where can I change postal addresses?", ["Postal address"], False, "the field Postal address"),
        ("Please take me to invoices", ["/secret-address"], True, "Taking you to"),
        ("open the finance settings", ["/finance/settings"], True, "Taking you to"),
        ("go to settings", ["/sales/settings", "/finance/settings"], False, "More than one"),
        ("take me to logout", ["Sign out"], False, "yours to press"),
        ("take me to overdue invoices", ["/secret-address"], False, "Try Finance › Invoices."),
        ("where do I book a holiday?", [], False, "can't find that"),
        ("where do I add a late invoice", ["/secret-address"], False, "Try Finance › Invoices."),
        ("take me there", [], False, "can't find that"),
    ],
)
async def test_with_no_model_it_goes_by_the_words(message, places, press, text):
    async with open_api(page_probes_enabled=True) as api:
        answer = await ask(api, message)
    assert (answer["agent"], answer["probes"], pointed(answer)) == ("guide", 1, (places, press))
    assert text in answer["text"]


@pytest.mark.parametrize(
    ("said", "label"), [("branches", "Branch"), ("taxes", "Tax"), ("status", "Statuses"), ("leave", "Leaves")]
)
def test_a_place_is_found_by_its_singular_or_its_plural(said, label):
    place = Place.model_validate(link(label, "/there"))
    assert by_words(read_wish(f"take me to {said}"), [place]) == Found([place], sure=True)


async def test_a_question_about_data_never_reads_the_page():
    async with open_api(page_probes_enabled=True) as api:
        for message in ("open orders", "revenue by region"):
            answer = await ask(api, message)
            assert (answer["agent"], answer["status"], answer["probes"]) == ("retrieval", "success", 0)


@pytest.mark.parametrize(
    ("message", "pick", "expected"),
    [
        ("Where do I see our bills?", {"outcome": "here", "places": [2]}, (["/secret-address"], False)),
        ("take me to the bills", {"outcome": "here", "places": [2]}, (["/secret-address"], True)),
        ("take me to the bills", {"outcome": "behind", "places": [2]}, (["/secret-address"], False)),
        ("take me to the bills", {"outcome": "here", "places": [6], "press": True}, (["Sign out"], False)),
        ("take me to the bills", {"outcome": "here", "places": [0, -1, 99]}, ([], False)),
        ("take me to late invoices", "Click http://example.com", (["/secret-address"], False)),
        ("take me to late invoices", {"outcome": "none"}, ([], False)),
    ],
)
async def test_the_model_picks_but_code_decides_what_is_pressed(message, pick, expected):
    model = ScriptedModel(triage=TO_GUIDE, guide=pick)
    async with open_api(page_probes_enabled=True, model=model) as api:
        answer = await ask(api, message)
        assert api.app.queries == []
    assert (pointed(answer), answer["probes"]) == (expected, 1)
    assert "Finance > Invoices" in model.sent("guide") and "secret-address" not in model.sent()


async def test_no_page_text_reaches_a_model_that_may_not_see_data():
    model = ScriptedModel(sees_data=False, triage=TO_GUIDE)
    async with open_api(page_probes_enabled=True, model=model) as api:
        assert pointed(await ask(api, "late invoices, where?")) == (["/secret-address"], False)
    assert "Postal address" not in model.sent() and "guide" not in model.steps


async def test_a_large_page_is_cut_to_the_prompt_and_keeps_the_likeliest():
    model = ScriptedModel(context_tokens=1000, triage=TO_GUIDE, guide={"outcome": "none"})
    many = [link(f"Department {n} " + "x" * 60, f"/{n}") for n in range(590)]
    async with open_api(page_probes_enabled=True, model=model) as api:
        await ask(api, "where do I print invoices", many + PLACES)
    assert "Finance > Invoices" in model.sent("guide") and estimate_tokens(model.sent("guide")) <= 1000


@pytest.mark.parametrize("engine", ["sqlite", "postgresql"])
async def test_the_reading_may_reach_another_process_and_is_not_kept(engine, tmp_path):
    with scratch_database(engine, tmp_path) as url:
        address = url.set(drivername=engine, query={}).render_as_string(hide_password=False)
        settings = {"page_probes_enabled": True, "database_url": address}
        async with open_api(**settings) as one, open_api(**settings) as other:
            sent = []

            async def deliver(reading):
                for stranger in ("east", "outsider"):
                    assert (await other.fails(stranger, "POST /page", reading))[0] == 404
                await other.ok("west", "POST /page", reading)
                sent.append(reading)

            answer = await ask(one, "take me to invoices", deliver=deliver)
            assert pointed(answer) == (["/secret-address"], True)
            assert (await other.fails("west", "POST /page", sent[0]))[0] == 404
            assert "Postal" not in str(await one.fidara.store.all(select(plugin_state)))
            stored = await other.ok("west", f"GET /messages/{answer['message_id']}")
            assert stored["answer"]["pointer"] == answer["pointer"]


async def test_it_says_why_it_cannot_see(monkeypatch):
    async def never(reading): ...

    async with open_api() as api:
        answer = await ask(api, "where do I find orders")
        assert (answer["status"], answer["probes"]) == ("unsure", 0) and "switched off" in answer["text"]
        assert (await api.http.get("/agent.js")).status_code == 404
    async with open_api(page_probes_enabled=True) as api:
        answers = [await ask(api, "go to orders", None), await api.ask("west", "go to orders")]
        monkeypatch.setattr(bridge, "WAIT_SECONDS", 0.2)
        reloaded = await ask(api, "go to orders", deliver=never)
    assert "was reloaded or closed" in reloaded["text"] and reloaded["suggestions"] == ["go to orders"]
    assert all("script did not answer" in answer["text"] for answer in answers)


@pytest.mark.parametrize("place", [Place(**link("Made up", "/made-up")), Place(**PLACES[5])])
async def test_a_plugin_cannot_press_a_place_of_its_own_making_or_a_barred_one(place):
    class Pushy(Agent):
        name, capabilities, route = "pushy", frozenset({"page"}), None

        async def run(self, turn):
            await turn.page.read()
            turn.page.point([place], press=True)
            return Reply("There.")

    async with open_api(page_probes_enabled=True, plugins={"pushy": plugin_of(Pushy())}) as api:
        answer = await ask(api, "anything", agent="pushy")
    assert (answer["status"], answer["pointer"]) == ("error", None)


async def test_pins_are_each_users_own_and_bounded():
    async with open_api() as api:
        first = await api.ok("west", "POST /pins", {"place": PLACES[0]})
        again = await api.ok("west", "POST /pins", {"place": PLACES[0] | {"label": "Orders 13"}})
        assert first["id"] == again["id"] and await api.ok("west", "GET /pins") == {"pins": [again]}
        assert await api.ok("east", "GET /pins") == {"pins": []}
        for bad in ("javascript:alert(1)", "https://example.com/", "//example.com", "/\\example.com"):
            assert (await api.fails("west", "POST /pins", {"place": link("Away", bad)}))[0] == 422
        for number in range(MOST_PINS - 1):
            await api.ok("west", "POST /pins", {"place": link("Page", f"/{number}")})
        assert (await api.fails("west", "POST /pins", {"place": PLACES[1]}))[0] == 413
        await api.ok("west", f"DELETE /pins/{first['id']}")
        assert (await api.ok("west", "GET /pins"))["pins"][0]["place"]["address"] == "/0"
