"""The scoped path for work that goes on for minutes, during which the user's access may change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from fidara_core.api.data import Data, LocalTable, Lookup
from fidara_core.api.result import Result
from fidara_core.catalogue.model import Catalogue
from fidara_core.data.names.bulk import match_many
from fidara_core.errors import FidaraError, Unauthorized
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Plan
from fidara_core.session.session import Session
from fidara_core.store.outage import patiently


class AccessChanged(FidaraError):
    """A change of the user's access while their job ran, which starts the job over."""


@dataclass(frozen=True)
class WatchedData:
    """Fetches the catalogue before every read. `halt` is told what ends the attempt, whatever the agent catches."""

    _data: Data
    _fingerprint: str
    _session: Callable[[], Session]
    _clock: Callable[[], datetime]
    _halt: Callable[[Exception], None]

    @property
    def catalogue(self) -> Catalogue:
        return self._data.catalogue

    def with_tables(self, tables: Sequence[LocalTable]) -> "WatchedData":
        return replace(self, _data=self._data.with_tables(tables))

    async def match(self, table: str, column: str, texts: Sequence[str]) -> Lookup:
        return await match_many(table, column, texts, self.catalogue, self.run)

    def check(self, plan: Plan | dict[str, Any]) -> Outline:
        return self._data.check(plan)

    async def run(self, plan: Plan | dict[str, Any]) -> Result:
        try:
            await self.confirm_access()
            return replace(await self._data.run(plan), as_of=self._clock())
        except (AccessChanged, Unauthorized) as error:
            self._halt(error)
            raise

    async def confirm_access(self) -> None:
        if await patiently(lambda: self._session().fingerprint()) != self._fingerprint:
            raise AccessChanged
