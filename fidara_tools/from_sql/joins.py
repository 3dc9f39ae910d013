"""The FROM clause: tables, derived tables and every kind of join."""

from dataclasses import replace

from sqlglot import exp

from fidara_core import PlanError
from fidara_core.catalogue.sql import (
    TRUE,
    Output,
    Term,
    allow_only,
    cannot,
    conjuncts,
    first_present,
    named,
    not_null,
    shown,
    table_columns,
    table_named,
    test,
    unwrapped,
)
from fidara_tools.from_sql.block import Block, Source
from fidara_tools.from_sql.correlation import decorrelated
from fidara_tools.from_sql.scope import QueryScope, Reader
from fidara_tools.from_sql.subqueries import single_row


def read_from(reader: Reader, first: exp.Expr, joins: list[exp.Join]) -> tuple[Block, QueryScope]:
    """A block that has only its rows so far, and the names that they bring."""
    joins = [*(first.args.get("joins") or ()), *joins]
    optional = any(join.side in ("RIGHT", "FULL") for join in joins)
    source, scope = _item(reader, first, optional, nested_joins=False)
    block = Block([source], where=source.on)
    source.on = []
    for join in joins:
        scope = _join(reader, block, scope, join, optional)
    return block, scope


def renamed(outputs: list[Output], alias: exp.Expr | None) -> list[Output]:
    """Applies the column list of `name(a, b)`."""
    names = [name.name for name in (alias and alias.args.get("columns")) or ()]
    if alias and len(names) > len(outputs):
        raise PlanError(f"{shown(alias)} names more columns than its query gives.")
    return [Output(names[i] if i < len(names) else name, term) for i, (name, term) in enumerate(outputs)]


def _join(reader: Reader, block: Block, left: QueryScope, join: exp.Join, optional: bool) -> QueryScope:
    allow_only(join, "this", "on", "side", "kind", "using", "method")
    if join.kind not in ("", "INNER", "OUTER", "CROSS", "STRAIGHT_JOIN") or join.method not in (
        "",
        "NATURAL",
    ):
        raise cannot(f"{' '.join(filter(None, [join.method, join.kind]))} JOIN")
    on = join.args.get("on")
    if isinstance(join.this, exp.Lateral):
        always = (not on or unwrapped(on) == exp.true()) and not join.args.get("using")
        if always and (values := _lateral_values(reader.within(left), join.this)):
            tables = {**left.tables, join.this.alias.casefold(): values}
            return replace(left, tables=tables, columns=left.columns + values)
    sees = reader.within(left) if isinstance(join.this, exp.Lateral) else reader
    source, right = _item(sees, join.this, optional or join.side == "LEFT")
    if repeated := left.tables.keys() & right.tables.keys():
        raise PlanError(f"The name `{min(repeated)}` is given to two tables: give one an alias.")
    scope = replace(
        left, tables={**left.tables, **right.tables}, columns=_merged(reader, join, source, left, right)
    )
    if on:
        source.on += conjuncts(reader.within(scope).truth(on).true)

    own = [term for term in source.on if term.sources == {source.alias} and term.has("lookup", "match")]
    if own and join.side == "LEFT":
        source, _ = _as_step(reader, replace(source, on=[t for t in source.on if t not in own]), right, own)
    if join.side == "RIGHT":
        _right_join(reader, block, source, right)
    else:
        source.kind = "left" if join.side == "LEFT" else "full" if join.side == "FULL" else "inner"
        if source.kind == "full" and block.where:
            raise cannot("a FULL JOIN after a RIGHT JOIN of several tables")
        block.sources.append(source)
    return scope


def _right_join(reader: Reader, block: Block, source: Source, right: QueryScope) -> None:
    if len(block.sources) == 1 and not block.where:
        block.sources = [replace(source, on=[]), replace(block.sources[0], kind="left", on=source.on)]
        return
    if block.where:
        raise cannot("two RIGHT JOINs of several tables")
    # A full join, less the rows that only the left side has.
    marked, present = _as_step(reader, source, right, [])
    block.sources.append(replace(marked, kind="full"))
    block.where.append(not_null(present))


def _as_step(reader: Reader, source: Source, scope: QueryScope, where: list[Term]) -> tuple[Source, Term]:
    """The source as a step under the same alias, and a column that is null only where a join finds no row."""
    terms = [*(term for _, term in scope.columns), *(part for term in source.on for part in term.walk())]
    columns = dict.fromkeys(term for term in terms if term.kind == "column" and term.source == source.alias)
    outputs = [*(Output(term.name, term) for term in columns), Output("present", TRUE)]
    relation = reader.steps.add(Block([replace(source, on=[])], outputs, where), source.name)
    step, given = relation.opened(source.alias, optional=True)
    return replace(step, on=source.on), given[-1].term


