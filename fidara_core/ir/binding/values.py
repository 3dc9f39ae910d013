"""A bound expression, with all that the rules need to know about it."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Literal

from fidara_core.catalogue.model import Column, Table
from fidara_core.ir.expressions import Expr, Field, Sql
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import PeriodUnit

if TYPE_CHECKING:
    from fidara_core.ir.binding.defaults import Selection
    from fidara_core.ir.binding.sources import TableSource

OR_ZERO = Sql("COALESCE({0}, 0)", safe=True)


@dataclass(eq=False)
class Grain:
    """The rows of one table or step, among the joined rows.

    `present` is null where an outer join found none, and `identity` tells one from another. Any one of `keys`
    picks a single row. Each entry of `fixed_by` is a set of other grains whose rows together pick one too.
    """

    name: str
    present: Field
    identity: tuple[Field, ...]
    table: Table | None = None
    keys: list[frozenset[Expr]] = field(default_factory=list)
    fixed_by: list[frozenset["Grain"]] = field(default_factory=list)
    optional: bool = False
    joined_on: set[Expr] = field(default_factory=set)
    # Joined as the "latest" on or before a date, so each row is meant to have a match.
    latest: bool = False


def fixed(by: Iterable[Grain], among: Iterable[Grain]) -> set[Grain]:
    """The grains that have one row at most for each row of `by`."""
    known, rest = set(by), list(among)
    while found := [grain for grain in rest if any(needs <= known for needs in grain.fixed_by)]:
        known.update(found)
        rest = [grain for grain in rest if grain not in known]
    return known


@dataclass(frozen=True)
class Origin:
    source: "TableSource"
    column: Column

    @property
    def name(self) -> tuple[str, str]:
        return self.source.table.name, self.column.name


@dataclass(frozen=True)
class Unit:
    """A currency or unit: one `fixed` for all rows, one `per_row`, or, with neither, rows' units that are hidden."""

    fixed: str | None = None
    per_row: "Value | None" = None

    @property
    def varies(self) -> bool:
        return self.fixed is None

    @property
    def name(self) -> str:
        if self.per_row and self.per_row.origin:
            return ".".join(self.per_row.origin.name)
        return "a hidden unit" if self.fixed is None else self.fixed or "the base unit"


@dataclass(frozen=True)
class Gap:
    """Where `test` holds, an amount could not be converted, and would drop out of any figure made from it."""

    test: Expr
    message: str


@dataclass(frozen=True)
class Snapshot:
    """A level taken `on` a date, of each thing that `series` tells apart.

    `periods` say when it was taken in other words, and `states` how the thing stood then. `table` is where it
    was read. The last date is sought `among` the rows that pass these tests.
    A `sparse` level has a row only for the periods in which it moved.
    """

    on: Expr
    series: tuple[Expr, ...]
    periods: tuple[Expr, ...] = ()
    states: tuple[Expr, ...] = ()
    table: "TableSource | None" = None
    among: tuple[Expr, ...] = ()
    sparse: bool = False


# Never changed once made, but not frozen, which makes a class of so many fields slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Value:
    """`words` read it aloud, and `label` heads its column. `origin` is the table column that it is, unchanged.

    `base` is the same amount in the base unit. `bands` are a bucket's labels in order. `layer` counts the windows
    that must be worked out before it. `period` is the unit of time that it is the start or number of.
    """

    expr: Expr
    words: str
    label: str = ""
    grains: frozenset[Grain] = frozenset()
    origin: Origin | None = None
    unit: Unit | None = None
    base: "Value | None" = None
    snapshot: Snapshot | None = None
    period: PeriodUnit | None = None
    bands: tuple[str, ...] = ()
    layer: int = 0
    role: Literal["time", "dimension", "measure", "detail", "key"] = "detail"
    additive: bool = False
    # A sum or a count: where it has no rows, it stands for zero.
    tallied: bool = False
    counted: bool = False
    # The tables whose totals it holds as terms, such as an order's in "total less payment".
    totals_of: frozenset[Grain] = frozenset()
    # For a measure: the group keys across which one record can count more than once.
    overlaps: tuple["Value", ...] = ()
    # For a measure: by table, whether it asked for rows that a default leaves out, or took all that it lets in.
    beyond_default: tuple[tuple[str, bool], ...] = ()
    percent: bool = False
    # A price, rate or score, or something made of those alone: its sum means nothing.
    rate: bool = False
    compares: Literal["previous", "change", "growth"] | None = None
    of: str | None = None
    # For a rank: what it is by, in words.
    ranks_by: str = ""
    gaps: tuple[Gap, ...] = ()
    # For a date that is moved to fetch an earlier period, or what is made from one: the same as it really is.
    unmoved: Expr | None = None
    # For a year's number: the date that it is the year of.
    year_of: "Value | None" = None
    # The tests within it that positively pick values of a column, and so may lift a default.
    selections: tuple["Selection", ...] = ()
    # For a test that keeps a date within a span of days: that date, and the span.
    limits: "tuple[Value, Span] | None" = None
    # For a test that holds a column to one text: that column, and the text.
    pins: tuple[Expr, str] | None = None

    def actual(self) -> "Value":
        return replace(self, expr=self.unmoved, unmoved=None) if self.unmoved else self

    def actual_date(self) -> "Value":
        return self.actual() if self.expr.type.temporal else self

    def or_zero(self) -> "Value":
        if not self.tallied:
            return self
        return replace(self, expr=OR_ZERO(self.expr.type, self.expr), base=self.base and self.base.or_zero())

    def zero_if_unmatched(self) -> "Value":
        """An earlier step's count is shown as zero where an outer join found no group, as the step's own would be."""
        return self.or_zero() if self.counted and any(grain.optional for grain in self.grains) else self


def grains_of(values: Iterable[Value]) -> frozenset[Grain]:
    return frozenset().union(*(value.grains for value in values))
