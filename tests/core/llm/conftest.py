import asyncio

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from fidara_core.llm import ModelClient


@pytest.fixture
async def endpoint():
    """Starts a server that answers with `respond(body)`, and gives a model on it with the requests seen."""
    closers = []

    async def start(respond, model="big", path="/v1", **options):
        seen = []

        async def handle(request):
            body = await request.json()
            seen.append({**body, "headers": request.headers, "path": request.path_qs})
            response = respond(body)
            return await response if asyncio.iscoroutine(response) else response

        app = web.Application()
        app.router.add_post("/{path:.*}", handle)
        server = TestServer(app, handler_cancellation=True)
        await server.start_server()
        client = ModelClient(model, "small", base_url=f"http://127.0.0.1:{server.port}{path}", **options)
        closers.extend([client.close, server.close])
        return client.metered(), seen

    yield start
    for close in closers:
        await close()
