"""Each question is run as a plan, and must give the rows of SQL written apart from it."""

from collections import Counter
from decimal import Decimal

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.errors import NoMatch
from fidara_tools.planning.direct import read_question
from tests.support import nursery
from tests.support.databases import Sample, SQLite
from tests.support.reader import reader

LINES = "delivery_lines l JOIN deliveries d ON d.id = l.delivery_id JOIN buyers b ON b.id = d.buyer_id"
BOOKED = "SELECT count(*) FROM deliveries WHERE booked_on"
PER_BUYER = "FROM buyers b LEFT JOIN deliveries d ON d.buyer_id = b.id GROUP BY b.id"
BUYERS = "SELECT id FROM buyers WHERE"
MONTH = "substr(booked_on, 1, 8) || '01'"

CASES = {
    # Figures
    "How many buyers are there?": "SELECT 6",
    "number of clients": "SELECT 6",
    "how many different cities": "SELECT 3",
    "how many distinct buyers of deliveries": "SELECT 5",
    "lowest, highest and average unit price": "SELECT 8, 1500, avg(unit_price) FROM plants",
    "total refunds": "SELECT 55",
    "delivery total": "SELECT sum(total) FROM deliveries",
    "average delivery total": "SELECT avg(total) FROM deliveries",
    "What was our turnover?": "SELECT sum(amount) FROM delivery_lines",
    "takings and number of deliveries in 2024": (
        "SELECT sum(total), count(*) FROM deliveries WHERE booked_on LIKE '2024%'"
    ),
    # Groups
    "buyers by country": "SELECT country, count(*) FROM buyers GROUP BY 1",
    "Takings By Buyer Country": f"SELECT country, sum(amount) FROM {LINES} GROUP BY 1",
    "takings by buyer": f"SELECT b.name, sum(amount) FROM {LINES} GROUP BY b.id",
    "takings by zone": (
        f"SELECT z.name, sum(amount) FROM {LINES} LEFT JOIN zones z ON z.id = zone_id GROUP BY 1"
    ),
    "For each city, how many buyers are there?": "SELECT city, count(*) FROM buyers GROUP BY 1",
    "monthly takings this year": (
        f"SELECT {MONTH}, sum(amount) FROM {LINES} WHERE booked_on >= '2025-01-01' GROUP BY 1"
    ),
    "number of moves by origin": "VALUES ('Coast', 2), ('Hills', 1)",
    "plants per tag": "VALUES ('Evergreen', 3), ('Tall', 2), (NULL, 1)",
    "share of takings by country": (
        f"SELECT country, sum(amount) * 1.0 / (SELECT sum(total) FROM deliveries) FROM {LINES} GROUP BY 1"
    ),
    "takings growth last month": (
        "SELECT sum(total * (booked_on LIKE '2025-04%')) * 1.0 / sum(total * (booked_on LIKE '2025-03%')) - 1"
        " FROM deliveries"
    ),
    "takings by month and country": f"""
        WITH RECURSIVE sold AS (SELECT {MONTH} AS month, country, sum(amount) AS amount FROM {LINES} GROUP BY 1, 2),
        months AS (SELECT min(month) AS month FROM sold UNION ALL
                   SELECT date(month, '+1 month') FROM months WHERE month < (SELECT max(month) FROM sold))
        SELECT m.month, c.country, coalesce(amount, 0) FROM months m CROSS JOIN (SELECT DISTINCT country FROM sold) c
        LEFT JOIN sold s ON s.month = m.month AND s.country IS c.country""",
    # Periods
    "how many deliveries last quarter": f"{BOOKED} BETWEEN '2025-01-01' AND '2025-03-31'",
    "how many deliveries in the last 30 days": f"{BOOKED} >= '2025-04-15'",
    "how many deliveries in the last 3 months": f"{BOOKED} BETWEEN '2025-02-01' AND '2025-04-30'",
    "how many deliveries in Q2 2024": f"{BOOKED} BETWEEN '2024-04-01' AND '2024-06-30'",
    "how many deliveries in November": f"{BOOKED} LIKE '2024-11%'",
    "how many deliveries since March": f"{BOOKED} >= '2025-03-01'",
    "how many deliveries before 2025": f"{BOOKED} < '2025-01-01'",
    "how many deliveries from June to August 2024": f"{BOOKED} BETWEEN '2024-06-01' AND '2024-08-31'",
    "how many deliveries were shipped in June 2024": (
        "SELECT count(*) FROM deliveries WHERE shipped_on LIKE '2024-06%'"
    ),
    "total quantity year to date": f"SELECT sum(quantity) FROM {LINES} WHERE booked_on >= '2025-01-01'",
    # Conditions
    "buyers in france or portugal": f"{BUYERS} id IN (2, 3, 4, 6)",
    "buyers in Lyon": f"{BUYERS} id IN (2, 3)",
    "buyers not in France": f"{BUYERS} id NOT IN (2, 3)",
    "buyers with a city other than Porto": f"{BUYERS} id NOT IN (4, 6)",
    "inactive buyers": f"{BUYERS} id IN (3, 6)",
    "buyers without an email": f"{BUYERS} email IS NULL",
    "buyers with an email and age under 30": f"{BUYERS} id IN (3, 5)",
    "buyers with age over 60 or no email": f"{BUYERS} id IN (1, 2, 4, 6)",
    "buyers with an email and city": f"{BUYERS} id IN (1, 3)",
    "buyers older than 50": f"{BUYERS} age > 50",
    "buyers with age above average": f"{BUYERS} id IN (1, 4, 6)",
    "plants whose name contains oak": "VALUES (1), (3)",
    "plants with the word oak in their name": "VALUES (1), (3)",
    "buyers in the city of Porto": f"{BUYERS} id IN (4, 6)",
    "tags not used by any plant": "SELECT 3",
    "plants with price between 12.5 and 30": "VALUES (2), (4)",
    "how many cancelled deliveries": "SELECT count(*) FROM deliveries WHERE status = 'x'",
    "how many deliveries are not pending": "SELECT count(*) FROM deliveries WHERE status <> 'pending'",
    "deliveries not yet shipped": "SELECT id FROM deliveries WHERE shipped_on IS NULL",
    "moves longer than an hour": "SELECT 2",
    "how many deliveries over 2000": "SELECT 0",
    "delivery 7": "SELECT 7",
    "refunds by Moss Brothers": "SELECT 2, 35",
    "buyers with refunds in 2025 but no refunds in January": "SELECT 2",
    "deliveries over 700": "SELECT id FROM deliveries WHERE total > 700",
    "takings for buyer fernhil gardens": f"SELECT sum(amount) FROM {LINES} WHERE b.id = 1",
    "takings from active buyers in France last year": (
        f"SELECT sum(amount) FROM {LINES} WHERE b.id = 2 AND booked_on LIKE '2024%'"
    ),
    # Related rows
    "buyers with no deliveries": "SELECT 6",
    "buyers with no zone": "SELECT 4",
    "buyers who did not have any refunds in February": f"{BUYERS} id <> 2",
    "buyers with deliveries and no refunds": f"{BUYERS} id IN (3, 4, 5)",
    "plants with tag Evergreen": "VALUES (2), (3), (4)",
    "plants with no deliveries": "SELECT 5",
    "how many refunds does buyer Moss Brothers have": "SELECT 1",
    "tags without plants": "SELECT 3",
    "buyers with at least 20 deliveries": f"SELECT b.name, count(d.id) {PER_BUYER} HAVING count(d.id) >= 20",
    "buyers with 0 deliveries": "SELECT 6",
    "how many buyers have takings below 6,000": (
        f"SELECT count(*) FROM (SELECT 1 {PER_BUYER} HAVING total(d.total) < 6000)"
    ),
    "countries with more than one buyer": "VALUES ('France'), ('Portugal')",
    # Ranks and lists
    "top 2 buyers by deliveries": f"SELECT b.name, count(d.id) {PER_BUYER} ORDER BY 2 DESC LIMIT 2",
    "top 2 buyers by takings last year": (
        f"SELECT b.name, sum(amount) FROM {LINES} WHERE booked_on LIKE '2024%'"
        " GROUP BY b.id ORDER BY 2 DESC LIMIT 2"
    ),
    "which buyer has the fewest deliveries": "SELECT 'Bramble Court', 0",
    "which plant has the lowest takings": "SELECT 'Elm', 0",
    "which month had the highest takings": (
        f"SELECT {MONTH}, sum(total) FROM deliveries GROUP BY 1 ORDER BY 2 DESC LIMIT 1"
    ),
    "the name of the youngest buyer": "VALUES ('Ivy House'), ('Thistle Park')",
    "the 2 most expensive plants": "VALUES (3), (1)",
    "what is the email of buyer Thistle Park?": "SELECT 'e@thistle.example'",
    "list the names and cities of active buyers": "SELECT name, city FROM buyers WHERE is_active",
}


