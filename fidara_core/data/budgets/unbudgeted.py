"""Finds the part of an actual figure that has no budget, and writes the conditions that leave it out."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from fidara_core.api.result import Cell, Number, Row, as_number
from fidara_core.data.budgets.lines import Part, Split, overlap
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.periods import Span, move
from fidara_core.ir.plan import Arg, Condition, Expression, Measure, Plan, Step

_MONTH = "month of the budget"


class Found(NamedTuple):
    """The result of a plan that code wrote to learn something about the data."""

    columns: Sequence[ResultColumn]
    rows: list[Row]
    complete: bool


@dataclass
class Unbudgeted:
    """What one actual figure has outside the budget.

    `amounts` are by unit, and true only of a figure that `adds_up`. `lacking` has the values of the parts that lack
    a line in a period that others have, and `names` gives those in words.
    """

    column: ResultColumn
    adds_up: bool
    amounts: dict[Cell, Number] = field(default_factory=dict)
    lacking: dict[Span, set[Row]] = field(default_factory=lambda: defaultdict(set))
    names: dict[Row, list[str]] = field(default_factory=dict)


def by_month_and_part(plan: Plan, step: Step, measure: Measure, day: str, parts: Sequence[Part]) -> Plan:
    """The measure over the same rows as in its step, but grouped as the budget is."""
    refs = [_MONTH, *(ref for part in parts for ref in (part.ref, *part.names))]
    copies = [Expression(name=f"part {n}", fn="copy", args=[Arg(ref=ref)]) for n, ref in enumerate(refs[1:])]
    keys = [_MONTH, *(each.name for each in copies)]
    month = Expression(name=_MONTH, fn="start_of_month", args=[Arg(ref=day)])
    regrouped = Step(
        name=step.name,
        from_=step.from_,
        as_=step.as_,
        join=step.join,
        derive=[*step.derive, month, *copies],
        where=split_conditions(step)[0],
        group=keys,
        measures=[measure],
        select=[*keys, measure.name],
        lift=step.lift,
        balances_now=True,
    )
    return Plan(steps=[*plan.steps[: plan.steps.index(step)], regrouped])


def unbudgeted(
    found: Found, measure: Measure, gaps: Sequence[Span], periods: Sequence[Span], split: Split
) -> Unbudgeted:
    """`found` is the result of `by_month_and_part`. Of the days asked for, `gaps` have no budget and `periods` do."""
    figure = next(column for column in found.columns if column.name == measure.name)
    left = Unbudgeted(figure, figure.additive or bool(figure.unit_column and measure.fn == "sum"))
    for row in found.rows:
        cells = {column.name: cell for column, cell in zip(found.columns, row, strict=True)}
        amount, first = as_number(cells[measure.name]), cells[_MONTH]
        if amount is None or not isinstance(first, date) or first.year == date.max.year:
            continue
        month, (values, names) = Span(first, move(first, "month", 1)), _parts_in(cells, split.parts)
        period = next((each for each in periods if overlap(each, month)), None)
        if period and period.start and not split.has(period.start, values):
            left.lacking[period].add(values)
            left.names[values] = names
        elif not any(overlap(gap, month) for gap in gaps):
            continue
        unit = cells.get(figure.unit_column or "", figure.unit)
        so_far: Any = left.amounts.get(unit, 0)
        left.amounts[unit] = so_far + amount
    return left


def _parts_in(cells: dict[str, Cell], parts: Sequence[Part]) -> tuple[Row, list[str]]:
    """Each part's value in a row, and its name."""
    copies = (cell for name, cell in cells.items() if name.startswith("part "))
    read = [[next(copies) for _ in (part.ref, *part.names)] for part in parts]
    names = [" ".join(str(cell) for cell in each[1:] or each if cell is not None) for each in read]
    return tuple(each[0] for each in read), names


def outside(day: str, spans: Sequence[Span]) -> Iterator[Condition]:
    for span in spans:
        yield from _before_or_after(day, span, f"outside {span}")


def only_budgeted(day: str, left: Unbudgeted, split: Split) -> Iterator[Condition]:
    """A row passes if it is of another period, or of other leading parts, or if its last part has a line."""
    for period, lacking in left.lacking.items():
        *leading, last = split.parts
        for start in {values[:-1] for values in lacking}:
            label = f"budgeted {period} {start}"
            yield from _before_or_after(day, period, label)
            for part, value in zip(leading, start, strict=True):
                args = [] if value is None else [_arg(value)]
                yield Condition(ref=part.ref, op="neq" if args else "not_null", args=args, any=label)
            lines = split.budgeted[period.start or date.min]
            if args := [_arg(line[-1]) for line in sorted(lines, key=str) if line[:-1] == start]:
                yield Condition(ref=last.ref, op="in", args=args, any=label)


def _before_or_after(day: str, span: Span, label: str) -> Iterator[Condition]:
    for op, edge in (("lt", span.start), ("gte", span.end)):
        if edge:
            yield Condition(ref=day, op=op, args=[_arg(edge)], any=label)


def _arg(cell: Cell) -> Arg:
    return Arg(value=cell if isinstance(cell, int) else str(cell))
