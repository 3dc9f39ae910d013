"""Looks for drivers: tries each dimension, takes the group that stands out most, and looks again without its rows.

So one cause is named once, not again as its products, their category and its best customer.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from fidara_agents_builtin.why.drivers import Candidate, best_candidate
from fidara_agents_builtin.why.queries import ZERO, Dimension, Group, Groups, Queries, Sums, total_of
from fidara_core import PlanError, QueryFailed, TooManyRows

MOST_DRIVERS = 3
FEWEST_SLICES = 4
TRIED_AGAIN = 4
"""How many dimensions are fetched again once a driver's rows are left out."""
WORTH_ANOTHER_LOOK = 2
"""The surprise, in standard errors, that earns a dimension that."""
TOLERANCE = Decimal("0.001")
"""Rows may be added between two queries. Groups that miss their total by more than this overlap."""


@dataclass
class Findings:
    """Each driver's sums leave out the rows of those before it. `tried` holds the groups of all rows."""

    drivers: list[Group] = field(default_factory=list)
    tried: dict[Dimension, Groups] = field(default_factory=dict)
    skipped: list[Dimension] = field(default_factory=list)
    too_few_days: bool = False


async def search(queries: Queries, dimensions: Sequence[Dimension], whole: Sums) -> Findings:
    """A third of the budget is kept for looking again, and one query for price and volume."""
    found, kept = Findings(), queries.budget // 3
    for dimension in dimensions:
        if queries.left <= kept:
            found.skipped.append(dimension)
        elif len(groups := await _fetch(queries, dimension, found, whole)) > 1:
            found.tried[dimension] = groups
    if not queries.subject.figure.counts_distinct and _too_few_days(found):
        found.too_few_days = True
        return found
    current, rest = found.tried, whole
    while ranked := _ranked(current, queries, whole, len(found.tried)):
        (dimension, best), *others = ranked
        if not best.is_driver:
            break
        groups = dict(current[dimension])
        found.drivers.append(groups.pop(best.key))
        rest -= found.drivers[-1].sums
        if len(found.drivers) == MOST_DRIVERS:
            break
        current = {dimension: groups}
        for other, candidate in others[:TRIED_AGAIN]:
            if candidate.surprise >= WORTH_ANOTHER_LOOK and queries.left > 1:
                current[other] = await _fetch(queries, other, found, rest)
    return found


def _too_few_days(found: Findings) -> bool:
    """With records on a day or two, nothing shows how far a group moves by chance."""
    groups = next(iter(found.tried.values()), {}).values()
    used = [
        {place for each in groups for place, cell in enumerate(each.cells[side]) if cell} for side in (0, 1)
    ]
    return min(map(len, used)) < FEWEST_SLICES


async def _fetch(queries: Queries, dimension: Dimension, found: Findings, expected: Sums) -> Groups:
    """No groups, where the figure cannot be grouped so or the groups do not add up to it."""
    try:
        groups = await queries.groups(dimension, [driver.outside for driver in found.drivers])
    except PlanError:
        return {}
    except (TooManyRows, QueryFailed):
        found.skipped.append(dimension)
        return {}
    return groups if adds_up(groups, expected) else {}


def adds_up(groups: Groups, expected: Sums) -> bool:
    total = total_of(groups.values())
    pairs = zip((*total.top, *total.bottom), (*expected.top, *expected.bottom), strict=True)
    return all(abs(got - wanted) <= abs(wanted) * TOLERANCE for got, wanted in pairs)


def _ranked(
    current: dict[Dimension, Groups], queries: Queries, whole: Sums, dimensions: int
) -> list[tuple[Dimension, Candidate]]:
    figure = queries.subject.figure
    change = whole.top[1] - whole.top[0]
    if figure.bottom:
        change = (whole.ratio(1) or ZERO) - (whole.ratio(0) or ZERO)
    counts = figure.counts_distinct or queries.subject.column.type == "integer"
    found = []
    for dimension, groups in current.items():
        sliced = {key: group.sliced for key, group in groups.items()}
        if best := best_candidate(
            sliced, float(change), is_ratio=bool(figure.bottom), counts=counts, dimensions=dimensions
        ):
            found.append((dimension, best))
    return sorted(found, key=lambda each: each[1].rank, reverse=True)
