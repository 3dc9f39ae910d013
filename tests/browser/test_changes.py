"""Change analysis and saved questions, on the screen."""

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing.serving import serving as serving_routes
from fidara_web.server import serving
from tests.support.planted import make_case, open_shop
from tests.support.screen import NARROW, WIDE

pytestmark = pytest.mark.asyncio(loop_scope="session")

PAGE = """<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,"><body style="margin: 0">
<iframe title="Chat" style="display: block; width: 100%; height: 100vh; border: 0" src="{}/#token=admin"></iframe>"""


@pytest_asyncio.fixture(loop_scope="session")
async def shop(tabs):
    """Gives a function that opens the chat, and the label of the planted cause."""
    case = make_case(1, True, orders=(1500, 2000))
    case.rows["regions"][1] = (2, "The Northern Territories and Islands")

    async def page(_):
        return web.Response(text=PAGE.format(chat_url), content_type="text/html")

    async def open_chat(**context):
        screen = await tabs.new(**context)
        await screen.page.goto(host_url)
        return screen

    async with (
        serving_routes(web.get("/", page)) as host_url,
        open_shop(case.rows, port=0, frame_ancestors=(host_url,)) as chat,
        serving(chat.fidara) as chat_url,
    ):
        yield open_chat, case
        for screen in tabs.screens:
            await screen.page.goto("about:blank")


@pytest.mark.parametrize(("viewport", "theme"), [(WIDE, "light"), (NARROW, "dark")])
async def test_one_click_explains_a_figure_and_another_lists_a_parts_records(shop, viewport, theme):
    open_chat, case = shop
    screen = await open_chat(viewport=viewport, color_scheme=theme)
    await screen.ask(case.question.removeprefix("why did ").replace(" change", ""))
    await screen.button("Why did it change?").click()
    await screen.answered(2)
    steps = screen.answer.locator(".waterfall").first.get_by_role("button")
    await expect(steps.nth(1)).to_contain_text(case.cause)
    await screen.inspect(f"why-{theme}")
    await steps.nth(1).click()
    await screen.answered(3)
    await screen.page.reload()
    await expect(screen.answer.locator(".question")).to_have_text(f"Show the records behind {case.cause}")


async def test_three_columns_fit_a_narrow_chat_and_each_row_can_be_explained(shop):
    screen = await shop[0](viewport={"width": 400, "height": 740})
    await screen.ask("revenue and margin by region last quarter")
    assert len((await screen.cells())[0]) == 3
    assert await screen.answer.locator(".scroller").evaluate("box => box.scrollWidth <= box.clientWidth")
    await screen.inspect("three-columns")
    await screen.button("Why did it change: R1?").click()
    await screen.answered(2)
    await expect(screen.answer.locator(".waterfall").first).to_be_visible()


async def test_a_favorite_is_renamed_and_starring_it_again_adds_none(shop):
    screen = await shop[0]()
    await screen.ask("revenue last quarter")
    await screen.button("Favorite").click()
    await screen.button("Favorites").click()
    await screen.button("Rename revenue last quarter").click()
    await screen.chat.get_by_role("textbox", name="Name").fill("Takings")
    await screen.inspect("rename-favorite")
    await screen.button("Save").click()
    await screen.ask("revenue last quarter")
    await screen.button("Favorite", screen.answer).click()
    await expect(screen.button("Favorite", screen.answer)).to_have_attribute("aria-pressed", "true")
    await expect(screen.chat.locator(".saved li")).to_have_text(["Takings"])
