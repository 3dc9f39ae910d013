"""Each of a sheet's several tables can be asked about, filled, imported and shown."""

import pytest

from tests.agents.records.sheets.test_import import apply, importing
from tests.support.api import open_api
from tests.support.sheets import Desk, cells, fill, revenue, workbook

FIRST = [["Budget"], ["Region", "Q1", "Q2"], ["North", 100, 110], ["South", 200, 210], ["West", 50, 55]]
SECOND = [
    ["Accounts"],
    ["Customer", "Aim", "Sold"],
    ["Harbor Supply", 90, None],
    ["Pioneer Machine", 190, None],
]
STACKED = workbook([*FIRST, [], *SECOND])
SIDE_BY_SIDE = workbook(FIRST, lambda _, sheet: [sheet.write_row(n, 5, row) for n, row in enumerate(SECOND)])
TABLE = "file_plan_plan_2"
layouts = pytest.mark.parametrize("content", [STACKED, SIDE_BY_SIDE], ids=["stacked", "side_by_side"])


async def shown(desk, sheet):
    return [row["cells"] for row in (await desk.ok("GET", f"/view?sheet={sheet}"))["rows"]]


@layouts
async def test_the_second_table_is_asked_about_filled_and_refreshed(desk, content):
    await desk.upload(content)
    view = await desk.ok("GET", "/view")
    assert (view["sheets"], view["labels"]) == (["Plan", "Plan: 2"], ["Budget", "Accounts"])
    total = {"name": "aim", "fn": "sum", "args": [{"ref": f"{TABLE}.Aim"}]}
    steps = [{"name": "all", "from": TABLE, "measures": [total]}]
    assert (await desk.say("total aim", {"outcome": "answer", "sheet": TABLE, "steps": steps}))["rows"] == [
        [280]
    ]
    await desk.say("fill in sold", fill(revenue("Sold")) | {"sheet": TABLE})
    desk.api.app.database.execute("UPDATE orders SET total = total + 1")
    await desk.ok("POST", "/refresh")
    assert await shown(desk, "Plan: 2") == [["Harbor Supply", 90, 8202.5], ["Pioneer Machine", 190, 15002]]
    assert await shown(desk, "Plan") == FIRST[2:]
    assert (await desk.cells("Sources"))[1][:2] == ["Plan", "C9" if content is STACKED else "H3"]


@layouts
async def test_the_second_table_is_imported(desk, content):
    await desk.upload(content)
    fields = [{"field": "customer_id", "column": "Customer"}, {"field": "total", "column": "Aim"}]
    answer = await desk.say("import the accounts", importing("create_order", fields) | {"sheet": TABLE})
    await apply(desk, answer["proposal"])
    assert [float(write["set"]["total"]) for write in desk.api.app.writes] == [90, 190]
    assert cells(await desk.download("/import/failed.xlsx"))[0][:2] == ["Customer", "Aim"]


async def test_with_no_model_the_user_picks_the_table():
    async with open_api() as api:
        desk = Desk(api, None)
        asked = await api.ask("admin", "add a total", file_ids=[await desk.upload(STACKED)])
        assert [each["label"] for each in asked["ask"]["options"]] == ["Budget (3 rows)", "Accounts (2 rows)"]
        await desk.choose(asked, "Accounts")
        assert (await shown(desk, "Plan: 2"))[-1][:2] == ["Total", 280]
