import pytest

from fidara_core import User, estimate_tokens, prompt_size
from fidara_core.ir import FUNCTIONS
from fidara_core.testing import AppUser, Harness, MemoryApp, ScriptedModel, sample_app
from fidara_tools.planning import instructions
from tests.support.drafts import revenue

QUESTION = "How handsome are the orders, in revenue?"


def crowded_app(tables=0, columns=0):
    """The sample shop, listed after many look-alike tables, its orders widened by unused columns."""
    app = sample_app()
    filler = [
        {"name": f"order_attribute_{n}", "type": "string", "note": "Set on import."} for n in range(columns)
    ]
    app.tables[1]["columns"][:0] = filler
    fields = [{"name": f"field_{n}", "type": "string"} for n in range(12)]
    app.tables[:0] = [{"name": f"orders_import_log_{n}", "columns": fields} for n in range(tables)]
    for column in filler:
        app.database.execute(f"ALTER TABLE orders ADD {column['name']} TEXT")
    return app


@pytest.mark.parametrize("limit", [7_000, 12_000])
@pytest.mark.parametrize("picked", [{"tables": ["Orders", "invented"]}, "rubbish"])
@pytest.mark.parametrize(("tables", "columns"), [(1_000, 0), (0, 1_500)])
async def test_every_prompt_stays_under_the_limit_and_holds_what_is_needed(limit, picked, tables, columns):
    model = ScriptedModel(context_tokens=limit, scout=picked)
    long_and_wrong = revenue(select=[f"orders.no_such_column_{n}" for n in range(90)])
    model.says("builder", long_and_wrong, revenue())
    async with Harness.open(crowded_app(tables, columns), model=model) as harness:
        answer = await harness.ask("admin", QUESTION)
    assert answer.rows == [["26950.75"]]
    assert max(map(prompt_size, model.prompts)) <= limit
    assert next(p for p in model.prompts if p.step == "scout").parts[0].startswith("orders:")
    shown = model.prompts[-1].parts[0]
    assert "total (revenue) decimal" in shown
    assert "customer_id integer -> customers.id" in shown


async def test_missing_data_sends_the_scout_out_once_more():
    model = ScriptedModel(scout={"tables": ["customers"]}, builder={"outcome": "missing"})
    async with Harness.open(crowded_app(tables=300), model=model) as harness:
        assert (await harness.ask("admin", QUESTION)).text == "I can't find that in the data that I can read."
    assert [step for step in model.steps if step != "triage"] == ["scout", "builder"] * 2


def test_the_builders_instructions_are_short_and_name_every_function():
    text = instructions("builder")
    assert estimate_tokens(text) < 4_500
    assert [name for name in FUNCTIONS if f"{name}(" not in text and f"{name}/" not in text] == []


async def test_the_examples_in_the_builders_instructions_are_valid_plans():
    def table(name, /, **columns):
        keys = {"boat_id": "boats.id", "port_id": "ports.id"}
        entries = [
            {"name": c, "type": kind, "fk": keys.get(c)} for c, kind in {"id": "integer", **columns}.items()
        ]
        return {"name": name, "primary_key": ["id"], "columns": entries}

    tables = [
        table("ports", name="string"),
        table("boats", name="string", length="number", port_id="integer"),
        table("trips", boat_id="integer", sailed_on="date", fare="decimal", state="string"),
        table("permits", boat_id="integer", kind="string"),
    ]
    rows = {
        "ports": [(1, "St Malo")],
        "boats": [(1, "Gull", 9, 1), (2, "Tern", 5, 1)],
        "trips": [(n, 1, f"{2023 + n // 10}-06-01", 5, "done") for n in range(20)],
        "permits": [(1, 2, "Fishing")],
    }
    lines = instructions("builder").splitlines()
    examples = [(lines[n - 1], line) for n, line in enumerate(lines) if line.startswith('{"thought"')]
    assert len(examples) == 4
    model = ScriptedModel(critique={"ok": True})
    app = MemoryApp(tables, rows, {"skipper": AppUser(User("1"))})
    async with Harness.open(app, model=model, direct_planner=False) as harness:
        for question, reply in examples:
            model.says("builder", reply)
            answer = await harness.ask("skipper", question)
            count = 12 if question.startswith("Monthly") else 1  # A series has every month of its year.
            assert (answer.status, answer.row_count) == ("success", count), model.prompts[-1].parts[-1]
