"""Finds the keys in a JSON column, so that each can be a column of its own."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, Text, cast, column, select, table

from fidara_sandbox.text_types import type_of_texts

ROWS_SEARCHED, DOCUMENTS_READ, LONGEST_DOCUMENT = 50_000, 1_000, 100_000
DEEPEST = 3
# An object with more keys than this, or with keys unlike field names, is a map: its keys are data.
MOST_KEYS = 50
FIELD_NAME = re.compile(r"[^\W\d][\w -]{0,49}")
Path = tuple[str, ...]


def json_keys(
    connection: Connection, schema: str | None, table_name: str, name: str
) -> dict[Path, dict[str, Any]]:
    """The type of each key that the column's first documents have. Empty unless they are mostly JSON objects."""
    first_rows = select(table(table_name, column(name), schema=schema)).limit(ROWS_SEARCHED).subquery()
    text = cast(first_rows.c[name], Text)
    filled = select(text).where(text.not_in(["", "null", "[]"]))
    if not any(value.lstrip().startswith("{") for value in connection.scalars(filled.limit(5))):
        return {}
    texts = list(connection.scalars(filled.limit(DOCUMENTS_READ)))
    documents = [parsed for parsed in map(_parsed, texts) if isinstance(parsed, dict)]
    if 2 * len(documents) < len(texts):
        return {}
    saw_all = len(texts) < DOCUMENTS_READ
    return {path: _type(path[-1], values, saw_all) for path, values in _scalars(documents, ())}


def _parsed(text: str) -> Any:
    try:
        return json.loads(text) if len(text) <= LONGEST_DOCUMENT else None
    except (ValueError, RecursionError):
        return None


def _scalars(objects: list[dict[str, Any]], above: Path) -> Iterator[tuple[Path, list[Any]]]:
    by_key = defaultdict(list)
    for each in objects:
        for key, value in each.items():
            by_key[key].append(value)
    for key in sorted(filter(FIELD_NAME.fullmatch, by_key)) if len(by_key) <= MOST_KEYS else ():
        values = [value for value in by_key[key] if value not in (None, "")]
        if scalars := [value for value in values if not isinstance(value, dict | list)]:
            yield (*above, key), scalars
        elif len(above) + 1 < DEEPEST:
            yield from _scalars([value for value in values if isinstance(value, dict)], (*above, key))


def _type(key: str, values: list[Any], saw_all: bool) -> dict[str, Any]:
    kinds = set(map(type, values))
    if kinds == {bool}:
        return {"type": "boolean"}
    if kinds <= {int, float}:
        # A document that was not read may hold a fraction.
        return {"type": "integer" if kinds == {int} and saw_all else "number"}
    return type_of_texts(key, {str(value) for value in values})
