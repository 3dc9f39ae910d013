"""Everyday wording, asked through whole turns with no model and set against plain SQL."""

from datetime import UTC, datetime
from decimal import Decimal

import pytest
import pytest_asyncio

from tests.support.arcwell import execute, fidara_on_arcwell

NOW = datetime(2025, 8, 20, 12, tzinfo=UTC)
ORDERS = "orders o JOIN customers c ON c.id = o.customer_id AND o.status <> 'cancelled'"
LINES = f"{ORDERS} JOIN order_lines l ON l.order_id = o.id"
REVENUE = f"SELECT SUM(l.amount_usd) FROM {LINES} WHERE"
OWED = "SELECT SUM(balance_due_usd) FROM invoices WHERE status <> 'void' GROUP BY customer_id"
IN_2024, JULY, JUNE = (f"o.ordered_at LIKE '{start}%'" for start in ("2024", "2025-07", "2025-06"))
WELDER = "l.product_id = (SELECT id FROM products WHERE name = 'MIG Welder 180A')"
# Who asks, the question, a column of the answer, and SQL for that column.
PAID = "SELECT SUM(p.amount_usd) FROM payments p JOIN invoices i ON i.id = p.invoice_id WHERE"
NOT_DUE = "FROM invoices WHERE status IN ('open', 'part_paid') AND due_on >= '2025-08-20'"
CASES = [
    ("admin", "receivables not yet due", 0, f"SELECT SUM(balance_due_usd) {NOT_DUE}"),
    ("admin", "how many invoices are not due", 0, f"SELECT COUNT(*) {NOT_DUE}"),
    ("sam", "Hi, can you tell me how much I sold in July?", 0, f"{REVENUE} c.sales_rep_id = 5 AND {JULY}"),
    (
        "admin",
        "how many invoices were paid late",
        0,
        """SELECT COUNT(*) FROM invoices i WHERE status = 'paid'
        AND EXISTS (SELECT 1 FROM payments WHERE invoice_id = i.id AND paid_on > i.due_on)""",
    ),
    (
        "admin",
        "average invoice in 2024",
        0,
        "SELECT AVG(amount_usd) FROM invoices WHERE status <> 'void' AND posted_on LIKE '2024%'",
    ),
    ("admin", "total of void invoices", 0, "SELECT SUM(amount_usd) FROM invoices WHERE status = 'void'"),
    ("admin", "Q4 revenue for 2023", 0, f"{REVENUE} o.ordered_at BETWEEN '2023-10-01' AND '2024-01-01'"),
    (
        "admin",
        "revenue between March and May",
        0,
        f"{REVENUE} o.ordered_at BETWEEN '2025-03-01' AND '2025-06-01'",
    ),
    ("admin", "revenue per order in 2024", 0, f"SELECT AVG(o.total_usd) FROM {ORDERS} WHERE {IN_2024}"),
    (
        "admin",
        "average orders per customer",
        0,
        f"SELECT COUNT(*) * 1.0 / COUNT(DISTINCT c.id) FROM {ORDERS}",
    ),
    (
        "admin",
        "customers over 20k in 2024",
        "revenue",
        f"{REVENUE} {IN_2024} GROUP BY c.id HAVING SUM(l.amount_usd) > 20000",
    ),
    ("admin", "who was hired in 2021", "id", "SELECT id FROM employees WHERE hired_on LIKE '2021%'"),
    ("admin", "accounts on net 45", "id", "SELECT id FROM customers WHERE payment_terms_days = 45"),
    ("admin", "segment split of 2024 revenue", "revenue", f"{REVENUE} {IN_2024} GROUP BY c.segment"),
    ("admin", "payments received on 2024 invoices", 0, f"{PAID} i.posted_on LIKE '2024%'"),
    (
        "admin",
        "how many orders in 2024 were cancelled",
        0,
        f"SELECT COUNT(*) FROM orders o WHERE status = 'cancelled' AND {IN_2024}",
    ),
    (
        "admin",
        "how many orders went out in June",
        0,
        "SELECT COUNT(*) FROM orders WHERE shipped_on LIKE '2025-06%'",
    ),
    (
        "admin",
        "top 3 accts by rev 2024",
        "revenue",
        f"{REVENUE} {IN_2024} GROUP BY c.id ORDER BY 1 DESC LIMIT 3",
    ),
    ("admin", "where did we land on revenue for 2024?", 0, f"{REVENUE} {IN_2024}"),
    ("admin", "graces revenue in 2024", 0, f"{REVENUE} c.sales_rep_id = 6 AND {IN_2024}"),
    (
        "marcus",
        "how did my reps do in July",
        "revenue",
        f"{REVENUE} c.sales_rep_id IN (5, 6, 7, 8) AND {JULY} GROUP BY c.sales_rep_id",
    ),
    (
        "marcus",
        "my budget for this month",
        0,
        "SELECT SUM(amount_usd) FROM budgets WHERE month = '2025-08-01' AND region_id IN (1, 2)",
    ),
    (
        "admin",
        "how many checks did we receive in 2024 and for how much",
        1,
        f"{PAID} p.method = 'check' AND p.paid_on LIKE '2024%'",
    ),
    ("admin", "customers on 60 day terms", "id", "SELECT id FROM customers WHERE payment_terms_days = 60"),
    (
        "admin",
        "sales june 2 to june 6",
        0,
        f"{REVENUE} o.ordered_at >= '2025-06-02' AND o.ordered_at < '2025-06-07'",
    ),
    (
        "admin",
        "how much is more than 30 days overdue",
        0,
        "SELECT SUM(balance_due_usd) FROM invoices WHERE status <> 'void' AND due_on < '2025-07-21'",
    ),
    (
        "admin",
        "I have a call with Cascade Hydraulics on Monday. What did they buy in 2024 in total?",
        0,
        f"{REVENUE} c.id = 8 AND {IN_2024}",
    ),
    ("sam", "how much did I sell in 2024", "revenue", f"{REVENUE} c.sales_rep_id = 5 AND {IN_2024}"),
    (
        "marcus",
        "my team's sales last month",
        "revenue",
        f"{REVENUE} c.sales_rep_id IN (5, 6, 7, 8) AND {JULY}",
    ),
    ("admin", "who reports to Priya", "id", "SELECT id FROM employees WHERE manager_id = 3"),
    ("admin", "how many reps do we have", 0, "SELECT COUNT(*) FROM employees WHERE title = 'Sales Rep'"),
    (
        "sam",
        "which of my customers haven't ordered in the last 3 months",
        "id",
        f"""SELECT id FROM customers WHERE sales_rep_id = 5
        AND id NOT IN (SELECT c.id FROM {ORDERS} WHERE o.ordered_at >= '2025-05-21')""",
    ),
    (
        "admin",
        "how many customers have fewer than 2 orders",
        0,
        f"SELECT COUNT(*) FROM customers WHERE id NOT IN (SELECT c.id FROM {ORDERS} GROUP BY 1 HAVING COUNT(*) > 1)",
    ),
    (
        "admin",
        "how many credit notes were issued in 2024",
        0,
        "SELECT COUNT(*) FROM credit_notes WHERE posted_on LIKE '2024%'",
    ),
    ("admin", "revenue so far this year", "revenue", f"{REVENUE} o.ordered_at >= '2025-01-01'"),
    (
        "sam",
        "which of my customers ordered last month",
        "id",
        f"SELECT DISTINCT c.id FROM {ORDERS} WHERE c.sales_rep_id = 5 AND {JULY}",
    ),
    (
        "sam",
        "top 3 products I sold in 2024 by revenue",
        "revenue",
        f"{REVENUE} c.sales_rep_id = 5 AND {IN_2024} GROUP BY l.product_id ORDER BY 1 DESC LIMIT 3",
    ),
    (
        "admin",
        "how much is overdue today",
        0,
        "SELECT SUM(balance_due_usd) FROM invoices WHERE status <> 'void' AND due_on < '2025-08-20'",
    ),
    (
        "admin",
        "invoices due next week",
        "id",
        """SELECT id FROM invoices WHERE status IN ('open', 'part_paid')
        AND due_on BETWEEN '2025-08-25' AND '2025-08-31'""",
    ),
    ("admin", "how many paid invoices", 0, "SELECT COUNT(*) FROM invoices WHERE status = 'paid'"),
    (
        "admin",
        "customers who ordered last year but have not ordered this year",
        "id",
        f"""SELECT DISTINCT c.id FROM {ORDERS} WHERE {IN_2024}
        AND c.id NOT IN (SELECT c.id FROM {ORDERS} WHERE o.ordered_at LIKE '2025%')""",
    ),
    (
        "admin",
        "how many customers ordered in both 2023 and 2024",
        0,
        f"""SELECT COUNT(DISTINCT c.id) FROM {ORDERS} WHERE {IN_2024}
        AND c.id IN (SELECT c.id FROM {ORDERS} WHERE o.ordered_at LIKE '2023%')""",
    ),
    (
        "admin",
        "stock value at year end",
        "stock_value",
        "SELECT SUM(value_usd) FROM stock_snapshots WHERE month_end = '2024-12-31'",
    ),
    (
        "admin",
        "anyone more than 60 days past due?",
        "id",
        """SELECT DISTINCT customer_id FROM invoices
        WHERE status <> 'void' AND balance_due > 0 AND due_on < date('2025-08-20', '-60 days')""",
    ),
    ("admin", "2024 numbers for the web channel", "revenue", f"{REVENUE} o.channel = 'web' AND {IN_2024}"),
    (
        "admin",
        "what percent of orders were cancelled in 2024",
        0,
        f"SELECT COUNT(*) FROM orders o WHERE {IN_2024}",
    ),
    (
        "admin",
        "what percent of orders were cancelled in 2024, by value",
        0,
        f"SELECT SUM(total_usd) FROM orders o WHERE {IN_2024}",
    ),
    (
        "marcus",
        "which region had the lowest revenue in 2024",
        "figure",
        f"{REVENUE} c.region_id IN (1, 2) AND {IN_2024} GROUP BY c.region_id ORDER BY 1 LIMIT 1",
    ),
    (
        "admin",
        "revenue from 3 to 10 July 2025",
        0,
        f"{REVENUE} o.ordered_at >= '2025-07-03' AND o.ordered_at < '2025-07-11'",
    ),
    ("admin", "revenue since August 4", 0, f"{REVENUE} o.ordered_at >= '2025-08-04'"),
    ("admin", "revenue since September 4", 0, f"{REVENUE} o.ordered_at >= '2024-09-04'"),
    ("admin", "how much did revenue grow from 2023 to 2024", 0, f"{REVENUE} {IN_2024}"),
    (
        "admin",
        "credit notes total by reason in 2024",
        1,
        "SELECT SUM(amount_usd) FROM credit_notes WHERE posted_on LIKE '2024%' GROUP BY reason",
    ),
    (
        "admin",
        "cheapest angle grinder",
        "list_price",
        "SELECT MIN(list_price) FROM products WHERE name LIKE '%Angle Grinder%'",
    ),
    (
        "admin",
        "3 highest revenue products we sold in 2024",
        "revenue",
        f"{REVENUE} {IN_2024} GROUP BY l.product_id ORDER BY 1 DESC LIMIT 3",
    ),
    ("admin", "who owes us the most", "receivables", f"{OWED} ORDER BY 1 DESC LIMIT 1"),
    (
        "admin",
        "customers who owe more than 2,000",
        "receivables",
        f"{OWED} HAVING SUM(balance_due_usd) > 2000",
    ),
    ("admin", "sales last month vs the month before", "revenue", f"{REVENUE} {JULY}"),
    ("admin", "June vs July sales", "previous", f"{REVENUE} {JUNE}"),
    (
        "admin",
        "revenue last month vs same month last year",
        "previous",
        f"{REVENUE} o.ordered_at LIKE '2024-07%'",
    ),
    ("admin", "west vs east", "revenue", f"{REVENUE} c.region_id IN (1, 5) GROUP BY c.region_id"),
    ("admin", "revenue for Sam Rivera", "revenue", f"{REVENUE} c.sales_rep_id = 5"),
    ("admin", "sales in Germany", "revenue", f"{REVENUE} c.country = 'Germany'"),
    ("admin", "how much has o'brien & sons spent", "revenue", f"{REVENUE} c.id = 9"),
    (
        "admin",
        "how many MIG Welder 180A did we sell",
        0,
        f"SELECT SUM(l.quantity) FROM {LINES} WHERE {WELDER}",
    ),
    ("admin", "who bought MIG Welder 180A", "id", f"SELECT DISTINCT c.id FROM {LINES} WHERE {WELDER}"),
    (
        "admin",
        "orders shipped from Reno last month",
        "id",
        f"SELECT o.id FROM {ORDERS} WHERE o.warehouse_id = 1 AND o.shipped_on LIKE '2025-07%'",
    ),
    (
        "admin",
        "budget vs actual last month",
        "variance",
        f"SELECT ({REVENUE} {JULY}) - SUM(amount_usd) FROM budgets WHERE month = '2025-07-01'",
    ),
    (
        "admin",
        "revenue and cash collected last month",
        "collected",
        "SELECT SUM(amount_usd) FROM payments WHERE paid_on LIKE '2025-07%'",
    ),
    (
        "admin",
        "what percentage of orders were cancelled",
        "share",
        "SELECT AVG(status = 'cancelled') FROM orders",
    ),
    ("admin", "average monthly revenue in 2024", 0, f"SELECT ({REVENUE} {IN_2024}) / 12"),
    (
        "admin",
        "best customer in each region",
        "revenue",
        f"SELECT MAX(s) FROM (SELECT SUM(l.amount_usd) s, c.region_id r FROM {LINES} GROUP BY c.id) GROUP BY r",
    ),
]

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def company(tmp_path_factory):
    async with fidara_on_arcwell("sqlite", tmp_path_factory.mktemp("everyday"), NOW, 3000) as (
        fidara,
        app,
        url,
    ):

        async def ask(login, question, **more):
            return await fidara.chat(await fidara.visit(app.tokens[login]), question, **more)

        yield ask, url


