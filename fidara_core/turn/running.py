"""A turn as a task of its own. It ends in the store whatever fails, even if nobody still listens."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from fidara_core.api.agent import Ask, Reply
from fidara_core.api.answer import Answer
from fidara_core.api.rejections import NotFound
from fidara_core.api.result import SeveralMatches
from fidara_core.store import audit, chats
from fidara_core.store.outage import patiently
from fidara_core.trail import Trail, following, span
from fidara_core.turn import history
from fidara_core.turn.asks import NameAsk
from fidara_core.turn.compose import compose, ending
from fidara_core.turn.failures import explain, fixed
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import beside

ROWS_WORTH_A_THREAD = 100
Job = Callable[[TurnState], Awaitable[Reply | Ask]]
log = logging.getLogger("fidara.turn")


class RunningTurn:
    """A turn that has begun, to wait for, follow or stop."""

    def __init__(self, state: TurnState, job: Job, conversation_id: str, message_id: str) -> None:
        self.conversation_id, self.message_id = conversation_id, message_id
        self._state = state
        steps = state.steps
        self.steps = steps.follow
        self._stopped: asyncio.Future[str] = asyncio.get_running_loop().create_future()
        self.task = asyncio.create_task(self._run(job))
        self.task.add_done_callback(lambda _: steps.end())

    @property
    def prompt_tokens(self) -> int:
        return self._state.model.tokens.prompt if self._state.model else 0

    @property
    def completion_tokens(self) -> int:
        return self._state.model.tokens.completion if self._state.model else 0

    async def answer(self) -> Answer:
        """Cancelling this wait does not stop the turn."""
        return await asyncio.shield(self.task)

    def stop(self, wording: str = "stopped") -> None:
        if not self._stopped.done():
            self._stopped.set_result(wording)

    async def _run(self, job: Job) -> Answer:
        state, started = self._state, time.monotonic()
        with following(self.message_id, "turn") as trail:
            outcome = await self._outcome(job)
            with span("store"):
                try:
                    answer = await self._persist(outcome, trail)
                except Exception as error:
                    answer = await self._persist(explain(error, state.locale), trail)
            facts = {
                "agent": answer.agent,
                "status": answer.status,
                "ms": round((time.monotonic() - started) * 1000),
                "plans": len(trail.runs),
                "model_calls": answer.model_calls,
                "prompt_tokens": self.prompt_tokens,
                "cached_tokens": state.model.tokens.cached if state.model else 0,
                "completion_tokens": self.completion_tokens,
            }
            log.info("A turn ended.", extra={"facts": facts})
        return answer

    async def _outcome(self, job: Job) -> Reply | Ask:
        state = self._state
        limit = state.session.services.settings.turn_seconds
        alive = chats.keep_alive(state.session.services.store, state.session.user, self.message_id, self.stop)
        # Waiting beside the job, not inside it, ends the turn even where a plug-in swallows its cancellation.
        with beside(self._decide(job)) as deciding, alive:
            endings: list[asyncio.Future[Any]] = [deciding, self._stopped]
            await asyncio.wait(endings, timeout=limit, return_when=asyncio.FIRST_COMPLETED)
        if deciding.done():
            return fixed("error", "crashed", state.locale) if deciding.cancelled() else deciding.result()
        return fixed("error", self._stopped.result() if self._stopped.done() else "timed_out", state.locale)

    async def _decide(self, job: Job) -> Reply | Ask:
        state = self._state
        try:
            outcome = await job(state)
            if not isinstance(outcome, Reply | Ask):
                raise TypeError(
                    f"The agent {state.agent} returned {type(outcome).__name__}, not a Reply or an Ask."
                )
        except SeveralMatches as error:
            return NameAsk.of(error, state.locale)
        except (Exception, SystemExit) as error:
            return explain(error, state.locale, state.restricted)
        return outcome

    async def _persist(self, outcome: Reply | Ask, trail: Trail) -> Answer:
        session = self._state.session
        large = (
            isinstance(outcome, Reply)
            and sum(len(each.rows) for each in outcome.results) > ROWS_WORTH_A_THREAD
        )
        answer, kept = await asyncio.to_thread(self._compose, outcome) if large else self._compose(outcome)
        if trail.runs:
            kept = replace(kept, audit=audit.entry(session.user, trail, answer.agent or "chat"))
        store, quota = session.services.store, int(session.services.settings.row_quota_mb * 2**20)
        if await patiently(lambda: chats.finish(store, session.user, self.message_id, kept, quota)):
            return answer
        try:  # It was stopped through another process.
            return (await history.exchange(session, self.message_id)).answer or answer
        except NotFound:
            return answer

    def _compose(self, outcome: Reply | Ask) -> tuple[Answer, chats.Ending]:
        answer = compose(self._state, outcome, self.message_id)
        answer.conversation_id = self.conversation_id
        return answer, ending(self._state, outcome, answer, report=not self._stopped.done())
