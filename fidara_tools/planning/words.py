"""Words of questions and of a catalogue's names, in one form, so that they can be compared."""

import re
from collections.abc import Iterable
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, Filter, Metric, Table
from fidara_core.text import fold, singular

Named = Table | Column | Filter | Metric

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Scripts without spaces are taken a character at a time.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|\d+|[^\W\d_\u3040-\u30ff\u3400-\u9fff]+")


def words(text: str) -> list[str]:
    """Lower case, with no accents and no English plural endings."""
    return [singular(word) or word for word in _WORD.findall(fold(_CAMEL_HUMP.sub(" ", text)))]


def word_set(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in words(text)}


def names_of(thing: Named) -> tuple[str, ...]:
    return (thing.name, thing.label, *thing.synonyms)


def holds(text: list[str], phrase: list[str]) -> bool:
    """Whether the words of `phrase` stand together in `text`."""
    return bool(phrase) and f" {' '.join(phrase)} " in f" {' '.join(text)} "


@lru_cache(maxsize=32)
def catalogue_words(catalogue: Catalogue) -> frozenset[str]:
    """Those in the names of its tables, columns and metrics."""
    things: list[Named] = [*catalogue.tables.values(), *catalogue.metrics.values()]
    things += [column for table in catalogue.tables.values() for column in table.columns.values()]
    return frozenset(word_set(name for thing in things for name in names_of(thing)))


def is_named(thing: Named, question: str) -> bool:
    return any(holds(words(question), words(name)) for name in names_of(thing))
