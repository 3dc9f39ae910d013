"""A total row, and subtotals by group. Both use SUBTOTAL, which follows a filter and never counts itself."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count, groupby

from fidara_agents_builtin.records.formulas.editor import Editor, position_of
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.formulas.ordering import sorted_positions
from fidara_agents_builtin.records.formulas.references import (
    Corner,
    Reference,
    area,
    bounds,
    references,
    rewritten,
)
from fidara_agents_builtin.records.formulas.worksheet import Worksheet
from fidara_agents_builtin.records.sheets.reading import SheetColumn
from fidara_agents_builtin.records.sheets.reading.table import odd_cells
from fidara_agents_builtin.records.sheets.wording import counted, say
from fidara_core import Invalid, PlanError

_CODES = {"average": 101, "count": 103, "max": 104, "min": 105, "sum": 109}
# SUBTOTAL's codes above 100 also leave out rows that are collapsed or hidden by hand.
_SKIPS_HIDDEN = 100
_PLAIN = {"average": "AVERAGE", "count": "COUNTA", "max": "MAX", "min": "MIN", "sum": "SUM"}
_NOT_ADDED = re.compile(
    r"%|#|(?:\b|_)(?:id|no|nr|num|account|(?:gegen)?konto|pos|code|zip|year|month|week|rank|price|rate|ratio)\b",
    re.I,
)
_DIVIDES_BY_CELL = re.compile(r"/\(*(?:SUM\()?\$?[A-Z]{1,3}\$?\d")
_RUNS_DOWN = re.compile(r"\$\d+:[A-Z]+\d")


def total_row(editor: Editor, operation: Operation, said: str) -> str:
    """A total row that is already there gets the totals that it lacks."""
    xml, rows, totals = editor.xml, editor.rows, editor.table.layout.totals
    columns = _figures(editor, operation)
    note = stored_as_values(editor, columns)
    if any(not xml.has_formula(row, c.place) for row in totals if row < rows[-1] for c in columns):
        raise Invalid(say("has_subtotals", editor.locale))
    if totals and totals[-1] > rows[-1] and operation.function == "sum":
        row = totals[-1]
    else:
        below = count(max([rows[-1], *totals]) + 1)
        row = next(row for row in below if editor.claim(range(row, row + 1), editor.span, "no_room_below"))
        if row in editor.table.grid.hidden:
            editor.check_rows_are_own([row])
            xml.row(row).attrib.pop("hidden")
        word = say(f"total_{operation.function}", editor.locale)
        if (place := _label_place(editor, columns)) not in editor.span:
            editor.claim(range(row, row + 1), range(place, place + 1), "no_room_beside")
            editor.keep_apart(range(row, row + 1), place)
        _write_label(editor, xml, row, rows[-1], word, columns)
    places = [column.place for column in columns]
    if not write_totals(xml, row, places, rows[0], rows[-1], operation.function):
        raise Invalid(say("totals_are_there", editor.locale, row=row + 1))
    names = ", ".join(f"“{column.name}”" for column in columns if xml.has_formula(row, column.place))
    if hidden := len(editor.table.hidden):
        follows_filter = "SUBTOTAL(1" in _total_formula(xml, "sum", places[0], rows[0], rows[-1])
        note += " " + counted(
            "total_skips_hidden" if follows_filter else "total_has_hidden", hidden, editor.locale
        )
    return say("added_totals", editor.locale, row=row + 1, columns=names) + note


def subtotals(editor: Editor, operation: Operation, said: str) -> str:
    """On a sheet of their own: rows put between the user's would be counted twice by their sums and charts."""
    table, source = editor.table, editor.xml
    group = table.columns[position_of(table, operation.column)]
    columns = [column for column in _figures(editor, operation) if column != group]
    if operation.function == "sum":  # On the copy, a running balance no longer looks like one.
        ends = editor.rows[0], editor.rows[-1]
        columns = [column for column in columns if not _accumulates(source, column.place, *ends)]
    note = stored_as_values(editor, columns)
    position, places = table.columns.index(group), [column.place for column in columns]
    xml = editor.package.add_sheet(say("subtotals_sheet", editor.locale, column=group.name))
    formulas = {(row, column): formula.text or "" for row, column, formula in source.formulas()}
    for column in table.columns:
        xml.write(0, column.place, column.name)
        xml.set_style(
            0,
            column.place,
            xml.styles.changed(source.style(table.layout.header or 0, column.place), bold=True),
        )
        xml.widen(column.place, max(len(column.name), 16))
    at = 1
    in_order = sorted_positions(table, [(position, False)])
    for _, members in groupby(in_order, lambda each: str(table.rows[each][position]).casefold()):
        top, first = at, None
        for member in members:
            first = table.rows[member][position] if first is None else first
            _copy_row(editor, xml, member, at, formulas)
            at += 1
        name = say("subtotal", editor.locale, group=say("blank", editor.locale) if first is None else first)
        _write_label(editor, xml, at, at - 1, name, columns)
        write_totals(xml, at, places, top, at - 1, operation.function)
        at += 1
    _write_label(editor, xml, at, at - 2, say(f"total_{operation.function}", editor.locale), columns)
    write_totals(xml, at, places, 1, at - 1, operation.function)
    return say("added_subtotals", editor.locale, column=group.name, sheet=xml.name) + note


