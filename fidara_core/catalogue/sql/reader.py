"""Sends each node of sqlglot's tree to the code that binds its kind."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from sqlglot import exp

from fidara_core.catalogue.sql.comparisons import truth_of, value_of
from fidara_core.catalogue.sql.dialect import Dialect
from fidara_core.catalogue.sql.logic import TESTS
from fidara_core.catalogue.sql.parse import shown, unwrapped
from fidara_core.catalogue.sql.scope import Scope
from fidara_core.catalogue.sql.terms import Term, Truth, cannot
from fidara_core.catalogue.sql.values import VALUES
from fidara_core.errors import PlanError


@dataclass(frozen=True)
class ExpressionReader:
    """A reader of SQL expressions over the columns in `scope`. A subclass reads more by overriding any method."""

    dialect: Dialect
    scope: Scope

    def value(self, node: exp.Expr) -> Term:
        node = unwrapped(node)
        if isinstance(node, exp.Column):
            return self.column(node)
        if type(node) in TESTS:
            return value_of(self.truth(node))
        if type(node) not in VALUES:
            raise cannot(shown(node))
        return VALUES[type(node)](self, node)

    def truth(self, node: exp.Expr) -> Truth:
        node = unwrapped(node)
        if type(node) not in TESTS:
            return truth_of(self.value(node))
        truth = TESTS[type(node)](self, node)
        return truth.negated() if node.args.get("negate") else truth

    def column(self, node: exp.Column) -> Term:
        if found := self.scope.find(node.table, node.name):
            return found
        raise self.scope.missing(node.table, node.name)

    def for_some_row(self, left: list[Term], op: str, query: exp.Expr) -> Truth:
        """IN, ANY or ALL with a subquery, which an expression alone cannot have."""
        raise cannot(f"a comparison with the rows of {shown(query)}")


@contextmanager
def depth_refused() -> Iterator[None]:
    """A context in which SQL that nests too deeply raises `PlanError`.

    A chain of operators or of CASEs nests the tree without any bracket.
    """
    try:
        yield
    except RecursionError:
        raise PlanError("The SQL is nested too deeply.") from None
