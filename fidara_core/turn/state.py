"""What the core knows of one turn while it runs. Plug-ins see it only through their handles."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Final

from sqlalchemy import Row

from fidara_core.api.agent import Reply
from fidara_core.api.data import Data
from fidara_core.api.jobs import Jobs
from fidara_core.api.page import Place, Pointer
from fidara_core.api.recipe import ToolCall
from fidara_core.api.result import Result
from fidara_core.api.turn import Earlier
from fidara_core.ir.plan import Plan
from fidara_core.session.session import Session
from fidara_core.store import chats
from fidara_core.turn.metering import Meters, TurnModel
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.steps import Steps


@dataclass(frozen=True)
class Tables:
    """What a turn can query: `app` is the app's tables, and `data` is those with the open files' beside them."""

    fingerprint: str
    app: Data
    data: Data
    file_ids: tuple[str, ...] = ()
    file_tables: frozenset[str] = frozenset()
    ever_had_files: bool = False

    def files_read(self, plans: Iterable[Plan]) -> list[str]:
        """The open files, if any of these plans reads one."""
        reads = self.file_ids and any(self.data.check(plan).tables & self.file_tables for plan in plans)
        return list(self.file_ids) if reads else []


@dataclass(frozen=True)
class Previous:
    """The chat's latest answer. `access_tag` is given where its plan holds values from rows."""

    answer: Earlier
    access_tag: str | None
    borrows_period: bool


@dataclass
class Effects:
    """What the handles have done in a turn, from which its answer is composed.

    `results` and `calls` came straight from a plan or a tool, and so can be made again. `job` is a reply that
    begins a background job, with that job's row.
    """

    results: list[Result] = field(default_factory=list)
    calls: list[tuple[Reply, ToolCall]] = field(default_factory=list)
    cache_key: str | None = None
    job: tuple[Reply, dict[str, Any]] | None = None
    places: list[Place] | None = None
    page_left: bool = False
    pointer: Pointer | None = None


class TurnState:
    """One turn in progress. Its `question` and `tables` are immutable, and are only ever replaced whole.

    `jobs` is given where the turn is a background job. `choice_tag` is given where the message is an option
    that the user clicked: its label may quote rows, which were read with that tag. A message is `unresolved`
    while the shortcuts try it in mid-chat, before a model has said whether it leans on earlier ones.
    """

    def __init__(
        self,
        session: Session,
        question: Question,
        conversation_id: str | None = None,
        *,
        jobs: Jobs | None = None,
        choice_tag: str | None = None,
        new_chat: bool = False,
    ) -> None:
        self.session: Final = session
        self.conversation_id: Final = conversation_id
        self._new_chat = new_chat
        self.jobs: Final = jobs
        self.choice_tag: Final = choice_tag
        self.model: Final = TurnModel(models, self._meters) if (models := session.services.models) else None
        self.steps: Final = Steps()
        self.effects: Final = Effects()
        self.agent: str | None = None
        self.tables: Tables | None = None
        self.previous: Previous | None = None
        self.unresolved = False
        self._question = question

    def _meters(self) -> Meters:
        from fidara_core.turn.handles.context import ToolContext  # It is built on this class.

        tools = self.session.services.registry.tools.values()
        return [
            (tool.item.meter, ToolContext(self, tool, may_read=False)) for tool in tools if tool.item.meter
        ]

    @property
    def question(self) -> Question:
        return self._question

    @question.setter
    def question(self, question: Question) -> None:
        """Whatever the new wording, the taint so far is kept."""
        if question is not self._question:
            self._question = question.tainted(self._question.taint)

    @property
    def locale(self) -> str:
        return self.session.user.locale

    @property
    def access_tag(self) -> str | None:
        """The access to store beside all that this turn has read."""
        fingerprint = self.tables.fingerprint if self.tables else self.choice_tag
        return fingerprint and self.session.access_tag(fingerprint)

    @property
    def restricted(self) -> tuple[str, ...]:
        return self.tables.data.catalogue.restricted if self.tables else ()

    async def latest_messages(self, limit: int) -> list[Row[Any]]:
        """The chat's last messages, the oldest first. A chat that this turn began has none to look up."""
        if self.conversation_id is None or self._new_chat:
            return []
        return await chats.latest(self.session.services.store, self.session.user, self.conversation_id, limit)

    async def open_tables(self) -> Tables:
        """Fetch the catalogue, the first time."""
        if self.tables is None:
            data = await self.session.data()
            self.tables = Tables(await self.session.fingerprint(), data, data)
        return self.tables
