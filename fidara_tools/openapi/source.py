"""The source that the settings describe: its document is read once, and all else is asked as the user."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from aiohttp import ClientSession
from yarl import URL

from fidara_core import AppUnavailable, QueryFailed, StartupError, Unauthorized
from fidara_core.ir import Scalar
from fidara_core.sources import Caller, Fetched, Settings, TableRows
from fidara_tools.openapi.audit import audit
from fidara_tools.openapi.catalogue import catalogue_of
from fidara_tools.openapi.client import Client, new_session, unavailable
from fidara_tools.openapi.corrections import MeCorrection, read_corrections
from fidara_tools.openapi.inference import infer
from fidara_tools.openapi.model import Api, ApiTable, Credential
from fidara_tools.openapi.owner import owner_of
from fidara_tools.openapi.reader import Reader


class OpenApiSource:
    """A source that reads an app through its REST API, with the user's own token."""

    needs_token = True

    def __init__(self, api: Api, settings: Settings, me: MeCorrection) -> None:
        self.api, self._settings, self._me = api, settings, me
        self._catalogue = json.dumps(catalogue_of(api)).encode()
        self._session = new_session(settings.webhook_timeout)
        # With connections of its own, verify never waits behind other users' reads.
        self._verifying = new_session(settings.webhook_timeout)

    @classmethod
    async def open(cls, settings: Settings) -> Self:
        """Raises `StartupError`."""
        if not settings.app_url:
            raise StartupError(
                "FIDARA_APP_URL is not set. It is the address that the API's paths are added to."
            )
        if not settings.openapi_me_path:
            raise StartupError(
                "FIDARA_OPENAPI_ME_PATH is not set. It is the path that names a token's owner."
            )
        api = await read_api(settings)
        if not api.tables:
            raise StartupError(
                "The OpenAPI document has no list that can be read. `fidara openapi` says why."
            )
        return cls(api, settings, read_corrections(settings.openapi_corrections).me)

    async def verify(self, token: str) -> Caller:
        client, path = self._client(token, self._verifying), self._settings.openapi_me_path or ""
        reply = await client.get(client.url(path))
        if reply.status in (400, 401, 403):
            raise Unauthorized("The app did not accept the token.")
        if reply.status != 200:
            base = f", which by the document ends in {self.api.base_path}" if self.api.base_path else ""
            raise unavailable(
                f"answered {reply.status} for {path}: check FIDARA_OPENAPI_ME_PATH and FIDARA_APP_URL{base}"
            )
        return owner_of(await reply.json(), token, self._me)

    async def catalogue(self, caller: Caller) -> bytes:
        """It is the same for all users."""
        return self._catalogue

    def tables_for(self, caller: Caller, requests: int | None = None) -> Reader:
        settings, client = self._settings, self._client(caller.token)
        requests = requests or settings.openapi_request_budget
        return Reader(self.api, client, caller.user.timezone, requests, settings.row_cap)

    async def audit(self, caller: Caller, table: ApiTable, plain: TableRows, requests: int) -> list[str]:
        """How the table's filters and paging lose rows of `plain`, an unfiltered read of all its columns."""
        client, zone, row_cap = self._client(caller.token), caller.user.timezone, self._settings.row_cap

        def reader_of(changed: ApiTable) -> Reader:
            api = replace(self.api, tables=self.api.tables | {changed.name: changed})
            return Reader(api, client, zone, requests, row_cap, trusting=True)

        return await audit(table, plain, reader_of)

    async def query(self, caller: Caller, sql: str, params: Sequence[Scalar]) -> Fetched:
        raise QueryFailed("An API takes no SQL.")

    async def close(self) -> None:
        await self._session.close()
        await self._verifying.close()

    def _client(self, token: str, session: ClientSession | None = None) -> Client:
        settings = self._settings
        return Client(
            session or self._session,
            URL(settings.app_url or ""),
            self.api.credential,
            token,
            settings.webhook_timeout,
        )


async def read_api(settings: Settings) -> Api:
    """The API that the settings name, read from its OpenAPI document. Raises `StartupError`."""
    if not (place := settings.openapi_url):
        raise StartupError(
            "FIDARA_OPENAPI_URL is not set. It is the address or the file of the API's document."
        )
    corrections = read_corrections(settings.openapi_corrections)
    try:
        if place.startswith(("http://", "https://")):
            raw = await _download(URL(place), settings.webhook_timeout)
        else:
            raw = await asyncio.to_thread(Path(place.removeprefix("file://")).expanduser().read_bytes)
    except (OSError, ValueError, AppUnavailable) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise StartupError(f"FIDARA_OPENAPI_URL cannot be read: {str(reason).rstrip('.')}.") from None
    return await asyncio.to_thread(infer, raw, settings.openapi_me_path or "", corrections)


async def _download(url: URL, timeout: float) -> bytes:
    async with new_session(timeout) as session:
        reply = await Client(session, url, Credential(), None, timeout).get(url)
    if reply.status != 200:
        raise AppUnavailable(f"it answered {reply.status}. If it needs a login, save it as a file")
    return reply.raw
