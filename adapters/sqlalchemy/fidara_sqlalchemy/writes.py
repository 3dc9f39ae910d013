"""Creates or updates one record through the app's own function, as the user."""

from inspect import iscoroutinefunction
from typing import Any

from sqlalchemy import Column, MetaData, String, Table, Text, inspect, select
from sqlalchemy.exc import DataError, IntegrityError
from sqlalchemy.ext.asyncio import AsyncSession, async_session
from sqlalchemy.orm import Session
from sqlalchemy.util import await_

from .catalogue import settable
from .database import connection_of, first_row
from .registry import Action, Registry, table_of
from .scope import Tables, readable_tables, target_of
from .selects import KEY, condition_of, sql_of
from .values import python_value
from .wire import Json, Refused, Sql, digest, joined

NOT_OPEN = "This change is not open to you."
NO_TARGET = "There is no such record, or you may not change it."


def receipts_in(metadata: MetaData) -> Table:
    """The table of receipts. One commits with each write, so that a repeated idempotency key writes once."""
    key, change = Column("key", String(64), primary_key=True), Column("change", String(64), nullable=False)
    return Table("fidara_receipts", metadata, key, change, Column("record", Text), keep_existing=True)


def is_dry_run(session: Session | AsyncSession) -> bool:
    """Whether the session's work will be rolled back. Ask before work that a rollback cannot undo."""
    return bool(session.info.get("fidara_dry_run"))


def called(session: Session, function: Any, *arguments: Any) -> Any:
    """Calls a function of the app. An async one is given the AsyncSession, and a plain one the Session."""
    if iscoroutinefunction(function):
        return await_(function(async_session(session), *arguments))
    return function(session, *arguments)


def perform(session: Session, registry: Registry, user: Any, request: Json) -> Json:
    reply: Json = {
        "ok": False,
        "acted_as": str(request["user_id"]),
        "record_id": None,
        "error": None,
        "field": None,
    }
    action = registry.actions.get(str(request.get("action")))
    if action is None or action.verb != request.get("op"):
        return reply | {"error": NOT_OPEN}
    connection_of(session)
    is_dry = session.info["fidara_dry_run"] = request.get("dry_run") is not False
    # The app's function may commit. That must wait for the receipt, and in a dry run never happen.
    session.commit = session.flush  # type: ignore[method-assign]
    try:
        if is_dry:
            reply["app_rules_verified"] = True
            _save(session, registry, action, user, request)
            return reply | {"ok": True, "record_id": request.get("target")}
        record_id = _save_once(session, registry, action, user, request)
    except Refused as refusal:
        column = registry.exposed[table_of(action.model)].columns.get(refusal.field or "")
        return reply | {"error": str(refusal), "field": refusal.field if column is None else column.name}
    except (IntegrityError, DataError):
        # The database's own message can quote a row that the user may not see.
        return reply | {"error": "A rule of the database does not allow this."}
    finally:
        del session.commit
        del session.info["fidara_dry_run"]
    session.commit()
    return reply | {"ok": True, "record_id": record_id}


def _save_once(session: Session, registry: Registry, action: Action, user: Any, request: Json) -> str:
    """A second call with the key waits for the first one's receipt, and repeats the reply."""
    if not request.get("idempotency_key"):
        raise Refused("A write needs an idempotency key.")
    key = digest(str(request["user_id"]), request["idempotency_key"])
    change = digest(action.name, request.get("target"), request.get("set"))
    receipts = receipts_in(table_of(action.model).metadata)
    is_own = receipts.c.key == key
    try:
        session.execute(receipts.insert().values(key=key, change=change))
    except IntegrityError:
        session.rollback()
        receipt = session.execute(select(receipts).where(is_own)).one()
        if receipt.change != change:
            raise Refused("This idempotency key was used for another change.") from None
        if receipt.record is None:
            raise RuntimeError("An earlier write with this key did not finish.") from None
        return str(receipt.record)
    record_id = _save(session, registry, action, user, request)
    session.execute(receipts.update().where(is_own).values(record=record_id))
    return record_id


def _save(session: Session, registry: Registry, action: Action, user: Any, request: Json) -> str:
    """Gives the record's key as Fidara reads it."""
    tables, given = readable_tables(session, registry, user), request.get("set")
    if not (columns := settable(session, action, user, tables)):
        raise Refused(NOT_OPEN)
    if not isinstance(given, dict) or not given:
        raise Refused("There is nothing to set.")
    for name in given.keys() - {column.name for column in columns.values()}:
        raise Refused("You may not set this field.", name)
    values = {
        name: _value(session, registry, column, given[column.name], tables)
        for name, column in columns.items()
        if column.name in given
    }
    is_update, transaction = action.verb == "update", session.get_transaction()
    record = _target(session, registry, action, user, request.get("target"), tables) if is_update else None
    try:
        record = called(session, action.function, user, record, values) or record
    except ValueError as error:
        # What a model's validators and pydantic raise.
        raise Refused(str(error)) from error
    session.add(record)
    session.flush()
    if session.get_transaction() is not transaction:
        raise RuntimeError(f"The function of {action.name} ended the transaction, and the receipt with it.")
    (key,) = table_of(action.model).primary_key
    return str(_row(session, key, inspect(record).identity[0])[0])


def _row(session: Session, column: Column[Any], value: Any, *conditions: Sql) -> Any:
    """The column as it is stored, if the row with that value passes the conditions."""
    found = sql_of(session, select(column.label(KEY)).where(column == value))
    return first_row(session, joined(" AND ", [found, *conditions]))


def _target(
    session: Session, registry: Registry, action: Action, user: Any, target: object, tables: Tables
) -> Any:
    table = table_of(action.model)
    (key,) = table.primary_key
    conditions = [tables[table].condition(session)]
    if action.rows:
        conditions.append(condition_of(session, action.model, action.rows, user) or Sql("1 = 0"))
    try:
        value = python_value(key, target, session.connection().dialect, registry.timezone)
        # Locked before it is checked, so that it cannot leave the user's rows in between.
        session.execute(select(key).where(key == value).with_for_update())
    except ValueError:
        raise Refused(NO_TARGET) from None
    if not _row(session, key, value, *conditions):
        raise Refused(NO_TARGET)
    return session.get_one(action.model, value, populate_existing=True)


def _value(session: Session, registry: Registry, column: Column[Any], given: object, tables: Tables) -> Any:
    try:
        value = python_value(column, given, session.connection().dialect, registry.timezone)
    except ValueError:
        raise Refused("This value is not valid.", column.name) from None
    target = target_of(column)
    if (
        value is None
        or target is None
        or _row(session, target, value, tables[target.table].condition(session))
    ):
        return value
    raise Refused("There is no such record, or it cannot be chosen.", column.name)
