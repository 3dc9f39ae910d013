"""Asks what a result's figures rest on: which snapshot, how many groups, or no rows at all."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field
from datetime import date

from fidara_core.api.result import Cell, Row
from fidara_core.ir.caveats import Divisor
from fidara_core.ir.checks import Bound
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.relations import Select
from fidara_core.text.messages import say
from fidara_core.text.values import in_words

_DAY, _COUNT = (
    ResultColumn(name="", label="", type="date"),
    ResultColumn(name="", label="", type="integer", role="measure"),
)


@dataclass
class Basis:
    """`snapshot_date` is set if all figures share it. `of_one` are the averages that are over a single group."""

    snapshot_date: date | None = None
    unmatched: list[str] = field(default_factory=list)
    of_one: list[Divisor] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


async def basis_of(
    bound: Bound,
    rows: Sequence[Row],
    value_of: Callable[[Select], Awaitable[Cell]],
    has_rows: Callable[[Select], Awaitable[bool]],
    locale: str,
) -> Basis:
    basis, columns = Basis(), {column.name: column for column in bound.outline.columns}
    days = {label: await value_of(query) for label, query in bound.snapshot_dates.items()}
    for label, day in days.items():
        if isinstance(day, date) and len(set(days.values())) == 1:
            basis.snapshot_date = day
        elif isinstance(day, date):
            basis.notes.append(say("own_snapshot_date", locale, label=label, day=in_words(day, _DAY, locale)))
    for name, cell in zip(columns, rows[0], strict=True) if len(rows) == 1 else ():
        probes = bound.caveats.row_probes[name] if cell is None else ()
        if probes and not any([await has_rows(probe()) for probe in probes]):
            basis.unmatched.append(name)
    for divisor in bound.caveats.divisors if rows else ():
        count = await value_of(divisor.count()) if divisor.count else None
        each = (
            say("each_having", locale, each=divisor.each, rows=divisor.having)
            if divisor.having
            else divisor.each
        )
        fields = {"label": columns[divisor.column].label, "each": each}
        if count:
            basis.notes.append(
                say("averaged_count", locale, number=in_words(count, _COUNT, locale), **fields)
            )
        elif count is None and divisor.having:
            basis.notes.append(say("averaged_over", locale, **fields))
        if count == 1:
            basis.of_one.append(divisor)
    return basis
