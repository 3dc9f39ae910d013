"""A sheet as a table of typed cells, with each cell's place in the file."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import chain, count
from typing import Literal, TypeVar

from pydantic import BaseModel

from fidara_agents_builtin.records.formulas.references import address
from fidara_agents_builtin.records.formulas.visibility import HiddenBy
from fidara_agents_builtin.records.sheets.reading.areas import MOST_TABLES, find_layouts
from fidara_agents_builtin.records.sheets.reading.columns import RawColumn
from fidara_agents_builtin.records.sheets.reading.dates import Order
from fidara_agents_builtin.records.sheets.reading.front_matter import is_front_matter
from fidara_agents_builtin.records.sheets.reading.grids import (
    MOST_COLUMNS,
    MOST_ROWS,
    Grid,
    read_grids,
    too_large,
)
from fidara_agents_builtin.records.sheets.reading.groups import grouped_by
from fidara_agents_builtin.records.sheets.reading.layout import Layout
from fidara_agents_builtin.records.sheets.reading.lines import cell_at
from fidara_agents_builtin.records.sheets.reading.numbers import Mark
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Invalid, Row
from fidara_core.ir import ValueType

LONGEST_CAPTION = 60
Way = TypeVar("Way")
_HOLDS: dict[ValueType, tuple[type, ...]] = {
    "integer": (int, Decimal),
    "decimal": (int, Decimal),
    "date": (date,),
    "datetime": (date,),
    "boolean": (bool,),
}


class Conventions(BaseModel, frozen=True):
    """What the user has said of a file that leaves it open."""

    dates: Order | None = None
    decimal: Mark | None = None


class Doubt(BaseModel, frozen=True):
    """A column that can be read in two ways. Its open values stay text until the user has chosen."""

    about: Literal["dates", "decimal"]
    column: str
    question: str
    options: dict[str, str]


@dataclass(frozen=True)
class SheetColumn:
    """A table's column. `place` counts from 0, at column A.

    One that `is_heading` gives each row the heading of its group, and has no cells of its own in the file.
    """

    name: str
    place: int
    type: ValueType
    unit: str | None = None
    is_heading: bool = False

    @property
    def is_number(self) -> bool:
        return self.type in ("integer", "decimal")

    def holds(self, cell: Cell) -> bool:
        """Whether a cell is empty or of the column's type."""
        is_held = isinstance(cell, _HOLDS.get(self.type, object)) and not (
            self.is_number and type(cell) is bool
        )
        return cell is None or is_held


@dataclass(frozen=True)
class Sheet:
    """One table of a worksheet. A worksheet with several tables gives several of these, which share a `grid`.

    `layout.rows` gives the place in `grid` of each of `rows`. `notes` say what was set aside, and why.
    `number` counts the worksheet's tables from 1, and `caption` is the title or the Excel name of one of several.
    """

    grid: Grid
    layout: Layout
    columns: tuple[SheetColumn, ...]
    rows: list[Row]
    doubts: tuple[Doubt, ...]
    notes: tuple[str, ...]
    number: int = 1
    caption: str = ""

    @property
    def worksheet(self) -> str:
        """The name of the tab that it is on."""
        return self.grid.name

    @property
    def name(self) -> str:
        """What addresses it within its file: "Data", then "Data: 2". No worksheet's name can hold a colon.

        It holds no cell's text, so a model that may not see data can be shown it.
        """
        return self.worksheet if self.number == 1 else f"{self.worksheet}: {self.number}"

    @property
    def label(self) -> str:
        """What to call it before the user. `Book.sheet` finds it by this too."""
        return self.caption or self.name

    @cached_property
    def hidden(self) -> dict[int, HiddenBy]:
        """The rows that the file does not show, by their place in `grid`. They are among `rows` all the same."""
        return {row: self.grid.hidden[row] for row in self.layout.rows if row in self.grid.hidden}

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {column.name.casefold(): position for position, column in enumerate(self.columns)}

    def find(self, name: str) -> int | None:
        """The position among `columns` of the one with this name."""
        return self._positions.get(" ".join(name.split()).casefold())


