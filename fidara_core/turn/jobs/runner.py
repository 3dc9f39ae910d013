"""Each process looks for jobs that nobody holds, and renews the leases of its own."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

from cachetools import TTLCache

from fidara_core.errors import StoreUnavailable
from fidara_core.session.owner import Owner
from fidara_core.session.services import Services
from fidara_core.store import jobs
from fidara_core.store.polling import Poller
from fidara_core.store.tables import now
from fidara_core.turn.failures import fixed
from fidara_core.turn.jobs.attempt import Attempt
from fidara_core.user import Caller

POLL_SECONDS = 2.0
JOBS_AT_ONCE = 8
LONGEST_WAIT = timedelta(days=1)


class Runner:
    """The background jobs that one process runs."""

    def __init__(self, services: Services) -> None:
        self._services = services
        self._running: dict[str, tuple[Attempt, asyncio.Task[None]]] = {}
        self._awaited: set[tuple[str | None, str]] = set()
        # The callers that waiting jobs need. They are held in memory only, and only until the job is taken up.
        self._present: TTLCache[str, Caller] = TTLCache(1000, ttl=600)
        self._poller = Poller(self._take_up, POLL_SECONDS, "Background jobs")

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """On leaving, unfinished jobs are handed back, for another process to take up at once."""
        await self._take_up()
        try:
            async with self._poller.running():
                yield
        finally:
            for attempt, task in list(self._running.values()):
                task.cancel()
                await asyncio.wait([task])
                with suppress(StoreUnavailable):  # Its lease then runs out by itself.
                    await attempt.claimed.hand_back()

    def seen(self, caller: Caller) -> None:
        """A request came from this user. A job of theirs may be waiting for its token or context."""
        if (caller.user.tenant, caller.user.id) in self._awaited:
            self.wake(caller)

    def wake(self, caller: Caller) -> None:
        owner = Owner.of(caller, self._services.source)
        if not owner.stands_alone:
            self._present[owner.standing] = caller
        self._poller.wake()

    def drop(self, message_id: str) -> None:
        if running := self._running.get(message_id):
            running[1].cancel()

    async def _take_up(self) -> None:
        awaited, used = set(), set()
        for free in await jobs.unclaimed(self._services.store):
            owner = Owner.model_validate(free.caller)
            caller = owner.caller(self._present.get(owner.standing))
            if free.created_at < now() - LONGEST_WAIT:
                await self._begin(free.message_id, Caller(owner.user), give_up=True)
            elif caller and len(self._running) < JOBS_AT_ONCE:
                used.add(owner.standing)
                await self._begin(free.message_id, caller)
            elif not owner.stands_alone:
                awaited.add((owner.user.tenant, owner.user.id))
        self._awaited = awaited
        for standing in used:
            self._present.pop(standing, None)

    async def _begin(self, message_id: str, caller: Caller, *, give_up: bool = False) -> None:
        if message_id in self._running:
            return
        if job := await jobs.claim(self._services.store, message_id):
            attempt = Attempt(self._services, job, caller)
            task = asyncio.create_task(self._work_on(attempt, give_up))
            self._running[message_id] = attempt, task
            task.add_done_callback(lambda _: self._running.pop(message_id))

    async def _work_on(self, attempt: Attempt, give_up: bool) -> None:
        job = attempt.claimed
        with jobs.LEASE.renewed(job.store, job.held, on_lost=lambda: self.drop(job.message_id)):
            await (attempt.end(fixed("error", "interrupted", job.user.locale)) if give_up else attempt.run())
