import random

import pytest

from fidara_core.ir import Period
from fidara_tools.planning.direct import read_question, unknown_words
from fidara_tools.planning.direct.words import parts
from tests.support import nursery


def read(question, locale="en", catalogue=None):
    return read_question(question, catalogue or nursery.catalogue(), today=nursery.TODAY, locale=locale)


def condition(question, locale="en", catalogue=None):
    plan = read(question, locale, catalogue)
    return plan and plan.steps[-1].where[0]


@pytest.mark.parametrize(
    "message",
    [
        "",
        "hello",
        "delete all deliveries",
        "add a buyer",
        "new delivery",
        "buyer",
        "email buyers in France",
        "please cancel pending deliveries",
        "where do I find refunds",
        "what is a delivery line",
        "buyer churn",
        "deliveries in PDF",
        "by month instead",
        "top 3",
    ],
)
def test_leaves_what_is_no_data_question(message):
    assert read(message) is None


@pytest.mark.parametrize(
    "question",
    [
        "my deliveries",
        "takings by zone adjusted for inflation",
        "takings by buyer segment",
        "how many buyers recently",
        "takings for buyer moss brothers recently",
    ],
)
def test_leaves_a_question_with_a_word_unaccounted_for(question):
    assert read(question) is None


@pytest.mark.parametrize(
    "question",
    [
        "revenue by zone",
        "total cost",
        "total amount by buyer",
        "top 5 buyers by refunds",
        "number of moves by zone",
        "zones with no moves",
        "buyers in France and in Portugal",
        "average amount of delivery lines per delivery",
        "average monthly total",
        "average unit price and shipping cost",
        "the name and highest age of buyers",
        "plants by price",
        "countries with 0 deliveries",
        "which country has the fewest refunds",
        "buyers without an email or city",
        "buyers with no email and a city",
        "takings over 100",
        "which buyer has the highest delivery total",
        "zones with fewer than 3 buyers",
        "plants with no shipping cost",
        "buyers with age over 30 and no email or city Lyon",
        "takings growth this month",
    ],
)
def test_leaves_a_question_with_two_meanings(question):
    assert read(question) is None


@pytest.mark.parametrize(
    ("typed", "locale", "number"),
    [
        ("1,500", "en", 1500),
        ("1,500", "de-DE", "1.500"),
        ("1.500", "de-DE", 1500),
        ("1\u202f500,25", "fr_FR", "1500.25"),
        ("2.5k", "en", 2500),
        ("1,5", "en", None),
        ("1.5", "de", None),
        ("1,500", "not a locale", None),
    ],
)
def test_reads_numbers_in_the_locale(typed, locale, number):
    found = condition(f"plants with price above {typed}", locale)
    assert (found and found.args[0].value) == number


@pytest.mark.parametrize(
    ("typed", "locale", "day"),
    [
        ("03/04/2025", "en-US", "2025-03-04"),
        ("03/04/2025", "en-GB", "2025-04-03"),
        ("3.4.2025", "de", "2025-04-03"),
        ("25/04/2025", "en", "2025-04-25"),
        ("2025-03-04", "de", "2025-03-04"),
        ("March 4, 2025", "de", "2025-03-04"),
        ("4th March 2025", "en", "2025-03-04"),
        ("03/04/2025", "en", None),
        ("25/04/2025", "en-US", None),
        ("2025-02-30", "en", None),
    ],
)
def test_reads_dates_in_the_locale(typed, locale, day):
    found = condition(f"deliveries on {typed}", locale)
    assert (found and found.period) == (day and Period(start=day, end=day))


@pytest.mark.parametrize(
    ("said", "period"),
    [
        ("last quarter", Period(unit="fiscal_quarter", offset=-1)),
        ("this year", Period(unit="fiscal_year")),
        ("ytd", Period(unit="fiscal_year", to_date=True)),
        ("last month", Period(unit="month", offset=-1)),
        ("last calendar year", Period(unit="year", offset=-1)),
        ("in 2024", Period(unit="year", year=2024)),
        ("in Q2 FY24", Period(unit="fiscal_quarter", year=2024, number=2)),
        ("in Q2 2024", None),
    ],
)
def test_years_and_quarters_are_fiscal_where_the_calendar_is(said, period):
    fiscal = nursery.catalogue(overlay=nursery.OVERLAY | {"calendar": {"fiscal_year_start": "april"}})
    found = condition(f"takings {said}", catalogue=fiscal)
    assert (found and found.period) == period


def test_a_denied_column_is_no_word():
    tables = [
        table | {"denied_columns": ["age"]} if table["name"] == "buyers" else table
        for table in nursery.TABLES
    ]
    assert read("average age of buyers")
    assert read("average age of buyers", catalogue=nursery.catalogue(tables)) is None


def test_reads_among_a_thousand_tables():
    large = nursery.catalogue(nursery.chain_of_tables(1000), {})
    assert read("total amount of part900s by status last year", catalogue=large).steps[0].from_ == "part900s"
    assert read("total amount by status", catalogue=large) is None


@pytest.mark.parametrize(
    "message",
    [
        "takings " * 100_000,
        "buyers " + "with deliveries " * 23,
        "buyers in " + "A or " * 22,
        "\0\ud800'\"",
    ],
    ids=["long", "many choices", "many names", "not text"],
)
def test_gives_up_on_odd_input(message):
    assert read(message) is None


def test_any_run_of_words_gives_a_valid_plan_or_none():
    chance, catalogue = random.Random(1), nursery.catalogue()
    known = [" ".join(phrase) for phrases in parts().values() for phrase in phrases]
    names = [
        name.replace("_", " ") for table in catalogue.tables.values() for name in (table.name, *table.columns)
    ]
    glue = [
        "by",
        "of",
        "with",
        "in",
        "and",
        "or",
        "no",
        "top 3",
        "how many",
        "total",
        "the most",
        "last year",
        "over",
    ]
    odd = [
        "5",
        "0",
        "-1",
        "1e99",
        "٣",
        "2024",
        "9" * 30,
        "''",
        '" "',
        "Lyon",
        "takings",
        "pending",
        "€",
        "李",
        ",",
    ]
    answered = 0
    for _ in range(4000):
        pools = chance.choices([known, names, glue, odd], [1, 4, 4, 2], k=chance.randint(1, 7))
        answered += read(" ".join(map(chance.choice, pools)), catalogue=catalogue) is not None
    assert answered > 20


def with_column(table, column):
    tables = [t | {"columns": [*t["columns"], column]} if t["name"] == table else t for t in nursery.TABLES]
    return nursery.catalogue(tables)


def test_after_by_a_table_beats_a_value_of_the_same_name():
    role = {"name": "role", "type": "string", "values": {"kind": "enum", "options": ["Zone", "Shop"]}}
    assert read("takings by zone", catalogue=with_column("buyers", role)).steps[0].group == ["zones.name"]


def test_a_date_called_month_is_grouped_by_month():
    plan = read("number of moves by month", catalogue=with_column("moves", {"name": "month", "type": "date"}))
    assert [each.fn for each in plan.steps[0].derive] == ["start_of_month"]


def test_the_words_that_were_not_understood_are_named():
    def unknown(question):
        return unknown_words(question, nursery.catalogue(), "en")

    assert unknown("Zorbly quux of buyers in Lyon by wibble last year") == ["Zorbly quux", "wibble"]
    assert unknown("by by buyers") == unknown("x" * 500) == []
