"""Columns whose names say that they refer to another table, where the app declares no key."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

from fidara_core.catalogue import Catalogue, Column, ForeignKey, Table
from fidara_core.ir import parent_path
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.words import words

_KEY_WORDS = ("id", "key", "code", "no", "number", "name")
_KEY_TYPES = ("integer", "string")


@lru_cache(maxsize=32)
def likely_keys(catalogue: Catalogue) -> Mapping[str, tuple[ForeignKey, ...]]:
    """By table. `port` and `home_port_id` may refer to `ports`, and `pid` to the one table whose key is `pid`."""
    known_as: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for table in catalogue.tables.values():
        if len(table.primary_key) == 1 and table.columns[table.primary_key[0]].type in _KEY_TYPES:
            for name in (table.name, *table.primary_key):
                known_as[_stem(name)].add(table.name)
    return {
        table.name: tuple(
            ForeignKey((column.name,), parent.name, parent.primary_key)
            for column in visible_columns(table)
            if (parent := _parent(catalogue, table, column, known_as))
        )
        for table in catalogue.tables.values()
    }


@lru_cache(maxsize=32)
def with_likely_keys(catalogue: Catalogue) -> Catalogue:
    """The catalogue as if those keys were declared. It serves to find joins, and no plan is checked against it."""
    likely = likely_keys(catalogue)
    tables = {n: replace(t, foreign_keys=t.foreign_keys + likely[n]) for n, t in catalogue.tables.items()}
    return replace(catalogue, tables=tables)


def _parent(
    catalogue: Catalogue, table: Table, column: Column, known_as: Mapping[tuple[str, ...], set[str]]
) -> Table | None:
    taken = [
        table.primary_key,
        table.name_columns,
        *((n,) for key in table.foreign_keys for n in key.columns),
    ]
    if column.type not in _KEY_TYPES or column.values or column.formula or (column.name,) in taken:
        return None
    stem = _stem(column.name)
    # Only an id may have a word before it: `review_count` and `max_user` are figures.
    starts = range(len(stem) if words(column.name)[-1:] == ["id"] else min(len(stem), 1))
    found = next((known_as[stem[start:]] for start in starts if stem[start:] in known_as), set())
    if len(found) != 1:
        return None
    parent = catalogue.tables[next(iter(found))]
    # `port_name` holds no id.
    suffix = words(column.name)[len(stem) :]
    if suffix not in ([], ["id"], words(parent.primary_key[0])[-1:]):
        return None
    return parent if parent_path(catalogue, table.name, parent.name) is None else None


def _stem(name: str) -> tuple[str, ...]:
    said = words(name)
    return tuple(said[:-1] if said and said[-1] in _KEY_WORDS else said)
