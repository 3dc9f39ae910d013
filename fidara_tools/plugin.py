"""The built-in tools, as a plug-in like any other."""

import asyncio

from pydantic import BaseModel, Field

from fidara_core import Command, Context, Http, PlanError, Result, Section, Tool, hookimpl
from fidara_core.ir import Outline
from fidara_tools.chips.tools import TOOLS as CHIPS
from fidara_tools.evaluation import COMMAND as EVALUATION
from fidara_tools.export.tools import TOOLS as EXPORTS
from fidara_tools.forecasts.tools import TOOLS as FORECASTS
from fidara_tools.from_sql.tools import TOOLS as FROM_SQL
from fidara_tools.funnels.tools import TOOLS as FUNNELS
from fidara_tools.offered import in_language
from fidara_tools.outside.tools import TOOLS as OUTSIDE
from fidara_tools.suggestions import follow_ups, starter_questions
from fidara_tools.suggestions.completion import completions
from fidara_tools.usage.tools import USAGE, UsageSettings


class Questions(BaseModel):
    questions: list[str]


class AnswerId(BaseModel):
    message_id: str


class Typed(BaseModel):
    q: str = Field("", description="What has been typed so far.")
    after: str = Field("", description="The chat's latest answer, so that follow-ups to it are offered too.")


async def starters(context: Context, typed: Typed) -> Questions:
    if typed.q.strip():
        return Questions(questions=await completions(context, typed.q, typed.after))
    questions = await asyncio.to_thread(starter_questions, context.data.catalogue, context.today)
    return Questions(questions=in_language(questions, context.data.catalogue, context.user.locale))


async def next_questions(context: Context, which: AnswerId) -> Questions:
    results = (await context.answer(which.message_id)).results
    try:
        planned = results and _names(context.data.check(results[0].plan))
    except PlanError:  # It reads a file.
        return Questions(questions=[])
    # A funnel or a forecast is more than its plan, which would lead to questions about something else.
    if not results or planned != _names(results[0]):
        return Questions(questions=[])
    questions = await asyncio.to_thread(follow_ups, results[0].plan, context.data.catalogue, context.today)
    return Questions(questions=in_language(questions, context.data.catalogue, context.user.locale))


def _names(table: Outline | Result) -> list[str]:
    return [column.name for column in table.columns]


SUGGESTIONS = (
    Tool(
        "starter_questions",
        "Questions to begin with, or that complete `q`, from this user's own catalogue.",
        starters,
        frozenset({"read"}),
        http=Http("GET", "/suggestions"),
    ),
    Tool(
        "follow_ups",
        "Questions that could follow an answer.",
        next_questions,
        frozenset({"read"}),
        http=Http("GET", "/messages/{message_id}/follow-ups"),
    ),
)


@hookimpl
def fidara_settings() -> type[Section]:
    return UsageSettings


@hookimpl
def fidara_tools() -> list[Tool | Command]:
    return [*SUGGESTIONS, *CHIPS, *EXPORTS, *FROM_SQL, *FUNNELS, *FORECASTS, *OUTSIDE, USAGE, EVALUATION]
