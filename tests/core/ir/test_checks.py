"""The validator's errors are a model's only feedback, and its reading is the user's only check."""

import json
import re
from datetime import date
from pathlib import Path

import pytest

from fidara_core import PlanError
from fidara_core.catalogue import Calendar
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.ir import FUNCTIONS, Period, check, parse_plan, period_bounds
from tests.support.databases import Sample
from tests.support.reader import plan
from tests.support.shop import SHOP, cond, fk, fn, ref

TODAY = date(2025, 5, 14)
MOVES = Sample(
    "moves",
    {
        "from_id": fk("customers.id"),
        "to_id": fk("customers.id"),
        "kind": {"type": "string", "values": {"kind": "enum", "options": ["gift", "loan"]}},
    },
    [],
)
DOCUMENT = {"tables": [sample.describe() for sample in (*SHOP, MOVES)], "db_type": "sqlite"}
CATALOGUE = read_catalogue(json.dumps(DOCUMENT).encode(), tenant=None).catalogue
TOTAL = [fn("revenue", "sum", "total")]


def checked(*steps):
    return check(plan(*steps), CATALOGUE, today=TODAY)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        ({"from": "odrers"}, "no table 'odrers'. Tables: customers, orders, lines"),
        ({"select": ["orders.totl"]}, "no column 'totl'. Columns: id, customer_id, status"),
        ({"select": ["id"], "join": [{"table": "lines"}]}, "could be orders.id or lines.id"),
        ({"select": ["lines.id"]}, "must be listed in `join`"),
        ({"from": "moves", "select": ["customers.name"]}, "moves.from_id; moves.to_id. Join it, with `via`"),
        ({"from": "moves", "join": [{"table": "lines"}]}, "No declared key leads between lines and moves"),
        (
            {"join": [{"table": "customers", "on": [{"left": "orders.id", "right": "customers.id"}]}]},
            "contradicts",
        ),
        ({"join": [{"table": "orders"}]}, "another name with `as`"),
        ({"from": "moves", "where": [cond("kind", "eq", "Gift")]}, "Its values: gift, loan"),
        ({"measures": [fn("x", "sum", "status")]}, "takes a number, but was given a string"),
        ({"measures": [fn("x", "total", "total")]}, "Choose from: count, count_distinct, sum"),
        ({"measures": [{"name": "x", "metric": "sales"}]}, "no metric 'sales'"),
        ({"derive": [fn("x", "sum", "total")]}, "belongs in measures"),
        ({"derive": [fn("a", "abs", "b"), fn("b", "abs", "a")], "select": ["a"]}, "derived from itself"),
        ({"derive": [fn("a", "abs")]}, "takes (number), but was given 0"),
        ({"derive": [fn("a", "named", "status", {"value": "x"})], "select": ["a"]}, "an op for `where`"),
        ({"where": [cond("id", "eq", ref("total"), below=True)]}, "against plain values"),
        ({"derive": [fn("a", "rank")]}, "needs `order`"),
        ({"group": ["status"], "select": ["total"]}, "Add it to `group`"),
        ({"where": [cond("day", "gt", "last week")]}, "is not a date"),
        ({"where": [cond("day", "in_period", period={"unit": "month", "number": 13})]}, "from 1 to 12"),
        ({"where": [cond("total", "in_period", period={"unit": "month"})]}, "A period needs a date"),
        ({"measures": TOTAL, "derive": [fn("g", "growth", "revenue", along="day")]}, "filter by a period"),
        ({"measures": TOTAL * 2}, "two values are named 'revenue'"),
        ({"join": [{"table": "lines"}] * 13}, "at most 12 joins"),
    ],
)
def test_an_error_names_the_step_and_what_is_valid(step, message):
    with pytest.raises(PlanError, match=f"^Step 'step1': .*{re.escape(message)}"):
        checked({"from": "orders"} | step)


def test_a_plan_that_doubles_at_each_step_is_refused():
    doubling = [
        {"from": f"step{n}", "combine": [{"op": "union_all", "step": f"step{n}"}]} for n in range(1, 19)
    ]
    with pytest.raises(PlanError, match="more than 200 times"):
        checked({"from": "orders"}, *doubling)


def test_an_expression_that_doubles_at_each_name_is_refused():
    squares = [fn(f"x{n + 1}", "multiply", f"x{n}", f"x{n}") for n in range(25)]
    with pytest.raises(PlanError, match="too large"):
        checked({"from": "orders", "derive": [fn("x0", "abs", "total"), *squares]})


def test_a_misshapen_plan_says_where():
    with pytest.raises(PlanError, match=r"steps\.0\.having: Extra inputs"):
        parse_plan({"steps": [{"name": "a", "from": "orders", "having": []}]})


@pytest.mark.parametrize(
    ("steps", "reading"),
    [
        (
            [
                {
                    "from": "orders",
                    "group": ["customers.region"],
                    "measures": TOTAL,
                    "where": [cond("day", "in_period", period={"unit": "quarter", "offset": -1})],
                }
            ],
            "Sum of total by customer region · Day: last quarter (Q1 2025)",
        ),
        (
            [
                {
                    "from": "orders",
                    "group": ["customers.name"],
                    "measures": TOTAL,
                    "order": [{"ref": "revenue", "desc": True}],
                    "limit": 5,
                }
            ],
            "Sum of total by customer · Top 5 by revenue",
        ),
        (
            [
                {
                    "from": "customers",
                    "join": [{"table": "orders", "kind": "has_no", "where": [cond("status", "eq", "open")]}],
                }
            ],
            "Customers · With no orders (order status: “open”)",
        ),
        (
            [
                {"name": "overall", "from": "orders", "measures": [fn("mean", "avg", "total")]},
                {"from": "orders", "where": [cond("total", "gt", ref("overall.mean"))]},
            ],
            "Orders · Total: above overall average total",
        ),
    ],
)
def test_the_reading(steps, reading):
    assert checked(*steps).reading == reading


@pytest.mark.parametrize(
    ("period", "start", "end"),
    [
        ({"unit": "month", "offset": -1, "count": 3}, "2025-02-01", "2025-05-01"),
        ({"unit": "day", "count": 30}, "2025-04-15", "2025-05-15"),
        ({"unit": "month", "count": 12, "rolling": True}, "2024-05-15", "2025-05-15"),
        ({"unit": "quarter", "offset": -1, "to_date": True}, "2025-01-01", "2025-02-15"),
        ({"unit": "month", "number": 6}, "2024-06-01", "2024-07-01"),
        ({"unit": "week", "year": 2021, "number": 1}, "2021-01-04", "2021-01-11"),
        ({"unit": "fiscal_year", "year": 2025}, "2024-04-01", "2025-04-01"),
        ({"unit": "fiscal_quarter", "number": 1}, "2025-04-01", "2025-07-01"),
    ],
)
def test_periods(period, start, end):
    span = period_bounds(Period(**period), TODAY, Calendar(fiscal_start_month=4))
    assert (str(span.start), str(span.end)) == (start, end)


def test_the_docs_list_every_function():
    rows = [f"| `{f.name}` | {f.kind} | {f.params} | {f.summary} |" for f in FUNCTIONS.values()]
    page = Path(__file__).parents[3].joinpath("docs/functions.md").read_text()
    assert [line for line in page.splitlines() if line.startswith("| `")] == rows
