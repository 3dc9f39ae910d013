"""Stacks windows in selects, one above another."""

from dataclasses import replace
from functools import cached_property

from fidara_core.ir.expressions import Call, Expr, Field, Over, rewrite
from fidara_core.ir.relations import Relation, Select


class WindowLayers:
    """Windows cannot nest, so each is worked out in a select of its own above those that it uses.

    Nor do two that sort differently share a select: beside an empty OVER (), MariaDB sorts for only one of them.
    """

    def __init__(self) -> None:
        self.layers: dict[tuple[int, Over], dict[Field, Expr]] = {}

    @cached_property
    def shares(self) -> "WindowLayers":
        """These are worked out before any group is tested, so that each is a share of the whole."""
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
