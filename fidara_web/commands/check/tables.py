"""Each table as one user reads it: its scope, its columns, its defaults and its keys."""

import asyncio
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime

from fidara_core.catalogue.access import Access, TableAccess
from fidara_core.catalogue.model import Column, Table
from fidara_core.emit.columns import may_be_unreadable
from fidara_core.emit.unreadable import UNREADABLE
from fidara_core.errors import BadCatalogue, PlanError, QueryFailed
from fidara_core.ir.checks import bind, parse_plan
from fidara_core.ir.expressions import BOOLEAN, INTEGER, TEXT, Const, Expr, Field, column_type, whole
from fidara_core.ir.functions.aggregates import COUNT_ROWS
from fidara_core.ir.functions.coercion import AS_IS
from fidara_core.ir.functions.logic import IS_NULL, NOT_NULL, ORDERINGS, among, any_of, negated
from fidara_core.ir.relations import Read, Scan, Select
from fidara_web.commands.check.report import Report, counted, quoted
from fidara_web.commands.check.values import BLANKS, Cell, check_values
from fidara_web.commands.check.wire import Subject

SAMPLE_ROWS, COLUMNS_AT_ONCE, TABLES_AT_ONCE = 200, 200, 4


def scan_of(table: Table, names: Iterable[str], *, stored: bool = False) -> Scan:
    """A name that the table does not list, such as a denied key, is read as text."""
    columns = [table.columns.get(name) or Column(name, "string", name) for name in names]
    return Scan(table.name, {Field(column_type(c, None), raw=stored): Read(c, stored) for c in columns})


def is_scoped(scope: TableAccess) -> bool:
    return bool(scope.rules or scope.row_filter or scope.via)


async def count_rows(subject: Subject, table: str) -> int:
    count = Field(INTEGER)
    select = Select(Scan(table), {count: COUNT_ROWS(INTEGER)}, group=())
    try:
        [[rows]] = await subject.select(select, [count])
        return int(rows)
    except (ValueError, TypeError):
        raise QueryFailed("a count did not give one number") from None


async def check_tables(report: Report, subject: Subject) -> dict[str, int]:
    """The number of rows in each table that could be read."""
    tables, before = subject.access.catalogue.tables.values(), report.fault_count
    slots = asyncio.Semaphore(TABLES_AT_ONCE)

    async def check(table: Table) -> int | None:
        async with slots:
            if (rows := await _check_scope(report, subject, table)) is None:
                return None
            names, sound = table.own_columns, True
            for start in range(0, len(names), COLUMNS_AT_ONCE):
                sound &= await _check_columns(report, subject, table, names[start : start + COLUMNS_AT_ONCE])
            if sound:
                await _check_defaults(report, subject, table)
                await _check_keys(report, subject, table)
            return rows

    counts = dict(
        zip((table.name for table in tables), await asyncio.gather(*map(check, tables)), strict=True)
    )
    totals = {
        "table": len(tables),
        "column": sum(len(table.own_columns) for table in tables),
        "scope": sum(map(is_scoped, subject.access.tables.values())),
        "unique key": sum(len(unique_keys(subject.access, table)) for table in tables),
    }
    report.passed_since(before, "tables", ", ".join(counted(n, noun) for noun, n in totals.items()))
    return {name: rows for name, rows in counts.items() if rows is not None}


async def _check_scope(report: Report, subject: Subject, table: Table) -> int | None:
    try:
        return await count_rows(subject, table.name)
    except (QueryFailed, BadCatalogue) as error:
        reason = quoted(error)
    # Without its scope the table is asked for no rows, only to tell which of the two is at fault.
    unscoped = replace(subject, access=replace(subject.access, tables={table.name: TableAccess()}))
    try:
        await unscoped.select(Select(Scan(table.name)), [], most=0)
    except QueryFailed:
        mend = "Spell its name and schema as the database does, and let the connection read it."
        report.fault(table.name, f"the table cannot be read {reason}", mend)
    else:
        mend = "Correct the columns and values in its record_scope, row_filter or scope_via."
        report.fault(table.name, f"its scope cannot be run {reason}", mend)
    return None


