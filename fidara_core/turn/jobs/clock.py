"""Each process takes up the timers that are due, a few at a time, so that 08:00 floods neither it nor the app."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

from sqlalchemy import Row

from fidara_core.session.services import Services
from fidara_core.store import timers
from fidara_core.store.polling import Poller
from fidara_core.turn.jobs.timer_run import run_timer

POLL_SECONDS = 2.0
TIMERS_AT_ONCE = 4
LOOKED_AT = 200
MOST_ATTEMPTS = 5
DRAIN_SECONDS = 10
log = logging.getLogger(__name__)


class Clock:
    """The timers that one process is running: at most one for each user, so that nobody holds up the rest."""

    def __init__(self, services: Services) -> None:
        self._services, self._store = services, services.store
        self._running: dict[tuple[str, str], asyncio.Task[None]] = {}
        self._poller = Poller(self._look, POLL_SECONDS, "Timers")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """On leaving, runs get a while to end: one that is cut short may repeat what it has sent."""
        try:
            async with self._poller.running():
                yield
        finally:
            if tasks := list(self._running.values()):
                await asyncio.wait(tasks, timeout=DRAIN_SECONDS)
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    async def run_due(self) -> None:
        """Run all that is due, and whatever that sets for the same moment."""
        while await self._take_up() or self._running:
            if self._running:
                await asyncio.wait(self._running.values())

    async def _look(self) -> None:
        if await self._take_up():
            self._poller.wake()

    async def _take_up(self) -> bool:
        """Whether it started any."""
        services, started = self._services, False
        pause = 1 / services.settings.timers_per_second
        for free in await timers.waiting(
            self._store, services.clock(), [*services.registry.agents], LOOKED_AT
        ):
            while len(self._running) >= TIMERS_AT_ONCE and not await self._closes_within(pause):
                pass
            if self._poller.closing.is_set():
                break
            if (owner := (free.tenant, free.owner)) in self._running:
                continue
            still_due = timers.named(free.token) & timers.is_due(services.clock())
            if claimed := await timers.claim(self._store, still_due):
                self._running[owner], started = asyncio.create_task(self._run(owner, claimed)), True
                await self._closes_within(pause)
        return started

    async def _run(self, owner: tuple[str, str], claimed: Row[Any]) -> None:
        try:
            if claimed.attempts <= MOST_ATTEMPTS:
                await run_timer(self._services, claimed)
            elif await timers.pause(self._store, timers.held(claimed)):
                log.error("A timer of the agent %s kept failing, and is paused.", claimed.agent)
        except Exception:
            log.exception("A timer failed. It is tried again when its lease runs out.")
        finally:
            self._running.pop(owner, None)

    async def _closes_within(self, seconds: float) -> bool:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._poller.closing.wait(), seconds)
        return self._poller.closing.is_set()
