"""Dashboards on the screen: pinning, arranging, the controls, drilling, links and start pages, with reloads."""

import re

import openpyxl
import pytest
from playwright.async_api import expect

from fidara_core.testing import ScriptedModel
from tests.agents.watch.test_dashboards import pinned
from tests.browser.test_schedules import LOOKS, embedded

pytestmark = pytest.mark.asyncio(loop_scope="session")
FIGURE, CHART, LIST = "Sum of total", "Sum of total by status", "Customers"
QUESTIONS = ("total revenue", "revenue by status", "list the customers")


def tile(screen, title):
    return screen.chat.get_by_role("article", name=title, exact=True)


async def choose(screen, menu, item):
    await screen.button(menu).click()
    await screen.chat.get_by_role("menuitem", name=item).click()


async def pick(screen, title):
    await expect(screen.chat.locator("main")).to_be_visible()
    await screen.settled()
    if not await screen.chat.locator(".sidebar").count():
        await screen.button("Chats and settings").click()
    await screen.chat.get_by_role("region", name="Dashboards").get_by_role("button", name=title).click()


async def opened(api, screen, *questions, user="west"):
    made = await pinned(api, user, *questions)
    await screen.page.reload()
    await pick(screen, "Sales")
    await expect(screen.chat.locator(".tile[aria-busy=false]")).to_have_count(len(questions))
    return made


async def reload(screen):
    await screen.settled()
    await screen.page.reload()


async def tell(screen, message):
    box = screen.chat.get_by_role("textbox", name="Add a tile, or describe a change")
    await box.fill(message)
    await box.press("Enter")


async def visitor(tabs, screen, user, ending=""):
    other = await tabs.new(viewport={"width": 1280, "height": 800})
    await other.page.goto(f"{screen.page.url.split('#')[0]}?as={user}{ending}")
    return other


@pytest.mark.parametrize("look", LOOKS)
async def test_answers_are_pinned_filtered_changed_by_message_and_drilled_into(tabs, tmp_path, look):
    async with embedded(tabs, tmp_path, look, "full") as (api, screen):
        dialog, titles = screen.chat.get_by_role("dialog"), screen.chat.locator(".tile h3")
        for question in QUESTIONS:
            await screen.button("New chat").click()
            await screen.ask(question)
            await screen.button("Pin to a dashboard", screen.answer).click()
            if question == QUESTIONS[0]:
                await dialog.get_by_label("New dashboard").fill("<b>Mine</b>")
            await screen.button("Pin", dialog).click()
            await expect(dialog).to_have_count(0)
        await pick(screen, "<b>Mine</b>")
        await expect(titles).to_have_text([FIGURE, CHART, LIST])
        figure = tile(screen, FIGURE).locator(".value")
        await expect(figure).to_have_text("$18,500.00")

        await screen.button("Change: Each tile’s own period").click()
        await dialog.get_by_label("From").fill("2025-02-01")
        await dialog.get_by_label("To", exact=True).fill("2025-02-28")
        await screen.button("Apply", dialog).click()
        await reload(screen)
        await expect(figure).to_have_text("$8,500.00")
        await expect(tile(screen, LIST)).to_contain_text("period does not apply to this tile")
        await screen.inspect(f"dashboard-{look}")
        await screen.button("Reset").click()
        await screen.button("Add filter").click()
        await screen.button("Status", dialog).click()
        await dialog.get_by_label("shipped").check()
        await screen.button("Apply", dialog).click()
        await expect(figure).to_have_text("$13,500.00")
        await screen.button("Save as default").click()
        await expect(screen.button("Reset")).to_have_count(0)
        [saved] = (await api.ok("west", "GET /dashboards"))["dashboards"]
        assert (await api.ok("west", f"POST /dashboards/{saved['id']}/open"))["parts"][0]["rows"] == [
            ["13500.00"]
        ]

        await tell(screen, "clear the filters")
        await expect(figure).to_have_text("$18,500.00")
        await tell(screen, "number of orders")
        await expect(titles).to_have_count(4)
        await tell(screen, "wibble the wobble")
        await expect(screen.chat.get_by_role("alert")).to_contain_text("could not read that change")

        await choose(screen, f"Options for {CHART}", "Show as: Table")
        await reload(screen)
        await screen.button("Sum of total", tile(screen, CHART)).click()
        await screen.button("Sum of total", tile(screen, CHART)).click()
        first = tile(screen, CHART).locator("tbody tr").first
        await expect(first).to_contain_text("$5,000.00")
        await first.locator("td").first.click()
        await screen.answered(2)
        await expect(screen.answer).to_contain_text("$5,000.00")
        await expect(screen.answer).not_to_contain_text("shipped")
        await screen.inspect(f"dashboard-drilled-{look}")
        await screen.button("Back to <b>Mine</b>").click()
        await expect(titles).to_have_count(4)


