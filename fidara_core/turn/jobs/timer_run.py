"""One run of a timer: ask the app about its user, call its agent, and store what that leaves."""

import asyncio
from dataclasses import replace
from typing import Any

from sqlalchemy import Row

from fidara_core.api.agent import Reply
from fidara_core.api.source import KnowsUsers
from fidara_core.api.timers import Done, Due
from fidara_core.errors import AppUnavailable, BadCatalogue, Unauthorized
from fidara_core.session.services import Services
from fidara_core.session.session import Session
from fidara_core.store import timers
from fidara_core.store.audit import audited
from fidara_core.store.chats import Ending
from fidara_core.store.outage import patiently
from fidara_core.store.pages import within_quota
from fidara_core.store.tables import new_id
from fidara_core.turn.compose import compose, ending
from fidara_core.turn.handles.agent_turn import AgentTurn
from fidara_core.turn.handles.tools import without_exit
from fidara_core.turn.jobs.timer_rows import caller_of, row_of, timer_of
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.state import TurnState
from fidara_core.user import Caller, User


async def run_timer(services: Services, claimed: Row[Any], *, by_hand: bool = False) -> Done | None:
    """None if the timer was changed meanwhile. After an error, it is tried again when its lease runs out."""
    store, agent = services.store, services.registry.agents[claimed.agent]
    user = replace(User(**claimed.caller["user"]), timezone=claimed.timezone)
    due = Due(timer_of(claimed, services.settings), new_id(), by_hand)
    with timers.LEASE.renewed(store, timers.held(claimed)):
        try:
            state, email = await _signed_in(services, claimed)
            due = replace(due, email=email)
        except (Unauthorized, AppUnavailable, BadCatalogue) as error:
            state = TurnState(Session(services, Caller(user)), Question.of(""))
            due = replace(due, fault="refused" if isinstance(error, Unauthorized) else "unreachable")
        state.agent = claimed.agent
        async with (
            audited(store, state.session.user, claimed.agent, due.message_id),
            asyncio.timeout(services.settings.turn_seconds),
        ):
            turn = AgentTurn(state, agent, may_read=due.fault is None)
            done = await without_exit(agent.item.on_time(turn, due))
        rows = [row_of(timer, claimed.plugin, claimed.caller) for timer in done.timers]
        then = [timers.setting(store, user, row) for row in rows]
        if done.note is not None:
            state.question = Question.of(done.question)
            kept = await _ending(state, done.reply, due.message_id) if done.reply else None
            run = {"id": due.message_id, "ran_at": services.clock(), "note": done.note}
            run |= {"plugin": claimed.plugin, "key": done.about or claimed.key}
            then += timers.recording(user, run, done.question, kept)
        return done if await patiently(lambda: timers.finish(store, claimed, then)) else None


async def _signed_in(services: Services, claimed: Row[Any]) -> tuple[TurnState, str | None]:
    """A turn with the user's access as it is now, and their address. Raises `Unauthorized` if they have none."""
    if not isinstance(services.source, KnowsUsers):
        raise Unauthorized("This source cannot be asked about a user.")
    before = caller_of(claimed.caller, services.settings)
    caller, email = await services.source.user(before)
    if (caller.user.id, caller.user.tenant) != (before.user.id, before.user.tenant):
        raise Unauthorized("The app answered about another user.")
    session = Session(services, caller)
    session.prefer(locale=before.user.locale, timezone=claimed.timezone)
    state = TurnState(session, Question.of(""))
    await state.open_tables()
    if not (await session.access()).schedules:
        raise Unauthorized("The app no longer allows this user schedules.")
    return state, email


async def _ending(state: TurnState, reply: Reply, message_id: str) -> Ending:
    answer = await asyncio.to_thread(compose, state, reply, message_id)
    answer.conversation_id = message_id
    kept, services = (
        await asyncio.to_thread(ending, state, reply, answer, report=False),
        state.session.services,
    )
    if not kept.pages:
        return kept
    quota = int(services.settings.row_quota_mb * 2**20)
    async with services.store.begin() as connection:
        return replace(kept, pages=await within_quota(connection, state.session.user, kept.pages, quota))
