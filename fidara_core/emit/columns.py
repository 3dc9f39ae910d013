"""How a table's column is read, so that it has one form however the engine stores it."""

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Column, Table
from fidara_core.catalogue.storage import PLACES, TICKS_PER_SECOND
from fidara_core.engines import ENGINES, Engine
from fidara_core.engines.forms import SMALL_DIGITS

# The forms that differ only in a factor share a template.
_FAMILIES = dict.fromkeys(PLACES, "whole") | dict.fromkeys(TICKS_PER_SECOND, "unix")
# The unix times at which the years 1 and 10000 begin.
_FIRST_SECOND, _END_SECOND = -62_135_596_800, 253_402_300_800


def read_sql(engine: Engine, table: Table, column: Column, stored: str) -> str:
    """`stored` is the SQL for the value as the table holds it. A JSON key's is text."""
    if is_plain_key(table, column):
        return stored
    kind = "instant" if column.instant else column.type
    form = _FAMILIES.get(column.stored or "", column.stored)
    if column.json and form in ("whole", "unix"):
        stored = _read(engine, column, "integer" if form == "whole" else "number", "text", stored)
    elif column.json and form not in ("yyyymmdd", "y_n"):
        form = "text"
    return _read(
        engine, column, kind, form or ("fixed" if column.precision and kind == "decimal" else None), stored
    )


def _read(engine: Engine, column: Column, kind: str, form: str | None, stored: str) -> str:
    template = engine.reads.get(f"{kind} as {form}") or engine.reads.get(kind, "{0}")
    ticks = TICKS_PER_SECOND.get(column.stored or "", 1)
    return template.format(
        stored,
        text=f"({engine.exact.format(stored)})",
        scale=column.scale,
        factor=10**column.scale,
        digits=SMALL_DIGITS - column.scale,
        smallest=f"0.{1:0{column.scale}d}",
        ticks=ticks,
        tick_micros=10**6 // ticks,
        first=_FIRST_SECOND * ticks,
        last=_END_SECOND * ticks - 1,
    )


def may_be_unreadable(access: Access, table: str, column: Column) -> bool:
    checked = column.is_encoded or column.type in ENGINES[access.engine].checked_types
    return checked and not is_plain_key(access.catalogue.tables[table], column)


def is_plain_key(table: Table, column: Column) -> bool:
    """Such a column is read untouched, so that joins, groups and sorts by it keep their indexes."""
    if column.type not in ("integer", "number") or column.stored or column.json:
        return False
    return column.name in table.primary_key or any(column.name in key.columns for key in table.foreign_keys)