async def test_tiles_are_moved_resized_and_renamed_by_pointer_and_by_keyboard(tabs, tmp_path):
    async with embedded(tabs, tmp_path, "wide-light", "full") as (api, screen):
        made, titles = await opened(api, screen, *QUESTIONS), screen.chat.locator(".tile h3")
        mouse, keyboard = screen.page.mouse, screen.page.keyboard

        def handle(verb, title):
            return screen.chat.get_by_role("button", name=f"{verb} {title}:")

        async def drag(grip, across, down):
            await grip.hover()
            box = await grip.bounding_box()
            await mouse.down()
            await mouse.move(
                box["x"] + box["width"] / 2 + across, box["y"] + box["height"] / 2 + down, steps=6
            )

        await drag(handle("Move", FIGURE), 400, 100)
        await expect(titles).to_have_text([CHART, FIGURE, LIST])
        await keyboard.press("Escape")
        await mouse.up()
        await expect(titles).to_have_text([FIGURE, CHART, LIST])
        await drag(handle("Move", FIGURE), 400, 100)
        await mouse.up()
        await drag(handle("Resize", FIGURE), 165, 76)
        await mouse.up()

        await handle("Move", CHART).focus()
        for key in ("ArrowRight", "ArrowDown", "ArrowDown", "Tab", "ArrowLeft", "ArrowUp"):
            await keyboard.press(key)
            await screen.settled()
        await choose(screen, f"Options for {FIGURE}", "Rename tile")
        await screen.chat.get_by_label("Name", exact=True).fill("Takings")
        await keyboard.press("Enter")
        await expect(titles).to_have_text(["Takings", LIST, CHART])
        await choose(screen, f"Options for {LIST}", "Remove tile")
        await screen.button("Remove tile").click()
        await reload(screen)
        await expect(titles).to_have_text(["Takings", CHART])
        layout = (await api.ok("west", f"GET /dashboards/{made['id']}"))["tiles"]
        assert [(each["width"], each["height"]) for each in layout] == [(5, 3), (5, 4)]


async def test_a_change_in_other_words_goes_by_the_model_and_comes_back_to_the_dashboard(tabs, tmp_path):
    model = ScriptedModel(
        triage=[{"kind": "route", "target": "dashboards"}],
        resolve={"kind": "new", "question": "Remove the second tile"},
        dashboards=[{"orders": [{"action": "remove", "tile": "2"}]}],
    )
    async with embedded(tabs, tmp_path, "wide-light", "full", model=model) as (api, screen):
        await opened(api, screen, *QUESTIONS)
        await tell(screen, "Bitte die zweite Kachel entfernen")
        await expect(screen.chat.locator(".tile h3")).to_have_text([FIGURE, LIST])


async def test_a_slow_or_broken_tile_holds_up_no_other(tabs, tmp_path):
    async with embedded(tabs, tmp_path, "wide-light", "docked") as (api, screen):
        made, held = await opened(api, screen, *QUESTIONS), []
        await screen.page.route(re.compile(made["tiles"][1]["id"]), lambda route: held.append(route), times=1)
        api.app.database.execute("ALTER TABLE orders RENAME TO gone")
        await reload(screen)
        await expect(tile(screen, LIST)).to_contain_text("Pioneer Foods")
        await expect(screen.button("Try again")).to_have_count(1)
        await expect(screen.chat.locator(".tile .skeleton")).to_have_count(1)
        api.app.database.execute("ALTER TABLE gone RENAME TO orders")
        await held[0].continue_()
        await screen.inspect("dashboard-docked")
        await screen.button("Try again").click()
        await expect(tile(screen, FIGURE)).to_contain_text("$18,500.00")


