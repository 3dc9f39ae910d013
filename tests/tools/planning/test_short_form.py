import json
import re

import pytest

from fidara_core import User
from fidara_core.llm.request import Dialect
from fidara_core.testing import AppUser, Harness, MemoryApp, ScriptedModel
from fidara_tools.planning import instructions
from tests.support.drafts import revenue, short


def table(name, /, **columns):
    keys = {"boat_id": "boats.id", "port_id": "ports.id", "home_berth_id": "ports.id"}
    entries = [
        {"name": c, "type": kind, "fk": keys.get(c)} for c, kind in {"id": "integer", **columns}.items()
    ]
    return {"name": name, "primary_key": ["id"], "columns": entries}


def harbour():
    tables = [
        table("ports", name="string"),
        table("boats", name="string", length="number", colour="string", owner="string", port_id="integer"),
        table("trips", boat_id="integer", sailed_on="date", fare="integer"),
        table("permits", boat_id="integer", kind="string"),
    ]
    rows = {
        "ports": [(1, "Brest"), (2, "Vannes"), (3, "Lorient")],
        "boats": [
            (1, "Gull", 15, "red", "Ann", 1),
            (2, "Tern", 5, "blue", None, 1),
            (3, "Skua", 7, "blue", "Bo", 1),
            (4, "Auk", 8, "green", "Bo", 1),
            (5, "Puffin", 6, "white", "Cy", 2),
        ],
        "trips": [
            (1, 1, "2022-06-01", 10),
            (2, 1, "2022-06-09", 20),
            (3, 1, "2025-04-02", 40),
            (4, 2, "2025-04-30", 80),
            (5, 2, "2025-05-01", 160),
            (6, 3, "2024-01-01", 320),
            (7, 3, "2024-01-02", 640),
        ],
        "permits": [(1, 2, "Fishing"), (2, 2, "Diving"), (3, 3, "Diving"), (4, 5, "Fishing")],
    }
    return MemoryApp(tables, rows, {"skipper": AppUser(User("1"))})


async def ask(question, *replies):
    model = ScriptedModel().says("builder", *replies)
    async with Harness.open(harbour(), model=model, direct_planner=False) as harness:
        answer = await harness.ask("skipper", question)
    shown = [place for place, column in enumerate(answer.columns) if column.role != "key"]
    return answer, sorted([row[place] for place in shown] for row in answer.rows), model


async def test_each_example_in_the_instructions_gives_the_right_rows():
    examples = re.findall(r"Question: (.*)\n(.*)", instructions("short"))
    found = [(await ask(question, reply))[1] for question, reply in examples]
    assert found[3][5] == ["2022-06-01", 30]
    assert found[:3] + found[4:] == [
        [[1]],
        [["Tern", "blue"]],
        [["Brest", 4]],
        [["Brest", 4]],
        [["Auk"], ["Gull"], ["Skua"]],
        [["blue"], ["red"]],
    ]


