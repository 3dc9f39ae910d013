"""The reading of a plan with several steps, which says what each step is and never what it is called."""

import json
from datetime import date

import pytest

from fidara_core import User
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.ir import check, parse_plan
from tests.support.shop import CUSTOMERS, ORDERS, cond, fn, ref

RAW = {"db_type": "sqlite", "tables": [CUSTOMERS.describe(), ORDERS.describe()]}
CATALOGUE = read_catalogue(json.dumps(RAW).encode(), tenant=None).catalogue
SUM = fn("zz_figure", "sum", "total")
TOP = {"order": [{"ref": "zz_figure", "desc": True}]}


def year(number):
    return [cond("day", "in_period", period={"unit": "year", "year": number})]


def per_customer(name="zz_one", **more):
    return {"name": name, "from": "orders", "group": ["customer_id"], "measures": [SUM], **more}


def buyers(name, number):
    return {"name": name, "from": "orders", "where": year(number), "group": ["customer_id"]}


OPEN = {"name": "zz_one", "from": "orders", "where": [cond("status", "eq", "open")]}
SAME_CUSTOMER = [{"left": "zz_one.customer_id", "right": "zz_two.customer_id"}]
PLANS = {
    "an average of totals": [
        per_customer(where=year(2025)),
        {"from": "zz_one", "measures": [fn("n", "avg", "zz_figure")]},
    ],
    "a count of groups": [
        per_customer(where=[cond("zz_figure", "gt", 5)]),
        {"from": "zz_one", "measures": [fn("n", "count")]},
    ],
    "a filter on groups": [
        per_customer(where=year(2025)),
        {"from": "zz_one", "where": [cond("zz_figure", "gt", 5)]},
    ],
    "groups of a list": [OPEN, {"from": "zz_one", "group": ["day"], "measures": [fn("n", "count")]}],
    "groups of a cut list": [
        OPEN | {"order": [{"ref": "total", "desc": True}], "limit": 9},
        {"from": "zz_one", "group": ["day"], "measures": [fn("n", "count")]},
    ],
    "above the average": [
        {"name": "zz_one", "from": "orders", "measures": [fn("zz_figure", "avg", "total")]},
        {"from": "orders", "where": [cond("total", "gt", ref("zz_one.zz_figure"))]},
    ],
    "of the first": [
        per_customer(limit=1, **TOP),
        {"from": "orders", "where": [cond("customer_id", "eq", ref("zz_one.customer_id"))]},
    ],
    "among the top": [
        per_customer(limit=5, **TOP),
        {"from": "customers", "join": [{"table": "zz_one", "kind": "has"}]},
    ],
    "orders of the top": [
        per_customer(limit=5, **TOP),
        {
            "from": "orders",
            "join": [
                {
                    "table": "zz_one",
                    "kind": "has",
                    "on": [{"left": "orders.customer_id", "right": "zz_one.customer_id"}],
                }
            ],
        },
    ],
    "with none": [OPEN, {"from": "customers", "join": [{"table": "zz_one", "kind": "has_no"}]}],
    "one less another": [
        buyers("zz_one", 2024),
        buyers("zz_two", 2025),
        {"from": "zz_one", "combine": [{"op": "except", "step": "zz_two"}]},
    ],
    "two years side by side": [
        per_customer(where=year(2025)),
        per_customer("zz_two", where=year(2024)),
        {
            "from": "zz_one",
            "join": [{"table": "zz_two", "on": SAME_CUSTOMER}],
            "derive": [fn("change", "subtract", "zz_one.zz_figure", "zz_two.zz_figure")],
            "select": ["customers.name", "change"],
        },
    ],
    "a labelled total": [
        {"name": "zz_one", "from": "orders", "where": year(2025), "measures": [SUM | {"label": "Sales"}]},
        {"from": "orders", "derive": [fn("share", "ratio", "total", "zz_one.zz_figure")]},
    ],
}
READINGS = {
    "orders of the top": "Orders · Customers: only those also in sum of total by customer (top 5 by sum of total)",
    "an average of totals": "Average sum of total · From sum of total by customer (day: 2025)",
    "a count of groups": "Number of customers · From sum of total by customer (sum of total: above 5)",
    "a filter on groups": "Sum of total by customer · Day: 2025 · Sum of total: above 5",
    "groups of a list": "Number of orders by day · Status: “open”",
    "groups of a cut list": "Number of orders by day · From orders (status: “open”; top 9 by total)",
    "above the average": "Orders · Total: above overall average total",
    "of the first": (
        "Orders · Customer ID: customer ID (from sum of total by customer; highest sum of total)"
    ),
    "among the top": "Customers · Only those also in sum of total by customer (top 5 by sum of total)",
    "with none": "Customers · With no orders (status: “open”)",
    "one less another": (
        "Customer · Day: 2024 · From orders · Without repeats · Without those in customer (day: 2025; from "
        "orders; without repeats)"
    ),
    "two years side by side": (
        "Change by customer · From sum of total by customer (day: 2025) · Together with sum of total by "
        "customer (day: 2024) · Showing: customer and change · Change = (sum of total (day: 2025) − sum of "
        "total (day: 2024))"
    ),
    "a labelled total": "Orders · Share = total as a share of sales (day: 2025)",
}


def reading(name, locale="en"):
    plan = parse_plan({"steps": [{"name": "zz_last"} | step for step in PLANS[name]]})
    return check(plan, CATALOGUE, today=date(2026, 5, 14), user=User("1", locale=locale)).reading


@pytest.mark.parametrize("name", PLANS)
def test_earlier_steps_are_described(name):
    assert reading(name) == READINGS[name]


@pytest.mark.parametrize("locale", ["de", "fr", "es", "pt", "ar"])
def test_no_language_shows_a_steps_name(locale):
    assert [name for name in PLANS if "zz" in reading(name, locale).casefold()] == []
