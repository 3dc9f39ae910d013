"""What only the user may do with a proposal. The web layer calls this, and no handle leads here."""

import asyncio
from collections.abc import Collection, Sequence

from fidara_core.api.proposal import Change, Earlier, Proposal, ProposedRow, RowState
from fidara_core.api.rejections import Conflict, Withheld
from fidara_core.session.session import Session
from fidara_core.store import proposals
from fidara_core.store.database import Store
from fidara_core.store.proposals import Held
from fidara_core.writes import holding, revising, views
from fidara_core.writes.applying import Run, Runs, declared, declared_lines
from fidara_core.writes.forms import say


class Writes:
    """The user's own actions on proposals: applying, stopping, undoing and so on.

    Each method raises `NotFound` for another user's proposal.
    """

    def __init__(self, store: Store, runs: Runs) -> None:
        self._store, self._runs = store, runs

    async def propose(
        self, session: Session, action: str, change: Change, *, replaces: str | None = None
    ) -> Proposal:
        """A twin is only pointed out here: the caller has no card on which to choose."""
        held = await holding.hold(session, action, [change], hold_twins=False, replaces=replaces)
        return await self._shown(session, held)

    async def show(self, session: Session, proposal_id: str) -> Proposal:
        """The proposal, with its approval id while that can still be used."""
        return await self._shown(session, await views.current(session, proposal_id))

    async def rows(
        self,
        session: Session,
        proposal_id: str,
        states: Sequence[RowState] = (),
        offset: int = 0,
        limit: int | None = None,
    ) -> list[ProposedRow]:
        return await views.rows(session, await self._read(session, proposal_id), states, offset, limit)

    async def apply(self, session: Session, approval_id: str) -> Proposal:
        """Spend an approval, and send its rows. Raises `Conflict` or `Withheld` with nothing sent.

        Sending goes on even if the request is cancelled.
        """
        held, used = await proposals.approved_by(self._store, session.user, approval_id)
        locale = session.user.locale
        if used or held.approval_id != approval_id or held.state != "held":
            raise Conflict(say("spent" if used else "revoked", locale))
        if held.expires_at <= session.services.clock():
            raise Conflict(say("expired", locale))
        session = session.anew(held.timezone)
        if await declared(session, held.form) is None or (
            held.lines and not await declared_lines(session, held)
        ):
            await proposals.revoke(self._store, session.user, held.id, "withdrawn")
            raise Conflict(say("withdrawn", locale))
        # The user may have switched company since approving, and the rows must not go to the new one.
        if await holding.is_withheld(session, held):
            raise Withheld(say("access_changed", locale))
        await asyncio.shield(await asyncio.shield(self._start(session, held)))
        return await self._shown(session, await self._read(session, held.id))

    async def stop(self, session: Session, proposal_id: str) -> Proposal:
        """Send no more rows, whichever process is sending them. Those already on their way finish."""
        await proposals.ask_to_stop(self._store, await self._read(session, proposal_id))
        return await self.show(session, proposal_id)

    async def renew(self, session: Session, proposal_id: str, repeat: Collection[Earlier] = ()) -> Proposal:
        """`repeat` names the kinds of likely repeat that the user wants sent all the same."""
        await revising.renew(session, await views.current(session, proposal_id), repeat)
        return await self._shown(session, await self._read(session, proposal_id))

    async def revise(self, session: Session, proposal_id: str, revision: revising.Revision) -> Proposal:
        """Edit, skip or let through rows that have not been saved. The old approval no longer works."""
        await revising.revise(session, await views.current(session, proposal_id), revision)
        return await self._shown(session, await self._read(session, proposal_id))

    async def undo(self, session: Session, proposal_id: str) -> Proposal:
        return await self._shown(session, await holding.undo(session, await self._read(session, proposal_id)))

    async def amend(self, session: Session, proposal_id: str) -> Proposal:
        return await self._shown(
            session, await revising.amend(session, await self._read(session, proposal_id))
        )

    async def discard(self, session: Session, proposal_id: str) -> Proposal:
        await proposals.revoke(self._store, session.user, proposal_id, "discarded")
        return await self.show(session, proposal_id)

    async def drain(self) -> None:
        """Let the rows in flight finish, so that a restart leaves none in doubt."""
        await self._runs.drain()

    async def _start(self, session: Session, held: Held) -> asyncio.Task[None]:
        resumption = proposals.Resumption(
            owner=session.as_owner().model_dump(mode="json"),
            seconds=session.services.settings.approval_seconds,
        )
        moment = session.services.clock()
        start = await proposals.spend(
            self._store, session.user, held, moment, resumption if held.is_of_file else None
        )
        if start is None:
            raise Conflict(say("spent", session.user.locale))
        return self._runs.begin(Run(session, start), held)

    async def _read(self, session: Session, proposal_id: str) -> Held:
        return await proposals.read(self._store, session.user, proposal_id)

    async def _shown(self, session: Session, held: Held) -> Proposal:
        shown = await views.view(session, held)
        if shown.state == "held" and not shown.withheld:
            shown.approval_id = held.approval_id
        return shown