def write_totals(
    xml: Worksheet, row: int, places: Sequence[int], top: int, bottom: int, function: str = "sum"
) -> int:
    """Into empty cells, and gives how many. A ratio is worked out from the totals, since ratios do not add up."""
    written = 0
    own = {place: xml.formula(top, place) for place in places}
    for place in sorted(places, key=lambda place: bool(_DIVIDES_BY_CELL.search(own[place]))):
        formula: str | None = _total_formula(xml, function, place, top, bottom)
        if function == "sum" and _accumulates(xml, place, top, bottom):
            formula = None
        elif function == "sum" and _DIVIDES_BY_CELL.search(own[place]):
            formula = _of_totals(xml, own[place], top, row)
        if formula and xml.is_blank(row, place):
            xml.write_formula(row, place, formula)
            look = "General" if function == "count" else None
            xml.set_style(
                row, place, xml.styles.changed(xml.style(top, place), number_format=look, bold=True)
            )
            written += 1
    return written


def _total_formula(xml: Worksheet, function: str, place: int, top: int, bottom: int) -> str:
    """It leaves out the rows that the table's own filter hides, and no others."""
    cells = area(top, place, bottom, place)
    rows = [row for number in range(top, bottom + 1) if (row := xml.rows.get(number)) is not None]
    is_folded = any(row.get("hidden") in ("1", "true") or row.get("outlineLevel", "0") != "0" for row in rows)
    filtered = [bounds(each.get("ref", "A1")) for each in xml.filters()]
    if not is_folded or any(
        first < top <= last and left <= place <= right for first, left, last, right in filtered
    ):
        return f"SUBTOTAL({_CODES[function]},{cells})"
    # Excel takes every hidden row to be filtered out while any filter is on, and LibreOffice under any filter button.
    has_buttons = any(each.find("{*}autoFilter") is not None for each in (xml.root, *xml.tables))
    has_subtotals = any("SUBTOTAL(" in xml.formula(row, place) for row in range(top, bottom + 1))
    if has_buttons and not has_subtotals:
        return f"{_PLAIN[function]}({cells})"
    return f"SUBTOTAL({_CODES[function] - _SKIPS_HIDDEN},{cells})"


def _accumulates(xml: Worksheet, place: int, top: int, bottom: int) -> bool:
    """A running balance is a total already."""
    formula = xml.formula(min(top + 1, bottom), place)
    if "SUBTOTAL(" in formula and not _RUNS_DOWN.search(formula):  # It closes a first group of one row.
        return False
    above = (to for to in references(formula) if not to.sheet and to.row == top and place in to.columns)
    return bool(_RUNS_DOWN.search(formula)) or any(not to.corners[0].fixed_row for to in above)


