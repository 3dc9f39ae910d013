"""Treats text that is empty or only spaces as null, since a person sees no difference."""

from dataclasses import replace

from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.expressions import TEXT, Const, Expr, whole
from fidara_core.ir.functions import FUNCTIONS, Context, apply
from fidara_core.ir.functions.logic import only_if


def null_if_blank(context: Context, expr: Expr) -> Expr:
    if expr.type != TEXT or isinstance(expr, Const):
        return expr
    length = apply(FUNCTIONS["length"], [apply(FUNCTIONS["trim"], [expr], context)], context)
    return only_if(apply(FUNCTIONS["gt"], [length, whole(0)], context), expr)


def without_blanks(context: Context, value: Value) -> Value:
    """A primary key is left alone, because plans check it for null to learn whether a join found a row."""
    if value.origin and value.origin.column.name in value.origin.source.table.primary_key:
        return value
    return replace(value, expr=null_if_blank(context, value.expr))
