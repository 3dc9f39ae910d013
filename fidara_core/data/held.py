"""Tables whose rows Fidara holds itself, such as an attached sheet. They never go to the app."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from decimal import Decimal

from fidara_core.api.data import LocalTable
from fidara_core.api.result import Cell, Row
from fidara_core.catalogue.access import Access, TableAccess
from fidara_core.emit import TableRead
from fidara_core.errors import PlanError
from fidara_core.ir.expressions import Field
from fidara_core.ir.zones import rezone


def with_local_tables(access: Access, tables: Sequence[LocalTable]) -> Access:
    added = {local.table.name: local.table for local in tables}
    if taken := sorted(added.keys() & access.tables.keys()):
        raise PlanError(f"There is already a table named {taken[0]!r}.")
    catalogue = access.catalogue
    return replace(
        access,
        catalogue=replace(
            catalogue,
            tables={**catalogue.tables, **added},
            fingerprint=f"{catalogue.fingerprint} {list(added.values())!r}",
        ),
        tables={**access.tables, **dict.fromkeys(added, TableAccess())},
    )


def rows_for(read: TableRead, local: LocalTable, zone: str) -> list[Row]:
    """The table's rows in the columns that a statement wants. Its times are by the clock of `zone`."""
    names = list(local.table.columns)

    def column(field: Field) -> Sequence[Cell]:
        if field not in read.scan.reads:
            # Such a field is either a row number or a flag that the row exists. The number serves as both.
            return range(1, len(local.rows) + 1)
        place = names.index(read.scan.reads[field].column.name)
        cells = [row[place] for row in local.rows]
        if field.type.kind == "decimal":
            return [cell if cell is None else Decimal(str(cell)) for cell in cells]
        return [rezone(cell, zone, field.type.zone) if isinstance(cell, datetime) else cell for cell in cells]

    wanted = [column(field) for field in read.columns]
    return list(zip(*wanted, strict=True))
