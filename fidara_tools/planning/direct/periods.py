"""A period as a condition: "since March", "on 3 May 2025", "from January to March 2024"."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from fidara_core.ir import Period, PeriodUnit, period_bounds
from fidara_core.text import typed_date
from fidara_tools import periods
from fidara_tools.planning.direct.syntax import During
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.words import is_a

Periods = Iterator[tuple[Period, int]]
_ORDINAL = re.compile(r"([0-9]{1,2})(st|nd|rd|th)?")


def period_unit(said: str, text: Text) -> PeriodUnit:
    return periods.period_unit(said, text.periods.calendar)


def during(text: Text, at: int) -> Iterator[tuple[During, int]]:
    """Most rules ask this at most words, so each answer is kept."""
    if at not in text.known_periods:
        text.known_periods[at] = list(_during(text, at))
    return iter(text.known_periods[at])


def _during(text: Text, at: int) -> Iterator[tuple[During, int]]:
    for op, start in [("in_period", at), *text.means("when", at)]:
        if not _may_start(text.word(start)):
            continue
        for period, end in (*_relative(text, start), *_named(text, start)):
            # "From May 3 through May 9" is one range, and not a day and a limit.
            if not (text.past("range_from", at) and any(last > end for _, last in _range(text, start))):
                yield During(period, op), end
    for start in text.past("closing", at):
        for period, end in (*_relative(text, start), *text.periods.named(start)):
            yield During(period, closing=True), end
    for start in text.past("year_end", at):
        last_year = Period(unit=period_unit("year", text), offset=-1)
        for period, end in list(text.periods.years(start)) or [(last_year, start)]:
            yield During(period, closing=True), end
    for start in text.past("over", at):  # "over 2000" is an amount
        yield from ((During(period), end) for period, end in _relative(text, start))
    # "In 90 days" looks back only after a "not". Otherwise it may look ahead.
    for start in text.past("lapse", at):
        if any(text.said_before(part, at) for part in ("did_not", "none", "has_not")):
            yield from ((During(period), end) for period, end in _until_today(text, start))
    for start in text.past("range_from", at):
        for period, end in (*_range(text, start), *_days_of_a_month(text, start)):
            yield During(period), end
    # "3 May 2025 to 9 May 2025" needs no "from".
    if any(_days(text, at)) and not (at and text.past("range_from", at - 1)):
        yield from ((During(period), end) for period, end in _range(text, at))


def ages(text: Text, at: int) -> Periods:
    """The time that has passed in "older than 30 days" and "more than two weeks old"."""
    for start in text.past("older_than", at):
        yield from _until_today(text, start)
    for start in (end for op, end in text.means("compare", at) if op == "gt"):
        for period, after in _until_today(text, start):
            yield from ((period, end) for end in text.past("old", after))


def _until_today(text: Text, at: int) -> Periods:
    for count, middle in (*text.whole_numbers(at), *((1, end) for end in text.past("any", at))):
        for unit, end in text.means("unit", middle):
            if "_" not in unit:
                yield Period.model_validate({"unit": unit, "count": count, "rolling": True}), end


def _may_start(word: str) -> bool:
    """A period is looked for at nearly every word, and this rules out most of them at once."""
    return word[:1].isdigit() or word in _first_words()


@cache
def _first_words() -> frozenset[str]:
    return frozenset().union(*periods.vocabulary_of("en").first_words.values())


def _relative(text: Text, at: int) -> Periods:
    """ "The next 7 days" may start today or tomorrow. Only what falls due is taken to start tomorrow."""
    is_due = any(is_a("due_date", text.word(before)) for before in range(at))
    for period, end in text.periods.relative(at):
        if is_due or not (period.rolling and period.offset):
            yield period, end


def _named(text: Text, at: int) -> Periods:
    yield from text.periods.named(at)
    if text.word(at) == "last" and text.past("month", at + 1):
        yield from ((period, end) for period, end in text.periods.named(at + 1) if end == at + 2)
    for day, end in _days(text, at):
        if 1000 <= day.year < 3000:
            yield Period(start=day.isoformat(), end=day.isoformat()), end


def _days(text: Text, at: int) -> Iterator[tuple[date, int]]:
    if text.word(at)[:1].isdigit() and (typed := typed_date(text.word(at), text.tag)) and typed.is_sure:
        yield typed.days[0], at + 1
    for month_at, day_at in ((at, at + 1), (at + 1, at)):
        for month, _ in text.means("month", month_at):
            ordinal = _ORDINAL.fullmatch(text.word(day_at))
            for start in text.maybe("date_glue", at + 2):
                if ordinal and (year := text.periods.year(start)):
                    with suppress(ValueError):
                        yield date(year, int(month), int(ordinal[1])), start + 1


def _range(text: Text, at: int) -> Periods:
    """In "January to March 2024" the first end takes its year from the second."""
    for first, middle in _named(text, at):
        for start in text.past("range_to", middle):
            if text.word(middle) == "and" and text.word(at - 1) != "between":
                continue
            for last, end in _named(text, start):
                opening, closing = _dates(text, first, last.year), _dates(text, last, None)
                if opening and closing and opening[0] <= closing[0]:
                    yield Period(start=opening[0], end=closing[1]), end
                # With no year, they are the last such months.
                months = [
                    each.number or 0 for each in (first, last) if each.unit == "month" and not each.year
                ]
                if months[1:] and months[0] < months[1]:
                    yield last.model_copy(update={"count": months[1] - months[0] + 1}), end


def _days_of_a_month(text: Text, at: int) -> Periods:
    """In "16 to 23 May 2024" and "April 5 to May 12, 2024" the first day takes what it lacks from the last."""
    months = [(month, at + 1, at + 2) for month, _ in text.means("month", at)]
    months += [(month, at, at + 2) for month, _ in text.means("month", at + 1)]
    for month, day_at, middle in months or [("", at, at + 1)]:
        ordinal = _ORDINAL.fullmatch(text.word(day_at))
        for last, end in (found for start in text.past("range_to", middle) for found in _days(text, start)):
            with suppress(ValueError):
                first = last.replace(month=int(month or last.month), day=int(ordinal[1]) if ordinal else 0)
                if first <= last and (text.word(middle) != "and" or text.word(at - 1) == "between"):
                    yield Period(start=first.isoformat(), end=last.isoformat()), end


def _dates(text: Text, period: Period, default_year: int | None) -> tuple[str, str] | None:
    """The first and the last day."""
    if period.start and period.end:
        return period.start, period.end
    year = period.year or default_year
    if not year or period.unit not in ("month", "quarter", "year"):
        return None
    span = period_bounds(period.model_copy(update={"year": year}), date(year, 1, 1), text.periods.calendar)
    assert span.start and span.end
    return span.start.isoformat(), (span.end - timedelta(days=1)).isoformat()


def with_years(text: Text, today: date) -> str:
    """The question, with a year after each day that has none: "since October 1" is the last such day.

    What falls due may lie ahead, so there it is the nearest such day.
    """
    question, places = text.question, range(len(text.tokens))
    if not any(_ORDINAL.fullmatch(text.word(at)) for at in places) or any(map(text.periods.year, places)):
        return question
    latest = today + timedelta(days=182 * any(is_a("due_date", text.word(at)) for at in places))
    for at in reversed(places):
        for month_at, day_at in ((at, at + 1), (at + 1, at)):
            day = _ORDINAL.fullmatch(text.word(day_at))
            # In "top 5 May" the number is no day.
            is_dated = bool(text.past("range_to", at + 2) and _day_follows(text, at + 3)) or any(
                at in text.past(part, start) for part in ("when", "range_to") for start in range(at)
            )
            number = int(day[1]) if day and is_dated else 0
            for month, _ in text.means("month", month_at) if number else ():
                year = latest.year - ((int(month), number) > (latest.month, latest.day))
                end = text.tokens[at + 1].end
                question = f"{question[:end]} {year}{question[end:]}"
    return question


def _day_follows(text: Text, at: int) -> bool:
    return any(
        text.past("month", m) and _ORDINAL.fullmatch(text.word(d)) for m, d in ((at, at + 1), (at + 1, at))
    )
