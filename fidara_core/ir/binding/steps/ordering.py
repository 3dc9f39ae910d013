"""Binds a step's `order` and `limit`.

The step's columns break ties, so that a limit picks the same rows on every run.

Before:
    {from: orders, select: [id], order: [{ref: total, desc: true}], limit: 3}

After:
    SELECT id ORDER BY total DESC, id LIMIT 3
      orders(id, total)
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.windows import sort_key
from fidara_core.ir.binding.model import units, words
from fidara_core.ir.binding.model.values import Value, Violation
from fidara_core.ir.binding.model.violations import assert_none, violations_of
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Call, Expr, Field, Over, Sort, field_for, whole
from fidara_core.ir.functions import FUNCTIONS, Context, apply
from fidara_core.ir.functions.aggregates import COUNT_DISTINCT
from fidara_core.ir.functions.logic import ORDERINGS
from fidara_core.ir.lookup import choices, spelt
from fidara_core.ir.plan import Step
from fidara_core.ir.relations import Relation, Select


@dataclass(frozen=True)
class Ordering:
    """A step's sort keys. `ranked` are those that the plan asks for, made from `values`. The rest only break ties.

    If `within` is set, the limit applies to each value of that column, such as to each currency.
    """

    sorts: tuple[Sort, ...]
    context: Context
    ranked: tuple[Sort, ...]
    values: tuple[Value, ...]
    keeps_ties: bool
    within: Expr | None = None
    within_words: str = ""

    @cached_property
    def sort_keys(self) -> dict[Field, Expr]:
        return {field_for(sort.by): sort.by for sort in self.ranked}

    def place(self, function: str, sorts: tuple[Sort, ...] = ()) -> Expr:
        window = apply(FUNCTIONS[function], [], self.context)
        assert isinstance(window, Call)
        return replace(window, over=Over(() if self.within is None else (self.within,), sorts or self.ranked))

    def applied(self, relation: Relation, step: Step) -> Select:
        if step.limit is None or (self.within is None and not self.keeps_ties):
            return Select(relation, self.sort_keys, order=self.sorts, limit=step.limit, offset=step.offset)
        place = Field(INTEGER)
        placed = Select(
            relation, {place: self.place("rank") if self.keeps_ties else self.place("row_number", self.sorts)}
        )
        in_top = ORDERINGS["lte"](BOOLEAN, place, whole(step.limit))
        lists = () if self.within is None else (Sort(self.within),)
        return Select(placed, where=(in_top,), order=(*lists, *self.sorts))


def ordering_of(bound: StepBody, inherited: Ordering | None) -> Ordering:
    step, context = bound.step, bound.context
    values = [_ordered(bound, order.ref) for order in step.order]
    sorts = [
        sort_key(context, _in_calendar_order(bound, value, values[:place]), order.desc)
        for place, (value, order) in enumerate(zip(values, step.order, strict=True))
    ]
    ranked, ranked_by = tuple(sorts), tuple(values)
    if not sorts and inherited and not (bound.grouping or bound.merged):
        sorts, ranked, ranked_by = list(inherited.sorts), inherited.ranked, inherited.values
    if bound.grouping and bound.grouping.keys and not bound.merged:
        keys = [key.value for key in bound.grouping.keys]
        sorts += [sort_key(context, _in_calendar_order(bound, key, keys[:n])) for n, key in enumerate(keys)]
    elif step.offset or (step.limit is not None and (sorts or not bound.last)):
        # Ties must fall the same way each time, since a step can be read more than once.
        sorts += [Sort(value.expr) for value in bound.columns.values()]
    keeps_ties = step.name in bound.env.binder.facts.tied
    ordering = Ordering(tuple(sorts), context, ranked, ranked_by, keeps_ties)
    if not (bound.limited and values):
        return ordering
    bound.refuse_if_any(violations_of(map(units.in_base, values)))
    unit = None if context.verbatim else units.kept_apart_by(values[0])
    if unit and bound.last and not step.offset:
        return replace(ordering, within=unit.expr, within_words=unit.words)
    if unit:
        _assert_one_unit(bound, values[0], unit)
    return ordering


def _in_calendar_order(bound: StepBody, value: Value, before: Sequence[Value]) -> Value:
    """After its year, a month's number sorts by the month's first day, since a fiscal year may start in April."""
    starts = bound.grouping.starts if bound.grouping and not bound.merged else {}
    start = next((start for number, start in starts.items() if number.field is value.expr), None)
    return start.value if start and any(other.period for other in before) else value


def _ordered(bound: StepBody, ref: str) -> Value:
    names = {own: name for name, own in bound.refs.items()}
    if name := names.get(ref) or spelt(bound.columns, ref):
        return bound.columns[name]
    value = bound.resolver.value(ref)
    if name := next((name for name, shown in bound.shown.items() if shown.expr is value.expr), None):
        return bound.columns[name]
    if bound.merged:
        raise PlanError(
            f"With `distinct` or `combine`, `order` takes one of the columns: {choices(bound.columns)}."
        )
    return bound.project(value)


def _assert_one_unit(bound: StepBody, figure: Value, unit: Value) -> None:
    """A later step expects no more rows than the limit, so a top list for each unit is not possible here."""
    count = Field(INTEGER)
    message = words.say("units_in_ranking", figure=figure.words, unit=unit.words)
    assert_none(
        bound.env.binder,
        [Violation(ORDERINGS["gt"](BOOLEAN, count, whole(1)), message)],
        lambda: Select(bound.table.relation(), {count: COUNT_DISTINCT(INTEGER, unit.expr)}, group=()),
    )