async def test_it_is_exported_scheduled_and_linked_for_a_colleague_until_it_is_deleted(tabs, tmp_path):
    async with embedded(tabs, tmp_path, "wide-light", "full") as (api, screen):
        await opened(api, screen, "total revenue", "revenue for Pioneer Foods")
        async with screen.page.expect_download() as coming:
            await choose(screen, "Export dashboard", "Excel")
        await (await coming.value).save_as(tmp_path / "sales.xlsx")
        assert (18500,) in openpyxl.load_workbook(tmp_path / "sales.xlsx").worksheets[0].values
        await screen.button("Schedule or alert").click()
        await screen.button("Create schedule").click()
        await expect(screen.button("Inbox")).to_be_visible()
        assert [each["title"] for each in (await api.ok("west", "GET /schedules"))["schedules"]] == ["Sales"]

        await screen.button("Share dashboard").click()
        link = await screen.chat.get_by_role("textbox", name="Link").input_value()
        await screen.button("Close").click()
        east = await visitor(tabs, screen, "east", link[link.index("#") :])
        await expect(east.chat.locator(".tile h3")).to_have_text([FIGURE, "Not available to you"])
        await reload(east)
        await expect(tile(east, FIGURE)).to_contain_text("$8,450.75")
        await east.inspect("dashboard-linked")
        await expect(east.chat.locator("body")).not_to_contain_text("Pioneer")
        await expect(east.chat.locator(".tile-move")).to_have_count(0)

        await choose(screen, "Dashboard options", "Delete dashboard")
        await screen.button("Delete").click()
        await expect(screen.input).to_be_visible()
        await reload(east)
        await expect(east.input).to_be_visible()
        await expect(east.chat.get_by_role("region", name="Dashboards")).to_have_count(0)
        await east.page.goto("about:blank")


async def test_a_published_dashboard_is_the_start_page_of_its_role(tabs, tmp_path):
    async with embedded(tabs, tmp_path, "wide-light", "full", "admin") as (api, screen):
        await api.ok("west", "GET /dashboards")
        await opened(api, screen, "total revenue", user="admin")
        await choose(screen, "Dashboard options", "Publish to roles")
        await screen.chat.get_by_label("Other roles").fill("reps")
        await screen.button("Save").click()
        await expect(screen.chat.get_by_text("Did you mean “rep”?")).to_be_visible()
        await expect(screen.button("Save anyway")).to_be_visible()
        screen.allow_failed_requests()
        await screen.chat.get_by_label("Other roles").fill("")
        await screen.chat.get_by_label("rep", exact=True).check()
        await screen.inspect("dashboard-publish")
        await screen.button("Save").click()
        await expect(screen.chat.locator(".board-heading")).to_contain_text("Published")

        west = await visitor(tabs, screen, "west")
        await expect(tile(west, FIGURE)).to_contain_text("$18,500.00")
        await expect(west.button("Dashboard options")).to_have_count(0)
        await west.chat.get_by_role("textbox", name="Ask a question").fill("number of orders")
        await west.page.keyboard.press("Enter")
        await west.answered(1)
        await reload(west)
        await west.answered(1)
        await west.page.goto("about:blank")


async def test_a_start_page_runs_no_tile_until_the_launcher_is_opened(tabs, tmp_path):
    async with embedded(tabs, tmp_path, "narrow-dark", "launcher") as (api, screen):
        made = await pinned(api, "admin", "total revenue")
        await api.ok("admin", f"POST /admin/dashboards/{made['id']}/publish", {"roles": ["*"]})
        async with screen.page.expect_response("**/dashboards"):
            await screen.page.reload()
        await screen.settled()
        assert made["id"] not in str(screen.requests)
        await screen.chat.locator(".bubble").click()
        await expect(tile(screen, FIGURE)).to_contain_text("$18,500.00")
