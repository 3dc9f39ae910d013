"""Drops the columns and lookups that nothing reads, and spells out what each select gives.

Before:
    SELECT salary LOOKUP ON team = code WHERE team = 'sales'
      staff(team, salary)
      teams(code)

After:
    SELECT salary WHERE team = 'sales'
      staff(salary, team)
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from fidara_core.ir.expressions import INTEGER, Expr, Field, fields_of, operations, whole
from fidara_core.ir.functions.aggregates import COUNT_ROWS, MAX, MIN
from fidara_core.ir.relations import (
    Branch,
    Descendants,
    Joined,
    Relation,
    Scan,
    Select,
    Union,
    inputs,
    is_rowwise,
    outputs,
)


def prune(root: Relation, wanted: Sequence[Field]) -> Relation:
    """In the result, a select gives its `defines` and nothing else."""

    @cache
    def offered(relation: Relation) -> set[Field]:
        if isinstance(relation, Select) and relation.group is None:
            return set(relation.defines).union(*map(offered, inputs(relation)))
        return set(outputs(relation))

    def taken(relation: Relation, needed: Sequence[Field]) -> Relation:
        return visit(relation, [field for field in needed if field in offered(relation)])

    def branch(old: Branch, values: Sequence[Expr]) -> Branch:
        return Branch(old.relation and taken(old.relation, fields_of(*values)), tuple(values))

    def select(old: Select, needed: Sequence[Field]) -> Relation:
        old = flattened(old)
        defines = {field: old.defines.get(field, field) for field in needed}
        if old.group == () and not defines:
            defines[Field(INTEGER)] = COUNT_ROWS(INTEGER)
        if old.group is not None and all(sql in (MIN, MAX) for sql in operations(*defines.values())):
            old = replace(old, source=_repeats_ignored(old.source))
        read = fields_of(*defines.values(), *old.where, *(old.group or ()), *(sort.by for sort in old.order))
        kept: list[Joined] = []
        for join in reversed(old.joins):
            if join.kind != "lookup" or not offered(join.relation).isdisjoint(read):
                kept.insert(0, join)
                read = fields_of(*read, *join.on)
        source = old.source and taken(old.source, read)
        idle = not (kept or old.where or old.order or old.offset or old.fenced or old.fetched)
        if (
            source
            and idle
            and old.group is None
            and old.limit is None
            and all(f is e for f, e in defines.items())
        ):
            return source
        joins = tuple(Joined(taken(join.relation, read), join.on, join.kind) for join in kept)
        return replace(old, source=source, joins=joins, defines=defines or {Field(INTEGER): whole(1)})

    def visit(relation: Relation, needed: Sequence[Field]) -> Relation:
        match relation:
            case Select():
                return select(relation, needed)
            case Scan():
                defines = {field: relation.defines[field] for field in needed if field in relation.defines}
                used = fields_of(*needed, *defines.values())
                reads = {field: relation.reads[field] for field in used if field in relation.reads}
                return Scan(relation.table, reads, defines if needed else {Field(INTEGER): whole(1)})
            case Union():
                places = [relation.fields.index(field) for field in needed]
                branches = [
                    branch(old, [old.values[n] for n in places] or [whole(1)]) for old in relation.branches
                ]
                return Union(tuple(needed) or (Field(INTEGER),), tuple(branches))
            case Descendants():
                edges = visit(relation.edges, [relation.child, relation.parent])
                return replace(relation, start=branch(relation.start, relation.start.values), edges=edges)
        return relation

    return visit(root, wanted)


def _repeats_ignored(rows: Relation | None) -> Relation | None:
    """Where repeating a row changes nothing, any left join can go if nothing reads from it, as a lookup does."""
    if not (isinstance(rows, Select) and is_rowwise(rows)):
        return rows
    joins = (replace(join, kind="lookup") if join.kind == "left" else join for join in rows.joins)
    return replace(rows, source=_repeats_ignored(rows.source), joins=tuple(joins))


def flattened(select: Select) -> Select:
    """A select takes over the joins and conditions of a source that does nothing else."""
    while isinstance(below := select.source, Select) and below.source and _only_filters(below):
        joins, where = below.joins + select.joins, below.where + select.where
        select = replace(select, source=below.source, joins=joins, where=where)
    return select


def _only_filters(select: Select) -> bool:
    shaped = select.defines or select.order or select.offset or select.fenced or select.fetched
    return not shaped and select.group is None and select.limit is None
