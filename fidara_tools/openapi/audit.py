"""Tests what was inferred about a table's filters and paging against what the API gives without them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import date
from decimal import Decimal

from fidara_core import Row
from fidara_core.sources import Hint, TableRows
from fidara_tools.openapi.model import ApiTable, Filter
from fidara_tools.openapi.narrowing import pushed
from fidara_tools.openapi.reader import Reader


async def audit(table: ApiTable, plain: TableRows, reader_of: Callable[[ApiTable], Reader]) -> list[str]:
    """What loses rows, in words. `plain` is an unfiltered read of all the columns, whole or not."""
    columns, faults = list(table.columns), []
    # Rows are told apart by key where they have one, since other fields may change between two reads.
    places = [columns.index(name) for name in table.primary_key or columns]

    def keys(rows: list[Row]) -> set[Row]:
        return {tuple(row[place] for place in places) for row in rows}

    for each in table.filters:
        alone = replace(table, filters=[each])
        for hint, wanted in _trials(alone, each, plain.rows):
            given = await reader_of(alone).read(table.name, columns, [hint], part=True)
            if not given.cut and (lost := keys(wanted) - keys(given.rows)):
                faults.append(
                    f"the parameter {each.parameter} loses {len(lost)} of the rows that match {each.column}"
                )
                break
    paging = table.paging
    if paging.size_parameter and paging.parameter and len(plain.rows) > 1 and not plain.cut:
        size = max(min(paging.size, len(plain.rows)) // 2, paging.least_size)
        smaller = replace(table, paging=replace(paging, size=size))
        given = await reader_of(smaller).read(table.name, columns, (), part=True)
        first, second = keys(plain.rows), keys(given.rows)
        if second - first or (first - second and not given.cut):
            faults.append(f"pages of {paging.size} and pages of {size} give different rows")
    return faults


def _trials(table: ApiTable, each: Filter, rows: list[Row]) -> Iterator[tuple[Hint, list[Row]]]:
    """Conditions that would be sent, on the lowest and the highest value, with the rows that meet them."""
    place = list(table.columns).index(each.column)
    values = [row[place] for row in rows]
    known = sorted({value for value in values if isinstance(value, str | int | float | Decimal | date)})
    for value in dict.fromkeys(known[:1] + known[-1:]):
        at = known.index(value)
        meeting = set({"eq": [value], "gte": known[at:], "lte": known[: at + 1]}[each.op])
        hint = Hint(each.column, "in" if each.op == "eq" else each.op, (value,))
        if pushed(table, [hint]):
            yield hint, [row for row in rows if row[place] in meeting]
