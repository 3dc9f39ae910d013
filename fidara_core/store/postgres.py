"""The store on PostgreSQL, which any number of processes may share."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from sqlalchemy import URL, event, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from fidara_core.store.postgres_address import for_asyncpg
from fidara_core.store.queue import ConnectionQueue

MIGRATION_LOCK = 0x_F1DA_4A
CONNECTIONS = 15
WAIT_SECONDS = 30
FULL_SECONDS = 30
_DISK_FULL = "53100"
# A pooler may give each transaction another server connection, which lacks what was prepared on the last.
_NOTHING_PREPARED = {
    "statement_cache_size": 0,
    "prepared_statement_cache_size": 0,
    "prepared_statement_name_func": lambda: "",
}


class Postgres:
    """The store on asyncpg. Connections rest in autocommit, where a ping or a read is one round trip, not three."""

    insert = staticmethod(insert)

    def __init__(self, url: URL, **options: Any) -> None:
        url, arguments = for_asyncpg(url)
        self.engine = create_async_engine(
            url,
            connect_args=arguments,
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            pool_pre_ping=True,
            **options,
        )
        self.readers = self.writers = ConnectionQueue(CONNECTIONS)
        self._may_be_pooled, self._full_until = True, 0.0
        event.listen(self.engine.sync_engine, "do_connect", self._suit_a_pooler)
        event.listen(self.engine.sync_engine, "handle_error", self._notice_full)

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[AsyncConnection]:
        """A server that has gone silent is noticed here, by the ping. A statement may take as long as it needs."""
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(WAIT_SECONDS):
                connection = await stack.enter_async_context(self.engine.connect())
            yield connection

    @asynccontextmanager
    async def begin(self, synced: bool, seconds: float | None) -> AsyncIterator[AsyncConnection]:
        """The server's own `synchronous_commit` decides what is synced."""
        async with self.connect() as connection, asyncio.timeout(seconds):
            await connection.execution_options(isolation_level="READ COMMITTED")
            async with connection.begin():
                if seconds:  # If this process freezes or is cut off, the server frees its locks.
                    limit = f"SET LOCAL idle_in_transaction_session_timeout = {round(seconds * 1000)}"
                    await connection.exec_driver_sql(limit)
                yield connection

    async def prepare(self, connection: AsyncConnection) -> None:
        """Lock out other migrations, and find out whether a pooler is in between: it makes up a process id."""
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
        driver: Any = (await connection.get_raw_connection()).driver_connection
        real = (await connection.exec_driver_sql("SELECT pg_backend_pid()")).scalar()
        self._may_be_pooled = real != driver.get_server_pid()

    async def lock(self, connection: AsyncConnection, name: str) -> None:
        await connection.execute(select(func.pg_advisory_xact_lock(func.hashtextextended(name, 0))))

    def is_full(self) -> bool:
        """The server does not tell its free space, so this goes by the last write that found none."""
        return time.monotonic() < self._full_until

    def _suit_a_pooler(self, _dialect: Any, _record: Any, _args: Any, arguments: dict[str, Any]) -> None:
        if self._may_be_pooled:
            arguments.update(_NOTHING_PREPARED)

    def _notice_full(self, failure: ExceptionContext) -> None:
        if getattr(failure.original_exception, "sqlstate", None) == _DISK_FULL:
            self._full_until = time.monotonic() + FULL_SECONDS
