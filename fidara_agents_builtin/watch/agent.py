"""The agent. A message only ever gives a card, which the user confirms; its timers do the rest."""

import asyncio
import re
from dataclasses import replace
from typing import Any

from fidara_agents_builtin.watch.alerts import is_list
from fidara_agents_builtin.watch.asking import asking
from fidara_agents_builtin.watch.mail.sending import LETTER_KEY, Letter, MailServer, post
from fidara_agents_builtin.watch.reading.by_model import ask_model
from fidara_agents_builtin.watch.reading.wishes import Wish, read_wish
from fidara_agents_builtin.watch.running import Run
from fidara_agents_builtin.watch.schedule import AGENT, Schedule
from fidara_agents_builtin.watch.wording import say
from fidara_core import Agent, Ask, Choice, Done, Due, Recipe, Reply, Turn
from fidara_core.ir import Plan
from fidara_core.text import fold, plural, singular
from fidara_tools.planning import Builder, answer, is_plain_question, read_question, run_choice, run_plan

LATELY = "in the last 30 days"


class Watch(Agent):
    name = AGENT
    capabilities = frozenset({"read", "model", "jobs"})
    route = (
        "Asks to be sent an answer again and again (by email, every Monday), to be alerted in future when "
        "something happens, or to stop that. Not a question about daily, weekly or monthly figures."
    )

    def __init__(self) -> None:
        self._mail_server = MailServer()

    def recognises(self, message: str, locale: str) -> bool:
        return read_wish(message, locale) is not None

    async def fits(self, turn: Turn) -> bool | None:
        return False if is_plain_question(turn.question, turn.data.catalogue) else None

    async def run(self, turn: Turn) -> Reply | Ask:
        locale = turn.user.locale
        if not await turn.timers.available():
            return Reply(say("not_available", locale), status="unsure")
        last_id = await turn.last_replayable()
        last = await turn.recipe(last_id) if last_id else None
        wish = read_wish(turn.question, locale)
        if turn.model and not (wish and wish.whole):
            wish = await ask_model(turn.model, turn.question, last.question if last else None, locale) or wish
        wish = wish or Wish(kind="schedule", whole=False)
        if wish.kind == "manage":
            return Reply(say("your_schedules", locale), card={"kind": "schedules"})
        if wish.kind == "for_others":
            return Reply(say("only_to_you", locale), status="unsure")
        shown = await turn.last_card() or {}
        if shown.get("kind") == "dashboard" and wish.kind == "schedule" and not wish.question:
            return Reply(_invitation(wish, locale), card=_card(wish) | {"dashboard_id": shown["id"]})
        if wish.question and not (last and _means(wish, last)):
            return _with_card(turn, wish, await _answer(turn, wish))
        if last_id is None:
            return Reply(say("nothing_to_watch", locale), status="unsure")
        return Reply(_invitation(wish, locale), card=_card(wish) | {"message_id": last_id, "title": None})

    async def resume(self, turn: Turn, state: dict[str, Any], choice: Choice) -> Reply | Ask:
        return _with_card(turn, Wish.model_validate(state["wish"]), await run_choice(turn, choice))

    async def on_time(self, turn: Turn, due: Due) -> Done:
        if due.timer.key.startswith(LETTER_KEY):
            return await post(turn, due, Letter.model_validate(due.timer.value), self._mail_server)
        return await Run(turn, due, Schedule.model_validate(due.timer.value)).done()


def _means(wish: Wish, last: Recipe) -> bool:
    """After "revenue last month", an alert on "revenue" is on that answer, and not on all revenue ever."""
    named, asked = (
        [singular(word) for word in re.findall(r"\w+", fold(text)) if word not in ("the", "our")]
        for text in (wish.question or "", last.question)
    )
    return set(named) <= set(asked) if wish.kind == "alert" else named == asked


async def _answer(turn: Turn, wish: Wish) -> Reply | Ask:
    """The message holds a question of its own. It is answered first, so that the user sees what will be sent."""
    question, locale = wish.question or "", turn.user.locale
    every_record = wish.when == "new_rows" and " " not in question
    if every_record:
        question = f"list {plural(singular(question))}"
    if plan := await _read(turn, question):
        reply = await run_plan(turn, plan)
        # A table that is too long to watch whole is watched at its latest end.
        if (
            every_record
            and not is_list(reply.results)
            and (plan := await _read(turn, f"{question} {LATELY}"))
        ):
            return await run_plan(turn, plan)
        return reply
    if turn.model is None:
        return Reply(say("question_first", locale), status="unsure")
    part = asking(turn, question)
    return await answer(part, turn.model, Builder(part, turn.model))


async def _read(turn: Turn, question: str) -> Plan | None:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    return await asyncio.to_thread(read_question, question, catalogue, today=turn.today, locale=locale)


def _with_card(turn: Turn, wish: Wish, outcome: Reply | Ask) -> Reply | Ask:
    if isinstance(outcome, Ask):
        return replace(outcome, state=outcome.state | {"wish": wish.model_dump(mode="json")})
    if outcome.status != "success" or not outcome.results:
        return outcome
    note = f"{outcome.note} {_invitation(wish, turn.user.locale)}".strip()
    return replace(outcome, note=note, card=_card(wish))


def _invitation(wish: Wish, locale: str) -> str:
    return say(f"confirm_{wish.kind}" if wish.whole else "choose_below", locale)


def _card(wish: Wish) -> dict[str, Any]:
    """A request for `POST /schedules`. With no `message_id`, it is about the answer that carries it."""
    usual = "0 8 * * 1" if wish.kind == "schedule" else "0 * * * *"
    fields = wish.model_dump(mode="json", include={"timezone", "when"})
    title = wish.question and wish.question[:200]
    return {"kind": wish.kind, "message_id": None, "title": title, "cron": wish.cron or usual, **fields}
