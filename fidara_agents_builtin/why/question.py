"""Reads "why did margin fall last year" as a figure's plan, a direction and the periods to compare."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from fidara_agents_builtin.why.periods import with_years
from fidara_core import Context
from fidara_core.ir import Period, Plan
from fidara_core.text import read_yaml
from fidara_tools.offered import in_english
from fidara_tools.periods import Vocabulary, Words
from fidara_tools.planning import read_period, read_question, talk_in_english

ENGLISH = Vocabulary(read_yaml(Path(__file__).with_name("english.yaml"), as_text=True))
MOST_WORDS = 40
Direction = Literal["up", "down", "either"]


@dataclass(frozen=True)
class Asked:
    """A question about a change. With no `plan`, it is about the answer before it."""

    plan: Plan | None = None
    direction: Direction = "either"
    after: Period | None = None
    before: Period | None = None
    year_before: bool = False


def is_a(part: str, name: str) -> bool:
    """Whether a table's or a column's name is, or ends with, one of the vocabulary's words for this part."""
    words = tuple(name.lower().replace("_", " ").split())
    return words in ENGLISH.parts[part] or words[-1:] in ENGLISH.parts[part]


def read_why(question: str, context: Context) -> Asked | None:
    """None unless every word is accounted for, in one way only."""
    locale = context.user.locale
    question = talk_in_english(in_english(question, context.data.catalogue, locale), locale)
    typed = question.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").strip(" ?!.").split()
    words = _words(typed)
    starts = [end for at in words.maybe("lead", 0) for end in words.past("why", at)]
    rest = typed[max(starts) :] if starts else None
    if (
        rest is None
        and (ends := words.past("explain", 0))
        and any(words.past("direction", at) for at in range(len(typed)))
    ):
        rest = typed[max(ends) :]
    if rest is None or len(typed) > MOST_WORDS:
        return None
    found = [
        replace(asked, direction=direction)
        for figure, direction in _without_direction(rest)
        for asked in _with_periods(figure, context)
    ]
    return found[0] if found and all(each == found[0] for each in found) else None


def _words(typed: list[str]) -> Words:
    return Words([word.lower().strip(",.") for word in typed], ENGLISH)


def _is_only(part: str, typed: list[str]) -> bool:
    return len(typed) in _words(typed).past(part, 0)


def _trimmed(typed: list[str]) -> list[str]:
    """Without its opening "did the" or "is it". The "this" of "this year" stays."""
    while typed and _is_only("filler", typed[:1]) and not _is_only("pronoun", typed[:1]):
        typed = typed[1:]
    return typed


def _without_direction(typed: list[str]) -> Iterator[tuple[list[str], Direction]]:
    """A name may hold a word such as "Rose", so each place is tried."""
    typed = _trimmed(typed)
    words = _words(typed)
    if not typed or _is_only("pronoun", typed):
        yield [], "either"
    for start in range(len(typed)):
        for at in words.maybe("degree", start):
            for direction, end in words.means("direction", at):
                head = [] if _is_only("pronoun", typed[:start]) else typed[:start]
                tail = typed[max(words.maybe("degree", end)) :]
                if not head and _is_only("of", tail[:1]):  # "the fall in margin"
                    tail = _trimmed(tail[1:])
                yield (
                    [*head, *tail],
                    "up" if direction == "up" else "down" if direction == "down" else "either",
                )


def _with_periods(typed: list[str], context: Context) -> list[Asked]:
    """ "From 2024 to 2025" names the two sides of a change, where any other question would mean one span."""
    words, places = _words(typed), range(len(typed))
    today, calendar = context.today, context.data.catalogue.calendar
    sides = [
        replace(asked, before=earlier, after=later)
        for at in places
        for start in words.past("from", at)
        for middle in places[start:]
        for end in words.past("to", middle)
        if (before := _period(typed[start:middle], context)) and (after := _period(typed[end:], context))
        for later, earlier in [with_years(after, before, today, calendar, in_order=True)]
        for asked in _figure(typed[:at], context)
    ]
    compared = [
        replace(asked, before=before, year_before=_is_only("year_before", typed[end:]))
        for at in places
        for start in words.maybe("before_than", at)
        for end in words.past("than", start)
        if (before := _period(typed[end:], context))
        or any(_is_only(part, typed[end:]) for part in ("previous", "year_before"))
        for asked in _figure(typed[:at], context)
    ]
    return sides or compared or _figure(typed, context)


def _period(typed: list[str], context: Context) -> Period | None:
    if not typed or _is_only("year_before", typed) or _is_only("previous", typed):
        return None
    return read_period(" ".join(typed), context.data.catalogue, context.user.locale)


def _figure(typed: list[str], context: Context) -> list[Asked]:
    if not typed:
        return [Asked()]
    typed = [*typed[:-1], typed[-1].rstrip(",")]
    if period := _period(typed, context):
        return [Asked(after=period)]
    catalogue, locale = context.data.catalogue, context.user.locale
    plan = read_question(" ".join(typed), catalogue, today=context.today, locale=locale)
    return [Asked(plan)] if plan else []
