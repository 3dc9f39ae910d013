"""A sheet's figures against the app's."""

from fidara_core.testing import sample_app
from tests.support.sheets import fill, open_desk, revenue, workbook

BY_REGION = [("Region", "customers.region")]
BUDGET = [
    ["Region", "Budget"],
    ["west", 15000],
    ["West", 5000],
    ["North", 100],
    ["APAC", 777],
    ["Total", 20877],
]


def comparing(*columns, keys=BY_REGION, per_period=False, **more):
    return fill(revenue(*columns, **more), keys=keys) | {"outcome": "compare", "per_period": per_period}


def app_with_an_idle_region():
    app = sample_app()
    app.insert("customers", [(5, "Fir", "North", "desk-7731")])
    return app


def figures(part):
    return [
        [float(cell) if cell and cell[-1].isdigit() and " " not in cell else cell for cell in row]
        for row in part["rows"]
    ]


async def test_the_totals_are_of_what_was_compared_and_both_sides_leftovers_are_shown():
    async with open_desk(app_with_an_idle_region()) as desk:
        await desk.upload(workbook(BUDGET))
        answer = await desk.say("my budget against actual sales by region", comparing("Budget"))
        exported = await desk.api.send("admin", f"GET /export/{answer['message_id']}.xlsx")
        assert "777" not in str(desk.api.app.queries)
    compared, others = answer["parts"]
    assert figures(compared) == [["West", 20000, 18500, -1500], ["North", 100, 0, -100]]
    assert [float(total) for total in compared["component"]["totals"].values()] == [20100, 18500, -1600]
    assert figures(others) == [
        ["APAC", 777, None, "Name not found in the app"],
        ["East", None, 8200.5, "No figure in the sheet"],
        [None, None, 250.25, "No figure in the sheet"],
    ]
    assert others["component"]["totals"] == {} and exported.is_success
    assert answer["text"].startswith("Sum of total (all time) for West, North:")
    assert "$18,500.00 against $20,100.00 in “Budget”, which is $1,600.00 below." in answer["text"]
    assert "APAC" in answer["text"] and "East" in answer["text"]


async def test_a_region_that_the_user_cannot_read_whole_has_no_difference():
    app = app_with_an_idle_region()
    regions = {"record_scope": [{"column": "region", "op": "in", "value": ["West", "North"]}]}
    app.users["west"].tables["customers"] = regions
    rows = [["Region", "Budget"], ["West", 20000], ["North", 100], ["East", 9000]]
    async with open_desk(app) as desk:
        desk.token = "west"
        await desk.upload(workbook(rows))
        compared, others = (await desk.say("budget against sales", comparing("Budget")))["parts"]
        assert figures(compared) == [["West", 20000, 18500, -1500], ["North", 100, 0, -100]]
        assert [row[:3] for row in figures(others)] == [["East", 9000, None]]
        desk.token = "east"  # This user has one desk's customers, who may be only some of a region's.
        await desk.upload(workbook(rows))
        answer = await desk.say("budget against sales", comparing("Budget"))
    assert figures(answer)[2] == ["East", 9000, 8200.5, "May be outside your access"]
    assert answer["text"].startswith("None of the sheet's figures can be compared") and answer["access_notes"]


async def test_months_that_one_side_lacks_are_left_out_of_both(desk):
    months = ["Jan", "Feb", "Dec"]
    await desk.upload(workbook([["Region", *months], ["West", 9000, None, 50], ["East", 10, 10, 50]]))
    asked = await desk.say("budget against sales", comparing(*months))
    compared, others = (await desk.choose(asked, "2025"))["parts"]
    assert figures(compared)[0] == ["West", 9000, 10000, 1000]
    assert figures(others)[:2] == [
        ["West", None, 8500, "No figure in the sheet"],
        ["West", 50, None, "No figure in the app yet"],
    ]
    by_month = comparing(*months, per_period=True, period={"unit": "year"})
    compared, _ = (await desk.say("this year, by month", by_month))["parts"]
    assert figures(compared)[0] == ["West", "January 2025", 9000, 10000, 1000]


async def test_a_budget_in_another_currency_is_not_compared(desk):
    await desk.upload("Region;Budget\nWest;20.000,50 €\n", "plan.csv")
    answer = await desk.say("budget against sales", comparing("Budget"))
    assert "cannot be compared" in answer["text"] and not answer["rows"]
