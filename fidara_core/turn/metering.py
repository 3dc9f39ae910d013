"""The model as one turn uses it: each call is counted, and passes the installed meters."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from fidara_core.api.meter import Meter, Tokens
from fidara_core.api.turn import Context, Prompt, Shape
from fidara_core.session.services import MeteredModel, Models

log = logging.getLogger(__name__)
Meters = Sequence[tuple[Meter, Context]]


class TurnModel:
    """Calls run side by side, so each has a count of its own."""

    def __init__(self, models: Models, meters: Callable[[], Meters]) -> None:
        self._models, self._meters = models, meters
        self._calls: list[MeteredModel] = []
        model = models.metered()
        self.context_tokens, self.sees_data = model.context_tokens, model.sees_data

    @property
    def calls(self) -> int:
        return sum(call.calls for call in self._calls)

    @property
    def tokens(self) -> Tokens:
        return _tokens(self._calls)

    async def ask(self, prompt: Prompt, shape: type[Shape], *, fast: bool = False) -> Shape:
        meters = self._meters()
        for meter, context in meters:
            await meter.admit(context)
        self._calls.append(call := self._models.metered())
        try:
            return await call.ask(prompt, shape, fast=fast)
        finally:
            if call.prompt_tokens or call.completion_tokens:
                await asyncio.shield(_record(meters, _tokens([call])))


def _tokens(calls: Sequence[MeteredModel]) -> Tokens:
    return Tokens(
        sum(call.prompt_tokens for call in calls),
        sum(call.cached_tokens for call in calls),
        sum(call.completion_tokens for call in calls),
    )


async def _record(meters: Meters, tokens: Tokens) -> None:
    for meter, context in meters:
        try:
            await meter.record(context, tokens)
        except Exception:  # The reply has been paid for, so it is still used.
            log.exception("A model call's tokens could not be recorded.")
