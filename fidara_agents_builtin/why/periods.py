"""The two spans of days that are compared."""

from dataclasses import dataclass
from datetime import date, timedelta

from fidara_agents_builtin.why.wording import CannotExplain
from fidara_core.catalogue import Calendar
from fidara_core.ir import Period, PeriodUnit, Span, months_apart, move, period_bounds

DAY = timedelta(days=1)
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12, "fiscal_quarter": 3, "fiscal_year": 12}


@dataclass(frozen=True)
class Sides:
    """Both periods, as days. If the later one is `running`, both are cut at today's place in it."""

    before: Period
    after: Period
    running: bool


def period_from(start: date, grain: PeriodUnit) -> Period:
    """The month, week or the like that starts on this day."""
    return _days(Span(start, move(start, grain, 1)))


def with_years(
    after: Period, before: Period, today: date, calendar: Calendar, *, in_order: bool = False
) -> tuple[Period, Period]:
    """In "Q4 2025 against Q3", the period with no year is the one beside the other, and not the latest Q3.

    That is the nearest one on its own side or, unless the two were said `in_order`, in the same year.
    """

    def beside(period: Period, other: Period, side: int) -> Period:
        anchor = period_bounds(other, today, calendar).start
        if anchor is None:
            return period
        found = []
        for year in range(anchor.year - 1, anchor.year + 3):  # A fiscal year may be named for its end.
            dated = period.model_copy(update={"year": year})
            start = period_bounds(dated, today, calendar).start
            if start is None or start == anchor or start > today:
                continue
            is_on_its_side = (start - anchor).days * side > 0
            if is_on_its_side or (not in_order and year == (other.year or anchor.year)):
                found.append((abs(months_apart(anchor, start)), not is_on_its_side, year, dated))
        return min(found)[-1] if found else period

    if before.number and not before.year:
        return after, beside(before, after, -1)
    if after.number and not after.year and before.number and before.number != after.number:
        return beside(after, before, 1), before
    return after, before


def sides_of(
    after: Period, before: Period | None, year_before: bool, today: date, calendar: Calendar
) -> Sides:
    """With no `before`, it is the period before `after`, or the same one a year earlier."""
    span = period_bounds(after, today, calendar)
    if not (span.start and span.end) or span.start > today:
        raise CannotExplain("no_period")
    unit, count = _length(span)
    if before:
        unit, count = _distance(period_bounds(before, today, calendar), span)
    elif year_before:
        unit, count = ("week", 52) if (unit, count) == ("week", 1) else ("year", 1)
    so_far = Span(span.start, min(span.end, today + DAY))
    earlier = so_far.moved(unit, -count)
    if earlier.end and earlier.end > span.start:
        raise CannotExplain("unlike_periods")
    return Sides(_days(earlier), _days(so_far), so_far.end != span.end or after.to_date)


def _days(span: Span) -> Period:
    assert span.start and span.end
    return Period(start=span.start.isoformat(), end=(span.end - DAY).isoformat())


def _length(span: Span) -> tuple[PeriodUnit, int]:
    """In months where it is whole ones, since they differ in days."""
    assert span.start and span.end
    if span.length:
        unit, count = span.length
        return ("month", MONTHS_IN[unit] * count) if unit in MONTHS_IN else span.length
    if span.start.day == span.end.day == 1:
        return "month", months_apart(span.start, span.end)
    days = (span.end - span.start).days
    return ("week", 1) if days == 7 else ("day", days)


def _distance(before: Span, after: Span) -> tuple[PeriodUnit, int]:
    """How far back the earlier period lies. "Last year", said of a month, is that month of last year."""
    if not (before.start and before.end and after.start):
        raise CannotExplain("no_period")
    if _length(before) == _length(after):
        if _length(after)[0] == "month":
            return "month", months_apart(before.start, after.start)
        return "day", (after.start - before.start).days
    year_earlier = after.moved("year", -1)
    if _length(before) == ("month", 12) and (before & year_earlier) == year_earlier:
        return "year", 1
    raise CannotExplain("unlike_periods")
