"""Binding a whole step: its rows, its groups, its columns and their order."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from fidara_core.errors import PlanError
from fidara_core.ir.binding import columns, words
from fidara_core.ir.binding.binder import Binder, Shift
from fidara_core.ir.binding.conditions import bind_conditions
from fidara_core.ir.binding.earlier import note_unlike_spans
from fidara_core.ir.binding.gaps import by_message, gaps_of, guard
from fidara_core.ir.binding.grouping import Grouping
from fidara_core.ir.binding.groups import GroupScope
from fidara_core.ir.binding.ordering import ordering_of
from fidara_core.ir.binding.rows import Place, Rows
from fidara_core.ir.binding.scope import Scope
from fidara_core.ir.binding.sets import Table, combined, distinct
from fidara_core.ir.binding.sources import NUMBERED, StepSource
from fidara_core.ir.binding.stitching import grouped_relation, timeline_to_fill
from fidara_core.ir.binding.ties import cuts_of
from fidara_core.ir.binding.timelines import Timeline, add_period_start, timelines_of
from fidara_core.ir.binding.values import Gap, Grain, Value
from fidara_core.ir.binding.windows import Layers, dates_of
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Call, Expr, Field, Over, field_for, whole
from fidara_core.ir.functions.aggregates import ANY
from fidara_core.ir.functions.logic import any_of
from fidara_core.ir.functions.numbers import DIVIDE_EXACTLY
from fidara_core.ir.lookup import choices
from fidara_core.ir.plan import Expression, Step
from fidara_core.ir.relations import Joined, Relation, Select


def bind_step(
    binder: Binder, step: Step, shift: Shift | None = None, reader: Rows | None = None
) -> "BoundStep":
    position = next(index for index, other in enumerate(binder.plan.steps) if other is step)
    earlier = {other.name: other for other in binder.plan.steps[:position]}
    place = Place(binder, earlier, lambda *args: bind_step(binder, *args), shift, reader)
    try:
        return BoundStep(place, step, last=position == len(binder.plan.steps) - 1)
    except PlanError as error:
        raise (
            error if str(error).startswith("Step ") else type(error)(f"Step {step.name!r}: {error}")
        ) from None


class BoundStep:
    """`columns` are what later steps see. `refs` gives the ref that each column has within this step."""

    def __init__(self, place: Place, step: Step, *, last: bool) -> None:
        self.place, self.step, self.context = place, step, place.binder.context
        self.layers, self.defines = Layers(), dict[Field, Expr]()
        self.last = last
        self.values_of_steps: dict[tuple[str, Shift | None], StepSource] = {}
        # The gaps that this step's result rests on, as opposed to those that it hands on with a row's value.
        self.gaps: list[Gap] = []
        self.grouping: Grouping | None = None
        self.quotients: dict[Expr, tuple[Field, Field]] = {}
        self.merged = step.distinct or bool(step.combine)
        self.grain = Grain(step.name, Field(INTEGER), (Field(INTEGER),))
        self.scope = self._bind_groups() if step.group or step.measures else self._bind_rows()
        self.timelines: list[Timeline] = timelines_of(self.grouping) if self.grouping else []
        self.fill = self._timeline_to_fill()

        chosen = columns.chosen(self)
        self.refs = {name: ref for name, (ref, _) in chosen.items()}
        self.shown = {name: value for name, (_, value) in chosen.items()}
        self.table = Table({name: self.give(value) for name, value in self.shown.items()}, self._projected)
        if step.distinct:
            self.table = distinct(self.table, self.grain)
        for combine in step.combine:
            self.table = combined(
                place.binder, combine.op, self.table, self._operand(combine.step), self.grain
            )
        self.columns = self.table.columns
        self._link_grains()
        self.ordering = ordering_of(self)
        self._refuse_moving_a_limit()
        self.rest_on(gaps_of(self.tests))
        place.binder.readings.setdefault(step.name, columns.reading(self))
        if self.grouping:
            note_unlike_spans(self.grouping)
        if not place.shift:
            place.binder.cuts.setdefault(step.name, list(cuts_of(self)))

    def _timeline_to_fill(self) -> Timeline | None:
        if self.step.fill is None:
            has_gaps = self.step.name in self.place.binder.findings.filled and not self.place.shift
            return self.timelines[0] if has_gaps else None
        if not self.grouping:
            raise PlanError("`fill` belongs in the step that does the grouping.")
        return timeline_to_fill(self.grouping, self.timelines, self.step.fill)

    def _bind_rows(self) -> Scope:
        self.rows = Rows(self.place, self.step, self.layers)
        self.rows.restrict(self.step.where)
        self.tests = [test for test in self.rows.tests if test.layer]
        return self.rows.scope

    def _bind_groups(self) -> Scope:
        self.place.binder.aggregates |= bool(self.step.measures)
        before, after = columns.split_conditions(self.step)
        self.grouping = Grouping(self.place, self.step, before)
        self.rows = self.grouping.main.rows
        if not self.context.verbatim:
            self.grouping.keep_namesakes_apart()
            add_period_start(self.grouping)
        scope = GroupScope(self.grouping, self.layers, self.values_of_steps)
        # Measures first: one may add a key, and a window stays within every key.
        for measure in self.step.measures:
            scope.plain(measure.name)
        self.tests = bind_conditions(scope, after)
        return scope

    def _refuse_moving_a_limit(self) -> None:
        """This year's top customers would be set against last year's, who may be others."""
        shift = self.place.shift
        if shift and self.step.limit is not None and any(dates_of(t) & shift.dates for t in self.rows.tests):
            raise PlanError(
                "Its `limit` would pick other rows for the earlier period. "
                "Make the comparison in this step, before its order and limit."
            )

    def _operand(self, name: str) -> Table:
        if name not in self.place.earlier:
            raise PlanError(
                f"`combine` takes an earlier step, and {name!r} is none. Earlier steps: {choices(self.place.earlier)}."
            )
        other = self.place.bind(self.place.earlier[name], self.place.shift, None)
        return Table(other.columns, other.relation)

    @property
    def one_row(self) -> bool:
        source = self.rows.first
        first_only = self.step.limit == 1 and self.step.name not in self.place.binder.findings.tied
        if self.step.combine or self.grouping:
            return first_only or not (self.step.combine or (self.grouping and self.grouping.keys))
        alone = isinstance(source, StepSource) and source.step.one_row and len(self.rows.sources) == 1
        return alone or first_only

    @property
    def has_every_group(self) -> bool:
        """If so, a group that this step lacks had no rows."""
        return bool(self.grouping) and not (self.cuts or self.merged)

    @property
    def cuts(self) -> bool:
        return bool(self.tests) or self.limited

    @property
    def limited(self) -> bool:
        return self.step.limit is not None or bool(self.step.offset)

    def rest_on(self, gaps: Sequence[Gap]) -> None:
        """The last step tells of its gaps in a column of its result, which saves a query."""
        if self.last and not self.merged:
            self.gaps += gaps
        else:
            guard(self.place.binder, gaps, self._untested)

    def inner_grains(self) -> list[Grain]:
        """The tables whose rows are still there to be counted, because nothing merged them."""
        return [] if self.merged or self.grouping else self.rows.grains()

    def _link_grains(self) -> None:
        inner = self.inner_grains()
        for grain in inner:
            grain.fixed_by.append(frozenset({self.grain}))
        if inner:
            self.grain.fixed_by.append(frozenset(inner))
        if self.one_row:
            self.grain.fixed_by.append(frozenset())
        if self.grouping and self.grouping.keys and not self.merged:
            keys = self.grouping.keys
            self.grain.identity = tuple(key.field for key in keys)
            self.grain.keys = [frozenset(key.field for key in keys if not key.implied)]

    def give(self, value: Value) -> Value:
        """The value as a column, which is null wherever an outer join finds no row of this step."""
        own = self.grouping or value.layer or not value.grains
        value = value.actual_date()
        if self.last and not self.context.verbatim:
            value = value.zero_if_unmatched()
        checked_here = value.gaps if own or self.merged else ()
        self.rest_on(checked_here)
        given = replace(
            value,
            expr=self._column(value.expr),
            words=words.lowered(value.label),
            grains=frozenset({self.grain}) if own else value.grains,
            base=value.base and replace(value.base, expr=self._column(value.base.expr)),
            gaps=() if checked_here else value.gaps,
            layer=0,
            year_of=None,
            selections=(),
            limits=None,
            pins=None,
        )
        if isinstance(value.expr, Call) and value.expr.sql is DIVIDE_EXACTLY:
            top, bottom = map(self._column, value.expr.args)
            self.quotients[given.expr] = top, bottom
        return given

    def _column(self, expr: Expr) -> Field:
        if isinstance(expr, Field):
            return expr
        field = field_for(expr)
        self.defines[field] = expr
        return field

    def can_give(self, name: str) -> bool:
        """A later step may use any name that this one defines, shown or not."""
        return not self.merged and name in self.step.own_names

    def also_give(self, wanted: str | Expression) -> Value:
        if self.merged:
            raise PlanError(f"The step {self.step.name!r} merges its rows, so work this out before that.")
        return self.give(self.scope.value(wanted) if isinstance(wanted, str) else self.scope.derived(wanted))

    def _untested(self) -> Relation:
        """The rows or groups, before any test of a measure or a window."""
        if not self.grouping:
            return self.rows.relation()
        relation = grouped_relation(self.grouping, self.fill)
        joins = tuple(Joined(source.relation(), (), "lookup") for source in self.values_of_steps.values())
        return Select(relation, joins=joins) if joins else relation

    def windowed(self) -> Relation:
        """The rows or groups with their windows, before any test of a window."""
        relation = self._untested()
        if self.gaps:
            relation = Select(relation, self._gap_marks(among_all=self.cuts))
        relation = self.layers.shares.above(relation)
        early = self._or_a_gap(test for test in self.tests if not test.layer)
        return self.layers.above(Select(relation, where=early) if early else relation)

    def _projected(self) -> Relation:
        late = self._or_a_gap(test for test in self.tests if test.layer)
        return Select(self.windowed(), dict(self.defines), where=late)

    def _or_a_gap(self, tests: Iterable[Value]) -> tuple[Expr, ...]:
        """A result with a gap must have a row to say so."""
        return tuple(any_of([test.expr, *self.gap_columns]) if self.gaps else test.expr for test in tests)

    @cached_property
    def gap_columns(self) -> dict[Field, str]:
        """Columns that are true in some row if the result is not to be trusted, each with the reason."""
        return {Field(BOOLEAN): message for message in by_message(self.gaps)}

    def _gap_marks(self, *, among_all: bool) -> dict[Field, Expr]:
        tests = zip(self.gap_columns, by_message(self.gaps).values(), strict=True)
        return {
            field: replace(ANY(BOOLEAN, test), over=Over()) if among_all else test for field, test in tests
        }

    def relation(self) -> Select:
        relation = self.table.relation()
        if self.last or self.limited:
            relation = self.ordering.applied(relation, self.step)
        if self.last:
            assert isinstance(relation, Select)
            return relation
        marks: dict[Field, Expr] = {self.grain.present: whole(1)}
        if not self.grain.keys or self.merged:
            marks[self.grain.identity[0]] = NUMBERED
        return Select(relation, marks)