@pytest.fixture(scope="module")
def database():
    database = SQLite(nursery.SAMPLES)
    yield database
    database.close()


async def ask(database, question):
    plan = read_question(question, nursery.catalogue(), today=nursery.TODAY, locale="en")
    assert plan is not None
    data = reader(database, nursery.TABLES, overlay=load_overlay([nursery.OVERLAY]))
    return (await data.run(plan)).rows


def plain(value):
    return round(float(value), 6) if isinstance(value, int | float | Decimal) else str(value)


@pytest.mark.parametrize("question", CASES)
async def test_gives_the_right_rows(database, question):
    expected = [[plain(value) for value in row] for row in database.connection.execute(CASES[question])]
    rows = [[plain(value) for value in row] for row in await ask(database, question)]
    assert expected
    columns = [Counter(column) for column in zip(*rows, strict=True)]
    wanted = [Counter(column) for column in zip(*expected, strict=True)]
    assert all(column in columns for column in wanted), (rows, expected)
    shown = [tuple(row[columns.index(column)] for column in wanted) for row in rows]
    assert Counter(shown) == Counter(map(tuple, expected))


@pytest.mark.parametrize(
    ("question", "first"),
    [
        ("names of plants sorted by price", "Elm"),
        ("names of plants sorted by price, highest first", "Cork oak"),
        ("list the names of plants in reverse alphabetical order", "Yew"),
        ("buyers sorted by number of deliveries", "Fernhill Gardens"),
        ("takings by country in alphabetical order", "France"),
    ],
)
async def test_orders_rows(database, question, first):
    assert first in (await ask(database, question))[0]


