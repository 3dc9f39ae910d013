"""The chat explains itself with no model, from what this user may see."""

import pytest

from fidara_agents_builtin.help.intents import intents_of
from fidara_core.testing import Harness, ScriptedModel, sample_app
from tests.support.drafts import revenue

OVERLAY = """
key_metrics: [revenue, margin]
tables:
  orders:
    filters:
      big: {sql: total > 5000}
metrics:
  revenue: {table: orders, sql: SUM(total), date: orders.ordered_on, description: What was ordered}
  margin: {table: orders, sql: SUM(total - purchase_cost), date: orders.ordered_on, synonyms: [profit]}
"""


@pytest.fixture
def open_chat(tmp_path):
    (tmp_path / "shop.yaml").write_text(OVERLAY)
    return lambda **options: Harness.open(
        sample_app(writable=True), semantics_file=tmp_path / "shop.yaml", **options
    )


@pytest.mark.parametrize(
    ("message", "intent"),
    [
        ("Good morning!", ("greeting", "")),
        ("Hi, what sort of questions can I ask you?", ("overview", "")),
        ("Can you tell me what counts as overdue, please?", ("meaning", "overdue")),
        ("How’s business this quarter?", ("health", "this quarter")),
        ("where do these numbers come from", ("working", "")),
        ("hi, revenue by region", None),
        ("help desk tickets by status", None),
        ("what is the revenue", None),
        ("thanks, now by month", None),
    ],
)
def test_only_a_whole_message_is_taken(message, intent):
    assert next(intents_of(message), None) == intent


async def test_each_user_is_told_only_of_what_they_may_see(open_chat):
    async with open_chat() as chat:
        assert "Figures: revenue and margin" in (await chat.ask("admin", "What can I ask?")).text
        assert "purchase cost" in (await chat.ask("admin", "how is profit calculated?")).text
        for question in ("what can I ask", "what can I ask about orders", "how are we doing?"):
            answer = await chat.ask("west", question)
            said = answer.model_dump_json().lower()
            assert answer.agent == "help" and "margin" not in said and "purchase" not in said
        denied, absent = [await chat.ask("west", f"define {word}") for word in ("margin", "zest")]
    assert denied.text.replace("margin", "zest") == absent.text


async def test_a_definition_gives_the_formula_the_date_and_the_defaults(open_chat):
    async with open_chat() as chat:
        metric, named = [
            await chat.ask("admin", q) for q in ("What does revenue mean?", "what's a big order")
        ]
    assert metric.text.splitlines() == [
        "Revenue: What was ordered.",
        "• Revenue = sum of total",
        "• Amounts in USD",
        "• Cancelled orders excluded",
        "• Date for periods: ordered on",
    ]
    assert named.text == "Big (orders): total: above 5000."


@pytest.mark.parametrize(
    ("user", "question", "line"),
    [
        ("admin", "How are we doing?", "• Revenue: $1,250.25, down 82.6% from $7,200.50"),
        ("admin", "How did we do in February?", "• Margin: $3,400.00, down 15% from $4,000.00"),
        ("east", "how did I do in March", "• Revenue: $7,200.50, with no earlier figure to compare"),
        (
            "admin",
            "how is revenue doing in April vs last year",
            "against a year earlier:\n• Revenue: $1,250.25, with",
        ),
        ("admin", "how am I doing", "These are the figures of everyone"),
    ],
)
async def test_key_metrics_stand_against_the_period_before(open_chat, user, question, line):
    async with open_chat() as chat:
        assert line in (await chat.ask(user, question)).text


async def test_an_answer_is_explained_with_its_period_and_its_access(open_chat):
    async with open_chat() as chat:
        first = await chat.ask("west", "revenue in 2025")
        answer = await chat.ask("west", "How was that worked out?", after=first)
    assert first.access_notes
    for part in ("Ordered on: 2025", "Revenue = sum of total", *first.access_notes):
        assert part in answer.text


async def test_what_it_cannot_define_is_left_to_the_model(open_chat):
    async with open_chat(model=ScriptedModel(builder=revenue())) as chat:
        assert (await chat.ask("admin", "how is the haul calculated")).agent == "retrieval"


@pytest.mark.parametrize(
    ("question", "status", "said", "nearest"),
    [
        ("revenue by mood last month", "unsure", "I don't know what “mood” means", "Revenue last month"),
        ("which big orders look fishy", "unsure", "fishy", "Big orders"),
        ("please delete the orders", "refused", "I cannot delete", None),
        ("add a customer called Zed", "unsure", "Changing records from a message needs", None),
        ("create a chart of customers' moods", "unsure", "I don't know", None),
        ("orders lost to the weather", "unsure", "I don't know", None),
    ],
)
async def test_a_decline_says_why_and_offers_only_what_works(open_chat, question, status, said, nearest):
    async with open_chat() as chat:
        answer = await chat.ask("admin", question)
        assert answer.status == status and said in answer.text and answer.suggestions
        assert nearest in (None, answer.suggestions[0])
        for offered in answer.suggestions:
            assert (await chat.ask("admin", offered)).status == "success", offered
