"""Keeps a computed column from treating a figure that the user sees only a part of as the whole of it."""

from collections.abc import Sequence

from fidara_agents_builtin.records.formulas.expression import OVER_ROWS, parse_expression
from fidara_agents_builtin.records.sheets.facts import KeptFill
from fidara_agents_builtin.records.sheets.fill.cells import row_ids
from fidara_agents_builtin.records.sheets.fill.sources import fits
from fidara_agents_builtin.records.sheets.reading import Sheet


def mark_unseen_rows(fills: Sequence[KeptFill], sheet: Sheet, formula: str) -> set[int]:
    """Marks and returns the sheet's rows in which this formula would mislead.

    A spreadsheet reads an empty cell as zero, and a part of a figure gives a wrong difference or share.
    """
    term, rows = parse_expression(formula), set()
    used = {sheet.find(name) for name in term.named("column")}
    over_rows = not set(OVER_ROWS).isdisjoint(term.named("call"))
    compares = over_rows or (len(used) > 1 and not {"+", "*", "&"}.issuperset(term.named("operator")))
    for fill in (fill for fill in fills if fits(fill, sheet)):
        for name, listed in fill.partial.items():
            partial = set(listed) if sheet.find(name) in used else set()
            for row, id in zip(sheet.layout.rows, row_ids(sheet, fill.plan), strict=True):
                is_empty = name not in fill.cells.get(id, {})
                if (partial and over_rows) or (id in partial and (compares or is_empty)):
                    fill.unfilled[id] = "unseen_rows"
                    rows.add(row)
    return rows
