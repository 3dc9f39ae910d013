"""Answers "why did margin fall last year", and "why?" after an answer."""

from typing import Any

from fidara_agents_builtin.why.question import read_why
from fidara_agents_builtin.why.tool import EXPLAIN_CHANGE, Change, subject_in
from fidara_agents_builtin.why.wording import CannotExplain, say
from fidara_core import Agent, Ask, Choice, Reply, Turn
from fidara_core.ir import Measure, Period, Plan, Step, period_words
from fidara_core.text import capitalised
from fidara_tools.offered import in_language
from fidara_tools.periods import period_unit


class Why(Agent):
    name = "why"
    capabilities = frozenset({"read"})
    route = None

    async def shortcut(self, turn: Turn) -> Reply | Ask | None:
        asked = read_why(turn.question, turn)
        if asked is None:
            return None
        change = Change(**vars(asked))
        if change.plan is None and turn.previous:
            turn.build_on_previous()
            change.plan = turn.previous.plan
        elif change.plan is None and (change.after or change.before):
            change.plan = _key_metric(turn)
        if change.plan is None:
            return _which_figure(turn)
        try:
            subject = subject_in(turn, change)
        except CannotExplain as reason:
            return Reply(say(str(reason), turn.user.locale), status="unsure")
        if change.after or change.before or subject.after or subject.series:
            return await _explain(turn, change)
        return _which_period(turn, change)

    async def run(self, turn: Turn) -> Reply | Ask:
        return await self.shortcut(turn) or Reply(say("not_understood", turn.user.locale), status="unsure")

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply:
        return await _explain(turn, Change.model_validate(state | {"after": choice.value}))


def _key_metric(turn: Turn) -> Plan | None:
    """The figure of "why was March so low"."""
    catalogue = turn.data.catalogue
    for name in catalogue.key_metrics[:1]:
        measures = [Measure(name=name, metric=name)]
        return Plan(steps=[Step(name="result", from_=catalogue.metrics[name].table, measures=measures)])
    return None


async def _explain(turn: Turn, change: Change) -> Reply:
    """Through the tool, so that the answer can be saved and shared."""
    reply: Reply = await turn.tools.call(EXPLAIN_CHANGE.name, _json(change))
    return reply


def _json(change: Change) -> dict[str, Any]:
    return change.model_dump(mode="json", exclude_defaults=True)


def _which_figure(turn: Turn) -> Reply:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    labels = [
        catalogue.metrics[name].label.lower() for name in catalogue.key_metrics if name in catalogue.metrics
    ]
    questions = in_language((f"Why did {label} change last month?" for label in labels), catalogue, locale)
    return Reply(
        say("no_figure", locale), status="unsure", suggestions=[q for q in questions if read_why(q, turn)]
    )


def _which_period(turn: Turn, change: Change) -> Ask:
    calendar, locale = turn.data.catalogue.calendar, turn.user.locale
    periods = [Period(unit=period_unit(unit, calendar), offset=-1) for unit in ("month", "quarter", "year")]
    periods.append(Period(unit=period_unit("year", calendar), to_date=True))
    labels = [period_words(each, turn.today, calendar, locale) for each in periods]
    choices = [
        Choice(capitalised(label), period.to_json()) for label, period in zip(labels, periods, strict=True)
    ]
    return Ask(say("which_period", locale), choices, _json(change))
