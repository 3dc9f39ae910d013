"""Asks the model for a plan, in a prompt that stays under its limit."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from fidara_core import Model, Offer, Prompt, Turn, estimate_tokens, prompt_size
from fidara_core.catalogue import Catalogue
from fidara_core.text import language_request
from fidara_tools.planning.coverage import local_readings
from fidara_tools.planning.describe import clip, describe_all
from fidara_tools.planning.draft import Draft, FailedAttempt, ShortDraft, with_schema
from fidara_tools.planning.instructions import instructions
from fidara_tools.planning.learning import Example, nearest_examples
from fidara_tools.planning.masking import Mask, compact
from fidara_tools.planning.scout import scout
from fidara_tools.planning.short import (
    ShortQuery,
    as_short,
    made_examples,
    needs_a_whole_plan,
    short_example,
    short_schema,
)
from fidara_tools.planning.wording import say
from fidara_tools.planning.words import word_set

# Kept free from the first round on, so that the tables shown need not change when a plan comes back.
RETRY_ROOM = 700
FAULT_LENGTH = 900
OFFERS_SHOWN = 8
SHORT_RETRY = 'Reply with the query corrected. If it was right, say that you cannot: "complex".'
SHORTEST_KEYWORD = 4


class Builder:
    """Builds the prompt for a question, and asks the model for a short query or a whole plan.

    With `turn.earlier`, it asks for that answer's plan with the user's change. A subclass may override `draft`.
    It sets `keeps_earlier` where its draft is the earlier plan, because that already does what is asked.
    """

    def __init__(self, turn: Turn, model: Model, offers: Sequence[Offer] = ()) -> None:
        self._turn, self._model = turn, model
        self.mask = Mask(turn.earlier.plan if turn.earlier else None)
        self.offers = _likely(offers, turn.question)
        self.request = self._request()
        self.sees_all_tables = True
        self.keeps_earlier = False
        self._tables = ""
        self._table_names: Sequence[str] = ()
        self._examples: list[Example] | None = None
        self._is_short = not (
            turn.earlier or self.offers or needs_a_whole_plan(turn.question, turn.data.catalogue)
        )

    @property
    def shown(self) -> list[str]:
        notes = self._turn.data.catalogue.app_prompt
        return [self._tables, notes and f"Notes from the app:\n{notes}"]

    async def draft(self, failures: list[FailedAttempt]) -> Draft:
        """The short form is asked for first, and a whole plan once the model says that it needs one."""
        if self._examples is None:
            self._examples = [] if self._turn.earlier else await nearest_examples(self._turn)
            # The nearest question that someone approved shows which form this one needs.
            self._is_short &= all(as_short(example.plan) for example in self._examples[:1])
        if self._is_short:
            reply = await self._ask_short(failures)
            if isinstance(reply.query, ShortQuery):
                return reply
            if reply.query in ("missing", "unsure"):
                return Draft(outcome=reply.query)
            self._is_short = False
            if reply.query is None:  # It wrote a whole plan unasked.
                return reply
        about_plans = [attempt for attempt in failures if not attempt.query]
        prompt = await self.prompt("builder", instructions("builder"), about_plans)
        return await self._model.ask(self._with_examples(prompt), Draft)

    def _with_examples(self, prompt: Prompt) -> Prompt:
        """They stand before the request, where there is room."""
        lines = []
        for example in self._examples or ():
            if not self._is_short:
                lines.append(f"{example.question}\n{compact({'steps': example.plan.to_json()['steps']})}")
            elif query := as_short(example.plan):
                lines.append(short_example(example.question, query))
        tables, *rest = prompt.parts
        longer = replace(prompt, parts=[tables, "\n".join(["Answers that were approved:", *lines]), *rest])
        return longer if lines and prompt_size(longer) <= self._model.context_tokens else prompt

    async def _ask_short(self, failures: list[FailedAttempt]) -> ShortDraft:
        """It is not told today's date, which would tempt a small model to filter by it."""
        await self._begin_round(failures)
        turn = self._turn
        shape, examples = await asyncio.to_thread(_short_form, turn.data.catalogue, tuple(self._table_names))
        readings = local_readings(turn.question, turn.user.locale)
        request = f"Question: {turn.question}" + (f" ({'; '.join(readings)})" if readings else "")
        if failures:
            last = failures[-1]
            request += f"\nYou replied: {compact({'query': last.query.model_dump()})}" if last.query else ""
            request += f"\n{clip(last.fault)} {SHORT_RETRY}"
        tables, notes = self.shown
        parts = [part for part in (f"{tables}\n\n{examples}".strip(), notes, request) if part]
        return await self._model.ask(
            self._with_examples(Prompt("builder", instructions("short"), parts)), shape
        )

    async def prompt(self, step: str, head: str, failures: list[FailedAttempt]) -> Prompt:
        """The data, the request and what went wrong so far, after the instructions `head`."""
        await self._begin_round(failures)
        parts = [*self.shown, self._reports(), self.request]
        room = self._model.context_tokens - prompt_size(Prompt(step, head, [*parts, ""]))
        return Prompt(step, head, [part for part in (*parts, _feedback(failures, room)) if part])

    async def _begin_round(self, failures: list[FailedAttempt]) -> None:
        if not self._tables or (not self.sees_all_tables and failures and failures[-1].new_tables):
            await self._choose_tables(failures)
        self._turn.step(say("step_retry" if failures else "step_plan", self._turn.user.locale))

    async def _choose_tables(self, failures: list[FailedAttempt]) -> None:
        turn = self._turn
        rest = Prompt("builder", instructions("builder"), ["", self.shown[1], self._reports(), self.request])
        room = self._model.context_tokens - prompt_size(rest) - RETRY_ROOM
        self._tables = await asyncio.to_thread(describe_all, turn.data.catalogue)
        self._table_names = list(turn.data.catalogue.tables)
        # With no room for any table, the call fails and names the setting.
        self.sees_all_tables = estimate_tokens(self._tables) <= room or room <= 0
        if not self.sees_all_tables:
            turn.step(say("step_scout", turn.user.locale))
            note = f"Your last choice did not do: {clip(failures[-1].fault)}" if failures else ""
            about = self.request if turn.earlier else turn.question
            self._tables, self._table_names = await scout(self._model, turn.data.catalogue, about, room, note)

    def _request(self) -> str:
        turn = self._turn
        lines = [f"Today is {turn.today:%A %Y-%m-%d}. The user's locale is {turn.user.locale}."]
        lines += language_request(turn.user.locale, "labels, titles and the names of steps")
        if readings := local_readings(turn.question, turn.user.locale):
            lines.append(f"In that locale, {'; '.join(readings)}.")
        if not turn.earlier:
            return "\n".join([*lines, f"Question: {turn.question}"])
        lines += [
            f"The steps of an earlier answer: {compact(self.mask.hide(turn.earlier.plan))}",
            "Keep all of it that the user does not ask to change, and copy any <picked N> value as it is.",
            f"The change asked for: {turn.question}",
        ]
        return "\n".join(lines)

    def _reports(self) -> str:
        lines = [f"{compact(offer.title)}: {clip(offer.description, 160)}" for offer in self.offers]
        head = 'Saved reports. If the question asks for one, reply {"outcome":"report","report":"its title"}.'
        return "\n".join([head, *lines]) if lines else ""


