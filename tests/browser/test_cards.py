"""Cards on a phone, with a reload after every step: all that they show must come from the store."""

import pytest
import pytest_asyncio
from aiohttp import web
from playwright.async_api import expect

from fidara_core.testing import ScriptedModel
from fidara_core.testing.serving import serving
from tests.agents.records.sheets.test_import import importing
from tests.agents.test_write import draft, order_of
from tests.browser.test_sheets import PAGE, Desk
from tests.support.screen import NARROW
from tests.support.writes import full_shop, open_desk

pytestmark = pytest.mark.asyncio(loop_scope="session")


class Phone(Desk):
    @property
    def card(self):
        return self.screen.chat.locator(".proposal").first

    async def write(self, message, reply):
        self.model.says("triage", {"kind": "route", "target": "write"})
        self.model.says("resolve", {"kind": "new", "question": message})
        self.model.says("write", reply)
        await self.screen.ask(message)

    async def press(self, name, within=None):
        await self.screen.button(name, within).click()

    async def says(self, sentence, picture=None):
        """The sentence above the latest card, before a reload and after it."""
        above = self.screen.answer.locator(".prose")
        await expect(above).to_have_text(sentence)
        await self.screen.settled()
        await self.screen.page.reload()
        await expect(above).to_have_text(sentence)
        await self.screen.settled()
        if picture:
            await self.screen.inspect(picture)

    async def edit(self, row, label, value):
        await self.press(f"Edit row {row}")
        await self.screen.chat.get_by_role("dialog").get_by_label(label).fill(value)
        await self.press("Check")
        await expect(self.screen.chat.get_by_role("dialog")).to_have_count(0)

    async def correct(self, name, cell, text):
        await self.press(f"Open {name}", self.screen.answer)
        await self.row(cell[1:]).nth(ord(cell[0]) - ord("A") + 1).click()
        await self.panel.get_by_label(f"Value of {cell}").fill(text)
        async with self.screen.page.expect_response("**/cell"):
            await self.press("Save", self.panel)
        await self.panel.press("Escape")


@pytest_asyncio.fixture(loop_scope="session")
async def phone(tabs, tmp_path):
    async def host_page(request):
        return web.Response(text=PAGE.format(desk.url), content_type="text/html")

    model, store = ScriptedModel(), f"sqlite:///{tmp_path}/store.sqlite"
    async with (
        serving(web.get("/", host_page)) as host,
        open_desk(store, full_shop(), models=model, frame_ancestors=(host,)) as desk,
    ):
        screen = await tabs.new(viewport=NARROW)
        await screen.page.goto(host)
        yield Phone(screen, model, desk.app)
        await screen.page.goto("about:blank")


WAITS = "Nothing is saved until you press Apply."


def mapped(action, **columns):
    return importing(action, [{"field": field, "column": column} for field, column in columns.items()])


async def test_a_whole_order_is_edited_fails_in_part_and_is_finished(phone):
    order = order_of("Pioneer Foods", ("Bolt", 2), ("Nut", 1), ("Cog", 3))
    await phone.write("New order for Pioneer Foods: 2 Bolt, 1 Nut and 3 Cog", order)
    await phone.says(WAITS, "order-held")
    await expect(phone.card).to_contain_text("cannot check the lines until that is saved")
    await phone.edit(1, "Quantity", "20")
    await phone.says(WAITS)
    phone.app.rule = lambda request: ("item", "Sold out.") if request["set"].get("item") == "Nut" else None
    await phone.press("Apply")
    partly = "Saved record #8 with 2 of its 3 lines. 1 line is not saved."
    await phone.says(partly, "order-partly")
    await phone.edit(2, "Item", "Washer")
    await phone.says(f"{partly} Nothing more is saved until you press Apply.")
    await phone.press("Apply 1 row")
    await phone.says("Saved record #8 with 3 lines.", "order-saved")
    saved = phone.app.database.execute("SELECT order_id, item, quantity FROM order_lines")
    assert list(map(tuple, saved)) == [(8, "Bolt", 20), (8, "Cog", 3), (8, "Washer", 1)]


