"""Creates or updates one record through the app's own form or function, as the user."""

from datetime import datetime
from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.db import DataError, IntegrityError, router, transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from .catalogue import settable, value_field
from .database import reader
from .dry_run import rolled_back
from .models import Receipt
from .registry import ACTIONS, Action
from .scope import Readable, condition_of, readable_tables
from .wire import Json, Refused, digest

TURNED_DOWN = (Refused, ValidationError, PermissionDenied, IntegrityError, DataError)


def perform(user: Any, request: Json) -> Json:
    reply: Json = {"ok": False, "acted_as": str(user.pk), "record_id": None, "error": None, "field": None}
    action = ACTIONS.get(str(request.get("action")))
    if action is None or action.verb != request.get("op"):
        return reply | {"error": _("This change is not open to you.")}
    alias, committed = router.db_for_write(action.model), []
    try:
        if request.get("dry_run") is not False:
            reply["app_rules_verified"] = True
            with rolled_back(alias):
                _save(action, user, request, alias)
            return reply | {"ok": True, "record_id": request.get("target")}
        with transaction.atomic(alias):
            transaction.on_commit(lambda: committed.append(True), alias)
            record_id = _save_once(action, user, request, alias)
    except TURNED_DOWN as error:
        # On-commit work failed. The record is saved, so this is no refusal.
        if committed:
            raise
        message, name = _in_words(error)
        columns = {field.name: field.column for field in action.model._meta.fields}
        return reply | {"error": message, "field": columns.get(name or "", name)}
    return reply | {"ok": True, "record_id": record_id}


def _in_words(error: Exception) -> tuple[str, str | None]:
    if isinstance(error, Refused):
        return str(error), error.field
    if isinstance(error, ValidationError):
        name, messages = next(iter(error.update_error_dict({}).items()))
        return " ".join(ValidationError(messages).messages), None if name == NON_FIELD_ERRORS else name
    if isinstance(error, PermissionDenied):
        return str(error) or _("This change is not open to you."), None
    # The database's own message can quote a row that the user may not see.
    return _("A rule of the database does not allow this."), None


def _save_once(action: Action, user: Any, request: Json, alias: str) -> str:
    """The receipt commits with the write. A second call waits for it, and repeats the reply."""
    if not request.get("idempotency_key"):
        raise Refused(_("A write needs an idempotency key."))
    key = digest(str(user.pk), request["idempotency_key"])
    change = digest(action.name, request.get("target"), request.get("set"))
    receipts: QuerySet[Receipt] = QuerySet(Receipt, using=alias)
    try:
        with transaction.atomic(alias):
            receipt = receipts.create(key=key, change=change)
    except IntegrityError:
        receipt = receipts.get(key=key)
        if receipt.change != change:
            raise Refused(_("This idempotency key was used for another change.")) from None
        return receipt.record
    record = _save(action, user, request, alias)
    # As Fidara reads it: SQLite keeps a UUID without its dashes.
    receipt.record = str(record._meta.pk.get_db_prep_value(record.pk, reader()))
    receipt.save()
    return receipt.record


def _save(action: Action, user: Any, request: Json, alias: str) -> Any:
    tables, given = readable_tables(user), request.get("set")
    if not (fields := settable(action, user, tables)):
        raise PermissionDenied
    if not isinstance(given, dict) or not given:
        raise Refused(_("There is nothing to set."))
    for name in given.keys() - fields.keys():
        raise Refused(_("You may not set this field."), name)
    values = {fields[name].name: _value(fields[name], value, tables, alias) for name, value in given.items()}
    record = _target(action, user, request.get("target"), tables, alias) if action.verb == "update" else None
    if action.function:
        return action.function(user, record, values) or record
    return _submit(action, user, record, values)


def _target(action: Action, user: Any, target: object, tables: dict[str, Readable], alias: str) -> Any:
    meta = action.model._meta
    rows = tables[meta.db_table].rows().using(alias)
    if action.rows:
        narrower = condition_of(action.model, action.rows, user)
        rows = rows.none() if narrower is None else rows.filter(narrower)
    try:
        key = meta.pk.to_python(str(target))
    except ValidationError:
        key = None
    # Locked before it is checked, so that it cannot leave the user's rows in between.
    record = QuerySet(action.model, using=alias).select_for_update().filter(pk=key).order_by("pk").first()
    if record is None or not rows.filter(pk=key).exists():
        raise Refused(_("There is no such record, or you may not change it."))
    return record


def _value(field: Any, given: object, tables: dict[str, Readable], alias: str) -> Any:
    """The value as Python holds it. A foreign key gives its record, which the user must be able to read."""
    if given is None:
        if not field.null and not field.empty_strings_allowed:
            raise Refused(str(field.error_messages["null"]), field.name)
        return None if field.null else ""
    if not isinstance(given, str | int | float):
        raise Refused(_("Enter a valid value."), field.name)
    try:
        # As text, since a field would round 1.5 to a whole number.
        value = value_field(field).to_python(str(given))
    except ValidationError as error:
        raise Refused(" ".join(error.messages), field.name) from None
    if isinstance(value, datetime) and settings.USE_TZ and timezone.is_naive(value):
        return timezone.make_aware(value, reader().timezone)
    if not field.is_relation:
        return value
    rows = tables[field.related_model._meta.db_table].rows().using(alias)
    if linked := rows.filter(**{field.target_field.attname: value}).first():
        return linked
    raise Refused(_("There is no such record, or it cannot be chosen."), field.name)


def _submit(action: Action, user: Any, record: Any, values: dict[str, Any]) -> Any:
    """Fills in the form as a person would who changed just these fields."""
    extra = action.form_kwargs(user, record) if action.form_kwargs else {}
    form = action.form(**{"data": {}, "instance": record, **extra})
    for name in values:
        if name not in form.fields or form.fields[name].disabled:
            raise Refused(_("You may not set this field."), name)
    for name, field in form.fields.items():
        if name in values:
            is_split = isinstance(field, forms.MultiValueField)
            form.data[form.add_prefix(name)] = (
                field.widget.decompress(values[name]) if is_split else values[name]
            )
            field.widget = forms.HiddenInput()
        else:
            # A disabled field keeps its initial value, and is still validated.
            field.disabled = field.widget.supports_microseconds = True
    if not form.is_valid():
        name, messages = next(iter(form.errors.items()))
        if name in values or name == NON_FIELD_ERRORS:
            raise ValidationError({name: list(messages)})
        raise Refused(f"{form[name].label}: {' '.join(messages)}")
    return form.save()
