"""Cells on the wire, where no digit may be lost, and their exact totals."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal, localcontext

from fidara_core.api.answer import WireCell
from fidara_core.api.result import Cell, Row
from fidara_core.ir.outline import ResultColumn
from fidara_core.text.values import EXACT
from fidara_core.text.values import count_in_words as count_in_words
from fidara_core.text.values import in_words as in_words

LARGEST_EXACT_INTEGER = 2**53 - 1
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
    with localcontext(EXACT):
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
