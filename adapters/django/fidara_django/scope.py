"""Works out which tables and rows one user may read, and turns each queryset into a SQL condition."""

from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import Any

from django.core.exceptions import EmptyResultSet, ImproperlyConfigured, PermissionDenied
from django.db.models import Manager, Model, Q, QuerySet
from django.db.models.sql import Query

from .database import db_type, reader
from .registry import EXPOSED, Exposed, Rows
from .wire import Json, from_driver


@dataclass(frozen=True)
class Readable:
    """One table as one user may read it: the rows that pass `own`, and whose parent by `via` is readable."""

    exposed: Exposed
    own: Q
    via: Any = None
    parent: "Readable | None" = None

    @property
    def meta(self) -> Any:
        concrete: Any = self.exposed.model._meta.concrete_model
        return concrete._meta

    @property
    def condition(self) -> Q:
        return self.own & _points_at(self.via, self.parent) if self.parent else self.own

    def rows(self) -> QuerySet[Any]:
        return QuerySet(self.exposed.model).filter(self.condition)

    def scope(self) -> Json:
        """The security keys of the table's catalogue entry."""
        entry: Json = {"scope_via": self.via.column} if self.via else {}
        if self.own:
            return entry | {"row_filter": _row_filter(self.exposed.model, self.own)}
        return entry or {"record_scope": [], "scope_whole": True}


def readable_tables(user: Any) -> dict[str, Readable]:
    """By table name: the listed models, the tables that they inherit from, and their many-to-many tables."""
    found: dict[str, Readable | None] = {}

    def resolve(exposed: Exposed, path: tuple[str, ...] = ()) -> Readable | None:
        table = exposed.model._meta.db_table
        if table in path:
            raise ImproperlyConfigured(f"via leads round in a circle at {table}.")
        if table not in found:
            parents = [resolve(_parent(exposed, name), (*path, table)) for name in exposed.via]
            found[table] = _readable(exposed, user, parents)
        return found[table]

    tables = {name: each for name, exposed in EXPOSED.items() if (each := resolve(exposed))}
    tables |= _inherited(tables)
    return tables | _many_to_many(tables)


def condition_of(model: type[Model], rows: Rows | None, user: Any) -> Q | None:
    """Empty where the queryset has every row, and None where the user may not see the table."""
    try:
        queryset: Any = rows(user) if rows else model._default_manager
    except PermissionDenied:
        return None
    if queryset is None:
        return None
    if isinstance(queryset, Manager):
        queryset = queryset.all()
    label = model._meta.label
    given: Any = queryset
    if not isinstance(queryset, QuerySet) or queryset.model._meta.db_table != model._meta.db_table:
        raise ImproperlyConfigured(f"The rows of {label} must be a queryset of that model, or None.")
    if given._fields is not None:
        raise ImproperlyConfigured(f"The rows of {label} must be whole records, without values().")
    if given._db not in (None, reader().alias, "default"):
        raise ImproperlyConfigured(f"The rows of {label} are in another database than Fidara reads.")
    query = given.query
    if query.combinator:
        return Q(pk__in=queryset.values("pk"))
    narrows = (query.where, query.is_sliced, query.distinct_fields, query.extra_tables)
    # A join can drop rows too, and a custom Query may add its conditions only when it is compiled.
    is_whole = not any(narrows) and len(query.alias_map) <= 1 and type(query) is Query
    return Q() if is_whole else Q(pk__in=queryset)


def _parent(exposed: Exposed, name: str) -> Exposed:
    key: Any = exposed.model._meta.get_field(name)
    parent = key.related_model._meta
    if parent.db_table not in EXPOSED:
        raise ImproperlyConfigured(
            f"{exposed.model._meta.label} is read via {parent.label}: expose that too."
        )
    return EXPOSED[parent.db_table]


def _readable(exposed: Exposed, user: Any, parents: list[Readable | None]) -> Readable | None:
    own = condition_of(exposed.model, exposed.rows, user)
    if own is None or not all(parents):
        return None
    links = list(zip(map(exposed.model._meta.get_field, exposed.via), filter(None, parents), strict=True))
    # A catalogue has room for one parent, so any others become conditions.
    for key, parent in links[1:]:
        own &= _points_at(key, parent)
    return Readable(exposed, own, *(links[0] if links else ()))


def _points_at(key: Any, parent: Readable) -> Q:
    if not parent.condition:
        return Q(**{f"{key.name}__isnull": False}) if key.null else Q()
    return Q(**{f"{key.attname}__in": parent.rows().values(key.target_field.attname)})


def _inherited(tables: dict[str, Readable]) -> dict[str, Readable]:
    """A model keeps its inherited fields in its parent's table. An unlisted parent shows just those rows."""
    heirs: dict[Any, list[Readable]] = {}
    for table in tables.values():
        for parent in table.meta.get_parent_list():
            if parent._meta.db_table not in EXPOSED:
                heirs.setdefault(parent, []).append(table)
    inherited = {}
    for parent, children in heirs.items():
        meta = parent._meta
        names = [each.name for each in (*meta.local_fields, *meta.local_many_to_many)]
        shown = [name for name in names if all(child.exposed.shows(name) for child in children)]
        own = reduce(or_, (Q(pk__in=child.rows().values(meta.pk.attname)) for child in children))
        keys = {key: kind for child in children for key, kind in child.exposed.json_keys.items()}
        inherited[meta.db_table] = Readable(Exposed(parent, fields=shown, json_keys=keys), own)
    return inherited


def _many_to_many(tables: dict[str, Readable]) -> dict[str, Readable]:
    """Django's own link tables. A link is readable where both of its ends are."""
    links = {}
    for table in tables.values():
        for field in table.meta.local_many_to_many:
            through, other = field.remote_field.through, tables.get(field.related_model._meta.db_table)
            if not (other and through._meta.auto_created and table.exposed.shows(field.name)):
                continue
            near = through._meta.get_field(field.m2m_field_name())
            far = through._meta.get_field(field.m2m_reverse_field_name())
            exposed = Exposed(through, catalogue={"label": f"{table.meta.verbose_name} {field.verbose_name}"})
            links[through._meta.db_table] = Readable(exposed, _points_at(far, other), near, table)
    return {name: link for name, link in links.items() if name not in EXPOSED}


def _row_filter(model: type[Model], condition: Q) -> Json:
    query = QuerySet(model).filter(condition).query
    try:
        sql, params = query.get_compiler(connection=reader()).compile(query.where)
    except EmptyResultSet:
        return {"sql": "1 = 0"}
    return from_driver(sql, params, "format", db_type()).as_json("format")
