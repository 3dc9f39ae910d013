"""Compares like with like where a table holds figures by period, as a budget does, and lacks some periods.

A month with no orders sold nothing, but a month with no budget is not a budget of zero. Twelve months of revenue
against ten of budget can turn a miss into a gain, so a variance leaves such months out of both sides. Figures that
only stand side by side keep their true totals, with a note.
"""

import re
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from functools import reduce
from itertools import pairwise
from math import gcd
from statistics import median_high

from fidara_core.api.result import Row
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Catalogue, Table
from fidara_core.data.unseen.notes import scope_notes
from fidara_core.data.unseen.sentences import say
from fidara_core.errors import MissingData
from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.functions.logic import day_span
from fidara_core.ir.periods import DAY, Span, move, period_bounds, span_words
from fidara_core.ir.plan import Arg, Condition, Expression, Measure, Plan, Step
from fidara_core.text.phrases import listed, many

_BY_PERIOD = re.compile(r"(?<![a-z])(budget|target|quota|forecast|goal|plan)s?(?![a-z])| (month|period)$")


@dataclass(frozen=True)
class Aligned:
    """A plan whose sides cover the same months. If it measures `only_budget`, none of its periods is still running."""

    plan: Plan
    notes: list[str] = field(default_factory=list)
    only_budget: bool = False


async def align_with_budget(
    plan: Plan,
    read: Collection[str],
    access: Access,
    rows_of: Callable[[Plan], Awaitable[tuple[list[Row], bool]]],
    today: date,
    locale: str,
) -> Aligned:
    """`read` names the tables that the plan reads. Only one that looks like a budget costs a query."""
    catalogue = access.catalogue
    table = next((t for name in sorted(read) if _may_be_budget(t := catalogue.tables[name])), None)
    if table is None or plan.verbatim:
        return Aligned(plan)
    measured = [(step, _table_of(m, step, catalogue)) for step in plan.steps for m in step.measures]
    own = [step for step, name in measured if name == table.name]
    others = [step for step, name in measured if name != table.name and name in catalogue.tables]
    lines, complete = await rows_of(_dates_in(table)) if own else ([], True)
    if not (covered := _covered(lines, complete)):
        return Aligned(plan)

    dated = {step.name: _date_of(step, catalogue, today) for step in plan.steps}
    compares = any(dated[step.name] for step in others)
    against = compares and _sets_against(plan)
    spans = [_filtered_span(step, catalogue, today) for step in own]
    shifts = any(FUNCTIONS[e.fn].kind == "period" for step in own for e in step.derive if e.fn in FUNCTIONS)
    span = spans[0] if len(set(spans)) == 1 else Span()
    first, end = covered[0][0], covered[-1][1]
    if compares:
        span = Span(span.start, span.end or max(end, today + DAY))
    else:
        start = span.start and (move(span.start, "year", -1) if shifts else span.start)
        span = Span(start or first.replace(month=1, day=1), span.end or date((end - DAY).year + 1, 1, 1))
    holes = [Span(None, first), *(Span(a[1], b[0]) for a, b in pairwise(covered)), Span(end, None)]
    gaps = [gap for hole in holes if (gap := hole & span).end and (gap.start or date.min) < gap.end]

    seen = "seen_" if scope_notes(access, [table.name], locale) else ""
    notes = []
    if gaps:
        periods = listed(
            [
                span_words(g, locale) if g.start else say("time_until", locale, until=span_words(g, locale))
                for g in gaps
            ],
            locale,
        )
        notes.append(say(f"no_{seen}budget", locale, rows=many(table.label, locale), periods=periods))
        if against and gaps == [span]:
            raise MissingData(f"{notes[0]} {say('nothing_to_compare', locale)}")
        if len(plan.steps) == 1 and compares and _is_by_month(own[0]):
            return Aligned(_with_blanks(plan, table, catalogue), notes)
        if against:
            whole = all(dated[step.name] for step in others)
            notes.append(say("like_for_like" if whole else "not_like_for_like", locale))
        elif compares or shifts:
            notes.append(say("not_like_for_like", locale))
    if against and (thin := _thin_periods(lines, covered, span)):
        periods = listed([span_words(each, locale) for each in thin], locale)
        said = say("thin_budget", locale, rows=many(table.label, locale), periods=periods)
        notes.append(f"{said} {say('not_like_for_like', locale)}")
    # A budget cannot be cut by the day, and part of a month's sales says nothing against all of its budget.
    for start, stop in covered if against else ():
        if any(day and start < day < stop for day in (spans[0].start, spans[0].end)):
            gaps.append(cut := Span(start, stop))
            said = say(
                "budget_is_whole", locale, rows=many(table.label, locale), period=span_words(cut, locale)
            )
            if cut & span == span:
                raise MissingData(f"{said} {say('nothing_to_compare', locale)}")
            notes.append(f"{said} {say('like_for_like', locale)}")
    last = min(end, span.end or end) - DAY
    if compares and last > today:
        notes.append(
            say(
                "budget_runs_on",
                locale,
                rows=many(table.label, locale),
                last=span_words(_month_of(last), locale),
            )
        )

    def aligned(step: Step) -> Step:
        # On the budget's own side this only keeps the months from being filled in as zeros.
        cuts = against if step in others else step in own and (_is_by_month(step) or not shifts)
        if not (gaps and cuts and (ref := dated[step.name])):
            return step
        return step.model_copy(update={"where": [*step.where, *_outside(ref, gaps)], "fill": None})

    return Aligned(plan.model_copy(update={"steps": list(map(aligned, plan.steps))}), notes, not others)


