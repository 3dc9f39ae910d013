from contextlib import asynccontextmanager
from dataclasses import dataclass

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing import Harness, MemoryApp, ScriptedModel, sample_app
from fidara_core.testing.serving import serving as serving_routes
from fidara_web.server import serving
from tests.agents.records.sheets.test_import import ORDERS, importing
from tests.agents.records.sheets.test_questions import ASKING, BUDGET
from tests.support.screen import NARROW, Screen
from tests.support.sheets import cells, fill, operations, revenue, scripted, workbook

pytestmark = pytest.mark.asyncio(loop_scope="session")
PAGE = """<!doctype html><html lang="en"><title>Host</title><link rel="icon" href="data:,"><body style="margin: 0">
<iframe title="Chat" style="display: block; width: 100%; height: 100vh; border: 0" src="{}/#token=admin"></iframe>"""


@dataclass
class Desk:
    screen: Screen
    model: ScriptedModel
    app: MemoryApp

    @property
    def panel(self):
        return self.screen.chat.get_by_role("region", name="Spreadsheet")

    def row(self, number):
        return self.panel.locator(f"tbody tr:has(th:text-is('{number}')) td")

    async def attach(self, name, content):
        async with self.screen.page.expect_file_chooser() as choosing:
            await self.screen.button("Attach a spreadsheet").click()
        await (await choosing.value).set_files({"name": name, "mimeType": "text/plain", "buffer": content})

    async def send(self, name, content, message, reply):
        await self.attach(name, content)
        await expect(self.screen.button(f"Remove {name}")).to_be_visible()
        self.model.says("records", reply)
        await self.screen.ask(message)

    async def downloaded(self, button):
        async with self.screen.page.expect_download() as downloading:
            await button.click()
        return cells((await (await downloading.value).path()).read_bytes())


@asynccontextmanager
async def open_desk(tabs, model):
    async def host_page(request):
        return web.Response(text=PAGE.format(chat_url), content_type="text/html")

    async with (
        serving_routes(web.get("/", host_page)) as address,
        Harness.open(sample_app(writable=True), model=model, port=0, frame_ancestors=(address,)) as harness,
        serving(harness.fidara) as chat_url,
    ):
        screen = await tabs.new()
        await screen.page.goto(address)
        yield Desk(screen, model, harness.app)
        await screen.page.goto("about:blank")


@pytest_asyncio.fixture(loop_scope="session")
async def desk(tabs):
    async with open_desk(tabs, scripted()) as desk:
        yield desk


async def test_a_margin_and_a_total_with_versions_that_outlast_a_reload(desk):
    rows = [["Product", "Sales", "Cost"], ["<b>Drill</b>", 900.5, 400], ["Saw", 250, 200]]
    margin = {"op": "add_column", "name": "Margin", "formula": "[Sales] - [Cost]"}
    await desk.send(
        "costs.xlsx",
        workbook(rows),
        "add a margin column and a total",
        operations(margin, {"op": "total_row"}),
    )
    await expect(desk.row(2)).to_have_text(["<b>Drill</b>", "900.50", "400", "500.50"])
    await expect(desk.row(4)).to_have_text(["Total", "1,150.50", "600", "550.50"])
    await desk.row(2).nth(2).click()
    await desk.screen.page.keyboard.press("ArrowRight")
    await expect(desk.panel.get_by_label("Value of D2")).to_have_value("=B2-C2")
    await desk.screen.inspect("sheet-formulas")
    assert (await desk.downloaded(desk.screen.button("Download", desk.panel)))[3][3] == 550.5
    await desk.screen.page.reload()
    await desk.screen.chat.get_by_role("list", name="Files in this chat").get_by_role("button").click()
    await desk.panel.get_by_label("Version").select_option(label="Original")
    await expect(desk.row(3)).to_have_text(["Saw", "250.00", "200"])


