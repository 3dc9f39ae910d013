import pytest

from fidara_core.errors import NotInCatalogue, PlanError
from fidara_tools.from_sql import plan_from_sql

DOUBLING = ", ".join(f"a{n} + a{n} AS a{n + 1}" for n in range(40))
REFUSED = [
    ("", "Only a SELECT"),
    ("DELETE FROM orders", "Only a SELECT"),
    ("PRAGMA table_info(orders)", "Only a SELECT"),
    ("WITH gone AS (DELETE FROM orders RETURNING id) SELECT * FROM gone", "Only a SELECT"),
    ("WITH kept AS (SELECT 1) UPDATE orders SET total = 0", "Only a SELECT"),
    ("SELECT 1; DROP TABLE orders", "Only one statement"),
    ("SELECT * INTO copy FROM orders", "INTO"),
    ("SELECT * FROM orders FOR UPDATE", "LOCKS"),
    ("SELECT * FROM orders TABLESAMPLE SYSTEM (10)", "SAMPLE"),
    ("SELECT id FROM orders WHERE", "cannot be read at line 1"),
    ("SELECT 'open", "left open"),
    ("SELECT *", "names no column"),
    ("SELECT id FROM orders WHERE id = $1", "cannot express"),
    ("SELECT pg_sleep(9)", "the function pg_sleep"),
    ("SELECT random() FROM orders", "the function random"),
    ("SELECT * FROM generate_series(1, 3)", "table function"),
    ("WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n) SELECT * FROM n", "recursive"),
    ("SELECT id FROM orders WHERE status ~ 'x'", "cannot express"),
    ("SELECT abs(1, 2)", "abs with 2 arguments"),
    ("SELECT sum() FROM orders", "sum of 0 values"),
    ("SELECT status, COUNT(*) FROM orders", "several values in one group"),
    ("SELECT id FROM orders WHERE SUM(total) > 1", "cannot stand in WHERE"),
    ("SELECT SUM(MAX(total)) FROM orders", "cannot hold another"),
    ("SELECT id FROM orders a JOIN orders b ON a.id = b.id", "ambiguous"),
    ("SELECT 1 FROM orders, orders", "two tables"),
    ("SELECT id FROM orders ORDER BY 2", "no column 2"),
    ("SELECT id, total FROM orders UNION SELECT 1", "same number of columns"),
    ("SELECT id FROM orders WHERE id IN (SELECT order_id, units FROM items)", "cannot be compared"),
    ("SELECT SUM(total) OVER (ORDER BY id RANGE 2 PRECEDING) FROM orders", "only ROWS"),
    ("SELECT COUNT(DISTINCT id) OVER () FROM orders", "as a window function"),
    ("SELECT id FROM orders ORDER BY id FETCH FIRST 1 ROW WITH TIES", "WITH TIES"),
    ("SELECT STRING_AGG(status, ',' ORDER BY id) FROM orders", "its own values"),
    ("SELECT DATE '2024-02-30'", "is not a date"),
    ("SELECT " + "1, " * 7000 + "1", "longer than 20,000 characters"),
    ("SELECT " + "(" * 26 + "1" + ")" * 26, "more than 25 deep"),
    ("SELECT " + "NOT " * 3000 + "TRUE", "cannot be read|nested too deeply"),
    ("SELECT " + "id + " * 3000 + "1 FROM orders", "nested too deeply"),
    (f"SELECT id AS a0, {DOUBLING} FROM orders", "more than 5,000 parts"),
    (
        "SELECT " + "NULLIF(" * 20 + "id > 1" + ", total > 1) > 0" * 20 + " FROM orders",
        "more than 5,000 parts",
    ),
    ("SELECT * FROM (VALUES (1)" + "".join(f", ({n})" for n in range(500)) + ") v", "steps"),
]


@pytest.mark.parametrize(("sql", "reason"), REFUSED, ids=[sql[:50] for sql, _ in REFUSED])
def test_says_why_it_cannot_make_a_plan(shop, sql, reason):
    with pytest.raises(PlanError, match=reason):
        plan_from_sql(sql, "postgres", shop().catalogue)


def test_lists_the_dialects(shop):
    with pytest.raises(PlanError, match="sqlite, postgres"):
        plan_from_sql("SELECT 1", "oracle", shop().catalogue)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT totl FROM orders", "no column `totl`. The nearest: total"),
        ("SELECT * FROM ordrs", "no table `ordrs`. The nearest: orders"),
        ("SELECT * FROM sqlite_master", "no table"),
        ("SELECT id FROM orders WHERE \"staus\" <> 'void'", "no column `staus`"),
        ('SELECT SUM("totl") FROM orders', "no column `totl`"),
    ],
)
def test_names_what_the_catalogue_lacks(shop, sql, reason):
    with pytest.raises(NotInCatalogue, match=reason):
        plan_from_sql(sql, "sqlite", shop().catalogue)


def test_a_denied_column_looks_like_one_that_does_not_exist(shop):
    with pytest.raises(NotInCatalogue) as denied:
        plan_from_sql("SELECT total FROM orders", "sqlite", shop({"denied_columns": ["total"]}).catalogue)

    assert str(denied.value) == "There is no column `total`."
