"""An overlay's computed column or named filter: an expression on one row, its parents and totals of its children."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from fidara_core.catalogue.model import Catalogue, Formula, Rollup, Table
from fidara_core.catalogue.nodes import ValueType
from fidara_core.catalogue.paths import parent_paths
from fidara_core.catalogue.sql.dialect import Dialect
from fidara_core.catalogue.sql.parse import parse_expression
from fidara_core.catalogue.sql.reader import ExpressionReader, depth_refused
from fidara_core.catalogue.sql.scope import Output, Scope, table_columns, table_of
from fidara_core.catalogue.sql.terms import Term, call, column, conjuncts, constant
from fidara_core.catalogue.sql.writer import Writer
from fidara_core.errors import PlanError

DIALECT = Dialect()
_MOST_PLACES = 6


def names_in_sight(catalogue: Catalogue, own: Table, *trees: exp.Expr) -> dict[str, list[Output]]:
    """The columns and named filters of `own`, and of each table that these expressions name."""
    columns = [found for tree in trees for found in tree.find_all(exp.Column) if found.table]
    tables = {table.name: table for table in (own, *(table_of(catalogue, DIALECT, c) for c in columns))}
    return {
        name: table_columns(table, name, table is not own)
        + [Output(each, column(name, each, "boolean", nullable=False)) for each in table.filters]
        for name, table in tables.items()
    }


def read_formula(sql: str, own: Table, catalogue: Catalogue, *, as_test: bool) -> tuple[Formula, ValueType]:
    """A formula and its type. Raises `UnknownName` for a table or column that is not there, or else `PlanError`."""
    with depth_refused():
        tree = parse_expression(sql)
        if tree.find(exp.Select, exp.Window):
            raise PlanError(
                "It cannot hold a subquery or a window function. "
                "Reach a child table with an aggregate, such as COUNT(orders.id) or MAX(orders.ordered_at)."
            )
        sight = names_in_sight(catalogue, own, tree)
        scope = Scope({name.casefold(): found for name, found in sight.items()}, sight[own.name])
        reader = ExpressionReader(DIALECT, scope)
        term = reader.value(tree).rewritten(_exact_quotient)
        if as_test and term.type not in ("boolean", "integer"):
            raise PlanError("A filter is a condition, such as balance > 0.")
        term = reader.truth(tree).true.rewritten(_exact_quotient) if as_test else term
        if term.type is None or not term.has("column", "aggregate"):
            raise PlanError("It uses no column.")

        tables = {name: name for name in sight}
        children = _Children(catalogue, own, tables)
        term = term.rewritten(children.taken_out)
        for name in term.sources & tables.keys():
            if len(parent_paths(catalogue, own.name, name)) != 1:
                raise PlanError(
                    f"No single chain of keys leads from {own.name} up to {name}. "
                    "A child table's columns go in an aggregate, such as MAX or COUNT."
                )
        writer = Writer(tables | {alias: alias for alias in term.sources}, rows=own.name)
        where = tuple(writer.conditions(conjuncts(term))) if as_test else ()
        result = "" if as_test else writer.ref(term)
    assert term.type
    return Formula(result, tuple(writer.derive), where, tuple(children.rollups())), term.type


def _exact_quotient(term: Term) -> Term | None:
    """`cents / 100` as `cents * 0.01`. A quotient is a float, but a product of decimals adds up exactly."""
    if not term.is_call("divide") or term.type != "decimal":
        return None
    amount, divisor = term.args
    if divisor.kind != "value" or not isinstance(divisor.value, int | Decimal) or not divisor.value:
        return None
    factor = 1 / Decimal(divisor.value)
    if factor != round(factor, _MOST_PLACES):
        return None
    return call("multiply", "decimal", amount.rewritten(_exact_quotient), constant(factor))


class _Children:
    """The aggregates of a formula, gathered into one rollup for each child table that they read."""

    def __init__(self, catalogue: Catalogue, own: Table, tables: Mapping[str, str]) -> None:
        self._catalogue, self._own, self._tables = catalogue, own, dict(tables)
        self._writers: dict[str, Writer] = {}

    def taken_out(self, term: Term) -> Term | None:
        """For an aggregate, the column of a rollup that stands for it."""
        if term.kind != "aggregate":
            return None
        child = self._child(term)
        writer = self._writers.setdefault(child, Writer(self._tables, rows=child))
        figure = column(_alias(child), writer.ref(term), term.type)
        # A record with no such children has no row in the rollup, and its count is then zero.
        if term.name in ("count", "count_distinct"):
            return replace(call("coalesce", "integer", figure, 0), nullable=False)
        return figure

    def rollups(self) -> Iterator[Rollup]:
        for child, writer in self._writers.items():
            (path,) = parent_paths(self._catalogue, child, self._own.name)
            yield Rollup(_alias(child), child, path, tuple(writer.measures), tuple(writer.derive))

    def _child(self, aggregate: Term) -> str:
        """The lowest of the tables that an aggregate reads."""
        own, read = self._own.name, aggregate.sources
        for name in sorted(read - {own}):
            if all(len(parent_paths(self._catalogue, name, other)) == 1 for other in (own, *read)):
                return name
        raise PlanError(
            f"An aggregate here takes a column of a table that has one chain of keys up to {own}, "
            "as in COUNT(orders.id). A figure for many rows is a metric."
        )


def _alias(child: str) -> str:
    return f"its {child}"
