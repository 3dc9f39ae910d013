"""Telling a store that is down or full from a fault of ours."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from sqlalchemy import exc

from fidara_core.errors import StoreUnavailable

PATIENCE_SECONDS = 20.0
RETRY_SECONDS = 0.25
# PostgreSQL's classes: connection, resources, shutdown and system error; then read-only, idle too long,
# deadlock, and a lock that was not given in time.
_POSTGRES_STATES = ("08", "53", "57", "58", "25006", "25P03", "40P01", "55P03")
_SQLITE_CODES = (
    "SQLITE_FULL",
    "SQLITE_IOERR",
    "SQLITE_BUSY",
    "SQLITE_CANTOPEN",
    "SQLITE_READONLY",
    "SQLITE_INTERRUPT",
)
Given = TypeVar("Given")
log = logging.getLogger(__name__)


@contextmanager
def noticing_outage() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not (cause := _cause(error)):
            raise
        log.error("The store cannot be used: %s.", cause)
        raise StoreUnavailable("The store cannot be used.") from error


def is_outage(error: Exception) -> bool:
    return isinstance(error, StoreUnavailable) or _cause(error) is not None


def _cause(error: Exception) -> str | None:
    own = getattr(error, "orig", error)
    if isinstance(own, sqlite3.Error):
        name = getattr(own, "sqlite_errorname", "")
        return name if name.startswith(_SQLITE_CODES) else None
    if (state := getattr(own, "sqlstate", None) or "").startswith(_POSTGRES_STATES):
        return f"SQLSTATE {state}"
    lost = isinstance(error, OSError | exc.TimeoutError) or getattr(error, "connection_invalidated", False)
    return type(own).__name__ if lost else None


async def patiently(attempt: Callable[[], Awaitable[Given]]) -> Given:
    """Wait out a restart of the store. A commit may have landed unseen, so `attempt` must be safe to repeat."""
    give_up = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return await attempt()
        except StoreUnavailable:
            if time.monotonic() > give_up:
                raise
        await asyncio.sleep(RETRY_SECONDS)
