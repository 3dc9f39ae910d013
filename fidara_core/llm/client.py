"""Calls an OpenAI-protocol endpoint, and turns each way that can fail into one of our errors."""

import asyncio
import importlib
import json
import logging
import os
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cachetools import TTLCache
from pydantic import BaseModel, ValidationError

from fidara_core.llm.completion import Completion, Usage
from fidara_core.llm.faults import ModelFault, complaint_in
from fidara_core.llm.negotiation import Negotiation
from fidara_core.llm.providers import find_endpoint
from fidara_core.llm.reply import Shape, read_reply
from fidara_core.llm.request import REPLY_TOKENS, Dialect, reply_schema
from fidara_core.llm.tokens import fewest_tokens, prompt_size
from fidara_core.text.surrogates import without_half_pairs
from fidara_core.trail import span

if TYPE_CHECKING:
    from openai import AsyncOpenAI

    from fidara_core.api.turn import Prompt

log = logging.getLogger(__name__)

SCHEMA_REST_SECONDS = 600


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
        provider: str | None = None,
    ) -> None:
        self.model, self.fast_model = model, fast_model or model
        self.context_tokens, self.sees_data = context_tokens, sees_data
        self._api_key, self._timeout = api_key, timeout
        self._endpoint = find_endpoint(base_url, provider, api_key)
        self._extra_body = dict(extra_body or {})
        # The operator's bound goes under whichever name the model takes.
        self._own_bound: dict[str, Any] = {}
        for name in ("max_tokens", "max_completion_tokens"):
            if (self._extra_body.get(name) or 0) > 0:
                self._own_bound = {"bound_name": name, "bound": self._extra_body.pop(name)}
        self._slot: AbstractAsyncContextManager[None] = (
            asyncio.Semaphore(concurrency) if concurrency else nullcontext()
        )
        self._dialects: dict[str, Dialect] = {}
        self._resting: TTLCache[tuple[str, int], dict[str, Any]] = TTLCache(1000, SCHEMA_REST_SECONDS)
        self._warned_of_cut = False
        self._sdk: AsyncOpenAI | None = None
        self._starting = asyncio.Lock()

    def metered(self) -> "MeteredModel":
        """The handle for one turn."""
        return MeteredModel(self)

    def dialect(self, model: str, shape: type[BaseModel] | None = None) -> Dialect:
        """What the model has been found to take, in general or with this shape's schema."""
        dialect = self._dialects.get(model) or replace(self._endpoint.first_dialect(model), **self._own_bound)
        if shape and self._resting:
            return replace(dialect, **self._resting.get(_key(model, shape), {}))
        return dialect

    async def close(self) -> None:
        if self._sdk:
            await self._sdk.close()

    async def complete(
        self, model: str, prompt: "Prompt", shape: type[BaseModel], count: Callable[[Usage], None]
    ) -> Completion:
        """The time limit covers the waits that a 429 asks for, but not the wait for a free slot."""
        async with self._starting:
            self._sdk = self._sdk or await asyncio.to_thread(self._connect)
        try:
            async with self._slot, asyncio.timeout(self._timeout):
                return await self._negotiate(self._sdk, model, prompt, shape, count)
        except TimeoutError:
            raise ModelFault("timed_out", seconds=f"{self._timeout:g}") from None

    def _connect(self) -> "AsyncOpenAI":
        import openai

        from fidara_core.llm.bounded import bound_reply

        importlib.import_module("openai.resources.chat")  # or the first call would load it on the event loop
        # Uncompressed, so that the bound on a reply is one on memory too.
        http = openai.DefaultAsyncHttpxClient(
            headers={"Accept-Encoding": "identity"},
            event_hooks={"response": [bound_reply]},
            # Only `Authorization` is kept from the host that a redirect names.
            follow_redirects=self._endpoint.key_header == "Authorization",
        )
        return openai.AsyncOpenAI(
            api_key=self._api_key or "none",
            base_url=self._endpoint.url,
            default_query=self._endpoint.query,
            timeout=None,
            http_client=http,
        )

    def _headers(self) -> dict[str, Any]:
        """Blanks what the library takes from OPENAI_* variables, which are meant for some other program."""
        from openai import omit

        custom = [
            line.partition(":")[0].strip() for line in os.getenv("OPENAI_CUSTOM_HEADERS", "").split("\n")
        ]
        ambient = {"OpenAI-Organization", "OpenAI-Project", *filter(None, custom)}
        key_header = self._endpoint.key_header
        headers: dict[str, Any] = {"Authorization": omit}
        headers |= {name: omit for name in ambient if name.lower() not in ("authorization", key_header)}
        if self._api_key:
            headers[key_header] = (
                f"Bearer {self._api_key}" if key_header == "Authorization" else self._api_key
            )
        return headers

    async def _negotiate(
        self,
        sdk: "AsyncOpenAI",
        model: str,
        prompt: "Prompt",
        shape: type[BaseModel],
        count: Callable[[Usage], None],
    ) -> Completion:
        import openai

        known = self.dialect(model, shape)
        attempts = Negotiation(known, self._extra_body, self._own_bound.get("bound"))
        while True:
            try:
                response = await sdk.chat.completions.with_raw_response.create(
                    model=model,
                    messages=[],
                    extra_body=attempts.dialect.body(prompt, shape, self._extra_body),
                    extra_headers=self._headers(),
                )
                completion = Completion.model_validate_json(without_half_pairs(response.content))
            except openai.APIStatusError as error:
                refusal = error.status_code, complaint_in(error.response.content)
            except openai.OpenAIError as error:
                log.warning("The model's endpoint failed: %r", error.__cause__ or error)
                raise ModelFault("unreachable") from None
            except ValidationError:
                raise ModelFault("no_completion") from None
            else:
                count(completion.usage or Usage())
                self._check_read_whole(prompt, completion)
                if completion.choices[0].finish_reason == "length":
                    attempts.after_cut(completion.choices[0].message.text)
                    continue
                if attempts.dialect != known:  # Kept only now: a call that fails teaches nothing.
                    self._learn(model, shape, known, attempts)
                return completion
            attempts.after_error(*refusal)  # Outside the handler, so that no error of ours carries its text.

    def _learn(self, model: str, shape: type[BaseModel], known: Dialect, attempts: Negotiation) -> None:
        """A thing is given up for good only on the endpoint's word. Otherwise one schema goes without it a while."""
        log.info("The model %s takes %s", model, attempts.dialect)
        changed = {
            name: value for name, value in vars(attempts.dialect).items() if value != vars(known)[name]
        }
        key = _key(model, shape)
        resting = self._resting.get(key, {})
        if passing := {name: changed.pop(name) for name in changed.keys() & {*attempts.guessed, *resting}}:
            self._resting[key] = resting | passing
        self._dialects[model] = replace(self.dialect(model), **changed)

    def _check_read_whole(self, prompt: "Prompt", completion: Completion) -> None:
        """Ollama drops the messages that do not fit, and only its count shows it. Others may just count oddly."""
        read = completion.usage and completion.usage.prompt_tokens
        if not read or read >= fewest_tokens(prompt):
            return
        if self._endpoint.provider == "ollama" or completion.system_fingerprint == "fp_ollama":
            raise ModelFault("prompt_cut", read=read, needed=self.context_tokens + REPLY_TOKENS)
        if not self._warned_of_cut:
            self._warned_of_cut = True
            log.warning("The model counted only %s tokens of a longer prompt. Run `fidara check`.", read)


