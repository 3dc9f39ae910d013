"""Plans that would count a record twice, or take a part for the whole."""

import pytest

from fidara_core import PlanError
from fidara_core.catalogue.overlay import load_overlay
from tests.support.databases import Sample
from tests.support.shop import KEYED, SHOP, cond, fk, fn, ref, shown, val

NOT_CANCELLED = {"orders": {"semantic_filters": [{"column": "status", "op": "neq", "value": "cancelled"}]}}
REVENUE = {"from": "orders", "measures": [fn("revenue", "sum", "total")]}
AGAIN = {"from": "step1", "measures": [fn("again", "sum", "revenue")]}
MONTH = fn("month", "start_of_month", "orders.day")
SHARE = {"derive": [fn("part", "share", "revenue")]}
BY_CUSTOMER = REVENUE | {"group": ["customer_id"]}
X = {"measures": [fn("sum", "sum", "x")]}


def cumulative(table, column):
    derive = [MONTH, fn("so_far", "running_total", "n", along="month")]
    return {
        "from": table,
        "derive": derive,
        "group": ["month"],
        "measures": [fn("n", "count_distinct", column)],
    }


@pytest.mark.parametrize(
    ("steps", "fault"),
    [
        (
            [X | {"from": "payments", "derive": [fn("x", "subtract", "orders.total", "amount")]}],
            "again for each",
        ),
        (
            [
                X
                | {"from": "lines"}
                | {"derive": [fn("b", "eq", "product", val("bolt")), fn("x", "case", "b", "orders.total", 0)]}
            ],
            "again for each",
        ),
        ([{"from": "lines", "measures": [fn("t", "sum", "orders.total", per="*")]}], "again for each"),
        ([cumulative("orders", "customer_id")], "counts it twice"),
        (
            [
                {
                    "from": "lines",
                    "group": ["product"],
                    "measures": [fn("revenue", "sum", "orders.total", whole=True)],
                },
                AGAIN,
            ],
            "counts it twice",
        ),
        (
            [BY_CUSTOMER | {"order": [ref("revenue")], "limit": 2}, SHARE | {"from": "step1"}],
            "not of the total",
        ),
        (
            [
                {
                    "from": "orders",
                    "where": [cond("status", "eq", "cancelled")],
                    "measures": [fn("lost", "count")],
                },
                {
                    "from": "orders",
                    "derive": [fn("r", "ratio", "step1.lost", "n")],
                    "measures": [fn("n", "count")],
                },
            ],
            "a default leaves out",
        ),
        (
            [
                REVENUE
                | {"derive": [MONTH], "group": ["month"], "fill": "month"}
                | {"where": [cond("month", "in", "2025-02-01", "2025-04-01")]}
            ],
            "as zero",
        ),
    ],
)
async def test_is_refused(load, steps, fault):
    with pytest.raises(PlanError, match=fault):
        await load(SHOP, NOT_CANCELLED)(*steps)


async def test_records_with_one_date_each_have_a_running_count(load):
    assert [row[-1] for row in (await load(SHOP)(cumulative("lines", "order_id"))).rows] == [1, 4]


async def test_a_share_is_of_all_groups_although_some_are_not_shown(load):
    result = await load(SHOP)(BY_CUSTOMER | SHARE | {"where": [cond("revenue", "gt", 500)]})
    assert float(result.rows[0][-1]) == pytest.approx(1000 / 1277.2)


async def test_a_moving_average_reaches_back_past_the_filter(load):
    derive = [MONTH, fn("mean", "moving_average", "revenue", 2, along="month")]
    step = REVENUE | {"derive": derive, "group": ["month"], "where": [cond("day", "gte", "2025-03-01")]}
    assert [row[2] for row in shown(await load(SHOP)(step))] == ["625.1", "578.55", "3.5"]


async def test_namesakes_stay_apart_in_later_steps(load):
    run, by_name = load(SHOP), REVENUE | {"group": ["customers.name"]}
    regrouped = await run(by_name | {"group": ["customers.name", "status"]}, AGAIN | {"group": ["name"]})
    assert [row[:2] for row in shown(regrouped)[:2]] == [("Acme", "200.20"), ("Acme", "1000.00")]
    join = {"table": "step2", "kind": "inner", "on": [{"left": "step1.name", "right": "step2.name"}]}
    counted = by_name | {"measures": [fn("n", "count", "orders")]}
    joined = await run(by_name, counted, {"from": "step1", "join": [join], "select": ["revenue", "n"]})
    assert sorted(shown(joined)) == [("1000.00", "1"), ("200.20", "2"), ("70.00", "2")]


async def test_namesakes_are_counted_apart_unless_names_are_what_is_counted(load):
    run, names = load(SHOP), {"measures": [fn("n", "count_distinct", "customers.name")]}
    assert (await run(names | {"from": "orders", "where": [cond("customers.id", "neq", 2)]})).rows == [(2,)]
    assert (await run(names | {"from": "customers", "where": [cond("id", "in", 1, 3)]})).rows == [(1,)]


async def test_a_customer_with_no_orders_has_none_that_is_not_shipped(load):
    step = {"from": "customers", "join": [{"table": "orders"}], "measures": [fn("n", "count", "customers")]}
    assert (await load(SHOP)(step | {"where": [cond("status", "neq", "shipped")]})).rows == [(2,)]


async def test_a_lift_reaches_the_step_that_is_read(load):
    result = await load(SHOP, NOT_CANCELLED)(
        {"from": "orders"}, REVENUE | {"from": "step1", "lift": ["orders.status"]}
    )
    assert shown(result) == [("1277.20",)]


TAGGED = [
    *SHOP,
    Sample("tags", {"id": "integer", "name": "string"}, [(1, "big"), (2, "new"), (3, "unused")], KEYED),
    Sample("tagged", {"tag_id": fk("tags.id"), "customer_id": fk("customers.id")}, [(1, 1), (1, 2), (2, 2)]),
]
TO_TAGS = {"table": "tagged", "on": [{"left": "tags.id", "right": "tagged.tag_id"}]}


async def test_a_metric_that_is_reached_across_a_pairing_is_each_groups_own(load):
    run = load(
        TAGGED, overlay=load_overlay([{"metrics": {"sold": {"table": "orders", "sql": "SUM(total)"}}}])
    )
    customers = {"table": "customers", "on": [{"left": "tagged.customer_id", "right": "customers.id"}]}
    step = {"from": "tags", "join": [TO_TAGS, customers, {"table": "orders"}], "group": ["tags.name"]}
    by_metric = await run(
        step | {"measures": [{"name": "sold", "metric": "sold"}], "order": [ref("tags.name")]}
    )
    assert [row[:2] for row in shown(by_metric)[:2]] == [("big", "270.20"), ("new", "70.00")]


async def test_a_join_on_the_new_tables_own_columns_is_refused(load):
    with pytest.raises(PlanError, match="every row would meet every other"):
        await load(TAGGED)(REVENUE | {"join": [TO_TAGS], "group": ["tags.name"]})
