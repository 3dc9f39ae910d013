"""SQL's values: literals, operators, casts and calls."""

from collections.abc import Callable
from inspect import signature

from sqlglot import exp

from fidara_core.catalogue.sql import dates
from fidara_core.catalogue.sql.aggregates import aggregate, is_aggregate
from fidara_core.catalogue.sql.date_text import FORMATTERS
from fidara_core.catalogue.sql.logic import compare, truth_of, value_of
from fidara_core.catalogue.sql.parse import DUCKDB, MYSQL, SQLITE, allow_only, shown, unwrapped
from fidara_core.catalogue.sql.scalars import SCALARS, arithmetic, choice, joined, negative, trimmed
from fidara_core.catalogue.sql.scope import Reader
from fidara_core.catalogue.sql.terms import NOW, NULL, TEMPORAL, TODAY, Term, call, cannot, constant
from fidara_core.catalogue.sql.types import (
    as_date,
    as_datetime,
    as_number,
    as_text,
    as_whole,
    numeral,
    retyped,
)
from fidara_core.errors import PlanError

FUNCTIONS = SCALARS | dates.DATE_FUNCTIONS | FORMATTERS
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
        unit = node.args.get("unit")
        return (
            [(reader.value(node.this), dates.unit_named(unit.name))]
            if unit
            else dates.interval_from(node.this.name)
        )
    if isinstance(node, exp.Cast) and node.to.is_type("interval") and node.this.is_string:
        return dates.interval_from(node.this.name)
    if isinstance(node, exp.Mul):
        for one, other in ((node.this, node.expression), (node.expression, node.this)):
            if isinstance(unwrapped(one), exp.Interval | exp.Cast) and (pieces := _interval(reader, one)):
                factor = reader.value(other)
                return [(arithmetic(DUCKDB, "multiply", factor, count), unit) for count, unit in pieces]
    return None


def _sum(reader: Reader, node: exp.Expr) -> Term:
    flavour, back = reader.flavour, isinstance(node, exp.Sub)
    if interval := _interval(reader, node.expression):
        return dates.shifted(flavour, reader.value(node.this), interval, back)
    if not back and (interval := _interval(reader, node.this)):
        return dates.shifted(flavour, reader.value(node.expression), interval)
    left, right = reader.value(node.this), reader.value(node.expression)
    if not flavour.loosely_typed and (left.type in TEMPORAL or right.type in TEMPORAL):
        if back and (right.type in TEMPORAL or right.type == "string"):
            if "datetime" in (left.type, right.type):
                raise cannot(
                    "an interval as a value: take EXTRACT(EPOCH FROM ...) of it, or subtract two dates"
                )
            return dates.days_between(right, left)
        start, days = (left, right) if left.type in TEMPORAL else (right, left)
        return dates.shifted(flavour, start, [(days, "day")], back)
    return arithmetic(flavour, "subtract" if back else "add", left, right)


def _operator(name: str) -> Callable[[Reader, exp.Expr], Term]:
    return lambda reader, node: arithmetic(
        reader.flavour, name, reader.value(node.this), reader.value(node.expression)
    )


def _remainder(reader: Reader, node: exp.Expr) -> Term:
    args = [reader.value(node.this), reader.value(node.expression)]
    return SCALARS["mod"](
        reader.flavour, *(as_whole(arg, SQLITE) if reader.flavour == SQLITE else arg for arg in args)
    )


def _whole_quotient(reader: Reader, node: exp.Expr) -> Term:
    left, right = reader.value(node.this), reader.value(node.expression)
    quotient = arithmetic(DUCKDB, "divide", left, right)
    return as_whole(quotient) if reader.flavour == MYSQL or left.type == right.type == "integer" else quotient


def _concatenation(reader: Reader, node: exp.Expr) -> Term:
    return joined([reader.value(piece) for piece in node.flatten(unnest=False)])


