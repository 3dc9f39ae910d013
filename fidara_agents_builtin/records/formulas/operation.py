"""The fixed set of changes that a model may ask for. None of them can hold a cell's value."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from fidara_agents_builtin.records.sheets.reading.numbers import read_number
from fidara_core import PlanError
from fidara_core.ir import Node, Scalar

LONGEST_NAME = 100
_FIGURE = re.compile(r"\d+(?:[.,]\d+)*")

Look = Literal["number", "integer", "percent", "currency", "date"]


class SortKey(Node):
    column: str
    desc: bool = False


class Keep(Node):
    """A test that a row must pass to stay in sight."""

    column: str
    test: Literal["in", "not_in", "contains", "gt", "gte", "lt", "lte", "not_empty"]
    values: list[Scalar] = Field([])


class Operation(Node):
    op: Literal["add_column", "total_row", "subtotals", "sort", "filter", "rename", "format"]
    column: str = ""
    columns: list[str] = Field([])
    name: str = Field("", max_length=LONGEST_NAME)
    formula: str = ""
    function: Literal["sum", "average", "min", "max", "count"] = "sum"
    by: list[SortKey] = Field([])
    keep: list[Keep] = Field([])
    look: Look | None = None
    decimals: int | None = Field(None, ge=0, le=10)
    currency: str | None = Field(None, pattern="^[A-Z]{3}$")
    bold: bool | None = None


def unsaid_figures(texts: Iterable[str], said: str) -> list[str]:
    """The numbers in these texts that are not among those `said`, under either decimal mark."""
    known = {meaning for figure in _FIGURE.findall(said) for meaning in _meanings(figure)}
    figures = (figure for text in texts for figure in _FIGURE.findall(text))
    return [figure for figure in figures if _meanings(figure)[0] not in known]


def check_said(texts: Iterable[str], said: str) -> None:
    if unsaid := unsaid_figures(texts, said):
        raise PlanError(
            f"The user did not type {unsaid[0]}. Write only their own numbers: 20% as 20%, not 0.2."
        )


def _meanings(figure: str) -> list[object]:
    written = read_number(figure)
    return [*written.readings.values()] if written else [figure]
