"""Adds up a level, such as stock, by taking each thing at its last date in the period.

Some tables record every thing on every date. There, a thing that is missing from a later snapshot is gone, and its
last row must not count.
"""

from collections.abc import Sequence
from dataclasses import replace

from fidara_core.errors import PlanError
from fidara_core.ir.binding.groups.grouping import Grouping, RowSet
from fidara_core.ir.binding.model.state import Dates, TableUse
from fidara_core.ir.binding.model.values import Snapshot, Value, exprs_of
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.binding.sources.snapshot_columns import snapshot_of
from fidara_core.ir.expressions import (
    BOOLEAN,
    INTEGER,
    Call,
    Expr,
    Field,
    Over,
    Sort,
    Sql,
    dates_in,
    field_for,
    fields_of,
)
from fidara_core.ir.functions import Context
from fidara_core.ir.functions.aggregates import ANY, COUNT_DISTINCT, FIRST_VALUE, MAX, MIN, ROW_NUMBER
from fidara_core.ir.functions.dates import date_of
from fidara_core.ir.functions.logic import EQUAL, NOT_NULL, ORDERINGS, all_of, negated, only_if
from fidara_core.ir.relations import Joined, Relation, Select, outputs

DATES_EXAMINED = 60
# Whether things are on over two thirds of the dates that they span. Takes each one's count, first and last date.
RARELY_SKIPS = Sql("(3 * SUM({0} - 1) > 2 * SUM({2} - {1}))", predicate=True, aggregate=True)


def depends_on_date(rows: Rows, snapshot: Snapshot, value: Value) -> bool:
    """Whether a key or a predicate reads when the snapshot was taken: its date, its period or a joined calendar."""
    own, dates = {snapshot.on, *snapshot.periods}, dates_in(snapshot.on)
    dates = dates.union(*_linked(rows, dates))
    by_calendar = any(
        key and key <= own for grain in value.grains for key in (*grain.keys, grain.joined_on)
        if not (snapshot.table and grain is snapshot.table.grain)
    )  # fmt: skip
    return not value.snapshot and (
        by_calendar or any(f in own or f.dates & dates for f in fields_of(value.expr))
    )


def _linked(rows: Rows, dates: Dates) -> list[Dates]:
    return [linked for each in rows.nested() for linked in each.linked_dates if linked & dates]


def snapshot_to_sum(rowset: RowSet, level: Value, predicates: Sequence[Value]) -> Snapshot | None:
    """The snapshot behind a summed value. If the measure has its own period, the last date is sought in that."""
    rows, snapshot = rowset.rows, level.snapshot
    if snapshot is None:
        return None
    if any(field.type.temporal and field.dates & dates_in(snapshot.on) for field in fields_of(level.expr)):
        raise PlanError(
            "A snapshot is added up at its last date, so its date cannot be tested inside the sum. "
            "Put that test in the measure's `where`."
        )
    if snapshot.sparse and any(
        depends_on_date(rows, snapshot, v) for v in (*rowset.keys.values(), *rows.predicates, *predicates)
    ):
        raise PlanError(
            f"{level.words} has no row for a period with no movement. Set `fill` in its own step."
        )
    return replace(
        snapshot,
        among=tuple(predicate.expr for predicate in predicates if depends_on_date(rows, snapshot, predicate)),
    )


def snapshot_of_groups(grouping: Grouping, rowset: RowSet, snapshot: Snapshot) -> Snapshot | None:
    """A sum of levels by period is still a level, so a later step must not add its periods up either."""
    times = [key for key in grouping.keys if depends_on_date(rowset.rows, snapshot, rowset.keys[key.field])]
    if not times:
        return None
    on = times[0].field
    if len(times) > 1 or times[0].value.role != "time":
        day, on = field_for(snapshot.on), field_for(snapshot.on)
        pass_ = rowset.pass_for(None, snapshot)
        pass_.inputs[day], pass_.aggregates[on] = snapshot.on, MAX(on.type, day)
    series = tuple(key.field for key in grouping.keys if key not in times)
    return Snapshot(on, series, tuple(key.field for key in times), table=snapshot.table)


