import pytest
from playwright.async_api import expect

from fidara_core.testing import Harness
from fidara_core.testing.sample import NOW
from fidara_web.server import serving
from tests.support.screen import NARROW, WIDE
from tests.tools.test_usage import opened

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("viewport", [WIDE, NARROW], ids=["wide", "narrow"])
async def test_an_admin_sees_the_tokens_of_each_day_against_the_budget(tabs, tmp_path, viewport):
    settings = {"data_dir": tmp_path, "usage_daily_tokens": 2000, "port": 0}
    async with opened(Harness.open, now=NOW.replace(day=1), **settings) as (chat, _):
        await chat.ask("west", "ask 1")
    async with opened(Harness.open, **settings) as (chat, _), serving(chat.fidara) as url:
        await chat.ask("west", "ask 2")
        screen = await tabs.new(viewport=viewport)
        screen.chat = screen.page
        await screen.page.goto(f"{url}/#token=admin")
        if viewport == NARROW:
            await screen.button("Chats and settings").click()
        await screen.button("Admin").click()
        await screen.button("Usage").click()
        await expect(screen.chat.locator(".item")).to_contain_text("2,000 of 2,000The budget is spent.")
        await expect(screen.chat.locator("tbody tr")).to_have_count(2)
        await expect(screen.chat.locator("tfoot td")).to_have_text(["3", "2,700", "1,800", "300"])
        await screen.inspect(f"admin-usage-{viewport['width']}")
        await screen.page.goto("about:blank")