def figures(cells):
    return sorted(round(Decimal(str(cell)), 2) for cell in cells)


@pytest.mark.parametrize(("login", "question", "column", "sql"), CASES, ids=[case[1] for case in CASES])
async def test_an_everyday_question_gives_what_plain_sql_does(company, login, question, column, sql):
    ask, url = company
    answer = await ask(login, question)
    assert answer.status == "success" and answer.complete, answer.text
    place = column if isinstance(column, int) else [each.name for each in answer.columns].index(column)
    expected = figures(cell for (cell,) in execute(url, sql))
    assert figures(row[place] for row in answer.rows) == expected and any(expected)


@pytest.mark.parametrize(
    "question",
    [
        "how much did we spend last year",
        "how much do we owe",
        "how much does Sam make",
        "how much discount did we give",
        "low stock in Reno",
        "orders by phone",
        "pioneer orders by machine",
        "average order value for MIG Welder 180A",
        "revenue last quarter vs the month before",
        "average monthly revenue",
        "revenue by shipper",
        "best price",
        "total",
        "number of orders in 2024 and revenue",
        "cancelled orders and number of orders by region",
        "revenue 2024 with cancelled orders",
        "revenue including cancelled orders 2024",
        "invoices more than 90 days overdue total",
        "compared with last year",
        "revenue at the end of March",
        "gross profit on that",
        "how many orders do we have there",
        "and Cascade Hydraulics",
        "which customers haven't paid",
        "cash collected on invoices from 2024",
        "average stock value in 2024",
        "highest stock value in 2024",
        "customers who ordered again",
        "which customers ordered in every quarter of 2024",
        "who buys flap discs, top 5 by qty",
        "revenue to March",
        "current revenue",
        "top 5 credit limits",
        "invoices 90+ days overdue in dollars",
        "Cascade Hydraulics balance due",
        "email addresses of the suppliers",
        "what is revenue currently",
        "gear sales in 2024",
        "money orders",
        "invoices with balance",
        "customers who paid in full in June",
        "how much was due in June",
        "revenue, cost and gross profit for each year",
        "and on gross profit?",
        "running revenue",
        "I am only looking at web orders. What was revenue in 2024?",
        "I am writing about 2024. What is revenue by region?",
        "I am meeting Cascade Hydraulics. What was revenue in 2024?",
    ],
)
async def test_what_would_need_a_guess_gets_no_figure(company, question):
    answer = await company[0]("admin", question)
    assert answer.status == "unsure" and not answer.rows


