"""A file in another format, as an xlsx with the same cells in the same places. Only xlsx can be changed."""

import io
import re
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from typing import Any

from fidara_agents_builtin.records.formulas.editor import format_for
from fidara_agents_builtin.records.formulas.package import LONGEST_SHEET_NAME
from fidara_agents_builtin.records.formulas.worksheet import LARGEST_EXACT
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.grids import Raw
from fidara_agents_builtin.records.sheets.reading.lines import cell_at
from fidara_agents_builtin.records.sheets.reading.numbers import read_number
from fidara_core import Cell

XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_TIME_FORMATS = (
    (datetime, "yyyy-mm-dd hh:mm"),
    (date, "yyyy-mm-dd"),
    (time, "hh:mm:ss"),
    (timedelta, "[h]:mm:ss"),
)


class Writer:
    """A new workbook, in which text stays text."""

    def __init__(self) -> None:
        import xlsxwriter  # type: ignore[import-untyped]

        self._saved = io.BytesIO()
        self._book = xlsxwriter.Workbook(self._saved, {"in_memory": True})
        self._format = cache(lambda code, bold: self._book.add_format({"num_format": code, "bold": bold}))

    def add_sheet(self, name: str, widths: dict[int, int]) -> Any:
        name = re.sub(r"[\[\]:*?/\\]", " ", name)[:LONGEST_SHEET_NAME].strip("' ")
        is_taken = name.casefold() in {each.name.casefold() for each in self._book.worksheets()}
        sheet = self._book.add_worksheet(None if is_taken else name)
        for column, characters in widths.items():
            sheet.set_column(column, column, min(max(characters, 10) + 3, 60))
        return sheet

    def write(
        self, sheet: Any, row: int, column: int, cell: Cell | Raw, unit: str | None = None, bold: bool = False
    ) -> None:
        if cell is None:
            return
        if isinstance(cell, date | time | timedelta):
            if not isinstance(cell, date) or cell.year >= 1900:
                code = next(code for kind, code in _TIME_FORMATS if isinstance(cell, kind))
                sheet.write_datetime(row, column, cell, self._format(code, bold))
                return
        elif isinstance(cell, bool):
            sheet.write_boolean(row, column, cell)
            return
        elif not isinstance(cell, str) and -LARGEST_EXACT < cell < LARGEST_EXACT:
            places = -int(cell.as_tuple().exponent) if isinstance(cell, Decimal) else 0
            code = format_for(unit) or ("0.00" if places == 2 else "General")
            sheet.write_number(row, column, cell, self._format(code, bold))
            return
        sheet.write_string(row, column, str(cell), self._format("General", True) if bold else None)

    def save(self) -> bytes:
        self._book.close()
        return self._saved.getvalue()


def as_xlsx(sheets: Sequence[Sheet]) -> bytes:
    writer = Writer()
    for name in dict.fromkeys(sheet.worksheet for sheet in sheets):
        tables = [sheet for sheet in sheets if sheet.worksheet == name]
        widths: dict[int, int] = {}
        for table in tables:
            for at, column in enumerate(table.columns):
                lengths = (len(str(row[at])) for row in table.rows[:200])
                widths[column.place] = max(widths.get(column.place, 0), len(column.name), *lengths)
        target, grid = writer.add_sheet(name, widths), tables[0].grid
        for row, line in enumerate(grid.rows):
            for place, cell in enumerate(line):
                writer.write(target, row, place, cell)
        for table in tables:
            _write_typed(writer, target, table)
        for row in grid.hidden:
            target.set_row(row, options={"hidden": True})
    return writer.save()


def _write_typed(writer: Writer, target: Any, table: Sheet) -> None:
    """Over the table's raw cells, so that a number which was text becomes a number."""
    layout, lines = table.layout, table.grid.rows
    for at, column in enumerate(table.columns):
        if layout.header is not None:
            writer.write(
                target, layout.header, column.place, cell_at(lines[layout.header], column.place), bold=True
            )
        for row, cells in zip(layout.rows, table.rows, strict=True) if not column.is_heading else ():
            raw = cell_at(lines[row], column.place)
            writer.write(
                target, row, column.place, cells[at] if isinstance(raw, str) or not raw else raw, column.unit
            )
        for row in layout.totals:
            total: Cell | Raw = cell_at(lines[row], column.place)
            unit = column.unit
            if isinstance(total, str) and (written := read_number(total)):
                meanings = set(written.readings.values())
                total, unit = meanings.pop() if len(meanings) == 1 else total, unit or written.unit or None
            writer.write(target, row, column.place, total, unit, bold=True)
