"""Sums and products of floats that stand for decimals, as amounts in a `number` column mostly do.

Some engines work with them as decimals. The others work with floats, and then drop the error of doing so.
"""

from fidara_core.ir.expressions import NUMBER, Call, Expr, Sql, rewrite

# Where the column is really a DECIMAL, these two spellings keep it exact.
_MILLIONTHS = "ROUND({0} * 1000000.0)"
_BACK = "* 1.000000 / 1000000"
_NEAREST = f"{_MILLIONTHS} {_BACK}"
# A result and the size of its terms. It becomes the nearest six-place decimal if only rounding parts them.
TIDIED = Sql(
    f"CASE WHEN ABS({{0}} - {_NEAREST}) <= {{1}} * 1e-15 THEN {_NEAREST} ELSE {{0}} END",
    name="drop_float_error",
)
# Whole millionths add up exactly. Whatever lies below them is added apart, so nothing is lost.
FLOAT_SUM = f"(SUM({_MILLIONTHS}){{over}} {_BACK} + SUM({{0}} - {_NEAREST}){{over}})"
ABS = Sql("ABS({0})")
ARITHMETIC = Sql("(CAST({0} AS NUMERIC) {sign} CAST({1} AS NUMERIC))", name="float_arithmetic")


def operate(sign: str, left: Expr, right: Expr) -> Expr:
    """A chain of operations is tidied once, at its end, which keeps its SQL short."""
    sides = left, right
    result = ARITHMETIC(NUMBER, *(rewrite(side, _untidied) for side in sides), sign=sign)
    return TIDIED(NUMBER, result, ARITHMETIC(NUMBER, *map(_size, sides), sign="*" if sign == "*" else "+"))


def _untidied(node: Expr) -> Expr | None:
    if isinstance(node, Call) and (node.sql is TIDIED or not node.type.numeric or node.type.exact):
        return node.args[0] if node.sql is TIDIED else node
    return None


def _size(side: Expr) -> Expr:
    if isinstance(side, Call) and side.sql is TIDIED:
        return side.args[1]
    return ABS(side.type, rewrite(side, _untidied))
