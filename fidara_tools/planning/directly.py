"""Answers a question with no model: reads it, finds its names in the data, and mends slips of spelling."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import lru_cache
from itertools import islice, product

from fidara_core import Ask, Choice, NoMatch, PlanError, QueryFailed, Reply, SeveralMatches, Turn
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan
from fidara_tools.planning.cards import rest_of_card
from fidara_tools.planning.direct.asides import without_asides
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.periods import with_years
from fidara_tools.planning.direct.readings import Reading, readings_of
from fidara_tools.planning.direct.rewording import rewordings
from fidara_tools.planning.direct.spelling import corrected, corrections
from fidara_tools.planning.direct.syntax import Ambiguous, Name, Unreadable
from fidara_tools.planning.direct.text import Span, Text
from fidara_tools.planning.direct.typed_names import Home, covers
from fidara_tools.planning.finding import Finder, Fits
from fidara_tools.planning.restricted import names_restricted
from fidara_tools.planning.rounds import MOST_OPTIONS, run_plan
from fidara_tools.planning.validity import is_valid
from fidara_tools.planning.wording import say

REMEMBERED_QUESTIONS = 256
MOST_PLACINGS = 12

Options = dict[str, Plan]
"""The plans that a question can mean, each under the label by which the user would choose it."""


async def answer_directly(turn: Turn) -> Reply | Ask | None:
    """The direct planner's answer to the turn's question, or None if it is one for a model.

    Unlike `read_question`, it looks typed names up in the data, corrects slips of spelling, and asks where a
    word has two meanings. Pass the choice of such an ask to `run_choice`.
    """
    try:
        looked_up: Fits = {}
        return (
            await _answer_in_any_wording(turn, turn.question, looked_up)
            or await _answer_corrected(turn, looked_up)
            or await _answer_without_asides(turn, looked_up)
        )
    except (Unreadable, Ambiguous, PlanError):
        return None
    except (NoMatch, QueryFailed):
        # An ordinary word may have been taken for a name; a model can tell.
        if turn.model:
            return None
        raise


def _text(turn: Turn, question: str) -> Text:
    return Text(question, lexicon_of(turn.data.catalogue), turn.user.locale)


async def _answer_in_any_wording(turn: Turn, question: str, looked_up: Fits) -> Reply | Ask | None:
    missed = None
    try:
        if outcome := await _answer(turn, question, looked_up):
            return outcome
    except NoMatch as error:
        missed = error
    for wording in await asyncio.to_thread(lambda: rewordings(_text(turn, question))):
        # What was taken for a name may have been a short form, as in "top 3 accts".
        missed = missed if missed and missed.typed in wording else None
        try:
            if outcome := await _answer(turn, wording, looked_up):
                return outcome
        except NoMatch as error:
            missed = missed or error
    if missed:
        raise missed
    return None


async def _answer_corrected(turn: Turn, looked_up: Fits) -> Reply | Ask | None:
    text = _text(turn, turn.question)
    words = await asyncio.to_thread(corrections, text)
    if not words or names_restricted(turn.question, turn.data.catalogue):
        return None
    slips = [(text.tokens[at].typed, word) for at, word in words.items()]
    said = [say("read_as", turn.user.locale, typed=typed, word=word) for typed, word in slips]
    return _saying(said, await _answer_in_any_wording(turn, corrected(text, words), looked_up))


async def _answer_without_asides(turn: Turn, looked_up: Fits) -> Reply | Ask | None:
    """A model can tell what the other sentences add, so this is only for want of one."""
    question = None if turn.model else await asyncio.to_thread(without_asides, _text(turn, turn.question))
    if not question:
        return None
    said = say("read_only", turn.user.locale, question=question)
    return _saying([said], await _answer_in_any_wording(turn, question, looked_up))


def _saying(said: list[str], outcome: Reply | Ask | None) -> Reply | Ask | None:
    if isinstance(outcome, Ask):
        return replace(outcome, question=" ".join([*said, outcome.question]))
    return outcome and replace(outcome, note=" ".join([*said, outcome.note]).strip())


async def _answer(turn: Turn, question: str, looked_up: Fits) -> Reply | Ask | None:
    catalogue, locale = turn.data.catalogue, turn.user.locale
    question, readings = await asyncio.to_thread(_read, question, catalogue, locale, turn.today)
    options = {_label(turn, each): each.plan for each in readings}
    if readings and not readings[0].guessed:
        with suppress(NoMatch):  # In "Acme products", Acme may be no product but their supplier.
            return await _offer(turn, options)
    # A guess at a name's column stands if the name is there as typed. That spares a look in all the others.
    elif len(readings) == 1:
        with suppress(NoMatch, SeveralMatches):
            if not (reply := await run_plan(turn, readings[0].plan)).results[0].matches:
                return reply
    finder = Finder(turn.data, _text(turn, question), looked_up)
    missed = None
    for spans in await asyncio.to_thread(covers, finder.text):
        found = [await finder.homes_of(span) for span in spans]
        if all(found):
            return await _offer(turn, await asyncio.to_thread(_placed, turn, finder.text, spans, found))
        missed = missed or finder.missed(spans)
    if options or not missed or names_restricted(question, turn.data.catalogue):
        return await _offer(turn, options)
    # A code such as "SO-1042" may be that of any kind of record.
    if turn.model or not re.fullmatch(r"\S*\d\S*", missed.typed):
        raise missed
    text = say("no_such_code", turn.user.locale, typed=missed.typed)
    return Reply(text, status="unsure", access_notes=missed.access_notes)


@lru_cache(maxsize=REMEMBERED_QUESTIONS)
def _read(question: str, catalogue: Catalogue, locale: str, today: date) -> tuple[str, list[Reading]]:
    """The question with the years of its days filled in, and its readings.

    They depend on no user and no scope, so colleagues who click the same suggestion share them.
    """
    text = Text(question, lexicon_of(catalogue), locale)
    if (dated := with_years(text, today)) != text.question:
        question, text = dated, Text(dated, text.lexicon, locale)
    try:
        return question, readings_of(text)
    except Ambiguous:
        # Finding a name may yet settle it. No other wording may, since it would only hide one of the meanings.
        if not covers(text):
            raise
        return question, []
    except (Unreadable, PlanError):
        return question, []


def _label(turn: Turn, reading: Reading) -> str:
    sense = reading.sense
    return "" if not sense else sense.label or say(sense.key, turn.user.locale)


def _placed(turn: Turn, text: Text, spans: list[Span], found: list[list[Home]]) -> Options:
    """The plans for each way to place the names."""
    options: Options = {}
    for placing in islice(product(*map(_kinds, found)), MOST_PLACINGS):
        names, labels = {}, []
        for span, kind, homes in zip(spans, placing, found, strict=True):
            typed = text.typed(*span)
            names[span] = Name(tuple(home.term(typed) for home in kind))
            if len(kind) < len(homes):
                labels.append(say("name_as", turn.user.locale, name=typed, kind=kind[0].label))
        try:
            readings = readings_of(Text(text.question, text.lexicon, text.tag, names))
        except Unreadable:
            continue
        except Ambiguous:
            return {}
        for each in readings:
            if each.plan not in options.values():
                options[", ".join(filter(None, [*labels, _label(turn, each)]))] = each.plan
    return options


def _kinds(homes: list[Home]) -> list[list[Home]]:
    """A country is a country in whichever table it stands, and the question says which table is meant."""
    kinds: dict[object, list[Home]] = {}
    for home in homes:
        kinds.setdefault(home if home.is_record else home.label, []).append(home)
    return list(kinds.values())


async def _offer(turn: Turn, options: Options) -> Reply | Ask | None:
    if len(options) > 1:
        options = {
            label: plan
            for label, plan in options.items()
            if await asyncio.to_thread(is_valid, plan, turn.data)
        }
    if len(options) == 1:
        reply = await run_plan(turn, next(iter(options.values())))
        rest = await rest_of_card(turn.data, reply.results[0])
        if not rest:
            return reply
        record = reply.results[0]
        name = record.matches[0].matched if record.matches else record.plan.steps[0].where[0].args[0].value
        if isinstance(name, int):
            name = f"{turn.data.catalogue.tables[record.plan.steps[0].from_].label} {name}"
        return Reply(say("card", turn.user.locale, name=name), [record, *rest])
    if not 0 < len(options) <= MOST_OPTIONS:
        return None
    choices = [Choice(label, {"plan": plan.to_json(), "left_out": []}) for label, plan in options.items()]
    return Ask(say("which_one", turn.user.locale), choices)