async def test_a_fill_shows_its_sources_and_a_refresh_what_changed(desk):
    rows = [["Customer", "Jan", "Feb", "Mar"], ["Pioneer Machine"], ["Harbour Supply"], ["Nobody Zzz"]]
    reply = fill(revenue("Jan", "Feb", "Mar", period={"unit": "year"}))
    await desk.send("plan.xlsx", workbook(rows), "fill in this year's revenue", reply)
    await expect(desk.row(2)).to_have_text(["Pioneer Machine", "10,000.00", "5,000.00", "0.00"])
    await desk.row(2).nth(2).click()
    await desk.panel.get_by_label("Value of C2").fill("4321")
    await desk.screen.button("Save", desk.panel).click()
    await expect(desk.row(2).nth(2)).to_have_attribute("data-mark", "edited")
    desk.app.database.execute("UPDATE orders SET total = total + 1")
    await desk.screen.button("Refresh", desk.panel).click()
    await expect(desk.row(2)).to_have_text(["Pioneer Machine", "10,001.00", "4,321.00", "0.00"])
    await desk.row(2).nth(1).click()
    await expect(desk.panel.locator(".inspector")).to_contain_text("Was 10000")
    await expect(desk.panel.locator("dd").nth(1)).to_have_text("January 2025")
    await desk.screen.inspect("sheet-fill")


async def test_an_import_is_mended_in_the_panel_and_applied_once(desk):
    desk.app.rule = lambda request: ("total", "Over the limit!") if "9999" in str(request["set"]) else None
    await desk.send("orders.csv", ORDERS.encode(), "import these orders", importing())
    await expect(desk.screen.answer).to_contain_text("2 rows ready, 1 name unmatched")
    await desk.row(4).nth(4).click()
    await expect(desk.panel.locator(".inspector")).to_contain_text("Over the limit!")
    await desk.screen.inspect("sheet-import")
    await desk.panel.get_by_label("What “The Lab” means").select_option(label="Another name…")
    await desk.panel.get_by_label("The app's name for “The Lab”").fill("lumen labs")
    await desk.screen.button("Look up").click()
    await desk.screen.button("Apply 4 rows").click()
    await expect(desk.row(5).first).to_have_attribute("data-state", "written")
    assert len(desk.app.writes) == 4
    failed = await desk.downloaded(desk.screen.button("Download failed rows (2)"))
    assert [row[4] for row in failed[1:]] == ["c", "f"]


async def test_a_row_that_is_edited_after_its_import_updates_its_record(desk):
    fields = [{"field": "name", "column": "Company"}, {"field": "region", "column": "Area"}]
    sheet = b"Company,Area\nAcme,West\nBolt,East\n"
    await desk.send("new.csv", sheet, "import these", importing("create_customer", fields))
    await desk.screen.button("Apply 2 rows").click()
    await expect(desk.row(3).first).to_have_attribute("data-state", "written")
    await desk.row(3).nth(2).click()
    await desk.panel.get_by_label("Value of B3").fill("North")
    await desk.screen.button("Save", desk.panel).click()
    await desk.screen.button("Check again", desk.panel).click()
    await desk.screen.button("Update its record").click()
    await desk.screen.inspect("sheet-edited")
    await desk.screen.button("Apply").click()
    await expect(desk.screen.answer).to_contain_text("Saved, and read back")
    assert [(write["op"], write["set"]) for write in desk.app.writes[2:]] == [("update", {"region": "North"})]


async def test_a_budget_against_actuals_on_a_phone(desk):
    await desk.screen.page.set_viewport_size(NARROW)
    await desk.attach("photo.png", b"\x89PNG" + bytes(range(256)) * 9)
    await expect(desk.screen.chat.get_by_role("alert")).to_contain_text("not a spreadsheet")
    desk.screen.allow_failed_requests()
    await desk.send("plan.xlsx", BUDGET, "my budget against actual sales by region", ASKING)
    assert [row[0] for row in await desk.screen.cells()] == ["East", "Mars", "West"]
    await desk.screen.inspect("sheet-budget")
    await desk.screen.button("Open plan.xlsx").click()
    await expect(desk.row(2)).to_have_text(["west", "20,000.00"])
    await desk.screen.inspect("sheet-narrow")
    await desk.screen.page.keyboard.press("Escape")
    await expect(desk.screen.input).to_be_focused()
