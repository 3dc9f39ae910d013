"""Date arithmetic and the parts of a date, and SQL's functions for them."""

import re
from datetime import date, datetime
from decimal import Decimal
from functools import partial

from fidara_core.catalogue.sql.scalars import Scalar, arithmetic, joined, negative
from fidara_core.catalogue.sql.terms import NOW, TEMPORAL, TODAY, Term, all_of, call, cannot, constant, test
from fidara_core.catalogue.sql.types import as_date, as_datetime, as_moment, as_number, as_whole, text_of

EPOCH = constant(datetime(1970, 1, 1))
"""The term for the start of 1970, from which Unix time counts."""
# Each unit as so many of the one that a plan adds.
_STEPS = {
    "second": ("second", 1),
    "minute": ("minute", 1),
    "hour": ("hour", 1),
    "day": ("day", 1),
    "week": ("day", 7),
    "month": ("month", 1),
    "quarter": ("month", 3),
    "year": ("year", 1),
}
_SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800}
_SPELLINGS = {"sec": "second", "min": "minute", "mon": "month", "yr": "year", "hr": "hour", "dayofmonth": "day",
              "dayofyear": "doy", "dayofweek": "dow", "weekofyear": "week"}  # fmt: skip
_PLAIN_PARTS = {"doy": "day_of_year", "isodow": "weekday"} | {unit: unit for unit in _STEPS}
# The parts that are also functions, as in year(day).
PART_FUNCTIONS = (*_STEPS, "dayofmonth", "dayofyear", "isodow", "isoyear", "epoch")

Interval = list[tuple[Term, str]]


def unit_named(unit: Term | str) -> str:
    name = (unit if isinstance(unit, str) else text_of(unit) or "").strip().lower().removesuffix("s")
    return _SPELLINGS.get(name, name)


def interval_from(text: str) -> Interval:
    """An interval read from its text, such as '1 year 2 months'."""
    piece = r"\s*([-+]?\d{1,12}(?:\.\d{1,9})?)\s*([a-zA-Z]+)(?![a-zA-Z])\s*"
    if not re.fullmatch(f"(?:{piece})+", text):
        raise cannot(f"the interval {text[:40]!r}")
    return [(as_number(constant(count)), unit_named(unit)) for count, unit in re.findall(piece, text)]


def moved(start: Term, count: Term, unit: str) -> Term:
    """A date moved by a number of units. A day that the new month lacks becomes its last."""
    if unit not in _STEPS:
        raise cannot(f"an interval in the unit {unit!r}")
    start, count = as_moment(start), as_number(count)
    if count.type != "integer" and unit in _SECONDS:
        return call("add_seconds", "datetime", start, arithmetic("multiply", count, constant(_SECONDS[unit])))
    if isinstance(count.value, Decimal) and count.value % 1:
        raise cannot(f"a fraction of a {unit}")
    step, size = _STEPS[unit]
    count = as_whole(count if size == 1 else arithmetic("multiply", count, constant(size)))
    return call(f"add_{step}s", start.type if step in ("day", "month", "year") else "datetime", start, count)


def shifted(start: Term, interval: Interval, back: bool = False) -> Term:
    months = [(count, unit) for count, unit in interval if unit in ("year", "quarter", "month")]
    if len(months) > 1 and all(isinstance(count.value, int) for count, _ in months):
        total = sum(
            int(str(count.value)) * {"year": 12, "quarter": 3, "month": 1}[unit] for count, unit in months
        )
        interval = [(constant(total), "month"), *(piece for piece in interval if piece not in months)]
    for count, unit in interval:
        start = moved(start, negative(count) if back else count, unit)
    return start


def days_between(first: Term, last: Term) -> Term:
    """The number of days from `first` to `last`."""
    return call("days_between", "integer", as_moment(first), as_moment(last))


def seconds_between(first: Term, last: Term) -> Term:
    """The number of seconds from `first` to `last`."""
    return call("seconds_between", "number", as_datetime(first), as_datetime(last))


def start_of(value: Term, unit: str) -> Term:
    """The start of the week, month or other unit that holds a date."""
    value = as_moment(value)
    if unit == "week":  # SQL's weeks start on Monday, whatever the overlay's calendar says
        return moved(as_date(value), call("subtract", "integer", 1, part(value, "isodow")), "day")
    if unit in ("day", "month", "quarter", "year"):
        return call(f"start_of_{unit}", "date", value)
    if unit not in _SECONDS:
        raise cannot(f"the start of a {unit!r}")
    start = as_date(value)
    for smaller in ("hour", "minute", "second")[: ("hour", "minute", "second").index(unit) + 1]:
        start = moved(start, part(value, smaller), smaller)
    return start


def part(value: Term, unit: str) -> Term:
    """One part of a date as a number, such as its year or its day of the week."""
    value = as_moment(value)
    if unit in _PLAIN_PARTS:
        return call(_PLAIN_PARTS[unit], "integer", value)
    if unit == "dow":
        return call("modulo", "integer", part(value, "isodow"), 7)
    if unit == "isoyear":
        return part(moved(start_of(value, "week"), constant(3), "day"), "year")
    if unit == "epoch":
        return seconds_between(EPOCH, value)
    raise cannot(f"the part {unit!r} of a date")


