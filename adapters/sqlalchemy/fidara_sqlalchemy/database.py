"""Facts about the app's database, and the query webhook: one SELECT, read-only and with a time limit."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, func, select
from sqlalchemy.exc import StatementError
from sqlalchemy.orm import Session

from .wire import MAX_ROWS, Json, Sql, rows_reply, select_of

_STYLES = {"qmark": "qmark", "format": "format", "pyformat": "format", "numeric_dollar": "dollar"}


def connection_of(session: Session) -> Connection:
    """Refuses one that commits by itself, where nothing could be read-only or rolled back."""
    connection: Any = session.connection()
    if connection.dialect.detect_autocommit_setting(connection.connection.dbapi_connection):
        raise RuntimeError("Fidara needs sessions with transactions, not AUTOCOMMIT.")
    return session.connection()


def db_type(session: Session) -> str:
    dialect = session.connection().dialect
    return "mariadb" if getattr(dialect, "is_mariadb", False) else dialect.name


def param_style(session: Session) -> str:
    return _STYLES[session.connection().dialect.paramstyle]


def first_row(session: Session, sql: Sql) -> Any:
    style = param_style(session)
    text = sql.text.replace("%", "%%") if style == "format" else sql.text
    return session.connection().exec_driver_sql(Sql(text).as_json(style)["sql"], sql.values).first()


def run(session: Session, request: Json, seconds: float, timezone: str | None) -> Json:
    connection = connection_of(session)
    limits = {"sqlite": _sqlite_limits, "postgresql": _postgres_limits}.get(db_type(session), _mysql_limits)
    try:
        query, params = select_of(request)
        with limits(connection, seconds):
            if timezone and db_type(session) == "postgresql":
                connection.execute(select(func.set_config("TimeZone", timezone, True)))
            with connection.exec_driver_sql(query, tuple(params)) as result:
                return rows_reply(list(result.keys()), result.fetchmany(MAX_ROWS + 1))
    except StatementError as error:
        return {"rows": [], "error": str(error.orig)}
    except (ValueError, TypeError, OverflowError) as error:
        return {"rows": [], "error": str(error)}


@contextmanager
def _sqlite_limits(connection: Connection, seconds: float) -> Iterator[None]:
    deadline = time.monotonic() + seconds
    driver: Any = connection.connection.dbapi_connection

    def watch(handler: Any) -> None:
        if connection.dialect.is_async:
            driver.run_async(lambda inner: inner.set_progress_handler(handler, 10_000))
        else:
            driver.set_progress_handler(handler, 10_000)

    before = connection.exec_driver_sql("PRAGMA query_only").scalar()
    connection.exec_driver_sql("PRAGMA query_only = ON")
    watch(lambda: time.monotonic() > deadline)
    try:
        yield
    finally:
        watch(None)
        connection.exec_driver_sql(f"PRAGMA query_only = {before}")


@contextmanager
def _postgres_limits(connection: Connection, seconds: float) -> Iterator[None]:
    """Both end with the session's transaction."""
    connection.exec_driver_sql("SET TRANSACTION READ ONLY")
    connection.exec_driver_sql(f"SET LOCAL statement_timeout = {round(seconds * 1000)}")
    yield


@contextmanager
def _mysql_limits(connection: Connection, seconds: float) -> Iterator[None]:
    is_mariadb = getattr(connection.dialect, "is_mariadb", False)
    name, limit = (
        ("max_statement_time", seconds) if is_mariadb else ("max_execution_time", round(seconds * 1000))
    )
    connection.exec_driver_sql(f"SET SESSION {name} = {limit}")
    connection.exec_driver_sql("START TRANSACTION READ ONLY")
    try:
        yield
    finally:
        connection.exec_driver_sql(f"SET SESSION {name} = DEFAULT")
