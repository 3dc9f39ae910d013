from dataclasses import replace
from decimal import Decimal

import pytest

from fidara_core import Invalid, Reply
from fidara_core.api.recipe import Recipe
from fidara_core.turn import history
from tests.support.turns import MONTH, PLANS, REVENUE, agent, chat_with, plan

JOINED = {"from": "customers", "join": [{"table": "orders"}]}
OPEN = {"ref": "orders.status", "op": "eq", "args": [{"value": "open"}]}
LARGE = {"ref": "revenue", "op": "gt", "args": [{"value": 4000}]}
GROWTH = {"name": "growth", "fn": "growth", "args": [{"ref": "revenue"}], "along": "month"}
MONTHLY = {"derive": [MONTH], "group": ["month"], "measures": [REVENUE]}
DRILLS = {
    **{
        name: PLANS[name]
        for name in ("revenue", "revenue by region", "revenue by customer", "revenue by month")
    },
    "from the parent": plan(JOINED | {"group": ["customers.region"], "measures": [REVENUE]}),
    "a conditional measure": plan({"group": ["customers.region"], "measures": [REVENUE | {"where": [OPEN]}]}),
    "a test of the groups": plan({"group": ["status"], "measures": [REVENUE], "where": [LARGE], "limit": 1}),
    "two keys": plan(MONTHLY | {"group": ["month", "customers.region"]}),
    "weeks": plan(MONTHLY | {"derive": [MONTH | {"fn": "start_of_week"}]}),
    "fiscal quarters": plan(MONTHLY | {"derive": [MONTH | {"fn": "start_of_fiscal_quarter"}]}),
    "a later step": plan(MONTHLY, {"from": "step1", "derive": [GROWTH]}),
    "a lifted default": plan({"group": ["status"], "measures": [REVENUE], "lift": ["orders.status"]}),
    "a metric": plan({"group": ["customers.region"], "measures": [{"name": "revenue", "metric": "backlog"}]}),
}


def column(answer, name):
    place = [each.name for each in answer.columns].index(name)
    return [row[place] for row in answer.rows]


async def run(chat, token, given):
    return await chat.fidara.replay(await chat.fidara.visit(token), Recipe(question="q", plans=[given]))


@pytest.mark.parametrize("name", DRILLS)
async def test_the_rows_behind_a_figure_add_up_to_it(name, tmp_path):
    overlay = tmp_path / "overlay.yaml"
    overlay.write_text("""
        calendar: {fiscal_year_start: february}
        metrics: {backlog: {table: orders, sql: SUM(total), where: "status = 'open'"}}
        tables: {customers: {semantic_filters: [
            {column: name, kind: optional, op: neq, value: Harbor Supply}]}}
    """)
    async with chat_with(semantics_file=overlay) as chat:
        chat.app.insert("customers", [(5, "Pioneer Foods", "West", None)])
        chat.app.insert("orders", [(8, 5, "2025-02-03", "open", 5000, 1), (9, None, None, "open", 7, 1)])
        answer = await run(chat, "admin", DRILLS[name])
        assert answer.component.drillable and answer.rows
        for place, figure in enumerate(column(answer, "revenue")):
            rows = await chat.fidara.drill(await chat.fidara.visit("admin"), answer.message_id, place)
            assert sum(map(Decimal, column(rows, "total"))) == Decimal(figure or 0)
            assert (rows.conversation_id, rows.model_calls) == (answer.conversation_id, 0)


@pytest.mark.parametrize(
    "given",
    [
        PLANS["orders"],
        plan({"group": ["status"], "measures": [REVENUE], "select": ["revenue"]}),
        plan(JOINED | {"measures": [REVENUE, {"name": "n", "fn": "count", "args": [{"ref": "customers"}]}]}),
    ],
    ids=["a list", "a hidden key", "two tables"],
)
async def test_no_drill_down_where_no_list_is_the_right_one(given):
    async with chat_with() as chat:
        answer = await run(chat, "admin", given)
        assert answer.status == "success" and not answer.component.drillable
        with pytest.raises(Invalid):
            await chat.fidara.drill(await chat.fidara.visit("admin"), answer.message_id, 0)


async def test_lifting_a_default():
    async with chat_with() as chat:
        answer, visit = await chat.ask("west", "revenue"), await chat.fidara.visit("west")
        lifted = await chat.fidara.lift(visit, answer.message_id, answer.defaults[0].lift)
        with pytest.raises(Invalid):
            await chat.fidara.lift(visit, answer.message_id, "customers.desk")
    assert (lifted.rows, lifted.defaults) == ([["19400.00"]], [])


async def test_a_share_runs_in_the_viewers_scope_and_against_their_catalogue():
    async with chat_with() as chat:
        admin, east = await chat.fidara.visit("admin"), await chat.fidara.visit("east")
        recipes = [
            await history.recipe(admin, (await chat.ask("admin", each)).message_id)
            for each in ("revenue", "costs")
        ]
        revenue, costs = [await chat.fidara.replay(east, recipe) for recipe in recipes]
    assert (revenue.rows, costs.status) == ([["8450.75"]], "unavailable")


@pytest.mark.parametrize("way", ["drill", "choice"])
async def test_a_share_shows_a_value_from_rows_only_to_those_who_can_read_it(way):
    async with chat_with() as chat:
        admin = await chat.fidara.visit("admin")
        if way == "drill":
            answer = await chat.fidara.drill(
                admin, (await chat.ask("admin", "revenue by customer")).message_id, 0
            )
        else:
            answer = await chat.choose(
                "admin", await chat.ask("admin", "revenue of pioneer"), "Pioneer Machine"
            )
        recipe = await history.recipe(admin, answer.message_id)
        assert (
            await chat.fidara.replay(await chat.fidara.visit("west"), recipe)
        ).row_count == answer.row_count
        east = await chat.fidara.visit("east")
        opened = await chat.fidara.replay(east, recipe)
        conversation = await history.conversation(east, opened.conversation_id)
    assert opened.status == "unavailable" and "Machine" not in conversation.model_dump_json()


async def test_a_result_that_a_plugin_reworked_cannot_be_replayed():
    async def doubled(turn):
        result = await turn.data.run(PLANS["revenue"])
        return Reply(results=[result, replace(result, rows=[(result.rows[0][0] * 2,)])])

    async with chat_with(agent(run=doubled)) as chat:
        answer = await chat.ask("west", "anything")
        assert (answer.component.kind, answer.replayable) == ("dashboard", False)
        assert [part.component.drillable for part in answer.parts] == [True, False]
        assert await history.rows(await chat.fidara.visit("west"), answer.message_id, 0, 5, 1) == [
            ["37000.00"]
        ]


async def test_the_author_of_a_plan_is_told_its_fault():
    async with chat_with() as chat:
        visit = await chat.fidara.visit("admin")
        bad = await chat.fidara.run_plan(visit, plan({"measures": [REVENUE | {"fn": "summ"}]}))
        good = await chat.fidara.run_plan(visit, PLANS["orders"], all_rows=True)
    assert bad.status == "unsure" and "summ" in bad.text
    assert (good.row_count, good.message_id) == (6, None)
