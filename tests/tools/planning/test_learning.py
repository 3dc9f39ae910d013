import pytest

from fidara_core.ir import Plan
from fidara_core.store import plans
from fidara_core.testing import Harness, ScriptedModel
from fidara_web.queries import ratings
from tests.support.drafts import revenue, short, where

SUM, REGION, TOTAL = "sum(orders.total)", "customers.region", "orders.total"
FIRST = "What did the West bring in with orders above 4000 in February?"
REPLY = short(SUM, (REGION, "=", "West"), (TOTAL, ">", 4000), ("orders.ordered_on", "=", "February"))


def harness_with(*replies):
    model = ScriptedModel().says("builder", *replies)
    return model, Harness.open(model=model, direct_planner=False)


async def rate(harness, token, answer, rating):
    await ratings.rate(await harness.fidara.visit(token), answer.message_id, rating)


async def test_another_name_number_and_period_need_no_model():
    _, opened = harness_with(REPLY)
    async with opened as harness:
        first = await harness.ask("admin", FIRST)
        other = await harness.ask("admin", "What did the east bring in with orders above 500 in April?")
    assert (first.rows, first.model_calls) == ([["5000.00"]], 1)
    assert (other.rows, other.model_calls) == ([["1000.00"]], 0)


@pytest.mark.parametrize("words", ["West or East", "whole firm", "Wes"])
async def test_words_that_are_no_stored_name_go_to_the_model(words):
    _, opened = harness_with(REPLY, {"query": "unsure"})
    async with opened as harness:
        await harness.ask("admin", FIRST)
        answer = await harness.ask("admin", FIRST.replace("West", words))
    assert (answer.status, answer.model_calls) == ("unsure", 1)


async def test_a_number_that_stands_in_two_places_is_not_learned():
    _, opened = harness_with(short("orders.id", ("orders.id", ">", 3), order=f"{TOTAL} desc", limit=3))
    async with opened as harness:
        await harness.ask("admin", "Which are the largest orders after the first 3?")
        assert (await harness.ask("admin", "Which are the largest orders after the first 2?")).model_calls


async def test_a_thumbs_down_removes_the_shape_too():
    _, opened = harness_with(REPLY)
    async with opened as harness:
        await rate(harness, "admin", await harness.ask("admin", FIRST), "down")
        assert (await harness.ask("admin", FIRST)).model_calls == 1


async def test_a_thumbed_up_answer_is_an_example_for_its_own_user_only():
    model, opened = harness_with(short(SUM, (REGION, "=", "West")), short("avg(orders.total)"))
    async with opened as harness:
        await rate(
            harness, "admin", await harness.ask("admin", "What is our order intake in the West?"), "up"
        )
        await harness.ask("east", "What is our average order intake?")
        assert "approved" not in model.sent()
        await harness.ask("admin", "What is our average order intake?")
    shown = "\n".join(model.prompts[-1].parts)
    assert "What is our order intake in the Xyz?" in shown and '"value":"Xyz"' in shown
    assert "West" not in shown


async def test_a_verified_example_holds_no_value_no_private_word_and_no_denied_column():
    model, opened = harness_with(short(SUM))
    cost = revenue(where("orders.purchase_cost", "gt", 0))
    harbor = revenue(where("customers.name", "named", "Harbor"), where(TOTAL, "gt", 7123))
    async with opened as harness:
        admin = (await harness.fidara.visit("admin")).user
        for question, draft in {
            "order intake bought": cost,
            "Zork order intake of Harbor over 7123": harbor,
        }.items():
            await plans.verify(harness.fidara.store, admin, question, Plan(steps=draft["steps"]))
        await harness.ask("west", "What is our order intake?")
    assert "… order intake of Xyz over 10" in model.sent()
    assert not any(word in model.sent() for word in ("Zork", "Harbor", "7123", "purchase_cost"))


async def test_a_word_that_matches_nothing_offers_the_values_in_the_users_scope():
    model, opened = harness_with(short(SUM, (REGION, "=", "Pacific")))
    async with opened as harness:
        mine, all_of_them = [await harness.ask(t, "What is the Pacific revenue?") for t in ("west", "admin")]
        answer = await harness.choose("admin", all_of_them, "East")
    assert [[option.label for option in each.ask.options] for each in (mine, all_of_them)] == [
        ["West"],
        ["East", "West"],
    ]
    assert (mine.rows, answer.rows, answer.model_calls) == ([], [["8200.50"]], 0)
    assert "East" not in model.sent()


@pytest.mark.parametrize(
    ("question", "calls"),
    [
        ("What is the revenue (0 stands for no sale)?", 1),
        ("What is the revenue of customers that are still around today?", 1),
        ("What is the revenue today?", 2),
    ],
)
async def test_an_aside_needs_no_condition(question, calls):
    _, opened = harness_with(revenue())
    async with opened as harness:
        assert (await harness.ask("admin", question)).model_calls == calls
