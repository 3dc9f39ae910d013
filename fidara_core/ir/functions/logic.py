"""Predicates, and choosing between values. A predicate is true or false: SQL's unknown counts as false."""

import re
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import partial
from typing import Literal

from fidara_core.errors import PlanError
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    INTEGER,
    NUMBER,
    TEXT,
    Call,
    Const,
    Expr,
    Sql,
    plainly_stored,
)
from fidara_core.ir.functions.coercion import convert, read_as, unify
from fidara_core.ir.functions.table import Context, Function, gives, repeated
from fidara_core.ir.periods import DAY, Span

SIGNS = {"lt": "<", "lte": "<=", "gt": ">", "gte": ">="}
UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

TRUE, FALSE = Sql("(1 = 1)", predicate=True)(BOOLEAN), Sql("(1 = 0)", predicate=True)(BOOLEAN)
NOT = Sql("(({0:test}) IS NOT TRUE)", predicate=True)
IS_NULL, NOT_NULL = Sql("({0} IS NULL)", predicate=True), Sql("({0} IS NOT NULL)", predicate=True)
IS_TRUE = Sql("{0:test}", predicate=True, means="true")
IS_FALSE = Sql("({0} = 0)", predicate=True, means="false")
EQUAL = Sql("({0} = {1})", predicate=True)
SAME_TEXT = Sql("({0} = {1} AND {0:exact} = {1:exact})", name="same_text", predicate=True)
LEAST, GREATEST = Sql("LEAST({all:, })", name="least"), Sql("GREATEST({all:, })", name="greatest")
# The same comparison with its sides swapped.
ORDERINGS = {op: Sql(f"({{0}} {sign} {{1}})", predicate=True) for op, sign in SIGNS.items()}
# An exact predicate, applied after a looser one on the stored column has narrowed the rows by its index.
RECHECK = Sql("{0:test}", name="recheck", predicate=True, means="and")
NUMBER_NEAR = Sql("({0} {sign} {1})", predicate=True)
DECIMAL_NEAR = Sql("({0} {sign} {1})", name="decimal_near", predicate=True)
# A single-precision float is nearer than one part in so many to the decimal that it stands for.
FLOAT32_PARTS = 100_000


def all_of(predicates: Sequence[Expr]) -> Expr:
    return _joined(predicates, "and") if predicates else TRUE


def any_of(predicates: Sequence[Expr]) -> Expr:
    return _joined(predicates, "or") if predicates else FALSE


def _joined(predicates: Sequence[Expr], word: Literal["and", "or"]) -> Expr:
    if len(predicates) == 1:
        return predicates[0]
    listed = repeated("{#:test}", f" {word.upper()} ", len(predicates))
    return Sql(f"({listed})", predicate=True, means=word)(BOOLEAN, *predicates)


def negated(predicate: Expr) -> Expr:
    return NOT(BOOLEAN, predicate)


def among(expr: Expr, values: Sequence[Expr], *, form: str = "", value_form: str = "") -> Expr:
    listed = repeated(f"{{#:{value_form}}}", ", ", len(values), start=1)
    predicate = f"= {listed}" if len(values) == 1 else f"IN ({listed})"
    return Sql(f"({{0:{form}}} {predicate})", predicate=True, means="in")(BOOLEAN, expr, *values)


def equal(context: Context, left: Expr, right: Expr) -> Expr:
    if isinstance(left, Const):
        left, right = right, left
    if isinstance(right, Const):
        return one_of(context, left, right)
    left, right = unify(context, [left, right])
    # Ids that no declared key joins must still meet as they are stored, for their indexes.
    if left.type in (INTEGER, NUMBER) and (one := plainly_stored(left)) and (other := plainly_stored(right)):
        same = EQUAL(BOOLEAN, one, other)
        return same if left.type == INTEGER else _rechecked([same], NOT_NULL(BOOLEAN, left))
    return (SAME_TEXT if left.type == TEXT else EQUAL)(BOOLEAN, left, right)


