from decimal import Decimal

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import NotInCatalogue, PlanError
from fidara_core.ir import read_metric
from tests.support.reader import plan


@pytest.mark.parametrize(
    ("sql", "where", "expected"),
    [
        ("SUM(amount)", None, 140),
        ("SUM(amount)", "kind <> 'freight'", 90),
        ("SUM(amount)", "orders.status = 'void' OR units = 2", 100),
        ("SUM(units) / COUNT(*)", None, Decimal("1.75")),
        ("COUNT(*) FILTER (WHERE amount > 30)", None, 2),
        ("COUNT(DISTINCT order_id)", None, 2),
        ("SUM(CASE WHEN orders.status = 'paid' THEN 1 ELSE 0 END)", None, 3),
        ("SUM(orders.total)", None, 140),
        ("booked - SUM(amount)", None, 7),
        ("units / 2", None, 7),
        ("SUM(public.items.amount)", "units IN (2, 3) AND units = ANY(ARRAY[1, 2])", 60),
        ("SUM(amount)", "substr(kind, -5) <> 'eight'", 90),
        ("SUM(IFNULL(units, 0))", "strftime('%Y-%m', orders.placed) = '2025-05'", 4),
        ("MAX(DATEDIFF('2025-05-12', orders.placed))", "to_char(orders.placed, 'Mon') = 'May'", 2),
    ],
)
async def test_a_metric_gives_its_figure(shop, sql, where, expected):
    metrics = {
        "figure": {"table": "items", "sql": sql, "where": where},
        "booked": {"table": "orders", "sql": "SUM(total)"},
        "units": {"table": "items", "sql": "SUM(units) * 2"},
    }
    data = shop(overlay=load_overlay([{"metrics": metrics}]))

    result = await data.run(plan({"from": "items", "measures": [{"name": "figure", "metric": "figure"}]}))

    assert result.rows == [(expected,)]


@pytest.mark.parametrize(
    ("sql", "where", "error", "reason"),
    [
        ("SUM(cost)", None, NotInCatalogue, "no column `cost`"),
        ("SUM(total)", "shops.open", NotInCatalogue, "no table `shops`"),
        ("SUM(archive.orders.total)", None, NotInCatalogue, "no table `archive.orders`"),
        ("SUM(total)", "archive.orders.id > 1", NotInCatalogue, "no table `archive.orders`"),
        ("SUM(old.public.orders.total)", None, PlanError, "CATALOG"),
        ("total", None, PlanError, "outside any aggregate"),
        ("1 + 1", None, PlanError, "has no aggregate"),
        ("SUM(items.amount)", None, PlanError, "no single chain of keys"),
        ("SUM(total)", "SUM(total) > 1", PlanError, "tests rows"),
        ("SUM(total) / (SELECT 1)", None, PlanError, "subquery"),
        ("SUM(total); DROP TABLE orders", None, PlanError, "Only one statement"),
        ("SUM(total", None, PlanError, "cannot be read"),
    ],
)
def test_says_what_is_wrong_with_a_metric(shop, sql, where, error, reason):
    with pytest.raises(error, match=reason):
        read_metric(sql, where, "orders", shop().catalogue, set())
