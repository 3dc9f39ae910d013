"""The direct planner assumes no date, sum, unit or meaning of a word. Said plainly, the question is answered."""

from contextlib import closing
from datetime import date

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_tools.planning.direct import read_question
from fidara_tools.suggestions import follow_ups, starter_questions
from tests.support.databases import ENGINES, Sample
from tests.support.reader import reader
from tests.support.shop import KEYED, fk

TODAY = date(2025, 5, 14)


def listed(*options):
    return {"type": "string", "values": {"kind": "enum", "options": list(options)}}


SAMPLES = [
    Sample(
        "customers",
        {"id": "integer", "name": "string", "email": "string", "created_on": "date"}
        | {"credit_limit": "integer", "deposit_cents": "integer"},
        [
            (1, "Ash", "ash@example.com", "2025-02-01", 5000, 100),
            (2, "Birch", "", "2024-02-01", 20000, 100),
            (3, "Cedar", "  ", "2024-02-01", 50, 100),
            (4, "Elm", None, "2024-02-01", 50, 100),
        ],
        KEYED,
    ),
    Sample(
        "invoices",
        {"id": "integer", "customer_id": fk("customers.id"), "created_at": "date"}
        | {"status": listed("open", "part_paid", "paid"), "amount": {"type": "decimal", "unit": "USD"}}
        | {"discount": "integer", "tax_pct": "integer", "freight": "decimal"},
        [
            (1, 1, "2025-02-01", "open", 100, 10, 20, 3),
            (2, 2, "2025-03-01", "part_paid", 300, 0, 20, 6),
            (3, 2, "2025-04-01", "paid", 200, 5, 20, 9),
        ],
        KEYED,
    ),
    Sample(
        "staff",
        {"id": "integer", "name": "string", "role": listed("clerk", "manager")},
        [(1, "Fir", "clerk"), (2, "Oak", "manager")],
        KEYED | {"synonyms": ["clerk"]},
    ),
    Sample(
        "tickets", {"id": "integer", "status": listed("open", "closed")}, [(1, "open"), (2, "closed")], KEYED
    ),
]
METRICS = {
    "open_invoices": {"table": "invoices", "sql": "COUNT(*)", "where": "status IN ('open', 'part_paid')"},
    "billings": {"table": "invoices", "sql": "SUM(amount)"},
    "carriage": {"table": "invoices", "sql": "SUM(freight)"},
}


@pytest.fixture(scope="module", params=ENGINES)
def database(request):
    with closing(ENGINES[request.param](SAMPLES)) as opened:
        yield opened


def data_of(database, *metrics):
    overlay = load_overlay([{"metrics": {name: METRICS[name] for name in metrics}}])
    return reader(database, [sample.describe() for sample in SAMPLES], overlay=overlay)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    "question",
    [
        "how many customers last quarter",
        "number of customers by month",
        "customers in 2024",
        "total discount by customer",
        "total tax pct",
        "invoices with discount over 5",
        "average freight per customer",
        "latest credit limit",
        "open invoices",
        "customers with open invoices",
        "how many clerks",
        "list the clerks",
        "customers with credit limit over $100",
        "customers with deposit cents over 50",
        "customers with carriage over $5",
        "customers with billings over €150",
    ],
)
def test_a_doubtful_question_is_passed_on(database, question):
    assert read_question(question, data_of(database, "billings", "carriage").catalogue, today=TODAY) is None


@pytest.mark.parametrize(
    ("question", "figure"),
    [
        ("how many customers created in Q1 2025", 1),
        ("how many invoices in Q1 2025", 2),
        ("how many customers with invoices in March 2025", 1),
        ("how many customers without an email", 3),
        ("how many customers with an email", 1),
        ("average discount", 5),
        ("average freight per invoice", 6),
        ("average amount per invoice", 200),
        ("how many open invoices", 2),
        ("total amount of open invoices", 400),
        ("how many customers with open invoices", 2),
        ("how many invoices where status is open", 1),
        ("how many open tickets", 1),
        ("how many staff", 2),
        ("how many managers", 1),
        ("how many invoices over $150", 2),
        ("how many customers with billings over $150", 1),
    ],
)
async def test_its_plain_relative_has_one_figure(database, question, figure):
    data = data_of(database, *METRICS)
    assert (await data.run(read_question(question, data.catalogue, today=TODAY))).rows == [(figure,)]


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_no_suggestion_dates_the_customers(database):
    catalogue = data_of(database).catalogue
    counted = read_question("how many customers created last quarter", catalogue, today=TODAY)
    offered = [*starter_questions(catalogue, TODAY), *follow_ups(counted, catalogue, TODAY)]
    assert offered
    assert [question for question in offered if "number of customers " in question.lower()] == []
