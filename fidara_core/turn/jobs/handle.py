"""The `jobs` handle as a turn gets it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NoReturn

from fidara_core.api.agent import Reply
from fidara_core.api.jobs import Checkpoint, StepState
from fidara_core.api.result import Result
from fidara_core.store import jobs
from fidara_core.text.messages import say
from fidara_core.turn.state import TurnState

MOST_JOBS_PER_USER = 3


@dataclass(frozen=True)
class JobStarter:
    """Starts a job. It is stored with the turn's answer, so there is never one without the other."""

    _state: TurnState

    async def start(self, text: str, arguments: Any = None) -> Reply:
        state, session = self._state, self._state.session
        if await jobs.count(session.services.store, session.user) >= MOST_JOBS_PER_USER:
            return Reply(say("too_many_jobs", state.locale, limit=MOST_JOBS_PER_USER), status="unsure")
        reply = Reply(text)
        request = {"text": text, "arguments": arguments, "asked_at": session.services.clock().isoformat()}
        request |= {"typed": state.question.public, "borrowed": state.question.taint.model_dump(mode="json")}
        row = {
            "agent": state.agent,
            "question": state.question.text,
            "request": request,
            "caller": session.as_owner().model_dump(mode="json"),
            "fingerprint": session.access_tag(await session.fingerprint()),
        }
        state.effects.job = reply, row
        return reply

    async def checkpoint(self, key: str, value: Any, results: Sequence[Result] = ()) -> None:
        _only_in_background()

    async def checkpoints(self) -> Mapping[str, Checkpoint]:
        _only_in_background()

    async def progress(self, key: str, text: str, state: StepState = "running") -> None:
        _only_in_background()


def _only_in_background() -> NoReturn:
    raise RuntimeError("Checkpoints and progress belong in an agent's background method.")
