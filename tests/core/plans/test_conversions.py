"""An amount that cannot be converted never drops out of a figure unseen, and currencies never meet unconverted."""

import pytest

from fidara_core import MissingData, PlanError, cell_in_words
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fk, fn, ref, shown, val

OWN = {"type": "decimal", "unit": {"column": "currency"}}
BUYERS = Sample("buyers", {"id": "integer"}, [(1,), (2,)], KEYED)
BILLS = Sample(
    "bills",
    {"id": "integer", "buyer_id": fk("buyers.id"), "day": "date", "currency": "string"}
    | {"amount": OWN | {"base": "dollars"}, "dollars": {"type": "decimal", "unit": "USD"}},
    [
        (1, 1, "2025-01-10", "EUR", "30.00", "33.00"),
        (2, 1, "2025-02-10", "JPY", "1100.00", "11.00"),
        (3, 1, "2025-02-11", "EUR", "0.00", None),
        (4, 1, "2025-02-12", "EUR", None, None),
        (5, 2, "2024-03-10", "GBP", "900.00", None),
    ],
    KEYED,
)
THIS_YEAR = cond("day", "in_period", period={"year": 2025})
TOTAL = {"from": "bills", "measures": [fn("total", "sum", "amount")]}
AMOUNTS = {"from": "bills", "select": ["amount"]}
BY_BUYER = TOTAL | {"group": ["buyer_id"]}
MONTH = fn("month", "start_of_month", "day")
LARGE = cond("amount", "gt", 20)


def largest(name):
    return {"order": [{"ref": name, "desc": True}], "limit": 1}


@pytest.mark.parametrize(
    "steps",
    [
        [TOTAL],
        [TOTAL | {"derive": [fn("x", "coalesce", "amount", 0)], "measures": [fn("total", "sum", "x")]}],
        [BY_BUYER | largest("total")],
        [BY_BUYER | {"where": [cond("total", "gt", 100)], "select": ["buyer_id"]}],
        [BY_BUYER, {"from": "step1", "measures": [fn("mean", "avg", "total")]}],
        [TOTAL | {"group": ["currency"]}, {"from": "step1", "measures": [fn("all", "sum", "total")]}],
        [AMOUNTS, TOTAL | {"from": "step1"}],
        [{"from": "bills", "where": [LARGE]}],
        [{"from": "bills", "measures": [fn("n", "count", where=[LARGE])]}],
        [{"from": "buyers", "join": [{"table": "bills", "kind": "has", "where": [LARGE]}]}],
        [{"from": "bills"} | largest("amount")],
        [{"from": "bills", "derive": [fn("part", "share", "amount")]}],
        [{"from": "bills", "derive": [fn("b", "bucket", "amount", 20)], "group": ["b"]}],
        [AMOUNTS, AMOUNTS | {"combine": [{"op": "union_all", "step": "step1"}]}],
        [TOTAL | {"where": [THIS_YEAR], "derive": [fn("up", "growth", "total", along="day")]}],
        [
            TOTAL
            | {"where": [THIS_YEAR], "group": ["month"]}
            | {"derive": [MONTH, fn("held", "running_balance", "total", along="month")]}
        ],
    ],
)
async def test_an_amount_with_no_base_amount_gives_no_figure(load, steps):
    with pytest.raises(MissingData, match="Some bills have no dollars"):
        await load([BUYERS, BILLS])(*steps)


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (TOTAL | {"where": [THIS_YEAR]}, [("44.00",)]),
        (TOTAL | {"measures": [fn("total", "sum", "amount", where=[THIS_YEAR])]}, [("44.00",)]),
        (TOTAL | {"where": [THIS_YEAR, cond("amount", "lt", 20)], "measures": [fn("n", "count")]}, [("2",)]),
        (TOTAL | {"group": ["currency"]}, [("EUR", "30.00"), ("GBP", "900.00"), ("JPY", "1100.00")]),
        ({"from": "bills", "select": ["id"], "order": [ref("amount"), ref("id")]}, [(n,) for n in "32145"]),
    ],
)
async def test_a_figure_that_needs_no_missing_base_amount_is_given(load, step, rows):
    assert shown(await load([BUYERS, BILLS])(step)) == rows


