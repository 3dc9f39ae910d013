"""Describes one user's tables and actions to Fidara."""

from functools import partial
from typing import Any

from sqlalchemy import Column, PrimaryKeyConstraint, UniqueConstraint, inspect
from sqlalchemy.orm import Session

from .database import db_type, param_style
from .registry import Action, Registry, table_of
from .scope import Readable, Tables, readable_tables, target_of
from .values import type_entry
from .wire import Json, is_secret, json_column

_DOMAINS = {"string": "text", "boolean": "boolean", "date": "date", "datetime": "date"}


def catalogue_for(session: Session, registry: Registry, user: Any) -> Json:
    tables = readable_tables(session, registry, user)
    offered = [(action, settable(session, action, user, tables)) for action in registry.actions.values()]
    writable = {column for _, columns in offered for column in columns.values()}
    entries = [_table(session, table, tables, writable) for table in tables.values()]
    return {
        "db_type": db_type(session),
        "param_style": param_style(session),
        "schedules": True,
        "timezone": registry.timezone,
        "app_prompt": registry.app_prompt,
        "tables": [_translated(entry, partial(registry.translate, user)) for entry in entries],
        "actions": [_action(action, columns) for action, columns in offered if columns],
    }


def settable(session: Session, action: Action, user: Any, tables: Tables) -> dict[str, Column[Any]]:
    """The columns that this user may set, by attribute name. A key needs a table to choose from."""
    table = tables.get(table_of(action.model))
    if table is None or not action.when(user):
        return {}
    shown = _shown(session, table)
    columns = {name: table.exposed.columns[name] for name in action.fields if name in shown}
    return {name: each for name, each in columns.items() if not each.foreign_keys or _fk(each, tables)}


def _shown(session: Session, table: Readable) -> dict[str, Json]:
    """By attribute name, the entry of each column that can be listed."""
    exposed, shown = table.exposed, {}
    for name, column in exposed.columns.items():
        entry = {"name": column.name, "note": column.comment or column.doc}
        entry |= type_entry(column, session.connection().dialect)
        entry |= exposed.catalogue.get("columns", {}).get(name, {})
        named = [column, *(key.column for key in column.foreign_keys)]
        names = [(column.table.name, name), *((each.table.name, each.name) for each in named)]
        if "type" not in entry or (entry["type"] == "string" and any(is_secret(*each) for each in names)):
            continue
        if column.primary_key or column is table.via or exposed.shows(name):
            shown[name] = entry
    return shown


def _index_facts(column: Column[Any]) -> Json:
    table = column.table
    keys = [each for each in table.constraints if isinstance(each, PrimaryKeyConstraint | UniqueConstraint)]
    # An index with options may be partial, or of a kind that keeps no order.
    indexes = [index for index in table.indexes if not index.dialect_kwargs]
    unique = [*keys, *(index for index in indexes if index.unique and len(index.expressions) == 1)]
    if any(each.columns.keys() == [column.key] for each in unique):
        return {"unique": True}
    leads = any(each.columns.keys()[:1] == [column.key] for each in (*keys, *indexes))
    return {"indexed": True} if leads else {}


def _fk(column: Column[Any], tables: Tables) -> str | None:
    target = target_of(column)
    return f"{target.table.name}.{target.name}" if target is not None and target.table in tables else None


def _table(session: Session, readable: Readable, tables: Tables, writable: set[Any]) -> Json:
    exposed, table = readable.exposed, readable.exposed.table
    own, columns = exposed.columns, []
    for name, entry in _shown(session, readable).items():
        derived: Json = {"label": own[name].info.get("label"), "fk": _fk(own[name], tables)}
        if own[name] in writable:
            domain = "reference" if derived["fk"] else _DOMAINS.get(entry["type"], "number")
            length = getattr(own[name].type, "length", None) if domain == "text" else None
            derived["values"] = {"kind": domain, "max_length": length}
        columns.append(derived | _index_facts(own[name]) | entry)
    for key, kind in exposed.json_keys.items():
        name, *path = key.split("__")
        if name in own and not (kind == "string" and is_secret(table.name, key)):
            columns.append(json_column(own[name].name, path, kind))
    listed, key_names = {column["name"] for column in columns}, [each.name for each in table.primary_key]
    composite = [
        {
            "columns": [each.parent.name for each in key.elements],
            "table": key.referred_table.name,
            "references": [each.column.name for each in key.elements],
        }
        for key in table.foreign_key_constraints
        if len(key.columns) > 1
        and key.referred_table in tables
        and {each.name for each in key.columns} <= listed
    ]
    is_subclass = exposed.model is not table and inspect(exposed.model).inherit_condition is not None
    parent = key_names[0] if is_subclass and len(key_names) == 1 else None
    entry = {
        "name": table.name,
        "schema": session.connection().schema_for_object(table),
        "label": table.info.get("label"),
        "description": table.comment,
        "primary_key": key_names if set(key_names) <= listed else None,
        "foreign_keys": sorted(composite, key=str),
        "part_of": parent if readable.via is None else readable.via.name,
        "owner": exposed.owner and own[exposed.owner].name,
    }
    return entry | dict(exposed.catalogue) | {"columns": columns} | readable.scope(session)


def _translated(entry: Json, translate: Any) -> Json:
    """The entry with its wording, and that of its columns and their options, in the user's language."""
    words = {
        key: translate(entry[key]) for key in ("label", "description", "note", "scope_note") if entry.get(key)
    }
    parts = {
        key: [_translated(each, translate) if isinstance(each, dict) else each for each in entry[key]]
        for key in ("columns", "options")
        if key in entry
    }
    values = {"values": _translated(entry["values"], translate)} if "values" in entry else {}
    return entry | words | parts | values


def _action(action: Action, columns: dict[str, Column[Any]]) -> Json:
    needed = [each for each in columns.values() if not (each.nullable or each.default or each.server_default)]
    return {
        "name": action.name,
        "verb": action.verb,
        "table": table_of(action.model).name,
        "fields": [each.name for each in columns.values()],
        "required": [each.name for each in needed] if action.verb == "create" else [],
        "description": action.description,
    }
