"""One sub-topic, answered by the same planner as any question."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, cast

from fidara_agents_builtin.research.analysis import AnalysisFailed
from fidara_agents_builtin.research.budget import OutOfBudget
from fidara_agents_builtin.research.findings import cut_at
from fidara_agents_builtin.research.records import name_records
from fidara_agents_builtin.research.texts import say
from fidara_core import (
    AppUnavailable,
    Ask,
    DataError,
    Model,
    ModelError,
    NoMatch,
    NotAvailable,
    NotInCatalogue,
    PlanError,
    Reply,
    Result,
    SeveralMatches,
    TooManyRows,
    Turn,
)
from fidara_tools.planning import Builder, answer, missing_data, names_restricted

# A subclass stands before its parent.
REASONS: dict[type[Exception], str] = {
    NotInCatalogue: "no_data",
    NotAvailable: "closed",
    PlanError: "no_plan",
    NoMatch: "no_match",
    SeveralMatches: "unclear",
    TooManyRows: "too_many_rows",
    DataError: "query_failed",
    AppUnavailable: "query_failed",
    ModelError: "model_failed",
    AnalysisFailed: "analysis_failed",
    OutOfBudget: "out_of_budget",
    TimeoutError: "out_of_budget",
}
SETBACKS = tuple(REASONS)
WHY_TOOL = "explain_change"


@dataclass(frozen=True)
class _Asking:
    """The job's turn, with a sub-topic in place of the user's question."""

    _turn: Turn
    question: str
    step: Callable[[str], None] = lambda text: None

    def __getattr__(self, name: str) -> Any:
        return getattr(self._turn, name)


def reason_for(error: Exception) -> str:
    return next(reason for kind, reason in REASONS.items() if isinstance(error, kind))


async def _drivers(turn: Turn, question: str) -> Reply | None:
    """Code answers "why did it change" better than one query can. The tool turns any other question down."""
    if WHY_TOOL not in turn.tools.describe():
        return None
    reply: Reply = await turn.tools.call(WHY_TOOL, {"question": question, "search_note": False})
    return reply if reply.results else None


def why_missing(turn: Turn, topic: str) -> str:
    """A model's word that data is missing does not show that the user's access is the cause."""
    return "closed" if names_restricted(topic, turn.data.catalogue) else "no_data"


async def query(turn: Turn, model: Model, question: str) -> Result | str:
    """The result, or the reason that there is none."""
    asking = cast(Turn, _Asking(turn, question))
    reply = await _drivers(turn, question) or await answer(asking, model, Builder(asking, model))
    if isinstance(reply, Ask):
        return "unclear"
    if not reply.results:
        return why_missing(turn, question) if reply == missing_data(asking) else "no_plan"
    result = await name_records(reply.results[0], turn.data)
    # A report prints a model's title above the rows, so "Top 10" must be said here. An analysis inherits it.
    if count := cut_at(result):
        result = replace(result, notes=(*result.notes, say("cut", turn.user.locale, count=count)))
    # A report is not run again in part, so none of its defaults can be taken off.
    return replace(result, defaults=tuple(each.model_copy(update={"lift": None}) for each in result.defaults))
