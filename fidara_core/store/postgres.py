"""The store on PostgreSQL, which any number of processes may share."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any

from sqlalchemy import URL
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

MIGRATION_LOCK = 0x_F1DA_4A
CONNECTIONS = 15
WAIT_SECONDS = 30


class Postgres:
    """The store on asyncpg. Connections rest in autocommit, where a ping or a read is one round trip, not three."""

    insert = staticmethod(insert)

    def __init__(self, url: URL, **options: Any) -> None:
        if mode := url.query.get("sslmode"):
            url = url.difference_update_query(["sslmode"]).update_query_dict({"ssl": mode})
        self.engine = create_async_engine(
            url.set(drivername="postgresql+asyncpg"),
            isolation_level="AUTOCOMMIT",
            pool_size=CONNECTIONS,
            pool_pre_ping=True,
            **options,
        )

    @asynccontextmanager
    async def connect(self) -> AsyncIterator[AsyncConnection]:
        """A server that has gone silent is noticed here, by the ping. A statement may take as long as it needs."""
        async with AsyncExitStack() as stack:
            async with asyncio.timeout(WAIT_SECONDS):
                connection = await stack.enter_async_context(self.engine.connect())
            yield connection

    @asynccontextmanager
    async def begin(self, synced: bool) -> AsyncIterator[AsyncConnection]:
        """The server's own `synchronous_commit` decides what is synced."""
        async with self.connect() as connection:
            await connection.execution_options(isolation_level="READ COMMITTED")
            async with connection.begin():
                yield connection

    async def lock_out_others(self, connection: AsyncConnection) -> None:
        await connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})")
