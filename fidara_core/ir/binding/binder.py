"""What all the steps of one plan share while they are bound."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from fidara_core.catalogue.access import TableAccess
from fidara_core.catalogue.model import Catalogue
from fidara_core.errors import PlanError
from fidara_core.ir.binding.values import Origin
from fidara_core.ir.findings import Cut, Findings, Running
from fidara_core.ir.functions import Context
from fidara_core.ir.outline import AppliedDefault
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import Condition, Join, PeriodUnit, Plan
from fidara_core.ir.relations import Select
from fidara_core.user import User

if TYPE_CHECKING:
    from fidara_core.ir.binding.rows import Rows
    from fidara_core.ir.binding.sources import Source, TableSource

MOST_READS = 200


@dataclass(frozen=True)
class Shift:
    """How a step is read again for another period.

    `earlier` moves the `dates` on by so many units, so that earlier rows meet the same filters and fall in the
    same groups. `history` drops the filters' lower bounds instead. A `stepwise` one sets each group against its
    neighbour, so a figure for the whole span stays as it is. The days that are `skipped` are the earlier period's
    counterparts of those still to come.
    """

    kind: Literal["earlier", "history"]
    dates: frozenset[tuple[str, str]]
    unit: PeriodUnit = "day"
    count: int = 0
    daily: bool = False
    stepwise: bool = False
    skipped: Span | None = None


@dataclass(frozen=True)
class Guard:
    """If `rows` has any, the result would be wrong."""

    rows: Callable[[], Select]
    message: str


@dataclass
class Binder:
    plan: Plan
    catalogue: Catalogue
    context: Context
    user: User | None = None
    access: Mapping[str, TableAccess] = field(default_factory=dict)
    stored_zone: str | None = None
    findings: Findings = field(default_factory=Findings)

    rows: list["Rows"] = field(default_factory=list)
    # By step, the rankings that may cut a tie.
    cuts: dict[str, list[Callable[[], Cut]]] = field(default_factory=dict)
    # The compared periods that hold today, and the days after today that each comparison takes to have no rows.
    running: dict[Running, None] = field(default_factory=dict)
    still_to_come: dict[tuple[frozenset[tuple[str, str]], Span], None] = field(default_factory=dict)
    sources: list["TableSource"] = field(default_factory=list)
    guards: list[Guard] = field(default_factory=list)
    # Each gives the date of the latest snapshot that a figure rests on.
    snapshots: list[Callable[[], Select]] = field(default_factory=list)
    # The left joins that have a `where`, each time that one is bound.
    filtered_joins: list[tuple[Join, "Source"]] = field(default_factory=list)
    named: dict[int, tuple[Condition, Origin, str | None]] = field(default_factory=dict)
    defaults: dict[AppliedDefault, None] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)
    readings: dict[str, str] = field(default_factory=dict)
    joins: bool = False
    aggregates: bool = False
    reads: int = 0

    def count_read(self) -> None:
        self.reads += 1
        if self.reads > MOST_READS:
            raise PlanError(f"The plan reads tables more than {MOST_READS} times. Make it simpler.")
