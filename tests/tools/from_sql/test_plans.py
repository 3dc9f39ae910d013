"""Where a plan differs from its SQL on purpose, and what it keeps beyond the rows."""

import subprocess
import sys
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from fidara_core.ir import parse_plan
from fidara_tools.from_sql import plan_from_sql

JOINED = "FROM orders o JOIN items i ON i.order_id = o.id"


async def run(data, sql, dialect="sqlite"):
    """Through JSON, as a plan is stored and sent."""
    return await data.run(parse_plan(plan_from_sql(sql, dialect, data.catalogue).to_json()))


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (f"SELECT SUM(o.total) {JOINED}", 140),
        (f"SELECT AVG(o.total) {JOINED}", 70),
        (f"SELECT SUM(o.total * 2) {JOINED}", 280),
        (f"SELECT SUM(CASE WHEN i.kind = 'goods' THEN o.total ELSE 0 END) {JOINED}", 100),
        (f"SELECT SUM(CASE WHEN i.kind = 'none' THEN o.total ELSE 0 END) {JOINED}", 0),
        (f"SELECT SUM(total) FROM (SELECT o.total {JOINED})", 140),
        ("SELECT SUM(total) FROM orders, items WHERE order_id = id", 140),
    ],
)
async def test_an_amount_that_a_join_repeats_counts_once(shop, sql, expected):
    assert (await run(shop(), sql)).rows == [(expected,)]


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (f"SELECT COUNT(o.total) {JOINED}", 4),
        (f"SELECT SUM(CASE WHEN o.status = 'paid' THEN 1 ELSE 0 END) {JOINED}", 3),
        (f"SELECT SUM(o.total > 50) {JOINED}", 3),
        (f"SELECT SUM(o.total * i.units) {JOINED}", 520),
        (f"WITH listed AS (SELECT o.total {JOINED}) SELECT AVG(total) FROM listed", 85),
    ],
)
async def test_what_counts_rows_counts_the_joined_ones(shop, sql, expected):
    assert (await run(shop(), sql)).rows == [(expected,)]


@pytest.mark.parametrize(
    ("dialect", "since"),
    [
        ("sqlite", "date('now', '-7 days')"),
        ("postgres", "now() - interval '7 days'"),
        ("mysql", "DATE_SUB(CURDATE(), INTERVAL 1 WEEK)"),
        ("duckdb", "current_date - 7"),
    ],
)
async def test_the_clock_is_read_on_each_run(shop, dialect, since):
    sql = f"SELECT MIN(placed) FROM orders WHERE placed >= {since}"

    assert (await run(shop(), sql, dialect)).rows == [(date(2025, 5, 10),)]
    assert (await run(shop(now=datetime(2025, 3, 2, tzinfo=UTC)), sql, dialect)).rows == [(date(2025, 3, 1),)]


async def test_columns_keep_their_names(shop):
    sql = 'SELECT status AS state, SUM(total) AS total, COUNT(*) AS "Orders (all)", MAX(id) FROM orders GROUP BY 1'

    columns = (await run(shop(), sql)).columns

    assert [(c.name, c.role) for c in columns] == [
        ("state", "dimension"),
        ("total", "measure"),
        ("Orders_all", "measure"),
        ("max_id", "measure"),
    ]
    assert columns[2].label == "Orders (all)"


async def test_a_name_may_hold_spaces_and_dots(shop):
    sql = 'SELECT "ship to.CITY", COUNT(*) FROM (SELECT * FROM ORDERS) GROUP BY 1 ORDER BY 2'

    assert (await run(shop(), sql)).rows == [(None, 1), ("Oslo", 2)]


async def test_a_long_decimal_stays_exact(shop):
    result = await run(shop(), "SELECT total + 1234567890123456.78 FROM orders WHERE id = 3")

    assert result.rows == [(Decimal("1234567890123463.78"),)]


async def test_a_query_named_like_a_table_is_still_scoped(shop):
    data = shop({"record_scope": [{"column": "status", "op": "eq", "value": "void"}]})

    result = await run(data, "WITH orders AS (SELECT * FROM orders) SELECT (SELECT SUM(total) FROM orders)")

    assert result.rows == [(40,)]


async def test_a_subquery_sees_outer_rows_whose_default_is_lifted(shop):
    default = {"column": "status", "op": "neq", "value": "void", "kind": "optional"}
    sql = "SELECT id, (SELECT COUNT(*) FROM items WHERE amount < o.total) FROM orders o WHERE status = 'void'"

    assert (await run(shop({"semantic_filters": [default]}), sql)).rows == [(2, 2)]


async def test_a_subquery_with_several_values_gives_none_where_sql_would_fail(shop):
    result = await run(
        shop(), "SELECT (SELECT total FROM orders), (SELECT kind FROM items WHERE amount = 60)", "postgres"
    )

    assert result.rows == [(None, "goods")]


async def test_sql_as_an_editor_saves_it(shop):
    result = await run(shop(), "\ufeff-- Totals\r\nSELECT COUNT(*) /* all */\r\nFROM orders;\r\n-- End\r\n")

    assert result.rows == [(3,)]


def test_the_parser_loads_only_when_it_is_needed():
    code = "import sys, fidara_tools.from_sql; sys.exit('sqlglot' in sys.modules)"

    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
