import pytest

from fidara_core import Ask, Choice, NotFound, Reply
from fidara_core.store import tables
from fidara_core.testing import ScriptedModel
from fidara_core.turn import history
from fidara_core.turn.asks import named_option
from fidara_core.turn.privacy.taint import Taint
from fidara_web.queries import ratings
from tests.support.turns import PLANS, REVENUE, agent, chat_with, look_up, plan, revenue_where


async def refine(turn):
    return Reply(f"{turn.question} / {turn.earlier.question}", [await turn.data.run(turn.earlier.plan)])


REFINE = agent("refine", route=None, run=refine)


async def test_a_new_question_is_rewritten_to_stand_alone():
    model = ScriptedModel(resolve={"kind": "new", "question": "revenue by month"})
    async with chat_with(model=model) as chat:
        first = await chat.ask("admin", "revenue")
        second = await chat.ask("admin", "and for each month?", after=first)
    assert (first.model_calls, second.model_calls, second.row_count) == (1, 2, 4)


async def test_a_change_goes_to_refine_with_any_earlier_answer():
    model = ScriptedModel(resolve={"kind": "new", "question": "orders"})
    async with chat_with(agent(), REFINE, model=model) as chat:
        first = await chat.ask("admin", "revenue by region")
        await chat.ask("admin", "orders", after=first)
        model.says(
            "resolve", "rubbish", {"kind": "change", "question": "top 3 regions by revenue", "earlier": 1}
        )
        changed = await chat.ask("admin", "top 3 of the first", after=first)
    assert (changed.agent, changed.text, changed.rows) == (
        "refine",
        "top 3 of the first / revenue by region",
        first.rows,
    )


async def about(text, first="revenue by region", **options):
    model = ScriptedModel(
        resolve={"kind": "about", "question": "revenue", "text": text},
        sees_data=options.pop("sees_data", True),
    )
    async with chat_with(model=model, **options) as chat:
        earlier = await chat.ask("admin", first)
        chat.app.queries.clear()
        return await chat.ask("admin", "what about them?", after=earlier), chat.app.queries


async def test_a_question_about_the_last_result_needs_no_query():
    answer, queries = await about(
        "{max.revenue.region} led by {difference.revenue.1.2}, "
        "with {share.revenue.1} of {sum.revenue} over {count}; {2.region}."
    )
    assert answer.text == "West led by $10,299.50, with 68.6% of $26,950.75 over 3; East."
    assert queries == []


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("{1.region} had 99,999.", {}),
        ("{1.region} had twice as much.", {}),
        ("The East was highest.", {}),
        ("{0.revenue}", {}),
        ("{9.revenue}", {}),
        ("{1.profit}", {}),
        ("{sum.id}", {"first": "orders"}),
        ("{count}", {"first": "orders", "row_cap": 2}),
        ("{1.revenue}", {"sees_data": False}),
    ],
)
async def test_what_code_cannot_vouch_for_is_asked_afresh(text, options):
    answer, queries = await about(text, **options)
    assert (answer.rows, len(queries)) == ([["26950.75"]], 1)


async def cached_or_kept(turn):
    found = await turn.plans.find()
    await turn.plans.keep(found or PLANS[turn.question])
    return Reply("hit" if found else "miss", [await turn.data.run(found or PLANS[turn.question])])


async def test_the_cache_shares_plans_and_never_rows_and_a_thumbs_down_evicts():
    async with chat_with(agent(run=cached_or_kept)) as chat:
        west, east = await chat.ask("west", "revenue"), await chat.ask("east", "Revenue?")
        assert [(each.text, each.rows) for each in (west, east)] == [
            ("miss", [["18500.00"]]),
            ("hit", [["8450.75"]]),
        ]
        assert [(await chat.ask(token, "revenue")).text for token in ("admin", "outsider")] == [
            "miss",
            "miss",
        ]
        await ratings.rate(await chat.fidara.visit("east"), east.message_id, "down")
        assert (await chat.ask("west", "revenue")).text == "miss"


@pytest.mark.parametrize(("question", "second"), [("since March", "miss"), ("since March 2025", "hit")])
async def test_a_year_worked_out_from_today_is_not_cached(monkeypatch, question, second):
    since = plan({"where": [{"ref": "ordered_on", "op": "in_period", "period": {"start": "2025-03-01"}}]})
    monkeypatch.setitem(PLANS, question, since)
    async with chat_with(agent(run=cached_or_kept)) as chat:
        assert [(await chat.ask("admin", question)).text for _ in range(2)] == ["miss", second]