def read_sheets(
    content: bytes, locale: str = "en", said: Conventions | None = None, skipped: str | None = None
) -> list[Sheet]:
    """The tables of every visible worksheet but the one named `skipped`. Covers and contents come last.

    Blocks, and raises `Invalid` or `TooLarge`.
    """
    sheets = [
        sheet
        for grid in read_grids(content, locale, skipped)
        for sheet in _tables(grid, locale, said or Conventions())
    ]
    if not sheets:
        raise Invalid(say("empty_file", locale))
    tabs = {sheet.worksheet.casefold() for sheet in sheets}

    def comes_last(sheet: Sheet) -> bool:
        titles, others = (sheet.worksheet, sheet.layout.caption), tabs - {sheet.worksheet.casefold()}
        return is_front_matter([column.type for column in sheet.columns], sheet.rows, titles, others)

    return sorted(sheets, key=comes_last)


def _tables(grid: Grid, locale: str, said: Conventions) -> list[Sheet]:
    layouts = find_layouts(grid)
    sheets = [_read(grid, layout, locale, said) for layout in layouts]
    if len(sheets) < 2:
        return sheets
    captions = [layout.caption[:LONGEST_CAPTION] for layout in layouts]
    is_cut = len(layouts) >= MOST_TABLES
    note = (
        say("too_many_tables", locale, most=MOST_TABLES)
        if is_cut
        else say("several_tables", locale, count=len(sheets))
    )
    return [
        replace(
            sheet, number=number, caption=caption * (captions.count(caption) == 1), notes=(*sheet.notes, note)
        )
        for number, (sheet, caption) in enumerate(zip(sheets, captions, strict=True), 1)
    ]


def _read(grid: Grid, layout: Layout, locale: str, said: Conventions) -> Sheet:
    if len(layout.rows) > MOST_ROWS or len(layout.names) > MOST_COLUMNS:
        raise too_large("too_many_rows" if len(layout.rows) > MOST_ROWS else "too_many_columns", locale)
    _check_widths(grid, layout, locale)
    lines = [grid.rows[row] for row in layout.rows]
    repeated = _under_merged_text(grid)
    raw = {}
    for place, name in layout.names.items():
        cells = [line[place] if place < len(line) else None for line in lines]
        if above := repeated.get(place):
            cells = [above.get(row, cell) for row, cell in zip(layout.rows, cells, strict=True)]
        raw[place] = RawColumn(name, cells)
    # Where commas part the fields, they are not also decimal marks.
    usual_mark: Mark | None = "." if grid.separator == "," else None
    file_mark = said.decimal or _only(each.marks for each in raw.values()) or usual_mark
    file_order = said.dates or _only(each.orders for each in raw.values())
    columns: list[SheetColumn] = []
    values: list[list[Cell]] = []
    doubts = []
    notes = _set_aside(layout, locale)
    if grid.guessed_encoding:
        notes.append(say("guessed_encoding", locale, encoding=grid.guessed_encoding))
    for place, each in raw.items():
        name = layout.names[place]
        mark = said.decimal if len(each.marks) > 1 else _only([each.marks]) or file_mark
        order = said.dates if len(each.orders) > 1 else _only([each.orders]) or file_order
        kind, typed = each.read(mark, order)
        column = SheetColumn(name, place, kind, each.units[0] if len(each.units) == 1 else None)
        if (mark if each.kind == "number" else order) is None and (example := each.open_example()):
            doubts.append(_doubt("decimal" if each.kind == "number" else "dates", name, example, locale))
        elif note := odd_cells(column, typed, layout.rows, locale):
            notes.append(note)
        if each.kind == "code" and len(each.units) > 1:
            notes.append(say("mixed_units", locale, column=name, units=", ".join(each.units)))
        columns.append(column)
        values.append(typed)
    for place, headings in reversed(layout.groups.items()):
        column = _heading_column(grid, layout, place, columns, locale)
        kept = [at for at, each in enumerate(columns) if each.place != column.place]
        columns = [column, *(columns[at] for at in kept)]
        values = [[headings.get(row) for row in layout.rows], *(values[at] for at in kept)]
        notes.append(say("headings_read", locale, column=column.name))
    return Sheet(grid, layout, tuple(columns), list(zip(*values, strict=True)), tuple(doubts), tuple(notes))


