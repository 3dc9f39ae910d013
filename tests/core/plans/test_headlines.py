"""The sentence above an answer speaks of the figure that was asked for."""

from datetime import date

import pytest

from fidara_core.turn.summary import summarise
from tests.support.databases import Sample
from tests.support.shop import SHOP, cond, fn

OLD, NEW = date(2023, 5, 1), date(2024, 5, 1)
ROWS = [("West", OLD, 200, 0), ("West", NEW, 150, 170), ("East", OLD, 10, 0), ("East", NEW, 12, 11)]
SALES = Sample("sales", {"region": "string", "day": "date", "total": "integer", "due": "integer"}, ROWS)
BY_REGION = {
    "from": "sales",
    "where": [cond("day", "in_period", period={"unit": "year", "year": 2024})],
    "group": ["region"],
    "measures": [fn("revenue", "sum", "total"), fn("expected", "sum", "due")],
}
SHORTFALL = {"derive": [fn("shortfall", "subtract", "expected", "revenue")]}
WEST_ONLY = {"sales": {"record_scope": [{"column": "region", "op": "eq", "value": "West"}]}}


@pytest.mark.parametrize(
    ("more", "text"),
    [
        (
            {"derive": [fn("growth", "growth", "revenue", against="last_year")]},
            "Revenue rose most in East, by 20%. Revenue fell most in West, by 25%.",
        ),
        (SHORTFALL, "Shortfall was highest in West: 20. The lowest was in East: -1."),
        (SHORTFALL | {"order": [{"ref": "shortfall", "desc": True}], "limit": 1}, "Shortfall in West: 20."),
    ],
)
async def test_the_derived_figure_leads(load, more, text):
    assert summarise(await load([SALES])(BY_REGION | more), "en") == text


async def test_no_rank_is_claimed_in_a_field_of_one(load):
    place = fn("place", "rank", order=[{"ref": "revenue", "desc": True}])
    result = await load([SALES], WEST_ONLY)(BY_REGION | {"derive": [place]})
    assert summarise(result, "en").startswith("Your access may leave nothing to compare with")


async def test_a_narrowed_count_says_so(load):
    result = await load([SALES], WEST_ONLY)(
        {"from": "sales", "measures": [fn("sales_count", "count", "sales")]}
    )
    assert summarise(result, "en").startswith("Sales count: 2, going by the sales that you can see.")


async def test_two_figures_never_share_a_heading(load):
    measures = [fn(name, "sum", "total", label="Revenue") for name in ("revenue_2024", "revenue_2023")]
    result = await load([SALES])({"from": "sales", "measures": measures})
    assert [column.label for column in result.columns] == ["Revenue 2024", "Revenue 2023"]


async def test_the_reading_names_the_step_that_a_value_is_from(load):
    top = BY_REGION | {"name": "biggest", "order": [{"ref": "revenue", "desc": True}], "limit": 1}
    others = [{"ref": "sales.region", "op": "neq", "args": [{"ref": "biggest.region"}]}]
    rest = {"from": "sales", "where": others, "measures": [fn("n", "count", "sales")]}
    reading = (await load([SALES])(top, rest)).reading
    assert reading.startswith("Number of sales · Region: not region in “biggest”")


async def test_customers_counted_by_their_own_column_do_not_overlap(load):
    buyers = [fn("buyers", "count_distinct", "orders.customer_id")]
    result = await load(SHOP)({"from": "orders", "group": ["customers.name"], "measures": buyers})
    assert len(result.rows) > 1 and result.notes == ()


async def test_a_parent_category_says_that_it_leaves_out_its_children(load):
    parent = {"type": "integer", "fk": "categories.id"}
    categories = Sample(
        "categories",
        {"id": "integer", "name": "string", "parent_id": parent},
        [(1, "Tools", None), (2, "Saws", 1)],
    )
    items = Sample("items", {"category_id": parent}, [(1,), (2,), (2,)])
    step = {"from": "items", "group": ["categories.name"], "measures": [fn("n", "count", "items")]}
    result = await load([categories, items])(step)
    assert [row[:2] for row in result.rows] == [
        ("Saws", 2),
        ("Tools", 1),
    ] and "directly under it" in result.notes[0]


async def test_a_count_of_keys_reads_as_a_count_of_records(load):
    result = await load(SHOP)({"from": "customers", "measures": [fn("n", "count", "customers.id")]})
    assert result.reading.startswith("Number of customers")


@pytest.mark.parametrize(
    ("desc", "text"),
    [(True, "Revenue fell least in East, by 5."), (False, "Revenue fell most in West, by 50.")],
)
async def test_a_ranked_change_gives_its_direction(load, desc, text):
    falling = Sample("sales", SALES.columns, [*ROWS[:3], ("East", NEW, 5, 0)])
    change = {"derive": [fn("change", "change", "revenue", against="last_year")]}
    ranked = BY_REGION | change | {"order": [{"ref": "change", "desc": desc}], "limit": 5}
    assert summarise(await load([falling])(ranked), "en") == text


async def test_the_growth_of_a_rate_is_not_taken_for_points(load):
    rates = Sample(
        "sales",
        {"region": "string", "day": "date", "total": {"type": "integer", "unit": "%"}},
        [("West", OLD, 40), ("West", NEW, 36)],
    )
    growth = {
        "measures": [fn("rate", "avg", "total", label="Rate")],
        "derive": [fn("growth", "growth", "rate", against="last_year")],
    }
    text = summarise(await load([rates])(BY_REGION | growth), "en")
    assert text == "Rate in West: 36%. That is down by 10% of its earlier level."


async def test_an_earlier_figure_is_said_beside_the_later_one(load):
    before = {"derive": [fn("before", "previous", "revenue", against="last_year", label="In 2023")]}
    text = summarise(await load([SALES])(BY_REGION | before), "en")
    assert text == "Revenue was highest in West: 150. In 2023: 200."


async def test_a_lone_group_is_not_taken_for_the_only_one(load):
    text = summarise(await load([SALES], WEST_ONLY)(BY_REGION), "en")
    assert text.startswith("Revenue in West: 150, going by the sales that you can see.")


@pytest.mark.parametrize(
    "lowest",
    [
        {"order": [{"ref": "n"}], "limit": 1},
        {"derive": [fn("place", "rank", order=[{"ref": "n"}])], "where": [cond("place", "eq", 1)]},
        {"where": [cond("n", "lt", 1)]},
    ],
)
async def test_the_month_with_the_fewest_may_be_one_with_none(load, lowest):
    spring = cond("day", "in_period", period={"start": "2025-01-01", "end": "2025-04-30"})
    step = {
        "from": "orders",
        "group": ["month"],
        "measures": [fn("n", "count", "orders")],
        "select": ["month", "n"],
    } | lowest
    step["derive"] = [fn("month", "start_of_month", "day"), *lowest.get("derive", ())]
    step["where"] = [spring, *lowest.get("where", ())]
    assert (await load(SHOP)(step)).rows == [(date(2025, 1, 1), 0)]
