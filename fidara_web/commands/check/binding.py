"""Values of each type go to the database as parameters, and must come back unchanged."""

from datetime import date, datetime
from decimal import Decimal

from fidara_core.data.cells import cell_reader
from fidara_core.engines import ENGINES
from fidara_core.errors import QueryFailed
from fidara_core.ir.expressions import BOOLEAN, DATE, INTEGER, NUMBER, TEXT, Const, Field, Type
from fidara_core.ir.relations import Select
from fidara_web.commands.check.gates import HARMLESS
from fidara_web.commands.check.report import Report, quoted
from fidara_web.commands.check.wire import Subject

BIND = "Hand params to the driver as they are, and never write them into the SQL."
AS_TEXT = "Send such values as text, so that no digit is lost."
ISO = "Return dates and times as ISO text."
SAMPLES = {
    "integer": ([Const(-42, INTEGER)], BIND),
    "string": ([Const('O\'Neil "50%" ? $1 %s :a \\ -- x', TEXT), Const("007", TEXT)], BIND),
    "text beyond ASCII": ([Const("Größe 東京", TEXT)], "Use UTF-8 for the request and the connection."),
    "large integer": ([Const(2**53 + 1, INTEGER)], AS_TEXT),
    "decimal": ([Const(Decimal("12345678901234.5678"), Type("decimal", 4))], AS_TEXT),
    "number": ([Const(0.15625, NUMBER)], BIND),
    "boolean": ([Const(1, BOOLEAN), Const(0, BOOLEAN)], "Return true and false, or 1 and 0."),
    "date": ([Const(date(2024, 2, 29), DATE)], ISO),
    "datetime": (
        [Const(datetime(2024, 2, 29, 23, 59, 58), Type("datetime"))],
        f"{ISO} Do not move them to another zone.",
    ),
    "null": ([Const(None, TEXT)], "Return a missing value as null."),
    "a dozen at once": ([Const(100 + n, INTEGER) for n in range(12)], BIND),
}


async def can_query(report: Report, subject: Subject) -> bool:
    try:
        rows = (await subject.query(HARMLESS)).rows
        if [str(row.get("one")) for row in rows] == ["1"]:
            return True
        found = f"gave {quoted(rows)}"
    except QueryFailed as error:
        found = f"failed {quoted(error)}"
    report.fault("query", f"{HARMLESS} {found}", 'Answer {"rows": [{"one": 1}], "error": null}.')
    return False


async def check_binding(report: Report, subject: Subject) -> bool:
    """Whether parameters work at all."""
    access, before = subject.access, report.fault_count
    for name, (values, mend) in SAMPLES.items():
        if not (found := await _round_trip(subject, values)):
            continue
        if name == "integer":
            mend = f"Check that db_type is {access.engine} and param_style {access.param_style}. {mend}"
        report.fault("parameters", f"{name}: {found}", mend)
        if name == "integer":
            return False
    if access.param_style == "format":
        await _check_percent(report, subject)
    report.passed_since(before, "parameters", f"every type binds as {access.param_style} on {access.engine}")
    return True


async def _round_trip(subject: Subject, values: list[Const]) -> str | None:
    fields = {Field(value.type): value for value in values}
    try:
        rows = await subject.select(Select(None, dict(fields)), list(fields))
    except QueryFailed as error:
        return f"the query failed {quoted(error)}"
    if len(rows) != 1:
        return f"{len(rows)} rows came back in place of one"
    for cell, value in zip(rows[0], values, strict=True):
        try:
            same = cell_reader(value.type, scaled=ENGINES[subject.access.engine].scaled)(cell) == value.value
        except (KeyError, ValueError, ArithmeticError):
            same = False
        if not same:
            return f"{value.value} came back as {quoted(cell)}"
    return None


async def _check_percent(report: Report, subject: Subject) -> None:
    try:
        rows = (await subject.query("SELECT '%%' AS sign")).rows
    except QueryFailed:
        rows = []
    if rows != [{"sign": "%"}]:
        report.fault(
            "parameters",
            "%% is not read as % in a query without parameters",
            "Pass the driver an empty list, not nothing, when params is empty.",
        )


async def check_row_limit(report: Report, subject: Subject, row_cap: int) -> None:
    """A limit that the app keeps to itself would turn a part into a total."""
    wanted = min(row_cap, subject.access.max_rows or row_cap, 10**5)
    ten = " UNION ALL ".join(f"SELECT {digit} AS n" for digit in range(10))
    tables = " CROSS JOIN ".join(f"({ten}) t{place}" for place in range(len(str(wanted - 1))))
    mend = 'State your limit as max_rows in the catalogue, or add "truncated": true when you cut.'
    try:
        fetched = await subject.query(f"SELECT t0.n AS n FROM {tables} LIMIT {wanted}")
    except QueryFailed as error:
        return report.warn("row limit", f"a query for {wanted:,} rows failed {quoted(error)}", mend)
    if len(fetched.rows) < wanted and not fetched.truncated:
        return report.fault("row limit", f"{wanted:,} rows were silently cut to {len(fetched.rows):,}", mend)
    return report.passed("row limit", f"{len(fetched.rows):,} rows come back, with no silent cut")
