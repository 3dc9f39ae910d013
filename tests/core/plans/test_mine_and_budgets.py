"""A filter on the asking user, and a budget that lacks some months."""

from datetime import UTC, date, datetime

import pytest

from fidara_core import User
from fidara_core.catalogue.overlay import Overlay
from fidara_core.errors import MissingData
from fidara_core.ir import Arg
from fidara_core.turn.components import pick_component
from fidara_core.turn.summary import summarise
from fidara_tools.explore.drill import drill_down
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fk, fn

CUSTOMERS = Sample("customers", {"rep": "integer", "region": "integer"}, [(5, 1), (6, 1), (7, 2)])
IN_REGION = {"record_scope": [{"column": "region", "op": "eq", "value": 1}]}
MINE = {"ref": "customers.rep", "op": "eq", "args": [{"user": "id"}]}


@pytest.mark.parametrize(
    ("user", "scope", "count", "said"),
    [
        ("5", IN_REGION, 1, ""),
        ("2", IN_REGION, 2, "I took your customers to be all those that you can see"),
        ("1", {}, 0, "None of the customers is yours"),
    ],
)
async def test_my_customers(load, user, scope, count, said):
    run = load([CUSTOMERS], {"customers": {"owner": "rep", **scope}}, user=User(user))
    result = await run({"from": "customers", "where": [MINE], "measures": [fn("n", "count", "customers")]})
    assert result.rows == [(count,)]
    assert said in result.reading and said in summarise(result, "en")
    assert bool(result.notes) == bool(said)


async def test_only_an_owner_column_is_widened(load):
    run = load([CUSTOMERS], {"customers": IN_REGION}, user=User("2"))
    result = await run({"from": "customers", "where": [MINE], "measures": [fn("n", "count", "customers")]})
    assert result.rows == [(0,)] and "None of the customers that you can see is yours" in result.notes[0]


SALES = Sample("sales", {"day": "date", "total": "integer"}, [(date(2026, m, 9), 90) for m in (1, 2, 3, 4)])
MONTHS = [date(2026, 1, 1), date(2026, 3, 1), date(2026, 4, 1), *(date(2027, m, 1) for m in range(1, 13))]
BUDGETS = Sample("budgets", {"month": "date", "total": "integer"}, [(month, 100) for month in MONTHS])
Q1 = {"unit": "quarter", "year": 2026, "number": 1}


@pytest.fixture
def run(load):
    dates = {"budgets": {"primary_date": "month"}}
    return load([SALES, BUDGETS], dates, now=datetime(2027, 1, 1, 12, tzinfo=UTC))


def variance(period):
    def side(name, table, day):
        where = [cond(day, "in_period", period=period)]
        return {"name": name, "from": table, "where": where, "measures": [fn(name, "sum", "total")]}

    last = {"from": "sold", "derive": [fn("variance", "subtract", "sold.sold", "planned.planned")]}
    return side("sold", "sales", "day"), side("planned", "budgets", "month"), last


async def test_a_month_with_no_budget_is_left_out_of_both_sides(run):
    result = await run(*variance(Q1))
    assert result.rows == [(180, -20)]
    assert "no budgets for February 2026. That time is left out of both sides" in summarise(result, "en")


async def test_figures_side_by_side_keep_their_true_totals(run):
    *sides, _ = variance(Q1)
    result = await run(*sides, {"from": "sold", "select": ["sold.sold", "planned.planned"]})
    assert result.rows == [(270, 200)]
    assert "no budgets for February 2026. So the figures that are compared may not" in summarise(result, "en")


async def test_a_period_with_no_budget_has_no_variance(run):
    with pytest.raises(MissingData, match="February 2026"):
        await run(*variance({"unit": "month", "year": 2026, "number": 2}))


def budget_by(unit, *where):
    derive, measures = [fn("period", f"start_of_{unit}", "month")], [fn("budget", "sum", "total")]
    return {"from": "budgets", "derive": derive, "where": [*where], "group": ["period"], "measures": measures}


