"""Sending a message, and the conversations that messages make up."""

import asyncio
from contextlib import suppress

from aiohttp import web
from pydantic import BaseModel

from fidara_core.turn import history
from fidara_core.turn.running import RunningTurn
from fidara_web.queries import chat_list
from fidara_web.routes.writes import with_approval
from fidara_web.routing import Call, Routes
from fidara_web.schemas import (
    ChatRequest,
    Conversation,
    ConversationList,
    ConversationQuery,
    Message,
    MessageAnswer,
    PageEvent,
    Rename,
    StepEvent,
    ThreadQuery,
)

# Well inside the minute after which nginx and most load balancers drop a silent connection.
HEARTBEAT_SECONDS = 15
STREAM_HEADERS = {
    "Content-Type": "text/event-stream; charset=utf-8",
    "Cache-Control": "no-store, no-transform",
    "X-Accel-Buffering": "no",
}

routes = Routes()


@routes.add("POST", "/chat")
async def chat(call: Call, body: ChatRequest) -> MessageAnswer:
    """Send a message, or a choice, and wait for the answer."""
    return await with_approval(call, await (await _start(call, body)).answer())


@routes.add("POST", "/chat/stream", "text/event-stream")
async def stream(call: Call, body: ChatRequest) -> web.StreamResponse:
    """Send a message, or a choice, and get `step` events and then the `answer`."""
    probes: asyncio.Queue[str] = asyncio.Queue()
    call.session.send_probe = probes.put_nowait
    running = await _start(call, body)
    response = web.StreamResponse(headers=STREAM_HEADERS)
    # The turn goes on without its listener, and the answer is there after a reload.
    with suppress(ConnectionError):
        await response.prepare(call.request)
        heartbeat = asyncio.create_task(_keep_open(response, probes))
        try:
            async for text in running.steps():
                step = StepEvent(
                    text=text, conversation_id=running.conversation_id, message_id=running.message_id
                )
                await _send(response, "step", step)
            await _send(response, "answer", await with_approval(call, await running.answer()))
        finally:
            heartbeat.cancel()
    return response


async def _start(call: Call, body: ChatRequest) -> RunningTurn:
    call.use_timezone(body.timezone)
    return await call.fidara.start(
        call.session,
        body.message,
        choice=body.choice,
        conversation_id=body.conversation_id,
        agent=body.agent,
        file_ids=body.file_ids,
    )


async def _send(response: web.StreamResponse, event: str, data: BaseModel) -> None:
    await response.write(f"event: {event}\ndata: {data.model_dump_json()}\n\n".encode())


async def _keep_open(response: web.StreamResponse, probes: asyncio.Queue[str]) -> None:
    """Sends the turn's probe of the host page, and a comment whenever there is none for a while."""
    with suppress(ConnectionError):
        while True:
            try:
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    probe = await probes.get()
            except TimeoutError:
                await response.write(b":\n\n")
            else:
                await _send(response, "page", PageEvent(probe=probe))


@routes.add("GET", "/conversations")
async def list_conversations(call: Call, query: ConversationQuery) -> ConversationList:
    """The user's conversations, newest first. `q` searches their titles and questions."""
    found = await chat_list.search(call.fidara.store, call.session.user, query.q, query.limit, query.offset)
    return ConversationList(conversations=found)


@routes.add("GET", "/conversations/{id}")
async def get_conversation(call: Call, id: str, query: ThreadQuery) -> Conversation:
    """One conversation with its last messages, or with those `before` one."""
    found = await history.conversation(call.session, id, query.limit, query.before)
    return Conversation(**dict(found) | {"messages": [Message.of(each) for each in found.messages]})


@routes.add("PATCH", "/conversations/{id}")
async def rename_conversation(call: Call, id: str, body: Rename) -> None:
    """Rename a conversation."""
    await chat_list.rename(call.fidara.store, call.session.user, id, body.title)


@routes.add("DELETE", "/conversations/{id}")
async def delete_conversation(call: Call, id: str) -> None:
    """Delete a conversation with its messages and rows, and stop its turn."""
    await call.fidara.delete_chat(call.session, id)
