"""Drops a child's lookup of its parent, where the child is joined to that very parent.

A line is left out if its order is cancelled, so lines are read with a lookup of their orders. Joined to orders, they
would all be read before the join could narrow them. `root` is pruned.

Before:
    SELECT title, pay LEFT ON stored id = stored unit
      units(title, stored id)
      SELECT pay, stored unit LOOKUP ON stored unit = stored id WHERE title = 'Sales'
        people(pay, stored unit)
        units(title, stored id)

After:
    SELECT title, pay LEFT ON stored id = stored unit AND title = 'Sales'
      units(title, stored id, title, stored id)
      people(pay, stored unit)
"""

from dataclasses import replace

from fidara_core.ir.expressions import Expr, Field, has_window
from fidara_core.ir.functions.logic import equated
from fidara_core.ir.relations import Joined, Relation, Scan, Select, is_rowwise, outputs, with_inputs


def drop_second_lookups(root: Relation) -> Relation:
    select = with_inputs(root, drop_second_lookups)
    if not (isinstance(select, Select) and select.joins):
        return select
    read, joins = select.inputs, list(select.joins)
    for place, join in enumerate(select.joins, 1):
        match join.relation:
            case Select(source=Scan() as child, joins=(Joined(Scan() as second, on, "lookup"),)) as nested:
                only_child = all(
                    field is expr and field in outputs(child) for field, expr in nested.defines.items()
                )
                if not (only_child and is_rowwise(nested)) or has_window(*second.defines.values()):
                    continue
                for at, first in enumerate(read[:place]):
                    if isinstance(first, Scan) and _is_same_row(first, join.on, second, on):
                        read[at] = Scan(
                            first.table, first.reads | second.reads, first.defines | second.defines
                        )
                        read[place], joins[place - 1] = child, replace(join, on=(*join.on, *nested.where))
                        break
    changed = (replace(join, relation=relation) for join, relation in zip(joins, read[1:], strict=True))
    return replace(select, source=read[0], joins=tuple(changed))


def _is_same_row(first: Scan, joined_on: tuple[Expr, ...], second: Scan, found_on: tuple[Expr, ...]) -> bool:
    """Keys of text are left alone, since the side that stands first may set their collation."""
    looked_up = _keys(second, found_on)
    return (
        first.table == second.table
        and 0 < len(looked_up) == len(found_on)
        and looked_up <= _keys(first, joined_on)
    )


def _keys(parent: Scan, on: tuple[Expr, ...]) -> set[tuple[Expr, str]]:
    """Each of the child's numbers, with the parent's column that it must equal."""
    pairs = equated(on)
    return {
        (near, parent.reads[far].column.name)
        for near, far in (*pairs, *(pair[::-1] for pair in pairs))
        if isinstance(far, Field) and far.raw and far.type.numeric and far in parent.reads
    }
