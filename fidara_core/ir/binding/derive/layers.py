"""Stacks windows in selects, one above another."""

from dataclasses import replace
from functools import cached_property

from fidara_core.ir.expressions import Call, Expr, Field, Over, rewrite
from fidara_core.ir.relations import Relation, Select


class WindowLayers:
    """A step's windows, sorted into selects that are stacked one above another.

    SQL cannot nest windows, so each goes above those that it uses. Two that sort differently also get a select each,
    because beside an empty OVER (), MariaDB sorts for only one of them.
    """

    def __init__(self) -> None:
        self.layers: dict[tuple[int, Over], dict[Field, Expr]] = {}

    @cached_property
    def shares(self) -> "WindowLayers":
        """The windows for shares. They go below HAVING, so that dropping a group does not change the total."""
        return WindowLayers()

    def add(self, expr: Expr, over: Over, layer: int) -> Expr:
        def as_window(node: Expr) -> Expr | None:
            if not (isinstance(node, Call) and node.sql.aggregate):
                return None
            field = Field(node.type)
            self.layers.setdefault((layer, replace(over, frame="")), {})[field] = replace(node, over=over)
            return field

        return rewrite(expr, as_window)

    def above(self, relation: Relation) -> Relation:
        for layer in sorted(self.layers, key=lambda layer: layer[0]):
            relation = Select(relation, self.layers[layer])
        return relation
