import pytest
from playwright.async_api import expect

from tests.support.screen import DENY_STORAGE
from tests.support.showroom import BIG_ID, revenue_in

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_steps_stream_and_a_turn_can_be_stopped_and_retried(site):
    screen = await site.framed()
    await screen.send("slow")
    await expect(screen.answer).to_contain_text("Counting slowly")
    await screen.inspect("steps")
    await screen.button("Stop").click()
    await screen.answered(1)
    await screen.inspect("stopped")
    site.agent.release.set()
    await screen.button("Try again").click()
    await expect(screen.answer.locator("canvas")).to_be_visible()


@pytest.mark.parametrize("storage", [True, False])
async def test_a_reload_in_mid_turn_picks_the_turn_up(site, storage):
    screen = await site.embedded(same_site=storage, before=None if storage else DENY_STORAGE)
    await screen.send("slow")
    await expect(screen.answer).to_contain_text("Counting slowly")
    await screen.input.fill("half a thought")
    await screen.page.reload()
    await expect(screen.answer).to_have_attribute("aria-busy", "true")
    await expect(screen.input).to_have_value("half a thought" if storage else "")
    site.agent.release.set()
    await screen.answered(1)
    assert dict(await screen.cells())["West"] == revenue_in("West")
    assert site.agent.asked == ["slow"]


async def test_a_question_outlasts_a_lost_connection(site):
    screen = await site.framed()
    await screen.page.route("**/chat/stream", lambda route: route.abort(), times=1)
    await screen.ask("bars")
    await expect(screen.answer).to_contain_text("The server could not be reached")
    await screen.button("Try again").click()
    await expect(screen.answer.locator("canvas")).to_be_visible()
    await expect(screen.turns).to_have_count(1)
    screen.allow_failed_requests()


async def test_starters_and_follow_ups_are_one_click(site):
    screen = await site.framed()
    await screen.chat.locator(".starters button").first.click()
    await screen.answered(1)
    await screen.chat.locator(".follow-ups button").first.click()
    await screen.answered(2)
    await expect(screen.chat.locator(".result")).to_have_count(2)


async def test_chats_are_searched_renamed_reopened_and_deleted(site):
    screen = await site.framed()
    for question in ("bars", "stat"):
        await screen.button("New chat").click()
        await screen.ask(question)
    chats = screen.chat.locator(".saved li")
    await screen.button("Options for bars").click()
    await screen.inspect("menu")
    await screen.page.keyboard.press("Enter")
    await screen.chat.get_by_label("Name", exact=True).fill("Regional view")
    await screen.page.keyboard.press("Enter")
    await expect(screen.button("Regional view")).to_be_visible()
    await screen.chat.get_by_role("searchbox").fill("regional")
    await expect(chats).to_have_text(["Regional view"])
    await screen.button("Regional view").click()
    await expect(screen.answer.locator("canvas")).to_be_visible()
    await screen.button("Options for Regional view").click()
    await screen.chat.get_by_role("menuitem", name="Delete").click()
    await screen.button("Delete").click()
    await expect(chats).to_have_count(0)
    await expect(screen.turns).to_have_count(0)


async def test_a_favorite_runs_again_on_fresh_data(site):
    screen = await site.framed()
    await screen.ask("parcels")
    await screen.button("Favorite").click()
    await expect(screen.button("Favorite")).to_have_attribute("aria-pressed", "true")
    site.app.insert("parcels", [(3, "Newcomer", "2025-04-01", 2025, 1.0)])
    await screen.button("Favorites").click()
    await screen.chat.locator(".saved button").first.click()
    await expect(screen.answer).to_contain_text("Newcomer")


async def test_an_export_is_saved_with_its_exact_id(site):
    screen = await site.framed()
    await screen.ask("parcels")
    await screen.button("Export").click()
    async with screen.page.expect_download() as saving:
        await screen.chat.get_by_role("menuitem", name="CSV").click()
    file = await saving.value
    assert file.suggested_filename.endswith(".csv")
    assert str(BIG_ID) in (await file.path()).read_text(encoding="utf-8")


async def test_preferences_change_the_theme_and_the_formats(site):
    screen = await site.framed()
    await screen.ask("parcels")
    await screen.button("Preferences").click()
    await screen.chat.get_by_label("Theme").select_option("dark")
    await screen.chat.get_by_label("Language and region").select_option("de-DE")
    await screen.inspect("preferences")
    await screen.button("Save").click()
    await expect(screen.chat.locator("html")).to_have_attribute("data-theme", "dark")
    assert ["1. März 2025", "2024", "18.500,50"] in [row[2:] for row in await screen.cells()]
    await screen.inspect("table-dark-wide")


async def test_rows_are_withheld_once_access_changes_and_can_be_run_again(site):
    screen = await site.framed("#token=rep-token")
    await screen.ask("bars")
    await expect(screen.answer.locator(".follow-ups")).to_be_visible()
    site.app.users["rep-token"].tables["customers"]["record_scope"][0]["value"] = "desk-1"
    await screen.page.reload()
    await expect(screen.answer).to_contain_text("These rows are hidden")
    await screen.inspect("withheld")
    await screen.button("Run again").click()
    await screen.answered(2)
    assert dict(await screen.cells())["West"] == revenue_in("West", desk="desk-1")


async def test_a_long_chat_opens_on_its_last_messages_and_shows_earlier_ones_in_place(site):
    screen = await site.framed()
    await screen.ask("bars")

    async def in_ones(route):
        await route.continue_(url=route.request.url.replace("limit=20", "limit=1"))

    await screen.ask("bars")
    await screen.page.route("**/conversations/*?limit=20*", in_ones)
    await screen.page.reload()
    await expect(screen.turns).to_have_count(1)
    await screen.button("Show earlier messages").click()
    await expect(screen.turns).to_have_count(2)
    await expect(screen.turns.last).to_be_in_viewport()
    await expect(screen.button("Show earlier messages")).to_have_count(0)
