"""One call of the app's write webhook, and what its reply can be trusted to say."""

import json
import logging
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Any, cast

from fidara_core.api.proposal import Form, Value, Values
from fidara_core.api.source import Writable
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Column
from fidara_core.catalogue.storage import PLACES, TICKS_PER_SECOND, as_number
from fidara_core.errors import AppUnavailable, FidaraError
from fidara_core.ir.zones import rezone
from fidara_core.session.session import Session
from fidara_core.store.held_row import HeldRow
from fidara_core.store.tables import new_id
from fidara_core.writes.forms import BOOLEANS, say, storable

LONGEST_MESSAGE = 2000
log = logging.getLogger(__name__)


class WrongUser(FidaraError):
    """The error for a reply whose `acted_as` is not the user who asked."""


@dataclass(frozen=True)
class Verdict:
    """The app's reply to one write."""

    ok: bool
    record_id: str | None
    message: str
    field: str | None
    verified: bool

    def reject(self, row: HeldRow, locale: str, *, dry_run: bool) -> None:
        message = self.message or say("turned_down", locale)
        row.mark("invalid" if dry_run else "failed", message, self.field, from_app=bool(self.message))


def outgoing(form: Form, values: Values, access: Access, zone: str) -> Values:
    """The values as the app takes them: whole numbers as numbers, times in its own zone, and stored forms."""
    columns = access.catalogue.tables[form.table].columns

    def sent(name: str, value: Value) -> Value:
        column = columns[name]
        if column.stored and value is not None:
            value = _in_stored_form(column, value, zone, access.timezone)
        if not isinstance(value, str) or (column.stored == "text" and column.type != "datetime"):
            return value
        if column.type == "integer" and value.lstrip("-").isdecimal():
            return int(value)
        if column.type != "datetime" or not column.values or column.values.kind != "date":
            return value
        moment = datetime.fromisoformat(value)
        if column.instant:
            return f"{rezone(moment, zone, 'UTC').isoformat()}+00:00"
        return rezone(moment, zone, access.timezone).isoformat()

    return {name: sent(name, value) for name, value in values.items()}


def _in_stored_form(column: Column, value: Value, zone: str, stored_zone: str | None) -> Value:
    """10.00 as 1000 hundredths, or true as Y. A time was typed in `zone`, and a day starts in the app's own."""
    form = column.stored or ""
    if form == "y_n":
        return "Y" if BOOLEANS[str(value).lower()] else "N"
    if form == "text":
        return str(value).lower() if isinstance(value, bool) else str(value)
    if form in PLACES:
        return round(as_number(form, Decimal(str(value))))
    if form == "yyyymmdd":
        return round(as_number(form, date.fromisoformat(str(value))))
    if form in TICKS_PER_SECOND:
        typed_in = zone if column.type == "datetime" else stored_zone
        return round(as_number(form, rezone(datetime.fromisoformat(str(value)), typed_in, "UTC")))
    return value


async def send(session: Session, form: Form, row: HeldRow, *, dry_run: bool) -> Verdict:
    """Raises `WrongUser`, or `AppUnavailable` where the reply does not say what happened."""
    access, zone = await session.access(), session.user.timezone
    target: Value = row.target
    if target is not None and form.target_key:
        key = access.catalogue.tables[form.table].columns[form.target_key]
        target = _in_stored_form(key, target, zone, access.timezone)
    request = {
        "action": form.action,
        "op": form.verb,
        "target": None if target is None else str(target),
        "set": outgoing(form, row.set, access, zone),
        "dry_run": dry_run,
        # An app that remembers keys would otherwise answer the real write with the dry run's reply.
        "idempotency_key": f"dry-{new_id()}" if dry_run else row.idempotency_key,
    }
    reply = await cast(Writable, session.services.source).write(session.caller, request)
    if _identifier(reply.get("acted_as")) != session.user.id:
        log.error("The app's write webhook did not give the asking user's id as acted_as.")
        raise WrongUser(say("wrong_user", session.user.locale))
    ok, message, field = reply.get("ok"), _words(reply.get("error")), reply.get("field")
    if ok not in (True, False) or (ok and message):
        log.error("The app's write webhook must give ok as true with no error, or as false.")
        raise AppUnavailable("The app's write webhook did not say whether the write succeeded.")
    return Verdict(
        ok=bool(ok),
        record_id=_identifier(reply.get("record_id")),
        message=message,
        field=field if isinstance(field, str) and form.field(field) else None,
        verified=reply.get("app_rules_verified") is True,
    )


def _identifier(value: Any) -> str | None:
    return _words(str(value)) or None if type(value) in (str, int) else None


def _words(error: Any) -> str:
    text = error if isinstance(error, str) else json.dumps(error, ensure_ascii=False) if error else ""
    return storable(text, LONGEST_MESSAGE)
