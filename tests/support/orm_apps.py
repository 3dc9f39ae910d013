"""A small app on the Django or SQLAlchemy adapter, run as its own process, with a real Fidara in front of it."""

import json
import os
import secrets
import socket
import subprocess
import sys
import time
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psycopg
import pymysql
from playwright.async_api import expect

from fidara_core import Fidara
from fidara_core.testing import ScriptedModel
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from fidara_web.server import serving
from tests.support.gitea import free_port
from tests.support.live_app import ask_in_launcher
from tests.support.services import MARIADB, POSTGRES, require_server

ADAPTERS = Path(__file__).parents[2] / "adapters"
SECRET = "a-secret-of-the-tests-0123456789"
ENDLESS = {
    "sqlite": "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT MAX(i) FROM n",
    "postgresql": "SELECT pg_sleep(30)",
    "mariadb": "SELECT SUM(SLEEP(10)) FROM (SELECT 1 UNION SELECT 2) AS two",
}


@contextmanager
def scratch_database(engine, folder):
    """The address of an empty database."""
    name = f"test_{secrets.token_hex(6)}"
    if engine == "sqlite":
        yield f"sqlite:///{folder}/app.sqlite"
        return
    url = urlsplit(require_server(POSTGRES if engine == "postgresql" else MARIADB))
    if engine == "postgresql":
        connection, force = psycopg.connect(POSTGRES, autocommit=True), " WITH (FORCE)"
    else:
        login = {"user": url.username, "password": url.password or ""}
        connection, force = pymysql.connect(host=url.hostname, port=url.port, **login), ""
    with connection:
        connection.cursor().execute(f"CREATE DATABASE {name}")
        try:
            yield url._replace(path=f"/{name}").geturl()
        finally:
            connection.cursor().execute(f"DROP DATABASE {name}{force}")


@dataclass
class App:
    """The running app. `facts` has each user's id and token, and the ids that the ORM itself gives them."""

    url: str
    engine: str
    chat_port: int
    facts: dict

    def hook(self, name, user=None, **body):
        body |= {"user_id": self.facts[user]["id"]} if user else {}
        return httpx.post(
            f"{self.url}/fidara/{name}", json=body, headers={"X-Fidara-Secret": SECRET}, timeout=60
        )

    def tables(self, user):
        return {table["name"]: table for table in self.hook("catalogue", user).json()["tables"]}

    def select(self, sql):
        return self.hook("query", "staff", language="sql", query=sql, params=[]).json()

    def write(self, user, action, target=None, *, dry_run=False, key=None, **values):
        change = {"action": action, "op": action.split("_")[0], "target": target, "set": values}
        return self.hook(
            "write", user, **change, dry_run=dry_run, idempotency_key=key or secrets.token_hex()
        ).json()

    def effects(self):
        """What the app's on-commit work and mail have done since the last look."""
        return httpx.get(f"{self.url}/effects").json()


@contextmanager
def running(script, adapter, engine, folder, **variables):
    """The script fills its database, prints the facts as a line of JSON, and serves."""
    port, chat_port = free_port(), free_port()
    with scratch_database(engine, folder) as database:
        environment = os.environ | variables
        environment |= {"PYTHONPATH": str(ADAPTERS / adapter), "DATABASE": database, "PORT": str(port)}
        environment |= {"FIDARA_URL": f"http://127.0.0.1:{chat_port}", "FIDARA_WEBHOOK_SECRET": SECRET}
        with subprocess.Popen([sys.executable, script], env=environment, stdout=subprocess.PIPE) as process:
            try:
                facts = json.loads(process.stdout.readline())
                while process.poll() is None and not _listens(port):
                    time.sleep(0.05)
                yield App(f"http://127.0.0.1:{port}", engine, chat_port, facts)
            finally:
                process.kill()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@dataclass
class Chat:
    """Fidara's HTTP API, called as the app's users."""

    app: App
    fidara: Fidara
    http: httpx.AsyncClient

    async def post(self, user, path, body):
        headers = {"Authorization": f"Bearer {self.app.facts[user]['token']}"}
        reply = await self.http.post(path, json=body, headers=headers)
        assert reply.status_code == 200, (user, body, reply.text)
        return reply.json()

    async def rows(self, user, table, *columns):
        plan = {
            "steps": [{"name": "result", "from": table, "select": [f"{table}.{each}" for each in columns]}]
        }
        answer = await self.post(user, "/admin/plans/run", {"plan": plan})
        assert answer["status"] == "success" and answer["complete"], (user, table, answer)
        return answer["rows"]

    async def ids(self, user):
        """The keys of every row that Fidara gives the user, by table, in the form of the app's facts."""
        found = {}
        for name, table in self.app.tables(user).items():
            if name in self.app.facts[user]["ids"] or self.app.facts[user]["every_table"]:
                rows = await self.rows(user, name, *table["primary_key"])
                found[name] = sorted("/".join(map(str, row)).replace("-", "") for row in rows)
        return found

    async def write(self, user, **change):
        approval = (await self.post(user, "/write/propose", change))["approval_id"]
        return (await self.post(user, "/write/apply", {"approval_id": approval}))["results"][0]

    async def check(self, *users):
        report, tokens = Report(), [self.app.facts[user]["token"] for user in users]
        await check(report, self.fidara.settings, self.fidara.registry, tokens)
        return report


@asynccontextmanager
async def chat_with(app, folder, **settings):
    values = {"APP_URL": app.url, "WEBHOOK_SECRET": SECRET, "DATA_DIR": folder, "PORT": app.chat_port}
    values |= {"ADMIN_ROLES": "admin,staff,user", "TURNS_PER_MINUTE": 0} | settings
    async with (
        Fidara.open(values=values) as fidara,
        serving(fidara) as url,
        httpx.AsyncClient(base_url=f"{url}/api/fidara", timeout=60) as http,
    ):
        yield Chat(app, fidara, http)


async def ask_and_change_a_note(app, folder, page, picture):
    """As Ann, in the app's own page. Gives the answer to a count of her orders."""
    model = ScriptedModel()
    change = {"target": "A-1", "set": [{"field": "note", "value": "Ring twice"}]}
    request = "Set the note of order A-1 to Ring twice"
    model.says("resolve", {"kind": "new", "question": request})
    model.says("triage", {"kind": "route", "target": "write"})
    model.says("write", {"outcome": "propose", "action": "update_order", "changes": [change]})
    async with model.serve() as address, chat_with(app, folder, LLM_MODEL="scripted", LLM_BASE_URL=address):
        await page.goto(f"{app.url}/as/ann")
        screen = await ask_in_launcher(page, "how many orders")
        answer = await screen.answer.inner_text()
        await screen.ask(request)
        await screen.button("Apply").click()
        await expect(screen.button("Undo")).to_be_visible()
        await screen.inspect(picture)
        await page.goto("about:blank")
    return answer
