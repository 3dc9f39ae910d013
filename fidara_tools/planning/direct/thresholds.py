"""What a bound on a figure comes to, and which records with no rows it takes in."""

import operator
from dataclasses import replace
from decimal import Decimal

from fidara_core.ir import Arg
from fidara_tools.planning.direct.comparisons import (
    check_scale,
    check_signs,
    numbers,
)
from fidara_tools.planning.direct.figures import Figure, unit_of
from fidara_tools.planning.direct.meanings import Meanings
from fidara_tools.planning.direct.syntax import (
    During,
    Filter,
    Threshold,
    Unreadable,
    Value,
)
from fidara_tools.planning.direct.words import is_a, stems

_HOLDS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le, "eq": operator.eq}


def up_to_today(each: Filter) -> Filter:
    """Whoever ordered yesterday is not among those with "no orders in the last 3 months"."""
    if (
        not isinstance(each, During)
        or (each.period.offset, each.op) != (-1, "in_period")
        or each.period.count == 1
    ):
        return each
    return replace(each, period=each.period.model_copy(update={"offset": 0, "rolling": True}))


def bounds(threshold: Threshold, figure: Figure, meanings: Meanings) -> list[Arg]:
    # "Above 20" of a rate could be 20% or 20 times.
    if figure.metric and figure.metric.percent:
        if any(value.currency != "%" for value in threshold.values):
            raise Unreadable
        return numbers(
            tuple(Value("", (value.number or Decimal()) / 100) for value in threshold.values), threshold.op
        )
    if figure.column and figure.fn != "count_distinct":
        check_scale(meanings.catalogue.tables[figure.table].columns[figure.column], threshold.values)
    if any(value.currency for value in threshold.values):
        check_signs(threshold.values, unit_of(figure, meanings))
    return numbers(threshold.values, threshold.op)


def takes_in_none(threshold: Threshold, figure: Figure, table: str) -> bool:
    """Whether "fewer than 3" surely covers those with none. Of customers or goods it does; of others, people differ."""
    noun = stems(table)[-1:]
    watched = is_a("lasting_record", *noun) or is_a("sold_record", *noun)
    return watched and figure.fn == "count" and threshold.op in ("lt", "lte")


def admits_no_rows(threshold: Threshold, figure: Figure) -> bool:
    low, high = threshold.values[0].number or 0, threshold.values[-1].number or 0
    met = low <= 0 <= high if threshold.op == "between" else _HOLDS[threshold.op](0, low)
    return figure.starts_at_zero and met
