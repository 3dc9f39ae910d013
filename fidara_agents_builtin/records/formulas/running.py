"""Columns whose formulas run down a table, as a balance or a change from the row above does."""

from collections.abc import Mapping

from fidara_agents_builtin.records.formulas.editor import Editor
from fidara_agents_builtin.records.formulas.references import Reference, address, copied, overlap, references
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Invalid


def running_columns(editor: Editor) -> set[int]:
    """Their formulas belong to their places rather than their records, so a sort leaves them where they are.

    Raises `Invalid` for one that is not the same formula all the way down, since it has no meaning in another order.
    """
    body, columns = set(editor.rows), editor.span
    formulas: dict[int, dict[int, str]] = {}
    for row, column, formula in editor.xml.formulas():
        if row in body and column in columns:
            formulas.setdefault(column, {})[row] = formula.text or ""
    running = set()
    for column, texts in formulas.items():
        reading = [row for row, text in texts.items() if _reads_other_rows(editor, text, row)]
        # Of two rows, only the second can read the one above.
        if len(reading) >= min(2, len(body) - 1) > 0:
            if (odd := _odd_row(editor, column, texts)) is not None:
                raise Invalid(say("sort_breaks_running", editor.locale, cell=address(odd, column)))
            running.add(column)
    return running


def _reads_other_rows(editor: Editor, formula: str, row: int) -> bool:
    def runs(to: Reference) -> bool:
        moves = any(corner.row is not None and not corner.fixed_row for corner in to.corners)
        is_whole = to.rows.start <= editor.rows[0] and editor.rows[-1] in to.rows
        is_anchored = any(corner.fixed_row for corner in to.corners)
        within = overlap(to.rows, range(editor.rows[0], editor.rows[-1] + 1))
        return moves and to.row != row and bool(within) and (is_anchored or not is_whole)

    return any(editor.is_read_by(to, editor.xml.name) and runs(to) for to in references(formula))


def _odd_row(editor: Editor, column: int, texts: Mapping[int, str]) -> int | None:
    """The first row may be empty, or start the run from its own cells. An opening balance there is a record's."""
    first, second, *rest = editor.rows
    starts = any(
        first in to.rows and editor.is_read_by(to, editor.xml.name) for to in references(texts.get(first, ""))
    )
    if not starts and not editor.xml.is_blank(first, column):
        return first
    if second not in texts:
        return second
    return next((row for row in rest if texts.get(row) != copied(texts[second], row - second, 0)), None)
