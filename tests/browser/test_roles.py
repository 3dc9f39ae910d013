"""The composer is drawn from what the installed agents declare."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing import Harness, plugin_of
from fidara_core.testing.serving import serving as serving_routes
from fidara_web.server import serving
from tests.browser.test_sheets import PAGE
from tests.support.contracts_plugin import PDF, Contracts
from tests.support.screen import NARROW
from tests.support.sheets import scripted

pytestmark = pytest.mark.asyncio(loop_scope="session")


@asynccontextmanager
async def opened(tabs, **options):
    async def host_page(request):
        return web.Response(text=PAGE.format(chat_url), content_type="text/html")

    async with (
        serving_routes(web.get("/", host_page)) as address,
        Harness.open(port=0, frame_ancestors=(address,), **options) as harness,
        serving(harness.fidara) as chat_url,
    ):
        screen = await tabs.new()
        await screen.page.goto(address)
        yield screen
        await screen.page.goto("about:blank")


async def attach(screen, name, content):
    """Gives the extensions that the file picker offered."""
    async with screen.page.expect_file_chooser() as choosing:
        await screen.button("Attach a file").click()
    chooser = await choosing.value
    await chooser.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})
    return set((await chooser.element.get_attribute("accept")).split(","))


async def test_a_third_partys_agent_gets_a_switch_and_its_pdf_files(tabs):
    async with opened(tabs, plugins={"contracts": plugin_of(Contracts())}, model=scripted()) as screen:
        research, contracts = (
            screen.chat.get_by_role("switch", name=name) for name in ("Research", "Contracts")
        )
        await research.click()
        await contracts.click()
        await expect(research).not_to_be_checked()
        await expect(screen.input).to_have_attribute("placeholder", "Which clause?")
        await screen.ask("Is there a break clause?")
        await expect(screen.answer).to_contain_text("No contract is attached.")
        await expect(contracts).not_to_be_checked()

        assert await attach(screen, "lease.pdf", PDF) >= {".pdf", ".xlsx"}
        await expect(screen.button("Remove lease.pdf")).to_be_visible()
        await attach(screen, "sales.csv", b"a,b\n1,2\n")
        await expect(screen.chat.get_by_role("alert")).to_contain_text("another kind")
        await screen.ask("How long is it?")
        await expect(screen.answer).to_contain_text("lease.pdf has 2 pages.")
        async with screen.page.expect_download() as downloading:
            await screen.button("Open lease.pdf").click()
        assert (await (await downloading.value).path()).read_bytes() == PDF
        await expect(screen.chat.get_by_role("region", name="Spreadsheet")).to_have_count(0)
        await contracts.click()
        await screen.inspect("roles-wide")
        await screen.page.set_viewport_size(NARROW)
        await screen.inspect("roles-narrow")


async def test_with_no_agent_for_files_there_is_no_paperclip(tabs):
    async with opened(tabs, disabled_plugins=["records"]) as screen:
        await expect(screen.input).to_be_visible()
        await expect(screen.chat.locator(".composer button")).to_have_count(1)
        await screen.inspect("roles-none")
