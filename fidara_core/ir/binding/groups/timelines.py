"""Finds the group keys that are periods, and the span of days that the step's filter allows them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial, reduce

from fidara_core.errors import PlanError
from fidara_core.ir import periods
from fidara_core.ir.binding.derive.windows import FINEST_FIRST
from fidara_core.ir.binding.groups.grouping import Grouping, Key
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import determined_by, keyed_by
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import Rows, picks_scattered_dates, rows_of
from fidara_core.ir.binding.sources.earlier_steps import StepSource
from fidara_core.ir.caveats import Series
from fidara_core.ir.expressions import DATE, Field
from fidara_core.ir.functions import FUNCTIONS, Context, Function
from fidara_core.ir.functions.dates import start_of
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import PeriodUnit
from fidara_core.text.phrases import capitalised

# The functions that number a period within its year.
NUMBERED: dict[str, PeriodUnit] = {
    "week": "week",
    "month": "month",
    "quarter": "quarter",
    "fiscal_quarter": "fiscal_quarter",
}


@dataclass(frozen=True)
class Timeline:
    """The group keys that are made from one `date`. `key` is the shortest period among them.

    `follows` maps each of the others to the function that works it out from a day, or to None if there is none.
    `skips` is true if the filter picks dates otherwise than by one span, so that a missing period need not be empty.
    """

    key: Key
    follows: dict[Key, Function | None]
    series: Series
    skips: bool
    date: Value


def add_period_start(grouping: Grouping) -> None:
    """Beside a year and the number of a week, month or quarter, group by that period's first day too.

    It puts the groups in the calendar's order. It also keeps 2 January and 30 December 2024 apart, which are both in
    a week 1, and it is shown wherever a number can come twice in a year like that.
    """
    rows = grouping.main.rows
    made = [(key, *found) for key in grouping.keys if (found := _made_by(rows, key.ref))]
    _add_starts(grouping, made, _period_start)
    if isinstance(source := rows.first, StepSource) and source.step.inner_grains():
        inner = source.step
        names = {key: (key.ref or "").removeprefix(f"{source.alias}.") for key in grouping.keys}
        below = [
            (key, _made_by(rows_of(inner.rows), inner.refs.get(name, name))) for key, name in names.items()
        ]
        _add_starts(grouping, [(key, *found) for key, found in below if found], _earlier_steps_start)


def _add_starts(
    grouping: Grouping, made: list[tuple[Key, Function, str]], read: Callable[[str, PeriodUnit, Rows], Value]
) -> None:
    calendar = grouping.main.rows.context.calendar
    for ref in dict.fromkeys(ref for _, _, ref in made):
        own = [(key, function) for key, function, of in made if of == ref]
        numbers = [NUMBERED[function.name] for _, function in own if function.name in NUMBERED]
        years = [function.grain for _, function in own if function.grain]
        if not (numbers and years and all(periods.MONTHS.get(year) == 12 for year in years)):
            continue
        unit = min(numbers, key=FINEST_FIRST.index)
        if unit == "week" and len(numbers) > 1:
            continue
        offsets = (
            periods.first_month(year, calendar) - periods.first_month(unit, calendar) for year in years
        )
        repeats = unit == "week" or any(offset % periods.MONTHS[unit] for offset in offsets)
        start = grouping.add_key(partial(read, ref, unit), None)
        start.implied = not repeats
        grouping.starts |= {key: start for key, function in own if function.name in NUMBERED}


def _period_start(ref: str, unit: PeriodUnit, rows: Rows) -> Value:
    day, context = rows.resolver.value(ref), _iso_weeks(rows.context)
    label = capitalised(words.say("period_starting", unit=words.say(f"unit_{unit}")))
    return replace(
        rows.resolver.call(FUNCTIONS[f"start_of_{unit}"], [day]),
        expr=start_of(context, day.expr, unit=unit),
        unmoved=day.unmoved and start_of(context, day.unmoved, unit=unit),
        label=label,
    )


def _earlier_steps_start(ref: str, unit: PeriodUnit, rows: Rows) -> Value:
    source = rows.first
    if not isinstance(source, StepSource):
        raise PlanError("Derive the year and the period's number in the step that groups by them.")
    return source.dated(source.step.project(_period_start(ref, unit, rows_of(source.step.rows))))


def _iso_weeks(context: Context) -> Context:
    """A numbered week starts on Monday, whichever day the overlay's weeks start on."""
    return replace(context, calendar=replace(context.calendar, week_start=0))