KIND, NAME, TRIPS = "permits.kind", "boats.name", "count(trips.*)"
BOATS, SAILED = "count(boats.*)", "trips.sailed_on"
ANSWERS = {
    "Total fare last month": (short("sum(trips.fare)", ("trips.sailed_on", "=", "last month")), [[120]]),
    "Total fare since 2024": (short("sum(trips.fare)", ("year(trips.sailed_on)", ">=", 2024)), [[1240]]),
    "Total fare of boats with a diving permit": (short("sum(trips.fare)", (KIND, "=", "diving")), [[1200]]),
    "Which boats have both a fishing and a diving permit?": (
        short(NAME, (KIND, "=", "fishing"), (KIND, "=", "diving")),
        [["Tern"]],
    ),
    "Which ports have a boat with a diving permit?": (
        short("ports.name", (KIND, "=", "diving")),
        [["Brest"]],
    ),
    "Which ports have no trips?": (short("ports.name", (TRIPS, "=", 0)), [["Lorient"], ["Vannes"]]),
    "Which boats have the fewest trips?": (
        short(NAME, order=f"{TRIPS} asc", limit=1),
        [["Auk", 0], ["Puffin", 0]],
    ),
    # What follows is mended: each as written would give other rows.
    "Which boats have a length of at least 8?": (short(NAME, ("boats.length", ">", 8)), [["Auk"], ["Gull"]]),
    "Which boats are red or green?": (
        short(NAME, ("boats.colour", "=", "red"), ("boats.colour", "=", "green")),
        [["Auk"], ["Gull"]],
    ),
    "How many different colours are there?": (short("count(boats.colour)"), [[4]]),
    "What is the colour of the boat with the most trips?": (
        short("boats.colour", order=f"{TRIPS} desc", limit=1),
        [["red", "Gull", 3]],
    ),
    "Total fare in 2022": (short("sum(trips.fare)", (SAILED, "=", "2022-01-01")), [[30]]),
    "Total fare after 2024": (short("sum(trips.fare)", (SAILED, ">", "2024-01-01")), [[280]]),
    "What was the total fare last month?": (short("sum(trips.fare)", (SAILED, ">=", "2023-09-01")), [[120]]),
    "How many boats are white or green?": (short(BOATS, ("boats.colour", "=", "white")), [[2]]),
    "How many boats have a length of 5 or 7?": (short(BOATS, ("boats.length", "=", 5)), [[2]]),
    "How many boats do we have?": (short(TRIPS), [[5]]),
    "How many boats have no trips?": (short(NAME, ("trips.id", "=", None)), [[2]]),
    "Which boats are blue?": (short(NAME, ("boats.colour", "=", "blue"), limit=1), [["Skua"], ["Tern"]]),
    "Which port has the most boats?": (short("ports.name", (BOATS, "=", 1), limit=1), [["Brest", 4]]),
    "Which is the shortest boat?": (
        short(f"{NAME} min(boats.length)", order="boats.length asc", limit=1),
        [["Tern", 5]],
    ),
    "How many boats have a diving permit?": (short(BOATS, ("permits.id", "=", 7)), [[2]]),
    "How many boats are collected as blue?": (short(BOATS, ("boats.colour", "=", "red")), [[2]]),
    "How many boats are in Vannes?": (short(BOATS, ("boats.owner", "=", "Vannes")), [[1]]),
    "For each colour, how many boats are there?": (
        short(f"{NAME} boats.colour"),
        [["blue", 2], ["green", 1], ["red", 1], ["white", 1]],
    ),
    "How many boats are there of each colour?": (
        short(f"ports.name {BOATS}"),
        [["blue", 2], ["green", 1], ["red", 1], ["white", 1]],
    ),
    "Show each colour and the number of boats of it": (
        short(f"boats.colour {TRIPS}"),
        [["blue", 2], ["green", 1], ["red", 1], ["white", 1]],
    ),
    "How many boats are white or longer than 9?": (
        short(BOATS, ("boats.colour", "=", "white"), ("boats.length", ">", 9)),
        [[2]],
    ),
    # These are left as they are.
    "Show each boat and its total fare in 2025, largest fare first.": (
        short(f"{NAME} sum(trips.fare)", (SAILED, "=", "2025"), order="sum(trips.fare) desc"),
        [["Gull", 40], ["Tern", 240]],
    ),
    "Show each colour and its number of boats, in order of colour from not bright to bright.": (
        short(f"boats.colour {BOATS}", order="boats.colour asc"),
        [["blue", 2], ["green", 1], ["red", 1], ["white", 1]],
    ),
    "Which colours are duplicates?": (short(f"boats.colour {BOATS}", (BOATS, ">", 1)), [["blue", 2]]),
    "Total fare since 1 May 2025": (short("sum(trips.fare)", (SAILED, ">=", "2025-05-01")), [[160]]),
    "Total fare in 2022, from Jan to Dec": (short("sum(trips.fare)", (SAILED, "=", "2022")), [[30]]),
    "Total fare on April 30, 2025": (short("sum(trips.fare)", (SAILED, "=", "April 30, 2025")), [[80]]),
    "Total fare in 2024 or later": (short("sum(trips.fare)", (SAILED, ">=", "2024-01-01")), [[1240]]),
}


@pytest.mark.parametrize("question", ANSWERS)
async def test_code_makes_the_joins_and_groups_in_one_call(question):
    reply, rows = ANSWERS[question]
    _, found, model = await ask(question, reply)
    assert (found, model.steps) == (rows, ["builder"]), model.prompts[-1].parts[-1]


@pytest.mark.parametrize(
    ("question", "reply", "told"),
    [
        ("How many boats are there?", short("count(boats.*)", ("boats.length", ">", 12)), "no condition on"),
        ("How many sturdy boats are there?", short(BOATS, ("boats.id", "=", 3)), "no condition on"),
        ("Total fare of 2022", short("sum(trips.fare)", (SAILED, "=", "2022-01-01")), "is one day"),
        ("Which boats have some permits?", short(NAME), "no condition"),
        ("When was the last trip?", short("max(trips.id)"), "no date"),
        ("Which boats are in Brest?", short(NAME), '"Brest"'),
        ("Which boats are longer than 9?", short(NAME), "'9'"),
        ("Which boats are not red?", short(NAME, ("boats.colour", "=", "red")), '"not"'),
        ("Show boats, longest first", short(NAME), "needs an order_by."),
        ("Show boats, longest first", short(NAME, order="boats.length asc"), "direction is desc"),
        ("Show boats, longest first", short(NAME, order="boats.length desc", limit=3), "sets no limit"),
        ("Show the longest boats, longest first", short(NAME, order="boats.length desc"), "and a limit"),
        ("Boats not red, sorted from short to long", short(NAME, order="boats.length asc"), '"not"'),
        ("Which colours are there?", short(f"boats.colour {BOATS}", (BOATS, ">", 1)), "no condition on"),
        ("Which colours are repeated?", short(f"boats.colour {BOATS}", (BOATS, ">", 4)), "no condition on"),
        ("What is the average fare?", short("sum(trips.fare)"), "no avg"),
        ("Which boat is longest?", short(NAME, order="boats.length asc", limit=1), "direction is desc"),
        ("How many boats have over 2 trips?", short("count(boats.*)", (TRIPS, ">", 2)), "cannot pick"),
    ],
)
async def test_a_query_that_is_not_the_question_goes_back_once_and_gives_no_rows(question, reply, told):
    answer, rows, model = await ask(question, reply)
    assert (answer.status, rows, model.steps) == ("unsure", [], ["builder"] * 2)
    assert told in model.prompts[-1].parts[-1]


