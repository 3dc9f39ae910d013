"""Sorting a table's rows, with all that hangs on them."""

from collections.abc import Collection, Mapping, Sequence
from datetime import date, datetime, time

from fidara_agents_builtin.records.formulas.edges import PREFIX
from fidara_agents_builtin.records.formulas.editor import Editor, position_of
from fidara_agents_builtin.records.formulas.lookups import ordered_ranges
from fidara_agents_builtin.records.formulas.operation import Operation
from fidara_agents_builtin.records.formulas.references import (
    Reference,
    address,
    bounds,
    overlap,
    references,
    rewritten,
)
from fidara_agents_builtin.records.formulas.running import running_columns
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Invalid, PlanError
from fidara_core.text import fold

# What a row says of itself that belongs to its record.
_SHOWING = ("hidden", "outlineLevel", "collapsed")


def sort(editor: Editor, operation: Operation, said: str) -> str:
    """Only the table's own cells move."""
    if not operation.by:
        raise PlanError("`sort` needs `by`.")
    table, xml, rows, span = editor.table, editor.xml, editor.rows, editor.span
    keys = [(position_of(table, key.column), key.desc) for key in operation.by]
    body = range(rows[0], rows[-1] + 1)
    if any(row < rows[-1] for row in table.layout.totals):
        raise Invalid(say("has_subtotals", editor.locale))
    if table.layout.groups:
        raise Invalid(say("sort_headings", editor.locale))
    for top, left, bottom, right in xml.merged():
        is_within = top == bottom and left in span and right in span
        if overlap(range(top, bottom + 1), body) and overlap(range(left, right + 1), span) and not is_within:
            raise Invalid(say("sort_merged", editor.locale))
    running = running_columns(editor)
    if by_running := [column for position, _ in keys if (column := table.columns[position]).place in running]:
        raise Invalid(say("sort_by_running", editor.locale, column=by_running[0].name))
    moves = {rows[position]: row for position, row in zip(sorted_positions(table, keys), rows, strict=True)}
    if any(row != to for row, to in moves.items()):
        _follow_in_formulas(editor, moves, running)
        _follow_in_notes(editor, moves)
        _move_cells(editor, moves, running)
        editor.touched.append((body, span))
        editor.moved = True
    names = ", ".join(f"“{table.columns[position].name}”{' ↓' * desc}" for position, desc in keys)
    runs = ", ".join(f"“{column.name}”" for column in table.columns if column.place in running)
    note = f" {say('runs_anew', editor.locale, columns=runs)}" if runs else ""
    return say("sorted", editor.locale, columns=names) + note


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


def _move_cells(editor: Editor, moves: Mapping[int, int], running: Collection[int]) -> None:
    """A hidden record stays hidden."""
    xml = editor.xml
    showing = {row: {name: xml.row(row).get(name) for name in _SHOWING} for row in moves}
    hidden = xml.hidden_rows()
    editor.check_rows_are_own(to for row, to in moves.items() if (row in hidden) != (to in hidden))
    places = [place for place in editor.span if place not in running]
    taken = {row: {place: xml.take(row, place) for place in places} for row in moves}
    for row, to in moves.items():
        for place, cell in taken[row].items():
            if cell is not None:
                xml.place(to, place, cell)
        for name, value in showing[row].items():
            xml.row(to).attrib.pop(name, "")
            if value is not None:
                xml.row(to).set(name, value)


def _follow_in_formulas(editor: Editor, moves: Mapping[int, int], running: Collection[int]) -> None:
    """A reference to one record goes where that record goes, from anywhere in the workbook.

    A range over some of the rows would come to mean others, so a sort is refused where a formula has one.
    """
    own, span, first, last = editor.xml, editor.span, min(moves), max(moves)

    def followed(text: str, on: str, where: str, own_row: int | None = None) -> str:
        def follow(to: Reference) -> Reference:
            if not editor.is_read_by(to, on) or not overlap(to.rows, range(first, last + 1)):
                return to
            if to.row is None:
                if first not in to.rows or last not in to.rows:
                    raise Invalid(say("sort_breaks_formula", editor.locale, cell=where))
                return to
            # The last cell of a running balance is the closing balance, whichever record stands there.
            stays = to.row != own_row and any(column in to.columns for column in running)
            return to if stays else to.in_row(moves.get(to.row, to.row))

        for searched in ordered_ranges(text):
            ranges = (to for to in references(searched) if len(overlap(to.rows, range(first, last + 1))) > 1)
            if any(editor.is_read_by(to, on) for to in ranges) or editor.is_named_in(searched):
                raise Invalid(say("sort_breaks_lookup", editor.locale, cell=where))
        return rewritten(text, follow)

    for sheet in editor.package.sheets_with_formulas():
        for row, column, formula in sheet.formulas():
            is_inside = sheet is own and row in moves and column in span
            if is_inside and column in running:
                continue
            where = f"{sheet.name}!{address(row, column)}"
            formula.text = followed(formula.text or "", sheet.name, where, row if is_inside else None)
            if is_inside and (spill := formula.get("ref")):
                if bounds(spill)[2] != row:
                    raise Invalid(say("sort_breaks_formula", editor.locale, cell=where))
                formula.set("ref", followed(spill, own.name, where, row))
    for name in editor.package.defined_names():
        if not name.get("name", "").startswith(("_xlnm", PREFIX)):
            name.text = followed(name.text or "", "", name.get("name", ""))


def _follow_in_notes(editor: Editor, moves: Mapping[int, int]) -> None:
    """Links and comments stay with their rows."""
    package, xml = editor.package, editor.xml

    def follow(to: Reference) -> Reference:
        return (
            to
            if to.row not in moves or to.columns.start not in editor.span
            else to.in_row(moves[to.rows.start])
        )

    holders = list(xml.root.iterfind("{*}hyperlinks/{*}hyperlink")) + xml.root.findall("{*}mergeCells/*")
    for kind in ("comments", "threadedComment"):
        holders += [each for part in package.parts_of(xml, kind) for each in part.iterfind(".//*[@ref]")]
    for holder in holders:
        holder.set("ref", rewritten(holder.get("ref", ""), follow))
    for drawing in package.parts_of(xml, "vmlDrawing"):
        for note in drawing.iterfind(".//{*}ClientData[@ObjectType='Note']"):
            if (row := note.find("{*}Row")) is not None and int(
                note.findtext("{*}Column") or 0
            ) in editor.span:
                row.text = str(moves.get(int(row.text or 0), row.text))
