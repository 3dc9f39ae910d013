"""The shop with every column but its keys taken apart, and the overlay that computes each again."""

from dataclasses import replace
from datetime import timedelta

from fidara_core.catalogue.overlay import load_overlay
from tests.property.shop import TABLES

# For each type: the type that is held instead, how a value becomes that, and the SQL that undoes it.
PARTS = {
    "decimal": ("integer", lambda value: int(value * 100), "{0} / 100"),
    "integer": ("integer", lambda value: value + 3, "{0} - 3"),
    "number": ("number", lambda value: value * 2, "{0} / 2"),
    "date": ("date", lambda value: value - timedelta(days=40), "{0} + 40"),
    "boolean": ("integer", lambda value: 5 + value, "{0} > 5"),
    "string": ("string", lambda value: f"#{value}", "SUBSTRING({0} FROM 2)"),
    "datetime": ("datetime", lambda value: value, "CASE WHEN {0} IS NOT NULL THEN {0} END"),
}


def _computed(table):
    return {name: kind for name, kind in TABLES[table].items() if not name.endswith("id")}


def in_parts(sample):
    kinds = _computed(sample.name)
    columns = dict(
        (f"raw_{name}", PARTS[kind][0]) if name in kinds else (name, kind)
        for name, kind in sample.columns.items()
    )
    rows = [
        tuple(
            PARTS[kinds[name]][1](value) if name in kinds and value is not None else value
            for name, value in zip(sample.columns, row, strict=True)
        )
        for row in sample.rows
    ]
    return replace(sample, columns=columns, rows=rows)


def keys_first(table):
    """A list shows computed columns last, so the plain copy takes that order too."""
    return table | {"columns": sorted(table["columns"], key=lambda each: not each["name"].endswith("id"))}


def parts_entry(table):
    kinds = _computed(table["name"])
    raw = [{"name": f"raw_{name}", "type": PARTS[kind][0]} for name, kind in kinds.items()]
    return table | {"columns": [each for each in table["columns"] if each["name"] not in kinds] + raw}


def formulas_for(plain):
    """`plain` is the plain copy's catalogue, whose inferred names and dates the overlay must state."""
    tables = {
        name: {
            "display_column": next(iter(table.name_columns), None),
            "primary_date": table.primary_date,
            "columns": {f"raw_{column}": {"hidden": True} for column in _computed(name)},
            "computed": {
                column: {"sql": PARTS[kind][2].format(f"raw_{column}")}
                for column, kind in _computed(name).items()
            },
        }
        for name, table in plain.tables.items()
    }
    return load_overlay([{"tables": tables}])
