"""Words a bound step as a title and its details, so that its asker can see how the question was understood.

Before:
    {from: orders, group: [status], measures: [{name: sales, fn: sum, args: [{ref: total}]}], limit: 3,
     order: [{ref: sales, desc: true}]}

After:
    Sum of total by status · Top 3 by sales
"""

from collections.abc import Iterator

from fidara_core.catalogue.model import Table
from fidara_core.ir.binding.derive.windows import sort_words
from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import repeated
from fidara_core.ir.binding.model.values import Rank, Value
from fidara_core.ir.binding.model.words import Reading
from fidara_core.ir.binding.sources.earlier_steps import StepSource
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.binding.steps.ordering import Ordering
from fidara_core.ir.functions import FUNCTIONS

# A figure with longer words has its label in the title, and is spelt out among the details.
LONGEST_FIGURE = 36


def reading(bound: StepBody, ordering: Ordering) -> Reading:
    step, source = bound.step, bound.rows.first
    earlier = source.reading if isinstance(source, StepSource) else None
    conditions = [each.words for each in (*bound.rows.predicates, *bound.predicates)]
    own = [*_joined_steps(bound), *conditions, *_ranking(bound, ordering)]
    combined = [words.say(f"combine_{each.op}", step=_in_full(bound, each.step)) for each in step.combine]
    made = _of_groups(bound, bound.grouping) if bound.grouping else _of_list(bound, earlier)
    before: list[str] = []
    limits: list[str] = []
    if isinstance(source, StepSource) and not _goes_on(bound, source, made):
        before = limits = [words.say("read_from", source=source.reading.in_full)]
    elif earlier:
        is_shown = made.columns != earlier.columns
        before = [each for each in earlier.details if not (is_shown and each == earlier.columns)]
        limits = earlier.limits
    filled = words.say("filled") if step.fill else ""
    details = _said([*before, *own, *made.details, *combined, filled])
    return made._replace(
        details=[each for each in details if each != made.title], limits=_said([*limits, *own, *combined])
    )


def _said(parts: list[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, parts)))


def _in_full(bound: StepBody, name: str) -> str:
    return bound.env.binder.readings[name].in_full


def _joined_steps(bound: StepBody) -> Iterator[str]:
    """A `has` join is among the conditions already."""
    for join in bound.step.join:
        if join.table in bound.env.earlier and join.kind not in ("has", "has_no"):
            key = "combine_intersect" if join.kind == "inner" else "combine_union"
            yield words.say(key, step=_in_full(bound, join.table))


def _of_groups(bound: StepBody, grouping: Grouping) -> Reading:
    figures = [value for value in bound.shown.values() if value.role not in ("time", "dimension", "key")]
    figures = figures or [bound.resolver.value(measure.name) for measure in bound.step.measures]
    keys, dates = _keys(bound, grouping)
    rows = _records(bound, [key.value for key in grouping.keys if key.ref])
    if not figures:
        source = bound.rows.first
        subject = words.say("read_from", source=source.spoken) if source.grain.table else ""
        return Reading(words.listed(keys), rows, [subject, words.say("no_repeats")], [])
    # A comparison with an earlier period is said once, however many columns it takes.
    refs = {ref for name, ref in bound.refs.items() if name in bound.shown} | set(bound.shown)
    beside = [each for each in figures if each.measure.compares and each.measure.of in refs]
    named = [each for each in figures if all(each is not other for other in beside)]
    title = words.listed([_short(each) for each in named])
    title = words.say("figures_by", figures=title, keys=words.listed(keys)) if keys else title
    details = [words.say("compared_with", against=each.measure.against) for each in beside]
    details += _definitions(named)
    if dates:
        details.append(words.say("dated_by", dates=words.listed(dates)))
    fixed = dict.fromkeys(each.unit.fixed for each in named if each.unit)
    unsaid = [unit for unit in fixed if unit and unit != "%" and unit not in title.split()]
    units = words.say("amounts_in", units=words.listed(unsaid)) if unsaid else ""
    return Reading(title, rows, [*details, units], [], units=units, keys=words.listed(keys) if keys else "")


def _record_of(bound: StepBody, value: Value) -> Table | None:
    """The table of which a value picks one record: by its key, by its name, or by a key that refers to it."""
    if not value.origin:
        return None
    table, column = value.origin.source.table, (value.origin.column.name,)
    if key := next((key for key in table.foreign_keys if key.columns == column), None):
        return bound.env.binder.catalogue.tables[key.table]
    return table if column == table.primary_key or column[0] in table.name_columns else None


def _records(bound: StepBody, keys: list[Value]) -> str:
    """Groups by customer are customers. Other groups are only rows."""
    tables = {table.name if (table := _record_of(bound, key)) else "" for key in keys}
    if len(tables) != 1 or "" in tables:
        return words.say("any_rows")
    return words.rows_words(bound.env.binder.catalogue.tables[tables.pop()])


def _key_words(bound: StepBody, key: Value) -> str:
    """An earlier step's ids are never shown, so it goes "by customer" and not "by customer ID"."""
    if bound.last or not (key.origin and (table := _record_of(bound, key))):
        return key.words
    column = key.origin.column
    if key.origin.source.table is not table or any(
        column.name in each.columns for each in table.foreign_keys
    ):
        return words.lowered(words.role(column))
    return words.lowered(words.row_words(table)) if (column.name,) == table.primary_key else key.words


