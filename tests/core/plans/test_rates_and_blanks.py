"""Rates are summed only on purpose, and blank text is empty."""

import pytest

from fidara_core import PlanError
from fidara_core.catalogue.overlay import load_overlay
from fidara_core.ir import Plan
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fn, shown, val

SALES = Sample(
    "sales",
    {
        "id": "integer",
        "quantity": "integer",
        "price": "decimal",
        "off": {"type": "integer", "unit": "%"},
        "stars": {"type": "integer", "additive": False},
        "discount": {"type": "integer", "label": "Discount (%)"},
        "sale_price": {"type": "decimal", "additive": True},
    },
    [(1, 2, "10.00", 10, 4, 10, "18.00"), (2, 3, "20.00", 5, 5, 5, "57.00")],
    KEYED,
)
PEOPLE = Sample(
    "people",
    {"id": "integer", "email": "string"},
    [(1, "a@example.com"), (2, None), (3, ""), (4, "   "), (5, " b ")],
    KEYED,
)
COUNT = {"from": "people", "measures": [fn("n", "count", "people")]}


def total(of, *derive, **more):
    return {"from": "sales", "derive": list(derive), "measures": [fn("figure", "sum", of, **more)]}


@pytest.mark.parametrize(
    "steps",
    [
        [total("price")],
        [total("off")],
        [total("stars")],
        [total("discount")],
        [total("x", fn("x", "divide", "off", 100))],
        [total("x", fn("x", "multiply", "price", "off"))],
        [total("x", fn("x", "ratio", "sale_price", "quantity"))],
        [{"from": "sales", "derive": [fn("x", "window_sum", "off")]}],
        [
            {"name": "each", "from": "sales", "group": ["id"], "measures": [fn("mean", "avg", "price")]},
            {"from": "each", "measures": [fn("figure", "sum", "mean")]},
        ],
    ],
)
async def test_a_sum_of_rates_is_refused(load, steps):
    with pytest.raises(PlanError, match="price, rate or score"):
        await load([SALES])(*steps)


@pytest.mark.parametrize(
    ("step", "figure"),
    [
        (total("price", sum_anyway=True), "30.00"),
        (total("sale_price"), "75.00"),
        (total("x", fn("x", "multiply", "price", "quantity")), "80.00"),
        (total("x", fn("x", "multiply", "off", "quantity")), "35"),
    ],
)
async def test_amounts_add_up_and_take_no_percent_sign(load, step, figure):
    result = await load([SALES])(step)
    assert (shown(result), result.columns[0].unit) == ([(figure,)], None)


async def test_an_average_keeps_its_percent_sign(load):
    result = await load([SALES])({"from": "sales", "measures": [fn("figure", "avg", "off")]})
    assert (float(result.rows[0][0]), result.columns[0].unit) == (7.5, "%")


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (COUNT | {"where": [cond("email", "is_null")]}, [("3",)]),
        (COUNT | {"where": [cond("email", "not_null")]}, [("2",)]),
        (COUNT | {"derive": [fn("x", "is_null", "email")], "where": [cond("x", "is_true")]}, [("3",)]),
        (COUNT | {"measures": [fn("n", "count", "email"), fn("m", "count_distinct", "email")]}, [("2", "2")]),
        (COUNT | {"group": ["email"], "where": [cond("id", "between", 2, 4)]}, [(None, "3")]),
        (
            {
                "from": "people",
                "derive": [fn("x", "coalesce", "email", val("none"))],
                "where": [cond("id", "eq", 4)],
                "select": ["x"],
            },
            [("none",)],
        ),
    ],
)
async def test_blank_text_is_empty(load, step, rows):
    assert shown(await load([PEOPLE])(step)) == rows


async def test_sql_and_metrics_mean_what_they_say(load):
    metrics = {
        "unset": {"table": "people", "sql": "COUNT(*)", "where": "email IS NULL"},
        "prices": {"table": "sales", "sql": "SUM(price)"},
    }
    run = load([PEOPLE, SALES], overlay=load_overlay([{"metrics": metrics}]))
    for step, metric, figure in (
        (COUNT | {"where": [cond("email", "is_null")]}, "unset", "1"),
        (total("price"), "prices", "30.00"),
    ):
        from_sql = Plan.model_validate({"steps": [step | {"name": "result"}], "verbatim": True})
        assert shown(await run.data.run(from_sql)) == [(figure,)]
        by_metric = {"from": step["from"], "measures": [{"name": "figure", "metric": metric}]}
        assert shown(await run(by_metric)) == [(figure,)]
