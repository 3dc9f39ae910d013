from datetime import UTC, datetime

import pytest

from tests.support.arcwell import ENGINES, execute, fidara_on_arcwell

RATE = """SELECT SUM(amount_usd - cost_usd) / SUM(amount_usd) FROM order_lines JOIN orders ON orders.id = order_id
    WHERE status <> 'cancelled' AND ordered_at >= '{0}-01-01' AND ordered_at < '{1}-01-01'"""


@pytest.mark.parametrize("engine", ENGINES)
async def test_both_planted_causes_come_out_on_top(engine, tmp_path):
    now = datetime(2025, 6, 11, 12, tzinfo=UTC)
    async with fidara_on_arcwell(engine, tmp_path, now, 8000) as (fidara, app, url):
        answer = await fidara.chat(
            await fidara.visit(app.tokens["admin"]), "why did margin rate fall last year"
        )
        rates = [execute(url, RATE.format(year, year + 1))[0][0] for year in (2023, 2024)]
    rows = answer.parts[0].rows
    assert [row[0] for row in rows[1:3]] == ["Supplier: Keystone Castings", "Region: South"]
    assert [float(row[2]) for row in (rows[0], rows[-1])] == [round(float(rate), 4) for rate in rates]
