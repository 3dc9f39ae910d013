"""Workbooks to test with, and a chat about them over real HTTP."""

import io
import subprocess
from contextlib import asynccontextmanager
from dataclasses import dataclass

import openpyxl
import xlsxwriter

from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.sheets.book import Book, sheets_of
from fidara_agents_builtin.records.sheets.facts import Facts
from fidara_agents_builtin.records.sheets.reading import Conventions
from fidara_agents_builtin.records.sheets.reshaping import reshaped
from fidara_core import FileLink
from fidara_core.testing import ScriptedModel, sample_app
from tests.support.api import Api, open_api
from tests.support.services import require_program


def workbook(rows, more=None, name="Plan"):
    """`more` adds to the workbook and its first sheet."""
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet(name)
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
        if more:
            more(book, sheet)
    return saved.getvalue()


def cells(content, sheet=None, *, formulas=False):
    """As another library reads them: the cached values, or the formulas."""
    book = openpyxl.load_workbook(io.BytesIO(content), data_only=not formulas)
    return [list(row) for row in (book[sheet] if sheet else book.worksheets[0]).iter_rows(values_only=True)]


def opened(content):
    link = FileLink(file_id="f", name="plan.xlsx", version=1)
    return Book(link, content, sheets_of(content, "en", Conventions()), Facts(), Conventions(), "en")


def reshape(content, *operations, table=None, request=""):
    """The changed book, and what each operation says it did."""
    return reshaped(opened(content), table, [Operation(**each) for each in operations], request)


def recalculated(contents, folder):
    """Each workbook as LibreOffice calculates it. The cached values are taken out first, so it cannot lean on them."""
    soffice = require_program("soffice", "libreoffice")
    paths = [folder / f"{number}.xlsx" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        openpyxl.load_workbook(io.BytesIO(content)).save(path)
    command = [
        soffice,
        f"-env:UserInstallation={folder.as_uri()}/profile",
        "--headless",
        "--convert-to",
        "xlsx",
    ]
    subprocess.run(
        [*command, "--outdir", folder / "out", *paths], check=True, capture_output=True, timeout=300
    )
    return [(folder / "out" / path.name).read_bytes() for path in paths]


def fill(*targets, keys=(("Customer", "customers.name"),), **more):
    plan = {
        "keys": [{"column": column, "ref": ref} for column, ref in keys],
        "targets": list(targets),
        **more,
    }
    return {"outcome": "change", "fill": plan}


def revenue(*columns, **more):
    return {"columns": list(columns), "fn": "sum", "ref": "orders.total", **more}


def operations(*given):
    return {"outcome": "change", "operations": list(given)}


@dataclass
class Desk:
    """One user's chat about one file."""

    api: Api
    model: ScriptedModel
    token: str = "admin"
    file_id: str = ""
    chat_id: str | None = None

    async def upload(self, content, name="plan.xlsx"):
        content = content.encode() if isinstance(content, str) else content
        reply = await self.api.send(self.token, "POST /files", files={"file": (name, content)})
        assert reply.is_success, reply.text
        self.file_id, self.chat_id = reply.json()["file_id"], None
        return self.file_id

    async def say(self, message, *replies):
        """The first message names the file, and triage routes the later ones to it."""
        self.model.says("records", *replies)
        about = {"conversation_id": self.chat_id} if self.chat_id else {"file_ids": [self.file_id]}
        answer = await self.api.ask(self.token, message, **about)
        self.chat_id = answer["conversation_id"]
        return answer

    async def choose(self, answer, label):
        [option] = [each for each in answer["ask"]["options"] if label in each["label"]]
        return await self.api.ok(self.token, "POST /chat", {"choice": option["id"]})

    async def ok(self, method, tail="", body=None):
        return await self.api.ok(self.token, f"{method} /files/{self.file_id}{tail}", body)

    async def fails(self, method, tail="", body=None):
        return await self.api.fails(self.token, f"{method} /files/{self.file_id}{tail}", body)

    async def download(self, tail="/download"):
        reply = await self.api.send(self.token, f"GET /files/{self.file_id}{tail}")
        assert reply.is_success, reply.text
        return reply.content

    async def cells(self, sheet=None, **options):
        return cells(await self.download(), sheet, **options)


def scripted(**options):
    replies = {"triage": {"kind": "route", "target": "records"}, "resolve": {"kind": "new", "question": ""}}
    return ScriptedModel(**replies, critique={"ok": True}, **options)


@asynccontextmanager
async def open_desk(app=None, *, sees_data=True, **options):
    model = scripted(sees_data=sees_data)
    async with open_api(app or sample_app(writable=True), model=model, **options) as api:
        yield Desk(api, model)
