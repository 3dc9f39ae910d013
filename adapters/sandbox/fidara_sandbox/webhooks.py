"""The webhooks that Fidara calls: verify, user, catalogue, query and write."""

import asyncio
import json
import logging
import math
from collections.abc import Awaitable, Callable
from datetime import timedelta
from decimal import Decimal
from typing import Any

from aiohttp import web

from fidara_sandbox.engines import Row
from fidara_sandbox.errors import QueryError
from fidara_sandbox.sandbox import Account, Sandbox, same_secret

log = logging.getLogger(__name__)
Body = dict[str, Any]
ROWS_WORTH_A_THREAD = 500


def to_wire(value: object) -> object:
    """Decimals travel as text, so that no digit is lost. JSON has no word for NaN or infinity."""
    match value:
        case None | int() | str():
            return value
        case float():
            return value if math.isfinite(value) else None
        case Decimal():
            return f"{value:f}" if value.is_finite() else None
        case bytes():
            return value.decode(errors="replace")
        case timedelta():  # MariaDB's TIME, which may be negative or past 24 hours
            minutes, seconds = divmod(abs(value) // timedelta(seconds=1), 60)
            fraction = f".{abs(value).microseconds:06d}" if value.microseconds else ""
            return f"{'-' * (value.days < 0)}{minutes // 60:02d}:{minutes % 60:02d}:{seconds:02d}{fraction}"
    return str(value)


def _rows_json(rows: list[Row]) -> str:
    return json.dumps({"rows": [{k: to_wire(v) for k, v in row.items()} for row in rows], "error": None})


def _profile(account: Account) -> Body:
    known = {"locale": account.locale, "timezone": account.timezone}
    profile = {"user_id": account.id, "role": account.role, "display_name": account.name, "error": None}
    return profile | {key: value for key, value in known.items() if value}


def _refusal(kind: type[web.HTTPClientError], message: str) -> web.HTTPClientError:
    return kind(text=json.dumps({"error": message}), content_type="application/json")


class Webhooks:
    def __init__(self, sandbox: Sandbox, secret: str) -> None:
        self.sandbox, self.secret = sandbox, secret
        self.catalogues = {id_: json.dumps(account.catalogue) for id_, account in sandbox.accounts.items()}

    def routes(self) -> list[web.RouteDef]:
        hooks = (self.verify, self.user, self.catalogue, self.query, self.write)
        return [web.post(f"/fidara/{hook.__name__}", self._guarded(hook)) for hook in hooks]

    def _guarded(
        self, hook: Callable[[Body], Awaitable[web.Response]]
    ) -> Callable[[web.Request], Awaitable[web.Response]]:
        async def handle(request: web.Request) -> web.Response:
            if not same_secret(request.headers.get("X-Fidara-Secret", ""), self.secret):
                raise _refusal(web.HTTPUnauthorized, "wrong secret")
            try:
                body = json.loads(await request.read())
            except (ValueError, RecursionError):
                body = None
            if not isinstance(body, dict):
                raise _refusal(web.HTTPBadRequest, "the body must be a JSON object")
            return await hook(body)

        return handle

    def _account(self, body: Body) -> Account:
        if account := self.sandbox.accounts.get(str(body.get("user_id"))):
            return account
        raise _refusal(web.HTTPNotFound, "unknown user")

    async def verify(self, body: Body) -> web.Response:
        token = body.get("token")
        if not isinstance(token, str) or not (account := self.sandbox.owner_of(token)):
            return web.json_response({"user_id": None, "error": "unknown token"})
        return web.json_response(_profile(account))

    async def user(self, body: Body) -> web.Response:
        if account := self.sandbox.accounts.get(str(body.get("user_id"))):
            return web.json_response(_profile(account) | {"email": account.email})
        return web.json_response({"user_id": None, "error": "unknown user"})

    async def catalogue(self, body: Body) -> web.Response:
        return web.json_response(text=self.catalogues[self._account(body).id])

    async def query(self, body: Body) -> web.Response:
        self._account(body)
        sql, params = body.get("query"), body.get("params", [])
        if not isinstance(sql, str) or not isinstance(params, list):
            raise _refusal(web.HTTPBadRequest, "query must be text, and params a list")
        try:
            if body.get("language") != "sql":
                raise QueryError("only the language sql is run here")
            if any(isinstance(param, list | dict) for param in params):
                raise QueryError("params must be scalars")
            rows = await self.sandbox.database.query(sql, params)
        except QueryError as error:
            log.warning("A query failed: %s", error)
            return web.json_response({"rows": [], "error": str(error)})
        many = len(rows) > ROWS_WORTH_A_THREAD
        return web.json_response(text=await asyncio.to_thread(_rows_json, rows) if many else _rows_json(rows))

    async def write(self, body: Body) -> web.Response:
        account, writer = self._account(body), self.sandbox.writer
        if writer is None:
            return web.json_response(
                {"ok": False, "acted_as": account.id, "error": "This database is only read."}
            )
        # A caller that hangs up must not leave a committed write with its key forgotten.
        return web.json_response(
            await asyncio.shield(writer.write(account.id, account.role, account.catalogue, body))
        )