async def test_a_value_that_a_rewrite_took_from_rows_is_marked_and_goes_no_further():
    model = ScriptedModel(resolve={"kind": "new", "question": "revenue of Harbor Supply"})
    async with chat_with(agent(run=cached_or_kept), model=model) as chat:
        first = await chat.ask("east", "revenue by customer")
        second = await chat.ask("east", "revenue of the top one", after=first)
        recipe = await history.recipe(await chat.fidara.visit("east"), second.message_id)
        assert (second.rows, recipe.holds_row_values, recipe.question) == (
            [["8200.50"]],
            True,
            "revenue of the top one",
        )
        assert (await chat.ask("east", "revenue of Harbor Supply")).text == "miss"
        west = await chat.fidara.replay(await chat.fidara.visit("west"), recipe)
        admin = await chat.fidara.replay(await chat.fidara.visit("admin"), recipe)
    assert west.status == "unavailable" and "Harbor" not in west.model_dump_json()
    assert admin.rows == second.rows


def over(value):
    return revenue_where("total", "gt", value)


def during(**period):
    return plan(
        {"where": [{"ref": "ordered_on", "op": "in_period", "period": period}], "measures": [REVENUE]}
    )


async def rewritten_as(chat, model, monkeypatch, rewrite, planned, typed="and for that one?"):
    """The admin's follow-up to a list of customers, as a model rewrote and planned it."""
    monkeypatch.setitem(PLANS, rewrite, planned)
    model.says("resolve", {"kind": "new", "question": rewrite})
    answer = await chat.ask("admin", typed, after=await chat.ask("admin", "revenue by customer"))
    assert answer.status == "success"
    return answer, await history.recipe(await chat.fidara.visit("admin"), answer.message_id)


PER_HARBOR = {"name": "times", "fn": "divide", "args": [{"ref": "revenue"}, {"value": 8200}]}


@pytest.mark.parametrize(
    ("rewrite", "planned"),
    [
        ("revenue of orders over 8,200", over(8200)),
        ("revenue of orders over 8.2k", over(8200)),
        ("revenue of orders over eight thousand", over(8000)),
        ("revenue of the port supplier", revenue_where("customers.name", "eq", "Harbor Supply")),
        ("revenue of the harbour firm", revenue_where("customers.name", "contains", "harb")),
        ("revenue divided by 8,200", plan({"measures": [REVENUE], "derive": [PER_HARBOR]})),
        ("revenue on the second of June", during(start="2024-06-02", end="2024-06-02")),
        ("revenue since the second of June", during(start="2024-06-02")),
    ],
)
async def test_what_a_rewrite_adds_goes_no_further_however_it_is_worded(monkeypatch, rewrite, planned):
    async with chat_with(agent(run=cached_or_kept), model=(model := ScriptedModel())) as chat:
        answer, recipe = await rewritten_as(chat, model, monkeypatch, rewrite, planned)
        again = await chat.fidara.rerun(await chat.fidara.visit("admin"), answer.message_id)
        assert again.rows == answer.rows
        for each in (recipe, await history.recipe(await chat.fidara.visit("admin"), again.message_id)):
            assert (each.question, each.holds_row_values) == ("and for that one?", True)
            assert (await chat.fidara.replay(await chat.fidara.visit("west"), each)).status == "unavailable"
        cached = await chat.fidara.store.all(tables.plan_cache.select())
    assert [row.plan for row in cached] == [PLANS["revenue by customer"].to_json()]


async def test_a_period_from_rows_stays_marked_through_a_change_and_a_drill_down(monkeypatch):
    async with chat_with(agent(), REFINE, model=(model := ScriptedModel())) as chat:
        admin = await chat.fidara.visit("admin")
        answer, _ = await rewritten_as(
            chat, model, monkeypatch, "revenue since June", during(start="2024-06-02")
        )
        model.says("resolve", {"kind": "change", "question": "once more"})
        changed = await chat.ask("admin", "once more", after=answer)
        for each in (changed, await chat.fidara.drill(admin, answer.message_id, 0)):
            recipe = await history.recipe(admin, each.message_id)
            assert (await chat.fidara.replay(await chat.fidara.visit("west"), recipe)).status == "unavailable"


async def test_a_period_from_rows_that_a_change_turns_into_a_value_is_marked(monkeypatch):
    async def as_a_date(turn):
        return Reply(results=[await turn.data.run(revenue_where("ordered_on", "gte", "2024-06-02"))])

    model = ScriptedModel()
    async with chat_with(agent(), agent("refine", route=None, run=as_a_date), model=model) as chat:
        answer, _ = await rewritten_as(
            chat, model, monkeypatch, "revenue since June", during(start="2024-06-02")
        )
        model.says("resolve", {"kind": "change", "question": "once more"})
        changed = await chat.ask("admin", "once more", after=answer)
        recipe = await history.recipe(await chat.fidara.visit("admin"), changed.message_id)
        assert (await chat.fidara.replay(await chat.fidara.visit("west"), recipe)).status == "unavailable"


