"""Sorting a table's rows, with all that hangs on them."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime, time

from fidara_agents_builtin.records.formulas.editor import Editor, position_of
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.formulas.references import Reference, address, bounds, rewritten
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Invalid, PlanError
from fidara_core.text import fold


def sort(editor: Editor, operation: Operation, said: str) -> str:
    if not operation.by:
        raise PlanError("`sort` needs `by`.")
    table, xml, rows = editor.table, editor.xml, editor.rows
    keys = [(position_of(table, key.column), key.desc) for key in operation.by]
    if any(row < rows[-1] for row in table.layout.totals):
        raise Invalid(say("has_subtotals", editor.locale))
    if any(top <= rows[-1] and bottom >= rows[0] and bottom > top for top, _, bottom, _ in xml.merged()):
        raise Invalid(say("sort_merged", editor.locale))
    moves = {rows[position]: row for position, row in zip(sorted_positions(table, keys), rows, strict=True)}
    _follow_in_formulas(editor, moves)
    _follow_in_notes(editor, moves)
    hidden = xml.hidden_rows()
    taken = {row: {place: xml.take(row, place) for place in list(xml.cells(row))} for row in rows}
    for row, cells in taken.items():
        for place, cell in cells.items():
            if cell is not None:
                xml.place(moves[row], place, cell)
        if (row in hidden) != (moves[row] in hidden):
            xml.row(moves[row]).set("hidden", str(int(row in hidden)))
    names = ", ".join(f"“{table.columns[position].name}”{' ↓' * desc}" for position, desc in keys)
    return say("sorted", editor.locale, columns=names)


def sorted_positions(table: Sheet, keys: Sequence[tuple[int, bool]]) -> list[int]:
    """Empty cells come last either way, and equal rows keep their order."""
    order = list(range(len(table.rows)))
    for position, desc in reversed(keys):
        ranks = {at: _rank(row[position]) for at, row in enumerate(table.rows) if row[position] is not None}
        empty = [at for at in order if at not in ranks]
        order = sorted(filter(ranks.__contains__, order), key=ranks.__getitem__, reverse=desc) + empty
    return order


def _rank(cell: Cell) -> tuple[int, float, str, str]:
    if isinstance(cell, date):
        moment = cell if isinstance(cell, datetime) else datetime.combine(cell, time())
        return 1, (moment - datetime.min).total_seconds(), "", ""
    if isinstance(cell, str):
        return 2, 0, fold(cell), cell.casefold()
    return 0, float(cell or 0), "", ""


def _follow_in_formulas(editor: Editor, moves: Mapping[int, int]) -> None:
    """A reference to one row goes where that row goes, from anywhere in the workbook.

    A range over some of the rows would come to mean others, so a sort is refused where a formula has one.
    """
    own, first, last = editor.xml, min(moves), max(moves)

    def followed(text: str, on: str | None, where: str) -> str:
        def follow(to: Reference) -> Reference:
            top, bottom = to.corners[0].row, to.corners[-1].row
            if (to.sheet or on or "").casefold() != own.name.casefold() or top is None or bottom is None:
                return to
            if top == bottom:
                return to.in_row(moves.get(top, top))
            if first < top <= last or first <= bottom < last:
                raise Invalid(say("sort_breaks_formula", editor.locale, cell=where))
            return to

        return rewritten(text, follow)

    for sheet in editor.package.sheets_with_formulas():
        for row, column, formula in sheet.formulas():
            where = f"{sheet.name}!{address(row, column)}"
            formula.text = followed(formula.text or "", sheet.name, where)
            if sheet is own and (spill := formula.get("ref")) and row in moves:
                if bounds(spill)[2] != row:
                    raise Invalid(say("sort_breaks_formula", editor.locale, cell=where))
                formula.set("ref", followed(spill, own.name, where))
    for name in editor.package.defined_names():
        if not name.get("name", "").startswith("_xlnm"):
            name.text = followed(name.text or "", None, name.get("name", ""))


def _follow_in_notes(editor: Editor, moves: Mapping[int, int]) -> None:
    """Links and comments stay with their rows."""
    package, xml = editor.package, editor.xml
    holders = list(xml.root.iterfind("{*}hyperlinks/{*}hyperlink")) + xml.root.findall("{*}mergeCells/*")
    for kind in ("comments", "threadedComment"):
        holders += [each for part in package.parts_of(xml, kind) for each in part.iterfind(".//*[@ref]")]
    for holder in holders:
        moved = rewritten(
            holder.get("ref", ""), lambda to: to if to.row is None else to.in_row(moves.get(to.row, to.row))
        )
        holder.set("ref", moved)
    for drawing in package.parts_of(xml, "vmlDrawing"):
        for row in drawing.iterfind(".//{*}ClientData[@ObjectType='Note']/{*}Row"):
            row.text = str(moves.get(int(row.text or 0), row.text))