def last_snapshots(rowset: RowSet, snapshot: Snapshot) -> Relation:
    """The rows that stand for each period.

    A condition on the level or the state is applied after they are picked. Before, it would pick an outdated row.
    """
    rows, on = rowset.rows, snapshot.on
    times = [value.expr for value in rowset.keys.values() if depends_on_date(rows, snapshot, value)]
    late = [
        t
        for t in rows.predicates
        if t.snapshot or any(field in snapshot.states for field in fields_of(t.expr))
    ]
    relation, last = _with_last_dates(rows.relation(without=late), snapshot, times)
    predicates = [EQUAL(BOOLEAN, on, last), *exprs_of(late)]
    if snapshot.table:
        outdated, is_whole = Field(BOOLEAN), Field(BOOLEAN)
        if in_table := _rows_of_all_things(rows, snapshot, times):
            relation = Select(
                relation, joins=(_outdated_days(rows.context, in_table, snapshot, times, outdated),)
            )
        else:
            over = Over((_day(rows.context, on), *times))
            relation = Select(
                relation, {outdated: replace(_counted_again(rows.context, on, last), over=over)}
            )
        relation = Select(relation, joins=(Joined(_taken_whole(snapshot.table, is_whole)),))
        predicates.append(negated(all_of([is_whole, outdated])))
    return Select(relation, where=tuple(predicates))


def latest_date(rowset: RowSet, snapshot: Snapshot) -> Select:
    day = _day(rowset.rows.context, snapshot.on)
    return Select(last_snapshots(rowset, snapshot), {Field(day.type): MAX(day.type, day)}, group=())


def _day(context: Context, on: Expr) -> Expr:
    return date_of(context, on) if on.type.temporal else on


def _with_last_dates(relation: Relation, snapshot: Snapshot, times: list[Expr]) -> tuple[Relation, Field]:
    """Gives each row the last date of its thing in its period."""
    on, last = snapshot.on, Field(snapshot.on.type)
    counted = only_if(all_of(snapshot.among), on) if snapshot.among else on
    latest = replace(
        FIRST_VALUE(on.type, counted), over=Over((*snapshot.series, *times), (Sort(counted, desc=True),))
    )
    return Select(relation, {last: latest}), last


def _counted_again(context: Context, on: Expr, last: Field) -> Call:
    """An aggregate over one day's rows: whether any of their things has a later row in the period."""
    return ANY(BOOLEAN, ORDERINGS["lt"](BOOLEAN, _day(context, on), _day(context, last)))


def _outdated_days(
    context: Context, rows: Relation, snapshot: Snapshot, times: list[Expr], outdated: Field
) -> Joined:
    marked, last = _with_last_dates(rows, snapshot, times)
    day = _day(context, snapshot.on)
    each = Field(day.type)
    days = Select(
        Select(marked, {each: day}), {outdated: _counted_again(context, snapshot.on, last)}, group=(each,)
    )
    return Joined(days, (EQUAL(BOOLEAN, day, each),))


def _rows_of_all_things(rows: Rows, snapshot: Snapshot, times: list[Expr]) -> Relation | None:
    """The table's rows under the step's date conditions alone. None if those need another table or a window."""
    assert snapshot.table
    every = rows.all_predicates(("inner", "cross", "left", "full", "latest"))
    predicates = (
        *(predicate.expr for predicate in every if depends_on_date(rows, snapshot, predicate)),
        *snapshot.among,
    )
    own = snapshot.table.relation()
    readable = outputs(own) >= set(fields_of(snapshot.on, *times, *predicates))
    cut = any(each.step.limit is not None for each in rows.nested()[1:]) or any(
        predicate.layer for predicate in every
    )
    return (
        Select(own, where=predicates)
        if readable and not (cut or _linked(rows, dates_in(snapshot.on)))
        else None
    )


def _taken_whole(source: TableUse, is_whole: Field) -> Relation:
    """One row, which says whether each snapshot records every thing.

    It is taken to if things appear on most of the dates between their first and their last.
    """
    snapshot = snapshot_of(source)
    day = date_of(source.rows.context, snapshot.on)
    each, place, count, first, last = Field(day.type), *(Field(INTEGER) for _ in range(4))
    dated = Select(source.relation(), {each: day}, where=(NOT_NULL(BOOLEAN, day),))
    recent = Select(Select(dated, group=(each,)), order=(Sort(each, desc=True),), limit=DATES_EXAMINED)
    placed = Select(recent, {place: replace(ROW_NUMBER(INTEGER), over=Over(order=(Sort(each),)))})
    series: dict[Field, Expr] = {Field(thing.type): thing for thing in snapshot.series}
    seen = Select(source.relation(), series, (Joined(placed, (EQUAL(BOOLEAN, day, each),), "inner"),))
    spans: dict[Field, Expr] = {
        count: COUNT_DISTINCT(INTEGER, place),
        first: MIN(INTEGER, place),
        last: MAX(INTEGER, place),
    }
    things = Select(seen, spans, group=tuple(series))
    return Select(things, {is_whole: RARELY_SKIPS(BOOLEAN, count, first, last)}, group=())
