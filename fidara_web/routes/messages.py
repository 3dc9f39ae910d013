"""One stored answer: its rows and plan, and what can be done with it."""

import asyncio
from bisect import bisect
from contextlib import aclosing
from itertools import accumulate

from pydantic_core import to_json

from fidara_core.api.answer import WireCell
from fidara_core.api.rejections import Invalid, NotFound
from fidara_core.store import chats
from fidara_core.store.pages import Page
from fidara_core.turn import history
from fidara_core.turn.stored_rows import StoredRows
from fidara_web.queries import ratings
from fidara_web.routing import Call, Routes
from fidara_web.schemas import (
    DrillRequest,
    EditRequest,
    FeedbackRequest,
    LiftRequest,
    Message,
    MessageAnswer,
    PartQuery,
    PlanReply,
    RerunRequest,
    Rows,
    RowsQuery,
    WhyRequest,
)
from fidara_web.sorting import sorted_positions
from fidara_web.wording import say

MAX_ROWS_BYTES = 4 * 2**20

routes = Routes()


@routes.add("GET", "/messages/{id}")
async def get_message(call: Call, id: str) -> Message:
    """A question with its answer, or with none while the turn runs."""
    return Message.of(await history.exchange(call.session, id))


@routes.add("GET", "/messages/{id}/rows")
async def get_rows(call: Call, id: str, query: RowsQuery) -> Rows:
    """A page of an answer's rows. `sort` orders all of them first."""
    stored, end = await history.rows_of(call.session, id, query.part), query.offset + query.limit
    if query.sort is None:
        rows = await _first_that_fit(stored, query.offset, end)
    else:
        order, sizes = await _in_order(stored, query.sort, query.desc, call.locale)
        wanted = order[query.offset : end]
        fitting = bisect(list(accumulate(sizes[position] for position in wanted)), MAX_ROWS_BYTES)
        rows = await _at(stored, wanted[: max(fitting, 1)])
    reached, count = query.offset + len(rows), stored.part.row_count
    return Rows(rows=rows, row_count=count, next_offset=reached if reached < count else None)


async def _first_that_fit(stored: StoredRows, start: int, end: int) -> Page:
    rows: Page = []
    size = 0
    async with aclosing(stored.pages(start, end)) as pages:
        async for page in pages:
            size += len(to_json(page))
            if rows and size > MAX_ROWS_BYTES:
                break
            rows += page
    return rows


async def _in_order(
    stored: StoredRows, sort: str, descending: bool, locale: str
) -> tuple[list[int], list[int]]:
    """The rows' positions in sorted order, and each row's size. Only one column is held in memory."""
    columns = stored.part.columns
    names = [column.name for column in columns]
    if sort not in names:
        raise Invalid(say("bad_sort", locale, names=", ".join(names)))
    at, cells, sizes = names.index(sort), [], []
    async for page in stored.pages(0, stored.part.row_count):
        cells += [row[at] for row in page]
        sizes += [len(to_json(row)) for row in page]
    return await asyncio.to_thread(sorted_positions, cells, columns[at].type, descending=descending), sizes


async def _at(stored: StoredRows, positions: list[int]) -> Page:
    found: dict[int, list[WireCell]] = {}
    wanted, start = set(positions), min(positions, default=0)
    async for page in stored.pages(start, max(positions, default=-1) + 1):
        found |= {position: row for position, row in enumerate(page, start) if position in wanted}
        start += len(page)
    return [found[position] for position in positions]


@routes.add("GET", "/messages/{id}/plan")
async def get_plan(call: Call, id: str, query: PartQuery) -> PlanReply:
    """The plan that gave an answer."""
    plans = await history.plans(call.session, id)
    _, answer = await history.readable(call.session, id)
    if query.part >= len(plans) or (answer.report and answer.report.sources[query.part].made_from):
        raise NotFound(say("no_plan", call.locale))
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
    row = await _stored_position(call, id, body.row, body)
    return MessageAnswer.of(await call.fidara.drill(call.session, id, row, body.part))


@routes.add("POST", "/messages/{id}/why")
async def why(call: Call, id: str, body: WhyRequest) -> MessageAnswer:
    """What drove the change in a figure since the period before."""
    call.use_timezone(body.timezone)
    row = None if body.row is None else await _stored_position(call, id, body.row, body)
    return MessageAnswer.of(await call.fidara.explain(call.session, id, row, body.part, body.column))


async def _stored_position(call: Call, id: str, row: int, body: DrillRequest | WhyRequest) -> int:
    if body.sort is None:
        return row
    order, _ = await _in_order(
        await history.rows_of(call.session, id, body.part), body.sort, body.desc, call.locale
    )
    if row >= len(order):
        raise Invalid(say("no_row", call.locale))
    return order[row]


@routes.add("POST", "/messages/{id}/lift")
async def lift(call: Call, id: str, body: LiftRequest) -> MessageAnswer:
    """The same answer, without one of its business defaults."""
    call.use_timezone(body.timezone)
    return MessageAnswer.of(await call.fidara.lift(call.session, id, body.lift, body.part))


@routes.add("POST", "/messages/{id}/edit")
async def edit(call: Call, id: str, body: EditRequest) -> MessageAnswer:
    """The same answer, with one of its chips changed, added or removed."""
    call.use_timezone(body.timezone)
    return MessageAnswer.of(await call.fidara.edit(call.session, id, body.change))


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
    await ratings.rate(call.session, id, body.rating, body.comment)