def _heading_column(
    grid: Grid, layout: Layout, place: int, columns: Sequence[SheetColumn], locale: str
) -> SheetColumn:
    """It is named by the header above the headings, or by a title such as "Bills by Vendor"."""
    is_shared = any(cell_at(grid.rows[row], place) is not None for row in layout.rows)
    if place in layout.names and not is_shared:
        return SheetColumn(layout.names[place], place, "string", is_heading=True)
    titled = grouped_by(layout.title) if place == min(layout.groups) else ""
    word = titled or say("group_column", locale)
    taken = {column.name.casefold() for column in columns}
    name = next(
        name for name in chain([word], (f"{word} {n}" for n in count(2))) if name.casefold() not in taken
    )
    # Where the headings stand among another column's cells, theirs is placed beyond all that the grid holds.
    beyond = max(*map(len, grid.rows), *(column.place + 1 for column in columns))
    return SheetColumn(name, beyond if is_shared else place, "string", is_heading=True)


def odd_cells(column: SheetColumn, cells: Iterable[Cell], rows: Sequence[int], locale: str) -> str:
    """A sentence on the cells that are not of the column's type, if there are any."""
    odd = [row for row, cell in zip(rows, cells, strict=True) if not column.holds(cell)]
    places = ", ".join(address(row, column.place) for row in odd[:5]) + ", …" * (len(odd) > 5)
    kind = say(f"kind_{column.type}", locale)
    return say("odd_cells", locale, column=column.name, kind=kind, cells=places) if odd else ""


def _only(found: Iterable[set[Way]]) -> Way | None:
    ways = {way for each in found for way in each}
    return ways.pop() if len(ways) == 1 else None


def _check_widths(grid: Grid, layout: Layout, locale: str) -> None:
    """A separator that lacks its quotation marks moves the rest of its row into the wrong columns."""
    if grid.separator and layout.header is not None:
        width = len(grid.rows[layout.header])
        right = max(layout.names, default=0) + 1
        for row in layout.rows:
            if any(cell is not None for cell in grid.rows[row][width:right]):
                raise Invalid(
                    say("too_many_fields", locale, row=row + 1, found=len(grid.rows[row]), width=width)
                )


def _under_merged_text(grid: Grid) -> dict[int, dict[int, str]]:
    """By column and row. A merged name belongs to each of its rows; a merged amount counts once."""
    repeated: dict[int, dict[int, str]] = {}
    for (top, left), (bottom, _) in grid.merged:
        if (
            top < len(grid.rows)
            and left < len(grid.rows[top])
            and isinstance(text := grid.rows[top][left], str)
        ):
            rows = range(top + 1, min(bottom + 1, len(grid.rows)))
            repeated.setdefault(left, {}).update(dict.fromkeys(rows, text))
    return repeated


def _set_aside(layout: Layout, locale: str) -> list[str]:
    notes = []
    if layout.totals:
        rows = ", ".join(str(row + 1) for row in layout.totals[:10]) + ", …" * (len(layout.totals) > 10)
        notes.append(say("totals_left_out", locale, rows=rows))
    return notes


def _doubt(about: Literal["dates", "decimal"], column: str, example: str, locale: str) -> Doubt:
    ways = {"dmy": "day_first", "mdy": "month_first"} if about == "dates" else {".": "point", ",": "comma"}
    return Doubt(
        about=about,
        column=column,
        question=say(f"which_{about}", locale, column=column, example=example),
        options={way: say(key, locale) for way, key in ways.items()},
    )
