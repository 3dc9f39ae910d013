"""Binds window functions and sort keys.

Before:
    {from: orders, select: [id, place], derive: [{name: place, fn: rank, order: [{ref: total, desc: true}]}]}

After:
    SELECT id, RANK() OVER (ORDER BY total DESC)
      orders(id, total)
"""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.resolver import Resolver
from fidara_core.ir.binding.model import units, words
from fidara_core.ir.binding.model.namesakes import keys_of_names
from fidara_core.ir.binding.model.values import Amount, Buckets, Rank, Value, grains_of, words_of
from fidara_core.ir.binding.model.violations import violations_of
from fidara_core.ir.expressions import DATE, INTEGER, TEXT, Const, Expr, Over, Sort, Sql, whole
from fidara_core.ir.functions import Context, Function, apply
from fidara_core.ir.functions.aggregates import FIRST_VALUE, MIN, average, total
from fidara_core.ir.functions.dates import days_between, month_number
from fidara_core.ir.functions.logic import case, equal
from fidara_core.ir.functions.numbers import divide, truncate
from fidara_core.ir.periods import DAYS, MONTHS
from fidara_core.ir.plan import Expression, Frame, Order

UNORDERED = ("share", "window_sum", "window_avg", "window_min", "window_max", "window_count")
RANKS = ("rank", "dense_rank", "row_number")
UNFRAMED = (*RANKS, "percent_rank", "cume_dist", "ntile", "lag", "lead", "share")
ADDING = ("share", "window_sum", "window_avg", "running_total", "moving_average")
FINEST_FIRST = [*DAYS, *sorted(MONTHS, key=MONTHS.__getitem__)]
A_MONDAY = Const(date(1, 1, 1), DATE)


def sort_key(context: Context, value: Value, desc: bool = False) -> Sort:
    """Amounts sort by their worth in the base unit, and buckets in their own order."""
    if not isinstance(value.kind, Buckets):
        return Sort(units.in_base(value if context.verbatim else value.zero_if_unmatched()).expr, desc)
    places = [
        (equal(context, value.expr, Const(band, TEXT)), whole(place))
        for place, band in enumerate(value.kind.labels)
    ]
    return Sort(case(context, *(part for pair in places for part in pair)), desc)


def beside(keys: Sequence[Value], along: Value) -> list[Value]:
    """The group keys other than `along` and those made from the same date."""
    return [key for key in keys if key.expr is not along.expr and not key.dates & along.dates]


def coarsest_first(times: Sequence[Value]) -> list[Value]:
    """Puts keys made from one date in the order that sorts by the calendar: the year, then the month."""
    return sorted(times, key=lambda key: -FINEST_FIRST.index(key.period) if key.period else 1)


def period_number(context: Context, value: Value) -> Expr:
    """Counts the periods that a key is the start of, so that neighbours differ by one."""
    if value.expr.type != DATE or value.period is None:
        return value.expr
    if value.period in DAYS:
        count, size = days_between(context, A_MONDAY, value.expr), DAYS[value.period]
    else:
        count, size = Sql("({0} - 1)")(INTEGER, month_number(value.expr)), MONTHS[value.period]
    return truncate(context, divide(context, count, whole(size))) if size > 1 else count


def window(resolver: Resolver, function: Function, expression: Expression) -> Value:
    if resolver.layers is None:
        raise PlanError(
            f"The window {expression.name!r} cannot feed a join, key or measure. Derive it in an earlier step."
        )
    context = resolver.context
    args = [resolver.argument(arg).actual_date() for arg in expression.args]
    orders = [Order(ref=expression.along), *expression.order] if expression.along else expression.order
    sorted_by = [resolver.value(order.ref).actual_date() for order in orders]
    if not context.verbatim:
        _check(resolver, function, expression, args)
        args = [arg.or_zero() if function.name in ADDING else arg for arg in args]
    within = [resolver.value(ref).actual_date() for ref in expression.within or ()]
    within_words = words_of(within)
    if expression.along and expression.within is None:
        within = beside(resolver.keys(), sorted_by[0])
    elif not context.verbatim:
        within += keys_of_names(resolver.binder.catalogue, within, resolver.keys)
    args = [_in_one_unit(arg, within) for arg in args]
    # `args` are in the base unit already, wherever they are going to be.
    figures = [*(arg.in_unit(arg.unit) for arg in args[:1]), *(() if context.verbatim else sorted_by[:1])]
    within += filter(None, map(units.kept_apart_by, figures))

    layer = 1 + max((value.layer for value in (*args, *sorted_by, *within)), default=0)
    sorts = tuple(
        sort_key(context, value, order.desc) for value, order in zip(sorted_by, orders, strict=True)
    )
    if expression.along and sorted_by[0].expr.type.numeric and not sorted_by[0].period:
        keys = resolver.keys()
        longer = [key for key in keys if key.period and key.dates & sorted_by[0].dates]
        sorts = (*(Sort(key.expr) for key in coarsest_first(longer)), *sorts)
    over = Over(
        tuple(value.actual_date().expr for value in within), sorts, _frame(function, expression.frame)
    )
    expr = apply(function, [arg.expr for arg in args], context)
    layers = resolver.layers
    if function.name == "share":
        over, layers = replace(over, order=()), layers.shares if layer == 1 else layers
    if function.name in ("window_min", "window_max") and not (sorts or over.frame) and expr.type != TEXT:
        # For MIN and MAX, MariaDB reads the whole partition again for each row: 10 s for 20,000 rows.
        expr = FIRST_VALUE(expr.type, args[0].expr)
        over = replace(over, order=(Sort(args[0].expr, desc=function.name == "window_max"),))
    if function.name == "moving_average":
        expr = _moving_average(resolver, expression, args, sorted_by[0], over, layer)
    spoken = words.call_words(function.name, [arg.words for arg in args])
    by = [] if expression.along else [sort_words(v, o.desc) for v, o in zip(sorted_by, orders, strict=True)]
    if by:
        spoken = words.say("ranked_by", rank=spoken, order=words.order_words(by))
    of = args[0].amount if function.units == "same" and args else Amount()
    return Value(
        layers.add(expr, over, layer),
        words.per(spoken, within_words),
        grains=grains_of([*args, *sorted_by, *within]),
        amount=Amount(of.unit, percent=function.percent or of.percent, rate=of.rate),
        violations=violations_of([*args, *map(units.in_base, sorted_by)]),
        layer=layer,
        kind=Rank(by[0], within_words) if function.name in RANKS and by else None,
        role="measure" if expr.type.numeric else "detail",
    )