async def test_a_form_for_several_records_is_filled_in_row_by_row(phone):
    entries = [draft("create_line", order_id="2", item=item)["changes"][0] for item in ("Bolt", "Nut")]
    await phone.write("add Bolt and Nut to order 2", draft("create_line") | {"changes": entries})
    await phone.press("Open a form")
    await phone.edit(1, "Quantity", "4")
    await phone.says(f"1 row ready, 1 row not accepted. {WAITS}", "form-rows")
    await phone.edit(2, "Quantity", "5")
    await phone.press("Apply 2 rows")
    await phone.says("2 rows saved.")
    assert sorted(write["set"]["quantity"] for write in phone.app.writes) == [4, 5]


async def test_a_misspelt_name_and_a_wrong_cell_are_mended_before_the_import_is_applied(phone):
    sheet = b"Client,Amount\nZzqx,10\nZzqx,20\n"
    await phone.send(
        "orders.csv", sheet, "import", mapped("create_order", customer_id="Client", total="Amount")
    )
    unmatched = "No record that you can see matches “Zzqx”."
    await phone.says(f"0 rows ready, 1 name unmatched. Row 2: {unmatched} Other rows have a problem too.")
    await phone.correct("orders.csv", "A2", "Lumen Labs")
    await phone.says(f"1 row ready, 1 name unmatched. Row 3: {unmatched} {WAITS}")
    await phone.correct("orders.csv", "A3", "Harbor Supply")
    await phone.says(f"2 rows ready. {WAITS}")
    await phone.correct("orders.csv", "B3", "25")
    await expect(phone.card).to_contain_text("25.00")
    await phone.press("Apply 2 rows")
    await phone.says("2 rows saved.", "import-saved")
    await expect(phone.screen.chat.locator(".proposal")).to_have_count(1)
    assert sorted(write["set"]["total"] for write in phone.app.writes) == ["10.00", "25.00"]


async def test_duplicates_stand_beside_their_twins_and_an_update_is_undone(phone):
    sheet = b"Company,Mail\nQuartz,a@q.example\nQV,A@q.example\npioneer foods,p@f.example\nHarbour Supply,\n"
    await phone.send("new.csv", sheet, "import", mapped("create_customer", name="Company", email="Mail"))
    await phone.says(f"1 row ready, 2 rows already in the app, 1 row repeated in the file. {WAITS}", "twins")
    rows = phone.card.get_by_role("rowgroup")
    await expect(rows.nth(2)).to_contain_text("Like row 2, going by its e-mail: Quartz")
    await phone.press("Skip", rows.nth(2))
    await phone.says(f"1 row ready, 1 row skipped, 2 rows already in the app. {WAITS}")
    await phone.press("Add anyway", rows.nth(4))
    await phone.says(f"2 rows ready, 1 row skipped, 1 row already in the app. {WAITS}")
    await phone.press("Update it", rows.nth(3))
    await phone.says(f"2 rows ready, 2 rows skipped. {WAITS}", "twins-chosen")
    await phone.press("Apply 2 rows")
    await phone.press("Apply")
    await phone.says("2 rows saved, 2 rows skipped. 1 existing record updated.")
    assert [write["op"] for write in phone.app.writes] == ["create", "create", "update"]
    await phone.press("Undo")
    await phone.press("Apply")
    await phone.says("2 rows saved, 2 rows skipped.")


async def test_a_single_duplicate_and_the_sentence_after_an_undo(phone):
    await phone.write("add lumen labs", draft("create_customer", name="lumen labs"))
    await phone.says("This looks like Lumen Labs, which is already in the app, so I held it back.", "twin")
    await phone.press("Skip")
    await phone.says("Nothing was saved.")
    await phone.write("Move Lumen Labs to North", draft("update_customer", "Lumen Labs", region="North"))
    await phone.press("Apply")
    await phone.says("Saved.")
    await phone.press("Undo")
    await phone.says(
        "The change was saved, and its undo is ready. Nothing more is saved until you press Apply."
    )
    await phone.press("Apply")
    await phone.says("Undone. The earlier values are back.", "undone")