async def test_a_slip_is_corrected_aloud(company):
    ask, _ = company
    slipped, meant = await ask("admin", "reveune by regoin"), await ask("admin", "revenue by region")
    assert slipped.rows == meant.rows != []
    assert "“reveune” as “revenue”" in slipped.text and "“regoin” as “region”" in slipped.text


async def test_a_name_alone_gives_a_card(company):
    ask, url = company
    record, key_figures, *lists = (await ask("admin", "show me Cascade Hydraulics")).parts
    assert record.rows[0][:2] == [8, "Cascade Hydraulics"]
    assert figures(key_figures.rows[0][:1]) == figures(execute(url, f"{REVENUE} c.id = 8")[0])
    assert len(lists) == 2 and all(0 < each.row_count <= 5 for each in lists)


async def test_a_name_is_looked_for_only_within_the_users_scope(company):
    ask, _ = company
    hidden, absent = (
        await ask("sam", "show me Lone Star Pipeline"),
        await ask("sam", "show me Lone Wolf Pipeline"),
    )
    assert not (hidden.rows or hidden.parts or hidden.ask)
    assert hidden.text.replace("Star", "Wolf") == absent.text


async def test_a_word_with_two_senses_is_asked_about(company):
    ask, url = company
    asked = await ask("admin", "best selling product")
    assert [option.label for option in asked.ask.options] == ["Revenue", "Units sold"]
    answer = await ask("admin", None, choice=asked.ask.options[1].id, conversation_id=asked.conversation_id)
    assert answer.rows[0][1] == max(execute(url, f"SELECT SUM(quantity) FROM {LINES} GROUP BY product_id"))[0]


