import json
import re
from dataclasses import replace

import pytest

from fidara_core import Offer, QueryFailed, Reply, Tool, User
from fidara_core.llm.request import reply_schema
from fidara_core.testing import AppUser, Harness, MemoryApp, ScriptedModel, plugin_of, sample_app
from fidara_tools.planning import Draft
from tests.support.drafts import TOTAL, during, revenue, where

# Worded so that the direct planner leaves them to the model.
QUESTION = "How handsomely are we doing?"
LAST_MONTH = "How handsomely did we do last month?"
ALL = [["26950.75"]]
BY_REGION = revenue(group=["customers.region"])
MISSPELT = revenue(measures=[{**TOTAL, "args": [{"ref": "orders.totl"}]}])


async def ask(model, question=QUESTION, token="admin", app=None, **options):
    async with Harness.open(app, model=model, **options) as harness:
        return await harness.ask(token, question)


async def test_a_first_question_costs_two_calls_and_a_repeat_none_in_each_users_own_scope():
    async with Harness.open(model=ScriptedModel(builder=revenue())) as harness:
        first, second = await harness.ask("west", QUESTION), await harness.ask("east", QUESTION)
    assert (first.rows, first.model_calls) == ([["18500.00"]], 2)
    assert (second.rows, second.model_calls) == ([["8450.75"]], 0)


async def test_a_plan_that_joins_and_aggregates_is_reviewed():
    answer = await ask(ScriptedModel(builder=BY_REGION, critique={"ok": True}))
    assert (answer.rows, answer.model_calls) == (
        [["East", "8200.50"], ["West", "18500.00"], [None, "250.25"]],
        3,
    )


async def test_no_prompt_holds_a_scope_a_denied_column_the_users_name_or_sql():
    model = ScriptedModel(critique={"ok": True}).says("builder", MISSPELT, BY_REGION)
    assert (await ask(model, token="west")).status == "success"
    assert not re.search(r"desk-7731|purchase_cost|West Rep|Pioneer|SELECT |GROUP BY", model.sent())
    assert "What goods are bought for" in model.sent("builder")


@pytest.mark.parametrize(
    ("first", "told"),
    [
        (MISSPELT, "totl"),
        ("I like turtles", "no JSON"),
        ({"outcome": "plan", "steps": [{"name": "s", "table": "orders"}]}, "from"),
        (
            revenue({"ref": "id", "op": "gt", "args": [{"value": 0, "from_rows": True}]}),
            "takes no `from_rows`",
        ),
    ],
)
async def test_a_fault_goes_back_and_the_mended_plan_is_not_cached(first, told):
    model = ScriptedModel().says("builder", first, revenue())
    async with Harness.open(model=model) as harness:
        answer = await harness.ask("admin", QUESTION)
        assert told in model.prompts[-1].parts[-1]
        again = await harness.ask("admin", QUESTION)
    assert (answer.rows, answer.model_calls, again.model_calls) == (ALL, 3, 2)


async def test_a_planner_cannot_set_the_marks_that_belong_to_code():
    assert not re.search("verbatim|from_rows", json.dumps(reply_schema(Draft)))
    namesakes_apart = {**revenue(group=["customers.name"]), "verbatim": True}
    answer = await ask(ScriptedModel(builder=namesakes_apart, critique={"ok": True}))
    assert "key" in [column.role for column in answer.columns]


async def test_there_are_six_rounds_in_all():
    model = ScriptedModel().says("builder", *(revenue(where("id", f"op{n}", 1)) for n in range(9)))
    answer = await ask(model)
    assert (answer.status, answer.rows, model.steps.count("builder")) == ("unsure", [], 6)


@pytest.mark.parametrize(("reply", "status"), [(MISSPELT, "unsure"), ("blah", "error")])
async def test_the_same_failure_twice_ends_the_turn(reply, status):
    answer = await ask(ScriptedModel(builder=reply))
    assert (answer.status, answer.model_calls) == (status, 3)


async def test_a_failed_query_goes_back_without_the_apps_words():
    app, model = sample_app(), ScriptedModel().says("builder", revenue(limit=1), revenue())
    working = app.query

    async def fail_once(*_):
        app.query = working
        raise QueryFailed("overflow in salary 91000")

    app.query = fail_once
    assert (await ask(model, app=app)).rows == ALL
    assert "could not run" in model.sent("builder")
    assert "91000" not in model.sent()


