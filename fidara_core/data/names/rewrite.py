"""Puts stored values in the place of typed names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from fidara_core.api.result import Row
from fidara_core.data.names.clauses import Clauses, as_where, both, either, one_of
from fidara_core.data.names.readings import Reading
from fidara_core.data.names.subject import Target
from fidara_core.errors import PlanError
from fidara_core.ir.plan import Arg, Condition, Join, Measure, Plan, Step

Holder = TypeVar("Holder", Step, Join, Measure)


@dataclass(frozen=True)
class Replacement:
    """The conditions that replace one that had typed names, and the defaults to lift for them."""

    clauses: Clauses
    lift: tuple[str, ...] = ()


def replacement(
    condition: Condition,
    target: Target,
    readings: Sequence[Reading],
    unsettled: Sequence[Arg],
    *,
    declared: bool,
) -> Replacement:
    """The condition with `readings` in place of its other arguments. `declared` values are not from rows."""
    negated = condition.op == "not_named"
    names: dict[Row, str | None] = {}
    keys: dict[Row, str | None] = {}
    for reading in readings:
        # A plain name reads best, but two columns are better tested by their one key.
        plain = reading.by_name and len(target.name_refs) == 1
        for record, label in reading.records.items():
            if record.key and not plain:
                keys[record.key] = label
            else:
                names[record.parts] = label if declared else None
    if (names and not target.name_refs) or (keys and not target.key_refs):
        subject = target.subject
        raise PlanError(
            f"{condition.ref!r} cannot tell the records of that name apart. "
            f"Put `{condition.op}` on {subject.ref(subject.columns[0])}, in the step that reads that table."
        )
    tested = [(refs, rows) for refs, rows in ((target.name_refs, names), (target.key_refs, keys)) if rows]
    if condition.below and any(len(refs) > 1 for refs, _ in tested):
        raise PlanError(f"`below` on {condition.ref} needs a table with a key of one column.")
    parts = [one_of(refs, rows, negated=negated) for refs, rows in tested]
    parts = [[[_like(condition, test, declared) for test in clause] for clause in part] for part in parts]
    if unsettled:
        parts.append([[condition.model_copy(update={"args": list(unsettled)})]])
    lift = tuple(name for reading in readings for name in reading.lift)
    return Replacement(both(parts) if negated else either(parts), lift)


def _like(original: Condition, test: Condition, declared: bool) -> Condition:
    args = [arg.model_copy(update={"from_rows": not declared}) for arg in test.args]
    return test.model_copy(update={"args": args, "any": original.any, "below": original.below})


def rewritten(plan: Plan, replacements: Mapping[int, Replacement]) -> Plan:
    """`replacements` are keyed by the identity of the plan's conditions."""

    def replaced(holder: Holder) -> Holder:
        return holder.model_copy(update={"where": _where(holder.where, replacements)})

    steps = []
    for step in plan.steps:
        own = [replacements[id(test)] for test in conditions_of(step) if id(test) in replacements]
        changes = {
            "join": [replaced(join) for join in step.join],
            "measures": [replaced(measure) for measure in step.measures],
            "lift": list(dict.fromkeys([*step.lift, *(name for each in own for name in each.lift)])),
        }
        steps.append(replaced(step).model_copy(update=changes) if own else step)
    return plan.model_copy(update={"steps": steps})


def conditions_of(step: Step) -> list[Condition]:
    return Plan(steps=[step]).conditions()


def _where(where: Sequence[Condition], replacements: Mapping[int, Replacement]) -> list[Condition]:
    groups: dict[str | int, list[Condition]] = {}
    for place, test in enumerate(where):
        groups.setdefault(place if test.any is None else test.any, []).append(test)
    result: list[Condition] = []
    for group in groups.values():
        clauses = either([replacements[id(t)].clauses if id(t) in replacements else [[t]] for t in group])
        if len(clauses) == 1 and (group[0].any is not None or len(clauses[0]) == 1):
            result += clauses[0]
        else:
            result += as_where(clauses, taken=(test.any for test in (*where, *result)))
    return result
