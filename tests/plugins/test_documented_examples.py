"""The examples in the docs run as they are printed."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from fidara_core import PlanError, Reply
from fidara_core.testing import Harness, ScriptedModel, plugin_of
from tests.support.turns import PLANS, agent

DOCS = Path(__file__).parents[2] / "docs"


def example(page, name):
    names = {}
    blocks = re.findall(r"(?s)```python\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"))
    exec(next(block for block in blocks if f" {name}(" in block), names)
    return names[name]


async def ask(own, question, model=None):
    async with Harness.open(model=model, plugins={"own": plugin_of(own)}, installed=False) as harness:
        return await harness.fidara.chat(await harness.fidara.visit("outsider"), question, agent=own.name)


async def test_the_planning_example_with_and_without_a_model():
    analyst = example("toolkit.md", "Analyst")()
    model = ScriptedModel(builder={"steps": PLANS["revenue"].to_json()["steps"]})

    direct = await ask(analyst, "total of orders")
    planned = await ask(analyst, "how much did we take?", model)
    unsure = await ask(analyst, "how much did we take?")

    assert direct.rows == planned.rows == [["8450.75"]]
    assert unsure.status == "unsure" and unsure.suggestions


async def test_the_example_of_reading_sql():
    counting = example("toolkit.md", "counting")

    async def run(turn):
        plans = [counting("orders", where, turn.data.catalogue) for where in ("total * 2 > 0", "total < 0")]
        counts = [(await turn.data.run(plan)).rows for plan in plans]
        everything = await turn.data.run(PLANS["orders"])
        return Reply(str(counts == [[(len(everything.rows),)], [(0,)]]))

    assert (await ask(agent(run=run), "count")).text == "True"


async def test_a_plan_may_be_given_as_a_dict():
    async def run(turn):
        given = PLANS["revenue"].to_json()
        assert turn.data.check(given) == turn.data.check(PLANS["revenue"])
        with pytest.raises(PlanError, match=r"not in the right shape\. steps: Field required"):
            await turn.data.run({})
        return Reply(results=[await turn.data.run(given)])

    assert (await ask(agent(run=run), "revenue")).rows == [["8450.75"]]


@pytest.mark.parametrize(
    ("module", "page"),
    [
        ("fidara_core.catalogue.sql", "toolkit.md"),
        ("fidara_core.sources", "toolkit.md"),
        ("fidara_tools.openapi", "toolkit.md"),
        ("fidara_tools.planning", "toolkit.md"),
        ("fidara_tools.suggestions", "toolkit.md"),
    ],
)
def test_each_public_name_is_on_its_page(module, page):
    shown = set(re.findall(r"`(\w+)", (DOCS / page).read_text(encoding="utf-8")))
    assert set(import_module(module).__all__) - shown == set()