def _keys(bound: StepBody, grouping: Grouping) -> tuple[list[str], list[str]]:
    """The keys in words, with "month" for "month of order date"; and those dates, unless a period names them."""
    derived = {each.name: each for each in bound.step.derive}
    keys = [(key, derived.get(key.ref or "")) for key in grouping.keys if key.ref]
    periods = {
        key.ref: (grain, bound.rows.resolver.value(made.args[0].ref).words)
        for key, made in keys
        if made and (grain := FUNCTIONS[made.fn].grain) and made.args[0].ref
    }
    dates = {date for _, date in periods.values()}
    if len(dates) > 1:
        periods, dates = {}, set()
    filtered = {each.date_range.date.words for each in bound.rows.predicates if each.date_range}
    spoken = [
        words.say(f"unit_{periods[key.ref][0]}") if key.ref in periods else _key_words(bound, key.value)
        for key, _ in keys
    ]
    return spoken if bound.last else _said(spoken), list(dates - filtered)


def _tested_ranks(bound: StepBody) -> dict[str, Rank]:
    """A condition on a rank already says what is ranked, and in which order."""
    tested = {condition.ref for condition in bound.step.where if condition.op in ("eq", "lte")}
    return {name: v.kind for name, v in bound.shown.items() if name in tested and isinstance(v.kind, Rank)}


def _of_list(bound: StepBody, earlier: Reading | None) -> Reading:
    shown, said, source = list(bound.shown.values()), _tested_ranks(bound), bound.rows.first
    derived = [v for name, v in bound.shown.items() if name in bound.resolver.derives and name not in said]
    made = (
        earlier._replace(details=[], limits=[]) if earlier else Reading(source.spoken, source.spoken, [], [])
    )
    figures = [each.short_words for each in derived if each.role == "measure"]
    if figures and _sets_steps_side_by_side(bound):
        # What is worked out from two steps' figures is the point, and neither step's title says it.
        title = words.listed(figures)
        title = words.say("figures_by", figures=title, keys=made.keys) if made.keys else title
        made = made._replace(title=title, details=[made.units])
    rows = made.rows
    if bound.step.distinct and bound.step.select:
        rows = _records(bound, shown)
    elif repeated([source.grain], bound.rows.grains()):
        rows = words.say("any_rows")
    if not bound.step.select:
        return made._replace(rows=rows, details=[*_definitions(derived, every=True), *made.details])
    columns = words.say("showing", columns=words.listed([_short(each) for each in shown]))
    details = [columns, *_definitions(shown), words.say("no_repeats") if bound.step.distinct else ""]
    return made._replace(rows=rows, details=[*details, *made.details], columns=columns)


def _sets_steps_side_by_side(bound: StepBody) -> bool:
    source = bound.rows.first
    if not (isinstance(source, StepSource) and source.step.grouped):
        return False
    return not source.step.step.group or any(_joined_steps(bound))


def _goes_on(bound: StepBody, source: StepSource, made: Reading) -> bool:
    """Whether a step reads as one with the step before: it keeps that one's title, or groups a plain list."""
    if not bound.grouping:
        return made.title == source.reading.title
    return source.reading.title == source.reading.rows and not source.step.drops_rows


def _short(value: Value) -> str:
    is_plain = len(value.words) <= LONGEST_FIGURE and not any(sign in value.words for sign in "(÷×:")
    return value.words if is_plain else value.short_words


def _definitions(values: list[Value], *, every: bool = False) -> list[str]:
    """A figure that is its label under some condition needs no "=": "revenue (order date: 2026)"."""
    return [
        value.words
        if value.words.casefold().startswith(f"{value.short_words.casefold()} (")
        else words.say("defined_as", label=value.short_words, words=value.words)
        for value in values
        if value.words.casefold() != (value.short_words if every else _short(value)).casefold()
    ]


def _ranking(bound: StepBody, ordering: Ordering) -> Iterator[str]:
    step, derived = bound.step, {each.name: each for each in bound.step.derive}
    keys, notes = [], []
    for place, (order, value) in enumerate(zip(step.order, ordering.values, strict=False), 1):
        made = derived.get(order.ref)
        if made and made.fn == "is_null" and order.desc and place < len(step.order):
            notes.append(words.say("empty_first"))
            continue
        key = sort_words(value, order.desc)
        # The name of a value that is not shown is the planner's own, and tells the reader nothing.
        is_shown = bound.last and order.ref in (*bound.refs.values(), *bound.shown)
        is_unseen = order.ref in step.own_names and not is_shown
        keys.append(key._replace(by=bound.resolver.value(order.ref).words) if is_unseen else key)
    if keys and step.limit is not None and not step.offset:
        yield words.per(words.top_words(keys[0], step.limit), ordering.within_words)
        yield words.say("ties_by", order=words.order_words(keys[1:])) if keys[1:] else ""
    elif keys and step.limit:
        first, last = step.offset + 1, step.offset + step.limit
        order_words = words.order_words(keys)
        yield words.say(
            "places" if last > first else "place", place=first, first=first, last=last, order=order_words
        )
    else:
        is_said = any(keys == [rank.by] for rank in _tested_ranks(bound).values())
        if keys and not is_said and not _is_usual(bound, ordering):
            yield words.say("sorted_by", order=words.order_words(keys))
        yield "" if step.limit is None else words.say("any_few", count=step.limit)
        yield words.say("skipping", count=step.offset) if step.offset else ""
    yield from notes


def _is_usual(bound: StepBody, ordering: Ordering) -> bool:
    """Groups with the highest first figure first, or periods in their own order, need no word about it."""
    if not bound.grouping or len(bound.step.order) > 1 or bound.step.offset:
        return False
    [order], [value] = bound.step.order, ordering.values
    first_figure = next((each for each in bound.columns.values() if each.role == "measure"), None)
    return value is first_figure if order.desc else value.role == "time"
