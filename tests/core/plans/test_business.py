"""Each test feeds in the tempting plan, and sees it mended or refused."""

import pytest

from fidara_core import PlanError
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.turn.summary import summarise
from tests.support.databases import Sample
from tests.support.shop import KEYED, SHOP, cond, fk, fn, ref, shown


def default(column, op, value=None, kind="optional", **more):
    return {"column": column, "kind": kind, "op": op, "value": value, **more}


NOT_CANCELLED = {
    "orders": {
        "semantic_filters": [default("status", "neq", "cancelled", note="Cancelled orders are excluded")]
    },
    "lines": {"part_of": "order_id"},
}
TOTAL = {"from": "orders", "measures": [fn("figure", "sum", "total")]}
ITEMS = {"from": "lines", "measures": [fn("figure", "sum", "quantity")]}


@pytest.mark.parametrize(
    ("step", "figure", "applied"),
    [
        (TOTAL, "277.20", True),
        (TOTAL | {"where": [cond("status", "neq", "shipped")]}, "107.10", True),
        (TOTAL | {"where": [cond("status", "in", "open", "cancelled")]}, "1100.10", False),
        (TOTAL | {"where": [cond("status", "contains", "CANCEL")]}, "1000.00", False),
        (
            TOTAL
            | {"derive": [fn("c", "eq", "status", {"value": "cancelled"})], "where": [cond("c", "is_false")]},
            "277.20",
            True,
        ),
        (TOTAL | {"lift": ["orders.status"]}, "1277.20", False),
        (ITEMS, "8", True),
        (ITEMS | {"where": [cond("orders.status", "eq", "cancelled")]}, "10", False),
        (
            ITEMS
            | {"from": "orders", "join": [{"table": "lines"}], "where": [cond("status", "eq", "cancelled")]},
            "10",
            False,
        ),
    ],
)
async def test_defaults_are_lifted_only_on_purpose(load, step, figure, applied):
    result = await load(SHOP, NOT_CANCELLED)(step)
    assert shown(result) == [(figure,)]
    assert ("Cancelled orders are excluded" in result.reading) == bool(result.defaults) == applied


async def test_a_measure_lifts_a_default_for_itself_alone(load):
    cancelled = fn("lost", "sum", "total", where=[cond("status", "eq", "cancelled")])
    result = await load(SHOP, NOT_CANCELLED)(TOTAL | {"measures": [*TOTAL["measures"], cancelled]})
    assert shown(result) == [("277.20", "1000.00")]


async def test_a_later_step_can_select_what_a_default_excludes(load):
    result = await load(SHOP, NOT_CANCELLED)(
        {"from": "orders"}, TOTAL | {"from": "step1", "where": [cond("status", "eq", "cancelled")]}
    )
    assert shown(result) == [("1000.00",)]


async def test_an_outer_joined_childs_default_goes_in_the_join(load):
    step = {
        "from": "customers",
        "join": [{"table": "orders"}],
        "group": ["customers.id"],
        "measures": [fn("n", "count", "orders")],
    }
    assert (await load(SHOP, NOT_CANCELLED)(step)).rows == [(1, 2), (2, 2), (3, 0), (4, 0)]


async def test_a_parent_read_for_its_labels_gets_no_optional_default(load):
    run = load(SHOP, {"customers": {"semantic_filters": [default("region", "eq", "West")]}})
    measures = [*TOTAL["measures"], fn("n", "count", "customers")]
    result = await run(TOTAL | {"group": ["customers.region"], "measures": measures})
    assert shown(result) == [("East", "1070.00", "0"), ("West", "200.20", "1"), (None, "7.00", "0")]


async def test_a_required_default_cannot_be_lifted(load):
    run = load(
        SHOP,
        NOT_CANCELLED | {"orders": {"semantic_filters": [default("status", "neq", "cancelled", "required")]}},
    )
    assert (await run(ITEMS | {"where": [cond("orders.status", "eq", "cancelled")]})).rows == [(None,)]
    with pytest.raises(PlanError, match="not a default that can be lifted"):
        await run(TOTAL | {"lift": ["orders.status"]})


async def test_one_fact_in_two_columns_lifts_together(load):
    docs = Sample("docs", {"state": "string", "void": "boolean"}, [("ok", False), ("void", True)])
    defaults = [default("state", "neq", "void", same_fact_as=["void"]), default("void", "eq", False)]
    run = load([docs], {"docs": {"semantic_filters": defaults}})
    for selecting in (cond("state", "eq", "void"), cond("void", "is_true")):
        assert (await run({"from": "docs", "where": [selecting]})).rows == [("void", True)]