def _key(model: str, shape: type[BaseModel]) -> tuple[str, int]:
    return model, hash(json.dumps(reply_schema(shape)))


@dataclass
class MeteredModel:
    """A `Model` that counts what one turn spends. Tokens are as the endpoint reports them."""

    client: ModelClient
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0

    @property
    def context_tokens(self) -> int:
        return self.client.context_tokens

    @property
    def sees_data(self) -> bool:
        return self.client.sees_data

    async def ask(self, prompt: "Prompt", shape: type[Shape], *, fast: bool = False) -> Shape:
        if (size := prompt_size(prompt)) > self.context_tokens:
            raise ModelFault("over_context", step=prompt.step, size=size, limit=self.context_tokens)
        self.calls += 1
        model = self.client.fast_model if fast else self.client.model
        with span(f"model {prompt.step}", model=model):
            choice = (await self.client.complete(model, prompt, shape, self._count)).choices[0]
        if (choice.finish_reason or "").startswith("content_filter"):
            raise ModelFault("filtered")
        if choice.message.refusal:
            raise ModelFault("declined")
        return read_reply(choice.message.text, shape)

    def _count(self, usage: Usage) -> None:
        self.prompt_tokens += usage.prompt_tokens or 0
        self.cached_tokens += usage.cached_tokens or 0
        self.completion_tokens += usage.written
