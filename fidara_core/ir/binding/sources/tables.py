"""A table as a step reads it: its columns as values, and the parent tables that it looks up."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from fidara_core.catalogue.inference import plain_label, plain_words
from fidara_core.catalogue.model import Column, ForeignKey, Table
from fidara_core.catalogue.storage import TICKS_PER_SECOND
from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.grains import Grain
from fidara_core.ir.binding.model.state import Selection, StepUse
from fidara_core.ir.binding.model.values import NO_AMOUNT, Amount, Origin, Unit, Value, Violation
from fidara_core.ir.binding.sources.defaults import default_predicates
from fidara_core.ir.binding.sources.snapshot_columns import snapshot_of
from fidara_core.ir.expressions import (
    BOOLEAN,
    DATE,
    INTEGER,
    Call,
    Const,
    Expr,
    Field,
    Over,
    Sql,
    Type,
    column_type,
    stored_field,
    stored_keys,
    whole,
)
from fidara_core.ir.functions import Context
from fidara_core.ir.functions.aggregates import ROW_NUMBER
from fidara_core.ir.functions.coercion import convert
from fidara_core.ir.functions.dates import DATE_OF, is_leap_day, moved
from fidara_core.ir.functions.logic import EQUAL, equal, negated
from fidara_core.ir.lookup import parent_path, spelt
from fidara_core.ir.outline import AppliedFilter
from fidara_core.ir.periods import Span
from fidara_core.ir.relations import Joined, Read, Relation, Scan, Select

NUMBERED = Call(ROW_NUMBER, (), INTEGER, Over())
TOTAL = re.compile(r"^total\b|\b(total|subtotal|amount|balance)(( in)? (cents|pence))?$")
# An amount and its base amount. Zero needs no converting.
IN_BASE = Sql("COALESCE({1}, CASE WHEN {0} = 0 THEN 0 END)", safe=True)
LACKS_BASE = Sql("({0} <> 0 AND {1} IS NULL)", predicate=True)


@dataclass(frozen=True)
class Link:
    """A foreign key, with the values that a source has for its columns."""

    key: ForeignKey
    values: tuple[Value, ...]


def same_key(context: Context, left: Expr, right: Expr) -> Expr:
    """A declared key joins as the app's own database would, and so can use its index."""
    stored = stored_keys(left, right)
    return EQUAL(BOOLEAN, *stored) if stored else equal(context, left, right)


class Source(ABC):
    """Something that a step reads rows from: a table or an earlier step. It looks up its `parents` on demand."""

    grain: Grain
    is_first = False

    def __init__(self, rows: StepUse, alias: str) -> None:
        rows.binder.count_read()
        self.rows, self.alias = rows, alias
        self.parents: dict[ForeignKey, tuple[TableSource, list[Expr]]] = {}
        self.subtrees: list[Callable[[], Joined]] = []
        # A computed date is a column of its own, so that reading an earlier period moves it and not its parts.
        self.computed_dates: dict[Field, Expr] = {}

    @abstractmethod
    def names(self) -> Sequence[str]: ...

    def known_names(self) -> Sequence[str]:
        """All that `find` knows, to offer in place of a wrong name."""
        return self.names()

    @abstractmethod
    def find(self, name: str) -> str | None:
        """A column's name as this source spells it."""

    @abstractmethod
    def value(self, name: str) -> Value: ...

    @abstractmethod
    def links(self) -> list[Link]: ...

    @abstractmethod
    def target(self, key: ForeignKey) -> tuple[Value, ...] | None:
        """This source's values that `key` refers to, if it has them."""

    @abstractmethod
    def own_relation(self) -> Relation: ...

    @property
    def spoken(self) -> str:
        table = self.grain.table
        return words.rows_words(table) if table else words.say("any_rows")

    def own_grains(self) -> list[Grain]:
        return [self.grain]

    def filters(self) -> list[Expr]:
        return []

    def parent(self, link: Link) -> "TableSource":
        if link.key not in self.parents:
            parent = TableSource(
                self.rows, self.rows.binder.catalogue.tables[link.key.table], labels_only=True
            )
            parent.grain.determinants.append(frozenset({self.grain}))
            parent.grain.determinants.append(frozenset().union(*(value.grains for value in link.values)))
            parent.grain.keys.append(frozenset(value.expr for value in link.values))
            parent.grain.optional = True
            parent.role = _given_role(link)
            if (key := link.values[0].origin) and key.source.table is parent.table:
                parent.kin = words.role(key.column)
            if self.grain.table and set(self.grain.table.primary_key) == set(link.key.columns):
                self.grain.determinants.append(frozenset({parent.grain}))
            pairs = zip(link.values, link.key.references, strict=True)
            on = [
                same_key(self.rows.context, value.expr, parent.field(name, value.expr.type))
                for value, name in pairs
            ]
            self.parents[link.key] = parent, on
        return self.parents[link.key][0]

    def family(self) -> Iterator["Source"]:
        """This source and every parent looked up from it."""
        yield self
        for parent, _ in list(self.parents.values()):
            yield from parent.family()

    def grains(self) -> list[Grain]:
        return [grain for member in self.family() for grain in member.own_grains()]

    def relation(self, *, filtered: bool = True) -> Relation:
        filters = tuple(self.filters()) if filtered else ()
        relation, joins = self.own_relation(), tuple(self._lookups())
        for field, expr in self.computed_dates.items():
            relation, joins = Select(relation, {field: expr}, joins=joins), ()
        return Select(relation, joins=joins, where=filters) if joins or filters else relation

    def owner(self) -> "TableSource | None":
        """The parent that this is part of, as an order is for its lines."""
        return None

    def dated(self, date: Value) -> Value:
        """When an earlier period is read, moves the date forward, so that it meets the later period's filters."""
        shift = self.rows.shift
        if not (shift and shift.kind == "earlier" and date.dates & shift.dates):
            return date
        later = moved(self.rows.context, date.expr, Const(shift.count, INTEGER), unit=shift.unit)
        return replace(date, expr=later, unmoved=date.expr)

    def _lookups(self) -> Iterator[Joined]:
        """The joins to parents, in one flat chain, which engines plan best. A parent with filters is nested."""
        for parent, on in list(self.parents.values()):
            if parent is not self.owner() and parent.filters():
                yield Joined(parent.relation(), tuple(on), "lookup")
            elif parent.computed_dates:
                yield Joined(parent.relation(filtered=False), tuple(on), "lookup")
            else:
                yield Joined(parent.scan, tuple(on), "lookup")
                yield from parent._lookups()
        yield from (subtree() for subtree in self.subtrees)