@lru_cache(maxsize=32)
def _short_form(catalogue: Catalogue, names: tuple[str, ...]) -> tuple[type[ShortDraft], str]:
    """The reply's class and the examples, for these tables."""
    tables = [catalogue.tables[name] for name in names]
    return with_schema(ShortDraft, short_schema(catalogue, tables)), made_examples(catalogue, tables)


def _likely(offers: Sequence[Offer], question: str) -> list[Offer]:
    """Only those that share a word with the question: a plan made in sight of any cannot be cached."""
    asked = {word for word in word_set([question]) if len(word) >= SHORTEST_KEYWORD or not word.isascii()}
    shared = [(len(asked & word_set([offer.title, offer.tool])), offer) for offer in offers]
    return [offer for count, offer in sorted(shared, key=lambda pair: -pair[0]) if count][:OFFERS_SHOWN]


def _feedback(failures: list[FailedAttempt], room: int) -> str:
    """The last fault always, then the reply that it is about and the earlier faults, as far as they fit."""
    if not failures:
        return ""
    *earlier, last = failures
    fault = (
        f"Your last reply was not accepted: {clip(last.fault, FAULT_LENGTH)}\nReply again in full, corrected."
    )
    text = fault.encode()[: max(room, 0) * 3].decode(errors="ignore")
    extras = (
        [f"The steps that it gave: {compact(last.draft.steps)}"] if last.draft and last.draft.steps else []
    )
    extras += [
        f"An earlier fault, not to be repeated: {clip(attempt.fault)}" for attempt in reversed(earlier)
    ]
    for extra in extras:
        if estimate_tokens(longer := f"{text}\n{extra}") <= room:
            text = longer
    return text
