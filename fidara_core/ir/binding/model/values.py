"""`Value`, which is what every name and expression in a plan is bound to, and its parts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from fidara_core.catalogue.model import Column
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Dates, Selection, TableUse
from fidara_core.ir.expressions import Expr, Sql, dates_in
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import PeriodUnit
from fidara_core.ir.relations import Select

OR_ZERO = Sql("COALESCE({0}, 0)", safe=True)


@dataclass(frozen=True)
class Origin:
    """A column of one use of a table. `sibling` reads another column of the same row."""

    source: TableUse
    column: Column
    sibling: Callable[[str], "Value"] = field(compare=False)

    @property
    def name(self) -> tuple[str, str]:
        return self.source.table.name, self.column.name


@dataclass(frozen=True)
class Unit:
    """A currency or unit of measure: `fixed` for all rows, or held in the column `per_row`.

    With neither, it differs by row and the user cannot read it. A `fixed` of "" is a base unit with no known name.
    """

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
    """A condition that makes the answer wrong if it is true in any row, such as a missing exchange rate."""

    predicate: Expr
    message: str


@dataclass(frozen=True)
class Snapshot:
    """A description of a level, such as stock, that is recorded `on` dates and must not be added up across them.

    `series` says what it is the level of, such as a product and a warehouse. `periods` are other columns that say
    when it was taken, and `states` those that say how the thing stood then. `table` is where it was read. The last
    date is sought `among` the rows that pass those predicates. A `sparse` level has rows only for periods in which it
    changed.
    """

    on: Expr
    series: tuple[Expr, ...]
    periods: tuple[Expr, ...] = ()
    states: tuple[Expr, ...] = ()
    table: TableUse | None = None
    among: tuple[Expr, ...] = ()
    sparse: bool = False


class Amount(NamedTuple):
    """A number's unit and meaning. `base` is the same amount in the base unit, such as the company's currency."""

    unit: Unit | None = None
    base: "Value | None" = None
    # A fraction that is shown as a percentage.
    percent: bool = False
    # A price, rate or score, or something made of those alone. Its sum means nothing.
    rate: bool = False
    # The tables whose totals are terms of it, such as the order's in "total less payment".
    totals_of: frozenset[Grain] = frozenset()


class MeasureTraits(NamedTuple):
    """The facts that decide how an aggregate, or a figure made from aggregates, may be used further."""

    # Adding it up over its groups gives the right total.
    additive: bool = False
    # A sum or a count: SQL gives null for a group with no rows, but it stands for zero.
    zero_if_empty: bool = False
    is_count: bool = False
    # The group keys under several of whose values one record can count, so that adding those counts it twice.
    overlaps: tuple["Value", ...] = ()
    # By table: True if it asked for rows that a default leaves out, False if it took all that the default keeps.
    beyond_default: tuple[tuple[str, bool], ...] = ()
    # How it compares the figure whose ref is `of` with an earlier period. A difference in points is a change too.
    compares: Literal["previous", "change", "growth"] | None = None
    of: str | None = None
    # That earlier period, in words.
    against: str = ""
    # Its own conditions and its step's, in words. They tell it from another figure with the same label.
    conditions: tuple[str, ...] = ()
    # Each makes a query for one of the rows that it is taken over.
    row_probes: tuple[Callable[[], Select], ...] = ()


class CalendarPeriod(NamedTuple):
    """A period's first day, or a year's number. `year_of` is then the date whose year it is."""

    unit: PeriodUnit
    year_of: "Value | None" = None


class Buckets(NamedTuple):
    """A text that is one of these labels, which sort in this order and not by the alphabet."""

    labels: tuple[str, ...]


class Rank(NamedTuple):
    """A place in a ranking. `by` says in words what is ranked, and `within` in which groups."""

    by: words.SortWords
    within: str


class DateRange(NamedTuple):
    """A predicate that keeps a date within a span of days."""

    date: "Value"
    span: Span


class Pinned(NamedTuple):
    """A predicate that holds a column to one text, as "currency is EUR" does."""

    column: Expr
    text: str


NO_AMOUNT, NO_MEASURE = Amount(), MeasureTraits()


# Never changed once made, but not frozen, since that would make it slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Value:
    """A bound expression, with what the binder's rules need to know about it.

    `words` say it in a sentence, `label` heads its column, and `grains` are the tables whose rows it is read from.
    """

    expr: Expr
    words: str
    label: str = ""
    grains: frozenset[Grain] = frozenset()
    # The table column that it is, if nothing has been done to it.
    origin: Origin | None = None
    role: Literal["time", "dimension", "measure", "detail", "key"] = "detail"
    amount: Amount = NO_AMOUNT
    measure: MeasureTraits = NO_MEASURE
    kind: CalendarPeriod | Buckets | Rank | DateRange | Pinned | None = None

    # A value of any type inherits the rest from the values that it is made of.
    # How many windows, one inside another, must be worked out before it.
    layer: int = 0
    snapshot: Snapshot | None = None
    violations: tuple[Violation, ...] = ()
    selections: tuple[Selection, ...] = ()
    # If a date in it was moved forward to read an earlier period: the same expression without that move.
    unmoved: Expr | None = None

    @property
    def unit(self) -> Unit | None:
        return self.amount.unit

    @property
    def period(self) -> PeriodUnit | None:
        return self.kind.unit if isinstance(self.kind, CalendarPeriod) else None

    @property
    def date_range(self) -> DateRange | None:
        return self.kind if isinstance(self.kind, DateRange) else None

    @property
    def column_kind(self) -> CalendarPeriod | Buckets | Rank | None:
        """Its kind once it is a step's column, where the values that it was made from are out of reach."""
        if isinstance(self.kind, CalendarPeriod):
            return CalendarPeriod(self.kind.unit)
        return self.kind if isinstance(self.kind, Buckets | Rank) else None

    @property
    def dates(self) -> Dates:
        """The date columns that it is worked out from."""
        return dates_in(self.expr)

    @property
    def direct_origin(self) -> Origin | None:
        """Its table column, unless an earlier step has grouped or merged that table's rows."""
        return self.origin if self.origin and self.grains == {self.origin.source.grain} else None

    @property
    def unit_column(self) -> "Value | None":
        return self.amount.unit.per_row if self.amount.unit else None

    @property
    def short_words(self) -> str:
        return words.lowered(self.label) or self.words

    def in_unit(self, unit: Unit | None, base: "Value | None" = None) -> "Value":
        return replace(self, amount=self.amount._replace(unit=unit, base=base))

    def detached(self, grains: frozenset[Grain]) -> "Value":
        """The value on other rows than it was read from. What was known about adding it up no longer holds."""
        amount = self.amount._replace(totals_of=frozenset())
        return replace(
            self, grains=grains, amount=amount, measure=self.measure._replace(additive=False, overlaps=())
        )

    def actual(self) -> "Value":
        return replace(self, expr=self.unmoved, unmoved=None) if self.unmoved else self

    def actual_date(self) -> "Value":
        return self.actual() if self.expr.type.temporal else self

    def or_zero(self) -> "Value":
        if not self.measure.zero_if_empty:
            return self
        amount = self.amount._replace(base=self.amount.base and self.amount.base.or_zero())
        return replace(self, expr=OR_ZERO(self.expr.type, self.expr), amount=amount)

    def zero_if_unmatched(self) -> "Value":
        """An earlier step's count is shown as zero where an outer join found no group, as the step's own would be."""
        return (
            self.or_zero() if self.measure.is_count and any(grain.optional for grain in self.grains) else self
        )


def grains_of(values: Iterable[Value]) -> frozenset[Grain]:
    return frozenset().union(*(value.grains for value in values))


def exprs_of(values: Iterable[Value]) -> tuple[Expr, ...]:
    return tuple(value.expr for value in values)


def words_of(values: Iterable[Value]) -> str:
    return words.listed([value.words for value in values])
