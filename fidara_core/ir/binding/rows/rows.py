"""A step's rows before any grouping: its FROM and WHERE, and how a ref finds its column there."""

from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from dataclasses import replace

from fidara_core.catalogue.model import Column, Filter
from fidara_core.errors import NotInCatalogue, PlanError
from fidara_core.ir.binding.derive.dispatch import DerivingResolver
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import Grain, repeated
from fidara_core.ir.binding.model.state import Dates, Shift, StepUse
from fidara_core.ir.binding.model.values import DateRange, Pinned, Unit, Value
from fidara_core.ir.binding.model.violations import assert_none, violations_of
from fidara_core.ir.binding.rows.computed import computed_value, filter_value
from fidara_core.ir.binding.rows.formulas import splits
from fidara_core.ir.binding.rows.joined import BoundJoin, joined
from fidara_core.ir.binding.sources.defaults import read_lifts
from fidara_core.ir.binding.sources.earlier_steps import EarlierStep, Environment, StepSource
from fidara_core.ir.binding.sources.paths import Path, reach
from fidara_core.ir.binding.sources.tables import Source, TableSource
from fidara_core.ir.expressions import Expr, fields_of
from fidara_core.ir.functions import Function
from fidara_core.ir.functions.logic import negated, within
from fidara_core.ir.lookup import choices, find_table, spelt
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import Condition, Expression, Join, Step
from fidara_core.ir.relations import Relation
from fidara_core.text.phrases import capitalised

# Gives the column that stands for a ref, when a step is bound again from a metric's own table.
Translate = Callable[["Rows", str], Value]