async def test_a_total_is_checked_in_its_own_query(load):
    run = load([BUYERS, BILLS])
    await run(TOTAL | {"where": [THIS_YEAR]})
    assert len(run.data._source.sent) == 1


async def test_totals_by_currency_are_ranked_and_shared_by_their_worth(load):
    step = TOTAL | {"where": [THIS_YEAR], "group": ["currency"], "derive": [fn("part", "share", "total")]}
    assert shown(await load([BUYERS, BILLS])(step | largest("total"))) == [("EUR", "30.00", "0.75")]


async def test_a_running_total_by_currency_stays_in_that_currency(load):
    derive = [MONTH, fn("so_far", "running_total", "total", along="month")]
    step = TOTAL | {"where": [THIS_YEAR], "group": ["currency", "month"], "derive": derive}
    so_far = [row[-1] for row in shown(await load([BUYERS, BILLS])(step))]
    assert so_far == [*["30.00"] * 5, "0.00", *["1100.00"] * 4]


async def test_an_amount_from_another_step_is_compared_by_its_worth(load):
    first = {"from": "bills", "select": ["amount"], "order": [ref("id")], "limit": 1}
    smaller = {"from": "bills", "where": [THIS_YEAR, cond("amount", "lt", ref("step1.amount"))]}
    result = await load([BUYERS, BILLS])(first, smaller | {"select": ["id"], "order": [ref("id")]})
    assert result.rows == [(2,), (3,)]


async def test_with_no_base_another_steps_amount_must_be_in_the_rows_currency(load):
    run = load([Sample("bills", BILLS.columns | {"amount": OWN}, BILLS.rows, KEYED), BUYERS])
    means = {"from": "bills", "group": ["buyer_id", "currency"], "measures": [fn("mean", "avg", "amount")]}

    def above_the_mean(*columns):
        on = [{"left": f"bills.{name}", "right": f"step1.{name}"} for name in columns]
        where = [cond("amount", "gt", ref("step1.mean"))]
        return {"from": "bills", "join": [{"table": "step1", "on": on}], "where": where, "select": ["id"]}

    assert (await run(means, above_the_mean("buyer_id", "currency"))).rows == [(1,)]
    with pytest.raises(MissingData, match="different units"):
        await run(means, above_the_mean("buyer_id"))


SAME_CURRENCY = {"left": "sales.currency", "right": "rates.currency"}
LATEST = {"kind": "latest", "on": [SAME_CURRENCY, {"left": "sales.day", "op": "gte", "right": "rates.day"}]}
WORTH = fn("worth", "multiply", "amount", "rates.rate", unit="USD")
CONVERTED = {"from": "sales", "derive": [WORTH], "measures": [fn("total", "sum", "worth")]}


def sales(*more):
    rates = [("EUR", "2025-01-01", "2.00"), ("GBP", "2025-01-01", None)]
    return [
        Sample(
            "sales", {"currency": "string", "day": "date", "amount": OWN}, [("EUR", "2025-01-10", 10), *more]
        ),
        Sample("rates", {"currency": "string", "day": "date", "rate": "decimal"}, rates),
    ]


@pytest.mark.parametrize(
    ("sale", "join", "more"),
    [
        (("GBP", "2025-01-10", 5), LATEST, {}),
        (("EUR", None, 5), LATEST, {}),
        (
            ("JPY", "2025-01-10", 5),
            {"on": [SAME_CURRENCY]},
            {"measures": [fn("total", "sum", "worth", per="*")]},
        ),
        (("JPY", "2025-01-10", 5), LATEST, {"measures": [], "where": [cond("worth", "gt", 1)]}),
    ],
)
async def test_an_amount_with_no_rate_gives_no_figure(load, sale, join, more):
    with pytest.raises(MissingData, match="no rate"):
        await load(sales(sale))(CONVERTED | {"join": [{"table": "rates"} | join]} | more)


async def test_an_inner_join_would_hide_a_missing_rate(load):
    with pytest.raises(PlanError, match="left"):
        await load(sales())(
            CONVERTED | {"join": [{"table": "rates", "kind": "inner", "on": [SAME_CURRENCY]}]}
        )