def _is_by_month(step: Step) -> bool:
    return any(each.fn == "start_of_month" and each.name in step.group for each in step.derive)


def _with_blanks(plan: Plan, table: Table, catalogue: Catalogue) -> Plan:
    """By month, every month keeps its actual figure. Where there is no budget, it and its variance are empty."""
    [step] = plan.steps
    shown = step.select or [*step.group, *(m.name for m in step.measures), *(e.name for e in step.derive)]
    measures, blanked = list(step.measures), []
    for place, measure in enumerate(measures):
        if _table_of(measure, step, catalogue) == table.name:
            measures[place] = measure.model_copy(update={"name": f"{measure.name} or zero"})
            label = measure.label or (catalogue.metrics[measure.metric].label if measure.metric else None)
            args = [Arg(ref=measures[place].name), Arg(value=0)]
            blanked.append(Expression(name=measure.name, fn="null_if", args=args, label=label))
    changes = {"measures": measures, "derive": [*blanked, *step.derive], "select": list(dict.fromkeys(shown))}
    return plan.model_copy(update={"steps": [step.model_copy(update=changes)]})


def _may_be_budget(table: Table) -> bool:
    """A second date would be the end of a line's own span, and a balance is no amount for a period."""
    dates = [column.name for column in table.columns.values() if column.type == "date"]
    names = " ".join(
        [table.name, table.label, *table.synonyms]
    )  # an English label is a synonym in other languages
    return (
        dates == [table.primary_date]
        and not any(column.balance for column in table.columns.values())
        and bool(_BY_PERIOD.search(f"{names} {table.primary_date}".casefold()))
    )


def _sets_against(plan: Plan) -> bool:
    """Whether the plan works something out from two figures, or tests one against another."""
    figures = {measure.name for step in plan.steps for measure in step.measures}

    def count(*refs: str | None) -> int:
        return sum((ref or "").rpartition(".")[2] in figures for ref in refs)

    for step in plan.steps:
        for each in step.derive:
            if used := count(*(arg.ref for arg in each.args)):
                figures.add(each.name)
            if used > 1:
                return True
        if any(count(test.ref, *(arg.ref for arg in test.args)) > 1 for test in step.where):
            return True
    return False


def _table_of(measure: Measure, step: Step, catalogue: Catalogue) -> str:
    if metric := catalogue.metrics.get(measure.metric or ""):
        return metric.table
    alias = next((arg.ref or "" for arg in measure.args), "").partition(".")[0]
    name = next((join.table for join in step.join if join.as_ == alias), alias)
    return name if name in catalogue.tables else step.from_


def _dates_in(table: Table) -> Plan:
    refs = [f"{table.name}.{table.primary_date}"]
    step = {
        "name": "dates",
        "from": table.name,
        "group": refs,
        "measures": [{"name": "lines", "fn": "count"}],
    }
    return Plan.model_validate({"steps": [step]})


def _covered(rows: Sequence[Row], complete: bool) -> list[tuple[date, date]]:
    """Each period's start and end, in order. Empty unless the dates are the starts of months, quarters or years."""
    days = sorted(row[0] for row in rows if isinstance(row[0], date) and row[0].year < 9000)
    if not complete or len(days) < 2 or any(day.day != 1 for day in days):
        return []
    months = gcd(12, *((b.year - a.year) * 12 + b.month - a.month for a, b in pairwise(days)))
    return [(day, move(day, "month", months if months % 3 == 0 else 1)) for day in days]


def _thin_periods(lines: Sequence[Row], covered: list[tuple[date, date]], span: Span) -> list[Span]:
    """The periods with fewer lines than the rest of the span has, as when one region's budget is missing."""
    counts = {row[0]: int(str(row[1])) for row in lines}
    asked = [Span(*each) for each in covered if Span(*each) & span == Span(*each)]
    usual = median_high([counts[each.start] for each in asked] or [0])
    return [each for each in asked if counts[each.start] < usual]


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


def _filtered_span(step: Step, catalogue: Catalogue, today: date) -> Span:
    conditions = [*step.where, *(c for join in step.join for c in join.where)]
    conditions += [c for c in step.measures[0].where if all(c in m.where for m in step.measures)]
    return reduce(Span.__and__, filter(None, (_span_of(c, catalogue, today) for c in conditions)), Span())


def _date_of(step: Step, catalogue: Catalogue, today: date) -> str | None:
    """The date over which a step adds up: the one that it filters or groups by, or else its metric's own."""
    conditions = [*step.where, *(c for measure in step.measures for c in measure.where)]
    refs: list[str | None] = [c.ref for c in conditions if (s := _span_of(c, catalogue, today)) and s.start]
    periods = [e for e in step.derive if e.fn in FUNCTIONS and FUNCTIONS[e.fn].grain]
    refs += [each.args[0].ref for each in periods]
    metrics = filter(None, (catalogue.metrics.get(measure.metric or "") for measure in step.measures))
    refs += [metric.date for metric in metrics if metric.table == step.from_ and not step.as_]
    return next(filter(None, refs), None)


def _outside(ref: str, gaps: Sequence[Span]) -> Iterator[Condition]:
    for number, gap in enumerate(gaps):
        for op, day in (("lt", gap.start), ("gte", gap.end)):
            if day:
                yield Condition(
                    ref=ref, op=op, args=[Arg(value=day.isoformat())], any=f"outside gap {number}"
                )


def _month_of(day: date) -> Span:
    return Span(day.replace(day=1), move(day.replace(day=1), "month", 1))
