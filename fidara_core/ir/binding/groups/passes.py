"""Builds a grouped step's relation from its passes.

Measures that cannot share a GROUP BY are aggregated apart. The results are stacked with UNION ALL and grouped once
more. That matches them on their keys as a full join would, nulls included, and every engine does it quickly.

Before:
    {from: orders, join: [{table: lines, kind: inner}],
     measures: [{name: sales, fn: sum, args: [{ref: total}]}, {name: sold, fn: sum, args: [{ref: quantity}]}]}

After:
    SELECT MAX(b), MAX(c)
      UNION ALL
        SELECT SUM(a) AS b
          SELECT MAX(total) AS a GROUP BY id
            SELECT id, total INNER ON stored id = stored order_id
              orders(id, total, stored id)
              lines(stored order_id)
        SELECT SUM(quantity) AS c
          SELECT quantity INNER ON stored id = stored order_id
            orders(stored id)
            lines(quantity, stored order_id)
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import product

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.windows import period_number
from fidara_core.ir.binding.groups.grouping import Grouping, Pass, RowSet
from fidara_core.ir.binding.groups.read_once import both_periods
from fidara_core.ir.binding.groups.snapshots import last_snapshots
from fidara_core.ir.binding.groups.timelines import Timeline, timelines_of
from fidara_core.ir.binding.model.state import Shift
from fidara_core.ir.binding.model.values import OR_ZERO
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    INTEGER,
    Call,
    Const,
    Expr,
    Field,
    Over,
    Sql,
    dates_in,
    whole,
)
from fidara_core.ir.functions import FUNCTIONS, apply
from fidara_core.ir.functions.aggregates import ANY, MAX, MIN
from fidara_core.ir.functions.dates import moved
from fidara_core.ir.functions.logic import ORDERINGS, TRUE, all_of, any_of, negated, only_if
from fidara_core.ir.functions.numbers import add, subtract
from fidara_core.ir.periods import Span
from fidara_core.ir.relations import Branch, Joined, Relation, Select, Union

CALENDAR_DIGITS = 4


def grouped_relation(grouping: Grouping, fill: Timeline | None) -> Relation:
    main, keys = grouping.main, tuple(key.field for key in grouping.keys)
    passes = [(rowset, pass_) for rowset in grouping.rowsets.values() for pass_ in rowset.passes.values()]
    lists_own_rows = any(
        main.rows.first.grain in value.grains for value in main.keys.values() if not value.period
    )
    # A pass that lifts a default has all those groups already, and the default must not be claimed for it.
    is_listed = any(
        rowset.rows.step is main.rows.step and rowset.rows.shift is main.rows.shift and None in pass_.wanted
        for rowset, pass_ in passes
    )
    if not main.passes and ((lists_own_rows and not is_listed) or not passes):
        passes.append((main, Pass(None, None)))
    if len(passes) == 1 and not fill:
        return _aggregated(*passes[0])

    aggregates = tuple(field for _, pass_ in passes for field in pass_.aggregates)
    current, earlier = Field(INTEGER), Field(INTEGER)

    def branch(relation: Relation, own: dict[Field, Call], shift: Shift | None) -> Branch:
        values = (field if field in own else Const(None, field.type) for field in aggregates)
        sides = shift is main.rows.shift, bool(shift and shift.kind == "earlier")
        return Branch(relation, (*keys, *values, *(whole(int(side)) for side in sides)))

    present = [(rowset, pass_) for rowset, pass_ in passes if rowset.rows.shift is main.rows.shift]
    branches, apart = [], list(passes)
    for own, twin in product(present, passes):
        if own in apart and twin in apart and (both := both_periods(grouping, own, twin)):
            apart = [each for each in apart if each not in (own, twin)]
            doubled, values, is_moved = both.twice(_aggregated(*own, both.rows()), own[1], twin[1])
            given = (values.get(f, f if f in keys else Const(None, f.type)) for f in (*keys, *aggregates))
            branches.append(Branch(doubled, (*given, negated(is_moved), is_moved)))
            if cut := both.rows_of_cut():
                branches.append(branch(_aggregated(*twin, cut), twin[1].aggregates, both.shift))
    branches += [
        branch(_aggregated(rowset, pass_), pass_.aggregates, rowset.rows.shift) for rowset, pass_ in apart
    ]
    if fill:
        branches.append(branch(_calendar(grouping, fill, passes), {}, main.rows.shift))
    zero = grouping.counts | {
        field for _, pass_ in present for field in pass_.aggregates if field in grouping.sums
    }
    if len({rowset for rowset, _ in passes}) == 1 and not fill:
        zero = grouping.counts
    merged: dict[Field, Expr] = {field: MAX(field.type, field) for field in (*aggregates, current, earlier)}
    merged |= {field: OR_ZERO(field.type, merged[field]) for field in aggregates if field in zero}
    stacked = Union((*keys, *aggregates, current, earlier), tuple(branches))
    relation = grouping.openings.above(Select(stacked, merged, group=keys))
    return _in_range(grouping, relation, current, earlier) if grouping.compared_times else relation


def _aggregated(rowset: RowSet, pass_: Pass, source: Relation | None = None) -> Relation:
    keys = rowset.grouped_by()
    identity = {Field(expr.type): expr for expr in pass_.identity or ()}
    # Keys are worked out below the grouping, since a parameter cannot stand in both SELECT and GROUP BY.
    source = source or (last_snapshots(rowset, pass_.snapshot) if pass_.snapshot else rowset.rows.relation())
    wanted = [predicate for predicate in pass_.wanted if predicate]
    where = (any_of(wanted),) if wanted and len(wanted) == len(pass_.wanted) else ()
    rows = Select(source, keys | identity | pass_.inputs, where=where)
    if identity:
        once: dict[Field, Expr] = {field: MAX(field.type, field) for field in pass_.inputs}
        rows = Select(rows, once, group=(*keys, *identity))
    return Select(rows, dict(pass_.aggregates), group=tuple(keys))


def _in_range(grouping: Grouping, relation: Relation, current: Field, earlier: Field) -> Relation:
    """Drops the periods that were read only for an opening balance, or that moved dates put beyond the last one.

    A period or a group with rows only in the earlier period stays, since its fall to nothing is part of the change.
    """
    times, rows = tuple(grouping.compared_times), grouping.main.rows
    timelines = [each for each in timelines_of(grouping) if each.key.field in times]
    key = timelines[0].key.field if timelines else next((time for time in times if time.type == DATE), None)
    span = (
        timelines[0].series.span
        if timelines
        else reduce(Span.__and__, rows.spans_of(dates_in(*times)), Span())
    )
    today, reached = rows.context.today, []
    to_the_end = rows.binder.facts.booked_ahead or (span.start and span.start > today)
    if key is None or (span.end and (to_the_end or span.end <= today)):
        reached.append(TRUE)
    else:
        last = Field(key.type)
        relation = Select(relation, {last: replace(MAX(key.type, only_if(current, key)), over=Over())})
        reached.append(ORDERINGS["lte"](BOOLEAN, key, last))
        if span.start or span.end:
            now = timelines[0].series.key_of(today) if timelines else Const(today, DATE)
            reached.append(ORDERINGS["lte"](BOOLEAN, key, now))
    kept: Expr = any_of([current, all_of([earlier, any_of(reached)])])
    if len(times) < len(grouping.keys):
        # A group that has only an opening balance belongs in each period that is shown.
        in_period = Field(BOOLEAN)
        relation = Select(relation, {in_period: replace(ANY(BOOLEAN, kept), over=Over(times))})
        kept = in_period
    return Select(relation, where=(kept,))


def timeline_to_fill(grouping: Grouping, timelines: Sequence[Timeline], ref: str) -> Timeline:
    key = grouping.key_of(ref)
    timeline = next((each for each in timelines if key is each.key or key in each.follows), None)
    if timeline is None:
        raise PlanError(f"`fill` names a group key made by a start_of_ function, which {ref!r} is not.")
    if timeline.skips:
        raise PlanError(
            "`fill` would show the periods that the filter leaves out as zero. Filter by one period."
        )
    if not all(timeline.follows.values()):
        raise PlanError("`fill` needs its key to be the only one made from that date.")
    return timeline


def _calendar(grouping: Grouping, timeline: Timeline, passes: list[tuple[RowSet, Pass]]) -> Relation:
    """Every period from the first to the last, for every combination of the other keys."""
    rows, series = grouping.main.rows, timeline.series
    context, slot, others = rows.context, series.key, series.others

    def groups(fields: tuple[Field, ...], taken: Iterable[tuple[RowSet, Pass]]) -> Relation:
        return Union(fields, tuple(Branch(_aggregated(rowset, pass_), fields) for rowset, pass_ in taken))

    first, last = Field(slot.type), Field(slot.type)
    found = None if rows.shift else rows.binder.facts.filled.get(series.step)
    start, end = series.known_ends(context.today)
    start, end = found or (start, end if series.span.end else None)
    ends: dict[Field, Expr] = {
        first: series.key_of(start) if start else MIN(slot.type, slot),
        last: series.key_of(end) if end else MAX(slot.type, slot),
    }
    bounds, size = Select(None, ends), CALENDAR_DIGITS
    if start and end:
        size = min(size, len(str(series.count(start, end) - 1)))
    else:
        present = ((rowset, pass_) for rowset, pass_ in passes if rowset.rows.shift is rows.shift)
        bounds = Select(groups((slot,), present), ends, group=())

    digits = [Field(INTEGER) for _ in range(size)]
    tens = [
        Joined(Union((d,), tuple(Branch(None, (whole(n),)) for n in range(10))), kind="inner") for d in digits
    ]
    number = Sql(f"({' + '.join(f'{{{place}}} * {10**place}' for place in range(size))})")(INTEGER, *digits)
    numbers = [period_number(context, replace(timeline.key.value, expr=each)) for each in (last, first)]
    length, step = Field(INTEGER), Field(INTEGER)
    counted = Select(bounds, {length: subtract(context, *numbers)}, fenced=True)
    steps = Select(
        counted, {step: number}, tuple(tens), (ORDERINGS["lte"](BOOLEAN, number, length),), fenced=True
    )
    period = moved(context, first, step, unit=series.unit) if slot.type == DATE else add(context, first, step)
    combinations = (Joined(Select(groups(others, passes), group=others), kind="inner"),) if others else ()
    calendar = Select(steps, {slot: period}, combinations)
    # A week that begins before the filter does is in the month and the year of its first day within it.
    day: Expr = slot
    if timeline.follows and series.span.start:
        day = apply(FUNCTIONS["greatest"], [slot, Const(series.span.start, DATE)], context)
    following = {key.field: apply(made, [day], context) for key, made in timeline.follows.items() if made}
    return Select(calendar, following)
