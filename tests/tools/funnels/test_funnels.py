import json
from contextlib import closing

import pytest
from sqlalchemy import event

from fidara_core import Agent, Reply
from fidara_core.api.source import Fetched
from fidara_core.testing import plugin_of, sample_app
from tests.support.api import open_api
from tests.support.databases import MariaDB, PostgreSQL, Sample

JOINED = {"label": "Ordered", "table": "orders", "entity": "customer_id"}
OPEN = JOINED | {"label": "Open", "where": "status = 'open'"}
SHIPPED = JOINED | {"label": "Shipped", "where": "status = 'shipped'"}


@pytest.fixture
async def api():
    async with open_api() as opened:
        yield opened


async def counts(api, steps, token="admin", question="loyalty funnel"):
    await api.ok("admin", "PUT /admin/funnels/Loyalty", {"steps": steps})
    answer = await api.ask(token, question)
    assert answer["status"] == "success", answer["text"]
    return [row[1] for row in answer["rows"]]


async def test_steps_count_only_in_their_order_and_each_entity_once(api):
    # Customers 1 and 3 have an open order after a shipped one, and nobody has the reverse.
    assert await counts(api, [JOINED, SHIPPED, OPEN]) == [4, 4, 2]
    assert await counts(api, [JOINED, OPEN, SHIPPED]) == [4, 2, 0]


async def test_the_answer_gives_conversion_and_a_share_of_it_runs_in_the_viewers_scope(api):
    await counts(api, [SHIPPED, OPEN])
    answer = await api.ask("admin", "Show me the loyalty funnel, please")
    assert answer["rows"] == [["Shipped", 4, None, 1.0], ["Open", 2, 0.5, 0.5]]
    assert answer["text"] == "2 of 4 got from Shipped to Open (50%)."
    assert await api.ok("admin", f"GET /messages/{answer['message_id']}/follow-ups") == {"questions": []}
    link = await api.ok("admin", "POST /shares", {"message_id": answer["message_id"]})
    opened = await api.ok("west", f"POST /shares/{link['token']}/open")
    assert [row[1] for row in opened["rows"]] == [2, 1]


async def test_a_period_picks_the_entities_that_began_in_it_and_follows_them_beyond(api):
    assert await counts(api, [SHIPPED, OPEN], question="loyalty funnel in March 2025") == [1, 1]


async def test_a_step_with_no_date_and_an_entity_of_a_parent(api):
    known = {"label": "Known", "table": "customers", "entity": "id"}
    assert await counts(api, [known, OPEN]) == [4, 2]
    assert await counts(api, [OPEN, known, SHIPPED]) == [2, 2, 0]
    by_region = {"entity": "customers.region"}
    assert await counts(api, [SHIPPED | by_region, OPEN | by_region]) == [2, 2]


async def test_a_date_meets_a_datetime_of_the_same_day():
    app = sample_app()
    columns = [
        {"name": "customer_id", "type": "integer", "fk": "customers.id"},
        {"name": "at", "type": "datetime"},
    ]
    app.tables.append({"name": "calls", "primary_date": "at", "columns": columns})
    app.database.execute("CREATE TABLE calls (customer_id INTEGER, at TEXT)")
    app.insert("calls", [(1, "2025-02-03 16:00:00"), (3, "2025-04-03 09:00:00")])
    async with open_api(app) as api:
        assert await counts(api, [{"label": "Called", "table": "calls", "entity": "customer_id"}, OPEN]) == [
            2,
            1,
        ]


async def test_it_is_not_answered_past_its_words_its_tenant_or_a_denied_column(api):
    await counts(api, [JOINED, JOINED | {"where": "purchase_cost > 3000"}])
    assert (await api.ask("admin", "loyalty funnel for the West"))["rows"] == []
    unknown, denied = await api.ask("outsider", "loyalty funnel"), await api.ask("west", "loyalty funnel")
    assert (denied["status"], denied["text"]) == ("unsure", unknown["text"])


@pytest.mark.parametrize(
    "change",
    [{"entity": "id"}, {"entity": "nothing"}, {"date": "total"}, {"where": "1 +"}, {"table": "nothing"}],
)
async def test_a_funnel_that_does_not_hold_is_refused(api, change):
    assert (await api.fails("admin", "PUT /admin/funnels/bad", {"steps": [JOINED, OPEN | change]}))[0] == 422


