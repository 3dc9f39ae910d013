"""The overlay's computed columns and named filters give what plain columns would, within the user's access."""

from datetime import date
from decimal import Decimal

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import MissingData, NotInCatalogue, PlanError
from tests.support.databases import Sample
from tests.support.shop import cond, fn


def numbered(name, columns, rows):
    return Sample(name, {"id": "integer"} | columns, [(number, *row) for number, row in enumerate(rows, 1)])


# Today is 14 May 2025.
CUSTOMERS = numbered(
    "customers",
    {"name": "string", "region": "integer"},
    [("Ash", 1), ("Birch", 1), ("Cedar", 2), ("Dill", 2)],
)
BILLS = numbered(
    "bills",
    {"customer_id": "integer", "rep": "integer", "day": "date", "due": "date", "state": "string"}
    | {"cents": "integer", "paid": "integer", "cost": "integer"},
    [
        (1, 7, date(2024, 1, 31), date(2024, 3, 1), "sent", 1010, 1010, 400),
        (1, 8, date(2025, 4, 20), date(2025, 5, 13), "sent", 2020, 20, 900),
        (2, 7, date(2024, 2, 10), date(2024, 4, 1), "sent", 10, 0, 5),
        (2, 7, date(2025, 5, 1), date(2025, 5, 2), "void", 5000, 0, 1),
        (3, 7, date(2025, 3, 30), date(2025, 5, 14), "sent", 20, 0, 5),
        (None, 7, date(2025, 4, 2), None, "sent", 100, None, 5),
    ],
)
LINES = numbered("lines", {"bill_id": "integer", "units": "integer"}, [(2, 1), (2, 2), (3, 5), (4, 9)])
KEYS = {
    "customers": {"primary_key": ["id"]},
    "bills": {
        "foreign_keys": [{"columns": ["customer_id"], "table": "customers", "references": ["id"]}],
        "primary_date": "day",
        "primary_key": ["id"],
    },
    "lines": {
        "foreign_keys": [{"columns": ["bill_id"], "table": "bills", "references": ["id"]}],
        "part_of": "bill_id",
    },
}
WORDS = {
    "tables": {
        "bills": {
            "semantic_filters": [{"column": "state", "op": "neq", "value": "void", "note": "void left out"}],
            "columns": {"cents": {"hidden": True}},
            "computed": {
                "left": {"sql": "total - COALESCE(paid, 0) / 100"},
                "total": {"sql": "cents / 100", "unit": "USD"},
                "margin": {"sql": "cents - cost"},
                "paid_part": {"sql": "paid / NULLIF(cents, 0)"},
                "chased_on": {"sql": "day + 30"},
                "area": {"sql": "COALESCE(customers.region, 0)"},
            },
            "filters": {
                "overdue": {
                    "sql": 'due < CURRENT_DATE AND "left" > 0',
                    "description": "Past due, and unpaid",
                },
                "voided": {"sql": "state = 'void'"},
                "rich": {"sql": "margin > 1000"},
            },
        },
        "customers": {
            "computed": {
                "last_bill": {"sql": "MAX(bills.day)"},
                "billed": {"sql": "SUM(bills.total)"},
                "units": {"sql": "SUM(lines.units)"},
                "earned": {"sql": "SUM(bills.margin)"},
            },
            "filters": {
                "lapsed": {"sql": "last_bill < CURRENT_DATE - 180"},
                "idle": {"sql": "COUNT(bills.id) = 0"},
                "late": {"sql": "COUNT(bills.id) FILTER (WHERE bills.overdue) > 0"},
                "lucrative": {"sql": "earned > 1000"},
            },
        },
    },
    "metrics": {
        "arrears": {"table": "bills", "sql": 'SUM("left")', "where": "overdue"},
        "takings": {"table": "bills", "sql": "SUM(paid) / 100", "unit": "USD"},
        "profit": {"table": "bills", "sql": "SUM(margin)"},
    },
    "key_metrics": ["profit", "takings"],
}


@pytest.fixture
def opened(load):
    def run_with(overlay=WORDS, **bills):
        extra = KEYS | {"bills": KEYS["bills"] | bills}
        return load([CUSTOMERS, BILLS, LINES], extra, overlay=load_overlay([overlay]))

    return run_with


def where(ref, op="is_true"):
    return [{"ref": ref, "op": op}]


async def ids(run, table, ref, op="is_true"):
    result = await run({"from": table, "where": where(ref, op), "select": ["id"], "order": [{"ref": "id"}]})
    return [row[0] for row in result.rows]


async def test_a_computed_amount_adds_up_exactly_in_its_unit(opened):
    result = await opened()({"from": "bills", "measures": [fn("t", "sum", "total"), fn("l", "sum", "left")]})
    assert result.rows == [(Decimal("31.60"), Decimal("21.30"))]
    assert [column.unit for column in result.columns] == ["USD", "USD"]


