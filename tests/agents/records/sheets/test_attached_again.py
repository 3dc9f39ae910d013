"""A filled file that was downloaded, and is attached to a new chat."""

import io

import openpyxl

from tests.support.sheets import fill, revenue, workbook

REFRESH = {"outcome": "refresh"}
CUSTOMERS = [["Customer", "Revenue"], ["Pioneer Machine"], ["Harbor Supply"], ["Pioneer Foods"]]


async def downloaded(desk):
    await desk.upload(workbook(CUSTOMERS))
    await desk.say("fill revenue", fill(revenue("Revenue")))
    return await desk.download()


async def figures(desk):
    return [row[1] for row in await desk.cells()][1:]


async def test_its_owner_refreshes_it_after_another_program_has_saved_it(desk):
    book, saved = openpyxl.load_workbook(io.BytesIO(await downloaded(desk))), io.BytesIO()
    book.worksheets[0]["B4"] = 77
    book.save(saved)
    desk.api.app.database.execute("UPDATE orders SET total = total + 1")
    await desk.upload(saved.getvalue(), "plan (1).xlsx")
    view = await desk.ok("GET", "/view")
    assert view["live"] and view["sheets"] == ["Plan"]
    answer = await desk.say("refresh it", REFRESH)
    assert answer["text"] == "Refreshed: 2 cells changed. 1 cell that you edited was left alone."
    assert await figures(desk) == [15002, 8202.5, 77]
    await desk.upload(await desk.download())
    assert "nothing has changed" in (await desk.ok("POST", "/refresh"))["text"]


async def test_it_is_refreshed_in_the_scope_that_its_owner_has_now(desk):
    content = await downloaded(desk)
    users = desk.api.app.users
    users["admin"].tables = users["west"].tables
    await desk.upload(content)
    assert (await desk.ok("GET", "/view"))["live"] is None
    await desk.say("refresh it", REFRESH)
    assert await figures(desk) == [15000, None, 3500]
    assert "Harbor" not in str(await desk.cells("Sources"))


async def test_someone_else_gets_only_its_cells_and_cannot_tell_whether_the_original_exists(desk):
    content = await downloaded(desk)
    await desk.ok("DELETE")
    await desk.upload(content)
    of_deleted = await desk.fails("POST", "/refresh")
    content = await downloaded(desk)
    for desk.token in ("east", "outsider"):
        await desk.upload(content)
        desk.api.app.queries.clear()
        view = await desk.ok("GET", "/view")
        assert view["live"] is None and not any(row["marks"] for row in view["rows"])
        assert await desk.fails("POST", "/refresh") == of_deleted
        assert "filled by someone else" in (await desk.say("refresh it", REFRESH))["text"]
        assert not desk.api.app.queries
