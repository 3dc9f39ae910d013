"""Finds a plan's two sides: which measures are the budget, which are set against it, and over which dates."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import date
from functools import reduce
from typing import NamedTuple

from fidara_core.catalogue.model import Catalogue
from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.functions.logic import day_span
from fidara_core.ir.periods import DAY, Span, months_apart, period_bounds
from fidara_core.ir.plan import Condition, Measure, Plan, Step
from fidara_core.ir.references import needed_derives, refs_of


class Figure(NamedTuple):
    """A measure of a plan, by its step's name and its own."""

    step: str
    name: str


def tables_measured(plan: Plan, catalogue: Catalogue) -> dict[Figure, str]:
    """The table that each measure is taken of. A measure of an earlier step's rows is not listed."""
    found = {
        Figure(step.name, measure.name): _table_of(measure, step, catalogue)
        for step in plan.steps
        for measure in step.measures
    }
    return {figure: name for figure, name in found.items() if name in catalogue.tables}


def _table_of(measure: Measure, step: Step, catalogue: Catalogue) -> str:
    if metric := catalogue.metrics.get(measure.metric or ""):
        return metric.table
    alias = next((arg.ref or "" for arg in measure.args), "").partition(".")[0]
    name = next((join.table for join in step.join if join.as_ == alias), alias)
    return name if name in catalogue.tables else step.from_


def set_against(plan: Plan, measured: Iterable[Figure], budgets: set[Figure]) -> set[Figure]:
    """The other measures that meet one of the `budgets` in a calculation or a test."""
    figures, found = set(measured), set[Figure]()
    for place, step in enumerate(plan.steps):
        for refs in (*map(refs_of, step.derive), *map(refs_of, step.where)):
            met = figures.intersection(_behind(plan, place, refs))
            found |= met - budgets if met & budgets else set()
    return found


def _behind(plan: Plan, place: int, refs: list[str]) -> Iterator[Figure]:
    """The measures, of the step at this place or of earlier ones, that these refs are made from."""
    step = plan.steps[place]
    needed = {*refs, *(ref for each in needed_derives(step, refs) for ref in refs_of(each))}
    measures = [measure for measure in step.measures if measure.name in needed]
    yield from (Figure(step.name, measure.name) for measure in measures)
    needed -= set(step.own_names)
    needed |= {ref for measure in measures for ref in refs_of(measure)}
    sources = {step.as_ or step.from_: step.from_} | {j.as_ or j.table: j.table for j in step.join}
    for at, earlier in enumerate(plan.steps[:place]):
        names = [
            name
            for alias, _, name in (ref.rpartition(".") for ref in needed)
            if earlier.name in ([sources.get(alias, alias)] if alias else sources.values())
        ]
        names += refs if any(each.step == earlier.name for each in step.combine) else []
        yield from _behind(plan, at, names) if names else ()


def _span_of(condition: Condition, catalogue: Catalogue, today: date) -> Span | None:
    """The days that a condition admits, if it tests a date."""
    if condition.any or condition.op not in ("in_period", "eq", "gte", "gt", "lte", "lt", "between"):
        return None
    if condition.period:
        return day_span(condition.op, period_bounds(condition.period, today, catalogue.calendar))
    with suppress(ValueError, IndexError, OverflowError):
        days = [date.fromisoformat(str(arg.value)) for arg in condition.args]
        return day_span("eq" if condition.op == "between" else condition.op, Span(days[0], days[-1] + DAY))
    return None


def filtered_span(step: Step, measure: Measure, catalogue: Catalogue, today: date) -> Span:
    """The days that a measure is taken over."""
    conditions = [*step.where, *(c for join in step.join for c in join.where), *measure.where]
    return reduce(Span.__and__, filter(None, (_span_of(c, catalogue, today) for c in conditions)), Span())


def date_of(step: Step, catalogue: Catalogue, today: date) -> str | None:
    """The date over which a step adds up: the one that it filters or groups by, or else its metric's own."""
    conditions = [*step.where, *(c for measure in step.measures for c in measure.where)]
    refs: list[str | None] = [c.ref for c in conditions if (s := _span_of(c, catalogue, today)) and s.start]
    periods = [e for e in step.derive if e.fn in FUNCTIONS and FUNCTIONS[e.fn].grain]
    refs += [each.args[0].ref for each in periods]
    metrics = filter(None, (catalogue.metrics.get(measure.metric or "") for measure in step.measures))
    refs += [metric.date for metric in metrics if metric.table == step.from_ and not step.as_]
    return next(filter(None, refs), None)


def months_back(step: Step, span: Span) -> int | None:
    """How many months before the `span` the one period lies that a step compares it with."""
    known = [(each, FUNCTIONS[each.fn]) for each in step.derive if each.fn in FUNCTIONS]
    shifts = [each for each, function in known if function.kind == "period"]
    against = {each.against for each in shifts}
    if not (span.start and span.end) or len(against) != 1 or any(e.fn == "running_balance" for e in shifts):
        return None
    if against == {"last_year"}:
        return 12 if months_apart(span.start, span.end) <= 12 else None
    # A series compares each of its periods with the one before.
    is_series = any(function.grain for _, function in known) or any(e.along in step.group for e in shifts)
    return (
        months_apart(span.start, span.end) if span.start.day == span.end.day == 1 and not is_series else None
    )
