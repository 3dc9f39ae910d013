"""Writes a fill into its sheet: the first time into empty cells, and on a refresh into its own too."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import compress

from fidara_agents_builtin.records.formulas.editor import PERCENT, Editor, position_of
from fidara_agents_builtin.records.formulas.operation import LONGEST_NAME, unsaid_figures
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.totals import write_totals
from fidara_agents_builtin.records.sheets.book import Book
from fidara_agents_builtin.records.sheets.facts import Gap, KeptFill
from fidara_agents_builtin.records.sheets.fill.cells import ALL_TIME, raw_cell, row_ids, still_holds
from fidara_agents_builtin.records.sheets.fill.fetching import Fetched, fetch
from fidara_agents_builtin.records.sheets.fill.origin import origin_of
from fidara_agents_builtin.records.sheets.fill.periods import Periods, as_period
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan
from fidara_agents_builtin.records.sheets.fill.sources import fits
from fidara_agents_builtin.records.sheets.picks import picks_of
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.lines import label
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, Invalid, PlanError, Withheld
from fidara_core.ir import ResultColumn, Span, period_words

MOST_PLACES = 4


@dataclass
class Tally:
    """Cells that were empty and are now filled, that changed, and that were left as the user has them."""

    filled: int = 0
    changed: int = 0
    kept: int = 0


@dataclass(frozen=True)
class Filled:
    book: Book
    tally: Tally
    fills: Sequence[KeptFill]

    @property
    def access_notes(self) -> list[str]:
        queries = (query for fill in self.fills for query in fill.queries.values())
        return list(dict.fromkeys(note for query in queries for note in query.access_notes))

    @property
    def gaps(self) -> list[Gap]:
        return list({(gap.column, gap.text): gap for fill in self.fills for gap in fill.gaps}.values())


async def fill(context: Context, book: Book, name: str | None, plan: FillPlan, request: str) -> Filled:
    """Raises `PlanError` for the plan's author, and `NoYear`."""
    position = book.sheets.index(book.settled(name))
    book = await asyncio.to_thread(book.editable)
    sheet = book.sheets[position]
    kept = KeptFill(sheet=sheet.name, plan=checked_fill(context, sheet, plan, request))
    fetched = await fetch(context, sheet, kept.plan, await picks_of(context, book.link.file_id))

    def write() -> Filled:
        editor, tally = book.editor(sheet), Tally()
        _write(context, editor, kept, fetched, tally, is_new=True)
        for earlier in book.facts.fills:
            _give_way(earlier, kept)
        book.facts.fills = [*(each for each in book.facts.fills if each.cells), kept]
        return Filled(book.saved(editor.package, inputs_changed=True), tally, [kept])

    return await asyncio.to_thread(write)


async def refresh(context: Context, book: Book) -> Filled:
    """Every fill again, in the user's present scope. A cell that they may no longer read is emptied."""
    pairs = [(each, sheet) for each in book.facts.fills for sheet in book.sheets if fits(each, sheet)]
    if book.outdated and len(pairs) < len(book.facts.fills):
        raise Withheld(say("cannot_refresh", book.locale))
    if not pairs:
        origin = await asyncio.to_thread(origin_of, book.content)
        is_copy = origin and not book.facts.fills
        raise Invalid(say("filled_elsewhere" if is_copy else "nothing_to_refresh", book.locale))
    picks = await picks_of(context, book.link.file_id)
    results = []
    for kept, sheet in pairs:
        try:
            results.append(await fetch(context, book.settled(sheet.name), kept.plan, picks))
        except PlanError:  # What it reads is closed to the user now.
            if not book.outdated:
                raise Invalid(say("cannot_refresh", book.locale)) from None
            results.append(Fetched([None] * len(sheet.rows), []))

    def write() -> Filled:
        package, tally = Package(book.content, book.locale), Tally()
        for (kept, sheet), fetched in zip(pairs, results, strict=True):
            _write(context, book.editor(sheet, package), kept, fetched, tally, is_new=False)
            if book.outdated:
                kept.changed = {}
        for name in book.facts.copies if book.outdated else ():
            if name in package.sheet_paths:
                package.blank_sheet(name)
        return Filled(book.saved(package, inputs_changed=True), tally, [kept for kept, _ in pairs])

    return await asyncio.to_thread(write)


def checked_fill(context: Context, sheet: Sheet, plan: FillPlan, request: str) -> FillPlan:
    """The plan with the sheet's own spelling of each column, and with the year of bare months made fast."""
    if not plan.row_columns and len(sheet.rows) > 1:
        raise PlanError("A fill needs `keys` or a `period_column`, to say what each row is about.")
    for name in plan.row_columns:
        plan = plan.renamed(name, sheet.columns[position_of(sheet, name)].name)
    periods, targets = Periods(context.today, context.data.catalogue.calendar), []
    for target in plan.targets:
        if any(arg.from_rows or arg.label for condition in target.where for arg in condition.args):
            raise PlanError("An arg takes no `from_rows` and no `label`. Leave them out.")
        span = periods.span(target.period) if target.period else ALL_TIME
        words = (
            period_words(target.period, context.today, periods.calendar, context.user.locale)
            if target.period
            else ""
        )
        new = [name for name in target.columns if sheet.find(name) is None]
        said = f"{request} {words} {span.start or ''} {sheet.layout.title}"
        # Code fills a column with the period that its name gives, so the digits of "Q1" claim nothing.
        claims = [name for name in new if not (target.is_figure and periods.is_named_by(name))]
        if unsaid := unsaid_figures(claims, said):
            raise PlanError(f"The user did not type {unsaid[0]}, so no new column can have it in its name.")
        if any(not 0 < len(name.strip()) <= LONGEST_NAME for name in new):
            raise PlanError(f"A new column's name has from 1 to {LONGEST_NAME} letters.")
        names = [
            " ".join(n.split()) if n in new else sheet.columns[position_of(sheet, n)].name
            for n in target.columns
        ]
        pinned = target.period and (len(names) > 1 or plan.period_column or any(map(str.isdigit, names[0])))
        targets.append(
            target.model_copy(update={"columns": names, **({"period": as_period(span)} if pinned else {})})
        )
    plan = plan.model_copy(update={"targets": targets})
    names = [name.casefold() for name in (*plan.columns, *plan.row_columns)]
    if len(set(names)) < len(names):
        raise PlanError("Each column is a key, the period or in one target, and no more than that.")
    return plan


