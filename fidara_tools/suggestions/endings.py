"""Ways in which a half-typed question could go on. They are guesses, for the direct planner to try."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, zip_longest

from fidara_core.catalogue import Catalogue, Table
from fidara_core.text import fold
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import is_amount
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.syntax import Term, Unreadable
from fidara_tools.planning.direct.text import Text
from fidara_tools.suggestions.topics import (
    Breakdown,
    Topic,
    amounts,
    breakdowns,
    main_tables,
    many,
    of_count,
    of_metric,
    one,
)
from fidara_tools.suggestions.vocabulary import GRAINS, OPENINGS, PERIODS, Phrase, phrases_starting

LONGEST_PHRASE = 5
MOST_STEMS = 8
MOST_FIGURES = 4
GROUPING = ("by", "per", "each")
RANKING = re.compile(r"\b(top|bottom|best|worst)\b", re.IGNORECASE)


@dataclass(frozen=True)
class Stem:
    """The text with its last words made whole. If those are a quality, such as "overdue", it is of `table`."""

    text: str
    table: str = ""


def cuts(typed: str) -> list[tuple[str, str]]:
    """Each way to part the text into what stands and its last few words, the most words first."""
    starts = [word.start() for word in re.finditer(r"\S+", typed)][-LONGEST_PHRASE:]
    return [(typed[:at], typed[at:]) for at in starts]


def in_turn(*lists: Iterable[str]) -> Iterator[str]:
    return (each for some in zip_longest(*lists) for each in some if each)


def terms_in(words: str, catalogue: Catalogue) -> list[Term]:
    """The figures and records that some words name, in their order. The longest name at each place counts."""
    try:
        text = Text(words, lexicon_of(catalogue), "en")
        places = [sorted(text.names(at), key=lambda each: -each[1]) for at in range(len(text.tokens))]
    except Unreadable:
        return []
    terms = (sorted(name.terms, key=lambda t: bool(t.key)) for names in places for name, _ in names[:1])
    return [first for some in terms for first in [t for t in some if _is_subject(t, catalogue)][:1]]


def _is_subject(term: Term, catalogue: Catalogue) -> bool:
    if term.kind == "column" and not term.loose:
        return is_amount(catalogue.tables[term.table].columns[term.columns[0]])
    return term.kind in ("metric", "record")


def stems(typed: str, catalogue: Catalogue) -> list[Stem]:
    """Phrases of the tables that the text is about come first."""
    found: dict[Stem, tuple[float, ...]] = {}
    for head, tail in cuts(typed):
        if not (phrases := [each for each in phrases_starting(tail, catalogue) if _suits(each, head)]):
            continue
        routes = lexicon_of(catalogue).routes
        near = {name for term in terms_in(head, catalogue)[:1] for name in routes.ancestors(term.table)}
        for each in phrases:
            far = bool(near and each.table and each.table not in near and each.kind != "metric")
            order = (len(head), each.key != fold(tail), far, each.rank, len(each.key))
            as_typed = each.words.lower().startswith(tail.lower())
            words = tail + each.words[len(tail) :] if as_typed else each.words
            stem = Stem(head + words, each.table if each.kind == "quality" else "")
            found[stem] = min(order, found.get(stem, order))
    return sorted(found, key=lambda each: found[each])[:MOST_STEMS]


def _suits(phrase: Phrase, head: str) -> bool:
    """The grammar forgives "top 5 customer" and "revenue in web", but nobody would pick them."""
    last = "".join(head.lower().split()[-1:])
    if phrase.kind in ("opening", "change"):
        return not head
    if last in ("only", "without"):
        return phrase.kind == "quality"
    if last in GROUPING:
        return phrase.kind in (("metric",) if RANKING.search(head) else ("record", "column", "metric"))
    if phrase.kind == "record" or (phrase.kind == "column" and phrase.words in GRAINS):
        return last == "and"
    return phrase.kind != "quality" or last != "in"


def endings(stem: Stem, catalogue: Catalogue, *, follows: str = "") -> Iterator[str]:
    """What could come next, likeliest first. `follows` is the table of the chat's last answer."""
    words, terms = stem.text.lower().split(), terms_in(stem.text, catalogue)
    if stem.table and all(each.kind != "record" for each in terms):
        yield many(catalogue.tables[stem.table].label)
    elif not terms and (wanted := OPENINGS.get(re.sub(r"\d+$", "5", " ".join(words)))):
        yield from _subjects(wanted, catalogue)
    elif terms or (follows and words[-1] in GROUPING):
        yield from _clauses(
            stem.text, terms, catalogue.tables[terms[0].table if terms else follows], catalogue
        )


def _subjects(wanted: str, catalogue: Catalogue) -> list[str]:
    topics = _topics(catalogue)
    figures, rows = [each.words for each in topics], [many(each.label) for each in _main_tables(catalogue)]
    first = topics[0] if topics else None
    records = (
        [many(each.words) for each in _above(first.table.name, catalogue) if each.record] if first else []
    )
    party = lexicon_of(catalogue).party
    return {
        "rows": rows,
        "figure": figures,
        "either": list(in_turn(figures, rows)),
        "records": records[:4],
        "people": [many(catalogue.tables[term.table].label) for term in (party.terms if party else ())],
        "ranking": [f"{each} by {figure}" for figure in figures[:2] for each in records[:3]],
    }[wanted]


def _clauses(text: str, terms: list[Term], table: Table, catalogue: Catalogue) -> Iterator[str]:
    words = text.lower().split()
    among = [each.words for each in _above(table.name, catalogue) if each.words != one(table.label)]
    keys = [*among[:2], "month", *among[2:6]]
    figures = [each.words for each in (*_topics(catalogue), *amounts(table))]
    ranks = bool(RANKING.search(text))
    if words[-1] in GROUPING:
        yield from figures if ranks else keys
    elif words[-1] in ("no", "without"):
        tables = catalogue.tables.values()
        yield from (many(t.label) for t in tables if any(key.table == table.name for key in t.foreign_keys))
    elif words[-1] not in ("for", "in", "from", "of", "with", "and", "the"):
        by = [] if set(words) & set(GROUPING) else figures[:3] if ranks else keys[:4]
        yield from in_turn([f"by {each}" for each in by], () if _has_period(text, catalogue) else PERIODS[:4])


def _has_period(words: str, catalogue: Catalogue) -> bool:
    text = Text(words, lexicon_of(catalogue), "en")
    return any(any(during(text, at)) for at in range(len(text.tokens)))


@lru_cache(maxsize=32)
def _topics(catalogue: Catalogue) -> list[Topic]:
    names = dict.fromkeys([*catalogue.key_metrics, *islice(catalogue.metrics, MOST_FIGURES)])
    metrics = [of_metric(catalogue.metrics[name], catalogue) for name in names]
    return (metrics or [topic for table in _main_tables(catalogue) for topic in amounts(table)])[
        :MOST_FIGURES
    ]


@lru_cache(maxsize=256)
def _above(table: str, catalogue: Catalogue) -> list[Breakdown]:
    return breakdowns(of_count(catalogue.tables[table]), catalogue)


_main_tables = lru_cache(maxsize=32)(main_tables)