async def test_a_default_on_a_denied_column_applies_unnamed(load):
    result = await load(
        SHOP, NOT_CANCELLED | {"orders": NOT_CANCELLED["orders"] | {"denied_columns": ["status"]}}
    )(ITEMS)
    assert (result.rows, result.defaults) == ([(8,)], ())
    assert "ancelled" not in result.reading


async def test_namesakes_stay_apart(load):
    run = load(SHOP)
    result = await run(TOTAL | {"group": ["customers.name"]})
    assert shown(result)[:2] == [("Acme", "200.20", "1"), ("Acme", "1000.00", "3")]
    assert result.columns[2].role == "key"
    assert (await run({"from": "customers", "group": ["name"], "measures": [fn("n", "count")]})).rows[0] == (
        "Acme",
        2,
    )


def bills(**amount):
    columns = {
        "id": "integer",
        "day": "date",
        "currency": "string",
        "amount": {"type": "decimal", "unit": {"column": "currency"}, **amount},
        "dollars": {"type": "decimal", "unit": "USD"},
        "weight": {"type": "decimal", "unit": "kg"},
        "due": {"type": "decimal", "balance": "current"},
    }
    rows = [
        (1, "2025-01-10", "EUR", "10.00", "11.00", "1.00", "0.00"),
        (2, "2025-02-10", "JPY", "500.00", "5.00", "1.00", "5.00"),
    ]
    return Sample("bills", columns, rows, KEYED)


BILLED = {"from": "bills", "measures": [fn("figure", "sum", "amount")]}


async def test_currencies_are_added_in_the_base_column(load):
    run = load([bills(base="dollars")])
    result = await run(BILLED)
    assert (shown(result), result.columns[0].unit) == ([("16.00",)], "USD")
    assert shown(await run(BILLED | {"group": ["currency"]})) == [("EUR", "10.00"), ("JPY", "500.00")]
    yen = await run(BILLED | {"where": [cond("amount", "gt", 100), cond("currency", "eq", "JPY")]})
    assert (shown(yen), yen.columns[0].unit) == ([("500.00",)], "JPY")
    largest = await run(
        {"from": "bills", "select": ["amount"], "order": [{"ref": "amount", "desc": True}], "limit": 1}
    )
    assert shown(largest) == [("10.00", "EUR")]


@pytest.mark.parametrize("through_a_step", [False, True])
async def test_with_no_base_each_currency_is_its_own_row(load, through_a_step):
    steps = (
        [{"from": "bills", "select": ["amount"]}, BILLED | {"from": "step1"}] if through_a_step else [BILLED]
    )
    result = await load([bills()])(*steps)
    assert shown(result) == [("EUR", "10.00"), ("JPY", "500.00")]
    assert (result.columns[1].unit_column, result.columns[1].additive) == ("currency", False)


async def test_a_lines_currency_is_its_parents(load):
    price = {"type": "decimal", "unit": {"column": "bills.currency"}}
    items = Sample(
        "items",
        {"bill_id": fk("bills.id"), "n": "integer", "price": price},
        [(1, 2, "5.00"), (2, 1, "500.00")],
    )
    step = {
        "from": "items",
        "derive": [fn("worth", "multiply", "n", "price")],
        "measures": [fn("figure", "sum", "worth")],
    }
    assert shown(await load([bills(), items])(step)) == [("EUR", "10.00"), ("JPY", "500.00")]


async def test_the_refusal_of_two_currencies_names_a_way_that_works(load):
    rates = [("EUR", "2020-01-01", "1.00"), ("EUR", "2021-01-01", "2.00"), ("JPY", "2020-01-01", "0.001")]
    run = load([bills(), Sample("rates", {"currency": "string", "day": "date", "rate": "decimal"}, rates)])
    with pytest.raises(PlanError, match=r'kind `latest`, on bills.currency eq .*`today`.*"unit": "USD"'):
        await run({"from": "bills", "where": [cond("dollars", "gt", ref("amount"))]})
    on = [
        {"left": "bills.currency", "right": "rates.currency"},
        {"left": "now", "op": "gte", "right": "rates.day"},
    ]
    step = {
        "from": "bills",
        "join": [{"table": "rates", "kind": "latest", "on": on}],
        "derive": [fn("now", "today"), fn("worth", "multiply", "amount", "rates.rate", unit="USD")],
        "where": [cond("dollars", "gt", ref("worth"))],
        "select": ["bills.id"],
    }
    assert (await run(step)).rows == [(2,)]


