"""A REST API of a test's own, with its OpenAPI document, and Fidara's source over it."""

import json
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.connections import open_source
from fidara_core.data.path import ScopedData
from fidara_core.settings import Settings
from fidara_core.testing.serving import serving
from fidara_tools.openapi import SOURCES
from tests.support.reader import NOW, plan

FORMATS = {"date": "date", "datetime": "date-time", "decimal": "decimal"}


def schema(kind):
    """From a type's name, a list of options, or a schema."""
    if isinstance(kind, list):
        return {"type": "string", "enum": kind}
    if isinstance(kind, dict):
        return kind
    return {"type": "string", "format": FORMATS[kind]} if kind in FORMATS else {"type": kind}


def record(**fields):
    return {"type": "object", "properties": {name: schema(kind) for name, kind in fields.items()}}


def array(items):
    return {"type": "array", "items": schema(items)}


def get(reply, **parameters):
    listed = [{"name": name, "in": "query", "schema": schema(kind)} for name, kind in parameters.items()]
    return {
        "get": {
            "parameters": listed,
            "responses": {"200": {"content": {"application/json": {"schema": reply}}}},
        }
    }


def document(paths, **components):
    return {"openapi": "3.0.3", "paths": paths, "components": components}


@dataclass
class RestApi:
    """`handlers` take a request and give JSON or a response. `users` are by token. `requests` keeps all but /me."""

    document: dict
    handlers: dict
    users: dict = field(
        default_factory=lambda: {"ann": {"id": 1, "name": "Ann"}, "bob": {"id": 2, "name": "Bob"}}
    )
    requests: list = field(default_factory=list)

    def token(self, request):
        return request.headers.get("Authorization", "").removeprefix("Bearer ")

    def asked(self, path):
        return [dict(request.query) for request in self.requests if request.path == f"/api{path}"]

    def _route(self, path, handler):
        async def handle(request):
            if path != "/me":
                self.requests.append(request)
            if self.token(request) not in self.users:
                raise web.HTTPUnauthorized
            reply = handler(request)
            return reply if isinstance(reply, web.Response) else web.json_response(reply)

        return web.route("*", f"/api{path}", handle)

    @asynccontextmanager
    async def serve(self, corrections=None, **more):
        """Gives the settings that name it."""

        async def describe(_):
            return web.json_response(self.document)

        handlers = {"/me": lambda request: self.users[self.token(request)]} | self.handlers
        routes = [self._route(path, handler) for path, handler in handlers.items()]
        with TemporaryDirectory() as folder:
            Path(folder, "corrections.yaml").write_text(json.dumps(corrections or {}))
            async with serving(web.get("/openapi.json", describe), *routes) as url:
                yield {
                    "source": "openapi",
                    "app_url": f"{url}/api",
                    "openapi_url": f"{url}/openapi.json",
                    "openapi_me_path": "/me",
                    "openapi_corrections": Path(folder, "corrections.yaml"),
                    "data_dir": folder,
                } | more

    @asynccontextmanager
    async def connect(self, corrections=None, **more):
        async with self.serve(corrections, **more) as settings, connected(**settings) as connection:
            yield connection


@dataclass
class Connection:
    source: object
    settings: Settings

    async def data(self, token="ann"):
        caller = await self.source.verify(token)
        access = read_catalogue(await self.source.catalogue(caller), tenant=caller.user.tenant)
        return ScopedData(self.source, caller, access, row_cap=self.settings.row_cap, now=NOW)

    async def run(self, *steps, token="ann"):
        return await (await self.data(token)).run(plan(*steps))

    async def count(self, table, *where, token="ann", **more):
        step = {"from": table, "where": list(where), "measures": [COUNT]} | more
        return (await self.run(step, token=token)).rows[0][0]


COUNT = {"name": "n", "fn": "count"}


def where(ref, op, *values, **more):
    return {"ref": ref, "op": op, "args": [{"value": value} for value in values]} | more


@asynccontextmanager
async def connected(**values):
    settings = Settings(**values)
    source = await open_source(settings, SOURCES)
    try:
        yield Connection(source, settings)
    finally:
        await source.close()
