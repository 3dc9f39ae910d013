"""An earlier period's figure is the one that asking for that period gives."""

import pytest

from fidara_core import PlanError
from tests.support.databases import Sample
from tests.support.shop import KEYED, SHOP, cond, fn, ref, shown

JOBS = Sample(
    "jobs",
    {"id": "integer", "day": "date", "done": "date", "currency": "string", "fee": "integer"},
    [
        (1, "2025-01-30", "2025-02-03", "EUR", 10),
        (2, "2025-01-31", "2025-02-02", "EUR", 30),
        (3, "2025-01-31", "2025-01-31", "EUR", 20),
        (4, "2025-02-06", "2025-02-16", "EUR", 500),
    ],
    KEYED | {"primary_date": "day"},
)
RATES = Sample(
    "rates",
    {"currency": "string", "day": "date", "rate": "integer"},
    [("EUR", "2025-01-01", 2), ("EUR", "2025-02-01", 3)],
)
PLANS = Sample("plans", {"month": "date", "target": "integer"}, [("2025-01-01", 7), ("2025-02-01", 8)])
MONTH = fn("month", "start_of_month", "jobs.day")
BEFORE = fn("before", "previous", "figure", along="month")
FEES = [fn("figure", "sum", "fee")]
MONTHLY = {"from": "jobs", "derive": [MONTH], "group": ["month"], "measures": FEES}
ON_ITS_DAY = [
    {"left": "jobs.currency", "right": "rates.currency"},
    {"left": "jobs.day", "op": "gte", "right": "rates.day"},
]


def compared(*derive, **step):
    return MONTHLY | {"derive": [MONTH, *derive, BEFORE]} | step


@pytest.mark.parametrize(
    ("steps", "january"),
    [
        ([compared(fn("took", "days_between", "day", "done"), measures=[fn("figure", "avg", "took")])], 2),
        ([compared(where=[cond("done", "gt", ref("day"))])], 40),
        ([compared(fn("weekday", "weekday", "day"), where=[cond("weekday", "eq", 4)])], 10),
        ([compared(measures=[fn("figure", "count_distinct", "day")])], 2),
        (
            [
                compared(
                    fn("worth", "multiply", "fee", "rates.rate"),
                    join=[{"table": "rates", "kind": "latest", "on": ON_ITS_DAY}],
                    measures=[fn("figure", "sum", "worth")],
                )
            ],
            120,
        ),
        (
            [
                {"from": "jobs", "group": ["day"], "measures": [fn("daily", "sum", "fee")]},
                MONTHLY
                | {"from": "step1", "derive": [fn("month", "start_of_month", "day"), BEFORE]}
                | {"measures": [fn("figure", "avg", "daily")]},
            ],
            30,
        ),
        (
            [
                MONTHLY | {"measures": [fn("fees", "sum", "fee")]},
                {
                    "from": "step1",
                    "join": [{"table": "plans", "on": [{"left": "step1.month", "right": "plans.month"}]}],
                    "derive": [BEFORE | {"along": "step1.month"}],
                    "group": ["step1.month"],
                    "measures": [fn("figure", "sum", "target")],
                },
            ],
            7,
        ),
        (
            [
                {"from": "jobs", "derive": [MONTH], "measures": [fn("latest", "max", "month")]},
                compared(where=[cond("month", "eq", ref("step1.latest"))]),
            ],
            60,
        ),
    ],
)
async def test_february_meets_januarys_own_figure(load, steps, january):
    assert (await load([JOBS, RATES, PLANS])(*steps)).rows[-1][-1] == january


async def test_an_earlier_share_is_of_the_earlier_whole(load):
    february = [cond("day", "in_period", period={"unit": "month", "year": 2025, "number": 2})]
    overall = {"from": "jobs", "where": february, "measures": FEES}
    derive = [fn("part", "ratio", "figure", "step1.figure"), fn("before", "previous", "part", along="day")]
    result = await load([JOBS])(overall, overall | {"derive": derive, "select": ["part", "before"]})
    assert result.rows == [(1, 1)]


async def test_a_group_that_stopped_is_kept_in_a_months_changes(load):
    april = [cond("day", "in_period", period={"unit": "month", "offset": -1})]
    step = {
        "from": "orders",
        "derive": [fn("month", "start_of_month", "day"), fn("change", "change", "revenue", along="month")],
        "where": april,
        "group": ["month", "customers.region"],
        "measures": [fn("revenue", "sum", "total")],
    }
    assert [row[1:] for row in shown(await load(SHOP)(step))] == [
        ("East", "0.00", "-1050.00"),
        ("West", "0.00", "-100.10"),
        (None, "7.00", "7.00"),
    ]


async def test_an_opening_balance_keeps_the_tests_that_are_no_period(load):
    balance = fn("balance", "running_balance", "figure", along="month")
    where = [cond("day", "gte", "2025-02-01"), cond("done", "gt", ref("day"))]
    result = await load([JOBS])(MONTHLY | {"derive": [MONTH, balance], "where": where})
    assert result.rows[0][1:] == (500, 540)


async def test_a_balance_at_the_end_of_a_numbered_year_leaves_later_years_out(load):
    derive = [fn("year", "year", "day"), fn("balance", "running_balance", "revenue", along="day")]
    step = {"from": "orders", "derive": derive, "where": [cond("year", "eq", 2024)]}
    assert shown(await load(SHOP)(step | {"measures": [fn("revenue", "sum", "total")]})) == [
        ("20.00", "20.00")
    ]


@pytest.mark.parametrize("function", ["running_total", "running_balance"])
async def test_numbered_months_run_in_the_order_of_their_years(load, function):
    derive = [fn("month", "month", "day"), fn("year", "year", "day"), fn("sum", function, "n", along="month")]
    step = {"from": "orders", "derive": derive, "group": ["month", "year"], "measures": [fn("n", "count")]}
    assert [row for row in (await load(SHOP)(step)).rows if row[2]] == [
        (2, 2025, 1, 2),
        (3, 2024, 1, 1),
        (3, 2025, 3, 5),
        (4, 2025, 1, 6),
    ]


async def test_the_period_before_a_months_number_is_not_guessed(load):
    where = [cond("day", "in_period", period={"year": 2025})]
    with pytest.raises(PlanError, match="start_of_"):
        await load([JOBS])(MONTHLY | {"derive": [fn("month", "month", "day"), BEFORE], "where": where})


@pytest.mark.parametrize(
    "step",
    [
        {
            "where": [cond("day", "in_period", period={"unit": "month"})],
            "derive": [fn("before", "previous", "open", along="day")],
        },
        {"derive": [fn("year", "year", "day")], "where": [cond("year", "lte", 2024)]},
        {"derive": [fn("month", "start_of_month", "day")], "where": [cond("month", "lte", "2025-01-01")]},
    ],
)
async def test_no_way_of_naming_the_past_winds_back_a_current_balance(load, step):
    bills = Sample("bills", {"day": "date", "due": {"type": "integer", "balance": "current"}}, [])
    with pytest.raises(PlanError, match="today's balance"):
        await load([bills])({"from": "bills", "measures": [fn("open", "sum", "due")]} | step)
