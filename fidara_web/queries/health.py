"""Whether the store could take a write now."""

import asyncio
from contextlib import suppress

from sqlalchemy import false

from fidara_core.errors import StoreUnavailable
from fidara_core.store.database import Store
from fidara_core.store.tables import conversations, messages

SECONDS = 5


class HealthCheck:
    """Anyone may ask, so those who ask together share one attempt."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._attempt: asyncio.Task[bool] | None = None

    async def passes(self) -> bool:
        if self._attempt is None or self._attempt.done():
            self._attempt = asyncio.create_task(self._takes_writes())
        done, _ = await asyncio.wait([self._attempt], timeout=SECONDS)
        return any(attempt.result() for attempt in done) and not self._store.is_full()

    async def _takes_writes(self) -> bool:
        """It needs the locks and the rights that a turn needs, and changes nothing."""
        with suppress(StoreUnavailable):
            async with self._store.begin(synced=False) as connection:
                for table in (conversations, messages):
                    await connection.execute(table.delete().where(false()))
            return True
        return False
