import asyncio
import json
import os
import re
import sqlite3
import sys
from contextlib import closing
from datetime import UTC, datetime

import pytest
import pytest_asyncio
from playwright.async_api import expect

from tests.support.guide import highlighted, places_on

pytestmark = pytest.mark.asyncio(loop_scope="session")

REVENUE = """
    SELECT regions.name, SUM(ROUND(order_lines.amount_usd * 100))
    FROM order_lines JOIN orders ON orders.id = order_id
    JOIN customers ON customers.id = customer_id JOIN regions ON regions.id = customers.region_id
    WHERE orders.status <> 'cancelled' AND ordered_at >= ? AND ordered_at < ? AND {scope}
    GROUP BY regions.name
"""
SCOPES = {"admin": "1 = 1", "marcus": "customers.region_id IN (1, 2)", "sam": "customers.sales_rep_id = 5"}


@pytest_asyncio.fixture(loop_scope="session")
async def demo(tmp_path):
    """`fidara demo` as a user starts it, with no model. Gives the address that it prints."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("FIDARA_")}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-c", "from fidara_web.cli import main; main()", "demo", "--sandbox-port", "0"),
        cwd=tmp_path,
        env=environment | {"FIDARA_PORT": "0", "FIDARA_DATA_DIR": str(tmp_path)},
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        line = await asyncio.wait_for(process.stdout.readline(), 180)
        yield re.search(r"http://\S+", line.decode())[0]
    finally:
        process.terminate()
        await process.wait()


def last_quarter():
    today = datetime.now(UTC)
    this = today.year * 12 + (today.month - 1) // 3 * 3
    return [f"{month // 12}-{month % 12 + 1:02}-01" for month in (this - 3, this)]


async def test_an_admin_a_manager_and_a_rep_each_get_their_own_right_answer(demo, tabs, tmp_path):
    [path] = tmp_path.rglob("arcwell.sqlite")
    people = json.loads(path.with_name("tokens.json").read_text(encoding="utf-8"))
    screen = await tabs.new(viewport={"width": 1440, "height": 820}, timezone_id="UTC")
    await screen.page.goto(demo)
    answers = []
    for login, scope in SCOPES.items():
        await screen.page.get_by_label("Signed in as").select_option(login)
        await expect(screen.chat.get_by_text(f"Hello, {people[login]['name']}")).to_be_visible()
        await screen.ask("revenue by region last quarter")
        await screen.inspect(f"demo-{login}")
        with closing(sqlite3.connect(path)) as database:
            rows = database.execute(REVENUE.format(scope=scope), last_quarter()).fetchall()
        expected = {region: f"${cents / 100:,.2f}" for region, cents in rows}
        if len(expected) == 1:
            [(region, revenue)] = expected.items()
            await expect(screen.answer.locator(".stat dl")).to_contain_text(f"{region}{revenue}")
        else:
            assert dict(await screen.cells()) == expected
        answers.append(expected)
    assert [len(answer) for answer in answers] == [6, 2, 1]
    assert len({answer["West"] for answer in answers[1:]}) == 2


async def test_guide_shows_a_screen_and_opens_it(demo, tabs):
    screen = await tabs.new(viewport={"width": 1440, "height": 820})
    await screen.page.goto(f"{demo}/?shell=docked")
    await screen.ask("Where do I find invoices?")
    assert await (await highlighted(screen)).text_content() == "Invoices"
    await screen.inspect("demo-guide")
    await screen.ask("take me to products")
    await expect(screen.page.get_by_role("heading", level=1)).to_have_text("Products")
    await expect(screen.page.locator("#rows tbody tr").first).to_be_visible()
    read = str(await places_on(screen))
    cells = await screen.page.locator("#rows tbody td:first-child, #user option").all_text_contents()
    assert cells and not [cell for cell in cells if cell in read]


async def test_a_colleague_link_never_signs_anyone_in_as_the_admin(demo, tabs):
    owner, viewer = await tabs.new(), await tabs.new()
    await owner.page.goto(demo)
    await owner.ask("revenue last quarter")
    await owner.button("Share").click()
    link = await owner.chat.get_by_role("textbox", name="Link").input_value()
    await viewer.page.goto(link)
    await viewer.page.get_by_role("dialog").get_by_role("button", name="Sam Rivera").click()
    await viewer.answered(1)
    await viewer.page.goto("about:blank")
    await viewer.page.goto(link)
    await viewer.answered(1)
    await expect(viewer.page.get_by_label("Signed in as")).to_have_value("sam")
    await expect(viewer.answer).to_contain_text("All that you can see")
