"""The turns that one process is running."""

import asyncio
from collections.abc import Sequence

from fidara_core.api.answer import Answer
from fidara_core.api.jobs import JobView
from fidara_core.session.services import Services
from fidara_core.session.session import Session
from fidara_core.store import chats, files, jobs
from fidara_core.store.limits import admission
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.turn.jobs.runner import Runner
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.running import Job, RunningTurn
from fidara_core.turn.state import TurnState

DRAIN_SECONDS = 10


class TurnsInFlight:
    """The running turns by message id, so that they can be stopped, and waited for at shutdown."""

    def __init__(self, services: Services, jobs: Runner) -> None:
        self._services, self._store, self._jobs = services, services.store, jobs
        self._running: dict[str, RunningTurn] = {}

    async def begin(
        self,
        session: Session,
        question: Question,
        asked: str,
        conversation_id: str | None,
        job: Job,
        file_ids: Sequence[str] = (),
        choice_tag: str | None = None,
    ) -> RunningTurn:
        """`asked` is what the chat shows as the user's message."""

        async def store_and_run() -> RunningTurn:
            user = session.user
            admit = admission(
                self._store, user, self._services.settings.turns_per_minute, self._services.clock()
            )
            ids = await chats.begin(self._store, user, conversation_id, asked, choice_tag, admit)
            await files.join_chat(self._store, user, ids[0], file_ids)
            state = TurnState(
                session, question, ids[0], choice_tag=choice_tag, new_chat=conversation_id is None
            )
            self._running[ids[1]] = running = RunningTurn(state, job, *ids)
            running.task.add_done_callback(lambda _: self._ended(ids[1], state))
            return running

        # A client that drops now must not leave a stored message with no turn to answer it.
        return await asyncio.shield(store_and_run())

    def _ended(self, message_id: str, state: TurnState) -> None:
        del self._running[message_id]
        if state.effects.job:
            self._jobs.wake(state.session.caller)

    async def drain(self) -> None:
        """Let the running turns end. Those that take too long are stored as interrupted."""
        if tasks := [running.task for running in self._running.values()]:
            await asyncio.wait(tasks, timeout=DRAIN_SECONDS)
            for running in self._running.values():
                running.stop("interrupted")
            await asyncio.wait(tasks)

    async def delete_chat(self, session: Session, conversation_id: str) -> None:
        """A job, or a turn on another process, stops when it next renews its lease."""
        await chats.summary(self._store, session.user, conversation_id)  # Only its owner may stop anything.
        for running in self._running.values():
            if running.conversation_id == conversation_id:
                running.stop()
        # A client that drops now must not leave half a chat.
        await asyncio.shield(chats.delete(self._store, session.user, conversation_id))

    async def stop(self, session: Session, message_id: str) -> Answer:
        message = await chats.message(self._store, session.user, message_id)
        if running := self._running.get(message_id):
            running.stop()
            await running.answer()
        text = say("stopped", session.user.locale)
        stopped = Answer(
            conversation_id=message.conversation_id, message_id=message_id, status="error", text=text
        )
        await chats.finish(
            self._store, session.user, message_id, chats.Ending({"answer": stopped.model_dump(mode="json")})
        )
        cancelled = {
            "agent": (message.answer or {}).get("agent"),
            "job": JobView(id=message_id, state="cancelled"),
        }
        if await jobs.cancel(
            self._store,
            session.user,
            message_id,
            stopped.model_copy(update=cancelled).model_dump(mode="json"),
        ):
            self._jobs.drop(message_id)
        return (await history.exchange(session, message_id)).answer or stopped
