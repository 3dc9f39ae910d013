"""A bound expression, with all that the rules need to know about it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from fidara_core.catalogue.model import Column
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Selection, TableUse
from fidara_core.ir.expressions import Expr, Sql, dates_in
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import PeriodUnit

OR_ZERO = Sql("COALESCE({0}, 0)", safe=True)


@dataclass(frozen=True)
class Origin:
    source: TableUse
    column: Column
    sibling: Callable[[str], "Value"] = field(compare=False)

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
class Violation:
    """Where `predicate` holds, an amount could not be converted, and would drop out of any figure made from it."""

    predicate: Expr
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
    table: TableUse | None = None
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
    zero_if_empty: bool = False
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
    violations: tuple[Violation, ...] = ()
    # For a date that is moved to fetch an earlier period, or what is made from one: the same as it really is.
    unmoved: Expr | None = None
    # For a year's number: the date that it is the year of.
    year_of: "Value | None" = None
    # The tests within it that positively pick values of a column, and so may lift a default.
    selections: tuple[Selection, ...] = ()
    # For a test that keeps a date within a span of days: that date, and the span.
    date_range: "tuple[Value, Span] | None" = None
    # For a test that holds a column to one text: that column, and the text.
    pins: tuple[Expr, str] | None = None

    @property
    def dates(self) -> frozenset[tuple[str, str]]:
        """The date columns that it is worked out from."""
        return dates_in(self.expr)

    @property
    def direct_origin(self) -> Origin | None:
        """Its table column, unless an earlier step has grouped or merged that table's rows."""
        return self.origin if self.origin and self.grains == {self.origin.source.grain} else None

    @property
    def unit_column(self) -> "Value | None":
        return self.unit.per_row if self.unit else None

    @property
    def short_words(self) -> str:
        return words.lowered(self.label) or self.words

    def actual(self) -> "Value":
        return replace(self, expr=self.unmoved, unmoved=None) if self.unmoved else self

    def actual_date(self) -> "Value":
        return self.actual() if self.expr.type.temporal else self

    def or_zero(self) -> "Value":
        if not self.zero_if_empty:
            return self
        return replace(self, expr=OR_ZERO(self.expr.type, self.expr), base=self.base and self.base.or_zero())

    def zero_if_unmatched(self) -> "Value":
        """An earlier step's count is shown as zero where an outer join found no group, as the step's own would be."""
        return self.or_zero() if self.counted and any(grain.optional for grain in self.grains) else self


def grains_of(values: Iterable[Value]) -> frozenset[Grain]:
    return frozenset().union(*(value.grains for value in values))
