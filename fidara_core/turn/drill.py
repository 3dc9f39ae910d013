"""Asks the explorer for the records behind a figure, and checks the plan that it gives."""

from collections.abc import Sequence
from hashlib import sha256
from threading import Lock
from typing import Any

from cachetools import LRUCache, cached

from fidara_core.api.data import Data
from fidara_core.api.explorer import Explorer
from fidara_core.api.result import Result, Row
from fidara_core.api.wire import to_wire
from fidara_core.catalogue.model import Catalogue
from fidara_core.errors import PlanError
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.plan import Arg, Plan

REMEMBERED_PLANS = 1000
_FILTER_VALUES: Any = {"steps": {"__all__": {"where": {"__all__": {"args": {"__all__": {"value"}}}}}}}


def drill_down(
    explorer: Explorer, plan: Plan, columns: Sequence[ResultColumn], row: Row, data: Data
) -> Plan | None:
    """The explorer gets only marked values, so a share of its plan shows none that the viewer cannot read."""
    marked = [Arg(value=to_wire(cell), from_rows=True) for cell in row]
    try:
        drilled = explorer.drill_down(plan, columns, marked, data)
        data.check(drilled)
    except PlanError:
        return None
    return drilled


def with_readable_columns(plan: Plan, catalogue: Catalogue) -> Plan:
    """A shared list of records leaves out the columns that its viewer is denied."""
    if plan.totals is None:
        return plan

    def readable(ref: str) -> bool:
        table, _, column = ref.rpartition(".")
        return column in catalogue.tables[table].columns if table in catalogue.tables else table in aliases

    *earlier, last = plan.steps
    aliases = {last.as_, last.from_, *(join.as_ or join.table for join in last.join)}
    listing = last.model_copy(update={"select": list(filter(readable, last.select))})
    return plan.model_copy(
        update={"steps": [*earlier, listing], "totals": list(filter(readable, plan.totals))}
    )


@cached(
    LRUCache(REMEMBERED_PLANS),
    key=lambda explorer, result, data: (
        explorer,
        sha256(result.plan.model_dump_json(exclude=_FILTER_VALUES).encode()).digest(),
        data.catalogue.fingerprint,
    ),
    lock=Lock(),
)
def can_drill(explorer: Explorer, result: Result, data: Data) -> bool:
    """Finding out costs as much as planning the answer did, and depends on no row, scope or filter's value.

    This only decides whether figures look clickable. A click makes and checks its own plan.
    """
    return drill_down(explorer, result.plan, result.columns, result.rows[0], data) is not None
