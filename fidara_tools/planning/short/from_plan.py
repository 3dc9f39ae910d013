"""A plan in the short form, where that can say it, so that it can serve as an example."""

from typing import Any

from fidara_core.ir import Condition, Expression, Measure, Period, Plan, Step
from fidara_tools.planning.short.conditions import COMPARISONS
from fidara_tools.planning.short.form import AGGREGATES, DATE_PARTS, OPS, ShortQuery

_OPS = {op.replace(" ", "_"): op for op in OPS} | {name: op for op, name in COMPARISONS.items()}
_OPS |= dict.fromkeys(("named", "in", "in_period", "is_null", "is_true", "is_false"), "=")
_OPS |= dict.fromkeys(("not_named", "not_in", "not_null"), "!=")
_FIELDS = {"name", "from", "derive", "where", "group", "measures", "select", "distinct", "order", "limit"}
_SHIFTS = {-1: "last", 0: "this", 1: "next"}


def as_short(plan: Plan) -> ShortQuery | None:
    step = plan.steps[0]
    if len(plan.steps) > 1 or not step.to_json().keys() <= _FIELDS:
        return None
    terms = _terms(step)

    def term(ref: str) -> str:
        return terms[ref] if ref in step.own_names or "." not in ref else ref

    try:
        shown = step.select or [*step.group, *(measure.name for measure in step.measures)]
        query = {
            "select": [term(ref) for ref in dict.fromkeys([*step.group, *shown])] or [f"{step.from_}.*"],
            "where": [{"term": term(c.ref), "op": _OPS[c.op], "value": _value(c)} for c in step.where],
            "order_by": [{"term": term(o.ref), "direction": "desc" if o.desc else "asc"} for o in step.order],
        }
    except KeyError:  # a function, an op or a value that the short form lacks
        return None
    return ShortQuery.model_validate(query | {"limit": step.limit, "distinct": step.distinct})


def _terms(step: Step) -> dict[str, str]:
    terms = {}
    own: list[Expression | Measure] = [*step.derive, *step.measures]
    for each in own:
        given = each.to_json().keys() - {"name", "label"}
        fn, refs = (each.fn or "").removeprefix("start_of_"), [arg.ref for arg in each.args]
        if given == {"metric"}:
            terms[each.name] = each.to_json()["metric"]
        elif given == {"fn", "args"} and fn in (*AGGREGATES, *DATE_PARTS) and len(refs) == 1:
            if refs[0] == step.from_:
                terms[each.name] = f"{fn}({refs[0]}.*)"
            elif "." in (refs[0] or "") and each.fn not in DATE_PARTS[:-1]:  # `month` is a number in a plan
                terms[each.name] = f"{fn}({refs[0]})"
    return terms


def _value(condition: Condition) -> Any:
    if condition.any or condition.below or any(arg.value is None for arg in condition.args):
        raise KeyError(condition.ref)
    if condition.period:
        return _in_words(condition.period)
    values = [arg.value for arg in condition.args]
    truth = {"is_true": True, "is_false": False}.get(condition.op)
    return values if len(values) > 1 else values[0] if values else truth


def _in_words(period: Period) -> str:
    if period == Period(unit="year", year=period.year) and period.year:
        return str(period.year)
    if period == Period(unit=period.unit, offset=period.offset) and period.unit not in (None, "day"):
        return f"{_SHIFTS[period.offset]} {str(period.unit).replace('_', ' ')}"
    raise KeyError(period)
