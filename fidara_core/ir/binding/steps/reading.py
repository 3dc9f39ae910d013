"""Words a bound step as a title and its details, so that its asker can see how the question was understood.

Before:
    {from: orders, group: [status], measures: [{name: sales, fn: sum, args: [{ref: total}]}], limit: 3,
     order: [{ref: sales, desc: true}]}

After:
    Sum of total by status · Top 3 by sales
"""

from collections.abc import Iterator

from fidara_core.ir.binding.derive.windows import sort_words
from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Rank, Value
from fidara_core.ir.binding.steps.body import StepBody
from fidara_core.ir.binding.steps.ordering import Ordering
from fidara_core.ir.functions import FUNCTIONS

# A figure with longer words has its label in the title, and is spelt out among the details.
LONGEST_FIGURE = 36


def reading(bound: StepBody, ordering: Ordering) -> list[str]:
    """The title, and then each detail."""
    step, source = bound.step, bound.rows.first
    table = source.grain.table
    subject = words.rows_words(table) if table else words.say("step", name=words.name_words(source.alias))
    conditions = [each.words for each in (*bound.rows.predicates, *bound.predicates)]
    if bound.grouping:
        title, *asides = _of_groups(bound, bound.grouping, subject)
    else:
        title, *asides = subject, *_of_list(bound)
    combined = [words.say(f"combine_{each.op}", name=words.name_words(each.step)) for each in step.combine]
    filled = [words.say("filled")] if step.fill else []
    parts = [title, *conditions, *_ranking(bound, ordering), *asides, *combined, *filled]
    return list(dict.fromkeys(filter(None, parts)))


def _of_groups(bound: StepBody, grouping: Grouping, subject: str) -> list[str]:
    figures = [value for value in bound.shown.values() if value.role not in ("time", "dimension", "key")]
    figures = figures or [bound.resolver.value(measure.name) for measure in bound.step.measures]
    keys, dates = _keys(bound, grouping)
    if not figures:
        return [words.listed(keys), words.say("read_from", source=subject), words.say("no_repeats")]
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
    units = dict.fromkeys(each.unit.fixed for each in named if each.unit)
    if unsaid := [unit for unit in units if unit and unit != "%" and unit not in title.split()]:
        details.append(words.say("amounts_in", units=words.listed(unsaid)))
    return [title, *details, "" if bound.rows.first.grain.table else words.say("read_from", source=subject)]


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
        words.say(f"unit_{periods[key.ref][0]}") if key.ref in periods else key.value.words for key, _ in keys
    ]
    return spoken, list(dates - filtered)


def _tested_ranks(bound: StepBody) -> dict[str, Rank]:
    """A condition on a rank already says what is ranked, and in which order."""
    tested = {condition.ref for condition in bound.step.where if condition.op in ("eq", "lte")}
    return {name: v.kind for name, v in bound.shown.items() if name in tested and isinstance(v.kind, Rank)}


def _of_list(bound: StepBody) -> list[str]:
    shown, said = list(bound.shown.values()), _tested_ranks(bound)
    if not bound.step.select:
        return _definitions(
            [v for name, v in bound.shown.items() if name in bound.resolver.derives and name not in said],
            every=True,
        )
    columns = words.say("showing", columns=words.listed([_short(each) for each in shown]))
    return [columns, *_definitions(shown), words.say("no_repeats") if bound.step.distinct else ""]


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
        is_unseen = order.ref in step.own_names and order.ref not in (*bound.refs.values(), *bound.shown)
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
