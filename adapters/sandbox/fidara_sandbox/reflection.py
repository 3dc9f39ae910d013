"""Reads a database's tables, types and keys."""

import re
import warnings
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, inspect, sql, types
from sqlalchemy.engine import ObjectKind
from sqlalchemy.exc import DBAPIError, SAWarning

from fidara_sandbox.json_keys import json_keys
from fidara_sandbox.sqlite_types import types_by_content

Entry = dict[str, Any]
# These hold 19.99 as 19.9899997.
SINGLE_PRECISION = {("postgresql", "REAL"), ("mysql", "FLOAT")}
SHORTEST_JSON_COLUMN = 255
# By the name of the type, for those that only one engine has.
OWN_TYPES: dict[str, Entry] = {
    "YEAR": {"type": "integer"},
    "MONEY": {"type": "decimal"},
    "INTERVAL": {"type": "number", "stored": "interval", "unit": "seconds"},
    **{name: {"type": "string"} for name in ("INET", "CIDR", "MACADDR", "MACADDR8", "INET4", "INET6")},
}


@dataclass(frozen=True)
class Key:
    columns: tuple[str, ...]
    table: str
    references: tuple[str, ...]


@dataclass
class Table:
    """`columns` are catalogue entries. `opaque` names those of a type that Fidara cannot use."""

    name: str
    description: str = ""
    columns: dict[str, Entry] = field(default_factory=dict)
    opaque: set[str] = field(default_factory=set)
    primary_key: tuple[str, ...] = ()
    unique: set[frozenset[str]] = field(default_factory=set)
    keys: list[Key] = field(default_factory=list)

    def left_out(self) -> list[str]:
        """The opaque columns, but for JSON columns whose keys are read."""
        return sorted(
            self.opaque - {entry["json"]["column"] for entry in self.columns.values() if "json" in entry}
        )


def reflect(connection: Connection, schema: str | None, views: Collection[str]) -> dict[str, Table]:
    """Every table, even one with no usable column, and the views among `views`. Other views only repeat rows."""
    inspector = inspect(connection)
    names = set(inspector.get_table_names(schema))
    wanted = sorted(names | set(views))
    scope: dict[str, Any] = {"schema": schema, "filter_names": wanted, "kind": ObjectKind.ANY}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", SAWarning)  # of types and indexes that we leave out anyway
        columns = inspector.get_multi_columns(**scope)
        primary_keys = inspector.get_multi_pk_constraint(**scope)
        foreign_keys = inspector.get_multi_foreign_keys(**scope)
        indexes = inspector.get_multi_indexes(**scope, include_auto_indexes=True)
        comments = inspector.get_multi_table_comment(**scope) if connection.dialect.supports_comments else {}

    tables = {}
    for place in sorted(columns, key=lambda place: place[1]):
        table = tables[place[1]] = Table(place[1], (place in comments and comments[place]["text"]) or "")
        kinds = {c["name"]: _declared_type(c["type"], connection.dialect.name) for c in columns[place]}
        if connection.dialect.name == "sqlite":
            kinds = types_by_content(connection, table.name, kinds)
        for column in columns[place]:
            if (entry := kinds[column["name"]]) is None:
                table.opaque.add(column["name"])
                continue
            if type(column["type"]).__name__ == "TINYINT" and entry["type"] == "boolean":
                entry = (
                    entry if _is_flag(connection, schema, table.name, column["name"]) else {"type": "integer"}
                )
            note = {"note": column["comment"]} if column.get("comment") else {}
            table.columns[column["name"]] = {"name": column["name"], **entry, **note}
        for column in columns[place]:
            is_text = kinds[column["name"]] == {"type": "string"}
            if isinstance(column["type"], types.JSON) or (is_text and _is_long(column["type"])):
                _add_json_keys(connection, schema, table, column["name"])
        table.primary_key = _spelt(primary_keys[place]["constrained_columns"], table.columns)
        table.unique = {frozenset(table.primary_key)} | {
            frozenset(map(str, index["column_names"])) for index in indexes[place] if _covers_all_rows(index)
        }
        _add_indexes(table, indexes[place])
    for place, declared in foreign_keys.items():
        if place[1] in tables:
            found = (
                _key(tables[place[1]], key, tables) for key in declared if key["referred_schema"] == schema
            )
            tables[place[1]].keys = list(dict.fromkeys(filter(None, found)))
    return tables


def _add_indexes(table: Table, indexes: Iterable[Mapping[str, Any]]) -> None:
    first = [*table.primary_key[:1], *(index["column_names"][0] for index in indexes if _is_whole(index))]
    for name in table.columns.keys() & first:
        table.columns[name]["unique" if frozenset([name]) in table.unique else "indexed"] = True


