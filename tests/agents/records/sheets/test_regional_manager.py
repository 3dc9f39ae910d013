"""A budget by region in the demo company, whose manager reads every region's name but the sales of only two."""

from decimal import Decimal

from tests.support.arcwell_desk import open_arcwell_desk
from tests.support.sheets import cells

BUDGET = "Region,Budget,Actual\nWest,1000,\nMontain,900,\nCentral,1100,\nAPAC,300,\n"


async def test_a_manager_gets_figures_and_differences_for_his_own_regions_alone():
    async with open_arcwell_desk() as desk:
        by_region = await desk.fidara.chat(await desk.visit(), "revenue by region last year")
        sales = {row[0]: Decimal(row[1]) for row in by_region.rows}
        file_id, _ = await desk.send("plan.csv", BUDGET, "fill Actual with last year's revenue", "marcus")
        filled = [row[2] for row in cells(await desk.download(file_id, "marcus"))][1:]
        compare = "compare Budget with last year's revenue"
        _, his = await desk.send("plan.csv", BUDGET, compare, "marcus")
        _, whole = await desk.send("plan.csv", BUDGET, compare, "admin")
    assert filled == [float(sales["West"]), float(sales["Mountain"]), None, None]
    compared, others = his.parts
    assert [(row[0], Decimal(row[3])) for row in compared.rows] == [
        ("West", sales["West"] - 1000),
        ("Mountain", sales["Mountain"] - 900),
    ]
    assert [(row[0], row[2]) for row in others.rows] == [("Central", None), ("APAC", None)]
    assert "Europe" not in his.model_dump_json()
    compared, others = whole.parts
    assert Decimal(compared.component.totals["sheet"]) == 3000
    leftovers = {row[0]: row[2] and Decimal(row[2]) for row in others.rows}
    assert leftovers == {"APAC": None} | {name: sales[name] for name in ("South", "East", "Europe")}


async def test_a_metric_keeps_its_name_in_a_comparison_over_several_periods():
    async with open_arcwell_desk() as desk:
        months = "Region,Jan,Feb\nWest,1000,900\n"
        _, answer = await desk.send("plan.csv", months, "compare with last year's revenue", "admin")
    assert answer.text.startswith("Revenue (") and answer.parts[0].columns[2].label == "Revenue"
