"""Plans in which two business rules meet, each with the figure that a person would work out by hand."""

import pytest

from fidara_core import PlanError
from fidara_core.catalogue.overlay import load_overlay
from tests.support.databases import Sample
from tests.support.shop import KEYED, SHOP, cond, fk, fn, ref, shown, val

REGIONS = Sample("regions", {"id": "integer", "name": "string"}, [(1, "North"), (2, "South")], KEYED)
CLIENTS = Sample(
    "clients",
    {"id": "integer", "name": "string", "region_id": fk("regions.id")},
    [(1, "Ash", 1), (2, "Bay", 2), (3, "Cob", 2)],
    KEYED,
)
DEALS = Sample(
    "deals",
    {
        "id": "integer",
        "client_id": fk("clients.id"),
        "ship_region_id": fk("regions.id"),
        "payer": "integer",
        "day": "date",
    },
    [
        (1, 1, 2, 3, "2025-01-10"),
        (2, 1, 2, 3, "2024-01-10"),
        (3, 2, 1, 1, "2025-01-10"),
        (4, 3, 1, 1, "2024-01-10"),
    ],
    KEYED,
)
ITEMS = Sample(
    "items",
    {"deal_id": fk("deals.id"), "amount": "integer"},
    [(1, 100), (2, 1), (3, 20), (4, 3000)],
    {"part_of": "deal_id"},
)
CALLS = Sample("calls", {"deal_id": fk("deals.id")}, [(1,)])
SOLD = {"measures": [{"name": "sold", "metric": "sold"}]}
FIRST_CLIENT = {"from": "clients", "select": ["id", "name"], "order": [ref("id")], "limit": 1}


@pytest.fixture
def deals(load):
    metrics = {"sold": {"table": "items", "sql": "SUM(amount)"}, "won": {"table": "deals", "sql": "COUNT(*)"}}
    return load([REGIONS, CLIENTS, DEALS, ITEMS, CALLS], overlay=load_overlay([{"metrics": metrics}]))


@pytest.mark.parametrize(
    ("steps", "rows"),
    [
        ([FIRST_CLIENT, SOLD | {"from": "step1"}], [(101,)]),
        ([FIRST_CLIENT, SOLD | {"from": "step1", "group": ["step1.name"]}], [("Ash", 101, 1)]),
        (
            [
                SOLD
                | {
                    "from": "regions",
                    "join": [{"table": "clients"}, {"table": "deals", "via": "client_id"}],
                    "group": ["regions.id"],
                }
            ],
            [(1, 101), (2, 3020)],
        ),
        (
            [
                SOLD
                | {
                    "from": "clients",
                    "join": [{"table": "deals", "on": [{"left": "clients.id", "right": "deals.payer"}]}],
                    "where": [cond("clients.id", "eq", 3)],
                }
            ],
            [(101,)],
        ),
        (
            [
                {
                    "from": "clients",
                    "join": [{"table": "calls", "kind": "has"}],
                    "measures": [{"name": "won", "metric": "won"}],
                }
            ],
            [(2,)],
        ),
    ],
)
async def test_a_metric_is_taken_over_the_rows_that_the_step_describes(deals, steps, rows):
    assert [row[: len(rows[0])] for row in (await deals(*steps)).rows] == rows


async def test_the_reading_names_the_key_that_was_chosen(deals):
    step = {"from": "deals", "group": ["regions.id"], "measures": [fn("n", "count", "deals")]}
    by_client = await deals(step | {"join": [{"table": "regions", "via": "client_id"}]})
    assert "Regions matched by client" in by_client.reading


async def test_the_reading_does_not_name_the_plain_key(load):
    deals = Sample("deals", DEALS.columns | {"payer": fk("clients.id")}, [], KEYED)
    result = await load([REGIONS, CLIENTS, deals])(
        {"from": "deals", "join": [{"table": "clients", "via": "client_id"}]}
    )
    assert "matched" not in result.reading


