"""Stops an answer that would silently leave out amounts, for want of a base amount or an exchange rate.

SQL skips a null, so a total with one unconverted amount would look right and be wrong. Each value therefore carries
its violations, and whatever filters, ranks or adds by it checks that no row has one.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Binder, any_row
from fidara_core.ir.binding.model.values import Value, Violation
from fidara_core.ir.expressions import BOOLEAN, Const, Expr
from fidara_core.ir.functions import Function
from fidara_core.ir.functions.logic import IS_NULL, NOT_NULL, all_of, any_of
from fidara_core.ir.relations import Relation, Select

# These can give a value although one of their arguments has none.
CHOOSING = ("case", "coalesce", "least", "greatest", "null_if")


def violations_of(values: Iterable[Value]) -> tuple[Violation, ...]:
    return tuple(dict.fromkeys(violation for value in values for violation in value.violations))


def by_message(violations: Iterable[Violation]) -> dict[str, Expr]:
    predicates: dict[str, list[Expr]] = {}
    for violation in dict.fromkeys(violations):
        predicates.setdefault(violation.message, []).append(violation.predicate)
    return {message: any_of(each) for message, each in predicates.items()}


def assert_none(binder: Binder, violations: Sequence[Violation], rows: Callable[[], Relation]) -> None:
    """Has the result refused if any of these rows has a violation. Each message costs a query."""

    def query(predicate: Expr) -> Select:
        return any_row(rows(), predicate)

    for message, predicate in by_message(violations).items():
        binder.assertions.append((partial(query, predicate), message))


def carried(
    function: Function, args: Sequence[Value], result: Expr, *, in_base: bool = False
) -> tuple[Violation, ...]:
    """The violations of a call's arguments, except in rows where the plan itself supplies another amount."""
    if function.name in ("is_null", "not_null"):
        return ()
    falls_back = function.name == "coalesce" and not in_base and any(arg.grains for arg in args[1:])
    if not (falls_back or function.name == "case") or any(arg.layer for arg in args):
        return violations_of(args)
    amounts = violations_of(arg for arg in args if arg.expr.type.numeric)
    return (
        *violations_of(arg for arg in args if not arg.expr.type.numeric),
        *(
            replace(violation, predicate=all_of([violation.predicate, IS_NULL(BOOLEAN, result)]))
            for violation in amounts
        ),
    )


def of_lookup(function: Function, args: Sequence[Value], rate: Value | None) -> tuple[Violation, ...]:
    """The violation of a calculation in rows that lack its exchange `rate`, or what a "latest" join looks up."""
    if function.units in ("none", "compared") or function.name in CHOOSING or any(arg.layer for arg in args):
        return ()
    needed = [arg for arg in args if arg is rate or (arg.origin and arg.origin.source.grain.latest)]
    needed = needed or [
        arg for arg in args if any(grain.latest for grain in arg.grains) and not arg.violations
    ]
    others = [a.expr for a in args if not isinstance(a.expr, Const) and all(a is not n for n in needed)]
    if not (needed and others):
        return ()
    lacking = any_of([IS_NULL(BOOLEAN, arg.expr) for arg in needed])
    what = words.lowered(needed[0].origin.column.label) if needed[0].origin else needed[0].words
    message = words.say("missing_value", column=what)
    return (Violation(all_of([lacking, *(NOT_NULL(BOOLEAN, other) for other in others)]), message),)
