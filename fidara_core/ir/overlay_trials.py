"""Tries each of an overlay's definitions in a plan, since some faults show only when it is bound."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any

from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Catalogue
from fidara_core.catalogue.overlay_faults import OverlayFault
from fidara_core.errors import PlanError
from fidara_core.ir.checks import bind, parse_plan


def overlay_faults(access: Access, now: datetime) -> list[OverlayFault]:
    """Each part of the overlay that does not work for this user. It sends no query."""
    faults = list(access.overlay_faults)
    for place, step in _trials(access.catalogue):
        try:
            bind(parse_plan({"steps": [{"name": "tried", **step}]}), access.catalogue, now=now, access=access)
        except PlanError as error:
            faults.append(OverlayFault(place, str(error).split(": ", 1)[-1]))
    return faults


def _trials(catalogue: Catalogue) -> Iterator[tuple[str, dict[str, Any]]]:
    for name, table in catalogue.tables.items():
        if table.defaults and table.own_columns:
            yield f"tables.{name}.semantic_filters", {"from": name, "select": table.own_columns[:1]}
        for column in table.columns.values():
            if column.formula:
                yield f"tables.{name}.computed.{column.name}", {"from": name, "select": [column.name]}
        for each in table.filters:
            yield f"tables.{name}.filters.{each}", {"from": name, "select": [each]}
    for name, metric in catalogue.metrics.items():
        yield f"metrics.{name}", {"from": metric.table, "measures": [{"name": name, "metric": name}]}
