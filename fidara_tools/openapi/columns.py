"""A record's fields as columns, with nested objects flattened."""

import re
from collections.abc import Container, Iterator
from decimal import Decimal

from fidara_core.ir import ValueType
from fidara_tools.openapi.document import Document, Schema
from fidara_tools.openapi.model import ApiColumn, Place
from fidara_tools.openapi.words import in_full, noun_of, snake

DEEPEST, MOST_COLUMNS, LONGEST_NOTE = 3, 200, 120
KEYS = ("id", "pk", "uuid", "guid", "gid", "sid")
NATURAL_KEYS = ("key", "code", "slug", "name", "number")
_NAMING = {*KEYS, "name", "full_name", "login", "username", "title", "slug", "code", "number", "reference"}
# Rows are stored, and may be shown to a model.
_SECRET = re.compile(
    r"(^|_)(password|passwd|passphrase|secret|token|credential|psk|apikey|authorization_header"
    r"|(api|private|secret|access|auth|pre_?shared|signing|encryption|licen[sc]e|hmac|stream)_key"
    r"|(recovery|backup)_code)s?(_(data|value|hash|key|string))?$"
)
# In a record of these kinds, the field that is plainly called `key` or `value` is the secret itself.
_OF_SECRETS = re.compile(r"(^|_)(token|secret|credential|api_?key|access_key)s?(_|$)")
_MONEY = re.compile(
    r"(^|_)(amount|price|cost|total|subtotal|balance|fee|salary|revenue|quantity|qty)(_(due|paid|net|gross))?$"
)
_LIKE_A_NUMBER = re.compile(
    r"(^|_)(version|release|id|key|code|number|no|nr|name|title|section|ref|reference|sku|ean|upc|barcode"
    r"|zip|zipcode|postcode|phone|telephone|mobile|fax|account|serial)$"
)
_PLAIN: dict[str, ValueType] = {
    "string": "string",
    "integer": "integer",
    "number": "number",
    "boolean": "boolean",
}
_FORMATS: dict[str, ValueType] = {"date": "date", "date-time": "datetime", "decimal": "decimal"}


def columns_of(
    document: Document, record: Schema, listed: Container[str], path: str = ""
) -> dict[str, ApiColumn]:
    """Of a nested record whose kind is `listed` in a table of its own, only the key and the names are kept."""
    columns: dict[str, ApiColumn] = {}
    for place, column in sorted(_flattened(document, record, (), listed), key=lambda pair: len(pair[0])):
        steps = place[1:] if place[0] == "attributes" and len(place) > 1 else place
        name = "_".join(map(snake, steps))
        if (
            name
            and len(columns) < MOST_COLUMNS
            and not is_secret(name, column, f"{noun_of(record.name)}_{path}")
        ):
            columns.setdefault(name, column)
    return columns


def is_secret(name: str, column: ApiColumn, kind: str) -> bool:
    """`kind` holds the words for the record. A count such as `input_tokens` is no secret."""
    if column.type != "string":
        return bool(_SECRET.search(name)) and column.type != "boolean" and not name.endswith("s")
    return bool(_SECRET.search(name) or (name in ("key", "value", "plaintext") and _OF_SECRETS.search(kind)))


def _flattened(
    document: Document, record: Schema, place: Place, listed: Container[str]
) -> Iterator[tuple[Place, ApiColumn]]:
    fields = document.properties(record)
    kind = in_full(noun_of(record.name))
    # JSON:API keeps a record's own fields under `attributes`.
    own = place in ((), ("attributes",))
    keyed = not own and not fields.keys().isdisjoint(KEYS)
    brief = keyed and (len(place) > 1 or kind in listed)
    for name, schema in fields.items():
        if schema.type == "object" and not brief and len(place) + 1 < DEEPEST:
            # Beside `customer`, the key of `customer_detail` would be a second link to the same record.
            repeats_key = name.endswith("_detail") and name.removesuffix("_detail") in fields
            inner = _flattened(document, schema, (*place, name), listed)
            yield from (pair for pair in inner if not (repeats_key and pair[0][-1] in KEYS))
        elif (column := column_of(schema, (*place, name))) and (not brief or snake(name) in _NAMING):
            if own:
                column.about = _kinds_named(name, schema, fields)
            elif name in KEYS:
                column.about = (kind or snake(place[-1]),)
            column.note = column.note if own else ""
            if keyed and column.options:
                # "Closed issues" is about the issue's own state, not its milestone's.
                column.note, column.options = ", ".join(map(str, column.options))[:LONGEST_NOTE], ()
            yield (*place, name), column


