"""Whatever a chip or the composer offers gets an answer, with no model. It is seeded."""

import random
from datetime import UTC, datetime

import pytest
import pytest_asyncio

from tests.support.arcwell import fidara_on_arcwell

pytestmark = pytest.mark.asyncio(loop_scope="module")

QUESTIONS = (
    "revenue by region last year",
    "top 5 customers by revenue last year",
    "overdue invoices",
    "my open orders",
    "how many web orders by status and month in 2025",
    "revenue for Pioneer Machine by month",
    "margin rate by category last quarter",
    "revenue growth by month last year",
    "customers with no orders this year",
    "orders with total over 10000 in March 2025",
    "receivables by customer",
    "list the suppliers",
    "stock by warehouse",
)
TYPED = (
    *QUESTIONS,
    "revenue in Chicago",
    "show me Pioneer",
    "Pioneer",
    "orders for Sam Rivera",
    "what is our margin",
)
FOLLOW_UPS = ("by month", "only West", "without Pioneer", "top 3", "last quarter", "as a pie", "vs last year")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def arcwell(tmp_path_factory):
    now = datetime(2026, 5, 20, 12, tzinfo=UTC)
    async with fidara_on_arcwell("sqlite", tmp_path_factory.mktemp("arcwell"), now, 2000) as (fidara, app, _):
        yield fidara, app.tokens


@pytest.mark.parametrize("login", ["admin", "sam"])
async def test_every_completion_gets_an_answer(arcwell, login):
    fidara, tokens = arcwell
    chance, session, asked = random.Random(login), await fidara.visit(tokens[login]), set()
    cuts = [(text[: chance.randint(1, len(text))], False) for text in TYPED]
    for typed, follows in [*cuts, *((text[:-1], True) for text in FOLLOW_UPS)]:
        first = await fidara.chat(session, QUESTIONS[0]) if follows else None
        after = first.message_id if first else ""
        offered = await fidara.call_tool(session, "starter_questions", {"q": typed, "after": after})
        for question in sorted(set(offered.questions) - asked):
            chat = (await fidara.chat(session, QUESTIONS[0])).conversation_id if follows else None
            answer = await fidara.chat(session, question, conversation_id=chat)
            assert answer.status == "success", (typed, question, answer.text)
            asked.add(question)
    assert len(asked) > 30


@pytest.mark.parametrize("login", ["admin", "sam"])
async def test_every_change_that_a_chip_offers_gets_an_answer(arcwell, login):
    fidara, tokens = arcwell
    chance, session, made = random.Random(login), await fidara.visit(tokens[login]), 0

    async def options(answer, kind, id):
        wanted = {"message_id": answer.message_id, "kind": kind, "id": id}
        return (await fidara.call_tool(session, "chip_options", wanted)).options

    for question in QUESTIONS:
        answer = await fidara.chat(session, question)
        for _ in range(3 * (answer.status == "success")):
            found = await fidara.call_tool(session, "chips", {"message_id": answer.message_id})
            moves = [(kind, "", "one") for kind in found.addable]
            moves += [(each.kind, each.id, each.picks) for each in found.chips if each.changeable]
            moves += [(each.kind, each.id, None) for each in found.chips if each.removable]
            kind, id, picks = chance.choice(moves)
            if (kind, id) == ("filter", ""):
                field = chance.choice(await options(answer, kind, id))
                id, picks = field.value, field.picks
            change = {"kind": kind, "id": id}
            if picks == "number":
                change |= {"values": ["12"], "op": "gte"}
            elif picks:
                if not (
                    others := [each.value for each in await options(answer, kind, id) if not each.chosen]
                ):
                    continue
                change["values"] = chance.sample(others, min(len(others), 1 + (picks == "several")))
            before, answer = answer, await fidara.edit(session, answer.message_id, change)
            assert answer.status == "success", (before.reading, change, answer.text)
            assert answer.reading != before.reading, change
            made += 1
    assert made > 25
