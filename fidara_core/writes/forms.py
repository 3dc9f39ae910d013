"""The actions that a catalogue declares, and the check of a value against its field's domain."""

import re
from collections.abc import Mapping
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
from pathlib import Path
from zoneinfo import ZoneInfo

from fidara_core.api.proposal import Form, FormField, Value, Values
from fidara_core.api.result import Cell
from fidara_core.api.wire import to_wire
from fidara_core.catalogue.model import Action, Catalogue, Column, ForeignKey, Table
from fidara_core.ir.plan import ValueType
from fidara_core.text import NUMERIC
from fidara_core.text.messages import Messages

say = Messages(Path(__file__).with_name("wording"))

LONGEST_TEXT = 100_000
MOST_DIGITS = 38
OPTIONS_SHOWN = 20
BOOLEANS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
PLAIN_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]{1,3})?")
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Unfit(ValueError):
    """A value that its field does not admit. `key` names the message that says why, and `facts` fill it in."""

    def __init__(self, key: str, **facts: object) -> None:
        super().__init__(key)
        self.key, self.facts = key, facts


def storable(text: str, longest: int) -> str:
    """The text cut to length, with the characters replaced that a database cannot store."""
    return UNSTORABLE.sub("\ufffd", text[:longest])


def forms_of(catalogue: Catalogue) -> dict[str, Form]:
    forms = (_form(action, catalogue) for action in catalogue.actions)
    return {form.action: form for form in forms if form}


def link_of(table: Table, column: str) -> ForeignKey | None:
    return next((key for key in table.foreign_keys if key.columns == (column,)), None)


def key_of(action: Action, catalogue: Catalogue) -> str | None:
    """The column that finds the action's record."""
    table = catalogue.tables[action.table]
    key = action.target_key or (table.primary_key[0] if len(table.primary_key) == 1 else None)
    if key is None and action.verb == "create":  # A new record is read back by the key that updates go by.
        keys = {each.target_key for each in catalogue.actions if each.table == table.name} - {None}
        key = keys.pop() if len(keys) == 1 else None
    return key if key in table.columns else None


def _form(action: Action, catalogue: Catalogue) -> Form | None:
    """None where the action cannot be taken safely: a required field is unusable, or no key finds a target."""
    table = catalogue.tables[action.table]
    columns = [table.columns[name] for name in dict.fromkeys(action.fields) if name in table.columns]
    fields = [field for column in columns if (field := _field(column, table, column.name in action.required))]
    key = key_of(action, catalogue)
    if not fields or not {field.name for field in fields}.issuperset(action.required):
        return None
    if action.verb == "update" and key is None:
        return None
    return Form(
        action=action.name,
        verb=action.verb,
        table=table.name,
        label=table.label,
        description=action.description,
        target_key=key,
        fields=fields,
    )


def _field(column: Column, table: Table, required: bool) -> FormField | None:
    domain, link = column.values, link_of(table, column.name)
    if domain is None or (domain.kind == "reference" and link is None):
        return None
    # A key is checked against the user's scope even where its domain is only "a number".
    parent = link.table if link and domain.kind != "enum" else None
    return FormField(
        name=column.name,
        label=column.label.removesuffix(" ID") if parent else column.label,
        type=column.type,
        kind="reference" if parent else domain.kind,
        required=required,
        note=column.note,
        options=list(domain.options),
        max_length=domain.max_length,
        min=domain.min,
        max=domain.max,
        scale=column.scale if column.type == "decimal" else None,
        table=parent,
    )


def checked(
    form: Form, given: Mapping[str, Cell], zone: str, locale: str
) -> tuple[Values, tuple[str, str] | None]:
    """The values in their stored form, and the first fault with its field. An unfit value stays as given."""
    values: Values = {}
    faults = []
    for field in form.fields:
        cell = given.get(field.name)
        try:
            value = _fitted(field, cell, zone)
        except Unfit as fault:
            value = storable(str(cell), LONGEST_TEXT) if cell is not None else None
            faults.append((field.name, say(fault.key, locale, label=field.label, **fault.facts)))
        # A blank in a new record leaves the field to the app's own default.
        if field.name in given and (value is not None or form.verb == "update"):
            values[field.name] = value
    return values, faults[0] if faults else None


