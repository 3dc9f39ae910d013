"""The connection to the store, and its migration."""

import asyncio
import ssl
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, Self

from sqlalchemy import URL, Connection, Executable, Row, Table, make_url
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.errors import StartupError
from fidara_core.store.outage import noticing_outage
from fidara_core.store.postgres import Postgres
from fidara_core.store.sqlite import Sqlite
from fidara_core.text.surrogates import load_json

LOOK_UP_SECONDS = 30
Insert = sqlite.Insert | postgresql.Insert


class Store:
    """Fidara's own database, on SQLite or PostgreSQL. Every method may raise `StoreUnavailable`.

    The queries are in the other modules of this package, as functions that take a store and a user.
    """

    def __init__(self, url: URL, timeout: float | None = None) -> None:
        self._timeout = timeout
        self._database = (Sqlite if url.get_backend_name() == "sqlite" else Postgres)(
            url,
            max_overflow=0,
            pool_use_lifo=True,
            json_deserializer=load_json,
            hide_parameters=True,  # They hold users' rows, and errors are logged.
        )
        self.engine, self.is_full = self._database.engine, self._database.is_full
        self.insert: Callable[[Table], Insert] = self._database.insert

    @classmethod
    async def open(cls, address: str, timeout: float | None = None) -> Self:
        """Connect and migrate. `timeout` is the seconds that a transaction may take. Raises `StartupError`."""
        store = None
        try:
            store = cls(make_url(address), timeout)
            await store._migrate()
        except Exception as error:  # Drivers raise their own kinds while connecting.
            if store:
                await store.close()
            cause = " ".join(str(getattr(error, "orig", error)).split()) or type(error).__name__
            if isinstance(error, ssl.SSLCertVerificationError):
                cause += ". Name the file of the server's certificate authority in the address's sslrootcert"
            raise StartupError(
                f"The store cannot be opened: {cause}. Check FIDARA_DATABASE_URL and FIDARA_DATA_DIR."
            ) from error
        return store

    async def close(self) -> None:
        await self.engine.dispose()

    @asynccontextmanager
    async def begin(self, *, synced: bool = True, timed: bool = True) -> AsyncIterator[AsyncConnection]:
        """A transaction. Every write goes through here.

        One that is not `synced` outlasts a crash of the process, but a power cut only once a synced one follows.
        One that is `timed` is rolled back at the store's timeout, which starts when it has left the queue.
        """
        seconds = self._timeout if timed else None
        with noticing_outage():
            async with self._database.writers.place(), self._database.begin(synced, seconds) as connection:
                yield connection

    async def lock(self, connection: AsyncConnection, name: str) -> None:
        """Make the transactions that lock this name, and then write, go one after another."""
        await self._database.lock(connection, name)

    async def all(self, statement: Executable, values: Mapping[str, Any] | None = None) -> list[Row[Any]]:
        """Run one statement and give its rows. A SELECT needs no transaction, so it waits for no writer."""
        if statement.is_select:
            return await self._read(statement, values, seconds=None)
        async with self.begin() as connection:
            return list(await connection.execute(statement, values))

    async def first(self, statement: Executable) -> Row[Any] | None:
        return next(iter(await self.all(statement)), None)

    async def one(self, query: Executable, missing: Exception) -> Row[Any]:
        """The first row. Raises `missing` if there is none."""
        if (found := await self.first(query)) is None:
            raise missing
        return found

    async def look_up(self, query: Executable, values: Mapping[str, Any]) -> list[Row[Any]]:
        """A quick read with a time limit. Every request begins with one, so none pile up on a store that hangs."""
        return await self._read(query, values, LOOK_UP_SECONDS)

    async def change(self, statement: Executable, *then: Executable) -> int:
        """Give the number of rows that `statement` changed. If it changed any, run `then` in the same transaction."""
        async with self.begin() as connection:
            if changed := (await connection.execute(statement)).rowcount:
                for each in then:
                    await connection.execute(each)
        return changed

    def upsert(
        self, table: Table, values: Mapping[str, Any], update: Mapping[str, Any] | None = None
    ) -> Insert:
        """An insert that, where the primary key is taken, sets `update` (by default the values) instead."""
        changes = update or {name: value for name, value in values.items() if name not in table.primary_key.c}
        insert = self.insert(table).values(values)
        return insert.on_conflict_do_update(index_elements=list(table.primary_key), set_=changes)

    async def _read(
        self, query: Executable, values: Mapping[str, Any] | None, seconds: float | None
    ) -> list[Row[Any]]:
        with noticing_outage():
            async with (
                self._database.readers.place(),
                asyncio.timeout(seconds),
                self._database.connect() as connection,
            ):
                return list(await connection.execute(query, values))

    async def _migrate(self) -> None:
        """Under a lock, so that of several processes that start together only the first finds work to do."""
        async with self._database.begin(synced=True, seconds=None) as connection:
            await self._database.prepare(connection)
            await connection.run_sync(_upgrade)
        await self.engine.dispose()  # That connection was set up for migrating.


def _upgrade(connection: Connection) -> None:
    from alembic import command
    from alembic.config import Config
    from alembic.script.revision import ResolutionError
    from alembic.util import CommandError

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "fidara_core.store:migrations")
    try:
        command.upgrade(config, "head")
    except CommandError as error:
        if isinstance(error.__cause__, ResolutionError):
            raise ValueError(
                "a newer version of Fidara has migrated it, so run that one or restore a backup"
            ) from None
        raise
