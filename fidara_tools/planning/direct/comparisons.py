"""Conditions on one column, with typed values fitted to its type."""

from decimal import Decimal

from babel.numbers import get_currency_symbol

from fidara_core.catalogue import Column
from fidara_core.ir import Arg, Condition, Scalar
from fidara_tools.planning.direct.doubts import is_scaled, may_be_a_rate
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.meanings import NUMBERS, Field
from fidara_tools.planning.direct.syntax import Unreadable, Value
from fidara_tools.planning.direct.words import stems

OPPOSITE = {"gt": "lte", "gte": "lt", "lt": "gte", "lte": "gt", "eq": "neq"}
TEXT_TESTS = ("contains", "starts_with", "ends_with")


def numbers(values: tuple[Value, ...], op: str = "eq") -> list[Arg]:
    amounts = [value.number for value in values if value.number is not None]
    if len(amounts) < len(values) or (op == "between" and amounts != sorted(amounts)):
        raise Unreadable
    return [_exact(amount) for amount in amounts]


def _exact(amount: Decimal) -> Arg:
    return Arg(value=int(amount)) if amount == int(amount) else Arg(value=f"{amount:f}", type="decimal")


def in_one_unit(draft: Draft, field: Field) -> Field:
    """The column to use where amounts of different rows meet."""
    column = draft.meanings.column(field)
    if column.unit_column and not column.base:
        raise Unreadable
    return field.at(column.base) if column.unit_column and column.base else field


def check_signs(values: tuple[Value, ...], unit: str | None) -> None:
    """A column with no unit may hold cents or euros, so "$100" cannot be compared with it."""
    if not unit or {value.currency for value in values} - {"", get_currency_symbol(unit, "en")}:
        raise Unreadable


def check_scale(column: Column, values: tuple[Value, ...]) -> None:
    """A typed 10 could be stored as 1000 cents, or as the rate 0.1."""
    if is_scaled(column) or (may_be_a_rate(column) and any((value.number or 0) >= 1 for value in values)):
        raise Unreadable


def one_of(ref: str, values: list[Scalar], *, negated: bool) -> Condition:
    op = ("neq" if negated else "eq") if len(values) == 1 else ("not_in" if negated else "in")
    return Condition(ref=ref, op=op, args=[Arg(value=value) for value in values])


def named(draft: Draft, field: Field, values: tuple[Value, ...], *, negated: bool) -> list[Condition]:
    """Typed text is a known value, or is left to the name matcher, which says so when nothing matches."""
    column = draft.meanings.column(field.at(field.columns[0]))
    known = [_option(column, value.text) for value in values]
    if None not in known:
        return [one_of(draft.ref(field), [value for value in known if value is not None], negated=negated)]
    if column.type != "string" or any(value.currency for value in values):
        raise Unreadable
    if len(field.columns) == 1 and all(value.number is not None for value in values):
        return [one_of(draft.ref(field), [value.text for value in values], negated=negated)]
    ref, op = draft.refs(field)[-1], "not_named" if negated else "named"
    conditions = [Condition(ref=ref, op=op, args=[Arg(value=value.text)]) for value in values]
    return conditions if negated else draft.any_of(conditions)


def _option(column: Column, typed: str) -> Scalar | None:
    options = column.values.options if column.values else ()
    for spelling in (str.casefold, stems):
        found = [o.value for o in options if spelling(typed) in (spelling(o.label), spelling(str(o.value)))]
        if len(found) == 1 and spelling(typed):
            return found[0]
    return None


def compare(draft: Draft, field: Field, op: str, values: tuple[Value, ...], negated: bool) -> list[Condition]:
    if op == "eq" and len(field.columns) > 1:
        return named(draft, field, values, negated=negated)
    column = draft.meanings.column(field)
    if op == "not_null":
        # "No discount" is as likely a zero as a blank.
        if column.type in (*NUMBERS, "boolean") and not draft.meanings.is_key(field):
            raise Unreadable
        return [Condition(ref=draft.ref(field), op="is_null" if negated else "not_null")]
    if op in TEXT_TESTS:
        if column.type != "string" or (negated and op != "contains"):
            raise Unreadable
        op = "not_contains" if negated else op
        return [Condition(ref=draft.ref(field), op=op, args=[Arg(value=values[0].text)])]
    if op == "eq" and (column.type not in NUMBERS or any(value.number is None for value in values)):
        return named(draft, field, values, negated=negated)
    if column.type not in NUMBERS or (negated and op != "eq"):
        raise Unreadable
    check_scale(column, values)
    if any(value.currency for value in values):
        field = in_one_unit(draft, field)
        check_signs(values, draft.meanings.column(field).unit)
    if op == "eq":
        op = ("neq" if negated else "eq") if len(values) == 1 else ("not_in" if negated else "in")
    elif len(values) != 1 + (op == "between"):
        raise Unreadable
    return [Condition(ref=draft.ref(field), op=op, args=numbers(values, op))]
