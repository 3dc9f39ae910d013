"""Reads everyday follow-ups in code. For others it asks the model for edits, or for a whole new plan."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from fidara_core import Agent, Ask, Choice, Model, NoMatch, Reply, Section, Turn
from fidara_core.ir import Plan
from fidara_tools.editing import Edit, apply_edits
from fidara_tools.followups import FollowUp, noted_as_new, read_follow_up
from fidara_tools.planning import (
    Builder,
    Draft,
    FailedAttempt,
    ModelReply,
    answer,
    instructions,
    run_choice,
    run_plan,
    say,
)

EDITING_ROUNDS = 2
DETAIL = " · "


class RefineSettings(Section):
    prefix = ""

    direct_follow_ups: bool = Field(True, description="Read everyday follow-ups in code, with no model call.")


class Edits(ModelReply):
    outcome: Literal["edit", "rewrite", "missing", "unsure"] = "edit"
    edits: list[Edit] = Field(default_factory=list)
    reason: str = ""


class Editor(Builder):
    """Each round's edits apply to the earlier plan, not to the last attempt."""

    def __init__(self, turn: Turn, model: Model, earlier: Plan) -> None:
        super().__init__(turn, model)
        self._earlier = earlier
        self._edit_rounds = EDITING_ROUNDS

    async def draft(self, failures: list[FailedAttempt]) -> Draft:
        self.keeps_earlier = False
        if len(failures) < self._edit_rounds:
            prompt = await self.prompt("refine", instructions("refine", Path(__file__).parent), failures)
            reply = await self._model.ask(prompt, Edits)
            if reply.outcome == "edit":
                earlier = self.mask.hide(self._earlier)
                steps = apply_edits(earlier, reply.edits)
                self.keeps_earlier = steps == earlier
                return Draft(steps=steps, reason=reply.reason)
            if reply.outcome != "rewrite":
                return Draft(thought=reply.thought, outcome=reply.outcome)
            self._edit_rounds = len(failures)
        # Edits that gave no steps have faults that mean nothing to the author of a whole plan.
        of_edits, of_plans = failures[: self._edit_rounds], failures[self._edit_rounds :]
        return await super().draft([*(each for each in of_edits if each.draft), *of_plans])


class Refine(Agent):
    name = "refine"
    capabilities = frozenset({"read", "model"})
    roles = frozenset({"changes"})
    route = None

    async def shortcut(self, turn: Turn) -> Reply | Ask | None:
        if not (turn.previous and turn.settings(RefineSettings).direct_follow_ups):
            return None
        locale = turn.user.locale
        read = await read_follow_up(
            turn.question, turn.previous.plan, turn.data, today=turn.today, locale=locale
        )
        # An admin's verified question means what they said it does, wherever it is asked.
        if read is None or await turn.plans.find():
            return None
        if not read.is_new:
            turn.build_on_previous()
        if len(read.plans) > 1:
            return _which(turn, read)
        try:
            reply = await run_plan(turn, read.plans[0])
        except NoMatch:
            return None
        if read.is_new:
            return noted_as_new(turn, reply)
        notes = [say("passed_over", locale)] if turn.previous.passed_over else []
        return replace(reply, view=read.view, note=" ".join([*notes, *read.notes]))

    async def run(self, turn: Turn) -> Reply | Ask:
        if not turn.model:
            return Reply(say("unsure_change", turn.user.locale), status="unsure")
        author = Editor(turn, turn.model, turn.earlier.plan) if turn.earlier else Builder(turn, turn.model)
        return await answer(turn, turn.model, author)

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply:
        return replace(await run_choice(turn, choice), view=state.get("view"))


def _which(turn: Turn, read: FollowUp) -> Ask:
    """Each option is its reading's title, with the details in which the options differ."""
    readings = [turn.data.check(plan).reading.split(DETAIL) for plan in read.plans]
    # A detail that the last answer lacks is what was asked for, so it stays although all share it.
    known = turn.previous.reading.split(DETAIL)[1:] if turn.previous else []
    shared = set(known).intersection(*readings)
    choices = [
        Choice(
            DETAIL.join(each for each in parts if each not in shared),
            {"plan": plan.to_json(), "left_out": []},
        )
        for parts, plan in zip(readings, read.plans, strict=True)
    ]
    return Ask(say("which_one", turn.user.locale), choices, {"view": read.view})
