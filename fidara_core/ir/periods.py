"""Periods, as half-open spans of days."""

from calendar import monthrange
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache

from babel.dates import format_skeleton

from fidara_core.catalogue.model import Calendar
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Period, PeriodUnit
from fidara_core.ir.wording import say
from fidara_core.text.locales import babel_locale

DAY = timedelta(days=1)
DAYS: dict[PeriodUnit, int] = {"day": 1, "week": 7}
MONTHS: dict[PeriodUnit, int] = {"month": 1, "quarter": 3, "year": 12, "fiscal_quarter": 3, "fiscal_year": 12}
NEAR = {-1: "last", 0: "this", 1: "next"}


@dataclass(frozen=True)
class Span:
    """A span of days.

    From `start` up to but not including `end`. None is open. `length` is how it was counted, if it was.
    """

    start: date | None = None
    end: date | None = None
    length: tuple[PeriodUnit, int] | None = field(default=None, compare=False)

    def __and__(self, other: "Span") -> "Span":
        starts, ends = filter(None, (self.start, other.start)), filter(None, (self.end, other.end))
        return Span(max(starts, default=None), min(ends, default=None), self.length or other.length)

    def moved(self, unit: PeriodUnit, count: int) -> "Span":
        """An end on a day that the other month lacks takes in all of that month."""
        end = self.end and move(self.end, unit, count)
        if self.end and end and unit in MONTHS and end.day != self.end.day:
            end += DAY
        return Span(self.start and move(self.start, unit, count), end)

    def of_periods_starting_in_it(self, unit: PeriodUnit, calendar: Calendar) -> "Span":
        def next_start(day: date | None) -> date | None:
            if day is None or day in (date.min, date.max) or (start := start_of(day, unit, calendar)) == day:
                return day
            return move(start, unit, 1)

        whole = Span(next_start(self.start), next_start(self.end))
        return self if whole == self else whole


def move(day: date, unit: PeriodUnit, count: int) -> date:
    """The day `count` units later. Where that month is too short, it is the month's last day."""
    if unit in DAYS:
        return day + DAY * DAYS[unit] * count
    year, month = divmod(day.year * 12 + day.month - 1 + MONTHS[unit] * count, 12)
    return day.replace(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def months_apart(start: date, end: date) -> int:
    """How many months later the month of `end` is than that of `start`."""
    return (end.year - start.year) * 12 + end.month - start.month


def first_month(unit: PeriodUnit, calendar: Calendar) -> int:
    return calendar.fiscal_start_month if unit.startswith("fiscal") else 1


def start_of(day: date, unit: PeriodUnit, calendar: Calendar) -> date:
    if unit in DAYS:
        return day - DAY * ((day.weekday() - calendar.week_start) % DAYS[unit])
    return move(day.replace(day=1), "month", -((day.month - first_month(unit, calendar)) % MONTHS[unit]))


def fiscal_name_gap(calendar: Calendar) -> int:
    """How much higher a fiscal year's number is than that of the year it starts in."""
    return int(calendar.fiscal_named_by == "end" and calendar.fiscal_start_month > 1)


def period_bounds(period: Period, today: date, calendar: Calendar) -> Span:
    """The span of days that a period means today. Raises `PlanError`."""
    try:
        if period.start or period.end:
            return _absolute(period)
        return _by_unit(period, _unit(period), today, calendar)
    except (ValueError, OverflowError) as error:
        raise PlanError(f"The period {period.to_json()} is not a real one: {error}.") from None


def _unit(period: Period) -> PeriodUnit:
    if period.unit is None and period.year is None:
        raise ValueError("it needs a unit, a year, a start or an end")
    return period.unit or "year"


def _absolute(period: Period) -> Span:
    start, last = (date.fromisoformat(text) if text else None for text in (period.start, period.end))
    if start and last and last < start:
        raise ValueError("it ends before it starts")
    return Span(start, last + DAY if last else None)


def _by_unit(period: Period, unit: PeriodUnit, today: date, calendar: Calendar) -> Span:
    if period.count < 1:
        raise ValueError("count must be 1 or more")
    if period.rolling:
        end = move(today, unit, period.offset) + DAY
        return Span(move(end, unit, -period.count), end, (unit, period.count))
    current = start_of(today, unit, calendar)
    if period.year is None and period.number is None:
        last = move(current, unit, period.offset)
    else:
        last = _named(period, unit, today, calendar)
    end = move(last, unit, 1)
    if period.to_date:
        same_day = (
            move(today, "month", months_apart(current, last)) if unit in MONTHS else today + (last - current)
        )
        end = same_day + DAY
    return Span(move(last, unit, 1 - period.count), end, (unit, period.count))


def _named(period: Period, unit: PeriodUnit, today: date, calendar: Calendar) -> date:
    number = period.number

    def in_year(year: int) -> date:
        if unit == "week" and number is not None:
            return start_of(date.fromisocalendar(year, number, 4), unit, calendar)
        if unit in DAYS:
            raise ValueError("give a day as start and end, and a week its number")
        last = 12 // MONTHS[unit]
        if (number is None and last > 1) or not 1 <= (1 if number is None else number) <= last:
            raise ValueError(f"number must be from 1 to {last}")
        gap = fiscal_name_gap(calendar) if unit.startswith("fiscal") else 0
        return move(date(year - gap, first_month(unit, calendar), 1), unit, (number or 1) - 1)

    if period.year is not None:
        return in_year(period.year + period.offset)
    latest = next(year for year in (today.year + 1, today.year, today.year - 1) if in_year(year) <= today)
    return in_year(latest + period.offset)


@lru_cache(maxsize=1024)
def day_words(day: date, locale: str, skeleton: str = "yMMMd") -> str:
    return format_skeleton(skeleton, day, locale=babel_locale(locale))


def span_words(span: Span, locale: str) -> str:
    """Such as "2024", "Q2 2024", "March 2024" or "Mar 3, 2024 to Mar 9, 2024"."""
    start, end = span.start, span.end
    if start and end and start.day == end.day == 1:
        months = months_apart(start, end)
        if months == 1:
            return day_words(start, locale, "yMMMM")
        if start.month % 3 == 1 and months == 3:
            return say("quarter", locale, quarter=start.month // 3 + 1, year=start.year)
        if start.month == 1 and months == 12:
            return str(start.year)
    first, last = (day_words(day, locale) if day else "" for day in (start, end and end - DAY))
    if first and first == last:
        return first
    key = "days" if first and last else "days_from" if first else "days_until" if last else "all_time"
    return say(key, locale, first=first, last=last)


def period_words(period: Period, today: date, calendar: Calendar, locale: str = "en") -> str:
    """The days that a period covers, after what it was called if that was relative."""
    days = span_words(period_bounds(period, today, calendar), locale)
    if period.unit is None or period.start or period.end or period.year or period.number:
        return days
    if period.count > 1 and period.offset in (0, -1):
        name = say(f"latest_{period.unit}s", locale, count=period.count)
        return say("period_named", locale, name=name, days=days)
    if period.count > 1 or period.rolling or period.offset not in NEAR:
        return days
    name = say(f"{NEAR[period.offset]}_{period.unit}", locale)
    return say("period_named_to_date" if period.to_date else "period_named", locale, name=name, days=days)