@pytest.mark.parametrize("engine", [PostgreSQL, MariaDB])
async def test_the_counts_are_the_same_on_other_engines(engine, monkeypatch):
    app = sample_app()
    samples = [
        Sample(
            table["name"],
            {column["name"]: column["type"] for column in table["columns"]},
            [tuple(row) for row in app.database.execute(f"SELECT * FROM {table['name']}")],
        )
        for table in app.tables
    ]
    with closing(engine(samples)) as database:

        async def query(caller, sql, params):
            return Fetched(json.loads(json.dumps(database.run(sql, params), default=str)))

        monkeypatch.setattr(app, "query", query)
        for member in app.users.values():
            member.catalogue |= {"db_type": engine.db_type, "param_style": engine.param_style}
        async with open_api(app) as api:
            assert await counts(api, [JOINED, SHIPPED, OPEN], "west") == [2, 2, 1]
            assert await counts(api, [JOINED, OPEN, SHIPPED] + [JOINED] * 5) == [4, 2] + [0] * 6


class Lister(Agent):
    name, capabilities, route = "lister", frozenset({"read"}), None

    async def run(self, turn):
        return Reply(f"Offered: {[offer.title for offer in await turn.tools.offers()]}")


async def test_a_model_is_offered_only_the_funnels_that_the_asker_can_run():
    async with open_api(plugins={"lister": plugin_of(Lister())}) as api:
        await counts(api, [JOINED, JOINED | {"where": "purchase_cost > 3000"}])
        assert (await api.ask("admin", "list", agent="lister"))["text"] == "Offered: ['Loyalty (funnel)']"
        assert (await api.ask("west", "list", agent="lister"))["text"] == "Offered: []"


async def test_a_conversion_over_a_part_of_the_rows_says_so(api):
    await counts(api, [SHIPPED, OPEN])
    answer = await api.ask("west", "loyalty funnel")
    assert "the orders that you can see" in answer["text"] and answer["access_notes"]


async def test_a_name_that_is_taken_needs_confirming_and_what_it_replaced_can_be_restored(api):
    first, second = {"steps": [JOINED, OPEN]}, {"steps": [JOINED, JOINED]}
    saved = await api.ok("admin", "PUT /admin/funnels/Order to cash", first)
    for name, more in (("Order-to-cash", {}), ("Order to cash", {"new": True})):
        status, _, message = await api.fails("admin", f"PUT /admin/funnels/{name}", second | more)
        assert status == 409 and "“Order to cash”" in message
    assert await api.ok("admin", "GET /admin/funnels") == {"funnels": [saved]}
    await api.ok("admin", "PUT /admin/funnels/Order-to-cash", second | {"confirm": True})
    await api.ok("admin", "DELETE /admin/funnels/Order-to-cash")
    deleted, replaced = (await api.ok("admin", "GET /admin/versions/funnels"))["versions"]
    assert (deleted["name"], deleted["deleted"], replaced["deleted"]) == ("Order-to-cash", True, False)
    assert await api.ok("admin", f"PUT /admin/funnels/{replaced['name']}", replaced["definition"]) == saved
    assert await api.ok("outsider", "GET /admin/versions/funnels") == {"versions": []}


@pytest.mark.parametrize(
    ("steps", "said"),
    [
        ([JOINED], "steps is not valid: it needs at least 2."),
        ([JOINED, OPEN | {"label": " "}], "steps no. 2 label is not valid: it is empty"),
        ([JOINED, OPEN | {"entity": "id"}], "Each step must follow the same entity"),
        ([JOINED, OPEN | {"entity": "nothing"}], "nothing"),
        ([JOINED, OPEN | {"where": "totl > 1"}], "In the condition of the step"),
        ([JOINED, OPEN | {"date": "total"}], "does not hold dates"),
    ],
)
async def test_a_fault_is_told_in_the_admins_words(api, steps, said):
    message = (await api.fails("admin", "PUT /admin/funnels/bad", {"steps": steps}))[2]
    assert said in message
    assert "funnel_" not in message


async def test_a_turn_looks_funnels_and_predictions_up_once(api):
    statements = []
    event.listen(
        api.fidara.store.engine.sync_engine, "before_cursor_execute", lambda *a: statements.append(a[2])
    )
    await api.ask("admin", "revenue")
    assert sum(each.startswith("SELECT plugin_state") for each in statements) == 1
