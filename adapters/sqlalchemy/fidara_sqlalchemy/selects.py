"""Turns a select into the SQL that the app's own session would run for it."""

from typing import Any

from sqlalchemy import Select, Table, event, inspect, select
from sqlalchemy.orm import Query, Session

from .database import db_type, param_style
from .registry import Rows, table_of
from .wire import Sql, from_driver

KEY = "fidara_key"
EVERY_ROW = Sql("1 = 1")


class _Captured(Exception):
    """Carries a statement's SQL out, and stops it from running."""


def sql_of(session: Session, statement: Select[Any]) -> Sql:
    """Starts to run the statement, which must have a column named like `KEY`, and stops short of the driver.

    Compiling it instead would miss the criteria that the session's events add, such as a tenant's.
    """

    def capture(connection: Any, cursor: Any, text: str, params: Any, context: Any, many: bool) -> None:
        # An event may run queries of its own.
        if KEY in text:
            raise _Captured(text, params)

    connection = session.connection()
    event.listen(connection, "before_cursor_execute", capture)
    try:
        session.execute(statement)
    except _Captured as captured:
        text, params = captured.args
        return from_driver(text, params, param_style(session), db_type(session))
    finally:
        event.remove(connection, "before_cursor_execute", capture)
    raise RuntimeError("A scope's select did not reach the session's own connection.")


def quoted(session: Session, table: Table, *columns: Any) -> str:
    """The columns' qualified names. A schema is left off, since a condition sees the table by its own name."""
    quote = session.connection().dialect.identifier_preparer.quote
    return ", ".join(f"{quote(table.name)}.{quote(column.name)}" for column in columns)


def condition_of(session: Session, model: Any, rows: Rows | None, user: Any) -> Sql | None:
    """What a row of the model's table must pass to be among `rows(user)`. None where the table is hidden."""
    statement = rows(user) if rows else select(model)
    if statement is None:
        return None
    if isinstance(statement, Query):
        statement = statement.statement
    table = table_of(model)
    if not isinstance(statement, Select) or not table.primary_key:
        raise TypeError(f"The rows of {table.name} need a primary key, and must be a select() or None.")
    own = sql_of(session, _with_keys(statement, model))
    if _reads_every_row(session, statement, model):
        return EVERY_ROW
    names = ", ".join(f"fidara_scope.{KEY}_{place}" for place in range(len(table.primary_key)))
    keys = quoted(session, table, *table.primary_key)
    return own.inside(f"({keys}) IN (SELECT {names} FROM (", ") AS fidara_scope)")


def _with_keys(statement: Select[Any], model: Any) -> Select[Any]:
    """The select stays whole and outermost, so its DISTINCT, LIMIT and loader criteria keep their meaning."""
    table = table_of(model)
    if isinstance(model, Table):
        keys = [statement.selected_columns.corresponding_column(column) for column in table.primary_key]
    else:
        first = statement.column_descriptions[0]
        entity, mapper = first.get("entity"), inspect(model)
        if (
            entity is None
            or inspect(first["expr"]) is not inspect(entity)
            or not inspect(entity).mapper.isa(mapper)
        ):
            raise TypeError(f"The rows of {table.name} must be a select() of whole {model.__name__} records.")
        keys = [getattr(entity, mapper.get_property_by_column(column).key) for column in table.primary_key]
    labelled = [key.label(f"{KEY}_{place}") for place, key in enumerate(keys) if key is not None]
    if len(labelled) < len(keys):
        raise TypeError(f"The rows of {table.name} must be a select() of that table.")
    return statement.add_columns(*labelled)


def _reads_every_row(session: Session, statement: Select[Any], model: Any) -> bool:
    """Whether the session would run nothing but a plain select of the model."""
    if statement.whereclause is not None or (not isinstance(model, Table) and inspect(model).single):
        return False
    plain = _with_keys(select(model), model).compile(session.connection())
    return sql_of(session, _with_keys(statement.order_by(None), model)) == Sql(str(plain))
