"""SQLite's date functions, with their modifiers and Julian days."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal

from fidara_core.catalogue.sql import (
    EPOCH,
    NOW,
    NUMERIC,
    Term,
    as_date,
    as_datetime,
    as_moment,
    as_number,
    as_whole,
    call,
    cannot,
    constant,
    days_between,
    formatted,
    interval_from,
    moved,
    part,
    retyped,
    seconds_between,
    start_of,
    text_of,
)

JULIAN_EPOCH = constant(Decimal("2440587.5"))


def _modified(value: Term = NOW, *modifiers: Term) -> Term:
    for modifier in modifiers:
        value = _modify(value, modifier)
    return as_moment(value)


def _modify(value: Term, modifier: Term) -> Term:
    text = text_of(modifier)
    if text is None:
        return _modify_by_column(value, modifier)
    text = text.strip().lower()
    if text == "unixepoch":
        return moved(EPOCH, value, "second")
    if text == "localtime":  # a plan's times are the user's own already
        return value
    if text in ("start of day", "start of month", "start of year"):
        return start_of(value, text.removeprefix("start of "))
    if weekday := re.fullmatch("weekday ([0-6])", text):
        ahead = call("subtract", "integer", int(weekday[1]) + 7, part(value, "isodow"))
        return moved(value, call("modulo", "integer", ahead, 7), "day")
    if not re.fullmatch(r"[-+]?[\d.]+ +[a-z]+", text):
        raise cannot(f"the date modifier {text[:40]!r}")
    return _overflowing(value, *interval_from(text)[0])


def _modify_by_column(value: Term, modifier: Term) -> Term:
    """'+' || count || ' days'"""
    pieces = modifier.args[-1] if modifier.is_call("case") else modifier
    if pieces.is_call("concat"):
        signed = text_of(pieces.args[0]) in ("+", "-")
        rest = pieces.args[signed:]
        if len(rest) == 2 and (unit := text_of(rest[1])) and re.fullmatch(" [a-z]+", unit):
            count = as_number(rest[0])
            count = call("subtract", count.type, 0, count) if text_of(pieces.args[0]) == "-" else count
            return _overflowing(value, count, unit.strip().removesuffix("s"))
    raise cannot("a date modifier that is neither plain text nor a number joined to its unit")


def _overflowing(value: Term, count: Term, unit: str) -> Term:
    """In SQLite, a month after 31 January is 3 March."""
    value = as_moment(value)
    if unit not in ("month", "year") or value.is_call("start_of_month", "start_of_year"):
        return moved(value, count, unit)
    first = start_of(value, "month")
    return moved(value, days_between(first, moved(first, count, unit)), "day")


def _julian_day(*args: Term) -> Term:
    value = _modified(*args)
    if value.type == "date":
        return call("add", "number", days_between(constant(date(1970, 1, 1)), value), JULIAN_EPOCH)
    return call("add", "number", call("divide", "number", seconds_between(EPOCH, value), 86400), JULIAN_EPOCH)


def julian_difference(left: Term, right: Term) -> Term | None:
    """julianday(a) - julianday(b), worked out directly: the large numbers would cost precision."""
    ends = []
    for term in (right, left):
        if not term.is_call("add") or term.args[1:] != (JULIAN_EPOCH,) or term.args[0].type not in NUMERIC:
            return None
        since = term.args[0].args[0] if term.args[0].is_call("divide") else term.args[0]
        if not since.is_call("days_between", "seconds_between"):
            return None
        ends.append(since.args[1])
    if all(end.type == "date" for end in ends):
        return retyped(days_between(*ends), "number")
    return call("divide", "number", seconds_between(*ends), 86400)


SQLITE_DATES: dict[str, Callable[..., Term]] = {
    "date": lambda *args: as_date(_modified(*args)),
    "datetime": lambda *args: as_datetime(_modified(*args)),
    "time": lambda *args: formatted(_modified(*args), constant("%T")),
    "julianday": _julian_day,
    "unixepoch": lambda *args: as_whole(part(_modified(*args), "epoch")),
    "strftime": lambda layout, *args: formatted(_modified(*args), layout),
}
