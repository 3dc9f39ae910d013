"""Fills for a user who reads only some of the rows."""

from fidara_core.testing import sample_app
from tests.support.sheets import fill, open_desk, operations, revenue, workbook

BUDGETS = [["Region", "Budget", "Actual"], ["West", 20000], ["North", 100], ["East", 9000]]
GAP = operations({"op": "add_column", "name": "Gap", "formula": "[Budget] - [Actual]"})


def regional_app(scope):
    """The West and the North are this user's. The North has no orders, and the East has hidden ones."""
    app = sample_app()
    app.insert("customers", [(5, "Fir", "North", "desk-7731")])
    app.users["west"].tables = {"orders": scope, "customers": {}}
    return app


async def filled(desk, key="customers.region"):
    desk.token = "west"
    await desk.upload(workbook(BUDGETS))
    return await desk.say("fill actual", fill(revenue("Actual"), keys=[("Region", key)]))


async def test_a_cell_is_left_empty_and_marked_where_a_zero_may_only_be_unseen():
    own = {"record_scope": [{"column": "id", "op": "in", "value": [1, 2]}], "scope_note": "your own orders"}
    async with open_desk(regional_app(own)) as desk:
        answer = await filled(desk)
        assert [row[2] for row in await desk.cells()] == ["Actual", 15000, None, None]
        assert "that you can see. Limited to your own orders." in answer["text"]
        assert answer["access_notes"] == ["Limited to your own orders."]
        assert "your own orders" in (await desk.cells("Sources"))[1][6]
        assert "outside your access" in (await desk.ok("GET", "/view"))["rows"][2]["marks"]["0"]["message"]
        assert "left empty in 3 rows" in (await desk.say("add the gap", GAP))["text"]
        assert [row[3] for row in await desk.cells()] == ["Gap", None, None, None]


async def test_a_record_that_the_user_can_read_whole_gets_its_zero_and_its_difference():
    async with open_desk() as desk:
        desk.token = "west"
        desk.api.app.insert("customers", [(5, "Fir", "North", "desk-7731")])
        await desk.upload(workbook([["Customer", "Budget", "Actual"], ["Pioneer Foods", 4000], ["Fir", 100]]))
        assert "can see" not in (await desk.say("fill actual", fill(revenue("Actual"))))["text"]
        await desk.say("add the gap", GAP)
        assert [row[2:] for row in await desk.cells()][1:] == [[3500, 500], [0, 100]]
