"""A sheet's second table, through the chat: asked about, filled, imported and changed."""

from tests.support.sheets import fill, open_desk, operations, revenue

STACKED = """Hoped for
Customer,Day,Amount
Lumen Labs,2025-03-01,1
Lumen Labs,2025-03-02,2

Agreed on
Customer,Day,Amount
Pioneer Machine,2025-03-14,20
Harbor Supply,2025-03-15,30
"""
SECOND = "file_plan_sheet1_2"
SUM = {
    "name": "all",
    "from": SECOND,
    "measures": [{"name": "sum", "fn": "sum", "args": [{"ref": f"{SECOND}.Amount"}]}],
}
ASKING = {"outcome": "answer", "sheet": SECOND, "steps": [SUM]}


async def test_it_is_asked_about_and_shown_by_its_title(desk):
    await desk.upload(STACKED, "plan.csv")
    answer = await desk.say("what was agreed in all?", ASKING)
    assert answer["rows"] == [[50]]
    table = await desk.ok("GET", "/table?sheet=Agreed on")
    assert (table["sheet"], table["sheets"], len(table["rows"])) == ("Sheet1: 2", ["Sheet1", "Sheet1: 2"], 2)


async def test_it_is_filled_totalled_and_refreshed_alone(desk):
    await desk.upload(STACKED, "plan.csv")
    await desk.say("fill in revenue", fill(revenue("Revenue")) | {"sheet": SECOND})
    await desk.say("add a total", operations({"op": "total_row"}) | {"sheet": SECOND})
    rows = await desk.cells()
    assert [row[3] for row in rows[:7]] == [*[None] * 6, "Revenue"]
    assert (rows[7][3], rows[9][2:]) == (15000, [50, rows[7][3] + rows[8][3]])
    assert (await desk.ok("POST", "/refresh"))["text"].startswith("Refreshed: nothing has changed.")


async def test_it_is_imported_alone(desk):
    await desk.upload(STACKED, "plan.csv")
    fields = {"customer_id": "Customer", "ordered_on": "Day", "total": "Amount"}
    mapping = {"action": "create_order", "fields": [{"field": f, "column": c} for f, c in fields.items()]}
    await desk.say("import what was agreed", {"outcome": "import", "sheet": SECOND, "mapping": mapping})
    rows = (await desk.ok("GET", "/view?sheet=Sheet1: 2"))["rows"]
    assert [(row["number"], row["state"]) for row in rows] == [(8, "ready"), (9, "ready")]


async def test_its_title_is_data_that_a_model_may_be_kept_from():
    async with open_desk(sees_data=False) as desk:
        await desk.upload(STACKED, "plan.csv")
        await desk.say("the sum of the second table?", ASKING)
        await desk.say("what is it?", {"outcome": "describe", "sheet": SECOND})
        await desk.say("total it", operations({"op": "total_row"}) | {"sheet": SECOND})
        await desk.say("and again", ASKING)
        assert "Agreed" not in desk.model.sent()
