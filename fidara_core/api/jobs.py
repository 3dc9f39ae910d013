"""Background work as a plug-in and a user see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from pydantic import BaseModel

from fidara_core.api.agent import Reply
from fidara_core.api.result import Result

JobState = Literal["running", "done", "failed", "cancelled"]
StepState = Literal["running", "done", "failed"]


class JobStep(BaseModel):
    """One line of a job's progress."""

    text: str
    state: StepState


class JobView(BaseModel):
    """A background job as its user sees it.

    `id` is that of the message, whose answer the job replaces when it ends.
    """

    id: str
    state: JobState
    steps: list[JobStep] = []


@dataclass(frozen=True)
class Checkpoint:
    """A finished piece of a job, kept in case the job is taken up again."""

    value: Any
    results: Sequence[Result] = ()


class Jobs(Protocol):
    """The handle for work that outlasts its request.

    `start` is for a turn. The other methods are for `Agent.background`.
    """

    async def start(self, text: str, arguments: Any = None) -> Reply:
        """The reply to return. Once it is stored, the agent's `background` runs with these JSON arguments."""

    async def checkpoint(self, key: str, value: Any, results: Sequence[Result] = ()) -> None:
        """Keep a finished piece of work, as JSON and results, in case the job is taken up again."""

    async def checkpoints(self) -> Mapping[str, Checkpoint]:
        """All that was kept. It is dropped whenever the user's access changes."""

    async def progress(self, key: str, text: str, state: StepState = "running") -> None:
        """Show a step to the user, or change the one with this key."""