class Rows(StepUse):
    """The joined and filtered rows of one use of a step. `bind_rows` makes one."""

    def __init__(
        self,
        env: Environment,
        step: Step,
        layers: WindowLayers | None = None,
        translate: Translate | None = None,
    ) -> None:
        super().__init__(env.binder, step, env.shift, env.reader)
        self.env, self.translate = env, translate
        self.lifts = read_lifts(self.binder.catalogue, step.lift)
        self.sources: dict[str, Source] = {}
        self.joins: list[BoundJoin] = []
        # Each of the step's joins, with the declared keys that it follows, if it does.
        self.followed: list[tuple[Join, Path | None]] = []
        self.only_tested: list[Source] = []
        self.predicates: list[Value] = []
        # The predicates in the joins' own `where`, each with its join's kind, and the dates that each join compares.
        self.join_predicates: list[tuple[str, Value]] = []
        self.linked_dates: list[Dates] = []
        # The grains that something has been read from.
        self.read: set[Grain] = set()
        self.spans: list[DateRange] = []
        # The dates that put a row in a period, by their unmoved expression.
        self.dated: dict[Expr, Value] = {}
        self.binder.rows.append(self)
        self.pinned: dict[Expr, str] = {}
        self._values_of_steps: dict[tuple[str, Shift | None], StepSource] = {}
        self.first = self.add_source(step.from_, step.as_)
        self.first.is_first = True
        self.resolver = RowResolver(self, step.derive, layers)

    def add_source(self, name: str, alias: str | None) -> Source:
        source: Source
        if step := self.env.earlier.get(name):
            source = StepSource(self, self.env.bind(step, self.shift, self), alias or name)
        else:
            try:
                source = TableSource(self, find_table(self.binder.catalogue, name), alias)
            except NotInCatalogue as error:
                raise NotInCatalogue(f"{error} Earlier steps: {choices(self.env.earlier)}.") from None
        if source.alias in self.sources:
            raise PlanError(f"{source.alias!r} is read twice. Give one of them another name with `as`.")
        self.sources[source.alias] = source
        return source

    def resolver_from(self, home: Source) -> "RowResolver":
        """A resolver that looks for a name with no table in `home` first."""
        return RowResolver(self, self.step.derive, home=home)

    def computed(self, source: TableSource, defined: Column | Filter) -> Value:
        if isinstance(defined, Filter):
            return filter_value(self.env, source, defined)
        return computed_value(self.env, source, defined)

    def grains(self) -> list[Grain]:
        heads = [self.first, *(join.source for join in self.joins if join.source)]
        return [grain for source in heads for grain in source.grains()]

    def restrict(self, conditions: Sequence[Condition]) -> None:
        history = self.shift if self.shift and self.shift.kind == "history" else None
        # Equalities first, since one that fixes a currency settles what a threshold is in.
        equalities = [c for c in conditions if c.op in ("eq", "in") and not c.any]
        for batch in (equalities, [c for c in conditions if c.op not in ("eq", "in") or c.any]):
            for predicate in bind_conditions(self.resolver, batch):
                if history and picks_scattered_dates(predicate, history.dates):
                    continue
                self.predicates.append(self.record(predicate))
                self.spans += [predicate.date_range] if predicate.date_range else []
                self.pinned.update([predicate.kind] if isinstance(predicate.kind, Pinned) else [])
        doubtful = [each for each in self.predicates if each.violations and not each.layer]
        assert_none(self.binder, violations_of(doubtful), lambda: self.relation(without=doubtful))

    def earlier_steps(self) -> list[EarlierStep]:
        return [source.step for source in self.sources.values() if isinstance(source, StepSource)]

    def nested(self) -> list["Rows"]:
        """These rows, and those of each earlier step that they read and that does not group or merge its own."""
        inner = [rows_of(step.rows) for step in self.earlier_steps() if step.inner_grains()]
        return [self, *(each for rows in inner for each in rows.nested())]

    def columns_of_steps(self) -> list[Value]:
        return [value for step in self.earlier_steps() for value in step.columns.values()]

    def in_joins(self, kinds: Container[str] = ("inner", "left", "cross")) -> list[Value]:
        return [predicate for kind, predicate in self.join_predicates if kind in kinds]

    def all_predicates(self, joins: Container[str] = ("inner", "cross")) -> list[Value]:
        """The predicates here and in the nested rows, with those in the `where` of these kinds of join."""
        return [
            predicate for rows in self.nested() for predicate in (*rows.predicates, *rows.in_joins(joins))
        ]

    def record(self, predicate: Value) -> Value:
        """Notes what a predicate selects, which may lift a default, and the date that it limits."""
        if predicate.date_range:
            self.note_date(predicate.date_range.date)
        for selection in predicate.selections:
            selection.source.selections.append(selection)
            for rows in {self, selection.source.rows}:
                rows.selections.append(selection)
        return predicate

    def spans_of(self, dates: Dates) -> list[Span]:
        """The spans of days that the step's `where` keeps any of these dates within."""
        return [span for date, span in self.spans if date.dates & dates]

    def note_date(self, date: Value) -> None:
        if date.grains and not (date.period or date.layer):
            self.dated[date.actual().expr] = date

    def own_dates(self) -> list[tuple[Expr, Value]]:
        """The dates that these rows hold. One in the `where` of a `has` join is known only inside that join."""
        inside = {grain for source in self.only_tested for grain in source.grains()}
        return [(expr, date) for expr, date in self.dated.items() if date.grains.isdisjoint(inside)]

    def column(self, ref: str, home: Source | None = None) -> Value:
        """`home` is the source that a bare name, or a parent table, is looked for from first."""
        for qualifier, name in splits(ref):
            if source := self.qualified(qualifier, home):
                if (found := source.find(name)) is None:
                    raise _missing(
                        source,
                        f"{qualifier} has no column {name!r}. Columns: {choices(source.known_names(), name)}.",
                    )
                return self._from(source, found)
        return self._bare(ref, home)

    def first_column(self, *refs: str) -> Value | None:
        """The column of the first of these refs that can be reached."""
        for ref in refs:
            with suppress(PlanError):
                return self.column(ref)
        return None

    def _from(self, source: Source, name: str) -> Value:
        value = source.value(name)
        if not isinstance(source, StepSource) or source not in self._values_of_steps.values():
            return self._told_apart(source, value)
        if value.expr.type.temporal or value.period:
            # A date from a one-row step bounds the later period, as a typed date would, so it is not moved.
            value = self._value_source(source.alias, None).value(name)
        return as_plain(value, source)

    def _told_apart(self, source: Source, value: Value) -> Value:
        """Where two joined steps have the same figure, each says what only its own step is limited to."""
        if not (isinstance(source, StepSource) and value.role == "measure"):
            return value
        others = [
            other.reading.limits
            for other in self.sources.values()
            if isinstance(other, StepSource)
            and other is not source
            and any(each.words == value.words for each in other.step.columns.values())
        ]
        own = [limit for limit in source.reading.limits if any(limit not in other for other in others)]
        spoken = words.with_asides(value.words, own)
        return replace(value, words=spoken, label=capitalised(spoken)) if own else value

    def _bare(self, ref: str, home: Source | None) -> Value:
        sources = list(dict.fromkeys(self.sources.values()))
        for candidates in ([home] if home else [], sources):
            holders = [(s, found) for s in candidates if (found := s.find(ref))]
            if len(holders) > 1:
                raise PlanError(
                    f"{ref!r} could be {' or '.join(f'{s.alias}.{name}' for s, name in holders)}. Say which."
                )
            if holders:
                return holders[0][0].value(holders[0][1])
        known = [
            *(expression.name for expression in self.step.derive),
            *(f"{alias}.{name}" for alias, s in self.sources.items() for name in s.known_names()),
        ]
        raise _missing(self.first, f"There is no {ref!r} here. Choose from: {choices(known, ref)}.")

    def qualified(self, name: str, home: Source | None = None) -> Source | None:
        """The source that a ref's first part names: one of the step's, a one-row step, or a parent table."""
        if found := spelt(self.sources, name):
            return self.sources[found]
        if name in self.env.earlier:
            return self._value_source(name, for_one_row(self.shift))
        table = spelt(self.binder.catalogue.tables, name)
        return reach(self.sources, self.binder.catalogue.tables[table], home) if table else None

    def _value_source(self, name: str, shift: Shift | None) -> StepSource:
        if (name, shift) not in self._values_of_steps:
            self._values_of_steps[name, shift] = source = self.one_row(name, shift)
            self.joins.append(BoundJoin("lookup", source.relation, ()))
        return self._values_of_steps[name, shift]

    def one_row(self, name: str, shift: Shift | None) -> StepSource:
        source = StepSource(self, self.env.bind(self.env.earlier[name], shift, None), name)
        if not source.step.one_row:
            raise PlanError(
                f"The step {name!r} can have many rows, so it must be joined. A `has` join adds no columns."
            )
        return source

    def relation(self, without: Sequence[Value] = ()) -> Relation:
        """The rows that pass every predicate, except those `without` and those that need a window."""
        predicates: list[Expr] = [
            predicate.expr
            for predicate in self.predicates
            if not predicate.layer and all(predicate is not t for t in without)
        ]
        if self.shift and self.shift.skipped:
            moved = (expr for expr, date in self.own_dates() if date.unmoved)
            predicates += [negated(within(self.context, expr, self.shift.skipped)) for expr in moved]
        return joined(self.first.relation(), self.joins, predicates)


