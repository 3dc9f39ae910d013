"""What a tenant's admins see and try. What they define is in `definitions.py`, and SQL to plan is a tool."""

import asyncio

from fidara_core.api.answer import Answer
from fidara_core.ir import parse_plan
from fidara_core.store.tables import tenant_of
from fidara_web.admin.catalogue import catalogue_view
from fidara_web.admin.drafts import read_draft
from fidara_web.admin.preview import preview
from fidara_web.admin.schemas import CatalogueView, FailedList, PreviewRequest
from fidara_web.queries import erasure, review
from fidara_web.routing import Call, Routes
from fidara_web.schemas import Erased, EraseRequest, ListQuery, RunPlanRequest

routes = Routes()


@routes.add("POST", "/admin/plans/run")
async def run_plan(call: Call, body: RunPlanRequest) -> Answer:
    """Run a plan in the admin's own scope, and give all its rows."""
    call.use_timezone(body.timezone)
    return await call.fidara.run_plan(call.session, parse_plan(body.plan), all_rows=True)


@routes.add("GET", "/admin/catalogue")
async def get_catalogue(call: Call) -> CatalogueView:
    """The tables and metrics as this admin sees them, and the overlay's faults."""
    return await asyncio.to_thread(
        catalogue_view,
        (await call.session.data()).catalogue,
        await call.session.overlay_faults(),
        call.locale,
    )


@routes.add("POST", "/admin/preview")
async def preview_answer(call: Call, body: PreviewRequest) -> Answer:
    """Answer a question in the admin's own scope, as if a draft were saved. Nothing is stored."""
    call.use_timezone(body.timezone)
    change = await read_draft(call.session, body.draft) if body.draft else None
    return await preview(call.fidara, call.session, body.question, change)


@routes.add("GET", "/admin/failed")
async def list_failed(call: Call, query: ListQuery) -> FailedList:
    """The tenant's questions that got no answer or a thumbs-down, the most asked first, without their rows."""
    questions = await review.to_review(call.fidara.store, call.session.user)
    return FailedList(questions=questions[query.offset : query.offset + query.limit])


@routes.add("PUT", "/admin/dismissed/{id}")
async def dismiss(call: Call, id: str) -> None:
    """Take a question off the list of failed ones, until it next fails."""
    await review.dismiss(call.fidara.store, call.session.user, id)


@routes.add("DELETE", "/admin/dismissed/{id}")
async def undo_dismissal(call: Call, id: str) -> None:
    """Put a dismissed question back on the list."""
    await review.bring_back(call.fidara.store, call.session.user, id)


@routes.add("POST", "/admin/erase")
async def erase(call: Call, body: EraseRequest) -> Erased:
    """Remove one of the tenant's users, or the whole tenant, from every table. This cannot be undone."""
    store, admin = call.fidara.store, call.session.user
    rows = await erasure.erase(store, tenant_of(admin), body.user_id)
    if body.user_id:
        await erasure.note_erasure(store, admin)
    return Erased(rows=rows)