def _kinds_named(name: str, schema: Schema, siblings: dict[str, Schema]) -> tuple[str, ...]:
    """`customer_id` is about a customer, and so is a whole number `customer` with a `customer_detail` beside it."""
    stem = re.sub(rf"_({'|'.join((*KEYS, *NATURAL_KEYS))})$", "", snake(name))
    # Beside `owner_type`, `owner_id` may be the key of any of several tables.
    if any(snake(other) == f"{stem}_type" and each.type == "string" for other, each in siblings.items()):
        return ()
    detail = siblings.get(f"{stem}_detail")
    if stem in KEYS or (stem == snake(name) and schema.type != "integer" and not detail):
        return ()
    # Beside a supplier_part_detail that has no key of its own, `part` may be either's.
    if any(
        other.endswith(f"_{stem}_detail") and other.removesuffix("_detail") not in siblings
        for other in siblings
    ):
        return (snake(schema.text("title")),)
    return (snake(schema.text("title")), in_full(noun_of(detail.name)) if detail else "", stem)


def column_of(schema: Schema, place: Place) -> ApiColumn | None:
    if (kind := _PLAIN.get(schema.type)) is None or schema.text("format") == "password":
        return None
    form, step = schema.text("format"), schema.facts.get("multipleOf")
    column = ApiColumn(kind, place, _note(schema, place))
    if kind == "string" or (kind, form) == ("number", "decimal"):
        column.type = _FORMATS.get(form, kind)
    if column.type == "string" and not schema.options and not _LIKE_A_NUMBER.search(snake("_".join(place))):
        column.type = "decimal" if _is_an_amount(schema, place) else "string"
        if re.fullmatch("u?int(32|64)", form):
            column.type = "integer"
        column.may_be_amount = column.type == "string"
    if kind == "number" and isinstance(step, float) and 0 < step < 1:
        column.type, column.scale = "decimal", min(-int(Decimal(str(step)).as_tuple().exponent), 12)
    elif places := re.search(r"\\\.\\d\{\d*,?(\d+)\}", schema.text("pattern")):
        column.scale = min(int(places[1]), 12)
    if column.type in ("string", "integer"):
        column.options = tuple(str(o) if kind == "string" else o for o in schema.options)
    return column


def _is_an_amount(schema: Schema, place: Place) -> bool:
    """Many frameworks send money as text, so that no digit is lost. As text, 9.50 would be above 1200.00."""
    if form := schema.text("format"):
        return form in ("amount", "money", "number", "double", "float", "bigdecimal")
    if pattern := schema.text("pattern"):
        return (
            "\\." in pattern
            and not re.search(r"[A-Za-z@:/]", re.sub(r"\\d|\(\?:|\[eE\]", "", pattern))
            and (_fits(pattern, "1.5") or _fits(pattern, "1.50"))
        )
    if example := schema.text("example"):
        if re.fullmatch(r"-?\d+\.\d+", example):
            return True
        if not re.fullmatch(r"-?\d+", example):
            return False
    return bool(place and _MONEY.search(snake(place[-1])))


def _fits(pattern: str, text: str) -> bool:
    try:
        return bool(re.fullmatch(pattern, text))
    except re.error:
        return False


def _note(schema: Schema, place: Place) -> str:
    note = schema.text("description")
    return note if len(note) <= LONGEST_NOTE and snake(note) != snake("_".join(place)) else ""


def key_of(columns: dict[str, ApiColumn], noun: str, argument: str = "") -> str | None:
    """`argument` is the path parameter that picks one record, as in /pools/{pool_name}."""
    own = [name for name, column in columns.items() if column.place and len(column.place) == 1]
    named = (*KEYS, *(f"{noun}_{key}" for key in KEYS), argument, argument.removeprefix(f"{noun}_"))
    return next((name for name in named if name in own and columns[name].type in ("string", "integer")), None)
