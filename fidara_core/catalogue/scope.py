"""Reads the row scope of each table. Whatever is in doubt refuses the whole catalogue."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic import ValidationError

from fidara_core.catalogue.access import Access, TableAccess
from fidara_core.catalogue.document import BoundFilterEntry, ScopeEntry
from fidara_core.catalogue.faults import describe_fault
from fidara_core.catalogue.keys import key_through, tables_in_circles
from fidara_core.catalogue.model import Rule
from fidara_core.catalogue.nodes import Scalar
from fidara_core.catalogue.row_filter import read_row_filter
from fidara_core.catalogue.shape import Shape, fingerprint
from fidara_core.errors import BadCatalogue

# SQLite also reads `IN name` as a subquery. A false match only costs a second read.
_SUBQUERY = re.compile(r"\b(select|table)\b|\bin\b\s*[^\s(]", re.IGNORECASE)


def apply_scopes(
    shape: Shape, scopes: Mapping[str, Mapping[str, Any]], tenant: str | None, version: object = None
) -> Access:
    """`scopes` holds the scope keys that the app gave each table, and `version` is its `access_version`."""
    entries = {name: _validated(name, scopes[name]) for name in shape.unscoped.tables}
    tables = {name: _scoped(shape, name, entry, tenant, version) for name, entry in entries.items()}
    for name, entry in entries.items():
        if not entry.is_stated and _has_scoped_owner(name, shape, entries):
            tables[name] = replace(tables[name], via=shape.owners[name])
        elif not entry.is_stated and tenant is not None:
            raise BadCatalogue(
                f"{name} states no scope, which every table must when verify returns a tenant. "
                "An empty record_scope opens a table to all tenants."
            )
    if circle := tables_in_circles({name: table.via for name, table in tables.items() if table.via}):
        raise BadCatalogue(f"scope_via leads round in a circle: {', '.join(sorted(circle))}.")
    # An app may list the same tables, conditions or values in another order each time.
    stated = sorted(
        (
            name,
            sorted((r.column, r.op, sorted(map(repr, r.values))) for r in t.rules),
            t.row_filter,
            t.via,
            *t.row_filter_params,
        )
        for name, t in tables.items()
    )
    digest = fingerprint(shape.unscoped.fingerprint, tenant, stated)
    return replace(
        shape.unscoped, tables=tables, fingerprint=digest if version is None else fingerprint(digest, version)
    )


def _validated(table: str, given: Mapping[str, Any]) -> ScopeEntry:
    try:
        return ScopeEntry.model_validate(given)
    except ValidationError as error:
        raise BadCatalogue(f"{table}: {describe_fault(error, given, ScopeEntry)}") from None


def _has_scoped_owner(table: str, shape: Shape, entries: Mapping[str, ScopeEntry]) -> bool:
    """Whether the nearest table that states a scope, up the chain of `part_of`, limits its rows."""
    seen = set()
    while not entries[table].is_stated and table in shape.owners and table not in seen:
        seen.add(table)
        table = shape.owners[table].table
    return bool(entries[table].record_scope or entries[table].row_filter or entries[table].scope_via)


def _scoped(shape: Shape, table: str, scope: ScopeEntry, tenant: str | None, version: object) -> TableAccess:
    row_filter, params = _row_filter(shape.unscoped, table, scope)
    via = key_through(shape.keys[table], scope.scope_via) if scope.scope_via else None
    if scope.scope_via and via is None:
        raise BadCatalogue(
            f"The scope_via of {table}, {scope.scope_via}, must be the column of one fk to a listed table."
        )
    rules = tuple(
        entry.rule(table, shape.types[table].get(entry.column)) for entry in scope.record_scope or ()
    )
    note = " ".join(scope.scope_note.split()).rstrip(".")
    # A user's id may happen to equal the tenant's, so a lone rule that the app calls narrow is taken to be.
    is_narrow = len(rules) == 1 and via is None and (bool(note) or scope.scope_whole is False)
    return replace(
        shape.unscoped.tables[table],
        rules=rules,
        row_filter=row_filter,
        row_filter_params=params,
        via=via,
        note=note,
        whole=bool(scope.scope_whole),
        tenant_rule=None if is_narrow else _tenant_rule(rules, tenant),
        changeable=version is None and bool(_SUBQUERY.search(row_filter or "")),
    )


def _row_filter(access: Access, table: str, scope: ScopeEntry) -> tuple[str | None, tuple[Scalar, ...]]:
    if scope.row_filter is None:
        return None, ()
    if scope.record_scope is not None:
        raise BadCatalogue(f"{table} has both a record_scope and a row_filter.")
    given = BoundFilterEntry(sql=scope.row_filter) if isinstance(scope.row_filter, str) else scope.row_filter
    try:
        return read_row_filter(given.sql, access.engine, given.params, access.param_style)
    except ValueError as fault:
        raise BadCatalogue(f"The row_filter of {table} {fault}.") from None


def _tenant_rule(rules: tuple[Rule, ...], tenant: str | None) -> Rule | None:
    found = [rule for rule in rules if rule.op in ("eq", "in") and list(map(str, rule.values)) == [tenant]]
    return found[0] if len(found) == 1 else None
