"""Describes one user's tables and actions to Fidara, in the active language."""

from typing import Any

from django.conf import settings
from django.db.models import Field
from django.utils.html import strip_tags
from django.utils.text import capfirst

from .database import db_type, reader
from .registry import ACTIONS, Action
from .scope import Readable, readable_tables
from .wire import UUID_NOTE, Json, is_secret, json_column

_INTEGERS = ("Auto", "BigAuto", "SmallAuto", "Integer", "BigInteger", "SmallInteger")
_POSITIVES = ("PositiveInteger", "PositiveBigInteger", "PositiveSmallInteger")
_TEXTS = ("Char", "Text", "Slug", "UUID", "File", "FilePath", "GenericIPAddress", "Time")
# By a field's internal type. Other fields, such as binary ones and arrays, are left out.
TYPES = {
    **{f"{name}Field": "integer" for name in (*_INTEGERS, *_POSITIVES, "Duration")},
    **{f"{name}Field": "string" for name in _TEXTS},
    "DecimalField": "decimal",
    "FloatField": "number",
    "BooleanField": "boolean",
    "DateField": "date",
    "DateTimeField": "datetime",
}
_DOMAINS = {"string": "text", "boolean": "boolean", "date": "date", "datetime": "date"}


def catalogue_for(user: Any) -> Json:
    tables = readable_tables(user)
    offered = [(action, fields) for action in ACTIONS.values() if (fields := settable(action, user, tables))]
    writable = {field for _, fields in offered for field in fields.values()}
    return {
        "db_type": db_type(),
        "param_style": "format",
        "schedules": True,
        "timezone": reader().timezone_name if settings.USE_TZ else None,
        "app_prompt": str(getattr(settings, "FIDARA_APP_PROMPT", "")),
        "tables": [_table(table, tables, writable) for table in tables.values()],
        "actions": [_action(action, fields) for action, fields in offered],
    }


def settable(action: Action, user: Any, tables: dict[str, Readable]) -> dict[str, Any]:
    """The fields that this user may set, by column name. A key needs a table to choose from."""
    table = tables.get(action.model._meta.db_table)
    if table is None or not action.is_open_to(user):
        return {}
    return {
        field.column: field
        for field in _fields(table)
        if field.name in action.fields
        and not _is_converted(field)
        and (not field.is_relation or field.related_model._meta.db_table in tables)
    }


def value_field(field: Any) -> Any:
    """The field that says what kind of value a key or a generated column holds."""
    while field.is_relation:
        field = field.target_field
    return field.output_field if field.generated else field


def _is_converted(field: Any) -> bool:
    """A custom number field may store cents, which would be read as the amount itself."""
    kind = TYPES.get(value_field(field).get_internal_type())
    return kind in ("integer", "decimal", "number") and hasattr(field, "from_db_value")


def _fields(table: Readable) -> list[Any]:
    declared = table.exposed.catalogue.get("columns", {})

    def is_shown(field: Any) -> bool:
        kind = TYPES.get(value_field(field).get_internal_type())
        named = (field, field.target_field) if field.is_relation else (field,)
        names = [(each.model._meta.db_table, name) for each in named for name in (each.name, each.column)]
        if kind is None or (kind == "string" and any(is_secret(*name) for name in names)):
            return False
        if _is_converted(field) and not field.primary_key and "type" not in declared.get(field.column, {}):
            return False
        return bool(field.primary_key or field == table.via or table.exposed.shows(field.name))

    return [field for field in table.meta.local_concrete_fields if is_shown(field)]


def _table(table: Readable, tables: dict[str, Readable], writable: set[Any]) -> Json:
    exposed, meta = table.exposed, table.meta
    columns = [_column(field, tables, field in writable) for field in _fields(table)]
    own = {field.name: field.column for field in meta.local_concrete_fields}
    for key, kind in exposed.json_keys.items():
        name, *path = key.split("__")
        if name in own and not (kind == "string" and is_secret(meta.db_table, key)):
            columns.append(json_column(own[name], path, kind))
    given = dict(exposed.catalogue)
    wording = given.pop("columns", {})
    primary = [field.column for field in meta.pk_fields]
    parent = table.via or next(iter(meta.parents.values()), None)
    entry = {
        "name": meta.db_table,
        "label": _words(exposed.model._meta.verbose_name),
        "synonyms": [] if meta.auto_created else [str(exposed.model._meta.verbose_name_plural)],
        "columns": [column | wording.get(column["name"], {}) for column in columns],
        "primary_key": primary if set(primary) <= {column["name"] for column in columns} else None,
        "part_of": parent and parent.column,
        "owner": exposed.owner and own[exposed.owner],
    }
    return entry | given | table.scope()


def _column(field: Any, tables: dict[str, Readable], is_writable: bool) -> Json:
    held = value_field(field)
    internal = held.get_internal_type()
    kind = TYPES[internal]
    entry: Json = {"name": field.column, "type": kind, "label": _words(field.verbose_name)}
    if field.help_text:
        entry["note"] = strip_tags(str(field.help_text))
    elif internal == "UUIDField" and not reader().features.has_native_uuid_field:
        entry["note"] = UUID_NOTE
    if kind == "decimal":
        entry["scale"] = held.decimal_places
        # Only a table that Django made is sure to have the type that its model says.
        entry |= {"precision": held.max_digits} if field.model._meta.managed else {}
    leading = [index.fields[0].lstrip("-") for index in field.model._meta.indexes if index.fields]
    if field.unique or field.db_index or field.name in leading:
        entry["unique" if field.unique else "indexed"] = True
    if kind == "datetime":
        entry["instant"] = settings.USE_TZ and db_type() == "postgresql"
    if internal == "DurationField":
        is_interval = db_type() == "postgresql"
        entry |= (
            {"type": "number", "stored": "interval", "unit": "seconds"} if is_interval else {"unit": "µs"}
        )
    if field.is_relation and (parent := field.target_field.model._meta.db_table) in tables:
        entry["fk"] = f"{parent}.{field.target_field.column}"
    if field.choices and not field.is_relation and kind in ("string", "integer"):
        entry["values"] = {"kind": "enum", "options": _options(field, kind)}
    elif is_writable:
        domain = "reference" if field.is_relation else _DOMAINS.get(kind, "number")
        # A UUID's max_length is that of its form without dashes.
        entry["values"] = {
            "kind": domain,
            "max_length": field.max_length if internal != "UUIDField" else None,
        }
    return entry


def _options(field: "Field[Any, Any]", kind: str) -> list[Json]:
    stored = [(field.get_db_prep_value(value, reader()), label) for value, label in field.flatchoices]
    cast = int if kind == "integer" else str
    return [{"value": cast(value), "label": str(label)} for value, label in stored if value not in (None, "")]


def _action(action: Action, fields: dict[str, Any]) -> Json:
    required = [name for name, field in fields.items() if not (field.blank or field.has_default())]
    return {
        "name": action.name,
        "verb": action.verb,
        "table": action.model._meta.db_table,
        "fields": list(fields),
        "required": required if action.verb == "create" else [],
        "description": str(action.description),
    }


def _words(text: object) -> str:
    return str(capfirst(str(text)))
