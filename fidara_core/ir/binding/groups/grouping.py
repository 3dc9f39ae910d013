"""Binds a step's group keys, and keeps the sets of rows that its measures are taken over.

Here the customer's id is added as a key, so that two with one name stay apart, and blank names make one group.

Before:
    {from: orders, group: [customers.name], measures: [{name: orders, fn: count}]}

After:
    SELECT a, b, id ORDER BY a, id
      SELECT a, COUNT(*) AS b, id GROUP BY a, id
        SELECT CASE WHEN LENGTH(TRIM(name)) > 0 THEN name END AS a, id LOOKUP ON stored customer_id = stored id
          orders(stored customer_id)
          customers(id, name, stored id)
"""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.layers import WindowLayers
from fidara_core.ir.binding.model import units, words
from fidara_core.ir.binding.model.blanks import without_blanks
from fidara_core.ir.binding.model.grains import determined_by, keyed_by
from fidara_core.ir.binding.model.namesakes import identifying_columns, keys_of_names
from fidara_core.ir.binding.model.state import Shift
from fidara_core.ir.binding.model.values import Amount, Rank, Snapshot, Unit, Value
from fidara_core.ir.binding.model.violations import assert_none
from fidara_core.ir.binding.rows.joins import bind_rows
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.binding.sources.earlier_steps import Environment
from fidara_core.ir.expressions import Call, Const, Expr, Field, field_for
from fidara_core.ir.functions.coercion import convert
from fidara_core.ir.periods import Span
from fidara_core.ir.plan import Condition, Step


@dataclass(eq=False)
class Key:
    """A group key. `read` finds its value in any of the step's row sets.

    `ref` is None for a key that the binder added. An `implied` key splits no group, since the other keys decide it.
    """

    field: Field
    value: Value
    read: Callable[[Rows], Value]
    ref: str | None
    implied: bool = False


@dataclass(eq=False)
class Pass:
    """Aggregates that one GROUP BY can compute together. Rows of a group with the same `identity` count once.

    `wanted` has an entry for each measure: a predicate for the rows that its metric covers, or None for all rows.
    """

    identity: tuple[Expr, ...] | None
    snapshot: Snapshot | None
    wanted: list[Expr | None] = field(default_factory=list)
    inputs: dict[Field, Expr] = field(default_factory=dict)
    aggregates: dict[Field, Call] = field(default_factory=dict)


@dataclass(eq=False)
class RowSet:
    """One binding of a grouped step's rows: as written, from a metric's own table, or for another period."""

    rows: Rows
    keys: dict[Field, Value] = field(default_factory=dict)
    passes: dict[Hashable, Pass] = field(default_factory=dict)

    def pass_for(self, identity: tuple[Expr, ...] | None, snapshot: Snapshot | None) -> Pass:
        return self.passes.setdefault((identity, snapshot), Pass(identity, snapshot))

    def grouped_by(self) -> dict[Field, Expr]:
        """The keys' expressions. In the result, blank texts and nulls make one group.

        An earlier step keeps them apart, since it may be joined back to its rows on that text.
        """
        context = self.rows.context
        merges = not context.verbatim and self.rows.step.name == self.rows.binder.plan.steps[-1].name
        return {
            slot: (without_blanks(context, value) if merges and value.origin else value).expr
            for slot, value in self.keys.items()
        }