def _case(reader: Reader, node: exp.Expr) -> Term:
    subject = reader.value(node.this) if isinstance(node, exp.Case) and node.this else None
    branches = [
        (
            compare(reader.flavour, "eq", subject, reader.value(branch.this))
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
    value, target, flavour = reader.value(node.this), node.args["to"], reader.flavour
    if target.is_type(*exp.DataType.TEXT_TYPES):
        if value.type == "boolean" and not flavour.loosely_typed:
            return call("case", "string", truth_of(value).true, "true", truth_of(value).false, "false")
        size = target.expressions[0].name if target.expressions and flavour != SQLITE else ""
        cut = size.isdigit() and flavour != DUCKDB
        return call("substring", "string", as_text(value), 1, int(size)) if cut else as_text(value)
    if target.is_type("boolean"):
        spelt = {"true": True, "t": True, "false": False, "f": False}.get(str(value.value).lower())
        return value_of(truth_of(value)) if spelt is None else constant(spelt)
    if target.is_type("date"):
        return as_date(value)
    if target.is_type("timestamp", "datetime", "timestamptz", "timestampntz"):
        return as_datetime(value)
    if not target.is_type(*exp.DataType.NUMERIC_TYPES):
        raise cannot(f"a cast to {shown(target)}")
    number = (
        dates.part(value, "year")
        if flavour == SQLITE and value.type in TEMPORAL
        else as_number(value, flavour)
    )
    if target.is_type(*exp.DataType.INTEGER_TYPES):
        rounds = flavour.casts_round and number.type != "integer" and value.type != "string"
        return call("round", "integer", number) if rounds else as_whole(number)
    if not target.is_type("decimal"):
        return retyped(number, "number")
    if flavour == SQLITE:
        return number
    sizes = [int(size.name) for size in target.expressions if size.name.isdigit()]
    places = (sizes[1:] or [0])[0] if sizes else {MYSQL: 0, DUCKDB: 3}.get(flavour)
    return retyped(number, "decimal") if places is None else call("round", "decimal", number, min(places, 12))


def _extract(reader: Reader, unit: str, node: exp.Expr) -> Term:
    node = unwrapped(node)
    if isinstance(node, exp.Anonymous) and node.name.lower() == "age" and len(node.expressions) in (1, 2):
        last, first = [TODAY, *map(reader.value, node.expressions)][-2:]
        return retyped(dates.span_part(unit, first, last, by_calendar=True), "decimal")
    if isinstance(node, exp.Sub) and not _interval(reader, node.expression):
        last, first = reader.value(node.this), reader.value(node.expression)
        if first.type in TEMPORAL:
            return retyped(dates.span_part(unit, first, last, by_calendar=False), "decimal")
    return dates.extracted(reader.flavour, unit, reader.value(node))


def _call(reader: Reader, node: exp.Expr) -> Term:
    if is_aggregate(node):
        return aggregate(reader, node)
    name, nodes = node.name.lower(), node.expressions
    if name in ("if", "iif") and len(nodes) == 3:
        return choice([(reader.truth(nodes[0]), reader.value(nodes[1]))], reader.value(nodes[2]))
    if name in ("date_part", "datepart") and len(nodes) == 2:
        return _extract(reader, dates.unit_named(reader.value(nodes[0])), nodes[1])
    if name in _MOVERS and len(nodes) == 2 and (interval := _interval(reader, nodes[1])):
        return dates.shifted(reader.flavour, reader.value(nodes[0]), interval, _MOVERS[name])
    if name in ("timestampdiff", "timestampadd") and nodes:
        nodes = [exp.Literal.string(nodes[0].name), *nodes[1:]]
    return _named(reader, name, *nodes)


def _named(reader: Reader, name: str, *nodes: exp.Expr | None) -> Term:
    build = reader.function(name)
    if build is None:
        raise cannot(f"the function {name[:60]}")
    args = [reader.value(node) for node in nodes if node]
    try:
        signature(build).bind(reader.flavour, *args)
    except TypeError:
        raise PlanError(f"A plan cannot express {name} with {len(args)} arguments.") from None
    return build(reader.flavour, *args)


def _substring(reader: Reader, node: exp.Expr) -> Term:
    return _named(
        reader,
        "substring",
        node.this,
        node.args.get("start") or exp.Literal.number(1),
        node.args.get("length"),
    )


def _trim(reader: Reader, node: exp.Expr) -> Term:
    letters = reader.value(node.expression) if node.expression else None
    return trimmed(
        reader.flavour, reader.value(node.this), letters, str(node.args.get("position") or "BOTH").upper()
    )


VALUES: dict[type[exp.Expr], Callable[[Reader, exp.Expr], Term]] = {
    exp.Literal: _literal,
    exp.Null: lambda *_: NULL,
    exp.CurrentDate: lambda *_: TODAY,
    exp.CurrentTimestamp: lambda *_: NOW,
    exp.Localtimestamp: lambda *_: NOW,
    exp.Add: _sum,
    exp.Sub: _sum,
    exp.Mul: _operator("multiply"),
    exp.Div: _operator("divide"),
    exp.IntDiv: _whole_quotient,
    exp.Mod: _remainder,
    exp.Pow: lambda reader, node: _named(reader, "power", node.this, node.expression),
    exp.Neg: lambda reader, node: negative(reader.flavour, reader.value(node.this)),
    exp.DPipe: _concatenation,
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
