"""Orders a large catalogue's tables by how well they fit a question, with no model."""

import math
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, Table
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.words import names_of, word_set

NAME_WEIGHT, COLUMN_WEIGHT, PROSE_WEIGHT = 4.0, 1.0, 0.5
LONGEST_PATH = 4


class TableIndex:
    """A search index of each table's words and its neighbours by foreign key. A rarer word counts for more."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._tables = catalogue.tables
        self._weights: dict[str, dict[str, float]] = defaultdict(dict)
        self._neighbours: dict[str, list[str]] = defaultdict(list)
        for table in catalogue.tables.values():
            self._add(
                table.name, [table.description, *(c.note for c in table.columns.values())], PROSE_WEIGHT
            )
            self._add(
                table.name, (t for c in table.columns.values() for t in _column_texts(c)), COLUMN_WEIGHT
            )
            self._add(
                table.name, (t for each in table.filters.values() for t in names_of(each)), COLUMN_WEIGHT
            )
            self._add_names(table.name, names_of(table))
            for key in table.foreign_keys:
                self._neighbours[table.name].append(key.table)
                self._neighbours[key.table].append(table.name)
        for metric in catalogue.metrics.values():
            self._add_names(metric.table, names_of(metric))

    def _add_names(self, table: str, names: Iterable[str]) -> None:
        """A word says more of `orders` than of `orders_import_log`."""
        for name in names:
            self._add(table, [name], COLUMN_WEIGHT + NAME_WEIGHT / max(len(word_set([name])), 1))

    def _add(self, table: str, texts: Iterable[str], weight: float) -> None:
        for word in word_set(texts):
            self._weights[word][table] = max(weight, self._weights[word].get(table, 0))

    def rank(self, question: str) -> list[str]:
        """Every table, the best first. Among equals, those that many others refer to come first."""
        scores: dict[str, float] = defaultdict(float)
        for word in sorted(word_set([question])):
            holders = self._weights.get(word, {})
            for table, weight in holders.items():
                # Rarity is judged among tables that hold the word as strongly: many refer to `customers`.
                rivals = (
                    sum(other >= weight for other in holders.values())
                    if weight > COLUMN_WEIGHT
                    else len(holders)
                )
                scores[table] += weight * math.log(1 + len(self._tables) / rivals)
        return sorted(self._tables, key=lambda name: (-scores[name], -len(self._neighbours[name])))

    def connect(self, tables: Sequence[str]) -> list[str]:
        """The tables, with those on the shortest key path from each to the ones before it."""
        connected: list[str] = []
        for table in tables:
            connected += [name for name in self._path(table, set(connected)) if name not in connected]
        return connected

    def _path(self, start: str, goals: set[str]) -> list[str]:
        paths, seen = deque([[start]]), {start}
        while paths and goals:
            path = paths.popleft()
            if path[-1] in goals:
                return path
            if len(path) <= LONGEST_PATH:
                fresh = [name for name in dict.fromkeys(self._neighbours[path[-1]]) if name not in seen]
                seen.update(fresh)
                paths.extend([*path, name] for name in fresh)
        return [start]


@lru_cache(maxsize=16)
def index_of(catalogue: Catalogue) -> TableIndex:
    return TableIndex(catalogue)


def rank_columns(table: Table, question: str) -> list[str]:
    """The record's key, name and date first, then by the question's words, then references."""
    asked = word_set([question])
    matches = {c.name: asked & word_set([*_column_texts(c), c.note]) for c in table.columns.values()}
    spread = Counter(word for matched in matches.values() for word in matched)
    own = {*table.primary_key, *table.name_columns, table.primary_date}
    references = {name for key in table.foreign_keys for name in key.columns}

    def place(name: str) -> tuple[bool, float]:
        return name not in own, -sum(1 / spread[word] for word in matches[name]) - 0.3 * (name in references)

    return sorted((column.name for column in visible_columns(table)), key=place)


def _column_texts(column: Column) -> list[str]:
    options = column.values.options if column.values else ()
    return [*names_of(column), *(option.label for option in options)]
