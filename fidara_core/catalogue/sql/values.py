"""SQL's values: literals, operators, casts and calls."""

from collections.abc import Callable
from inspect import signature

from sqlglot import exp

from fidara_core.catalogue.sql import dates
from fidara_core.catalogue.sql.aggregates import aggregate, is_aggregate
from fidara_core.catalogue.sql.parse import allow_only, shown, unwrapped
from fidara_core.catalogue.sql.scalars import arithmetic, choice, negative, trimmed
from fidara_core.catalogue.sql.scope import Reader
from fidara_core.catalogue.sql.terms import NOW, NULL, TEMPORAL, TODAY, Term, cannot, constant
from fidara_core.catalogue.sql.types import numeral, retyped
from fidara_core.errors import PlanError

_MOVERS = {"date_add": False, "adddate": False, "date_sub": True, "subdate": True}


def _literal(_: Reader, node: exp.Expr) -> Term:
    if node.is_string:
        return constant(node.name)
    if number := numeral(node.name):
        return number
    raise cannot(f"the number {shown(node)}")


def _interval(reader: Reader, node: exp.Expr) -> dates.Interval | None:
    node = unwrapped(node)
    if isinstance(node, exp.Interval):
        if unit := node.args.get("unit"):
            return [(reader.dialect.number(reader.value(node.this)), dates.unit_named(unit.name))]
        return dates.interval_from(node.this.name)
    if isinstance(node, exp.Cast) and node.to.is_type("interval") and node.this.is_string:
        return dates.interval_from(node.this.name)
    if isinstance(node, exp.Mul):
        for one, other in ((node.this, node.expression), (node.expression, node.this)):
            if isinstance(unwrapped(one), exp.Interval | exp.Cast) and (pieces := _interval(reader, one)):
                factor = reader.value(other)
                return [(arithmetic("multiply", factor, count), unit) for count, unit in pieces]
    return None


def _sum(reader: Reader, node: exp.Expr) -> Term:
    back = isinstance(node, exp.Sub)
    if interval := _interval(reader, node.expression):
        return dates.shifted(reader.value(node.this), interval, back)
    if not back and (interval := _interval(reader, node.this)):
        return dates.shifted(reader.value(node.expression), interval)
    return _named(reader, "-" if back else "+", node.this, node.expression)


def _operator(name: str) -> Callable[[Reader, exp.Expr], Term]:
    return lambda reader, node: _named(reader, name, node.this, node.expression)


def _case(reader: Reader, node: exp.Expr) -> Term:
    subject = reader.value(node.this) if isinstance(node, exp.Case) and node.this else None
    branches = [
        (
            reader.dialect.compare("eq", subject, reader.value(branch.this))
            if subject
            else reader.truth(branch.this),
            reader.value(branch.args["true"]),
        )
        for branch in node.args.get("ifs") or [node]
    ]
    otherwise = node.args.get("default") or node.args.get("false")
    return choice(branches, reader.value(otherwise) if otherwise else NULL)


def _cast(reader: Reader, node: exp.Expr) -> Term:
    allow_only(node, "this", "to", "safe")
    return reader.dialect.cast(reader.value(node.this), node.args["to"])


def _extract(reader: Reader, unit: str, node: exp.Expr) -> Term:
    node = unwrapped(node)
    if isinstance(node, exp.Anonymous) and node.name.lower() == "age" and len(node.expressions) in (1, 2):
        last, first = [TODAY, *map(reader.value, node.expressions)][-2:]
        return retyped(dates.span_part(unit, first, last, by_calendar=True), "decimal")
    if isinstance(node, exp.Sub) and not _interval(reader, node.expression):
        last, first = reader.value(node.this), reader.value(node.expression)
        if first.type in TEMPORAL:
            return retyped(dates.span_part(unit, first, last, by_calendar=False), "decimal")
    return reader.dialect.extract(unit, reader.value(node))


def _call(reader: Reader, node: exp.Expr) -> Term:
    if is_aggregate(node):
        return aggregate(reader, node)
    name, nodes = node.name.lower(), node.expressions
    if name in ("if", "iif") and len(nodes) == 3:
        return choice([(reader.truth(nodes[0]), reader.value(nodes[1]))], reader.value(nodes[2]))
    if name in ("date_part", "datepart") and len(nodes) == 2:
        return _extract(reader, dates.unit_named(reader.value(nodes[0])), nodes[1])
    if name in _MOVERS and len(nodes) == 2 and (interval := _interval(reader, nodes[1])):
        return dates.shifted(reader.value(nodes[0]), interval, _MOVERS[name])
    if name in ("timestampdiff", "timestampadd") and nodes:
        nodes = [exp.Literal.string(nodes[0].name), *nodes[1:]]
    return _named(reader, name, *nodes)


def _named(reader: Reader, name: str, *nodes: exp.Expr | None) -> Term:
    build = reader.dialect.function(name)
    if build is None:
        raise cannot(f"the function {name[:60]}")
    args = [reader.value(node) for node in nodes if node]
    try:
        signature(build).bind(*args)
    except TypeError:
        raise PlanError(f"A plan cannot express {name} with {len(args)} arguments.") from None
    return build(*args)


def _substring(reader: Reader, node: exp.Expr) -> Term:
    start = node.args.get("start") or exp.Literal.number(1)
    return _named(reader, "substring", node.this, start, node.args.get("length"))


def _trim(reader: Reader, node: exp.Expr) -> Term:
    letters = reader.value(node.expression) if node.expression else None
    return trimmed(reader.value(node.this), letters, side=str(node.args.get("position") or "BOTH").upper())


VALUES: dict[type[exp.Expr], Callable[[Reader, exp.Expr], Term]] = {
    exp.Literal: _literal,
    exp.Null: lambda *_: NULL,
    exp.CurrentDate: lambda *_: TODAY,
    exp.CurrentTimestamp: lambda *_: NOW,
    exp.Localtimestamp: lambda *_: NOW,
    exp.Add: _sum,
    exp.Sub: _sum,
    exp.Mul: _operator("*"),
    exp.Div: _operator("/"),
    exp.IntDiv: _operator("//"),
    exp.Mod: _operator("%"),
    exp.Pow: _operator("power"),
    exp.Neg: lambda reader, node: negative(reader.dialect.number(reader.value(node.this))),
    exp.DPipe: lambda reader, node: _named(reader, "||", *node.flatten(unnest=False)),
    exp.Case: _case,
    exp.If: _case,
    exp.Cast: _cast,
    exp.TryCast: _cast,
    exp.Extract: lambda reader, node: _extract(reader, dates.unit_named(node.this.name), node.expression),
    exp.Substring: _substring,
    exp.StrPosition: lambda reader, node: _named(reader, "instr", node.this, node.args["substr"]),
    exp.Trim: _trim,
    exp.Anonymous: _call,
    exp.Filter: aggregate,
    exp.WithinGroup: aggregate,
    exp.GroupConcat: aggregate,
}
