"""SQL's aggregates, as the plan's."""

from dataclasses import replace
from decimal import Decimal

from sqlglot import exp

from fidara_core.catalogue.sql.parse import shown
from fidara_core.catalogue.sql.scope import Reader
from fidara_core.catalogue.sql.terms import (
    SAMPLE_SIZE,
    Term,
    call,
    cannot,
    conjuncts,
    constant,
    is_null_value,
    test,
)
from fidara_core.catalogue.sql.types import as_number, as_text, first_present, retyped, text_of
from fidara_core.errors import PlanError

# Each SQL name, with the plan's aggregate for it.
_SPREADS = {"stddev": "stddev", "std": "stddev", "variance": "variance", "var": "variance"}
_EXTREMES = {
    "min": "min",
    "max": "max",
    "any_value": "min",
    "bool_and": "min",
    "every": "min",
    "bool_or": "max",
}
_OF_NUMBERS = {"avg": "avg", "mean": "avg", "median": "median", "corr": "correlation"}
_OF_NUMBERS |= {"quantile_cont": "percentile", "percentile_cont": "percentile_cont"}
_NAMES = {
    *("count", "count_if", "sum", "total", "grouping", *_EXTREMES, *_OF_NUMBERS),
    *(stem + ending for stem in _SPREADS for ending in ("", "_samp", "_pop")),
}


def is_aggregate(node: exp.Expr) -> bool:
    """Whether a parsed node is a call of an aggregate."""
    if isinstance(node, exp.Anonymous):
        name = node.name.lower()
        return name in _NAMES and (name not in ("min", "max") or len(node.expressions) == 1)
    return isinstance(node, exp.Filter | exp.WithinGroup | exp.GroupConcat)


def aggregate(reader: Reader, node: exp.Expr) -> Term:
    where: tuple[Term, ...] = ()
    if isinstance(node, exp.Filter):
        where, node = tuple(conjuncts(reader.truth(node.expression.this).true)), node.this
    if isinstance(node, exp.GroupConcat):
        return _listing(reader, node, where)
    name, nodes = node.name.lower(), node.expressions
    if isinstance(node, exp.WithinGroup):
        return _percentile(reader, node, where)
    if not is_aggregate(node):
        raise cannot(f"the aggregate {shown(node)}")
    distinct = len(nodes) == 1 and isinstance(nodes[0], exp.Distinct)
    nodes = nodes[0].expressions if distinct else nodes
    args = [reader.value(arg) for arg in nodes if not (name == "count" and isinstance(arg, exp.Star))]
    if any(term.has("aggregate", "window") for term in (*args, *where)) and not is_windowed(node):
        raise PlanError(f"An aggregate cannot hold another: {shown(node)}.")
    wanted = 2 if name in ("corr", "quantile_cont") else 1
    if name != "grouping" and len(args) != wanted and (name != "count" or args):
        raise cannot(f"{name} of {len(args)} values")
    return _aggregated(reader, Term("aggregate", None, name, tuple(args), distinct=distinct, where=where))


def is_windowed(node: exp.Expr) -> bool:
    """Whether a parsed call has an OVER clause."""
    parent = node.parent.parent if isinstance(node.parent, exp.Filter) else node.parent
    return isinstance(parent, exp.Window) and node.arg_key == "this"


def _aggregated(reader: Reader, term: Term) -> Term:
    name, args = term.name, term.args
    if name == "count_if":
        return _aggregated(
            reader, replace(term, name="count", args=(), where=(*term.where, test("is_true", *args)))
        )
    if name in ("count", "grouping"):
        if name == "count" and term.distinct:
            term = replace(term, name="count_distinct", distinct=False)
        elif name == "count" and args and not args[0].nullable:
            term = replace(term, args=())
        return replace(term, type="integer", nullable=False)
    if name in _EXTREMES:
        return replace(term, name=_EXTREMES[name], type=args[0].type, distinct=False)
    term = replace(term, args=tuple(map(reader.dialect.number, args)), type="decimal")
    if name in ("sum", "total"):
        total = _sum(replace(term, name="sum", type=term.args[0].type))
        return total if name == "sum" else retyped(first_present([total, constant(0)]), "number")
    stem, _, of = name.partition("_")
    if stem in _SPREADS:
        return _spread(
            replace(term, name=_SPREADS[stem]),
            of == "pop" or (not of and reader.dialect.spread_of_population),
        )
    return replace(term, name=_OF_NUMBERS[name])


def _sum(term: Term) -> Term:
    """SUM(CASE WHEN another table's test THEN amount END) becomes a filtered SUM(amount), whose fan-out is repaired."""
    case = term.args[0]
    if not case.is_call("case") or len(case.args) > 3 or term.distinct:
        return term
    when, amount, *otherwise = case.args
    if (
        not amount.sources
        or when.sources <= amount.sources
        or any(o.kind != "value" or o.value for o in otherwise)
    ):
        return term
    total = replace(term, args=(amount,), where=(*term.where, *conjuncts(when)))
    if not otherwise or is_null_value(otherwise[0]):
        return total
    return first_present([total, replace(term, name="max")])


def _spread(sample: Term, of_population: bool) -> Term:
    if not of_population:
        return sample
    if sample.distinct:
        raise cannot("a population's deviation of distinct values")
    count = replace(sample, name=SAMPLE_SIZE, type="integer")
    shrink = call("divide", "number", call("subtract", "integer", count, 1), count)
    factor = call("sqrt", "number", shrink) if sample.name == "stddev" else shrink
    return call("multiply", "number", call("coalesce", "number", sample, 0), factor)


def _percentile(reader: Reader, node: exp.Expr, where: tuple[Term, ...]) -> Term:
    if node.this.name.lower() != "percentile_cont" or len(node.this.expressions) != 1:
        raise cannot(f"the aggregate {shown(node.this)}")
    fraction, ordered = reader.value(node.this.expressions[0]), node.expression.expressions[0]
    if ordered.args.get("desc") and isinstance(fraction.value, int | Decimal):
        fraction = constant(1 - fraction.value)
    return Term(
        "aggregate", "number", "percentile", (as_number(reader.value(ordered.this)), fraction), where=where
    )


def _listing(reader: Reader, node: exp.Expr, where: tuple[Term, ...]) -> Term:
    listed, order = node.this, []
    if isinstance(listed, exp.Order):
        listed, order = listed.this, listed.expressions
    distinct = isinstance(listed, exp.Distinct)
    if listed is None or (distinct and len(listed.expressions) != 1):
        raise PlanError("A joined list takes one value.")
    value = reader.value(listed.expressions[0] if distinct else listed)
    if any(key.args.get("desc") or reader.value(key.this) != value for key in order):
        raise cannot("a joined list in any order but that of its own values")
    separator = reader.value(node.args["separator"]) if node.args.get("separator") else constant(",")
    if text_of(separator) is None:
        raise cannot("a separator that is not plain text")
    value = as_text(value) if value.type == "boolean" else value
    return Term("aggregate", "string", "list", (value, separator), distinct=distinct, where=where)
