"""The routes of the sheet panel, under /files."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fidara_agents_builtin.records.sheets import book as books
from fidara_agents_builtin.records.sheets.book import add_version, open_book, sheets_of
from fidara_agents_builtin.records.sheets.facts import Facts
from fidara_agents_builtin.records.sheets.fill.filling import refresh
from fidara_agents_builtin.records.sheets.fill.outcome import fill_words
from fidara_agents_builtin.records.sheets.imports import review as reviews
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan
from fidara_agents_builtin.records.sheets.picks import Pick, keep_pick
from fidara_agents_builtin.records.sheets.reading import Conventions, is_xlsx
from fidara_agents_builtin.records.sheets.reshaping import with_typed_cell
from fidara_agents_builtin.records.sheets.tables import local_tables
from fidara_agents_builtin.records.sheets.view import (
    Plain,
    SheetView,
    TableColumn,
    plain,
    table_columns,
    view,
)
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import (
    Capability,
    Context,
    File,
    FileLink,
    Http,
    Invalid,
    NotFound,
    Proposal,
    Tool,
    Upload,
)

Number = Annotated[int, Field(ge=1, le=10**9)]


class FileId(BaseModel):
    model_config = ConfigDict(extra="forbid")

    file_id: str


class Version(FileId):
    version: Number | None = None


class OneSheet(Version):
    sheet: str | None = None


class Page(OneSheet):
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(100, ge=1, le=1000)
    marked: bool = False


class Restore(FileId):
    version: Number


class NewVersion(FileId):
    file: Upload


class Said(FileId):
    dates: Literal["dmy", "mdy"] | None = None
    decimal: Literal[".", ","] | None = None


class TypedCell(FileId):
    sheet: str | None = None
    row: Number
    column: str
    text: str = Field(max_length=32_767)


class Meaning(FileId, Pick):
    column: str = Field(max_length=500)
    text: str = Field(max_length=500)


class Check(FileId):
    sheet: str | None = None
    plan: ImportPlan | None = None


class SheetTable(BaseModel):
    sheet: str
    sheets: list[str]
    columns: list[TableColumn]
    rows: list[list[Plain]]
    notes: list[str]


class Changed(BaseModel):
    file: FileLink
    text: str


class Checked(BaseModel):
    text: str
    proposal: Proposal | None


async def table(context: Context, which: OneSheet) -> SheetTable:
    """A sheet as it was read, by default the first."""
    book = await open_book(context, which.file_id, which.version)
    sheet = book.sheet(which.sheet)
    for doubt in sheet.doubts:
        ways = " or ".join(f'"{way}"' for way in doubt.options)
        raise Invalid(
            say(
                "how_to_settle",
                book.locale,
                question=doubt.question,
                file_id=which.file_id,
                about=doubt.about,
                ways=ways,
            )
        )
    return SheetTable.model_construct(
        sheet=sheet.name,
        sheets=[each.name for each in book.sheets],
        columns=table_columns(sheet),
        rows=await asyncio.to_thread(lambda: [list(map(plain, row)) for row in sheet.rows]),
        notes=list(sheet.notes),
    )


async def view_page(context: Context, page: Page) -> SheetView:
    """A page of a sheet, with its marks. `marked` gives only the rows that need a look."""
    book = await open_book(context, page.file_id, page.version)
    return await view(
        context, book, page.sheet, slice(page.offset, page.offset + page.limit), only_marked=page.marked
    )


async def set_conventions(context: Context, said: Said) -> None:
    """Say how to read a file's ambiguous dates or numbers."""
    async with reviews.kept_in_step(context, said.file_id):
        await books.settle(context, said.file_id, Conventions(dates=said.dates, decimal=said.decimal))


async def type_cell(context: Context, typed: TypedCell) -> Changed:
    """Type into one cell, which makes a new version."""
    book = await open_book(context, typed.file_id)
    book, note = await asyncio.to_thread(
        with_typed_cell, book, typed.sheet, typed.row, typed.column, typed.text
    )
    async with reviews.kept_in_step(context, typed.file_id):
        link = await add_version(context, book, note)
    return Changed(file=link, text=" ".join([note, *book.notes]))


