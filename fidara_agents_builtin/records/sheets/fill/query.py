"""One query for all the rows and columns that a table fills. Code adds the keys, the groups and the periods."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from functools import partial

from fidara_agents_builtin.records.sheets.facts import Query
from fidara_agents_builtin.records.sheets.fill.cells import ALL_TIME
from fidara_agents_builtin.records.sheets.fill.periods import Periods, as_period
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan, Target
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Cell, Data, Invalid, PlanError, Result, Row, TooManyRows
from fidara_core.catalogue import Catalogue
from fidara_core.ir import (
    Arg,
    Condition,
    Expression,
    Measure,
    PeriodUnit,
    Plan,
    ResultColumn,
    Span,
    Step,
    find_table,
)

# Past these, the query groups by period instead of having a measure for each, and reads every key.
MOST_MEASURES = 60
MOST_LISTED_KEYS = 900
_UNITS: tuple[PeriodUnit, ...] = ("day", "week", "month", "quarter", "year", "fiscal_quarter", "fiscal_year")


@dataclass(frozen=True)
class Found:
    """The values of one target, by key and period. A key with more than one value is `torn`.

    `counts` says that they are counts. `is_whole` says whether the user can read all the rows behind a key's
    values.
    """

    values: Mapping[tuple[Row, Span], Cell]
    torn: Collection[Row]
    column: ResultColumn
    query: Query
    result: Result
    counts: bool
    is_whole: Callable[[Row], bool]


def table_of(target: Target, plan: FillPlan, catalogue: Catalogue) -> str:
    if target.metric:
        if target.metric not in catalogue.metrics:
            raise PlanError(f"There is no metric {target.metric!r}.")
        return catalogue.metrics[target.metric].table
    if not target.ref:
        raise PlanError("A target needs a `metric`, or a `ref` with or without a `fn`.")
    if not target.is_figure and not plan.keys:
        raise PlanError("A target with no `fn` needs `keys` that name its record.")
    own = target.ref if target.fn else plan.keys[0].ref
    return find_table(catalogue, target.table or own.partition(".")[0]).name


def date_of(target: Target, name: str, catalogue: Catalogue) -> str:
    """The ref that the target's periods apply to."""
    if stated := target.date or (target.metric and catalogue.metrics[target.metric].date):
        return stated
    table = catalogue.tables[name]
    while table.primary_date is None and table.part_of:
        table = catalogue.tables[table.part_of.table]
    if table.primary_date is None:
        raise PlanError(f"The table {name} has no date of its own. Give the target a `date`.")
    return f"{table.name}.{table.primary_date}"


