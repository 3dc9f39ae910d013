"""Keeps a plan that joins a sheet from reading a name that the app lacks as a figure of zero."""

from collections.abc import Sequence

from fidara_core.ir import Arg, Expression, Plan, Step

_COMPARING = ("subtract", "divide", "ratio")


def without_unmatched_differences(
    plan: Plan, column: str, unmatched: Sequence[str], shown: list[str]
) -> Plan:
    """The plan with no difference or ratio in the rows whose `column` holds one of the unmatched names.

    `shown` are the refs of the plan's result, which must not gain the values that are derived here.
    """
    steps = [_guarded(step, column, unmatched) for step in plan.steps]
    if steps[-1] != plan.steps[-1] and not steps[-1].select:
        steps[-1] = steps[-1].model_copy(update={"select": shown})
    return plan.model_copy(update={"steps": steps})


def _guarded(step: Step, column: str, unmatched: Sequence[str]) -> Step:
    joined = (ref for join in step.join for on in join.on for ref in (on.left, on.right))
    key = next((ref for ref in joined if ref.rpartition(".")[2] == column), None)
    if key is None or (step.measures and key not in step.group):
        return step
    names, derive = [Arg(value=text, from_rows=True) for text in unmatched], []
    for each in step.derive:
        if each.fn not in _COMPARING or not all(arg.ref for arg in each.args):
            derive.append(each)
            continue
        test, raw = f"{each.name}_is_known", f"{each.name}_of_any_row"
        derive += [
            each.model_copy(update={"name": raw}),
            Expression(name=test, fn="not_in", args=[Arg(ref=key), *names]),
            Expression(name=each.name, fn="case", args=[Arg(ref=test), Arg(ref=raw)], label=each.label),
        ]
    return step.model_copy(update={"derive": derive})
