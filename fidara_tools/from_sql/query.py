"""A query's clauses: WITH, the select list, ORDER BY, LIMIT and set operations."""

from dataclasses import replace

from sqlglot import exp

from fidara_core import PlanError
from fidara_core.catalogue.sql import (
    Output,
    Term,
    allow_only,
    as_text,
    call,
    cannot,
    conjuncts,
    is_nocase,
    named,
    shown,
    unified,
    unwrapped,
)
from fidara_tools.from_sql.block import Block, SetOp, SortKey
from fidara_tools.from_sql.grouping import grouping_sets, settle_groups
from fidara_tools.from_sql.joins import read_from, renamed
from fidara_tools.from_sql.scope import QueryScope, Reader, check_schema
from fidara_tools.from_sql.stages import first_rows
from fidara_tools.from_sql.steps import MAX_DRAFT_STEPS
from fidara_tools.from_sql.windows import sort_keys

_ENDINGS = ("with_", "order", "limit", "offset")
_CLAUSES = ("expressions", "from_", "joins", "where", "group", "having", "qualify", "windows", "distinct")


def read_query(reader: Reader, node: exp.Expr) -> Block:
    """`reader` sees the enclosing query's names."""
    reader = _with_ctes(reader, node.args.get("with_"))
    if isinstance(node, exp.Select):
        return _select(reader, node)
    if isinstance(node, exp.SetOperation):
        allow_only(node, "this", "expression", "distinct", *_ENDINGS)
        block = _set_operation(reader, node)
    elif isinstance(node, exp.Subquery):
        allow_only(node, "this", "alias", *_ENDINGS)
        block = reader.query(node.this)
    elif isinstance(node, exp.Values):
        block = _values(reader, node)
    else:
        raise PlanError("Only a SELECT can become a plan.")
    if not any(node.args.get(clause) for clause in ("order", "limit", "offset")):
        return block
    if node.args.get("order") or block.is_cut or block.combine:
        block = reader.steps.above(block, "combined")
    _number_repeated_keys(node)
    scope = QueryScope(columns=block.outputs, ctes=reader.scope.ctes)
    block.order = _order(reader.within(scope), node, block.outputs) or block.order
    _cut(reader, block, node)
    return block


def _number_repeated_keys(node: exp.Expr) -> None:
    """After a set operation, ORDER BY may repeat an expression of the first select list."""
    first = node
    while isinstance(first, exp.SetOperation | exp.Subquery):
        first = first.this
    listed = [] if first.is_star else [selected.unalias() for selected in first.expressions]
    aliases = {selected.alias.casefold() for selected in first.expressions}
    for ordered in node.args["order"].expressions if node.args.get("order") else ():
        key = ordered.this
        if key in listed and not isinstance(key, exp.Literal) and key.sql().casefold() not in aliases - {""}:
            ordered.set("this", exp.Literal.number(listed.index(key) + 1))


def _with_ctes(reader: Reader, clause: exp.With | None) -> Reader:
    for cte in clause.expressions if clause else ():
        read = {table.name.casefold() for table in cte.this.find_all(exp.Table) if not table.db}
        if clause and clause.recursive and cte.alias.casefold() in read:
            raise cannot("a recursive query")
        block = reader.query(cte.this)
        block.outputs = renamed(block.outputs, cte.args["alias"])
        ctes = {**reader.scope.ctes, cte.alias.casefold(): reader.steps.add(block, cte.alias)}
        reader = reader.within(replace(reader.scope, ctes=ctes))
    return reader


def _select(reader: Reader, node: exp.Select) -> Block:
    allow_only(node, *_CLAUSES, *_ENDINGS)
    block, scope = Block([]), reader.scope.nested()
    if clause := node.args.get("from_"):
        block, scope = read_from(reader.within(scope), clause.this, node.args.get("joins") or [])
    windows = {window.name.casefold(): window for window in node.args.get("windows") or ()}
    reader = reader.within(replace(scope, windows=windows, aliases=[]))
    block.outputs = _outputs(reader, node.expressions)
    aliases = [named_as for named_as in block.outputs if named_as.name in {e.alias for e in node.expressions}]
    reader = reader.within(replace(reader.scope, aliases=aliases))

    def tests(name: str) -> list[Term]:
        return conjuncts(reader.truth(node.args[name].this).true) if node.args.get(name) else []

    block.where += tests("where")
    block.having, block.qualify = tests("having"), tests("qualify")
    block.order = _order(reader, node, block.outputs)
    distinct = node.args.get("distinct")
    one_per = distinct and distinct.args.get("on")
    block.distinct = bool(distinct and not one_per)
    if one_per:
        keys = [_listed(reader, key, block.outputs) for key in _members(one_per)]
        block.qualify += first_rows(keys, block.order, limit=1, offset=0)
    _cut(reader, block, node)
    return settle_groups(reader, block, _grouping(reader, node.args.get("group"), block.outputs))


def _outputs(reader: Reader, nodes: list[exp.Expr]) -> list[Output]:
    outputs: list[Output] = []
    for node in nodes:
        if isinstance(node, exp.Star) or (isinstance(node, exp.Column) and node.is_star):
            outputs += _star(reader, node)
            continue
        term = reader.value(node.unalias())
        plain = isinstance(node, exp.Alias | exp.Column)
        outputs.append(Output(node.alias_or_name if plain else _name_for(term), term))
        if node.alias:  # DuckDB lets later columns use it
            aliases = [*reader.scope.aliases, outputs[-1]]
            reader = reader.within(replace(reader.scope, aliases=aliases))
    if not outputs:
        raise PlanError("The SELECT names no column.")
    return outputs