async def test_a_wrong_guess_at_a_column_gives_no_number(database):
    with pytest.raises(NoMatch):
        await ask(database, "how many buyers in Normandy")


async def test_a_plural_superlative_gives_ten(database):
    assert len(await ask(database, "latest deliveries")) == 10


def listed(*options):
    return {"type": "string", "values": {"kind": "enum", "options": list(options)}}


KEYED = {"primary_key": ["id"]}
BOOKS = [
    Sample(
        "customers",
        {"id": "string", "name": "string", "is_prospect": "boolean", "hold": listed("all", "payments")},
        [("C1", "Pioneer Machine", False, "payments"), ("C2", "Birch", True, None)],
        KEYED,
    ),
    Sample(
        "invoices",
        {"id": "integer", "customer": {"type": "string", "fk": "customers.id"}, "currency": "string"}
        | {"status": listed("draft", "sent"), "type": listed("standard", "credit note"), "due": "integer"}
        | {"per_received": "integer"},
        [(1, "C1", "EUR", "draft", "standard", 0, 0), (2, "C2", "USD", "sent", "credit note", 5, 0)],
        KEYED,
    ),
    Sample(
        "invoice_lines",
        {
            "invoice_id": {"type": "integer", "fk": "invoices.id"},
            "net": "integer",
            "net_in_currency": "integer",
        },
        [(1, 10, 11), (1, 20, 22), (2, 3, 4)],
        {"part_of": "invoice_id"},
    ),
    Sample("payments", {"amount": "integer"}, []),
]
METRICS = {
    "revenue": {"table": "invoice_lines", "sql": "SUM(net)"},
    "unpaid_invoices": {"table": "invoices", "sql": "COUNT(*)", "where": "due > 0"},
}


@pytest.mark.parametrize(
    ("question", "starts"),
    [
        ("how many credit notes", [(1,)]),
        ("credit notes", [(2,)]),
        ("how many prospects", [(1,)]),
        ("draft invoices", [(1,)]),
        ("draft invoice for Birch", None),
        ("revenue by currency", [("EUR", 30), ("USD", 3)]),
        ("revenue by customer", [("Pioneer Machine", 30), ("Birch", 3)]),
        ("revenue of Pioneer Machine", [(30,)]),
        ("how many unpaid invoices", [(1,)]),
        ("list the unpaid invoices", None),
        ("total payments received", None),
    ],
)
async def test_the_words_of_an_accounting_app(question, starts):
    database = SQLite(BOOKS)
    data = reader(
        database, [table.describe() for table in BOOKS], overlay=load_overlay([{"metrics": METRICS}])
    )
    plan = read_question(question, data.catalogue, today=nursery.TODAY)
    assert (plan and [row[: len(starts[0])] for row in (await data.run(plan)).rows]) == starts
    database.close()