async def test_a_rewrite_in_typed_and_catalogue_words_is_shared_and_cached(monkeypatch):
    rewrite = "What is the revenue of the orders over 10k?"
    async with chat_with(agent(run=cached_or_kept), model=(model := ScriptedModel())) as chat:
        _, recipe = await rewritten_as(chat, model, monkeypatch, rewrite, over(10000), "and over 10k?")
        assert (recipe.question, recipe.holds_row_values) == (rewrite, False)
        assert (await chat.ask("admin", rewrite)).text == "hit"


async def test_several_matches_become_an_ask_that_the_core_resumes():
    model = ScriptedModel()
    async with chat_with(model=model) as chat:
        asked = await chat.ask("west", "revenue of pioneer")
        assert (asked.status, asked.component.kind) == ("ambiguous", "clarification")
        assert asked.text == "Which customer do you mean by “pioneer”?"
        with pytest.raises(NotFound):
            await chat.choose("east", asked, "Pioneer Foods")
        typed = await chat.ask("west", "the machine one", after=asked)
        clicked = await chat.choose("west", asked, "Pioneer Foods")
    assert (typed.rows, clicked.rows) == ([["15000.00"]], [["3500.00"]])
    assert clicked.conversation_id == asked.conversation_id and model.steps == ["triage"]


async def test_a_choice_returns_to_the_agent_that_asked():
    async def run(turn):
        if turn.question != "which?":
            return await look_up(turn)
        return Ask("Which amount?", [Choice("Net", {"n": 1}), Choice("Gross", {"n": 2})], {"at": "amount"})

    async def resume(turn, state, choice):
        return Reply(f"{turn.question} {state} {choice.value}")

    async with chat_with(agent(run=run, resume=resume)) as chat:
        answer = await chat.ask("west", "2", after=await chat.ask("west", "which?"))
        assert answer.text == "which? {'at': 'amount'} {'n': 2}"
        assert (await chat.ask("west", "revenue", after=await chat.ask("west", "which?"))).rows == [
            ["18500.00"]
        ]


@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("acme", 0),
        ("ACME Foods!", 1),
        ("the second one", 1),
        ("3", 2),
        ("1", 3),
        ("foods", None),
        ("the", None),
        ("9", None),
        ("acme foods last year", None),
    ],
)
def test_typed_choices(text, place):
    assert named_option(text, ["Acme", "Acme Foods", "Best Foods", "1"]) == place


SINCE_2024 = {"ref": "ordered_on", "op": "in_period", "period": {"start": "2024-01-01"}}
PER_CUSTOMER = PLANS["revenue by customer"].to_json()["steps"][0]


@pytest.mark.parametrize(
    ("typed", "rewrite", "planned"),
    [
        ("only orders over 3k", "revenue of orders with a total greater than 3k", over(3000)),
        ("only orders over 3,000", "revenue of orders over 3000", over(3000)),
        ("just the top ten", "top 10 customers by revenue", plan(PER_CUSTOMER | {"limit": 10})),
        ("which is best?", "the top 1 customer by revenue", plan(PER_CUSTOMER | {"limit": 1})),
        ("since 2024", "revenue since the start of the year 2024", during(start="2024-01-01")),
        ("over 3.5k", "revenue from purchases surpassing 3.5k", over(3500)),
    ],
)
async def test_an_everyday_follow_up_works_for_a_colleague(monkeypatch, typed, rewrite, planned):
    async with chat_with(model=(model := ScriptedModel())) as chat:
        _, recipe = await rewritten_as(chat, model, monkeypatch, rewrite, planned, typed)
        assert (await chat.fidara.replay(await chat.fidara.visit("west"), recipe)).status == "success"


async def test_a_period_of_an_earlier_question_is_not_doubted_for_a_stray_word(monkeypatch):
    rewrite = "revenue since 2024, segmented by customer"
    monkeypatch.setitem(PLANS, "revenue since 2024", during(start="2024-01-01"))
    monkeypatch.setitem(PLANS, rewrite, plan(PER_CUSTOMER | {"where": [SINCE_2024]}))
    async with chat_with(model=ScriptedModel(resolve={"kind": "new", "question": rewrite})) as chat:
        answer = await chat.ask("admin", "by customer", after=await chat.ask("admin", "revenue since 2024"))
        recipe = await history.recipe(await chat.fidara.visit("admin"), answer.message_id)
        assert (await chat.fidara.replay(await chat.fidara.visit("west"), recipe)).status == "success"


def test_a_plain_word_of_a_cell_taints_only_a_value_that_has_it():
    taint = Taint.of_rewrite(
        "revenue and costs since 2024", ["Smith and Sons"], "revenue costs since 2024", {"and"}
    )
    assert not taint.may_have_set_period(during(start="2024-01-01"))
    assert taint.mark(revenue_where("customers.name", "contains", "and")).holds_row_values
