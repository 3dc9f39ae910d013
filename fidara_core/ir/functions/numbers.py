"""Arithmetic. Whole numbers and decimals stay exact; a quotient is the float nearest to the exact one."""

from decimal import Decimal
from functools import partial, reduce
from itertools import pairwise

from fidara_core.errors import PlanError
from fidara_core.ir.expressions import INTEGER, NUMBER, QUOTIENT, TEXT, Const, Expr, Sql, Type, whole
from fidara_core.ir.functions import floats
from fidara_core.ir.functions.coercion import MOST_PLACES, constant, exact_type, to_float, unify
from fidara_core.ir.functions.logic import case, compare, only_if
from fidara_core.ir.functions.table import Build, Context, Function, gives

MOST_ROUNDED_PLACES = 12

# Widened first, since a column's own integer type would overflow.
EXACT_ARITHMETIC = Sql("(CAST({0} AS NUMERIC) {sign} {1})", name="exact_arithmetic")
INEXACT_ARITHMETIC = Sql("({0} {sign} {1})")
DIVIDE_EXACTLY = Sql(
    "CAST(CAST({0} AS NUMERIC) * 1.00000000000000000000000000 / NULLIF({1}, 0) AS DOUBLE PRECISION)",
    name="divide_exactly",
)
DIVIDE = Sql("({0} / NULLIF({1}, 0))")
REMAINDER = Sql("MOD(CAST({0} AS NUMERIC), NULLIF({1}, 0))", name="remainder")
ABS_EXACT = Sql("ABS({0})", name="abs_exact")
SIGN = Sql("CASE WHEN {0} < 0 THEN -1 WHEN {0} > 0 THEN 1 WHEN {0} = 0 THEN 0 END")
ROUND_EXACT = Sql("ROUND({0}, {places})", name="round_exact")
# An engine that rounds the float itself first nudges it, so that one like 1.005 counts as the half it stands for.
ROUND_FLOAT = Sql("ROUND(CAST({0} AS NUMERIC), {places})", name="round_float")
TRUNCATE_EXACT = Sql("TRUNC(CAST({0} AS NUMERIC))", name="truncate_exact")
TRUNCATE_FLOAT = Sql("CAST(TRUNC({0}) AS NUMERIC)", name="truncate_float")
SQRT = Sql("CASE WHEN {0} >= 0 THEN SQRT({0}) END", name="sqrt")
LN = Sql("CASE WHEN {0} > 0 THEN LN({0}) END", name="ln")
EXP = Sql("EXP({0})", name="exp")
POWER = Sql(
    "CASE WHEN {0} > 0 OR ({1} = FLOOR({1}) AND {0} <> 0) OR ({0} = 0 AND {1} >= 0) THEN POWER({0}, {1}) END",
    name="power",
)


def _operate(sign: str, type: Type, left: Expr, right: Expr) -> Expr:
    if type == NUMBER and QUOTIENT not in (left.type, right.type):
        return floats.operate(sign, left, right)
    if not type.exact:
        return INEXACT_ARITHMETIC(type, to_float(left), to_float(right), sign=sign)
    return EXACT_ARITHMETIC(type, left, right, sign=sign)


def _sum(context: Context, *terms: Expr, sign: str) -> Expr:
    return reduce(lambda left, right: _operate(sign, left.type, left, right), unify(context, terms))


add, subtract = partial(_sum, sign="+"), partial(_sum, sign="-")


def multiply(_: Context, *factors: Expr) -> Expr:
    def times(left: Expr, right: Expr) -> Expr:
        places = left.type.places + right.type.places
        if left.type.exact and right.type.exact and places <= MOST_PLACES:
            return _operate("*", exact_type(places), left, right)
        return _operate("*", NUMBER if NUMBER in (left.type, right.type) else QUOTIENT, left, right)

    return reduce(times, factors)


def divide(context: Context, left: Expr, right: Expr) -> Expr:
    if left.type.exact and right.type.exact:
        return DIVIDE_EXACTLY(QUOTIENT, *unify(context, [left, right]))
    return DIVIDE(NUMBER if NUMBER in (left.type, right.type) else QUOTIENT, to_float(left), to_float(right))


def _modulo(context: Context, left: Expr, right: Expr) -> Expr:
    left, right = unify(context, [left, right])
    if left.type.exact:
        return REMAINDER(left.type, left, right)
    return subtract(context, left, multiply(context, right, truncate(context, divide(context, left, right))))


