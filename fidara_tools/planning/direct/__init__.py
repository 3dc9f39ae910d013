"""The direct planner: everyday questions read by a grammar, with no model.

question -> tokens (text) -> readings (grammar) -> a plan for each (writer) -> the only one, or None
"""

from datetime import date

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Period, Plan, check
from fidara_tools.planning.direct.languages import UnknownWords
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.readings import readings_of
from fidara_tools.planning.direct.syntax import Ambiguous, Unreadable
from fidara_tools.planning.direct.text import Text
from fidara_tools.planning.direct.unknown import unknown_places

__all__ = ["read_period", "read_question", "read_unchecked", "unknown_words"]


def read_question(
    question: str, catalogue: Catalogue, *, today: date, locale: str | None = "en"
) -> Plan | None:
    """The question's plan, if every word is accounted for, one reading is left and that plan is valid."""
    try:
        if plan := read_unchecked(question, catalogue, locale):
            check(plan, catalogue, today=today)
    except PlanError:
        return None
    return plan


def read_unchecked(question: str, catalogue: Catalogue, locale: str | None) -> Plan | None:
    """Like `read_question`, without checking the plan. For a caller who runs the plan next, which checks it."""
    try:
        return _only_plan(Text(question, lexicon_of(catalogue), locale))
    except (Unreadable, Ambiguous, PlanError):
        return None


def read_period(words: str, catalogue: Catalogue, locale: str | None) -> Period | None:
    """The period that words such as "in March 2025" name, if they say nothing else."""
    try:
        text = Text(words, lexicon_of(catalogue), locale)
        found = [when for when, end in during(text, 0) if end == len(text.tokens)]
    except Unreadable:
        return None
    agreed = found and all(when == found[0] and when.op == "in_period" and not when.closing for when in found)
    return found[0].period if agreed else None


def unknown_words(question: str, catalogue: Catalogue, locale: str | None) -> list[str]:
    """The question's words that mean nothing to the direct planner, as typed. Neighbours come as one phrase.

    The list is empty where every word is known, and only their order or their meaning is in doubt.
    """
    try:
        text = Text(question, lexicon_of(catalogue), locale)
        places = unknown_places(text)
    except UnknownWords as unknown:
        return unknown.words
    except Unreadable:
        return []
    phrases: list[str] = []
    for at in places:
        before = [phrases.pop()] if at - 1 in places else []
        phrases.append(" ".join([*before, text.tokens[at].typed]))
    return list(dict.fromkeys(phrases))


def _only_plan(text: Text) -> Plan:
    first, *others = readings_of(text)
    if others:
        raise Ambiguous
    return first.plan