def stored_as_values(editor: Editor, columns: Sequence[SheetColumn]) -> str:
    """Make the columns fit to calculate with. Gives what the user should know of them, after a space."""
    columns = [column for column in columns if column.type != "string"]
    turned = sum(map(editor.store_as_values, columns))
    notes = [say("stored_as_values", editor.locale, count=turned)] if turned else []
    for column in columns:
        position = editor.table.columns.index(column)
        notes.append(
            odd_cells(column, (row[position] for row in editor.table.rows), editor.rows, editor.locale)
        )
    return "".join(f" {note}" for note in notes if note)


def _of_totals(xml: Worksheet, formula: str, own_row: int, row: int) -> str | None:
    lacking: list[Corner] = []

    def in_total_row(to: Reference) -> Reference:
        if to.sheet or to.row != own_row or to.corners[0].fixed_row:
            return to
        lacking.extend(corner for corner in to.corners if xml.is_blank(row, corner.column or 0))
        return to.in_row(row)

    moved = rewritten(formula, in_total_row)
    return None if lacking else moved


def _figures(editor: Editor, operation: Operation) -> list[SheetColumn]:
    """The columns named, or else those whose values it makes sense to add."""
    xml, top = editor.xml, editor.rows[0]
    list(xml.formulas())  # Spells out those that are shared.
    if operation.columns:
        columns = [editor.column(name) for name in operation.columns]
        if operation.function != "count" and (odd := [each for each in columns if not each.is_number]):
            raise PlanError(f"The column {odd[0].name!r} does not hold numbers.")
        return columns

    def adds_up(column: SheetColumn) -> bool:
        if _DIVIDES_BY_CELL.search(xml.formula(top, column.place)):
            return True
        return not (_NOT_ADDED.search(column.name) or xml.styles.shows_percent(xml.style(top, column.place)))

    if not (
        columns := [
            each for each in editor.table.columns if each.is_number and each.unit != "%" and adds_up(each)
        ]
    ):
        raise Invalid(say("nothing_to_total", editor.locale))
    return columns


def _label_place(editor: Editor, figures: Sequence[SheetColumn]) -> int:
    """The first column that holds no total, or else the one beside the last."""
    places = (column.place for column in editor.table.columns if column not in figures)
    return next((place for place in places if place in editor.span), editor.span.stop)


def _write_label(
    editor: Editor, xml: Worksheet, row: int, like: int, text: str, figures: Sequence[SheetColumn]
) -> None:
    place = _label_place(editor, figures)
    xml.write(row, place, text)
    xml.set_style(row, place, xml.styles.changed(xml.style(like, place), bold=True))


def _copy_row(
    editor: Editor, xml: Worksheet, position: int, at: int, formulas: dict[tuple[int, int], str]
) -> None:
    """A formula reads its own row here, and all else on the sheet that it came from."""
    row, source = editor.rows[position], editor.xml
    places = {column.place for column in editor.table.columns}

    def carried(to: Reference) -> Reference:
        is_own = not to.sheet and to.row == row and all(corner.column in places for corner in to.corners)
        return to.in_row(at) if is_own else replace(to, sheet=to.sheet or source.name)

    for column, value in zip(editor.table.columns, editor.table.rows[position], strict=True):
        formula = formulas.get((row, column.place))
        if source.is_blank(row, column.place):
            xml.write(at, column.place, value)  # It may lie under a merged name.
            continue
        xml.place(at, column.place, deepcopy(source.cell(row, column.place)))
        if formula is not None:
            by_name = "[" in formula  # A table's own names mean nothing on another sheet.
            link = f"{source.cell(row, column.place).get('r')}"
            xml.write_formula(
                at,
                column.place,
                rewritten(link, lambda to: replace(to, sheet=source.name))
                if by_name
                else rewritten(formula, carried),
            )