def _plus(left: Term, right: Term, *, back: bool = False) -> Term:
    """`+`, or `-` if `back`. Beside a date, a number counts days."""
    if left.type not in TEMPORAL and right.type not in TEMPORAL:
        return arithmetic("subtract" if back else "add", left, right)
    if back and (right.type in TEMPORAL or right.type == "string"):
        if "datetime" in (left.type, right.type):
            raise cannot("an interval as a value: take EXTRACT(EPOCH FROM ...) of it, or subtract two dates")
        return days_between(right, left)
    start, days = (left, right) if left.type in TEMPORAL else (right, left)
    return shifted(start, [(days, "day")], back)


def _whole_months(first: Term, last: Term) -> Term:
    ends = [as_moment(first), as_moment(last)]
    if all(end.type == "date" for end in ends):
        return call("months_between", "integer", *ends)
    # The last month is whole only once the day and the time have come round too.
    months = call("months_between", "integer", *(start_of(end, "month") for end in ends))
    into_first, into_last = (seconds_between(start_of(end, "month"), end) for end in ends)
    short_ahead = all_of(test("gt", months, 0), test("lt", into_last, into_first))
    short_behind = all_of(test("lt", months, 0), test("gt", into_last, into_first))
    return call("add", "integer", months, call("case", "integer", short_ahead, -1, short_behind, 1, 0))


def span_part(unit: str, first: Term, last: Term, by_calendar: bool) -> Term:
    """A part of the interval between two moments: of `last - first`, or of `age(last, first)`."""
    seconds = seconds_between(first, last)
    if by_calendar and unit in ("year", "month"):
        months = _whole_months(first, last)
        return (
            as_whole(call("divide", "decimal", months, 12))
            if unit == "year"
            else call("modulo", "integer", months, 12)
        )
    if not by_calendar and unit == "epoch":
        return seconds
    if not by_calendar and unit in ("day", "hour", "minute"):
        count = as_whole(call("divide", "number", seconds, _SECONDS[unit]))
        return count if unit == "day" else call("modulo", "integer", count, 24 if unit == "hour" else 60)
    raise cannot(f"the part {unit!r} of that interval")


def week_of_year(value: Term, weekday: str) -> Term:
    """The number of a date's week.

    Counted from the year's first Sunday (`dow`) or Monday (`isodow`), before which it is 0.
    """
    days = call("add", "integer", part(value, "doy"), 6 if weekday == "dow" else 7)
    return as_whole(call("divide", "decimal", call("subtract", "integer", days, part(value, weekday)), 7))


def _whole_units(unit: Term, first: Term, last: Term) -> Term:
    name = unit_named(unit)
    if name in _SECONDS:
        return as_whole(call("divide", "number", seconds_between(first, last), _SECONDS[name]))
    if name not in _STEPS:
        raise cannot(f"a difference in the unit {name!r}")
    months = _whole_months(first, last)
    if name == "month":
        return months
    return as_whole(call("divide", "decimal", months, 3 if name == "quarter" else 12))


def _difference(first: Term, second: Term, third: Term | None = None) -> Term:
    """MySQL's DATEDIFF(last, first), or DuckDB's date_diff(unit, first, last), which counts boundaries."""
    if third is None:
        return days_between(second, first)
    name = unit_named(first)
    if name in ("day", "week"):
        days = days_between(second, third)
        return days if name == "day" else as_whole(call("divide", "decimal", days, 7))
    return _whole_units(first, start_of(second, name), start_of(third, name))


def _made_date(year: Term, month: Term, day: Term) -> Term:
    result = constant(date(2000, 1, 1))
    for count, unit, first in ((year, "year", 2000), (month, "month", 1), (day, "day", 1)):
        result = moved(result, arithmetic("subtract", as_whole(count), constant(first)), unit)
    return result


def _from_iso_text(text: Term, layout: Term) -> Term:
    if text_of(layout) in ("YYYY-MM", "%Y-%m"):
        return as_date(joined([text, constant("-01")]))
    if text_of(layout) not in ("YYYY-MM-DD", "%Y-%m-%d"):
        raise cannot("reading a date in any layout but year-month-day")
    return as_date(text)


DATE_FUNCTIONS: dict[str, Scalar] = {
    "+": _plus,
    "-": partial(_plus, back=True),
    "now current_timestamp localtimestamp sysdate get_current_timestamp": lambda: NOW,
    "today current_date curdate": lambda: TODAY,
    "date": as_date,
    "timestamp": as_datetime,
    "date_trunc datetrunc": lambda unit, value: start_of(value, unit_named(unit)),
    "datediff date_diff": _difference,
    "timestampdiff date_sub datesub": _whole_units,
    "timestampadd": lambda unit, count, start: moved(start, count, unit_named(unit)),
    "adddate": lambda start, days: moved(start, days, "day"),
    "subdate": lambda start, days: moved(start, negative(days), "day"),
    "last_day": lambda value: moved(
        moved(start_of(value, "month"), constant(1), "month"), constant(-1), "day"
    ),
    "make_date": _made_date,
    "dayofweek weekday": lambda value: part(value, "dow"),
    "weekofyear": lambda value: part(value, "week"),
    "unix_timestamp": lambda value=NOW: as_whole(part(value, "epoch")),
    "to_timestamp from_unixtime": lambda seconds: moved(EPOCH, seconds, "second"),
    "to_date str_to_date strptime": _from_iso_text,
}
