"""Aggregates, and the windows that run them over rows or groups."""

from decimal import Decimal
from functools import partial

from fidara_core.errors import PlanError
from fidara_core.ir.expressions import INTEGER, NUMBER, QUOTIENT, TEXT, Const, Expr, Sql, Type
from fidara_core.ir.functions.coercion import to_float
from fidara_core.ir.functions.floats import FLOAT_SUM
from fidara_core.ir.functions.numbers import divide, of_floats
from fidara_core.ir.functions.table import Build, Context, Function, gives
from fidara_core.ir.functions.text import to_text

_aggregate = partial(Sql, aggregate=True, safe=True)

COUNT_ROWS, COUNT = _aggregate("COUNT(*){over}"), _aggregate("COUNT({0}){over}")
COUNT_DISTINCT = _aggregate("COUNT(DISTINCT {0:exact})")
MIN, MAX = _aggregate("MIN({0}){over}"), _aggregate("MAX({0}){over}")
SUM_EXACT, SUM_FLOAT = _aggregate("SUM({0}){over}", name="sum_exact"), _aggregate(FLOAT_SUM, name="sum_float")
STDDEV, VARIANCE = _aggregate("STDDEV_SAMP({0})", name="stddev"), _aggregate("VAR_SAMP({0})", name="variance")
PERCENTILE, CORRELATION = _aggregate(name="percentile"), _aggregate(name="correlation")
# Only the local engine both sorts the values and never cuts a long list short.
LIST = _aggregate(name="list")
FIRST_VALUE = _aggregate("FIRST_VALUE({0}){over}")
# Whether a predicate holds in any row. As a window, MAX makes some engines read the whole partition for each row.
ANY = _aggregate("CASE WHEN COUNT(CASE WHEN {0:test} THEN 1 END){over} > 0 THEN 1 ELSE 0 END")
ROW_NUMBER = _aggregate("ROW_NUMBER(){over}")


def total(_: Context, value: Expr) -> Expr:
    return (SUM_EXACT if value.type.exact else SUM_FLOAT)(value.type, value)


def average(context: Context, value: Expr) -> Expr:
    return divide(context, total(context, value), COUNT(INTEGER, value))


def _count(_: Context, *value: Expr) -> Expr:
    return (COUNT if value else COUNT_ROWS)(INTEGER, *value)


def _keeping_type(sql: Sql) -> Build:
    return lambda _, value: sql(value.type, value)


def _inexact(value: Expr) -> Type:
    return NUMBER if value.type == NUMBER else QUOTIENT


def _percentile(_: Context, value: Expr, fraction: Expr = Const(Decimal("0.5"), QUOTIENT)) -> Expr:  # noqa: B008
    if (
        not isinstance(fraction, Const)
        or not isinstance(fraction.value, int | Decimal)
        or not 0 <= fraction.value <= 1
    ):
        raise PlanError("percentile takes a fraction from 0 to 1 as a plain value, such as 0.9.")
    return PERCENTILE(_inexact(value), to_float(value), fraction=f"{Decimal(fraction.value):f}")


def _list(context: Context, value: Expr, separator: Expr = Const(", ", TEXT)) -> Expr:  # noqa: B008
    if not isinstance(separator, Const):
        raise PlanError("list takes its separator as a plain value.")
    return LIST(TEXT, to_text(context, value), separator, value)


def _positive(name: str, count: int) -> int:
    if not 1 <= count <= 10_000:
        raise PlanError(f"{name} takes a whole number from 1 to 10000.")
    return count


def _neighbour(name: str) -> Build:
    def build(_: Context, value: Expr, distance: int = 1) -> Expr:
        return _aggregate(f"{name}({{0}}, {_positive(name.lower(), distance)}){{over}}")(value.type, value)

    return build


def _ntile(_: Context, tiles: int) -> Expr:
    return _aggregate(f"NTILE({_positive('ntile', tiles)}){{over}}")(INTEGER)


