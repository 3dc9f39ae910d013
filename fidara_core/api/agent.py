"""What a plug-in gives the core: agents, and what they answer with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, Literal

from fidara_core.api.files import FileLink, Upload
from fidara_core.api.proposal import Proposal
from fidara_core.api.report import Report
from fidara_core.api.result import Result
from fidara_core.api.roles import FileTypes, Role, Switch

if TYPE_CHECKING:
    from fidara_core.api.timers import Done, Due
    from fidara_core.api.turn import Context, Turn

Capability = Literal["read", "model", "files", "propose", "page", "jobs"]
"""Something that an agent or tool must declare before it may do it."""
Status = Literal["success", "ambiguous", "refused", "unavailable", "unsure", "error"]
"""How a turn ended."""


@dataclass(frozen=True)
class Caption:
    """How one of a reply's results is shown: under this title, in this `view` if it suits, and with these notes."""

    title: str
    view: str | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Reply:
    """An agent's answer. With no `text`, the core words one from the result.

    Several results make a dashboard. `suggestions` are questions that the user can send with one click.
    A `note` follows the text, and a `proposal` is shown as a card for the user to approve.
    A `report` cites the results, and is shown in their place. `access_notes` are for a text that rests on
    results which the reply does not hold; those of `results` are added by the core. A `card` is JSON, with a
    `kind`, for a client that knows how to draw it.
    `view` is how the user asked to see the one result: `table`, `chart`, or a kind of chart such as `pie`.
    With `captions`, one for each result, even a single result is given as one of the answer's `parts`.
    """

    text: str = ""
    results: Sequence[Result] = ()
    status: Status = "success"
    suggestions: Sequence[str] = ()
    note: str = ""
    proposal: Proposal | None = None
    report: Report | None = None
    file: FileLink | None = None
    access_notes: Sequence[str] = ()
    card: dict[str, Any] | None = None
    view: str | None = None
    captions: Sequence[Caption] = ()


@dataclass(frozen=True)
class Choice:
    """One option of an ask. `value` is JSON that stays on the server, and returns to the agent if chosen."""

    label: str
    value: Any = None


@dataclass(frozen=True)
class Ask:
    """A question for the user. The core stores it, and hands `state` and the choice to `resume`."""

    question: str
    choices: Sequence[Choice]
    state: dict[str, Any] = field(default_factory=dict)


class Agent(ABC):
    """A handler for one kind of message. `route` tells triage which kind; with None it is never picked.

    `roles`, `file_types` and `switch` are the other ways in which a message can reach it.
    """

    name: ClassVar[str]
    capabilities: ClassVar[frozenset[Capability]]
    route: ClassVar[str | None]
    roles: ClassVar[frozenset[Role]] = frozenset()
    file_types: ClassVar[FileTypes | None] = None
    switch: ClassVar[Switch | None] = None

    @abstractmethod
    async def run(self, turn: "Turn") -> Reply | Ask: ...

    async def resume(self, turn: "Turn", state: dict[str, Any], choice: Choice) -> Reply | Ask:
        """Go on from an ask. An agent that asks must override this."""
        raise NotImplementedError(f"The agent {self.name} asked a question but has no resume method.")

    async def background(self, turn: "Turn", arguments: Any) -> Reply:
        """The work that `turn.jobs.start` began. After a restart it is called again, on any process."""
        raise NotImplementedError(f"The agent {self.name} started a job but has no background method.")

    async def on_time(self, turn: "Turn", due: "Due") -> "Done":
        """The work of a timer that names this agent. After a crash it is called again, on any process."""
        raise NotImplementedError(f"The agent {self.name} has a timer but no on_time method.")

    def recognises(self, message: str, locale: str) -> bool:
        """Whether the message is plainly for this agent. If so, it goes to `run` as typed, with no triage."""
        return False

    async def shortcut(self, turn: "Turn") -> Reply | Ask | None:
        """An answer that needs no model, tried before triage."""
        return None

    async def fits(self, turn: "Turn") -> bool | None:
        """True if the message is plainly for this agent, and false if it cannot be. It reads no data.

        Triage is offered only the agents that do not say false, and is skipped if that leaves one that says true.
        """
        return None

    async def check_upload(self, context: "Context", upload: Upload) -> None:
        """Look at a file of its `file_types` before it is kept. Raising `Invalid` refuses it."""
        return

    async def prepare(self, turn: "Turn") -> Any:
        """Model work that may start beside triage and be cancelled. It reads no data.

        What it returns reaches `run` as `turn.prepared`.
        """
        return None
