from datetime import date, datetime
from decimal import Decimal as D

import pytest

from fidara_core import NameMatch, Result
from fidara_core.api.wire import from_wire, to_wire
from fidara_core.ir.outline import ResultColumn
from fidara_core.testing import NOW
from fidara_core.text.values import in_words
from fidara_core.turn.components import pick_component
from fidara_core.turn.summary import summarise
from tests.support.turns import REVENUE, plan


def column(name, type="string", role="dimension", **more):
    return ResultColumn(name=name, label=name.capitalize(), type=type, role=role, ref=name, **more)


REGION, PRODUCT, CURRENCY = column("region"), column("product"), column("currency")
PERSON = [column("first", surname="last"), column("last")]
PEOPLE = [("Ann", "Lee", D(3)), ("Ann", "Ray", D(2)), ("Bob", "Lee", D(1))]
MONTH = column("month", "date", "time", grain="month")
MONEY = column("revenue", "decimal", "measure", unit="USD", additive=True, scale=2)
MIXED = column("revenue", "decimal", "measure", unit_column="currency", additive=True)
MEAN = column("mean", "decimal", "measure")
TWO = [("West", D("18500.00")), ("East", D("0.10"))]
MONTHS = [date(2025, month, 1) for month in range(1, 7)]


def result(columns, rows, complete=True, matches=(), **step):
    return Result(
        plan({"measures": [REVENUE]} | step), tuple(columns), rows, complete, "", NOW, matches=matches
    )


def grid(across, down):
    return [(f"r{r}", f"p{p}", D(1)) for r in range(across) for p in range(down)]


@pytest.mark.parametrize(
    ("given", "kind", "charts"),
    [
        (result([REGION, MONEY], []), "text", []),
        (result([MONEY], [(D(1),)]), "stat", []),
        (result([column("a", role="detail"), column("b", role="detail")], [("x", "y")]), "detail", []),
        (result([REGION, MONEY], TWO), "chart", ["bar", "pie"]),
        (result([REGION, MONEY], TWO, limit=2), "chart", ["bar"]),
        (result([REGION, MEAN], TWO), "chart", ["bar"]),
        (result([*PERSON, MEAN], PEOPLE), "chart", ["bar"]),
        (result([REGION, MONEY], [("a", D(1)), ("b", D(-1))]), "chart", ["bar"]),
        (result([REGION, MONEY], TWO, complete=False), "table", []),
        (result([REGION, MONEY], [(str(n), D(n)) for n in range(31)]), "table", []),
        (result([CURRENCY, MIXED], [("EUR", D(1)), ("JPY", D(2))]), "table", []),
        (
            result([REGION, CURRENCY, MIXED], [("a", "EUR", D(1)), ("b", "EUR", D(2))]),
            "chart",
            ["bar", "pie"],
        ),
        (result([MONTH, MONEY], [(m, D(1)) for m in MONTHS]), "chart", ["line", "area", "bar"]),
        (
            result([REGION, MONTH, MEAN], [(r, m, D(1)) for r in "ab" for m in MONTHS]),
            "chart",
            ["line", "bar"],
        ),
        (result([REGION, PRODUCT, MONEY], grid(3, 12)), "pivot", []),
        (result([REGION, PRODUCT, MONEY], grid(6, 12)), "heatmap", []),
        (result([REGION, PRODUCT, MONEY], grid(3, 3) * 2), "table", []),
        (
            result([column(n, "number", "detail") for n in "xy"], [(1.0, 2.0), (2.0, 3.0)]),
            "chart",
            ["scatter"],
        ),
        (
            result(
                [column("day", "date", "detail"), column("note", role="detail")],
                [(m, "x") for m in MONTHS],
                order=[{"ref": "day"}],
            ),
            "timeline",
            [],
        ),
    ],
)
def test_components(given, kind, charts):
    component = pick_component(given)
    assert (component.kind, component.charts) == (kind, charts)


def test_a_total_only_where_adding_the_rows_is_right():
    huge = [("a", D("1" * 30 + ".01")), ("b", D("0.01")), ("c", None)]
    assert pick_component(result([REGION, MONEY], huge)).totals == {"revenue": "1" * 30 + ".02"}
    for given in (
        result([REGION, MEAN], TWO),
        result([REGION, MONEY], TWO, complete=False),
        result([CURRENCY, MIXED], [("EUR", D(1)), ("JPY", D(2))]),
        result([REGION, MIXED], TWO),
    ):
        assert pick_component(given).totals == {}


