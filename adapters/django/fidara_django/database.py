"""The database that Fidara reads, and the query webhook: one SELECT, read-only and with a time limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, Error, connections, transaction

from .wire import MAX_ROWS, Json, rows_reply, select_of


def reader() -> Any:
    return connections[getattr(settings, "FIDARA_DATABASE", DEFAULT_DB_ALIAS)]


def db_type() -> str:
    connection = reader()
    return (
        "mariadb" if connection.vendor == "mysql" and connection.mysql_is_mariadb else str(connection.vendor)
    )


def run(request: Json) -> Json:
    connection = reader()
    limits = {"sqlite": _sqlite_limits, "postgresql": _postgres_limits, "mysql": _mysql_limits}
    seconds = getattr(settings, "FIDARA_QUERY_SECONDS", 20)
    try:
        query, params = select_of(request)
        with connection.cursor() as cursor, limits[connection.vendor](connection, cursor, seconds):
            cursor.execute(query, params)
            return rows_reply([column[0] for column in cursor.description], cursor.fetchmany(MAX_ROWS + 1))
    except (Error, ValueError, TypeError, IndexError, OverflowError) as error:
        return {"rows": [], "error": str(error)}


@contextmanager
def _sqlite_limits(connection: Any, cursor: Any, seconds: float) -> Iterator[None]:
    deadline, driver = time.monotonic() + seconds, connection.connection
    (before,) = driver.execute("PRAGMA query_only").fetchone()
    driver.execute("PRAGMA query_only = ON")
    driver.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
    try:
        yield
    finally:
        driver.set_progress_handler(None, 0)
        driver.execute(f"PRAGMA query_only = {before}")


@contextmanager
def _postgres_limits(connection: Any, cursor: Any, seconds: float) -> Iterator[None]:
    with transaction.atomic(connection.alias):
        cursor.execute("SET TRANSACTION READ ONLY")
        cursor.execute(f"SET LOCAL statement_timeout = {round(seconds * 1000)}")
        yield
        transaction.set_rollback(True, connection.alias)


@contextmanager
def _mysql_limits(connection: Any, cursor: Any, seconds: float) -> Iterator[None]:
    is_mariadb = connection.mysql_is_mariadb
    name, limit = (
        ("max_statement_time", seconds) if is_mariadb else ("max_execution_time", round(seconds * 1000))
    )
    cursor.execute(f"SET SESSION {name} = %s", [limit])
    cursor.execute("START TRANSACTION READ ONLY")
    try:
        yield
    finally:
        cursor.execute("ROLLBACK")
        cursor.execute(f"SET SESSION {name} = DEFAULT")
