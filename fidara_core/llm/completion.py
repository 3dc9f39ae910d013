"""The parts of a chat completion that we read."""

from typing import Any

from pydantic import AliasChoices, AliasPath, BaseModel, Field


class Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):  # thinking and text, as separate chunks
            return "".join(
                str(chunk.get("text", "")) for chunk in self.content if chunk.get("type") == "text"
            )
        return self.content or ""


class Choice(BaseModel):
    message: Message = Message()  # A filtered reply may have none.
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    total_tokens: int | None = None
    cached_tokens: int | None = Field(
        None,
        validation_alias=AliasChoices(
            AliasPath("prompt_tokens_details", "cached_tokens"), "prompt_cache_hit_tokens"
        ),
    )

    @property
    def written(self) -> int:
        """Some endpoints count thinking only in the total."""
        return max(self.completion_tokens or 0, (self.total_tokens or 0) - (self.prompt_tokens or 0))


class Completion(BaseModel):
    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None
    system_fingerprint: Any = None