async def follow(ask, *messages):
    answer = await ask("admin", messages[0])
    for message in messages[1:]:
        answer = await ask("admin", message, conversation_id=answer.conversation_id)
    return answer


OVERDUE = "FROM invoices WHERE status <> 'void' AND balance_due > 0 AND due_on < '2025-08-20'"
TOP_OF_2023 = f"""SELECT c.id FROM {LINES} WHERE o.ordered_at LIKE '2023%'
    GROUP BY 1 ORDER BY SUM(l.amount_usd) DESC LIMIT 3"""
MARGIN = "SUM(l.amount_usd - l.cost_usd)"
BY_YEAR = "SUM(l.amount_usd * ((o.ordered_at LIKE '2024%') - (o.ordered_at LIKE '2023%')))"


@pytest.mark.parametrize(
    ("messages", "column", "sql"),
    [
        (
            ("overdue balance by rep", "show me Sam's overdue invoices"),
            "id",
            f"SELECT id {OVERDUE} AND customer_id IN (SELECT id FROM customers WHERE sales_rep_id = 5)",
        ),
        (
            ("how many customers in each country", "list the German ones"),
            "id",
            "SELECT id FROM customers WHERE country = 'Germany'",
        ),
        (
            ("headcount", "who joined before 2022"),
            "id",
            "SELECT id FROM employees WHERE hired_on < '2022-01-01'",
        ),
        (
            ("revenue by channel in 2024", "in units"),
            1,
            f"SELECT SUM(quantity) FROM {LINES} WHERE {IN_2024} GROUP BY o.channel",
        ),
        (
            ("revenue in 2024", "only Marcus's team"),
            0,
            f"{REVENUE} c.sales_rep_id IN (5, 6, 7, 8) AND {IN_2024}",
        ),
        (
            ("how many void invoices in 2024", "total value"),
            0,
            "SELECT SUM(amount_usd) FROM invoices WHERE status = 'void' AND posted_on LIKE '2024%'",
        ),
        (
            ("part paid invoices in the South", "how much is still owed on them altogether"),
            0,
            """SELECT SUM(balance_due_usd) FROM invoices WHERE status = 'part_paid'
            AND customer_id IN (SELECT id FROM customers WHERE region_id = 4)""",
        ),
        (
            ("total invoiced in June", "how much of that is still outstanding"),
            0,
            "SELECT SUM(balance_due_usd) FROM invoices WHERE status <> 'void' AND posted_on LIKE '2025-06%'",
        ),
        (
            ("revenue in 2024", "by qtr"),
            1,
            f"{REVENUE} {IN_2024} GROUP BY (strftime('%m', o.ordered_at) + 2) / 3",
        ),
        (
            ("how many resellers", "list them with their rep"),
            "id",
            "SELECT id FROM customers WHERE segment = 'reseller'",
        ),
        (("invoiced in June", "how much of that was collected?"), 0, f"{PAID} i.posted_on LIKE '2025-06%'"),
        (
            ("top 3 customers by revenue in 2023", "and their revenue in 2024?"),
            "revenue",
            f"{REVENUE} {IN_2024} AND c.id IN ({TOP_OF_2023}) GROUP BY c.id",
        ),
        (
            ("top 3 customers by revenue in 2023", "how much did they pay"),
            0,
            f"{PAID} p.paid_on LIKE '2023%' AND i.customer_id IN ({TOP_OF_2023})",
        ),
        (
            ("top 3 customers by revenue in 2024", "what percentage of total revenue do they make up?"),
            "share",
            f"""SELECT SUM(l.amount_usd) / ({REVENUE} {IN_2024}) FROM {LINES} WHERE {IN_2024}
            GROUP BY c.id ORDER BY 1 DESC LIMIT 3""",
        ),
        (
            ("margin by region in 2024", "as a percentage of total"),
            "share",
            f"SELECT {MARGIN} / SUM({MARGIN}) OVER () FROM {LINES} WHERE {IN_2024} GROUP BY c.region_id",
        ),
        (("revenue in 2024", "vs last year"), "previous", f"{REVENUE} o.ordered_at LIKE '2023%'"),
        (
            ("total receivables", "more than 30 days"),
            0,
            f"SELECT SUM(balance_due_usd) {OVERDUE} AND due_on < '2025-07-21'",
        ),
        (
            ("list price of the MIG Welder 180A", "do we have any in stock"),
            0,
            f"SELECT SUM(on_hand) FROM stock_levels l WHERE {WELDER}",
        ),
        (("how many invoices", "not yet due"), 0, f"SELECT COUNT(*) {NOT_DUE}"),
        (("overdue invoices", "how much is that"), 0, f"SELECT SUM(balance_due_usd) {OVERDUE}"),
        (("total receivables", "how much is overdue"), 0, f"SELECT SUM(balance_due_usd) {OVERDUE}"),
        (
            ("revenue 2024 vs 2023", "which customers went down"),
            "change",
            f"SELECT {BY_YEAR} AS moved FROM {LINES} GROUP BY c.id HAVING moved < -0.001",
        ),
        (
            ("West vs East revenue in 2024", "by quarter"),
            "revenue",
            f"""{REVENUE} {IN_2024} AND c.region_id IN (SELECT id FROM regions WHERE name IN ('West', 'East'))
            GROUP BY c.region_id, (strftime('%m', o.ordered_at) + 2) / 3""",
        ),
        (
            ("revenue in 2024", "gross profit on that?"),
            0,
            f"SELECT SUM(l.amount_usd - l.cost_usd) FROM {LINES} WHERE {IN_2024}",
        ),
        (
            ("government customers", "what did they spend in 2024"),
            0,
            f"{REVENUE} c.segment = 'government' AND {IN_2024}",
        ),
    ],
)
async def test_a_follow_up_gives_what_plain_sql_does(company, messages, column, sql):
    ask, url = company
    answer = await follow(ask, *messages)
    assert answer.status == "success" and answer.complete, answer.text
    place = column if isinstance(column, int) else [each.name for each in answer.columns].index(column)
    expected = figures(cell for (cell,) in execute(url, sql))
    assert figures(row[place] for row in answer.rows) == expected and any(expected)


