"""The local engine: a locked DuckDB that sees only the rows that the scoped fetches brought."""

import threading
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any

from fidara_core.api.result import Cell, Row
from fidara_core.data.cells import WIDE
from fidara_core.emit.printer import Statement, fetched_name
from fidara_core.emit.terms import storage_kind
from fidara_core.engines import LOCAL_ENGINE
from fidara_core.errors import QueryFailed
from fidara_core.ir.expressions import Field, Type

SECONDS = 30
# DuckDB holds the interpreter's lock while it converts rows, which stalls every other turn.
ROWS_AT_ONCE = 250
LOCKED: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "1GB",
    "threads": 1,
}


@cache
def _database() -> Any:
    """One for the process, since opening it takes longer than most queries. It holds no table of its own."""
    import duckdb

    connection = duckdb.connect(config=LOCKED)
    connection.execute(
        "SET temp_directory = ''; SET enable_external_access = false; SET lock_configuration = true"
    )
    return connection


def run_locally(
    statement: Statement, fetched: Sequence[tuple[dict[Field, str], Sequence[Row]]]
) -> list[dict[str, Any]]:
    """Blocks, so call it off the event loop."""
    import duckdb

    # A cursor is a connection, and no other can see its temporary tables.
    with _database().cursor() as connection:
        timer = threading.Timer(SECONDS, connection.interrupt)
        timer.start()
        try:
            for index, (columns, rows) in enumerate(fetched):
                _load(connection, fetched_name(index), columns, rows)
            connection.execute(statement.sql, statement.params)
            found = [row for some in iter(lambda: connection.fetchmany(ROWS_AT_ONCE), []) for row in some]
        except duckdb.Error as error:
            raise QueryFailed("The calculation could not be finished.") from error
        finally:
            timer.cancel()
    return [dict(zip(statement.columns.values(), row, strict=True)) for row in found]


def _load(connection: Any, table: str, names: dict[Field, str], rows: Sequence[Row]) -> None:
    types = [field.type for field in names]
    columns = (
        f"{name} {LOCAL_ENGINE.types.get(storage_kind(field.type), 'TEXT')}" for field, name in names.items()
    )
    connection.execute(f"CREATE TEMPORARY TABLE {table} ({', '.join(columns)})")
    with connection.appender(table) as appender:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            appender.append_rows(
                [tuple(map(_held, row, types)) for row in rows[start : start + ROWS_AT_ONCE]]
            )


def _held(cell: Cell, type: Type) -> Cell:
    if isinstance(cell, Decimal):
        return int(cell.scaleb(type.places, WIDE)) if type.exact else float(cell)
    return int(cell) if isinstance(cell, bool) else cell
