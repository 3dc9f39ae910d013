"""One stored answer: its rows and plan, and what can be done with it."""

import asyncio

from fidara_core.api.answer import Part, WireCell
from fidara_core.api.rejections import Invalid, NotFound
from fidara_core.store import chats
from fidara_core.turn import history
from fidara_web.routing import Call, Routes
from fidara_web.schemas import (
    DrillRequest,
    FeedbackRequest,
    LiftRequest,
    Message,
    MessageAnswer,
    PartQuery,
    PlanReply,
    RerunRequest,
    Rows,
    RowsQuery,
)
from fidara_web.sorting import sorted_positions

routes = Routes()


@routes.add("GET", "/messages/{id}")
async def get_message(call: Call, id: str) -> Message:
    """A question with its answer, or with none while the turn runs."""
    return Message.of(await history.exchange(call.session, id))


@routes.add("GET", "/messages/{id}/rows")
async def get_rows(call: Call, id: str, query: RowsQuery) -> Rows:
    """A page of an answer's rows. `sort` orders all of them first."""
    if query.sort is None:
        page = await history.rows(call.session, id, query.offset, query.limit, query.part)
        return Rows(rows=page, row_count=(await _part(call, id, query.part)).row_count)
    rows, order = await _in_order(call, id, query.part, query.sort, query.desc)
    wanted = order[query.offset : query.offset + query.limit]
    return Rows(rows=[rows[position] for position in wanted], row_count=len(rows))


async def _part(call: Call, id: str, index: int) -> Part:
    _, answer = await history.readable(call.session, id)
    return history.part_of(call.session, answer, index)


async def _in_order(
    call: Call, id: str, index: int, sort: str, descending: bool
) -> tuple[list[list[WireCell]], list[int]]:
    part = await _part(call, id, index)
    rows = await history.rows(call.session, id, 0, part.row_count, index)
    names = [column.name for column in part.columns]
    if sort not in names:
        raise Invalid(f"sort must be one of: {', '.join(names)}.")
    at = names.index(sort)
    cells = [row[at] for row in rows]
    return rows, await asyncio.to_thread(
        sorted_positions, cells, part.columns[at].type, descending=descending
    )


@routes.add("GET", "/messages/{id}/plan")
async def get_plan(call: Call, id: str, query: PartQuery) -> PlanReply:
    """The plan that gave an answer."""
    plans = await history.plans(call.session, id)
    _, answer = await history.readable(call.session, id)
    if query.part >= len(plans) or (answer.report and answer.report.sources[query.part].made_from):
        raise NotFound("This answer has no plan.")
    return PlanReply(plan=plans[query.part].to_json())


@routes.add("POST", "/messages/{id}/stop")
async def stop(call: Call, id: str) -> Message:
    """End a turn, or its background job, that is still running."""
    await call.fidara.stop(call.session, id)
    return await get_message(call, id)


@routes.add("POST", "/messages/{id}/drill")
async def drill(call: Call, id: str, body: DrillRequest) -> MessageAnswer:
    """The records behind one row."""
    call.use_timezone(body.timezone)
    row = body.row
    if body.sort is not None:
        _, order = await _in_order(call, id, body.part, body.sort, body.desc)
        if row >= len(order):
            raise Invalid("This answer has no such row.")
        row = order[row]
    return MessageAnswer.of(await call.fidara.drill(call.session, id, row, body.part))


@routes.add("POST", "/messages/{id}/lift")
async def lift(call: Call, id: str, body: LiftRequest) -> MessageAnswer:
    """The same answer, without one of its business defaults."""
    call.use_timezone(body.timezone)
    return MessageAnswer.of(await call.fidara.lift(call.session, id, body.lift, body.part))


@routes.add("POST", "/messages/{id}/rerun")
async def rerun(call: Call, id: str, body: RerunRequest) -> MessageAnswer:
    """The same answer, from today's data and the user's present access. One with no plan is asked again."""
    call.use_timezone(body.timezone)
    message = await chats.message(call.fidara.store, call.session.user, id)
    if message.recipe is not None:
        return MessageAnswer.of(await call.fidara.rerun(call.session, id))
    question = history.public_question(message)
    # Triage may never pick an agent that is reached by its switch.
    answered_by = call.fidara.registry.agents.get((message.answer or {}).get("agent") or "")
    agent = (
        answered_by.item.name if answered_by and (answered_by.item.switch or message.answer["job"]) else None
    )
    return MessageAnswer.of(
        await call.fidara.chat(call.session, question, conversation_id=message.conversation_id, agent=agent)
    )


@routes.add("PUT", "/messages/{id}/feedback")
async def rate(call: Call, id: str, body: FeedbackRequest) -> None:
    """Rate an answer, or take the rating back."""
    await history.rate(call.session, id, body.rating, body.comment)
