"""Every kind of answer, in the pseudo-locale: a plain word that is not the app's own missed the catalogues."""

import calendar
import io
import re
import sqlite3
from contextlib import closing

import docx
import openpyxl
import pytest
import pytest_asyncio
from aiohttp import web
from aiohttp.test_utils import TestServer

from fidara_core import Upload
from fidara_core.text import capitalised
from tests.support.arcwell_desk import open_arcwell_desk
from tests.support.endpoint import refusal

pytestmark = pytest.mark.asyncio(loop_scope="module")

SHOWN = {
    *("text", "reading", "label", "labels", "note", "notes", "access_notes", "question", "suggestions"),
    *("questions", "title", "message", "reason", "description"),
}
SHEET = "Region,Target\nWest,100\nEast,200\nNowhere,5\n"
# Each is a chat: messages, and the numbers of the options to pick.
CHATS = [
    "revenue last year", "revenue by region last year", "monthly revenue over the last 12 months",
    "top 5 customers by revenue last year", "revenue by region and channel last year",
    "revenue growth by month last year", "revenue last year vs the year before", "share of revenue by segment",
    "revenue vs budget by region last year", "how many cancelled orders", "list the overdue invoices",
    "customers with no orders last month", "average order total by status", "receivables by age",
    "running total of revenue by month last year", "top 3 products by revenue in each region",
    "total order total by currency", "which customer has the highest revenue", "stock by warehouse",
    "orders over 1000 last month", "revenue for Anderson >> 1", "revenue for Zzyzx", "revenu by region",
    "tell me about Sam Rivera", "revenue by region last year >> only West >> by month >> as a pie chart",
    "revenue by region last year >> top 2 >> compared with the year before >> how did you work that out",
    "why did revenue change last month", "why did margin rate change last quarter",
    "hello", "thanks", "what can I ask", "what does margin mean", "what is an overdue invoice",
    "how are we doing", "salary by employee", "frobnicate the widgets", "delete all customers",
    "add a customer called Acme", "revenue last month >> email me this every Monday at 8",
    "alert me when revenue last month is below 100", "where do I find invoices",
    "average monthly revenue last year", "average list price by category", "top 3 customers in each region",
    "revenue and margin last month vs the month before", "which region grew fastest last year",
    "revenue by month last year >> running total >> by quarter instead",
    "how many orders by channel >> as a percentage", "best selling products >> 1", "forecast revenue",
    "revenue last month >> vs last quarter", "revenue by region last year >> bottom 2 >> without West >> list them",
    "list the open orders >> how many >> by month >> sorted by name", "top 3 customers >> how many orders do they have",
    "revenue by region last month >> why >> what does revenue mean", "why did the number of orders fall last quarter",
    "how did we do last quarter", "which regions missed budget last year", "SO-100020", "what should I do",
    "revenue by region last month >> send me this every weekday at 7 >> what are my schedules",
    "tell me when overdue receivables go above 50000",
]  # fmt: skip
SHEET_CHATS = [
    "what is in this file", "add a total row", "fill in revenue last year", "sort by Target",
    "compare Target with revenue last year", "import this >> 1", "total Target by Region",
]  # fmt: skip


class Reader:
    """Asks in the pseudo-locale, and finds the plain words that are neither the app's, the user's nor CLDR's."""

    def __init__(self, desk):
        self.desk, self.own = desk, {*calendar.month_name, *calendar.month_abbr, *calendar.day_name}
        self.own |= {"AM", "PM", "UTC", "USD", "targets", "csv", "xlsx", *re.split("[,\n]", SHEET)}
        with closing(sqlite3.connect(desk.database)) as database:
            for (table,) in database.execute(
                "SELECT name FROM sqlite_schema WHERE type = 'table'"
            ).fetchall():
                rows = database.execute(f"SELECT * FROM {table}")
                self.own |= {cell for row in rows for cell in row if isinstance(cell, str)}

    async def visit(self, login):
        session = await self.desk.visit(login)
        session.prefer(locale="en-XA")
        return session

    async def learn_labels(self, login):
        access = await (await self.visit(login)).access()
        catalogue, tables = access.catalogue, access.catalogue.tables.values()
        columns = [column for table in tables for column in table.columns.values()]
        described = [*tables, *catalogue.metrics.values(), *(f for t in tables for f in t.filters.values())]
        found = {
            *(words for each in (*described, *columns) for words in (each.label, *each.synonyms)),
            *(each.description.rstrip(".") for each in (*described, *catalogue.actions)),
            *(option.label for each in columns if each.values for option in each.values.options),
            *(default.note for table in tables for default in table.defaults),
            *(table.note for table in access.tables.values()),
            *(re.sub(" ID$", "", column.label) for column in columns),
            *catalogue.restricted,
        }
        self.own |= found | set(map(capitalised, found))

    async def chat(self, login, chat, **first):
        answers = []
        for message in chat.split(" >> "):
            last = answers[-1] if answers else None
            more = {"conversation_id": last.conversation_id} if last else first
            if not message.isdigit():
                answers.append(await self.desk.fidara.chat(await self.visit(login), message, **more))
            elif last.ask:
                choice = last.ask.options[int(message) - 1].id
                answers.append(await self.desk.fidara.chat(await self.visit(login), choice=choice, **more))
        return answers

    def untranslated(self, texts, typed=""):
        found = set()
        for text in texts:
            rest = re.sub(
                r"“([^”]*)”",
                lambda quote: "" if quote[1] in typed or quote[1].capitalize() in self.own else quote[0],
                text,
            )
            for own in sorted((each for each in self.own if each and each in rest), key=len, reverse=True):
                rest = re.sub(rf"(?<!\w){re.escape(own)}(?!\w)", "", rest)
            if text.lower() not in typed.lower() and (words := re.findall("[A-Za-z]{2,}", rest)):
                found.add(f"{' '.join(words)}: {text}")
        return sorted(found)


