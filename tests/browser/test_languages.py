"""Every screen in a pseudo-locale: no text is left in English, and longer words fit, in both directions."""

import pytest
from playwright.async_api import expect

from fidara_core.text.translations import direction_of, shipped
from tests.browser.test_changes import shop as planted  # noqa: F401
from tests.browser.test_components import GALLERY
from tests.browser.test_demo import demo  # noqa: F401
from tests.browser.test_guide import host  # noqa: F401
from tests.browser.test_research import lab  # noqa: F401
from tests.browser.test_schedules import embedded
from tests.browser.test_sheets import open_desk
from tests.browser.test_writes import shop  # noqa: F401
from tests.support.pseudo import Translated, pseudo
from tests.support.screen import NARROW, WIDE

pytestmark = pytest.mark.asyncio(loop_scope="session")

LOOKS = {
    "en-XA": {"viewport": NARROW, "color_scheme": "light"},
    "ar-XB": {"viewport": WIDE, "color_scheme": "dark"},
}
both_ways = pytest.mark.parametrize("locale", LOOKS)


async def open_sidebar(shown):
    if not await shown.chat.locator(".sidebar").count():
        await shown.press("Chats and settings")


@both_ways
async def test_every_kind_of_answer(site, locale):
    shown = await Translated(await site.framed(**LOOKS[locale]), locale).switch()
    await expect(shown.chat.locator("html")).to_have_attribute("dir", "rtl" if locale == "ar-XB" else "ltr")
    await shown.check("welcome")
    asked = None
    for question, view, selector in GALLERY:
        if question != asked:
            await shown.press("New chat")
            await shown.ask(asked := question)
        if view:
            await shown.press(view)
        await expect(shown.screen.answer.locator(selector)).to_be_visible()
        await shown.check(view or question)
    assert shown.faults == []


@both_ways
async def test_the_dialogs_the_sidebar_and_the_admin_pages(site, locale):
    shown = await Translated(await site.framed(**LOOKS[locale]), locale).switch()
    await shown.ask("gibberish wibble")
    await shown.ask("bars")
    await shown.press("Favorite")
    for name in ("Bad answer", "Share", "Export", "Mark as verified", "Schedule or alert"):
        await shown.visit(name)
    await open_sidebar(shown)
    for tab in ("Favorites", "Links", "Chats"):
        await shown.press(tab)
        await shown.check(tab)
    await shown.visit("Options for *")
    await shown.visit("Preferences")
    await shown.press("Admin")
    await shown.chat.locator("summary", has_text="orders").click()
    await shown.check("catalogue")
    forms = {"Metrics": "metric", "Filters": "filter", "Funnels": "funnel", "Predictions": "prediction"}
    for tab, kind in (forms | {"Verified": "verified question"}).items():
        await shown.press(tab)
        await shown.check(tab)
        await shown.visit(f"New {kind}")
    for tab in ("Changes", "Needs review"):
        await shown.press(tab)
        await shown.check(tab)
    await shown.visit("Teach*")
    assert shown.faults == []


@both_ways
async def test_completions_chips_and_follow_ups(demo, tabs, locale):  # noqa: F811
    screen = await tabs.new(**LOOKS[locale])
    await screen.page.goto(demo)
    shown = await Translated(screen, locale).switch()
    await screen.input.fill("Revenue")
    await expect(shown.chat.get_by_role("option").first).to_be_visible()
    await shown.check("completions")
    await shown.ask("revenue by region last year")
    await shown.visit("Change: *")
    await shown.visit("Add filter")
    for question in ("only West", "what can I ask"):
        await shown.ask(question)
        await shown.check(question)
    assert shown.faults == []


@both_ways
async def test_a_change(shop, locale):  # noqa: F811
    _, ask = shop
    screen, card = await ask("Ship order 2", "update_order", "2", LOOKS[locale], status="shipped", total=12.5)
    shown = await Translated(screen, locale).switch()
    await shown.visit("Edit")
    await shown.press("Apply")
    await expect(card.get_by_role("button", name=pseudo("Undo"))).to_be_visible()
    await shown.check("saved")
    assert shown.faults == []


@both_ways
async def test_a_spreadsheet_and_its_import(tabs, locale):
    async with open_desk(tabs, None) as desk:
        screen = desk.screen
        await screen.page.set_viewport_size(LOOKS[locale]["viewport"])
        await desk.attach(
            "new.csv", b"Name,Region\nQuill,West\nZephyr,East\nQuill,West\nPioneer Machine,West\n"
        )
        for choice in ("Import its rows", "New customers"):
            await screen.answer.get_by_role("button", name=choice).click()
        await screen.answered(3)
        shown = await Translated(screen, locale).switch()
        await shown.check("import")
        await shown.press("Open *")
        await shown.chat.locator(".sheet-grid").get_by_role("button", name="Zephyr").click()
        await shown.check("sheet")
    assert shown.faults == []


