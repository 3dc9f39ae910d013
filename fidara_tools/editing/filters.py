"""Adding a filter to a plan."""

from collections.abc import Sequence
from datetime import date

from fidara_core.catalogue import Catalogue
from fidara_core.ir import FUNCTIONS, Condition, Plan, Step
from fidara_tools.editing.edits import Edit, apply_edit
from fidara_tools.editing.steps import Unfit, if_valid, in_full, main_step, reaches, with_step


def with_filter(
    plan: Plan, condition: Condition, catalogue: Catalogue, *, today: date, replace: bool = False
) -> Plan | None:
    """The plan for only the rows that meet a condition, or None if that does not fit it.

    The condition's ref is a `table.column` or `table.filter` of the plan's own table or of a parent.
    With `replace`, it takes the place of the plan's conditions on that column; otherwise they all hold.
    """

    def edit() -> Plan:
        step = main_step(plan, catalogue)
        if not reaches(step, condition.ref.rpartition(".")[0], catalogue):
            raise Unfit
        step = unfiltered(step, [condition.ref], catalogue) if replace else step
        return filtered(with_step(plan, step), [condition], catalogue)

    return if_valid(edit, catalogue, today)


def filtered(plan: Plan, conditions: Sequence[Condition], catalogue: Catalogue) -> Plan:
    step = main_step(plan, catalogue)
    # One region's share of a total that has been cut down to that region would be 100%.
    across = step is not plan.steps[-1] or any(
        each.fn in FUNCTIONS and FUNCTIONS[each.fn].kind == "window" and each.args for each in step.derive
    )
    keys = {in_full(key, step, catalogue) for key in step.group}
    # "West and East side by side" has a condition in each figure, which another on that column would undo.
    inner = {in_full(each.ref, step, catalogue) for measure in step.measures for each in measure.where}
    if any(each.ref in inner or (across and each.ref in keys) for each in conditions):
        raise Unfit
    added = [each for each in conditions if each not in step.where]
    return with_step(plan, apply_edit(step, Edit(op="add_filter", where=added)))


def unfiltered(step: Step, refs: Sequence[str], catalogue: Catalogue) -> Step:
    """The step without its conditions on these columns."""
    gone = [
        each for each in step.where if in_full(each.ref, step, catalogue) in refs and each.op != "not_null"
    ]
    kept = [each for each in step.where if each not in gone]
    if {each.any for each in gone if each.any} & {each.any for each in kept}:
        raise Unfit  # It is one side of an "or".
    return step.model_copy(update={"where": kept})