def shown(value, is_shown=False):
    """The texts of an answer that the screen shows."""
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from shown(list(inner.values()) if key == "labels" else inner, key in SHOWN)
    elif isinstance(value, list):
        for inner in value:
            yield from shown(inner, is_shown)
    elif is_shown and isinstance(value, str):
        yield value


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def reader():
    async with open_arcwell_desk(values={}, turns_per_minute=0) as desk:
        reader = Reader(desk)
        for login in ("admin", "sam"):
            await reader.learn_labels(login)
        yield reader


@pytest.mark.parametrize("login", ["admin", "sam"])
async def test_answers(reader, login):
    found = []
    for chat in CHATS:
        answers = await reader.chat(login, chat)
        assert all(answer.status != "error" for answer in answers), chat
        found += reader.untranslated(shown([each.model_dump(mode="json") for each in answers]), chat)
    assert not found, "\n".join(dict.fromkeys(found))


async def test_answers_about_a_sheet(reader):
    found = []
    for chat in SHEET_CHATS:
        upload = Upload(name="targets.csv", content=SHEET.encode())
        file = await reader.desk.fidara.upload(await reader.visit("admin"), upload)
        answers = await reader.chat("admin", chat, file_ids=[file.file_id])
        found += reader.untranslated(shown([each.model_dump(mode="json") for each in answers]), chat)
    assert not found, "\n".join(dict.fromkeys(found))


async def test_offered_questions_are_translated_and_answered(reader):
    call = reader.desk.fidara.call_tool
    [first] = await reader.chat("admin", "revenue by region last year")
    starters = (await call(await reader.visit("admin"), "starter_questions", {})).questions
    later = (
        await call(await reader.visit("admin"), "follow_ups", {"message_id": first.message_id})
    ).questions
    [greeting] = await reader.chat("admin", "hello")
    assert (len(starters), len(later), len(greeting.suggestions)) == (6, 3, 6)
    assert reader.untranslated([*starters, *later]) == []
    for question in (*starters, *later, greeting.suggestions[0]):
        assert [answer.status for answer in await reader.chat("admin", question)] == ["success"], question


@pytest.mark.parametrize(
    "question",
    ["top 5 customers by revenue last year", "number of cancelled orders over 100 by month in West"],
)
async def test_chips_and_their_options(reader, question):
    async def call(tool, **more):
        session, arguments = await reader.visit("admin"), {"message_id": answer.message_id, **more}
        return (await reader.desk.fidara.call_tool(session, tool, arguments)).model_dump(mode="json")

    [answer] = await reader.chat("admin", question)
    chips = await call("chips")
    wanted = [{"kind": chip["kind"], "id": chip["id"]} for chip in chips["chips"]]
    options = [
        await call("chip_options", **each) for each in wanted + [{"kind": k} for k in chips["addable"]]
    ]
    assert len(wanted) >= 3
    assert reader.untranslated(shown([chips, *options])) == []


async def test_completions(reader):
    session = await reader.visit("admin")
    found = (await reader.desk.fidara.call_tool(session, "starter_questions", {"q": "Reve"})).questions
    assert len(found) == 6
    assert reader.untranslated(found) == []


async def test_why_the_model_failed(reader):
    async def refuse(request):
        return refusal("", status=401)

    app = web.Application()
    app.router.add_post("/chat/completions", refuse)
    async with TestServer(app) as server:
        model = {"llm_model": "any", "llm_base_url": str(server.make_url("")), "llm_api_key": "none"}
        async with open_arcwell_desk(values={}, **model) as desk:
            session = await desk.visit("admin")
            session.prefer(locale="en-XA")
            answer = await desk.fidara.chat(session, "frobnicate the widgets")
    assert answer.status == "error"
    assert reader.untranslated([re.sub(r"FIDARA_\w+", "", answer.text)]) == []


async def test_exports(reader):
    question = "revenue by region and channel last year"
    [answer] = await reader.chat("sam", question)
    excel, word, page = [
        await reader.desk.fidara.call_tool(await reader.visit("sam"), tool, {"message_id": answer.message_id})
        for tool in ("export_xlsx", "export_docx", "report_page")
    ]
    book = openpyxl.load_workbook(io.BytesIO(excel.content))
    texts = [cell for sheet in book for row in sheet.values for cell in row if isinstance(cell, str)]
    texts += [*book.sheetnames, *docx.Document(io.BytesIO(word.content)).element.xpath("//w:t/text()")]
    texts += re.findall(r">([^<]+)<", page.partition("<body")[2])
    assert reader.untranslated(texts, question) == []
