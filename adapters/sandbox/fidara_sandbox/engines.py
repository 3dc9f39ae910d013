"""Connections, with a time limit, to SQLite, PostgreSQL and MariaDB. They only read, unless `writable`."""

import asyncio
import re
import sqlite3
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any, TypeVar

import asyncpg  # type: ignore[import-untyped]
from sqlalchemy import URL, Connection, Dialect, Engine, NullPool, StaticPool, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, SQLAlchemyError
from sqlalchemy.ext.asyncio import create_async_engine

from fidara_sandbox.errors import QueryError, SandboxError

T = TypeVar("T")
Row = dict[str, Any]

POOL_SIZE = 8
DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+asyncpg",
    "postgresql": "postgresql+asyncpg",
    "mariadb": "mysql+pymysql",
    "mysql": "mysql+pymysql",
}
FAULTS = (SQLAlchemyError, asyncpg.PostgresError, asyncpg.InterfaceError, OSError, OverflowError)
# Keeps out what a read-only transaction would still run, such as SET and COPY.
STARTS_A_QUERY = re.compile(r"[\s(]*(select|with)\b", re.IGNORECASE)


def parse_address(address: str) -> URL:
    """A SQLite file's path or a database's URL, with the driver that we use for it."""
    if "://" not in address:
        return URL.create("sqlite", database=address)
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise SandboxError("The database URL is not valid. Example: postgresql://user@host/name") from None
    if url.get_backend_name() not in DRIVERS:
        raise SandboxError(f"A database URL starts with one of {', '.join(DRIVERS)}, not {url.drivername}.")
    if not url.database:
        raise SandboxError("The database URL must end with the database's name.")
    if "sslmode" in url.query:  # libpq's word for asyncpg's `ssl`
        url = url.update_query_dict({"ssl": str(url.query["sslmode"])}).difference_update_query(["sslmode"])
    return url.set(drivername=DRIVERS[url.get_backend_name()])


def shown(url: URL) -> str:
    """The address without its password."""
    backend = url.get_backend_name()
    return str(url.database) if backend == "sqlite" else str(url.set(drivername=backend, query={}))


def reason(error: BaseException) -> str:
    cause = error.orig if isinstance(error, DBAPIError) else error
    return str(cause).partition("\n")[0] or type(cause).__name__


class Database(ABC):
    """`zone` is that of the session, which decides how datetimes stored with a zone are read."""

    param_style: str
    dialect: Dialect

    def __init__(self, url: URL, time_limit: float, zone: str | None, writable: bool) -> None:
        self.url, self.time_limit, self.zone, self.writable = url, time_limit, zone, writable

    @property
    def db_type(self) -> str:
        return "mariadb" if getattr(self.dialect, "is_mariadb", False) else self.dialect.name

    async def inspect(self, work: Callable[[Connection], T]) -> T:
        """Run the sandbox's own reading of the schema."""
        try:
            return await self._connected(work)
        except (*FAULTS, TypeError) as error:  # a driver takes an unknown URL option as a TypeError
            raise SandboxError(f"Cannot read {shown(self.url)}: {reason(error)}") from None

    async def change(self, work: Callable[[Connection], T]) -> T:
        """What `work` does not commit is rolled back."""
        return await self._connected(work)

    async def query(self, sql: str, params: Sequence[Any] = ()) -> list[Row]:
        if not STARTS_A_QUERY.match(sql):
            raise QueryError("only a SELECT is run here")
        try:
            return await self._connected(lambda connection: self._fetch(connection, sql, params))
        except (*FAULTS, TypeError, ValueError) as error:  # PyMySQL's, for parameters that do not fit
            raise QueryError(reason(error)) from None

    def _fetch(self, connection: Connection, sql: str, params: Sequence[Any]) -> list[Row]:
        result = connection.exec_driver_sql(sql, tuple(params))
        names = list(result.keys())
        if len(set(names)) < len(names):
            raise QueryError("two columns have the same name, so one would be lost: name them with AS")
        return [dict(zip(names, row, strict=True)) for row in result]

    @abstractmethod
    async def _connected(self, work: Callable[[Connection], T]) -> T: ...

    @abstractmethod
    async def close(self) -> None: ...


class BlockingDatabase(Database):
    """One whose driver blocks, and so runs in a thread."""

    engine: Engine

    async def _connected(self, work: Callable[[Connection], T]) -> T:
        def run() -> T:
            with self.engine.connect() as connection:
                return work(connection)

        return await asyncio.to_thread(run)

    async def close(self) -> None:
        self.engine.dispose()