async def test_a_top_list_is_not_made_afresh_for_the_earlier_period(deals):
    this_year = {
        "from": "items",
        "where": [cond("deals.day", "in_period", period={"year": 2025})],
        "group": ["clients.id"],
        "measures": [fn("total", "sum", "amount")],
    }
    top = this_year | {"order": [{"ref": "total", "desc": True}], "limit": 1}
    compared = {"derive": [fn("before", "previous", "total", along="deals.day")]}
    with pytest.raises(PlanError, match="other rows for the earlier period"):
        await deals(top, this_year | compared | {"join": [{"table": "step1", "kind": "has"}]})
    assert (await deals(top | compared)).rows == [(1, 100, 1)]


async def test_one_side_of_an_or_brings_back_only_the_rows_that_it_asks_for(load):
    excluded = {"column": "status", "op": "not_in", "value": ["cancelled", "open"]}
    run = load(SHOP, {"orders": {"semantic_filters": [excluded]}})
    either = [cond("status", "contains", "OPEN", any="a"), cond("total", "gt", 500, any="a")]
    assert (await run({"from": "orders", "select": ["id"], "where": either})).rows == [(2,)]


async def test_namesakes_stay_apart_with_no_primary_key(load):
    run = load(SHOP, {"customers": {"primary_key": []}})
    result = await run({"from": "orders", "group": ["customers.name"], "measures": [fn("t", "sum", "total")]})
    assert shown(result)[:2] == [("Acme", "200.20", "1"), ("Acme", "1000.00", "3")]


async def test_namesakes_stay_apart_under_a_joined_name(load):
    columns = {"id": "integer", "first_name": "string", "last_name": "string", "pay": "integer"}
    run = load([Sample("staff", columns, [(1, "Jo", "Li", 5), (2, "Jo", "Li", 7)], KEYED)])
    whole_name = fn("who", "concat", "first_name", val(" "), "last_name")
    step = {"from": "staff", "derive": [whole_name], "group": ["who"], "measures": [fn("t", "sum", "pay")]}
    assert (await run(step)).rows == [("Jo Li", 5, 1), ("Jo Li", 7, 2)]


async def test_a_flat_table_is_totalled_by_the_name_of_what_its_rows_are_about(load):
    columns = {"id": "integer", "product_name": "string", "amount": "integer"}
    run = load([Sample("sales", columns, [(1, "nut", 5), (2, "nut", 7)], KEYED)])
    step = {"from": "sales", "group": ["product_name"], "measures": [fn("t", "sum", "amount")]}
    assert (await run(step)).rows == [("nut", 12)]


COUNTS = Sample(
    "counts",
    {
        "item": "string",
        "note": "string",
        "day": "date",
        "level": {"type": "integer", "balance": "snapshot"},
    },
    [("a", "first", "2025-01-15", 4), ("a", "recount", "2025-01-31", 10), ("a", None, "2025-03-31", 3)],
)


async def test_each_measure_takes_the_last_snapshot_of_its_own_period(load):
    january = [cond("day", "in_period", period={"unit": "month", "year": 2025, "number": 1})]
    measures = [fn("opening", "sum", "level", where=january), fn("closing", "sum", "level")]
    assert (await load([COUNTS])({"from": "counts", "measures": measures})).rows == [(10, 3)]


@pytest.mark.parametrize(
    "step",
    [
        {
            "derive": [fn("early", "lt", "day", val("2025-02-01")), fn("then", "case", "early", "level", 0)],
            "measures": [fn("held", "sum", "then")],
        },
        {
            "derive": [fn("m", "start_of_month", "day"), fn("so_far", "running_total", "held", along="m")],
            "group": ["m"],
            "measures": [fn("held", "sum", "level")],
        },
    ],
)
async def test_snapshots_are_not_mixed_across_dates(load, step):
    with pytest.raises(PlanError, match="snapshot"):
        await load([COUNTS])({"from": "counts"} | step)


@pytest.mark.parametrize(
    ("product", "totals"),
    [
        (fn("worth", "multiply", "amount", "rate"), ["2.0000", "50.0000"]),
        (fn("worth", "multiply", "amount", "quantity", unit="USD"), ["20.00", "1500.00"]),
    ],
)
async def test_a_tax_rate_or_a_quantity_converts_no_currency(load, product, totals):
    amount = {"type": "decimal", "unit": {"column": "currency"}}
    columns = {"currency": "string", "amount": amount, "rate": "decimal", "quantity": "integer"}
    run = load([Sample("taxed", columns, [("EUR", "10.00", "0.20", 2), ("JPY", "500.00", "0.10", 3)])])
    result = await run({"from": "taxed", "derive": [product], "measures": [fn("t", "sum", "worth")]})
    assert shown(result) == list(zip(("EUR", "JPY"), totals, strict=True))


