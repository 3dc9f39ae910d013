"""A tenant's tokens by UTC day. Each process adds to a record of its own, so that none overwrites another's."""

import asyncio
import os
import secrets
from collections.abc import Sequence
from datetime import UTC, date
from weakref import WeakValueDictionary

from pydantic import BaseModel

from fidara_core import Context, Tokens

_START = secrets.token_hex(6)
_locks: WeakValueDictionary[str | None, asyncio.Lock] = WeakValueDictionary()


class DayUsage(BaseModel):
    """`cached_tokens` are among `prompt_tokens`."""

    day: date
    calls: int
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int


_COUNTS = [name for name in DayUsage.model_fields if name != "day"]


def today(context: Context) -> date:
    return context.now.astimezone(UTC).date()


async def record(context: Context, tokens: Tokens) -> None:
    key = f"usage:{today(context)}:{_START}-{os.getpid()}"
    added = zip(_COUNTS, (1, tokens.prompt, tokens.cached, tokens.completion), strict=True)
    async with _locks.setdefault(context.user.tenant, asyncio.Lock()):
        before = await context.tenant_state.get(key) or {}
        await context.tenant_state.put(key, {name: before.get(name, 0) + count for name, count in added})


async def usage_on(context: Context, days: Sequence[date]) -> list[DayUsage]:
    records = await context.tenant_state.items(tuple(f"usage:{day}:" for day in days))
    totals = {str(day): dict.fromkeys(_COUNTS, 0) for day in days}
    for key, counts in records.items():
        for name in _COUNTS:
            totals[key.split(":")[1]][name] += counts[name]
    return [DayUsage(day=day, **totals[str(day)]) for day in days]
