"""Turns a lookup that only leaves rows out into an anti join.

Few orders are cancelled, so it is quicker to set lines against those than against all orders.
`root` is pruned. The parent's 1 is null where the lookup finds no row.

Before:
    SELECT pay LOOKUP ON stored unit = stored id WHERE title = 'Sales' OR 1 IS NULL
      people(pay, stored unit)
      units(title, stored id, 1)

After:
    SELECT pay ANTI ON stored unit = stored id AND (title = 'Sales') IS NOT TRUE
      people(pay, stored unit)
      units(title, stored id, 1)
"""

from dataclasses import replace
from itertools import product

from fidara_core.catalogue.access import Access
from fidara_core.ir.expressions import Call, Expr, Field, fields_of, whole
from fidara_core.ir.functions.logic import IS_NULL, negated
from fidara_core.ir.relations import Joined, Relation, Scan, Select, outputs, with_inputs


def use_anti_joins(root: Relation, access: Access) -> Relation:
    select = with_inputs(root, lambda below: use_anti_joins(below, access))
    if not isinstance(select, Select):
        return select
    for join, test in product(select.joins, select.where):
        if (kept := _test_of_parent(join, test)) is None or not _is_free(join.relation, select, access):
            continue
        joins = tuple(each for each in select.joins if each is not join)
        rest = replace(select, joins=joins, where=tuple(each for each in select.where if each is not test))
        if outputs(join.relation).isdisjoint(fields_of(*rest.expressions())):
            select = replace(rest, joins=(*joins, Joined(join.relation, (*join.on, negated(kept)), "anti")))
    return select


def _test_of_parent(join: Joined, test: Expr) -> Expr | None:
    """What a looked-up parent must meet, if `test` also passes each row that has no parent."""
    match join, test:
        case Joined(Scan() as parent, _, "lookup"), Call(args=(kept, Call(args=(Field() as found,)) as gone)):
            if test.sql.means == "or" and gone.sql is IS_NULL and parent.defines.get(found) is whole(1):
                return kept
    return None


def _is_free(parent: Relation, select: Select, access: Access) -> bool:
    """A row filter must not stand where outer columns are visible, and a scoping parent is joined anyway."""
    assert isinstance(parent, Scan)
    scope = access.tables[parent.table]
    vias = (access.tables[part.table].via for part in select.inputs if isinstance(part, Scan))
    return not (scope.row_filter or scope.via or any(via and via.table == parent.table for via in vias))
