"""Messages that ask for a schedule or an alert."""

from decimal import Decimal

import pytest

from fidara_agents_builtin.watch.reading.wishes import read_wish
from fidara_core.testing import Harness, ScriptedModel

SCHEDULES = {
    "email me this every Monday": "0 8 * * 1",
    "Can you send me this report every Friday at 5pm please?": "0 17 * * 5",
    "send this to me daily at 7:30": "30 7 * * *",
    "every weekday morning, email me that": "0 8 * * 1-5",
    "make this a daily report": "0 8 * * *",
    "I'd like this weekly": "0 8 * * 1",
    "schedule this for Mondays and Thursdays at noon": "0 12 * * 1,4",
    "mail it to me on the 15th of every month": "0 8 15 * *",
    "email me this at the end of each month": "0 8 L * *",
    "send me this every evening at 7": "0 19 * * *",
    "email me this at 12am every day": "0 0 * * *",
    "send me the same every 6 hours": "0 */6 * * *",
}
ALERTS = {
    "alert me if it drops below 50,000": ("figure", "lt", "50000"),
    "let me know when this goes over $1.5m": ("figure", "gt", "1500000"),
    "notify me if the total exceeds 20k, check daily": ("figure", "gt", "20000"),
    "if it's less than 5, alert me": ("figure", "lt", "5"),
    "warn me when it hits zero": ("figure", "lte", "0"),
    "tell me when it reaches 100": ("figure", "gte", "100"),
    "alert me if it falls below -500": ("figure", "lt", "-500"),
    "alert me if it drops by more than 20%": ("change", "lt", "-20"),
    "email me if it rises 10% or more": ("change", "gte", "10"),
    "alert me if it changes by more than 5%": ("change", "beyond", "5"),
}


@pytest.mark.parametrize(("message", "cron"), SCHEDULES.items())
def test_when_to_send(message, cron):
    wish = read_wish(message, "en")
    assert (wish.kind, wish.question, wish.cron, wish.whole) == ("schedule", None, cron, True)


@pytest.mark.parametrize(("message", "meant"), ALERTS.items())
def test_what_to_alert_on(message, meant):
    wish = read_wish(message, "en")
    assert (wish.question, wish.when.of, wish.when.op, wish.when.value) == (
        None,
        *meant[:2],
        Decimal(meant[2]),
    )


def test_zones_numbers_and_questions_of_their_own():
    wish = read_wish("Send me revenue by region last week every Monday at 9am New York time", "en")
    assert (wish.question, wish.cron, wish.timezone) == (
        "revenue by region last week",
        "0 9 * * 1",
        "America/New_York",
    )
    assert read_wish("alert me if it drops below 50.000", "de").when.value == 50000
    assert read_wish("notify me when there are new rows", "en").when == "new_rows"
    for message in ("send this to bob@shop.test every Monday", "email this to me and Ann weekly"):
        assert read_wish(message, "en").kind == "for_others"


@pytest.mark.parametrize(
    "message",
    [
        "email me this every other Monday",
        "email me this every day except Sunday",
        "email me this on the 31st of every month",
        "email me this every Monday at 25:00",
        "alert me if it drops by more than 500",
        "alert me if it is not above 5",
        "alert me if it goes below 5 or above 10",
        "alert me if it is below 10 and above 5",
        "alert me if it stays below 5",
        "alert me if it looks odd",
    ],
)
def test_what_is_only_half_understood_is_never_taken_for_whole(message):
    wish = read_wish(message, "en")
    assert (wish.whole, wish.cron, wish.when) == (False, None, None)


@pytest.mark.parametrize(
    "message",
    [
        "send me revenue for every month",
        "send me monthly revenue",
        "send me the customers who order every month",
        "revenue every month",
        "email me this month's orders",
        "tell me if revenue is above 5000",
        "tell me about new orders",
        "tell me when revenue dropped below 5000",
        "show my alerts",
        "schedule a visit every Monday",
        "send this invoice to Pioneer",
    ],
)
def test_questions_and_changes_are_left_alone(message):
    assert read_wish(message, "en") is None


async def test_a_message_gives_a_card_with_no_model_call_and_creates_nothing():
    async with Harness.open(model=ScriptedModel()) as chat:
        assert "Ask your question first" in (await chat.ask("west", "email me this daily")).text
        first = await chat.ask("west", "total revenue")
        for message in ("email me this every Monday", "alert me if the revenue drops below 50,000"):
            said = await chat.ask("west", message, after=first)
            assert (said.card["message_id"], said.model_calls) == (first.message_id, 0)
        own = await chat.ask("west", "alert me if revenue this year exceeds 20k", after=first)
        assert (own.rows, own.card["message_id"], own.card["title"]) == (
            [["18500.00"]],
            None,
            "revenue this year",
        )
        assert own.replayable and own.model_calls == 0
        assert (
            await chat.fidara.call_tool(await chat.fidara.visit("west"), "list_schedules", {})
        ).schedules == []


async def test_other_wording_goes_to_the_model():
    wish = {"kind": "alert", "question": "total revenue", "test": "figure", "op": "lt", "value": "500"}
    async with Harness.open(
        model=ScriptedModel(triage={"kind": "route", "target": "watch"}, watch=wish)
    ) as chat:
        said = await chat.ask("west", "Sag Bescheid, wenn der Umsatz unter 500 fällt")
    assert (said.rows, said.card["kind"], said.card["when"]["value"]) == ([["18500.00"]], "alert", "500")
