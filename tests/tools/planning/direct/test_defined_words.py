"""Arcwell's everyday words, asked with no model and set against plain SQL."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest
import pytest_asyncio

from fidara_core.ir import Arg
from fidara_tools.explore.drill import drill_down
from fidara_tools.planning.describe import describe_all
from fidara_tools.planning.direct import read_question
from tests.support.arcwell import (
    ENGINES,
    execute,
    fidara_on_arcwell,
)

NOW = datetime(2025, 8, 20, 12, tzinfo=UTC)
OVERDUE = "status IN ('open', 'part_paid') AND due_on < '2025-08-20'"
ORDERED = """(SELECT customer_id, MAX(ordered_at) AS last_at FROM orders
    WHERE status <> 'cancelled' GROUP BY customer_id) f"""
LAPSED, NEW = "last_at < '2025-02-22'", "SELECT id FROM customers WHERE created_on >= '2025-05-23'"
LINES = "order_lines l JOIN orders o ON o.id = l.order_id AND o.status <> 'cancelled'"
LOW = "SELECT DISTINCT product_id FROM stock_levels WHERE on_hand < reorder_point"
BEST = f"SELECT SUM(amount_usd) FROM {LINES} GROUP BY o.customer_id ORDER BY 1 DESC LIMIT"
# The question, and SQL for its figures. For a list of records, that is their ids.
CASES = {
    "overdue invoices": f"SELECT id FROM invoices WHERE {OVERDUE}",
    "how many invoices are past due": f"SELECT COUNT(*) FROM invoices WHERE {OVERDUE}",
    "how many invoices are not overdue": f"SELECT COUNT(*) FROM invoices WHERE status <> 'void' AND NOT ({OVERDUE})",
    "overdue amount": f"SELECT SUM(balance_due_usd) FROM invoices WHERE {OVERDUE}",
    "customers with overdue invoices": f"SELECT DISTINCT customer_id FROM invoices WHERE {OVERDUE}",
    "list unpaid invoices": "SELECT id FROM invoices WHERE status <> 'void' AND balance_due > 0",
    "how many open invoices": "SELECT COUNT(*) FROM invoices WHERE status <> 'void' AND balance_due > 0",
    "invoices with status open": "SELECT id FROM invoices WHERE status = 'open'",
    "open orders": "SELECT id FROM orders WHERE shipped_on IS NULL AND status <> 'cancelled'",
    "low stock": LOW,
    "products with low stock": LOW,
    "which products are low on stock": LOW,
    "lapsed customers": f"SELECT customer_id FROM {ORDERED} WHERE {LAPSED}",
    "how many customers are not lapsed": (
        f"SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT customer_id FROM {ORDERED} WHERE {LAPSED})"
    ),
    "new or lapsed customers": f"SELECT customer_id FROM {ORDERED} WHERE {LAPSED} UNION {NEW}",
    "new customers": NEW,
    "how many new customers in 2024": (
        "SELECT COUNT(*) FROM customers WHERE created_on BETWEEN '2024-01-01' AND '2024-12-31'"
    ),
    "new customers by year": "SELECT COUNT(*) FROM customers GROUP BY SUBSTR(CAST(created_on AS CHAR(10)), 1, 4)",
    "revenue from new customers": f"SELECT SUM(amount_usd) FROM {LINES} WHERE o.customer_id IN ({NEW})",
    "revenue from lapsed customers": (
        f"SELECT SUM(amount_usd) FROM {LINES} JOIN {ORDERED} ON f.customer_id = o.customer_id WHERE {LAPSED}"
    ),
    "top 5 customers": f"{BEST} 5",
    "our 3 best customers": f"{BEST} 3",
    "who is our best customer": f"{BEST} 1",
}

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module", params=ENGINES)
async def company(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("words")
    async with fidara_on_arcwell(request.param, folder, NOW, 3000) as (fidara, app, url):

        async def data_of(login):
            return await (await fidara.visit(app.tokens[login])).data()

        yield data_of, url


async def answered(data, question):
    plan = read_question(question, data.catalogue, today=NOW.date())
    assert plan, question
    result = await data.run(plan)
    figures = [place for place, column in enumerate(result.columns) if column.role == "measure"]
    place = figures[0] if figures else [column.name for column in result.columns].index("id")
    return cents((row[place],) for row in result.rows)


def cents(rows):
    return sorted(round(Decimal(str(value)), 2) for (value,) in rows)


@pytest.mark.parametrize(("question", "sql"), CASES.items(), ids=list(CASES))
async def test_an_everyday_word_gives_what_plain_sql_does(company, question, sql):
    data_of, url = company
    expected = cents(execute(url, sql))
    assert any(expected)
    assert await answered(await data_of("admin"), question) == expected


async def test_discount_given_is_in_dollars(company):
    """The reference converts at each line's own rate, so the two may differ by a cent for each line in euros."""
    data_of, url = company
    given = "SUM((quantity * unit_price - amount) * 1.0 * amount_usd / amount)"
    ((total, lines),) = execute(
        url,
        f"SELECT {given}, COUNT(*) FROM {LINES} WHERE discount_percent > 0 AND o.ordered_at >= '2025-01-01'",
    )
    (answer,) = await answered(await data_of("admin"), "discount given this year")
    assert total > 1000 and abs(float(answer) - float(total)) < lines / 100


async def test_a_rep_gets_the_words_within_their_scope(company):
    data_of, url = company
    theirs = "SELECT id FROM customers WHERE sales_rep_id = 5"
    own = f"SELECT id FROM invoices WHERE {OVERDUE} AND customer_id IN ({theirs})"
    assert await answered(await data_of("sam"), "overdue invoices") == cents(execute(url, own)) != []


async def test_what_would_need_a_guess_is_passed_on(company):
    catalogue = (await company[0]("admin")).catalogue
    for question in (
        "new orders",
        "overdue payments",
        "revenue from new customers last year",
        "lapsed customers last year",
        "how many invoices were overdue last year",
        "top 5 invoices",
    ):
        assert read_question(question, catalogue, today=NOW.date()) is None, question


async def test_the_model_is_told_of_filters_and_not_of_hidden_columns(company):
    told = describe_all((await company[0]("admin")).catalogue)
    assert "overdue (past due, late) boolean: The due date has passed" in told
    assert "with a period, test created_on instead" in told
    assert '"top" alone rank by revenue' in told and "discount_usd" not in told


@pytest.mark.parametrize(
    "question", ["customers in New York", "customers in new zealand", "orders for New Horizons"]
)
async def test_a_filters_word_may_begin_a_name(company, question):
    plan = read_question(question, (await company[0]("admin")).catalogue, today=NOW.date())
    (condition,) = plan.conditions()
    assert condition.op == "named" and question.endswith(condition.args[0].value)


@pytest.mark.parametrize("question", ["overdue amount by region", "lapsed customers by segment"])
async def test_a_filtered_figure_drills_down_to_its_records(company, question):
    data = await company[0]("admin")
    result = await data.run(read_question(question, data.catalogue, today=NOW.date()))
    cells = [Arg(value=cell if isinstance(cell, int | str) else str(cell)) for cell in result.rows[0]]
    records = await data.run(drill_down(result.plan, result.columns, cells, data))
    names = [column.name for column in records.columns]
    owed = names.index("balance_due_usd") if "balance_due_usd" in names else None
    assert sum(row[owed] if owed else 1 for row in records.rows) == result.rows[0][1]
    assert records.filters == result.filters != ()
