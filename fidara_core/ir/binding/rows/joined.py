"""The relation that a step's joins make."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from fidara_core.ir.binding.sources.tables import NUMBERED, Source
from fidara_core.ir.expressions import BOOLEAN, INTEGER, Expr, Field, Over, Sort, whole
from fidara_core.ir.functions.logic import IS_NULL
from fidara_core.ir.relations import Branch, Joined, Relation, Scan, Select, Union, inputs, outputs


@dataclass(frozen=True)
class BoundJoin:
    """One bound join. `source` is None if it only filters, and so adds no rows that could be counted."""

    kind: Literal["inner", "left", "lookup", "full"]
    relation: Callable[[], Relation]
    on: tuple[Expr, ...]
    source: Source | None = None
    earlier_predicates: tuple[Expr, ...] = ()


def joined(first: Relation, joins: Sequence[BoundJoin], predicates: Sequence[Expr]) -> Relation:
    chain: list[Joined] = []
    for join in joins:
        if join.kind == "full":
            left = Select(first, joins=tuple(chain), where=join.earlier_predicates)
            first, chain = _full(left, join.relation(), join.on), []
        else:
            chain.append(Joined(join.relation(), join.on, join.kind))
    return Select(first, joins=tuple(chain), where=tuple(predicates)) if chain or predicates else first


def _full(left: Select, right: Relation, on: tuple[Expr, ...]) -> Relation:
    """A full join, written as a left join plus the rows that it misses, since not every engine has one."""
    found = Field(INTEGER)
    left.defines[found] = whole(1)
    fields = tuple(dict.fromkeys([*outputs(left), *outputs(right)]))
    matched = Select(left, joins=(Joined(right, on),))
    unmatched = Select(right, joins=(Joined(left, on),), where=(IS_NULL(BOOLEAN, found),))
    _number_steadily(right)
    return Union(fields, (Branch(matched, fields), Branch(unmatched, fields)))


def _number_steadily(relation: Relation) -> None:
    """Rows with no key are told apart by a row number. They are read twice here, so the numbering needs an order."""
    for part in inputs(relation):
        _number_steadily(part)
    if not isinstance(relation, Scan | Select):
        return
    for number in [field for field, expr in relation.defines.items() if expr is NUMBERED]:
        read = (field for field in outputs(relation) if field not in relation.defines)
        order = tuple(Sort(field) for field in read if not field.raw)
        relation.defines[number] = replace(NUMBERED, over=Over(order=order))
