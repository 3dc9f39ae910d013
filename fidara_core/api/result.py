"""The rows that a plan gave, and what they mean."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from decimal import Decimal, localcontext

from pydantic import BaseModel, ConfigDict

from fidara_core.errors import DataError
from fidara_core.ir.outline import AppliedDefault, AppliedFilter, ResultColumn
from fidara_core.ir.plan import Plan
from fidara_core.text.values import EXACT

Cell = str | int | Decimal | float | bool | date | datetime | None
"""One value of a result. A datetime is a naive wall-clock time in the user's zone."""
Row = tuple[Cell, ...]
"""One row of a result, in the order of its columns."""
Number = int | Decimal | float


def as_number(cell: Cell) -> Number | None:
    """The cell if it is a finite number, and otherwise None."""
    if isinstance(cell, Number) and not isinstance(cell, bool) and math.isfinite(cell):
        return cell
    return None


class NameMatch(BaseModel):
    """The stored name that a typed one was taken to mean."""

    model_config = ConfigDict(frozen=True)

    typed: str
    matched: str
    label: str


@dataclass(frozen=True)
class Unseen:
    """How rows that the user may not read could bear on a result. It does not say whether there are any.

    `rows` names their kinds, such as "payments". If `misleads`, they could make the result untrue rather than
    partial: it has a zero, a "has none", a share, a rank or a difference. If a rank or a share was left empty because
    the user can read no other record to compare with, `no_peers` is the note that says so. `sought` are the
    kinds of row whose absence picked the result's records, and of which some may be hidden.
    """

    rows: tuple[str, ...]
    misleads: bool
    is_whole: Callable[[str, Mapping[str, Cell]], bool] = field(repr=False, compare=False)
    no_peers: str = ""
    sought: tuple[str, ...] = ()


@dataclass(frozen=True)
class Result:
    """The rows that a plan gave. `plan` is as it was given, typed names and all. Only a plain list can be incomplete.

    `notes` are sentences without which the figures would mislead, such as that a ranking cuts a tie.
    `access_notes` say how the user's access narrows the figures. Show both wherever the rows are shown.
    `snapshot_date` is that of the latest snapshot behind a figure, which may be earlier than the day asked for.
    Where figures have different dates, the notes give each. `unmatched` names the columns of a single row that are
    empty because no rows match.

    With `waterfall`, the first three columns are a label, a change and the level that it leads to, and the first
    and last rows are the two ends. It gives, for each row, a plan of one figure whose records that row rests on.
    """

    plan: Plan
    columns: tuple[ResultColumn, ...]
    rows: list[Row]
    complete: bool
    reading: str
    as_of: datetime
    defaults: tuple[AppliedDefault, ...] = ()
    matches: tuple[NameMatch, ...] = ()
    snapshot_date: date | None = None
    notes: tuple[str, ...] = ()
    access_notes: tuple[str, ...] = ()
    unseen: Unseen | None = None
    filters: tuple[AppliedFilter, ...] = ()
    waterfall: tuple[Plan, ...] = ()
    unmatched: tuple[str, ...] = ()

    def is_whole(self, column: str, key: Mapping[str, Cell] | None = None) -> bool:
        """Whether the user can read all the rows behind a column, so that a zero or a missing row means "none".

        With `key`, it answers for one group, which need not be among the rows. `key` maps the names of the
        grouping columns to values that were read through this user's access, as those of `data.match` are.
        """
        return self.unseen.is_whole(column, key or {}) if self.unseen else not self.access_notes

    def cells(self, column: ResultColumn) -> list[Cell]:
        place = self.columns.index(column)
        return [row[place] for row in self.rows]

    def units(self, column: ResultColumn, row: Row | None = None) -> set[Cell]:
        """The currencies or units of a column, in one row or in all. Rows of unknown unit never share one."""
        if column.unit_column is None:
            return {column.unit}
        names, rows = [each.name for each in self.columns], self.rows if row is None else [row]
        if column.unit_column not in names:
            return set(range(len(rows)))
        place = names.index(column.unit_column)
        return {each[place] for each in rows}

    def total(self, column: ResultColumn) -> Number | None:
        """The exact sum of a column's numbers. It is a true total only if the column is additive and has one unit."""
        values = [value for value in map(as_number, self.cells(column)) if value is not None]
        if not values:
            return None
        if any(isinstance(value, float) for value in values):
            return math.fsum(values)
        with localcontext(EXACT):
            return sum(values)


@dataclass(frozen=True)
class PlanChoice:
    """One way to settle a typed name, with the plan that results from choosing it."""

    label: str
    plan: Plan


class SeveralMatches(DataError):
    """The error for a typed name that fits several records. The user picks one of `choices`."""

    def __init__(self, typed: str, label: str, choices: Sequence[PlanChoice]) -> None:
        super().__init__(f"More than one {label} matches {typed!r}.")
        self.typed, self.label, self.choices = typed, label, choices
