"""The store on PostgreSQL, which any number of processes may share."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Row
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from fidara_core.text.surrogates import load_json

MIGRATION_LOCK = 0x_F1DA_4A
CONNECTIONS = 15
WAIT_SECONDS = 30
Given = TypeVar("Given")


class Postgres:
    """Connections rest in autocommit, where a ping or a look-up is one round trip and not three."""

    def __init__(self, url: URL) -> None:
        if mode := url.query.get("sslmode"):
            url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": mode})
        self.engine = create_async_engine(
            url.set(drivername="postgresql+asyncpg"),
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            max_overflow=0,
            pool_use_lifo=True,
            pool_pre_ping=True,
            json_deserializer=load_json,
            hide_parameters=True,  # They hold users' rows.
        )

    @asynccontextmanager
    async def _connect(self) -> AsyncIterator[AsyncConnection]:
        """A server that has gone silent is noticed here, by the ping. A statement may take as long as it needs."""
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(WAIT_SECONDS):
                connection = await stack.enter_async_context(self.engine.connect())
            yield connection

    @asynccontextmanager
    async def begin(self) -> AsyncIterator[AsyncConnection]:
        async with self._connect() as connection:
            await connection.execution_options(isolation_level="READ COMMITTED")
            async with connection.begin():
                yield connection

    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> Sequence[Row[Any]]:
        """Every request begins with one, so a server that hangs gets them refused and not piled up."""
        async with asyncio.timeout(WAIT_SECONDS), self.engine.connect() as connection:
            return (await connection.execute(query, values)).all()

    async def select(self, query: Executable) -> Sequence[Row[Any]]:
        async with self._connect() as connection:
            return (await connection.execute(query)).all()

    async def transact(self, work: Callable[[Connection], Given], synced: bool) -> Given:
        """The server's own `synchronous_commit` decides what is synced."""
        async with self.begin() as connection:
            return await connection.run_sync(work)

    async def lock_out_others(self, connection: AsyncConnection) -> None:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")

    async def close(self) -> None:
        await self.engine.dispose()
