"""The core's reader of expressions, extended to queries, subqueries, windows and SQLite's own ways."""

from dataclasses import dataclass, replace

from sqlglot import exp

from fidara_core.catalogue import Catalogue
from fidara_core.catalogue.sql import ExpressionReader, Term, Truth, constant, is_aggregate, unwrapped
from fidara_tools.from_sql.block import Block
from fidara_tools.from_sql.dialects import SQLite
from fidara_tools.from_sql.query import read_query
from fidara_tools.from_sql.scope import QueryScope, check_schema
from fidara_tools.from_sql.sqlite_dates import julian_difference
from fidara_tools.from_sql.steps import Steps
from fidara_tools.from_sql.subqueries import exists, for_some_row, scalar
from fidara_tools.from_sql.windows import window


@dataclass(frozen=True)
class QueryReader(ExpressionReader):
    """Binds any node of a statement. Each subquery that it meets is added to `steps`."""

    scope: QueryScope
    catalogue: Catalogue
    steps: Steps

    def within(self, scope: QueryScope) -> "QueryReader":
        return replace(self, scope=scope)

    def query(self, node: exp.Expr) -> Block:
        return read_query(self, node)

    def value(self, node: exp.Expr) -> Term:
        node = unwrapped(node)
        if isinstance(node, exp.Window):
            return window(self, node)
        if isinstance(node, exp.Subquery | exp.Select):
            return scalar(self, node)
        if isinstance(node, exp.Exists):
            return exists(self, node).true
        term = super().value(node)
        return (term.is_call("subtract") and julian_difference(*term.args)) or term

    def truth(self, node: exp.Expr) -> Truth:
        node = unwrapped(node)
        return exists(self, node) if isinstance(node, exp.Exists) else super().truth(node)

    def column(self, node: exp.Column) -> Term:
        # SQLite reads a name in double quotes as text if no column has it.
        may_be_text = isinstance(self.dialect, SQLite) and not node.table and node.this.args.get("quoted")
        if may_be_text and not self.scope.find("", node.name) and not _stands_for_a_column(node):
            return constant(node.name)
        found = super().column(node)
        check_schema(self, node, [found])
        return found

    def for_some_row(self, left: list[Term], op: str, query: exp.Expr) -> Truth:
        return for_some_row(self, left, op, query)


def _stands_for_a_column(node: exp.Expr) -> bool:
    """Nobody means text on the left of a comparison, in ORDER BY or GROUP BY, or in an aggregate."""
    if isinstance(node.parent, exp.Predicate) and node.arg_key == "this":
        return not isinstance(node.parent.expression, exp.Column)
    return isinstance(node.parent, exp.Ordered | exp.Group) or bool(node.parent and is_aggregate(node.parent))
