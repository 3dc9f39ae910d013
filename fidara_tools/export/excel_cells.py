"""A table's cells in an Excel sheet: real numbers and dates where Excel can hold them, and text as text."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from decimal import Decimal
from typing import Any

from fidara_core import Row, is_percentage, number_style
from fidara_core.ir import ResultColumn
from fidara_core.text import NUMERIC
from fidara_tools.export.cells import exact_text, say
from fidara_tools.export.charts import spreadsheet_number
from fidara_tools.export.excel_formats import date_format, number_format
from fidara_tools.export.table import Table, is_figure

EXCEL_DIGITS = 15
EXCEL_PLACES = 30
EXCEL_CELL_LENGTH = 32_767
# Excel refuses a workbook with a longer number format, or with more than about 200 of them.
FORMAT_LENGTH, MOST_FORMATS = 255, 180
# Excel has no dates before 1900, and counts a 29 February in that year.
FIRST_EXCEL_DAY = date(1900, 3, 1)
HEADER = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F2937", "valign": "vcenter"}
TOTAL = {"bold": True, "top": 1}
ROWS_MEASURED = 200


class CellWriter:
    """The writer of one workbook's cells. It makes each cell format once."""

    def __init__(self, book: Any, locale: str) -> None:
        self._book, self._locale = book, locale
        self._styles: dict[tuple[object, ...], Any] = {}
        self._codes: set[str] = set()

    def table(self, sheet: Any, top: int, table: Table) -> int:
        """Writes the table from row `top` down, and gives the first row after it."""
        end = top + 1 + len(table.rows)
        totals = table.total_texts()
        for place, (column, heading) in enumerate(zip(table.columns, table.headings, strict=True)):
            look: dict[str, Any] = {"align": "right"} if is_figure(column) else {"align": "left", "indent": 1}
            # The indent leaves room for the filter's button.
            self.text(
                sheet, top, place, heading, HEADER | look | ({"indent": 2} if is_figure(column) else {})
            )
            for number, row in enumerate(table.rows, top + 1):
                self._cell(sheet, number, place, table, row, look)
            if table.total and table.total[place] is not None:
                self._cell(sheet, end + 1, place, table, table.total, look | TOTAL)
            elif table.total:
                self.text(sheet, end + 1, place, totals[place], look | TOTAL)
            longest = sorted(table.rows, key=lambda row: len(str(row[place])))[-ROWS_MEASURED:]
            measured = [*longest, *table.rows[:ROWS_MEASURED], *table.rows[-1:]]
            widest = max(
                map(len, [*(table.text(row, place) for row in measured), *totals[place : place + 1], ""])
            )
            sheet.set_column(place, place, min(max(widest * 1.15 + 4, len(heading) + 7), 60))
        if not table.total:
            return end
        # An empty row keeps the total out of a sort or a filter.
        sheet.set_row(end, 3)
        return end + 2

    def text(self, sheet: Any, row: int, column: int, text: str, look: Mapping[str, Any]) -> None:
        style = self._style("@", look)
        encoded = text.encode("utf-16-le")
        if len(encoded) > 2 * EXCEL_CELL_LENGTH:
            mark = say("cut_to_fit", self._locale)
            text = encoded[: 2 * (EXCEL_CELL_LENGTH - len(mark))].decode("utf-16-le", "ignore") + mark
        if not text:
            sheet.write_blank(row, column, None, style)
        elif text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter takes such a string for its own markup, and would write it unescaped.
            sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
        else:
            sheet.write_string(row, column, text, style)

    def _cell(self, sheet: Any, at: int, place: int, table: Table, row: Row, look: Mapping[str, Any]) -> None:
        cell, column = row[place], table.columns[place]
        # A dash would break the formulas that read the cell, so a missing value stays empty.
        if column.role not in ("time", "dimension") and not exact_text(cell).strip():
            return
        if isinstance(cell, bool) or str(cell) in column.labels:
            self.text(sheet, at, place, table.text(row, place), look)
        elif isinstance(cell, int | float | Decimal) and column.type in NUMERIC:
            if not (value := Decimal(str(cell))).is_finite():
                return
            style = number_style(value, column, self._locale, table.unit(row, place))
            if style.places > EXCEL_PLACES or not (
                isinstance(cell, float) or _fits(value, column, style.places)
            ):
                self.text(sheet, at, place, table.text(row, place) if style.unit else exact_text(cell), look)
                return
            code = number_format(style, self._locale)
            if style.unit != "%" and not self._has_room_for(code):
                code = number_format(replace(style, unit=None), self._locale)
            sheet.write_number(at, place, float(spreadsheet_number(value, style)), self._style(code, look))
        else:
            text = table.text(row, place)
            dated = isinstance(cell, date) and cell.toordinal() >= FIRST_EXCEL_DAY.toordinal()
            shown = date_format(cell, column.grain, text, self._locale) if isinstance(cell, date) else None
            if dated and shown and self._has_room_for(shown):
                sheet.write_datetime(at, place, cell, self._style(shown, look))
            else:
                self.text(sheet, at, place, text, look)

    def _has_room_for(self, code: str) -> bool:
        return code in self._codes or (len(code) <= FORMAT_LENGTH and len(self._codes) < MOST_FORMATS)

    def _style(self, code: str, look: Mapping[str, Any]) -> Any:
        key = code, *look.items()
        if key not in self._styles:
            self._codes.add(code)
            self._styles[key] = self._book.add_format({"num_format": code, **look})
        return self._styles[key]


def _fits(value: Decimal, column: ResultColumn, places: int) -> bool:
    """Excel keeps 15 digits, so a longer value goes in as text. A quotient's endless tail may be rounded."""
    if value.adjusted() >= EXCEL_DIGITS:
        return False
    has_tail = column.role == "measure" or is_percentage(column)
    return Decimal(f"{float(value):.{EXCEL_DIGITS}g}") == value or (
        has_tail and value.adjusted() + places < EXCEL_DIGITS - 2
    )
