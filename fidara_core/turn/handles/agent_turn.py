"""What an agent is handed."""

from collections.abc import Callable, Iterable
from typing import Any

from fidara_core.api.jobs import Jobs
from fidara_core.api.turn import Earlier, Plans, Tools
from fidara_core.turn.handles.context import ToolContext
from fidara_core.turn.handles.plans import KeptPlans
from fidara_core.turn.handles.tools import AgentTools
from fidara_core.turn.jobs.handle import JobStarter
from fidara_core.turn.privacy.taint import Taint


class AgentTurn(ToolContext):
    """The `Turn` of one agent."""

    prepared: Any = None

    @property
    def question(self) -> str:
        return self._state.question.text

    @property
    def earlier(self) -> Earlier | None:
        return self._state.question.earlier

    @property
    def previous(self) -> Earlier | None:
        return self._state.previous.answer if self._state.previous else None

    def build_on_previous(self) -> None:
        state = self._state
        if previous := state.previous:
            state.session.depend_on(previous.access_tag)
            question = state.question.tainted(Taint(inherits_period=previous.borrows_period))
            state.question = question.following(previous.answer)

    @property
    def plans(self) -> Plans:
        return KeptPlans(self._state, self.data)

    @property
    def jobs(self) -> Jobs:
        self._need("jobs")
        return self._state.jobs or JobStarter(self._state)

    @property
    def tools(self) -> Tools:
        return AgentTools(self._state, self._owner.item.capabilities, self._may_read)

    @property
    def step(self) -> Callable[[str], None]:
        return self._state.steps.add

    async def last_replayable(self) -> str | None:
        latest = await self._state.latest_messages(10)
        return next((message.id for message in reversed(latest) if message.recipe), None)

    async def last_card(self) -> dict[str, Any] | None:
        latest = await self._state.latest_messages(5)
        answers = (message.answer or {} for message in reversed(latest))
        shown = (each for each in answers if any(map(each.get, ("card", "columns", "parts"))))
        return next((each.get("card") for each in shown), None)

    def shows_model(self, cells: Iterable[object]) -> None:
        question = self._state.question
        self._state.question = question.tainted(Taint.of_cells(cells, question.typed))
