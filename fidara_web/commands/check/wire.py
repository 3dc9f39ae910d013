"""The webhooks as they really answer. Unlike a running Fidara, a check shows the app's own error texts."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import aiohttp

from fidara_core.api.source import Fetched
from fidara_core.catalogue.access import Access
from fidara_core.data.bounded import read_bounded
from fidara_core.data.webhooks import MAX_REPLY_BYTES, about
from fidara_core.emit import emit
from fidara_core.emit.printer import Statement
from fidara_core.errors import QueryFailed
from fidara_core.ir.expressions import Field
from fidara_core.ir.plan import Scalar
from fidara_core.ir.relations import Select
from fidara_core.user import Caller


@dataclass(frozen=True)
class Answered:
    """A webhook's reply. `status` is None where none could be read, and `body` is empty unless a JSON object."""

    status: int | None
    body: Mapping[str, Any]
    too_large: bool = False

    def __str__(self) -> str:
        if self.too_large:
            return "sent more than Fidara reads"
        return f"answered {self.status}" if self.status else "gave no answer"


@dataclass(frozen=True)
class Wire:
    session: aiohttp.ClientSession
    app_url: str
    secret: str | None

    async def post(self, hook: str, body: Mapping[str, Any]) -> Answered:
        headers = {"Accept": "application/json"}
        if self.secret is not None:
            headers["X-Fidara-Secret"] = self.secret
        url = f"{self.app_url}/fidara/{hook}"
        try:
            async with self.session.post(url, json=body, headers=headers, allow_redirects=False) as reply:
                raw = await read_bounded(reply.content.iter_any(), MAX_REPLY_BYTES[hook])
        except (aiohttp.ClientError, TimeoutError):
            return Answered(None, {})
        if raw is None:
            return Answered(None, {}, too_large=True)
        try:
            parsed = json.loads(raw, parse_float=Decimal)
        except (ValueError, ArithmeticError, RecursionError):
            parsed = None
        return Answered(reply.status, parsed if isinstance(parsed, dict) else {})


@dataclass(frozen=True)
class Subject:
    """One of the users that the app is tested as."""

    wire: Wire
    caller: Caller
    access: Access

    async def post(self, hook: str, **body: Any) -> Answered:
        return await self.wire.post(hook, about(self.caller) | body)

    async def query(self, sql: str, params: Sequence[Scalar] = ()) -> Fetched:
        """Raises `QueryFailed` with the app's reason."""
        reply = await self.post("query", language="sql", query=sql, params=list(params))
        if reply.status != 200:
            raise QueryFailed(f"the query webhook {reply}")
        if reply.body.get("error") is not None:
            raise QueryFailed(str(reply.body["error"]) or "error is empty, but not null")
        rows = reply.body.get("rows")
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise QueryFailed("rows is not a list of objects")
        return Fetched(rows, bool(reply.body.get("truncated")))

    async def select(self, select: Select, fields: Sequence[Field], most: int = 1) -> list[list[Any]]:
        """The rows as the app spelt them, from the same scoped SQL that an answer would send."""
        [statement] = emit(select, fields, self.access, most_rows=most).fetches
        assert isinstance(statement, Statement)
        fetched = await self.query(statement.sql, statement.params)
        try:
            return [[row[statement.columns[field]] for field in fields] for row in fetched.rows]
        except KeyError:
            raise QueryFailed("the rows are not keyed by the query's own column names") from None


def user_name(caller: Caller) -> str:
    user = caller.user
    return (user.display_name or f"user {user.id}") + (f" of {user.tenant}" if user.tenant else "")
