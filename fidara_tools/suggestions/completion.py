"""Completing what is typed in the composer. Each guess is offered only if code can answer it."""

import asyncio
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, zip_longest
from typing import cast

from fidara_core import Context, Data, Invalid, NotFound
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Plan
from fidara_core.text import fold, language_of
from fidara_tools.editing.steps import in_full
from fidara_tools.followups import read_follow_up
from fidara_tools.followups.lookup import NameColumn
from fidara_tools.planning.direct import read_question, unknown_words
from fidara_tools.suggestions.endings import Stem, cuts, endings, in_turn, stems, terms_in
from fidara_tools.suggestions.names import (
    MOST_QUERIES,
    AlreadyRead,
    Names,
    column_named,
    likely_columns,
    record_named,
)
from fidara_tools.suggestions.other_languages import offered_from
from fidara_tools.suggestions.topics import one, spoken

COMPLETIONS = 6
MOST_TRIES = 48
LONGEST_TEXT = 200
SHORTEST_NAME = 3
FEW = 3
MOST_SENSES = 4
# A name is looked for after one of these, or where it opens the question.
_BEFORE_NAME = re.compile(
    r"(?:^|\b(?:for|in|from|of|to|at|me|only|without|show|did|does|about) (?:the )?)$", re.IGNORECASE
)
_NARROWS = re.compile(r"(?:only|without|just|and|what about)\b", re.IGNORECASE)


async def completions(context: Context, typed: str, after: str = "") -> list[str]:
    """Questions that go on from what is typed. With `after`, a message's id, follow-ups to it count too."""
    if len(typed) > LONGEST_TEXT:
        return []
    typed = re.sub(r"\s+", " ", typed).lstrip()
    offers = Offers(context, Names(context.data), await _plan_of(context, after))
    follows = offers.earlier.steps[0].from_ if offers.earlier else ""
    catalogue, locale = context.data.catalogue, context.user.locale
    if in_english := language_of(locale) == "en":
        guesses = await asyncio.to_thread(_guesses, typed, catalogue, follows)
    else:
        guesses = await asyncio.to_thread(offered_from, typed, catalogue, locale)
    for guess in guesses:
        await offers.offer(guess)
    # The app is not asked while the catalogue's own words fit well.
    if in_english and len(offers.found) < FEW:
        await _with_names(typed, offers)
    return [each for each in offers.found if fold(each) != fold(typed.strip())][:COMPLETIONS]


@dataclass
class Offers:
    """The guesses that work, each with a plan of its own."""

    context: Context
    names: Names
    earlier: Plan | None
    found: dict[str, object] = field(default_factory=dict)
    tries: int = MOST_TRIES

    async def offer(self, guess: str, naming: NameColumn | None = None) -> bool:
        if len(self.found) > COMPLETIONS or not self.tries:
            return False
        self.tries -= 1
        context = self.context
        catalogue, today, locale = context.data.catalogue, context.today, context.user.locale
        plan = await asyncio.to_thread(read_question, guess, catalogue, today=today, locale=locale)
        if plan and not await self._has_names(plan, naming):
            plan = None
        meaning: object = plan
        if self.earlier:
            data = cast(Data, AlreadyRead(self.names))
            read = await read_follow_up(guess, self.earlier, data, today=today, locale=locale)
            if read and not read.is_new:
                sure = not read.plans[1:] and await self._has_names(read.plans[0], naming, self.earlier)
                meaning = (read.plans[0], read.view) if sure else None
            elif _NARROWS.match(guess):
                meaning = None
        if meaning and meaning not in self.found.values():
            self.found[guess] = meaning
        return bool(meaning)

    async def _has_names(self, plan: Plan, naming: NameColumn | None, earlier: Plan | None = None) -> bool:
        """Whether each word that was taken for a name is one, and `naming` is where one is looked for."""
        catalogue, places = self.context.data.catalogue, []
        known = list(earlier.conditions()) if earlier else []
        for step in plan.steps:
            for test in (each for each in Plan(steps=[step]).conditions() if each.op.endswith("named")):
                if test in known:
                    continue
                if not (where := column_named(in_full(test.ref, step, catalogue), catalogue)):
                    return False
                places += [(where, str(arg.value)) for arg in test.args]
        if naming and naming not in dict(places):
            return False
        return all([await self.names.has(where, name) for where, name in places])


