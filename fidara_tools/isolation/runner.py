"""Starts a child with hard limits and an empty environment, and reads its reply as JSON.

Never as a pickle: a child that has been taken over could then run code in the server.
"""

import asyncio
import io
import json
import os
import pickle
import signal
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cached_property
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

from fidara_core import FidaraError
from fidara_tools.isolation.container import PYTHON, container

CHILD = str(Path(__file__).with_name("child.py"))
_READERS: dict[str, Callable[[Any], object]] = {
    "$decimal": Decimal,
    "$date": date.fromisoformat,
    "$datetime": datetime.fromisoformat,
    "$time": time.fromisoformat,
    "$timedelta": lambda parts: timedelta(*parts),
}


class ChildFailed(FidaraError):
    """A child process that gave no usable reply. What it printed may quote rows, so that is not kept."""


class ChildExhausted(ChildFailed):
    """A child process that went past a limit. Unless a subclass says otherwise, it was the one on memory."""


class ChildTimedOut(ChildExhausted):
    """A child process that took too long."""


class ChildReplyTooLarge(ChildExhausted):
    """A child process that sent back too much."""


@dataclass(frozen=True)
class ChildLimits:
    """What one child may use. Its CPU time is `seconds` on each of `cores`."""

    seconds: float = 20
    megabytes: int = 1024
    reply_megabytes: int = 16
    cores: int = 1


@dataclass(frozen=True)
class Worker:
    """A Python file whose functions run in a child process, a new one for each call.

    The file may import the standard library and the installed `packages`, and start the `programs`.
    """

    script: Path
    packages: Sequence[str] = ()
    programs: Sequence[str] = ()

    async def run(self, function: str, *arguments: object, limits: ChildLimits) -> list[Any]:
        """The values that the function yields. Raises `ChildFailed`. Cancelling ends the child."""
        command, request = await asyncio.to_thread(self._prepare, function, arguments, limits)
        child = await asyncio.create_subprocess_exec(
            *command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env={}, cwd="/", start_new_session=True
        )
        try:
            async with asyncio.timeout(limits.seconds):
                reply = await _exchange(child, request, limits.reply_megabytes * 2**20)
        except TimeoutError:
            raise ChildTimedOut from None
        finally:
            _kill(child)
            await child.communicate()
        return await asyncio.to_thread(_values, reply)

    def run_blocking(self, function: str, *arguments: object, limits: ChildLimits) -> list[Any]:
        """The same for code that is not async. Call it off the event loop."""
        with ThreadPoolExecutor(1, "child") as thread:
            return thread.submit(asyncio.run, self.run(function, *arguments, limits=limits)).result()

    def _prepare(self, function: str, arguments: object, limits: ChildLimits) -> tuple[list[str], bytes]:
        script = str(self.script.resolve())
        request = {
            "script": script,
            "function": function,
            "arguments": arguments,
            "libraries": self._libraries,
            "bytes": limits.megabytes * 2**20,
            "cpu_seconds": limits.seconds * limits.cores,
        }
        visible = CHILD, script, *self._libraries, *self.programs
        return [*container(*visible), *PYTHON, CHILD], pickle.dumps(request)

    @cached_property
    def _libraries(self) -> list[str]:
        return sorted({str(distribution(name).locate_file("")) for name in self.packages})


async def _exchange(child: Process, request: bytes, most_bytes: int) -> bytes:
    assert child.stdin and child.stdout and child.stderr
    child.stdin.write(request)
    child.stdin.close()
    complaints = asyncio.create_task(_mentions_memory(child.stderr))
    try:
        await child.stdout.readexactly(most_bytes)
        raise ChildReplyTooLarge
    except asyncio.IncompleteReadError as ended:
        if not (status := await child.wait()):
            return ended.partial
        # The kernel kills, Rust aborts, and Python says so. Bubblewrap reports a signal as 128 plus its number.
        exhausted = status < 0 or status > 128 or await complaints
        raise (ChildExhausted if exhausted else ChildFailed) from None
    finally:
        complaints.cancel()
        await asyncio.wait([complaints])


async def _mentions_memory(stderr: asyncio.StreamReader) -> bool:
    """Reads to the end, since a child waits while the pipe is full."""
    found = False
    while chunk := await stderr.read(2**16):
        found |= b"MemoryError" in chunk
    return found


def _kill(child: Process) -> None:
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            child.kill()
        else:
            os.killpg(child.pid, signal.SIGKILL)


def _values(reply: bytes) -> list[Any]:
    """Line by line, since the parser holds the interpreter's lock until it is done."""
    try:
        return [json.loads(line, object_hook=_untagged) for line in io.BytesIO(reply)]
    except (ValueError, TypeError, ArithmeticError, RecursionError):
        raise ChildFailed from None


def _untagged(found: dict[str, Any]) -> object:
    tag = next(iter(found), "")
    return _READERS[tag](found[tag]) if tag in _READERS else found
