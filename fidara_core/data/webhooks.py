"""The app behind its webhooks: verify, user, catalogue, query and write."""

import asyncio
import itertools
import json
import logging
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

import aiohttp
from babel import Locale, UnknownLocaleError

from fidara_core.api.source import Fetched
from fidara_core.data.bounded import read_bounded
from fidara_core.data.fair_queue import FairQueue, Shares
from fidara_core.errors import AppUnavailable, NotSent, QueryFailed, Unauthorized
from fidara_core.ir.plan import Scalar
from fidara_core.settings import Settings
from fidara_core.text.surrogates import without_half_pairs
from fidara_core.user import Caller, User

log = logging.getLogger(__name__)

MAX_REPLY_BYTES = {
    "verify": 2**20,
    "user": 2**20,
    "catalogue": 32 * 2**20,
    "query": 128 * 2**20,
    "write": 2**20,
}
# Parsed rows take many times their bytes. No query asks for more than one row past the cap.
SPARE_OBJECTS = 100_000
# A row's cells each have a key. So commas beyond the colons are those of texts, or of a list that has run wild.
_SPARE_COMMAS = 3_000_000
_PARSED_ON_THE_LOOP = 64 * 2**10
# Below the idle limit of common servers, so that no call goes out on a connection that is being closed.
_KEEP_ALIVE_SECONDS = 1.5
QUICK_CALLS = 100  # at once, to verify and likewise to the catalogue


def shares_of(settings: Settings) -> Shares:
    return Shares(
        settings.query_concurrency,
        settings.queries_per_tenant,
        settings.queries_per_user,
        settings.query_wait,
    )


