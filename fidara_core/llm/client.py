"""Calls an OpenAI-protocol endpoint, and turns each way that can fail into one of our errors."""

import asyncio
import importlib
import logging
import os
import re
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field, ValidationError

from fidara_core.errors import BadReply, ModelError
from fidara_core.llm.reply import Shape, read_reply, without_thoughts
from fidara_core.llm.request import THINKING_REPLY_TOKENS, Dialect
from fidara_core.llm.tokens import prompt_size
from fidara_core.text.surrogates import without_half_pairs
from fidara_core.trail import span

if TYPE_CHECKING:
    from openai import APIStatusError, AsyncOpenAI

    from fidara_core.api.turn import Prompt

log = logging.getLogger(__name__)

OPENAI_URL = "https://api.openai.com/v1"
_TOO_LONG = re.compile(r"context[ _](length|size|window)|prompt is too long")
_ABOUT_FORMAT = re.compile(r"response_format|json_schema|json_object|grammar")
_STATUS_WORDS = {
    401: "The model's endpoint did not accept the key. Check FIDARA_LLM_API_KEY.",
    403: "The model's endpoint did not allow the call. Check FIDARA_LLM_API_KEY.",
    404: "The model's endpoint knows no such model or path. Check FIDARA_LLM_MODEL and FIDARA_LLM_BASE_URL.",
    429: "The model's endpoint is over its rate limit or quota.",
}


