"""A filter, as a spreadsheet has it: rows are hidden, and none is deleted."""

import operator
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal, InvalidOperation
from typing import Any

from fidara_agents_builtin.records.formulas.editor import Editor, position_of
from fidara_agents_builtin.records.formulas.markup import Element, add, child, remove
from fidara_agents_builtin.records.formulas.operation import Keep, Operation
from fidara_agents_builtin.records.formulas.references import address, area, bounds, overlap
from fidara_agents_builtin.records.formulas.worksheet import BEFORE_FILTER
from fidara_agents_builtin.records.sheets.reading import SheetColumn
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Invalid, PlanError

_COMPARISONS: dict[str, tuple[str, Callable[[Any, Any], bool]]] = {
    "gt": ("greaterThan", operator.gt),
    "gte": ("greaterThanOrEqual", operator.ge),
    "lt": ("lessThan", operator.lt),
    "lte": ("lessThanOrEqual", operator.le),
}


def set_filter(editor: Editor, operation: Operation, said: str) -> str:
    """It takes the place of any filter before it. With no test, every row shows again."""
    table, xml = editor.table, editor.xml
    if (header := table.layout.header) is None:
        raise Invalid(say("no_header", editor.locale))
    holder = editor.excel_table()
    if holder is None:
        rules = child(xml.root, "autoFilter", BEFORE_FILTER)
        top, left, _, right = bounds(rules.get("ref", address(header, editor.span.start)))
        # A sheet has one filter of its own, and this one may be another table's.
        if not overlap(range(left, right + 1), editor.span) or not header - 1 <= top <= editor.rows[-1]:
            raise Invalid(say("filter_is_taken", editor.locale, cell=address(top, left)))
        rules.set("ref", area(header, editor.span.start, editor.rows[-1], editor.span[-1]))
    else:
        top, left, bottom, right = bounds(holder.get("ref", "A1"))
        rules = child(holder, "autoFilter")
        rules.set("ref", area(top, left, bottom - int(holder.get("totalsRowCount", "0")), right))
    remove(rules, "filterColumn", "sortState")
    showing = set(range(len(table.rows)))
    for position in sorted({position_of(table, keep.column) for keep in operation.keep}):
        column, cells = editor.column(table.columns[position].name), [row[position] for row in table.rows]
        tests = [keep for keep in operation.keep if table.find(keep.column) == position]
        checks = [_check(keep, column) for keep in tests]
        passing = {at for at, cell in enumerate(cells) if all(check(cell) for check in checks)}
        showing &= passing
        entry = add(rules, "filterColumn", colId=str(column.place - bounds(rules.get("ref", "A1"))[1]))
        _state(entry, column, tests, [cells[at] for at in sorted(passing)])
    if not showing:
        raise Invalid(say("filter_hides_all", editor.locale))
    editor.check_rows_are_own(
        row for at, row in enumerate(editor.rows) if (at in showing) == (row in table.hidden)
    )
    for at, row in enumerate(editor.rows):
        xml.row(row).attrib.pop("hidden", "")
        if at not in showing:
            xml.row(row).set("hidden", "1")
    return say("filtered", editor.locale, showing=len(showing), rows=len(table.rows))


def _wanted(keep: Keep, column: SheetColumn) -> list[Any]:
    if not keep.values and keep.test != "not_empty":
        raise PlanError(f"The test `{keep.test}` needs `values`.")
    try:
        if column.is_number and keep.test != "contains":
            return [Decimal(str(value)) for value in keep.values]
        if column.type in ("date", "datetime") and keep.test != "contains":
            return [date.fromisoformat(str(value)) for value in keep.values]
    except (ValueError, InvalidOperation):
        raise PlanError(f"{column.name!r} is tested with plain numbers, or dates as YYYY-MM-DD.") from None
    if keep.test in _COMPARISONS:
        raise PlanError(f"{column.name!r} holds neither numbers nor dates, so `{keep.test}` cannot test it.")
    return [str(value).casefold() for value in keep.values]


def _check(keep: Keep, column: SheetColumn) -> Callable[[Cell], bool]:
    wanted = _wanted(keep, column)

    def passes(cell: Cell) -> bool:
        value: Any = cell.date() if isinstance(cell, datetime) else cell
        value = str(cell).casefold() if wanted and isinstance(wanted[0], str) and cell is not None else value
        if keep.test in ("in", "not_in"):
            return (value in wanted) == (keep.test == "in")
        if cell is None or keep.test == "not_empty":
            return cell is not None
        if keep.test == "contains":
            return any(part in value for part in wanted)
        return column.holds(cell) and _COMPARISONS[keep.test][1](value, wanted[0])

    return passes


def _state(entry: Element, column: SheetColumn, tests: list[Keep], passing: list[Cell]) -> None:
    """Say the filter in the file too, so that the spreadsheet shows it and can apply it again."""
    if column.is_number and len(tests) <= 2 and all(keep.test in _COMPARISONS for keep in tests):
        rules = add(entry, "customFilters", **{"and": "1"})
        for keep in tests:
            add(
                rules,
                "customFilter",
                operator=_COMPARISONS[keep.test][0],
                val=f"{_wanted(keep, column)[0]:f}",
            )
        return
    rules = add(entry, "filters", **({"blank": "1"} if None in passing else {}))
    values = dict.fromkeys(
        cell.date() if isinstance(cell, datetime) else cell for cell in passing if cell is not None
    )
    for value in sorted(values, key=lambda value: isinstance(value, date)):
        if isinstance(value, date):
            parts = {"year": str(value.year), "month": str(value.month), "day": str(value.day)}
            add(rules, "dateGroupItem", dateTimeGrouping="day", **parts)
        else:
            add(rules, "filter", val=str(value).upper() if isinstance(value, bool) else str(value))