async def _plan_of(context: Context, message_id: str) -> Plan | None:
    with suppress(NotFound, Invalid):
        plans = (await context.recipe(message_id)).plans if message_id else []
        return plans[0] if len(plans) == 1 else None
    return None


def _guesses(typed: str, catalogue: Catalogue, follows: str) -> list[str]:
    """The last word made whole, and what could follow. The likeliest such text gets the most endings."""
    as_it_is, whole = Stem(typed.rstrip()), stems(typed, catalogue)
    if typed.endswith(" "):
        whole = [as_it_is, *stems(as_it_is.text, catalogue)[:MOST_SENSES], *whole]
        whole = [each for each in whole if each.text == as_it_is.text or each.text.startswith(typed)]
    elif not whole and not any(map(typed.endswith, unknown_words(typed, catalogue, "en"))):
        whole = [as_it_is]
    follows = follows if follows in catalogue.tables else ""
    longer = [[f"{stem.text} {end}" for end in endings(stem, catalogue, follows=follows)] for stem in whole]
    # "Overdue" is no question until it has its noun.
    first = [ends[0] if stem.table and ends else stem.text for stem, ends in zip(whole, longer, strict=True)]
    guesses = [*first[:FEW], *chain(*longer[:1]), *first[FEW:], *in_turn(*longer[1:])]
    return list(dict.fromkeys(guesses))[:MOST_TRIES]


async def _with_names(typed: str, offers: Offers) -> None:
    catalogue = offers.context.data.catalogue
    place = await asyncio.to_thread(_place_of_name, typed, catalogue)
    if not place or (offers.found and not place[0]):
        return
    head, tail = place
    columns = (await asyncio.to_thread(likely_columns, head, catalogue, offers.earlier))[:MOST_QUERIES]
    found = await asyncio.gather(*(offers.names.starting(each, tail) for each in columns))
    offers.tries = MOST_TRIES
    for names in zip_longest(*found):
        for where, name in zip(columns, names, strict=True):
            for wording in _wordings(head, name, where, catalogue) if name else ():
                if await offers.offer(wording, where):
                    break


def _place_of_name(typed: str, catalogue: Catalogue) -> tuple[str, str] | None:
    """The words before a half-typed name, and that name. "For customer Pio" has its kind between the two."""
    places = [(head, tail) for head, tail in cuts(typed) if _BEFORE_NAME.search(head)]
    if not places:
        return None
    head, tail = places[-1]
    if not head and terms_in(tail.split()[0], catalogue) and not record_named(tail.split()[0], catalogue):
        return None
    for before, rest in cuts(tail)[1:3]:
        if record_named(before, catalogue):
            head, tail = head + before, rest
            break
    tail = tail.lstrip('"“')
    is_name = len(tail.strip()) >= SHORTEST_NAME and (
        not head or tail.split()[0].lower() not in ("the", "last", "this")
    )
    return (head, tail) if is_name else None


def _wordings(head: str, name: str, where: NameColumn, catalogue: Catalogue) -> Iterator[str]:
    """The name as it stands, or in quotes, or after its kind, if only that makes it plain where it belongs."""
    table = catalogue.tables[where.table]
    is_record = where.columns == table.name_columns
    kind = one(table.label) if is_record else spoken(table.columns[where.columns[0]].label)
    yield from (f"{head}{name}", f'{head}"{name}"')
    if not head.lower().endswith(f"{kind.lower()} "):
        yield from (f"{head}{kind} {name}", f'{head}{kind} "{name}"')
