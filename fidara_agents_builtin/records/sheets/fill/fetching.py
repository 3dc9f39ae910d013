"""The value that the app has for each cell of a fill."""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime

from fidara_agents_builtin.records.sheets.facts import Candidate, Gap, Query
from fidara_agents_builtin.records.sheets.fill.cells import CellPeriods, texts_of
from fidara_agents_builtin.records.sheets.fill.periods import Periods
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan, Key
from fidara_agents_builtin.records.sheets.fill.query import FillQuery, Found, table_of
from fidara_agents_builtin.records.sheets.picks import Picks, settle_names
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, Invalid, NotInCatalogue, PlanError, Result, Row, TooManyRows
from fidara_core.ir import ResultColumn, Span, find_table

MOST_CELLS = 500_000


@dataclass(frozen=True)
class FetchedColumn:
    """One column of a fill, with an entry for each row. A `partial` one may rest on rows that the user cannot read."""

    values: list[Cell]
    spans: Sequence[Span | None]
    about: ResultColumn
    query: Query
    partial: list[bool]
    result: Result


@dataclass
class Fetched:
    """What the app has for a whole fill.

    `records` names each row's record, and `keys` holds its values of `refs`. Both are None for a row that has none.
    `unfilled` is by row.
    """

    records: list[str | None]
    gaps: list[Gap]
    columns: dict[str, FetchedColumn] = field(default_factory=dict)
    unfilled: dict[int, str] = field(default_factory=dict)
    as_of: datetime | None = None
    keys: Sequence[Row | None] = ()
    refs: Sequence[str] = ()


@dataclass(frozen=True)
class _Named:
    """What one key column's cells stand for."""

    refs: tuple[str, ...]
    cells: list[tuple[Row, str] | None]
    gaps: list[Gap]


async def fetch(context: Context, sheet: Sheet, plan: FillPlan, picks: Picks) -> Fetched:
    locale, data = context.user.locale, context.data
    if len(sheet.rows) * len(plan.columns) > MOST_CELLS:
        raise Invalid(say("fill_too_large", locale, most=MOST_CELLS))
    periods = Periods(context.today, data.catalogue.calendar)
    spans = await asyncio.to_thread(_spans, sheet, plan, periods, locale)
    groups: dict[object, list[int]] = defaultdict(list)
    for place, target in enumerate(plan.targets):
        # The measures of one query each have their own conditions, but plain columns share them.
        groups[table_of(target, plan, data.catalogue), target.is_figure or repr(target.where)].append(place)
    named = [await _named(context, sheet, key, picks) for key in plan.keys]
    parts = [[each.cells[at] for each in named] for at in range(len(sheet.rows))]
    keys = [None if None in row else tuple(cell for part in row if part for cell in part[0]) for row in parts]
    records = [None if None in row else ", ".join(part[1] for part in row if part) for row in parts]
    refs = [ref for each in named for ref in each.refs]
    fetched = Fetched(records, [gap for each in named for gap in each.gaps], keys=keys, refs=refs)
    if not (known := {key for key in keys if key is not None}):
        return fetched
    for places in groups.values():
        wanted = {
            place: {span for name in plan.targets[place].columns for span in spans[name] if span}
            for place in places
        }
        if not all(wanted.values()):
            raise Invalid(say("no_periods", locale, column=plan.period_column))
        table = table_of(plan.targets[places[0]], plan, data.catalogue)
        results = await FillQuery(plan, table, refs, known, wanted, periods, data, locale).run()
        for place, found in results.items():
            fetched.as_of = found.result.as_of
            notes = found.result.access_notes
            partial = {key for key in known if not found.is_whole(key)} if notes else set()
            query = found.query.model_copy(update={"access_notes": list(notes if partial else ())})
            for name in plan.targets[place].columns:
                values = await asyncio.to_thread(
                    _values, found, keys, spans[name], context.today, fetched.unfilled, partial
                )
                fetched.columns[name] = FetchedColumn(
                    values, spans[name], found.column, query, [key in partial for key in keys], found.result
                )
    return fetched


def _spans(sheet: Sheet, plan: FillPlan, periods: Periods, locale: str) -> dict[str, Sequence[Span | None]]:
    reader = CellPeriods(sheet, plan, periods, locale)
    return {name: reader.of(target, name) for target in plan.targets for name in target.columns}


def _values(
    found: Found,
    keys: Sequence[Row | None],
    spans: Sequence[Span | None],
    today: date,
    unfilled: dict[int, str],
    partial: Collection[Row],
) -> list[Cell]:
    """Where nothing was recorded, a figure that adds up is zero, unless its period has yet to begin.

    A `partial` key may have rows that the user cannot read, so neither a zero nor a share is known for it.
    """
    is_sum = found.column.role == "measure" and (found.column.additive or found.counts)
    values: list[Cell] = []
    for at, (key, span) in enumerate(zip(keys, spans, strict=True)):
        value = None
        if key is not None and span is None:
            unfilled[at] = "unreadable_period"
        elif key in found.torn:
            unfilled[at] = "several_values"
        elif key is not None and span is not None:
            value = found.values.get((key, span))
            if not value and span.start and span.start > today:
                value = None if is_sum else value
            elif key in partial and (not value or found.column.percent):
                value, unfilled[at] = None, "unseen_rows"
            elif not value and is_sum:
                value = 0
        values.append(value)
    return values


async def _named(context: Context, sheet: Sheet, key: Key, picks: Picks) -> _Named:
    catalogue = context.data.catalogue
    table_name, _, column = key.ref.rpartition(".")
    if not table_name:
        raise PlanError(f"A key's `ref` is table.column, not {key.ref!r}.")
    table = find_table(catalogue, table_name)
    if column not in table.columns:
        raise NotInCatalogue(f"The table {table.name} has no column {column!r}.")
    refs: tuple[str, ...] = ()
    rows: dict[str, Row] = {}

    async def find(texts: Sequence[str]) -> dict[str, tuple[str, list[Candidate]]]:
        nonlocal refs
        try:
            lookup = await context.data.match(table.name, column, texts)
        except TooManyRows:
            raise Invalid(say("too_many_names", context.user.locale, table=table.label)) from None
        refs = lookup.refs
        rows.update({_key_text(row): row for seen in lookup.found.values() for row in seen.records})
        return {
            text: (
                seen.kind,
                [Candidate(key=_key_text(row), label=name) for row, name in seen.records.items()],
            )
            for text, seen in lookup.found.items()
        }

    cells = texts_of(sheet, key.column)
    settled = await settle_names(key.column, cells, picks, find)
    meant = {text: (rows[record.key], record.label) for text, record in settled.records.items()}
    return _Named(refs, [meant.get(text) for text in cells], settled.gaps)


def _key_text(key: Row) -> str:
    return "\t".join(map(str, key))
