"""Bringing values to one type before they meet."""

import math
from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from decimal import Decimal, InvalidOperation

from fidara_core.errors import PlanError
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    INTEGER,
    NULL,
    NUMBER,
    QUOTIENT,
    TEXT,
    Const,
    Expr,
    Sql,
    Type,
)
from fidara_core.ir.functions.table import Context
from fidara_core.ir.plan import Scalar
from fidara_core.ir.zones import offsets_between, rezone

MOST_PLACES = 18
MOST_DIGITS = 30

AS_IS = Sql("{0}", safe=True)
TO_FLOAT = Sql("CAST({0} AS DOUBLE PRECISION)", name="to_float")
# The same decimal with more places. An engine that scales decimals multiplies it by `factor`.
ADD_PLACES = Sql("{0}", name="add_places")
YEAR = Sql("CAST(EXTRACT(YEAR FROM {0}) AS INTEGER)", name="year")
MIDNIGHT = Sql("CAST({0} AS TIMESTAMP)", name="midnight")
ADD_SECONDS = Sql(name="add_seconds")
# Of a time and its year: which of the `offsets` holds then.
ZONE_OFFSET = Sql(name="zone_offset")


def exact_type(places: int) -> Type:
    return Type("decimal", places) if places else INTEGER


def constant(value: Scalar | Decimal | None) -> Const:
    if value is None:
        return Const(None, NULL)
    if isinstance(value, bool):
        return Const(int(value), BOOLEAN)
    if isinstance(value, str):
        return Const(value, TEXT)
    number = Decimal(str(value))
    if not math.isfinite(number):
        raise PlanError(f"{value} is not a number that can be used.")
    places = len(f"{number:f}".partition(".")[2].rstrip("0")) if number.adjusted() > -400 else 400
    if places > MOST_PLACES or number.adjusted() > MOST_DIGITS:
        return Const(float(number), NUMBER)
    return Const(number if places else int(number), exact_type(places))


def read_as(value: Const, kind: str, context: Context) -> Const:
    """A plain value, read as the kind of thing that it meets."""
    if value.type.kind == kind or value.value is None:
        return value
    text = str(value.value).strip()
    try:
        if kind == "string":
            return Const(text, TEXT)
        if kind == "boolean":
            return constant({"true": True, "1": True, "false": False, "0": False}[text.lower()])
        if kind not in ("date", "datetime"):
            return constant(Decimal(text))
        if len(text) <= len("2000-01-01"):
            return Const(date.fromisoformat(text), DATE)
        moment = datetime.fromisoformat(text)
        if moment.tzinfo:
            moment = rezone(moment.astimezone(UTC).replace(tzinfo=None), "UTC", context.zone)
        return Const(moment, Type("datetime", zone=context.zone))
    except (ValueError, KeyError, InvalidOperation, OverflowError):
        hint = " Write it as YYYY-MM-DD, or give a period." if kind.startswith("date") else ""
        raise PlanError(f"The value {text[:60]!r} is not a {kind}.{hint}") from None


def unify(context: Context, exprs: Sequence[Expr]) -> list[Expr]:
    """The same values in one type."""
    typed = [expr for expr in exprs if not isinstance(expr, Const)] or sorted(
        (expr for expr in exprs if expr.type != NULL), key=lambda expr: expr.type == TEXT
    )[:1]
    kind = next((expr.type.kind for expr in typed if expr.type != NULL), "null")
    if kind != "null":
        exprs = [_meeting(expr, kind, context) for expr in exprs]
    common = _common(context, [expr for expr in exprs if expr.type != NULL])
    return [convert(context, expr, common) for expr in exprs]


def _meeting(expr: Expr, kind: str, context: Context) -> Expr:
    if isinstance(expr, Const) and TEXT.kind in (expr.type.kind, kind):
        return read_as(expr, kind, context)
    return expr


def _common(context: Context, exprs: Sequence[Expr]) -> Type:
    types = {expr.type for expr in exprs}
    if len(types) <= 1:
        return next(iter(types), NULL)
    if all(type.numeric or type == BOOLEAN for type in types):
        if NUMBER in types or QUOTIENT in types:
            return NUMBER if NUMBER in types else QUOTIENT
        return exact_type(max(type.places for type in types))
    if all(type.temporal for type in types):
        # Values move to the column's zone rather than the reverse, which keeps its index usable.
        columns = {expr.type for expr in exprs if not isinstance(expr, Const)}
        if len(columns) == 1 and DATE not in columns:
            return columns.pop()
        return Type("datetime", zone=context.zone)
    kinds = " and ".join(sorted({type.kind for type in types}))
    raise PlanError(f"Values of type {kinds} cannot meet. Convert one with to_number, to_text or to_date.")


def convert(context: Context, expr: Expr, target: Type) -> Expr:
    """Widen a value to a type that `unify` chose for it."""
    source = expr.type
    if source == target:
        return expr
    if source == NULL:
        return Const(None, target)
    if target.temporal:
        return _in_zone(context, expr, target)
    if isinstance(expr, Const):
        return Const(expr.value, target)
    if not target.exact:
        return to_float(expr, target)
    if gap := target.places - source.places:
        return ADD_PLACES(target, expr, factor=10**gap)
    return AS_IS(target, expr)


def to_float(expr: Expr, target: Type = NUMBER) -> Expr:
    return TO_FLOAT(target, expr)


def _in_zone(context: Context, expr: Expr, target: Type) -> Expr:
    if isinstance(expr, Const) and isinstance(expr.value, date):
        moment = expr.value if isinstance(expr.value, datetime) else datetime.combine(expr.value, time())
        return Const(rezone(moment, expr.type.zone or context.zone, target.zone), target)
    if expr.type == DATE:
        expr = MIDNIGHT(Type("datetime", zone=context.zone), expr)
    if expr.type.zone is None or target.zone in (None, expr.type.zone):
        return AS_IS(target, expr)
    offsets = offsets_between(expr.type.zone, target.zone, context.today.year)
    return ADD_SECONDS(target, expr, ZONE_OFFSET(INTEGER, expr, YEAR(INTEGER, expr), offsets=offsets))


def wall_clock(context: Context, expr: Expr) -> Expr:
    """A date or time as the user's own clock shows it."""
    return convert(context, expr, Type("datetime", zone=context.zone)) if expr.type.zone else expr
