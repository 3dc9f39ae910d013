"""The check, after a change to a table, that every other result in the workbook is as it was."""

import math
import re
from collections.abc import Collection
from typing import Any

from fidara_agents_builtin.records.formulas.calculation import Place, is_beyond_engine, steady_results
from fidara_agents_builtin.records.formulas.editor import Editor
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import address, overlap, references
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Invalid


def unchanged_results(before: Package, editor: Editor, new_names: Collection[str] = ()) -> set[Place]:
    """The formulas outside the table, all of which give what they did. Raises `Invalid` if one does not.

    Both workbooks are calculated, since a stored value may be stale. A cell may show one of the `new_names`.
    """
    table = {editor.table.layout.header, *editor.rows, *(() if editor.moved else editor.table.layout.totals)}
    outside = {
        (sheet.name, row + 1, column + 1): formula.text or ""
        for sheet in before.sheets_with_formulas()
        for row, column, formula in sheet.formulas()
        if not (sheet.name == editor.xml.name and row in table and column in editor.span)
    }
    if not outside:
        return set()
    old, new = steady_results(before), steady_results(editor.package)
    for place, formula in outside.items():
        was, now = old.get(place), new.get(place)
        where = f"{place[0]}!{address(place[1] - 1, place[2] - 1)}"
        if is_beyond_engine(was) and _reads_the_change(editor, formula, place[0]):
            raise Invalid(say("cannot_check_formula", editor.locale, cell=where))
        if not _same(was, now) and not (isinstance(now, str) and now in new_names):
            raise Invalid(say("changes_other_result", editor.locale, cell=where))
    return {place for place in outside if _same(old.get(place), new.get(place))}


def _reads_the_change(editor: Editor, formula: str, on: str) -> bool:
    """A reference to one row of a sorted table has followed that row."""
    if editor.moved and (editor.is_named_in(formula) or re.search(r"\b(?:INDIRECT|OFFSET)\(", formula)):
        return True
    return any(
        overlap(to.rows, rows) and overlap(to.columns, columns) and not (editor.moved and to.row is not None)
        for to in references(formula)
        if (to.sheet or on).casefold() == editor.xml.name.casefold()
        for rows, columns in editor.touched
    )


def _same(was: Any, now: Any) -> bool:
    """Adding the same numbers in another order may change a last digit."""
    if isinstance(was, int | float) and isinstance(now, int | float):
        return math.isclose(was, now, rel_tol=1e-12, abs_tol=1e-9)
    if isinstance(was, dict) and isinstance(now, dict):
        return bool(was["kind"] == now["kind"])
    return bool(was == now)
