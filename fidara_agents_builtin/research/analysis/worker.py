"""What runs in the child process: one analysis, in DuckDB or in Monty. It can import nothing of Fidara's."""

import math
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

Table = tuple[list[str], list[Any]]
LOCKED: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "threads": 1,
}
LOCK = (
    "SET error_on_division_by_zero = false; SET temp_directory = ''; "
    "SET enable_external_access = false; SET lock_configuration = true"
)


def select(request: dict[str, Any]) -> Table:
    import duckdb

    connection = duckdb.connect(config=LOCKED | {"memory_limit": f"{request['bytes'] // 2}B"})
    connection.execute(LOCK)
    statements = connection.extract_statements(request["code"])
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise ValueError("Write exactly one SELECT.")
    for name, (columns, rows) in request["tables"].items():
        declared = ", ".join(f"{_quoted(column)} {kind}" for column, kind in columns.items())
        connection.execute(f"CREATE TABLE {_quoted(name)} ({declared})")
        with connection.appender(name) as appender:
            appender.append_rows(rows)
    found = connection.execute(request["code"])
    return [column[0] for column in found.description], found.fetchmany(request["most_rows"] + 1)


def interpret(request: dict[str, Any]) -> Table:
    from pydantic_monty import CollectString, Monty

    inputs = {
        name: [dict(zip(columns, row, strict=True)) for row in rows]
        for name, (columns, rows) in request["tables"].items()
    }
    with (
        Monty(binary_path=request["monty"], max_processes=1) as pool,
        pool.checkout(limits={"max_memory": request["bytes"] // 2}) as session,
    ):
        found = session.feed_run(request["code"], inputs=inputs, print_callback=CollectString())
    rows = [found] if isinstance(found, dict) else found
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise ValueError("The last expression must be a list of dicts, one for each row.")
    names = list(dict.fromkeys(name for row in rows for name in row))
    return list(map(str, names)), [[row.get(name) for name in names] for row in rows]


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _cell(cell: object) -> object:
    match cell:
        case datetime():
            return cell.replace(tzinfo=None)
        case float():
            return cell if math.isfinite(cell) else None
        case Decimal():
            return cell if cell.is_finite() else None
        case None | int() | str() | date():
            return cell
    raise ValueError(f"A cell must be text, a number or a date, not {type(cell).__name__}.")


def analyse(request: dict[str, Any]) -> Iterator[dict[str, Any]]:
    try:
        names, rows = (select if request["language"] == "sql" else interpret)(request)
        if len(rows) > request["most_rows"]:
            raise ValueError(f"It gave more than {request['most_rows']} rows.")
        yield {"names": names, "rows": [[_cell(cell) for cell in row] for row in rows]}
    except Exception as error:
        yield {"error": str(error)[:600] or type(error).__name__}
