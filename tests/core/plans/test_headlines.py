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
            "Revenue fell by 22.9%, to 162. Revenue rose most in East, by 20%. Revenue fell most in West, by 25%.",
        ),
        (SHORTFALL, "Shortfall was highest in West: 20. The lowest was in East: -1."),
        (
            SHORTFALL | {"order": [{"ref": "shortfall", "desc": True}], "limit": 1},
            "Shortfall was highest in West: 20.",
        ),
    ],
)
async def test_the_derived_figure_leads(load, more, text):
    assert summarise(await load([SALES])(BY_REGION | more), "en") == text


async def test_no_rank_is_claimed_in_a_field_of_one(load):
    place = fn("place", "rank", order=[{"ref": "revenue", "desc": True}])
    result = await load([SALES], WEST_ONLY)(BY_REGION | {"derive": [place]})
    assert summarise(result, "en").startswith("Your access leaves nothing to compare with")


async def test_a_narrowed_count_says_so(load):
    result = await load([SALES], WEST_ONLY)(
        {"from": "sales", "measures": [fn("sales_count", "count", "sales")]}
    )
    assert summarise(result, "en").startswith("Sales count: 2, going by the sales that you can see.")


async def test_two_figures_never_share_a_heading(load):
    measures = [fn(name, "sum", "total", label="Revenue") for name in ("revenue_2024", "revenue_2023")]
    result = await load([SALES])({"from": "sales", "measures": measures})
    assert [column.label for column in result.columns] == ["Revenue 2024", "Revenue 2023"]


async def test_the_reading_describes_the_step_that_a_value_is_from(load):
    top = BY_REGION | {"name": "biggest", "order": [{"ref": "revenue", "desc": True}], "limit": 1}
    others = [{"ref": "sales.region", "op": "neq", "args": [{"ref": "biggest.region"}]}]
    rest = {"from": "sales", "where": others, "measures": [fn("n", "count", "sales")]}
    reading = (await load([SALES])(top, rest)).reading
    assert reading == (
        "Number of sales · Region: not region "
        "(from sum of total and sum of due by region; day: 2024; highest sum of total)"
    )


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
    assert text.endswith("Revenue was highest in West: 150. In 2023: 200.")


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


MONTHLY = {
    "from": "sales",
    "derive": [fn("month", "start_of_month", "day")],
    "group": ["month"],
    "measures": [fn("revenue", "sum", "total")],
    "order": [{"ref": "month"}],
}
MONTHS = [
    ("West", date(2024, 1, 9), 100, 0),
    ("East", date(2024, 1, 9), 100, 0),
    ("West", date(2024, 2, 9), 400, 0),
    ("West", date(2024, 3, 9), 130, 0),
    ("East", date(2024, 3, 9), 120, 0),
]
JAN_TO_MARCH = "Revenue rose by 50 (25%), from 200 in January 2024 to 250 in March 2024."
CUT = [cond("day", "in_period", period={"start": "2024-01-01", "end": "2024-03-15"})]


@pytest.mark.parametrize(
    ("more", "text"),
    [
        ({}, f"{JAN_TO_MARCH} Revenue was highest in February 2024: 400."),
        ({"order": [{"ref": "month", "desc": True}]}, JAN_TO_MARCH),
        (
            {"group": ["month", "region"]},
            f"{JAN_TO_MARCH} The largest part of that change, 30, came from West.",
        ),
        ({"where": CUT}, "Revenue rose by 200 (100%), from 200 in January 2024 to 400 in February 2024."),
        ({"order": [{"ref": "revenue", "desc": True}]}, "Revenue was highest in February"),
        ({"where": [cond("revenue", "gt", 210)]}, "Revenue was highest in February"),
        (
            {"derive": [*MONTHLY["derive"], fn("growth", "growth", "revenue", along="month")]},
            "March 2024: Revenue fell by 37.5%, to 250.",
        ),
    ],
)
async def test_a_trend_goes_from_its_first_whole_period_to_its_last(load, more, text):
    result = await load([Sample("sales", SALES.columns, MONTHS)])(MONTHLY | more)
    assert summarise(result, "en").startswith(text)