async def test_amounts_that_cannot_be_made_alike_are_refused(load):
    with pytest.raises(PlanError, match="different units cannot meet: USD and kg"):
        await load([bills()])({"from": "bills", "derive": [fn("x", "add", "dollars", "weight")]})
    with pytest.raises(PlanError, match="cannot be added up"):
        await load([bills()], {"bills": {"denied_columns": ["currency"]}})(BILLED)


@pytest.mark.parametrize(
    "past",
    [
        {"where": [cond("day", "lte", "2025-01-31")]},
        {"where": [cond("day", "in_period", period={"unit": "quarter", "offset": -1})]},
        {"derive": [fn("m", "start_of_month", "day")], "group": ["m"]},
        {
            "derive": [fn("age", "age_bucket", "day", {"value": "2025-01-31"})],
            "group": ["age"],
            "balances_now": True,
        },
    ],
)
async def test_a_current_balance_is_not_read_at_a_past_date(load, past):
    with pytest.raises(PlanError, match="today's balance"):
        await load([bills()])({"from": "bills", "measures": [fn("open", "sum", "due")], **past})


async def test_what_is_still_open_from_a_past_period_says_so(load):
    step = {
        "from": "bills",
        "measures": [fn("open", "sum", "due")],
        "where": [cond("day", "lte", "2025-02-28")],
    }
    result = await load([bills()])(step | {"balances_now": True})
    assert shown(result) == [("5.00",)]
    assert "as it stands today" in result.reading


STOCK = Sample(
    "stock",
    {"item": "string", "day": "date", "level": {"type": "integer", "balance": "snapshot"}},
    [
        ("a", "2025-01-31", 10),
        ("a", "2025-03-31", 3),
        ("a", "2025-04-30", 8),
        ("b", "2025-01-31", 1),
        ("b", "2025-03-30", 20),
    ],
)
LEVEL = {"from": "stock", "measures": [fn("held", "sum", "level")]}
QUARTERLY = LEVEL | {"derive": [fn("q", "start_of_quarter", "day")], "group": ["q"]}


@pytest.mark.parametrize(
    ("steps", "levels"),
    [
        ([LEVEL], [28]),
        ([LEVEL | {"where": [cond("day", "lte", "2025-02-15")]}], [11]),
        ([LEVEL | {"where": [cond("level", "lt", 9)]}], [8]),
        ([QUARTERLY], [23, 8]),
        ([QUARTERLY, {"from": "step1", "measures": [fn("again", "sum", "held")]}], [8]),
    ],
)
async def test_a_snapshot_takes_its_last_value(load, steps, levels):
    assert [row[-1] for row in (await load([STOCK])(*steps)).rows] == levels


async def test_a_day_between_snapshots_names_the_one_used(load):
    result = await load([STOCK])(LEVEL | {"where": [cond("day", "lte", "2025-02-15")]})
    assert "This is the snapshot of Jan 31, 2025" in summarise(result, "en")


async def test_figures_from_different_snapshots_each_name_their_own(load):
    measures = [
        fn(name, "sum", "level", label="Held", where=[cond("day", "lte", day)])
        for name, day in (("a", "2025-02-15"), ("b", "2025-03-30"))
    ]
    result = await load([STOCK])({"from": "stock", "measures": measures})
    first, second = (column.label for column in result.columns)
    assert "Feb 15" in first and "Mar 30" in second and result.snapshot_date is None
    assert result.notes == (
        f"“{first}” is the snapshot of Jan 31, 2025.",
        f"“{second}” is the snapshot of Mar 30, 2025.",
    )


CREDITS = Sample(
    "credits",
    {"order_id": fk("orders.id"), "posted": "date", "amount": "decimal"},
    [(1, "2025-03-02", "0.10"), (3, "2025-05-01", "5.00")],
)
METRICS = {
    "sold": {"table": "lines", "sql": "SUM(quantity * price)", "date": "orders.day"},
    "ordered": {"table": "orders", "sql": "SUM(total)", "where": "customer_id IS NOT NULL"},
    "credited": {"table": "credits", "sql": "SUM(amount)", "date": "posted"},
    "net": {"table": "orders", "sql": "ordered - credited"},
}


