"""Going on with an import whose process has died, under the approval that it already had."""

import logging
from contextlib import suppress

from cachetools import TTLCache

from fidara_core.errors import FidaraError
from fidara_core.session.owner import Owner
from fidara_core.session.services import Services
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.polling import Poller
from fidara_core.store.proposals import Held
from fidara_core.user import Caller
from fidara_core.writes import documents, holding
from fidara_core.writes.applying import Run, Runs
from fidara_core.writes.settling import settle

POLL_SECONDS = 2.0
log = logging.getLogger(__name__)


class ResumedRun(Run):
    """Sends only rows that were approved and never claimed. Those that were on their way are read back."""

    async def _all_pages(self) -> str:
        held = self._held
        in_doubt = await write_rows.read(self._store, held.id, ["in_doubt"])
        for form, rows in documents.by_form(held.form, held.lines, in_doubt):
            await settle(self._session, form, held.id, rows)
        note = await super()._all_pages()
        counts, _ = await write_rows.counts(self._store, held.id)
        # What the dead run left open is for the user to see to.
        return note or ("interrupted" if counts.keys() & {"in_doubt", "changed"} else "")


class Resumer:
    """Each process looks for imports that nobody holds."""

    def __init__(self, services: Services, runs: Runs) -> None:
        self._services, self._runs = services, runs
        self._awaited: set[tuple[str | None, str]] = set()
        # A user's context is never stored, so an import that needs it waits for their next request.
        self._present: TTLCache[str, Caller] = TTLCache(1000, ttl=60)
        self.poller = Poller(self._look, POLL_SECONDS, "Interrupted imports")

    def seen(self, caller: Caller) -> None:
        if (caller.user.tenant, caller.user.id) in self._awaited:
            self._present[Owner.of(caller, self._services.source).standing] = caller

    async def _look(self) -> None:
        awaited = set()
        for held, resumption in await proposals.abandoned(self._services.store):
            owner = Owner.model_validate(resumption.owner)
            if caller := owner.caller(self._present.get(owner.standing)):
                with suppress(FidaraError):  # The app may be starting too. The next look tries again.
                    await self._resume(Session(self._services, caller).anew(held.timezone), held, resumption)
            else:
                awaited.add((owner.user.tenant, owner.user.id))
        self._awaited = awaited

    async def _resume(self, session: Session, held: Held, resumption: proposals.Resumption) -> None:
        store = self._services.store
        if await holding.is_withheld(session, held):
            await proposals.finish(store, held, "access_changed", proposals.LEASE.lapsed())
        elif not self.poller.closing.is_set() and (
            start := await proposals.take_over(store, session.user, held, resumption)
        ):
            log.info("An interrupted import goes on.")
            self._runs.begin(ResumedRun(session, start), start.held)
