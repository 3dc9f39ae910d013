"""Ordering stored rows by one column, as its type orders."""

from collections.abc import Sequence
from decimal import Decimal

from fidara_core.api.answer import WireCell
from fidara_core.text import NUMERIC, fold


def sorted_positions(cells: Sequence[WireCell], column_type: str, *, descending: bool) -> list[int]:
    """The positions of the cells in order. Ties keep the answer's own order, and blanks come last."""
    key = _number if column_type in NUMERIC else _text
    present = [position for position, cell in enumerate(cells) if cell is not None]
    present.sort(key=lambda position: key(cells[position]), reverse=descending)
    return present + [position for position, cell in enumerate(cells) if cell is None]


def _number(cell: WireCell) -> Decimal:
    return Decimal(str(cell))


def _text(cell: WireCell) -> str:
    """Case and accents aside, so that Émile stands among the Es. ISO dates order as text."""
    return fold(str(cell))