class Grouping:
    """The GROUP BY of one step: its keys, and its row sets, of which `main` is the one that the plan states."""

    def __init__(self, env: Environment, step: Step, conditions: Sequence[Condition]) -> None:
        self.env, self.step, self.conditions = env, step, conditions
        self.keys: list[Key] = []
        self.rowsets: dict[Hashable, RowSet] = {}
        # Aggregates that stand for zero in a group where they have no rows.
        self.counts: set[Field] = set()
        self.sums: set[Field] = set()
        # For an aggregate over an earlier period, the same one over the step's own.
        self.twins: dict[Field, Field] = {}
        # Windows that must see the periods before the filter, and the keys by which those periods are dropped later.
        self.openings = WindowLayers()
        self.compared_times: dict[Expr, None] = {}
        # For each key that numbers a period within its year, the key that holds that period's first day.
        self.starts: dict[Key, Key] = {}
        # The periods that single measures are limited to.
        self.measured_spans: dict[Span, None] = {}
        # The keys that are there to keep units apart.
        self.units: list[Value] = []
        self._key_by_expr: dict[Expr, Key] = {}
        self.main = self.rowset(None, None)
        for ref in dict.fromkeys(step.group):
            self.add_key(partial(_named, ref), ref)

    def rowset(
        self, name: Hashable, shift: Shift | None, make: Callable[[Environment], Rows] | None = None
    ) -> RowSet:
        if (name, shift) not in self.rowsets:
            if shift and self.env.shift:
                raise PlanError(
                    "A comparison with an earlier period cannot be made of another such comparison."
                )
            env = replace(self.env, shift=shift or self.env.shift)
            if make:
                rows = make(env)
            else:
                rows = bind_rows(env, self.step)
                rows.restrict(self.conditions)
            rowset = RowSet(rows)
            for key in self.keys:
                self._read_key(rowset, key)
            self.rowsets[name, shift] = rowset
        return self.rowsets[name, shift]

    def add_key(self, read: Callable[[Rows], Value], ref: str | None, *, identifying: bool = False) -> Key:
        named = read(self.main.rows)
        if known := self._key_by_expr.get(named.actual().expr):
            return known
        value = self._as_key(self.main.rows, named)
        slot = field_for(value.expr)
        timed = value.period or value.expr.type.temporal
        grouped = Value(
            slot,
            value.words,
            value.label,
            origin=value.origin,
            amount=Amount(self._unit_of_key(value)),
            kind=None if isinstance(value.kind, Rank) else value.column_kind,
            role="key" if identifying else "time" if timed else "dimension",
        )
        self._key_by_expr[named.actual().expr] = key = Key(slot, grouped, read, ref)
        self.keys.append(key)
        for rowset in self.rowsets.values():
            self._read_key(rowset, key)
        return key

    def _unit_of_key(self, value: Value) -> Unit | None:
        """100 euros and 100 dollars are two groups. A plan that was made from SQL keeps its own, with no unit."""
        if not (per_row := value.unit_column):
            return value.unit
        if self.main.rows.context.verbatim or not per_row.origin:
            return None
        return Unit(per_row=self.unit_key(self.main, per_row).value)

    def _as_key(self, rows: Rows, value: Value) -> Value:
        """Dates stay moved only in the step that compares periods. A step that it reads groups by the real ones."""
        value = units.in_base(value.actual_date() if rows.shift is self.env.shift else value)
        return value if rows.context.verbatim else value.or_zero()

    def _read_key(self, rowset: RowSet, key: Key) -> None:
        value = self._as_key(rowset.rows, key.read(rowset.rows))
        assert_none(rowset.rows.binder, value.violations, rowset.rows.relation)
        if value.expr.type != key.field.type:
            if value.expr.type.kind != key.field.type.kind:
                raise PlanError(
                    f"{key.value.words} is not of one type in all the tables that the measures read."
                )
            value = replace(value, expr=convert(rowset.rows.context, value.expr, key.field.type))
        rowset.keys[key.field] = value
        for source in rowset.rows.binder.sources:
            if source.grain in value.grains:
                source.grouped_by.update(
                    name for table, name in key.field.dates if table == source.table.name
                )

    def key_for(self, rowset: RowSet, expr: Expr) -> Key | None:
        return next((key for key in self.keys if rowset.keys[key.field].expr is expr), None)

    def key_of(self, ref: str) -> Key:
        """The key for a ref. A column that `group` does not list is added if it has only one value in each group."""
        value = self.main.rows.resolver.value(ref)
        if known := self._key_by_expr.get(value.actual().expr):
            return known
        grains, exprs = self.main.rows.grains(), {key.expr for key in self.main.keys.values()}
        if not value.grains <= determined_by(keyed_by(exprs, grains), grains):
            valid = ", ".join([*self.step.group, *(measure.name for measure in self.step.measures)])
            raise PlanError(f"{ref!r} has many values in a group. Add it to `group`, or use one of: {valid}.")
        key = self.add_key(partial(_named, ref), None)
        key.implied = True
        return key

    def unit_key(self, rowset: RowSet, per_row: Value) -> Key:
        """The key that keeps amounts of different units apart."""
        assert per_row.origin
        alias, column = per_row.origin.source.alias, per_row.origin.column.name

        def read(rows: Rows) -> Value:
            if rows is rowset.rows:
                return per_row
            found = rows.first_column(column, f"{alias}.{column}")
            return found or replace(per_row, expr=Const(None, per_row.expr.type))

        key = self.add_key(read, None)
        if rowset.keys[key.field].expr is not per_row.expr:
            raise PlanError(f"Add {alias}.{column} to `group`: amounts in different units cannot be added.")
        self.units.append(key.value)
        self.env.binder.notes[words.say("kept_apart", unit=per_row.words)] = None
        return key

    def keep_namesakes_apart(self) -> None:
        """Two records with one name are two groups, unless the point is to count the records of each name."""
        rows = self.main.rows
        named = [
            (ref, rows.resolver.value(ref)) for key in self.keys if key.ref for ref in self._parts(key.ref)
        ]
        for index, _ in enumerate(self._carried_keys(rows)):
            self.add_key(partial(self._carried_key, index), None, identifying=True)
        for ref, value in named:
            if not (origin := value.direct_origin):
                continue
            source, table = origin.source, origin.source.table
            grouped = {
                other.origin.column.name
                for _, other in named
                if other.origin and other.origin.source is source
            }
            if not (origin.column.name in table.name_columns and grouped.issuperset(table.name_columns)):
                continue
            if not self._only_counts(source.alias):
                for name in identifying_columns(rows.binder.catalogue, table):
                    self.add_key(partial(_sibling, ref, name), None, identifying=True)

    def _carried_keys(self, rows: Rows) -> list[Value]:
        """The record keys that an earlier step added beside the names which this step groups by again."""
        names = [rows.resolver.value(ref) for ref in self.step.group]
        carried = [name for name in names if name.origin and not name.direct_origin]
        return keys_of_names(rows.binder.catalogue, carried, rows.columns_of_steps)

    def _carried_key(self, index: int, rows: Rows) -> Value:
        return self._carried_keys(rows)[index]

    def _parts(self, ref: str) -> list[str]:
        """The refs that a key shows in full: its own, or those that it concatenates."""
        derived = self.main.rows.resolver.derives.get(ref)
        return [arg.ref for arg in derived.args if arg.ref] if derived and derived.fn == "concat" else [ref]

    def _only_counts(self, alias: str) -> bool:
        def counts_own_rows(fn: str | None, refs: list[str]) -> bool:
            own = all(ref.partition(".")[0].casefold() == alias.casefold() for ref in refs)
            return (
                fn in ("count", "count_distinct")
                and own
                and (bool(refs) or alias == self.main.rows.first.alias)
            )

        return all(counts_own_rows(m.fn, [arg.ref or "" for arg in m.args]) for m in self.step.measures)

    def snapshots(self) -> list[Snapshot]:
        return [
            pass_.snapshot
            for rowset in self.rowsets.values()
            for pass_ in rowset.passes.values()
            if pass_.snapshot
        ]


def _named(ref: str, rows: Rows) -> Value:
    return rows.resolver.value(ref)


def _sibling(ref: str, column: str, rows: Rows) -> Value:
    """Another column of the record that a key is read from."""
    origin = rows.resolver.value(ref).origin
    assert origin
    return origin.sibling(column)
