"""The embedded store: one SQLite file, which several processes on one machine may share."""

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Row, create_engine, event
from sqlalchemy.exc import OperationalError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from fidara_core.text.surrogates import load_json

WAIT_SECONDS = 30
READERS = 3
Given = TypeVar("Given")


class Sqlite:
    """aiosqlite crosses to its thread and back five times for one statement, which costs more than the statement.

    So most work has plain connections: one that looks up in place, a few that read on threads, and one on a
    thread that is handed a whole transaction at once.
    """

    def __init__(self, url: URL) -> None:
        if not url.database or url.database == ":memory:":
            raise ValueError("a SQLite store needs a file")
        path = Path(url.database)
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)
        # Errors leave their parameters out, as those hold users' rows.
        options: dict[str, Any] = {
            "connect_args": {"timeout": WAIT_SECONDS},
            "hide_parameters": True,
            "json_deserializer": load_json,
        }
        self.engine = create_async_engine(url.set(drivername="sqlite+aiosqlite"), pool_size=1, **options)
        self._plain = create_engine(url.set(drivername="sqlite"), pool_size=READERS + 2, **options)
        for engine in (self.engine.sync_engine, self._plain):
            event.listen(engine, "connect", _configure)
        self._reader, self._writer = self._plain.connect(), self._plain.connect()
        self._thread, self._readers = ThreadPoolExecutor(1, "store"), ThreadPoolExecutor(READERS, "store")
        # Writers queue here in order, where SQLite's own lock would make them sleep and retry.
        self._queue = asyncio.Lock()

    @asynccontextmanager
    async def begin(self) -> AsyncIterator[AsyncConnection]:
        async with self._first_in_queue(), self.engine.begin() as connection:
            yield connection

    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        """With a write-ahead log a reader waits for nobody, so this does not hold up the event loop."""
        return self._reader.execute(query, values).all()

    async def select(self, query: Executable) -> Sequence[Row[Any]]:
        def read() -> Sequence[Row[Any]]:
            with self._plain.connect() as connection:
                return connection.execute(query).all()

        return await asyncio.wrap_future(self._readers.submit(read))

    async def transact(self, work: Callable[[Connection], Given], synced: bool) -> Given:
        async with self._first_in_queue():
            return await asyncio.wrap_future(self._thread.submit(self._transact, work, synced))

    @asynccontextmanager
    async def _first_in_queue(self) -> AsyncIterator[None]:
        """Behind another process's lock, each would otherwise wait as long as all before it together."""
        async with asyncio.timeout(WAIT_SECONDS):
            await self._queue.acquire()
        try:
            yield
        finally:
            self._queue.release()

    def _transact(self, work: Callable[[Connection], Given], synced: bool) -> Given:
        with self._writer.begin():
            self._writer.exec_driver_sql(f"PRAGMA synchronous = {'FULL' if synced else 'NORMAL'}")
            return work(self._writer)

    async def lock_out_others(self, connection: AsyncConnection) -> None:
        await _use_write_ahead_log(connection)
        # SQLite alters a table by copying it and dropping the old one, which would delete its rows' children.
        await connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        await connection.exec_driver_sql("BEGIN IMMEDIATE")

    async def close(self) -> None:
        self._reader.close()
        await asyncio.wrap_future(self._thread.submit(self._writer.close))
        await asyncio.to_thread(self._readers.shutdown)
        self._plain.dispose()
        await self.engine.dispose()


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    cursor = connection.cursor()
    cursor.execute("PRAGMA foreign_keys = ON")
    # The record that a write was sent must outlast a power cut, or the write could be sent again.
    cursor.execute("PRAGMA synchronous = FULL")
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
