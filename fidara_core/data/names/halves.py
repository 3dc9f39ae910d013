"""A planner may test a first name and a last name apart. They are one name, and each half alone fits others too."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations

from fidara_core.catalogue.inference import person_name_columns
from fidara_core.data.names.rewrite import Replacement, rewritten
from fidara_core.ir.binding.model.state import NamedUse
from fidara_core.ir.plan import Arg, Join, Measure, Plan, Step


def with_whole_names(plan: Plan, uses: Sequence[NamedUse]) -> tuple[Plan, list[NamedUse]]:
    """The first name's condition takes the whole name, and the last name's goes."""
    kept = {id(use.condition): use for use in uses}
    changes: dict[int, Replacement] = {}
    for first, last in _pairs(plan, uses):
        if id(first.condition) in changes or id(last.condition) in changes:
            continue
        [given], [family] = first.condition.args, last.condition.args
        name = Arg(value=f"{given.value} {family.value}", from_rows=given.from_rows or family.from_rows)
        whole = first.condition.model_copy(update={"args": [name]})
        changes |= {id(first.condition): Replacement([[whole]]), id(last.condition): Replacement([])}
        kept[id(first.condition)] = replace(first, condition=whole)
        del kept[id(last.condition)]
    return (rewritten(plan, changes) if changes else plan), list(kept.values())


def _pairs(plan: Plan, uses: Sequence[NamedUse]) -> Iterator[tuple[NamedUse, NamedUse]]:
    halves = {id(use.condition): use for use in uses if _is_one_typed_name(use)}
    for step in plan.steps:
        holders: list[Step | Join | Measure] = [step, *step.join, *step.measures]
        for holder in holders:
            here = [halves[id(test)] for test in holder.where if id(test) in halves]
            for first, last in permutations(here, 2):
                columns = first.column.name, last.column.name
                if first.alias == last.alias and columns == person_name_columns(first.table.columns):
                    yield first, last


def _is_one_typed_name(use: NamedUse) -> bool:
    test = use.condition
    return (
        (test.op, test.any, test.below) == ("named", None, False)
        and use.alias is not None
        and len(test.args) == 1
        and isinstance(test.args[0].value, str)
    )