def _check(resolver: Resolver, function: Function, expression: Expression, args: Sequence[Value]) -> None:
    if not (expression.along or expression.order or function.name in UNORDERED):
        raise PlanError(f"The window {expression.name!r} needs `order`, or a date to go `along`.")
    if function.name in ("running_total", "window_sum", "share") and args and args[0].amount.rate:
        raise PlanError(
            f"{function.name} would add up {args[0].words}, which is a price, rate or score. "
            "Take it of an amount, or of a measure that is a sum."
        )
    if function.name == "running_total" and args and args[0].snapshot:
        raise PlanError(
            f"{args[0].words} is a snapshot, which is a running balance already. Show it as it is."
        )
    if (
        function.name == "running_total"
        and args
        and any(key.role == "time" for key in args[0].measure.overlaps)
    ):
        raise PlanError(
            f"One record can be in {args[0].words} in more than one period, so a running total counts it twice. "
            "Find each record's first date in an earlier step, and count by that."
        )
    if function.name == "share" and resolver.reads_dropped_groups():
        raise PlanError(
            "The step that this one reads has dropped groups, so a share here is not of the total. "
            "Derive the share in that step."
        )
    if function.name in ADDING and args and resolver.repeats(args[0]):
        raise PlanError(
            f"The window {expression.name!r} would take {args[0].words} more than once, since its row is repeated "
            "for each joined row. Take the window of a measure, or in a step that reads only its own table."
        )


def _in_one_unit(value: Value, within: Sequence[Value]) -> Value:
    per_row = value.unit_column
    return value if per_row and any(per_row.expr is key.expr for key in within) else units.in_base(value)


def sort_words(value: Value, desc: bool) -> words.SortWords:
    if value.expr.type == TEXT:
        return words.SortWords(value.short_words, "z_to_a" if desc else "a_to_z")
    if value.expr.type.temporal:
        return words.SortWords(value.short_words, "latest" if desc else "earliest")
    return words.SortWords(value.short_words, "highest" if desc else "lowest")


def _frame(function: Function, frame: Frame | None) -> str:
    if frame is None or function.name in UNFRAMED:
        return ""

    def side(count: int | None, toward: str, away: str) -> str:
        if count is None:
            return f"UNBOUNDED {toward}"
        return f"{abs(count):d} {toward if count > 0 else away}" if count else "CURRENT ROW"

    first, last = (
        side(frame.preceding, "PRECEDING", "FOLLOWING"),
        side(frame.following, "FOLLOWING", "PRECEDING"),
    )
    return f"ROWS BETWEEN {first} AND {last}"


def _moving_average(
    resolver: Resolver, expression: Expression, args: list[Value], along: Value, over: Over, layer: int
) -> Expr:
    """Along periods it goes by the calendar, and a period with no rows counts as zero in a sum or a count."""
    figure, layers, length, ref = args[0], resolver.layers, args[1].expr, expression.args[0].ref
    if along.period and ref and layer == 1 and (earlier := resolver.with_earlier_periods(ref, along)):
        figure, layers = earlier
    mean = average(resolver.context, figure.expr)
    assert layers
    assert isinstance(length, Const)
    assert isinstance(length.value, int)
    reach = f"BETWEEN {length.value - 1} PRECEDING AND CURRENT ROW"
    if along.period is None:
        return layers.add(mean, replace(over, frame=f"ROWS {reach}"), layer)
    number = period_number(resolver.context, along)
    recent = Over(over.partition, (Sort(number),), f"RANGE {reach}")
    if not figure.measure.zero_if_empty:
        return layers.add(mean, recent, layer)
    first = layers.add(MIN(INTEGER, number), Over(), layer)
    so_far = Sql(f"CASE WHEN {{0}} - {{1}} < {length.value} THEN {{0}} - {{1}} + 1 ELSE {length.value} END")
    return divide(
        resolver.context,
        layers.add(total(resolver.context, figure.expr), recent, layer),
        so_far(INTEGER, number, first),
    )
