"""A result laid out as the screen's table lays it out. Every export writes one of these."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

from fidara_core import Cell, Component, Result, Row, format_value, is_code
from fidara_core.ir import ResultColumn
from fidara_core.text import NUMERIC
from fidara_tools.export.cells import printable, say


@dataclass(frozen=True)
class Table:
    """The columns that a reader sees, with their rows. `total` has None under a column that has no total."""

    columns: Sequence[ResultColumn]
    rows: Sequence[Row]
    locale: str
    total: Row | None = None

    @cached_property
    def places(self) -> dict[str, int]:
        return {column.name: place for place, column in enumerate(self.columns)}

    @property
    def headings(self) -> list[str]:
        return [printable(column.label) for column in self.columns]

    def unit(self, row: Row, place: int) -> Cell:
        column = self.columns[place]
        holder = self.places.get(column.unit_column or "")
        return column.unit if holder is None else row[holder]

    def text(self, row: Row, place: int) -> str:
        column = self.columns[place]
        text = printable(format_value(row[place], column, self.locale, self.unit(row, place)))
        return say("partial", self.locale, period=text) if is_partial(row[place], column) else text

    def texts(self, row: Row) -> list[str]:
        return [self.text(row, place) for place in range(len(row))]

    def total_texts(self) -> list[str]:
        """The total row, or nothing if there is none."""
        total = self.total or ()
        blanks = [say("total", self.locale), *[""] * len(total)]
        return [
            blanks[place] if cell is None else self.text(total, place) for place, cell in enumerate(total)
        ]


def table_of(result: Result, component: Component, locale: str, *, ids: bool = True) -> Table:
    """A record's id is shown only beside a name that two records share, and never without `ids`."""
    shown = shown_places(result, ids=ids)
    columns = [with_shared_unit(result, result.columns[place]) for place in shown]
    totals = [component.totals.get(column.name) for column in columns]
    total = tuple(None if each is None else Decimal(str(each)) for each in totals)
    totalled = len(result.rows) > 1 and any(each is not None for each in total)
    rows = [tuple(row[place] for place in shown) for row in result.rows]
    return Table(columns, rows, locale, total if totalled else None)


def shown_places(result: Result, *, ids: bool = True) -> list[int]:
    def distinct(places: Sequence[int]) -> int:
        return len({tuple(row[place] for place in places) for row in result.rows})

    shown = [place for place, column in enumerate(result.columns) if column.role != "key"]
    for key in (place for place, column in enumerate(result.columns) if ids and column.role == "key"):
        names = names_of(result, key)
        if not names or distinct([*names, key]) > distinct(names):
            shown.insert(max((shown.index(name) + 1 for name in names), default=0), key)
    return shown


def names_of(result: Result, key: int) -> list[int]:
    """The places of the columns that name the record whose id is at `key`."""
    tables = [(column.source or "").rpartition(".")[0] for column in result.columns]
    names = [place for place, column in enumerate(result.columns) if column.role in ("dimension", "detail")]
    return [place for place in names if tables[key] and tables[place] == tables[key]] or names


def with_shared_unit(result: Result, column: ResultColumn) -> ResultColumn:
    """Where all rows are in one currency, a total or a chart's point, which has no row, is in it too."""
    holders = [place for place, each in enumerate(result.columns) if each.name == column.unit_column]
    units = {row[place] for place in holders for row in result.rows}
    if len(units) == 1 and (unit := units.pop()):
        return column.model_copy(update={"unit": str(unit), "unit_column": None})
    return column


def is_partial(cell: Cell, column: ResultColumn) -> bool:
    return str(cell)[:10] in column.partial


def is_figure(column: ResultColumn) -> bool:
    """Whether a column's numbers are amounts, which line up on the right. Ids and years are not."""
    return column.type in NUMERIC and not is_code(column)
