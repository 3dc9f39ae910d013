"""The figures, texts and periods that a plan holds."""

import re
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal

from fidara_core.catalogue import Calendar
from fidara_core.ir import USUAL_AGES, Expression, Period, Plan, Span, period_bounds
from fidara_tools.planning.direct.differences import COMPARISONS

DAY = timedelta(days=1)
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
# The same length in smaller units, so that a plan's 2 weeks account for a question's 14 days.
_LENGTHS = {"day": (24,), "week": (7,), "month": (), "quarter": (3,), "year": (4, 12)}


class Contents:
    """`literals` and `days` are written in the plan. `counts` adds its limits, and `numbers` its periods."""

    def __init__(self, plan: Plan, today: date, calendar: Calendar) -> None:
        self.plan, self.today, self.calendar = plan, today, calendar
        self.derived = [expression for step in plan.steps for expression in step.derive]
        periods = [c.period for c in plan.conditions()] + [a.period for a in plan.args()]
        self.periods = [period for period in periods + [e.period for e in self.derived] if period]
        self.spans = [period_bounds(period, today, calendar) for period in self.periods]
        values = [
            arg.value for arg in plan.args() if arg.value is not None and not isinstance(arg.value, bool)
        ]
        self.texts = [value for value in values if isinstance(value, str)]
        bounds = [bound for period in self.periods for bound in (period.start, period.end) if bound]
        self.days = {day for text in self.texts + bounds if (day := _day(text))}
        self.literals = {abs(Decimal(str(value))) for value in values if not isinstance(value, str)}
        self.literals |= {Decimal(n) for text in self.texts if not _day(text) for n in _DIGITS.findall(text)}
        # A rise of 10% is a factor of 1.1, and the top 10% start at the percentile 0.9.
        shares = {abs(number - 1) for number in self.literals if 0 < number < 2 and number != 1}
        self.counts = self.literals | shares | {Decimal(n) for n in self._counts() if n is not None}
        self.numbers = self.counts | {Decimal(n) for n in self._times() if n is not None}

    @property
    def uses_today(self) -> bool:
        return any(expression.fn in ("today", "now") for expression in self.derived)

    def numbers_compared_with(self, unit: str, in_a_year: int) -> set[int]:
        """The quarters or months that come just before the plan's own, if it compares with the period before."""
        compares = any(each.fn in COMPARISONS and each.against != "last_year" for each in self.derived)
        own = [each.number for each in self.periods if each.number and unit in (each.unit or "")]
        return {number - 1 or in_a_year for number in own if compares}

    def edge_days(self) -> set[date]:
        """The first and last day of each period, and each date given. "After" a day starts on the next."""
        near = {day + shift * DAY for day in self.days if date.min < day < date.max for shift in (-1, 0, 1)}
        return _edges(self.spans) | near

    def inner_edge_days(self) -> set[date]:
        """The edges, less those of a filter on whole years: all of 2024 is neither its Q1 nor its December."""
        tests = (c.period for c in self.plan.conditions() if c.period and c.op in ("in_period", "eq"))
        whole = [period_bounds(p, self.today, self.calendar) for p in tests if _is_whole_year(p)]
        others = [span for span in self.spans if span not in whole]
        return self.edge_days() - (_edges(whole) - _edges(others) - self.days)

    def _counts(self) -> set[int | None]:
        numbers: set[int | None] = set()
        for step in self.plan.steps:
            numbers |= {step.limit, step.offset + 1 if step.offset else None}
            numbers |= {step.offset + step.limit if step.limit else None}
            numbers |= {
                0 if join.kind == "has_no" else 1 for join in step.join if join.kind.startswith("has")
            }
        for expression in self.derived:
            numbers |= _band_ends(expression)
            if frame := expression.frame:
                numbers |= {
                    frame.preceding,
                    frame.following,
                    (frame.preceding or 0) + (frame.following or 0) + 1,
                }
        for condition in self.plan.conditions():
            shift = {"gt": 1, "lte": 1, "gte": -1, "lt": -1}.get(condition.op)
            if shift:  # more than 1 is at least 2
                numbers |= {arg.value + shift for arg in condition.args if isinstance(arg.value, int)}
        return numbers

    def _times(self) -> set[int | None]:
        numbers: set[int | None] = set()
        for period in self.periods:
            numbers |= _period_numbers(period)
        # Only a period that names its dates accounts for a year: "last year" is not "2025" for long.
        for period, span in zip(self.periods, self.spans, strict=True):
            if period.year or period.start or period.end:
                numbers |= {day.year for day in (span.start, span.end and span.end - DAY) if day}
                numbers |= {span.start.year - 1} if span.start and not span.end else set()
                numbers |= {span.end.year} if span.end and not span.start else set()
        for day in self.days:
            numbers |= {day.year, day.month, day.day}
        if any(each.against or each.fn in COMPARISONS for each in self.derived):
            years = [int(n) for n in (*numbers, *self.literals) if n and 1900 < n < 2200]
            numbers |= {year - 1 for year in years}  # the year that it is compared with
        return numbers


def _edges(spans: list[Span]) -> set[date]:
    return {span.start for span in spans if span.start} | {span.end - DAY for span in spans if span.end}


def _is_whole_year(period: Period) -> bool:
    return (period.unit or "").endswith("year") and not (period.to_date or period.rolling)


def _band_ends(expression: Expression) -> set[int]:
    """People name both ends of each band, as in "1-30, 31-60", where a plan has only the edges between them."""
    edges = [arg.value for arg in expression.args if isinstance(arg.value, int)]
    if expression.fn == "age_bucket":
        return {edge + shift for edge in (0, *(edges or USUAL_AGES)) for shift in (0, 1)}
    return {edge - 1 for edge in edges} if expression.fn == "bucket" else set()


def _period_numbers(period: Period) -> set[int | None]:
    if period.unit is None:
        return set()
    if period.year or period.number:
        short_year = period.year % 100 if period.year else None
        return {period.year, short_year, period.number, period.count if period.count > 1 else None}
    back = abs(period.offset)
    counts = {period.count, back, back + period.count - 1} - {0}
    sizes = (1, *_LENGTHS[period.unit.removeprefix("fiscal_")])
    numbers: set[int | None] = {count * size for count in counts for size in sizes}
    larger = {"day": (7,), "month": (3, 12), "quarter": (4,)}.get(period.unit, ())
    return numbers | {count // size for count in counts for size in larger if count % size == 0}


def _day(text: str) -> date | None:
    if match := _ISO_DAY.match(text):
        with suppress(ValueError):
            return date.fromisoformat(match[0])
    return None