def as_key(type: ValueType, cell: Cell) -> Value:
    """A key as the rows hold it, or None where the column cannot hold it."""
    try:
        if type in NUMERIC:
            number = _decimal(cell)
            if number == number.to_integral_value():
                return to_wire(int(number)) if abs(number) < 2**63 else None
            return None if type == "integer" else str(number.normalize())
        return _date(cell) if type == "date" else _text(cell)
    except Unfit:
        return None


def same(type: ValueType, one: Value, other: Value) -> bool:
    return comparable(type, one) == comparable(type, other)


def comparable(type: ValueType, value: Value) -> object:
    """A form of the value in which equal ones compare equal.

    Apps differ on whether a cleared text is empty or null, and on how many zeros a number ends with.
    """
    if value is None or value == "":
        return None
    if type in (*NUMERIC, "boolean"):
        try:
            return Decimal(int(value) if isinstance(value, bool) else str(value))
        except InvalidOperation:
            return value
    return str(value)


def _fitted(field: FormField, cell: Cell, zone: str) -> Value:
    if cell is None or (isinstance(cell, str) and not cell.strip()):
        if field.required:
            raise Unfit("required")
        return None
    match field.kind:
        case "enum":
            return _option(field, cell)
        case "number":
            return _number(field, cell)
        case "date":
            return _datetime(cell, zone) if field.type == "datetime" else _date(cell)
        case "boolean":
            if (truth := BOOLEANS.get(str(cell).strip().lower())) is None:
                raise Unfit("not_boolean")
            return truth
        case "reference":
            if (key := as_key(field.type, cell)) is None:
                raise Unfit("not_key")
            return key
    text, limit = _text(cell).strip(), min(field.max_length or LONGEST_TEXT, LONGEST_TEXT)
    if len(text) > limit:
        raise Unfit("too_long", limit=limit)
    return text


def _text(cell: Cell) -> str:
    if cell is None or isinstance(cell, bool) or UNSTORABLE.search(text := str(to_wire(cell))):
        raise Unfit("not_text")
    return text


def _option(field: FormField, cell: Cell) -> Value:
    text = str(cell).strip()
    for fits in (
        [option for option in field.options if str(option.value) == text],
        [
            option
            for option in field.options
            if text.casefold() in (option.label.casefold(), str(option.value).casefold())
        ],
    ):
        if len(fits) == 1:
            return fits[0].value
    raise Unfit("not_option", options=", ".join(option.label for option in field.options[:OPTIONS_SHOWN]))


def _decimal(cell: Cell) -> Decimal:
    text = str(cell).strip()
    if len(text) > 2 * MOST_DIGITS or not PLAIN_NUMBER.fullmatch(text):
        raise Unfit("not_number")
    number = Decimal(text)
    if number and abs(number.adjusted()) > MOST_DIGITS:
        raise Unfit("not_number")
    return number


def _number(field: FormField, cell: Cell) -> Value:
    """Nothing is rounded: the user approves exactly what is sent."""
    number = _decimal(cell)
    whole, _, fraction = format(number, "f").partition(".")
    fraction = fraction.rstrip("0")
    if field.type == "integer" and fraction:
        raise Unfit("not_whole")
    if field.scale is not None and len(fraction) > field.scale:
        raise Unfit("too_many_places", limit=field.scale)
    if field.min is not None and number < Decimal(str(field.min)):
        raise Unfit("too_small", limit=f"{field.min:.15g}")
    if field.max is not None and number > Decimal(str(field.max)):
        raise Unfit("too_large", limit=f"{field.max:.15g}")
    if field.type in ("integer", "number"):
        return float(number) if fraction else to_wire(int(number))
    fraction = fraction.ljust(2 if field.scale == 2 else 0, "0")
    return f"{whole}.{fraction}" if fraction else whole


def _moment(cell: Cell, fault: str) -> datetime:
    text = cell.isoformat() if isinstance(cell, date) else str(cell).strip()
    try:
        if re.match(r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}", text):
            return datetime.fromisoformat(text)
    except ValueError:
        pass
    raise Unfit(fault)


def _date(cell: Cell) -> str:
    moment = _moment(cell, "not_date")
    if moment.time() != time():
        raise Unfit("not_date")
    return moment.date().isoformat()


def _datetime(cell: Cell, zone: str) -> str:
    moment = _moment(cell, "not_datetime")
    if moment.tzinfo and moment.year < 9999:
        moment = moment.astimezone(ZoneInfo(zone))
    return moment.replace(tzinfo=None).isoformat()
