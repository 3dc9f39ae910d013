"""Dates as people write them."""

import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from functools import cache
from typing import Literal

Order = Literal["dmy", "mdy"]
ORDERS: tuple[Order, Order] = ("dmy", "mdy")
SERIAL_ZERO = datetime(1899, 12, 30)
_LANGUAGES = ("en", "de", "fr", "es", "it", "pt", "nl", "sv", "da", "ru", "tr")
# Two-digit years turn over where spreadsheets turn them over.
_LAST_SHORT_YEAR = 49
_CLOCK = re.compile(
    r"(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.年] ?)(\d{1,2})(?:[-/.月] ?)(\d{1,2})[日.]?")
_YEAR_LAST = re.compile(r"(\d{1,2})([-/.]) ?(\d{1,2})\2 ?(\d{4}|\d\d)")
_DAY, _NAME, _YEAR = (
    r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?",
    r"(?P<month>[^\W\d]{3,})\.?",
    r"(?P<year>\d{4}|\d\d)",
)
_NAMED = [
    re.compile(rf"(?:[^\W\d]+,? )?{_DAY}(?: de |[-/ ]){_NAME}(?: de |,? |[-/]){_YEAR}"),
    re.compile(rf"(?:[^\W\d]+,? )?{_NAME}[- ]{_DAY}(?:,? |-){_YEAR}"),
]


@cache
def month_numbers() -> dict[str, int]:
    from babel.dates import get_month_names

    numbers = {"sept": 9, "mrz": 3, "mär": 3}
    for language in reversed(_LANGUAGES):
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                names = get_month_names(width, context, language)
                numbers |= {name.casefold().rstrip("."): number for number, name in names.items()}
    return numbers


def read_date(text: str) -> dict[Order, date]:
    """The date under each order of day and month that it can be read with."""
    if not 6 <= len(text) < 50:
        return {}
    text = unicodedata.normalize("NFKC", text)
    clock = _CLOCK.search(text)
    readings: dict[Order, date] = {}
    for order, (year, month, day) in _parts(text[: clock.start()] if clock else text).items():
        with suppress(ValueError):
            found = date(full_year(year), int(month), int(day))
            readings[order] = datetime.combine(found, _time(clock)) if clock else found
    return readings


def full_year(text: str) -> int:
    return int(text) + (0 if len(text) > 2 else 2000 if int(text) <= _LAST_SHORT_YEAR else 1900)


def from_serial(days: float) -> datetime:
    return SERIAL_ZERO + timedelta(seconds=round(days * 86400))


def _parts(text: str) -> dict[Order, tuple[str, str | int, str]]:
    if found := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(ORDERS, (found[1], found[2], found[3]))
    if found := _YEAR_LAST.fullmatch(text):
        first, mark, second, year = found.groups()
        if mark != ".":
            return {"dmy": (year, second, first), "mdy": (year, first, second)}
        # Nobody puts the month first with dots, and 1.2.10 is a version.
        return dict.fromkeys(ORDERS, (year, second, first)) if len(text) >= 8 else {}
    for pattern in _NAMED:
        if (found := pattern.fullmatch(text)) and (month := month_numbers().get(found["month"].casefold())):
            return dict.fromkeys(ORDERS, (found["year"], month, found["day"]))
    return {}


def _time(clock: re.Match[str]) -> time:
    hour, minute, second, fraction, half = clock.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return time(hours, int(minute), int(second or 0), int(f"{fraction or '':0<6}"[:6]))
