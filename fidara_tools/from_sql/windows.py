"""Window functions, with their partitions, orders and frames."""

from dataclasses import replace

from sqlglot import exp

from fidara_core import PlanError
from fidara_core.catalogue.sql import (
    TRUE,
    Term,
    all_of,
    allow_only,
    call,
    cannot,
    constant,
    is_aggregate,
    is_null,
    is_null_value,
    is_windowed,
    only_if,
    shown,
    test,
    unified,
    unwrapped,
    widest,
)
from fidara_core.ir import Frame, ValueType
from fidara_tools.from_sql.block import SortKey
from fidara_tools.from_sql.scope import Reader

_RANKS = ("rank", "dense_rank", "row_number")


def sort_keys(term: Term, ordered: exp.Expr) -> list[SortKey]:
    """A plan sorts nulls last, so nulls first takes a key of its own."""
    key = SortKey(term, bool(ordered.args.get("desc")))
    return [SortKey(is_null(term), True), key] if ordered.args.get("nulls_first") and term.nullable else [key]


def window(reader: Reader, node: exp.Expr) -> Term:
    over, frame = _over(reader, node)
    function = node.this
    if is_aggregate(function):
        return _aggregate_window(
            reader, function, replace(over, frame=frame) if frame != Frame() else _unordered(over)
        )
    if not isinstance(function, exp.Anonymous):
        raise cannot(shown(function))
    name, args = function.name.lower(), [reader.value(arg) for arg in function.expressions]
    if name in (*_RANKS, "ntile", "percent_rank", "cume_dist"):
        kind: ValueType = "number" if name in ("percent_rank", "cume_dist") else "integer"
        return replace(over, name=name, type=kind, args=tuple(args), nullable=False)
    size = replace(_unordered(over), name="window_count")
    if name in ("lag", "lead") and 1 <= len(args) <= 3:
        return _neighbour(replace(over, name=name), size, *args)
    if name in ("first_value", "last_value") and len(args) == 1:
        return replace(over, name=name, type=args[0].type, args=tuple(args), frame=frame)
    raise cannot(f"the window function {shown(function)}")


def _unordered(over: Term) -> Term:
    return replace(over, order=(), descending=(), frame=None)


def _over(reader: Reader, node: exp.Expr) -> tuple[Term, Frame | None]:
    """A window with no function yet, and its frame: None is up to the current row and its peers."""
    allow_only(node, "this", "partition_by", "order", "spec", "alias", "over")
    chain = [node]
    while (base := chain[-1].alias.casefold()) and len(chain) <= len(reader.scope.windows) + 1:
        if base not in reader.scope.windows:
            raise PlanError(f"There is no window named {base}.")
        chain.append(reader.scope.windows[base])
    partition, order, spec = (
        next((link.args[part] for link in chain if link.args.get(part)), None)
        for part in ("partition_by", "order", "spec")
    )
    keys = [
        key
        for ordered in (order.expressions if order else ())
        for key in sort_keys(reader.value(ordered.this), ordered)
    ]
    over = Term(
        "window",
        "integer",
        within=tuple(reader.value(key) for key in partition or ()),
        order=tuple(key.term for key in keys),
        descending=tuple(key.desc for key in keys),
    )
    return over, _frame(spec) if spec else None


def _frame(spec: exp.Expr) -> Frame | None:
    allow_only(spec, "kind", "start", "start_side", "end", "end_side")

    def reach(end: str, outward: str) -> int | None:
        bound = spec.args.get(end) or "CURRENT ROW"
        if isinstance(bound, str):
            return None if bound.upper() == "UNBOUNDED" else 0
        if not unwrapped(bound).is_int:
            raise cannot(f"the window frame {shown(spec)}")
        return int(bound.name) * (1 if str(spec.args.get(f"{end}_side")).upper() == outward else -1)

    frame = Frame(preceding=reach("start", "PRECEDING"), following=reach("end", "FOLLOWING"))
    if str(spec.args.get("kind")).upper() == "ROWS" or frame == Frame():
        return frame
    if frame == Frame(following=0):
        return None
    raise cannot(f"the window frame {shown(spec)}: only ROWS can have a distance")


def _aggregate_window(reader: Reader, function: exp.Expr, over: Term) -> Term:
    if over.frame and not over.order:
        raise cannot("a window frame with no ORDER BY")
    inner = {part for node in function.find_all(exp.Anonymous) if is_aggregate(node) and not is_windowed(node)
             for part in reader.value(node.parent if isinstance(node.parent, exp.Filter) else node).walk()}  # fmt: skip

    def windowed(term: Term) -> Term | None:
        if term.kind != "aggregate" or (term in inner and term != whole):
            return term if term.kind == "aggregate" else None
        if term.distinct or term.name not in ("count", "sum", "avg", "min", "max"):
            raise cannot(f"{shown(function)} as a window function")
        args = (
            (only_if(all_of(*term.where), term.args[0] if term.args else TRUE),) if term.where else term.args
        )
        return replace(over, name=f"window_{term.name}", type=term.type, args=args, nullable=term.nullable)

    whole = reader.value(function)
    return whole.rewritten(windowed)


def _neighbour(over: Term, size: Term, value: Term, distance: Term = constant(1), *default: Term) -> Term:  # noqa: B008
    if not isinstance(distance.value, int) or distance.value < 0:
        raise cannot(f"{over.name} by a distance that is not a plain whole number")
    if distance.value == 0:
        return value
    found = replace(over, type=value.type, args=(value, distance))
    if not default or is_null_value(default[0]):
        return found
    place = replace(over, name="row_number")
    beyond = (
        test("lte", place, distance)
        if over.name == "lag"
        else test("gt", call("add", "integer", place, distance), size)
    )
    values = unified([default[0], found])
    return call("case", widest(values), beyond, *values)
