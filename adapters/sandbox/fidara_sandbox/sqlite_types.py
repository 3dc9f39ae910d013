"""SQLite enforces no types, so a column's type is settled by what it holds."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from fidara_sandbox.text_types import DATETIME, type_of_texts

Type = dict[str, Any] | None

SAMPLE = 5_000
# A declared type stands if no more than this share of its values belie it. Fidara leaves those out, and says so.
STRAY_SHARE = 0.05


def types_by_content(connection: Connection, table: str, declared: Mapping[str, Type]) -> dict[str, Type]:
    """Each column's declared type where its values bear it out, or else the one that fits them."""
    quote = connection.dialect.identifier_preparer.quote_identifier
    tests = ", ".join(f"MAX(typeof({quote(column)}))" for column in declared)  # text > real > null > integer
    loosest = connection.exec_driver_sql(f"SELECT {tests} FROM {quote(table)}").one()
    found = {}
    for column, storage in zip(declared, loosest, strict=True):
        name = quote(column)
        start = f"CASE WHEN typeof({name}) IN ('text', 'blob') THEN substr({name}, 1, 40) ELSE {name} END"
        sample = f"SELECT {start} FROM {quote(table)} WHERE {name} IS NOT NULL LIMIT {SAMPLE}"
        values = list(connection.exec_driver_sql(sample).scalars())
        found[column] = _fitting(
            column, *_without_strays(values, storage, declared[column]), declared[column]
        )
    return found


def _without_strays(values: list[Any], storage: str | None, declared: Type) -> tuple[set[Any], str | None]:
    """The values that settle the type, and the loosest way in which they are stored."""
    wanted = declared["type"] if declared else "number"
    filled = [value for value in values if not isinstance(value, str) or value.strip()]
    if storage != "text" or wanted == "string":
        return set(filled), storage
    # A date column may hold unix times, which are numbers like any other.
    is_date = wanted in ("date", "datetime") and any(isinstance(value, str) for value in filled)
    fit = [v for v in filled if (DATETIME.fullmatch(str(v)) if is_date else not isinstance(v, str))]
    if len(filled) - len(fit) > STRAY_SHARE * len(filled):
        return set(filled), storage
    return set(fit), storage if is_date else "real" if float in map(type, fit) else "integer"


def _fitting(name: str, values: set[Any], storage: str | None, declared: Type) -> Type:
    if not values:
        return declared
    if any(isinstance(value, bytes) for value in values):
        return None
    wanted = declared["type"] if declared else None
    if storage == "text":
        found = type_of_texts(name, set(map(str, values)))
        return declared if (found["type"], wanted) == ("date", "datetime") else found
    if wanted == "boolean" and values <= {0, 1}:
        return declared
    if declared and "scale" in declared and all(round(v, declared["scale"]) == round(v, 9) for v in values):
        return declared
    return {"type": "number" if storage == "real" or wanted in ("number", "decimal") else "integer"}