def one_of(context: Context, expr: Expr, *options: Expr) -> Expr:
    if not all(isinstance(option, Const) for option in options):
        return any_of([equal(context, expr, option) for option in options])
    if expr.type.temporal:
        return any_of([compare(context, expr, option, op="eq") for option in options])
    if not options:
        return FALSE
    expr, *values = unify(context, [expr, *options])
    if expr.type != TEXT:
        numbers = _numbers(values)
        # A whole number is the same however it is stored, and equals no unreadable value.
        if expr.type in (INTEGER, NUMBER) and all(number == int(number) for number in numbers):
            return among(plainly_stored(expr) or expr, values)
        ends = (("gte", min(numbers)), ("lte", max(numbers))) if numbers else ()
        return _rechecked([near for end in ends for near in _near_number(expr, *end)], among(expr, values))
    exactly = among(expr, values, form="exact")
    texts = [str(value.value) for value in values if isinstance(value, Const)]
    if (stored := plainly_stored(expr)) is None:
        return exactly
    # The native comparison lets the engine use an index, which a uuid column has only as it is stored.
    if all(map(UUID.fullmatch, texts)):
        return _rechecked([among(stored, values, value_form="bare")], exactly)
    # An engine may refuse to compare a latin1 column with text that it could not hold, unless told how.
    beyond_latin1 = max("".join(texts), default="") > "\xff"
    return _rechecked([among(expr, values, value_form="mixed" if beyond_latin1 else "")], exactly)


def day_span(op: str, span: Span) -> Span:
    """The days that stand in this relation to a run of days."""
    start, end = span.start or date.min, span.end or date.max
    spans = {"lt": Span(None, start), "lte": Span(None, span.end), "gt": Span(end), "gte": Span(span.start)}
    return spans.get(op, span)


def whole_day(context: Context, expr: Expr, other: Expr) -> Span | None:
    """The day that `other` names, if comparing `expr` with it means comparing with all of that day."""
    if not expr.type.temporal or not isinstance(other, Const):
        return None
    day = read_as(other, "date", context).value
    if not isinstance(day, date) or isinstance(day, datetime) or (context.verbatim and expr.type != DATE):
        return None
    return Span(day, day + DAY if day < date.max else None)


def compare(context: Context, left: Expr, right: Expr, *, op: str) -> Expr:
    if day := whole_day(context, left, right):
        return within(context, left, day_span(op, day))
    if left.type == TEXT and right.type.numeric and not context.verbatim:
        raise PlanError("Text cannot be ranked against a number. Convert it with to_number first.")
    left, right = unify(context, [left, right])
    exactly = (EQUAL if op == "eq" else ORDERINGS[op])(BOOLEAN, left, right)
    if isinstance(right, Const) and isinstance(right.value, datetime) and 1 < right.value.year < 9999:
        day = Span(right.value.date() - DAY, right.value.date() + 2 * DAY)
        return _rechecked(_near(left, day_span({"lt": "lte", "gt": "gte"}.get(op, op), day)), exactly)
    near = [each for bound in _numbers([right]) if op != "eq" for each in _near_number(left, op, bound)]
    return _rechecked(near, exactly)


def within(context: Context, expr: Expr, span: Span) -> Expr:
    bounds = [
        ORDERINGS[op](BOOLEAN, expr, convert(context, Const(day, DATE), expr.type))
        for op, day in (("gte", span.start), ("lt", span.end))
        if day
    ]
    return _rechecked(_near(expr, span), all_of(bounds)) if bounds else NOT_NULL(BOOLEAN, expr)


def _numbers(values: Sequence[Expr]) -> list[Decimal]:
    plain = (value for value in values if isinstance(value, Const) and value.type.numeric)
    return [Decimal(str(value.value)) for value in plain if value.value is not None]


def _rechecked(near: Sequence[Expr], exactly: Expr) -> Expr:
    return all_of([*near, RECHECK(BOOLEAN, exactly)]) if near else exactly


def _near_number(expr: Expr, op: str, bound: Decimal) -> list[Expr]:
    """A looser bound on the column as stored, for its index: wide enough for a single-precision float."""
    if (stored := plainly_stored(expr)) is None:
        return []
    if bound and expr.type != INTEGER:
        margin = abs(bound) / FLOAT32_PARTS
        # A whole bound stays whole, since an integer column's index is of no use beside a fraction.
        margin = Decimal(int(margin)) if bound == int(bound) else margin
        op, bound = ("gte", bound - margin) if op[0] == "g" else ("lte", bound + margin)
    sql = DECIMAL_NEAR if expr.type.kind == "decimal" else NUMBER_NEAR
    return [sql(BOOLEAN, stored, Const(bound, NUMBER), sign=SIGNS[op], outwards="-" if op[0] == "g" else "+")]


