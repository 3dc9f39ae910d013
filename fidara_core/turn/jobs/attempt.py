"""One process's go at one job, from taking its lease to storing its answer or letting go."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from sqlalchemy import Row

from fidara_core.api.agent import Reply
from fidara_core.api.answer import Answer
from fidara_core.api.jobs import Checkpoint, JobState, JobStep, JobView, StepState
from fidara_core.api.result import Result
from fidara_core.errors import AppUnavailable, FidaraError, StoreUnavailable, Unauthorized
from fidara_core.session.services import Services
from fidara_core.session.session import Session
from fidara_core.store.audit import audited
from fidara_core.store.jobs import ClaimedJob
from fidara_core.turn.compose import compose, ending
from fidara_core.turn.failures import explain, fixed
from fidara_core.turn.handles.agent_turn import AgentTurn
from fidara_core.turn.jobs import checkpoints
from fidara_core.turn.jobs.access import AccessChanged, WatchedData
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.taint import Taint
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import beside
from fidara_core.user import Caller

MOST_ATTEMPTS = 5
MOST_FRESH_STARTS = 3
MOST_STEPS = 100
TURNS_PER_JOB = 6
log = logging.getLogger(__name__)


class LeaseLost(FidaraError):
    """The job was cancelled or deleted, or another process has taken it up."""


class Attempt:
    """One run of a job under a lease. It is also the `jobs` handle that the agent's `background` gets."""

    def __init__(self, services: Services, job: Row[Any], caller: Caller) -> None:
        self.claimed = ClaimedJob(services.store, caller.user, job.message_id, job.lease)
        self._job, self._caller, self._clock = job, caller, services.clock
        # "Last year" means the same in every query, however late one of them runs.
        asked_at = datetime.fromisoformat(job.request["asked_at"])
        self._services = replace(services, clock=lambda: asked_at)
        self._access_tag: str = job.fingerprint
        self._steps: dict[str, Any] = dict(job.steps)
        self._earlier_calls: int = job.model_calls
        self._storing = asyncio.Lock()
        self._halted: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self._state = self._new_state()

    async def run(self) -> None:
        try:
            async with audited(
                self._services.store, self._caller.user, self._job.agent, self._job.message_id
            ):
                await self._run()
        except StoreUnavailable:
            log.warning("A job could not reach the store. It is tried again when its lease runs out.")

    async def _run(self) -> None:
        try:
            await self.end(await self._reply())
        except LeaseLost:
            return
        except StoreUnavailable:
            raise
        except Unauthorized:
            await self.claimed.hand_back()
        except AppUnavailable:
            log.warning("A job could not reach the app. It is tried again when its lease runs out.")
        except Exception as error:
            await self.end(explain(error, self._state.locale, self._state.restricted))

    async def end(self, reply: Reply) -> None:
        state: JobState = "done" if reply.status == "success" else "failed"
        self._state.effects.results.clear()  # A job's results are not one plan's, to be run again or drilled into.
        answer = await asyncio.to_thread(compose, self._state, reply, self._job.message_id)
        answer.conversation_id, answer.job = self._job.conversation_id, self._view(state)
        answer.model_calls = self._model_calls
        await self.claimed.finish(await asyncio.to_thread(ending, self._state, reply, answer))

    async def start(self, text: str, arguments: Any = None) -> Reply:
        raise RuntimeError("A job cannot start another.")

    async def checkpoint(self, key: str, value: Any, results: Sequence[Result] = ()) -> None:
        kept = await asyncio.to_thread(checkpoints.to_json, Checkpoint(value, results))
        async with self._storing:  # Each tag covers all earlier checkpoints, so the latest must land last.
            self._halt_unless(not self._halted.done())
            self._access_tag = self._state.access_tag or self._access_tag
            self._halt_unless(await self.claimed.keep(key, kept, self._model_calls, self._access_tag))

    async def checkpoints(self) -> Mapping[str, Checkpoint]:
        kept = await self.claimed.kept()
        return {key: await asyncio.to_thread(checkpoints.from_json, each) for key, each in kept.items()}

    async def progress(self, key: str, text: str, state: StepState = "running") -> None:
        async with self._storing:
            if key in self._steps or len(self._steps) < MOST_STEPS:
                self._steps[key] = {"text": text, "state": state}
                self._halt_unless(
                    not self._halted.done() and await self.claimed.show(self._steps, self._so_far())
                )

    async def _reply(self) -> Reply:
        if self._job.attempts > MOST_ATTEMPTS:
            return fixed("error", "interrupted", self._state.locale)
        for _ in range(MOST_FRESH_STARTS):
            try:
                return await self._under_one_access()
            except AccessChanged:
                self._earlier_calls, self._state = self._model_calls, self._new_state()
                self._halted = asyncio.get_running_loop().create_future()
        return fixed("error", "access_kept_changing", self._state.locale)

    async def _under_one_access(self) -> Reply:
        """No answer mixes rows that were read with one access and rows that were read with another."""
        state = self._state
        tables = await state.open_tables()
        fingerprint = tables.fingerprint
        if not await state.session.may_still_read(self._access_tag):
            self._access_tag, self._steps = state.session.access_tag(fingerprint), {}
            self._halt_unless(await self.claimed.start_over(self._access_tag, self._so_far()))
        watched = WatchedData(tables.app, fingerprint, self._session, self._clock, self._halt)
        state.tables = replace(tables, app=watched, data=watched)
        agent = self._services.registry.agents.get(self._job.agent)
        if agent is None:
            return fixed("unsure", "no_agent", state.locale)
        # Waiting beside the agent ends the attempt even where it swallows its cancellation.
        with beside(agent.item.background(AgentTurn(state, agent), self._job.request["arguments"])) as task:
            limit = TURNS_PER_JOB * self._services.settings.turn_seconds
            either: list[asyncio.Future[Any]] = [task, self._halted]
            await asyncio.wait(either, timeout=limit, return_when=asyncio.FIRST_COMPLETED)
        if self._halted.done():
            raise self._halted.result()
        if not task.done() or task.cancelled():
            return fixed("error", "crashed" if task.done() else "timed_out", state.locale)
        await watched.confirm_access()
        return task.result()

    def _session(self) -> Session:
        return Session(self._services, self._caller)

    def _new_state(self) -> TurnState:
        job = self._job
        taint = Taint.model_validate(job.request["borrowed"])
        question = Question.of(job.request["typed"]).rewritten(job.question, taint)
        state = TurnState(self._session(), question, jobs=self)
        state.agent = job.agent
        return state

    def _halt(self, cause: Exception) -> None:
        if not self._halted.done():
            self._halted.set_result(cause)

    def _halt_unless(self, still_ours: bool) -> None:
        if not still_ours:
            self._halt(LeaseLost())
            raise LeaseLost

    @property
    def _model_calls(self) -> int:
        return self._earlier_calls + (self._state.model.calls if self._state.model else 0)

    def _view(self, state: JobState) -> JobView:
        """Steps may quote rows, so they go when the job ends."""
        steps = [JobStep(**step) for step in self._steps.values()] if state == "running" else []
        return JobView(id=self._job.message_id, state=state, steps=steps)

    def _so_far(self) -> dict[str, Any]:
        return Answer(
            conversation_id=self._job.conversation_id,
            message_id=self._job.message_id,
            agent=self._job.agent,
            status="success",
            text=self._job.request["text"],
            job=self._view("running"),
            model_calls=self._model_calls,
        ).model_dump(mode="json")
