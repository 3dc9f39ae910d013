"""A kept plan, a saved report or the direct planner where one will do, and otherwise the model."""

import asyncio
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from fidara_core import (
    Agent,
    Ask,
    BadReply,
    Choice,
    Model,
    PlanError,
    Reply,
    Section,
    Turn,
)
from fidara_tools.followups import leans_on_earlier, noted_as_new
from fidara_tools.offered import in_language
from fidara_tools.planning import (
    Builder,
    Draft,
    answer,
    answer_directly,
    is_plain_question,
    names_restricted,
    plan_of_same_shape,
    run_choice,
    run_plan,
)
from fidara_tools.suggestions import declined, nearest_questions


class RetrievalSettings(Section):
    prefix = ""

    direct_planner: bool = Field(True, description="Read everyday questions in code, with no model call.")


@dataclass(frozen=True)
class _Opening:
    """The first round's reply, asked for beside triage."""

    builder: Builder
    draft: Draft | BadReply


class Retrieval(Agent):
    name = "retrieval"
    capabilities = frozenset({"read", "model"})
    roles = frozenset({"default"})
    route = (
        "A question that the app's data can answer: figures, lists, records, rankings, trends, comparisons."
    )

    async def shortcut(self, turn: Turn) -> Reply | Ask | None:
        kept = await turn.plans.find()
        if not kept and await leans_on_earlier(turn):
            return None
        if not kept and (report := await turn.tools.shortcut()):
            return report
        direct = not kept and turn.settings(RetrievalSettings).direct_planner
        if direct and (reply := await answer_directly(turn)):
            return noted_as_new(turn, reply) if isinstance(reply, Reply) else reply
        if not (plan := kept or await plan_of_same_shape(turn)):
            return None
        try:
            return await run_plan(turn, plan)
        except PlanError:
            return None

    async def fits(self, turn: Turn) -> bool | None:
        return is_plain_question(turn.question, turn.data.catalogue) or None

    async def prepare(self, turn: Turn) -> _Opening | None:
        return await _open(turn, turn.model) if turn.model else None

    async def run(self, turn: Turn) -> Reply | Ask:
        if not turn.model:
            if names_restricted(turn.question, turn.data.catalogue):
                return Reply(status="unavailable")
            return await declined(turn)
        opening: _Opening = turn.prepared or await _open(turn, turn.model)
        outcome = await answer(turn, turn.model, opening.builder, opening.draft)
        if isinstance(outcome, Reply) and outcome.status == "unsure":
            nearest = await asyncio.to_thread(
                nearest_questions, turn.question, turn.data.catalogue, turn.today
            )
            return replace(outcome, suggestions=in_language(nearest, turn.data.catalogue, turn.user.locale))
        return outcome

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply:
        return await run_choice(turn, choice)


async def _open(turn: Turn, model: Model) -> _Opening:
    builder = Builder(turn, model, await turn.tools.offers())
    try:
        return _Opening(builder, await builder.draft([]))
    except BadReply as error:
        return _Opening(builder, error)
