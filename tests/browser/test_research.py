import asyncio

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing import Harness
from fidara_core.testing.serving import serving as serving_routes
from fidara_web.server import serving
from tests.support.research import QUESTION, REPORT, SHARES, researcher
from tests.support.screen import NARROW, WIDE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def lab(tabs):
    """Gives a way to start research, and the event that lets its writer finish."""
    release = asyncio.Event()

    async def write(prompt):
        await release.wait()
        return REPORT | {"summary": [*REPORT["summary"], "It made {R4.1.share} of the total."]}

    model = researcher("revenue overall", "revenue by customer", "the weather", research_write=write)
    model.says(
        "research_review", lambda prompt: {} if "R4:" in "".join(prompt.parts) else {"analyses": [SHARES]}
    )

    async def host_page(request):
        frame = f'<iframe title="Chat" src="{chat_url}/#token=admin" style="width:100%;height:96vh;border:0">'
        return web.Response(text=f'<link rel="icon" href="data:,">{frame}</iframe>', content_type="text/html")

    async def start(**context):
        screen = await tabs.new(**context)
        await screen.page.goto(host_url)
        await screen.chat.get_by_role("switch", name="Research").click()
        await screen.send(QUESTION)
        await expect(screen.answer).to_contain_text("Writing the report")
        return screen

    async with serving_routes(web.get("/", host_page)) as host_url:
        opening = Harness.open(model=model, port=0, frame_ancestors=(host_url,), public_shares_enabled=True)
        async with opening as harness, serving(harness.fidara) as chat_url:
            yield start, release
            for screen in tabs.screens:
                await screen.page.goto("about:blank")


@pytest.mark.parametrize("size", [WIDE, NARROW], ids=["wide", "narrow"])
async def test_progress_outlasts_a_reload_and_a_citation_opens_its_rows(lab, size):
    start, release = lab
    screen = await start(viewport=size)
    await expect(screen.chat.get_by_role("switch")).not_to_be_checked()
    await screen.inspect(f"research-progress-{size['width']}")
    await screen.page.reload()
    await expect(screen.answer.locator("[data-state=failed]")).to_contain_text("The weather")
    release.set()
    await expect(screen.answer).to_contain_text("Pioneer Machine brought $15,000.00.")
    await expect(screen.answer).to_contain_text("No query was found that answers it.")
    await expect(screen.answer.locator("canvas")).to_be_visible()
    await screen.inspect(f"research-report-{size['width']}")
    await screen.button("Source 3: Shares of revenue").first.click()
    dialog = screen.chat.get_by_role("dialog")
    await expect(dialog).to_contain_text("source_1.revenue / source_2.revenue")
    await screen.inspect(f"research-source-{size['width']}")
    await screen.button("Source 1: Revenue by customer", dialog).click()
    await expect(dialog.locator("tbody tr").first).to_contain_text("Pioneer Machine$15,000.00")
    await expect(dialog).to_contain_text("cancelled orders excluded")


async def test_research_is_cancelled_run_again_exported_and_made_public(lab, tabs):
    start, release = lab
    screen = await start()
    await screen.button("Cancel").click()
    await expect(screen.answer).to_contain_text("Stopped.")
    release.set()
    await screen.button("Try again").click()
    await screen.button("Export").click()
    async with screen.page.expect_download() as saving:
        await screen.chat.get_by_role("menuitem", name="PDF").click()
    assert (await saving.value).suggested_filename == "what-drove-revenue.pdf"
    await screen.button("Public link").click()
    await screen.button("Create link").click()
    await expect(screen.chat.get_by_role("dialog")).to_contain_text("One link is live")
    await screen.inspect("research-link")
    link = await screen.chat.get_by_role("textbox", name="Link").input_value()
    visitor = await tabs.new()
    await visitor.page.goto(link)
    await expect(visitor.page.get_by_role("heading", level=1)).to_have_text("What drove revenue")
    await screen.button("Revoke all").click()
    await expect(screen.button("Create link")).to_be_visible()
    assert (await visitor.page.request.get(link)).status == 404
    visitor.allow_failed_requests()


async def test_attaching_a_file_turns_research_off(lab):
    start, release = lab
    screen = await start(viewport=NARROW)
    await screen.chat.get_by_role("switch").click()
    async with screen.page.expect_file_chooser() as choosing:
        await screen.button("Attach a spreadsheet").click()
    await (await choosing.value).set_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"a,b\n1,2\n"})
    await expect(screen.chat.get_by_role("switch")).to_have_count(0)
    await screen.button("Remove a.csv").click()
    await expect(screen.chat.get_by_role("switch")).not_to_be_checked()
    release.set()
