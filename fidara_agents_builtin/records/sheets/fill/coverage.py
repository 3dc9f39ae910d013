"""Whether each number, period and known value of a request has reached its fill."""

from collections.abc import Sequence

from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan
from fidara_agents_builtin.records.sheets.fill.query import date_of, table_of
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_core import Turn
from fidara_core.ir import Arg, Condition, Measure, Plan, Step
from fidara_tools.planning import left_out


def unused_words(turn: Turn, sheet: Sheet, plan: FillPlan, operations: Sequence[Operation]) -> list[str]:
    """Words that name the sheet's own columns or periods, or belong to an operation, count as used."""
    catalogue, unused = turn.data.catalogue, None
    for target in (target for target in plan.targets if target.is_figure):
        table = table_of(target, plan, catalogue)
        where = list(target.where)
        if target.period:
            where.append(
                Condition(ref=date_of(target, table, catalogue), op="in_period", period=target.period)
            )
        args = [] if target.metric else [Arg(ref=target.ref)]
        measure = Measure(
            name="figure", metric=target.metric, fn=None if target.metric else target.fn, args=args
        )
        probe = Plan(steps=[Step(name="fill", from_=table, where=where, measures=[measure], lift=plan.lift)])
        words = left_out(turn, probe, turn.data.check(probe))
        unused = words if unused is None else [word for word in unused if word in words]
    named = [*plan.columns, *(column.name for column in sheet.columns), sheet.layout.title]
    elsewhere = " ".join([*named, *(str(each.to_json()) for each in operations)]).casefold()
    has_periods = plan.period_column or any(len(target.columns) > 1 for target in plan.targets)
    return [
        word
        for word in unused or ()
        if word.casefold() not in elsewhere and not (has_periods and word.casefold()[:3] in elsewhere)
    ]
