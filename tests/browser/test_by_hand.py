import pytest
from playwright.async_api import expect

from tests.browser.test_demo import demo  # noqa: F401
from tests.support.screen import NARROW, WIDE

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(("viewport", "scheme"), [(WIDE, "light"), (NARROW, "dark")])
async def test_a_question_is_completed_and_then_changed_by_its_chips(demo, tabs, viewport, scheme):  # noqa: F811
    screen = await tabs.new(viewport=viewport, color_scheme=scheme)
    await screen.page.goto(demo)
    chat, keys = screen.chat, screen.page.keyboard
    await screen.input.fill("revenue by reg")
    first = chat.get_by_role("option", name="revenue by region", exact=True)
    await expect(first).to_be_visible()
    await keys.press("ArrowDown")
    await expect(screen.input).to_have_attribute("aria-activedescendant", await first.get_attribute("id"))
    await screen.inspect(f"completions-{scheme}")
    await keys.press("Tab")
    await expect(screen.input).to_have_value("revenue by region ")
    await chat.get_by_role("option", name="revenue by region last year").click()
    await screen.answered(1)
    regions = dict(await screen.cells())
    await screen.button("Add filter").press("Enter")
    await expect(screen.button("Region", chat.get_by_role("dialog"))).to_be_visible()
    await screen.inspect(f"fields-{scheme}")
    await screen.button("Region", chat.get_by_role("dialog")).press("Enter")
    await chat.get_by_label("West", exact=True).check()
    await chat.get_by_label("East", exact=True).check()
    await screen.inspect(f"values-{scheme}")
    await screen.button("Apply").click()
    await screen.answered(2)
    await expect(screen.input).to_be_focused()
    assert dict(await screen.cells()) == {name: regions[name] for name in ("West", "East")}

    await chat.get_by_role("button", name="Change: Last year").click()
    await expect(chat.locator("dialog [aria-current=true]")).to_contain_text("Last year")
    await screen.inspect(f"periods-{scheme}")
    await keys.press("Escape")
    await expect(chat.get_by_role("button", name="Change: Last year")).to_be_focused()
    await screen.inspect(f"chips-{scheme}")
    await chat.get_by_role("button", name="Remove: Region").click()
    await screen.answered(3)
    assert dict(await screen.cells()) == regions
