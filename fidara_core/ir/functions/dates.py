"""Dates and times, by the user's clock and the overlay's calendar."""

from datetime import date, datetime
from functools import partial
from itertools import pairwise
from typing import get_args

from fidara_core.errors import PlanError
from fidara_core.ir import periods
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    INTEGER,
    NUMBER,
    TEXT,
    Call,
    Const,
    Expr,
    Sql,
    Type,
    whole,
)
from fidara_core.ir.functions.coercion import ADD_SECONDS, YEAR, constant, convert, read_as, wall_clock
from fidara_core.ir.functions.numbers import bucket_edges, divide, labelled, multiply, truncate
from fidara_core.ir.functions.table import Build, Context, Function
from fidara_core.ir.plan import PeriodUnit

USUAL_AGES = (30, 60, 90)
"""The bounds of ageing buckets, in days, where a plan gives none."""


def _part(name: str) -> Sql:
    return Sql(f"CAST(FLOOR(EXTRACT({name.upper()} FROM CAST({{0}} AS TIMESTAMP))) AS INTEGER)", name=name)


MONTH, DAY, WEEKDAY = _part("month"), _part("day"), Sql(name="weekday")
PARTS = {
    "year": (YEAR, "2024"),
    "quarter": (Sql(name="quarter"), "1 to 4"),
    "month": (MONTH, "1 to 12"),
    "week": (Sql(name="week"), "the ISO week, 1 to 53"),
    "day": (DAY, "1 to 31"),
    "weekday": (WEEKDAY, "1 for Monday to 7"),
    "day_of_year": (Sql(name="day_of_year"), "1 to 366"),
    "hour": (_part("hour"), "0 to 23"),
    "minute": (_part("minute"), "0 to 59"),
    "second": (_part("second"), "0 to 59"),
}
DATE_OF = Sql("CAST({0} AS DATE)", name="date_of")
TEXT_DATE, TEXT_DATETIME = Sql(name="text_date"), Sql(name="text_datetime")
DAYS_BETWEEN, SECONDS_BETWEEN = Sql(name="days_between"), Sql(name="seconds_between")
# Each adds `{1}` times `size` days or months.
ADD = {
    (kind, unit): Sql(name=f"{kind}_add_{unit}")
    for kind in ("date", "datetime")
    for unit in ("days", "months")
}
DAYS_BEFORE = Sql(name="days_before")
# The first day of the month that is `{1}` months before that of `{0}`.
MONTH_START_BEFORE = Sql(name="month_start_before")
QUARTER_OF_MONTHS = Sql("({0} / 3 + 1)", name="quarter_of_months")
MONTH_NUMBER = Sql("({0} * 12 + {1})", name="month_number")
WHOLE_MONTHS = Sql(
    "({1} - {0} + CASE WHEN {1} > {0} AND {3} < {2} THEN -1 WHEN {1} < {0} AND {3} > {2} THEN 1 ELSE 0 END)"
)


def date_of(context: Context, value: Expr) -> Expr:
    if isinstance(value, Const) and isinstance(value.value, datetime):
        return Const(value.value.date(), DATE)
    return value if value.type == DATE else DATE_OF(DATE, wall_clock(context, value))


def _to_date(context: Context, value: Expr) -> Expr:
    if isinstance(value, Const):
        value = read_as(value, "date", context)
    if value.type == TEXT:
        return TEXT_DATE(DATE, value)
    if not value.type.temporal:
        raise PlanError("to_date takes text or a datetime.")
    return date_of(context, value)


def _to_datetime(context: Context, value: Expr) -> Expr:
    moment = Type("datetime", zone=context.zone)
    if isinstance(value, Const):
        value = read_as(value, "datetime", context)
    if value.type == TEXT:
        return TEXT_DATETIME(moment, value)
    if not value.type.temporal and value.type.kind != "null":
        raise PlanError("to_datetime takes text or a date.")
    return convert(context, value, moment)


def moved(context: Context, value: Expr, count: Expr, *, unit: PeriodUnit) -> Expr:
    """So many units later. A day that the new month lacks becomes its last."""
    if count.type != INTEGER:
        raise PlanError(f"The number of {unit}s to add must be whole.")
    value = wall_clock(context, value)
    match value, count:
        case Const(date() as day), Const(int() as number):
            try:
                return Const(periods.move(day, unit, number), value.type)
            except (ValueError, OverflowError):
                raise PlanError("That date is out of range.") from None
    step, size = ("days", periods.DAYS[unit]) if unit in periods.DAYS else ("months", periods.MONTHS[unit])
    return ADD["date" if value.type == DATE else "datetime", step](value.type, value, count, size=size)


def start_of(context: Context, value: Expr, *, unit: PeriodUnit) -> Expr:
    day = date_of(context, value)
    if isinstance(day, Const) and isinstance(day.value, date):
        return Const(periods.start_of(day.value, unit, context.calendar), DATE)
    if unit == "day":
        return day
    if unit == "week":
        back = Sql(f"(({{0}} + {6 - context.calendar.week_start}) % 7)")(INTEGER, WEEKDAY(INTEGER, day))
        return DAYS_BEFORE(DATE, day, back)
    back = whole(0) if unit == "month" else _months_into(context, day, unit)
    return MONTH_START_BEFORE(DATE, day, back)


