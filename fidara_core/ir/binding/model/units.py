"""Keeps amounts in different currencies or units from being added or compared, and tells rates from amounts.

Here each bill is in its own currency, so the sum is grouped by that.

Before:
    {from: bills, measures: [{name: billed, fn: sum, args: [{ref: amount}]}]}

After:
    SELECT a, b ORDER BY a
      SELECT a, SUM(amount) AS b GROUP BY a
        SELECT CASE WHEN LENGTH(TRIM(currency)) > 0 THEN currency END AS a, amount
          bills(amount, currency)
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations

from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Amount, Unit, Value, Violation
from fidara_core.ir.binding.model.violations import carried, violations_of
from fidara_core.ir.expressions import BOOLEAN, Const, Expr, Sql
from fidara_core.ir.functions import Function

CURRENCY_CODE = re.compile(r"[A-Z]{3}|")
CURRENCY_COLUMN = re.compile(r"curr|ccy|w(ä|ae)hrung|devise|moneda|valuta", re.IGNORECASE)
MEASURE_COLUMN = re.compile(r"(uom|unit|measure|einheit)[^.]*$", re.IGNORECASE)
# Matched against `table.column`, since a bare "rate" is as often a tax rate or a price.
RATE_COLUMN = re.compile(r"(exchange|fx|conver|currenc).*(rate|factor)|\.fx$|^rates?\.rate$", re.IGNORECASE)
# With a plain number, these give a different answer in each unit.
SHIFTING = {"add", "subtract", "least", "greatest", "null_if"}
DIFFERENT = Sql("({0:exact} <> {1:exact})", predicate=True)
PERCENT = "%"
# The result of one of these holds each argument whole, as a term.
TERMWISE = ("add", "subtract", "coalesce", "case", "round")


def is_percentage(value: Value) -> bool:
    """Whether it is a percentage, held either as a fraction or from 0 to 100."""
    return value.amount.percent or bool(value.unit and value.unit.fixed == PERCENT)


def gives_points(function: Function, figures: Sequence[Value]) -> bool:
    """The difference of two percentages is in points, and stays so when it is rounded or the like."""
    if not figures or not all(map(is_percentage, figures)):
        return False
    if function.name == "subtract" and len(figures) == 2:
        return figures[0].measure.compares == "change" or figures[1].measure.compares != "change"
    return function.units == "same" and all(each.measure.compares == "change" for each in figures)


def in_base(value: Value) -> Value:
    """The value in the base unit, if its own varies and there is one."""
    if not (value.unit and value.unit.varies and value.amount.base):
        return value
    unit = value.amount.base.unit and value.amount.base.unit.fixed
    spoken = words.say("in_unit" if unit else "in_base_unit", value=value.words, unit=unit)
    return replace(_converted(value), origin=None, words=spoken)


def kept_apart_by(value: Value) -> Value | None:
    """The unit column to group or rank this value within. None if it can be converted to one unit."""
    unit = in_base(value).unit
    if unit and unit.varies and unit.per_row is None:
        raise PlanError(f"{value.words} is in units that differ by row and cannot be read.")
    return unit.per_row if unit else None


def _converted(value: Value) -> Value:
    if not (base := value.amount.base):
        return value
    return replace(value.in_unit(base.unit), expr=base.expr, violations=violations_of([value, base]))


def agreeing(values: Sequence[Value]) -> list[Value]:
    """The values in one unit, converted to the base unit if theirs differ. Refuses those that still differ."""

    def names(candidates: Sequence[Value]) -> set[str]:
        found = [value.unit for value in candidates if value.unit]
        # Two readings of one table in a step are different rows, and so may be in different units.
        sources = [unit.per_row.origin.source for unit in found if unit.per_row and unit.per_row.origin]
        twins = {a.alias for a in sources for b in sources if a.rows is b.rows and a.alias != b.alias}
        return {unit.name for unit in found} if len({unit.name for unit in found}) > 1 or not twins else twins

    if len(names(values)) <= 1:
        return list(values)
    converted = list(map(_converted, values))
    if len(names(converted)) > 1:
        raise PlanError(
            f"Amounts in different units cannot meet: {' and '.join(sorted(names(converted)))}. "
            + _way_to_convert(converted)
        )
    return converted


def _way_to_convert(values: Sequence[Value]) -> str:
    """For the plan's author: what to write, where money in each row's own currency meets a fixed currency."""
    money = [(value, value.unit) for value in values if value.unit and _is_money(value.unit)]
    target = next((unit.fixed for _, unit in money if unit.fixed), None)
    for value, unit in money:
        if target and unit.per_row:
            return (
                f"Convert {value.words}: join the table of exchange rates with kind `latest`, on {unit.name} eq "
                "its currency and a day gte its date (for now, derive the day with `today`). Then multiply by "
                f'the rate, with "unit": "{target}". Work out any total in an earlier step. '
                "With no table of rates, show the amounts side by side."
            )
    return "Convert one with a rate, and give the product its `unit`."


def prepared(function: Function, args: Sequence[Value]) -> list[Value]:
    """The arguments, converted to the base unit wherever their own would give a wrong answer."""
    if function.units == "compared" and any(_is_amount(arg.expr) for arg in args):
        return [in_base(arg) for arg in args]
    both_money = function.units == "quotient" and all(arg.unit and _is_money(arg.unit) for arg in args)
    if function.units in ("same", "compared") or (both_money and not _converts(args)):
        return _across_steps(agreeing(args))
    return list(args)


def _across_steps(args: list[Value]) -> list[Value]:
    """Two steps may take their units from one column and still meet on rows where the units differ."""
    own = [(arg, per_row) for arg in args if (per_row := arg.unit_column) and per_row.origin]
    for (one, left), (other, right) in combinations(own, 2):
        assert left.origin
        assert right.origin
        joined = any(grain.joined_on & {left.expr, right.expr} for grain in one.grains | other.grains)
        if joined or left.origin.source.rows is right.origin.source.rows:
            continue
        if all(arg.amount.base for arg, _ in own):
            return list(map(in_base, args))
        message = words.say("units_meet", unit=left.words)
        violation = Violation(DIFFERENT(BOOLEAN, left.expr, right.expr), message)
        args = [replace(args[0], violations=(*args[0].violations, violation)), *args[1:]]
    return args


def exchange_rate(function: Function, args: Sequence[Value], stated: str | None) -> Value | None:
    """The argument that converts another's currency."""
    if function.units not in ("product", "quotient"):
        return None
    if rate := _converts(args):
        return rate
    money = [arg for arg in args if arg.unit and _is_money(arg.unit) and arg.unit.fixed != stated]
    factors = [arg for arg in args if not arg.unit and arg.grains and arg.expr.type.kind != "integer"]
    return factors[-1] if stated and money and factors else None


