"""The questions that work and come closest to one that did not."""

import re
from collections.abc import Iterator
from datetime import date
from itertools import islice

from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import Plan
from fidara_tools.planning.direct import read_period, read_question
from fidara_tools.planning.words import holds, names_of, words
from fidara_tools.suggestions.offers import Slot, by_kind, readable, top_five
from fidara_tools.suggestions.topics import Topic, breakdowns, many, of_count, of_metric, spoken

NEAREST = 3
MOST_WORDS = 24
LONGEST_PERIOD = 5
# A question can be cut before one of these, and still be a question.
_CLAUSE = re.compile(
    r" (?=(?:by|per|for|in|with|without|from|that|which|who|where|and|vs|versus|compared|as|last|this|since) )|,"
)


def nearest_questions(question: str, catalogue: Catalogue, today: date) -> list[str]:
    """Questions that code can answer, about what this one names. There are none if it names nothing known."""
    said = " ".join(question.rstrip("?!. ").split()[:MOST_WORDS])
    return list(islice(readable(_slots(said, catalogue, today), catalogue, today), NEAREST))


def _slots(question: str, catalogue: Catalogue, today: date) -> Iterator[Slot]:
    said = words(question)
    yield (each for each in _shortened(question) if _is_sure(read_question(each, catalogue, today=today)))
    tables = [table for table in catalogue.tables.values() if _place(said, names_of(table))]
    tables.sort(key=lambda table: _place(said, names_of(table)))
    when = _period(question, catalogue)
    # "Net revenue" names "revenue" too, so the longest name wins.
    metrics = [each for each in catalogue.metrics.values() if _place(said, names_of(each))]
    metrics.sort(key=lambda each: _place(said, names_of(each)))
    for metric in metrics[:1]:
        yield from _of_topic(of_metric(metric, catalogue), said, when, catalogue)
    for table in tables[:2]:
        yield from _of_table(table, said, when, catalogue)


def _shortened(question: str) -> Iterator[str]:
    """The question without one of its clauses, or without all from one on. The longest comes first."""
    first, *rest = _CLAUSE.split(question)
    cuts = [[*rest[:at], *rest[end:]] for at in range(len(rest)) for end in {at + 1, len(rest)}]
    yield from sorted({" ".join([first, *map(str.strip, cut)]) for cut in cuts}, key=lambda s: (-len(s), s))


def _is_sure(plan: Plan | None) -> bool:
    """A typed name may match no record."""
    return bool(plan and all(each.op not in ("named", "not_named") for each in plan.conditions()))


def _place(said: list[str], names: tuple[str, ...]) -> tuple[int, ...]:
    """Sorts the longest name first, and then the earliest. It is empty where no name is said."""
    found = [phrase for phrase in map(words, names) if holds(said, phrase)]
    return min(((-len(phrase), said.index(phrase[0])) for phrase in found), default=())


def _period(question: str, catalogue: Catalogue) -> str:
    typed = question.split()
    runs = (
        " ".join(typed[at : at + length])
        for length in range(LONGEST_PERIOD, 1, -1)
        for at in range(len(typed) - length + 1)
    )
    return next((run for run in runs if read_period(run, catalogue, "en")), "")


def _of_topic(topic: Topic, said: list[str], when: str, catalogue: Catalogue) -> Iterator[Slot]:
    among = breakdowns(topic, catalogue)
    named = [each for each in among if holds(said, words(each.words))]
    for slot in (by_kind, top_five):
        yield [*slot(topic, named, when), *slot(topic, named)]
    yield [f"{topic.words} {when or 'last month'}", topic.words]
    yield [f"monthly {topic.words} over the last 12 months"]
    for slot in (by_kind, top_five):
        yield [*islice(slot(topic, among, when), 4), *slot(topic, among)]


def _of_table(table: Table, said: list[str], when: str, catalogue: Catalogue) -> Iterator[Slot]:
    rows, count = many(table.label), of_count(table)
    for named in (each for each in table.filters.values() if _place(said, names_of(each))):
        kinds = [f"{spoken(named.label)} {rows}", f"{rows} {spoken(named.label)}"]
        yield from (kinds, [f"how many {kind} are there?" for kind in kinds])
    for name in catalogue.key_metrics[:1]:
        topic = of_metric(catalogue.metrics[name], catalogue)
        own = [each for each in breakdowns(topic, catalogue) if each.source.startswith(f"{table.name}.")]
        yield top_five(topic, own, when)
    yield [f"{count.words} {when}"] if when else [f"how many {rows} are there?"]
    among = sorted(breakdowns(count, catalogue), key=lambda each: not holds(said, words(each.words)))
    yield by_kind(count, among, when)
    yield [f"list the {rows}"]
