"""A sheet's table together with its XML: what every change to a table works on."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, takewhile

from fidara_agents_builtin.records.formulas.edges import mark_edge
from fidara_agents_builtin.records.formulas.markup import Element, add, child, escaped
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import (
    Reference,
    address,
    area,
    bounds,
    overlap,
    references,
)
from fidara_agents_builtin.records.formulas.worksheet import Worksheet
from fidara_agents_builtin.records.sheets.reading import Sheet, SheetColumn
from fidara_agents_builtin.records.sheets.reading.lines import cell_at
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Invalid, PlanError

DECIMALS = "#,##0.00"
PERCENT = "0.0%"


def position_of(sheet: Sheet, name: str) -> int:
    """Raises `PlanError`, in words for the model that named the column."""
    if (position := sheet.find(name)) is None:
        known = ", ".join(column.name for column in sheet.columns)
        raise PlanError(f"The sheet has no column {name!r}. Its columns are: {known}.")
    return position


def format_for(unit: str | None) -> str | None:
    """The number format that shows a unit which was typed beside the number."""
    if unit is None or unit == "%":
        return unit and "0.0#%"
    return f'{DECIMALS} "{unit}"' if unit[-1].isalnum() else f'"{unit}"{DECIMALS}'


@dataclass
class Editor:
    """One table of an open workbook. `table` is as it was read, and does not follow the changes.

    `touched` lists the rows and columns that were added or moved, and `moved` says whether rows were.
    """

    package: Package
    table: Sheet
    locale: str
    touched: list[tuple[range, range]] = field(default_factory=list)
    moved: bool = False

    @property
    def xml(self) -> Worksheet:
        return self.package.sheet(self.table.worksheet)

    @property
    def rows(self) -> list[int]:
        return self.table.layout.rows

    @cached_property
    def span(self) -> range:
        """The columns that the table takes up."""
        return range(min(self.table.layout.names), max(self.table.layout.names) + 1)

    def column(self, name: str) -> SheetColumn:
        """One that has cells of its own."""
        if (column := self.table.columns[position_of(self.table, name)]).is_heading:
            raise Invalid(say("column_is_headings", self.locale, column=column.name))
        return column

    def excel_table(self) -> Element | None:
        """The range that the user has formatted as a table, if it is this one."""
        header = self.table.layout.header
        found = (self._excel_table_at(self.rows[0] if header is None else header, each) for each in self.span)
        return next((part for part in found if part is not None), None)

    def is_read_by(self, reference: Reference, on: str) -> bool:
        """Whether a reference, in a formula on that sheet, reaches into the table's columns."""
        is_here = (reference.sheet or on).casefold() == self.xml.name.casefold()
        return is_here and bool(overlap(reference.columns, self.span))

    def is_named_in(self, formula: str) -> bool:
        """Whether a formula reads the table's rows by its Excel name, or by a defined name."""
        body = range(self.rows[0], self.rows[-1] + 1)
        names = [
            each.get("name", "")
            for each in self.package.defined_names()
            if any(
                self.is_read_by(to, "") and len(overlap(to.rows, body)) > 1
                for to in references(each.text or "")
            )
        ]
        if (table := self.excel_table()) is not None:
            names.append(table.get("displayName", ""))
        return any(re.search(rf"(?<![\w.']){re.escape(name)}(?![\w.!'(])", formula, re.I) for name in names)

    def check_rows_are_own(self, rows: Iterable[int]) -> None:
        """Rows are hidden across the whole sheet, so hiding or showing one affects whatever stands beside it."""
        for row in rows:
            for place in self.xml.cells(row):
                if place not in self.span and not self.xml.is_blank(row, place):
                    raise Invalid(say("hides_neighbour", self.locale, cell=address(row, place)))

    def claim(self, rows: range, columns: range, refusal: str) -> bool:
        """Take empty cells for the table. Raises `Invalid` if they are something else's.

        False if they hold what the table was read without: formulas that show nothing, or a column just added.
        """
        lines = self.table.grid.rows
        others = [each for each in self.xml.tables if each is not self.excel_table()]
        areas = [*self.xml.merged(), *(bounds(each.get("ref", "A1")) for each in others)]
        for top, left, bottom, right in areas:
            if overlap(range(top, bottom + 1), rows) and overlap(range(left, right + 1), columns):
                raise Invalid(say(refusal, self.locale, cell=address(top, left)))
        for row in overlap(rows, range(len(lines))):
            for place in columns:
                if cell_at(lines[row], place) is not None:
                    raise Invalid(say(refusal, self.locale, cell=address(row, place)))
        if is_free := all(self.xml.is_blank(row, place) for row in rows for place in columns):
            self.touched.append((rows, columns))
        return is_free

    def keep_apart(self, rows: range, place: int) -> None:
        """Where cells written at `place` close the gap to a neighbour, mark where the neighbour begins."""
        lines = self.table.grid.rows

        def is_used(row: int) -> bool:
            return 0 <= row < len(lines) and cell_at(lines[row], place + 1) is not None

        if not (touching := [row for row in rows if is_used(row)]):
            return
        if self.excel_table() is None or self._excel_table_at(touching[0], place + 1) is None:
            top = min(takewhile(is_used, count(rows.start - 1, -1)), default=rows.start)
            bottom = max(takewhile(is_used, count(rows.stop)), default=rows[-1])
            mark_edge(self.package, self.xml.name, range(top, bottom + 2), place + 1)  # With room for totals.

    def new_column(self, name: str) -> int:
        """The first free column right of the table, in the look of its neighbour. Gives its place."""
        xml, layout, last = self.xml, self.table.layout, self.span[-1]
        rows = [*([] if layout.header is None else [layout.header]), *layout.rows, *layout.totals]
        height = range(min(rows), max(rows) + 1)
        spanned = [
            right
            for top, left, bottom, right in xml.merged()
            if left <= last and overlap(range(top, bottom + 1), height)
        ]
        place = max([last, *spanned, *(columns[-1] for _, columns in self.touched)]) + 1
        while not self.claim(height, range(place, place + 1), "no_room_beside"):
            place += 1
        self.keep_apart(height, place)
        for row in rows:
            if style := xml.style(row, last):
                xml.set_style(row, place, xml.styles.changed(style, number_format="General"))
        if layout.header is not None:
            xml.write(layout.header, place, name)
            self._extend_ranges(layout.header, place, name)
        xml.widen(place, max(len(name), 11))
        return place

    def store_as_values(self, column: SheetColumn) -> int:
        """A sum passes over numbers that are stored as text. Gives how many there were."""
        position, turned = self.table.columns.index(column), 0
        for row, cells in zip(self.rows, self.table.rows, strict=True):
            line, value = self.table.grid.rows[row], cells[position]
            is_text = isinstance(cell_at(line, column.place), str) and not self.xml.has_formula(
                row, column.place
            )
            if is_text and value is not None and not isinstance(value, str):
                self.xml.write(row, column.place, value, format_for(column.unit) or "General")
                turned += 1
        return turned

    def _excel_table_at(self, row: int, column: int) -> Element | None:
        for part in self.xml.tables:
            top, left, bottom, right = bounds(part.get("ref", "A1"))
            if top <= row <= bottom and left <= column <= right:
                return part
        return None

    def _extend_ranges(self, header: int, place: int, name: str) -> None:
        def reaches(holder: Element | None) -> bool:
            if holder is None:
                return False
            top, left, bottom, right = bounds(holder.get("ref", "A1"))
            if adjoins := (top, right + 1) == (header, place):
                holder.set("ref", area(top, left, bottom, place))
            return adjoins

        reaches(self.xml.root.find("{*}autoFilter"))
        if (table := self.excel_table()) is not None and reaches(table):
            reaches(table.find("{*}autoFilter"))
            columns = child(table, "tableColumns")
            number = max(int(each.get("id", "0")) for each in columns) + 1
            add(columns, "tableColumn", id=str(number), name=escaped(name))
            columns.set("count", str(len(columns)))
