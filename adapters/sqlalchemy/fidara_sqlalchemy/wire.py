"""SQL and values on their way to and from Fidara.

The Django and SQLAlchemy adapters install separately, so each has a copy of this file. A test keeps them equal.
"""

import hashlib
import hmac
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from enum import Enum
from ipaddress import IPv4Address, IPv6Address
from typing import Any
from uuid import UUID

Json = dict[str, Any]
MAX_ROWS = 500_000
TOKEN_SECONDS = 15 * 60
UUID_NOTE = "A UUID, written without its dashes."

_QUOTED = r"""'[^']*'|"[^"]*"|`[^`]*`"""
# Drivers that take %s do not know about quotes: a % is doubled inside them too.
_PLACEHOLDERS = {
    "format": re.compile(r"%%|(?P<mark>%(?:\((?P<name>[^)]+)\))?s)"),
    "qmark": re.compile(rf"{_QUOTED}|(?P<mark>\?)"),
    "dollar": re.compile(rf"{_QUOTED}|(?P<mark>\$(?P<number>[0-9]+))"),
}
_IN_LIST = re.compile(r"\bIN \(\0(::[\w ]+|)(?:, \0\1)+\)")
_POSTGRES_TYPES = {
    Decimal: "numeric",
    UUID: "uuid",
    datetime: "timestamp",
    date: "date",
    time: "time",
    timedelta: "interval",
    IPv4Address: "inet",
    IPv6Address: "inet",
}
_SECRET_NAME = re.compile(
    r"password|passwd|passphrase|credential|(token|secret)s?(?![a-z])|(^|_)(pass|pwd?|salt|t?otp|jwt)(_|$)"
    r"|(api|access|private|secret|session|auth|signing|activation|reset|encryption)_?key"
)


class Refused(Exception):
    """A write that is turned down. The user sees the message, beside the field if one is named."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


@dataclass(frozen=True)
class Sql:
    """A piece of SQL with a NUL in the place of each of its values."""

    text: str
    values: tuple[Any, ...] = ()

    def inside(self, before: str, after: str = ")") -> "Sql":
        return Sql(before + self.text + after, self.values)

    def as_json(self, style: str) -> Json:
        """As a catalogue's `row_filter`."""
        first, *rest = self.text.split("\0")
        mark = {"format": "%s", "qmark": "?", "dollar": "${}"}[style]
        sql = first + "".join(mark.format(number) + text for number, text in enumerate(rest, 1))
        return {"sql": sql, "params": list(self.values)}


def joined(separator: str, pieces: Iterable[Sql]) -> Sql:
    listed = list(pieces)
    values = tuple(value for piece in listed for value in piece.values)
    return Sql(separator.join(piece.text for piece in listed), values)


def from_driver(text: str, params: Sequence[Any] | Mapping[str, Any], style: str, db_type: str) -> Sql:
    """Turns what an ORM would hand its driver into SQL whose values are JSON scalars.

    >>> from_driver("n %% 2 = %s AND day = %s", [1, date(2026, 1, 31)], "format", "sqlite").as_json("qmark")
    {'sql': 'n % 2 = ? AND day = ?', 'params': [1, '2026-01-31']}
    """
    values: list[Any] = []

    def replace(found: re.Match[str]) -> str:
        if not found["mark"]:
            return "%" if found[0] == "%%" else found[0]
        if isinstance(params, Mapping):
            values.append(params[found["name"]])
        else:
            values.append(params[int(found["number"]) - 1 if style == "dollar" else len(values)])
        return "\0"

    text = _PLACEHOLDERS[style].sub(replace, text)
    # A set's order differs between processes, and Fidara would take that for a change of access.
    for found in _IN_LIST.finditer(text):
        start = text.count("\0", 0, found.start())
        end = start + found[0].count("\0")
        values[start:end] = sorted(values[start:end], key=repr)
    first, *rest = text.split("\0")
    bound = (_bound(value, db_type).inside("", after) for value, after in zip(values, rest, strict=True))
    return joined("", bound).inside(first, "")


