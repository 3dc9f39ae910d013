"""A name with a schema reads that very table, or is refused."""

import pytest

from fidara_core import NotInCatalogue, PlanError
from fidara_core.ir import read_metric
from fidara_tools.from_sql import plan_from_sql

ONE_ORDER = "WITH orders AS (SELECT 9 AS id)"


@pytest.mark.parametrize("dialect", ["sqlite", "postgres", "mysql", "duckdb"])
@pytest.mark.parametrize(
    "sql",
    [
        "SELECT id FROM archive.orders",
        "SELECT id FROM old.main.orders",
        "SELECT 1 FROM items JOIN archive.orders o ON o.id = order_id",
        "SELECT kind FROM items WHERE order_id IN (SELECT id FROM archive.orders)",
        "SELECT archive.orders.id FROM orders",
        "SELECT archive.orders.* FROM orders",
        "SELECT old.main.orders.id FROM orders",
        "SELECT id FROM orders ORDER BY archive.orders.id",
        f"{ONE_ORDER} SELECT id FROM archive.orders",
    ],
)
def test_another_schemas_table_is_not_taken_for_ours(shop, sql, dialect):
    with pytest.raises(PlanError, match=r"archive\.orders|CATALOG"):
        plan_from_sql(sql, dialect, shop().catalogue)


@pytest.mark.parametrize(
    ("dialect", "sql", "total"),
    [
        ("sqlite", "SELECT SUM(id) FROM main.orders", 6),
        ("postgres", "SELECT SUM(public.orders.id) FROM PUBLIC.orders", 6),
        ("postgres", "SELECT SUM(id) FROM (SELECT public.orders.* FROM orders) o", 6),
        ("postgres", f"{ONE_ORDER} SELECT SUM(id) FROM public.orders", 6),
        ("postgres", f"{ONE_ORDER} SELECT SUM(id) FROM orders", 9),
        ("postgres", "WITH RECURSIVE orders AS (SELECT id FROM public.orders) SELECT SUM(id) FROM orders", 6),
    ],
)
async def test_the_default_schema_may_be_named(shop, dialect, sql, total):
    data = shop()

    assert (await data.run(plan_from_sql(sql, dialect, data.catalogue))).rows == [(total,)]


@pytest.mark.parametrize(
    "sql",
    [
        f"{ONE_ORDER} SELECT public.orders.id FROM orders",
        "SELECT public.orders.units FROM items AS orders",
        "WITH RECURSIVE Orders AS (SELECT 1 AS id UNION SELECT id FROM orders) SELECT id FROM orders",
    ],
)
def test_what_only_bears_a_tables_name_is_not_that_table(shop, sql):
    with pytest.raises(PlanError, match=r"no column `public\.orders|recursive"):
        plan_from_sql(sql, "postgres", shop().catalogue)


def test_a_table_is_in_the_schema_that_the_app_names(shop):
    catalogue = shop({"schema": "archive"}).catalogue

    assert (
        plan_from_sql("SELECT archive.orders.id FROM archive.orders", "postgres", catalogue).steps[0].from_
        == "orders"
    )
    assert read_metric("SUM(archive.orders.total)", None, "orders", catalogue, ()).measures
    with pytest.raises(NotInCatalogue):
        plan_from_sql("SELECT id FROM public.orders", "postgres", catalogue)
