"""Waiting for one of the store's connections."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fidara_core.store.outage import is_outage

STALL_SECONDS = 30


class ConnectionQueue:
    """Lets `size` callers work at once, in the order of their arrival.

    A long queue is no outage, so a caller waits for as long as the store keeps answering those ahead.
    """

    def __init__(self, size: int) -> None:
        self._places = asyncio.Semaphore(size)
        self._last_answer = 0.0

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        """Raises `TimeoutError` once the store has answered nobody for `STALL_SECONDS` of the wait."""
        loop = asyncio.get_running_loop()
        await (self._wait() if self._places.locked() else self._places.acquire())
        try:
            yield
        except Exception as error:
            if not is_outage(error):  # A refusal, as by the rate limit, is an answer too.
                self._last_answer = loop.time()
            raise
        else:
            self._last_answer = loop.time()
        finally:
            self._places.release()

    async def _wait(self) -> None:
        loop = asyncio.get_running_loop()
        timer: asyncio.TimerHandle

        def check() -> None:
            nonlocal timer
            left = self._last_answer + STALL_SECONDS - loop.time()
            if left > 0:
                timer = loop.call_later(left, check)
            else:
                timeout.reschedule(loop.time())

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_later(STALL_SECONDS, check)
            try:
                await self._places.acquire()
            finally:
                timer.cancel()