def _bound(value: Any, db_type: str) -> Sql:
    if isinstance(value, Enum):
        value = value.value
    if value is None:
        return Sql("NULL")
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return Sql("\0", (value,))
    if db_type == "postgresql":
        return _bound_in_postgres(value)
    if isinstance(value, Decimal) and db_type != "sqlite":
        # MySQL compares a number with text as floats.
        return Sql("CAST(\0 AS DECIMAL(65, 30))", (as_text(value),))
    if isinstance(value, Decimal | UUID | date | time):
        return Sql("\0", (as_text(value),))
    raise TypeError(f"A scope cannot hold a value of the type {type(value).__name__}.")


def _bound_in_postgres(value: Any) -> Sql:
    if isinstance(value, list):
        items = joined(", ", (_bound(item, "postgresql") for item in value))
        return items.inside("(ARRAY[", "])") if value else Sql("'{}'")
    kind = next((name for each, name in _POSTGRES_TYPES.items() if isinstance(value, each)), None)
    if isinstance(value, datetime) and value.tzinfo:
        kind = "timestamptz"
    elif type(value).__name__ in ("Json", "Jsonb"):
        # The wrappers of psycopg 3 and 2.
        document = value.obj if hasattr(value, "obj") else value.adapted
        kind, value = "jsonb", (value.dumps or json.dumps)(document)
    if kind is None:
        raise TypeError(f"A scope cannot hold a value of the type {type(value).__name__}.")
    # asyncpg binds text only to a parameter whose type is text.
    return Sql(f"CAST(CAST(\0 AS text) AS {kind})", (as_text(value),))


def as_text(value: object) -> str:
    """A value that JSON has no type for, with nothing lost."""
    if isinstance(value, Decimal):
        return format(value, "f")
    if isinstance(value, timedelta):
        return f"{value.days} days {value.seconds} seconds {value.microseconds} microseconds"
    if isinstance(value, bytes | memoryview):
        return bytes(value).decode(errors="replace")
    return str(value)


def select_of(request: Json) -> tuple[str, list[Any]]:
    """The query webhook's SQL and values. A second statement could end the read-only transaction."""
    query, params = request.get("query"), request.get("params") or []
    if request.get("language") != "sql" or not isinstance(query, str) or not isinstance(params, list):
        raise ValueError("Only SQL with a list of parameters is accepted.")
    if not re.match(r"(?i)[\s(]*(SELECT|WITH)\b", query) or ";" in re.sub(_QUOTED, "", query):
        raise ValueError("Only a single SELECT is accepted.")
    return query, params


def rows_reply(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> Json:
    """The query webhook's reply, from up to one row more than `MAX_ROWS`."""
    records = [dict(zip(names, map(_cell, row), strict=True)) for row in rows[:MAX_ROWS]]
    return {"rows": records, "truncated": len(rows) > MAX_ROWS, "error": None}


def _cell(value: object) -> object:
    is_json = isinstance(value, str | int | None) or (isinstance(value, float) and math.isfinite(value))
    return value if is_json else as_text(value)


def secret_matches(given: str | None, secret: str) -> bool:
    return bool(secret) and hmac.compare_digest((given or "").encode(), secret.encode())


def is_secret(table: str, column: str) -> bool:
    """Whether a text column's name says that it holds a password, a token or the like."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", column).lower()
    if name in ("key", "value", "code", "hash", "digest", "id"):
        name = f"{table.lower()}_{name}"
    return bool(_SECRET_NAME.search(name))


def json_column(column: str, path: Sequence[str], kind: str) -> Json:
    """The catalogue's entry for one key of a JSON column."""
    steps = [int(step) if step.isdecimal() else step for step in path]
    return {"name": "_".join([column, *path]), "type": kind, "json": {"column": column, "path": steps}}


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()
