"""A total row, and subtotals by group. Both use SUBTOTAL, which follows filters and never counts itself."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import replace
from itertools import count, groupby

from fidara_agents_builtin.records.formulas.editor import Editor
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.formulas.ordering import sorted_positions
from fidara_agents_builtin.records.formulas.references import Corner, Reference, area, rewritten
from fidara_agents_builtin.records.formulas.worksheet import Worksheet
from fidara_agents_builtin.records.sheets.reading import SheetColumn
from fidara_agents_builtin.records.sheets.reading.table import odd_cells
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Invalid, PlanError

_CODES = {"average": 101, "count": 103, "max": 104, "min": 105, "sum": 109}
_NOT_ADDED = re.compile(
    r"%|#|(?:\b|_)(?:id|no|nr|pos|code|zip|year|month|week|rank|price|rate|ratio)\b", re.I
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
        row = next(row for row in count(rows[-1] + 1) if all(xml.is_blank(row, c) for c in xml.cells(row)))
        word = say(f"total_{operation.function}", editor.locale)
        _write_label(editor, xml, row, rows[-1], word, columns)
    if not write_totals(
        xml, row, [column.place for column in columns], rows[0], rows[-1], operation.function
    ):
        raise Invalid(say("totals_are_there", editor.locale, row=row + 1))
    names = ", ".join(f"“{column.name}”" for column in columns if xml.has_formula(row, column.place))
    return say("added_totals", editor.locale, row=row + 1, columns=names) + note


def subtotals(editor: Editor, operation: Operation, said: str) -> str:
    """On a sheet of their own: rows put between the user's would be counted twice by their sums and charts."""
    table, source, group = editor.table, editor.xml, editor.column(operation.column)
    columns = [column for column in _figures(editor, operation) if column != group]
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
    own = {place: xml.cell(top, place).findtext("{*}f") or "" for place in places}
    for place in sorted(places, key=lambda place: bool(_DIVIDES_BY_CELL.search(own[place]))):
        formula: str | None = f"SUBTOTAL({_CODES[function]},{area(top, place, bottom, place)})"
        if function == "sum" and _RUNS_DOWN.search(own[place]):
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
        if _DIVIDES_BY_CELL.search(xml.cell(top, column.place).findtext("{*}f") or ""):
            return True
        return not (_NOT_ADDED.search(column.name) or xml.styles.shows_percent(xml.style(top, column.place)))

    if not (
        columns := [
            each for each in editor.table.columns if each.is_number and each.unit != "%" and adds_up(each)
        ]
    ):
        raise Invalid(say("nothing_to_total", editor.locale))
    return columns


def _write_label(
    editor: Editor, xml: Worksheet, row: int, like: int, text: str, figures: Sequence[SheetColumn]
) -> None:
    """In the first column that holds no total, or else beside the last."""
    columns = editor.table.columns
    place = next((column.place for column in columns if column not in figures), columns[-1].place + 1)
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
