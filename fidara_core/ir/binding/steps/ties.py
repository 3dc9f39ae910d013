"""Finds the rankings whose limit may fall between rows that tie, and rewrites a plan to keep all that tie for first.

Only the rows can show a tie. So `data/caveats.py` looks, and then binds the plan again with what it found.

The example shows that second binding.

Before:
    {from: orders, select: [id], order: [{ref: total, desc: true}], limit: 1}

After:
    SELECT id WHERE a <= 1 ORDER BY total DESC, id
      SELECT id, total, RANK() OVER (ORDER BY total DESC) AS a
        orders(id, total)
"""

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace

from fidara_core.ir.binding.derive.windows import sort_key
from fidara_core.ir.binding.model.state import any_row
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.binding.steps.ordering import Ordering
from fidara_core.ir.caveats import Cutoff
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Expr, Field, whole
from fidara_core.ir.functions.logic import NOT_NULL, ORDERINGS, all_of, any_of
from fidara_core.ir.plan import Condition, Expression, Join, On, Plan, Step
from fidara_core.ir.relations import Relation, Select


def cutoffs_of(bound: StepBody, ordering: Ordering) -> Iterator[Callable[[], Cutoff]]:
    """A function for each cutoff. They are called once the whole plan is bound, since later steps can add columns."""
    step, plan = bound.step, bound.env.binder.plan
    if step.limit and ordering.ranked and not ordering.keeps_ties:
        yield from _by_limit(bound, ordering, plan)
    for position in step.derive:
        if position.fn == "row_number" and position.order and (place := _last_place(plan, step, position)):
            yield _by_position(bound, position, place)


def _by_limit(bound: StepBody, ordering: Ordering, plan: Plan) -> Iterator[Callable[[], Cutoff]]:
    step = bound.step
    joins = [join for later in _after(plan, step) for join in later.join if join.table == step.name]
    used = list(bound.columns)
    if not (bound.last or any(_reads_rows(later, step.name) for later in _after(plan, step))):
        refs = {ref.casefold() for later in _after(plan, step) for ref in _refs(later)}
        used = [name for name in used if f"{step.name}.{name}".casefold() in refs]
    # If only the sort values are used, as in "the highest price", it does not matter which tied row is taken.
    if all(any(bound.columns[name].expr is value.expr for value in ordering.values) for name in used):
        return
    end = step.offset + (step.limit or 0)
    places = (step.offset, end) if step.offset else (end,)
    can_widen = end == 1 and not plan.verbatim and all(join.kind != "cross" for join in joins)
    cut = Cutoff(step.name, ordering.values[0].short_words, places, can_widen)

    def probed() -> Cutoff:
        rows: Relation = bound.table.relation()
        if ordering.within is None:
            rows = Select(rows, order=ordering.sorts, limit=end + 1)
        number, rank = Field(INTEGER), Field(INTEGER)
        placed = Select(rows, {number: ordering.place("row_number"), rank: ordering.place("rank")})
        return replace(cut, probe=_tied_across(placed, number, rank, ordering.ranked[0].by, places))

    in_result = bound.last and ordering.within is None
    yield (lambda: replace(cut, sort_keys=tuple(ordering.sort_keys))) if in_result else probed


def _by_position(bound: StepBody, position: Expression, place: int) -> Callable[[], Cutoff]:
    """The cutoff of a `row_number`. One by date or id picks one version of a record, so it is never widened."""
    number = bound.resolver.value(position.name)
    rank = bound.resolver.derived(position.model_copy(update={"fn": "rank"}))
    by = bound.resolver.value(position.order[0].ref)
    is_figure = by.expr.type.numeric and not by.period
    can_widen = place == 1 and is_figure and not bound.context.verbatim and _is_shown(bound)
    first = sort_key(bound.context, by).by
    return lambda: Cutoff(
        f"{bound.step.name}.{position.name}",
        by.short_words,
        (place,),
        can_widen,
        _tied_across(bound.windowed(), number.expr, rank.expr, first, (place,)),
    )


def _is_shown(bound: StepBody) -> bool:
    return not any(later.measures for later in _after(bound.env.binder.plan, bound.step))


def _tied_across(rows: Relation, number: Expr, rank: Expr, by: Expr, places: Sequence[int]) -> Select:
    """A query for a row that is numbered after one of these places but ranks within it. Nulls do not tie."""
    across = [
        all_of([ORDERINGS["gt"](BOOLEAN, number, whole(n)), ORDERINGS["lte"](BOOLEAN, rank, whole(n))])
        for n in places
    ]
    return any_row(rows, any_of(across), NOT_NULL(BOOLEAN, by))


def _last_place(plan: Plan, step: Step, position: Expression) -> int | None:
    """The last position that a condition keeps, in its own step or in one that reads it."""
    readers = [step, *(later for later in _after(plan, step) if _reads_rows(later, step.name))]
    for condition in Plan(steps=readers).conditions():
        if condition.ref.rpartition(".")[2] == position.name and condition.op in ("eq", "lte", "lt"):
            place = condition.args[0].value if condition.args else None
            if isinstance(place, int):
                return place - (condition.op == "lt")
    return None


def _after(plan: Plan, step: Step) -> list[Step]:
    return plan.steps[[each.name for each in plan.steps].index(step.name) + 1 :]


def _reads_rows(step: Step, name: str) -> bool:
    return name in (step.from_, *(join.table for join in step.join), *(other.step for other in step.combine))


def _refs(step: Step) -> list[str]:
    alone = Plan(steps=[step])
    return [
        *(each.ref or "" for each in alone.args()),
        *(condition.ref for condition in alone.conditions()),
        *(order.ref for order in step.order),
        *(side for join in step.join for on in join.on for side in (on.left, on.right)),
        *step.select,
        *step.group,
    ]


def keeping_ties(plan: Plan, tied: Container[str]) -> Plan:
    """The plan, changed to keep ties in the `tied` rankings.

    A `row_number` becomes a `rank`. A condition "equals that step's row" becomes a join to any of its rows.
    """
    firsts = [step.name for step in plan.steps if step.name in tied]

    def changed(step: Step) -> Step:
        derive = [
            each.model_copy(update={"fn": "rank"}) if f"{step.name}.{each.name}" in tied else each
            for each in step.derive
        ]
        where, joins = step.where, step.join
        for name in (name for name in firsts if not _reads_rows(step, name)):
            if equal := [condition for condition in where if _equals_column_of(condition, name)]:
                on = [On(left=condition.ref, right=condition.args[0].ref or "") for condition in equal]
                joins = [*joins, Join.model_validate({"table": name, "kind": "has", "on": on})]
                where = [condition for condition in where if condition not in equal]
        return step.model_copy(update={"derive": derive, "where": where, "join": joins})

    return plan.model_copy(update={"steps": list(map(changed, plan.steps))})


def _equals_column_of(condition: Condition, step: str) -> bool:
    refs = [arg.ref or "" for arg in condition.args]
    plain = condition.op in ("eq", "in") and not (condition.any or condition.below)
    return plain and len(refs) == 1 and refs[0].startswith(f"{step}.")
