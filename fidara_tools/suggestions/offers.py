"""Starter and follow-up questions.

Each slot lists wordings, best first, and gives the first that the direct planner reads.
"""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from itertools import islice

from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import Measure, Plan, Step
from fidara_core.text import capitalised
from fidara_tools.planning.direct import read_question
from fidara_tools.suggestions.topics import (
    AGGREGATES,
    Breakdown,
    Topic,
    amounts,
    breakdowns,
    main_tables,
    many,
    of_column,
    of_count,
    of_metric,
)

STARTERS = 6
FOLLOW_UPS = 3
TRIES_PER_SLOT = 8

Slot = Iterable[str]


def starter_questions(catalogue: Catalogue, today: date) -> list[str]:
    """Questions to offer in an empty chat, drawn from this user's catalogue."""
    return list(_starters(catalogue, today))


@lru_cache(maxsize=64)
def _starters(catalogue: Catalogue, today: date) -> tuple[str, ...]:
    return tuple(islice(readable(_starter_slots(catalogue, today), catalogue, today), STARTERS))


def follow_ups(plan: Plan, catalogue: Catalogue, today: date) -> list[str]:
    """Other views of an answer's figure. Of its conditions they keep only a relative period, so no value."""
    step = next((step for step in reversed(plan.steps) if step.from_ in catalogue.tables), None)
    if step is None:
        return []
    slots = _follow_up_slots(step, _relative_period(step), catalogue)
    return list(islice(readable(slots, catalogue, today, answered=plan), FOLLOW_UPS))


def readable(
    slots: Iterable[Slot], catalogue: Catalogue, today: date, answered: Plan | None = None
) -> Iterator[str]:
    seen = [answered]
    for slot in slots:
        for wording in islice(slot, TRIES_PER_SLOT):
            question = capitalised(wording.rstrip())
            if (plan := read_question(question, catalogue, today=today)) and plan not in seen:
                seen.append(plan)
                yield question
                break


def by_kind(topic: Topic, among: list[Breakdown], when: str = "") -> Slot:
    return (f"{topic.words} by {each.words} {when}" for each in among if not each.record)


def top_five(topic: Topic, among: list[Breakdown], when: str = "") -> Slot:
    return (f"top 5 {many(each.words)} by {topic.words} {when}" for each in among if each.record)


def _starter_slots(catalogue: Catalogue, today: date) -> Iterator[Slot]:
    tables = main_tables(catalogue)
    metrics = [of_metric(metric, catalogue) for metric in islice(catalogue.metrics.values(), 12)]
    if metrics:
        first, among = metrics[0], breakdowns(metrics[0], catalogue)
        yield [*islice(by_kind(first, among, "last quarter"), 4), *by_kind(first, among), first.words]
        year = "last year" if today.month == 1 else "this year"  # A year that has just begun is empty.
        yield [*islice(top_five(first, among, year), 4), *top_five(first, among)]
        yield [f"monthly {first.words} over the last 12 months"]
        for other in metrics[1:2]:
            used = [each for each in among if not each.record][:1]
            yield by_kind(other, [b for b in breakdowns(other, catalogue) if b not in used], "last month")
        yield (f"{other.words} last month" for other in metrics if other.table is not first.table)
    # Nothing says that the rows of a catalogue without metrics are recent, so these name no period.
    for topic in islice((topic for table in tables for topic in amounts(table)), 0 if metrics else 1):
        among = breakdowns(topic, catalogue)
        yield from (by_kind(topic, among), top_five(topic, among), [f"{topic.words} by month"])
    for table in tables:
        among = breakdowns(of_count(table), catalogue)
        own_first = sorted(among, key=lambda each: not each.source.startswith(f"{table.name}."))
        yield [
            *islice(by_kind(of_count(table), own_first), 3),
            *islice(top_five(of_count(table), among), 3),
            *_size(table),
        ]
    for table in tables:
        yield from (_size(table), [f"{of_count(table).words} by month"], [f"list the {many(table.label)}"])


def _size(table: Table) -> list[str]:
    return [f"how many {many(table.label)} are there?"]


def _follow_up_slots(step: Step, when: str, catalogue: Catalogue) -> Iterator[Slot]:
    table = catalogue.tables[step.from_]
    topic = next(filter(None, (_topic(each, table, catalogue) for each in step.measures)), of_count(table))
    among = [each for each in breakdowns(topic, catalogue) if each.source not in step.group]
    over_time = any(each.fn.startswith("start_of_") and each.name in step.group for each in step.derive)
    long_enough = when if "year" in when or "months" in when else "over the last 12 months" if when else ""
    if over_time:
        yield [f"{topic.words} growth by month {long_enough}"]
    else:
        yield [f"{topic.words} by month {long_enough}"]
    yield by_kind(topic, among, when)
    yield top_five(topic, among, when)
    yield by_kind(topic, among, when)
    others = [of_metric(m, catalogue) for m in catalogue.metrics.values() if m.table == topic.table.name]
    # Where a table has metrics, the plain sum of its amount is one of them again, or a figure they correct.
    figures = [*(others or amounts(topic.table)), of_count(topic.table)]
    yield (f"{other.words} {when}" for other in figures)
    yield [f"list the {many(topic.table.label)}"] if step.measures else []


def _topic(measure: Measure, table: Table, catalogue: Catalogue) -> Topic | None:
    if measure.metric:
        metric = catalogue.metrics.get(measure.metric)
        return of_metric(metric, catalogue) if metric else None
    ref = (measure.args[0].ref if measure.args else None) or table.name
    if measure.fn == "count" and ref in catalogue.tables:
        return of_count(catalogue.tables[ref])
    owner, _, name = ref.rpartition(".")
    holder = catalogue.tables.get(owner) if owner else table
    if holder and name in holder.columns and measure.fn in AGGREGATES:
        return of_column(measure.fn, holder, holder.columns[name])
    return None


def _relative_period(step: Step) -> str:
    """A named period may be a bar that was clicked, which is a value from rows."""
    for condition in step.where:
        period = condition.period
        if condition.op != "in_period" or not period or not period.unit or period.year or period.number:
            continue
        unit = period.unit.replace("_", " ")
        if period.count > 1 and (period.rolling or unit == "day" or period.offset == -1):
            return f"over the {'past' if period.rolling else 'last'} {period.count} {unit}s"
        if period.count == 1 and unit != "day" and not period.rolling and period.offset in (0, -1):
            return f"{'last' if period.offset else 'this'} {unit}{' to date' * period.to_date}"
    return ""
