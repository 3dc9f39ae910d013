"""The period that a header or a cell names, read by code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_core import PlanError
from fidara_core.catalogue import Calendar
from fidara_core.ir import Period, PeriodUnit, Span, period_bounds
from fidara_core.text import full_year
from fidara_tools.periods import SHEET_LANGUAGES, PeriodReader, Words, month_numbers, vocabulary_of

DAY = timedelta(days=1)
_YEAR = r"(?:19|20)\d\d"
# Each of these makes a period mean other days than its own.
_QUALIFIED = re.compile(
    r"\b(?:[ymq]td|ltm|ttm|since|until|till|through|thru|before|after|from|to|as of|vs|versus|cum\w*|prior|"
    r"previous|last|next|ly|py|week|wk|[ck]?w ?\d+)\b"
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
        if len(inside := [span for span in spans if overlaps(span & within)]) == 1:
            return inside[0]
        raise NoYear(text)

    def is_named_by(self, text: str) -> bool:
        """Whether the text names a period, with or without its year."""
        try:
            return self.read(text, None) is not None
        except NoYear:
            return True
        except (Unreadable, PlanError):
            return False

    def _period(self, text: str) -> Period | None:
        if found := re.fullmatch(rf"({_YEAR})[-/.m ]?(0[1-9]|1[0-2])", text):
            return Period(unit="month", year=int(found[1]), number=int(found[2]))
        if found := re.fullmatch(rf"(0?[1-9]|1[0-2])[-/.]({_YEAR})", text):
            return Period(unit="month", year=int(found[2]), number=int(found[1]))
        if found := re.fullmatch(rf"({_YEAR})[- ]?w(\d\d?)", text):
            return Period(unit="week", year=int(found[1]), number=int(found[2]))
        return self._named(text)

    def _named(self, text: str) -> Period | None:
        """A header may give a year and a part of it in any order, among other words: "2024 sales, Q2"."""
        said = _words_of(text)
        words = Words(said, vocabulary_of(*SHEET_LANGUAGES))
        reader = PeriodReader(words, self.calendar)
        parts = [part for part, _, _ in words.scan(reader.parts_of_a_year)]
        # Account 2100 is no year.
        years = [year for year, _, _ in words.scan(reader.years) if re.fullmatch(_YEAR, str(year.year))]
        numbers = [word for word in said if word.isdigit()]
        if parts and not years and len(numbers) == 1 and len(numbers[0]) == 2:  # "Mar-24"
            years = [Period(unit="year", year=full_year(numbers[0]))]
        if not (parts or years):
            return None
        if len(parts) > 1 or len(years) > 1 or len(numbers) > len(years) or _QUALIFIED.search(text):
            raise Unreadable(text)
        if not (parts and years):
            return (parts or years)[0]
        # A sheet's quarters are the business's own, so the 2024 of "Q2 2024" is its fiscal year.
        year = (
            Period(unit="fiscal_year", year=years[0].year) if parts[0].unit == "fiscal_quarter" else years[0]
        )
        if period := reader.within(parts[0], year):
            return period
        raise Unreadable(text)


def _words_of(text: str) -> list[str]:
    """Among other words, only English months count in short: "out" and "set" are Portuguese ones."""
    words = re.findall(r"[qh][1-4](?!\d)|\d+(?:st|nd|rd|th)(?= quarter)|\d+|[^\W\d]+", text)
    if sum(word.isalpha() and word != "fy" for word in words) == 1:
        return words
    foreign = month_numbers(*SHEET_LANGUAGES).keys() - month_numbers("en").keys()
    return [word for word in words if len(word) > 4 or word not in foreign]


def overlaps(span: Span) -> bool:
    """Whether the intersection of two spans has any day."""
    return span.start is None or span.end is None or span.start < span.end


def day_in(text: str) -> date | None:
    """The date that a header is. Raises `Unreadable` for one like 3/4/2025."""
    days = set(read_date(text).values())
    if len(days) > 1:
        raise Unreadable(text)
    return next(iter(days), None)


def as_period(span: Span) -> Period:
    return Period(start=span.start and span.start.isoformat(), end=span.end and (span.end - DAY).isoformat())
