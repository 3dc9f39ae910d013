"""The period that a header or a cell names, read by code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from fidara_agents_builtin.records.sheets.reading.dates import full_year, month_numbers, read_date
from fidara_core.catalogue import Calendar
from fidara_core.ir import Period, PeriodUnit, Span, period_bounds

DAY = timedelta(days=1)
_YEAR = r"(?:19|20)\d\d"
# Each of these makes a period mean other days than its own.
_QUALIFIED = re.compile(
    r"\b(?:[ymq]td|ltm|ttm|since|until|till|through|thru|before|after|from|to|as of|vs|versus|cum\w*|prior|"
    r"previous|last|next|ly|py|week|wk|[ck]?w ?\d+)\b"
)
_ENGLISH_MONTH = (
    r"jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|"
    r"oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)


class Unreadable(ValueError):
    """It names a period, but not one that code can be sure of."""


class NoYear(ValueError):
    """It names a month or a quarter, and nothing says of which year."""


@dataclass(frozen=True)
class Periods:
    today: date
    calendar: Calendar

    def span(self, period: Period) -> Span:
        return period_bounds(period, self.today, self.calendar)

    def of_dates(self, days: Sequence[date], grain: PeriodUnit | None) -> dict[date, Span]:
        """Spreadsheets hold "Jan 2025" as its first day, so several firsts, or several last days, are months."""
        plain = {day: day.date() if isinstance(day, datetime) else day for day in days}
        ends = [all((day + shift).day == 1 for day in plain.values()) for shift in (0 * DAY, DAY)]
        unit = grain or ("month" if len(set(plain.values())) > 1 and any(ends) else "day")
        return {given: period_bounds(Period(unit=unit), day, self.calendar) for given, day in plain.items()}

    def read(self, text: str, within: Span | None) -> Span | None:
        """None if the text names no period. A month or a quarter with no year is the one `within` a span."""
        period = self._period(" ".join(text.casefold().replace("_", " ").split()))
        if period is None or period.year is not None:
            return None if period is None else self.span(period)
        if within is None or within.start is None or within.end is None:
            raise NoYear(text)
        years = range(within.start.year - 1, within.end.year + 2)
        spans = [self.span(period.model_copy(update={"year": year})) for year in years]
        if len(inside := [span for span in spans if _overlap(span & within)]) == 1:
            return inside[0]
        raise NoYear(text)

    def _period(self, text: str) -> Period | None:
        if found := re.fullmatch(rf"({_YEAR})[-/.m ]?(0[1-9]|1[0-2])", text):
            return Period(unit="month", year=int(found[1]), number=int(found[2]))
        if found := re.fullmatch(rf"(0?[1-9]|1[0-2])[-/.]({_YEAR})", text):
            return Period(unit="month", year=int(found[2]), number=int(found[1]))
        if found := re.fullmatch(rf"({_YEAR})[- ]?w(\d\d?)", text):
            return Period(unit="week", year=int(found[1]), number=int(found[2]))
        words = re.findall(r"fy ?\d+|[qh][1-4](?!\d)|\d+|[^\W\d]+", text)
        names = [word for word in words if word.isalpha()]
        # Among other words, only English months count: "out" and "set" are Portuguese ones.
        months = [
            month_numbers()[word]
            for word in names
            if word in month_numbers()
            and (len(names) == 1 or len(word) > 4 or re.fullmatch(_ENGLISH_MONTH, word))
        ]
        parts = [word for word in words if re.fullmatch("q[1-4]|h[12]", word)]
        short = r"|\d\d" if months or parts else ""
        years = [word for word in words if re.fullmatch(rf"fy ?(?:\d\d|{_YEAR})|{_YEAR}{short}", word)]
        if not (months or parts or years):
            return None
        numbers = [word for word in words if word.isdigit() and word not in years]
        if len(months + parts) > 1 or len(years) > 1 or numbers or _QUALIFIED.search(text):
            raise Unreadable(text)
        year = full_year(years[0].lstrip("fy ")) if years else None
        is_fiscal = self.calendar.fiscal_start_month > 1
        if months:
            if is_fiscal and years and years[0].startswith("fy"):
                raise Unreadable(text)
            return Period(unit="month", year=year, number=months[0])
        if parts:
            count = 2 if parts[0][0] == "h" else 1
            unit: PeriodUnit = "fiscal_quarter" if is_fiscal else "quarter"
            return Period(unit=unit, year=year, number=int(parts[0][1]) * count, count=count)
        return Period(unit="fiscal_year" if years[0].startswith("fy") else "year", year=year)


def _overlap(span: Span) -> bool:
    return span.start is None or span.end is None or span.start < span.end


def day_in(text: str) -> date | None:
    """The date that a header is. Raises `Unreadable` for one like 3/4/2025."""
    days = set(read_date(text).values())
    if len(days) > 1:
        raise Unreadable(text)
    return next(iter(days), None)


def as_period(span: Span) -> Period:
    return Period(start=span.start and span.start.isoformat(), end=span.end and (span.end - DAY).isoformat())
