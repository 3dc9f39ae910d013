"""Running the application on a port until the process is told to stop."""

import asyncio
import logging
import os
import signal
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from aiohttp import web
from aiohttp.abc import AbstractAccessLogger
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler, Middleware

from fidara_core.connections import Sources
from fidara_core.errors import StartupError
from fidara_core.runtime import Fidara
from fidara_core.settings import Settings, read_section, read_values
from fidara_web.app import create_app
from fidara_web.logs import start_logging
from fidara_web.problems import problem
from fidara_web.screen import BUILT_SCREEN
from fidara_web.tuning import tune_interpreter
from fidara_web.wording import locale_of, say

SHUTDOWN_SECONDS = 2
ACCEPT_SECONDS = 0.01
# Some apps' tokens carry every group that their user is in.
MAX_HEADER_BYTES = 32_768
PATTERN = web.RequestKey("pattern", str)


class RouteLogger(AbstractAccessLogger):
    """Logs a route's pattern and never the address, since a query or a path may hold a token."""

    def log(self, request: web.BaseRequest, response: web.StreamResponse, time: float) -> None:
        route = f"{request.method} {request.get(PATTERN, '-')}"
        facts = {"route": route, "status": response.status, "ms": round(time * 1000)}
        self.logger.info("%s %d", route, response.status, extra={"facts": facts})


@web.middleware
async def _note_pattern(request: web.Request, handler: Handler) -> web.StreamResponse:
    if resource := request.match_info.route.resource:
        request[PATTERN] = resource.canonical
    return await handler(request)


def _closing_door(closing: asyncio.Event) -> Middleware:
    """A connection that was kept alive can still bring a request after the port has closed."""

    @web.middleware
    async def door(request: web.Request, handler: Handler) -> web.StreamResponse:
        if not closing.is_set():
            return await handler(request)
        refusal = problem(503, "unavailable", say("restarting", locale_of(request)))
        refusal.force_close()
        return refusal

    return door


def _quotes_no_request(record: logging.LogRecord) -> bool:
    """aiohttp's complaint about a malformed request quotes the line, which may be the token's."""
    return not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))


@asynccontextmanager
async def serving(fidara: Fidara, screen: Path = BUILT_SCREEN) -> AsyncIterator[str]:
    """Listen while the block runs, and give the address."""
    host, port = fidara.settings.host, fidara.settings.port
    log = logging.getLogger("fidara.server")
    log.addFilter(_quotes_no_request)
    app = create_app(fidara, screen)
    closing = asyncio.Event()
    app.middlewares[:0] = [_note_pattern, _closing_door(closing)]
    runner = web.AppRunner(
        app,
        logger=log,
        access_log=logging.getLogger("fidara.access"),
        access_log_class=RouteLogger,
        shutdown_timeout=SHUTDOWN_SECONDS,
        max_line_size=MAX_HEADER_BYTES,
        max_field_size=MAX_HEADER_BYTES,
    )
    await runner.setup()
    assert runner.server
    async with AsyncExitStack() as leaving:
        leaving.push_async_callback(runner.cleanup)
        try:
            listener = await asyncio.get_running_loop().create_server(runner.server, host, port, backlog=1024)
        except (OSError, UnicodeError) as error:
            raise cannot_listen(host, port, error, "Check FIDARA_HOST and FIDARA_PORT.") from None
        # The drain comes while connections are still open, so that those who wait get their answers.
        leaving.push_async_callback(fidara.drain)
        leaving.push_async_callback(_stop_listening, listener)
        leaving.callback(closing.set)
        yield f"http://{f'[{host}]' if ':' in host else host}:{listener.sockets[0].getsockname()[1]}"


async def _stop_listening(listener: asyncio.Server) -> None:
    """asyncio forgets a connection that it accepted just before its server closed, and the client then hangs."""
    for each in listener.sockets:
        asyncio.get_running_loop().remove_reader(each.fileno())
    await asyncio.sleep(ACCEPT_SECONDS)
    listener.close()


def cannot_listen(host: str, port: int, error: Exception, remedy: str) -> StartupError:
    number = getattr(error, "errno", None) or 0
    reason = os.strerror(number).lower() if number > 0 else "there is no such host"
    return StartupError(f"Cannot listen on {host}:{port}: {reason}. {remedy}")


async def until_terminated() -> None:
    """Ctrl-C needs no handler: asyncio cancels the main task."""
    terminated = asyncio.Event()
    loop = asyncio.get_running_loop()
    signal.signal(signal.SIGTERM, lambda *_: loop.call_soon_threadsafe(terminated.set))
    await terminated.wait()


async def serve(sources: Sources) -> int:
    settings = read_section(Settings, read_values())
    start_logging(settings.log_level, settings.log_format)
    async with Fidara.open(sources=sources) as fidara, serving(fidara) as address:
        tune_interpreter()
        print(f"Fidara is serving at {address}", flush=True)
        await until_terminated()
    return 0