def _months_into(context: Context, day: Expr, unit: PeriodUnit) -> Call:
    ahead = 12 - periods.first_month(unit, context.calendar)
    return Sql(f"(({{0}} + {ahead}) % {periods.MONTHS[unit]})")(INTEGER, MONTH(INTEGER, day))


def _fiscal_year(context: Context, value: Expr) -> Expr:
    first_day = start_of(context, value, unit="fiscal_year")
    return Sql(f"({{0}} + {periods.fiscal_name_gap(context.calendar)})")(INTEGER, YEAR(INTEGER, first_day))


def _fiscal_quarter(context: Context, value: Expr) -> Expr:
    months = _months_into(context, date_of(context, value), "fiscal_year")
    return QUARTER_OF_MONTHS(INTEGER, months)


def days_between(context: Context, first: Expr, last: Expr) -> Expr:
    return DAYS_BETWEEN(INTEGER, date_of(context, first), date_of(context, last))


def is_leap_day(context: Context, value: Expr) -> Expr:
    day = date_of(context, value)
    return Sql("({0} = 2 AND {1} = 29)", predicate=True)(BOOLEAN, MONTH(INTEGER, day), DAY(INTEGER, day))


def month_number(day: Expr) -> Expr:
    return MONTH_NUMBER(INTEGER, YEAR(INTEGER, day), MONTH(INTEGER, day))


def _months_between(context: Context, *ends: Expr) -> Expr:
    days = [date_of(context, end) for end in ends]
    return WHOLE_MONTHS(INTEGER, *map(month_number, days), *(DAY(INTEGER, day) for day in days))


def _years_between(context: Context, *ends: Expr) -> Expr:
    return truncate(context, divide(context, _months_between(context, *ends), whole(12)))


def _on_steady_clock(context: Context, values: tuple[Expr, ...]) -> list[Expr]:
    """In UTC where the zones are known, so that the hour of a clock change counts."""
    known = all(value.type.zone for value in values)
    return [
        convert(context, value, Type("datetime", zone="UTC" if known else context.zone)) for value in values
    ]


def _elapsed(context: Context, *ends: Expr, seconds: int) -> Expr:
    return divide(context, SECONDS_BETWEEN(NUMBER, *_on_steady_clock(context, ends)), whole(seconds))


def _later(context: Context, value: Expr, count: Expr, *, seconds: int) -> Expr:
    (start,) = _on_steady_clock(context, (value,))
    return ADD_SECONDS(start.type, start, truncate(context, multiply(context, count, whole(seconds))))


def _age_bucket(context: Context, day: Expr, as_of: Expr, *bounds: Expr) -> Expr:
    bounds = (constant(0), *(bounds or map(constant, USUAL_AGES)))
    edges = bucket_edges(bounds)
    between = [f"{low + 1}–{high} days" for low, high in pairwise(edges)]
    labels = ["Current", *between, f"Over {edges[-1]} days"]
    return labelled(context, days_between(context, day, as_of), bounds, labels, "lte")


def _of_wall_clock(sql: Sql) -> Build:
    return lambda context, value: sql(INTEGER, wall_clock(context, value))


UNITS: tuple[PeriodUnit, ...] = get_args(PeriodUnit)
STEPS: tuple[PeriodUnit, ...] = ("day", "month", "year")
CLOCK_UNITS = {"second": 1, "minute": 60, "hour": 3600}

# fmt: off
DATES = (
    Function("today", "scalar", "", "the user's date", lambda context: Const(context.today, DATE)),
    Function("now", "scalar", "", "the user's date and time",
             lambda context: Const(context.now, Type("datetime", zone=context.zone))),
    Function("to_date", "scalar", "any", "ISO text or a datetime as a date", _to_date),
    Function("to_datetime", "scalar", "any", "ISO text or a date as a datetime", _to_datetime),
    *(Function(f"start_of_{unit}", "scalar", "date", "its first day",
               partial(start_of, unit=unit), grain=unit) for unit in UNITS),
    *(Function(name, "scalar", "date", summary, _of_wall_clock(sql),
               grain="year" if name == "year" else None) for name, (sql, summary) in PARTS.items()),
    Function("fiscal_year", "scalar", "date", "its number", _fiscal_year, grain="fiscal_year"),
    Function("fiscal_quarter", "scalar", "date", "1 to 4", _fiscal_quarter),
    *(Function(f"add_{unit}s", "scalar", "date number", "later, or earlier if negative",
               partial(moved, unit=unit)) for unit in STEPS),
    *(Function(f"add_{unit}s", "scalar", "date number", "later, or earlier if negative",
               partial(_later, seconds=seconds)) for unit, seconds in CLOCK_UNITS.items()),
    Function("days_between", "scalar", "date date", "calendar days from the first to the second", days_between),
    Function("months_between", "scalar", "date date", "whole months from the first to the second", _months_between),
    Function("years_between", "scalar", "date date", "whole years from the first to the second", _years_between),
    *(Function(f"{unit}s_between", "scalar", "date date", "time elapsed from the first to the second",
               partial(_elapsed, seconds=seconds))
      for unit, seconds in CLOCK_UNITS.items()),
    Function("age_bucket", "scalar", "date date number?...",
             "the first date's age on the second, as a label: Current (0 or less), then bands "
             "that end at these days (30, 60, 90)", _age_bucket),
)
# fmt: on
