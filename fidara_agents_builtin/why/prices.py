"""Splits a change in money over lines into volume, each amount per unit, and mix."""

from collections.abc import Sequence
from decimal import Decimal

from fidara_agents_builtin.why.inputs import Inputs, inputs_of
from fidara_agents_builtin.why.queries import ZERO, Dimension, Queries, Sums
from fidara_agents_builtin.why.question import is_a
from fidara_agents_builtin.why.splits import input_effects, volume_and_price
from fidara_agents_builtin.why.subject import Subject
from fidara_agents_builtin.why.waterfall import Bar
from fidara_agents_builtin.why.wording import say
from fidara_core import PlanError, TooManyRows
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Measure
from fidara_core.text import NUMERIC, capitalised, lowered, singular


def item_of(dimensions: Sequence[Dimension]) -> Dimension | None:
    return next(
        (each for each in dimensions if is_a("item_table", singular(each.refs[0].rpartition(".")[0]))), None
    )


async def price_bars(
    queries: Queries, item: Dimension, whole: Sums, catalogue: Catalogue, locale: str
) -> tuple[list[Bar], list[Bar]]:
    """The bar of volume, which a ratio lacks, and those of the amounts per unit. What they leave is mix."""
    subject, inputs = queries.subject, inputs_of(queries.subject, catalogue)
    quantity = _quantity(subject)
    if not (quantity and queries.left and (inputs or _is_one_sum(subject, catalogue))):
        return [], []
    amounts = {name: _sum_of(subject, name, f"sum of {name}") for name in (inputs.labels if inputs else ())}
    try:
        own, *others = await queries.per_unit(item, quantity, list(amounts.values()))
    except (PlanError, TooManyRows):
        return [], []
    total = sum(own, Sums())
    if total.top != whole.top or min(total.bottom) <= 0:
        return [], []
    by_input = _by_input(inputs, dict(zip(amounts, others, strict=True)), whole, locale) if inputs else []
    if subject.figure.bottom:
        return [], by_input
    volume, price = volume_and_price(own, total)
    summed = _summed(subject, catalogue).args
    is_price = (
        summed and (summed[0].ref or "").removeprefix(f"{subject.table.name}.") in subject.table.columns
    )
    per_unit = Bar(say("price" if is_price and not inputs else "per_unit", locale), price)
    return [Bar(say("volume", locale), volume)], by_input or [per_unit]


def _by_input(inputs: Inputs, items: dict[str, list[Sums]], whole: Sums, locale: str) -> list[Bar]:
    """None if the inputs do not make up the figure, as when a line with no cost has no margin."""
    for side in (0, 1):
        made = inputs.figure({name: sum(each, Sums()).top[side] for name, each in items.items()})
        wanted = (whole.ratio(side) or ZERO) if inputs.bottom else whole.top[side]
        if made is None or abs(made - wanted) > abs(wanted) * Decimal("1e-9"):
            return []
    return [
        Bar(capitalised(say("input_per_unit", locale, amount=lowered(inputs.labels[name], locale))), effect)
        for name, effect in input_effects(items, inputs.figure).items()
    ]


def _summed(subject: Subject, catalogue: Catalogue) -> Measure:
    measure = subject.figure.measures[0]
    return catalogue.metrics[measure.metric].measures[0] if measure.metric else measure


def _is_one_sum(subject: Subject, catalogue: Catalogue) -> bool:
    """Whether the figure is one sum of all rows, so that the quantities are those of the same rows."""
    measure, *others = subject.figure.measures
    metric, summed = catalogue.metrics.get(measure.metric or ""), _summed(subject, catalogue)
    return summed.fn == "sum" and not (
        others or summed.where or (metric and (metric.where or metric.measures[1:]))
    )


def _quantity(subject: Subject) -> Measure | None:
    for name, column in subject.table.columns.items():
        if is_a("quantity_column", name) and column.additive and column.type in NUMERIC:
            return _sum_of(subject, name, "quantity_sold")
    return None


def _sum_of(subject: Subject, column: str, name: str) -> Measure:
    args = [Arg(ref=f"{subject.table.name}.{column}")]
    return Measure(name=name, fn="sum", args=args, where=subject.figure.measures[0].where)