@pytest.mark.parametrize(
    ("given", "text"),
    [
        (result([REGION, MONEY], TWO), "Revenue was highest in West: $18,500.00."),
        (
            result([PRODUCT, MONEY], TWO, order=[{"ref": "revenue"}], limit=2),
            "Revenue was lowest for East: $0.10.",
        ),
        (
            result([REGION, MONEY], TWO, limit=2),
            "Revenue was highest in West: $18,500.00. That is among the rows shown.",
        ),
        (result([REGION, MONEY], [("a", D(1)), ("b", D(1))]), "Revenue was highest at $1.00, in a tie."),
        (
            result([MONTH, MONEY], [(MONTHS[0], None), (MONTHS[2], D(5))]),
            "Revenue was highest in March 2025: $5.00.",
        ),
        (result([CURRENCY, MIXED], [("EUR", D(1)), ("JPY", D(2))]), "Revenue: €1.00; ¥2.00."),
        (result([REGION, MONEY], TWO[:1]), "Revenue in West: $18,500.00."),
        (result([MONEY], [(None,)]), "Revenue: no value."),
        (result([*PERSON, MONEY], PEOPLE), "Revenue was highest for Ann Lee: $3.00."),
        (result([*PERSON, MONEY], [(None, "Okafor", D(1))]), "Revenue for Okafor: $1.00."),
        (
            result([REGION, column("open orders", "decimal", "measure")], TWO),
            "Open orders were highest in West: 18,500.",
        ),
        (
            result([REGION, column("sum of sales", "decimal", "measure")], TWO),
            "Sum of sales was highest in West: 18,500.",
        ),
        (
            result([REGION, column("units sold", "decimal", "measure")], TWO),
            "Units sold were highest in West: 18,500.",
        ),
        (result([REGION, MONEY], []), "No rows match."),
        (
            result([REGION, MONEY], TWO, complete=False),
            "Here are the first 2 rows. There are more, so narrow the question to see them all.",
        ),
        (
            result([MEAN], [(D("1.005"),)], matches=[NameMatch(typed="acm", matched="Acme Inc.", label="")]),
            "Mean: 1.01. I took “acm” to mean Acme Inc.",
        ),
    ],
)
def test_the_sentence_claims_only_what_the_rows_show(given, text):
    assert summarise(given, "en-US") == text


@pytest.mark.parametrize(
    ("cell", "of", "locale", "unit", "text"),
    [
        (D("18500"), MONEY, "de-DE", "EUR", "18.500,00\xa0€"),
        (D("1234567.5"), MONEY, "en_IN", "kg", "12,34,567.50 kg"),
        (D("0.000123456"), MEAN, "no such locale", None, "0.000123"),
        (D("0.004"), MONEY, "en", "USD", "$0.004"),
        (D("6670.6248"), column("fee", "decimal", "measure", scale=4), "en", "USD", "$6,670.62"),
        (D("6670.6248"), column("fee", "decimal", "measure", scale=4), "en", "KWD", "KWD\xa06,670.625"),
        (D("1.2345"), column("fee", "decimal", "measure", scale=4), "en", "USD", "$1.2345"),
        (D("12.3456"), column("price", "decimal", "detail", scale=4), "en", "USD", "$12.3456"),
        (0.25, column("share", "number", "measure", percent=True), "en", None, "25%"),
        (2025, column("year", "integer"), "en", None, "2025"),
        (2**63, column("n", "integer", "measure"), "en", None, "9,223,372,036,854,775,808"),
        (MONTHS[3], column("q", "date", "time", grain="quarter"), "en", None, "Q2 2025"),
        (MONTHS[2], MONTH, "fr", None, "mars 2025"),
    ],
)
def test_cells_in_the_users_locale(cell, of, locale, unit, text):
    assert in_words(cell, of, locale, unit) == text


def test_wire_cells_lose_nothing():
    row = (2**53 + 1, 7, D("1E+3"), D("0.10"), 0.1, True, MONTHS[0], datetime(2025, 1, 1, 9, 30), "007", None)
    types = [
        "integer",
        "integer",
        "decimal",
        "decimal",
        "number",
        "boolean",
        "date",
        "datetime",
        "string",
        "date",
    ]
    wire = [to_wire(cell) for cell in row]
    assert wire[:5] == ["9007199254740993", 7, "1000", "0.10", 0.1]
    assert from_wire(wire, [column("c", type) for type in types]) == row
