"""Collects the ways in which a bound plan's result could mislead, for `data/caveats.py` to check against the rows."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.groups.measures import arguments
from fidara_core.ir.binding.groups.timelines import counted_periods
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Binder, any_row
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import rows_of
from fidara_core.ir.binding.steps.steps import BoundStep
from fidara_core.ir.caveats import Averaged, Caveats, Divisor, Overlap, Series
from fidara_core.ir.expressions import INTEGER, Field
from fidara_core.ir.functions.aggregates import COUNT
from fidara_core.ir.functions.logic import within
from fidara_core.ir.lookup import parent_path
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import Measure
from fidara_core.ir.relations import Select


def caveats_of(last: BoundStep) -> Caveats:
    binder = last.env.binder
    shown, uncut = _shown_groups(last)
    timelines = shown.timelines if shown else []
    is_series = uncut and len(timelines) == 1 and not binder.context.verbatim
    return Caveats(
        cutoffs={cut.name: cut for cut in (make() for makers in binder.cutoffs.values() for make in makers)},
        series=tuple(
            each.series if is_series else replace(each.series, fillable=False, named=()) for each in timelines
        ),
        averaged=tuple(_averaged(last)),
        open_periods=tuple(binder.open_periods),
        later_rows=tuple(_later_rows(binder)),
        compared=binder.compared,
        overlaps=tuple(_overlaps(shown)) if shown else (),
        by_day_of_year=any(rows.shift and rows.shift.daily for rows in binder.rows),
        trees=tuple(_trees(shown)) if shown and not binder.context.verbatim else (),
        divisors=tuple(_divisors(last, shown)) if shown and not binder.context.verbatim else (),
        row_probes={name: value.measure.row_probes for name, value in last.columns.items()},
    )


def _shown_groups(step: BoundStep) -> tuple[BoundStep | None, bool]:
    """The step whose groups are the result's rows, and whether it has measures and loses no group on the way.

    Only that step gets its empty periods filled unasked. In another, they would change a later count or average.
    """
    uncut = True
    while not step.merged:
        if step.grouping:
            return step, uncut and bool(step.step.measures) and not (
                step.drops_rows or _adds_balances(step.grouping)
            )
        if not step.source:
            break
        drops = step.limited or step.step.where or any(join.kind != "left" for join in step.step.join)
        step, uncut = step.source, uncut and not drops
    return None, False


def _adds_balances(grouping: Grouping) -> bool:
    """An earlier step's running balance holds on through a period that has no rows, so it must not be shown empty."""
    return any(not snapshot.table for snapshot in grouping.snapshots())


def _averaged(last: BoundStep) -> Iterator[Averaged]:
    """The series that any step averages over, where a part period would weigh as a whole one."""
    for step in _with_earlier(last):
        # A total over a count of periods is an average too.
        divides = any(each.fn in ("divide", "ratio") for each in (*step.step.derive, *last.step.derive))
        weighing = ("avg", "median", "min", *(("count", "count_distinct") if divides else ()))
        if step.grouping and divides:
            yield from (_over(step, *each) for each in counted_periods(step.grouping))
        if step.source and any(measure.fn in weighing for measure in step.step.measures):
            periods = step.source
            while periods.source and not (periods.grouping or periods.merged):
                periods = periods.source
            yield from (_over(periods, each.series, each.date) for each in periods.timelines)


def _divisors(last: BoundStep, step: BoundStep) -> Iterator[Divisor]:
    """The averages over an earlier step's groups. Those over periods have notes of their own."""
    groups = step.source
    if not (groups and groups.grouping and groups.step.group and groups.step.measures) or groups.timelines:
        return
    each = step.env.binder.readings[groups.step.name].keys
    keys = frozenset(key.value.origin.name for key in groups.grouping.keys if key.value.origin)
    table = groups.rows.first.grain.table
    is_plain = all(join.kind == "inner" for join in groups.step.join) and not groups.drops_rows
    having = words.rows_words(table) if table and is_plain and table.name not in dict(keys) else ""
    for measure in step.step.measures:
        shown = (name for name, ref in last.refs.items() if ref.rpartition(".")[2] == measure.name)
        if measure.fn in ("avg", "median") and not measure.distinct and (column := next(shown, None)):
            is_one = step.one_row and not (measure.where or step.step.join)
            yield Divisor(column, each, keys, having, _counter(step, measure) if is_one else None)


def _counter(step: BoundStep, measure: Measure) -> Callable[[], Select]:
    averaged = arguments(step.rows.resolver, measure)[0].expr
    return lambda: Select(step.rows.relation(), {Field(INTEGER): COUNT(INTEGER, averaged)}, group=())


def _with_earlier(step: BoundStep | None) -> Iterator[BoundStep]:
    while step:
        yield step
        step = step.source


def _over(step: BoundStep, series: Series, date: Value) -> Averaged:
    def rows_in(span: Span) -> Select:
        tests = [within(step.context, date.expr, span)] if date.expr.type.temporal else []
        return any_row(step.rows.relation(), *tests)

    return Averaged(series, rows_in)


def _later_rows(binder: Binder) -> Iterator[Select]:
    for dates, span in binder.still_to_come:
        for rows in (rows_of(rows) for rows in binder.rows if rows.shift is None):
            for expr in (expr for expr, date in rows.own_dates() if date.dates & dates):
                yield any_row(rows.relation(), within(binder.context, expr, span))


def _trees(step: BoundStep) -> Iterator[str]:
    assert step.grouping
    for origin in filter(None, (key.value.origin for key in step.grouping.keys if step.step.measures)):
        table = origin.source.table
        # A tree that is joined under another name is being rolled up to its parents.
        if table.is_tree and origin.column.name in table.name_columns and origin.source.alias == table.name:
            yield words.lowered(words.row_words(table))


def _overlaps(step: BoundStep) -> Iterator[Overlap]:
    assert step.grouping
    for measure in step.step.measures:
        figure = step.resolver.value(measure.name)
        keys = [key.value for key in step.grouping.keys]
        across = [key for key in keys if any(key.expr is other.expr for other in figure.measure.overlaps)]
        if not across and (measure.fn == "count_distinct" or (measure.fn == "count" and measure.distinct)):
            across = [] if _counts_a_key(step, measure.args[0].ref or "") else keys
        for key in across:
            if isinstance(key.expr, Field) and key.role != "key" and not _is_of_counted(step, measure, key):
                yield Overlap(words.lowered(figure.label), key.expr, key.short_words)


def _is_of_counted(step: BoundStep, measure: Measure, key: Value) -> bool:
    """Whether the key is a fact about the parent that is counted: each of the orders' customers has one region."""
    if not (key.origin and (measure.fn == "count_distinct" or (measure.fn == "count" and measure.distinct))):
        return False
    ref = measure.args[0].ref or ""
    counted = step.rows.resolver.value(ref).origin if "." in ref or step.rows.first.find(ref) else None
    if counted is None or step.step.join:
        return False
    path = parent_path(step.env.binder.catalogue, counted.source.table.name, key.origin.source.table.name)
    return bool(
        path and counted.source.grain is step.rows.first.grain and path[0].columns == (counted.column.name,)
    )


def _counts_a_key(step: BoundStep, ref: str) -> bool:
    """Whether each different value is in one group: it is a group key, or a record's id and so known to the measure."""
    if ref in step.step.group or ref in step.rows.sources:
        return True
    origin = step.rows.resolver.value(ref).origin if "." in ref or step.rows.first.find(ref) else None
    return bool(origin and origin.source.table.primary_key == (origin.column.name,))
