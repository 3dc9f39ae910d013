"""CSV: one result as a plain table, in UTF-8 with the mark that Excel needs to read it as such.

It has the screen's columns, labels and period names. A program must be able to add its figures up, so they are
bare and exact, with the unit in the heading, and there is no total row. Notes have a last column of their own.
"""

import csv
import io
import re
from datetime import date
from decimal import Decimal

from fidara_core import Cell, Result, Row, format_value, is_percentage, number_style
from fidara_core.ir import ResultColumn
from fidara_tools.export.cells import exact_text, notes_of, say
from fidara_tools.export.table import Table, is_partial, shown_places

_FORMULA_START = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")


def write_csv(result: Result, locale: str = "en") -> bytes:
    shown = [(place, result.columns[place]) for place in shown_places(result)]
    whole, notes = Table(result.columns, result.rows, locale), notes_of(result)
    partial = [(place, column) for place, column in shown if column.partial]

    def notes_on(row: Row) -> list[str]:
        """Each row has them all, so that a row which is filtered or copied out keeps them."""
        periods = [
            f"{whole.text(row, place)}." for place, column in partial if is_partial(row[place], column)
        ]
        return [_as_text(" ".join([*periods, *notes]))] if notes or partial else []

    header = [_heading(column, locale) for _, column in shown]
    if notes or partial:
        # Where there is no row to carry the notes, their heading does.
        header.append(say("notes", locale) + ("" if result.rows or not notes else f": {' '.join(notes)}"))
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(map(_as_text, header))
    writer.writerows(
        [*(_field(row[place], column, locale) for place, column in shown), *notes_on(row)]
        for row in result.rows
    )
    return text.getvalue().encode("utf-8-sig")


def _heading(column: ResultColumn, locale: str) -> str:
    unit = (
        number_style(Decimal(1), column, locale, column.unit).unit if is_percentage(column) else column.unit
    )
    named = unit and re.search(rf"(?<!\w){re.escape(unit)}(?!\w)", column.label)
    return f"{column.label} ({unit})" if unit and not named else column.label


def _field(cell: Cell, column: ResultColumn, locale: str) -> str:
    blank = cell is None or (isinstance(cell, str) and not cell.strip())
    if (
        isinstance(cell, bool)
        or (blank and column.role in ("time", "dimension"))
        or (column.labels and str(cell) in column.labels)
        or (isinstance(cell, date) and column.grain not in (None, "day"))
    ):
        return _as_text(format_value(cell, column, locale))
    if isinstance(cell, str):
        return _as_text(cell)
    if column.percent and isinstance(cell, int | float | Decimal) and Decimal(cell).is_finite():
        sign, digits, exponent = Decimal(str(cell)).as_tuple()
        return exact_text(Decimal((sign, digits, int(exponent) + 2)) if cell else 0)
    return exact_text(cell)


def _as_text(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running text as a formula. Numbers need none."""
    text = exact_text(text)
    return f"'{text}" if _FORMULA_START.match(text) else text