async def test_a_month_with_no_budget_keeps_its_revenue_and_has_no_variance(company):
    ask, url = company
    answer = await ask("admin", "budget vs actual by month in 2024")
    budgeted = {month for (month,) in execute(url, "SELECT month FROM budgets WHERE month LIKE '2024%'")}
    assert len(answer.rows) == 12 > len(budgeted) and answer.component.drillable
    left_out = sum(float(row[1]) for row in answer.rows if row[0] not in budgeted)
    assert f"Revenue left out of the comparison: ${left_out:,.2f}." in answer.text
    for month, revenue, compared, *rest in answer.rows:
        assert compared == revenue if month in budgeted else not float(compared)
        assert revenue and [cell is not None for cell in rest] == [month in budgeted] * 3


async def test_a_question_about_one_documents_state_gives_that_document(company):
    ask, url = company
    [(number,)] = execute(url, "SELECT MIN(number) FROM invoices WHERE status = 'paid'")
    for question in (f"has {number} been paid", f"did {number} get paid", f"status of {number}"):
        record = (await ask("admin", question)).parts[0]
        assert number in record.rows[0] and "paid" in record.rows[0], question


@pytest.mark.parametrize(
    "messages",
    [
        ("receivables", "vs a year earlier"),
        ("receivables", "2024 vs 2023"),
        ("average discount by rep in Q2", "vs Q1 2025? just show me Q1"),
        ("revenue by month in 2024", "what share is Europe"),
        ("top 3 products by revenue", "the next five"),
        ("how many new customers in 2024", "their balance"),
        ("receivables by customer", "how many of them ordered in 2024"),
        ("overdue invoices", "who is the rep"),
        ("revenue for Welding in 2024", "the rest"),
        ("overdue receivables by region", "what share of revenue is that"),
        ("overdue receivables by region", "which month was best"),
        ("cash collected in 2024", "how much of that was credited"),
        ("customers who haven't ordered in 90 days", "what is the total"),
        ("who bought MIG welders in 2024", "how many units each"),
        ("overdue receivables by region", "as a percentage of receivables"),
        ("revenue in June", "what about cancellations"),
        ("revenue for Welding in 2024", "average order value"),
        ("cash collected in 2024", "on invoices from 2023"),
    ],
)
async def test_a_follow_up_that_cannot_be_read_is_not_answered_as_a_new_question(company, messages):
    answer = await follow(company[0], *messages)
    assert answer.status == "unsure" and not answer.rows