def amount_of(
    function: Function,
    args: Sequence[Value],
    stated: str | None,
    result: Expr,
    build: Callable[[list[Expr]], Expr],
) -> Amount:
    """What a call's result is a quantity of. `stated` is the unit that the plan gives it; `build` makes the call."""
    figures = [arg for arg in args if not isinstance(arg.expr, Const)]
    rates = [arg.amount.rate for arg in figures if arg.expr.type.numeric]
    return Amount(
        *_unit_and_base(function, args, stated, build),
        percent=function.percent or (function.units == "same" and any(arg.amount.percent for arg in figures)),
        # A price less its discount is still a price. Times a quantity, it is an amount.
        rate=result.type.numeric and function.units != "none" and bool(rates) and all(rates),
        totals_of=frozenset().union(*(arg.amount.totals_of for arg in args if function.name in TERMWISE)),
    )


def _unit_and_base(
    function: Function, args: Sequence[Value], stated: str | None, build: Callable[[list[Expr]], Expr]
) -> tuple[Unit | None, Value | None]:
    """The unit of a call's result, and the same result in the base unit."""
    carriers = [arg for arg in args if arg.unit]
    if function.units in ("product", "quotient"):
        if stated and _may_convert(args):
            return Unit(stated), None
        if rate := _converts(args):
            return rate.unit if rate.unit and not rate.unit.varies else Unit(""), None
        carriers = _carriers(function, args)
    if function.units in ("none", "compared") or not carriers:
        return None, None
    plain = [arg for arg in args if not arg.unit and arg.expr.type.numeric]
    shifted = function.name in SHIFTING and any(_is_amount(arg.expr) or arg.grains for arg in plain)
    rowsets = {id(arg): arg.amount.base for arg in carriers if arg.amount.base}
    if shifted or len(rowsets) < len(set(map(id, carriers))):
        return carriers[0].unit, None
    converted = [rowsets.get(id(arg), arg) for arg in args]
    expr = build([arg.expr for arg in converted])
    violations = carried(function, converted, expr, in_base=True)
    return carriers[0].unit, replace(next(iter(rowsets.values())), expr=expr, violations=violations)


