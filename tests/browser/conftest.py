import json
from dataclasses import dataclass

import pytest_asyncio
from aiohttp import web
from playwright.async_api import Browser, async_playwright

from fidara_agents_builtin import retrieval
from fidara_core.testing import Harness, MemoryApp, plugin_of
from fidara_core.testing.serving import serving as serving_routes
from fidara_web.server import serving
from tests.support.screen import AXE, WEB, WIDE, Screen
from tests.support.services import missing, require_program
from tests.support.showroom import SetAnswers, showroom_app

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
HOST_PAGE = """<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,">
<style>body {margin: 0; background: #eef0f4}
#box, iframe {display: block; width: 100%; height: 100vh; border: 0}</style>
<body>"""


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    chromium = require_program("chromium", "chromium-browser", "google-chrome")
    if not (AXE.is_file() and (WEB / "static/index.html").is_file()):
        missing("the screen is not built: run `npm ci && npm run build` in fidara_web/frontend")
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=chromium, args=QUIET)


@dataclass
class Tabs:
    browser: Browser
    screens: list[Screen]

    async def new(self, **context):
        page = await self.browser.new_page(**{"viewport": WIDE, "locale": "en-US"} | context)
        self.screens.append(Screen(page))
        return self.screens[-1]


@pytest_asyncio.fixture(loop_scope="session")
async def tabs(browser):
    """Any console error fails the test."""
    tabs = Tabs(browser, [])
    yield tabs
    complaints = [line for screen in tabs.screens for line in screen.complaints]
    for screen in tabs.screens:
        await screen.page.close()
    assert complaints == []


@dataclass
class Site:
    """Fidara on 127.0.0.1, and host pages on localhost, which a browser treats as another site."""

    tabs: Tabs
    pages: list[str]
    host_url: str
    chat_url: str
    app: MemoryApp
    agent: SetAnswers

    async def show(self, body, *, before=None, tail="", same_site=False, **context):
        screen = await self.tabs.new(**context)
        if before:
            await screen.page.add_init_script(before)
        self.pages.append(HOST_PAGE + body)
        host_url = self.host_url.replace("localhost", "127.0.0.1") if same_site else self.host_url
        await screen.page.goto(f"{host_url}/{len(self.pages) - 1}{tail}")
        return screen

    async def framed(self, tail="#token=admin-token", **context):
        frame = f'<iframe title="Chat" allow="clipboard-write" src="{self.chat_url}/{tail}"></iframe>'
        return await self.show(frame, **context)

    async def embedded(self, token="admin-token", options="container: box", **context):
        """The page hands over whatever its global `token` holds at the time."""
        script = f"token = {json.dumps(token)}; chat = Fidara.embed({{token: async () => token, {options}}})"
        body = (
            f'<div id="box"></div><script src="{self.chat_url}/embed.js"></script><script>{script}</script>'
        )
        return await self.show(body, **context)


@pytest_asyncio.fixture(loop_scope="session")
async def site(tabs):
    pages, agent = [], SetAnswers()

    async def host_page(request):
        return web.Response(text=pages[int(request.match_info["page"])], content_type="text/html")

    async with serving_routes(web.get(r"/{page:\d+}", host_page)) as address:
        host_url = address.replace("127.0.0.1", "localhost")
        plugin = plugin_of(agent)
        plugin.fidara_settings = retrieval.fidara_settings
        plugins = {"retrieval": plugin}
        # Set questions such as "bars" and "table" would be read as follow-ups.
        settings = {"port": 0, "frame_ancestors": (host_url, address), "direct_follow_ups": False}
        opening = Harness.open(showroom_app(), plugins=plugins, **settings)
        async with opening as harness, serving(harness.fidara) as chat_url:
            yield Site(tabs, pages, host_url, chat_url, harness.app, agent)
            agent.release.set()
            for screen in tabs.screens:
                await screen.page.goto("about:blank")