async def test_a_computed_amount_counts_once_beside_its_children(opened):
    step = {"from": "bills", "join": [{"table": "lines"}]}
    result = await opened()(
        step | {"measures": [fn("t", "sum", "bills.total"), fn("u", "sum", "lines.units")]}
    )
    assert result.rows == [(Decimal("31.60"), 8)]


async def test_a_computed_column_is_empty_where_a_join_finds_no_row(opened):
    step = {
        "from": "customers",
        "join": [{"table": "bills"}],
        "where": [cond("customers.name", "eq", "Dill")],
    }
    assert (await opened()(step | {"select": ["bills.area", "bills.overdue"]})).rows == [(None, None)]


async def test_a_computed_share_is_not_summed(opened):
    with pytest.raises(PlanError, match="sum_anyway"):
        await opened()({"from": "bills", "measures": [fn("p", "sum", "paid_part")]})


async def test_a_computed_date_is_compared_by_its_own_calendar(opened):
    """31 January 2024 plus 30 days is 1 March. Moving the 31st on by a month first would lose that."""
    result = await opened()(
        {
            "from": "bills",
            "derive": [fn("before", "previous", "n") | {"along": "bills.chased_on"}],
            "where": [
                {
                    "ref": "chased_on",
                    "op": "in_period",
                    "period": {"unit": "month", "year": 2024, "number": 4},
                }
            ],
            "measures": [fn("n", "count", "bills")],
        }
    )
    assert result.rows == [(0, 2)]


async def test_a_list_has_computed_columns_but_no_hidden_ones_and_no_totals_of_children(opened):
    bills, customers = [await opened()({"from": table}) for table in ("bills", "customers")]
    names = [column.name for column in bills.columns]
    assert "total" in names and "cents" not in names and "overdue" not in names
    assert [column.name for column in customers.columns] == ["id", "name", "region"]
    assert (await opened()({"from": "bills", "select": ["cents"], "where": [cond("id", "eq", 1)]})).rows == [
        (1010,)
    ]


async def test_a_filter_and_its_negation_share_out_all_rows(opened):
    run = opened()
    assert await ids(run, "bills", "overdue") == [2, 3]
    assert await ids(run, "bills", "overdue", "is_false") == [1, 5, 6]
    assert await ids(run, "bills", "customers.lapsed") == [3]
    assert await ids(run, "bills", "customers.lapsed", "is_false") == [1, 2, 5, 6]


async def test_a_filter_says_what_it_means(opened):
    result = await opened()(
        {"from": "bills", "where": where("overdue"), "measures": [fn("n", "count", "bills")]}
    )
    assert [(each.label, each.meaning) for each in result.filters] == [("Overdue", "past due, and unpaid")]
    assert result.reading.endswith("Overdue · Void left out · “Overdue”: past due, and unpaid")


async def test_a_negated_filter_reads_plainly(opened):
    result = await opened()(
        {"from": "bills", "where": [*where("overdue", "is_false"), *where("customers.idle", "is_false")]}
    )
    assert "Not overdue · Customer: not idle" in result.reading


async def test_a_filter_that_asks_for_excluded_rows_lifts_the_default(opened):
    assert await ids(opened(), "bills", "voided") == [4]
    assert await ids(opened(), "bills", "voided", "is_false") == [1, 2, 3, 5, 6]


async def test_totals_of_children_keep_to_the_defaults(opened):
    run = opened()
    result = await run(
        {"from": "customers", "select": ["last_bill", "billed", "units"], "order": [{"ref": "id"}]}
    )
    assert result.rows == [
        (date(2025, 4, 20), Decimal("30.30"), 3),
        (date(2024, 2, 10), Decimal("0.10"), 5),
        (date(2025, 3, 30), Decimal("0.20"), None),
        (None, None, None),
    ]
    assert [await ids(run, "customers", name) for name in ("lapsed", "idle", "late")] == [[2], [4], [1, 2]]


async def test_totals_of_children_keep_to_the_scope_and_say_so(opened):
    run = opened(record_scope=[{"column": "rep", "op": "eq", "value": 7}])
    result = await run({"from": "customers", "where": where("lapsed"), "select": ["name", "billed"]})
    assert sorted(result.rows) == [("Ash", Decimal("10.10")), ("Birch", Decimal("0.10"))]
    assert result.access_notes and result.unseen.misleads


async def test_metrics_use_them_and_have_a_unit(opened):
    measures = [{"name": name, "metric": name} for name in ("arrears", "takings")]
    result = await opened()({"from": "bills", "measures": measures})
    assert result.rows == [(Decimal("20.10"), Decimal("10.30"))]
    assert result.columns[1].unit == "USD"