def _may_convert(args: Sequence[Value]) -> bool:
    """Whether a factor could be an exchange rate. A constant or a count cannot, whatever unit the plan states."""
    columns = [arg for arg in args if not isinstance(arg.expr, Const)]
    if any(arg.unit and arg.unit.varies and _is_money(arg.unit) for arg in args):
        return (
            sum(arg.expr.type.kind != "integer" or bool(arg.unit and _is_money(arg.unit)) for arg in columns)
            > 1
        )
    return any(not isinstance(arg.expr, Const) for arg in args[1:])


def _carriers(function: Function, args: Sequence[Value]) -> list[Value]:
    """The factor whose unit a product or quotient is in: a price's currency rather than its quantity's unit."""
    # So many percent of a thing are in that thing's unit, and a percentage over 100 is a plain fraction.
    args = [arg.in_unit(None) if arg.unit and arg.unit.fixed == PERCENT else arg for arg in args]
    money = [arg for arg in args if arg.unit and _is_money(arg.unit)]
    if function.units == "quotient":
        top, bottom = args
        cancels = bottom.unit and top.unit and bottom.unit.name == top.unit.name
        return [top] if top.unit and not cancels else []
    varying = [arg for arg in args if arg.unit and arg.unit.varies]
    prices = money or [arg for arg in varying if arg.unit and not MEASURE_COLUMN.search(arg.unit.name)]
    if len({arg.unit.name for arg in prices or varying if arg.unit and arg.unit.varies}) > 1:
        # It varies in two ways, so no one column keeps it apart.
        return [(prices or varying)[0].in_unit(Unit())]
    return (prices or varying or [arg for arg in args if arg.unit])[:1]


def _converts(args: Sequence[Value]) -> Value | None:
    """The factor that is an exchange rate for another."""
    for amount in args:
        if not (amount.unit and amount.unit.varies):
            continue
        per_row = amount.unit.per_row
        for rate in args:
            if rate is amount or (rate.unit and rate.unit.varies):
                continue
            looked_up = per_row and any(
                per_row.expr in grain.joined_on for grain in rate.grains - amount.grains
            )
            if looked_up or (rate.origin and RATE_COLUMN.search(".".join(rate.origin.name))):
                return rate
    return None


def _is_money(unit: Unit) -> bool:
    if unit.fixed is not None:
        return bool(CURRENCY_CODE.fullmatch(unit.fixed))
    return unit.per_row is None or bool(CURRENCY_COLUMN.search(unit.name))


def _is_amount(expr: Expr) -> bool:
    """Zero is the same in every unit. No other plain number is."""
    return isinstance(expr, Const) and expr.value not in (0, None)
