"""The arithmetic of a change: what each part adds to it, rate and mix, and price and volume."""

from collections.abc import Iterable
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