class WebhookSource:
    """The source that calls an app's webhooks. `timeout` is in seconds, for the whole of one call.

    Each webhook has connections of its own, so that none waits behind another's calls.
    """

    needs_token = False

    def __init__(
        self, app_url: str, secret: str, timeout: float, row_cap: int = 0, shares: Shares | None = None
    ) -> None:
        self._base = f"{app_url.rstrip('/')}/fidara"
        self._secret = secret
        self._timeout = timeout
        self._row_cap = row_cap
        self._sessions: dict[str, aiohttp.ClientSession] = {}
        shares = shares or shares_of(Settings())
        self._queues = {
            "query": FairQueue(shares),
            # Every request needs the catalogue, so a low limit on queries must not apply to it.
            "catalogue": FairQueue(Shares(QUICK_CALLS, QUICK_CALLS // 2, QUICK_CALLS // 4, timeout)),
            # A run of writes has a limit of its own.
            "write": FairQueue(replace(shares, per_user=shares.total)),
        }

    async def verify(self, token: str) -> Caller:
        reply = await _parsed("verify", await self._post("verify", {"token": token, "token_type": "bearer"}))
        return _caller(reply, token)

    async def user(self, caller: Caller) -> tuple[Caller, str | None]:
        reply = await _parsed("user", await self._post("user", about(caller)))
        return _caller({"context": caller.context} | reply), _text(reply.get("email")) or None

    async def catalogue(self, caller: Caller) -> bytes:
        return await self._post_in_turn("catalogue", caller, {})

    async def query(self, caller: Caller, sql: str, params: Sequence[Scalar]) -> Fetched:
        body = {"language": "sql", "query": sql, "params": list(params)}
        reply = await _parsed("query", await self._post_in_turn("query", caller, body), self._row_cap)
        if reply.get("error") is not None:
            # A database's message can quote a row that this user may not read.
            log.warning("The app could not run a query. Its reason is logged at DEBUG level only.")
            log.debug("The app's reason: %r. The query: %s", reply["error"], sql)
            raise QueryFailed("The app could not run the query.")
        rows = reply.get("rows")
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise _unavailable("query", "did not give rows as a list of objects")
        return Fetched(rows, truncated=bool(reply.get("truncated")))

    async def write(self, caller: Caller, request: Mapping[str, Any]) -> Mapping[str, Any]:
        return await _parsed("write", await self._post_in_turn("write", caller, request))

    async def close(self) -> None:
        while self._sessions:
            await self._sessions.popitem()[1].close()

    def _client(self, hook: str) -> aiohttp.ClientSession:
        if hook not in self._sessions:
            limit = 0 if hook in self._queues else QUICK_CALLS
            self._sessions[hook] = aiohttp.ClientSession(
                headers={"X-Fidara-Secret": self._secret, "Accept": "application/json"},
                timeout=aiohttp.ClientTimeout(total=self._timeout),
                connector=aiohttp.TCPConnector(limit=limit, keepalive_timeout=_KEEP_ALIVE_SECONDS),
                # A session cookie set during one user's call must not go out with another's.
                cookie_jar=aiohttp.DummyCookieJar(),
            )
        return self._sessions[hook]

    async def _post_in_turn(self, hook: str, caller: Caller, body: Mapping[str, Any]) -> bytes:
        async with self._queues[hook].place(caller.user):
            return await self._post(hook, about(caller) | dict(body))

    async def _post(self, hook: str, body: Mapping[str, Any]) -> bytes:
        try:
            # A redirect would carry the secret to wherever it points.
            async with self._client(hook).post(
                f"{self._base}/{hook}", json=body, allow_redirects=False
            ) as reply:
                if reply.status != 200:
                    raise _unavailable(hook, _explain(reply.status))
                if (raw := await read_bounded(reply.content.iter_any(), MAX_REPLY_BYTES[hook])) is None:
                    raise _unavailable(hook, f"sent more than {MAX_REPLY_BYTES[hook] // 2**20} MB")
                return without_half_pairs(raw)
        except TimeoutError:
            raise _unavailable(hook, f"did not answer within {self._timeout:g} s") from None
        except aiohttp.ClientError as error:
            # Only a failure to connect is quoted: the other errors can hold headers or part of the reply.
            reason = error if isinstance(error, aiohttp.ClientConnectorError) else type(error).__name__
            log.warning("The connection to the app failed: %s", reason)
            kind = NotSent if isinstance(error, aiohttp.ClientConnectorError) else AppUnavailable
            raise _unavailable(hook, "could not be reached", kind) from None


def _caller(reply: Mapping[str, Any], token: str = "") -> Caller:
    if reply.get("error") is not None or reply.get("user_id") in (None, ""):
        raise Unauthorized("The app did not accept the token.")
    user = User(
        id=_identifier(reply, "user_id"),
        role=_text(reply.get("role")),
        display_name=_text(reply.get("display_name")),
        locale=known_locale(_text(reply.get("locale"))),
        timezone=known_timezone(_text(reply.get("timezone"))),
        tenant=None if reply.get("tenant") is None else _identifier(reply, "tenant"),
    )
    return Caller(user, token, reply.get("context"), reply.get("tenant"))


def about(caller: Caller) -> dict[str, Any]:
    user = caller.user
    tenant = user.tenant if caller.tenant_as_sent is None else caller.tenant_as_sent
    given = {"user_id": user.id, "tenant": tenant, "context": caller.context}
    return {key: value for key, value in given.items() if value is not None}


def _unavailable(hook: str, fault: str, kind: type[AppUnavailable] = AppUnavailable) -> AppUnavailable:
    message = f"The app's {hook} webhook {fault}."
    log.error(message)
    return kind(message)


def _explain(status: int) -> str:
    if status in (401, 403):
        return (
            f"answered {status}, so FIDARA_WEBHOOK_SECRET is not the secret that the app expects "
            "(a bad token is answered with 200 and an error)"
        )
    if 300 <= status < 400:
        return (
            f"answered {status}, a redirect, which is never followed: set FIDARA_APP_URL to the final address"
        )
    return f"answered {status}" + (": check FIDARA_APP_URL" if status in (404, 405) else "")


async def _parsed(hook: str, raw: bytes, row_cap: int = 0) -> dict[str, Any]:
    seen = itertools.count(1)

    def counted(row: dict[str, Any]) -> dict[str, Any]:
        if next(seen) > row_cap + SPARE_OBJECTS:
            raise _unavailable(hook, "sent more than it was asked for")
        return row

    def parse_large() -> Any:
        if raw.count(b",") - raw.count(b":") > _SPARE_COMMAS:
            raise _unavailable(hook, "sent more than it was asked for")
        # The C parser holds the interpreter's lock until it calls Python code, hence the hook.
        return json.loads(raw, parse_float=number, object_hook=counted)

    # Verify's context is sent back as JSON, which has no place for a Decimal.
    number = Decimal if hook == "query" else float
    try:
        if len(raw) <= _PARSED_ON_THE_LOOP:
            reply = json.loads(raw, parse_float=number)
        else:
            reply = await asyncio.to_thread(parse_large)
    except (ValueError, ArithmeticError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        raise _unavailable(hook, "did not answer with a JSON object")
    return reply


def _identifier(reply: Mapping[str, Any], key: str) -> str:
    if not (text := _text(reply[key])):
        raise _unavailable("verify", f"gave a {key} that is empty, or neither text nor a whole number")
    return text


def _text(value: Any) -> str:
    """Some frameworks send false or an empty list for a missing text."""
    return str(value) if type(value) in (str, int) else ""


@lru_cache(maxsize=256)
def known_locale(given: str) -> str:
    """The locale of this name, or the default one if it is unknown.

    As a language tag such as de-DE, which browsers take too.
    """
    try:
        return str(Locale.parse(given.replace("-", "_").partition("@")[0] or User.locale)).replace("_", "-")
    except (ValueError, UnknownLocaleError):
        log.warning("Verify gave the unknown locale %.40r; using %s.", given, User.locale)
        return User.locale


@lru_cache(maxsize=1024)
def known_timezone(given: str) -> str:
    """The name of this time zone, or of the default one if it is unknown."""
    try:
        return ZoneInfo(given or User.timezone).key
    except (KeyError, ValueError, OSError):
        log.warning("Verify gave the unknown timezone %.40r; using %s.", given, User.timezone)
        return User.timezone
