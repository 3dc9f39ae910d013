"""The relation of a grouped step.

Measures that cannot share a pass are aggregated apart, then stacked and grouped once more. That meets them on
their keys as a full join would, nulls included, and every engine can do it with a hash.
"""

from dataclasses import replace
from datetime import date
from functools import reduce

from fidara_core.errors import PlanError
from fidara_core.ir import periods
from fidara_core.ir.binding.grouping import Base, Grouping, Key, Part
from fidara_core.ir.binding.rows import picks_dates
from fidara_core.ir.binding.snapshots import last_snapshots
from fidara_core.ir.binding.values import OR_ZERO
from fidara_core.ir.binding.windows import dates_of, period_number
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
    whole,
)
from fidara_core.ir.functions.aggregates import ANY, MAX, MIN
from fidara_core.ir.functions.dates import moved
from fidara_core.ir.functions.logic import ORDERINGS, any_of
from fidara_core.ir.functions.numbers import add, subtract
from fidara_core.ir.relations import Branch, Joined, Relation, Select, Union

CALENDAR_DIGITS = 4


def grouped_relation(grouping: Grouping, fill: Key | None) -> Relation:
    main, keys = grouping.main, tuple(key.field for key in grouping.keys)
    passes = [(base, part) for base in grouping.bases.values() for part in base.parts.values()]
    lists_own_rows = any(
        main.rows.first.grain in value.grains for value in main.keys.values() if not value.period
    )
    if not main.parts and (lists_own_rows or not passes):
        passes.append((main, Part(None, None)))
    if len(passes) == 1 and not fill:
        return _aggregated(*passes[0])

    tallies = tuple(field for _, part in passes for field in part.tallies)
    current = Field(INTEGER)

    def branch(relation: Relation, own: dict[Field, Call], is_current: bool) -> Branch:
        values = (field if field in own else Const(None, field.type) for field in tallies)
        return Branch(relation, (*keys, *values, whole(int(is_current))))

    present = [(base, part) for base, part in passes if base.rows.shift is main.rows.shift]
    branches = [
        branch(_aggregated(base, part), part.tallies, (base, part) in present) for base, part in passes
    ]
    if fill:
        branches.append(branch(_calendar(grouping, fill, passes), {}, True))
    zero = grouping.counts | {
        field for _, part in present for field in part.tallies if field in grouping.sums
    }
    if len({base for base, _ in passes}) == 1 and not fill:
        zero = grouping.counts
    merged: dict[Field, Expr] = {field: MAX(field.type, field) for field in (*tallies, current)}
    merged |= {field: OR_ZERO(field.type, merged[field]) for field in tallies if field in zero}
    stacked = Union((*keys, *tallies, current), tuple(branches))
    relation = grouping.openings.above(Select(stacked, merged, group=keys))
    if not (times := tuple(grouping.compared_times)):
        return relation
    if len(times) < len(keys):
        # A group that had rows only in the earlier period is part of the change.
        in_period = Field(BOOLEAN)
        relation = Select(relation, {in_period: replace(ANY(BOOLEAN, current), over=Over(times))})
        current = in_period
    return Select(relation, where=(current,))


def _aggregated(base: Base, part: Part) -> Relation:
    keys = base.grouped_by()
    identity = {Field(expr.type): expr for expr in part.identity or ()}
    # Keys are worked out below the grouping, since a parameter cannot stand in both SELECT and GROUP BY.
    source = last_snapshots(base, part.snapshot) if part.snapshot else base.rows.relation()
    wanted = [test for test in part.wanted if test]
    where = (any_of(wanted),) if wanted and len(wanted) == len(part.wanted) else ()
    rows = Select(source, keys | identity | part.inputs, where=where)
    if identity:
        once: dict[Field, Expr] = {field: MAX(field.type, field) for field in part.inputs}
        rows = Select(rows, once, group=(*keys, *identity))
    return Select(rows, dict(part.tallies), group=tuple(keys))


def fill_key(grouping: Grouping, ref: str) -> Key:
    key = grouping.determined(ref)
    if key.value.period is None:
        raise PlanError(f"`fill` names a group key made by a start_of_ function, which {ref!r} is not.")
    if any(picks_dates(test, key.field.dates) for test in grouping.main.rows.tests):
        raise PlanError(
            "`fill` would show the periods that the filter leaves out as zero. Filter by one period."
        )
    return key


def _calendar(grouping: Grouping, key: Key, passes: list[tuple[Base, Part]]) -> Relation:
    """Every period from the first to the last, for every combination of the other keys."""
    context, unit, slot = grouping.main.rows.context, key.value.period, key.field
    assert unit
    others = tuple(other.field for other in grouping.keys if other is not key)
    if any(field.dates & slot.dates for field in others):
        raise PlanError("`fill` needs its key to be the only one made from that date.")

    def groups(fields: tuple[Field, ...], *, with_history: bool) -> Relation:
        own = grouping.main.rows.shift
        taken = [
            (b, p)
            for b, p in passes
            if b.rows.shift is own or (with_history and b.rows.shift and b.rows.shift.kind == "history")
        ]
        return Union(fields, tuple(Branch(_aggregated(base, part), fields) for base, part in taken))

    first, last = Field(slot.type), Field(slot.type)
    known = _known_ends(grouping, key)
    ends: dict[Field, Expr] = {
        first: known[0] or MIN(slot.type, slot),
        last: known[1] or MAX(slot.type, slot),
    }
    bounds = Select(None, ends) if all(known) else Select(groups((slot,), with_history=False), ends, group=())

    digits = [Field(INTEGER) for _ in range(CALENDAR_DIGITS)]
    tens = [
        Joined(Union((d,), tuple(Branch(None, (whole(n),)) for n in range(10))), kind="inner") for d in digits
    ]
    number = Sql(f"({' + '.join(f'{{{place}}} * {10**place}' for place in range(CALENDAR_DIGITS))})")(
        INTEGER, *digits
    )
    numbers = [period_number(context, replace(key.value, expr=end)) for end in (last, first)]
    length, step = Field(INTEGER), Field(INTEGER)
    counted = Select(bounds, {length: subtract(context, *numbers)}, fenced=True)
    steps = Select(
        counted, {step: number}, tuple(tens), (ORDERINGS["lte"](BOOLEAN, number, length),), fenced=True
    )
    period = moved(context, first, step, unit=unit) if slot.type == DATE else add(context, first, step)
    combinations = (
        (Joined(Select(groups(others, with_history=True), group=others), kind="inner"),) if others else ()
    )
    return Select(steps, {slot: period}, combinations)


def _known_ends(grouping: Grouping, key: Key) -> tuple[Expr | None, Expr | None]:
    """The first and last period that the step's filter allows. Periods still to come are not gaps."""
    rows, unit = grouping.main.rows, key.value.period
    if key.field.type != DATE or unit is None:
        return None, None
    spans = [span for value, span in rows.spans if dates_of(value) & key.field.dates]
    span, today = reduce(periods.Span.__and__, spans, periods.Span()), rows.context.today
    last = span.end and span.end - periods.DAY
    if last and not (span.start and span.start > today):
        last = min(last, today)

    def start_of(day: date | None) -> Expr | None:
        return Const(periods.start_of(day, unit, rows.context.calendar), DATE) if day else None

    return start_of(span.start), start_of(last)