@pytest.mark.parametrize(
    ("outcome", "status", "words"),
    [("missing", "unsure", "can't find that in the data"), ("unsure", "unsure", "not sure")],
)
async def test_code_words_a_question_that_cannot_be_answered(outcome, status, words):
    answer = await ask(ScriptedModel(builder={"outcome": outcome, "thought": "my own words"}), token="west")
    assert answer.status == status
    assert words in answer.text
    assert "my own words" not in answer.text


@pytest.mark.parametrize("reply", [{"outcome": "missing"}, MISSPELT], ids=["declined", "no such column"])
@pytest.mark.parametrize(
    ("token", "question", "is_access"),
    [
        ("west", "Show what goods are bought for", True),
        ("west", "How is the weather at the depot?", False),
        ("admin", "Show what goods are bought for", False),
    ],
)
async def test_access_is_blamed_only_for_what_the_app_restricts(reply, token, question, is_access):
    answer = await ask(ScriptedModel(builder=reply), question, token)
    assert answer.status == ("unavailable" if is_access else "unsure")
    assert ("your access" in answer.text) == is_access


async def test_an_objection_goes_back_to_the_builder():
    model = ScriptedModel().says("builder", revenue(group=["customers.desk"]), BY_REGION)
    model.says("critique", {"ok": False, "problem": "Group by region."}, {"ok": True})
    assert (await ask(model)).rows[0] == ["East", "8200.50"]
    assert "Group by region." in model.sent("builder")


@pytest.mark.parametrize(("reason", "status"), [("The region is what was asked.", "success"), ("", "unsure")])
async def test_a_builder_may_stand_by_its_plan_only_with_a_reason(reason, status):
    model = ScriptedModel(critique={"ok": False, "problem": "No."})
    model.says("builder", BY_REGION, {**BY_REGION, "reason": reason})
    assert ((await ask(model)).status, model.steps.count("critique")) == (status, 1)


async def test_a_dropped_period_is_sent_back():
    model = ScriptedModel().says("builder", revenue(), revenue(during(unit="month", offset=-1)))
    assert (await ask(model, LAST_MONTH)).rows == [["1250.25"]]


async def test_a_period_that_stays_dropped_gives_no_answer():
    answer = await ask(ScriptedModel(builder=revenue()), LAST_MONTH)
    assert (answer.status, answer.rows) == ("unsure", [])


async def test_a_model_that_insists_with_a_reason_is_heard_after_one_retry_and_the_user_is_told():
    model = ScriptedModel(builder=revenue(reason="101 is a figure of speech."))
    answer = await ask(model, "Give me the 101 on how we do")
    assert (answer.rows, model.steps.count("builder")) == (ALL, 2)
    assert "does not use “101”" in answer.text


async def test_a_german_thousand_is_not_a_decimal():
    app = sample_app()
    app.users["admin"] = replace(app.users["admin"], user=replace(app.users["admin"].user, locale="de-DE"))
    model = ScriptedModel().says("builder", *(revenue(where("total", "gt", n)) for n in (1.5, 1500)))
    assert (await ask(model, "Summe der Aufträge über 1.500", app=app)).rows == [["25700.50"]]


async def test_a_relative_question_written_as_dates_is_answered_but_not_cached():
    model = ScriptedModel(builder=revenue(during(unit="month", number=4)))
    async with Harness.open(model=model) as harness:
        answers = [await harness.ask("admin", LAST_MONTH) for _ in range(2)]
    assert [(answer.rows, answer.model_calls) for answer in answers] == [([["1250.25"]], 2)] * 2


async def test_a_name_in_the_wrong_column_gets_one_more_try():
    drafts = (revenue(where(ref, "named", "east")) for ref in ("orders.status", "customers.region"))
    model = ScriptedModel(critique={"ok": True}).says("builder", *drafts)
    assert (await ask(model, "How handsomely is the east doing?")).rows == [["8200.50"]]


@pytest.mark.parametrize(
    "second", [revenue(), revenue(where("customers.name", "eq", "Zyx")), {"outcome": "missing"}]
)
async def test_a_name_that_matches_nothing_is_never_dropped(second):
    model = ScriptedModel(critique={"ok": True})
    model.says("builder", revenue(where("customers.name", "named", "Zyx")), second)
    answer = await ask(model, "How handsomely is Zyx doing?")
    assert (answer.status, answer.rows) == ("unsure", [])
    assert "Zyx" in answer.text


