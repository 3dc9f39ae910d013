"""An app in memory: a SQLite database, and users who each see a part of it."""

import json
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from aiohttp import web

from fidara_core.api.source import Fetched
from fidara_core.errors import AppUnavailable, NotSent, QueryFailed, Unauthorized
from fidara_core.ir.plan import Scalar
from fidara_core.testing.serving import serving
from fidara_core.user import Caller, User

Json = dict[str, Any]


@dataclass
class AppUser:
    """A user of a `MemoryApp`.

    `tables` adds keys such as `record_scope` or `denied_columns` to a table's entry; None hides the table.

    `catalogue` adds keys to the catalogue itself. A test may change either between two requests.
    """

    user: User
    tables: dict[str, Json | None] = field(default_factory=dict)
    catalogue: Json = field(default_factory=dict)
    email: str | None = None


class MemoryApp:
    """A business app held in memory, for tests.

    `tables` are catalogue entries, `rows` are by table name, and `users` are by token.

    `queries` keeps every statement that was run. While `down` is set, the app cannot be reached.
    It takes the writes that a user's catalogue declares. `writes` keeps each real request, and `dry_runs` the
    others. `rule` may turn a request down, by giving the field and the message.
    """

    secret = "test-secret"
    needs_token = False

    def __init__(
        self,
        tables: Sequence[Json],
        rows: Mapping[str, Sequence[Sequence[Any]]],
        users: Mapping[str, AppUser],
    ) -> None:
        self.tables, self.users = list(tables), dict(users)
        self.queries: list[tuple[str, Sequence[Scalar]]] = []
        self.writes: list[Json] = []
        self.dry_runs: list[Json] = []
        self.rule: Callable[[Json], tuple[str | None, str] | None] = lambda request: None
        self.down = False
        self.database = sqlite3.connect(":memory:", check_same_thread=False)
        self.database.row_factory = sqlite3.Row
        for table in tables:
            kinds = {"integer": "INTEGER", "boolean": "INTEGER", "decimal": "REAL", "number": "REAL"}
            columns = [f'"{each["name"]}" {kinds.get(each["type"], "TEXT")}' for each in table["columns"]]
            self.database.execute(f'CREATE TABLE "{table["name"]}" ({", ".join(columns)})')
            self.insert(table["name"], rows.get(table["name"], ()))

    def insert(self, table: str, rows: Sequence[Sequence[Any]]) -> None:
        if rows:
            self.database.executemany(f'INSERT INTO "{table}" VALUES ({", ".join("?" * len(rows[0]))})', rows)

    async def verify(self, token: str) -> Caller:
        self._reach()
        if token not in self.users:
            raise Unauthorized("The app did not accept the token.")
        return Caller(self.users[token].user, token)

    async def user(self, caller: Caller) -> tuple[Caller, str | None]:
        self._reach()
        member = self._member(caller)
        return Caller(member.user), member.email

    async def catalogue(self, caller: Caller) -> bytes:
        self._reach()
        member = self._member(caller)
        additions = [(table, member.tables.get(table["name"], {})) for table in self.tables]
        unscoped: Json = {"record_scope": []}
        tables = [
            table | ({} if "row_filter" in added else unscoped) | added
            for table, added in additions
            if added is not None
        ]
        return json.dumps(
            {"tables": tables, "db_type": "sqlite", "schedules": True} | member.catalogue
        ).encode()

    async def query(self, caller: Caller, sql: str, params: Sequence[Scalar]) -> Fetched:
        return Fetched(json.loads(json.dumps(self._rows(sql, params)), parse_float=Decimal))

    async def write(self, caller: Caller, request: Mapping[str, Any]) -> Json:
        """It ignores idempotency keys, so a test sees every repeat."""
        if self.down:
            raise NotSent("The app is down.")
        (self.dry_runs if request["dry_run"] else self.writes).append(dict(request))
        reply: Json = {"acted_as": caller.user.id, "app_rules_verified": True}
        actions = {each["name"]: each for each in self._member(caller).catalogue.get("actions", ())}
        fault = self.rule(dict(request)) if request["action"] in actions else (None, "No such action.")
        if fault:
            return reply | {"ok": False, "field": fault[0], "error": fault[1]}
        record_id = None if request["dry_run"] else self.save(actions[request["action"]], request)
        return reply | {"ok": True, "record_id": record_id}

    def save(self, action: Json, request: Mapping[str, Any]) -> str:
        """Make the change, and give its record's key. A new record gets the next one, and the action's `x_defaults`."""
        table, key = action["table"], action.get("target_key", "id")
        if action["verb"] == "update":
            settings = ", ".join(f'"{name}" = ?' for name in request["set"])
            statement = f'UPDATE "{table}" SET {settings} WHERE "{key}" = ?'
            self.database.execute(statement, [*request["set"].values(), request["target"]])
            return str(request["target"])
        [(last,)] = self.database.execute(f'SELECT MAX(rowid) FROM "{table}"')
        values = {key: (last or 0) + 1} | action.get("x_defaults", {}) | request["set"]
        names, places = ", ".join(f'"{name}"' for name in values), ", ".join("?" * len(values))
        self.database.execute(f'INSERT INTO "{table}" ({names}) VALUES ({places})', list(values.values()))
        return str(values[key])

    async def close(self) -> None:
        self.database.close()

    def serve(self) -> AbstractAsyncContextManager[str]:
        """The same app behind real webhooks: `async with app.serve() as app_url`."""
        return serving(web.post("/fidara/{hook}", self._webhook))

    def _member(self, caller: Caller) -> AppUser:
        asker = (caller.user.id, caller.user.tenant)
        for member in self.users.values():
            if (member.user.id, member.user.tenant) == asker:
                return member
        raise Unauthorized("There is no such user.")

    def _reach(self) -> None:
        if self.down:
            raise AppUnavailable("The app is down.")

    def _rows(self, sql: str, params: Sequence[Scalar]) -> list[Json]:
        self._reach()
        self.queries.append((sql, params))
        try:
            return [dict(row) for row in self.database.execute(sql, params)]
        except sqlite3.Error as error:
            raise QueryFailed("The app could not run the query.") from error

    async def _webhook(self, request: web.Request) -> web.Response:
        if request.headers.get("X-Fidara-Secret") != self.secret:
            raise web.HTTPUnauthorized
        body = await request.json()
        try:
            if request.match_info["hook"] == "verify":
                return web.json_response(_facts((await self.verify(body["token"])).user))
            caller = Caller(User(body["user_id"], tenant=body.get("tenant")))
            if request.match_info["hook"] == "user":
                caller, email = await self.user(caller)
                return web.json_response(_facts(caller.user) | {"email": email})
            if request.match_info["hook"] == "write":
                return web.json_response(await self.write(caller, body))
            if request.match_info["hook"] == "catalogue":
                return web.json_response(body=await self.catalogue(caller))
            return web.json_response({"rows": self._rows(body["query"], body["params"])})
        except (Unauthorized, QueryFailed) as error:
            return web.json_response({"error": str(error)})
        except AppUnavailable:
            raise web.HTTPServiceUnavailable from None


def _facts(user: User) -> Json:
    return {"user_id" if name == "id" else name: value for name, value in vars(user).items()}
