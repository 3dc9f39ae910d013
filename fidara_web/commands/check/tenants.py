"""Whether users of two tenants can read the same row."""

from dataclasses import replace

from fidara_core.catalogue.access import TableAccess
from fidara_core.errors import BadCatalogue, QueryFailed
from fidara_core.ir.expressions import Sort
from fidara_core.ir.relations import Select
from fidara_web.commands.check.report import Report, quoted
from fidara_web.commands.check.tables import COLUMNS_AT_ONCE, is_scoped, scan_of
from fidara_web.commands.check.wire import Subject

COMPARED_ROWS = 1000


async def check_tenants(report: Report, one: Subject, other: Subject, tables: list[str]) -> None:
    tenants, before = f"{one.caller.user.tenant} and {other.caller.user.tenant}", report.fault_count
    for table in tables:
        try:
            shared = await _rows(one, other, table) & await _rows(other, one, table)
        except (QueryFailed, BadCatalogue) as error:
            mend = "Mend this table's other faults first."
            report.fault(table, f"the two tenants' rows cannot be compared {quoted(error)}", mend)
            continue
        if shared and (is_scoped(one.access.tables[table]) or is_scoped(other.access.tables[table])):
            report.fault(table, f"the tenants {tenants} share rows", "Add the tenant to the table's scope.")
        elif shared and not (one.access.tables[table].whole and other.access.tables[table].whole):
            mend = 'Give it a scope, or "scope_whole": true if all tenants are meant to share it.'
            report.warn(table, f"its scope is empty, and the tenants {tenants} read the same rows", mend)
    report.passed_since(before, "tenants", f"{tenants} share no row of a scoped table")


async def _rows(reader: Subject, other: Subject, name: str) -> set[str]:
    """The reader's rows that pass the other's scope too, so that a shared one is found in a table of any size.

    Whole rows are compared, since tenants with a database each may well use the same keys.
    """
    theirs = other.access.tables
    both = {
        table: _both(scope, theirs.get(table, TableAccess())) for table, scope in reader.access.tables.items()
    }
    table = reader.access.catalogue.tables[name]
    common = sorted({*table.own_columns} & {*other.access.catalogue.tables[name].own_columns})
    scan = scan_of(table, common[:COLUMNS_AT_ONCE])
    key = [field for field, read in scan.reads.items() if read.column.name in table.primary_key]
    select = Select(scan, order=tuple(map(Sort, key or scan.reads)))
    narrowed = replace(reader, access=replace(reader.access, tables=both))
    return set(map(repr, await narrowed.select(select, list(scan.reads), COMPARED_ROWS))) if common else set()


def _both(own: TableAccess, other: TableAccess) -> TableAccess:
    filters = " AND ".join(f"(\n{sql}\n)" for sql in (own.row_filter, other.row_filter) if sql)
    params = own.row_filter_params + other.row_filter_params
    return replace(own, rules=own.rules + other.rules, row_filter=filters or None, row_filter_params=params)
