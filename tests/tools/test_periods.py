"""A date or a period means the same days to the direct planner, the coverage check, the model and a sheet."""

from datetime import date

import pytest

from fidara_agents_builtin.records.sheets.fill.periods import Periods
from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_core import local_readings
from fidara_core.catalogue import Calendar
from fidara_core.ir import Span, period_bounds
from fidara_tools.planning.coverage import left_out
from tests.tools.planning.direct.test_reading import condition
from tests.tools.planning.test_coverage import TODAY, during, judge, plan_of, where


@pytest.mark.parametrize(
    ("typed", "locale", "day", "other"),
    [
        ("1/1/99", "en-US", "1999-01-01", "2099-01-01"),
        ("1/1/99", "en", "1999-01-01", "2099-01-01"),
        ("31.12.75", "de", "1975-12-31", "2075-12-31"),
        ("3-4-25", "en-GB", "2025-04-03", "2025-03-04"),
        ("3/4/25", "en-US", "2025-03-04", "2025-04-03"),
        ("02.03.2025", "en-US", "2025-03-02", "2025-02-03"),
        ("02.03.2025", "en", "2025-03-02", "2025-02-03"),
        ("02.03.2025", "ja", "2025-03-02", "2025-02-03"),
        ("2025/3/2", "en-GB", "2025-03-02", "2025-02-03"),
    ],
)
def test_a_date_has_one_reading(typed, locale, day, other):
    question = f"deliveries since {typed}"
    assert condition(question, locale).period.start == day
    assert local_readings(question, locale) == [f"{typed} means {day}"]
    assert judge(left_out, question, plan_of(during(start=day)), locale) == []
    assert judge(left_out, question, plan_of(during(start=other)), locale) == [typed]
    assert date.fromisoformat(day) in read_date(typed).values()


@pytest.mark.parametrize(
    ("typed", "locale", "told"),
    [
        ("1/1/45", "en-US", "2045-01-01 or 1945-01-01"),
        ("25/03/04", "ja", "2025-03-04"),
        ("25/04/2025", "en-US", "2025-04-25"),
        ("3/4/25", "en", "2025-03-04"),
    ],
)
def test_a_guess_is_left_to_the_model(typed, locale, told):
    question = f"deliveries before {typed}"
    assert condition(question, locale) is None
    assert local_readings(question, locale) == [f"{typed} means {told}"]


@pytest.mark.parametrize(
    ("said", "start", "end"),
    [
        ("FY99", (1999, 1), (2000, 1)),
        ("Q2 FY25", (2025, 4), (2025, 7)),
        ("first quarter 2024", (2024, 1), (2024, 4)),
        ("H2 2024", (2024, 7), (2025, 1)),
        ("the first half of 2024", (2024, 1), (2024, 7)),
        ("September 2024", (2024, 9), (2024, 10)),
    ],
)
def test_a_period_has_one_reading(said, start, end):
    days, question = Span(date(*start, 1), date(*end, 1)), f"deliveries in {said}"
    period = condition(question).period
    assert period_bounds(period, TODAY, Calendar()) == Periods(TODAY, Calendar()).read(said, None) == days
    right = plan_of(during(**period.model_dump(exclude_defaults=True)))
    assert judge(left_out, question, right) == []
    assert judge(
        left_out,
        question,
        plan_of(during(unit="month", number=11, year=2099 if said == "FY99" else start[0])),
    )


@pytest.mark.parametrize("said", ["in previous years", "in the next 7 days"])
def test_the_direct_planner_passes_on_a_period_with_no_sure_edges(said):
    assert condition(f"deliveries {said}") is None


@pytest.mark.parametrize(
    ("question", "plan"),
    [
        ("orders of Yesterday Ltd", plan_of(where("customers.name", "named", "Yesterday Ltd"))),
        ("orders with next day delivery", plan_of()),
        ("orders in the last month of each season", plan_of()),
        ("goals in the second half", plan_of()),
    ],
)
def test_words_that_only_look_like_a_period_are_not_missed(question, plan):
    assert judge(left_out, question, plan) == []
