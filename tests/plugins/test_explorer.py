"""Drill-down comes from a plug-in, which can be turned off or replaced."""

import pytest

from fidara_core import Explorer, Invalid, Reply, StartupError
from fidara_core.testing import Harness, plugin_of
from tests.support.turns import agent, plan

PLUGINS = {"retrieval": plugin_of(agent())}


def orders_of_the_region(_plan, columns, row, data):
    return plan({"select": ["id"], "where": [{"ref": "customers.region", "op": "eq", "args": [row[0]]}]})


OWN = plugin_of(Explorer(orders_of_the_region, lambda *_: None))


async def test_with_no_explorer_an_answer_stands_but_cannot_be_drilled():
    async with Harness.open(plugins=PLUGINS, disabled_plugins=["explore"]) as chat:
        answer = await chat.ask("west", "revenue by region")
        assert answer.status == "success" and answer.rows and not answer.component.drillable
        with pytest.raises(Invalid):
            await chat.fidara.drill(await chat.fidara.visit("west"), answer.message_id, 0)


async def test_another_explorer_takes_over_and_the_values_that_it_gets_are_marked():
    async with Harness.open(plugins=PLUGINS | {"own": OWN}) as chat:
        answer, session = await chat.ask("west", "revenue by region"), await chat.fidara.visit("west")
        drilled = await chat.fidara.drill(session, answer.message_id, 0)
        [result] = (await chat.fidara.stored(session, drilled.message_id)).results
    assert [column.name for column in result.columns] == ["id"]
    assert result.rows and result.plan.holds_row_values


async def test_two_explorers_stop_the_start():
    with pytest.raises(StartupError, match=r"second cannot start.*so does the plug-in first"):
        async with Harness.open(plugins={"first": OWN, "second": OWN}):
            pass


async def test_plans_that_differ_only_in_a_filters_value_are_tried_once_and_each_click_is_its_own():
    tried = []

    def same_filter(shown, _columns, _row, _data):
        tried.append(shown)
        return plan({"select": ["id"], "where": shown.steps[-1].where})

    async def run(turn):
        op, bound = turn.question.split()
        where = [{"ref": "orders.id", "op": op, "args": [{"value": int(bound)}]}]
        counted = plan({"measures": [{"name": "orders", "fn": "count"}], "where": where})
        return Reply(results=[await turn.data.run(counted)])

    plugins = {
        "retrieval": plugin_of(agent(run=run)),
        "own": plugin_of(Explorer(same_filter, lambda *_: None)),
    }
    async with Harness.open(plugins=plugins, installed=False) as chat:
        answers = [await chat.ask("admin", question) for question in ("gt 1", "lt 3", "lt 4")]
        assert [each.component.drillable for each in answers] == [True] * 3
        assert len(tried) == 2
        drilled = await chat.fidara.drill(await chat.fidara.visit("admin"), answers[-1].message_id, 0)
    assert sorted(drilled.rows) == [[1], [2], [3]]