def _write(
    context: Context, editor: Editor, kept: KeptFill, fetched: Fetched, tally: Tally, *, is_new: bool
) -> None:
    sheet, xml, ids = editor.table, editor.xml, row_ids(editor.table, kept.plan)
    moved = _under_new_keys(sheet, ids, kept)
    before, kept.cells, kept.changed = kept.cells, {}, {}
    kept.as_of, kept.gaps = fetched.as_of, fetched.gaps
    kept.records = {id: record for id, record in zip(ids, fetched.records, strict=True) if record}
    kept.unfilled = {ids[at]: reason for at, reason in fetched.unfilled.items()}
    kept.queries |= {name: column.query for name, column in fetched.columns.items()}
    kept.partial = {name: [*compress(ids, column.partial)] for name, column in fetched.columns.items()}
    calendar = context.data.catalogue.calendar

    @cache
    def words(span: Span | None) -> str:
        return (
            period_words(as_period(span), context.today, calendar, context.user.locale)
            if span and span != ALL_TIME
            else ""
        )

    for name in kept.plan.columns:
        column, is_there = fetched.columns.get(name), sheet.find(name) is not None
        if not is_there and not is_new:
            continue
        place = editor.column(name).place if is_there else editor.new_column(name)
        look = _number_format(column.about) if column else None
        for at, (row, id) in enumerate(zip(editor.rows, ids, strict=True)):
            value = column.values[at] if column else None
            written = moved.get((at, name)) or before.get(id, {}).get(name)
            is_ours = (
                written
                and not xml.has_formula(row, place)
                and still_holds(raw_cell(sheet, row, place), written[0])
            )
            # A filled cell that is empty now was emptied by the user.
            if not is_ours and (
                written or raw_cell(sheet, row, place) is not None or xml.has_formula(row, place)
            ):
                tally.kept += bool(written) or (is_new and value is not None)
                if written:
                    kept.cells.setdefault(id, {}).setdefault(name, written)
                continue
            if written and (value is None or not still_holds(raw_cell(sheet, row, place), _text(value))):
                tally.changed += 1
                kept.changed.setdefault(id, {})[name] = written[0]
                xml.write(row, place, value, look)
            elif not written and _text(value):
                tally.filled += 1
                xml.write(row, place, value, look)
                if not is_new:
                    kept.changed.setdefault(id, {})[name] = ""
            if column and _text(value):
                kept.cells.setdefault(id, {})[name] = _text(value), words(column.spans[at])
        totals = sheet.layout.totals
        if is_new and column and column.about.additive and totals and totals[0] > editor.rows[-1]:
            write_totals(xml, totals[-1], [place], editor.rows[0], editor.rows[-1])


def _under_new_keys(
    sheet: Sheet, ids: Sequence[str], kept: KeptFill
) -> dict[tuple[int, str], tuple[str, str]]:
    """The filled cells, by row and column, of rows whose keys the user has changed.

    Left alone, they would pass for the new record's.
    """
    known, repeats = {*kept.cells, *kept.records, *kept.unfilled}, Counter(ids)
    found = {}
    gone = [kept.cells[id] for id in kept.cells.keys() - set(ids)]
    for name in kept.plan.columns if gone else ():
        if (position := sheet.find(name)) is None:
            continue
        left = {_likeness(cells[name][0]): cells[name] for cells in gone if name in cells}
        for at, (row, id) in enumerate(zip(sheet.layout.rows, ids, strict=True)):
            cell = raw_cell(sheet, row, sheet.columns[position].place)
            rekeyed = id not in known or repeats[id] > 1
            if rekeyed and cell is not None and (written := left.get(_likeness(label(cell)))):
                found[at, name] = written
    return found


def _likeness(text: str) -> str:
    try:
        return f"{float(text):.12g}"
    except ValueError:
        return text


def _give_way(earlier: KeptFill, later: KeptFill) -> None:
    """A cell belongs to the fill that wrote it last."""
    if (earlier.sheet, earlier.plan.row_columns) == (later.sheet, later.plan.row_columns):
        for id, cells in later.cells.items():
            if rest := {name: cell for name, cell in earlier.cells.pop(id, {}).items() if name not in cells}:
                earlier.cells[id] = rest


def _text(value: Cell) -> str:
    return "" if value is None else label(str(value))


def _number_format(column: ResultColumn) -> str | None:
    if column.percent:
        return PERCENT
    if column.type == "integer":
        return "#,##0" if column.role == "measure" else "0"
    places = column.scale if column.scale is not None and column.scale <= MOST_PLACES else 2
    return "#,##0" + "." * bool(places) + "0" * places
