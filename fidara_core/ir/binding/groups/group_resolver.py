"""Resolves names after grouping: keys, measures, metrics, and the same figures for other periods."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from fidara_core.catalogue.model import Metric
from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.dispatch import DerivingResolver
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.derive.windows import coarsest_first
from fidara_core.ir.binding.groups import metrics
from fidara_core.ir.binding.groups.earlier_periods import comparison_date, earlier_period
from fidara_core.ir.binding.groups.grouping import Grouping, RowSet
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.binding.groups.measures import arguments, bind_measure
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import Dates, Shift
from fidara_core.ir.binding.model.values import (
    Amount,
    MeasureTraits,
    Snapshot,
    Unit,
    Value,
    exprs_of,
)
from fidara_core.ir.binding.model.violations import violations_of
from fidara_core.ir.binding.rows.rows import RowResolver, Rows, as_plain, for_one_row, picks_scattered_dates
from fidara_core.ir.binding.sources.defaults import lifts_any
from fidara_core.ir.binding.sources.earlier_steps import StepSource
from fidara_core.ir.expressions import Expr, Field, Over, Sort, fields_of
from fidara_core.ir.functions import FUNCTIONS, Function
from fidara_core.ir.functions.aggregates import total
from fidara_core.ir.functions.logic import all_of
from fidara_core.ir.functions.numbers import absolute, divide
from fidara_core.ir.plan import Arg, Condition, Expression, Measure


@dataclass(frozen=True)
class Filter:
    """A measure's conditions, with the metric that they come from, if any, since their refs are that metric's."""

    conditions: Sequence[Condition]
    metric: Metric | None


class GroupResolver(DerivingResolver):
    """The resolver for expressions over groups. Its names are the step's or, given a `metric`, that metric's.

    `filters` apply to each of its measures, and `moved` reads them for another period. If the metric is the
    denominator of a ratio, `holding` are the numerator's filters: rows that they ask for count here too, despite a
    default.
    """

    layers: WindowLayers

    def __init__(
        self,
        grouping: Grouping,
        layers: WindowLayers,
        values_of_steps: dict[tuple[str, Shift | None], StepSource],
        metric: Metric | None = None,
        filters: Sequence[Filter] = (),
        moved: Shift | None = None,
        holding: Sequence[Filter] = (),
    ) -> None:
        super().__init__(grouping.main.rows, (metric or grouping.step).derive, layers)
        self.grouping, self.values_of_steps = grouping, values_of_steps
        self.metric, self.filters, self.moved, self.holding = metric, filters, moved, holding
        self.from_sql |= metric is not None
        self.measures = {measure.name: measure for measure in (metric or grouping.step).measures}
        self._measured: dict[str, Value] = {}
        self._other_periods: dict[Shift, GroupResolver] = {}

    def keys(self) -> list[Value]:
        return [key.value for key in self.grouping.keys]

    def value(self, ref: str) -> Value:
        if self.metric is None and ref in self.step.group and ref not in self.measures:
            return self.grouping.key_of(ref).value
        return super().value(ref)

    def plain(self, ref: str) -> Value:
        if ref in self.measures:
            if ref not in self._measured:
                self._measured[ref] = self._measure(self.measures[ref])
            return self._measured[ref]
        rows = self.grouping.main.rows
        step, _, column = ref.partition(".")
        if step in rows.env.earlier and step not in rows.sources:
            read = step, for_one_row(self.moved or self.shift)
            if read not in self.values_of_steps:
                self.values_of_steps[read] = rows.one_row(*read)
            if found := self.values_of_steps[read].find(column):
                return as_plain(self.values_of_steps[read].value(found), self.values_of_steps[read])
        return self.grouping.key_of(ref).value

    def _measure(self, measure: Measure) -> Value:
        filters = [*self.filters, Filter(measure.where, self.metric)]
        earlier_snapshots = len(self.binder.snapshots)
        if measure.metric:
            metric = metrics.find_metric(self.binder.catalogue, measure.metric)
            parts = [part for part in self._divided_by(measure) if part.metric == measure.metric]
            value = self._metric(metric, filters, [Filter(part.where, self.metric) for part in parts])
            label = measure.label or metric.label
        else:
            value = self._aggregate(measure, filters)
            label = measure.label or words.heading(measure.name, value.words, measure.fn, is_measure=True)
        if self.metric and len(self.measures) > 1:
            # Within a metric, "invoices less credit notes" is not unknown just because there are no credit notes.
            value = value.or_zero()
        if not self.metric and (self.step.name, measure.name) in self.binder.facts.budgets:
            self.grouping.sums -= set(fields_of(value.expr))
            value = replace(value, measure=value.measure._replace(zero_if_empty=value.measure.is_count))
        if not (self.metric or self.moved):
            main = self.grouping.main
            tests = (*main.rows.predicates, *self._predicates(main, filters))
            conditions = tuple(dict.fromkeys(each.words for each in tests if each.words))
            value = replace(value, measure=value.measure._replace(conditions=conditions))
            for use in self.binder.snapshots[earlier_snapshots:]:
                use.label, use.conditions = label, conditions
        return replace(value, label=label)

    def _metric(self, metric: Metric, filters: Sequence[Filter], holding: Sequence[Filter]) -> Value:
        every = [*filters, Filter(metric.where, metric)]
        inner = GroupResolver(
            self.grouping, self.layers, self.values_of_steps, metric, every, self.moved, holding
        )
        value = inner.value(metric.result)
        own = [] if self.metric else self._predicates(self.grouping.main, filters[-1:])
        if metric.unit and not (value.unit and value.unit.varies):
            value = value.in_unit(Unit(metric.unit))
        probes = tuple(probe for each in inner._measured.values() for probe in each.measure.row_probes)
        return replace(
            value,
            measure=value.measure._replace(row_probes=probes),
            words=words.with_asides(words.lowered(metric.label), [each.words for each in own]),
            amount=value.amount._replace(percent=metric.percent or value.amount.percent),
        )

    def _aggregate(self, measure: Measure, filters: Sequence[Filter], private: object = None) -> Value:
        if self.metric:
            rowset = metrics.rowset_for(self.grouping, self.metric, self.moved, private)
        else:
            rowset = self.grouping.rowset(private, self.moved)
        args = arguments(self._row_resolver(rowset, self.metric), measure)
        predicates = self._predicates(rowset, filters)
        for date, span in (predicate.date_range for predicate in predicates if predicate.date_range):
            rowset.rows.note_date(date)
            self.grouping.measured_spans |= {} if rowset.rows.shift else {span: None}
        selecting = [*args, *predicates, *self._predicates(rowset, self.holding)]
        # A denominator must include its numerator's rows: a cancellation rate counts cancelled orders in both.
        for part in (part for part in self._divided_by(measure) if part.fn):
            selecting += arguments(self._row_resolver(rowset, self.metric), part)
            selecting += self._predicates(rowset, [Filter(part.where, self.metric)])
        if private:
            for value in selecting:
                rowset.rows.record(value)
        elif lifts_any([selection for value in selecting for selection in value.selections]):
            # It asks for rows that a default leaves out. It gets its own row set, so that other measures do not.
            return self._aggregate(measure, filters, private=object())
        about = self._groups_to_list(rowset, filters) if self.metric else None
        value = bind_measure(self.grouping, rowset, measure, args, predicates, about)
        beyond = () if self.metric else _beyond_default(rowset.rows, predicates)
        return replace(value, measure=value.measure._replace(beyond_default=beyond)) if beyond else value

    def _groups_to_list(self, rowset: RowSet, filters: Sequence[Filter]) -> Expr | None:
        """A metric's own conditions, to drop groups that it does not cover, such as suppliers in receivables.

        None where the step may be looking for just the groups that have nothing.
        """
        step = self.step
        seeks_none = split_conditions(step)[1] or (step.order and not step.order[0].desc and step.limit)
        if (
            step is not self.binder.plan.steps[-1]
            or seeks_none
            or all(key.role == "time" for key in self.keys())
        ):
            return None
        predicates = self._predicates(rowset, [entry for entry in filters if entry.metric])
        return all_of(exprs_of(predicates)) if predicates and not violations_of(predicates) else None

    def _divided_by(self, whole: Measure) -> list[Measure]:
        """The measures that are divided by this one, here or in the next step, and have all its conditions."""
        if len(self.measures) < 2:
            return []
        derives = list(self.derives.values())
        if self.metric is None:
            derives += [
                e for step in self.binder.plan.steps if step.from_ == self.step.name for e in step.derive
            ]

        def names_in(args: Sequence[Arg]) -> set[str]:
            names: set[str] = set()
            while more := {arg.ref.removeprefix(f"{self.step.name}.") for arg in args if arg.ref} - names:
                names |= more
                args = [arg for each in derives if each.name in more for arg in each.args]
            return names

        quotients = [e for e in derives if e.fn in ("divide", "ratio") and whole.name in names_in(e.args[1:])]
        above = names_in([arg for each in quotients for arg in each.args[:1]])
        return [
            part
            for part in self.measures.values()
            if part.name in above and part is not whole and all(each in part.where for each in whole.where)
        ]

    def _row_resolver(self, rowset: RowSet, metric: Metric | None) -> RowResolver:
        if metric is None:
            return rowset.rows.resolver
        root = rowset.rows.first
        at_home = root.grain.table and root.grain.table.name == metric.table
        resolver = RowResolver(
            rowset.rows, metric.derive, home=root if at_home else rowset.rows.qualified(metric.table)
        )
        resolver.from_sql = True
        return resolver

    def _predicates(self, rowset: RowSet, filters: Sequence[Filter]) -> list[Value]:
        return [
            predicate
            for entry in filters
            if entry.conditions
            for predicate in bind_conditions(self._row_resolver(rowset, entry.metric), entry.conditions)
        ]

    def across_periods(self, function: Function, expression: Expression) -> Value:
        ref = expression.args[0].ref if len(expression.args) == 1 else None
        if ref is None or not (figure := self.value(ref)).expr.type.numeric or figure.layer or self.moved:
            raise PlanError(
                f"{function.name} takes one argument: a measure, or something derived from measures."
            )
        along = comparison_date(self.grouping.main.rows, self.keys(), expression)
        dates = self._with_axis(along.dates)
        times = self._compare_by(dates)
        if function.name == "running_balance":
            return self._running_balance(figure, ref, dates, times)
        shift, against = earlier_period(self.grouping, expression, along, dates, times)
        earlier = self._at(shift, ref)
        if len(theirs := _fields(earlier)) == len(ours := _fields(figure)):
            self.grouping.twins.update(zip(theirs, ours, strict=True))
        value = earlier
        if function.name != "previous":
            value = self.call(FUNCTIONS["subtract"], [figure.or_zero(), earlier.or_zero()])
        if function.name == "growth":
            # Dividing by the absolute value makes a smaller loss count as growth.
            rate = divide(self.context, value.expr, absolute(self.context, earlier.expr))
            value = Value(rate, "", violations=value.violations, amount=Amount(percent=True))
        spoken = words.call_words(function.name, [words.lowered(figure.label)], against=against)
        level = figure.snapshot if function.name == "previous" else None
        traits = value.measure._replace(compares=function.name, of=ref, against=against)  # type: ignore[arg-type]
        return replace(value, words=spoken, role="measure", measure=traits, snapshot=level)

    def with_earlier_periods(self, ref: str, along: Value) -> tuple[Value, WindowLayers] | None:
        dates = self._with_axis(along.dates)
        starts = any(span.start for span in self.grouping.main.rows.spans_of(dates))
        if not starts or ref not in self.measures or self.moved or self.shift:
            return None
        self._compare_by(dates)
        return self._at(Shift("history", dates), ref), self.grouping.openings

    def _with_axis(self, dates: Dates) -> Dates:
        axis = metrics.time_axis(self.grouping)
        return dates | axis if dates & axis else dates

    def _compare_by(self, dates: Dates) -> list[Value]:
        """The keys made from these dates. They are noted, so that periods outside the step's own can be dropped."""
        times = [key for key in self.keys() if key.dates & dates]
        self.grouping.compared_times |= dict.fromkeys(key.expr for key in times)
        return times

    def _at(self, shift: Shift, ref: str) -> Value:
        if shift not in self._other_periods:
            self._other_periods[shift] = GroupResolver(
                self.grouping, self.layers, self.values_of_steps, moved=shift
            )
        return self._other_periods[shift].value(ref)

    def _running_balance(self, figure: Value, ref: str, dates: Dates, times: Sequence[Value]) -> Value:
        if not figure.measure.zero_if_empty or any(key.role == "time" for key in figure.measure.overlaps):
            raise PlanError(
                "running_balance takes a sum or a count of movements, each of which has one date."
            )
        if not times and any(
            picks_scattered_dates(predicate, dates) for predicate in self.grouping.main.rows.predicates
        ):
            raise PlanError("running_balance needs one last day. Filter its date by a single period.")
        expr, level = self._at(Shift("history", dates), ref).expr, None
        if times:
            order = [key.expr for key in coarsest_first(times)]
            others = tuple(key.expr for key in self.keys() if key.expr not in order)
            expr = self.grouping.openings.add(
                total(self.context, expr), Over(others, tuple(map(Sort, order))), 1
            )
            if len(order) == 1:
                level = Snapshot(order[0], others, sparse=bool(others) and not self.step.fill)
        spoken = words.call_words("running_balance", [words.lowered(figure.label)])
        traits = MeasureTraits(additive=not times)
        return Value(expr, spoken, role="measure", amount=Amount(figure.unit), measure=traits, snapshot=level)


def _fields(figure: Value) -> list[Field]:
    return fields_of(figure.expr, *(violation.predicate for violation in figure.violations))


def _beyond_default(rows: Rows, predicates: Sequence[Value]) -> tuple[tuple[str, bool], ...]:
    table = rows.first.grain.table
    if table is None or rows.context.verbatim or rows.lifts or not table.defaults:
        return ()
    if lifts_any(rows.selections_on(table)):
        return ((table.name, True),)
    narrowed = {selection.column for selection in rows.selections_on(table)}
    is_whole = not predicates and narrowed.isdisjoint(default.rule.column for default in table.defaults)
    return ((table.name, False),) if is_whole else ()
