"""A model that says what a test tells it to."""

import inspect
import json
from collections import defaultdict, deque
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any, Self

from aiohttp import web

from fidara_core.api.turn import Prompt, Shape
from fidara_core.errors import ModelError
from fidara_core.llm.reply import read_reply
from fidara_core.testing.serving import serving


class ScriptedModel:
    """A stand-in for the language model, for tests.

    Replies are queued by step, as in `model.says("builder", first, second)`. The last one repeats.

    A reply is JSON, raw text, an exception to raise, or a function (plain or async) from the prompt to one of
    those. Unless told otherwise, triage routes to the default agent. `prompts` keeps all that was sent.
    """

    def __init__(self, *, sees_data: bool = True, context_tokens: int = 12_000, **replies: Any) -> None:
        self.sees_data, self.context_tokens = sees_data, context_tokens
        self.prompts: list[Prompt] = []
        self._replies: dict[str, deque[Any]] = defaultdict(deque)
        for step, reply in ({"triage": {"kind": "route"}} | replies).items():
            self.says(step, reply)

    def says(self, step: str, *replies: Any) -> Self:
        """These replies take the place of any that the step had."""
        self._replies[step] = deque(replies)
        return self

    @property
    def steps(self) -> list[str]:
        return [prompt.step for prompt in self.prompts]

    def sent(self, step: str | None = None) -> str:
        """The text of every prompt, or of one step's."""
        prompts = [prompt for prompt in self.prompts if step in (None, prompt.step)]
        return "\n".join(text for prompt in prompts for text in (prompt.instructions, *prompt.parts))

    def metered(self) -> "ScriptedTurn":
        return ScriptedTurn(self, self.context_tokens, self.sees_data)

    async def close(self) -> None:
        self._replies.clear()

    def serve(self) -> AbstractAsyncContextManager[str]:
        """The same model as an OpenAI-protocol endpoint: `async with model.serve() as llm_base_url`.

        It takes the step from the name of the request's schema.
        """
        return serving(web.post("/chat/completions", self._complete))

    async def reply_to(self, prompt: Prompt) -> str:
        self.prompts.append(prompt)
        queue = self._replies[prompt.step]
        if not queue:
            raise ModelError(f"The script has no reply for the step {prompt.step}.")
        reply = queue.popleft() if len(queue) > 1 else queue[0]
        reply = reply(prompt) if callable(reply) else reply
        reply = await reply if inspect.isawaitable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        return reply if isinstance(reply, str) else json.dumps(reply)

    async def _complete(self, request: web.Request) -> web.Response:
        body = await request.json()
        step = body.get("response_format", {}).get("json_schema", {}).get("name", "")
        instructions, *parts = (each["content"] for each in body["messages"] if each["role"] != "assistant")
        try:
            text = await self.reply_to(Prompt(step, instructions, parts))
        except ModelError as error:
            return web.json_response({"error": {"message": str(error)}}, status=404)
        choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": "stop"}
        return web.json_response({"id": "scripted", "object": "chat.completion", "choices": [choice]})


@dataclass
class ScriptedTurn:
    script: ScriptedModel
    context_tokens: int
    sees_data: bool
    calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    cached_tokens: int = 0

    async def ask(self, prompt: Prompt, shape: type[Shape], *, fast: bool = False) -> Shape:
        self.calls += 1
        return read_reply(await self.script.reply_to(prompt), shape)
