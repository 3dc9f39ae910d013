"""Finds the metrics, filters, tables and columns that a phrase names, among those that this user has."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, Filter, Metric, Table
from fidara_core.text import fold, singular

Thing = Metric | Filter | Table | Column
# A word that is both a metric and a column means the metric.
PRECEDENCE = (Metric, Filter, Table, Column)
FILLERS = frozenset(
    {"a", "an", "the", "our", "my", "term", "word", "considered", "counted", "as", "can", "of", "for"}
)
KINDS = frozenset({"metric", "filter", "figure", "column", "field", "table"})


@dataclass(frozen=True)
class Entry:
    thing: Thing
    table: Table


def look_up(phrase: str, catalogue: Catalogue) -> list[Entry]:
    """Several entries share a word where several tables do, as with "open" orders and invoices."""
    entries, key = _entries(catalogue), _key(phrase)
    found = entries.get(key) or (entries.get(key[:-1], []) if key and key[-1] in KINDS else [])
    kind = next((kind for kind in PRECEDENCE if any(isinstance(each.thing, kind) for each in found)), Metric)
    return [each for each in found if isinstance(each.thing, kind)]


def _key(phrase: str) -> tuple[str, ...]:
    words = re.findall(r"[^\W_]+", re.sub(r"\bcounts? as\b", "", fold(phrase)).replace("%", " percent"))
    return tuple(singular(word) for word in words if word not in FILLERS)


@lru_cache(maxsize=32)
def _entries(catalogue: Catalogue) -> dict[tuple[str, ...], list[Entry]]:
    entries: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    for entry, phrases in _phrases(catalogue):
        for key in filter(None, set(map(_key, phrases))):
            entries[key].append(entry)
    return dict(entries)


def _phrases(catalogue: Catalogue) -> Iterator[tuple[Entry, list[str]]]:
    for metric in catalogue.metrics.values():
        yield Entry(metric, catalogue.tables[metric.table]), _names(metric)
    for table in catalogue.tables.values():
        nouns = _names(table)
        yield Entry(table, table), nouns
        parts: list[Filter | Column] = [*table.filters.values()]
        parts += [column for column in table.columns.values() if not column.hidden]
        for part in parts:
            names = _names(part)
            pairs = [
                text for name in names for noun in nouns for text in (f"{name} {noun}", f"{noun} {name}")
            ]
            options = part.values.options if isinstance(part, Column) and part.values else ()
            yield Entry(part, table), [*names, *pairs, *(option.label for option in options)]


def _names(thing: Thing) -> list[str]:
    return [thing.name, thing.label, *thing.synonyms]
