"""The contract of a tool that watches what the model is used for."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from fidara_core.api.turn import Context


@dataclass(frozen=True)
class Tokens:
    """What one call cost, as the endpoint reports it. `cached` is part of `prompt`, and thinking of `completion`."""

    prompt: int
    cached: int
    completion: int


@dataclass(frozen=True)
class Meter:
    """Two async functions around each model call of every turn, tool and job.

    `admit(context)` may stop the call by raising `ModelError`, whose text the user sees.
    `record(context, tokens)` follows a call that cost any, even if its reply was of no use.
    """

    admit: Callable[[Context], Awaitable[None]]
    record: Callable[[Context, Tokens], Awaitable[None]]
