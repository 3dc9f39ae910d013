from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from fidara_agents_builtin.research.findings import Finding
from fidara_agents_builtin.research.prose import Proofreader
from fidara_core import Result
from fidara_core.catalogue import Catalogue
from fidara_core.ir import ResultColumn
from fidara_core.testing.sample import NOW
from tests.support.turns import PLANS, REVENUE, plan

COLUMNS = (
    ResultColumn(name="name", label="Customer", type="string", role="dimension"),
    ResultColumn(name="id", label="Id", type="integer", role="key"),
    ResultColumn(
        name="net_change", label="Change", type="decimal", role="measure", unit="USD", additive=True
    ),
    ResultColumn(name="rate", label="Rate", type="decimal", role="measure", percent=True),
)
ROWS = [
    ("3M Co. Europe", 387, Decimal("-1200.50"), Decimal("0.25")),
    ("Bolt", 912, Decimal("400"), Decimal("0.312")),
    ("Cog_Works {R1.count}", 913, Decimal("600"), None),
]
WHOLE = Result(PLANS["revenue"], COLUMNS, ROWS, True, "Change by customer", NOW)
RESULTS = {
    "R1": WHOLE,
    "R2": replace(WHOLE, complete=False, rows=ROWS[:1]),
    "R3": replace(WHOLE, plan=plan({"measures": [REVENUE], "limit": 3})),
}


def read(text, locale="en"):
    findings = {key: Finding(key, key, result) for key, result in RESULTS.items()}
    reader = Proofreader(findings, "Who is over 750?", date(2025, 5, 14), locale, Catalogue({}))
    return [(each.text, each.keys) for each in reader.paragraph(text)], reader.faults


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("3M Co. Europe lost {abs R1.1.net_change} in Q1 2024.", "3M Co. Europe lost $1,200.50 in Q1 2024."),
        ("{R1.3.name} gained ${R1.3.net_change}.", "Cog_Works {R1.count} gained $600.00."),
        ("In all, {R1.sum.net_change} across {R1.count}.", "In all, -$200.50 across 3."),
        ("The two gainers made {R1.sum.net_change.2-3}.", "The two gainers made $1,000.00."),
        ("Bolt made {R1.2.net_change / R1.sum.net_change.2-3}% of it.", "Bolt made 40% of it."),
        (
            "3M Co. Europe fell, and bolt gained {R1.2.net_change}.",
            "3M Co. Europe fell, and bolt gained $400.00.",
        ),
        ("It grew {R1.2.net_change -> R1.3.net_change}.", "It grew 50%."),
        ("The gap is {R1.2.rate - R1.1.rate} points.", "The gap is 6.2 percentage points."),
        ("Bolt stood at 31.2%, and none is over 750. [R1]", "Bolt stood at 31.2%, and none is over 750."),
        ("Bolt led [R1, R9] [4] (R77).", "Bolt led."),
        ("**Bolt** led on net_change (step_two) [R1].", "Bolt led on change."),
        ("Bolt (0b5c1f6e-9a77-4c1e-8a55-3f1c2d4e5a6b) led [R1].", "Bolt led."),
    ],
)
def test_code_fills_in_figures_and_takes_out_what_is_internal(written, shown):
    assert read(written) == ([(shown, ["R1"])], [])


@pytest.mark.parametrize(
    "written",
    [
        "It fell by 17.5% [R1].",
        "It fell by $1.2M [R1].",
        "It fell by 400k [R1].",
        "It fell by 400% [R1].",
        "It stood at 31.2%.",
        "It stood at 31.2% [R9].",
        "It nearly doubled [R1].",
        "Some forty customers left [R1].",
        "A third of it is gone [R1].",
        "售出了５８台 [R1].",
        "Account 912 led [R1].",
        "Account {R1.2.id} led.",
        "Bolt gained {R1.3.net_change}.",
        "{R1.2.name} gained {R1.3.net_change}.",
        "It was {R1.2.net_change} million.",
        "It was {R1.2.net_change}%.",
        "It was €{R1.2.net_change}.",
        "It was {R1.2.net_change}2024.",
        "It was {R9.1.net_change}.",
        "It was {R1.0.net_change}.",
        "It was {R1.4.net_change}.",
        "It was {R1.3.rate}.",
        "It was {R1.sum.rate}.",
        "It was {R2.sum.net_change}.",
        "It was {R2.count}.",
        "It was {R3.sum.net_change}.",
        "It was {R1.2.net_change - R1.2.rate}.",
        "It grew {R1.1.net_change -> R1.2.net_change}.",
        "It was {R1.2.net_change.",
        "It was {}.",
    ],
)
def test_a_figure_that_cannot_be_traced_costs_its_sentence_and_no_other(written):
    sentences, faults = read(f"Bolt led [R1]. {written} Others followed.")
    assert sentences == [("Bolt led.", ["R1"]), ("Others followed.", [])]
    assert len(faults) == 1