@dataclass(frozen=True)
class FillQuery:
    """The query for one table's targets.

    `wanted` holds the periods that each target needs, by its place in the plan. With no `keys`, it reads every key.
    """

    plan: FillPlan
    table: str
    refs: Sequence[str]
    keys: Collection[Row] | None
    wanted: Mapping[int, Collection[Span]]
    periods: Periods
    data: Data
    locale: str

    async def run(self) -> dict[int, Found]:
        """Raises `Invalid` where the result may be cut, since a missing row would be filled as a zero."""
        unit = self._bucket() if sum(map(len, self.wanted.values())) > MOST_MEASURES else None
        slots = [
            (place, span)
            for place, spans in self.wanted.items()
            for span in (
                [None]
                if unit
                else sorted(spans, key=lambda span: (span.start or date.min, span.end or date.max))
            )
        ]
        plan = self._plan(slots, unit, listed=True)
        try:
            result = await self.data.run(plan)
        except TooManyRows:
            result = None
        if result is None or not result.complete:
            raise Invalid(say("fill_cut", self.locale))
        places = {column.ref: at for at, column in enumerate(result.columns)}
        starts = {span.start: span for spans in self.wanted.values() for span in spans}
        keys = [tuple(row[places[ref]] for ref in self.refs) for row in result.rows]
        found = {}
        for place in self.wanted:
            values: dict[tuple[Row, Span], Cell] = {}
            torn, units = set(), set()
            for number, (_, span) in ((n, slot) for n, slot in enumerate(slots) if slot[0] == place):
                at = places[self._name(number, place)]
                column = result.columns[at]
                unit_at = next(
                    (n for n, c in enumerate(result.columns) if c.name == column.unit_column), None
                )
                for key, row in zip(keys, result.rows, strict=True):
                    if row[at] is None or (self.keys is not None and key not in self.keys):
                        continue
                    if (own := span or starts.get(_day(row[places["period"]]))) is None:
                        continue
                    if values.setdefault((key, own), row[at]) != row[at]:
                        torn.add(key)
                    if unit_at is not None and result.columns[unit_at].ref not in self.refs and row[at]:
                        units.add(row[unit_at])
            if len(units) > 1 and self.plan.targets[place].is_figure:
                raise Invalid(say("fill_mixed_units", self.locale, units=", ".join(sorted(map(str, units)))))
            reading = self._reading(place, column)
            query = Query(reading=reading, plan=self._plan(slots, unit, listed=False).to_json())
            if len(units) == 1:
                column = column.model_copy(update={"unit": str(units.pop())})
            found[place] = Found(
                values,
                torn,
                column,
                query,
                result,
                str(self.plan.targets[place].fn).startswith("count"),
                partial(self._is_whole, result, column.name),
            )
        return found

    def _is_whole(self, result: Result, column: str, key: Row) -> bool:
        names = {each.ref: each.name for each in result.columns}
        return result.is_whole(column, {names[ref]: cell for ref, cell in zip(self.refs, key, strict=True)})

    def _reading(self, place: int, column: ResultColumn) -> str:
        """Of one cell, whose record and period are told beside it."""
        target = self.plan.targets[place]
        if not target.is_figure and not target.where:
            return say(
                "own_value",
                self.locale,
                column=column.label,
                table=self.data.catalogue.tables[self.table].label,
            )
        [step] = self._plan([(place, ALL_TIME)], None, listed=False).steps
        return self.data.check(Plan(steps=[step.model_copy(update={"group": []})])).reading

    def _name(self, number: int, place: int) -> str:
        target = self.plan.targets[place]
        return f"figure_{number}" if target.is_figure else str(target.ref)

    def _plan(
        self, slots: Sequence[tuple[int, Span | None]], unit: PeriodUnit | None, *, listed: bool
    ) -> Plan:
        targets = [self.plan.targets[place] for place, _ in slots]
        where = self._among_keys() if listed else []
        if not targets[0].is_figure:
            select = list(dict.fromkeys([*self.refs, *(str(target.ref) for target in targets)]))
            # The row names the record, so one that a default would leave out is wanted too.
            lift = self.data.catalogue.tables[self.table].lifts
            step = Step(
                name="fill",
                from_=self.table,
                where=[*where, *targets[0].where],
                select=select,
                distinct=True,
                lift=lift,
            )
            return Plan(steps=[step])
        measures = [
            Measure(
                name=self._name(number, place),
                metric=target.metric,
                fn=None if target.metric else target.fn,
                args=[] if target.metric else [Arg(ref=target.ref)],
                where=[*target.where, *self._during(target, span or ALL_TIME)],
            )
            for number, ((place, span), target) in enumerate(zip(slots, targets, strict=True))
        ]
        derive = []
        if unit:
            spans = [span for spans in self.wanted.values() for span in spans]
            whole = Span(
                min(span.start or date.min for span in spans), max(span.end or date.max for span in spans)
            )
            where += self._during(targets[0], whole)
            derive = [
                Expression(name="period", fn=f"start_of_{unit}", args=[Arg(ref=self._date(targets[0]))])
            ]
        group = [*self.refs, *(each.name for each in derive)]
        step = Step(
            name="fill",
            from_=self.table,
            derive=derive,
            where=where,
            group=group,
            measures=measures,
            lift=self.plan.lift,
        )
        return Plan(steps=[step])

    def _among_keys(self) -> list[Condition]:
        values: dict[str, set[Cell]] = defaultdict(set)
        for key in self.keys or ():
            for ref, cell in zip(self.refs, key, strict=True):
                values[ref].add(cell)
        if sum(map(len, values.values())) > MOST_LISTED_KEYS:
            return []
        return [
            Condition(ref=ref, op="in", args=[_stored(cell) for cell in sorted(cells, key=str)])
            for ref, cells in values.items()
        ]

    def _during(self, target: Target, span: Span) -> list[Condition]:
        return (
            []
            if span == ALL_TIME
            else [Condition(ref=self._date(target), op="in_period", period=as_period(span))]
        )

    def _date(self, target: Target) -> str:
        return date_of(target, self.table, self.data.catalogue)

    def _bucket(self) -> PeriodUnit:
        spans = {span for spans in self.wanted.values() for span in spans}
        days = [span.start or date.min for span in spans]
        if (
            ALL_TIME not in spans
            and len({self._date(self.plan.targets[place]) for place in self.wanted}) == 1
        ):
            for unit in _UNITS:
                if set(self.periods.of_dates(days, unit).values()) == spans:
                    return unit
        raise Invalid(say("fill_many_periods", self.locale, most=MOST_MEASURES))


def _stored(cell: Cell) -> Arg:
    return Arg(value=cell if isinstance(cell, str | int | float) else str(cell), from_rows=True)


def _day(cell: Cell) -> date | None:
    return cell.date() if isinstance(cell, datetime) else cell if isinstance(cell, date) else None
