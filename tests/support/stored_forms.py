"""Copies of plain tables that hold the same values in stored forms and in JSON."""

import json
from dataclasses import replace
from datetime import UTC, date, datetime, time
from decimal import Decimal
from zoneinfo import ZoneInfo

# The forms that can hold each type. None is the type's own.
FORMS = {
    "string": [None],
    "integer": [None, "text"],
    "number": [None, "text"],
    "decimal": [None, "hundredths", "thousandths", "text"],
    "boolean": [None, "y_n", "text"],
    "date": [None, "yyyymmdd", "unix_seconds", "unix_millis", "text"],
    "datetime": [None, "unix_seconds", "unix_millis", "text"],
}
TICKS = {"unix_seconds": 1, "unix_millis": 1000}
FACTORS = {"hundredths": 100, "thousandths": 1000}
JSON_TYPES = {"postgresql": ["JSONB", "JSON", "TEXT"], "sqlite": ["TEXT"]}


def encoded(value, form, zone=None):
    """A day begins at midnight in `zone`, and a datetime is in UTC."""
    if value is None or form is None:
        return value
    if form in FACTORS:
        return int(Decimal(value) * FACTORS[form])
    if form in TICKS:
        is_moment = isinstance(value, datetime)
        at = (
            value.replace(tzinfo=UTC)
            if is_moment
            else datetime.combine(value, time(), ZoneInfo(zone or "UTC"))
        )
        return round(at.timestamp() * TICKS[form])
    if form == "yyyymmdd":
        return int(f"{value:%Y%m%d}")
    if form == "y_n":
        return "Y" if value else "N"
    return value.isoformat() if isinstance(value, date) else str(value)


def in_forms(sample, forms, in_json=(), zone=None):
    """The table as a database holds it, and its columns' catalogue entries. `forms` gives each column's form."""
    entries, columns, rows = [], {}, []
    for entry in sample.entries():
        name, form = entry["name"], forms.get(entry["name"])
        place = {"column": "extras", "path": ["größe", 0, name]} if name in in_json else None
        entries.append(entry | {"stored": form, "json": place})
        if not place:
            columns[name] = entry if form is None else "string" if form in ("text", "y_n") else "integer"
    for number, row in enumerate(sample.rows):
        held = {name: encoded(v, forms.get(name), zone) for name, v in zip(sample.columns, row, strict=True)}
        # Writers differ on whether they escape letters, and on whether they leave out a null.
        keys = {name: held[name] for name in in_json if held[name] is not None or number % 3}
        document = json.dumps({"größe": [keys]}, default=_in_json, ensure_ascii=number % 2 == 0)
        rows.append((*(held[name] for name in columns), document))
    return replace(sample, columns=columns | {"extras": "json"}, rows=rows), entries


def _in_json(value):
    return float(value) if isinstance(value, Decimal) else value.isoformat()


def use_json_type(database, choice=0):
    """Sets the SQL type in which the database keeps the columns of type `json`."""
    types = JSON_TYPES.get(database.db_type, ["JSON", "TEXT"])
    database.types = database.types | {"json": types[choice % len(types)]}
