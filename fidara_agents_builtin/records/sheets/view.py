"""A page of a sheet as the panel shows it, with the marks of its fills and of its import."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from pydantic import BaseModel

from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import letters
from fidara_agents_builtin.records.sheets.book import Book
from fidara_agents_builtin.records.sheets.facts import Gap
from fidara_agents_builtin.records.sheets.fill.cells import raw_cell, row_ids, texts_of
from fidara_agents_builtin.records.sheets.fill.sources import filled_cells, fits
from fidara_agents_builtin.records.sheets.imports.plan import ImportPlan, rows_meant
from fidara_agents_builtin.records.sheets.imports.review import (
    FAILED,
    TROUBLED,
    Review,
    current_proposal,
    mapping_of,
    review_of,
    state_in_sheet,
)
from fidara_agents_builtin.records.sheets.reading import Doubt, Sheet, is_xlsx
from fidara_agents_builtin.records.sheets.reading.columns import native
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, FileLink, Form, ProposedRow, RowState, TooLarge
from fidara_core.ir import ValueType

LARGEST_EXACT_INTEGER = 2**53 - 1
MOST_GAPS = 100
# Past this size the panel shows a workbook's values without its formulas, which would take seconds to find.
LARGEST_PARSED = 5 * 2**20

Plain = str | int | float | bool | None


class TableColumn(BaseModel):
    name: str
    label: str
    type: ValueType
    letter: str
    percent: bool = False


class Source(BaseModel):
    query: str
    as_of: datetime | None
    record: str
    period: str


class Mark(BaseModel):
    """`was` is what a `changed` cell held before the last refresh."""

    kind: Literal["filled", "changed", "edited", "probable", "problem"]
    message: str = ""
    was: str | None = None
    source: Source | None = None


class ViewRow(BaseModel):
    """`number` is the spreadsheet's own. `marks` and `formulas` are by position. `state` is the row's in an import."""

    number: int
    cells: list[Plain]
    is_total: bool = False
    marks: dict[int, Mark] = {}
    formulas: dict[int, str] = {}
    state: RowState | None = None
    message: str = ""


class ImportView(BaseModel):
    """One that is `stale` has yet to be checked against this version of the file."""

    plan: ImportPlan
    form: Form | None
    proposal_id: str | None = None
    stale: bool = True
    failed: int = 0


class Live(BaseModel):
    as_of: datetime | None
    changed: int


class SheetView(BaseModel):
    """A page of one of a file's tables. `sheets` addresses each of them, and `labels` says what to call each.

    `row_count` counts the rows that can be paged through, and `hidden` those that the file hides.
    """

    file: FileLink
    sheets: list[str]
    labels: list[str]
    sheet: str
    columns: list[TableColumn]
    rows: list[ViewRow]
    row_count: int
    hidden: int
    marked: int
    notes: list[str]
    doubts: list[Doubt]
    gaps: list[Gap]
    live: Live | None
    imports: ImportView | None


@dataclass(frozen=True)
class _Looks:
    formulas: dict[tuple[int, int], str]
    percents: frozenset[int]
    cents: frozenset[int]


Marks = dict[int, dict[int, Mark]]


def plain(cell: Cell) -> Plain:
    """A number is text only where JSON would round it."""
    if isinstance(cell, Decimal):
        return float(cell) if Decimal(repr(float(cell))) == cell else f"{cell:f}"
    if isinstance(cell, int) and abs(cell) > LARGEST_EXACT_INTEGER:
        return str(cell)
    return cell.isoformat() if isinstance(cell, date) else cell


def table_columns(
    sheet: Sheet, percents: Collection[int] = (), cents: Collection[int] = ()
) -> list[TableColumn]:
    return [
        TableColumn(
            name=c.name,
            label=c.name,
            type="decimal" if c.is_number and c.place in cents else c.type,
            letter=letters(c.place),
            percent=c.unit == "%" or c.place in percents,
        )
        for c in sheet.columns
    ]


async def view(
    context: Context, book: Book, name: str | None, page: slice, *, only_marked: bool
) -> SheetView:
    sheet, file_id = book.sheet(name), book.link.file_id
    mapping, review, imports = await mapping_of(context, file_id), await review_of(context, file_id), None
    troubled: Sequence[ProposedRow] = []
    if not (review and (review.version, review.sheet) == (book.link.version, sheet.name)):
        review = None
    if mapping and mapping.sheet == sheet.name:
        form = next(
            (each for each in await context.propose.forms() if each.action == mapping.plan.action), None
        )
        review = review if review and review.plan == mapping.plan else None
        imports = ImportView(plan=mapping.plan, form=form, stale=review is None)
        if review and review.proposal_id:
            imports.proposal_id = (await current_proposal(context, review.proposal_id)).id
            troubled = await context.propose.rows(imports.proposal_id, states=TROUBLED)
        imports.failed = len(review.problems if review else ()) + sum(row.state in FAILED for row in troubled)
    shown = await asyncio.to_thread(_view, book, sheet, page, only_marked, review, troubled)
    if imports and imports.proposal_id and review and not only_marked and shown.rows:
        meant = rows_meant(sheet, review.plan, book.locale).layout.rows
        proposed = [row + 1 for row in meant if row + 1 not in review.problems]
        first, last = (
            sum(number < row.number for number in proposed) for row in (shown.rows[0], shown.rows[-1])
        )
        rows = await context.propose.rows(imports.proposal_id, offset=first, limit=last - first + 1)
        states = {row.ref: row.state for row in rows}
        for row in shown.rows:
            row.state = row.state or states.get(str(row.number))
    shown.imports = imports
    return shown


def _view(
    book: Book,
    sheet: Sheet,
    page: slice,
    only_marked: bool,
    review: Review | None,
    troubled: Sequence[ProposedRow],
) -> SheetView:
    layout, looks = sheet.layout, _looks(book.content, sheet.worksheet, next(iter(sheet.layout.rows), 0))
    fills = [fill for fill in book.facts.fills if fits(fill, sheet)]
    gaps = [*(review.gaps if review else ()), *(gap for fill in fills for gap in fill.gaps)]
    gaps = list({(gap.column, gap.text): gap for gap in gaps}.values())
    marks = _gap_marks(sheet, gaps, book.locale)
    states: dict[int, tuple[RowState, str]] = {}
    if review:
        found = [(int(row.ref), state_in_sheet(row), review.problem_of(row)) for row in troubled if row.ref]
        for number, state, problem in [*((n, "invalid", p) for n, p in review.problems.items()), *found]:
            states[number - 1] = state, problem.message
            if problem.column and (position := sheet.find(problem.column)) is not None:
                marks[number - 1][position] = Mark(kind="problem", message=problem.message)
    marked = {row for row, own in marks.items() if own} | states.keys()
    for fill in fills:
        for row, id in zip(layout.rows, row_ids(sheet, fill.plan), strict=True):
            if id in fill.unfilled and (position := sheet.find(fill.plan.row_columns[-1])) is not None:
                marks[row][position] = Mark(kind="problem", message=say(fill.unfilled[id], book.locale))
            if id in fill.unfilled or id in fill.changed:
                marked.add(row)
    # The user must be able to see every row that they are asked to approve.
    hidden = set() if review and review.plan.rows == "all" else sheet.grid.hidden.keys()
    rows = sorted(marked if only_marked else {*layout.rows, *layout.totals} - hidden)
    _mark_fills(book, sheet, set(rows[page]), marks)
    typed = dict(zip(layout.rows, sheet.rows, strict=True))

    def shown(row: int) -> ViewRow:
        cells = typed.get(row) or [native(raw_cell(sheet, row, column.place)) for column in sheet.columns]
        places = [(row, column.place) for column in sheet.columns]
        state, message = states.get(row, (None, ""))
        return ViewRow(
            number=row + 1,
            cells=list(map(plain, cells)),
            is_total=row not in typed,
            marks=marks.get(row, {}),
            formulas={
                at: f"={looks.formulas[place]}" for at, place in enumerate(places) if place in looks.formulas
            },
            state=state,
            message=message,
        )

    changed = sum(len(cells) for fill in fills for cells in fill.changed.values())
    return SheetView(
        file=book.link,
        sheets=[each.name for each in book.sheets],
        labels=[each.label for each in book.sheets],
        sheet=sheet.name,
        columns=table_columns(sheet, looks.percents, looks.cents),
        rows=[shown(row) for row in rows[page]],
        row_count=len(rows),
        hidden=len(hidden & typed.keys()),
        marked=len(marked),
        notes=list(sheet.notes),
        doubts=list(sheet.doubts),
        gaps=sorted(gaps, key=lambda gap: (gap.kind == "probable", -gap.rows))[:MOST_GAPS],
        live=Live(as_of=fills[-1].as_of, changed=changed) if fills else None,
        imports=None,
    )


def _gap_marks(sheet: Sheet, gaps: Sequence[Gap], locale: str) -> Marks:
    marks: Marks = defaultdict(dict)
    for column in {gap.column for gap in gaps}:
        if (position := sheet.find(column)) is None:
            continue
        by_text = {
            gap.text: Mark(
                kind="probable" if gap.kind == "probable" else "problem",
                message=say(
                    f"name_{gap.kind}",
                    locale,
                    text=gap.text,
                    label=gap.candidates and gap.candidates[0].label,
                ),
            )
            for gap in gaps
            if gap.column == column
        }
        for row, text in zip(sheet.layout.rows, texts_of(sheet, column), strict=True):
            if text in by_text:
                marks[row][position] = by_text[text]
    return marks


def _mark_fills(book: Book, sheet: Sheet, rows: set[int], marks: Marks) -> None:
    for fill in (fill for fill in book.facts.fills if fits(fill, sheet)):
        names = {sheet.find(name): name for name in fill.plan.columns}
        for row, id in zip(sheet.layout.rows, row_ids(sheet, fill.plan), strict=True):
            for name, was in fill.changed.get(id, {}).items() if row in rows else ():
                if (position := sheet.find(name)) is not None:
                    marks[row][position] = Mark(kind="changed", was=was)
        for cell in filled_cells(fill, sheet):
            if (row := sheet.layout.rows[cell.at]) in rows:
                record, reading = (
                    fill.records.get(cell.row_id, ""),
                    fill.queries[names[cell.position]].described,
                )
                mark = marks[row].setdefault(cell.position, Mark(kind="filled"))
                mark.source = Source(query=reading, as_of=fill.as_of, record=record, period=cell.period)
                if cell.edited:
                    marks[row][cell.position] = Mark(kind="edited")


@lru_cache(maxsize=4)
def _looks(content: bytes, name: str, first_row: int) -> _Looks:
    bare = _Looks({}, frozenset(), frozenset())
    if len(content) > LARGEST_PARSED or not is_xlsx(content):
        return bare
    try:
        xml = Package(content).sheet(name)
    except TooLarge:
        return bare
    percents = [
        place for place in xml.cells(first_row) if xml.styles.shows_percent(xml.style(first_row, place))
    ]
    cents = [place for place in xml.cells(first_row) if xml.styles.shows_cents(xml.style(first_row, place))]
    formulas = {(row, column): formula.text or "" for row, column, formula in xml.formulas()}
    return _Looks(formulas, frozenset(percents), frozenset(cents))