def _is_flag(connection: Connection, schema: str | None, table: str, column: str) -> bool:
    """MariaDB's BOOLEAN is a tinyint(1), but so is many a rating from 0 to 5. In doubt it is a number."""
    values = sql.table(table, sql.column(column), schema=schema).c[column]
    try:
        return connection.scalar(sql.select(values).where(values.not_in([0, 1])).limit(1)) is None
    except DBAPIError:  # the time limit
        return False


def _is_long(kind: types.TypeEngine[Any]) -> bool:
    """Whether a text column has room for a JSON document."""
    is_text = isinstance(kind, types.String | types.NullType)
    return is_text and (getattr(kind, "length", None) or SHORTEST_JSON_COLUMN) >= SHORTEST_JSON_COLUMN


def _add_json_keys(connection: Connection, schema: str | None, table: Table, column: str) -> None:
    """The key `tier` of `extras` becomes the column `extras_tier`, which people call Tier if that name is free."""
    try:
        keys = json_keys(connection, schema, table.name, column)
    except DBAPIError:  # the time limit, or a table that this account may not read
        return connection.rollback()
    for path, entry in keys.items():
        short, name = ("_".join(parts).replace(" ", "_") for parts in (path, (column, *path)))
        taken = {other.casefold() for other in (*table.columns, *table.opaque)}
        while name.casefold() in taken:
            name += "_"
        label = re.sub(r"[_-]|(?<=[a-z])(?=[A-Z])", " ", short).strip().capitalize()
        is_free = short.casefold() not in taken and all(
            e.get("label") != label for e in table.columns.values()
        )
        place = {"json": {"column": column, "path": list(path)}}
        table.columns[name] = {"name": name, **entry, **place} | ({"label": label} if is_free else {})
    return None


def _declared_type(kind: types.TypeEngine[Any], engine: str) -> Entry | None:
    match kind:
        case types.Boolean():
            return {"type": "boolean"}
        case types.Integer():
            is_flag = type(kind).__name__ == "TINYINT" and getattr(kind, "display_width", None) == 1
            return {"type": "boolean" if is_flag else "integer"}
        case types.Float():
            is_single = (engine, type(kind).__name__) in SINGLE_PRECISION
            return {"type": "number"} | ({"stored": "float32"} if is_single else {})
        case types.Numeric():
            scale = 0 if kind.scale is None and kind.precision else kind.scale
            digits = {"precision": kind.precision} if kind.precision and engine != "sqlite" else {}
            return {"type": "decimal"} | ({} if scale is None else {"scale": max(scale, 0)} | digits)
        case types.DateTime():
            instant = kind.timezone or (engine == "mysql" and isinstance(kind, types.TIMESTAMP))
            return {"type": "datetime"} | ({"instant": True} if instant else {})
        case types.Date():
            return {"type": "date"}
        case types.Enum():
            return {"type": "string", "values": {"kind": "enum", "options": list(kind.enums)}}
        case types.String() | types.Uuid() | types.Time():
            return {"type": "string"}
    if (underlying := getattr(kind, "data_type", None)) is not None:  # a PostgreSQL domain
        return _declared_type(underlying, engine)
    if type(kind).__name__ == "BIT":
        if not getattr(kind, "varying", False) and getattr(kind, "length", None) in (None, 1):
            return {"type": "boolean"}
        return {"type": "integer", "stored": "bit"} if engine == "mysql" else {"type": "string"}
    return OWN_TYPES.get(type(kind).__name__)


def _is_whole(index: Mapping[str, Any]) -> bool:
    return not any(option.endswith("_where") for option in index.get("dialect_options", {}))


def _covers_all_rows(index: Mapping[str, Any]) -> bool:
    return bool(index["unique"]) and _is_whole(index)


def _spelt(names: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """The names as their owner spells them, which a key need not. Empty if one is unknown."""
    by_case = {name.casefold(): name for name in known}
    found = [name if name in known else by_case.get(name.casefold()) for name in names]
    return () if None in found else tuple(map(str, found))


def _key(table: Table, declared: Mapping[str, Any], tables: Mapping[str, Table]) -> Key | None:
    """None for a key whose target is missing or not unique: a join along it would multiply rows."""
    if not (target_name := _spelt([declared["referred_table"]], tables)):
        return None
    target = tables[target_name[0]]
    columns = _spelt(declared["constrained_columns"], table.columns)
    references = _spelt(declared["referred_columns"] or target.primary_key, target.columns)
    if columns and len(columns) == len(references) and frozenset(references) in target.unique:
        return Key(columns, target.name, references)
    return None
