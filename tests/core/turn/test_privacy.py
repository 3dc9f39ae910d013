"""Runs the built-in agents, with a telltale word in each thing that a prompt could hold."""

import re
from pathlib import Path

import pytest

from fidara_core.testing import Harness, ScriptedModel, sample_app
from tests.support.turns import PLANS

PAGE = Path(__file__).parents[3] / "docs/privacy.md"
FIRST, SECOND, CHANGE = "kindly rank who buys", "kindly rank them again", "kindly shorten"
TELLTALES = {"The message": "kindly", "The catalogue": "zebra", "Rows": "Pioneer"}


def scripted(**options):
    return ScriptedModel(
        scout={"tables": ["orders", "customers", "zebra"]},
        builder={"steps": PLANS["revenue by customer"].to_json()["steps"]},
        critique={"ok": True},
        refine={"edits": [{"op": "limit", "limit": 1}]},
        **options,
    )


def app_with(more_tables):
    app = sample_app()
    columns = [{"name": f"measurement_{n}", "type": "number"} for n in range(30)]
    app.tables += [
        {"name": name, "columns": columns} for name in ["zebra", *(f"t{n}" for n in range(more_tables))]
    ]
    app.users["west"].tables["zebra"] = {"row_filter": "keeper = 'keeper-5519'"}
    return app


async def converse(model, more_tables=300):
    async with Harness.open(app_with(more_tables), model=model) as chat:
        first = await chat.ask("west", FIRST)
        model.prompts.clear()
        model.says("resolve", {"kind": "change", "question": CHANGE}, {"kind": "new", "question": SECOND})
        changed = await chat.ask("west", CHANGE, after=first)
        second = await chat.ask("west", SECOND, after=first)
    assert [each.row_count for each in (first, changed, second)] == [2, 1, 2]


def documented():
    lines = re.search(r"^\| Step .*?\n\n", PAGE.read_text(), re.MULTILINE | re.DOTALL)[0].split("\n")
    heads, _, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in lines if line)
    return {row[0]: {head for head, cell in zip(heads, row, strict=True) if cell == "yes"} for row in rows}


@pytest.mark.parametrize("sees_data", [True, False])
async def test_each_step_sends_what_the_table_says(sees_data):
    model = scripted(sees_data=sees_data)
    await converse(model)
    telltales = TELLTALES | {"Earlier questions": FIRST}
    sent = {
        step: {what for what, word in telltales.items() if word in model.sent(step)} for step in model.steps
    }
    assert sent == {step: what if sees_data else what - {"Rows"} for step, what in documented().items()}


@pytest.mark.parametrize("more_tables", [0, 300])
async def test_no_prompt_holds_a_scope_value_a_denied_column_or_sql(more_tables):
    model = scripted()
    await converse(model, more_tables)
    assert not re.search(r"desk-7731|keeper|purchase.cost|West Rep", model.sent(), re.IGNORECASE)
    assert not re.search(r"\bSELECT\b.*\bFROM\b|\bGROUP BY\b|\bWHERE\b", model.sent())


async def test_a_chosen_name_is_kept_from_a_model_that_may_not_see_data():
    model = scripted(sees_data=False)
    model.says("builder", {"steps": PLANS["revenue of pioneer"].to_json()["steps"]})
    model.says("resolve", {"kind": "change", "question": "by month"})
    async with Harness.open(model=model, direct_planner=False, direct_follow_ups=False) as chat:
        chosen = await chat.choose("west", await chat.ask("west", "revenue of pioneer"), "Pioneer Foods")
        changed = await chat.ask("west", "by month", after=chosen)
    assert chosen.rows == [["3500.00"]] and "switched off" in changed.text
    assert "Foods" not in model.sent() and "3500" not in model.sent()


async def test_a_first_question_costs_triage_and_builder_and_a_repeat_costs_nothing():
    model = ScriptedModel(builder={"steps": PLANS["revenue"].to_json()["steps"]})
    async with Harness.open(model=model) as chat:
        west, east = [await chat.ask(token, "how much did we take?") for token in ("west", "east")]
    assert sorted(model.steps) == ["builder", "triage"]
    assert (west.rows, west.model_calls, east.rows, east.model_calls) == ([["18500.00"]], 2, [["8450.75"]], 0)
