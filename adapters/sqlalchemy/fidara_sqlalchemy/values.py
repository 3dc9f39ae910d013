"""Maps SQLAlchemy's column types to Fidara's, and Fidara's values back to Python's."""

from datetime import date, datetime
from decimal import Decimal
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from sqlalchemy import Column, Dialect, types

from .wire import UUID_NOTE, Json

# The first that fits. Other types, such as binary ones and arrays, are left out.
_TYPES: dict[Any, str] = {
    types.Boolean: "boolean",
    types.Integer: "integer",
    types.Float: "number",
    types.Numeric: "decimal",
    types.DateTime: "datetime",
    types.Date: "date",
    types.String: "string",
    types.Uuid: "string",
    types.Time: "string",
}
_CONVERTERS = ("process_result_value", "process_bind_param", "result_processor", "column_expression")


def _layers(column: Column[Any], dialect: Dialect) -> tuple[list[Any], Any]:
    """The column's type decorators from the outside in, and the type under them."""
    decorators: list[Any] = []
    kind: Any = column.type
    while isinstance(kind, types.TypeDecorator):
        decorators.append(kind)
        kind = kind.load_dialect_impl(dialect)
    return decorators, kind


def type_entry(column: Column[Any], dialect: Dialect) -> Json:
    """The keys of a catalogue's column that follow from its type. Empty if it cannot be read as it is stored."""
    decorators, kind = _layers(column, dialect)
    name = next((name for each, name in _TYPES.items() if isinstance(kind, each)), None)
    # What a decorator stores may be cents or a cipher, which would be read as the value itself.
    converts = any(
        getattr(type(each), method) is not getattr(types.TypeDecorator, method)
        for each in decorators
        for method in _CONVERTERS
    )
    is_time = name == "datetime" and not any(isinstance(each, types.Interval) for each in decorators)
    if name is None or (converts and not (is_time or column.primary_key or column.foreign_keys)):
        return {}
    entry: Json = {"type": name}
    if name == "decimal" and kind.scale is not None:
        entry["scale"] = kind.scale
        entry |= {"precision": kind.precision} if kind.precision and not isinstance(kind, types.Float) else {}
    if name == "datetime":
        entry["instant"] = bool(kind.timezone) and dialect.name == "postgresql"
    if isinstance(kind, types.Uuid) and not (kind.native_uuid and dialect.supports_native_uuid):
        entry["note"] = column.comment or column.doc or UUID_NOTE
    if isinstance(kind, types.Enum):
        options = [{"value": each, "label": _label(_member(kind, each, dialect))} for each in kind.enums]
        entry["values"] = {"kind": "enum", "options": options}
    return entry


def _member(kind: Any, stored: str, dialect: Dialect) -> Any:
    return kind.result_processor(dialect, None)(stored)


def _label(member: Any) -> str:
    value = getattr(member, "value", member)
    return value if isinstance(value, str) else str(member.name).replace("_", " ").capitalize()


def python_value(column: Column[Any], given: object, dialect: Dialect, timezone: str | None) -> Any:
    """What the mapped attribute holds for a value in its stored form. Raises ValueError if there is none."""
    if given is None:
        if not column.nullable:
            raise ValueError
        return None
    if not isinstance(given, str | int | float):
        raise ValueError
    decorators, kind = _layers(column, dialect)
    try:
        value = _parsed(kind, str(given), dialect, timezone)
    except (ArithmeticError, LookupError):
        raise ValueError from None
    for each in reversed(decorators):
        if type(each).process_result_value is not types.TypeDecorator.process_result_value:
            value = each.process_result_value(value, dialect)
    return value


def _parsed(kind: Any, text: str, dialect: Dialect, timezone: str | None) -> Any:
    if isinstance(kind, types.Enum):
        return _member(kind, text, dialect)
    if isinstance(kind, types.Uuid):
        return UUID(text) if kind.as_uuid else str(UUID(text))
    if isinstance(kind, types.Boolean):
        return {"True": True, "1": True, "False": False, "0": False}[text]
    if isinstance(kind, types.Integer):
        if abs(int(text)) >= 2**63:
            raise ValueError
        return int(text)
    if isinstance(kind, types.Float | types.Numeric):
        if not Decimal(text).is_finite():
            raise ValueError
        return Decimal(text) if kind.asdecimal else float(text)
    if isinstance(kind, types.DateTime):
        moment = datetime.fromisoformat(text)
        is_unplaced = kind.timezone and timezone and not moment.tzinfo
        return moment.replace(tzinfo=ZoneInfo(str(timezone))) if is_unplaced else moment
    if isinstance(kind, types.Date | types.Time):
        return (date if isinstance(kind, types.Date) else kind.python_type).fromisoformat(text)
    if "\0" in text:
        raise ValueError
    return text