async def test_a_month_that_is_still_running_is_not_the_worst(company):
    answer = await company[0]("admin", "worst month this year")
    months = (
        f"{REVENUE} o.ordered_at BETWEEN '2025-01-01' AND '2025-08-01' GROUP BY substr(o.ordered_at, 1, 7)"
    )
    assert figures(row[1] for row in answer.rows) == figures(min(execute(company[1], months)))
    assert "before August 2025" in answer.reading


@pytest.mark.parametrize(
    "messages",
    [
        ("overdue invoices", "only the ones over 2000"),
        ("receivables by region", "top 3 customers in Central"),
    ],
)
async def test_a_follow_up_with_two_meanings_is_asked_about(company, messages):
    assert len((await follow(company[0], *messages)).ask.options) == 2


async def test_emails_are_not_the_channel_called_email(company):
    answer = await follow(company[0], "receivables by customer", "give me the emails for those")
    assert answer.reading.startswith("Receivables by customer and customer email")


async def test_a_share_of_cancelled_orders_does_not_claim_to_exclude_them(company):
    answer = await company[0]("admin", "what percent of orders were cancelled in 2024 by channel")
    counts = execute(company[1], f"SELECT COUNT(*) FROM orders o WHERE {IN_2024} GROUP BY channel")
    assert figures(row[1] for row in answer.rows) == figures(count for (count,) in counts)
    assert not answer.defaults and "excluded" not in answer.reading