async def test_a_choice_between_amounts_needs_no_new_planning():
    cost = revenue(measures=[{**TOTAL, "args": [{"ref": "orders.purchase_cost"}]}])
    options = [{"label": "Sold", "steps": revenue()["steps"]}, {"label": "Bought", "steps": cost["steps"]}]
    async with Harness.open(
        model=ScriptedModel(builder={"outcome": "choose", "options": options})
    ) as harness:
        asked = await harness.ask("admin", QUESTION)
        answer = await harness.choose("admin", asked, "Bought")
    assert (asked.status, answer.rows, answer.model_calls) == ("ambiguous", [["15900.00"]], 0)


async def test_code_asks_where_the_model_picked_one_of_several_amounts():
    app = sample_app()
    app.tables[1]["columns"][-1]["label"] = "Net amount"
    app.tables[1]["columns"][-1]["name"] = "net"
    app.database.execute("ALTER TABLE orders RENAME purchase_cost TO net")
    async with Harness.open(app, model=ScriptedModel(builder=revenue())) as harness:
        asked = await harness.ask("admin", "How handsome is our turnover?")
        assert asked.status == "ambiguous"
        assert (await harness.choose("admin", asked, "Net amount")).rows == [["15900.00"]]


async def test_the_model_can_pick_a_saved_report():
    async def run(context):
        return Reply("Three of four got through.")

    async def offers(context):
        return [Offer("reports", "Checkout funnel"), Offer("reports", "Hiring")]

    plugins = {"reports": plugin_of(Tool("reports", "", run, agent=True, offers=offers))}
    model = ScriptedModel(builder={"outcome": "report", "report": "checkout funnel"})
    answer = await ask(model, "Where do people drop out of checkout?", plugins=plugins)
    assert answer.text == "Three of four got through."
    assert "Hiring" not in model.sent()


@pytest.mark.parametrize(("direct", "calls"), [(True, 0), (False, 2)])
async def test_the_direct_planner_goes_first_unless_it_is_turned_off(direct, calls):
    answer = await ask(ScriptedModel(builder=revenue()), "revenue", direct_planner=direct)
    assert (answer.rows, answer.model_calls) == (ALL, calls)


async def test_with_no_model_a_question_about_something_restricted_gets_the_access_wording():
    async with Harness.open() as harness:
        assert (await harness.ask("west", "Show what goods are bought for")).status == "unavailable"


async def test_with_no_model_a_hard_question_offers_questions_that_work():
    async with Harness.open() as harness:
        answer = await harness.ask("west", QUESTION)
        assert answer.status == "unsure"
        assert {(await harness.ask("west", question)).status for question in answer.suggestions} == {
            "success"
        }


async def test_with_no_model_a_name_that_is_no_customers_is_found_among_other_parents():
    def table(name, *columns):
        return {"name": name, "primary_key": ["id"], "columns": [{"name": "id", "type": "integer"}, *columns]}

    name = {"name": "name", "type": "string"}
    keys = [
        {"name": "customer_id", "type": "integer", "fk": "customers.id"},
        {"name": "category_id", "type": "integer", "fk": "categories.id"},
    ]
    tables = [table("customers", name), table("categories", name), table("orders", *keys)]
    rows = {
        "customers": [(1, "Acme")],
        "categories": [(1, "Welding"), (2, "Paint")],
        "orders": [(1, 1, 1), (2, 1, 1), (3, 1, 2)],
    }
    app = MemoryApp(tables, rows, {"admin": AppUser(User("1"))})
    assert (await ask(None, "how many orders for Welding", app=app)).rows == [[2]]
    assert not (await ask(None, "how many orders for customer Welding", app=app)).rows


async def test_too_many_groups_give_the_largest_and_the_total_of_all():
    model = ScriptedModel(builder=revenue(group=["orders.id"]), critique={"ok": True})
    async with Harness.open(model=model) as harness:
        every = await harness.ask("admin", QUESTION)
    async with Harness.open(model=model, row_cap=4) as harness:
        first, again = [await harness.ask("admin", QUESTION) for _ in range(2)]

    for answer in (first, again):
        largest, total = answer.parts
        assert largest.rows == sorted(every.rows, key=lambda row: -float(row[1]))[:2]
        assert "These are the 2 that rank highest by “Revenue”." in largest.notes[0]
        assert total.rows == ALL
