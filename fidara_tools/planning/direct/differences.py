"""The columns that a comparison adds to a grouped step."""

from fidara_core.ir import Arg, Condition, Order
from fidara_tools.planning.direct.draft import DEFAULT_TOP, Draft
from fidara_tools.planning.direct.question import Question
from fidara_tools.planning.direct.syntax import Gap, Unreadable

COMPARISONS = ("previous", "change", "growth")
VARIANCE = "variance"


def add_earlier(draft: Draft, question: Question, figures: list[str], times: list[str]) -> None:
    """Each figure's earlier value, and its change as an amount and as a rate."""
    assert question.against
    dates = times or [each.ref for each in draft.where if each.period and each.op == "in_period"]
    if len(dates) != 1:
        raise Unreadable
    metrics = draft.meanings.catalogue.metrics
    for figure in figures:
        # A percentage changes by points.
        is_rate = figure in metrics and metrics[figure].percent
        for fn in ("previous", "change") if is_rate else COMPARISONS:
            name = f"{figure}_{fn}" if figures[1:] else fn
            draft.derived(name, fn, figure, along=dates[0], against=question.against.earlier)


def rank_movers(draft: Draft, question: Question) -> None:
    mover, top = question.mover, question.top
    assert mover and top
    by = [each.name for each in draft.derive if each.fn == mover.by]
    if len(by) != 1 or question.sort or top.desc is False:
        raise Unreadable
    draft.order = [Order(ref=by[0], desc=mover.desc)]
    if mover.all_that_did:
        draft.where.append(Condition(ref=by[0], op="gt" if mover.desc else "lt", args=[Arg(value=0)]))
    draft.limit = top.count or (None if mover.all_that_did else DEFAULT_TOP)


def add_gap(draft: Draft, gap: Gap, figures: list[str]) -> None:
    if len(figures) != 2:
        raise Unreadable
    variance = draft.derived(VARIANCE, "subtract", *figures)
    draft.derived("attainment", "ratio", *figures)
    if gap.op:
        draft.where.append(Condition(ref=variance, op=gap.op, args=[Arg(value=0)]))
