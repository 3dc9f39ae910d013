"""A stored file, opened: its sheets as tables, and what is known of them."""

import asyncio
import hashlib
import threading
from collections.abc import Container
from contextlib import nullcontext
from dataclasses import dataclass, replace
from operator import attrgetter
from pathlib import PurePath

from cachetools import LRUCache

from fidara_agents_builtin.records.formulas.calculation import Place, calculated
from fidara_agents_builtin.records.formulas.editor import Editor
from fidara_agents_builtin.records.formulas.package import MOST_OPENED_BYTES, Package, too_large_to_open
from fidara_agents_builtin.records.sheets.conversion import as_xlsx
from fidara_agents_builtin.records.sheets.facts import Facts
from fidara_agents_builtin.records.sheets.fill.origin import with_inherited_fills, write_origin
from fidara_agents_builtin.records.sheets.fill.sources import write_sources
from fidara_agents_builtin.records.sheets.reading import Conventions, Doubt, Sheet, is_xlsx, read_sheets
from fidara_agents_builtin.records.sheets.reading.grids import is_binary_workbook
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Context, FileLink, Invalid, PlanError, Upload

CACHED_CELLS = 3_000_000
LARGE_BYTES = 4 * 2**20
LEAST_BYTES_A_CELL = 30
CONVENTIONS = "conventions"


def _cell_count(sheets: list[Sheet]) -> int:
    return 1000 + sum(len(sheet.grid.rows) * len(sheet.columns) for sheet in sheets)


# By content, so an entry is of use only to someone who already holds the file.
_read: LRUCache[object, list[Sheet]] = LRUCache(CACHED_CELLS, _cell_count)
_reading = threading.Lock()
# Threads share one core, so reading large files side by side would only add up their memory.
_one_large_file = threading.Lock()


def sheets_of(content: bytes, locale: str, said: Conventions, skipped: str | None = None) -> list[Sheet]:
    """Blocks."""
    key = hashlib.sha256(content).digest(), locale, said, skipped
    with _reading:
        sheets = _read.get(key)
    if sheets is None:
        with _one_large_file if len(content) > LARGE_BYTES else nullcontext():
            sheets = read_sheets(content, locale, said, skipped)
        with _reading:
            if _cell_count(sheets) <= CACHED_CELLS:
                _read[key] = sheets
    return sheets


@dataclass(frozen=True)
class Book:
    """One version of a file, with its tables in `sheets`. The methods that change it block, and give a new one."""

    link: FileLink
    content: bytes
    sheets: list[Sheet]
    facts: Facts
    said: Conventions
    locale: str
    outdated: bool = False
    notes: tuple[str, ...] = ()

    @property
    def hidden_rows_unknown(self) -> bool:
        """Whether the user's file may hide rows that cannot be told from the rest."""
        return self.facts.was_binary or is_binary_workbook(self.content)

    def sheet(self, name: str | None) -> Sheet:
        """The table with this name, or else with this label. By default the first. Raises `PlanError`."""
        if not name:
            return self.sheets[0]
        for wanted in (attrgetter("name"), attrgetter("label")):
            if (
                len(found := [each for each in self.sheets if wanted(each).casefold() == name.casefold()])
                == 1
            ):
                return found[0]
        raise PlanError(say("no_such_sheet", self.locale, sheet=name))

    def settled(self, name: str | None) -> Sheet:
        """A sheet that has rows, all of which can be read in only one way."""
        sheet = self.sheet(name)
        if sheet.doubts:
            raise InDoubt(sheet.doubts[0])
        if not sheet.rows:
            raise Invalid(say("no_rows", self.locale, sheet=sheet.name))
        return sheet

    def editable(self) -> "Book":
        if is_xlsx(self.content):
            return self
        if doubts := [doubt for sheet in self.sheets for doubt in sheet.doubts]:
            raise InDoubt(doubts[0])
        if _cell_count(self.sheets) * LEAST_BYTES_A_CELL > MOST_OPENED_BYTES:
            raise too_large_to_open(self.locale)
        notes = () if self.sheets[0].grid.separator else (say("converted", self.locale),)
        facts = self.facts.model_copy(update={"was_binary": self.hidden_rows_unknown})
        return replace(self._holding(as_xlsx(self.sheets)), notes=notes, facts=facts)

    def editor(self, sheet: Sheet, package: Package | None = None) -> Editor:
        return Editor(package or Package(self.content, self.locale), sheet, self.locale)

    def saved(self, package: Package, *, inputs_changed: bool, unchanged: Container[Place] = ()) -> "Book":
        content, left = calculated(package, inputs_changed=inputs_changed, unchanged=unchanged)
        notes = [say("not_calculated", self.locale, count=left)] if left else []
        return replace(self._holding(content), notes=tuple(dict.fromkeys([*self.notes, *notes])))

    def with_sources(self) -> "Book":
        """With its Sources sheet written anew. No other sheet changes, so nothing is read or calculated again."""
        if not self.facts.fills:
            return self
        package = Package(self.content, self.locale)
        write_sources(package, self.facts, self.sheets, self.locale)
        write_origin(package, self.link.file_id, self.link.version + 1)
        return replace(self, content=package.save())

    def _holding(self, content: bytes) -> "Book":
        sheets = sheets_of(content, self.locale, self.said, self.facts.sources_sheet)
        return replace(self, content=content, sheets=sheets)


class InDoubt(Invalid):
    """The file can be read in two ways, and the user has yet to say which."""

    def __init__(self, doubt: Doubt) -> None:
        super().__init__(doubt.question)
        self.doubt = doubt


async def open_book(
    context: Context, file_id: str, version: int | None = None, *, to_refresh: bool = False
) -> Book:
    stored = await context.files.read(file_id, version, to_refresh=to_refresh)
    stored = await with_inherited_fills(context, stored, to_refresh=to_refresh)
    said = Conventions.model_validate(await context.files.note(file_id, CONVENTIONS) or {})
    locale = context.user.locale

    def opened() -> Book:
        facts = Facts.model_validate(stored.facts or {})
        sheets = sheets_of(stored.content, locale, said, facts.sources_sheet)
        return Book(stored.link, stored.content, sheets, facts, said, locale, stored.outdated)

    return await asyncio.to_thread(opened)


async def settle(context: Context, file_id: str, said: Conventions) -> None:
    before = await context.files.note(file_id, CONVENTIONS) or {}
    await context.files.keep_note(file_id, CONVENTIONS, before | said.model_dump(exclude_none=True))


async def add_version(context: Context, book: Book, note: str) -> FileLink:
    """Store a changed book as the next version."""
    book = await asyncio.to_thread(book.with_sources)
    name = PurePath(book.link.name)
    upload = Upload(name=name.name if name.suffix == ".xlsm" else f"{name.stem}.xlsx", content=book.content)
    facts = await asyncio.to_thread(book.facts.model_dump, mode="json", exclude_defaults=True)
    return await context.files.add_version(
        book.link, upload, note, facts=facts, from_app=bool(book.facts.fills)
    )


async def restore_version(context: Context, file_id: str, version: int) -> tuple[FileLink, str]:
    """Store an earlier version as the next one. Gives its link and its note."""
    old = await context.files.read(file_id, version)
    latest = (await context.files.get(file_id)).versions[-1].number
    note = say("restored", context.user.locale, version=version)
    link = await context.files.add_version(
        old.link.model_copy(update={"version": latest}),
        Upload(name=old.link.name, content=old.content),
        note,
        facts=old.facts,
        from_app=bool(Facts.model_validate(old.facts or {}).fills),
    )
    return link, note
