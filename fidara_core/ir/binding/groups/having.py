"""Tells which of a step's conditions apply to its rows (WHERE), and which to its groups (HAVING)."""

from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.plan import Condition, Expression, Step


def refs_used(expression: Expression) -> list[str]:
    return [arg.ref for arg in expression.args if arg.ref and arg.ref != expression.name]


def function_kind(expression: Expression) -> str:
    return FUNCTIONS[expression.fn].kind if expression.fn in FUNCTIONS else "scalar"


def after_grouping(step: Step) -> set[str]:
    """The names that have a value only once the rows are grouped."""
    late = {measure.name for measure in step.measures}
    late |= {
        expression.name for expression in step.derive if function_kind(expression) in ("window", "period")
    }
    # A name that a measure takes as its own argument is the column that it shadows.
    fed = {arg.ref for measure in step.measures for arg in measure.args} | set(step.group)
    while (
        more := {e.name for e in step.derive if e.name not in fed and late.intersection(refs_used(e))} - late
    ):
        late |= more
    return late


def split_conditions(step: Step) -> tuple[list[Condition], list[Condition]]:
    """The conditions on rows, and those on groups."""
    late = after_grouping(step)
    is_late = [not late.isdisjoint([c.ref, *(arg.ref or "" for arg in c.args)]) for c in step.where]
    late_labels = {
        condition.any for condition, flag in zip(step.where, is_late, strict=True) if flag and condition.any
    }
    sides: tuple[list[Condition], list[Condition]] = [], []
    for condition, flag in zip(step.where, is_late, strict=True):
        sides[flag or condition.any in late_labels].append(condition)
    return sides
