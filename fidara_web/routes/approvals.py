"""The audit trail of writes: who approved what, and what came of it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from fidara_core.api.proposal import RowState
from fidara_core.store import proposals, write_rows
from fidara_core.writes import audit
from fidara_web.routes.writes import PageQuery, ProposedRows
from fidara_web.routing import Call, Routes

routes = Routes()


class Approval(BaseModel):
    """One click on Apply. `counts` are of its proposal's rows as they stand now."""

    proposal_id: str
    approved_at: datetime
    user_id: str
    user_name: str
    role: str
    action: str
    verb: Literal["create", "update"]
    label: str
    counts: dict[RowState, int]
    undoes: str | None = None


class ApprovalList(BaseModel):
    approvals: list[Approval]


@routes.add("GET", "/write/history")
async def own_approvals(call: Call, query: PageQuery) -> ApprovalList:
    """What the user has approved, newest first."""
    return await _approvals(call, query, whole_tenant=False)


@routes.add("GET", "/admin/writes")
async def all_approvals(call: Call, query: PageQuery) -> ApprovalList:
    """Who in the tenant approved what, and what came of it, newest first."""
    return await _approvals(call, query, whole_tenant=True)


@routes.add("GET", "/admin/writes/{id}")
async def audited_rows(call: Call, id: str, query: PageQuery) -> ProposedRows:
    """An approved proposal's rows, with the values that this admin may read."""
    return ProposedRows(rows=await audit.rows_for_admin(call.session, id, query.limit, query.offset))


async def _approvals(call: Call, query: PageQuery, *, whole_tenant: bool) -> ApprovalList:
    store = call.fidara.store
    found = [
        Approval(
            proposal_id=held.id,
            approved_at=given.approved_at,
            user_id=given.owner,
            user_name=given.user_name,
            role=given.role,
            action=held.form.action,
            verb=held.form.verb,
            label=held.form.label,
            counts=(await write_rows.counts(store, held.id))[0],
            undoes=held.undoes,
        )
        for given, held in await proposals.approvals(
            store, call.session.user, whole_tenant, query.limit, query.offset
        )
    ]
    return ApprovalList(approvals=found)
