"""The body of a request, in the dialect that a model has been found to accept."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from pydantic import BaseModel

if TYPE_CHECKING:
    from fidara_core.api.turn import Prompt

REPLY_TOKENS = 4_096
THINKING_REPLY_TOKENS = 16_384
LONG_PART = 600
ACKNOWLEDGEMENT = "Noted."
Format = Literal["json_schema", "json_object", "text"]


@dataclass(frozen=True)
class Dialect:
    """What a model takes. It starts with the most that we ask for, and gives way to each refusal."""

    format: Format = "json_schema"
    temperature: bool = True
    bound_name: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    bound: int = REPLY_TOKENS
    store: bool = False  # It understands `store: false`.
    breakpoints: bool = False

    def body(self, prompt: "Prompt", shape: type[BaseModel], extra: Mapping[str, Any]) -> dict[str, Any]:
        """The operator's `extra` fields win over ours."""
        body: dict[str, Any] = {"messages": messages(prompt)}
        if self.temperature:
            body["temperature"] = 0
        if self.bound_name:
            body[self.bound_name] = self.bound
        if self.store:
            body["store"] = False
        if self.breakpoints:
            # After the instructions and the steadiest part. The question is never read again, so is not written.
            for message in body["messages"][:-1][:2]:
                mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
                message["content"] = [{"type": "text", "text": message["content"], **mark}]
            body |= {
                "prompt_cache_options": {"mode": "explicit"},
                "prompt_cache_key": f"fidara-{prompt.step}",
            }
        if self.format == "json_schema":
            name = re.sub(r"[^A-Za-z0-9_-]", "_", prompt.step)
            schema = {"name": name, "strict": _is_closed(reply_schema(shape)), "schema": reply_schema(shape)}
            body["response_format"] = {"type": "json_schema", "json_schema": schema}
        elif self.format == "json_object":
            body["response_format"] = {"type": "json_object"}
        return {**body, **extra}


def messages(prompt: "Prompt") -> list[dict[str, str]]:
    """A long part is a message of its own. Roles alternate, as many chat templates insist."""
    instructions = prompt.instructions
    if "json" not in instructions.lower():  # JSON mode is refused unless the prompt has the word
        instructions += "\n\nReply with one JSON object."
    texts: list[str] = []
    open_ended = False
    for part in filter(None, prompt.parts):
        short = len(part) < LONG_PART
        if short and open_ended:
            texts[-1] += f"\n\n{part}"
        else:
            texts.append(part)
        open_ended = short
    turns = [{"role": "system", "content": instructions}]
    for text in texts:
        if len(turns) > 1:
            turns.append({"role": "assistant", "content": ACKNOWLEDGEMENT})
        turns.append({"role": "user", "content": text.encode(errors="replace").decode()})
    return turns


@lru_cache(maxsize=64)
def reply_schema(shape: type[BaseModel]) -> Any:
    return _bare(shape.model_json_schema())


def _is_closed(schema: Any) -> bool:
    """Strict mode takes only objects that require all their keys and allow no others. A whole plan's do not."""
    if isinstance(schema, list):
        return all(map(_is_closed, schema))
    if not isinstance(schema, dict):
        return True
    if schema.get("type") == "object":
        optional = set(schema.get("properties", ())) - set(schema.get("required", ()))
        if optional or schema.get("additionalProperties") is not False:
            return False
    return all(map(_is_closed, schema.values()))


def _bare(schema: Any) -> Any:
    """Only the structure: the prompt does the explaining, and a large numeric bound makes a huge grammar."""
    if isinstance(schema, list):
        return [_bare(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    return {
        key: {name: _bare(inner) for name, inner in value.items()}
        if key in ("properties", "$defs")
        else _bare(value)
        for key, value in schema.items()
        if key not in ("title", "description", "default", "minimum", "maximum")
    }
