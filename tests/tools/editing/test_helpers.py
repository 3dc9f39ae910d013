import pytest

from fidara_core.ir import Arg, Condition, Period, parse_plan
from fidara_core.testing import NOW, Harness
from fidara_tools.editing import period_of, with_filter, with_period
from fidara_tools.planning import read_question

TODAY = NOW.date()
Q1, Q2 = Period(unit="quarter", offset=-1), Period(unit="quarter")
WEST = Condition(ref="customers.region", op="eq", args=[Arg(value="West")])
SUM = {"name": "n", "fn": "sum", "args": [{"ref": "total"}]}


@pytest.fixture
async def data():
    async with Harness.open() as harness:
        yield await (await harness.fidara.visit("admin")).data()


def read(data, question):
    if isinstance(question, dict):
        return parse_plan({"steps": [{"name": "s", "from": "orders", **question}]})
    return read_question(question, data.catalogue, today=TODAY)


def during(period):
    return [{"ref": "ordered_on", "op": "in_period", "period": period.to_json()}]


@pytest.mark.parametrize(
    ("question", "period", "figure"),
    [
        ("how many orders", Q1, 4),
        ("how many orders last quarter", Q2, 2),
        ("how many orders in April", None, 6),
    ],
)
async def test_a_period_is_added_replaced_or_removed(data, question, period, figure):
    plan = with_period(read(data, question), period, data.catalogue, today=TODAY)
    assert period_of(plan) == period
    assert (await data.run(plan)).rows == [(figure,)]


@pytest.mark.parametrize(
    "question",
    [
        "how many customers",
        {"measures": [SUM | {"where": during(Q1)}, SUM | {"name": "m", "where": during(Q2)}]},
        {"measures": [SUM], "where": [{"ref": "ordered_on", "op": "gte", "args": [{"value": "2025-03-01"}]}]},
        {"measures": [SUM | {"label": "Sales last quarter"}], "where": during(Q1)},
    ],
    ids=["things that last", "two periods", "a typed date", "a heading"],
)
async def test_a_period_that_would_mislead_does_not_fit(data, question):
    assert with_period(read(data, question), Q2, data.catalogue, today=TODAY) is None


async def test_a_filter_narrows_or_replaces(data):
    east = read(data, "how many orders where region is East")
    narrowed = with_filter(east, WEST, data.catalogue, today=TODAY)
    replaced = with_filter(east, WEST, data.catalogue, today=TODAY, replace=True)
    assert [(await data.run(plan)).rows for plan in (narrowed, replaced)] == [[(0,)], [(3,)]]


async def test_a_filter_fits_no_parent_of_its_table_and_no_share_of_its_column(data):
    shipped = Condition(ref="orders.status", op="eq", args=[Arg(value="shipped")])
    assert with_filter(read(data, "how many customers"), shipped, data.catalogue, today=TODAY) is None
    assert with_filter(read(data, "share of revenue by region"), WEST, data.catalogue, today=TODAY) is None
