"""The one ask contract: an ask is stored, and the choice returns to the step that asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from pydantic import BaseModel, Field

from fidara_core.api.agent import Ask, Choice, Reply
from fidara_core.api.answer import AskOption, AskView
from fidara_core.api.rejections import Invalid
from fidara_core.api.result import SeveralMatches
from fidara_core.api.turn import Earlier
from fidara_core.ir.plan import Plan
from fidara_core.session.session import Session
from fidara_core.store import chats
from fidara_core.text.messages import say
from fidara_core.turn import history
from fidara_core.turn.failures import about_a_name, fixed
from fidara_core.turn.handles.agent_turn import AgentTurn
from fidara_core.turn.handles.context import open_files
from fidara_core.turn.privacy.question import Question
from fidara_core.turn.privacy.row_values import words
from fidara_core.turn.privacy.taint import Taint, harmless_words
from fidara_core.turn.state import TurnState

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
FILLER = words("the one option number please i mean meant")


@dataclass(frozen=True)
class NameAsk(Ask):
    """An ask about which record a typed name means. Each choice holds a whole plan, so no agent need resume it."""

    @classmethod
    def of(cls, error: SeveralMatches, locale: str) -> Self:
        question = about_a_name("several_matches", error, locale)
        return cls(question, [Choice(choice.label, choice.plan.to_json()) for choice in error.choices])


class SavedAsk(BaseModel):
    """An ask, with all that its turn must get back."""

    agent: str | None
    about_a_name: bool
    state: dict[str, Any]
    choices: list[Choice]
    question: str
    earlier: Earlier | None
    taint: Taint = Field(alias="borrowed")
    file_ids: list[str] = []

    @classmethod
    def of(cls, ask: Ask, state: TurnState) -> Self:
        return cls(
            agent=state.agent,
            about_a_name=isinstance(ask, NameAsk),
            state=ask.state,
            choices=list(ask.choices),
            question=state.question.text,
            earlier=state.question.earlier,
            borrowed=state.question.taint,
            file_ids=list(state.tables.file_ids) if state.tables else [],
        )


@dataclass(frozen=True)
class Chosen:
    """The option that the user took, with its ask and the message that asked."""

    message: history.Message
    ask: SavedAsk
    choice: Choice


def view(ask: Ask, message_id: str | None) -> AskView:
    """An option's id names its ask, so a click on an older ask can never answer a newer one."""
    options = [
        AskOption(id=f"{message_id}.{n}", label=choice.label) for n, choice in enumerate(ask.choices, 1)
    ]
    return AskView(question=ask.question, options=options)


async def clicked(session: Session, option_id: str, conversation_id: str | None) -> Chosen:
    store, user = session.services.store, session.user
    if conversation_id:
        await chats.summary(store, user, conversation_id)
    parts = re.fullmatch(r"(\w+)\.([1-9][0-9]{0,5})", option_id)
    if parts:
        message = await chats.message(store, user, parts[1])
        ask = SavedAsk.model_validate(await chats.ask(store, user, message.id))
        if int(parts[2]) <= len(ask.choices) and conversation_id in (None, message.conversation_id):
            return Chosen(message, ask, ask.choices[int(parts[2]) - 1])
    raise Invalid(say("no_such_choice", user.locale))


async def typed(session: Session, last: history.Message, text: str) -> Chosen | None:
    """The option that a message names, if the last answer was an ask."""
    options = (last.answer.get("ask") or {}).get("options", ())
    place = named_option(text, [option["label"] for option in options])
    return None if place is None else await clicked(session, options[place]["id"], None)


def named_option(text: str, labels: Sequence[str]) -> int | None:
    """The index of the one option that the text names: by its label, its number, or words that only it has."""
    said = words(text) - FILLER
    numbered = [
        {str(place)} == said or set(ORDINALS[place - 1 : place]) == said
        for place in range(1, len(labels) + 1)
    ]
    for fits in (
        [label.strip() == text.strip() for label in labels],
        [words(label) == words(text) for label in labels],
        numbered if said else [],
        [bool(said) and said <= words(label) for label in labels],
    ):
        if any(fits):
            return fits.index(True) if fits.count(True) == 1 else None
    return None


async def resume(state: TurnState, chosen: Chosen) -> Reply | Ask:
    """Go on with the turn that asked, without planning it again."""
    if await history.is_withheld(state.session, chosen.message):
        return fixed("unavailable", "withheld", state.locale)
    ask, public = chosen.ask, history.public_question(chosen.message)
    state.agent, state.effects.cache_key = ask.agent, chosen.message.cache_key
    state.question = Question(public, ask.question, public, ask.earlier, ask.taint)
    data = (await open_files(state, ask.file_ids)).data
    if ask.about_a_name:
        state.effects.results.append(await data.run(Plan.model_validate(chosen.choice.value)))
        return Reply(results=state.effects.results)
    harmless = harmless_words(data.catalogue)
    state.question = state.question.tainted(Taint.of_label(chosen.choice.label, public, harmless))
    agent = state.session.services.registry.agents.get(ask.agent or "")
    if agent is None:
        return fixed("unsure", "no_agent", state.locale)
    return await agent.item.resume(AgentTurn(state, agent), ask.state, chosen.choice)
