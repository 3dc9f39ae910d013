"""Joins, steps, set operations and windows."""

from datetime import UTC, datetime

import pytest

from fidara_core import MissingData, TooManyRows
from fidara_core.api.source import Fetched
from tests.support.databases import Sample
from tests.support.shop import KEYED, SHOP, cond, fk, fn, ref, shown, val

BY_ID = [{"ref": "id"}]
TOTALS = {"from": "orders", "group": ["customer_id"], "measures": [fn("spent", "sum", "total")]}


async def test_has_and_has_no(load):
    run = load(SHOP)
    nuts = {"table": "lines", "where": [cond("product", "eq", "nut")]}
    step = {"from": "customers", "select": ["id"], "order": BY_ID}
    assert (await run(step | {"join": [nuts | {"kind": "has"}]})).rows == [(1,), (2,), (3,)]
    assert (await run(step | {"join": [{"table": "orders", "kind": "has_no"}]})).rows == [(4,)]


async def test_a_left_join_counts_zero(load):
    result = await load(SHOP)(
        {
            "from": "customers",
            "join": [{"table": "orders", "where": [cond("status", "eq", "shipped")]}],
            "group": ["customers.id"],
            "measures": [fn("n", "count", "orders")],
            "select": ["customers.name", "n"],
        }
    )
    assert result.rows == [("Acme", 1), ("Birch", 2), ("Acme", 0), ("Dune", 0)]


async def test_a_full_join_keeps_both_sides(load):
    result = await load(SHOP)(
        TOTALS,
        {
            "from": "customers",
            "join": [{"table": "step1", "kind": "full"}],
            "select": ["customers.id", "spent"],
            "order": BY_ID,
        },
    )
    assert shown(result) == [("1", "200.20"), ("2", "70.00"), ("3", "1000.00"), ("4", None), (None, "7.00")]


async def test_a_one_row_step_is_a_value(load):
    result = await load(SHOP)(
        {"from": "orders", "measures": [fn("mean", "avg", "total")]},
        TOTALS | {"where": [cond("spent", "lt", ref("step1.mean")), cond("total", "lt", ref("step1.mean"))]},
    )
    assert shown(result) == [("1", "200.20"), ("2", "70.00"), (None, "7.00")]


@pytest.mark.parametrize(
    ("op", "ids"),
    [
        ("union", [1, 2, 3, 4, None]),
        ("intersect", [1, 2, 3]),
        ("except", [None]),
        ("union_all", [1, 1, 1, 2, 2, 2, 3, 3, 4, None]),
    ],
)
async def test_set_operations(load, op, ids):
    result = await load(SHOP)(
        {"from": "customers", "select": ["id"]},
        {
            "from": "orders",
            "select": ["customer_id"],
            "combine": [{"op": op, "step": "step1"}],
            "order": [ref("customer_id")],
        },
    )
    assert [row[0] for row in result.rows] == ids


async def test_top_one_per_group(load):
    place = fn("place", "row_number", within=["customer_id"], order=[{"ref": "day", "desc": True}])
    result = await load(SHOP)(
        {
            "from": "orders",
            "derive": [place],
            "where": [cond("place", "eq", 1)],
            "select": ["id"],
            "order": BY_ID,
        }
    )
    assert result.rows == [(2,), (3,), (4,), (5,)]


async def test_rank_share_and_running_total(load):
    by_size = [{"ref": "spent", "desc": True}]
    derive = [
        fn("r", "rank", order=by_size),
        fn("s", "share", "spent"),
        fn("t", "running_total", "spent", order=by_size),
    ]
    result = await load(SHOP)(TOTALS | {"derive": derive, "order": by_size, "limit": 2})
    assert shown(result) == [
        ("3", "1000.00", "1", "0.7829627309740056", "1000.00"),
        ("1", "200.20", "2", "0.1567491387409959", "1200.20"),
    ]


async def test_statistics(load):
    numbers = Sample(
        "numbers",
        {"x": "decimal", "y": "integer"},
        [("0.10", 2), ("0.15", 3), ("0.30", 6), ("0.45", 9), (None, 1)],
    )
    measures = [
        fn("a", "median", "x"),
        fn("b", "percentile", "y", 0.9),
        fn("c", "variance", "y"),
        fn("d", "stddev", "y"),
    ]
    result = await load([numbers])(
        {"from": "numbers", "measures": [*measures, fn("e", "correlation", "x", "y")]}
    )
    assert shown(result)[0][:2] == ("0.225", "7.8")
    assert result.rows[0][2:] == pytest.approx((10.7, 10.7**0.5, 1))


