"""Dashboards made and changed by message."""

import pytest

from fidara_agents_builtin.watch.dashboards.chat.reading import read_order
from fidara_core.testing import Harness, ScriptedModel


def titles(answer):
    return [part.title for part in answer.parts]


class Chat:
    def __init__(self, harness, token):
        self.harness, self.token, self.id = harness, token, None

    async def __call__(self, message):
        session = await self.harness.fidara.visit(self.token)
        answer = await self.harness.fidara.chat(session, message, conversation_id=self.id)
        self.id = answer.conversation_id
        return answer


async def test_a_subject_gives_figures_a_trend_and_breakdowns_in_the_users_scope_with_no_model():
    async with Harness.open(model=ScriptedModel()) as harness:
        made = await harness.ask("east", "Make me a sales dashboard")
        unknown = await Chat(harness, "east")("my zoo dashboard")
    assert (made.model_calls, made.card["kind"]) == (0, "dashboard") and "Sales dashboard" in made.text
    assert made.parts[0].rows[0][0] == "8450.75" and made.parts[1].rows[0][0] == 3
    assert {"Sum of total by month", "Sum of total by customer"} <= set(titles(made))
    assert "Pioneer" not in made.model_dump_json() and unknown.status != "success"


@pytest.mark.parametrize(
    ("message", "count"),
    [
        ("three charts: revenue by month, top 2 customers by revenue and number of orders by status", 3),
        ("revenue by region and number of orders by status", 2),
        ("total revenue; number of customers", 2),
        ("1. revenue by month\n2. a pie chart of revenue by status", 2),
        ("a dashboard with revenue and number of orders by month, number of customers", 2),
        ("revenue and number of orders by region", 0),
        ("revenue by region and month", 0),
        ("What was revenue last month? Revenue by region", 0),
        ("What are the top 2 regions by revenue? Return the region and revenue.", 0),
        ("revenue by region and number of orders by status last month", 0),
    ],
)
async def test_a_list_of_questions_is_cut_only_where_each_stands_alone(message, count):
    async with Harness.open() as harness:
        assert len((await harness.ask("admin", message)).parts) == count


async def test_changes_by_chat_need_no_model_and_other_questions_are_still_answered():
    async with Harness.open(model=ScriptedModel()) as harness:
        say = Chat(harness, "admin")
        await say("a dashboard called Board with total revenue; revenue by status; number of customers")
        assert (await say("last month")).parts[0].rows == [["1250.25"]]
        assert (await say("only East")).parts[0].rows == [["1000.00"]]
        await say("clear the filters")
        assert (await say("all time")).parts[0].rows == [["26950.75"]]
        assert (await say("show the second chart as a pie chart")).parts[1].component.charts[0] == "pie"
        await say("rename the first tile to Takings")
        await say("remove number of customers")
        await say("add revenue by month")
        await say("change the last tile to by quarter")
        moved = await say("move Takings to the bottom")
        assert titles(moved) == ["Sum of total by status", "Sum of total by quarter", "Takings"]
        other = await say("number of orders by region")
        assert (other.agent, other.parts) == ("retrieval", [])
        assert len((await say("pin this to the board dashboard")).parts) == 4
        assert (await say("email me this every Monday")).card["dashboard_id"] == moved.card["id"]


async def test_what_cannot_be_read_is_said_and_changes_nothing():
    async with Harness.open() as harness:
        say = Chat(harness, "west")
        made = await say("a dashboard with revenue by month; the weather in Paris")
        assert len(made.parts) == 1 and "“the weather in Paris”" in made.text
        for message in ("remove the ninth tile", "add a filter for purchase cost", "only Harbor Supply"):
            assert (await say(message)).card is None
        assert titles(await Chat(harness, "west")("open my dashboard")) == titles(made)
        assert (await harness.ask("west", "an aviary dashboard")).status == "unsure"


async def test_other_wording_goes_to_the_model_and_a_tiles_plan_is_not_cached_for_the_message():
    orders = [
        {"action": "make", "dashboard": "Umsatz", "questions": ["revenue by month", "how are we doing"]}
    ]
    count = {"name": "n", "from": "orders", "measures": [{"name": "orders", "fn": "count"}]}
    model = ScriptedModel(
        triage=[{"kind": "route", "target": "dashboards"}] * 2,
        dashboards=[{"orders": orders}] * 2,
        builder=[{"steps": [count]}] * 4,
    )
    async with Harness.open(model=model) as harness:
        for _ in range(2):
            made = await harness.ask("west", "Bitte eine Umsatzübersicht")
            assert "“Umsatz”" in made.text and made.parts[1].rows == [[3]]


@pytest.mark.parametrize(
    "message",
    [
        "where is the dashboard?",
        "how do I open the dashboard",
        "open dashboard",
        "what is a dashboard",
        "list dashboards",
        "revenue from the dashboard product",
        "spinning machines by region",
    ],
)
def test_other_talk_of_dashboards_is_left_to_other_agents(message):
    assert read_order(message) is None
