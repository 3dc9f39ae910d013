"""The aiohttp application: every route behind verify, and the headers that every reply carries."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from aiohttp import web
from pydantic_core import to_json

from fidara_core.api.rejections import Forbidden
from fidara_core.api.tool import File
from fidara_core.errors import StartupError, StoreUnavailable
from fidara_core.registry import Registry
from fidara_core.runtime import Fidara
from fidara_core.settings import Settings
from fidara_web.mcp.authorization import guard_mcp
from fidara_web.openapi import openapi_document
from fidara_web.problems import MAX_BODY_BYTES, as_problems
from fidara_web.queries.health import HealthCheck
from fidara_web.routes import admin, approvals, chat, definitions, files, me, messages, public, saved, writes
from fidara_web.routes.stop import stop_page
from fidara_web.routes.tools import tool_routes
from fidara_web.routing import PREFIX, Call, Route, path_shape
from fidara_web.schemas import Health, PageConfig
from fidara_web.screen import BUILT_SCREEN, screen_routes
from fidara_web.wording import say

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors "
)


def create_app(fidara: Fidara, screen: Path = BUILT_SCREEN) -> web.Application:
    settings = fidara.settings
    app = web.Application(middlewares=[as_problems], client_max_size=MAX_BODY_BYTES)
    app.router.add_get(f"{PREFIX}/health", partial(_health, HealthCheck(fidara.store)))
    # The first route that fits a request gets it, so `/files/{id}.pdf` must stand before `/files/{id}`.
    routes = api_routes(settings, fidara.registry)
    for route in sorted(routes, key=lambda route: -len(path_shape(route.path).replace("{}", ""))):
        app.router.add_route(route.method, PREFIX + route.path, partial(_verified, fidara, route))
    if settings.mcp_enabled:
        guard_mcp(app, settings)
    app.router.add_get("/share/{token}", partial(public.shared_page, fidara))
    for method in ("GET", "POST"):
        app.router.add_route(method, "/stop/{token}", partial(stop_page, fidara))
    config = PageConfig(
        product_name=settings.product_name,
        accent=settings.accent_color,
        frame_ancestors=list(settings.framed_by),
    )
    app.add_routes(screen_routes(screen, config, probes=settings.page_probes_enabled))
    app.on_response_prepare.append(partial(_add_headers, settings.framed_by))
    return app


def api_routes(settings: Settings, registry: Registry) -> list[Route]:
    async def document(call: Call) -> dict[str, Any]:
        return openapi_document(routes)

    routes = [
        *chat.routes,
        *files.routes,
        *messages.routes,
        *me.routes,
        *saved.routes,
        *admin.routes,
        *definitions.routes,
        *writes.routes,
    ]
    routes += approvals.routes
    if settings.public_shares_enabled and registry.page_tool:
        routes += public.routes
    routes.append(Route("GET", "/openapi.json", document, "This document.", media_type="application/json"))
    if settings.mcp_enabled:
        from fidara_web.mcp.transport import ROUTE  # The SDK takes a second to load.

        routes.append(ROUTE)
    taken = {(route.method, path_shape(route.path)): "Fidara's own route" for route in routes}
    taken["GET", "/health"] = "Fidara's own route"
    for plugin, route in tool_routes(registry):
        key = route.method, path_shape(route.path)
        if key in taken:
            raise StartupError(
                f"The plug-in {plugin} cannot start: {route.method} {route.path} is {taken[key]}."
            )
        taken[key] = f"taken by the plug-in {plugin}"
        routes.append(route)
    return routes


async def _health(check: HealthCheck, request: web.Request) -> web.Response:
    """Ready means that the store takes writes. The app and the model are not asked."""
    if not await check.passes():
        raise StoreUnavailable("The store is down, locked or full.")
    return web.json_response(text=Health().model_dump_json())


async def _verified(fidara: Fidara, route: Route, request: web.Request) -> web.StreamResponse:
    """The only way to a route's handler."""
    call = await Call.verified(request, fidara)
    if route.is_admin and not call.session.is_admin:
        raise Forbidden(say("admins_only", call.locale))
    reply = await route.handle(call)
    if isinstance(reply, web.StreamResponse):
        return reply
    if isinstance(reply, File):
        return _download(reply)
    if reply is None:
        return web.Response(status=204)
    return web.json_response(body=to_json(reply, inf_nan_mode="null"))


def _download(file: File) -> web.Response:
    plain = "".join(
        each if each.isascii() and (each.isalnum() or each in ".-") else "_" for each in file.name
    )
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file.name, safe='')}"
    headers = {"Content-Type": file.media_type, "Content-Disposition": disposition}
    return web.Response(body=file.content, headers=headers)


async def _add_headers(framed_by: Sequence[str], request: web.Request, response: web.StreamResponse) -> None:
    headers = response.headers
    headers.setdefault("Content-Security-Policy", POLICY + (" ".join(framed_by) or "'none'"))
    headers["Referrer-Policy"] = "no-referrer"
    headers["X-Content-Type-Options"] = "nosniff"
    headers["Server"] = "Fidara"
    # Replies hold users' rows, and the page's address may hold a token.
    headers.setdefault("Cache-Control", "no-store")
