"""What a source is built from: its contract, and help with reading what an app sends. These names are public."""

from typing import Any

from fidara_core.api.result import Cell
from fidara_core.api.source import Fetched, Source, TableRows, Tables, Tabular
from fidara_core.catalogue.faults import describe_fault
from fidara_core.catalogue.inference import infer_primary_date, plain_words
from fidara_core.data.bounded import read_bounded
from fidara_core.data.cells import cell_reader
from fidara_core.data.webhooks import known_locale, known_timezone
from fidara_core.emit.hints import Hint
from fidara_core.ir.expressions import Constant, Type
from fidara_core.ir.plan import ValueType
from fidara_core.settings import Settings
from fidara_core.user import Caller

__all__ = [
    "Caller",
    "Constant",
    "Fetched",
    "Hint",
    "Settings",
    "Source",
    "TableRows",
    "Tables",
    "Tabular",
    "describe_fault",
    "infer_primary_date",
    "known_locale",
    "known_timezone",
    "plain_words",
    "read_bounded",
    "read_cell",
]


def read_cell(value: Any, type: ValueType, scale: int | None = None) -> Cell:
    """A JSON value as a cell of a column's type. Raises `ValueError`, `KeyError` or `ArithmeticError`."""
    return cell_reader(Type(type, scale), scaled=False)(value)