async def upload_version(context: Context, new: NewVersion) -> Changed:
    """Upload the file as the user has edited it elsewhere. Its fills stay live."""
    before, locale = await context.files.read(new.file_id), context.user.locale
    facts = Facts.model_validate(before.facts or {})
    await asyncio.to_thread(sheets_of, new.file.content, locale, Conventions(), facts.sources_sheet)
    kept = before.facts if is_xlsx(new.file.content) else None
    kept = kept and {key: value for key, value in kept.items() if key != "was_binary"}
    note = say("uploaded", locale)
    # Its sheets are known by the file's name, which must outlast a "(1)" that a browser has added.
    name = f"{before.link.name.rpartition('.')[0]}.{new.file.name.rpartition('.')[2]}"
    file = Upload(name=name, content=new.file.content)
    async with reviews.kept_in_step(context, new.file_id):
        link = await context.files.add_version(
            before.link, file, note, facts=kept, from_app=bool(kept and facts.fills)
        )
    return Changed(file=link, text=note)


async def restore(context: Context, which: Restore) -> Changed:
    """Make an earlier version the latest again."""
    async with reviews.kept_in_step(context, which.file_id):
        link, note = await books.restore_version(context, which.file_id, which.version)
    return Changed(file=link, text=note)


async def refresh_file(context: Context, which: FileId) -> Changed:
    """Run a file's fills again, in the user's present scope."""
    filled = await refresh(context, await open_book(context, which.file_id, to_refresh=True))
    link = await add_version(context, filled.book, say("refresh_note", context.user.locale))
    return Changed(file=link, text=fill_words(filled, is_refresh=True))


async def say_meaning(context: Context, meaning: Meaning) -> None:
    """Say which record a name means, for the next refresh or check of the import."""
    pick = Pick(name=meaning.name, key=meaning.key, skip=meaning.skip)
    await keep_pick(context, meaning.file_id, meaning.column, meaning.text, pick)


async def check_import(context: Context, check: Check) -> Checked:
    """Check an import, by a new mapping or by the last one. It writes nothing."""
    book = await open_book(context, check.file_id)
    mapping = await reviews.mapping_of(context, check.file_id)
    if check.plan:
        mapping = reviews.Mapping(sheet=book.sheet(check.sheet).name, plan=check.plan)
    if mapping is None:
        raise NotFound(say("no_import", book.locale))
    done, proposal = await reviews.review(context, book, mapping)
    return Checked(text=reviews.summary(book, done, proposal), proposal=proposal)


async def import_status(context: Context, which: FileId) -> Checked:
    """A file's import as it stands now: what is saved, what is ready and what is not."""
    done = await reviews.review_of(context, which.file_id)
    if done is None or done.proposal_id is None:
        await context.files.get(which.file_id)
        raise NotFound(say("no_import", context.user.locale))
    book = await open_book(context, which.file_id, done.version)
    proposal = await reviews.current_proposal(context, done.proposal_id)
    return Checked(text=reviews.summary(book, done, proposal), proposal=proposal)


async def failed_rows(context: Context, which: FileId) -> File:
    """The rows of the last import that failed, each with its message."""
    return await reviews.failed_rows(context, which.file_id)


def _tool(name: str, run: Callable[..., Awaitable[Any]], http: Http, *more: Capability) -> Tool:
    return Tool(name, run.__doc__ or "", run, frozenset({"files", *more}), http=http)


TOOLS = (
    _tool("file_table", table, Http("GET", "/files/{file_id}/table")),
    replace(
        _tool("view_sheet", view_page, Http("GET", "/files/{file_id}/view"), "read", "propose"),
        tables=local_tables,
    ),
    _tool("set_conventions", set_conventions, Http("PUT", "/files/{file_id}/conventions"), "read", "propose"),
    _tool("type_cell", type_cell, Http("PUT", "/files/{file_id}/cell"), "read", "propose"),
    _tool(
        "upload_version",
        upload_version,
        Http("POST", "/files/{file_id}/versions", takes="file"),
        "read",
        "propose",
    ),
    _tool("restore_version", restore, Http("POST", "/files/{file_id}/restore"), "read", "propose"),
    _tool("refresh_file", refresh_file, Http("POST", "/files/{file_id}/refresh"), "read"),
    _tool("say_meaning", say_meaning, Http("PUT", "/files/{file_id}/names")),
    _tool("check_import", check_import, Http("POST", "/files/{file_id}/import"), "read", "propose"),
    _tool("import_status", import_status, Http("GET", "/files/{file_id}/import"), "propose"),
    _tool(
        "failed_rows",
        failed_rows,
        Http("GET", "/files/{file_id}/import/failed.xlsx", gives="file"),
        "propose",
    ),
)
