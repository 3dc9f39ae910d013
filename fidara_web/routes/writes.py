"""Proposals and their approval. Only these routes ever give out or take an approval id."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, StringConstraints

from fidara_core.api.answer import Answer
from fidara_core.api.proposal import Change, Earlier, Match, Proposal, ProposedRow, RowState, Value
from fidara_core.writes.matching import match_for
from fidara_core.writes.revising import Revision
from fidara_web.problems import Explained
from fidara_web.routing import Call, Routes
from fidara_web.schemas import MAX_PAGE_ROWS, Id, Incoming, Index, MessageAnswer, Problem, Zone

Name = Annotated[str, StringConstraints(min_length=1, max_length=200)]
routes = Routes()


class ProposeRequest(Incoming):
    """One change to check and hold.

    `replaces` is the proposal that this one edits.
    """

    action: Name
    set: dict[Name, Value]
    target: Value = None
    replaces: Id | None = None
    timezone: Zone | None = None


class Proposed(BaseModel):
    """A held change, with the id that approves it.

    With status 422 and an `error` where the change cannot be applied as it stands.
    """

    approval_id: str | None
    proposal: Proposal
    error: Problem | None = None


class ApplyRequest(Incoming):
    approval_id: Id


class RowResult(BaseModel):
    ok: bool
    confirmed: Literal["read_back", "app", "disputed"] | None
    state: RowState
    record_id: str | None
    message: str
    field: str | None


class Applied(BaseModel):
    """The outcome of an approval.

    `results` has one entry for each row of the proposal, in order.
    """

    results: list[RowResult]
    proposal: Proposal


class RenewRequest(Incoming):
    repeat: list[Earlier] = Field(default_factory=list)


class ReviseRequest(Incoming):
    """A choice for one `row`, or for all rows that are `held_as` one kind of repeat. `set` is for an edit."""

    choice: Literal["edit", "skip", "add", "update"]
    row: Index | None = None
    held_as: Earlier | None = None
    set: dict[Name, Value] = Field(default_factory=dict)


class MatchRequest(Incoming):
    action: Name
    field: Name
    name: Name


class PageQuery(Incoming):
    offset: Index = 0
    limit: int = Field(100, ge=1, le=MAX_PAGE_ROWS)


class ProposedRowsQuery(PageQuery):
    state: RowState | None = None


class ProposedRows(BaseModel):
    rows: list[ProposedRow]


async def with_approval(call: Call, answer: Answer) -> MessageAnswer:
    """A fresh answer as its asker gets it. The stored one, which plug-ins can read, has no approval id."""
    shown = MessageAnswer.of(answer)
    if answer.proposal is not None:
        shown.proposal = await call.fidara.writes.show(call.session, answer.proposal.id)
    return shown


@routes.add("POST", "/write/propose")
async def propose(call: Call, body: ProposeRequest) -> Proposed:
    """Check and dry-run one change, and hold it for approval."""
    call.use_timezone(body.timezone)
    change = Change(body.set, body.target)
    proposal = await call.fidara.writes.propose(call.session, body.action, change, replaces=body.replaces)
    proposed = Proposed(approval_id=proposal.approval_id, proposal=proposal)
    if proposal.approval_id is None:
        proposed.error = Problem(code="invalid", message=proposal.rows[0].message or proposal.note)
        raise Explained(422, proposed)
    return proposed


@routes.add("POST", "/write/apply")
async def apply(call: Call, body: ApplyRequest) -> Applied:
    """Spend an approval, send its rows once, and read them back."""
    proposal = await call.fidara.writes.apply(call.session, body.approval_id)
    rows = await call.fidara.writes.rows(call.session, proposal.id)
    return Applied(
        results=[RowResult.model_validate(row, from_attributes=True) for row in rows], proposal=proposal
    )


@routes.add("POST", "/write/match")
async def match(call: Call, body: MatchRequest) -> Match:
    """The records that a typed name may mean, for a field that refers to one."""
    return (await match_for(call.session, body.action, body.field, [body.name]))[body.name]


@routes.add("GET", "/write/proposals/{id}")
async def get_proposal(call: Call, id: str) -> Proposal:
    """A proposal as it stands. Rows in doubt are settled by reading, where that is possible."""
    return await call.fidara.writes.show(call.session, id)


@routes.add("GET", "/write/proposals/{id}/rows")
async def get_rows(call: Call, id: str, query: ProposedRowsQuery) -> ProposedRows:
    """A page of a proposal's rows: all, or those in one state."""
    states = [query.state] if query.state else []
    return ProposedRows(
        rows=await call.fidara.writes.rows(call.session, id, states, query.offset, query.limit)
    )


@routes.add("POST", "/write/proposals/{id}/stop")
async def stop(call: Call, id: str) -> Proposal:
    """Send no more rows."""
    return await call.fidara.writes.stop(call.session, id)


@routes.add("POST", "/write/proposals/{id}/renew")
async def renew(call: Call, id: str, body: RenewRequest) -> Proposal:
    """Check the unsent rows again, under a new approval. `repeat` lets kinds of likely repeat through."""
    return await call.fidara.writes.renew(call.session, id, body.repeat)


@routes.add("POST", "/write/proposals/{id}/revise")
async def revise(call: Call, id: str, body: ReviseRequest) -> Proposal:
    """Edit or skip a row, add it though it looks like a repeat, or update its twin. The old approval ends."""
    return await call.fidara.writes.revise(
        call.session, id, Revision(body.choice, body.row, body.held_as, body.set)
    )


@routes.add("POST", "/write/proposals/{id}/undo")
async def undo(call: Call, id: str) -> Proposal:
    """Propose the values that an update replaced."""
    return await call.fidara.writes.undo(call.session, id)


@routes.add("POST", "/write/proposals/{id}/amend")
async def amend(call: Call, id: str) -> Proposal:
    """Propose updates for the rows that were edited since they were imported."""
    return await call.fidara.writes.amend(call.session, id)


@routes.add("DELETE", "/write/proposals/{id}")
async def discard(call: Call, id: str) -> Proposal:
    """Revoke a proposal's approval."""
    return await call.fidara.writes.discard(call.session, id)