def absolute(_: Context, value: Expr) -> Expr:
    return (ABS_EXACT if value.type.exact else floats.ABS)(value.type, value)


def _round(context: Context, value: Expr, places: int = 0) -> Expr:
    if abs(places) > MOST_ROUNDED_PLACES:
        raise PlanError(f"round keeps at most {MOST_ROUNDED_PLACES} places.")
    if places < 0:
        step = constant(10**-places)
        return multiply(context, _round(context, divide(context, value, step)), step)
    if not value.type.exact:
        return ROUND_FLOAT(exact_type(places), value, places=places, digits=MOST_PLACES - places)
    if value.type.places <= places:
        return value
    dropped = 10 ** (value.type.places - places)
    return ROUND_EXACT(exact_type(places), value, places=places, dropped=dropped, half=dropped // 2)


def truncate(_: Context, value: Expr) -> Expr:
    return (TRUNCATE_EXACT if value.type.exact else TRUNCATE_FLOAT)(INTEGER, value)


def _outward(context: Context, value: Expr, *, past: str, step: int) -> Expr:
    cut = truncate(context, value)
    return add(context, cut, case(context, compare(context, value, cut, op=past), whole(step), whole(0)))


def of_floats(sql: Sql) -> Build:
    return lambda _, *args: sql(NUMBER, *map(to_float, args))


def bucket_edges(bounds: tuple[Expr, ...]) -> list[Decimal]:
    edges = [
        Decimal(str(bound.value)) for bound in bounds if isinstance(bound, Const) and bound.value is not None
    ]
    if len(edges) < len(bounds) or edges != sorted(set(edges)):
        raise PlanError("The edges of buckets are plain values, from the lowest to the highest.")
    return edges


def labelled(context: Context, value: Expr, bounds: tuple[Expr, ...], labels: list[str], op: str) -> Expr:
    """The label of the first bound that the value is under, or the last label."""
    predicates = [compare(context, value, bound, op=op) for bound in bounds]
    last = only_if(compare(context, value, bounds[-1], op="gte"), Const(labels[-1], TEXT))
    pairs = zip(predicates, (Const(label, TEXT) for label in labels), strict=False)
    return case(context, *(part for pair in pairs for part in pair), last)


def _bucket(context: Context, value: Expr, *bounds: Expr) -> Expr:
    edges = [f"{edge:f}" for edge in bucket_edges(bounds)]
    between = [f"{low} to under {high}" for low, high in pairwise(edges)]
    return labelled(context, value, bounds, [f"Under {edges[0]}", *between, f"{edges[-1]} and over"], "lt")


# fmt: off
NUMBERS = (
    Function("add", "scalar", "number number...", "the sum", add, "same"),
    Function("subtract", "scalar", "number number", "the first less the second", subtract, "same"),
    Function("multiply", "scalar", "number number...", "the product", multiply, "product"),
    Function("divide", "scalar", "number number", "never whole-number division; no value if by zero",
             divide, "quotient"),
    Function("ratio", "scalar", "number number", "as divide, shown as a percentage",
             divide, "quotient", percent=True),
    Function("modulo", "scalar", "number number", "the remainder", _modulo),
    Function("abs", "scalar", "number", "without its sign", absolute, "same"),
    Function("sign", "scalar", "number", "-1, 0 or 1", gives(INTEGER, SIGN)),
    Function("round", "scalar", "number whole?", "to so many places, halves away from zero", _round, "same"),
    Function("truncate", "scalar", "number", "the whole part", truncate, "same"),
    Function("floor", "scalar", "number", "rounded down", partial(_outward, past="lt", step=-1), "same"),
    Function("ceil", "scalar", "number", "rounded up", partial(_outward, past="gt", step=1), "same"),
    Function("power", "scalar", "number number", "raised to", of_floats(POWER)),
    Function("sqrt", "scalar", "number", "square root", of_floats(SQRT)),
    Function("ln", "scalar", "number", "natural logarithm", of_floats(LN)),
    Function("exp", "scalar", "number", "e raised to", of_floats(EXP)),
    Function("bucket", "scalar", "number number...", "a band's label, given the rising edges between bands",
             _bucket, "compared"),
)
# fmt: on
