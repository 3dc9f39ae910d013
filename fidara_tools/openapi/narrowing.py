"""A plan's conditions as query parameters. Each may let more rows through than the condition does, never fewer."""

import math
from collections.abc import Mapping, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import product

from fidara_core.ir import Scalar
from fidara_core.sources import Constant, Hint
from fidara_tools.openapi.model import ApiTable, Filter
from fidara_tools.openapi.replies import Record, dig

# An API may leave a bound out, or read it in its own zone.
MARGIN = timedelta(days=2)
YEARS = range(1972, 9999)


def allowed(hints: Sequence[Hint], column: str) -> set[Constant] | None:
    """The only values of the column that matter, if the hints name some."""
    listed = [
        set(hint.values) for hint in hints if (hint.column, hint.op, hint.through) == (column, "in", None)
    ]
    return set.intersection(*listed) if listed else None


def selections(table: ApiTable, hints: Sequence[Hint]) -> tuple[list[dict[str, Scalar]], str | None]:
    """A column's value for each selector, in each list that must be read. Then why these are not all, if so."""
    choices, cut = [], None
    for selector in table.selectors:
        wanted, values = allowed(hints, selector.column), list(selector.options)
        if wanted is not None and (not values or wanted <= set(values)):
            asked = sorted((value for value in wanted if isinstance(value, str | int)), key=str)
            values = [value for value in values or list(asked) if value in asked]
        elif not values:
            cut = f"the values of its parameter {selector.parameter} are not known"
            values = [each.value for each in table.defaults if each.column == selector.column]
        choices.append([(selector.column, value) for value in values])
    return [dict(choice) for choice in product(*choices)], cut


def pushed(table: ApiTable, hints: Sequence[Hint]) -> dict[str, Scalar]:
    values = {each.parameter: _value(each, table, hints) for each in table.filters}
    return {name: value for name, value in values.items() if value is not None}


def _value(filter: Filter, table: ApiTable, hints: Sequence[Hint]) -> Scalar | None:
    if filter.op == "eq":
        wanted = allowed(hints, filter.column) or set()
        value = wanted.pop() if len(wanted) == 1 else None
        if not isinstance(value, str | int) or (filter.options and value not in filter.options):
            return None
        if isinstance(value, str):
            # Many APIs trim a value, or split it at commas, or read operators and wildcards in it.
            plain = value.replace(" ", "").replace("_", "").replace("-", "").replace(".", "").replace("@", "")
            return value if plain.isalnum() and value[0].isalnum() and value == value.strip() else None
        return bool(value) if table.columns[filter.column].type == "boolean" else value
    bounds = [h.values[0] for h in hints if (h.column, h.op, h.through) == (filter.column, filter.op, None)]
    sign = -1 if filter.op == "gte" else 1
    for bound in bounds:
        if isinstance(bound, date) and bound.year in YEARS:
            day = date(bound.year, bound.month, bound.day) + sign * MARGIN
            return f"{day}T00:00:00Z" if filter.wants_time else str(day)
        if isinstance(bound, int | float | Decimal):
            return (math.floor(bound) if sign < 0 else math.ceil(bound)) + sign
    return None


def meets(record: Record, table: ApiTable, sent: Mapping[str, Scalar]) -> bool:
    """Whether a record holds each value that was sent for an equality. APIs may ignore case, or match a part."""
    return all(
        spelt(sent[each.parameter]).casefold() in str(dig(record, place)).casefold()
        for each in table.filters
        if each.op == "eq" and each.parameter in sent and (place := table.columns[each.column].place)
    )


def spelt(value: Scalar) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)
