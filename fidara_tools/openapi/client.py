"""The only place where the API is called: by GET, at one origin, with one user's token."""

import asyncio
import json
import logging
import re
from base64 import b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from decimal import Decimal
from email.utils import parsedate_to_datetime
from time import monotonic, time
from typing import Any

import aiohttp
from yarl import URL

from fidara_core import AppUnavailable, Unauthorized
from fidara_core.sources import read_bounded
from fidara_core.text import without_half_pairs
from fidara_tools.openapi.model import Credential

log = logging.getLogger(__name__)

LARGEST_REPLY, MOST_REDIRECTS, MOST_WAITS, CALLS_AT_ONCE = 32 * 2**20, 3, 4, 4
_RATE_LIMIT = re.compile(rb"rate.?limit|throttl|too many (requests|calls)|quota|slow down", re.IGNORECASE)
_PARSED_ON_THE_LOOP = 64 * 2**10


@dataclass(frozen=True)
class Received:
    """`next` is the Link header's next page."""

    url: URL
    status: int
    headers: Mapping[str, str]
    raw: bytes
    next: str | None

    async def json(self) -> Any:
        raw = without_half_pairs(self.raw)
        try:
            if len(raw) <= _PARSED_ON_THE_LOOP:
                return json.loads(raw, parse_float=Decimal)
            # The C parser holds the interpreter's lock until it calls Python code, hence the hook.
            return await asyncio.to_thread(json.loads, raw, parse_float=Decimal, object_hook=lambda o: o)
        except (ValueError, ArithmeticError, RecursionError):
            raise unavailable("did not answer with JSON") from None


def unavailable(fault: str) -> AppUnavailable:
    """No address is ever quoted, since a token or a row's value may be in it."""
    log.error(message := f"The app's API {fault}.")
    return AppUnavailable(message)


def new_session(timeout: float) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        timeout=aiohttp.ClientTimeout(total=timeout),
        # A session cookie set during one user's call must not go out with another's.
        cookie_jar=aiohttp.DummyCookieJar(),
    )


class Client:
    """`patience` is the longest that it waits, in seconds, when told to slow down. With no `token`, none is sent."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        base: URL,
        credential: Credential,
        token: str | None,
        patience: float,
    ) -> None:
        if token is not None and not (token and token.isascii() and token.isprintable()):
            raise Unauthorized("That cannot be a token.")
        self._session, self._base, self._patience = session, base, patience
        self._headers, self._query = _carrying(credential, token)
        self._slots = asyncio.Semaphore(CALLS_AT_ONCE)
        self._not_before = 0.0

    def url(self, path: str) -> URL:
        """`path` is already percent-encoded."""
        return self._base.with_path(self._base.raw_path.rstrip("/") + path, encoded=True)

    def within_origin(self, here: URL, link: str) -> URL | None:
        try:
            there, base = here.join(URL(link, encoded=link.isascii() and " " not in link)), self._base
            same = (there.scheme, there.host, there.port) == (base.scheme, base.host, base.port)
        except ValueError:
            return None
        return there if same and there.user is None and there.password is None else None

    async def get(self, url: URL) -> Received:
        """Raises `AppUnavailable`."""
        for _ in range(MOST_REDIRECTS + 1):
            reply = await self._patiently(url)
            if reply.status not in (301, 302, 303, 307, 308):
                return reply
            if (moved := self.within_origin(url, reply.headers.get("Location", ""))) is None:
                raise unavailable("redirected to another origin, which is never followed")
            url = moved
        raise unavailable("redirected too many times")

    async def _patiently(self, url: URL) -> Received:
        for attempt in range(MOST_WAITS + 1):
            async with self._slots:
                # One call's 429 holds back the others too.
                while (wait := self._not_before - monotonic()) > 0:
                    await asyncio.sleep(wait)
                reply = await self._once(url)
                if (pause := _pause_asked(reply, attempt)) is None:
                    if reply.status == 403 and _RATE_LIMIT.search(reply.raw[:2000]):
                        break
                    return reply
                if pause > self._patience:
                    break
                self._not_before = max(self._not_before, monotonic() + pause)
        raise unavailable("is over its rate limit")

    async def _once(self, url: URL) -> Received:
        sent = url.update_query(self._query) if self._query else url
        try:
            async with self._session.get(sent, headers=self._headers, allow_redirects=False) as reply:
                if (raw := await read_bounded(reply.content.iter_any(), LARGEST_REPLY)) is None:
                    raise unavailable(f"sent more than {LARGEST_REPLY // 2**20} MB at once")
                onward = (
                    link["url"]
                    for link in reply.links.values()
                    if "next" in str(link.get("rel")).lower().split()
                )
                return Received(url, reply.status, reply.headers, raw, next(map(str, onward), None))
        except TimeoutError:
            raise unavailable("did not answer in time") from None
        except (aiohttp.ClientError, ValueError) as error:
            raise unavailable(f"could not be reached ({type(error).__name__})") from None


def _carrying(credential: Credential, token: str | None) -> tuple[dict[str, str], dict[str, str]]:
    """The headers and the query parameters of every call."""
    headers = {"Accept": "application/json, */*;q=0.1"}
    if token is None:
        return headers, {}
    if credential.prefix == "Basic" and ":" in token:
        token = b64encode(token.encode()).decode()
    value = f"{credential.prefix} {token}".strip()
    if credential.place == "query":
        return headers, {credential.name: value}
    if credential.place == "header":
        return headers | {credential.name: value}, {}
    if ";" in token:
        raise Unauthorized("That cannot be a token.")
    return headers | {"Cookie": f"{credential.name}={value}"}, {}


def _pause_asked(reply: Received, attempt: int) -> float | None:
    """Some APIs say 403 or 503 for "slow down", which must not pass for "no such rows"."""
    after, spent = reply.headers.get("Retry-After", ""), reply.headers.get("X-RateLimit-Remaining") == "0"
    if reply.status != 429 and not (reply.status in (403, 503) and (after or spent)):
        return None
    try:
        if after.replace(".", "", 1).isdecimal():
            return float(after)
        if after:
            return (parsedate_to_datetime(after) - datetime.now(UTC)).total_seconds()
        reset = float(reply.headers["X-RateLimit-Reset"])
        return reset - time() if reset > 10**9 else reset
    except (KeyError, ValueError, TypeError):
        return 0.5 * 2.0**attempt
