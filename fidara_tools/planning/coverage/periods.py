"""The periods that a question names in words, and whether a plan has each."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from typing import cast

from fidara_core.catalogue import Calendar
from fidara_core.ir import Period, PeriodUnit, period_bounds
from fidara_tools.periods import PeriodReader, month_numbers
from fidara_tools.planning.coverage.contents import Contents
from fidara_tools.planning.coverage.languages import unaccented, words_in

# "As of today" and "the last month of the season" name no period for the plan.
_UP_TO = re.compile(r"\b(?:as of|to|until|from|bis|stand|a|hasta|ate|حتى) $|\bd'$", re.I)
_OF_ANOTHER = re.compile(
    r" (?:of|in which|that|des jahres|de l'annee|d(?:el|o) ano|من|(?:de )?\d{4})\b", re.I
)
_COMPARING = re.compile(
    r"compar|\b(?:than|vs|versus|against|growth|change|previous|prior)\b|vergleich|gegenuber|wachstum"
    r"|par rapport|croissance|frente a|respecto|cres?cimi?ento|em relacao|مقارن|مقابل|نمو",
    re.I,
)
_EXCLUDING = re.compile(
    r"\b(?:exclu[dyi]\w+|not includ\w+|except\w?|without|before|ohne|auser|vor|sans|sauf|hors|avant"
    r"|sin|antes|sem|exceto|باستثناء|بدون|قبل)\b[^.?]{0,20}$",
    re.I,
)
_DAYS_IN = {"day": 1, "week": 7, "month": 30.4, "quarter": 91.3, "year": 365.25}
_DAY = r"((\d\d?)(?:st|nd|rd|th|er)?)\b"
# Month names that are everyday words too count only beside a number or a preposition.
_ALSO_WORDS = frozenset(("may", "mars", "marco"))
_BEFORE_A_MONTH = (
    "in",
    "im",
    "en",
    "of",
    "for",
    "since",
    "from",
    "until",
    "last",
    "de",
    "depuis",
    "em",
    "desde",
)
_DATE_CONTEXT = "(?:" + "".join(rf"(?<=\b{word} )|" for word in _BEFORE_A_MONTH) + r"(?<=\d )|(?=\w+ \d))"


@dataclass(frozen=True)
class Mention:
    """A period that a question names, with its own `text` and the question's text on either side."""

    period: Period
    before: str
    text: str
    after: str


def period_named(text: str, calendar: Calendar) -> Period | None:
    """The period that the whole of a text names, such as "last month"."""
    for period, start, end in mentioned_periods(text, calendar):
        if text[:start].casefold() in ("", "the ") and end == len(text):
            return period
    return None


def mentioned_periods(text: str, calendar: Calendar) -> Iterator[tuple[Period, int, int]]:
    """Each period that a text names, with the places where its words start and end."""
    tokens, words = words_in(text, "en")
    reader = PeriodReader(words, calendar)
    for period, first, end in words.scan(lambda at: chain(reader.relative(at), reader.named(at))):
        yield period, tokens[first].start(), tokens[end - 1].end()


def missing_periods(question: str, tag: str, contents: Contents, *, is_now: bool) -> Iterator[str]:
    """A plan that `is_now` reads today's state, and so needs no period for "today"."""
    (tokens, words), plain = words_in(question, tag), unaccented(question)
    # Either kind of year or quarter will do in the plan, so the business's calendar plays no part here.
    reader = PeriodReader(words, Calendar())
    missing = []
    for rule in (reader.relative, reader.named):
        for period, first, end in words.scan(rule):
            start, stop = tokens[first + (words.word(first) == "the")].start(), tokens[end - 1].end()
            mention = Mention(period, plain[:start], plain[start:stop], plain[stop:])
            if is_now and period == Period(unit="day", offset=0):
                continue
            if not (_has_recent if rule == reader.relative else _has_named)(contents, mention):
                missing.append(question[start:stop])
    months = list(named_months(question, tag))
    # "January to December" is the whole year, and "December 31" may be its last day.
    any_edge = len(months) > 1 or any(days_at_edges(question, tag, contents))
    missing += [text for text, month in months if not _has_month(contents, month, any_edge)]
    # The song "Yesterday" and the customer "April Jones" are in the plan as names.
    return (text for text in missing if not _in_texts(contents, text))


def named_months(question: str, tag: str) -> Iterator[tuple[str, int]]:
    """Only full names count: Jan and Mar are people too."""
    plain = unaccented(question)
    for accented, number in month_numbers(tag, "en", short=False).items():
        name = unaccented(accented)
        context = _DATE_CONTEXT if name in _ALSO_WORDS else ""
        if match := re.search(rf"\b{context}[لبو]?{re.escape(name)}\b", plain):
            yield question[match.start() : match.end()], number