class SQLite(BlockingDatabase):
    param_style = "qmark"

    def __init__(self, url: URL, time_limit: float, zone: str | None, writable: bool) -> None:
        super().__init__(url, time_limit, zone, writable)
        self.path = Path(str(url.database)).expanduser().resolve()
        if not self.path.is_file():
            raise SandboxError(f"There is no database file at {self.path}.")
        # Writes take turns, so they can share one connection.
        pool = StaticPool if writable else NullPool
        self.engine = create_engine("sqlite://", creator=self._connect, poolclass=pool)
        self.dialect = self.engine.dialect

    def _connect(self) -> sqlite3.Connection:
        address = f"{self.path.as_uri()}?mode={'rw' if self.writable else 'ro'}"
        connection = sqlite3.connect(address, uri=True, check_same_thread=False)
        if self.writable:  # Only Arcwell is written, and it can be built anew.
            connection.execute("PRAGMA synchronous = OFF")
        connection.text_factory = lambda raw: raw.decode(errors="replace")  # SQLite stores any bytes as text
        return connection

    def _fetch(self, connection: Connection, sql: str, params: Sequence[Any]) -> list[Row]:
        driver: Any = connection.connection.driver_connection
        deadline = time.monotonic() + self.time_limit
        driver.set_progress_handler(lambda: time.monotonic() > deadline, 100_000)
        return super()._fetch(connection, sql, params)


class MariaDB(BlockingDatabase):
    param_style = "format"

    def __init__(self, url: URL, time_limit: float, zone: str | None, writable: bool) -> None:
        super().__init__(url, time_limit, zone, writable)
        self.engine = create_engine(
            url, pool_size=POOL_SIZE, pool_pre_ping=True, connect_args={"charset": "utf8mb4"}
        )
        self.dialect = self.engine.dialect
        event.listen(self.engine, "connect", self._set_up)

    def _set_up(self, driver: Any, _record: object) -> None:
        with driver.cursor() as cursor:
            cursor.execute(f"SET SESSION TRANSACTION READ {'WRITE' if self.writable else 'ONLY'}")
            if "mariadb" in driver.get_server_info().lower():
                cursor.execute("SET max_statement_time = %s", [self.time_limit])
            else:
                cursor.execute("SET max_execution_time = %s", [round(self.time_limit * 1000)])
            if self.zone:  # a zone's name needs the server's time zone tables; an offset does not
                cursor.execute("SET time_zone = %s", ["+00:00" if self.zone == "UTC" else self.zone])


class PostgreSQL(Database):
    param_style = "dollar"

    def __init__(self, url: URL, time_limit: float, zone: str | None, writable: bool) -> None:
        super().__init__(url, time_limit, zone, writable)
        session = {
            "default_transaction_read_only": "off" if writable else "on",
            "statement_timeout": str(round(time_limit * 1000)),
            "timezone": zone or "UTC",
            "plan_cache_mode": "force_custom_plan",  # one user's scope is no guide to the next one's
            "jit": "off",
        }
        self.engine = create_async_engine(
            url,
            pool_size=POOL_SIZE,
            pool_pre_ping=True,
            connect_args={"server_settings": session, "timeout": 10},
        )
        self.dialect = self.engine.dialect
        event.listen(self.engine.sync_engine, "connect", lambda driver, _: driver.run_async(self._set_up))

    async def _set_up(self, driver: Any) -> None:
        """`money` would come as text in the server's locale, such as $1,234.50."""
        places = await driver.fetchval("SELECT scale(CAST(CAST(1 AS money) AS numeric))")
        await driver.set_type_codec(
            "money",
            schema="pg_catalog",
            format="binary",
            encoder=lambda value: int(Decimal(str(value)).scaleb(places)).to_bytes(8, signed=True),
            decoder=lambda raw: Decimal(int.from_bytes(raw, signed=True)).scaleb(-places),
        )

    async def _connected(self, work: Callable[[Connection], T]) -> T:
        async with self.engine.connect() as connection:
            return await connection.run_sync(work)

    async def close(self) -> None:
        await self.engine.dispose()


def open_database(
    url: URL, time_limit: float, zone: str | None = None, *, writable: bool = False
) -> Database:
    kinds: dict[str, Callable[[URL, float, str | None, bool], Database]] = {
        "sqlite": SQLite,
        "postgresql": PostgreSQL,
        "mysql": MariaDB,
    }
    return kinds[url.get_backend_name()](url, time_limit, zone, writable)
