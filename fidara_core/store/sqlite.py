"""The embedded store: one SQLite file, which several processes on one machine may share."""

import asyncio
import shutil
import sqlite3
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, event
from sqlalchemy.dialects.sqlite import insert
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

WAIT_SECONDS = 30
CONNECTIONS = 4
LEAST_FREE_BYTES = 2**20
KEPT_LOG_BYTES = 16 * 2**20


class Sqlite:
    """The store on aiosqlite. With a write-ahead log, readers wait for nobody, and one writer works at a time."""

    insert = staticmethod(insert)

    def __init__(self, url: URL, **options: Any) -> None:
        if not url.database or url.database == ":memory:":
            raise ValueError("a SQLite store needs a file")
        path = self._path = Path(url.database)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        self.engine = create_async_engine(
            url.set(drivername="sqlite+aiosqlite"),
            connect_args={"timeout": WAIT_SECONDS},
            pool_size=CONNECTIONS,
            **options,
        )
        event.listen(self.engine.sync_engine, "connect", _set_up)
        self.connect = self.engine.connect
        # Writers queue here in order, where SQLite's own lock would make them sleep and retry.
        self._queue = asyncio.Lock()

    @asynccontextmanager
    async def begin(self, synced: bool, seconds: float | None) -> AsyncIterator[AsyncConnection]:
        # Behind another process's lock, each would otherwise wait as long as all before it together.
        async with asyncio.timeout(WAIT_SECONDS):
            await self._queue.acquire()
        try:
            async with self.engine.begin() as connection:
                # Sent straight to the driver, this crosses to its thread once and not three times.
                driver: Any = (await connection.get_raw_connection()).driver_connection
                await driver.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
                async with _within(seconds, driver):
                    yield connection
        finally:
            self._queue.release()

    async def lock(self, connection: AsyncConnection, name: str) -> None:
        """There is nothing to do: the first write locks out all other writers."""

    def is_full(self) -> bool:
        return shutil.disk_usage(self._path.parent).free < LEAST_FREE_BYTES

    async def prepare(self, connection: AsyncConnection) -> None:
        """Set the file up, and lock out other migrations."""
        await _use_write_ahead_log(connection)
        # SQLite alters a table by copying it and dropping the old one, which would delete its rows' children.
        await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        await connection.exec_driver_sql("BEGIN IMMEDIATE")


@asynccontextmanager
async def _within(seconds: float | None, driver: Any) -> AsyncIterator[None]:
    """A statement runs in the driver's thread, where cancelling does not reach it."""

    async def interrupt() -> None:
        if seconds:
            await asyncio.sleep(seconds)
            await driver.interrupt()

    interrupting = asyncio.create_task(interrupt())
    try:
        async with asyncio.timeout(seconds):
            yield
    finally:
        interrupting.cancel()


def _set_up(connection: sqlite3.Connection, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA foreign_keys = ON")
    cursor.execute(f"PRAGMA journal_size_limit = {KEPT_LOG_BYTES}")
    cursor.close()


async def _use_write_ahead_log(connection: AsyncConnection) -> None:
    """SQLite does not wait for the lock that this needs, so a process that loses the race tries again."""
    async with asyncio.timeout(WAIT_SECONDS):
        while True:
            try:
                await connection.exec_driver_sql("PRAGMA journal_mode = WAL")
                return
            except OperationalError as error:
                if "locked" not in str(error):
                    raise
                await asyncio.sleep(0.05)
