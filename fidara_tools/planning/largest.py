"""Answers a question that has more groups than one fetch may bring: with the largest, and the totals of all."""

from dataclasses import replace

from fidara_core import Result, TooManyRows, Turn
from fidara_core.ir import Arg, Measure, Order, Plan, Step
from fidara_tools.planning.wording import say

MOST_GROUPS = 1000


async def run_or_largest(turn: Turn, plan: Plan) -> list[Result]:
    """The database works out every figure from all the rows. Only the list of groups is cut."""
    try:
        return [await turn.data.run(plan)]
    except TooManyRows as error:
        *earlier, last = plan.steps
        figures = [column for column in turn.data.check(plan).columns if column.role == "measure"]
        if not (last.group and figures) or last.limit is not None or last.offset or error.limit < 3:
            raise
        most, count = error.limit, min(MOST_GROUPS, error.limit - 2)
    order = last.order or [Order(ref=figures[0].ref, desc=True)]
    first = last.model_copy(update={"order": order, "limit": count})
    shown = await turn.data.run(plan.model_copy(update={"steps": [*earlier, first]}))
    ranked_by = next((each.label for each in figures if order[0].desc and each.ref == order[0].ref), None)
    sentence = "only_largest_groups" if ranked_by else "only_first_groups"
    note = say(sentence, turn.user.locale, most=most, count=count, figure=ranked_by)
    results = [replace(shown, notes=(note, *shown.notes))]
    totals = [
        Measure(name=f"{each.name} in all", fn="sum", args=[Arg(ref=each.name)], label=each.label)
        for each in figures
        if each.additive
    ]
    if totals:
        of_all = Step(name=f"{last.name} in all", from_=last.name, measures=totals)
        results.append(await turn.data.run(plan.model_copy(update={"steps": [*plan.steps, of_all]})))
    return results
