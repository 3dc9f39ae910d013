"""The short form: a one-step query that names no join, no group and no alias. Code turns it into a plan.

`form` is what the model writes, and `terms` reads it against the catalogue. `mending` puts right what can have
only one meaning, `stored` what the data settles, and `doubts` sets the rest against the question's words. `writer`
makes the plan's steps.
"""

from fidara_core import PlanError, Turn
from fidara_core.ir import Step
from fidara_tools.planning.short.doubts import doubts, needs_a_whole_plan
from fidara_tools.planning.short.examples import made_examples, short_example
from fidara_tools.planning.short.form import ShortQuery, short_schema
from fidara_tools.planning.short.from_plan import as_short
from fidara_tools.planning.short.likely_joins import Link, probe, with_likely_joins
from fidara_tools.planning.short.mending import mended
from fidara_tools.planning.short.stored import move_value, replace_invented
from fidara_tools.planning.short.terms import Query, read_query
from fidara_tools.planning.short.writer import write_steps

__all__ = [
    "Link",
    "Query",
    "ShortQuery",
    "as_short",
    "made_examples",
    "move_value",
    "needs_a_whole_plan",
    "probe",
    "replace_invented",
    "short_example",
    "short_schema",
    "steps_of",
    "understood",
]

DOUBTS_TOLD = 2


def understood(written: ShortQuery, turn: Turn) -> Query:
    """The query with its names looked up and its slips mended."""
    catalogue = turn.data.catalogue
    return mended(read_query(written, catalogue), turn.question, catalogue, turn.user.locale)


def steps_of(query: Query, turn: Turn) -> tuple[list[Step], list[Link]]:
    """The plan's steps, and the likely keys that they follow.

    Raises `PlanError`, worded for the query's author, if it cannot be what was asked.
    """
    catalogue = turn.data.catalogue
    if found := list(doubts(query, turn.question, catalogue, turn.user.locale)):
        raise PlanError(" ".join(found[:DOUBTS_TOLD]))
    return with_likely_joins(write_steps(query, catalogue), catalogue)
