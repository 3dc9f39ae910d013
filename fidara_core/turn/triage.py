"""Triage: small talk, a decline, a refusal, or the agent to answer. It is never shown the catalogue."""

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from fidara_core.api.agent import Reply
from fidara_core.api.files import StoredFile
from fidara_core.api.turn import Model, Prompt
from fidara_core.errors import BadReply
from fidara_core.text.translations import language_request
from fidara_core.turn import history
from fidara_core.turn.dispatch import fits
from fidara_core.turn.failures import fixed
from fidara_core.turn.state import TurnState

INSTRUCTIONS = (Path(__file__).with_name("prompts") / "triage.md").read_text(encoding="utf-8")
EARLIER_MESSAGES = 3
EARLIER_LENGTH = 200
LONGEST_SMALL_TALK = 500
KINDS = ("route", "chat", "decline", "refuse")
REASONS = ("bypass", "change", "harmful")


class Triage(BaseModel):
    """The model's reply. A field that its `kind` has no use for may hold anything."""

    kind: Literal["route", "chat", "decline", "refuse"]
    target: str | None = None
    reason: str | None = None
    reply: str | None = None


@lru_cache(maxsize=64)
def _among(routes: tuple[str, ...]) -> type[Triage]:
    """The reply's class, with a schema that admits only these routes."""
    choices = {"kind": KINDS, "target": (*routes, None), "reason": (*REASONS, None)}
    fields: dict[str, Any] = {name: {"enum": [*values]} for name, values in choices.items()} | {"reply": {}}
    properties = {
        name: {"type": "string" if name == "kind" else ["string", "null"]} | fields[name] for name in fields
    }

    class Routed(Triage):
        model_config = ConfigDict(
            json_schema_extra={
                "properties": {**properties},
                "required": [*fields],
                "additionalProperties": False,
            }
        )

    return Routed


async def triage(
    state: TurnState,
    model: Model,
    messages: Sequence[history.Message] = (),
    attached: Sequence[StoredFile] = (),
) -> Reply | str | None:
    """The reply that ends the turn, or an agent's name. None where the default is due and no agent is that."""
    registry, locale = state.session.services.registry, state.locale
    opinions = {name: await fits(state, name) for name in registry.routes}
    routes = {name: route for name, route in registry.routes.items() if opinions[name] is not False}
    if [opinions[name] for name in routes] == [True]:
        return next(iter(routes))
    takers = {registry.agent_for_file(file.name) for file in attached}
    for name in routes:
        if registry.agents[name].item.file_types:
            routes[name] += " This chat has a file attached." if name in takers else " No file is attached."
    parts = ["Agents:\n" + "\n".join(f"- {name}: {route}" for name, route in routes.items())]
    if messages:
        recent = [history.public_question(each)[:EARLIER_LENGTH] for each in messages[-EARLIER_MESSAGES:]]
        parts.append(f"Earlier messages: {json.dumps(recent, ensure_ascii=False)}")
    parts += language_request(locale, "a reply")
    parts.append(f"Message: {state.question.typed}")
    try:
        verdict = await model.ask(Prompt("triage", INSTRUCTIONS, parts), _among(tuple(routes)), fast=True)
    except BadReply:  # No permission rests on triage, so the question can go on without it.
        return registry.agent_for("default")
    match verdict.kind:
        case "refuse":
            return fixed(
                "refused", f"refused_{verdict.reason if verdict.reason in REASONS else 'harmful'}", locale
            )
        case "decline":
            return fixed("refused", "declined", locale)
        case "chat":
            text = (verdict.reply or "").strip()
            # The model has seen no data, so a figure here would be made up.
            plain = 0 < len(text) <= LONGEST_SMALL_TALK and not any(letter.isdigit() for letter in text)
            return Reply(text) if plain else fixed("success", "greeting", locale)
    return verdict.target if verdict.target and verdict.target in routes else registry.agent_for("default")