async def test_a_quarter_that_lacks_a_month_of_budget_is_a_part_period(run):
    result = await run(
        budget_by("quarter", cond("month", "in_period", period={"unit": "year", "year": 2026}))
    )
    assert result.rows[0] == (date(2026, 1, 1), 200) and "2026-01-01" in result.columns[0].partial
    assert "200 in Q1 2026" not in summarise(result, "en")


@pytest.mark.parametrize(
    ("period", "against", "both"),
    [
        ({"unit": "year", "year": 2027}, "last_year", 300),
        ({"unit": "year", "year": 2027}, "previous", 300),
        (Q1 | {"number": 2}, "previous", 100),
    ],
)
async def test_a_budget_meets_only_the_same_months_of_an_earlier_one(run, period, against, both):
    result = await run(
        {
            "from": "budgets",
            "where": [cond("month", "in_period", period=period)],
            "measures": [fn("budget", "sum", "total")],
            "derive": [fn(each, each, "budget", against=against) for each in ("previous", "change")],
        }
    )
    assert result.rows == [(both, both, 0)]
    assert result.columns[0].label == "Budget for matching months"
    assert result.notes[-1] == "Those months are left out of both periods."


async def test_a_month_with_no_budget_is_not_zero(run):
    result = await run(budget_by("month", cond("month", "in_period", period=Q1)))
    assert result.rows == [(date(2026, 1, 1), 100), (date(2026, 2, 1), None), (date(2026, 3, 1), 100)]
    assert result.notes == ("There are no budgets for February 2026.",)


async def test_a_budget_for_months_to_come_is_not_still_running(run):
    result = await run(budget_by("year"))
    assert [row[1] for row in result.rows] == [300, 1200]
    assert result.columns[0].partial == ("2026-01-01",)  # It has three months of budget, and 2027 all twelve.
    assert "running" not in summarise(result, "en")


async def test_part_of_a_month_is_not_set_against_all_of_its_budget(run):
    result = await run(*variance({"start": "2026-03-01", "end": "2026-04-15"}))
    assert result.rows == [(90, -10)]
    assert "whole of April 2026, and not for a part of it. That time is left out" in summarise(result, "en")
    with pytest.raises(MissingData, match="whole of January 2027"):
        await run(*variance({"unit": "year", "to_date": True}))


async def test_a_thin_month_is_named_where_sales_have_no_region(load):
    lines = [(date(2026, month, 1), region, 100) for month in (1, 2, 3) for region in (1, 2)]
    budgets = Sample(
        "budgets", {"month": "date", "region": "integer", "total": "integer"}, lines[:3] + lines[4:]
    )
    run = load([SALES, budgets], {"budgets": {"primary_date": "month"}}, now=datetime(2027, 1, 1, tzinfo=UTC))
    assert "fewer budgets for February 2026 than for the rest" in summarise(await run(*variance(Q1)), "en")


JAN, FEB, MAR, APR = (date(2026, month, 1) for month in (1, 2, 3, 4))
REGIONS = Sample(
    "regions", {"id": "integer", "name": "string"}, [(1, "West"), (2, "South"), (3, "North")], KEYED
)
# Each month West sells 100 and South 10. In January, North sells 7, and 3 are sold in no region.
SOLD = [(day.replace(day=9), *sale) for day in (JAN, FEB, MAR, APR) for sale in ((1, 100), (2, 10))]
SOLD += [(JAN, 3, 7), (JAN, None, 3)]
# February has no budget, South none for March, and North none at all. April's is zero.
PLANNED = [(JAN, 1, 90), (JAN, 2, 20), (MAR, 1, 120), (APR, 1, 0), (APR, 2, 0)]
METRICS = {
    "revenue": {"table": "sales", "sql": "SUM(total)", "date": "sales.day"},
    "budget": {"table": "budgets", "sql": "SUM(total)", "date": "budgets.month"},
}
FOUR_MONTHS = {"start": "2026-01-01", "end": "2026-04-30"}