async def test_the_companys_figure_is_not_given_to_a_manager_as_if_it_were_whole(company):
    assert (
        "Limited to customers in your regions" in (await company[0]("marcus", "company revenue in 2024")).text
    )


@pytest.mark.parametrize(
    ("first", "second", "says_so"),
    [
        ("revenue in June", "who paid the most?", True),
        ("revenue in June", "how many customers", True),
        ("revenue for Welding in 2024", "list the invoices", True),
        ("overdue balance by rep", "show me Aisha's invoices", True),
        ("revenue in June", "how many suppliers do we have", False),
        ("revenue in June", "who paid the most in 2024?", False),
    ],
)
async def test_a_new_question_in_mid_chat_says_when_it_drops_what_narrowed_the_last(
    company, first, second, says_so
):
    answer = await follow(company[0], first, second)
    assert answer.status == "success" and ("new question" in answer.text) == says_so


async def test_a_sentence_that_is_left_out_is_owned_up_to(company):
    answer = await company[0]("admin", "I need to chase some people. How many invoices are overdue?")
    assert answer.rows == [[execute(company[1], f"SELECT COUNT(*) {OVERDUE}")[0][0]]]
    assert "I read this as “How many invoices are overdue?”" in answer.text


async def test_money_that_came_in_may_be_sold_or_paid(company):
    asked = await company[0]("admin", "how much money came in last month")
    assert [option.label for option in asked.ask.options] == ["Revenue", "Cash collected"]


