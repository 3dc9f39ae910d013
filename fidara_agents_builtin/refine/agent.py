"""Asks the model for edits, and for a whole new plan where edits cannot say the change."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from fidara_core import Agent, Ask, Choice, Model, Reply, Turn
from fidara_core.ir import Plan
from fidara_tools.editing import Edit, apply_edits
from fidara_tools.planning import (
    Builder,
    Draft,
    FailedAttempt,
    ModelReply,
    answer,
    instructions,
    run_choice,
    say,
)

EDITING_ROUNDS = 2


class Edits(ModelReply):
    outcome: Literal["edit", "rewrite", "missing", "unsure"] = "edit"
    edits: list[Edit] = Field(default_factory=list)
    reason: str = ""


class Editor(Builder):
    """Each round's edits apply to the earlier plan, not to the last attempt."""

    def __init__(self, turn: Turn, model: Model, earlier: Plan) -> None:
        super().__init__(turn, model)
        self._earlier = earlier
        self._rewriting = False

    async def draft(self, failures: list[FailedAttempt]) -> Draft:
        if not self._rewriting and len(failures) < EDITING_ROUNDS:
            prompt = await self.prompt("refine", instructions("refine", Path(__file__).parent), failures)
            reply = await self._model.ask(prompt, Edits)
            if reply.outcome == "edit":
                steps = apply_edits(self.mask.hide(self._earlier), reply.edits)
                return Draft(steps=steps, reason=reply.reason)
            if reply.outcome != "rewrite":
                return Draft(thought=reply.thought, outcome=reply.outcome)
            self._rewriting = True
        return await super().draft(failures)


class Refine(Agent):
    name = "refine"
    capabilities = frozenset({"read", "model"})
    roles = frozenset({"changes"})
    route = None

    async def run(self, turn: Turn) -> Reply | Ask:
        if not turn.model:
            return Reply(say("unsure_change", turn.user.locale), status="unsure")
        author = Editor(turn, turn.model, turn.earlier.plan) if turn.earlier else Builder(turn, turn.model)
        return await answer(turn, turn.model, author)

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply:
        return await run_choice(turn, choice)
