"""A customer of the demo company who bought in March 2025, but not in March 2026."""

from datetime import UTC, date, datetime
from decimal import Decimal
from functools import cache

from fidara_core.turn.components import pick_component
from fidara_sandbox.arcwell.loading import DEFAULT_LINES, generate
from fidara_sandbox.arcwell.schema import metadata
from tests.support.databases import Sample
from tests.support.shop import cond, fn, shown


@cache
def summits_orders():
    rows = generate(date(2027, 1, 1), DEFAULT_LINES)

    def records(table):
        return [dict(zip(metadata.tables[table].columns.keys(), row, strict=True)) for row in rows[table]]

    [summit] = (
        c for c in records("customers") if (c["name"], c["city"]) == ("Summit Fabrication", "Pittsburgh")
    )
    orders = (o for o in records("orders") if o["customer_id"] == summit["id"] and o["status"] != "cancelled")
    return [(order["ordered_at"], Decimal(order["total_usd"]) / 100) for order in orders]


async def test_the_year_before_keeps_its_march(load):
    orders = Sample("orders", {"at": "datetime", "total": "decimal"}, summits_orders())
    before = fn("before", "previous", "revenue", along="month", against="last_year")
    result = await load([orders], now=datetime(2027, 1, 1, 12, tzinfo=UTC))(
        {
            "from": "orders",
            "derive": [fn("month", "start_of_month", "at"), before],
            "where": [cond("at", "in_period", period={"unit": "year", "offset": -1})],
            "group": ["month"],
            "measures": [fn("revenue", "sum", "total")],
        }
    )
    assert len(result.rows) == 12
    assert shown(result)[2][:2] == ("2026-03-01", "0.00")
    assert pick_component(result).totals["before"] == "20559.81"
