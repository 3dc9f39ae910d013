"""Scratch databases for the sandbox adapter, and the adapter running on them."""

import secrets
import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager
from dataclasses import dataclass
from importlib.resources import files
from urllib.parse import urlsplit

import aiohttp

from fidara_core import Fidara
from fidara_sandbox import arcwell
from fidara_sandbox.access import load_access
from fidara_sandbox.engines import parse_address
from fidara_sandbox.sandbox import Sandbox, open_sandbox
from fidara_sandbox.server import serving
from tests.support.services import MARIADB, POSTGRES, require_server

ENGINES = ("sqlite", "postgresql", "mariadb")
SECRET = "a secret for tests"


def execute(url, *statements):
    """Runs statements with every right, through a driver other than the sandbox's where there is one."""
    if url.get_backend_name() == "sqlite":
        connection = sqlite3.connect(url.database, isolation_level=None)
    elif url.get_backend_name() == "postgresql":
        import psycopg

        address = url.set(drivername="postgresql").render_as_string(hide_password=False)
        connection = psycopg.connect(address, autocommit=True)
    else:
        import pymysql

        connection = pymysql.connect(**url.translate_connect_args(username="user"), autocommit=True)
    with closing(connection):
        cursor = connection.cursor()
        for statement in statements:
            cursor.execute(statement)
        return [tuple(row) for row in cursor.fetchall()] if cursor.description else []


@contextmanager
def scratch_database(engine, folder):
    name = f"test_{secrets.token_hex(6)}"
    if engine == "sqlite":
        yield parse_address(str(folder / f"{name}.sqlite"))
        return
    server = urlsplit(require_server(POSTGRES if engine == "postgresql" else MARIADB))
    lobby = parse_address(server._replace(path=server.path or "/information_schema").geturl())
    execute(lobby, f"CREATE DATABASE {name}")
    try:
        yield lobby.set(database=name)
    finally:
        execute(lobby, f"DROP DATABASE {name}{' WITH (FORCE)' if engine == 'postgresql' else ''}")


@dataclass
class Running:
    sandbox: Sandbox
    address: str
    client: aiohttp.ClientSession

    @property
    def tokens(self):
        return {account.login: account.token for account in self.sandbox.accounts.values()}

    async def call(self, hook, **body):
        url = f"{self.address}/fidara/{hook}"
        async with self.client.post(url, json=body, headers={"X-Fidara-Secret": SECRET}) as response:
            return await response.json()

    async def query(self, sql, *params, user="admin"):
        return await self.call("query", user_id=user, language="sql", query=sql, params=params)


@asynccontextmanager
async def running_sandbox(url, access, folder, **limits):
    async with (
        open_sandbox(url, access, folder, **limits) as sandbox,
        serving(
            sandbox, secret=SECRET, port=0, chat_url="http://127.0.0.1:8000", pages=arcwell.PAGES
        ) as address,
        aiohttp.ClientSession() as client,
    ):
        yield Running(sandbox, address, client)


@asynccontextmanager
async def fidara_on_arcwell(engine, folder, now, lines):
    """Fidara with Arcwell's overlay, its sandbox and the database's address. The clock stands at `now`."""
    with scratch_database(engine, folder) as url:
        await arcwell.build(url, now.date(), lines)
        async with (
            running_sandbox(url, load_access(arcwell.ACCESS_FILE), folder) as app,
            Fidara.open(
                values={},
                clock=lambda: now,
                app_url=app.address,
                webhook_secret=SECRET,
                data_dir=folder,
                turns_per_minute=0,
                semantics_file=str(files("fidara_semantics") / "arcwell.yaml"),
            ) as fidara,
        ):
            yield fidara, app, url