async def test_a_follow_up_for_a_year_with_no_budget_says_that(company):
    answer = await follow(company[0], "budget vs actual by region in 2024", "same for 2020")
    assert answer.status == "unsure" and "no budget lines for 2020" in answer.text


@pytest.mark.parametrize(
    "messages",
    [
        ("revenue by region in 2024", "vs budget"),
        ("budget by region in 2024", "add revenue"),
        ("revenue and budget by region in 2024",),
    ],
)
async def test_revenue_beside_its_budget_is_compared_like_for_like_however_it_is_asked(company, messages):
    expected = await company[0]("admin", "revenue vs budget by region in 2024")
    answer = await follow(company[0], *messages)
    assert sorted(answer.rows) == sorted(expected.rows) and "variance" in [
        each.name for each in answer.columns
    ]


async def test_what_a_budget_leaves_out_of_all_regions_is_not_quoted_beside_some(company):
    every = await company[0]("admin", "budget vs actual by region in 2024")
    some = await follow(company[0], "budget vs actual by region in 2024", "which was worst")
    assert "left out of the comparison: $" in every.text and "left out of the comparison: $" not in some.text
    assert "no budget lines" in some.text


async def test_an_average_says_that_rows_with_no_value_are_not_in_it(company):
    answer = await company[0]("admin", "average days to ship this month")
    assert "Orders with no days to ship are not counted" in answer.reading
