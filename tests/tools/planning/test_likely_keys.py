import pytest

from fidara_core import User
from fidara_core.testing import AppUser, Harness, MemoryApp, ScriptedModel
from tests.support.drafts import short


def table(name, /, **columns):
    entries = [{"name": c, "type": kind} for c, kind in {"id": "integer", **columns}.items()]
    return {"name": name, "primary_key": ["id"], "columns": entries}


def marina():
    """No key is declared. `boats.port` holds an id as text, and `boats.country` holds a name."""
    tables = [
        table("ports", name="string"),
        table("countries", name="string"),
        table("boats", name="string", port="string", country="string", max_trip="integer"),
        table("trips", boat_id="integer", fare="integer"),
    ]
    rows = {
        "ports": [(1, "Brest"), (2, "Vannes"), (3, "Lorient")],
        "countries": [(1, "France")],
        "boats": [(1, "Gull", "1", "France", 1), (2, "Tern", "1", "France", 1), (3, "Auk", "2", "France", 2)],
        "trips": [(1, 1, 10), (2, 1, 20), (3, 2, 40), (4, 3, 80), (5, None, 160)],
    }
    return MemoryApp(tables, rows, {"skipper": AppUser(User("1"))})


async def ask(question, reply):
    model = ScriptedModel(builder=reply)
    async with Harness.open(marina(), model=model, direct_planner=False) as harness:
        answer = await harness.ask("skipper", question)
    shown = [place for place, column in enumerate(answer.columns) if column.role != "key"]
    return answer, sorted(([row[place] for place in shown] for row in answer.rows), key=str), model


PORT, BOATS = "ports.name", "count(boats.*)"
ANSWERS = {
    "How many boats are in Brest?": (short(BOATS, (PORT, "=", "Brest")), [[2]]),
    "Total fare by port": (short(f"{PORT} sum(trips.fare)"), [["Brest", 70], ["Vannes", 80], [None, 160]]),
    "Which ports have no boats?": (short(PORT, (BOATS, "=", 0)), [["Lorient"]]),
    "Which port has the fewest boats?": (short(PORT, order=f"{BOATS} asc", limit=1), [["Lorient", 0]]),
    "Which ports have a trip with a fare above 50?": (short(PORT, ("trips.fare", ">", 50)), [["Vannes"]]),
}


@pytest.mark.parametrize("question", ANSWERS)
async def test_a_short_query_follows_a_key_that_only_its_name_declares(question):
    reply, rows = ANSWERS[question]
    _, found, model = await ask(question, reply)
    assert (found, model.steps) == (rows, ["builder"]), model.prompts[-1].parts[-1]
    assert "max_trip integer\n" in model.sent()


async def test_a_likely_key_that_no_row_bears_out_gives_no_number():
    reply = short(BOATS, ("countries.name", "=", "France"))
    answer, rows, model = await ask("How many boats are from France?", reply)
    assert (answer.status, rows) == ("unsure", [])
    assert "Use boats.country itself" in model.prompts[-1].parts[-1]
