"""Takes a message only where the whole of it is small talk or a question about the chat itself."""

import asyncio
from dataclasses import replace

from fidara_agents_builtin.help.definitions import definition, labelled, with_points
from fidara_agents_builtin.help.glossary import Entry, look_up
from fidara_agents_builtin.help.health import USUAL_PERIOD, health, key_metrics
from fidara_agents_builtin.help.intents import Intent, intents_of
from fidara_agents_builtin.help.wording import say
from fidara_agents_builtin.help.working import working
from fidara_core import Agent, Reply, Turn
from fidara_core.catalogue import Filter
from fidara_core.text import many
from fidara_tools.planning import names_restricted, read_period
from fidara_tools.suggestions import nearest_questions, starter_questions

MOST_DEFINITIONS = 4
HOW_ARE_WE_DOING = "How are we doing?"


class Help(Agent):
    name = "help"
    # It never calls the model. It only leaves to one what it cannot answer.
    capabilities = frozenset({"read", "model"})
    route = None

    async def shortcut(self, turn: Turn) -> Reply | None:
        intents = list(intents_of(turn.question))
        # An admin's verified answer to the same words comes first.
        if not intents or await turn.plans.find():
            return None
        for intent in intents:
            if reply := await _reply(turn, intent):
                return reply
        return None

    async def run(self, turn: Turn) -> Reply:
        return await self.shortcut(turn) or await _overview(turn)


async def _reply(turn: Turn, intent: Intent) -> Reply | None:
    locale = turn.user.locale
    match intent.name:
        case "thanks" | "goodbye" | "limits":
            return Reply(say(intent.name, locale))
        case "greeting":
            return Reply(say("greeting", locale), suggestions=await _starters(turn))
        case "overview":
            return await _overview(turn)
        case "working" if turn.previous:
            return await working(turn, turn.previous)
        case "working":
            return None if turn.model else Reply(say("nothing_to_explain", locale), status="unsure")
        case "health" | "own_health":
            return await _health(turn, intent)
    return await _meaning(turn, intent)


async def _starters(turn: Turn) -> list[str]:
    catalogue = turn.data.catalogue
    questions = await asyncio.to_thread(starter_questions, catalogue, turn.today)
    return [HOW_ARE_WE_DOING, *questions[:-1]] if key_metrics(catalogue) else questions


async def _overview(turn: Turn) -> Reply:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    # A long list is cut short, so those that someone has described come first.
    measured = {metric.table for metric in catalogue.metrics.values()}
    tables = sorted(
        catalogue.tables.values(),
        key=lambda table: (
            table.name not in measured,
            not (table.filters or table.synonyms or table.description),
        ),
    )
    filters = [
        say("of_table", locale, label=each.label, rows=many(table.label, locale))
        for table in tables
        for each in table.filters.values()
    ]
    lines = [
        labelled("figures", [each.label for each in catalogue.metrics.values()], locale),
        labelled("records", [many(table.label, locale) for table in tables], locale),
        labelled("filters", filters, locale),
    ]
    text = with_points(say("overview", locale), lines)
    return Reply(f"{text}\n\n{say('ways_to_ask', locale)}", suggestions=await _starters(turn))


async def _health(turn: Turn, intent: Intent) -> Reply | None:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    period = read_period(intent.about, catalogue, locale) if intent.about else USUAL_PERIOD
    if period is None:
        return None
    reply = await health(turn, period)
    if reply is None:
        return (
            None
            if turn.model
            else Reply(say("no_metrics", locale), status="unsure", suggestions=await _starters(turn))
        )
    if intent.name == "health" or any(result.access_notes for result in reply.results):
        return reply
    # The figures of someone who sees everything are the company's, and not their own.
    return None if turn.model else replace(reply, text=f"{say('not_own', locale)} {reply.text}")


async def _meaning(turn: Turn, intent: Intent) -> Reply | None:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    entries = await asyncio.to_thread(_entries, turn, intent)
    if entries:
        texts = await asyncio.to_thread(
            lambda: [definition(each, turn) for each in entries[:MOST_DEFINITIONS]]
        )
        thing, table = entries[0].thing, entries[0].table
        topic = f"{thing.label} {many(table.label, 'en')}" if isinstance(thing, Filter) else thing.label
        questions = await asyncio.to_thread(nearest_questions, topic, catalogue, turn.today)
        return Reply("\n\n".join(texts), suggestions=questions)
    if intent.name != "meaning" or turn.model or names_restricted(turn.question, catalogue):
        return None
    questions = await asyncio.to_thread(nearest_questions, intent.about, catalogue, turn.today)
    text = say("undefined", locale, words=intent.about)
    return Reply(text, status="unsure", suggestions=[*questions, "What can I ask?"])


def _entries(turn: Turn, intent: Intent) -> list[Entry]:
    """Those that the words name, whole or as "a and b". A difference needs two."""
    catalogue = turn.data.catalogue
    if intent.name != "difference" and (whole := look_up(intent.about, catalogue)):
        return whole
    sides = [look_up(side, catalogue) for side in intent.about.split(" and ")]
    return [entry for side in sides for entry in side] if len(sides) > 1 and all(sides) else []
