"""A short query's tests as a plan's conditions: typed names, declared values, numbers and periods."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any

from fidara_core import PlanError
from fidara_core.catalogue import Calendar
from fidara_core.ir import Arg, Condition, Period
from fidara_tools.planning.coverage import period_named
from fidara_tools.planning.short.terms import Test

COMPARISONS = {"=": "eq", "!=": "neq", ">": "gt", ">=": "gte", "<": "lt", "<=": "lte", "between": "between"}
_NUMBER = re.compile(r"-?\d+(\.\d+)?")
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d([T ].*)?")
_ISO_MONTH = re.compile(r"(\d{4})-(0[1-9]|1[0-2])")
_WRITTEN_DAYS = ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y")
_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def conditions_of(test: Test, ref: str, values: Sequence[Any], calendar: Calendar) -> list[Condition]:
    """`values` are the test's own, with an `Arg` for each term. Those that share an `any` label are alternatives."""
    op, kind = test.op, test.term.type
    if not values:
        if op not in ("=", "!="):
            raise PlanError(f"{test.term} {op} needs a value.")
        return [Condition(ref=ref, op="is_null" if op == "=" else "not_null")]
    if op not in COMPARISONS:
        args = [v if isinstance(v, Arg) else Arg(value=str(v).strip("%")) for v in values]
        label = ref if len(args) > 1 and op != "not contains" else None
        return [Condition(ref=ref, op=op.replace(" ", "_"), args=[arg], any=label) for arg in args]
    if op not in ("=", "!=") and len(values) != 1 + (op == "between"):
        raise PlanError(
            f"{test.term} {op} takes {'a list of two values' if op == 'between' else 'one value'}."
        )
    if not any(isinstance(value, Arg) for value in values):
        if kind in ("date", "datetime") and not all(_ISO_DAY.fullmatch(str(value)) for value in values):
            return _in_periods(test, ref, [_period(test, value, calendar) for value in values])
        if kind == "boolean" and op in ("=", "!=") and len(values) == 1 and str(values[0]).lower() in _TRUTHS:
            holds = _TRUTHS[str(values[0]).lower()] == (op == "=")
            return [Condition(ref=ref, op="is_true" if holds else "is_false")]
        if op in ("=", "!=") and _are_names(test, values):
            names = [Arg(value=str(value)) for value in values]
            return [Condition(ref=ref, op="named" if op == "=" else "not_named", args=names)]
    args = [v if isinstance(v, Arg) else Arg(value=v if kind == "string" else _as_number(v)) for v in values]
    if op == "=" and [arg.user for arg in args] == ["name"]:
        return [Condition(ref=ref, op="named", args=args)]
    several = {"=": "in", "!=": "not_in"}.get(op) if len(args) > 1 else None
    return [Condition(ref=ref, op=several or COMPARISONS[op], args=args)]


def _are_names(test: Test, values: Sequence[Any]) -> bool:
    """Text is looked up among the stored values, so a value that no row has is noticed."""
    column = test.term.column
    if not column or test.term.fn:
        return False
    if options := column.values and column.values.options:
        return not all(any(option.value == value for option in options) for value in values)
    is_key = any(key.columns == (column.name,) for key in test.term.table.foreign_keys)
    return column.type == "string" or (is_key and any(isinstance(_as_number(v), str) for v in values))


def _as_number(value: Any) -> Any:
    if isinstance(value, str) and _NUMBER.fullmatch(value):
        return float(value) if "." in value else int(value)
    return value


def _period(test: Test, value: Any, calendar: Calendar) -> Period:
    text = str(value).strip()
    if _ISO_DAY.fullmatch(text):
        return Period(start=text[:10], end=text[:10])
    if month := _ISO_MONTH.fullmatch(text):
        return Period(unit="month", year=int(month[1]), number=int(month[2]))
    for form in _WRITTEN_DAYS:
        with suppress(ValueError):
            day = datetime.strptime(text.replace(",", ""), form).date().isoformat()
            return Period(start=day, end=day)
    if period := period_named(text, calendar):
        return period
    raise PlanError(
        f'{test.term} takes a date or a period, such as "2023-04-30" or "last month", not "{text}".'
    )


def _in_periods(test: Test, ref: str, periods: Sequence[Period]) -> list[Condition]:
    if test.op == "!=":
        ends = [(op, number, period) for number, period in enumerate(periods) for op in ("lt", "gt")]
        if len(periods) == 1:
            return [Condition(ref=ref, op=op, period=period, any=ref) for op, _, period in ends]
        raise PlanError(f"{test.term} != takes one period.")
    if test.op == "=":
        label = ref if len(periods) > 1 else None
        return [Condition(ref=ref, op="in_period", period=period, any=label) for period in periods]
    ops = ("gte", "lte") if test.op == "between" else (COMPARISONS[test.op],)
    return [Condition(ref=ref, op=op, period=period) for op, period in zip(ops, periods, strict=True)]
