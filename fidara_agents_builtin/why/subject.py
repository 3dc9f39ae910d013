"""From a plan, and perhaps one row of its result, to the one figure whose change is to be explained."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import cast

from fidara_agents_builtin.why.figure import Figure, take_apart
from fidara_agents_builtin.why.periods import period_from
from fidara_agents_builtin.why.wording import CannotExplain
from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import (
    Arg,
    Condition,
    Expression,
    Measure,
    Period,
    PeriodUnit,
    Plan,
    ResultColumn,
    Step,
    made_from_measures,
    needed_derives,
    refs_of,
)


@dataclass(frozen=True)
class Subject:
    """A figure with its filters. `step` gives it for all time, and periods apply to the ref `date`.

    `after`, `before` and `year_before` are what the plan says of periods. `series` is its column of periods.
    """

    step: Step
    column: ResultColumn
    figure: Figure
    table: Table
    date: str
    after: Period | None
    before: Period | None
    year_before: bool
    series: ResultColumn | None

    def plan(
        self,
        periods: Sequence[Period],
        where: Iterable[Condition] = (),
        *,
        group: Sequence[str] = (),
        derive: Sequence[Expression] = (),
        measures: Sequence[Measure] = (),
        with_figure: bool = True,
    ) -> Plan:
        """The figure, with further `measures`, over the rows of any of these periods."""
        step, either = self.step, "periods" if len(periods) > 1 else None
        during = [Condition(ref=self.date, op="in_period", period=each, any=either) for each in periods]
        conditions = [*step.where, *during, *where]
        taken = {each.name: each for each in (*(step.measures if with_figure else ()), *measures)}
        known = {each.name: each for each in (*self.figure.derive, *derive)}
        tests = [*conditions, *(each for holder in (*taken.values(), *step.join) for each in holder.where)]
        refs = [*group, *(ref for each in (*tests, *taken.values()) for ref in refs_of(each))]
        refs += [side for join in step.join for on in join.on for side in (on.left, on.right)]
        refs += [self.column.ref or ""] if with_figure else []
        needed = needed_derives(step.model_copy(update={"derive": list(known.values())}), refs)
        changes = {
            "where": conditions,
            "group": list(group),
            "measures": list(taken.values()),
            "derive": needed,
        }
        return Plan(steps=[step.model_copy(update=changes)])


def subject_of(
    plan: Plan,
    columns: Sequence[ResultColumn],
    catalogue: Catalogue,
    name: str | None = None,
    row: Mapping[str, Arg] | None = None,
) -> Subject:
    """`name` is the figure's column, and `row` holds the keys of one group. Raises `CannotExplain`."""
    step, row = plan.steps[0], row or {}
    if len(plan.steps) > 1 or plan.verbatim or not step.measures:
        raise CannotExplain("no_parts")
    column = _figure_column(columns, name)
    used = {column.ref, *(ref for each in needed_derives(step, [column.ref or ""]) for ref in refs_of(each))}
    measures = [each for each in step.measures if each.name in used]
    if not measures:
        raise CannotExplain("no_parts")
    table = _table_of(measures[0], step, catalogue)
    series = next((each for each in columns if each.role == "time" and each.grain), None)
    made = next((each for each in step.derive if series and each.name == series.ref), None)
    if series and not (made and made.args[0].ref and (made.fn.startswith("start_of_") or made.fn == "year")):
        raise CannotExplain("no_period")

    # Two figures that differ only in their periods are the two sides.
    twins = [each for each in step.measures if _undated(each) == _undated(measures[0])]
    own = [each for twin in twins for each in twin.where if each.period]
    if any(each.period for measure in measures for each in measure.where) and len(used) > 1:
        raise CannotExplain("no_parts")
    grouped = made_from_measures(step)
    where = [each for each in step.where if not grouped.intersection(refs_of(each))]
    dated = own or [each for each in where if each.period]
    day = made.args[0].ref if made else dated[0].ref if dated else _date_of(measures[0], table, catalogue)
    on_day = own or [each for each in where if each.ref == day]
    if not day:
        raise CannotExplain("no_history")
    if not series and (len(on_day) > 1 + bool(own) or any(e.op != "in_period" or e.any for e in on_day)):
        raise CannotExplain("no_period")
    periods = [] if series else [each.period for each in on_day]
    if series and series.name in row:
        periods = [period_of_cell(row[series.name].value, series)]

    where = [each for each in where if each.ref != day]
    keys = [each for each in columns if each.name in row and each is not series and each.role != "measure"]
    where += [only(each.ref or each.name, row[each.name]) for each in keys]
    undated = [each.model_copy(update={"where": _undated(each).where}) for each in measures]
    bare = Step(name=step.name, from_=step.from_, as_=step.as_, join=step.join, lift=step.lift).model_copy(
        update={"derive": step.derive, "where": where, "measures": undated}
    )
    after, before = [*periods, None, None][:2]
    year_before = any(each.along and each.against == "last_year" for each in step.derive)
    figure = take_apart(bare, column.ref or "", catalogue)
    return Subject(bare, column, figure, table, day, after, before, year_before, series)


def only(ref: str, value: Arg) -> Condition:
    """The rows of one group."""
    return (
        Condition(ref=ref, op="is_null") if value.value is None else Condition(ref=ref, op="eq", args=[value])
    )


def period_of_cell(cell: object, column: ResultColumn) -> Period:
    try:
        start = date(cell, 1, 1) if isinstance(cell, int) else date.fromisoformat(str(cell)[:10])
    except ValueError:
        raise CannotExplain("no_period") from None
    return period_from(start, cast(PeriodUnit, column.grain))


def _figure_column(columns: Sequence[ResultColumn], name: str | None) -> ResultColumn:
    """A growth or a change stands for the figure that it is of."""
    figures = {each.name: each for each in columns if each.role == "measure"}
    column = figures.get(name) if name else next(iter(figures.values()), None)
    if column and column.compares:
        column = figures.get(column.of or "")
    if column is None:
        raise CannotExplain("no_parts")
    return column


def _undated(measure: Measure) -> Measure:
    where = [each for each in measure.where if not each.period]
    return measure.model_copy(update={"name": "", "label": None, "where": where})


def _table_of(measure: Measure, step: Step, catalogue: Catalogue) -> Table:
    metric = catalogue.metrics.get(measure.metric or "")
    named = [metric.table] if metric else [ref.partition(".")[0] for ref in refs_of(measure)]
    for name in (*named, step.from_):
        if name in catalogue.tables:
            return catalogue.tables[name]
    raise CannotExplain("no_parts")


def _date_of(measure: Measure, table: Table, catalogue: Catalogue) -> str | None:
    metric = catalogue.metrics.get(measure.metric or "")
    if metric and metric.date:
        return metric.date
    if not table.primary_date and table.part_of:
        table = catalogue.tables.get(table.part_of.table, table)
    return table.primary_date and f"{table.name}.{table.primary_date}"
