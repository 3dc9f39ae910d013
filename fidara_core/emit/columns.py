"""How a table's column is read, so that it has one form however the engine stores it."""

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Column, Table
from fidara_core.engines import ENGINES, Engine


def read_sql(engine: Engine, table: Table, column: Column, name: str) -> str:
    """`name` is the column's qualified name in SQL."""
    if _is_plain_key(table, column):
        return name
    kind = "instant" if column.instant else column.type
    template = engine.reads.get(f"{kind} as {column.stored}") or engine.reads.get(kind, "{0}")
    return template.format(name, scale=column.scale, factor=10**column.scale)


def may_be_unreadable(access: Access, table: str, column: Column) -> bool:
    checked = column.type in ENGINES[access.engine].checked_types
    return checked and not _is_plain_key(access.catalogue.tables[table], column)


def _is_plain_key(table: Table, column: Column) -> bool:
    """Such a column is read untouched, so that joins, groups and sorts by it keep their indexes."""
    if column.type not in ("integer", "number") or column.stored:
        return False
    return column.name in table.primary_key or any(column.name in key.columns for key in table.foreign_keys)
