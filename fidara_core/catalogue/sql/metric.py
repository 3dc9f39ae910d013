"""An overlay's metric: an aggregate expression, and a filter."""

from collections.abc import Collection, Iterator

from sqlglot import exp

from fidara_core.catalogue.model import Catalogue
from fidara_core.catalogue.nodes import Condition, Expression, Measure
from fidara_core.catalogue.paths import parent_paths
from fidara_core.catalogue.sql.aggregates import is_aggregate
from fidara_core.catalogue.sql.formula import DIALECT, names_in_sight
from fidara_core.catalogue.sql.parse import parse_expression
from fidara_core.catalogue.sql.reader import ExpressionReader, depth_refused
from fidara_core.catalogue.sql.scope import Output, Scope, table_named
from fidara_core.catalogue.sql.terms import Term, conjuncts
from fidara_core.catalogue.sql.writer import Writer
from fidara_core.errors import PlanError

_METRICS = "the metrics"


def read_parts(
    sql: str, where: str | None, table: str, catalogue: Catalogue, metric_names: Collection[str]
) -> tuple[str, tuple[Measure, ...], tuple[Expression, ...], tuple[Condition, ...]]:
    """The fields of `MetricParts`."""
    own = table_named(catalogue, DIALECT, table)
    with depth_refused():
        figure = parse_expression(sql)
        test = parse_expression(where) if where and where.strip() else exp.true()
        if any(tree.find(exp.Select, exp.Window) for tree in (figure, test)):
            raise PlanError("A metric cannot hold a subquery or a window function.")
        tables = names_in_sight(catalogue, own, figure, test)
        for name in tables:
            if len(parent_paths(catalogue, own.name, name)) != 1:
                raise PlanError(
                    f"A metric of {own.name} cannot use {name}: no single chain of keys leads up to it."
                )
        visible = {name.casefold(): found for name, found in tables.items()}
        visible[_METRICS] = [Output(name, Term("metric", "decimal", name)) for name in metric_names]
        _mark_metrics(figure, metric_names)
        reader = ExpressionReader(DIALECT, Scope(visible, visible[own.name.casefold()]))
        term, tests = reader.value(figure), conjuncts(reader.truth(test).true)

        if (loose := next(_loose_columns(term), None)) or not term.has("aggregate", "metric"):
            fault = f"`{loose.name}` is outside any" if loose else "this has no"
            raise PlanError(f"A metric is a figure such as SUM(amount), but {fault} aggregate.")
        if any(condition.has("aggregate") for condition in tests):
            raise PlanError("A metric's filter tests rows, so it cannot hold an aggregate.")
        writer = Writer({name: name for name in tables}, rows=own.name)
        result, conditions = writer.ref(term), writer.conditions(tests)
    return result, tuple(writer.measures), tuple(writer.derive), tuple(conditions)


def _mark_metrics(figure: exp.Expr, metric_names: Collection[str]) -> None:
    """Outside an aggregate a name is a metric's, even where a column has it too."""
    names = {name.casefold() for name in metric_names}
    for node in list(figure.walk(prune=is_aggregate)):
        if isinstance(node, exp.Column) and not node.table and node.name.casefold() in names:
            node.set("table", exp.to_identifier(_METRICS))


def _loose_columns(term: Term) -> Iterator[Term]:
    if term.kind == "column":
        yield term
    elif term.kind != "aggregate":
        for part in term.parts:
            yield from _loose_columns(part)