async def test_the_base_currency_needs_no_rate_where_the_plan_says_so(load):
    home = fn("home", "eq", "sales.currency", val("USD"))
    derive = [
        home,
        fn("factor", "case", "home", 1, "rates.rate"),
        WORTH | {"args": [ref("amount"), ref("factor")]},
    ]
    step = CONVERTED | {"join": [{"table": "rates"} | LATEST], "derive": derive}
    assert shown(await load(sales(("USD", "2025-01-10", 5)))(step)) == [("25.0000",)]


async def test_a_product_of_two_varying_units_is_kept_apart_by_the_price(load):
    def run(counted_in):
        columns = {counted_in: "string", "company": "string"}
        columns["quantity"] = {"type": "integer", "unit": {"column": counted_in}}
        columns["cost"] = {"type": "integer", "unit": {"column": "company"}}
        lines = Sample("lines", columns, [("box", "UK", 2, 5), ("box", "JP", 1, 900), ("kg", "UK", 1, 1)])
        step = {"from": "lines", "derive": [fn("worth", "multiply", "quantity", "cost")]}
        return load([lines])(step | {"measures": [fn("total", "sum", "worth")]})

    assert (await run("uom")).rows == [("JP", 900), ("UK", 11)]
    with pytest.raises(PlanError, match="cannot be added up"):
        await run("pack")


UNCONVERTIBLE = Sample(
    "bills", BILLS.columns | {"amount": OWN}, [*BILLS.rows[:2], (6, 2, None, "EUR", 5, 5)], KEYED
)


@pytest.mark.parametrize(
    "first",
    [
        largest("total"),
        {"derive": [fn("place", "rank", order=largest("total")["order"])], "where": [cond("place", "eq", 1)]},
    ],
)
async def test_with_no_base_each_currency_has_its_own_first(load, first):
    result = await load([BUYERS, UNCONVERTIBLE])(BY_BUYER | first)
    assert [row[:3] for row in shown(result)] == [("1", "EUR", "30.00"), ("1", "JPY", "1100.00")]


async def test_a_later_step_gets_no_first_of_several_currencies(load):
    run, top = load([BUYERS, UNCONVERTIBLE]), BY_BUYER | largest("total")
    with pytest.raises(MissingData, match="cannot be ranked"):
        await run(top, {"from": "step1"})
    assert len((await run(top | {"where": [cond("buyer_id", "eq", 2)]}, {"from": "step1"})).rows) == 1


async def test_ratios_that_are_kept_apart_say_by_what(load):
    step = TOTAL | {"derive": [fn("rate", "ratio", "total", "total")], "select": ["rate"]}
    assert (await load([BUYERS, UNCONVERTIBLE])(step)).rows == [("EUR", 1), ("JPY", 1)]


async def test_one_percentage_less_another_is_in_points(load):
    derive = [
        fn("whole", "ratio", "total", "total"),
        fn("twice", "add", "total", "total"),
        fn("half", "ratio", "total", "twice"),
        fn("gap", "subtract", "whole", "half"),
        fn("size", "abs", "gap"),
        fn("rest", "subtract", "whole", "gap"),
    ]
    result = await load([BUYERS, UNCONVERTIBLE])(
        TOTAL | {"derive": derive, "select": ["gap", "size", "rest"]}
    )
    words = [cell_in_words(result, result.rows[0], column, "en") for column in result.columns[1:]]
    assert words == ["50 percentage points", "50 percentage points", "50%"]


@pytest.mark.parametrize("group", [["total"], ["total", "currency"], ["currency", "total"]])
async def test_equal_amounts_in_two_currencies_are_two_groups(load, group):
    rows = [(100, "EUR"), (100, "USD"), (100, "USD")]
    columns = {"total": {"type": "integer", "unit": {"column": "currency"}}, "currency": "string"}
    run = load([Sample("limits", columns, rows)])
    result = await run({"from": "limits", "group": group, "measures": [fn("n", "count")]})
    cells = {column.name: result.cells(column) for column in result.columns}
    assert sorted(zip(cells["total"], cells["currency"], cells["n"], strict=True)) == [
        (100, "EUR", 1),
        (100, "USD", 2),
    ]
