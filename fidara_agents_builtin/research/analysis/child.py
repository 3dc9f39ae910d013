"""Runs the worker with hard limits and an empty environment, inside bubblewrap where that is installed."""

import asyncio
import json
import logging
import os
import pickle
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from importlib.metadata import distribution
from pathlib import Path
from typing import Any, Literal

from fidara_core import Cell, FidaraError, Row

Language = Literal["sql", "python"]
# Each column's name with its DuckDB type, and the rows.
Input = tuple[Mapping[str, str], Sequence[Row]]

WORKER = Path(__file__).with_name("worker.py")
MOST_ROWS = 10_000
MOST_REPLY_BYTES = 16 * 2**20
_READERS: dict[str, Callable[[str], Cell]] = {
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}
log = logging.getLogger(__name__)


class AnalysisFailed(FidaraError):
    """The text is written for the analysis's author. It may quote rows, so it is never logged."""


@dataclass(frozen=True)
class Limits:
    seconds: float = 20
    megabytes: int = 1024


async def run_in_child(
    language: Language, code: str, tables: Mapping[str, Input], limits: Limits
) -> tuple[list[str], list[Row]]:
    """The names of the columns, and the rows. Raises `AnalysisFailed`."""
    request = {
        "language": language,
        "code": code,
        "tables": tables,
        "seconds": limits.seconds,
        "bytes": limits.megabytes * 2**20,
        "most_rows": MOST_ROWS,
        "libraries": await asyncio.to_thread(_libraries),
        "monty": _monty(),
    }
    given = await asyncio.to_thread(pickle.dumps, request)
    child = await asyncio.create_subprocess_exec(
        *await asyncio.to_thread(container),
        *(_python(), "-I", "-S", "-B", WORKER),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env={},
        cwd="/",
        start_new_session=True,
    )
    try:
        async with asyncio.timeout(limits.seconds):
            raw = await _exchange(child, given)
    except TimeoutError:
        raise AnalysisFailed(f"It took more than {limits.seconds:g} seconds.") from None
    finally:
        with suppress(ProcessLookupError):
            os.killpg(child.pid, signal.SIGKILL)
        await child.communicate()
    return await asyncio.to_thread(_read, raw)


@cache
def container() -> list[str]:
    """The command that leaves the worker no network, and of the disk only Python and the system's libraries."""
    program = shutil.which("bwrap")
    if program is None:
        return []
    visible = [
        "/usr",
        "/lib",
        "/lib64",
        "/etc/ld.so.cache",
        sys.base_prefix,
        *_libraries(),
        _monty(),
        str(WORKER),
    ]
    command = [program, "--unshare-all", "--die-with-parent", "--cap-drop", "ALL", "--dev", "/dev"]
    command += [word for path in visible for word in ("--ro-bind-try", path, path)]
    command += ["--remount-ro", "/dev", "--remount-ro", "/"]
    # Many container runtimes forbid the namespaces that it needs.
    trial = subprocess.run([*command, _python(), "-I", "-S", "-c", ""], capture_output=True, env={}, cwd="/")
    if trial.returncode:
        log.warning(
            "Analysis runs without bubblewrap, which cannot start here: %s", trial.stderr.decode().strip()
        )
    return [] if trial.returncode else command


def _python() -> str:
    return os.path.realpath(sys.executable)


def _monty() -> str:
    return shutil.which("monty", path=sysconfig.get_path("scripts")) or shutil.which("monty") or "monty"


@cache
def _libraries() -> list[str]:
    return sorted({str(distribution(name).locate_file("")) for name in ("duckdb", "pydantic-monty")})


async def _exchange(child: asyncio.subprocess.Process, given: bytes) -> bytes:
    assert child.stdin and child.stdout
    child.stdin.write(given)
    child.stdin.close()
    try:
        await child.stdout.readexactly(MOST_REPLY_BYTES)
    except asyncio.IncompleteReadError as ended:
        return ended.partial
    raise AnalysisFailed("Its result is too large.")


def _read(raw: bytes) -> tuple[list[str], list[Row]]:
    try:
        reply = json.loads(raw)
    except ValueError:
        raise AnalysisFailed("It was stopped, most likely for using too much memory.") from None
    if "error" in reply:
        raise AnalysisFailed(reply["error"])
    return reply["names"], [tuple(map(_cell, row)) for row in reply["rows"]]


def _cell(given: Any) -> Cell:
    return _READERS[given[0]](given[1]) if isinstance(given, list) else given
