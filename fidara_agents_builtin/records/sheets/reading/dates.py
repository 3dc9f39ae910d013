"""Dates as people write them."""

import re
import unicodedata
from datetime import date, datetime, time, timedelta

from fidara_core.text import DateOrder, full_year, numeric_date
from fidara_tools.periods import SHEET_LANGUAGES, month_numbers

Order = DateOrder
SERIAL_ZERO = datetime(1899, 12, 30)
_CLOCK = re.compile(
    r"(?:T|,? +)(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)? ?([ap]m)? ?(?:Z|UTC|[-+]\d\d:?\d\d)?$",
    re.IGNORECASE,
)
_DAY, _NAME, _YEAR = (
    r"(?P<day>\d{1,2})(?:st|nd|rd|th|er|\.)?",
    r"(?P<month>[^\W\d]{3,})\.?",
    r"(?P<year>\d{4}|\d\d)",
)
_NAMED = [
    re.compile(rf"(?:[^\W\d]+,? )?{_DAY}(?: de |[-/ ]){_NAME}(?: de |,? |[-/]){_YEAR}"),
    re.compile(rf"(?:[^\W\d]+,? )?{_NAME}[- ]{_DAY}(?:,? |-){_YEAR}"),
]


def read_date(text: str) -> dict[Order, date]:
    """The date under each order of day and month that it can be read with."""
    if not 6 <= len(text) < 50:
        return {}
    text = unicodedata.normalize("NFKC", text)
    clock = _CLOCK.search(text)
    day = text[: clock.start()] if clock else text
    try:
        readings = numeric_date(day) or _named_date(day)
        return (
            {order: datetime.combine(each, _time(clock)) for order, each in readings.items()}
            if clock
            else readings
        )
    except ValueError:
        return {}


def from_serial(days: float) -> datetime:
    return SERIAL_ZERO + timedelta(seconds=round(days * 86400))


def _named_date(text: str) -> dict[Order, date]:
    for pattern in _NAMED:
        found = pattern.fullmatch(text)
        if found and (month := month_numbers(*SHEET_LANGUAGES).get(found["month"].casefold())):
            return dict.fromkeys(("dmy", "mdy"), date(full_year(found["year"]), month, int(found["day"])))
    return {}


def _time(clock: re.Match[str]) -> time:
    hour, minute, second, fraction, half = clock.groups()
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return time(hours, int(minute), int(second or 0), int(f"{fraction or '':0<6}"[:6]))
