"""Whether a message leans on the last answer, or stands by itself."""

import asyncio
from dataclasses import replace

from fidara_core import Reply, Turn
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct import read_question
from fidara_tools.planning.direct.doubts import builds_up
from fidara_tools.planning.direct.periods import during
from fidara_tools.planning.direct.phrases import figure
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.sentence_parts import says_when
from fidara_tools.planning.direct.syntax import Unreadable
from fidara_tools.planning.wording import say


async def leans_on_earlier(turn: Turn) -> bool:
    """Whether a message may be about the last answer although it reads as a whole question: "list their cities"."""
    if turn.previous is None:
        return False
    catalogue, locale, earlier = turn.data.catalogue, turn.user.locale, turn.previous.plan
    try:
        message = await asyncio.to_thread(Message, turn.question, catalogue, locale)
    except Unreadable:
        return False
    start, opening = past_opening(message)
    cues = opening | {kind for kind, _ in message.means("cue", start)} & {"only", "without"}
    compares = message.text.past("versus", start)
    if (
        compares
        or points_back(message, 0)
        or cues & {"about", "only", "without"}
        or names_no_figure(message, start)
    ):
        return True
    if earlier.steps[-1].measures and _ranks_by_no_figure(message):
        return True
    if not earlier.conditions():
        return False
    if not turn.model:
        return _is_a_figure_of_the_same_rows(message, start, earlier)
    # "What is the average price" may be of the products that were just listed. A model can tell.
    plan = await asyncio.to_thread(read_question, turn.question, catalogue, today=turn.today, locale=locale)
    last = plan.steps[-1] if plan and not plan.conditions() else None
    return bool(last and not last.group and (last.from_ == earlier.steps[-1].from_ or _is_bare(message)))


def _is_bare(message: Message) -> bool:
    """ "How many customers" and "list the invoices" do not say that they mean all, as "…do we have" does."""
    text, places = message.text, range(message.length)
    general = any(
        message.past(part, at) for at in places for part in ("everything", "all", "all_time", "ours")
    )
    return not general and not any(text.past("we", at) for at in places)


def past_opening(message: Message) -> tuple[int, set[str]]:
    """Where the message starts after words such as "ok, now", and what kinds of cue those were."""
    at, kinds = 0, set()
    while True:
        cues = [(end, kind) for kind, end in message.means("cue", at) if kind in ("next", "fresh", "about")]
        if cues and not any(message.text.periods.relative(at)):
            at, kind = max(cues)
            kinds.add(kind)
        elif at and not message.word(at).isalnum() and at < message.length and message.word(at):
            at += 1
        else:
            return at, kinds


def points_back(message: Message, start: int) -> bool:
    """In "customers and their cities" the pronoun has its noun, but in "list their cities" it has none."""
    for at in range(start, message.length):
        if message.past("pointer", at):
            return True
        if any(name.of_kind("record") for name, _ in message.text.names(at)):
            return False
    return False


def names_no_figure(message: Message, start: int) -> bool:
    """ "2025 vs 2024" and "on invoices from 2024" say nothing of what to work out, so the last answer does."""
    text, places = message.text, range(start, message.length)
    names = [name for at in places for name, _ in text.names(at)]
    if any(message.length in text.maybe("ending", end) for end in message.past("worth", start)):
        return True  # "Total value?"
    parts = ("count", "aggregate", "figure_verb", "opener", "top")
    if any(text.past(part, at) for part in parts for at in places):
        return False
    if any(name.of_kind("metric") for name in names):
        # "In units" is no question, though "units" is.
        return any(end == message.length for at in text.past("belongs", start) for _, end in text.names(at))
    compares = any(text.past("versus", at) for at in places)
    return bool(text.past("belongs", start)) or (compares and not any(n.of_kind("record") for n in names))


def may_be_about_it(message: Message, start: int) -> bool:
    """Whether it may be about the last answer's record, although it reads as a question by itself.

    "Any open orders?" and "how many in stock?" may, but "how many customers do we have?" may not.
    """
    text, places = message.text, range(start, message.length)
    has_pronoun = any(message.past(part, at) for at in places for part in ("pronoun", "any_of_it"))
    if has_pronoun or message.past("any_for_it", start):
        return True
    names = [name for at in places for name, _ in text.names(at)]
    is_general = any(message.past(part, at) for at in places for part in ("everything", "total", "ours"))
    return not (is_general or says_when(text) or any(name.of_kind("record") for name in names))


def _ranks_by_no_figure(message: Message) -> bool:
    """ "Which month was worst?" is about the last answer's figure and period sooner than the key metric."""
    text, places = message.text, range(message.length)
    has_figure = any(name.of_kind("metric") for at in places for name, _ in text.names(at))
    ranks = any(text.past("does_best", at) for at in places)
    return ranks and not has_figure and not any(any(during(text, at)) for at in places)


def _is_a_figure_of_the_same_rows(message: Message, start: int, earlier: Plan) -> bool:
    """After one category's revenue, a bare "average order value" is not that of all orders."""
    text, table = message.text, earlier.steps[-1].from_
    owner = text.lexicon.routes.owner(table)
    return any(
        is_figure(item)
        and message.length in text.maybe("ending", end)
        and any(term.table in (table, owner and owner.target) for term in item.name.terms)
        for item, end in figure(text, start)
        if not text.past("opener", start) and text.word(start) != "how"
    )


def noted_as_new(turn: Turn, reply: Reply) -> Reply:
    """ "Who paid the most?" may have been meant for the last answer's quarter, so its answer says that it is not."""
    if turn.previous is None or len(reply.results) != 1:
        return reply
    before, plan, catalogue = turn.previous.plan, reply.results[0].plan, turn.data.catalogue
    locale = turn.user.locale
    metrics = [catalogue.metrics[each.metric] for each in plan.steps[-1].measures if each.metric]
    lost_period = has_period(before) and any(builds_up(each, catalogue) for each in metrics)
    shared = {step.from_ for step in before.steps} & {step.from_ for step in plan.steps}
    lost_filter = shared and _narrowing(before, catalogue) - _narrowing(plan, catalogue)
    lost_all = (
        (before.conditions() or _narrowing(before, catalogue))
        and not plan.conditions()
        and _is_bare(Message(turn.question, catalogue, locale))
    )
    if has_period(plan) or not (lost_period or lost_filter or lost_all):
        return reply
    return replace(reply, note=" ".join([reply.note, say("asked_afresh", locale)]).strip())


def has_period(plan: Plan) -> bool:
    """A ranking of months leaves out the running one by itself, which is no period that the user asked for."""
    return any(each.period and each.op != "lt" for each in plan.conditions())


def _narrowing(plan: Plan, catalogue: Catalogue) -> set[str]:
    """The columns by which a plan picks its rows, those of its metrics too. A rank or a figure has no table."""
    metrics = [catalogue.metrics.get(each.metric or "") for each in plan.steps[-1].measures]
    tests = [each for each in plan.conditions() if "." in each.ref and each.op != "not_null"]
    tests += [each for metric in metrics if metric for each in metric.where]
    return {each.ref.rpartition(".")[2] for each in tests}