@both_ways
async def test_the_launcher_and_the_inbox(tabs, tmp_path, locale):
    look = "narrow-dark" if locale == "en-XA" else "wide-light"
    async with embedded(tabs, tmp_path, look, "launcher") as (api, screen):
        await api.schedule("west", "total revenue", "0 9 * * 1-5", when={"op": "gt", "value": 10000})
        await api.go(days=1)
        shown = await Translated(screen, locale).switch()
        await expect(screen.page.locator("iframe")).to_have_attribute("title", pseudo("Chat"))
        await shown.check("launcher")
        await shown.chat.locator(".bubble").click()
        await shown.press("Inbox*")
        await shown.check("inbox")
        await shown.press("Schedules")
        await shown.press("History")
        await shown.check("schedules")
    assert shown.faults == []


@both_ways
async def test_a_dashboard(tabs, tmp_path, locale):
    look = "narrow-dark" if locale == "en-XA" else "wide-light"
    async with embedded(tabs, tmp_path, look, "full", "admin") as (_, screen):
        await screen.ask("a dashboard with total revenue; revenue by month; list the customers")
        shown = await Translated(screen, locale).switch()
        await shown.visit("Pin to a dashboard")
        await shown.press("Open dashboard")
        await shown.visit("Add filter")
        await shown.press("Change: *")
        await shown.check("period")
        await shown.chat.locator("dialog li button").nth(2).click()
        await expect(shown.chat.locator(".tile-notes .warning")).to_be_visible()
        await shown.check("dashboard")
        for name in ("Share dashboard", "Export dashboard", "Schedule or alert"):
            await shown.visit(name)
        menus = {
            "Dashboard options": ("Rename dashboard", "Publish to roles", "Delete dashboard"),
            "Options for *": ("About these figures", "Rename tile", "Remove tile"),
        }
        for menu, items in menus.items():
            await shown.visit(menu)
            for item in items:
                await shown.press(menu)
                await shown.visit(item, "menuitem")
        await shown.chat.locator(".tile .stat button").first.click()
        await screen.answered(2)
        await shown.check("drilled")
        await open_sidebar(shown)
        await shown.check("dashboards")
        await shown.visit("New dashboard")
    assert shown.faults == []


@both_ways
async def test_a_report(lab, locale):  # noqa: F811
    start, release = lab
    shown = await Translated(await start(**LOOKS[locale]), locale).switch()
    await shown.check("progress")
    release.set()
    await expect(shown.screen.answer.locator("canvas")).to_be_visible()
    await shown.check("report")
    await shown.visit("Source 3*")
    await shown.visit("Public link")
    assert shown.faults == []


@both_ways
async def test_why_a_figure_changed(planted, locale):  # noqa: F811
    open_chat, case = planted
    shown = await Translated(await open_chat(**LOOKS[locale]), locale).switch()
    await shown.ask(case.question)
    await expect(shown.chat.locator(".waterfall").first).to_be_visible()
    await shown.check("why")
    assert shown.faults == []


@both_ways
async def test_a_place_in_the_app(host, locale):  # noqa: F811
    screen = await host.chat(**LOOKS[locale])
    await screen.ask("where can I create an order")
    shown = await Translated(screen, locale).switch()
    await shown.chat.locator(".bubble").click()
    await shown.press("Pin *")
    await shown.check("guide")
    assert shown.faults == []


@pytest.mark.parametrize("language", shipped())
async def test_a_shipped_language_is_fetched_alone_and_fits_a_phone(site, language):
    screen = await site.framed(viewport=NARROW)
    await screen.ask("stat")
    await Translated(screen, language).switch()
    page = screen.chat.locator("html")
    await expect(page).to_have_attribute("dir", direction_of(language))
    await expect(screen.answer.locator(".stat")).to_be_visible()
    await expect(screen.button("New chat")).to_have_count(0)
    await screen.inspect(f"language-{language}")
    fetched = {tag for tag, path in shipped().items() if f"/assets/{path.stem}-" in str(screen.requests)}
    assert fetched == {language}


async def test_a_change_of_language_needs_no_reload_and_an_english_text_is_caught(site):
    screen = await site.framed()
    shown = await Translated(screen, "en-XA").switch()
    await screen.frame.evaluate("document.querySelector('main').title = 'Left behind'")
    await shown.check("planted")
    assert shown.faults == ["planted: untranslated: Left behind"]

    await shown.press("Preferences")
    await shown.chat.get_by_label(pseudo("Language and region")).select_option("en-GB")
    await shown.press("Save")
    await expect(screen.button("New chat")).to_be_visible()
    await expect(shown.chat.locator("html")).to_have_attribute("lang", "en")


async def test_with_no_user_the_browsers_language_is_read(site):
    screen = await site.framed("", locale="ar-XB")
    await expect(screen.chat.get_by_role("heading", name=pseudo("You are not signed in"))).to_be_visible()
