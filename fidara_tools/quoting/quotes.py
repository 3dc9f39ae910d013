"""A result's values as a model's sentence quotes them: their words, and which way they moved."""

import re
from dataclasses import replace
from datetime import date
from decimal import Decimal

from fidara_core import Cell, Result, Row, as_number, in_words
from fidara_core.ir import ResultColumn
from fidara_tools.quoting.directions import Quoted

# A column that a model worked out itself shows only by its name that it holds changes.
_CHANGE_NAME = re.compile(r"(^|_)(change|growth|delta)($|_)", re.I)


def quote(value: Cell, column: ResultColumn, locale: str, unit: Cell = None) -> Quoted:
    """A value as text for prose. If it is a change, it also says whether it is a rise or a fall."""
    text = in_words(value, column, locale, unit)
    if as_number(value) is None:
        return Quoted(text)
    number = Decimal(str(value))
    if column.compares in ("change", "growth") or (not column.compares and _CHANGE_NAME.search(column.name)):
        return Quoted(text, rise=number, unsigned=in_words(number.copy_abs(), column, locale, unit))
    return Quoted(text, amount=number)


def quote_cell(result: Result, row: Row, column: ResultColumn, locale: str) -> Quoted:
    """One cell of a result as text for prose.

    A figure that the result compares with an earlier period also knows how it changed.
    """
    [unit] = result.units(column, row)
    quoted = quote(row[result.columns.index(column)], column, locale, unit)
    for cell, other in zip(row, result.columns, strict=True):
        if other.of == column.name and other.compares in ("change", "growth") and as_number(cell) is not None:
            return replace(quoted, rise=Decimal(str(cell)))
    return quoted


def quote_difference(
    lead: Decimal, column: ResultColumn, locale: str, unit: Cell, *sides: tuple[Result, Row]
) -> Quoted:
    """The `lead` of one value over another, in points if they are percentages. `sides` are their two rows.

    Between two periods a rise is the later less the earlier, whichever of them was named first.
    """
    quoted = quote(lead, column.model_copy(update={"compares": "change"}), locale, unit)
    if len(sides) != 2:
        return quoted
    (one, one_name), (other, other_name) = (_group_of(result, row, locale) for result, row in sides)
    backwards = one is not None and other is not None and one < other
    return replace(quoted, rise=-lead if backwards else lead, lead=lead, rows=(one_name, other_name))


def _group_of(result: Result, row: Row, locale: str) -> tuple[tuple[int, ...] | None, str]:
    """When the row's period starts, if it has one, and the word by which a sentence would name the row."""
    keys = [
        (cell, each)
        for cell, each in zip(row, result.columns, strict=True)
        if each.role in ("time", "dimension")
    ]
    start = next((cell.timetuple()[:6] for cell, _ in keys if isinstance(cell, date)), None)
    years = [cell for cell, each in keys if isinstance(cell, int) and "year" in each.name.lower()]
    name = in_words(*keys[0], locale) if keys else ""
    # "March 2025" is often just "March".
    short = keys and keys[0][1].grain in ("month", "quarter")
    return start or tuple(years) or None, name.split()[0] if short else name
