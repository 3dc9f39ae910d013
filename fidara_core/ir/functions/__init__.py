"""The function table. The validator, the emitter, the prompt and the docs all derive from it."""

from collections.abc import Mapping, Sequence

from fidara_core.errors import PlanError
from fidara_core.ir.expressions import BOOLEAN, DATE, INTEGER, NULL, TEXT, Const, Expr
from fidara_core.ir.functions.aggregates import AGGREGATES, WINDOWS
from fidara_core.ir.functions.coercion import convert, read_as
from fidara_core.ir.functions.dates import DATES
from fidara_core.ir.functions.logic import LOGIC
from fidara_core.ir.functions.numbers import NUMBERS
from fidara_core.ir.functions.table import Context, Function
from fidara_core.ir.functions.text import TEXTS, to_text
from fidara_core.ir.lookup import choices

__all__ = ["FUNCTIONS", "Context", "Function", "apply", "find_function"]

FUNCTIONS: Mapping[str, Function] = {
    function.name: function for function in (*LOGIC, *TEXTS, *NUMBERS, *DATES, *AGGREGATES, *WINDOWS)
}
"""Every function that a plan may call, by name."""
PLAIN_TYPES = {"number": INTEGER, "text": TEXT, "date": DATE, "test": BOOLEAN}
CONVERTERS = {"number": " Convert text with to_number.", "date": " Convert text with to_date."}


def find_function(name: str, *kinds: str) -> Function:
    function = FUNCTIONS.get(name)
    if function is None or function.kind not in kinds:
        valid = choices((known.name for known in FUNCTIONS.values() if known.kind in kinds), name)
        what = (
            "an aggregate, which belongs in measures"
            if function and function.kind == "aggregate"
            else "not valid here"
        )
        raise PlanError(f"The function {name!r} is {what}. Choose from: {valid}.")
    return function


def apply(function: Function, args: Sequence[Expr], context: Context) -> Expr:
    assert function.build
    return function.build(context, *checked_args(function, args, context))


def checked_args(function: Function, args: Sequence[Expr], context: Context) -> list[Expr | int]:
    params = function.params.split()
    fewest = sum("?" not in param for param in params)
    if len(args) < fewest or (len(args) > len(params) and not function.params.endswith("...")):
        raise PlanError(f"{function.name} takes ({', '.join(params)}), but was given {len(args)} arguments.")
    kinds = (params[min(index, len(params) - 1)].rstrip("?.") for index in range(len(args)))
    return [_checked(function, kind, arg, context) for kind, arg in zip(kinds, args, strict=True)]


def _checked(function: Function, kind: str, arg: Expr, context: Context) -> Expr | int:
    if kind == "any":
        return arg
    if kind == "whole":
        if isinstance(arg, Const) and isinstance(arg.value, int):
            return arg.value
        raise PlanError(f"{function.name} takes a whole number as a plain value.")
    if arg.type == NULL or (kind == "number" and arg.type == BOOLEAN):
        return convert(context, arg, PLAIN_TYPES[kind])
    if kind == "text":
        return to_text(context, arg)
    if isinstance(arg, Const) and arg.type == TEXT:
        arg = read_as(arg, PLAIN_TYPES[kind].kind, context)
    fits = {"number": arg.type.numeric, "date": arg.type.temporal, "test": arg.type in (BOOLEAN, INTEGER)}
    if not fits[kind]:
        hint = CONVERTERS.get(kind, "") if arg.type == TEXT else ""
        raise PlanError(f"{function.name} takes a {kind}, but was given a {arg.type.kind}.{hint}")
    return arg