def test_figures_follow_the_locale():
    assert read("Es waren {R1.1.net_change}.", "de")[0] == [("Es waren -1.200,50\xa0$.", ["R1"])]


def measure(name, **more):
    return ResultColumn(name=name, label=name, type="decimal", role="measure", **more)


MONTHS = Result(
    PLANS["revenue"],
    (
        ResultColumn(name="month", label="Month", type="date", role="time", grain="month"),
        measure("rate", percent=True),
        measure("moved", percent=True, compares="change", of="rate"),
        measure("discount", unit="%"),
        measure("sales", unit="USD"),
    ),
    [
        (date(2025, 1, 1), Decimal("0.398"), Decimal("0.01"), Decimal("5"), Decimal(10000)),
        (date(2025, 2, 1), Decimal("0.2602"), Decimal("-0.1378"), Decimal("7.25"), Decimal(10004)),
    ],
    True,
    "Rate by month",
    NOW,
)
RESULTS["R4"] = MONTHS


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("It fell by {abs R4.2.moved}.", "It fell by 13.78 percentage points."),
        ("It fell by {R4.2.moved}%.", "It fell by 13.78 percentage points."),
        ("It changed by {R4.2.moved}.", "It changed by -13.78 percentage points."),
        ("It fell {R4.1.rate -> R4.2.rate}.", "It fell 13.78 percentage points."),
        ("It fell by {R4.1.rate - R4.2.rate}.", "It fell by 13.78 percentage points."),
        ("It rose by {R4.2.discount - R4.1.discount}.", "It rose by 2.25 percentage points."),
        ("It fell from {R4.1.rate} to {R4.2.rate}.", "It fell from 39.8% to 26%."),
        ("Sales grew {R4.1.sales -> R4.2.sales}.", "Sales grew 0.04%."),
        ("January was {R4.2.sales - R4.1.sales} higher.", None),
        (
            "January was {R4.2.sales - R4.1.sales} lower than February.",
            "January was $4.00 lower than February.",
        ),
        ("Higher costs cut it by {abs R4.2.moved}.", "Higher costs cut it by 13.78 percentage points."),
        ("Sales rose, and it was {R4.2.moved}.", "Sales rose, and it was -13.78 percentage points."),
        ("It rose by {abs R4.2.moved}.", None),
        ("It rose in February, by {abs R4.2.moved}.", None),
        ("It fell by {abs R4.1.moved}.", None),
        ("It rose by {R4.1.rate - R4.2.rate}.", None),
        ("It rose from {R4.1.rate} in January to {R4.2.rate}.", None),
        ("It rose to {R4.2.rate} from {R4.1.rate}.", None),
        ("It rose to {R4.2.rate}.", None),
        ("It rose by 13.78 points [R4].", None),
        ("Sales saw a {R4.1.sales -> R4.2.sales} drop.", None),
        ("Sales fell {abs R4.2.sales -> R4.1.sales}.", None),
        ("Sales rose by {R4.2.sales - R4.1.sales} and the rate by {abs R4.2.moved}.", None),
        ("Bolt lost {abs R1.2.net_change}.", None),
    ],
)
def test_rates_move_in_points_and_no_word_contradicts_its_figure(written, shown):
    sentences, faults = read(written)
    assert [text for text, _ in sentences] == ([shown] if shown else [])
    assert len(faults) == (0 if shown else 1)


def test_a_sentence_knows_the_rows_that_it_is_about():
    reader = Proofreader({"R1": Finding("R1", "", WHOLE)}, "", date(2025, 5, 14), "en", Catalogue({}))
    text = "It was {R1.3.net_change}. Bolt led [R1]. One stood at 25% [R1]. In all, {R1.sum.net_change}."
    assert [each.rows["R1"] for each in reader.paragraph(text)] == [{2}, {1}, {0}, set()]


def test_a_sentence_that_points_back_goes_with_the_one_that_it_points_to():
    first, last = "3M Co. Europe lost {abs R1.1.net_change}.", "Bolt led [R1]. Its rate was {R1.2.rate}."
    passed, faults = read(
        f"{first} Bolt grew 18%. Its rate was {{R1.2.rate}}. Of that, little is new. {last}"
    )
    assert [text for text, _ in passed] == [
        "3M Co. Europe lost $1,200.50.",
        "Bolt led.",
        "Its rate was 31.2%.",
    ]
    assert len(faults) == 1
