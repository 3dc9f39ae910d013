"""Spares a table that is scoped through its parent a second join to it, where the plan has joined the two already.

A row is visible if its parent is. So a lookup of that parent, made an inner join, is the test itself. And a row that
is joined to a visible parent by that very key needs no test. In both cases the parent is scoped as ever.
"""

from collections.abc import Iterable
from dataclasses import replace

from fidara_core.catalogue.access import Access
from fidara_core.ir.expressions import Expr, Field
from fidara_core.ir.functions.logic import equated
from fidara_core.ir.relations import Joined, Relation, Scan, Select, is_rowwise


def vouched_for(select: Select, access: Access, *, first: bool) -> tuple[Select, list[bool]]:
    """The select, and for each input whether its rows are given only beside their visible parents.

    `first` says that this is known of its source already.
    """
    vouched, joins = [first], []
    # By their places among the inputs. Each row of the select has a row of those that are `always` there.
    tables = {0: select.source} if isinstance(select.source, Scan) else {}
    always = list(tables)
    for place, join in enumerate(select.joins, 1):
        child = _listed(join.relation)
        vouched.append(
            any(child and _follows(join.on, child, each, access, either_way=True) for each in tables.values())
        )
        if isinstance(parent := join.relation, Scan):
            for at in always:
                if not vouched[at] and _is_lookup(join, tables[at], parent, access):
                    vouched[at], join = True, replace(join, kind="inner")
            tables[place] = parent
            always += [place] * (join.kind == "inner")
        joins.append(join)
    return replace(select, joins=tuple(joins)), vouched


def _listed(relation: Relation | None) -> Scan | None:
    """The table whose rows these are, if a hidden one among them could affect no other."""
    while isinstance(relation, Select) and is_rowwise(relation):
        relation = relation.source
    return relation if isinstance(relation, Scan) else None


def _is_lookup(join: Joined, child: Scan, parent: Scan, access: Access) -> bool:
    via = access.tables[child.table].via
    on_key_alone = via is not None and len(join.on) == len(via.columns)
    return join.kind in ("inner", "lookup") and on_key_alone and _follows(join.on, child, parent, access)


def _follows(on: Iterable[Expr], child: Scan, parent: Scan, access: Access, either_way: bool = False) -> bool:
    """Whether the conditions include the scope's own. Between texts, the side that stands first sets the collation."""
    via = access.tables[child.table].via
    if via is None or via.table != parent.table:
        return False
    pairs = equated(on)
    pairs += [pair[::-1] for pair in pairs if either_way and all(side.type.numeric for side in pair)]
    joined = {(_column(child, near), _column(parent, far)) for near, far in pairs}
    return joined.issuperset(zip(via.columns, via.references, strict=True))


def _column(scan: Scan, expr: Expr) -> str | None:
    read = scan.reads.get(expr) if isinstance(expr, Field) else None
    return read.column.name if read and read.stored and not read.column.json else None