INVOICES = Sample(
    "invoices",
    {"issued": "date", "posted": "date", "due": {"type": "integer", "balance": "current"}, "net": "integer"},
    [("2025-03-31", "2025-04-01", 5, 9), ("2025-04-02", "2025-04-02", 0, 1)],
    {"primary_date": "issued"},
)
APRIL = {"from": "invoices", "where": [cond("issued", "in_period", period={"unit": "month", "offset": -1})]}


async def test_past_records_are_listed_with_todays_balance_unless_it_is_asked_about(load):
    run = load([INVOICES])
    result = await run(APRIL)
    assert (len(result.rows), "Due as it stands today" in result.reading) == (1, True)
    with pytest.raises(PlanError, match="today's balance"):
        await run(APRIL | {"order": [ref("due")]})


async def test_the_reading_says_when_a_metric_goes_by_another_date(load):
    metrics = {"billed": {"table": "invoices", "sql": "SUM(net)", "date": "posted"}}
    run = load([INVOICES], overlay=load_overlay([{"metrics": metrics}]))
    result = await run(APRIL | {"measures": [{"name": "billed", "metric": "billed"}]})
    assert (result.rows, "Invoices dated by posted" in result.reading) == ([(10,)], True)


async def test_a_rate_of_what_a_default_excludes_is_out_of_all_rows(load):
    run = load(
        SHOP, {"orders": {"semantic_filters": [{"column": "status", "op": "neq", "value": "cancelled"}]}}
    )
    lost = fn("lost", "count", where=[cond("status", "eq", "cancelled")])
    measures = [lost, fn("placed", "count"), fn("worth", "sum", "total")]
    result = await run(
        {"from": "orders", "measures": measures, "derive": [fn("rate", "ratio", "lost", "placed")]}
    )
    assert shown(result) == [("1", "6", "277.20", "0.1666666666666667")]


@pytest.mark.parametrize("small", [cond("total", "lt", 20), cond("total", "between", 1, 10)])
async def test_a_range_wholly_outside_a_default_lifts_it(load, small):
    run = load(SHOP, {"orders": {"semantic_filters": [{"column": "total", "op": "gte", "value": 20}]}})
    assert (await run({"from": "orders", "select": ["id"], "where": [small]})).rows == [(4,)]


BOLTS = [cond("lines.product", "eq", "bolt")]
ORDERED = {"from": "orders", "measures": [fn("t", "sum", "orders.total")]}


@pytest.mark.parametrize(
    "steps",
    [
        [ORDERED | {"join": [{"table": "lines", "kind": "inner", "where": BOLTS}]}],
        [
            {"from": "orders", "join": [{"table": "lines"}], "where": BOLTS},
            {"from": "step1", "measures": [fn("t", "sum", "total")]},
        ],
    ],
)
async def test_whole_orders_are_no_products_revenue_wherever_the_filter_stands(load, steps):
    with pytest.raises(PlanError, match="adds up whole orders"):
        await load(SHOP)(*steps)


@pytest.mark.parametrize(
    "join",
    [{"table": "lines", "where": BOLTS}, {"table": "customers", "where": [cond("region", "eq", "West")]}],
)
async def test_a_filter_on_a_left_join_that_nothing_reads_is_refused(load, join):
    with pytest.raises(PlanError, match="filters nothing"):
        await load(SHOP)(ORDERED | {"join": [join]})


async def test_a_window_does_not_add_up_repeated_parents(load):
    step = {"from": "orders", "join": [{"table": "lines"}], "derive": [fn("part", "share", "orders.total")]}
    with pytest.raises(PlanError, match="more than once"):
        await load(SHOP)(step)