@pytest.mark.parametrize("ref", ["bills.margin", "bills.rich", "customers.earned", "customers.lucrative"])
async def test_a_denied_column_cannot_be_reached(opened, ref):
    step = {"from": ref.partition(".")[0], "select": [ref]}
    assert (await opened()(step)).rows
    run = opened(denied_columns=["COST"])
    with pytest.raises(NotInCatalogue) as refusal:
        await run(step)
    assert "cost" not in str(refusal.value).lower()
    catalogue = run.data.catalogue
    assert not {"cost", "margin", "earned"} & set(
        repr(catalogue).lower().replace("'", " ").replace(".", " ").split()
    )
    assert catalogue.key_metrics == ("takings",)


async def test_a_computed_column_cannot_stand_in_for_one_that_a_scope_tests(load):
    listed = [column for column in BILLS.describe()["columns"] if column["name"] != "rep"]
    bills = {"columns": listed, "record_scope": [{"column": "rep", "op": "eq", "value": 8}]}
    overlay = load_overlay([{"tables": {"bills": {"computed": {"rep": {"sql": "state || 'x'"}}}}}])
    run = load([BILLS], {"bills": bills}, overlay=overlay)
    assert (await run({"from": "bills", "select": ["id", "rep"]})).rows == [(2, "sentx")]


@pytest.mark.parametrize("table", ["bills", "lines"])
async def test_a_misspelt_default_gives_no_figure(opened, table):
    run = opened(
        {"tables": {"bills": {"semantic_filters": [{"column": "stat", "op": "neq", "value": "void"}]}}}
    )
    with pytest.raises(MissingData, match="which bills count"):
        await run({"from": table, "measures": [fn("n", "count", table)]})
    assert (await run({"from": "customers", "measures": [fn("n", "count", "customers")]})).rows == [(4,)]


async def test_a_misspelt_default_spares_a_parent_that_is_only_named(opened):
    wrong = {"column": "regon", "op": "eq", "value": 1}
    run = opened({"tables": {"customers": {"semantic_filters": [wrong]}}})
    result = await run({"from": "bills", "select": ["customers.name"], "where": [cond("bills.id", "eq", 1)]})
    assert result.rows == [("Ash",)]


async def test_a_computed_column_can_name_and_date_a_record(opened):
    computed = {"code": {"sql": "'B' || id"}, "chased_on": {"sql": "day + 30"}}
    run = opened(
        {"tables": {"bills": {"computed": computed, "display_column": "code", "primary_date": "chased_on"}}}
    )
    assert run.data.catalogue.tables["bills"].primary_date == "chased_on"
    result = await run({"from": "lines", "where": [cond("bills.code", "named", "b3")]})
    assert [row[1] for row in result.rows] == ["B3"]


async def test_a_total_of_children_in_different_units_gives_no_figure(load):
    columns = {"customer_id": {"type": "integer", "fk": "customers.id"}, "coin": "string"}
    columns["sum"] = {"type": "integer", "unit": {"column": "coin"}}
    overlay = load_overlay([{"tables": {"customers": {"computed": {"held": {"sql": 'SUM(purses."sum")'}}}}}])
    rows = [(1, "EUR", 5), (1, "EUR", 6), (2, "USD", 7)]

    def held(rows):
        run = load(
            [CUSTOMERS, numbered("purses", columns, rows)], {"customers": KEYS["customers"]}, overlay=overlay
        )
        return run({"from": "customers", "measures": [fn("t", "sum", "held")]})

    assert {row for row in (await held(rows)).rows if row[0]} == {("EUR", 11), ("USD", 7)}
    with pytest.raises(MissingData, match="different units"):
        await held([*rows, (2, "EUR", 1)])


async def test_a_column_with_its_own_unit_is_plain_arithmetic(load):
    """Dividing one amount by another would otherwise convert both first, and so give a rate of 1."""
    amounts = {"coin": "string", "usd": {"type": "decimal", "unit": "USD"}}
    own = {"type": "decimal", "unit": {"column": "coin"}}
    sales = numbered("sales", amounts | {"net": own | {"base": "usd"}, "tax": own}, [("EUR", 110, 100, 20)])
    computed = {"tax_usd": {"sql": "ROUND(tax * (usd / net), 2)", "unit": "USD", "additive": True}}
    run = load([sales], overlay=load_overlay([{"tables": {"sales": {"computed": computed}}}]))
    assert (await run({"from": "sales", "measures": [fn("t", "sum", "tax_usd")]})).rows == [(22,)]


async def test_cents_that_the_app_declares_are_not_divided_again(opened):
    declared = [{"name": "cents", "type": "decimal", "stored": "hundredths"}]
    run = opened({"tables": {"bills": {"computed": {"total": {"sql": "cents / 100"}}}}}, columns=declared)
    assert (await run({"from": "bills", "measures": [fn("t", "sum", "cents")]})).rows == [(Decimal("81.60"),)]
    with pytest.raises(PlanError, match="total"):
        await run({"from": "bills", "measures": [fn("t", "sum", "total")]})
