"""Cells on the wire, where no digit may be lost, and in a sentence, in the user's locale."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal, localcontext

from babel import Locale, dates, numbers

from fidara_core.api.answer import WireCell
from fidara_core.api.result import Cell, Row
from fidara_core.ir.outline import ResultColumn
from fidara_core.text.locales import babel_locale
from fidara_core.text.messages import say

LARGEST_EXACT_INTEGER = 2**53 - 1
# Enough for any float, and for any sum of decimals, to be exact.
DIGITS = 400
Number = int | Decimal | float
_READERS: dict[str, Callable[[str], Cell]] = {
    "integer": int,
    "decimal": Decimal,
    "number": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


def to_wire(cell: Cell) -> WireCell:
    if isinstance(cell, Decimal):
        return format(cell, "f") if cell.is_finite() else None
    if isinstance(cell, date):
        return cell.isoformat()
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else None
    if isinstance(cell, int) and abs(cell) > LARGEST_EXACT_INTEGER:
        return str(cell)
    return cell


def from_wire(row: Sequence[WireCell], columns: Sequence[ResultColumn]) -> Row:
    return tuple(_typed(cell, column) for cell, column in zip(row, columns, strict=True))


def _typed(cell: WireCell, column: ResultColumn) -> Cell:
    if not isinstance(cell, str) or column.type not in _READERS:
        return cell
    try:
        return _READERS[column.type](cell)
    except (ValueError, ArithmeticError):  # SQLite lets any column hold text.
        return cell


def as_number(cell: Cell) -> Number | None:
    if isinstance(cell, int | Decimal | float) and not isinstance(cell, bool) and math.isfinite(cell):
        return cell
    return None


def total(cells: Sequence[Cell]) -> Number | None:
    values = [value for value in map(as_number, cells) if value is not None]
    if not values:
        return None
    if any(isinstance(value, float) for value in values):
        return math.fsum(values)
    with localcontext(prec=DIGITS):
        return sum(values)


def units(column: ResultColumn, columns: Sequence[ResultColumn], rows: Sequence[Row]) -> set[Cell]:
    """The currencies or units in which these rows state a column. Rows of unknown unit never share one."""
    if column.unit_column is None:
        return {column.unit}
    names = [each.name for each in columns]
    if column.unit_column not in names:
        return set(range(len(rows)))
    place = names.index(column.unit_column)
    return {row[place] for row in rows}


def in_words(cell: Cell, column: ResultColumn, locale: str, unit: Cell = None) -> str:
    if cell is None or cell == "":
        return say("blank", locale)
    if label := column.labels.get(str(cell)):
        return label
    if isinstance(cell, bool):
        return say("yes" if cell else "no", locale)
    if isinstance(cell, date):
        return _date_in_words(cell, column, locale)
    # A whole number that is no figure is a year or an id, and takes no separators.
    if isinstance(cell, str) or (isinstance(cell, int) and column.role != "measure" and not unit):
        return str(cell)
    with localcontext(prec=DIGITS, rounding="ROUND_HALF_UP"):
        return _number_in_words(Decimal(str(cell)), column, babel_locale(locale), unit)


def count_in_words(count: int, locale: str) -> str:
    return numbers.format_decimal(count, locale=babel_locale(locale))


def _number_in_words(value: Decimal, column: ResultColumn, locale: Locale, unit: Cell) -> str:
    if column.percent:
        return numbers.format_percent(round(value, 4), locale=locale, decimal_quantization=False)
    # Two places, but a small figure keeps three digits rather than read as zero.
    places = max(2, 2 - value.adjusted()) if value else 2
    rounded = value.quantize(Decimal(1).scaleb(-places))
    if isinstance(unit, str) and numbers.is_currency(unit):
        tiny = 0 < abs(value) < Decimal("0.01")
        return numbers.format_currency(
            rounded if tiny else value, unit, locale=locale, decimal_quantization=not tiny
        )
    pattern = None
    if column.type == "decimal" and column.scale == 2:
        pattern = locale.decimal_formats[None].pattern.partition(".")[0] + ".00"
    text = numbers.format_decimal(rounded, pattern, locale=locale, decimal_quantization=False)
    return f"{text} {unit}" if unit else text


def _date_in_words(day: date, column: ResultColumn, tag: str) -> str:
    locale = babel_locale(tag)
    if skeleton := {"month": "yMMMM", "quarter": "yQQQ", "year": "y"}.get(column.grain or ""):
        return dates.format_skeleton(skeleton, day, locale=locale)
    if isinstance(day, datetime) and column.grain is None:
        return dates.format_datetime(day, locale=locale)
    text = dates.format_date(day, locale=locale)
    if column.grain in (None, "day"):
        return text
    return say("week_of" if column.grain == "week" else "period_from", tag, day=text)