@pytest.mark.parametrize("grouped", [False, True])
async def test_namesakes_are_ranked_apart(load, grouped):
    place = fn("place", "row_number", within=["customers.name"], order=[ref("orders.id")])
    step = {
        "from": "orders",
        "derive": [place],
        "where": [cond("place", "eq", 1)],
        "order": [ref("orders.id")],
    }
    if grouped:
        step |= {"group": ["orders.id", "customers.name"], "measures": ORDERED["measures"]}
    assert [row[0] for row in (await load(SHOP)(step)).rows] == [1, 3, 4, 5]


NOT_CANCELLED = {"orders": {"semantic_filters": [{"column": "status", "op": "neq", "value": "cancelled"}]}}
CANCELLED, EAST = cond("status", "eq", "cancelled"), cond("customers.region", "eq", "East")
RATE = {"derive": [fn("rate", "ratio", "lost", "all")], "select": ["rate"]}
IN_THE_EAST = {"from": "orders", "where": [EAST]}


@pytest.mark.parametrize(
    "steps",
    [
        [
            IN_THE_EAST
            | RATE
            | {
                "measures": [
                    {"name": "lost", "metric": "n", "where": [CANCELLED]},
                    {"name": "all", "metric": "n"},
                ]
            }
        ],
        [
            RATE
            | {"from": "orders"}
            | {"measures": [fn("lost", "count", where=[CANCELLED, EAST]), fn("all", "count", where=[EAST])]}
        ],
        [
            IN_THE_EAST | {"measures": [fn("lost", "count", where=[CANCELLED]), fn("all", "count")]},
            RATE | {"from": "step1"},
        ],
    ],
)
async def test_the_whole_holds_its_part_however_the_rate_is_written(load, steps):
    overlay = load_overlay([{"metrics": {"n": {"table": "orders", "sql": "COUNT(*)"}}}])
    assert shown(await load(SHOP, NOT_CANCELLED, overlay=overlay)(*steps)) == [("0.3333333333333333",)]


async def test_a_metric_is_of_the_same_customers_as_the_count_beside_it(load):
    east_only = {"customers": {"semantic_filters": [{"column": "region", "op": "eq", "value": "East"}]}}
    overlay = load_overlay([{"metrics": {"sold": {"table": "orders", "sql": "SUM(total)"}}}])
    step = {"from": "customers", "measures": [fn("n", "count", "customers"), *SOLD["measures"]]}
    assert shown(await load(SHOP, east_only, overlay=overlay)(step)) == [("2", "1070.00")]


async def test_a_metric_keeps_an_inner_joins_filter_or_is_refused(load):
    targets = Sample("targets", {"goal": "integer"}, [(5,)])
    metrics = {
        "sold": {"table": "lines", "sql": "SUM(quantity)"},
        "goal": {"table": "targets", "sql": "SUM(goal)"},
    }
    run = load([*SHOP, targets], overlay=load_overlay([{"metrics": metrics}]))
    step = {"from": "orders", "join": [{"table": "customers", "kind": "inner", "where": [EAST]}]}
    assert (await run(step | SOLD)).rows == [(14,)]
    with pytest.raises(PlanError, match="read from targets"):
        await run(step | {"measures": [{"name": "goal", "metric": "goal"}]})


async def test_a_metric_lists_only_the_groups_that_it_is_about(load):
    metrics = {"sold": {"table": "orders", "sql": "COUNT(*)", "where": "status = 'shipped'"}}
    run = load(SHOP, overlay=load_overlay([{"metrics": metrics}]))
    step = SOLD | {"from": "orders", "group": ["customer_id"]}
    assert (await run(step)).rows == [(1, 1), (2, 2)]
    assert (await run(step | {"where": [cond("sold", "eq", 0)]})).rows == [(3, 0), (None, 0)]


async def test_a_parent_is_headed_by_what_the_app_calls_its_key(load):
    clients = Sample(
        "clients", CLIENTS.columns | {"region_id": fk("regions.id") | {"label": "Home"}}, [], KEYED
    )
    step = {"from": "clients", "group": ["regions.name"], "measures": [fn("n", "count", "clients")]}
    assert (await load([REGIONS, clients])(step)).reading == "Number of clients by home"
