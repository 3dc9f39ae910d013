"""The ways in which a result could mislead that only its rows can show, such as a tie or a missing period.

The binder lists them as `Caveats`. `data/caveats.py` checks the rows, and binds the plan again with the `RowFacts`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

from fidara_core.catalogue.model import Calendar
from fidara_core.ir import periods
from fidara_core.ir.expressions import DATE, Const, Field
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import PeriodUnit
from fidara_core.ir.relations import Select


@dataclass(frozen=True)
class RowFacts:
    """Facts about the rows that change how a plan is bound.

    `tied` names the rankings that keep all that tie for first place. `filled` gives, by step, the first and the last
    period of a series that has gaps. `booked_ahead` says that a period which is still running has rows dated after
    today, as due dates are, so that it is compared whole. `budgets` are the measures, each with its step, that are
    empty in a group with no rows, where any other sum is zero.
    """

    tied: frozenset[str] = frozenset()
    filled: Mapping[str, tuple[date, date]] = field(default_factory=dict)
    booked_ahead: bool = False
    budgets: frozenset[tuple[str, str]] = frozenset()


@dataclass(frozen=True)
class Cutoff:
    """The point where a ranking `by` some figure is cut off, after each of `places`. It may fall within a tie.

    If it does, either the query `probe` gives a row, or the result's `sort_keys` show it. It `can_widen` if it comes
    after first place and the plan can keep all that tie.
    """

    name: str
    by: str
    places: tuple[int, ...]
    can_widen: bool
    probe: Select | None = None
    sort_keys: tuple[Field, ...] = ()


@dataclass(frozen=True)
class Series:
    """A group key that holds a period, as its first day or as a year's number. The filter allows the days of `span`.

    It is `fillable` if each combination of the `others`, the remaining keys, should have a row for every period.
    `column` is the table's column that the periods are made from, if it is one. `named` are the spans that the filter
    picks one by one, as in "2026 or 2022".
    """

    step: str
    key: Field
    unit: PeriodUnit
    calendar: Calendar
    span: Span
    others: tuple[Field, ...] = ()
    fillable: bool = False
    column: tuple[str, str] | None = None
    named: tuple[Span, ...] = ()

    def period_of(self, day: date) -> Span:
        start = periods.start_of(day, self.unit, self.calendar)
        return Span(start, periods.move(start, self.unit, 1))

    def key_of(self, day: date) -> Const:
        start = periods.start_of(day, self.unit, self.calendar)
        return Const(start if self.key.type == DATE else start.year + self._name_gap, self.key.type)

    def first_day(self, cell: object) -> date | None:
        """None for an empty key, and for the stand-ins for "always" and "never" at the calendar's two ends."""
        if isinstance(cell, date):
            return cell if 1 < cell.year < 9999 else None
        if isinstance(cell, int) and 2 < cell < 9999:
            return date(cell - self._name_gap, periods.first_month(self.unit, self.calendar), 1)
        return None

    def known_ends(self, today: date) -> tuple[date | None, date | None]:
        """The first and last day that the filter asks for. Periods still to come are not gaps."""
        start, last = self.span.start, self.span.end and self.span.end - periods.DAY
        if (start or last) and not (start and start > today):
            last = min(last or today, today)
        return start, last

    def part_periods(self, today: date) -> dict[date, Span]:
        """The periods within the filter that are still running or that it cuts, by their first day."""
        start, end = self.span.start, self.span.end
        days = [day for day in (start, today, end and end - periods.DAY) if day and self.first_day(day)]
        return {
            periods.start_of(day, self.unit, self.calendar): period
            for day in sorted(day for day in days if (start or day) <= day < (end or date.max))
            if (period := self.period_of(day)) == self.period_of(today) or period & self.span != period
        }

    def count(self, first: date, last: date) -> int:
        """How many periods there are from the one that holds `first` to the one that holds `last`."""
        first, last = (periods.start_of(day, self.unit, self.calendar) for day in (first, last))
        if self.unit in periods.DAYS:
            return (last - first).days // periods.DAYS[self.unit] + 1
        return periods.months_apart(first, last) // periods.MONTHS[self.unit] + 1

    @property
    def _name_gap(self) -> int:
        return periods.fiscal_name_gap(self.calendar) if self.unit == "fiscal_year" else 0


@dataclass(frozen=True)
class Averaged:
    """A series whose periods all weigh alike in some figure. `rows_in` makes a query for a row within a span."""

    series: Series
    rows_in: Callable[[Span], Select]


@dataclass(frozen=True)
class Divisor:
    """The groups that the average in `column` is taken over: one for `each` customer, say.

    `keys` are the columns that make the groups, each with its table. If only those with some rows are among them,
    `having` names the rows. `count` makes a query for their number, if the result has just one such average.
    """

    column: str
    each: str
    keys: frozenset[tuple[str, str]]
    having: str
    count: Callable[[], Select] | None


@dataclass(frozen=True)
class OpenPeriod:
    """A compared period that is not over. `earlier` is set if the other period was cut to the same days."""

    period: Span
    earlier: Span | None = None


@dataclass(frozen=True)
class Overlap:
    """A `figure` in which one record can count under several values of a group `key`, which is called `by`."""

    figure: str
    key: Field
    by: str


@dataclass(frozen=True)
class Caveats:
    """All the ways in which one result could mislead.

    `series` are among its own keys. `averaged` ones are those that it takes an average, a median or a minimum over.
    Each query in `later_rows` gives a row if an open period has rows dated after today.
    """

    cutoffs: Mapping[str, Cutoff]
    series: tuple[Series, ...]
    averaged: tuple[Averaged, ...]
    open_periods: tuple[OpenPeriod, ...]
    later_rows: tuple[Select, ...]
    # The earlier periods that figures are compared with, by the table and column of their date.
    compared: Mapping[tuple[str, str], Span]
    overlaps: tuple[Overlap, ...]
    # Days are set against the same days a year earlier, which leaves out a 29 February.
    by_day_of_year: bool
    # The group keys, in words, that name the nodes of a tree. A node's figure leaves out its children's.
    trees: tuple[str, ...]
    divisors: tuple[Divisor, ...]
    # By column: queries that all give no row if the figure is taken over none.
    row_probes: Mapping[str, tuple[Callable[[], Select], ...]]
