import re

import pytest
from playwright.async_api import expect

from tests.support.screen import NARROW, WIDE
from tests.support.showroom import BIG_ID, MARKUP, READINGS, REGIONS, orders_in, revenue_in

pytestmark = pytest.mark.asyncio(loop_scope="session")

# A question, the view to switch to, and what must then be on screen.
GALLERY = [
    ("bars", None, ".chart.bar"),
    ("bars", "Pie chart", ".chart.pie .legend"),
    ("names", None, ".chart.bar"),
    ("lines", None, ".chart.line .legend"),
    ("lines", "Area chart", ".chart.area"),
    ("lines", "Heatmap", ".heatmap"),
    ("scatter", None, ".chart.scatter"),
    ("stat", None, ".stat .badge"),
    ("pivot", None, ".pivot tfoot"),
    ("timeline", None, ".timeline"),
    ("detail", None, ".detail"),
    ("table", None, ".pager"),
    ("nothing", None, ".empty"),
    ("several", None, ".dashboard .chart.line"),
    ("which", None, ".options"),
    ("text", None, ".prose"),
    ("barred", None, ".notice.locked"),
    ("gibberish wibble", None, ".no-model"),
]


@pytest.mark.parametrize(("scheme", "viewport"), [("light", WIDE), ("dark", NARROW)], ids=["light", "dark"])
async def test_every_component_is_drawn_and_accessible(site, scheme, viewport):
    screen = await site.framed(color_scheme=scheme, viewport=viewport)
    await expect(screen.chat.get_by_text("No language model is set")).to_be_visible()
    await screen.inspect(f"welcome-{scheme}")
    asked = None
    for question, view, selector in GALLERY:
        if question != asked:
            await screen.button("New chat").click()
            await screen.ask(asked := question)
        if view:
            await screen.button(view).click()
        await expect(screen.answer.locator(selector)).to_be_visible()
        await screen.inspect(f"{view or question}-{scheme}".replace(" ", "-").lower())


async def test_ids_years_and_dates_are_exact_west_of_utc(site):
    screen = await site.framed(timezone_id="America/Los_Angeles")
    await screen.ask("parcels")
    assert [str(BIG_ID), MARKUP, "Mar 1, 2025", "2024", "18,500.50"] in await screen.cells()


async def test_values_stay_text_in_prose_and_tooltips(site):
    screen = await site.framed()
    await screen.ask("text")
    await expect(screen.answer).to_contain_text(MARKUP)
    await screen.ask("parcel worth")
    await screen.answer.locator("canvas").hover(position={"x": 200, "y": 100})
    await expect(screen.answer.locator(".chart-tip")).to_contain_text(MARKUP)
    await expect(screen.chat.locator("img")).to_have_count(0)
    assert all(url.startswith((site.host_url, site.chat_url)) for url in screen.requests)


async def test_a_long_table_pages_and_sorts_over_all_its_rows(site):
    screen = await site.framed()
    site.app.insert("readings", [(n, n * 7919 % READINGS) for n in range(1, READINGS + 1)])
    await screen.ask("readings")
    await screen.button("Last page").click()
    await expect(screen.answer.locator("tbody tr").last).to_contain_text(str(READINGS))
    await expect(screen.answer.locator(".pager")).to_contain_text("49,991–50,000 of 50,000")
    await screen.button("Level").click()
    await expect(screen.answer.locator("[aria-sort=descending]")).to_have_text("Level")
    assert [level for _, level in await screen.cells()][:2] == ["49,999", "49,998"]


async def test_totals_and_keys_appear_only_where_they_belong(site):
    screen = await site.framed()
    await screen.ask("bars")
    assert dict(await screen.cells()) == {region: revenue_in(region) for region in REGIONS}
    await expect(screen.answer.locator("tfoot")).to_contain_text(revenue_in())
    await screen.ask("names")
    assert sorted(row[1] for row in await screen.cells() if row[0] == "Acme") == ["10", "9"]
    await screen.ask("pivot")
    await expect(screen.answer.get_by_role("row", name="West").locator(".total")).to_have_text(
        revenue_in("West")
    )


async def test_an_answer_shows_how_it_came_about(site):
    screen = await site.framed()
    await screen.ask("detail")
    await expect(screen.answer).to_contain_text("“pioner machine” matched Pioneer Machine")
    await screen.ask("bars")
    await expect(screen.answer.locator(".facts")).to_contain_text(
        re.compile("Complete · 5 rows.*As of May 14, 2025")
    )
    await screen.button("Plan", screen.answer).click()
    await expect(screen.answer.locator("pre")).to_contain_text('"from": "orders"')
    await screen.inspect("plan")
    await screen.answer.get_by_role("button", name="Remove the default").click()
    await screen.answered(3)
    assert dict(await screen.cells())["West"] == revenue_in("West", cancelled=True)


async def test_a_bar_and_a_sorted_row_drill_into_their_own_records(site):
    screen = await site.framed()
    await screen.ask("bars")
    await screen.answer.locator("canvas").click(position={"x": 125, "y": 200})
    await screen.answered(2)
    first = screen.turns.first
    await screen.button("Table", first).click()
    highest = await first.locator("tbody bdi").first.inner_text()
    await expect(screen.answer.locator(".facts")).to_contain_text(f" {len(orders_in(highest))} rows")

    regions = first.locator("tbody tr").locator("td:first-child bdi, th bdi")
    by_name = sorted(await regions.all_inner_texts())
    assert by_name[0] == "Central" and by_name != await regions.all_inner_texts()
    await screen.button("Customer region", first).click()
    await expect(regions).to_have_text(by_name)
    await screen.button("Show the records behind East", first).press("Enter")
    await screen.answered(3)
    await expect(screen.answer.locator(".facts")).to_contain_text(f" {len(orders_in('East'))} rows")


async def test_a_choice_answers_a_clarification_once(site):
    screen = await site.framed()
    await screen.ask("which")
    await screen.button("By region").click()
    await screen.answered(2)
    assert dict(await screen.cells())["East"] == revenue_in("East")
    await expect(screen.button("By customer")).to_be_disabled()


async def test_a_click_near_a_line_drills_into_that_month(site):
    screen = await site.framed()
    await screen.ask("several")
    await screen.answer.locator(".line canvas").click(position={"x": 60, "y": 40})
    await screen.answered(2)
    assert all(re.fullmatch(r"Jan \d+, 2024", row[2]) for row in await screen.cells())
    await expect(screen.answer.locator("tbody tr")).to_have_count(10)
