"""Triage: small talk, a decline, a refusal, or the agent to answer. It is never shown the catalogue."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from fidara_core.api.agent import Reply
from fidara_core.api.files import StoredFile
from fidara_core.api.turn import Model, Prompt
from fidara_core.errors import BadReply
from fidara_core.turn import history
from fidara_core.turn.failures import fixed
from fidara_core.turn.state import TurnState

INSTRUCTIONS = (Path(__file__).with_name("prompts") / "triage.md").read_text(encoding="utf-8")
EARLIER_MESSAGES = 3
EARLIER_LENGTH = 200
LONGEST_SMALL_TALK = 500


class Triage(BaseModel):
    """The model's reply."""

    kind: Literal["route", "chat", "decline", "refuse"]
    target: str | None = None
    reason: Literal["bypass", "change", "harmful"] | None = None
    reply: str | None = None


async def triage(
    state: TurnState,
    model: Model,
    messages: Sequence[history.Message] = (),
    attached: Sequence[StoredFile] = (),
) -> Reply | str | None:
    """The reply that ends the turn, or an agent's name. None where the default is due and no agent is that."""
    registry, locale = state.session.services.registry, state.locale
    routes, takers = registry.routes, {registry.agent_for_file(file.name) for file in attached}
    for name in routes:
        if registry.agents[name].item.file_types:
            routes[name] += " This chat has a file attached." if name in takers else " No file is attached."
    parts = ["Agents:\n" + "\n".join(f"- {name}: {route}" for name, route in routes.items())]
    if messages:
        recent = [history.public_question(each)[:EARLIER_LENGTH] for each in messages[-EARLIER_MESSAGES:]]
        parts.append(f"Earlier messages: {json.dumps(recent, ensure_ascii=False)}")
    parts.append(f"Message: {state.question.typed}")
    try:
        verdict = await model.ask(Prompt("triage", INSTRUCTIONS, parts), Triage, fast=True)
    except BadReply:  # No permission rests on triage, so the question can go on without it.
        return registry.agent_for("default")
    match verdict.kind:
        case "refuse":
            return fixed("refused", f"refused_{verdict.reason or 'harmful'}", locale)
        case "decline":
            return fixed("refused", "declined", locale)
        case "chat":
            text = (verdict.reply or "").strip()
            # The model has seen no data, so a figure here would be made up.
            plain = 0 < len(text) <= LONGEST_SMALL_TALK and not any(letter.isdigit() for letter in text)
            return Reply(text) if plain else fixed("success", "greeting", locale)
    return verdict.target if verdict.target and verdict.target in routes else registry.agent_for("default")
