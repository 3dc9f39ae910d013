"""Binds `distinct` and the set operations. All are done by grouping, so they treat text and nulls as groups do."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import units
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Binder
from fidara_core.ir.binding.model.values import Rank, Snapshot, Unit, Value
from fidara_core.ir.binding.model.violations import assert_none, violations_of
from fidara_core.ir.expressions import BOOLEAN, INTEGER, TEXT, Expr, Field, Sql, dates_in, whole
from fidara_core.ir.functions.aggregates import MAX, MIN
from fidara_core.ir.functions.coercion import unify
from fidara_core.ir.relations import Branch, Relation, Select, Union

MIXED = Sql("{0:mixed}")
KEEPS = {
    "intersect": Sql("({0} = 0 AND {1} = 1)", predicate=True),
    "except": Sql("({0} = 0 AND {1} = 0)", predicate=True),
}


@dataclass(frozen=True)
class Projection:
    """A set of named columns, with a function that builds the rows that hold them."""

    columns: dict[str, Value]
    relation: Callable[[], Relation]


def distinct(table: Projection, grain: Grain) -> Projection:
    copies = {Field(value.expr.type, dates=value.dates): value.expr for value in table.columns.values()}
    grain.keys = [frozenset(copies)]
    return Projection(
        _moved(table, list(copies), grain),
        lambda: Select(Select(table.relation(), copies), group=tuple(copies)),
    )


def combined(binder: Binder, op: str, left: Projection, right: Projection, grain: Grain) -> Projection:
    if len(left.columns) != len(right.columns):
        raise PlanError(
            f"`combine` needs as many columns on each side, but has ({', '.join(left.columns)}) and "
            f"({', '.join(right.columns)}). List them with `select`."
        )
    pairs = [
        _agreeing(left, right, pair)
        for pair in zip(left.columns.values(), right.columns.values(), strict=True)
    ]
    context = binder.context
    for table, values in zip((left, right), zip(*pairs, strict=True), strict=True):
        assert_none(binder, violations_of(values), table.relation)
    sides = [
        [MIXED(TEXT, e) if e.type == TEXT else e for e in unify(context, [v.expr for v in pair])]
        for pair in pairs
    ]
    fields = tuple(Field(both[0].type, dates=dates_in(*both)) for both in sides)
    side, lowest, highest = Field(INTEGER), Field(INTEGER), Field(INTEGER)
    grain.keys = [] if op == "union_all" else [frozenset(fields)]

    def relation() -> Relation:
        branches = [
            Branch(t.relation(), (*(both[n] for both in sides), whole(n)))
            for n, t in enumerate((left, right))
        ]
        stacked = Union((*fields, side), tuple(branches))
        if op == "union_all":
            return stacked
        grouped = Select(stacked, {lowest: MIN(INTEGER, side), highest: MAX(INTEGER, side)}, group=fields)
        return Select(grouped, where=(KEEPS[op](BOOLEAN, lowest, highest),)) if op in KEEPS else grouped

    def shared(one: Value, other: Value) -> Value:
        same_column = one.origin and other.origin and one.origin.name == other.origin.name
        unit = one.unit or (other.unit if other.unit and not other.unit.varies else None)
        kind = one.kind if one.kind == other.kind or isinstance(one.kind, Rank) else None
        return replace(one.in_unit(unit), origin=one.origin if same_column else None, kind=kind)

    merged = {name: shared(*pair) for name, pair in zip(left.columns, pairs, strict=True)}
    return Projection(_moved(Projection(merged, relation), list(fields), grain), relation)


def _agreeing(left: Projection, right: Projection, pair: tuple[Value, Value]) -> list[Value]:
    """Amounts may keep their own units only where both sides bring them in the same column."""
    places = [_unit_place(table, value) for table, value in zip((left, right), pair, strict=True)]
    if all(value.amount.base for value in pair) or places[0] is None or places[0] != places[1]:
        return units.agreeing([units.in_base(value) for value in pair])
    return list(pair)


def _unit_place(table: Projection, value: Value) -> int | None:
    per_row = value.unit_column
    return next(
        (n for n, other in enumerate(table.columns.values()) if per_row and other.expr is per_row.expr), None
    )


def _moved_snapshot(snapshot: Snapshot | None, columns: dict[Expr, Field]) -> Snapshot | None:
    """A level stays a level if its date is among the columns. The text and key columns say what it is of."""
    if snapshot is None or snapshot.on not in columns:
        return None
    series = (field for expr, field in columns.items() if expr in snapshot.series or field.type == TEXT)
    return Snapshot(columns[snapshot.on], tuple(series), table=snapshot.table, sparse=snapshot.sparse)


def _moved(table: Projection, fields: list[Field], grain: Grain) -> dict[str, Value]:
    """The same columns in new fields. After a merge, the rows behind them can no longer be read."""
    columns = {value.expr: field for value, field in zip(table.columns.values(), fields, strict=True)}
    moved = [
        replace(
            value.detached(frozenset({grain})).in_unit(value.unit),
            expr=field,
            snapshot=_moved_snapshot(value.snapshot, columns),
            violations=(),
            unmoved=None,
        )
        for value, field in zip(table.columns.values(), fields, strict=True)
    ]
    for index, value in enumerate(table.columns.values()):
        if value.unit and value.unit.varies:
            place = _unit_place(table, value)
            moved[index] = moved[index].in_unit(Unit(per_row=None if place is None else moved[place]))
    return dict(zip(table.columns, moved, strict=True))
