"""A scripted piece of research into the sample shop."""

import asyncio

from fidara_core.testing import ScriptedModel
from fidara_core.turn import history
from tests.support.drafts import revenue

QUESTION = "What drove revenue?"
LARGEST_FIRST = [{"ref": "revenue", "desc": True}]
MONTH = {"name": "month", "fn": "start_of_month", "args": [{"ref": "orders.ordered_on"}]}
COST = {"name": "cost", "fn": "sum", "args": [{"ref": "orders.purchase_cost"}]}
DRAFTS = {
    "revenue overall": revenue(),
    "revenue by customer": revenue(group=["customers.name"], order=LARGEST_FIRST),
    "revenue by month": revenue(derive=[MONTH], group=["month"], order=[{"ref": "month"}]),
    "revenue by id": revenue(group=["orders.customer_id"], order=LARGEST_FIRST),
    "purchase costs": revenue(measures=[COST]),
}
SHARES = {
    "title": "Shares of revenue",
    "code": "SELECT name, R2.revenue / R1.revenue AS share FROM R2, R1 ORDER BY share DESC",
    "columns": [{"name": "share", "label": "Share", "percent": True}],
}
REPORT = {
    "title": "What drove revenue",
    "summary": ["Pioneer Machine brought {R2.1.revenue}. Revenue was {R1.1.revenue} in all."],
    "sections": [{"heading": "Customers", "paragraphs": ["Pioneer Machine led [R2]."], "exhibits": ["R2"]}],
}


def topics(*questions):
    return {"topics": [{"title": question.capitalize(), "question": question} for question in questions]}


def asked(prompt):
    return next(part for part in prompt.parts[::-1] if "Question: " in part).rpartition("Question: ")[2]


def researcher(*questions, **replies):
    script = {
        "research_outline": topics(*questions or ("revenue overall", "revenue by customer")),
        "builder": lambda prompt: DRAFTS.get(asked(prompt), {"outcome": "unsure"}),
        "critique": {"ok": True},
        "research_review": {},
        "research_write": REPORT,
    }
    return ScriptedModel(**script | replies)


async def until(harness, token, message_id, wanted=lambda job: job.state != "running"):
    """The stored answer, once its job is as wanted."""
    async with asyncio.timeout(60):
        while True:
            answer = (await history.exchange(await harness.fidara.visit(token), message_id)).answer
            if wanted(answer.job):
                return answer
            await asyncio.sleep(0.02)


async def begin(harness, token="admin", question=QUESTION, agent="research"):
    return await harness.fidara.chat(await harness.fidara.visit(token), question, agent=agent)


async def research(harness, token="admin", question=QUESTION):
    return await until(harness, token, (await begin(harness, token, question)).message_id)
