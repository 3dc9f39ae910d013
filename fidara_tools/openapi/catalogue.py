"""The tables as the catalogue that an adapter would send. It has no scope: the API applies its own."""

from typing import Any

from fidara_core.catalogue import Column
from fidara_core.sources import infer_primary_date
from fidara_tools.openapi.model import Api, ApiColumn, ApiTable


def catalogue_of(api: Api) -> dict[str, Any]:
    return {"db_type": "duckdb", "tables": [_table(table) for table in api.tables.values()]}


def _table(table: ApiTable) -> dict[str, Any]:
    own = {name: Column(name, c.type, name) for name, c in table.columns.items() if len(c.place or ()) == 1}
    return {
        "name": table.name,
        "description": table.description,
        "synonyms": table.synonyms,
        "record_scope": [],
        # An account always has a login, but often no full name.
        "display_column": "login" if "login" in table.columns else None,
        "primary_date": infer_primary_date(table.name, own),
        "primary_key": table.primary_key,
        "part_of": list(table.parent.carried)[-1] if table.parent and table.embedded else None,
        "columns": [_column(name, column) for name, column in table.columns.items()],
        "foreign_keys": [vars(key) for key in table.links],
        "semantic_filters": [
            {
                "column": default.column,
                "op": default.op,
                "value": default.value,
                "note": default.note,
                "kind": "required" if default.required else "optional",
            }
            for default in table.defaults
        ],
    }


def _column(name: str, column: ApiColumn) -> dict[str, Any]:
    stated = {
        "note": column.note or None,
        "scale": column.scale if column.type == "decimal" else None,
        "instant": column.type == "datetime" or None,
        "values": {"kind": "enum", "options": column.options} if column.options else None,
    }
    return {"name": name, "type": column.type} | {
        key: value for key, value in stated.items() if value is not None
    }
