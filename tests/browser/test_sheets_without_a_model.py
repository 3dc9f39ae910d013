"""A file's jobs by buttons alone, on a phone, with a reload after every step."""

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.agents.records.sheets.test_hidden_rows import ROWS, filtered
from tests.browser.test_sheets import open_desk
from tests.support.screen import NARROW
from tests.support.sheets import workbook

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest_asyncio.fixture(loop_scope="session")
async def desk(tabs):
    async with open_desk(tabs, None) as desk:
        await desk.screen.page.set_viewport_size(NARROW)
        await expect(desk.screen.chat.locator(".welcome")).to_be_visible()
        yield desk


async def reloaded(screen, turns):
    await screen.answered(turns)
    await screen.settled()
    await screen.page.reload()
    await screen.answered(turns)


async def steps(desk, name, content, *labels):
    screen = desk.screen
    turns = await screen.turns.count() + 1
    await desk.attach(name, content)
    await reloaded(screen, turns)
    for number, label in enumerate(labels, 1):
        await screen.inspect(f"guided-{name}-{number}")
        await screen.answer.get_by_role("button", name=label).click()
        await reloaded(screen, turns + number)
    await screen.inspect(f"guided-{name}")


async def test_a_fill_is_downloaded_and_refreshed_in_a_new_chat(desk):
    screen, sheet = desk.screen, b"Region,Budget,Actual\nWest,20000,\nEast,8000,\n"
    await steps(desk, "plan.csv", sheet, "Fill it from the app", "Total (sum over orders)", "This year")
    async with screen.page.expect_download() as downloading:
        await screen.button("Download plan.xlsx").click()
    content = (await (await downloading.value).path()).read_bytes()
    desk.app.database.execute("UPDATE orders SET total = total + 1")
    await screen.button("New chat").last.click()
    await expect(screen.turns).to_have_count(0)
    await steps(desk, "again.xlsx", content, "Refresh what was filled")
    await screen.button("Open again.xlsx", screen.answer).click()
    await expect(desk.row(2)).to_have_text(["West", "20000", "18,503.00"])
    await screen.inspect("guided-refreshed")


async def test_the_shown_rows_of_a_filtered_sheet_are_imported(desk):
    await steps(desk, "new.xlsx", workbook(ROWS, filtered), "Import its rows", "New customers", "Only the 2")
    await desk.screen.button("Apply 2 rows").click()
    await expect(desk.screen.answer).to_contain_text("aved")
    await expect(desk.screen.button("Apply 2 rows")).to_have_count(0)
    await reloaded(desk.screen, 4)
    await desk.screen.inspect("guided-imported")
    assert [write["set"]["name"] for write in desk.app.writes] == ["Quill", "Zephyr"]


async def test_a_budget_is_compared_and_totalled(desk):
    sheet = b"Region,Budget\nWest,20000\nEast,8000\nAPAC,500\n"
    await steps(desk, "budget.csv", sheet, "Compare it", "Total (sum over orders)", "This year")
    await expect(desk.screen.answer).to_contain_text("$26,700.50 against $28,000.00")
    await expect(desk.screen.answer).to_contain_text("Name not found in the app")
    await desk.screen.ask("add a total")
    await reloaded(desk.screen, 5)
    await desk.screen.button("Open budget.xlsx", desk.screen.answer).click()
    await expect(desk.row(5)).to_have_text(["Total", "28500"])
