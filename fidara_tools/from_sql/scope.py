"""The names that a part of a statement can see, and the reader that binds it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol

from sqlglot import exp

from fidara_core.catalogue import Catalogue
from fidara_core.catalogue.sql import Dialect, Output, Scope, Term, Truth, named, table_of
from fidara_tools.from_sql.block import Block
from fidara_tools.from_sql.steps import Relation, Steps


@dataclass(frozen=True)
class QueryScope(Scope):
    """The names within one SELECT. `aliases` are the select list's, and lose to a column of the same name."""

    aliases: list[Output] = field(default_factory=list)
    windows: Mapping[str, exp.Window] = field(default_factory=dict)
    ctes: Mapping[str, Relation] = field(default_factory=dict)
    outer: "QueryScope | None" = None

    def nested(self) -> "QueryScope":
        return QueryScope(ctes=self.ctes, outer=self)

    def find(self, table: str, name: str) -> Term | None:
        found = super().find(table, name) or (None if table else named(self.aliases, name))
        return found or (self.outer.find(table, name) if self.outer else None)


class Reader(Protocol):
    """What the code for each clause calls to bind that clause's parts. `QueryReader` implements it."""

    @property
    def dialect(self) -> Dialect: ...
    @property
    def catalogue(self) -> Catalogue: ...
    @property
    def steps(self) -> Steps: ...
    @property
    def scope(self) -> QueryScope: ...
    def within(self, scope: QueryScope) -> "Reader": ...
    def value(self, node: exp.Expr) -> Term: ...
    def truth(self, node: exp.Expr) -> Truth: ...
    def query(self, node: exp.Expr) -> Block: ...


def check_schema(reader: Reader, node: exp.Column, found: list[Term]) -> None:
    """`archive.customers.name` must be a column of that very table, not of whatever else is called customers here."""
    if not node.db:
        return
    table = table_of(reader.catalogue, reader.dialect, node)
    if any(term.kind != "column" or reader.steps.origin(term.source).table is not table for term in found):
        raise reader.scope.missing(f"{node.db}.{node.table}", node.name)