def _name_for(term: Term) -> str:
    if term.kind == "aggregate":
        return "_".join([term.name, *(arg.name for arg in term.args[:1] if arg.kind == "column")])
    return term.name or "value"


def _star(reader: Reader, node: exp.Expr) -> list[Output]:
    scope = reader.scope
    table = node.table if isinstance(node, exp.Column) else ""
    star = node.this if isinstance(node, exp.Column) else node
    allow_only(star, "except_")
    if table and table.casefold() not in scope.tables:
        raise scope.missing(table, "*")
    left_out = {excluded.name.casefold() for excluded in star.args.get("except_") or ()}
    columns = scope.tables[table.casefold()] if table else scope.columns
    if isinstance(node, exp.Column):
        check_schema(reader, node, [term for _, term in columns])
    return [output for output in columns if output.name.casefold() not in left_out]


def _listed(reader: Reader, node: exp.Expr, outputs: list[Output], names_first: bool = True) -> Term:
    """A key of ORDER BY or GROUP BY, which may be the position or the name of a selected column."""
    node = unwrapped(node)
    if names_first and is_nocase(node):
        return call("lower", "string", as_text(_listed(reader, node.this, outputs)))
    if isinstance(node, exp.Literal) and node.is_int:
        if not 1 <= int(node.name) <= len(outputs):
            raise PlanError(f"There is no column {node.name} in the select list.")
        return outputs[int(node.name) - 1].term
    if names_first and isinstance(node, exp.Column) and not node.table:
        return named(reader.scope.aliases, node.name) or named(outputs, node.name) or reader.value(node)
    return reader.value(node)


def _members(node: exp.Expr) -> list[exp.Expr]:
    return node.expressions if isinstance(node, exp.Tuple) else [node]


def _order(reader: Reader, node: exp.Expr, outputs: list[Output]) -> list[SortKey]:
    keys: list[SortKey] = []
    for ordered in node.args["order"].expressions if node.args.get("order") else ():
        everything = isinstance(ordered.this, exp.Var) and ordered.this.name == "ALL"
        for term in [o.term for o in outputs] if everything else [_listed(reader, ordered.this, outputs)]:
            keys += sort_keys(term, ordered)
    return keys


def _grouping(reader: Reader, group: exp.Group | None, outputs: list[Output]) -> list[list[Term]] | None:
    if not group:
        return None
    allow_only(group, "expressions", "all", "rollup", "cube", "grouping_sets")
    if group.args.get("all") and not group.expressions:
        return [[term for _, term in outputs if not term.has("aggregate", "window")]]
    return grouping_sets(group, lambda node: [_listed(reader, n, outputs, False) for n in _members(node)])


def _cut(reader: Reader, block: Block, node: exp.Expr) -> None:
    def whole(count: exp.Expr) -> int:
        term = reader.value(count)
        if term.kind != "value" or not isinstance(term.value, int):
            raise cannot(f"{shown(count)} as a number of rows: it must be a plain whole number")
        return min(term.value, 10**9)

    if offset := node.args.get("offset"):
        block.offset = max(whole(offset.expression), 0)
    if limit := node.args.get("limit"):
        if options := limit.args.get("limit_options"):
            allow_only(options, "rows")
        count = limit.args.get("count") or limit.expression or exp.Literal.number(1)
        if count.name != "ALL" and not isinstance(count, exp.Null) and whole(count) >= 0:
            block.limit = whole(count)


def _set_operation(reader: Reader, node: exp.SetOperation) -> Block:
    left, right = reader.query(node.this), reader.query(node.expression)
    if isinstance(node, exp.Union):
        return _combined(reader, left, "union" if node.args.get("distinct") else "union_all", right)
    op: SetOp = "intersect" if isinstance(node, exp.Intersect) else "except"
    if node.args.get("distinct"):
        return _combined(reader, left, op, right)
    # With ALL, each repeat of a row is numbered, and so is a row of its own.
    left, right = (reader.steps.above(side, "rows") for side in (left, right))
    for side in (left, right):
        repeat = Term("window", "integer", "row_number", within=tuple(term for _, term in side.outputs))
        side.outputs.append(Output("repeat", repeat))
    block = reader.steps.above(_combined(reader, left, op, right), "combined")
    return replace(block, outputs=block.outputs[:-1])


def _combined(reader: Reader, left: Block, op: SetOp, right: Block) -> Block:
    if len(left.outputs) != len(right.outputs):
        raise PlanError("Both sides of a set operation must have the same number of columns.")
    # A block can change its columns' types only if nothing has yet compared or cut its rows.
    if left.is_cut:
        left = reader.steps.above(left, "first")
    if right.combine:
        right = reader.steps.above(right, "other")
    left.order = []
    left.combine.append((op, right))
    sides = [left, *(side for _, side in left.combine)]
    for place in range(len(left.outputs)):
        for side, term in zip(sides, unified([side.outputs[place].term for side in sides]), strict=True):
            side.outputs[place] = Output(side.outputs[place].name, term)
    return left


def _values(reader: Reader, node: exp.Values) -> Block:
    rows = [
        Block([], [Output(f"column{i}", reader.value(cell)) for i, cell in enumerate(_members(row), 1)])
        for row in node.expressions[: MAX_DRAFT_STEPS + 1]
    ]
    for row in rows[1:]:
        _combined(reader, rows[0], "union_all", row)
    return rows[0]
