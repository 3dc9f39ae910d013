"""The `data` handle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fidara_core.api.data import Data, LocalTable, Lookup
from fidara_core.api.result import Result
from fidara_core.catalogue.model import Catalogue
from fidara_core.ir.checks import parse_plan
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Plan
from fidara_core.text.messages import say
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import pauses_timeout


class CapabilityError(RuntimeError):
    """The use of a handle that a plug-in may not use. It is the plug-in's fault, so it is logged with its traceback."""


def check_reading(may_read: bool) -> None:
    if not may_read:
        raise CapabilityError(
            "Data cannot be read in prepare, which may run before triage has passed, nor by a timer with a fault."
        )


@dataclass(frozen=True)
class GuardedData:
    """The scoped path, with each plan marked by the turn's taint before it runs."""

    _state: TurnState
    _data: Data
    _may_read: bool

    @property
    def catalogue(self) -> Catalogue:
        return self._data.catalogue

    def with_tables(self, tables: Sequence[LocalTable]) -> "GuardedData":
        return GuardedData(self._state, self._data.with_tables(tables), self._may_read)

    def check(self, plan: Plan | dict[str, Any]) -> Outline:
        return self._data.check(plan)

    @pauses_timeout
    async def run(self, plan: Plan | dict[str, Any]) -> Result:
        check_reading(self._may_read)
        self._state.steps.add(say("step_querying", self._state.locale))
        result = await self._data.run(self._state.question.taint.mark(parse_plan(plan)))
        self._state.effects.results.append(result)
        return result

    @pauses_timeout
    async def match(self, table: str, column: str, texts: Sequence[str]) -> Lookup:
        check_reading(self._may_read)
        return await self._data.match(table, column, texts)
