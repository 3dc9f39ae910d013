"""Values that came from one user's rows: finding them in a plan, and keeping them from other users."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from fidara_core.api.data import Data
from fidara_core.errors import DataError
from fidara_core.ir.plan import Condition, Period, Plan, Step
from fidara_core.ir.references import needed_derives, refs_of

# How a value is looked up, by the op that the plan tests it with. Any other op is looked up by equality.
_PROBE_OPS = {"named": "named", "not_named": "named", "contains": "contains", "starts_with": "starts_with"}


def words(*texts: object) -> frozenset[str]:
    return frozenset(word for text in texts for word in re.findall(r"\w+", str(text).casefold()))


def row_words(plans: Iterable[Plan]) -> frozenset[str]:
    return words(
        *(
            text
            for plan in plans
            for arg in plan.args()
            if arg.from_rows
            for text in (arg.value, arg.label or "")
        )
    )


def periods_in(plan: Plan) -> list[Period]:
    derived = [each for step in plan.steps for each in step.derive]
    holders = (plan.conditions(), plan.args(), derived)
    return [each.period for some in holders for each in some if each.period]


def without_labels(plan: Plan) -> Plan:
    """A viewer who may read a record's key may still be denied the name that stands for it."""
    document = plan.to_json()
    for arg, _ in values_in(document):
        if arg.get("from_rows"):
            arg.pop("label", None)
    return Plan.model_validate(document)


def values_in(node: Any, in_condition: bool = False) -> Iterator[tuple[dict[str, Any], bool]]:
    """Each argument of a plan's JSON that holds a value, and whether it stands in a condition."""
    if isinstance(node, list):
        for item in node:
            yield from values_in(item, in_condition)
    elif isinstance(node, dict) and "value" in node:
        yield node, in_condition
    elif isinstance(node, dict):
        for key, child in node.items():
            yield from values_in(child, in_condition or key == "where")


async def can_read_values(plan: Plan, data: Data, *, periods: bool) -> bool:
    """Whether this user's own rows hold every marked value and, with `periods`, a date in each period.

    It is false if any of them cannot be looked up.
    """
    probes = list(_probes(plan, periods))
    if len(probes) < sum(arg.from_rows for arg in plan.args()) + periods * len(periods_in(plan)):
        return False
    for probe in probes:
        try:
            found = await data.run(probe)
        except DataError:
            return False
        if not found.rows or any(words(match.typed) != words(match.matched) for match in found.matches):
            return False
    return True


def _probes(plan: Plan, periods: bool) -> Iterator[Plan]:
    for place, step in enumerate(plan.steps):
        bare = Step(name=step.name, from_=step.from_, as_=step.as_, join=step.join, lift=step.lift)
        own = [*step.where, *(condition for measure in step.measures for condition in measure.where)]
        places = [(bare, condition) for condition in own]
        for join in step.join:
            joined = Step(name=step.name, from_=join.table, as_=join.as_, lift=step.lift)
            places += [(joined, condition) for condition in join.where]
        for source, condition in places:
            for lookup in _lookups(condition, periods):
                derive = needed_derives(step, refs_of(lookup))
                probe = source.model_copy(
                    update={"derive": derive, "where": [lookup], "select": [lookup.ref], "limit": 1}
                )
                yield plan.model_copy(update={"steps": [*plan.steps[:place], probe]})


def _lookups(condition: Condition, periods: bool) -> Iterator[Condition]:
    ref, period = condition.ref, condition.period
    for arg in condition.args:
        if arg.from_rows:
            yield Condition(ref=ref, op=_PROBE_OPS.get(condition.op, "eq"), args=[arg], period=period)
    if periods and period:
        if not period.unit:  # Look for the boundary day itself, since an open range matches almost any row.
            period = Period(start=period.start or period.end, end=period.end or period.start)
        yield Condition(ref=ref, op="in_period", period=period)