def _moving_average(context: Context, value: Expr, length: int) -> Expr:
    _positive("moving_average", length)
    return average(context, value)


# fmt: off
AGGREGATES = (
    Function("count", "aggregate", "any?", "a table's rows, or a column's values", _count),
    Function("count_distinct", "aggregate", "any", "different values", gives(INTEGER, COUNT_DISTINCT)),
    Function("sum", "aggregate", "number", "the total", total, "same"),
    Function("avg", "aggregate", "number", "the mean", average, "same"),
    Function("min", "aggregate", "any", "the lowest or earliest", _keeping_type(MIN), "same"),
    Function("max", "aggregate", "any", "the highest or latest", _keeping_type(MAX), "same"),
    Function("median", "aggregate", "number", "the middle value", _percentile, "same"),
    Function("percentile", "aggregate", "number number", "at a fraction such as 0.9, interpolated",
             _percentile, "same"),
    Function("stddev", "aggregate", "number", "of a sample", of_floats(STDDEV), "same"),
    Function("variance", "aggregate", "number", "of a sample", of_floats(VARIANCE), "compared"),
    Function("correlation", "aggregate", "number number", "Pearson's", of_floats(CORRELATION), "compared"),
    Function("list", "aggregate", "any text?", "the values in order, as one text with this between", _list),
)

WINDOWS = (
    Function("rank", "window", "", "by `order`; ties share a rank, and the next is skipped",
             gives(INTEGER, _aggregate("RANK(){over}"))),
    Function("dense_rank", "window", "", "as rank, skipping none",
             gives(INTEGER, _aggregate("DENSE_RANK(){over}"))),
    Function("row_number", "window", "", "as rank, with no ties", gives(INTEGER, ROW_NUMBER)),
    Function("percent_rank", "window", "", "the rank as a fraction from 0 to 1",
             lambda _: to_float(_aggregate("PERCENT_RANK(){over}")(NUMBER))),
    Function("cume_dist", "window", "", "the fraction of rows up to this one",
             lambda _: to_float(_aggregate("CUME_DIST(){over}")(NUMBER))),
    Function("ntile", "window", "whole", "which of so many equal bands, by `order`", _ntile),
    Function("lag", "window", "any whole?", "from so many rows before, by `order`", _neighbour("LAG"), "same"),
    Function("lead", "window", "any whole?", "from so many rows after, by `order`", _neighbour("LEAD"), "same"),
    Function("first_value", "window", "any", "of the first row, by `order`", _keeping_type(FIRST_VALUE), "same"),
    Function("last_value", "window", "any", "of the last row of its `frame`",
             _keeping_type(_aggregate("LAST_VALUE({0}){over}")), "same"),
    Function("running_total", "window", "number", "of the rows shown, `along` a date", total, "same"),
    Function("moving_average", "window", "number whole", "over so many periods `along` a date, or rows by `order`",
             _moving_average, "same"),
    Function("share", "window", "number", "its fraction of the total, `within` partitions",
             lambda context, value: divide(context, value, total(context, value)), "compared", percent=True),
    Function("window_sum", "window", "number", "over the partition, or up to this row if ordered", total, "same"),
    Function("window_avg", "window", "number", "likewise", average, "same"),
    Function("window_min", "window", "any", "likewise", _keeping_type(MIN), "same"),
    Function("window_max", "window", "any", "likewise", _keeping_type(MAX), "same"),
    Function("window_count", "window", "any?", "likewise", _count),
    Function("previous", "period", "number",
             "a measure in the period before, `along` a date, even outside the filter", units="same"),
    Function("change", "period", "number", "a measure less its previous", units="same"),
    Function("growth", "period", "number", "its change as a fraction of its previous", percent=True),
    Function("running_balance", "period", "number",
             "a running total `along` a date, counting all before the filter too", units="same"),
)
# fmt: on
