"""Puts other values, limits and periods in the places of a plan's own."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from fidara_core.ir import Period, Plan

Value = int | float | str | Period


def swapped(plan: Plan, values: Mapping[Value, Value]) -> tuple[Plan, Counter[Value]]:
    """The plan with each key replaced by its value, and the number of places in which each key stood."""
    places: Counter[Value] = Counter()

    def swap(node: Any, key: str) -> Any:
        if key == "period" and (period := Period.model_validate(node)) in values:
            places[period] += 1
            return _json(values[period])
        if isinstance(node, dict):
            return {name: swap(inner, name) for name, inner in node.items()}
        if isinstance(node, list):
            return [swap(item, "") for item in node]
        if key in ("value", "limit", "year") and not isinstance(node, bool) and node in values:
            places[node] += 1
            return values[node]
        return node

    return Plan.model_validate(swap(plan.to_json(), "")), places


def _json(value: Value) -> Any:
    return value.to_json() if isinstance(value, Period) else value