async def test_buckets_come_in_their_own_order(load):
    result = await load(SHOP)(
        {
            "from": "orders",
            "derive": [fn("band", "bucket", "total", 20, 100)],
            "group": ["band"],
            "measures": [fn("n", "count")],
        }
    )
    assert result.rows == [("Under 20", 1), ("20 to under 100", 2), ("100 and over", 3)]


async def test_or_groups_and_case(load):
    result = await load(SHOP)(
        {
            "from": "orders",
            "derive": [fn("big", "gt", "total", 60), fn("size", "case", "big", val("big"), val("small"))],
            "where": [
                cond("status", "eq", "open", any="a"),
                cond("total", "lt", 30, any="a"),
                cond("id", "lt", 6),
            ],
            "select": ["id", "size", "big"],
            "order": BY_ID,
        }
    )
    assert result.rows == [(2, "big", True), (4, "small", False)]


STAFF = Sample(
    "staff",
    {"id": "integer", "name": "string", "boss_id": fk("staff.id")},
    [(1, "Ada", None), (2, "Bo", 1), (3, "Cy", 2), (4, "Di", 3), (5, "Ed", 1), (6, "Fay", 7), (7, "Gus", 6)],
    KEYED,
)


async def test_a_self_join_goes_to_the_parent_unless_told(load):
    run = load([STAFF])
    step = {"from": "staff", "where": [cond("staff.id", "eq", 2)], "select": ["other.name"]}
    assert (await run(step | {"join": [{"table": "staff", "as": "other"}]})).rows == [("Ada",)]
    assert (await run(step | {"join": [{"table": "staff", "as": "other", "via": "other.boss_id"}]})).rows == [
        ("Cy",)
    ]


@pytest.mark.parametrize(("top", "ids"), [("Bo", [2, 3, 4]), ("Fay", [6, 7])])
async def test_a_tree_below_a_row_even_with_a_cycle(load, top, ids):
    step = {"from": "staff", "where": [cond("name", "eq", top, below=True)], "select": ["id"], "order": BY_ID}
    assert [row[0] for row in (await load([STAFF])(step)).rows] == ids


SALES = Sample(
    "sales",
    {"day": "datetime", "currency": "string", "amount": {"type": "decimal", "unit": {"column": "currency"}}},
    [
        ("2025-01-31 23:00:00", "EUR", "10.00"),
        ("2025-02-01 08:00:00", "EUR", "10.00"),
        ("2025-02-02 00:00:00", "JPY", "100.00"),
    ],
)
RATES = [
    ("EUR", "2025-01-01", "1.10"),
    ("EUR", "2025-02-01", "1.20"),
    ("EUR", "2025-03-01", "9.00"),
    ("JPY", "2025-01-01", "0.01"),
]
IN_DOLLARS = {
    "from": "sales",
    "join": [
        {
            "table": "rates",
            "kind": "latest",
            "on": [
                {"left": "sales.currency", "right": "rates.currency"},
                {"left": "sales.day", "op": "gte", "right": "rates.day"},
            ],
        }
    ],
    "derive": [fn("dollars", "multiply", "amount", "rate", unit="USD")],
    "measures": [fn("total", "sum", "dollars")],
}


def rates(rows):
    return Sample("rates", {"currency": "string", "day": "date", "rate": "decimal"}, rows)


async def test_the_latest_rate_on_or_before(load):
    result = await load([SALES, rates(RATES)])(IN_DOLLARS)
    assert shown(result) == [("24.0000",)]
    assert result.columns[0].unit == "USD"


async def test_a_missing_rate_gives_no_total(load):
    with pytest.raises(MissingData):
        await load([SALES, rates(RATES[1:])])(IN_DOLLARS)


async def test_composite_keys(load):
    bins = Sample(
        "bins", {"site": "string", "code": "integer", "zone": "string"}, [("a", 1, "cold"), ("b", 1, "dry")]
    )
    items = Sample("items", {"site": "string", "bin": "integer"}, [("a", 1), ("a", 1), ("b", 1)])
    key = {"columns": ["site", "bin"], "table": "bins", "references": ["site", "code"]}
    run = load([bins, items], {"items": {"foreign_keys": [key]}})
    result = await run({"from": "items", "group": ["bins.zone"], "measures": [fn("n", "count")]})
    assert result.rows == [("cold", 2), ("dry", 1)]


