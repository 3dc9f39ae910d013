"""What an edit needs to know of a plan: which step reads the rows, and what that step's refs and joins stand for."""

from collections.abc import Callable
from datetime import date

from fidara_core import PlanError
from fidara_core.catalogue import Catalogue, Column
from fidara_core.ir import Expression, Join, Measure, Plan, Step, check, needed_derives, parent_path, refs_of
from fidara_tools.planning.direct.figures import Figure
from fidara_tools.planning.direct.syntax import Ambiguous, Unreadable

ONLY_FILTER = ("has", "has_no")


class Unfit(Exception):
    """The change has no one sure meaning for this plan."""


MISFITS = (Unfit, Unreadable, Ambiguous, PlanError)


def if_valid(edit: Callable[[], Plan], catalogue: Catalogue, today: date) -> Plan | None:
    try:
        check(plan := edit(), catalogue, today=today)
    except MISFITS:
        return None
    return plan


def main_step(plan: Plan, catalogue: Catalogue) -> Step:
    """The one step whose rows the result is made of. Any other only works on its result, or picks among its rows."""
    by_name = {step.name: step for step in plan.steps[:-1]}
    step = plan.steps[-1]
    while step.from_ in by_name and not (step.join or step.combine):
        step = by_name.pop(step.from_)
    sides = {ref.rpartition(".")[0] for ref in refs_in(step)}
    sides |= {join.table for join in step.join if join.kind not in ONLY_FILTER}
    if step.combine or step.as_ or step.from_ not in catalogue.tables or sides & {*by_name}:
        raise Unfit
    return step


def with_step(plan: Plan, step: Step) -> Plan:
    """The plan with this step in place of the one of its name."""
    return plan.model_copy(
        update={"steps": [step if each.name == step.name else each for each in plan.steps]}
    )


def refs_in(step: Step) -> list[str]:
    """Every ref of a step, outside its joins."""
    within = [condition for measure in step.measures for condition in measure.where]
    holders = (step.where, within, step.derive, step.measures)
    named = [ref for some in holders for each in some for ref in refs_of(each)]
    return [*named, *step.group, *step.select, *(order.ref for order in step.order)]


def in_full(ref: str, step: Step, catalogue: Catalogue) -> str:
    """`total` as `orders.total`. The name of a derived value or a measure stays as it is."""
    if "." in ref or ref in step.own_names:
        return ref
    tables = [catalogue.tables.get(name) for name in (step.from_, *(join.table for join in step.join))]
    holders = [table for table in tables if table and (ref in table.columns or ref in table.filters)]
    holders = holders or [
        table
        for table in catalogue.tables.values()
        if ref in table.columns and parent_path(catalogue, step.from_, table.name)
    ]
    return f"{holders[0].name}.{ref}" if holders else ref


def column_of(ref: str, step: Step, catalogue: Catalogue) -> Column | None:
    table, _, name = in_full(ref, step, catalogue).rpartition(".")
    table = next((join.table for join in step.join if join.as_ == table), table)
    return catalogue.tables[table].columns.get(name) if table in catalogue.tables else None


def is_dated(ref: str, step: Step, catalogue: Catalogue) -> bool:
    """Whether it is a date, or is worked out from one."""
    refs = [ref, *(each for made in needed_derives(step, [ref]) for each in refs_of(made))]
    columns = (column_of(each, step, catalogue) for each in refs)
    return any(column and column.type in ("date", "datetime") for column in columns)


def time_keys(step: Step) -> list[Expression]:
    return [each for each in step.derive if each.name in step.group and each.fn.startswith("start_of_")]


def is_lookup(join: Join, root: str, catalogue: Catalogue) -> bool:
    """Whether a join reaches a parent by the same keys that naming one of its columns would."""
    path = parent_path(catalogue, root, join.table) if join.table in catalogue.tables else None
    if not path or join.kind not in ("left", "inner") or join.as_ or join.where or join.via:
        return False
    child, key = path[-2].table if path[1:] else root, path[-1]
    pairs = zip(key.columns, key.references, strict=True)
    usual = [{f"{child}.{column}", f"{key.table}.{target}"} for column, target in pairs]
    return all(on.op == "eq" and {on.left, on.right} in usual for on in join.on)


def reaches(step: Step, table: str, catalogue: Catalogue) -> bool:
    """Whether `table.column` would name the step's own table or its usual parent, and no table in another role."""
    path = parent_path(catalogue, step.from_, table) if table in catalogue.tables else None
    on_the_way = {key.table for key in path or ()}
    joins = [join for join in step.join if join.table in on_the_way and join.kind not in ONLY_FILTER]
    return path is not None and all(is_lookup(join, step.from_, catalogue) for join in joins)


def figure_of(measure: Measure, step: Step, catalogue: Catalogue) -> Figure:
    """What a measure measures, as the direct planner would put it."""
    if measure.metric in catalogue.metrics:
        metric = catalogue.metrics[measure.metric or ""]
        return Figure(metric.table, metric=metric)
    ref = (measure.args[0].ref if measure.args else step.from_) or ""
    if measure.fn == "count" and ref in catalogue.tables:
        return Figure(ref, "count")
    table, _, column = in_full(ref, step, catalogue).rpartition(".")
    if table not in catalogue.tables or column not in catalogue.tables[table].columns:
        raise Unfit
    return Figure(table, "count_distinct" if measure.distinct else measure.fn, column)
