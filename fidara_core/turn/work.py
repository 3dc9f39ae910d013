"""What the core knows of one turn while it runs. Plug-ins see it only through their handles."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from fidara_core.api.agent import Reply
from fidara_core.api.data import Data
from fidara_core.api.jobs import Jobs
from fidara_core.api.page import Place, Pointer
from fidara_core.api.recipe import ToolCall
from fidara_core.api.result import Result
from fidara_core.api.turn import Earlier
from fidara_core.ir.plan import Plan
from fidara_core.session.services import MeteredModel
from fidara_core.turn.borrowed import Borrowed
from fidara_core.turn.visit import Visit


@dataclass
class Work:
    """`typed` holds nothing from rows. `question` may: it is `typed`, rewritten to stand alone.

    `borrowed` is what the agent may have learnt from rows, by that or any other way. `ran` and `calls` record what
    came straight from a plan or a tool, and so can be made again. `started` is a reply that begins a
    background job, with that job's row; `job` is set where this is the job itself. `file_tables` are
    those that the files of `file_ids` have added to `data`.
    """

    visit: Visit
    typed: str
    question: str
    step: Callable[[str], None] = lambda text: None
    model: MeteredModel | None = None
    data: Data | None = None
    fingerprint: str | None = None
    agent: str | None = None
    earlier: Earlier | None = None
    standalone: str | None = None
    borrowed: Borrowed = field(default_factory=Borrowed)
    quotes_rows: bool = False
    may_cache: bool = True
    cache_key: str | None = None
    started: tuple[Reply, dict[str, Any]] | None = None
    job: Jobs | None = None
    conversation_id: str | None = None
    file_ids: list[str] = field(default_factory=list)
    file_tables: set[str] = field(default_factory=set)
    places: list[Place] | None = None
    pointer: Pointer | None = None
    ran: list[Result] = field(default_factory=list)
    calls: list[tuple[Reply, ToolCall]] = field(default_factory=list)

    def __post_init__(self) -> None:
        models = self.visit.services.models
        self.model = models.metered() if models else None

    @property
    def locale(self) -> str:
        return self.visit.user.locale

    @property
    def public_question(self) -> str:
        """The fullest wording that a colleague or an admin may be shown."""
        fullest = self.standalone or self.question
        return self.typed if self.borrowed.is_in(fullest) else fullest

    @property
    def stamp(self) -> str | None:
        """What is stored beside all that this turn has read."""
        return self.fingerprint and self.visit.stamped(self.fingerprint)

    @property
    def restricted(self) -> tuple[str, ...]:
        return self.data.catalogue.restricted if self.data else ()

    def files_read(self, plans: Iterable[Plan]) -> list[str]:
        """The open files, if any of these plans reads one."""
        if not self.file_ids or self.data is None:
            return []
        return self.file_ids if any(self.data.check(plan).tables & self.file_tables for plan in plans) else []

    async def open_data(self) -> Data:
        """Fetch the catalogue."""
        if self.data is None:
            self.data, self.fingerprint = await self.visit.data(), await self.visit.fingerprint()
        return self.data
