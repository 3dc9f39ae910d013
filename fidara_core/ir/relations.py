"""The relations that a plan is bound to. None can refer to a column outside itself."""

from collections.abc import Callable, Iterable, Iterator, KeysView
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Literal

from fidara_core.catalogue.model import Column
from fidara_core.ir.expressions import Expr, Field, Sort, has_window


@dataclass(frozen=True)
class Read:
    """A table's column, in the form that expressions expect or, if `stored`, untouched."""

    column: Column
    stored: bool = False


@dataclass(eq=False)
class Scan:
    """All rows of one of the app's tables. The scope pass replaces it, and the printer refuses it."""

    table: str
    reads: dict[Field, Read] = field(default_factory=dict)
    defines: dict[Field, Expr] = field(default_factory=dict)


@dataclass(frozen=True)
class Joined:
    """One join. A `lookup` is a left join that matches one row at most, so it can go if nothing reads from it.

    An `anti` join keeps the rows that have no match. Only `on` may read its columns.
    """

    relation: "Relation"
    on: tuple[Expr, ...] = ()
    kind: Literal["inner", "left", "lookup", "anti"] = "left"


@dataclass(eq=False)
class Select:
    """One SELECT. It gives what it `defines` and, unless it groups, every column of its inputs too.

    With `group` (which may be empty), it gives those fields and its aggregates. Text keys group exactly,
    unless `collated`. No condition may be moved into a `fenced` one. A `fetched` one is run by the app,
    and its rows are handed to the local engine.
    """

    source: "Relation | None"
    defines: dict[Field, Expr] = field(default_factory=dict)
    joins: tuple[Joined, ...] = ()
    where: tuple[Expr, ...] = ()
    group: tuple[Field, ...] | None = None
    order: tuple[Sort, ...] = ()
    limit: int | None = None
    offset: int = 0
    collated: bool = False
    fenced: bool = False
    fetched: bool = False

    @property
    def inputs(self) -> list["Relation"]:
        return [self.source, *(join.relation for join in self.joins)] if self.source else []

    def predicates(self) -> list[Expr]:
        return [*self.where, *(predicate for join in self.joins for predicate in join.on)]

    def expressions(self) -> list[Expr]:
        return [
            *self.defines.values(),
            *self.predicates(),
            *(self.group or ()),
            *(sort.by for sort in self.order),
        ]


@dataclass(frozen=True)
class Branch:
    """One side of a union: a relation, and what it gives for each of the fields."""

    relation: "Relation | None"
    values: tuple[Expr, ...]


@dataclass(eq=False)
class Union:
    """The rows of all branches, repeats kept."""

    fields: tuple[Field, ...]
    branches: tuple[Branch, ...]


@dataclass(eq=False)
class Descendants:
    """The keys that `start` gives, and the `child` of each row of `edges` whose `parent` is among them."""

    key: Field
    start: Branch
    edges: "Relation"
    child: Field
    parent: Field


@dataclass(eq=False)
class Leaf:
    """A relation that the emitter supplies in place of a scan."""

    fields: tuple[Field, ...]


Relation = Scan | Select | Union | Descendants | Leaf


def outputs(relation: Relation) -> KeysView[Field]:
    """As a set, but in a steady order, so that one plan always gives the same SQL."""
    given: Iterable[Field]
    match relation:
        case Scan():
            given = chain(relation.reads, relation.defines)
        case Select(group=None):
            given = chain(relation.defines, *map(outputs, relation.inputs))
        case Select():
            given = chain(relation.defines, relation.group or ())
        case Descendants():
            given = (relation.key,)
        case _:
            given = relation.fields
    return dict.fromkeys(given).keys()


def inputs(relation: Relation) -> list[Relation]:
    match relation:
        case Select():
            return relation.inputs
        case Union():
            return [branch.relation for branch in relation.branches if branch.relation]
        case Descendants():
            return [part for part in (relation.start.relation, relation.edges) if part]
        case _:
            return []


def descend(relation: Relation) -> Iterator[Relation]:
    """This relation and all that it reads from, at any depth."""
    yield relation
    for below in inputs(relation):
        yield from descend(below)


def expressions(relation: Relation) -> list[Expr]:
    match relation:
        case Select():
            return relation.expressions()
        case Union():
            return [value for branch in relation.branches for value in branch.values]
        case Descendants():
            return list(relation.start.values)
        case _:
            return []


def with_inputs(relation: Relation, change: Callable[[Relation], Relation]) -> Relation:
    """The relation with every input changed. It is copied only if one really is."""
    before = inputs(relation)
    after = list(map(change, before))
    if after == before:
        return relation
    changed = iter(after)

    def branch(old: Branch) -> Branch:
        return Branch(old.relation and next(changed), old.values)

    match relation:
        case Select():
            source = next(changed)
            joins = tuple(Joined(next(changed), join.on, join.kind) for join in relation.joins)
            return replace(relation, source=source, joins=joins)
        case Union():
            return Union(relation.fields, tuple(map(branch, relation.branches)))
        case Descendants():
            return replace(relation, start=branch(relation.start), edges=next(changed))
        case _:
            return relation


def is_rowwise(select: Select) -> bool:
    """Whether it only joins, filters and computes, so that no row of its source has a bearing on another."""
    picks = select.limit is not None or select.offset or select.fenced or select.fetched
    return select.group is None and not picks and not has_window(*select.defines.values())


def peeled(select: Select, belongs_below: Callable[[Expr], bool], below: Select) -> Select:
    """The same select in two. `below` takes its inputs, its joins and the conditions that belong there."""
    early = tuple(filter(belongs_below, select.where))
    late = tuple(predicate for predicate in select.where if not belongs_below(predicate))
    return replace(
        select,
        source=replace(below, source=select.source, joins=select.joins, where=early),
        joins=(),
        where=late,
    )
