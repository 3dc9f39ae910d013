"""A kept plan, a saved report or the direct planner where one will do, and otherwise the model."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from cachetools import LRUCache
from pydantic import Field

from fidara_agents_builtin.retrieval.other_names import with_name_elsewhere
from fidara_core import (
    Agent,
    Ask,
    BadReply,
    Choice,
    Model,
    NoMatch,
    PlanError,
    QueryFailed,
    Reply,
    Section,
    TooManyRows,
    Turn,
)
from fidara_core.ir import Plan
from fidara_tools.planning import (
    Builder,
    Draft,
    answer,
    names_restricted,
    read_unchecked,
    run_choice,
    run_plan,
)
from fidara_tools.suggestions import declined, nearest_questions

REMEMBERED_QUESTIONS = 256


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

    def __init__(self) -> None:
        # A reading depends on no user and no scope, so colleagues who click the same suggestion share it.
        self._readings: LRUCache[tuple[str, str, str], Plan | None] = LRUCache(REMEMBERED_QUESTIONS)

    async def shortcut(self, turn: Turn) -> Reply | Ask | None:
        kept = await turn.plans.find()
        if not kept and (report := await turn.tools.shortcut()):
            return report
        plan = kept
        if not plan and turn.settings(RetrievalSettings).direct_planner:
            plan = await self._read_directly(turn)
        if not plan:
            return None
        try:
            return await run_plan(turn, plan)
        except PlanError:
            return None
        except (NoMatch, QueryFailed) as error:
            if isinstance(error, NoMatch) and not (kept or turn.model):
                with suppress(PlanError, TooManyRows):
                    if moved := await with_name_elsewhere(turn, plan, error):
                        return await run_plan(turn, moved)
            # The direct planner may have taken an ordinary word for a name; a model can tell.
            if kept or not turn.model:
                raise
            return None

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
            return replace(outcome, suggestions=nearest)
        return outcome

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply:
        return await run_choice(turn, choice)

    async def _read_directly(self, turn: Turn) -> Plan | None:
        question, catalogue, locale = turn.question, turn.data.catalogue, turn.user.locale
        key = (question, catalogue.fingerprint, locale)
        if key not in self._readings:
            self._readings[key] = await asyncio.to_thread(read_unchecked, question, catalogue, locale)
        return self._readings[key]


async def _open(turn: Turn, model: Model) -> _Opening:
    builder = Builder(turn, model, await turn.tools.offers())
    try:
        return _Opening(builder, await builder.draft([]))
    except BadReply as error:
        return _Opening(builder, error)
