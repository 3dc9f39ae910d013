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

from fidara_core.store.queue import ConnectionQueue
from fidara_core.store.sqlite_driver import Connection

WAIT_SECONDS = 30
READERS = 4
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
            connect_args={"timeout": WAIT_SECONDS, "async_creator_fn": Connection},
            pool_size=READERS + 1,
            **options,
        )
        event.listen(self.engine.sync_engine, "connect", _set_up)
        self.connect = self.engine.connect
        # Writers queue here in order, where SQLite's own lock would make them sleep and retry.
        # They have a connection to themselves, so that a crowd of readers cannot hold them up.
        self.readers, self.writers = ConnectionQueue(READERS), ConnectionQueue(1)

    @asynccontextmanager
    async def begin(self, synced: bool, seconds: float | None) -> AsyncIterator[AsyncConnection]:
        async with self.engine.begin() as connection:
            driver: Any = (await connection.get_raw_connection()).driver_connection
            await driver.execute(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
            async with asyncio.timeout(seconds):
                yield connection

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