def _near(expr: Expr, span: Span) -> list[Expr]:
    """Looser bounds on the column as stored, for its index: wide enough for any zone and any spelling."""
    if (stored := plainly_stored(expr)) is None:
        return []
    margin = 2 * DAY
    return [
        ORDERINGS[op](BOOLEAN, stored, Const(day + widen, DATE))
        for op, day, widen in (("gte", span.start, -margin), ("lt", span.end, margin))
        if day and 1 < day.year < 9999
    ]


def case(context: Context, *args: Expr) -> Expr:
    predicates, values = args[0:-1:2], [*args[1::2], *(args[-1:] if len(args) % 2 else ())]
    if any(predicate.type.kind not in ("boolean", "null") for predicate in predicates):
        raise PlanError(
            "case takes a test, its value, the next test, its value, and so on, then a last value."
        )
    values = unify(context, values)
    branches = [
        f"WHEN {{{index}:test}} THEN {{{len(predicates) + index}:mixed}}" for index in range(len(predicates))
    ]
    otherwise = f" ELSE {{{len(args) - 1}:mixed}}" if len(args) % 2 else ""
    return Sql(f"CASE {' '.join(branches)}{otherwise} END", safe=True)(values[0].type, *predicates, *values)


def only_if(predicate: Expr, value: Expr) -> Expr:
    return Sql("CASE WHEN {0:test} THEN {1} END", safe=True)(value.type, predicate, value)


def coalesce(context: Context, *args: Expr) -> Expr:
    values = unify(context, args)
    return Sql(f"COALESCE({repeated('{#:mixed}', ', ', len(values))})", safe=True)(values[0].type, *values)


def _extreme(context: Context, *args: Expr, sql: Sql) -> Expr:
    values = unify(context, args)
    # Engines disagree on nulls, so each argument falls back on the others.
    return sql(values[0].type, *(coalesce(context, value, *values) for value in values))


def _ordering(op: str, summary: str) -> Function:
    return Function(op, "test", "any any", summary, partial(compare, op=op), "compared")


def _between(context: Context, expr: Expr, low: Expr, high: Expr) -> Expr:
    return all_of([compare(context, expr, low, op="gte"), compare(context, expr, high, op="lte")])


# fmt: off
LOGIC = (
    Function("eq", "test", "any any", "equal; text exactly so", equal, "compared"),
    Function("neq", "test", "any any", "not equal, or has no value",
             lambda context, *args: negated(equal(context, *args)), "compared"),
    _ordering("lt", "below"),
    _ordering("lte", "at most"),
    _ordering("gt", "above"),
    _ordering("gte", "at least"),
    Function("between", "test", "any any any", "both ends included", _between, "compared"),
    Function("in", "test", "any any?...", "equal to one of", one_of),
    Function("not_in", "test", "any any?...", "equal to none of, or has no value",
             lambda context, *args: negated(one_of(context, *args))),
    Function("in_period", "test", "date", "falls in `period`"),
    Function("is_null", "test", "any", "has no value", gives(BOOLEAN, IS_NULL)),
    Function("not_null", "test", "any", "has a value", gives(BOOLEAN, NOT_NULL)),
    Function("is_true", "test", "test", "is true", gives(BOOLEAN, IS_TRUE)),
    Function("is_false", "test", "test", "is false", gives(BOOLEAN, IS_FALSE)),
    Function("and", "test", "test...", "all are true", lambda _, *predicates: all_of(predicates)),
    Function("or", "test", "test...", "any is true", lambda _, *predicates: any_of(predicates)),
    Function("not", "test", "test", "is not true", gives(BOOLEAN, NOT)),
    Function("copy", "scalar", "any", "the same, under a new name", lambda _, value: value, "same"),
    Function("case", "scalar", "test any any?...", "test, value, test, value, ..., value otherwise", case, "same"),
    Function("coalesce", "scalar", "any any...", "the first that has a value", coalesce, "same"),
    Function("null_if", "scalar", "any any", "the first, or no value if it equals the second",
             lambda context, value, other: only_if(negated(equal(context, value, other)), value), "same"),
    Function("least", "scalar", "any any...", "the lowest that has a value", partial(_extreme, sql=LEAST), "same"),
    Function("greatest", "scalar", "any any...", "the highest that has a value",
             partial(_extreme, sql=GREATEST), "same"),
)
# fmt: on


def equated(tests: Iterable[Expr]) -> list[tuple[Expr, ...]]:
    """The two sides of each plain equality among these conditions."""
    return [test.args for test in tests if isinstance(test, Call) and test.sql is EQUAL]
