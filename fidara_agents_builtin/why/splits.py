"""The arithmetic of a change: what each part adds to it, rate and mix, and price and volume."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal

from fidara_agents_builtin.why.queries import ZERO, Sums


def effect_of(part: Sums, whole: Sums, is_ratio: bool) -> Decimal:
    """What a part adds to the change. The effects of parts that make up the whole add up to it.

    A part of a ratio pulls it away from its mean level, by its own distance from that level times its weight.
    """
    if not is_ratio:
        return part.top[1] - part.top[0]
    mean = ((whole.ratio(0) or ZERO) + (whole.ratio(1) or ZERO)) / 2
    before, after = ((part.top[side] - mean * part.bottom[side]) / whole.bottom[side] for side in (0, 1))
    return after - before


def rate_effect(parts: Iterable[Sums], whole: Sums) -> Decimal:
    """The change that the parts' own ratios make, at their mean weights. The rest of it is mix."""
    total = ZERO
    for part in parts:
        before, after = part.ratio(0), part.ratio(1)
        if before is not None and after is not None:
            total += (after - before) * sum(part.bottom[side] / whole.bottom[side] for side in (0, 1)) / 2
    return total


def volume_and_price(items: Iterable[Sums], whole: Sums) -> tuple[Decimal, Decimal]:
    """The bottoms are quantities. Volume is at the old mean price, and price is item by item. The rest is mix."""
    price = ZERO
    for item in items:
        before, after = item.ratio(0), item.ratio(1)
        if before is not None and after is not None:
            price += (after - before) * item.bottom[1]
    return (whole.bottom[1] - whole.bottom[0]) * (whole.ratio(0) or ZERO), price


def input_effects(
    inputs: Mapping[str, Sequence[Sums]], figure: Callable[[Mapping[str, Decimal]], Decimal | None]
) -> dict[str, Decimal]:
    """What each input adds by its amount per unit, item by item at the new quantities.

    In a ratio, that depends on which input moves first. So it is the mean of one order and its reverse.
    """
    wholes = {name: sum(items, Sums()) for name, items in inputs.items()}
    repriced = {name: volume_and_price(items, wholes[name])[1] for name, items in inputs.items()}
    effects = dict.fromkeys(inputs, ZERO)
    for order in (list(inputs), list(reversed(list(inputs)))):
        sums = {name: whole.top[1] - repriced[name] for name, whole in wholes.items()}
        for name in order:
            before, sums[name] = figure(sums), wholes[name].top[1]
            if before is None or (after := figure(sums)) is None:
                return {}
            effects[name] += (after - before) / 2
    return effects
