"""Limits on how long the core waits for a plug-in."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import wraps
from typing import Any, ParamSpec, TypeVar

SHORTCUT_SECONDS = 3.0
Found = TypeVar("Found")
Arguments = ParamSpec("Arguments")


@dataclass
class _Clock:
    """A timeout that stands still while any handle is being waited for."""

    timeout: asyncio.Timeout
    waits: int = 0
    running: bool = True

    def count(self, waits: int) -> None:
        self.waits += waits
        if self.running and not self.timeout.expired():
            self.timeout.reschedule(
                None if self.waits else asyncio.get_running_loop().time() + SHORTCUT_SECONDS
            )


_clock: ContextVar[_Clock | None] = ContextVar("timeout", default=None)


async def with_timeout(call: Awaitable[Found]) -> Found:
    """The short time that a plug-in has to say whether a question is its own. Raises `TimeoutError`.

    Time spent in the core's handles is not the plug-in's. If it counted, a busy store would change who answers.
    """
    async with asyncio.timeout(SHORTCUT_SECONDS) as timeout:
        clock = _Clock(timeout)
        token = _clock.set(clock)
        try:
            return await call
        finally:
            clock.running = False
            _clock.reset(token)


def pauses_timeout(
    method: Callable[Arguments, Coroutine[Any, Any, Found]],
) -> Callable[Arguments, Coroutine[Any, Any, Found]]:
    @wraps(method)
    async def waited_for(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Found:
        clock = _clock.get()
        if clock is None:
            return await method(*args, **kwargs)
        clock.count(1)
        try:
            return await method(*args, **kwargs)
        finally:
            clock.count(-1)

    return waited_for


@contextmanager
def beside(call: Coroutine[Any, Any, Found]) -> Iterator[asyncio.Task[Found]]:
    """Run a call as a task during a block. If the block does not await it, it is cancelled and its failure ignored."""
    task = asyncio.create_task(call)
    task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
    try:
        yield task
    finally:
        task.cancel()
