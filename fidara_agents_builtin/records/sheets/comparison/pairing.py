"""Pairs each of a sheet's figures with the app's, and keeps apart those that cannot be compared."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import combinations
from typing import Literal

from babel.numbers import get_currency_symbol

from fidara_agents_builtin.records.formulas.editor import position_of
from fidara_agents_builtin.records.sheets.facts import Gap
from fidara_agents_builtin.records.sheets.fill.cells import row_ids
from fidara_agents_builtin.records.sheets.fill.fetching import Fetched, FetchedColumn, fetch
from fidara_agents_builtin.records.sheets.fill.periods import Periods, overlaps
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan
from fidara_agents_builtin.records.sheets.fill.query import FillQuery, table_of
from fidara_agents_builtin.records.sheets.picks import Picks
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Context, Invalid, PlanError, Row, as_number
from fidara_core.ir import Span
from fidara_core.text import NUMERIC

Reason = Literal["not_in_app", "unclear", "no_period", "unseen", "no_app_figure", "not_in_sheet"]


@dataclass(frozen=True)
class Pair:
    """The sheet's figure and the app's, for one record and period. One with a `reason` is not compared.

    `key` tells records apart, since two may have one `name`. `span` is None where periods were added up.
    """

    key: object
    name: str
    span: Span | None
    planned: Decimal | None
    actual: Decimal | None
    reason: Reason | None = None


@dataclass(frozen=True)
class Paired:
    """All the pairs of one figure. `has_leftovers` is false if the app's other records could not be listed."""

    pairs: list[Pair]
    figure: FetchedColumn
    spans: list[Span]
    gaps: list[Gap]
    has_leftovers: bool


async def pair(context: Context, sheet: Sheet, plan: FillPlan, picks: Picks) -> Paired:
    """`plan` has one target, whose columns hold the sheet's figures. Raises `PlanError` for its author."""
    [target] = plan.targets
    columns = [sheet.columns[position_of(sheet, name)] for name in target.columns]
    if not target.is_figure or not any(column.is_number for column in columns):
        raise PlanError("`compare` sets a metric or an aggregate against columns that hold numbers.")
    fetched, locale = await fetch(context, sheet, plan, picks), context.user.locale
    if not fetched.columns:
        raise Invalid(say("nothing_matched", locale, columns=", ".join(plan.row_columns)))
    figure = fetched.columns[target.columns[0]]
    if figure.about.type not in NUMERIC:
        raise PlanError("`compare` needs a figure that is a number.")
    if unit := figure.about.unit:
        spellings = {None, unit, get_currency_symbol(unit, "en"), get_currency_symbol(unit, "en")[-1]}
        if other := next((each.unit for each in columns if each.unit not in spellings), None):
            raise Invalid(say("other_unit", locale, theirs=other, ours=unit))
    spans = {span for column in fetched.columns.values() for span in column.spans if span}
    if any(overlaps(one & other) for one, other in combinations(spans, 2)):
        raise Invalid(say("periods_overlap", locale))
    pairs = _of_sheet(sheet, plan, fetched, adds_up=figure.about.additive, locale=locale)
    try:
        leftovers = await _of_app_alone(context, plan, fetched, spans, unit)
    except Invalid:  # There are too many, or they are in several currencies.
        leftovers = None
    in_order = sorted(spans, key=lambda span: str(span.start))
    return Paired([*pairs, *(leftovers or ())], figure, in_order, fetched.gaps, leftovers is not None)


def over_all_periods(pairs: Iterable[Pair]) -> list[Pair]:
    """One pair for each record, and one more for each reason why some of its periods are not compared."""
    merged: dict[object, Pair] = {}
    for each in pairs:
        before = merged.get((each.key, each.reason), replace(each, span=None, planned=None, actual=None))
        merged[each.key, each.reason] = replace(
            before, planned=_added(before.planned, each.planned), actual=_added(before.actual, each.actual)
        )
    return list(merged.values())


def _of_sheet(sheet: Sheet, plan: FillPlan, fetched: Fetched, *, adds_up: bool, locale: str) -> list[Pair]:
    """Rows about one record and period are added up, so that the app's figure counts once."""
    merged: dict[object, Pair] = {}
    for each in _cells(sheet, plan, fetched):
        if (before := merged.get((each.key, each.span))) and not adds_up:
            raise Invalid(say("repeated_row", locale, name=each.name))
        planned = _added(before.planned if before else None, each.planned)
        merged[each.key, each.span] = replace(each, planned=planned)
    return [
        each if each.planned is not None else replace(each, reason="not_in_sheet")
        for each in merged.values()
        if each.planned is not None or each.actual
    ]


def _cells(sheet: Sheet, plan: FillPlan, fetched: Fetched) -> Iterator[Pair]:
    texts = [id.replace("\t", ", ") for id in row_ids(sheet, plan.model_copy(update={"period_column": None}))]
    unclear = {gap.text for gap in fetched.gaps if gap.kind == "several"}
    positions = {name: position_of(sheet, name) for name in fetched.columns}
    for at, (row, key, text) in enumerate(zip(sheet.rows, fetched.keys, texts, strict=True)):
        for name, column in fetched.columns.items():
            actual, span = _exact(column.values[at]), column.spans[at]
            reason: Reason | None = None
            if key is None:
                reason = "unclear" if text in unclear else "not_in_app"
            elif span is None:
                reason = "no_period"
            elif column.partial[at]:
                reason = "unseen"
            elif actual is None:
                reason = "no_app_figure"
            planned = _exact(row[positions[name]])
            yield Pair(
                text if key is None else key, fetched.records[at] or text, span, planned, actual, reason
            )


async def _of_app_alone(
    context: Context, plan: FillPlan, fetched: Fetched, spans: Collection[Span], unit: str | None
) -> list[Pair] | None:
    """The figures of the records that the sheet does not name."""
    data, names = context.data, [_name_refs(context, key.ref) for key in plan.keys]
    if not names:
        return []
    refs = list(dict.fromkeys([*fetched.refs, *(ref for parts in names for ref in parts)]))
    table, periods = (
        table_of(plan.targets[0], plan, data.catalogue),
        Periods(context.today, data.catalogue.calendar),
    )
    found = (await FillQuery(plan, table, refs, None, {0: spans}, periods, data, context.user.locale).run())[
        0
    ]
    if found.values and found.column.unit != unit:
        return None
    in_sheet, labels = set(fetched.keys), {each.ref: each.labels for each in found.result.columns}

    def name(key: Row) -> str:
        cells = {
            ref: labels[ref].get(str(cell), str(cell))
            for ref, cell in zip(refs, key, strict=True)
            if cell is not None
        }
        return ", ".join(
            filter(None, (" ".join(cells[ref] for ref in parts if ref in cells) for parts in names))
        )

    own = {key: tuple(key[refs.index(ref)] for ref in fetched.refs) for key, _ in found.values}
    return [
        Pair(key, name(key), span, None, _exact(value), "not_in_sheet")
        for (key, span), value in found.values.items()
        if value and own[key] not in in_sheet
    ]


def _name_refs(context: Context, ref: str) -> Sequence[str]:
    table, _, column = ref.rpartition(".")
    parts = context.data.catalogue.tables[table].name_columns
    return [f"{table}.{part}" for part in parts] if column in parts else [ref]


def _exact(cell: Cell) -> Decimal | None:
    return None if (number := as_number(cell)) is None else Decimal(str(number))


def _added(one: Decimal | None, other: Decimal | None) -> Decimal | None:
    return other if one is None else one if other is None else one + other
