"""Conditions on a table that refers to itself: a category with all below it, a manager's whole team."""

from collections.abc import Callable

from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.sources.tables import TableSource
from fidara_core.ir.expressions import BOOLEAN, Field
from fidara_core.ir.functions.logic import NOT_NULL, equal
from fidara_core.ir.relations import Branch, Descendants, Joined, Select


def in_subtree(subject: Value, predicate: Callable[[Value], Value]) -> Value:
    """A predicate: whether the subject's row, or any row above it in the tree, passes the given one."""
    assert subject.origin
    member, table = subject.origin.source, subject.origin.source.table
    keys = [key for key in table.foreign_keys if key.table == table.name and len(key.columns) == 1]
    if len(keys) != 1:
        raise PlanError(f"`below` needs a table with one key to itself, and {table.name} has {len(keys)}.")
    (parent,), (own,) = keys[0].columns, keys[0].references
    tops, edges = (TableSource(member.rows, table, member.alias, labels_only=True) for _ in range(2))
    top = predicate(tops.value(subject.origin.column.name))
    key = Field(member.field(own).type)

    def subtree() -> Joined:
        start = Branch(Select(tops.relation(), where=(top.expr,)), (tops.field(own),))
        below = Descendants(key, start, edges.relation(), edges.field(own), edges.field(parent))
        return Joined(below, (equal(member.rows.context, member.field(own), key),), "left")

    member.subtrees.append(subtree)
    return Value(NOT_NULL(BOOLEAN, key), words.say("and_below", condition=top.words), grains=subject.grains)
