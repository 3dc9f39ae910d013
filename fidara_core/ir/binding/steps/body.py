"""Binds all of a step but its `order` and `limit`."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.derive.resolver import Resolver
from fidara_core.ir.binding.groups.group_resolver import GroupResolver
from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.binding.groups.passes import grouped_relation, timeline_to_fill
from fidara_core.ir.binding.groups.timelines import Timeline, add_period_start, timelines_of
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Shift
from fidara_core.ir.binding.model.values import Amount, Value, Violation
from fidara_core.ir.binding.model.violations import assert_none, by_message
from fidara_core.ir.binding.rows.joins import bind_rows
from fidara_core.ir.binding.sources.earlier_steps import Environment, StepSource
from fidara_core.ir.binding.steps.columns import choose_columns
from fidara_core.ir.binding.steps.sets import Projection, combined, distinct
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Call, Expr, Field, Over, field_for
from fidara_core.ir.functions.aggregates import ANY
from fidara_core.ir.functions.logic import any_of
from fidara_core.ir.functions.numbers import DIVIDE_EXACTLY
from fidara_core.ir.lookup import choices
from fidara_core.ir.plan import Expression, Step
from fidara_core.ir.references import picks_lowest
from fidara_core.ir.relations import Joined, Relation, Select

LONGEST_WORDS = 80


class StepBody:
    """A bound step without its order and limit: its rows, its groups and its columns.

    `columns` are what later steps see, and `refs` gives each one's ref within this step. The step is `merged` if it
    has `distinct` or `combine`. It `drops_rows` if it has a limit, or a condition on a measure or a window.
    """

    def __init__(self, env: Environment, step: Step, *, last: bool) -> None:
        self.env, self.step, self.context = env, step, env.binder.context
        self.layers, self.defines = WindowLayers(), dict[Field, Expr]()
        self.last = last
        self.values_of_steps: dict[tuple[str, Shift | None], StepSource] = {}
        # The violations that this step checks itself. Others travel with a column to the step that uses it.
        self.violations: list[Violation] = []
        self.grouping: Grouping | None = None
        self.quotients: dict[Expr, tuple[Field, Field]] = {}
        self.merged = step.distinct or bool(step.combine)
        self.grain = Grain(step.name, Field(INTEGER), (Field(INTEGER),))
        self.resolver = self._bind_groups() if step.group or step.measures else self._bind_rows()
        self.grouped = self.grouping is not None
        self.limited = step.limit is not None or bool(step.offset)
        self.drops_rows = bool(self.predicates) or self.limited
        # If so, a group that this step lacks had no rows, and its sums and counts are zero.
        self.has_every_group = self.grouped and not (self.drops_rows or self.merged)
        self.timelines: list[Timeline] = timelines_of(self.grouping) if self.grouping else []
        self.fill = self._timeline_to_fill()

        chosen = choose_columns(self.resolver, self.rows, self.grouping, last=last, merged=self.merged)
        self.refs = {name: ref for name, (ref, _) in chosen.items()}
        self.shown = {name: value for name, (_, value) in chosen.items()}
        self.table = Projection(
            {name: self.project(value) for name, value in self.shown.items()}, self._projected
        )
        if step.distinct:
            self.table = distinct(self.table, self.grain)
        for combine in step.combine:
            self.table = combined(env.binder, combine.op, self.table, self._operand(combine.step), self.grain)
        self.columns = self.table.columns
        self.one_row = self._has_one_row()
        self._link_grains()

    def _timeline_to_fill(self) -> Timeline | None:
        if self.step.fill is None:
            lacks_periods = self.step.name in self.env.binder.facts.filled or self._ranks_empty_periods()
            return self.timelines[0] if lacks_periods and not self.env.shift else None
        if not self.grouping:
            raise PlanError("`fill` belongs in the step that does the grouping.")
        return timeline_to_fill(self.grouping, self.timelines, self.step.fill)

    def _ranks_empty_periods(self) -> bool:
        """Whether this step's lowest periods are picked. The month with the fewest orders may be one that has none."""
        if (
            not self.grouping
            or len(self.timelines) != 1
            or self.context.verbatim
            or self.grouping.snapshots()
        ):
            return False
        series = self.timelines[0].series
        # Every customer on every day would be a grid of zeros.
        fits = series.fillable and not (series.others and series.unit == "day")
        figures = [measure.name for measure in self.step.measures]
        readers = [later for later in self.env.binder.plan.steps if later.from_ == self.step.name]
        read_low = bool(readers) and all(picks_lowest(later, figures) for later in readers)
        return fits and (read_low or picks_lowest(self.step, figures))

    def _bind_rows(self) -> Resolver:
        self.rows = bind_rows(self.env, self.step, self.layers)
        self.rows.restrict(self.step.where)
        self.predicates = [predicate for predicate in self.rows.predicates if predicate.layer]
        return self.rows.resolver

    def _bind_groups(self) -> Resolver:
        self.env.binder.aggregates |= bool(self.step.measures)
        before, after = split_conditions(self.step)
        self.grouping = Grouping(self.env, self.step, before)
        self.rows = self.grouping.main.rows
        if not self.context.verbatim:
            self.grouping.keep_namesakes_apart()
            add_period_start(self.grouping)
        resolver = GroupResolver(self.grouping, self.layers, self.values_of_steps)
        # Measures come first, since one may add a unit key, and windows must be partitioned by that too.
        for measure in self.step.measures:
            resolver.plain(measure.name)
        self.predicates = bind_conditions(resolver, after)
        return resolver

    def _operand(self, name: str) -> Projection:
        if name not in self.env.earlier:
            raise PlanError(
                f"`combine` takes an earlier step, and {name!r} is none. Earlier steps: {choices(self.env.earlier)}."
            )
        other = self.env.bind(self.env.earlier[name], self.env.shift, None)
        return Projection(other.columns, other.relation)

    def _has_one_row(self) -> bool:
        source = self.rows.first
        first_only = self.step.limit == 1 and self.step.name not in self.env.binder.facts.tied
        if self.step.combine or self.grouping:
            return first_only or not (self.step.combine or (self.grouping and self.grouping.keys))
        alone = isinstance(source, StepSource) and source.step.one_row and len(self.rows.sources) == 1
        return alone or first_only

    def refuse_if_any(self, violations: Sequence[Violation]) -> None:
        """Has the result refused if a row has one of these. The last step flags them in a column, to save a query."""
        if self.last and not self.merged:
            self.violations += violations
        else:
            assert_none(self.env.binder, violations, self._before_having)

    def inner_grains(self) -> list[Grain]:
        """The grains of its own sources, unless grouping or merging has left no such rows to count."""
        return [] if self.merged or self.grouping else self.rows.grains()

    def _link_grains(self) -> None:
        inner = self.inner_grains()
        for grain in inner:
            grain.determinants.append(frozenset({self.grain}))
        if inner:
            self.grain.determinants.append(frozenset(inner))
        if self.one_row:
            self.grain.determinants.append(frozenset())
        if self.grouping and self.grouping.keys and not self.merged:
            keys = self.grouping.keys
            self.grain.identity = tuple(key.field for key in keys)
            self.grain.keys = [frozenset(key.field for key in keys if not key.implied)]

    def project(self, value: Value) -> Value:
        """Makes the value a column of this step, so that it is null where an outer join finds no row of the step."""
        own = self.grouping or value.layer or not value.grains
        value = value.actual_date()
        if self.last and not self.context.verbatim:
            value = value.zero_if_unmatched()
        checked_here = value.violations if own or self.merged else ()
        self.refuse_if_any(checked_here)
        given = replace(
            value,
            expr=self._column(value.expr),
            words=self._words_for_later_steps(value),
            grains=frozenset({self.grain}) if own else value.grains,
            amount=self._with_base_column(value.amount),
            kind=value.column_kind,
            violations=() if checked_here else value.violations,
            layer=0,
            selections=(),
        )
        if isinstance(value.expr, Call) and value.expr.sql is DIVIDE_EXACTLY:
            top, bottom = map(self._column, value.expr.args)
            self.quotients[given.expr] = top, bottom
        return given

    def _words_for_later_steps(self, value: Value) -> str:
        """A figure that the planner only named, as "n" or "billed", goes by what it is, unless that is too long."""
        labels = {each.label for each in self.step.measures} | {each.label for each in self.step.derive}
        is_unlabelled = value.role == "measure" and value.label not in labels and not self.last
        return (
            value.words if is_unlabelled and len(value.words) <= LONGEST_WORDS else words.lowered(value.label)
        )

    def _with_base_column(self, amount: Amount) -> Amount:
        base = amount.base
        return amount._replace(base=replace(base, expr=self._column(base.expr))) if base else amount

    def _column(self, expr: Expr) -> Field:
        if isinstance(expr, Field):
            return expr
        field = field_for(expr)
        self.defines[field] = expr
        return field

    def can_project(self, name: str) -> bool:
        """A later step may use any name that this one defines, shown or not."""
        return not self.merged and name in self.step.own_names

    def project_more(self, wanted: str | Expression) -> Value:
        if self.merged:
            raise PlanError(f"The step {self.step.name!r} merges its rows, so work this out before that.")
        return self.project(
            self.resolver.value(wanted) if isinstance(wanted, str) else self.resolver.derived(wanted)
        )

    def _before_having(self) -> Relation:
        """The rows or groups, before any condition on a measure or a window."""
        if not self.grouping:
            return self.rows.relation()
        relation = grouped_relation(self.grouping, self.fill)
        joins = tuple(Joined(source.relation(), (), "lookup") for source in self.values_of_steps.values())
        return Select(relation, joins=joins) if joins else relation

    def windowed(self) -> Relation:
        """The rows or groups with their windows, before any condition on a window."""
        relation = self._before_having()
        if self.violations:
            relation = Select(relation, self._violation_flags(among_all=self.drops_rows))
        relation = self.layers.shares.above(relation)
        early = self._or_violated(predicate for predicate in self.predicates if not predicate.layer)
        return self.layers.above(Select(relation, where=early) if early else relation)

    def _projected(self) -> Relation:
        late = self._or_violated(predicate for predicate in self.predicates if predicate.layer)
        return Select(self.windowed(), dict(self.defines), where=late)

    def _or_violated(self, predicates: Iterable[Value]) -> tuple[Expr, ...]:
        """The predicates, widened to keep flagged rows. Were those dropped, the violation would go unseen."""
        return tuple(
            any_of([predicate.expr, *self.violation_columns]) if self.violations else predicate.expr
            for predicate in predicates
        )

    @cached_property
    def violation_columns(self) -> dict[Field, str]:
        """Columns that are true in some row if the result is not to be trusted, each with the reason."""
        return {Field(BOOLEAN): message for message in by_message(self.violations)}

    def _violation_flags(self, *, among_all: bool) -> dict[Field, Expr]:
        predicates = zip(self.violation_columns, by_message(self.violations).values(), strict=True)
        return {
            field: replace(ANY(BOOLEAN, predicate), over=Over()) if among_all else predicate
            for field, predicate in predicates
        }