@pytest.mark.parametrize(
    ("question", "rows"),
    [
        ("Who has not paid me yet and what is the fare?", [["Ann", 10]]),
        ("Who hasn't yet paid their bills?", [["Ann", 10]]),
        ("Which bills were not paid late?", []),
        ("Which bills are not unpaid?", []),
        ("Which bills are not sent?", []),
        ("Who has not paid and is not a payer?", []),
    ],
)
async def test_a_flag_may_hold_the_negation_in_its_name(question, rows):
    bills = table("bills", payer="string", fare="integer", unpaid="boolean")
    app = MemoryApp(
        [bills], {"bills": [(1, "Ann", 10, 1), (2, "Bo", 20, 0)]}, {"skipper": AppUser(User("1"))}
    )
    model = ScriptedModel(builder=short("bills.payer bills.fare", ("bills.unpaid", "=", True)))
    async with Harness.open(app, model=model, direct_planner=False) as harness:
        answer = await harness.ask("skipper", question)
    assert [row[-2:] for row in answer.rows] == rows
    assert len(model.steps) == (1 if rows else 2)


async def test_the_whole_format_is_sent_only_when_the_model_asks_for_it():
    model = ScriptedModel().says("builder", {"query": {"cannot": "complex"}}, revenue())
    async with Harness.open(model=model) as harness:
        answer = await harness.ask("admin", "What is our revenue, broadly?")
    first, second = model.prompts
    assert answer.rows == [["26950.75"]]
    assert len(first.instructions) < 3_500 < len(second.instructions)
    assert "Today is" not in "".join(first.parts)


async def test_the_schema_is_strict_and_admits_only_the_askers_own_columns(monkeypatch):
    model, formats = ScriptedModel(builder=short("sum(orders.total)")), []
    handle = type(model.metered())
    plain_ask = handle.ask

    async def noting(self, prompt, shape, **options):
        formats.append(Dialect().body(prompt, shape, {})["response_format"]["json_schema"])
        return await plain_ask(self, prompt, shape, **options)

    monkeypatch.setattr(handle, "ask", noting)
    async with Harness.open(model=model) as harness:
        for token in ("admin", "west"):
            await harness.ask(token, "What is our revenue, broadly?")
    admin, west = (re.compile(each["schema"]["$defs"]["term"]["pattern"]) for each in formats)
    assert all(each["strict"] for each in formats)
    assert admin.match("sum(orders.purchase_cost)") and west.match("count(orders.*)")
    assert not west.match("customers.total") and "purchase_cost" not in json.dumps(formats[1])


async def test_a_value_stays_in_the_column_that_the_user_chose():
    reply = short(BOATS, ("boats.owner", "=", "Vannes"))
    answer, rows, _ = await ask("How many boats have the owner Vannes?", reply, reply)
    assert answer.status != "success" and rows == []


async def test_a_column_that_is_named_in_full_wins_over_its_last_word():
    tables = [
        table("ports", name="string", city="string"),
        table("boats", port_id="integer", home_city="string"),
    ]
    rows = {"ports": [(1, "Brest", "Brest")], "boats": [(1, 1, "Paris"), (2, 1, "Lyon")]}
    app = MemoryApp(tables, rows, {"skipper": AppUser(User("1"))})
    model = ScriptedModel(builder=short("count_distinct(ports.city)"))
    async with Harness.open(app, model=model, direct_planner=False) as harness:
        assert (await harness.ask("skipper", "How many distinct home cities?")).rows == [[2]]


async def test_a_role_that_the_question_names_must_be_in_the_query():
    tables = [table("ports", name="string"), table("boats", name="string", home_berth_id="integer")]
    app = MemoryApp(
        tables, {"ports": [(1, "Brest")], "boats": [(1, "Gull", 1)]}, {"skipper": AppUser(User("1"))}
    )
    model = ScriptedModel().says("builder", short(NAME), short("ports.name"))
    async with Harness.open(app, model=model, direct_planner=False) as harness:
        assert (await harness.ask("skipper", "Which home berths are there?")).rows[0][0] == "Brest"
    assert "the table ports" in model.prompts[-1].parts[-1]


async def test_a_figure_is_headed_in_plain_words():
    reply = short("count(trips.id) sum(trips.fare) avg(trips.fare)")
    answer, _, _ = await ask("Show the number of trips, the total and average fare", reply)
    headings = ["Number of trips", "Total fare", "Average fare"]
    assert [column.label for column in answer.columns] == headings
