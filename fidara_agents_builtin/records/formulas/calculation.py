"""Gives every formula its cached value, so that a previewer shows numbers without calculating."""

import re
from collections.abc import Container
from dataclasses import replace
from functools import cached_property
from itertools import groupby
from typing import Any

from fidara_agents_builtin.records.formulas.markup import Element, add, escaped, remove, unescaped
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import (
    LAST_ROW,
    Corner,
    Reference,
    address,
    bounds,
    rewritten,
)
from fidara_agents_builtin.records.formulas.worksheet import Worksheet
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
_SUBTOTAL = re.compile(r"SUBTOTAL\((\d+),([^()]*)\)")
_VOLATILE = re.compile(r"\b(?:NOW\(\)|RAND\(\)|RANDBETWEEN\([^()]*\))")

# A formula's sheet, row and column, which count from 1.
Place = tuple[str, int, int]


def calculated(
    package: Package, *, inputs_changed: bool, unchanged: Container[Place] = ()
) -> tuple[bytes, int]:
    """The saved workbook, and how many formulas are left for the spreadsheet program to work out.

    A formula that is beyond the engine keeps its value, unless that may be out of date. So does one that is known
    to be `unchanged`, since the program that saved it knows best.
    """
    if not (cells := _formula_cells(package)):
        return package.save(), 0
    kept = {
        place: None if inputs_changed and place not in unchanged else _cached(cell)
        for place, cell in cells.items()
    }
    values, left = _results(package, kept, {}), 0
    for place, cell in cells.items():
        value = values.get(place)
        if is_beyond_engine(value) or (place in unchanged and kept[place] is not None):
            value = kept[place]
        left += value is None
        _keep(cell, value)
    package.calculate_on_opening(bool(left))
    return package.save(), left


def steady_results(package: Package) -> dict[Place, Any]:
    """Each formula's value, with the clock and random numbers held still so that two workbooks can be compared."""
    cells = _formula_cells(package)
    texts = {place: cell.findtext("{*}f") or "" for place, cell in cells.items()}
    held = {place: _VOLATILE.sub("1", text) for place, text in texts.items() if _VOLATILE.search(text)}
    return _results(package, dict.fromkeys(cells), held)


def is_beyond_engine(value: Any) -> bool:
    return value is None or (isinstance(value, dict) and value["kind"] not in _ERRORS)


def _formula_cells(package: Package) -> dict[Place, Element]:
    return {
        (sheet.name, row + 1, column + 1): sheet.cell(row, column)
        for sheet in package.sheets_with_formulas()
        for row, column, _ in sheet.formulas()
    }


def _results(package: Package, kept: dict[Place, Any], held: dict[Place, str]) -> dict[Place, Any]:
    """`kept` has each formula's value in case it is beyond the engine, and `held` other texts to calculate."""
    formulas, stand_ins, showing = {}, dict(held), _Showing(package)
    for place, value in kept.items():
        sheet, row = package.sheet(place[0]), place[1] - 1
        written = held.get(place) or sheet.formula(row, place[2] - 1)
        text = _with_own_row(written, row, sheet.tables) if "[#This Row]" in written else written
        if "SUBTOTAL(" in text:
            text = showing.in_subtotals(text, sheet)
        formulas[place] = written, value
        if text != written:
            stand_ins[place] = text
    tables = [_table(name, part) for name in package.sheet_paths for part in package.excel_tables(name)]
    try:
        [results] = isolated("calculate", package.save(), formulas, stand_ins, tables)
    except ChildFailed:
        return {}
    return dict(zip(formulas, results, strict=True))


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
    names = [unescaped(column.get("name", "")) for column in table.iterfind("{*}tableColumns/{*}tableColumn")]
    corners = tuple(number + 1 for number in bounds(table.get("ref", "A1")))
    return table.get("displayName"), sheet, corners, names, table.get("totalsRowCount") == "1"


class _Showing:
    """The engine does not know which rows are hidden, so SUBTOTAL is given the runs of rows that show."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._hidden: dict[str, set[int]] = {}

    def in_subtotals(self, formula: str, on: Worksheet) -> str:
        def subtotal(found: re.Match[str]) -> str:
            cells = self._columns.get(found[2]) or self._columns.get(f"{on.name}!{found[2]}", found[2])
            shown = rewritten(cells, lambda to: self._runs(to, on, int(found[1])))
            return found[0] if shown == cells else f"SUBTOTAL({found[1]},{shown})"

        return _SUBTOTAL.sub(subtotal, formula)

    @cached_property
    def _columns(self) -> dict[str, str]:
        found = (_column_areas(name, self._package.excel_tables(name)) for name in self._package.sheet_paths)
        return {name: cells for each in found for name, cells in each.items()}

    def _runs(self, to: Reference, on: Worksheet, code: int) -> Reference | str:
        if (name := to.sheet or on.name) not in self._package.sheet_paths or to.corners[0].column is None:
            return to
        sheet = self._package.sheet(name)
        if name not in self._hidden:
            self._hidden[name] = sheet.hidden_rows()
        # The functions below 100 leave out only the rows that a filter hides.
        if not (hidden := self._hidden[name]) or (code < 100 and not sheet.filters()):
            return to
        runs = [list(run) for is_hidden, run in groupby(to.rows, hidden.__contains__) if not is_hidden]
        first, last = to.corners[0], to.corners[-1]
        parts = ((replace(first, row=run[0]), replace(last, row=run[-1])) for run in runs or [[LAST_ROW]])
        return ",".join(str(Reference(to.sheet, corners)) for corners in parts)


def _with_own_row(formula: str, row: int, tables: list[Element]) -> str:
    """The engine does not know what Sales[[#This Row],[Cost]] stands for."""
    for table in tables:
        name, _, (_, left, _, _), columns, _ = _table("", table)
        for place, column in enumerate(columns, left - 1):
            spelt = re.sub(r"['#\[\]]", r"'\g<0>", column)
            formula = formula.replace(f"{name}[[#This Row],[{spelt}]]", address(row, place))
    return formula


def _column_areas(sheet: str, tables: list[Element]) -> dict[str, str]:
    """What `Table1[Amount]` stands for, and `[Amount]` on that sheet."""
    areas = {}
    for table in tables:
        name, _, (top, left, bottom, _), columns, has_totals = _table("", table)
        for place, column in enumerate(columns, left - 1):
            cells = Reference(sheet, (Corner(top, place), Corner(bottom - 1 - has_totals, place)))
            areas[f"{name}[{column}]"] = areas[f"{sheet}![{column}]"] = str(cells)
    return areas
