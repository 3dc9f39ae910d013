"""Cells as numbers: their exact totals, and their units."""

import math
from collections.abc import Sequence
from decimal import Decimal, localcontext

from fidara_core.api.result import Cell, Row
from fidara_core.ir.outline import ResultColumn
from fidara_core.text.values import EXACT

Number = int | Decimal | float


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
