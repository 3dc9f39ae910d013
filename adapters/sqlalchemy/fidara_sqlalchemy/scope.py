"""Works out which tables and rows one user may read."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Column, Table, inspect
from sqlalchemy.orm import Session

from .database import param_style
from .registry import Exposed, Registry
from .selects import EVERY_ROW, condition_of, quoted
from .wire import Json, Sql, joined


@dataclass(frozen=True)
class Readable:
    """One table as one user may read it: the rows that pass `own`, and whose parent by `via` is readable."""

    exposed: Exposed
    own: Sql
    via: Column[Any] | None = None
    parent: "Readable | None" = None

    def condition(self, session: Session) -> Sql:
        if self.via is None or self.parent is None:
            return self.own
        return joined(" AND ", [self.own, _points_at(session, self.via, self.parent)])

    def values(self, session: Session, *columns: Any) -> Sql:
        """A subquery for these columns of the readable rows."""
        table, connection = self.exposed.table, session.connection()
        name = connection.dialect.identifier_preparer.quote(table.name)
        if schema := connection.schema_for_object(table):
            name = f"{connection.dialect.identifier_preparer.quote_schema(schema)}.{name}"
        return self.condition(session).inside(
            f"(SELECT {quoted(session, table, *columns)} FROM {name} WHERE "
        )

    def scope(self, session: Session) -> Json:
        """The security keys of the table's catalogue entry."""
        entry: Json = {} if self.via is None else {"scope_via": self.via.name}
        if self.own != EVERY_ROW:
            return entry | {"row_filter": self.own.as_json(param_style(session))}
        return entry or {"record_scope": [], "scope_whole": True}


Tables = dict[Table, Readable]


def target_of(column: Column[Any]) -> Any:
    """The column that a foreign key of one column points to, or None."""
    targets = [
        key.column for key in column.foreign_keys if key.constraint and len(key.constraint.columns) == 1
    ]
    return min(targets, key=str, default=None)


def readable_tables(session: Session, registry: Registry, user: Any) -> Tables:
    """The listed models, the tables that they inherit from, and their many-to-many tables."""
    found: dict[Table, Readable | None] = {}

    def resolve(table: Table, path: tuple[Table, ...] = ()) -> Readable | None:
        if table in path:
            raise ValueError(f"via leads round in a circle at {table.name}.")
        if table not in registry.exposed:
            raise ValueError(f"{path[-1].name} is read via {table.name}: expose that too.")
        if table not in found:
            exposed = registry.exposed[table]
            keys = [exposed.columns[name] for name in exposed.via]
            links = [
                (key, parent) for key in keys if (parent := resolve(target_of(key).table, (*path, table)))
            ]
            is_plain_table = exposed.model is table and not exposed.rows
            own = EVERY_ROW if is_plain_table else condition_of(session, exposed.model, exposed.rows, user)
            found[table] = _linked(session, exposed, own, links) if own and len(links) == len(keys) else None
        return found[table]

    tables = {table: each for table in registry.exposed if (each := resolve(table))}
    tables |= _inherited(session, registry, tables)
    return tables | _many_to_many(session, registry, tables)


def _linked(
    session: Session, exposed: Exposed, own: Sql, links: list[tuple[Column[Any], Readable]]
) -> Readable:
    """A catalogue has room for one parent, so any others become conditions."""
    if others := [_points_at(session, key, parent) for key, parent in links[1:]]:
        own = joined(" AND ", others if own == EVERY_ROW else [own, *others])
    return Readable(exposed, own, *(links[0] if links else ()))


def _points_at(session: Session, key: Column[Any], parent: Readable) -> Sql:
    return parent.values(session, target_of(key)).inside(f"{quoted(session, key.table, key)} IN ", "")


def _mappers(tables: Tables) -> list[tuple[Any, Readable]]:
    return [
        (inspect(each.exposed.model), each)
        for table, each in tables.items()
        if each.exposed.model is not table
    ]


def _inherited(session: Session, registry: Registry, tables: Tables) -> Tables:
    """A subclass keeps its inherited columns in its parent's table. An unlisted parent shows just those rows."""
    heirs: dict[Any, list[Readable]] = {}
    for mapper, child in _mappers(tables):
        for parent in mapper.iterate_to_root():
            if not (parent.single or mapper.concrete or parent.local_table in registry.exposed):
                heirs.setdefault(parent, []).append(child)
    inherited = {}
    for parent, children in heirs.items():
        table = parent.local_table
        shown = [
            each.key for each in parent.attrs if all(child.exposed.shows(each.key) for child in children)
        ]
        ids = (child.values(session, *_own_keys(child, parent)) for child in children)
        own = joined(
            " OR ", (each.inside(f"({quoted(session, table, *table.primary_key)}) IN ", "") for each in ids)
        )
        keys = {key: kind for child in children for key, kind in child.exposed.json_keys.items()}
        inherited[table] = Readable(Exposed(parent.class_, fields=shown, json_keys=keys), own.inside("("))
    return inherited


def _own_keys(child: Readable, parent: Any) -> list[Any]:
    """The child's columns that hold the parent's primary key, through any classes between them."""

    def leads_to(column: Any, key: Any) -> bool:
        return column is key or any(leads_to(each.column, key) for each in column.foreign_keys)

    own = child.exposed.table.primary_key
    return [[each for each in own if leads_to(each, key)][0] for key in parent.local_table.primary_key]  # noqa: RUF015


def _many_to_many(session: Session, registry: Registry, tables: Tables) -> Tables:
    """The plain link tables of relationships, with just their two keys. A link is readable where both ends are."""
    links: Tables = {}
    for mapper, each in _mappers(tables):
        mapped = {other.local_table for other in mapper.registry.mappers}
        for relationship in mapper.relationships:
            table = relationship.secondary
            if (
                not isinstance(table, Table)
                or table in mapped
                or table in registry.exposed
                or relationship.viewonly
            ):
                continue
            keys = {name: column for name, column in table.columns.items() if target_of(column) is not None}
            ends = [
                (key, tables[parent]) for key in keys.values() if (parent := target_of(key).table) in tables
            ]
            if len(ends) == len(keys) == 2 and each.exposed.shows(relationship.key):
                links[table] = _linked(session, Exposed(table, fields=list(keys)), EVERY_ROW, ends)
    return links