async def test_metrics_of_two_tables_each_go_by_their_own_date(load):
    run = load([*SHOP, CREDITS], NOT_CANCELLED, overlay=load_overlay([{"metrics": METRICS}]))
    step = {
        "from": "orders",
        "where": [cond("day", "in_period", period={"year": 2025})],
        "measures": [{"name": "net", "metric": "net"}],
    }
    monthly = await run(
        step
        | {
            "derive": [fn("m", "start_of_month", "day"), fn("before", "previous", "net", along="m")],
            "group": ["m"],
        }
    )
    assert [row[1:] for row in shown(monthly)] == [
        ("0.00", "0.00"),
        ("100.10", "0.00"),
        ("150.00", "100.10"),
        ("0.00", "150.00"),
        ("-5.00", "0.00"),
    ]
    assert shown(await run(step | {"group": ["customers.region"]}))[:2] == [
        ("East", "45.00"),
        ("West", "200.10"),
    ]


async def test_a_metric_is_found_from_any_table_above_it(load):
    run = load([*SHOP, CREDITS], NOT_CANCELLED, overlay=load_overlay([{"metrics": METRICS}]))
    step = {"from": "customers", "group": ["customers.id"], "measures": [{"name": "sold", "metric": "sold"}]}
    result = await run(step | {"where": [cond("sold", "gt", 0)], "order": [ref("sold")]})
    assert shown(result) == [("2", "50.00"), ("1", "200.20")]


async def test_a_list_shows_names_and_labels_in_place_of_codes(load):
    status = {
        "type": "string",
        "values": {"kind": "enum", "options": [{"value": "open", "label": "Not sent"}]},
    }
    orders = Sample(
        "orders", {"id": "integer", "customer_id": fk("customers.id"), "status": status}, [(1, 2, "open")]
    )
    result = await load([SHOP[0], orders])({"from": "orders"})
    assert result.rows == [(1, "Birch", 2, "open")]
    assert [(column.label, column.role) for column in result.columns[1:3]] == [
        ("Customer", "detail"),
        ("Customer ID", "key"),
    ]
    assert result.columns[3].labels == {"open": "Not sent"}


async def test_companies_with_different_base_currencies_are_not_added(load):
    companies = Sample("companies", {"id": "integer", "currency": "string"}, [(1, "EUR"), (2, "USD")], KEYED)
    owned = {"id": "integer", "company_id": fk("companies.id")}
    papers, depots = (
        Sample("papers", owned, [(1, 1), (2, 2)], KEYED),
        Sample("depots", owned, [(1, 1)], KEYED),
    )
    columns = {
        "paper_id": fk("papers.id"),
        "depot_id": fk("depots.id"),
        "currency": "string",
        "amount": {"type": "decimal", "unit": {"column": "currency"}, "base": "booked"},
        "booked": {"type": "decimal", "unit": {"column": "companies.currency"}},
    }
    rows = [(1, 1, "JPY", "500.00", "3.00"), (1, 1, "EUR", "4.00", "4.00"), (2, 1, "JPY", "500.00", "5.00")]
    run = load([companies, papers, depots, Sample("items", columns, rows, {"part_of": "paper_id"})])
    assert shown(await run(BILLED | {"from": "items"})) == [("EUR", "7.00"), ("USD", "5.00")]


async def test_snapshots_stacked_from_two_steps_are_still_levels(load):
    def levels(item):
        return {"from": "stock", "where": [cond("item", "eq", item)], "select": ["item", "day", "level"]}

    stacked = levels("b") | {"combine": [{"op": "union_all", "step": "step1"}]}
    assert (await load([STOCK])(levels("a"), stacked, LEVEL | {"from": "step2"})).rows == [(28,)]


async def test_two_rows_of_one_table_meet_in_the_base_currency(load):
    other = {
        "table": "bills",
        "as": "other",
        "kind": "inner",
        "on": [{"left": "bills.id", "op": "lt", "right": "other.id"}],
    }
    step = {
        "from": "bills",
        "join": [other],
        "derive": [fn("both", "add", "bills.amount", "other.amount")],
        "select": ["both"],
    }
    assert shown(await load([bills(base="dollars")])(step)) == [("16.00",)]
    with pytest.raises(PlanError, match="different units cannot meet"):
        await load([bills()])(step)
