"""Chooses the earlier period that a figure is compared with. The step is then bound again for that period.

The loose bounds on the stored column let its index be used, and the exact ones beside them decide.

Before:
    {from: orders, where: [{ref: day, op: in_period, period: {unit: month, year: 2025, number: 3}}],
     measures: [{name: n, fn: count}], derive: [{name: before, fn: previous, args: [{ref: n}]}]}

After:
    SELECT COALESCE(MAX(a), 0), COALESCE(MAX(b), 0)
      UNION ALL
        SELECT COUNT(*) AS a WHERE stored day >= '2025-02-27' AND stored day < '2025-04-03' AND day >= '2025-03-01'
            AND day < '2025-04-01'
          orders(stored day, day)
        SELECT COUNT(*) AS b WHERE stored day >= '2025-01-30' AND stored day < '2025-03-03' AND day >= '2025-02-01'
            AND day < '2025-03-01'
          orders(stored day, day)
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.windows import FINEST_FIRST
from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.groups.timelines import timelines_of
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Dates, Shift
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.caveats import OpenPeriod
from fidara_core.ir.expressions import DATE
from fidara_core.ir.periods import DAY, MONTHS, Span, months_apart
from fidara_core.ir.plan import Expression, PeriodUnit


def comparison_date(rows: Rows, keys: Sequence[Value], expression: Expression) -> Value:
    along: Value | None
    if expression.along:
        along = rows.resolver.value(expression.along)
    else:
        date_keys = [key for key in keys if key.role == "time"] or [date for date, _ in rows.spans]
        along = date_keys[0] if date_keys else None
    if along is None or not along.dates:
        raise PlanError(
            f"{expression.name!r} needs a date to go `along`: a group key made by a start_of_ function, "
            "or the date column that a period filters. For the previous row, use lag."
        )
    return along


def earlier_period(
    grouping: Grouping,
    expression: Expression,
    along: Value,
    dates: Dates,
    date_keys: Sequence[Value],
) -> tuple[Shift, str]:
    """The shift that reads the earlier period, and its name in words.

    `dates` are the date columns to move, and `date_keys` the group keys made from them.
    """
    # The binder adds these keys itself, so that the first days of two years do not share "week 1".
    rows, starts = grouping.main.rows, [start.value for start in grouping.starts.values()]
    shift, spoken = _shift(rows, expression, along, dates, [key for key in date_keys if key not in starts])
    if MONTHS.get(shift.unit) == 12 and any(key in starts and key.period == "week" for key in date_keys):
        shift, spoken = Shift("earlier", dates, "week", 52), words.say("weeks_earlier")
    span = filtered_span(rows, along, dates)
    if len(along.dates) == 1 and span.start and span.end and not shift.stepwise:
        grouping.env.binder.compared[min(along.dates)] = span.moved(shift.unit, -shift.count)
    return _like_for_like(grouping, shift, along), spoken


def _like_for_like(grouping: Grouping, shift: Shift, along: Value) -> Shift:
    """If the period is not over, cuts the earlier one to match: 14 days of this month against 14 of the last."""
    rows, binder = grouping.main.rows, grouping.env.binder
    today, tomorrow = rows.context.today, rows.context.today + DAY
    # `span` is all that the step covers, and `period` the part of it that is grouped with today.
    span = period = filtered_span(rows, along, shift.dates)
    for timeline in timelines_of(grouping):
        if timeline.key.field.dates & shift.dates:
            span = timeline.series.span
            period = timeline.series.period_of(today) & span
    end = span.end or period.end
    if not (period.start and period.start <= today and end and tomorrow < end):
        return shift
    # A level, such as stock, is not added up over days, so there is nothing to cut from it.
    if grouping.snapshots():
        return shift
    if rows.context.verbatim or binder.facts.booked_ahead:
        binder.open_periods[OpenPeriod(period)] = None
        return shift
    so_far, to_come = Span(period.start, tomorrow), Span(tomorrow, end)
    earlier = so_far.moved(shift.unit, -shift.count)
    binder.open_periods[OpenPeriod(period, earlier)] = None
    binder.still_to_come[shift.dates, to_come] = None
    return replace(shift, skipped=Span(earlier.end, to_come.moved(shift.unit, -shift.count).end))


def note_finished_beside_open(grouping: Grouping) -> None:
    """Notes a finished period that is measured beside one still open. The answer then warns that they differ."""
    today, spans = grouping.main.rows.context.today, grouping.measured_spans
    if any(span.start and span.end and span.end <= today for span in spans):
        for span in spans:
            if span.start and span.end and span.start <= today < span.end - DAY:
                grouping.env.binder.open_periods[OpenPeriod(span)] = None


def _shift(
    rows: Rows,
    expression: Expression,
    along: Value,
    dates: Dates,
    date_keys: Sequence[Value],
) -> tuple[Shift, str]:
    periods = [key.period or "day" for key in date_keys if key.period or key.expr.type == DATE]
    if along.expr.type.numeric and not along.period:
        if expression.against == "previous":
            raise PlanError(
                f"{along.words} is a number, not a period. Go `along` a key made by a start_of_ function."
            )
        periods = []
    unit, count = (
        (min(periods, key=FINEST_FIRST.index), 1) if periods else _filtered_length(rows, along, dates)
    )
    if expression.against == "previous":
        spoken = words.say(f"{unit}s_before", count=count)
        return Shift("earlier", dates, unit, count, stepwise=bool(periods)), spoken
    if unit == "week":
        return Shift("earlier", dates, "week", 52), words.say("weeks_earlier")
    return Shift("earlier", dates, "year", 1, daily="day" in periods), words.say("year_earlier")


def filtered_span(rows: Rows, along: Value, dates: Dates) -> Span:
    spans = rows.spans_of(dates)
    if not spans and (origin := along.origin):
        spans = [span for column, span in origin.source.spans if column == origin.column.name]
    return reduce(Span.__and__, spans, Span())


def _filtered_length(rows: Rows, along: Value, dates: Dates) -> tuple[PeriodUnit, int]:
    span = filtered_span(rows, along, dates)
    if not (span.start and span.end):
        raise PlanError(
            "To compare with an earlier period, group by a start_of_ function or filter by a period."
        )
    if span.length:
        return span.length
    months = months_apart(span.start, span.end)
    return ("month", months) if span.start.day == span.end.day == 1 else ("day", (span.end - span.start).days)
