"""What is shared while one plan is bound, and the views of a step and a table that values refer back to."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from fidara_core.catalogue.access import TableAccess
from fidara_core.catalogue.model import Catalogue, Column, Filter, Table
from fidara_core.errors import PlanError
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.words import Reading
from fidara_core.ir.caveats import Cutoff, OpenPeriod, RowFacts
from fidara_core.ir.expressions import INTEGER, Constant, Expr, Field, Type, whole
from fidara_core.ir.functions import Context
from fidara_core.ir.outline import AppliedDefault, AppliedFilter
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import Condition, Join, PeriodUnit, Plan, Step
from fidara_core.ir.relations import Joined, Relation, Select
from fidara_core.user import User

MOST_READS = 200


# Date columns, each as its table and its name.
Dates = frozenset[tuple[str, str]]


@dataclass(frozen=True)
class Shift:
    """An instruction to bind a step again for another period.

    An `earlier` shift adds `count` units to the `dates`, so that last year's rows pass this year's filters and fall
    in this year's groups. A `history` shift drops the filters' lower bounds instead, to get an opening balance.

    `daily` compares day with day, so leap days are left out. `stepwise` compares each group with the one before it,
    so a figure for the whole span is not moved. `skipped` are the earlier period's days that match days still to
    come.
    """

    kind: Literal["earlier", "history"]
    dates: Dates
    unit: PeriodUnit = "day"
    count: int = 0
    daily: bool = False
    stepwise: bool = False
    skipped: Span | None = None


@dataclass
class SnapshotUse:
    """A figure that rests on a snapshot, with its `label` and `conditions`. `query` gives the snapshot's date."""

    query: Callable[[], Select]
    label: str = ""
    conditions: tuple[str, ...] = ()


@dataclass(frozen=True)
class NamedUse:
    """A `named` condition and the column that it searches. `alias` is None if that comes through an earlier step."""

    condition: Condition
    table: Table
    column: Column
    alias: str | None


@dataclass
class Binder:
    """The state of one plan's binding: first its inputs, then what the stages record for the result."""

    plan: Plan
    catalogue: Catalogue
    context: Context
    user: User | None = None
    access: Mapping[str, TableAccess] = field(default_factory=dict)
    stored_zone: str | None = None
    facts: RowFacts = field(default_factory=RowFacts)

    rows: list["StepUse"] = field(default_factory=list)
    # By step, the rankings whose limit may fall within a tie.
    cutoffs: dict[str, list[Callable[[], Cutoff]]] = field(default_factory=dict)
    # The compared periods that are not over, and the days after today that each comparison assumes to have no rows.
    open_periods: dict[OpenPeriod, None] = field(default_factory=dict)
    still_to_come: dict[tuple[Dates, Span], None] = field(default_factory=dict)
    compared: dict[tuple[str, str], Span] = field(default_factory=dict)
    sources: list["TableUse"] = field(default_factory=list)
    # Queries that must give no row, each with the message to show if it does.
    assertions: list[tuple[Callable[[], Select], str]] = field(default_factory=list)
    snapshots: list[SnapshotUse] = field(default_factory=list)
    # The left joins that have a `where`, each with its step and its alias there.
    filtered_joins: list[tuple[Join, "StepUse", str]] = field(default_factory=list)
    named: dict[int, NamedUse] = field(default_factory=dict)
    defaults: dict[AppliedDefault, None] = field(default_factory=dict)
    filters: dict[AppliedFilter, None] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    readings: dict[str, Reading] = field(default_factory=dict)
    joins: bool = False
    aggregates: bool = False
    reads: int = 0

    def count_read(self) -> None:
        self.reads += 1
        if self.reads > MOST_READS:
            raise PlanError(f"The plan reads tables more than {MOST_READS} times. Make it simpler.")


class StepUse(ABC):
    """One use of a step, as the tables in it see it. `Rows` completes it.

    `reader` is the later step that reads this one. What lifts a default there lifts it here too.
    """

    def __init__(self, binder: Binder, step: Step, shift: Shift | None, reader: "StepUse | None") -> None:
        self.binder, self.context = binder, binder.context
        self.step, self.shift, self.reader = step, shift, reader
        self.lifts: set[tuple[str, str]] = set()
        self.selections: list[Selection] = []

    @abstractmethod
    def grains(self) -> list[Grain]:
        """The grains of all its sources. The first is that of the step's `from`."""

    @abstractmethod
    def computed(self, source: Any, defined: Column | Filter) -> Any:
        """The `Value` of a computed column or named filter for a `TableSource`. Binding it takes later stages."""

    def selections_on(self, table: Table) -> list["Selection"]:
        reader = self.reader.selections_on(table) if self.reader else []
        return [selection for selection in self.selections if selection.source.table is table] + reader

    def lifts_default(self, table: str, column: str) -> bool:
        return (table, column) in self.lifts or bool(self.reader and self.reader.lifts_default(table, column))


class TableUse(Protocol):
    """One use of a table, as the values read from it see it. `TableSource` implements it."""

    rows: StepUse
    table: Table
    alias: str
    grain: Grain
    # A parent that is looked up only for its names keeps the rows that its optional defaults would drop.
    labels_only: bool
    selections: list["Selection"]
    # Joins that mark the rows below a node of a tree. They are added wherever this table is read.
    subtrees: list[Callable[[], Joined]]
    # What the plan does with the table's dates, which decides whether a current balance may be shown.
    spans: list[tuple[str, Span]]
    grouped_by: set[str]
    aged_as_of_past_date: bool

    def field(self, name: str, unlisted: Type | None = None) -> Field: ...

    def lineage(self) -> Sequence["TableUse"]: ...

    def relation(self) -> Relation: ...


@dataclass(frozen=True)
class Selection:
    """A predicate that asks for certain values of a column. If a default excludes those, this lifts it."""

    source: TableUse
    column: str
    op: str
    values: tuple[Constant, ...] = ()


def any_row(relation: Relation, *where: Expr) -> Select:
    """A query that gives one row if any row meets the conditions, and none if not."""
    return Select(relation, {Field(INTEGER): whole(1)}, where=where, limit=1)
