"""Where each filled cell came from, for the panel and for the Sources sheet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import address
from fidara_agents_builtin.records.sheets.facts import Facts, KeptFill
from fidara_agents_builtin.records.sheets.fill.cells import raw_cell, row_ids, still_holds
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.wording import say

HEADINGS = ("sheet", "cell", "column", "record", "period", "as_of", "query")
WIDTHS = (14, 6, 16, 28, 18, 24, 57)


@dataclass(frozen=True, slots=True)
class FilledCell:
    """`at` and `position` are its place in the table. One that is `edited` no longer holds what was written."""

    at: int
    position: int
    row_id: str
    period: str
    edited: bool


def fits(fill: KeptFill, sheet: Sheet) -> bool:
    """A user's own version of the file may lack the columns that a fill goes by."""
    return fill.sheet == sheet.name and all(sheet.find(name) is not None for name in fill.plan.row_columns)


def filled_cells(fill: KeptFill, sheet: Sheet) -> Iterator[FilledCell]:
    positions = {name: position for name in fill.plan.columns if (position := sheet.find(name)) is not None}
    for at, (row, row_id) in enumerate(zip(sheet.layout.rows, row_ids(sheet, fill.plan), strict=True)):
        for name, (written, period) in fill.cells.get(row_id, {}).items():
            if name in positions:
                cell = raw_cell(sheet, row, sheet.columns[positions[name]].place)
                yield FilledCell(at, positions[name], row_id, period, not still_holds(cell, written))


def write_sources(package: Package, facts: Facts, sheets: Sequence[Sheet], locale: str) -> None:
    if facts.sources_sheet not in package.sheet_paths:
        facts.sources_sheet = package.add_sheet(say("sources_sheet", locale)).name
    rows = [[say(f"source_{heading}", locale) for heading in HEADINGS]]
    for fill, sheet in ((fill, sheet) for fill in facts.fills for sheet in sheets if fits(fill, sheet)):
        as_of = fill.as_of.isoformat(" ", "seconds") if fill.as_of else ""
        readings = {sheet.find(name): query.described for name, query in fill.queries.items()}
        for cell in filled_cells(fill, sheet):
            if not cell.edited:
                column, record = sheet.columns[cell.position], fill.records.get(cell.row_id, "")
                place = address(sheet.layout.rows[cell.at], column.place)
                rows.append(
                    [sheet.worksheet, place, column.name, record, cell.period, as_of, readings[cell.position]]
                )
    xml = package.blank_sheet(str(facts.sources_sheet))
    for number, width in enumerate(WIDTHS):
        xml.widen(number, width)
    xml.write_texts(rows)
