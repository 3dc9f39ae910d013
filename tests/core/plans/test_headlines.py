"""The sentence above an answer speaks of the figure that was asked for."""

from datetime import date

import pytest

from fidara_core.turn.summary import summarise
from tests.support.databases import Sample
from tests.support.shop import cond, fn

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