class TableSource(Source):
    """One use of one of the app's tables. `role` is what the app calls it as a parent, such as "Salesperson"."""

    def __init__(
        self, rows: StepUse, table: Table, alias: str | None = None, *, labels_only: bool = False
    ) -> None:
        super().__init__(rows, alias or table.name)
        rows.binder.sources.append(self)
        self.table, self.labels_only = table, labels_only
        self.scan = Scan(table.name)
        self.fields: dict[str, Field] = {}
        self.selections: list[Selection] = []
        self.spans: list[tuple[str, Span]] = []
        self.grouped_by: set[str] = set()
        self.aged_as_of_past_date = False
        self.used: dict[str, Value] = {}
        self.role = ""
        # What it is to another use of the same table, such as "Manager". All its columns then say so.
        self.kin = ""
        self.applied_filters: dict[str, AppliedFilter] = {}

        present, number = Field(INTEGER), Field(INTEGER)
        self.scan.defines = {present: whole(1), number: NUMBERED}
        key = tuple(self.field(name) for name in table.primary_key if name in table.columns)
        keyed = len(key) == len(table.primary_key) > 0
        self.grain = Grain(self.alias, present, key if keyed else (number,), table, [frozenset(key)] * keyed)

    def names(self) -> Sequence[str]:
        return [name for name, column in self.table.columns.items() if not column.reads_children]

    def known_names(self) -> Sequence[str]:
        return [*self.table.columns, *self.table.filters]

    def find(self, name: str) -> str | None:
        return spelt(self.table.columns, name) or spelt(self.table.filters, name)

    def field(self, name: str, unlisted: Type | None = None) -> Field:
        """A column that the catalogue does not list, such as a denied key, is taken to be of the `unlisted` type."""
        if name not in self.fields:
            kind = unlisted.kind if unlisted and unlisted.kind != "null" else "string"
            access = self.rows.binder.access.get(self.table.name)
            denied = access.denied_forms if access else {}
            column = self.table.columns.get(name) or denied.get(name) or Column(name, kind, name)
            if column.formula:
                raise PlanError(f"{name} is computed, and only one of the app's own columns will do here.")
            type = column_type(column, self.rows.binder.stored_zone)
            stored = stored_field(column, type)
            self.fields[name] = Field(
                type, stored, frozenset({(self.table.name, name)} if type.temporal else ())
            )
            self.scan.reads |= {stored: Read(column, stored=True), self.fields[name]: Read(column)}
            if column.type == "date" and column.stored in TICKS_PER_SECOND and self.rows.binder.stored_zone:
                self.scan.defines[self.fields[name]] = self._day_in_stored_zone(column)
        return self.fields[name]

    def _day_in_stored_zone(self, column: Column) -> Expr:
        """An app stores a day as the unix time of its own midnight, which in UTC may be the day before."""
        moment = Field(Type("datetime", zone="UTC"))
        self.scan.reads[moment] = Read(replace(column, type="datetime", instant=True))
        there = Type("datetime", zone=self.rows.binder.stored_zone)
        return DATE_OF(DATE, convert(self.rows.context, moment, there))

    def value(self, name: str) -> Value:
        if name not in self.used:
            named = self.table.filters.get(name)
            self.used[name] = self.rows.computed(self, named) if named else self._column_value(name)
        if name in self.applied_filters:
            self.rows.binder.filters[self.applied_filters[name]] = None
        return self.used[name]

    def _column_value(self, name: str) -> Value:
        column = self.table.columns[name]
        label = words.column_label(self.table, column, alone=self.is_first, owner=self.kin)
        if self.role and self.table.name_columns == (name,):
            label = self.role
        if column.formula:
            value: Value = replace(self.rows.computed(self, column), words=words.lowered(label), label=label)
            return self.dated(value) if value.expr.type.temporal else value
        field = self.field(name)
        grains, amount, snapshot = frozenset({self.grain}), NO_AMOUNT, None
        if field.type.numeric:
            snapshot = snapshot_of(self) if column.balance == "snapshot" else None
            totals = grains if is_total(name) else frozenset()
            amount = Amount(
                self.unit_of(column), self.base_of(column, field), rate=not column.additive, totals_of=totals
            )
        origin = Origin(self, column, self.value)
        value = Value(field, words.lowered(label), label, grains, origin, amount=amount, snapshot=snapshot)
        return self.dated(value) if field.type.temporal else value

    def unit_of(self, column: Column) -> Unit | None:
        if column.unit:
            return Unit(column.unit)
        if not (column.unit_column or column.mixed_units or column.base):
            return None
        if column.unit_column in self.table.columns:
            return Unit(per_row=self.value(column.unit_column or ""))
        owner, _, name = (column.unit_column or "").rpartition(".")
        catalogue = self.rows.binder.catalogue
        # A line is in its document's currency, even where another key leads to the same table.
        for member in reversed(self.lineage()) if owner in catalogue.tables else ():
            path = parent_path(catalogue, member.table.name, owner)
            if path is not None and name in catalogue.tables[owner].columns:
                return Unit(per_row=member.ancestor(path).value(name))
        return Unit()

    def base_of(self, column: Column, own: Expr) -> Value | None:
        base = self.table.columns.get(column.base or "")
        if base is None:
            return None
        stored, spoken = self.field(base.name), words.lowered(base.label)
        message = words.say("missing_base", rows=self.spoken, column=spoken)
        violation = Violation(LACKS_BASE(BOOLEAN, own, stored), message)
        amount = Amount(self.unit_of(base) or Unit(""))
        return Value(IN_BASE(stored.type, own, stored), spoken, amount=amount, violations=(violation,))

    def link(self, key: ForeignKey) -> Link:
        grains = frozenset({self.grain})
        return Link(
            key,
            tuple(
                self.value(name).actual()
                if name in self.table.columns
                else Value(self.field(name), "", grains=grains)
                for name in key.columns
            ),
        )

    def links(self) -> list[Link]:
        return [self.link(key) for key in self.table.foreign_keys]

    def ancestor(self, path: Sequence[ForeignKey]) -> "TableSource":
        source = self
        for key in path:
            source = source.parent(source.link(key))
        return source

    def owner(self) -> "TableSource | None":
        access = self.rows.binder.access.get(self.table.name)
        key = self.table.part_of or (access.unnamed_part_of if access else None)
        return self.ancestor([key]) if key and key.table != self.table.name else None

    def target(self, key: ForeignKey) -> tuple[Value, ...] | None:
        if key.table != self.table.name:
            return None
        return tuple(self.value(name).actual() for name in key.references)

    def lineage(self) -> list["TableSource"]:
        """This source, the parent that it is part of, and so on up."""
        chain = [self]
        while (owner := chain[-1].owner()) and all(owner.table is not member.table for member in chain):
            chain.append(owner)
        return chain

    def filters(self) -> list[Expr]:
        predicates = default_predicates(self, optional=not self.labels_only)
        shift, context = self.rows.shift, self.rows.context
        if shift and shift.daily:
            # A leap day has no day of its own a year later.
            moving = [f for f in (*self.fields.values(), *self.computed_dates) if f.dates & shift.dates]
            predicates += [negated(is_leap_day(context, field)) for field in moving]
        return predicates

    def own_relation(self) -> Relation:
        return self.scan


@lru_cache(maxsize=4096)
def is_total(column: str) -> bool:
    return bool(TOTAL.search(" ".join(plain_words(column))))


def _given_role(link: Link) -> str:
    """What the app calls a parent in this place, such as "Salesperson" for a user. A bare name is often cryptic."""
    origin = link.values[0].origin if len(link.values) == 1 else None
    return (
        words.role(origin.column) if origin and origin.column.label != plain_label(origin.column.name) else ""
    )