@pytest.mark.parametrize("beside", ["previous", "change"])
@pytest.mark.parametrize(
    ("rows", "group", "text"),
    [
        (ROWS, [], "Revenue fell by 48 (22.9%), from 210 to 162."),
        (
            ROWS,
            ["region"],
            "Revenue fell by 48 (22.9%), from 210 to 162. West alone moved by more than that, 50,",
        ),
        (
            [*ROWS, ("North", OLD, 70, 0), ("South", NEW, 8, 0)],
            ["region"],
            "Revenue fell by 110 (39.3%), from 280 to 170. The largest part of that change, 70, came from North.",
        ),
        ([("West", OLD, -20, 0), ("West", NEW, 10, 0)], [], "Revenue rose by 30, from -20 to 10."),
    ],
)
async def test_a_comparison_gives_the_change_and_its_source(load, beside, rows, group, text):
    compared = {"group": group, "derive": [fn("other", beside, "revenue", against="last_year")]}
    result = await load([Sample("sales", SALES.columns, rows)])(BY_REGION | compared)
    assert summarise(result, "en").startswith(text)


async def test_a_top_few_are_not_added_up_as_the_whole_change(load):
    compared = {"derive": [fn("before", "previous", "revenue", against="last_year")]}
    top = BY_REGION | compared | {"order": [{"ref": "revenue", "desc": True}], "limit": 2}
    assert summarise(await load([SALES])(top), "en").startswith("Revenue was highest in West")


async def test_a_rate_moves_in_points(load):
    columns = {"day": "date", "total": {"type": "integer", "unit": "%"}}
    rate = {"group": [], "measures": [fn("rate", "avg", "total")]}
    before = {"derive": [fn("before", "previous", "rate", against="last_year")]}
    result = await load([Sample("sales", columns, [(OLD, 40), (NEW, 36)])])(BY_REGION | rate | before)
    assert summarise(result, "en") == "Rate fell by 4 percentage points, from 40% to 36%."


async def test_the_biggest_record_is_headed_by_its_figure_and_not_its_rank(load):
    order = [{"ref": "total", "desc": True}]
    step = {"from": "sales", "derive": [fn("rank", "rank", order=order)], "where": [cond("rank", "lte", 1)]}
    result = await load([SALES])(step | {"order": order})
    assert summarise(result, "en") == "Total was highest for this record: 200."
    assert result.reading == "Sales · Highest total"


async def test_a_table_joined_to_itself_is_named_by_its_key(load):
    columns = {"id": "integer", "name": "string", "manager_id": {"type": "integer", "fk": "employees.id"}}
    staff = Sample("employees", columns, [(1, "Ann", None), (2, "Bo", 1)])
    on = [{"left": "employees.manager_id", "right": "m.id"}]
    step = {"from": "employees", "join": [{"table": "employees", "as": "m", "on": on}], "group": ["m.name"]}
    result = await load([staff])(step | {"measures": [fn("n", "count", "employees")]})
    assert result.reading == "Number of employees by manager"


async def test_a_gap_leads_where_the_rows_are_listed_by_the_figure_it_is_taken_from(load):
    gap = {
        "derive": [fn("gap", "subtract", "revenue", "expected")],
        "order": [{"ref": "revenue", "desc": True}],
    }
    text = summarise(await load([SALES])(BY_REGION | gap), "en")
    assert text == "Gap was highest in East: 1. The lowest was in West: -20."


async def test_a_running_total_is_stated(load):
    derive = [fn("year", "year", "day"), fn("running_total", "running_total", "revenue", along="year")]
    step = {"from": "sales", "group": ["year"], "measures": [fn("revenue", "sum", "total")], "derive": derive}
    assert summarise(await load([SALES])(step), "en").startswith("Running total in Year 2024: 372.")


NONE_EARLIER = "There is none in the earlier period to compare with."
ONLY_NEW, ONLY_OLD = ROWS[1::2], ROWS[::2]