def days_at_edges(question: str, tag: str, contents: Contents) -> Iterator[str]:
    """Each day of a month, as in "December 31st", on which one of the plan's periods starts or ends."""
    edges = {(day.month, day.day) for day in contents.edge_days()}
    for name, month in named_months(question, tag):
        name, plain = re.escape(unaccented(name)), unaccented(question)
        for match in re.finditer(rf"\b{name} (?:the )?{_DAY}|\b{_DAY}\.? (?:of |de )?{name}\b", plain):
            if (month, int(match[2] or match[4])) in edges:
                yield match[1] or match[3]


def _has_recent(contents: Contents, mention: Mention) -> bool:
    period, question = mention.period, mention.before + mention.text + mention.after
    unit = str(period.unit).removeprefix("fiscal_")
    if period.count > 1 or (period.rolling and period.offset):
        # A number that is not in the plan at all is reported as a figure.
        return Decimal(period.count) not in contents.numbers or _has_run(contents, period.count, unit)
    is_phrase = " " in mention.text
    if unit == "day" and (is_phrase or (period.offset >= 0 and _UP_TO.search(mention.before))):
        return True  # "next day delivery"
    if is_phrase and not period.to_date and _OF_ANOTHER.match(mention.after):
        return True
    offset = -1 if period.rolling else period.offset
    # A period that is left out, or that others are counted from, is no period of the plan.
    anchors = bool(_EXCLUDING.search(mention.before)) or bool(re.search(r"\d", question) and offset == 0)
    return _has_relative(contents, unit, offset, anchors, bool(_COMPARING.search(question)))


def _has_named(contents: Contents, mention: Mention) -> bool:
    """A calendar year is checked as a figure, and a month by its name."""
    period, unit = mention.period, str(mention.period.unit)
    year = Decimal(period.year or 0)
    if unit.startswith("fiscal") and year not in contents.numbers and year % 100 not in contents.literals:
        return False
    # With no year, "the first quarter" and "the second half" may be those of a game.
    if not unit.endswith("quarter") or not (period.year or re.match(r"[qt]\d", mention.text)):
        return True
    last = period.number or 0
    return all(_has_quarter(contents, last - back) for back in range(period.count))


def _has_relative(contents: Contents, unit: str, offset: int, anchors: bool, comparing: bool) -> bool:
    if contents.uses_today or (anchors and any(_is_relative(period) for period in contents.periods)):
        return True
    if offset == -1 and comparing and any(e.along or e.order for e in contents.derived):
        return True  # each row is set against the one before
    units = [unit, f"fiscal_{unit}"] if unit in ("quarter", "year") else [unit]
    for name in units:
        meant = Period(unit=cast(PeriodUnit, name), offset=offset)
        wanted = period_bounds(meant, contents.today, contents.calendar)
        assert wanted.start and wanted.end
        for period, span in zip(contents.periods, contents.spans, strict=True):
            if span.start == wanted.start or (
                span.end == wanted.end and (period.count > 1 or not span.start)
            ):
                return True
            if span.start and span.end:
                spare = abs((span.end - span.start) - (wanted.end - wanted.start)).days
                if period.rolling and offset == -1 and spare <= 3:
                    return True  # "the past month" may end today
                # "March last year", or "the same month last year", lies inside the year.
                inside = wanted.start <= span.start and span.end <= wanted.end
                if inside and (period.number or period.start or comparing):
                    return True
    return unit == "day" and any(_is_relative(period) and period.rolling for period in contents.periods)


def _has_run(contents: Contents, count: int, unit: str) -> bool:
    """Within one unit, since the current one may count or not. A window may take the place of a period."""
    if contents.uses_today or any(e.along or e.order or e.fn.startswith("add_") for e in contents.derived):
        return True
    lengths = [
        ((span.end or contents.today) - (span.start or contents.today)).days for span in contents.spans
    ]
    return any(abs(abs(days) / _DAYS_IN[unit] - count) <= 1.05 for days in lengths)


def _is_relative(period: Period) -> bool:
    return period.unit is not None and period.year is None


def _has_month(contents: Contents, month: int, any_edge: bool) -> bool:
    if month in contents.numbers_compared_with("month", 12):
        return True
    edges = contents.edge_days() if any_edge else contents.inner_edge_days()
    return Decimal(month) in contents.literals or any(day.month == month for day in edges)


def _has_quarter(contents: Contents, quarter: int) -> bool:
    if any(period.number == quarter and "quarter" in (period.unit or "") for period in contents.periods):
        return True
    if quarter in contents.numbers_compared_with("quarter", 4):
        return True
    by_quarter = any(each.fn.endswith("quarter") for each in contents.derived)
    months = {day.month for day in (contents.edge_days() if by_quarter else contents.inner_edge_days())}
    starts = (1, contents.calendar.fiscal_start_month)
    return Decimal(quarter) in contents.literals or any(
        (m - s) % 12 // 3 + 1 == quarter for m in months for s in starts
    )


def _in_texts(contents: Contents, word: str) -> bool:
    return any(word.casefold() in text.casefold() for text in contents.texts)
