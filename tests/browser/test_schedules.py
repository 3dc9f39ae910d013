"""Schedules on the screen: the bell, the card, the inbox and the launcher's mark."""

from contextlib import asynccontextmanager

import pytest
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing.serving import serving
from tests.support.watch import watching

pytestmark = pytest.mark.asyncio(loop_scope="session")
LOOKS = {"wide-light": (1280, "light"), "narrow-dark": (360, "dark")}


@asynccontextmanager
async def embedded(tabs, folder, look, shell, user="west", **settings):
    width, theme = LOOKS[look]

    async def host(request):
        token = request.query.get("as", user)
        script = f"Fidara.embed({{token: '{token}', shell: '{shell}', theme: '{theme}'}})"
        page = (
            f'<!doctype html><link rel="icon" href="data:,"><body><script src="{api.url}/embed.js"></script>'
        )
        return web.Response(text=f"{page}<script>{script}</script>", content_type="text/html")

    async with (
        serving(web.get("/", host)) as url,
        watching(f"sqlite:///{folder}/store", frame_ancestors=url, **settings) as api,
    ):
        screen = await tabs.new(viewport={"width": width, "height": 800}, timezone_id="Asia/Tokyo")
        await screen.page.goto(url)
        yield api, screen
        await screen.page.goto("about:blank")


async def listed(api):
    return (await api.ok("west", "GET /schedules"))["schedules"]


@pytest.mark.parametrize("look", LOOKS)
async def test_only_a_click_creates_it_by_message_or_by_button(tabs, tmp_path, look):
    async with embedded(tabs, tmp_path, look, "full") as (api, screen):
        await screen.ask("revenue last month")
        await screen.ask("email me this every Friday at 5pm")
        card = screen.answer.locator(".schedule-card")
        await expect(card).to_contain_text("on Friday, at 5:00 PM (Asia/Tokyo)")
        await expect(card).to_contain_text("May 30")
        await screen.inspect(f"schedule-card-{look}")
        assert await listed(api) == []
        await screen.button("Create schedule").click()
        await expect(card).to_contain_text("The schedule is set.")
        await screen.page.reload()
        await expect(card).to_contain_text("The schedule is set.")

        await screen.button("Schedule or alert").click()
        dialog = screen.chat.get_by_role("dialog")
        await screen.button("Alert me", dialog).click()
        await dialog.get_by_label("Alert when").select_option("It falls by more than")
        await dialog.get_by_label("Percent").fill("12.5")
        await expect(dialog).to_contain_text("down more than 12.5%")
        await screen.inspect(f"schedule-dialog-{look}")
        await screen.button("Create alert").click()
        await expect(dialog).to_have_count(0)
        alert, weekly = await listed(api)
        assert (weekly["cron"], weekly["next_run"]) == ("0 17 * * 5", "2025-05-16T08:00:00Z")
        assert (alert["when"]["op"], alert["when"]["value"]) == ("lt", "-12.5")


@pytest.mark.parametrize("look", LOOKS)
async def test_the_launcher_marks_what_is_unread_and_the_inbox_opens_it(tabs, tmp_path, look):
    async with embedded(tabs, tmp_path, look, "launcher") as (api, screen):
        await api.schedule("west", "total revenue", "0 9 * * 1-5", when={"op": "gt", "value": 10000})
        await api.schedule("west", "revenue by month")
        await api.go(days=1)
        await screen.page.reload()
        bubble = screen.chat.get_by_role("button", name="2 unread")
        await expect(bubble).to_have_text("2")
        await screen.inspect(f"schedule-launcher-{look}")
        await bubble.click()
        await screen.button("Inbox, 2 unread").click()
        await screen.inspect(f"schedule-inbox-{look}")
        await screen.chat.get_by_role("button", name="total revenue").click()
        await expect(screen.answer).to_contain_text("above $10,000")
        await screen.inspect(f"schedule-item-{look}")
        await screen.button("Inbox, 1 unread").click()
        await screen.button("Schedules").click()
        monthly = screen.chat.locator(".scheduled > li").first
        for step, then in (
            ("Run now", "Delivered to your inbox"),
            ("Pause", "Paused"),
            ("History", "May 15"),
        ):
            await screen.button(step, monthly).click()
            await expect(monthly).to_contain_text(then)
        await screen.inspect(f"schedule-list-{look}")
        await screen.button("Delete", monthly).click()
        await screen.button("Delete for good").click()
        await expect(screen.chat.locator(".scheduled > li")).to_have_count(1)
        assert [each["title"] for each in await listed(api)] == ["total revenue"]