def _lateral_values(reader: Reader, node: exp.Lateral) -> list[Output]:
    """A LATERAL query that always has one row is no join at all: it only names some values."""
    block = reader.query(node.this) if isinstance(node.this, exp.Subquery) else None
    single = single_row(reader, block) if block else None
    if not block or not single or single[1] != TRUE:
        return []
    values = [Output(name, term) for (name, _), term in zip(block.outputs, single[0], strict=True)]
    return renamed(values, node.args.get("alias"))


def _merged(
    reader: Reader, join: exp.Join, source: Source, left: QueryScope, right: QueryScope
) -> list[Output]:
    """The columns of `*`, where USING and NATURAL make one of each pair. Adds their tests to `source`."""
    names = [name.name for name in join.args.get("using") or ()]
    if join.method == "NATURAL":
        names = [name for name, _ in left.columns if named(right.columns, name)]
    shared: dict[Term, Term] = {}
    dropped = set()
    for name in names:
        ours, theirs = named(left.columns, name), named(right.columns, name)
        if not ours or not theirs:
            raise (right if ours else left).missing("", name)
        source.on += conjuncts(reader.dialect.compare("eq", ours, theirs).true)
        shared[ours] = {"RIGHT": theirs, "FULL": first_present([ours, theirs])}.get(join.side, ours)
        dropped.add(theirs)
    kept = [Output(name, shared.get(term, term)) for name, term in left.columns]
    return kept + [output for output in right.columns if output.term not in dropped]


def _item(
    reader: Reader, node: exp.Expr, optional: bool, nested_joins: bool = True
) -> tuple[Source, QueryScope]:
    while isinstance(node, exp.Subquery) and not node.alias and _is_table(node.this):
        if node.args.get("joins") and nested_joins:
            break
        node, nested_joins = node.this, True
    if node.args.get("joins") and nested_joins:
        return _bracketed(reader, node, optional)

    written = node.alias_or_name
    if isinstance(node, exp.Table):
        source, columns = _table(reader, node, optional)
    elif isinstance(node, exp.Subquery | exp.Lateral | exp.Values):
        query = node if isinstance(node, exp.Values) else node.this
        source, columns = _derived(reader, query, written or "rows", optional)
    else:
        raise cannot(f"{shown(node)} as a table")
    columns = renamed(columns, node.args.get("alias"))
    tables = {(written or source.alias).casefold(): columns}
    return source, replace(reader.scope, tables=tables, columns=columns)


def _is_table(node: exp.Expr) -> bool:
    return isinstance(node, exp.Table) or (isinstance(node, exp.Subquery) and bool(node.args.get("joins")))


def _table(reader: Reader, node: exp.Table, optional: bool) -> tuple[Source, list[Output]]:
    allow_only(node, "this", "alias", "db", "joins", "hints", "indexed")
    if not isinstance(node.this, exp.Identifier):
        raise cannot(f"the table function {shown(node.this)}")
    if not node.db and (relation := reader.scope.ctes.get(node.name.casefold())):
        return relation.opened(reader.steps.alias(node.alias, relation.step), optional)
    table = table_named(reader.catalogue, reader.dialect, node.name, node.db)
    alias = reader.steps.alias(node.alias, table.name)
    return Source(alias, table.name, table, table.primary_key or None), table_columns(table, alias, optional)


def _derived(reader: Reader, query: exp.Expr, wish: str, optional: bool) -> tuple[Source, list[Output]]:
    """A derived table that uses outer columns is made for all their values at once, and joined on them."""
    block = reader.query(query)
    if block.group == [] and block.outer_columns(*block.terms()):
        raise cannot("a correlated total as a table: write it as a subquery in the select list")
    width = len(block.outputs)
    block, outer = decorrelated(reader.steps, block)
    relation = reader.steps.add(block, wish)
    source, columns = relation.opened(reader.steps.alias("", relation.step), optional)
    source.on = [test("eq", value, key.term) for value, key in zip(outer, columns[width:], strict=True)]
    return source, columns[:width]


def _bracketed(reader: Reader, node: exp.Expr, optional: bool) -> tuple[Source, QueryScope]:
    """Joins between brackets become a step, whose columns go on answering to their tables' names."""
    block, scope = read_from(reader, node, [])
    listed = [output for outputs in (scope.columns, *scope.tables.values()) for output in outputs]
    block.outputs = list({output.term: output for output in listed}.values())
    relation = reader.steps.add(block, "joined")
    source, columns = relation.opened(reader.steps.alias("", relation.step), optional)
    moved = {old.term: new.term for old, new in zip(block.outputs, columns, strict=True)}
    tables = {name: [Output(n, moved[term]) for n, term in outputs] for name, outputs in scope.tables.items()}
    return source, replace(scope, tables=tables, columns=[Output(n, moved[t]) for n, t in scope.columns])