@pytest.mark.parametrize(
    ("rows", "beside", "more", "text"),
    [
        (ONLY_NEW, "change", {"group": []}, f"Revenue: 162. {NONE_EARLIER}"),
        (ONLY_NEW, "growth", {"group": []}, f"Revenue: 162. {NONE_EARLIER}"),
        (
            ONLY_NEW,
            "change",
            {"group": [], "measures": [fn("revenue", "count")]},
            f"Revenue: 2. {NONE_EARLIER}",
        ),
        (ONLY_NEW, "change", {}, f"Revenue: 162. {NONE_EARLIER} Revenue was highest in West: 150."),
        (
            ONLY_NEW,
            "change",
            {"order": [{"ref": "other", "desc": True}], "limit": 5},
            "Revenue was highest in West: 150. That is among the rows shown.",
        ),
        (ONLY_NEW[:1], "change", {}, f"West: Revenue: 150. {NONE_EARLIER}"),
        (ONLY_OLD, "change", {}, "Revenue: none in this period, against 210 in the earlier one."),
        (
            [],
            "change",
            {"group": [], "measures": [fn("revenue", "count")]},
            "Revenue: none in either period.",
        ),
    ],
)
async def test_a_period_with_no_rows_is_no_rise_or_fall(load, rows, beside, more, text):
    compared = {
        "measures": BY_REGION["measures"][:1],
        "derive": [fn("other", beside, "revenue", against="last_year")],
    }
    result = await load([Sample("sales", SALES.columns, rows)])(BY_REGION | compared | more)
    assert summarise(result, "en") == text


async def test_a_trend_does_not_rise_from_months_with_no_rows(load):
    wide = [cond("day", "in_period", period={"start": "2023-11-01", "end": "2024-04-30"})]
    result = await load([Sample("sales", SALES.columns, MONTHS)])(MONTHLY | {"where": wide})
    assert summarise(result, "en").startswith(
        f"{JAN_TO_MARCH} There is none from November 2023 to December 2023. There is none in April 2024."
    )


ALL_BELOW = "Gap was below zero in every case."


@pytest.mark.parametrize(
    ("sides", "more", "text"),
    [
        (
            ("due", "total"),
            {},
            f"{ALL_BELOW} The lowest was in West: -180. The nearest to zero was in East: -11.",
        ),
        (
            ("due", "total"),
            {"order": [{"ref": "gap", "desc": True}], "limit": 1},
            f"{ALL_BELOW} The nearest to zero was in East: -11.",
        ),
        (("due", "total"), {"order": [{"ref": "gap"}]}, "Gap was lowest in West: -180."),
        (
            ("total", "due"),
            {"order": [{"ref": "gap"}]},
            "Gap was above zero in every case. The nearest to zero was in East: 11.",
        ),
    ],
)
async def test_a_difference_that_never_goes_the_asked_way_says_so(load, sides, more, text):
    step = {
        "from": "sales",
        "group": ["region"],
        "measures": [fn(name, "sum", side) for name, side in zip("ab", sides, strict=True)],
        "derive": [fn("exact", "subtract", "a", "b"), fn("gap", "round", "exact")],
        "select": ["region", "gap"],
    }
    assert summarise(await load([SALES])(step | more), "en") == text


def in_year(year):
    return [cond("day", "in_period", period={"unit": "year", "year": year})]


async def test_figures_with_one_label_are_headed_by_the_conditions_that_differ(load):
    west = cond("region", "eq", "West")
    a, b = (fn(name, "sum", "total", label="Revenue") for name in "ab")
    one_step = [
        {
            "from": "sales",
            "measures": [a | {"where": [west, *in_year(2023)]}, b | {"where": [west, *in_year(2024)]}],
        }
    ]
    two_steps = [
        *(
            {"name": f"y{year}", "from": "sales", "where": [west, *in_year(year)], "measures": [a]}
            for year in (2023, 2024)
        ),
        {"from": "y2023", "select": ["y2023.a", "y2024.a"]},
    ]
    for steps in (one_step, two_steps):
        assert (
            summarise(await load([SALES])(*steps), "en")
            == "Revenue (day: 2023): 200. Revenue (day: 2024): 150."
        )


async def test_a_sum_of_no_rows_is_told_from_one_of_empty_values(load):
    sales = Sample("sales", SALES.columns, [("West", OLD, None, 0)])
    measures = [
        fn(name, "sum", "total", where=in_year(year)) for name, year in (("old", 2023), ("new", 2024))
    ]
    result = await load([sales])({"from": "sales", "measures": measures})
    assert summarise(result, "en") == "Old: no value. New: none, as no rows match."