class _Message(BaseModel):
    content: str | list[dict[str, Any]] | None = None
    refusal: str | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):  # thinking and text, as separate chunks
            return "".join(
                str(chunk.get("text", "")) for chunk in self.content if chunk.get("type") == "text"
            )
        return self.content or ""


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Completion(BaseModel):
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class ModelClient:
    """One per process. It remembers what each model refused, so a refusal is paid for once."""

    def __init__(
        self,
        model: str,
        fast_model: str | None = None,
        api_key: str | None = None,
        base_url: str | None = None,
        timeout: float = 60,
        context_tokens: int = 12_000,
        concurrency: int | None = None,
        extra_body: Mapping[str, Any] | None = None,
        sees_data: bool = True,
    ) -> None:
        self.model, self.fast_model = model, fast_model or model
        self.context_tokens, self.sees_data = context_tokens, sees_data
        self._api_key, self._base_url, self._timeout = api_key, base_url or OPENAI_URL, timeout
        self._extra_body = dict(extra_body or {})
        self._slot: AbstractAsyncContextManager[None] = (
            asyncio.Semaphore(concurrency) if concurrency else nullcontext()
        )
        self._dialects: dict[str, Dialect] = {}
        self._sdk: AsyncOpenAI | None = None
        self._starting = asyncio.Lock()

    def metered(self) -> "MeteredModel":
        """The handle for one turn."""
        return MeteredModel(self)

    def dialect(self, model: str) -> Dialect:
        """What the model has been found to take."""
        return self._dialects.get(model, Dialect())

    async def close(self) -> None:
        if self._sdk:
            await self._sdk.close()

    async def complete(self, model: str, prompt: "Prompt", shape: type[BaseModel]) -> _Completion:
        """The time limit covers the waits that a 429 asks for, but not the wait for a free slot."""
        async with self._starting:
            self._sdk = self._sdk or await asyncio.to_thread(self._connect)
        try:
            async with self._slot, asyncio.timeout(self._timeout):
                return await self._negotiate(self._sdk, model, prompt, shape)
        except TimeoutError:
            raise ModelError(f"The model did not answer within {self._timeout:g} seconds.") from None

    def _connect(self) -> "AsyncOpenAI":
        import openai

        from fidara_core.llm.bounded import bound_reply

        importlib.import_module("openai.resources.chat")  # or the first call would load it on the event loop
        # Uncompressed, so that the bound on a reply is one on memory too.
        http = openai.DefaultAsyncHttpxClient(
            headers={"Accept-Encoding": "identity"}, event_hooks={"response": [bound_reply]}
        )
        return openai.AsyncOpenAI(
            api_key=self._api_key or "none", base_url=self._base_url, timeout=None, http_client=http
        )

    def _headers(self) -> dict[str, Any]:
        """Blanks what the library takes from OPENAI_* variables, which are meant for some other program."""
        from openai import omit

        custom = [
            line.partition(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n")
        ]
        ambient = {"OpenAI-Organization", "OpenAI-Project", *filter(None, custom)}
        return {
            **{name: omit for name in ambient if name.lower() != "authorization"},
            "Authorization": f"Bearer {self._api_key}" if self._api_key else omit,
        }

    async def _negotiate(
        self, sdk: "AsyncOpenAI", model: str, prompt: "Prompt", shape: type[BaseModel]
    ) -> _Completion:
        import openai

        dialect = known = self.dialect(model)
        while True:
            try:
                response = await sdk.chat.completions.with_raw_response.create(
                    model=model,
                    extra_body=self._extra_body,
                    extra_headers=self._headers(),
                    **dialect.body(prompt, shape, self._extra_body),
                )
                completion = _Completion.model_validate_json(without_half_pairs(response.content))
            except openai.APIStatusError as error:
                dialect = _after_error(dialect, error)
                continue
            except openai.OpenAIError as error:
                log.warning("The model's endpoint failed: %r", error.__cause__ or error)
                raise ModelError("The model's endpoint could not be reached.") from None
            except ValidationError:
                raise ModelError("The endpoint gave no chat completion. Check FIDARA_LLM_BASE_URL.") from None
            choice = completion.choices[0]
            only_thought = choice.finish_reason == "length" and not without_thoughts(choice.message.text)
            if only_thought and dialect.bound < THINKING_REPLY_TOKENS:
                dialect = replace(dialect, bound=THINKING_REPLY_TOKENS)
                continue
            if dialect != known:  # kept only now: a request refused for another reason teaches nothing
                log.info("The model %s takes %s", model, dialect)
                self._dialects[model] = dialect
            return completion


def _after_error(dialect: Dialect, error: "APIStatusError") -> Dialect:
    status, complaint = error.status_code, error.response.text.lower()
    if "json_validate_failed" in complaint:  # the endpoint checked the model's reply itself
        raise BadReply("The reply was not valid JSON in the shape asked for.") from None
    if status in (400, 422) or (status >= 500 and _ABOUT_FORMAT.search(complaint)):
        simpler = dialect.after_refusal(complaint)
        if _TOO_LONG.search(complaint) and (simpler is None or simpler.format != dialect.format):
            raise ModelError(
                "The prompt is too long for the model. Lower FIDARA_LLM_CONTEXT_TOKENS."
            ) from None
        if simpler:
            return simpler
    # A complaint may quote the prompt, and one about a key often quotes part of the key.
    log.warning("The model's endpoint answered %s. Its reason is logged at DEBUG level only.", status)
    log.debug("The endpoint's reason: %s", "" if status in (401, 403) else complaint[:300])
    raise ModelError(
        _STATUS_WORDS.get(status, f"The model's endpoint answered with HTTP {status}.")
    ) from None


@dataclass
class MeteredModel:
    """A `Model` that counts what one turn spends. Tokens are as the endpoint reports them."""

    client: ModelClient
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def context_tokens(self) -> int:
        return self.client.context_tokens

    @property
    def sees_data(self) -> bool:
        return self.client.sees_data

    async def ask(self, prompt: "Prompt", shape: type[Shape], *, fast: bool = False) -> Shape:
        if (size := prompt_size(prompt)) > self.context_tokens:
            raise ModelError(
                f"The {prompt.step} prompt needs about {size} tokens, "
                f"but FIDARA_LLM_CONTEXT_TOKENS is {self.context_tokens}."
            )
        self.calls += 1
        model = self.client.fast_model if fast else self.client.model
        with span(f"model {prompt.step}", model=model):
            completion = await self.client.complete(model, prompt, shape)
        if completion.usage:
            self.prompt_tokens += completion.usage.prompt_tokens or 0
            self.completion_tokens += completion.usage.completion_tokens or 0
        choice = completion.choices[0]
        if choice.message.refusal or choice.finish_reason == "content_filter":
            raise ModelError("The model declined to answer.")
        if choice.finish_reason == "length":
            raise BadReply("The reply was cut off at the length limit. Write a shorter one.")
        return read_reply(choice.message.text, shape)
