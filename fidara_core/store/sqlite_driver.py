"""aiosqlite, with one trip to its thread for each statement.

As it comes, it makes five for a SELECT: to open a cursor, execute, fetch, close and roll back.
Each trip takes longer than one of the store's statements does.
"""

import asyncio
import sqlite3
from collections.abc import Callable
from functools import partial
from typing import Any, Self

import aiosqlite

ROWS_PER_FETCH = 64  # aiosqlite's default


class Connection(aiosqlite.Connection):
    """A connection whose cursors are buffered. It takes the arguments of `sqlite3.connect`."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, *arguments, **options), ROWS_PER_FETCH)
        self._thread.daemon = True  # A connection that is left open must not keep the process alive.

    def cursor(self) -> Any:
        return BufferedCursor(self)

    async def rollback(self) -> None:
        if self.in_transaction:
            await super().rollback()

    async def run(self, work: Callable[[sqlite3.Connection], None]) -> None:
        """Do the work on this connection's thread. Cancelling does not reach a thread, so it interrupts SQLite."""
        try:
            await self._execute(work, self._conn)  # type: ignore[no-untyped-call]
        except asyncio.CancelledError:
            if self._connection:  # It may have been closed meanwhile.
                await self.interrupt()
            raise


class BufferedCursor:
    """A cursor that takes all of a statement's rows as it runs it, and so has nothing to open or close."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._rows: list[Any] = []
        self.description: Any = None
        self.rowcount = -1
        self.lastrowid: int | None = None

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, parameters: Any = ()) -> None:
        await self._connection.run(lambda connection: self._take(connection.execute(sql, parameters)))

    async def executemany(self, sql: str, parameters: Any) -> None:
        await self._connection.run(lambda connection: self._take(connection.executemany(sql, parameters)))

    async def fetchall(self) -> list[Any]:
        rows, self._rows = self._rows, []
        return rows

    async def close(self) -> None:
        self._rows = []

    def _take(self, cursor: sqlite3.Cursor) -> None:
        try:
            self._rows = cursor.fetchall()
            self.description, self.rowcount = cursor.description, cursor.rowcount
            self.lastrowid = cursor.lastrowid
        finally:
            cursor.close()
