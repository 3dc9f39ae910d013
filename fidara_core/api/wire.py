"""Cells as JSON, where no digit may be lost."""

import math
from collections.abc import Callable, Sequence
from datetime import date, datetime
from decimal import Decimal

from fidara_core.api.answer import WireCell
from fidara_core.api.result import Cell, Row
from fidara_core.ir.outline import ResultColumn

LARGEST_EXACT_INTEGER = 2**53 - 1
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
