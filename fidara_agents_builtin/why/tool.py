"""The tool behind the question, the "Why?" of a figure, and research."""

from itertools import pairwise

from pydantic import BaseModel, Field

from fidara_agents_builtin.why.analysis import analyse
from fidara_agents_builtin.why.periods import sides_of, with_years
from fidara_agents_builtin.why.question import Direction, read_why
from fidara_agents_builtin.why.subject import Subject, period_of_cell, subject_of
from fidara_agents_builtin.why.wording import CannotExplain, say
from fidara_core import Context, Reply, Result, Tool, as_number
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Period, Plan, period_bounds


class Change(BaseModel):
    """A figure and the periods to compare: in words, or as a plan."""

    question: str = Field("", description='Such as "why did revenue fall last quarter".')
    plan: Plan | None = Field(
        None, description="In place of a question: a one-step plan that gives the figure."
    )
    column: str | None = Field(None, description="The figure, where the plan gives several.")
    row: dict[str, Arg] = Field({}, description="The keys of one of the plan's groups, by column name.")
    after: Period | None = Field(None, description="The later period, in place of the plan's.")
    before: Period | None = Field(None, description="The earlier period, if not the one just before.")
    year_before: bool = Field(False, description="Compare with the same period a year earlier.")
    direction: Direction = Field("either", description="Which way the figure is thought to have moved.")
    search_note: bool = Field(True, description="Note the dimensions that were tried, and the queries used.")


async def explain_change(context: Context, change: Change) -> Reply:
    try:
        if change.plan is None:
            asked = read_why(change.question, context)
            if not (asked and asked.plan):
                raise CannotExplain("not_understood")
            change = Change(**vars(asked), search_note=change.search_note)
        return await _explain(context, change)
    except CannotExplain as reason:
        return Reply(say(str(reason), context.user.locale), status="unsure")


def subject_in(context: Context, change: Change) -> Subject:
    assert change.plan
    columns = context.data.check(change.plan).columns
    return subject_of(change.plan, columns, context.data.catalogue, change.column, change.row)


async def _explain(context: Context, change: Change) -> Reply:
    subject, today, calendar = subject_in(context, change), context.today, context.data.catalogue.calendar
    after, before, used = change.after or subject.after, change.before or subject.before, 0
    if after is None and before and before.unit and before.offset == -1:  # "Lower than last year"
        after = before.model_copy(update={"offset": 0})
    if after is None and subject.series:
        after, used = await _period_in_series(context, change, subject), 1
    if after is None:
        raise CannotExplain("no_period")
    direction = change.direction
    if change.before:
        after, before = with_years(after, change.before, today, calendar)
    if before:
        named_first = after
        before, after = sorted(
            [before, after], key=lambda each: str(period_bounds(each, today, calendar).start)
        )
        if change.before and after != named_first:  # "Higher in March than in April" claims no rise.
            direction = "either"
        if period_bounds(before, today, calendar) == period_bounds(after, today, calendar):
            before = None
    sides = sides_of(after, before, change.year_before or subject.year_before, today, calendar)
    return await analyse(context, subject, sides, direction, used, search_note=change.search_note)


async def _period_in_series(context: Context, change: Change, subject: Subject) -> Period:
    """The largest move in the direction that was named, or else the latest whole period."""
    assert change.plan and subject.series
    ref = subject.series.ref or ""
    dated = [each for each in change.plan.steps[0].where if each.ref == subject.date]
    result = await context.data.run(subject.plan([], dated, group=[ref]))
    key = next(each for each in result.columns if each.ref == ref)
    figure = next(each for each in result.columns if each.name == subject.column.name)
    begun = sorted(
        (str(cell), cell, float(as_number(value) or 0))
        for cell, value in zip(result.cells(key), result.cells(figure), strict=True)
        if cell is not None and str(cell) <= str(context.today)
    )
    points = [each for each in begun if each[0][:10] not in key.partial]
    # With no filter, what is not running was cut by the data's own ends. Those may be the only two periods there are.
    if len(points) < 2 and not dated:
        calendar = context.data.catalogue.calendar
        ends = (period_bounds(period_of_cell(each[1], key), context.today, calendar).end for each in begun)
        points = [each for each, end in zip(begun, ends, strict=True) if end and end <= context.today]
    if not points:
        raise CannotExplain("no_rows")
    sign = {"up": 1, "down": -1, "either": 0}[change.direction]
    moves = [(sign * (later[2] - earlier[2]), later[0], later[1]) for earlier, later in pairwise(points)]
    largest = max((each for each in moves if each[0] > 0), default=None)
    return period_of_cell(largest[2] if largest else points[-1][1], key)


def _explains(result: Result, catalogue: Catalogue) -> bool:
    try:
        subject = subject_of(result.plan, result.columns, catalogue)
    except CannotExplain:
        return False
    return bool(subject.after or subject.series)


EXPLAIN_CHANGE = Tool(
    "explain_change",
    "Find what drove a figure's change from one period to another. The parts add up to the change exactly.",
    explain_change,
    frozenset({"read"}),
    agent=True,
    explains=_explains,
)
