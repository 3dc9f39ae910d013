"""Finds a period in which a table's records begin or end. Books that open on 20 March make March a part period.

A quick query usually finds a record near the period's edge. Only if there is none are the table's days counted,
since in a table with few dates, such as a monthly budget, a long gap is no sign of anything.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from fidara_core.api.result import Row
from fidara_core.data.budgets import Found
from fidara_core.ir.periods import DAY, Span
from fidara_core.ir.plan import Plan

# A year whose first record is of 3 January is whole enough.
NEGLIGIBLE_PART = 0.1
FEWEST_DAYS = 8
# A gap counts if it is this many times the usual one between two days with records.
UNUSUAL_GAP = 2


@dataclass
class Extent:
    """The days over which a date column of a table has records, of those that the user can read."""

    table: str
    column: str
    rows_of: Callable[[Plan], Awaitable[Found]]
    _counted: list[Row] = field(default_factory=list)

    async def ends(self) -> tuple[date | None, date | None]:
        first, last, _ = await self._days()
        return first, last

    async def late_start(self, period: Span) -> date | None:
        """The day of the first record, if it comes well after the period's start."""
        assert period.start
        if await self._has_any("lte", period.start + _slack(period) * DAY):
            return None
        first, _, usual = await self._days()
        return first if first and (first - period.start).days > UNUSUAL_GAP * usual else None

    async def early_end(self, period: Span) -> date | None:
        """The day of the last record, if it comes well before the period's end."""
        assert period.end
        if await self._has_any("gte", period.end - (1 + _slack(period)) * DAY):
            return None
        _, last, usual = await self._days()
        return last if last and (period.end - DAY - last).days > UNUSUAL_GAP * usual else None

    async def _has_any(self, op: str, day: date) -> bool:
        test = {"ref": self._ref, "op": op, "args": [{"value": day.isoformat()}]}
        return bool(await self._rows({"select": [self._ref], "where": [test], "limit": 1}))

    async def _days(self) -> tuple[date | None, date | None, float]:
        """The first and the last day with a record, and the usual number of days from one such day to the next."""
        day = {"name": "its day", "fn": "start_of_day", "args": [{"ref": self._ref}]}
        measures = [
            {"name": fn, "fn": fn, "args": [{"ref": "its day"}]} for fn in ("min", "max", "count_distinct")
        ]
        self._counted = self._counted or await self._rows({"derive": [day], "measures": measures})
        [(first, last, count)] = self._counted
        if (
            isinstance(first, date)
            and isinstance(last, date)
            and isinstance(count, int)
            and count >= FEWEST_DAYS
        ):
            return first, last, (last - first).days / (count - 1)
        return None, None, 0

    async def _rows(self, step: dict[str, Any]) -> list[Row]:
        plan = {"steps": [{"name": "extent", "from": self.table, "balances_now": True} | step]}
        return (await self.rows_of(Plan.model_validate(plan))).rows

    @property
    def _ref(self) -> str:
        return f"{self.table}.{self.column}"


def _slack(period: Span) -> int:
    assert period.start and period.end
    return int((period.end - period.start).days * NEGLIGIBLE_PART)
