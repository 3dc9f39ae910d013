"""Gives every formula its cached value, so that a previewer shows numbers without calculating."""

import re
from itertools import groupby
from typing import Any

from fidara_agents_builtin.records.formulas.markup import Element, add, escaped, remove
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import Reference, address, area, bounds, rewritten
from fidara_agents_builtin.records.workbook_isolation import isolated
from fidara_tools.isolation import ChildFailed

# Any other kind of error is the engine's own failure, and says nothing of what a spreadsheet would show.
_ERRORS = {
    "Div": "#DIV/0!",
    "Na": "#N/A",
    "Value": "#VALUE!",
    "Num": "#NUM!",
    "Ref": "#REF!",
    "Null": "#NULL!",
}
_LAST_ROW = 1_048_575
_SUBTOTAL = re.compile(r"SUBTOTAL\((\d+),([^()]*)\)")


def calculated(package: Package, *, inputs_changed: bool) -> tuple[bytes, int]:
    """The saved workbook, and how many formulas are left for the spreadsheet program to work out.

    A formula that is beyond the engine keeps its value, unless that may be out of date.
    """
    cells, formulas, stand_ins, tables = {}, {}, {}, []
    for sheet in package.sheets_with_formulas():
        hidden = sheet.hidden_rows()
        parts = package.parts_of(sheet, "table")
        is_filtered = any(
            part.find("{*}autoFilter/{*}filterColumn") is not None for part in [sheet.root, *parts]
        )
        for row, column, formula in sheet.formulas():
            place, text = (sheet.name, row + 1, column + 1), formula.text or ""
            cells[place] = sheet.cell(row, column)
            formulas[place] = text, None if inputs_changed else _cached(cells[place])
            if "[#This Row]" in text:
                text = stand_ins[place] = _with_own_row(text, row, parts)
            if hidden and "SUBTOTAL(" in text:
                stand_ins[place] = _without_hidden_rows(text, hidden, parts, is_filtered)
    if not formulas:
        return package.save(), 0
    for name, path in package.sheet_paths.items():
        tables += [_table(name, package.part(part)) for part in package.related(path, "table").values()]
    try:
        [results] = isolated("calculate", package.save(), formulas, stand_ins, tables)
        values = dict(zip(formulas, results, strict=True))
    except ChildFailed:
        values = {}
    left = 0
    for place, cell in cells.items():
        value = values.get(place)
        if value is None or (isinstance(value, dict) and value["kind"] not in _ERRORS):
            value = formulas[place][1]
        left += value is None
        _keep(cell, value)
    package.calculate_on_opening(bool(left))
    return package.save(), left


def _cached(cell: Element) -> str | float | bool | None:
    text, kind = cell.findtext("{*}v"), cell.get("t", "n")
    if text is None or kind == "str":
        return text
    return text == "1" if kind == "b" else float(text) if kind == "n" and text else None


def _keep(cell: Element, value: Any) -> None:
    remove(cell, "v", "is")
    cell.attrib.pop("t", "")
    if isinstance(value, dict):
        kind, text = "e", _ERRORS[value["kind"]]
    elif isinstance(value, bool):
        kind, text = "b", str(int(value))
    elif isinstance(value, str):
        kind, text = "str", escaped(value)
    elif isinstance(value, int | float):
        kind, text = "n", f"{value:.15g}"
    else:
        return
    cell.set("t", kind)
    add(cell, "v").text = text


def _table(sheet: str, table: Element) -> tuple[Any, ...]:
    names = [column.get("name") for column in table.iterfind("{*}tableColumns/{*}tableColumn")]
    corners = tuple(number + 1 for number in bounds(table.get("ref", "A1")))
    return table.get("displayName"), sheet, corners, names, table.get("totalsRowCount") == "1"


def _without_hidden_rows(formula: str, hidden: set[int], tables: list[Element], is_filtered: bool) -> str:
    """The engine does not know which rows are hidden, so it is given the runs of rows that show."""

    def showing(to: Reference) -> Reference | str:
        first, last = to.corners[0], to.corners[-1]
        if to.sheet or first.column is None or last.column is None:
            return to
        rows = range(first.row or 0, (_LAST_ROW if last.row is None else last.row) + 1)
        runs = [list(run) for is_hidden, run in groupby(rows, hidden.__contains__) if not is_hidden]
        spare = area(_LAST_ROW, first.column, _LAST_ROW, first.column)
        return ",".join(area(run[0], first.column, run[-1], last.column) for run in runs) or spare

    def subtotal(found: re.Match[str]) -> str:
        # The functions below 100 leave out only the rows that a filter hides.
        if int(found[1]) < 100 and not is_filtered:
            return found[0]
        return f"SUBTOTAL({found[1]},{rewritten(_column_areas(tables).get(found[2], found[2]), showing)})"

    return _SUBTOTAL.sub(subtotal, formula)


def _with_own_row(formula: str, row: int, tables: list[Element]) -> str:
    """Nor does it know what Sales[[#This Row],[Cost]] stands for."""
    for table in tables:
        name, _, (_, left, _, _), columns, _ = _table("", table)
        for place, column in enumerate(columns, left - 1):
            spelt = re.sub(r"['#\[\]]", r"'\g<0>", column)
            formula = formula.replace(f"{name}[[#This Row],[{spelt}]]", address(row, place))
    return formula


def _column_areas(tables: list[Element]) -> dict[str, str]:
    """What `Table1[Amount]` and `[Amount]` stand for."""
    areas = {}
    for table in tables:
        name, _, (top, left, bottom, _), columns, has_totals = _table("", table)
        for place, column in enumerate(columns, left - 1):
            areas[f"{name}[{column}]"] = areas[f"[{column}]"] = area(
                top, place, bottom - 1 - has_totals, place
            )
    return areas
