"""The built-in tools, as a plug-in like any other."""

import asyncio

from pydantic import BaseModel

from fidara_core import Command, Context, Http, PlanError, Result, Tool, hookimpl
from fidara_core.ir import Outline
from fidara_tools.evaluation import COMMAND as EVALUATION
from fidara_tools.export.tools import TOOLS as EXPORTS
from fidara_tools.forecasts.tools import TOOLS as FORECASTS
from fidara_tools.from_sql.tools import TOOLS as FROM_SQL
from fidara_tools.funnels.tools import TOOLS as FUNNELS
from fidara_tools.outside.tools import TOOLS as OUTSIDE
from fidara_tools.suggestions import follow_ups, starter_questions


class Questions(BaseModel):
    questions: list[str]


class AnswerId(BaseModel):
    message_id: str


async def starters(context: Context) -> Questions:
    return Questions(
        questions=await asyncio.to_thread(starter_questions, context.data.catalogue, context.today)
    )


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
    return Questions(questions=questions)


def _names(table: Outline | Result) -> list[str]:
    return [column.name for column in table.columns]


SUGGESTIONS = (
    Tool(
        "starter_questions",
        "Questions to begin with, from this user's own catalogue.",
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
def fidara_tools() -> list[Tool | Command]:
    return [*SUGGESTIONS, *EXPORTS, *FROM_SQL, *FUNNELS, *FORECASTS, *OUTSIDE, EVALUATION]
