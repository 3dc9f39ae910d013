"""Takes a message only where the whole of it is small talk or a question about the chat itself."""

import asyncio
import re
from dataclasses import replace
from functools import partial

from fidara_agents_builtin.help.definitions import definition, labelled, with_points
from fidara_agents_builtin.help.glossary import Entry, look_up
from fidara_agents_builtin.help.health import health, key_metrics, read_checkup
from fidara_agents_builtin.help.intents import Intent, intents_of
from fidara_agents_builtin.help.wording import say
from fidara_agents_builtin.help.working import working
from fidara_core import Agent, Reply, Turn
from fidara_core.catalogue import Filter
from fidara_core.text import many
from fidara_tools.offered import in_english, in_language
from fidara_tools.planning import names_restricted, read_question, talk_in_english
from fidara_tools.suggestions import nearest_questions, starter_questions

MOST_DEFINITIONS = 4
LONGEST_TERM = 4
MAY_MEAN_A_FILE = ("overview", "working", "perhaps_meaning", "contents")
POINTERS = ("that", "this", "it")
HOW_ARE_WE_DOING = "How are we doing?"


class Help(Agent):
    name = "help"
    # It never calls the model. It only leaves to one what it cannot answer.
    capabilities = frozenset({"read", "model", "files"})
    route = None

    async def shortcut(self, turn: Turn) -> Reply | None:
        offered = in_english(turn.question, turn.data.catalogue, turn.user.locale)
        intents = list(intents_of(talk_in_english(offered, turn.user.locale)))
        if intents and not turn.previous and await turn.files.in_chat():
            intents = [each for each in intents if each.name not in MAY_MEAN_A_FILE]
        if not intents or await _is_about_data(turn, intents[0]):
            return None
        for intent in intents:
            if reply := await _reply(turn, intent):
                return _worded(reply, turn)
        if intents[0].name == "working" and not turn.model:
            return Reply(say("nothing_to_explain", turn.user.locale), status="unsure")
        return None

    async def run(self, turn: Turn) -> Reply:
        return await self.shortcut(turn) or _worded(await _overview(turn), turn)


def _worded(reply: Reply, turn: Turn) -> Reply:
    return replace(reply, suggestions=in_language(reply.suggestions, turn.data.catalogue, turn.user.locale))


async def _is_about_data(turn: Turn, intent: Intent) -> bool:
    """An admin's verified question comes first. So does "list the reports", in an app that has such a table."""
    if await turn.plans.find():
        return True
    read = partial(
        read_question, turn.question, turn.data.catalogue, today=turn.today, locale=turn.user.locale
    )
    return intent.name != "meaning" and await asyncio.to_thread(read) is not None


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
        case "contents" if turn.previous and intent.about in POINTERS:
            return await working(turn, turn.previous)
        case "working":
            return None
        case "health":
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
    checkup = await asyncio.to_thread(read_checkup, intent.about, catalogue, locale)
    if checkup is None:
        return None
    reply = await health(turn, checkup)
    if reply is None:
        return (
            None
            if turn.model
            else Reply(say("no_metrics", locale), status="unsure", suggestions=await _starters(turn))
        )
    is_personal = re.search(r"\b(i|my)\b", turn.question, re.IGNORECASE)
    if not is_personal or any(result.access_notes for result in reply.results):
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
    is_term = intent.name == "meaning" and 0 < len(intent.about.split()) <= LONGEST_TERM
    if not is_term or turn.model or names_restricted(turn.question, catalogue):
        return None
    typed = re.search(re.escape(intent.about), turn.question, re.IGNORECASE)
    questions = await asyncio.to_thread(nearest_questions, intent.about, catalogue, turn.today)
    text = say("undefined", locale, words=typed[0] if typed else intent.about)
    return Reply(text, status="unsure", suggestions=[*questions, "What can I ask?"])


def _entries(turn: Turn, intent: Intent) -> list[Entry]:
    """Those that the words name, whole or as "a and b". A difference needs two."""
    catalogue = turn.data.catalogue
    if intent.name != "difference" and (whole := look_up(intent.about, catalogue)):
        return whole
    sides = [look_up(side, catalogue) for side in intent.about.split(" and ")]
    return [entry for side in sides for entry in side] if len(sides) > 1 and all(sides) else []