@pytest.mark.parametrize("cap", [{"row_cap": 3}, {"max_rows": 3}])
async def test_past_a_cap_a_list_is_incomplete_and_a_calculation_gives_no_number(load, engine, cap):
    run = load(SHOP, **cap)
    if not engine.all_local:
        listed = await run({"from": "orders"})
        assert (len(listed.rows), listed.complete) == (3, False)
        assert (await run({"from": "orders", "limit": 3})).complete
    with pytest.raises(TooManyRows):
        await run({"from": "orders", "group": ["id"], "measures": [fn("middle", "median", "total")]})


async def test_a_truncated_reply_is_never_complete(load):
    run = load(SHOP)
    query = run.data._source.query

    async def truncating(*args):
        return Fetched((await query(*args)).rows[:2], truncated=True)

    run.data._source.query = truncating
    with pytest.raises(TooManyRows):
        await run(TOTALS)


async def test_the_extremes_of_a_partition_pass_over_missing_values(load):
    extremes = [fn(name, f"window_{name}", "credit", within=["region"]) for name in ("min", "max")]
    step = {"from": "customers", "derive": [*extremes, fn("least", "window_min", "credit")]}
    result = await load(SHOP)(step | {"select": ["min", "max", "least"], "order": [{"ref": "id"}]})
    assert result.rows == [(100, 100, 50), (200, 200, 50), (200, 200, 50), (50, 50, 50)]


async def test_a_condition_on_a_joined_step_that_groups_by_two_tables(load):
    """MariaDB moves the condition into the step, and must still tell the two keys apart."""
    paid = {
        "name": "paid",
        "from": "orders",
        "join": [{"table": "payments"}],
        "group": ["orders.id", "payments.amount"],
        "measures": [fn("first", "min", "payments.order_id"), fn("orders_paid", "count", "orders")],
    }
    joined = {
        "from": "payments",
        "join": [{"table": "paid", "on": [{"left": "payments.order_id", "right": "paid.id"}]}],
        "where": [cond("paid.orders_paid", "between", ref("paid.id"), 1)],
        "group": ["paid.first"],
    }
    assert (await load(SHOP)(paid, joined)).rows == [(1,)]


@pytest.mark.parametrize(
    "earlier",
    [
        {"group": ["day", "status"]},
        {"select": ["day", "status"], "order": BY_ID, "limit": 9},
        {"select": ["day", "status", "place"], "derive": [fn("place", "row_number", order=BY_ID)]},
    ],
)
async def test_an_or_group_on_a_step_that_groups_another(load, earlier):
    """MariaDB would move it through the grouping."""
    days = {
        "name": "days",
        "from": "earlier",
        "derive": [
            fn("gone", "like_exact", "earlier.status", val("c%")),
            fn("mark", "case", "gone", val("x")),
        ],
        "group": ["earlier.day", "mark"],
    }
    april = {"ref": "days.day", "op": "in_period", "period": {"unit": "month", "offset": -1}, "any": "either"}
    step = {"from": "days", "where": [april, cond("days.mark", "eq", "x", any="either")], "select": ["day"]}
    result = await load(SHOP)({"name": "earlier", "from": "orders"} | earlier, days, step)
    assert shown(result) == [("2025-03-06",), ("2025-04-01",)]


async def test_a_date_that_only_a_has_join_tests_is_not_looked_for_outside_it(load):
    run = load(SHOP, now=datetime(2025, 3, 10, tzinfo=UTC))
    on = [{"left": "orders.customer_id", "right": "old.customer_id"}]
    before = [cond("old.day", "lt", period={"unit": "year", "year": 2000})]
    step = {
        "from": "orders",
        "derive": [fn("month", "start_of_month", "orders.day"), fn("up", "change", "n", along="month")],
        "group": ["month"],
        "measures": [fn("n", "count", "orders")],
    }
    none_old = {"table": "orders", "as": "old", "kind": "has_no", "on": on, "where": before}
    assert (await run(step | {"join": [none_old]})).rows == (await run(step)).rows != []
