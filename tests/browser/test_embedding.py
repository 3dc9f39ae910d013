from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from tests.support.screen import DENY_STORAGE, NARROW
from tests.support.showroom import revenue_in

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("mark", ["?", "#"])
async def test_the_token_leaves_the_address_and_survives_a_reload(site, mark):
    screen = await site.framed(f"{mark}token=rep-token")
    await expect(screen.chat.get_by_text("Hello, Rep")).to_be_visible()
    assert await screen.frame.evaluate("location.href") == f"{site.chat_url}/"
    async with screen.frame.expect_navigation():
        await screen.frame.evaluate("setTimeout(() => location.reload())")
    await expect(screen.chat.get_by_text("Hello, Rep")).to_be_visible()


async def test_the_first_load_is_small_and_charts_load_when_needed(site):
    screen = await site.framed()
    await screen.ask("table")
    sizes = "performance.getEntries().filter(each => each.transferSize && !each.name.includes('/api/'))"
    loaded = await screen.frame.evaluate(f"{sizes}.map(each => each.transferSize)")
    assert len(loaded) == 3
    assert sum(loaded) < 150_000
    await screen.ask("bars")
    await expect(screen.answer.locator("canvas")).to_be_visible()
    assert await screen.frame.evaluate(f"{sizes}.length") == 4


async def test_the_chat_works_where_storage_throws(site):
    screen = await site.framed(before=DENY_STORAGE)
    await screen.ask("bars")
    assert dict(await screen.cells())["West"] == revenue_in("West")


@pytest.mark.parametrize(
    ("name", "options", "width"),
    [("launcher", "shell: 'launcher'", 440), ("centered", "presentation: 'centered', theme: 'dark'", 840)],
)
async def test_the_launcher_grows_and_shrinks_in_the_host_page(site, name, options, width):
    screen = await site.embedded(options=options)
    frame = screen.page.locator("iframe")
    await expect(screen.button("Open Fidara")).to_be_visible()
    await expect(frame).to_have_css("width", "56px")
    await screen.inspect(f"{name}-closed")
    await screen.button("Open Fidara").press("Enter")
    await expect(frame).to_have_css("width", f"{width}px")
    await expect(screen.input).to_be_focused()
    await screen.ask("bars")
    await screen.inspect(name)
    await screen.input.press("Escape")
    await expect(frame).to_have_css("width", "56px")
    await expect(screen.button("Open Fidara")).to_be_focused()
    await screen.page.set_viewport_size(NARROW)
    await screen.page.evaluate("chat.open()")
    await expect(frame).to_have_css("width", "360px")
    await expect(screen.turns).to_have_count(1)


async def test_a_launcher_works_in_a_plain_iframe(site):
    screen = await site.framed("?shell=launcher#token=rep-token")
    await screen.button("Open Fidara").click()
    await expect(screen.chat.locator(".panel")).to_have_css("width", "440px")
    await screen.inspect("launcher-plain")


async def test_the_docked_panel_keeps_its_menu_in_a_drawer(site):
    screen = await site.embedded(options="shell: 'docked'")
    await screen.ask("stat")
    await screen.inspect("docked")
    await screen.button("Chats and settings").click()
    await expect(screen.button("Close menu")).to_be_focused()
    await screen.inspect("drawer")
    await screen.page.keyboard.press("Escape")
    await expect(screen.button("Chats and settings")).to_be_focused()


async def test_an_expired_token_is_renewed_unseen(site):
    screen = await site.embedded("rep-token")
    await screen.ask("text")
    site.app.users["fresh-token"] = site.app.users.pop("rep-token")
    await screen.page.evaluate("token = 'fresh-token'")
    await screen.ask("bars")
    assert dict(await screen.cells())["West"] == revenue_in("West", desk="desk-0")
    assert site.agent.asked == ["text", "bars"]
    assert not any("-token" in url for url in screen.requests)
    screen.allow_failed_requests()


async def test_an_expired_token_says_so_and_keeps_the_question(site):
    screen = await site.framed("#token=rep-token")
    await screen.ask("text")
    await screen.settled()
    site.app.users["fresh-token"] = site.app.users.pop("rep-token")
    await screen.ask("bars")
    await expect(screen.chat.get_by_role("alert")).to_contain_text("Your session has expired")
    await expect(screen.chat.get_by_text("Your session has expired")).to_have_count(1)
    await screen.inspect("expired")
    await screen.page.evaluate(
        "url => frames[0].postMessage({fidara: 'token', token: 'fresh-token'}, url)", site.chat_url
    )
    await expect(screen.chat.get_by_role("alert")).to_have_count(0)
    await screen.button("Try again").click()
    await expect(screen.answer.locator("canvas")).to_be_visible()
    screen.allow_failed_requests()


async def test_only_the_parent_can_change_the_user(site):
    screen = await site.embedded("rep-token")
    await screen.ask("bars")
    await screen.frame.evaluate("postMessage({fidara: 'token', token: 'admin-token'})")
    await screen.ask("bars")
    assert dict(await screen.cells())["West"] == revenue_in("West", desk="desk-0")
    await screen.page.evaluate("chat.setToken('admin-token')")
    await expect(screen.chat.get_by_text("Hello, Admin")).to_be_visible()
    await expect(screen.chat.get_by_text("Your chats will be listed here")).to_be_visible()


@pytest.mark.parametrize(
    ("tail", "said"), [("", "You are not signed in"), ("#token=old", "Your session has expired")]
)
async def test_a_missing_or_refused_token_is_said_plainly(site, tail, said):
    screen = await site.framed(tail)
    await expect(screen.chat.get_by_role("heading", name=said)).to_be_visible()
    await screen.inspect(said.replace(" ", "-").lower())
    screen.allow_failed_requests()


async def test_an_app_that_is_down_can_be_tried_again(site):
    site.app.down = True
    screen = await site.framed()
    await expect(screen.chat.get_by_text("The chat is not available")).to_be_visible()
    site.app.down = False
    await screen.button("Try again").click()
    await expect(screen.chat.get_by_text("Hello, Admin")).to_be_visible()
    screen.allow_failed_requests()


async def test_a_colleague_link_runs_in_the_viewers_scope_until_revoked(site):
    owner = await site.embedded()
    await owner.ask("bars")
    await owner.button("Share").click()
    link = await owner.chat.get_by_role("textbox", name="Link").input_value()
    await owner.inspect("share")
    assert link.startswith(owner.page.url)

    viewer = await site.embedded("rep-token", tail=f"#{urlsplit(link).fragment}")
    await viewer.answered(1)
    assert dict(await viewer.cells())["West"] == revenue_in("West", desk="desk-0")

    await owner.button("Close").click()
    await owner.button("Links").click()
    await owner.chat.locator(".saved button").click()
    await owner.button("Revoke link").click()
    await expect(owner.chat.get_by_text("The link no longer works")).to_be_visible()
    await viewer.send(link)
    await expect(viewer.answer).to_contain_text("This link was revoked")
    viewer.allow_failed_requests()
    await owner.page.evaluate("link => location.assign(link)", link)
    await expect(owner.answer).to_contain_text("This link was revoked")
    owner.allow_failed_requests()