async def _check_columns(report: Report, subject: Subject, table: Table, names: Sequence[str]) -> bool:
    """Whether all can be read. If not, each half is tried, to name the ones that cannot."""
    asked, stored = scan_of(table, names).reads, scan_of(table, names, stored=True).reads
    reads = asked | stored
    try:
        rows = await subject.select(Select(Scan(table.name, reads)), list(reads), SAMPLE_ROWS)
    except QueryFailed as error:
        if len(names) > 1:
            for half in (names[: len(names) // 2], names[len(names) // 2 :]):
                await _check_columns(report, subject, table, half)
            return False
        mend = "Spell it as the database does and check its type, or take it out of the catalogue."
        report.fault(f"{table.name}.{names[0]}", f"the column cannot be read {quoted(error)}", mend)
        return False
    scan, is_sample = Scan(table.name, reads), len(rows) == SAMPLE_ROWS
    for place, (name, read, raw) in enumerate(zip(names, asked, stored, strict=True)):
        column, cells = table.columns[name], [(row[place], row[len(names) + place]) for row in rows]
        if is_sample and may_be_unreadable(subject.access, table.name, column):
            cells += await _search(subject, scan, read, raw, UNREADABLE(BOOLEAN, raw, read), _is_filled(raw))
        if is_sample and column.json and all(value is None for _, value in cells):
            cells += await _search(subject, scan, read, raw, NOT_NULL(BOOLEAN, raw))
        check_values(report, f"{table.name}.{name}", column, cells, subject.access)
    return True


def _is_filled(stored: Field) -> Expr:
    return negated(among(AS_IS(TEXT, stored), [Const(blank, TEXT) for blank in BLANKS], form="exact"))


async def _search(subject: Subject, scan: Scan, read: Field, stored: Field, *tests: Expr) -> list[Cell]:
    """Looks through all rows for one such cell. A table that is too large for that is judged by its sample."""
    try:
        return [(row[0], row[1]) for row in await subject.select(Select(scan, where=tests), [read, stored])]
    except QueryFailed:
        return []


async def _check_defaults(report: Report, subject: Subject, table: Table) -> None:
    access = subject.access
    if not (table.defaults or access.tables[table.name].unnamed_defaults):
        return
    plan = parse_plan({"steps": [{"name": "rows", "from": table.name, "select": list(table.columns)[:1]}]})
    try:
        bound = bind(plan, access.catalogue, now=datetime.now(), user=subject.caller.user, access=access)
        await subject.select(bound.relation, [output.field for output in bound.outputs])
    except (PlanError, QueryFailed) as error:
        mend = "Correct the columns and values in its semantic_filters."
        report.fault(table.name, f"its business defaults cannot be run {quoted(error)}", mend)


def unique_keys(access: Access, table: Table) -> dict[tuple[str, ...], str]:
    """The columns that must be unique, and why."""
    keys = {
        key.references: f"{other.name}.{', '.join(key.columns)} refers to"
        for other in access.catalogue.tables.values()
        for key in (*other.foreign_keys, access.tables[other.name].via)
        if key and key.table == table.name
    }
    return keys | ({table.primary_key: "its primary key is"} if table.primary_key else {})


async def _check_keys(report: Report, subject: Subject, table: Table) -> None:
    for names, why in unique_keys(subject.access, table).items():
        scan, count = scan_of(table, names, stored=True), Field(INTEGER)
        fields, key = tuple(scan.reads), f"{why} {', '.join(names)}"
        filled = tuple(NOT_NULL(BOOLEAN, field) for field in fields)
        groups = Select(scan, {count: COUNT_ROWS(INTEGER)}, where=filled, group=fields, collated=True)
        repeats = Select(groups, where=(ORDERINGS["gt"](BOOLEAN, count, whole(1)),))
        blanks = Select(scan, where=(any_of([IS_NULL(BOOLEAN, field) for field in fields]),))
        mend = "Declare columns that identify one row, or totals across this key will be wrong."
        try:
            if await subject.select(repeats, [count]):
                report.fault(table.name, f"{key}, which is not unique", mend)
            elif names == table.primary_key and await subject.select(blanks, fields):
                report.fault(table.name, f"{key}, which is null in some rows", mend)
        except QueryFailed as error:
            report.fault(table.name, f"{key}, which cannot be read {quoted(error)}", mend)
