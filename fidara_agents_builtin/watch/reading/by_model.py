"""A message in other words or another language, read by the model. It is shown no rows."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from fidara_agents_builtin.watch.reading.wishes import Wish
from fidara_agents_builtin.watch.schedule import Threshold, When
from fidara_core import BadReply, Model, Prompt, local_readings

INSTRUCTIONS = Path(__file__).with_name("watch.md").read_text(encoding="utf-8")


class WishReply(BaseModel):
    """The model's reply."""

    kind: Literal["schedule", "alert", "manage", "for_others"]
    question: str | None = None
    cron: str | None = None
    timezone: str | None = None
    test: Literal["figure", "change", "new_rows"] | None = None
    op: Literal["lt", "lte", "gt", "gte", "eq", "neq", "beyond"] | None = None
    value: str | None = None
    percent: bool = False


async def ask_model(model: Model, message: str, last_question: str | None, locale: str) -> Wish | None:
    parts = [
        f"Last question: {last_question or 'none'}",
        f"Message: {message}",
        *local_readings(message, locale),
    ]
    try:
        reply = await model.ask(Prompt("watch", INSTRUCTIONS, parts), WishReply, fast=True)
        when: When | None = "new_rows" if reply.test == "new_rows" else None
        if reply.test in ("figure", "change"):
            when = Threshold.model_validate(
                reply.model_dump(include={"op", "value", "percent"}) | {"of": reply.test}
            )
    except (BadReply, ValidationError):
        return None
    whole = bool(when if reply.kind == "alert" else reply.cron)
    return Wish(**reply.model_dump(include={"kind", "question", "cron", "timezone"}), when=when, whole=whole)
