"""Binds a whole step. This is the entry point, and what a step calls to bind an earlier one."""

from functools import partial

from fidara_core.errors import PlanError
from fidara_core.ir.binding.groups.earlier_periods import note_finished_beside_open
from fidara_core.ir.binding.model.state import Binder, Shift, StepUse
from fidara_core.ir.binding.model.violations import violations_of
from fidara_core.ir.binding.sources.earlier_steps import Environment, StepSource
from fidara_core.ir.binding.sources.tables import NUMBERED
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.binding.steps.ordering import Ordering, ordering_of
from fidara_core.ir.binding.steps.reading import reading
from fidara_core.ir.binding.steps.ties import cutoffs_of
from fidara_core.ir.expressions import Expr, Field, whole
from fidara_core.ir.plan import Step
from fidara_core.ir.relations import Select


def bind_step(
    binder: Binder, step: Step, shift: Shift | None = None, reader: StepUse | None = None
) -> "BoundStep":
    # A formula's rollup is a step too, but not one of the plan's.
    position = next((index for index, other in enumerate(binder.plan.steps) if other is step), None)
    earlier = {other.name: other for other in binder.plan.steps[: position or 0]}
    env = Environment(binder, earlier, partial(bind_step, binder), shift, reader)
    try:
        return BoundStep(env, step, last=position == len(binder.plan.steps) - 1)
    except PlanError as error:
        raise (
            error if str(error).startswith("Step ") else type(error)(f"Step {step.name!r}: {error}")
        ) from None


class BoundStep(StepBody):
    """A whole bound step: its body, sorted and limited."""

    def __init__(self, env: Environment, step: Step, *, last: bool) -> None:
        super().__init__(env, step, last=last)
        first = self.rows.first.step if isinstance(self.rows.first, StepSource) else None
        # The earlier step that `from` names, if it names one.
        self.source: BoundStep | None = first if isinstance(first, BoundStep) else None
        self.ordering: Ordering = ordering_of(self, self.source.ordering if self.source else None)
        self._refuse_moving_a_limit()
        self.refuse_if_any(violations_of(self.predicates))
        env.binder.readings.setdefault(step.name, reading(self, self.ordering))
        if self.grouping:
            note_finished_beside_open(self.grouping)
        if not env.shift:
            env.binder.cutoffs.setdefault(step.name, list(cutoffs_of(self, self.ordering)))

    def _refuse_moving_a_limit(self) -> None:
        """Bound again for last year, "the top ten customers" would be ten others, so the comparison is refused."""
        shift = self.env.shift
        if shift and self.step.limit is not None and any(t.dates & shift.dates for t in self.rows.predicates):
            raise PlanError(
                "Its `limit` would pick other rows for the earlier period. "
                "Make the comparison in this step, before its order and limit."
            )

    def relation(self) -> Select:
        relation = self.table.relation()
        if self.last or self.limited:
            relation = self.ordering.applied(relation, self.step)
        if self.last:
            assert isinstance(relation, Select)
            return relation
        marks: dict[Field, Expr] = {self.grain.present: whole(1)}
        if not self.grain.keys or self.merged:
            marks[self.grain.identity[0]] = NUMBERED
        return Select(relation, marks)
