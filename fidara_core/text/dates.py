"""Dates written in figures. Questions and sheets are both read here, so that a date means one day everywhere."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import Literal

from fidara_core.text.locales import babel_locale

DateOrder = Literal["dmy", "mdy"]
"""Whether the day or the month comes first in a date in figures."""
# Two-digit years turn over where spreadsheets turn them over.
LAST_SHORT_YEAR = 49
# From here on, a two-digit year in a question is as likely a birth as a due date.
FIRST_DOUBTFUL_YEAR = 36
_YEAR_FIRST = re.compile(r"(\d{4})[-/.年] ?(\d\d?)[-/.月] ?(\d\d?)[日.]?")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)")


@dataclass(frozen=True)
class TypedDate:
    """A date in a question. `days` has two where the century is open.

    It `is_sure` unless the order of its parts or its century is a guess.
    """

    days: tuple[date, ...]
    is_sure: bool


def full_year(digits: str) -> int:
    """A year with its century. The year 99 is 1999, and 25 is 2025."""
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) <= LAST_SHORT_YEAR else 1900)


def numeric_date(text: str) -> dict[DateOrder, date]:
    """The day that `text` is under each order of day and month. Empty if it is no date."""
    days: dict[DateOrder, date] = {}
    for order, (year, month, day) in _parts(text).items():
        with suppress(ValueError):
            days[order] = date(full_year(year), int(month), int(day))
    return days


def typed_date(text: str, tag: str) -> TypedDate | None:
    """A date in the order of the user's locale, or in the other order if only that gives a real day."""
    days = numeric_date(text.replace(".", "/"))
    locale = babel_locale(tag)
    pattern = locale.date_formats["short"].pattern
    parts = _YEAR_LAST.fullmatch(text)
    is_short = parts is not None and len(parts[4]) == 2
    if parts and is_short and len(parts[1]) == 2 and pattern.startswith("y"):  # 25/03/04 in Japan
        year_first = numeric_date(f"{full_year(parts[1])}/{parts[3]}/{parts[4]}")
        if year_first:
            return TypedDate((year_first["dmy"],), is_sure=False)
    if not days:
        return None
    local: DateOrder = "mdy" if pattern.find("M") < pattern.find("d") else "dmy"
    usual: DateOrder = "dmy" if "." in text else local
    day = days.get(usual) or next(iter(days.values()))
    if is_short and day.year >= 2000 + FIRST_DOUBTFUL_YEAR:
        return TypedDate((day, day.replace(year=day.year - 100)), is_sure=False)
    if parts is None or ("." in text and usual in days):
        return TypedDate((day,), is_sure=bool(numeric_date(text)))
    # "en" with no country is written both ways, and a year-first locale has no order for the rest.
    has_order = (locale.territory or locale.language != "en") and not pattern.startswith("y")
    return TypedDate((day,), is_sure=local in days if has_order else len(set(days.values())) == 1)


def _parts(text: str) -> dict[DateOrder, tuple[str, str, str]]:
    """The year, month and day under each order."""
    if found := _YEAR_FIRST.fullmatch(text):
        return dict.fromkeys(("dmy", "mdy"), (found[1], found[2], found[3]))
    if not (found := _YEAR_LAST.fullmatch(text)):
        return {}
    first, mark, second, year = found.groups()
    if mark != ".":
        return {"dmy": (year, second, first), "mdy": (year, first, second)}
    # With dots the day comes first in every locale, and 1.2.10 is a version.
    return dict.fromkeys(("dmy", "mdy"), (year, second, first)) if len(text) >= 8 else {}
