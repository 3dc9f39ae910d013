"""The grammar of periods. They stay as they were said: "last month" is not turned into dates."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import cast

from fidara_core.catalogue import Calendar
from fidara_core.ir import Period, PeriodUnit
from fidara_core.text import full_year
from fidara_tools.phrases import Words

Periods = Iterator[tuple[Period, int]]
_YEAR = re.compile(r"(1[89]|2[01])[0-9][0-9]")
_SHORT_YEAR = re.compile(r"[0-9][0-9]")


def period_unit(said: str, calendar: Calendar) -> PeriodUnit:
    """The unit of the calendar that a word such as "year" means.

    Where the business has a fiscal year, that is what it means by a year or a quarter.
    """
    if said in ("year", "quarter") and calendar.fiscal_start_month != 1:
        said = f"fiscal_{said}"
    return cast(PeriodUnit, said.removeprefix("calendar_"))


@dataclass(frozen=True)
class PeriodReader:
    """The rules that read a period from some words. Each yields the periods that start `at`, with their ends."""

    words: Words
    calendar: Calendar

    def relative(self, at: int) -> Periods:
        """Such as "yesterday", "year to date", "last month" or "the past 30 days"."""
        words = self.words
        for offset, end in words.means("day", at):
            yield Period(unit="day", offset=int(offset)), end
        for unit, end in words.means("to_date", at):
            yield Period(unit=self._unit(unit), to_date=True), end
        for start in words.maybe("so_far", at):
            for offset, middle in words.means("shift", start):
                for unit, after in self._single_units(middle):
                    for end in words.maybe("so_far", after):
                        to_date = start > at or end > after
                        yield Period(unit=self._unit(unit), offset=int(offset), to_date=to_date), end
        for unit, middle in self._single_units(at):  # "el año pasado"
            for offset, end in words.means("shift_after", middle):
                yield Period(unit=self._unit(unit), offset=int(offset)), end
        yield from self._runs(at)

    def named(self, at: int) -> Periods:
        """Such as "2024", "March", "Q2 FY25" or "the first half of 2024"."""
        yield from self.years(at)
        for part, after in self.parts_of_a_year(at):
            years = [found for start in self.words.maybe("date_glue", after) for found in self.years(start)]
            if not years:
                yield part, after
            for year, end in years:
                if period := self.within(part, year):
                    yield period, end

    def years(self, at: int) -> Periods:
        for start in self.words.maybe("year_word", at):
            if year := self.year(start):
                yield Period(unit="year", year=year), start + 1
        for start in self.words.past("fiscal", at):
            if self.year(start) or _SHORT_YEAR.fullmatch(self.words.word(start)):
                yield Period(unit="fiscal_year", year=full_year(self.words.word(start))), start + 1

    def year(self, at: int) -> int | None:
        return int(self.words.word(at)) if _YEAR.fullmatch(self.words.word(at)) else None

    def parts_of_a_year(self, at: int) -> Periods:
        for number, end in self.words.means("month", at):
            yield Period(unit="month", number=int(number)), end
        for number, end in self.words.means("quarter", at):
            yield Period(unit=self._unit("quarter"), number=int(number)), end
        for number, end in self.words.means("half", at):  # the two quarters that end with it
            yield Period(unit=self._unit("quarter"), number=2 * int(number), count=2), end

    def within(self, part: Period, year: Period) -> Period | None:
        """A month, quarter or half of a year.

        None where a fiscal year leaves it open: "Q2 2024" could then be either kind of quarter, and
        "March FY24" in either calendar year.
        """
        of_fiscal_year = year.unit == "fiscal_year"
        if self.calendar.fiscal_start_month != 1 and of_fiscal_year == (part.unit == "month"):
            return None
        unit = "fiscal_quarter" if of_fiscal_year and part.unit != "month" else part.unit
        return part.model_copy(update={"unit": unit, "year": year.year})

    def _runs(self, at: int) -> Periods:
        """The last 3 months are whole ones. The past 3 months, and any run of days, end today."""
        for kind, count, unit, end in self._counted(at):
            if kind == "last" and unit != "day":
                yield Period(unit=self._unit(unit), offset=-1, count=count), end
            elif "_" not in unit:
                offset = count if kind == "next" else 0
                yield Period(unit=cast(PeriodUnit, unit), count=count, offset=offset, rolling=True), end

    def _counted(self, at: int) -> Iterator[tuple[str, int, str, int]]:
        """A run's kind, length, unit and end, in each order that a language has."""
        words = self.words
        for kind, start in words.means("recent", at):
            for count, middle in words.whole_numbers(start):
                yield from ((kind, count, unit, end) for unit, end in words.means("unit", middle))
            yield from ((kind, 1, unit, end) for unit, end in self._single_units(start) if kind == "past")
        for count, start in words.whole_numbers(at):  # "3 derniers mois"
            for kind, middle in words.means("recent_inside", start):
                yield from ((kind, count, unit, end) for unit, end in words.means("unit", middle))
        for unit, start in words.means("unit", at):  # "الأشهر الثلاثة الماضية"
            for count, middle in words.whole_numbers(start):
                yield from ((kind, count, unit, end) for kind, end in words.means("recent_after", middle))

    def _single_units(self, at: int) -> list[tuple[str, int]]:
        """Not in the plural: "previous years" is more than last year."""
        units = self.words.means("unit", at)
        return [(unit, end) for unit, end in units if not self.words.past("several", end - 1)]

    def _unit(self, said: str) -> PeriodUnit:
        return period_unit(said, self.calendar)
