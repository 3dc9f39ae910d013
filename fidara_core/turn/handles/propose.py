"""The `propose` handle. It reaches `holding` and `views`, and so can neither apply nor see an approval id."""

from collections.abc import Mapping, Sequence
from typing import Unpack

from fidara_core.api.proposal import Change, Form, HoldOptions, Match, Proposal, ProposedRow, RowState
from fidara_core.api.rejections import Conflict
from fidara_core.store import proposals
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import pauses_timeout
from fidara_core.writes import holding, views
from fidara_core.writes.forms import say
from fidara_core.writes.in_chat import proposals_meant
from fidara_core.writes.matching import just_written, match_for


class Proposing:
    """The `Proposer` of one turn."""

    def __init__(self, state: TurnState) -> None:
        self._state, self._session = state, state.session

    @pauses_timeout
    async def forms(self) -> Sequence[Form]:
        return list((await holding.forms(self._session)).values())

    @pauses_timeout
    async def match(
        self, action: str, field: str | None, names: Sequence[str], *, by: str | None = None
    ) -> Mapping[str, Match]:
        return await match_for(self._session, action, field, names, by)

    @pauses_timeout
    async def hold(self, action: str, changes: Sequence[Change], **options: Unpack[HoldOptions]) -> Proposal:
        await self._state.open_tables()  # The answer is then stored with the access that read the old values.
        return await views.view(self._session, await holding.hold(self._session, action, changes, **options))

    @pauses_timeout
    async def get(self, proposal_id: str) -> Proposal:
        return await views.view(self._session, await views.current(self._session, proposal_id))

    @pauses_timeout
    async def rows(
        self, proposal_id: str, *, states: Sequence[RowState] = (), offset: int = 0, limit: int | None = None
    ) -> Sequence[ProposedRow]:
        held = await proposals.read(self._session.services.store, self._session.user, proposal_id)
        return await views.rows(self._session, held, states, offset, limit)

    @pauses_timeout
    async def just_written(self, table: str) -> Match:
        await self._state.open_tables()
        meant = await proposals_meant(self._session, self._state.conversation_id)
        return await just_written(self._session, table, meant)

    @pauses_timeout
    async def undo_last(self) -> Proposal:
        await self._state.open_tables()
        session = self._session
        meant = await proposals_meant(session, self._state.conversation_id)
        latest = await proposals.last_approved(session.services.store, session.user, meant)
        if not latest:
            raise Conflict(say("nothing_to_undo", self._state.locale))
        return await views.view(session, await holding.undo(session, await views.current(session, latest)))

    @pauses_timeout
    async def discard(self, proposal_id: str) -> None:
        await proposals.revoke(self._session.services.store, self._session.user, proposal_id, "discarded")
