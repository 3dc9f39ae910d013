"""How one process tells the others that it is still at work on a turn, a job or a write."""

import asyncio
import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Column, ColumnElement

from fidara_core.errors import StoreUnavailable
from fidara_core.store.database import Store
from fidara_core.store.tables import now

log = logging.getLogger(__name__)


@dataclass
class Lease:
    """A time in a row, which the process that works on the row keeps moving on.

    Once it has passed, that process is taken to have died. It may only be slow, so safety never rests on a lease.
    """

    until: Column[datetime]
    seconds: float
    renewal_seconds: float

    def deadline(self) -> datetime:
        return now() + timedelta(seconds=self.seconds)

    def lapsed(self) -> ColumnElement[bool]:
        return self.until <= now()

    @contextmanager
    def renewed(
        self,
        store: Store,
        held: ColumnElement[bool],
        on_lost: Callable[[], object] = lambda: None,
        values: Mapping[str, Any] | None = None,
    ) -> Iterator[None]:
        """Keep the lease on the row that `held` finds, during a block. Calls `on_lost` if it finds none.

        `values` fill the parameters of `held`, if it has any.
        """

        async def renew() -> None:
            while True:
                await asyncio.sleep(self.renewal_seconds)
                try:  # Shielded, since a statement that is cancelled costs its connection.
                    if not await asyncio.shield(self._renew(store, held, values)):
                        on_lost()
                        return
                except StoreUnavailable:
                    continue
                except Exception:
                    log.exception("A lease could not be renewed.")

        task = asyncio.create_task(renew())
        try:
            yield
        finally:
            task.cancel()

    async def _renew(self, store: Store, held: ColumnElement[bool], values: Mapping[str, Any] | None) -> bool:
        # It need not outlast a power cut, since the process that holds the lease does not.
        async with store.begin(synced=False) as connection:
            renewal = self.until.table.update().where(held).values({self.until: self.deadline()})
            return bool((await connection.execute(renewal, values)).rowcount)