class RowResolver(DerivingResolver):
    """The resolver for expressions over rows, where a plain ref is a column."""

    def __init__(
        self,
        rows: Rows,
        derives: Sequence[Expression],
        layers: WindowLayers | None = None,
        home: Source | None = None,
    ) -> None:
        super().__init__(rows, derives, layers)
        self.rows, self.home = rows, home

    def plain(self, ref: str) -> Value:
        rows = self.rows
        value = (
            rows.translate(rows, ref) if rows.translate and self.home is None else rows.column(ref, self.home)
        )
        rows.read |= value.grains
        per_row = value.unit_column
        if per_row and per_row.expr in rows.pinned:
            return value.in_unit(Unit(rows.pinned[per_row.expr]), value.amount.base)
        return value

    def call(self, function: Function, args: list[Value], unit: str | None = None) -> Value:
        value = super().call(function, args, unit)
        if function.grain:
            self.rows.note_date(args[0])
        return value

    def repeats(self, value: Value) -> bool:
        return bool(value.grains) and repeated(value.grains, self.rows.grains())

    def reads_dropped_groups(self) -> bool:
        source = self.rows.first
        return isinstance(source, StepSource) and source.step.grouped and source.step.drops_rows

    def keys(self) -> list[Value]:
        source = self.rows.first
        return [
            value for value in map(source.value, source.names()) if value.role in ("time", "dimension", "key")
        ]

    def across_periods(self, function: Function, expression: Expression) -> Value:
        """Passes the comparison to the earlier step that did the grouping, since only it can read another period."""
        source = self.rows.first
        if not isinstance(source, StepSource) or self.layers is None:
            raise PlanError(f"{function.name} takes a measure. Put it in a step that has measures.")

        def inner(ref: str) -> str:
            name = ref.removeprefix(f"{source.alias}.")
            return source.step.refs.get(name, name)

        args = [arg.model_copy(update={"ref": inner(arg.ref)}) if arg.ref else arg for arg in expression.args]
        along = expression.along and inner(expression.along)
        return source.step.project_more(expression.model_copy(update={"args": args, "along": along}))


def rows_of(use: StepUse) -> Rows:
    """The earlier stages hold a step's rows as a `StepUse`, and every one of those is a `Rows`."""
    assert isinstance(use, Rows)
    return use


def as_plain(value: Value, source: StepSource) -> Value:
    """A column of a one-row step, as a constant beside every row of the step that reads it."""
    # Unless it says where it is from, a figure's share of its own total would read "revenue as a share of revenue".
    reading, step = source.reading, source.step.step
    if step.group or not step.measures:
        spoken = words.with_asides(
            value.words, [words.say("read_from", source=reading.title), *reading.limits]
        )
    elif reading.limits:
        spoken = words.with_asides(value.words, reading.limits)
    else:
        spoken = words.say("overall", figure=value.words)
    return replace(value.actual().detached(frozenset()), origin=None, role="detail", words=spoken)


def for_one_row(shift: Shift | None) -> Shift | None:
    """The shift for a one-row step, such as a total, that is read beside shifted rows.

    It moves with them when two whole periods are compared. Otherwise it stays as the plan states it.
    """
    return shift if shift and shift.kind == "earlier" and not shift.stepwise else None


def picks_scattered_dates(predicate: Value, dates: Dates) -> bool:
    """Whether a predicate reads only these dates but is not one range of days, such as "on Mondays".

    Such a filter has no lower bound that could be dropped to read the history before it.
    """
    fields = [field for field in fields_of(predicate.expr) if not field.raw]
    return not predicate.date_range and bool(fields) and all(field.dates & dates for field in fields)


def _missing(source: Source, message: str) -> PlanError:
    return NotInCatalogue(message) if isinstance(source, TableSource) else PlanError(message)
