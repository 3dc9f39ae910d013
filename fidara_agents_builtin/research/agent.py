"""The agent: its turn only starts a job, which inquires and then writes."""

from functools import partial
from typing import Any

from fidara_agents_builtin.research.inquiry import Inquiry
from fidara_agents_builtin.research.texts import say
from fidara_agents_builtin.research.writer import write_report
from fidara_core import Agent, Reply, Switch, Turn
from fidara_tools.planning import missing_data


class Research(Agent):
    name = "research"
    capabilities = frozenset({"read", "model", "jobs"})
    route = None
    switch = Switch(
        partial(say, "switch"),
        hint=partial(say, "switch_hint"),
        placeholder=partial(say, "switch_placeholder"),
        icon="telescope",
        needs_model=True,
    )

    async def run(self, turn: Turn) -> Reply:
        if not (turn.model and turn.model.sees_data):
            return _cannot(turn)
        return await turn.jobs.start(say("started", turn.user.locale))

    async def background(self, turn: Turn, arguments: Any) -> Reply:
        if not (
            turn.model and turn.model.sees_data
        ):  # The process that took the job up may be set otherwise.
            return _cannot(turn)
        locale = turn.user.locale
        findings, gaps = await Inquiry(turn, turn.model, await turn.jobs.checkpoints()).pursue()
        if findings:
            return await write_report(turn, turn.model, findings, gaps)
        if not gaps:
            return Reply(say("no_question", locale), status="unsure")
        if all(gap.reason == "closed" for gap in gaps):
            return Reply(status="unavailable")
        if all(gap.reason in ("closed", "no_data") for gap in gaps):
            return missing_data(turn)
        reasons = " ".join(dict.fromkeys(say(gap.reason, locale) for gap in gaps))
        return Reply(say("nothing_found", locale, reasons=reasons), status="unsure")


def _cannot(turn: Turn) -> Reply:
    return Reply(say("may_not_see" if turn.model else "no_model", turn.user.locale), status="unsure")
