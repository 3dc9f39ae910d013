"""Sheets as tables that a plan can read, and join to the app's, in the local engine."""

import asyncio
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal
from pathlib import PurePath

from fidara_agents_builtin.records.sheets.book import Book, open_book
from fidara_agents_builtin.records.sheets.fill.plan import Key
from fidara_agents_builtin.records.sheets.reading import Sheet, SheetColumn
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, LocalTable, TooManyRows
from fidara_core.catalogue import Column, Table

MOST_SHEETS = 8
# Besides the main one of each sheet.
MOST_FURTHER_TABLES = 8
MOST_PLACES = 12
LINKS = "links"


@dataclass(frozen=True)
class NamedSheet:
    """`table` is what plans, and models, call it."""

    table: str
    book: Book
    sheet: Sheet


def named_sheets(books: Sequence[Book], taken: Collection[str]) -> list[NamedSheet]:
    """A name depends only on the file's and the sheet's own, so a stored plan finds it in later versions."""
    named: dict[str, NamedSheet] = {}
    for book in books:
        mains = [sheet.name for sheet in book.sheets if sheet.number == 1][:MOST_SHEETS]
        further = [sheet.name for sheet in book.sheets if sheet.number > 1][:MOST_FURTHER_TABLES]
        for place, sheet in enumerate(each for each in book.sheets if each.name in (*mains, *further)):
            words = f"file {PurePath(book.link.name).stem[:30]} {sheet.name if place else ''}"
            name = "_".join(re.findall(r"[^\W_]+", words.casefold()))
            while name in named or name in taken:
                name += "_2"
            named[name] = NamedSheet(name, book, sheet)
    return list(named.values())


def column_names(sheet: Sheet) -> list[str]:
    """A ref parts a table from its column by a dot, so a column's name can hold none."""
    names: list[str] = []
    for column in sheet.columns:
        name = " ".join(column.name.replace(".", " ").split())
        names.append(name if name and name not in names else f"{name} {column.place + 1}".strip())
    return names


async def local_tables(context: Context, file_ids: Sequence[str]) -> list[LocalTable]:
    books = [await open_book(context, file_id) for file_id in file_ids]
    tables = []
    for named in named_sheets(books, context.data.catalogue.tables):
        spellings = {
            link.column: await stored_spellings(context, named.sheet, link)
            for link in await links_of(context, named)
        }
        tables.append(await asyncio.to_thread(_local, named, spellings))
    return tables


async def links_of(context: Context, named: NamedSheet) -> list[Key]:
    """The sheet's columns that hold the app's names."""
    kept = await context.files.note(named.book.link.file_id, f"{LINKS} {named.sheet.name}")
    return [Key.model_validate(each) for each in kept or ()]


async def keep_links(context: Context, named: NamedSheet, links: Sequence[Key]) -> None:
    by_column = {link.column: link.to_json() for link in [*await links_of(context, named), *links]}
    await context.files.keep_note(
        named.book.link.file_id, f"{LINKS} {named.sheet.name}", [*by_column.values()]
    )


async def stored_spellings(context: Context, sheet: Sheet, link: Key) -> dict[str, str | None]:
    """How the app spells each of a column's names, so that "acme inc" meets "Acme, Inc." in a join.

    It is None for a name that is not plainly one record's. The names are compared here, and never sent to the app.
    """
    table, _, column = link.ref.rpartition(".")
    position, tables = sheet.find(link.column), context.data.catalogue.tables
    if position is None or table not in tables or column not in tables[table].columns:
        return {}
    if sheet.columns[position].type != "string" or tables[table].columns[column].type != "string":
        return {}
    texts = [str(row[position]) for row in sheet.rows if row[position] is not None]
    try:
        lookup = await context.data.match(table, column, texts)
    except TooManyRows:
        return {}
    by_value = lookup.refs == (link.ref,)
    return {
        text: next(str(key[0]) if by_value else name for key, name in seen.records.items())
        if seen.kind in ("exact", "probable")
        else None
        for text, seen in lookup.found.items()
    }


def _local(named: NamedSheet, spellings: Mapping[str, Mapping[str, str | None]]) -> LocalTable:
    sheet, columns, values = named.sheet, {}, []
    for position, (name, column) in enumerate(zip(column_names(sheet), sheet.columns, strict=True)):
        cells = [_held(row[position], column) for row in sheet.rows]
        if spelt := spellings.get(column.name):
            cells = [cell and (spelt.get(str(cell)) or cell) for cell in cells]
        places = max(
            (-int(cell.as_tuple().exponent) for cell in cells if isinstance(cell, Decimal)), default=0
        )
        kind = "number" if places > MOST_PLACES else column.type
        values.append(
            [cell if cell is None else float(str(cell)) for cell in cells] if kind == "number" else cells
        )
        columns[name] = Column(name, kind, column.name, scale=max(places, 2 * (kind == "decimal")))
    title = PurePath(named.book.link.name).stem if sheet is named.book.sheets[0] else sheet.worksheet
    if sheet.number > 1:  # Not its caption: that is a cell's text, and a model is shown this label.
        title = say("further_table", named.book.locale, sheet=title, number=sheet.number)
    label = say("table_label", named.book.locale, name=title)
    table = Table(named.table, label, columns, description="A sheet that the user attached.")
    return LocalTable(table, list(zip(*values, strict=True)))


def _held(cell: Cell, column: SheetColumn) -> Cell:
    if cell is None or not column.holds(cell):
        return None
    if column.type == "datetime" and isinstance(cell, date) and not isinstance(cell, datetime):
        return datetime.combine(cell, time())
    return str(cell) if column.type == "string" else cell
