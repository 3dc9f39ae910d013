"""A filter on the asking user, and a budget that lacks some months."""

from datetime import UTC, date, datetime

import pytest

from fidara_core import User
from fidara_core.errors import MissingData
from fidara_core.turn.summary import summarise
from tests.support.databases import Sample
from tests.support.shop import cond, fn

CUSTOMERS = Sample("customers", {"rep": "integer", "region": "integer"}, [(5, 1), (6, 1), (7, 2)])
IN_REGION = {"record_scope": [{"column": "region", "op": "eq", "value": 1}]}
MINE = {"ref": "customers.rep", "op": "eq", "args": [{"user": "id"}]}


@pytest.mark.parametrize(
    ("user", "scope", "count", "said"),
    [
        ("5", IN_REGION, 1, ""),
        ("2", IN_REGION, 2, "I took yours to be all of them"),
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


async def test_a_month_with_no_budget_is_not_zero(run):
    result = await run(budget_by("month", cond("month", "in_period", period=Q1)))
    assert result.rows == [(date(2026, 1, 1), 100), (date(2026, 3, 1), 100)]
    assert result.notes == ("There are no budgets for February 2026.",)


async def test_a_budget_for_months_to_come_is_not_still_running(run):
    result = await run(budget_by("year"))
    assert [row[1] for row in result.rows] == [300, 1200]
    assert not result.columns[0].partial and "running" not in summarise(result, "en")


async def test_part_of_a_month_is_not_set_against_all_of_its_budget(run):
    result = await run(*variance({"start": "2026-03-01", "end": "2026-04-15"}))
    assert result.rows == [(90, -10)]
    assert "whole of April 2026, and not for a part of it. That time is left out" in summarise(result, "en")
    with pytest.raises(MissingData, match="whole of January 2027"):
        await run(*variance({"unit": "year", "to_date": True}))


async def test_a_month_that_only_one_region_lacks_is_named(load):
    lines = [(date(2026, month, 1), region, 100) for month in (1, 2, 3) for region in (1, 2)]
    budgets = Sample(
        "budgets", {"month": "date", "region": "integer", "total": "integer"}, lines[:3] + lines[4:]
    )
    run = load([SALES, budgets], {"budgets": {"primary_date": "month"}}, now=datetime(2027, 1, 1, tzinfo=UTC))
    assert "fewer budgets for February 2026 than for the rest" in summarise(await run(*variance(Q1)), "en")