def _made_by(rows: Rows, name: str | None) -> tuple[Function, str] | None:
    """The calendar function that gives a key, and the ref of the date that it is given."""
    derived = rows.resolver.derives.get(name or "")
    if derived is None or not (FUNCTIONS[derived.fn].grain or derived.fn in NUMBERED):
        return None
    ref = derived.args[0].ref
    return (FUNCTIONS[derived.fn], ref) if ref and ref != name else None


def timelines_of(grouping: Grouping) -> list[Timeline]:
    """One for each date whose periods the step groups by."""
    found: list[Timeline] = []
    timed = [(FINEST_FIRST.index(key.value.period), key) for key in grouping.keys if key.value.period]
    for _, key in sorted(timed, key=lambda entry: entry[0]):
        if all(key not in timeline.follows for timeline in found):
            found.append(_timeline(grouping, key))
    return found


def _timeline(grouping: Grouping, key: Key) -> Timeline:
    rows, dates = grouping.main.rows, key.field.dates
    numbered = next((number for number, start in grouping.starts.items() if start is key), None)
    made = _made_by(rows, (numbered or key).ref)
    follows: dict[Key, Function | None] = {}
    for other in grouping.keys:
        own = _made_by(rows, other.ref)
        same = own and made and own[1] == made[1]
        if other is not key and (same or other.field.dates & dates):
            follows[other] = own[0] if own and same and not _is_shorter(own[0], key) else None
    date = rows.resolver.value(made[1]) if made else grouping.main.keys[key.field]
    predicates = list(_predicates(rows))
    subjects = (date, grouping.main.keys[key.field])
    spans = [
        t.date_range.span
        for t in predicates
        if t.date_range and any(_same_date(t.date_range.date, s) for s in subjects)
    ]
    skips = any(
        picks_scattered_dates(predicate, dates)
        and [selection.op for selection in predicate.selections] != ["not_null"]
        for predicate in predicates
    )
    others = [other for other in grouping.keys if other is not key and other not in follows]
    assert key.value.period
    series = Series(
        grouping.step.name,
        key.field,
        key.value.period,
        (_iso_weeks(rows.context) if numbered else rows.context).calendar,
        reduce(Span.__and__, spans, Span()),
        tuple(other.field for other in others),
        fillable=all(follows.values()) and not (skips or _has_one_date_each(grouping, date, others)),
        column=date.origin.name if date.origin else None,
        named=tuple(
            periods.period_bounds(each.period, rows.context.today, rows.context.calendar)
            for each in grouping.step.where
            if each.any and each.period and each.op == "in_period" and made and each.ref == made[1]
        ),
    )
    return Timeline(key, follows, series, skips, date)


def counted_periods(grouping: Grouping) -> Iterator[tuple[Series, Value]]:
    """The periods that a step counts, as "revenue over the number of months" does, each with its date."""
    rows = grouping.main.rows
    for measure in grouping.step.measures:
        is_distinct = measure.fn == "count_distinct" or (measure.fn == "count" and measure.distinct)
        made = _made_by(rows, measure.args[0].ref) if is_distinct and measure.args else None
        if made and (unit := made[0].grain):
            date = rows.resolver.value(made[1])
            span = reduce(Span.__and__, rows.spans_of(date.dates), Span())
            column = date.origin.name if date.origin else None
            yield (
                Series(grouping.step.name, Field(DATE), unit, rows.context.calendar, span, column=column),
                date,
            )


def _is_shorter(function: Function, key: Key) -> bool:
    """Whether the function's period is shorter than the key's. If so, it cannot be worked out from the key."""
    assert key.value.period
    return FINEST_FIRST.index(function.grain or NUMBERED[function.name]) < FINEST_FIRST.index(
        key.value.period
    )


def _predicates(rows: Rows) -> Iterator[Value]:
    """The predicates that these rows have passed, here and in the steps that they come from."""
    yield from rows.predicates
    yield from rows.in_joins()
    if isinstance(rows.first, StepSource) and not rows.first.step.step.combine:
        yield from _predicates(rows_of(rows.first.step.rows))


def _same_date(one: Value, other: Value) -> bool:
    """A filter on the order date says nothing of which months "30 days after the order date" falls in."""
    if one.actual().expr is other.actual().expr:
        return True
    if one.origin and other.origin:
        return one.origin == other.origin
    return all(each.origin or each.period for each in (one, other)) and bool(one.dates & other.dates)


def _has_one_date_each(grouping: Grouping, date: Value, others: list[Key]) -> bool:
    """Whether the other keys decide the date, as with customers beside the month in which each joined.

    That is a list. Filling it would give every customer every month.
    """
    grains = grouping.main.rows.grains()
    exprs = {grouping.main.keys[other.field].expr for other in others}
    picked = keyed_by(exprs, grains)
    return bool(picked) and date.grains <= determined_by(picked, grains)