@pytest.fixture(params=[["month", "region_id"], ["id"]], ids=["natural key", "id"])
def regional(load, request):
    sales = Sample("sales", {"day": "date", "region_id": fk("regions.id"), "total": "integer"}, SOLD)
    budgets = Sample(
        "budgets",
        {"id": "integer", "month": "date", "region_id": fk("regions.id"), "total": "integer"},
        [(number, *line) for number, line in enumerate(PLANNED)],
        {"primary_key": request.param, "primary_date": "month"},
    )
    overlay = Overlay.model_validate({"metrics": METRICS})
    return load([REGIONS, sales, budgets], overlay=overlay, now=datetime(2027, 1, 1, tzinfo=UTC))


def against_budget(*group, period=FOUR_MONTHS, where=()):
    return {
        "from": "sales",
        "derive": [
            fn("month", "start_of_month", "sales.day"),
            fn("variance", "subtract", "revenue", "budget"),
        ],
        "where": [cond("sales.day", "in_period", period=period), *where],
        "group": [*group],
        "measures": [{"name": name, "metric": name} for name in METRICS],
    }


async def test_only_what_has_a_budget_is_compared_and_the_rest_is_told(regional):
    result = await regional(against_budget())
    assert result.rows == [(320, 230, 90)]
    assert [each.label for each in result.columns] == ["Revenue where budgeted", "Budget", "Variance"]
    assert result.notes == (
        "There are no budgets for February 2026.",
        "That time is left out of both sides.",
        "There are no budgets for those with no region (January 2026), North (January 2026) "
        "and South (March 2026).",
        "Revenue left out of the comparison: 130.",
    )


async def test_by_month_a_budget_of_zero_is_compared_and_a_missing_one_is_not(regional):
    result = await regional(against_budget("month"))
    assert result.rows == [
        (JAN, 120, 110, 110, 0),
        (FEB, 110, 0, None, None),
        (MAR, 110, 100, 120, -20),
        (APR, 110, 110, 0, 110),
    ]
    assert [each.label for each in result.columns[1:3]] == ["Revenue", "Revenue where budgeted"]


@pytest.mark.parametrize("group", [["month"], ["regions.name"], ["month", "regions.name"]], ids=str)
async def test_every_breakdown_has_the_same_totals(regional, group):
    totals = pick_component(await regional(against_budget(*group))).totals
    assert totals == {"revenue_in_all": 450, "revenue": 320, "budget": 230, "variance": 90}


async def test_one_region_is_told_only_of_its_own_gaps(regional):
    result = await regional(against_budget(where=[cond("regions.name", "eq", "West")]))
    assert result.rows == [(300, 210, 90)]
    assert "South" not in summarise(result, "en") and result.notes[-1].endswith("comparison: 100.")


async def test_by_month_a_part_month_is_not_compared(regional):
    result = await regional(against_budget("month", period={"start": "2026-01-01", "end": "2026-03-15"}))
    assert result.rows[-1] == (MAR, 110, 0, None, None)
    assert "whole of March 2026" in summarise(result, "en")


async def test_two_steps_that_are_joined_compare_the_same(regional):
    def side(name, table, day):
        where = [cond(day, "in_period", period=FOUR_MONTHS)]
        measures = [fn("total", "sum", "total")]
        return {"name": name, "from": table, "where": where, "group": ["region_id"], "measures": measures}

    last = {
        "from": "sold",
        "join": [{"table": "planned", "on": [{"left": "sold.region_id", "right": "planned.region_id"}]}],
        "derive": [fn("variance", "subtract", "sold.total", "planned.total")],
        "select": ["sold.region_id", "variance"],
    }
    result = await regional(side("sold", "sales", "day"), side("planned", "budgets", "month"), last)
    assert dict(result.rows) == {1: 90, 2: 0, 3: None, None: None}


async def test_a_figure_that_is_not_set_against_the_budget_stays_whole(regional):
    step = against_budget()
    step["measures"].append(fn("sales", "count", "sales"))
    assert (await regional(step)).rows == [(320, 230, len(SOLD), 90)]


async def test_a_month_drills_to_its_sales(regional):
    result = await regional(against_budget("month"))
    row = [Arg(value=cell and str(cell)) for cell in result.rows[2]]
    records = await regional.data.run(drill_down(result.plan, result.columns, row, regional.data))
    total = next(each for each in records.columns if each.name == "total")
    assert records.total(total) == result.rows[2][1] == 110
