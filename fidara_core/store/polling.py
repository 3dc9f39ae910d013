"""How a process finds the jobs, timers and imports that no other holds: it looks in the store now and then."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress

from fidara_core.errors import StoreUnavailable

log = logging.getLogger(__name__)


class Poller:
    """A loop that calls `look` every so many `seconds`, whatever it raised before. `sought` is for the log."""

    def __init__(self, look: Callable[[], Awaitable[None]], seconds: float, sought: str) -> None:
        self._look, self._seconds, self._sought = look, seconds, sought
        self._news, self.closing = asyncio.Event(), asyncio.Event()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """On leaving, a look that has begun is waited for."""
        polling = asyncio.create_task(self._poll())
        try:
            yield
        finally:
            self.close()
            await polling

    def wake(self) -> None:
        """Look again without waiting."""
        self._news.set()

    def close(self) -> None:
        self.closing.set()
        self.wake()

    async def _poll(self) -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._news.wait(), self._seconds)
            self._news.clear()
            if self.closing.is_set():
                return
            try:
                with suppress(StoreUnavailable):
                    await self._look()
            except Exception:
                log.exception("%s could not be looked up.", self._sought)
