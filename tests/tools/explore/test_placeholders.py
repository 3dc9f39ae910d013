from datetime import date
from decimal import Decimal

import pytest

from fidara_core import Result
from fidara_core.ir import ResultColumn
from fidara_core.testing.sample import NOW
from fidara_tools.explore.placeholders import fill
from tests.support.turns import PLANS

RATE = ResultColumn(name="rate", label="Rate", type="decimal", role="measure", percent=True)
MONTH = ResultColumn(name="month", label="Month", type="date", role="time", grain="month")
FIRST = ResultColumn(name="first", label="First", type="string", role="dimension", surname="last")
LAST = ResultColumn(name="last", label="Last", type="string", role="dimension")


def filled(text, columns, rows):
    return fill(text, Result(PLANS["revenue"], columns, rows, True, "", NOW), "", "en")


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("It fell by {difference.rate.1.2}.", "It fell by 13.78 percentage points."),
        ("It fell by {difference.rate.2.1}.", "It fell by 13.78 percentage points."),
        ("{1.month} was {difference.rate.2.1} higher.", "January 2025 was 13.78 percentage points higher."),
        ("It rose by {difference.rate.1.2}.", None),
        ("{2.month} was {difference.rate.1.2} above {1.month}.", None),
        ("It climbed from {1.rate} to {2.rate}.", None),
    ],
)
def test_rates_move_in_points_and_no_word_contradicts_its_figure(text, shown):
    rows = [(date(2025, 1, 1), Decimal("0.398")), (date(2025, 2, 1), Decimal("0.2602"))]
    assert filled(text, (MONTH, RATE), rows) == shown


@pytest.mark.parametrize("text", ["{max.rate.first} led.", "{max.rate.first} {max.rate.last} led."])
def test_people_are_named_in_full_and_once(text):
    rows = [("Ann", "Lee", Decimal(1)), ("Bo", "Fell", Decimal(1)), ("Cy", "Ode", Decimal(0))]
    assert filled(text, (FIRST, LAST, RATE), rows) == "Ann Lee, Bo Fell led."


@pytest.mark.parametrize(("word", "shown"), [("vorn", "Ann Lee liegt vorn."), ("doppelt so hoch", None)])
def test_a_proportion_of_the_models_own_is_refused_in_german_too(word, shown):
    rows = [("Ann", "Lee", Decimal(1))]
    assert filled(f"{{1.{FIRST.name}}} liegt {word}.", (FIRST, LAST, RATE), rows) == shown
