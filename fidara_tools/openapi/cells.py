"""A record's JSON values as cells of their columns' types."""

import json
import re
from collections.abc import Iterable
from datetime import UTC, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from fidara_core import Cell
from fidara_core.sources import read_cell
from fidara_tools.openapi.model import ApiColumn

_AMOUNT = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?")


def cell_of(value: Any, column: ApiColumn, zone: str) -> Cell:
    """A datetime comes out in UTC. One that names no zone is taken as it reads in the user's `zone`.

    Raises `ValueError`, `KeyError` or `ArithmeticError` for a value that does not fit.
    """
    if value is None or (type(value), column.type) in ((str, "string"), (int, "integer"), (bool, "boolean")):
        return value  # type: ignore[no-any-return]
    if column.type == "string":
        return json.dumps(value, default=str) if isinstance(value, bool | list | dict) else str(value)
    # Go writes the year 1 for "never".
    if value == "" or (
        column.type in ("date", "datetime") and str(value).startswith(("0000-", "0001-01-01"))
    ):
        return None
    if column.type == "datetime":
        return _instant(value, zone)
    cell = read_cell(value, column.type, column.scale)
    if column.type == "integer" and not isinstance(cell, int):
        raise ValueError("a fraction")
    return cell


def are_amounts(cells: Iterable[Cell]) -> bool:
    """Whether these texts are all numbers such as 9.50 or 120, and sort differently as text and as numbers."""
    texts = sorted({str(cell) for cell in cells if cell})
    return all(map(_AMOUNT.fullmatch, texts)) and texts != sorted(texts, key=Decimal)


def _instant(value: Any, zone: str) -> datetime:
    if isinstance(value, int | Decimal):
        # Seconds since 1970 or, if that would be past the year 5000, milliseconds.
        moment = datetime.fromtimestamp(float(value) / (1000 if abs(float(value)) > 10**11 else 1), UTC)
    else:
        moment = datetime.fromisoformat(str(value))
    return moment.replace(tzinfo=moment.tzinfo or ZoneInfo(zone)).astimezone(UTC).replace(tzinfo=None)
