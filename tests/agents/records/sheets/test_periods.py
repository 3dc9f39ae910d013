from datetime import date

import pytest

from fidara_agents_builtin.records.sheets.fill.periods import NoYear, Periods, Unreadable
from fidara_core.catalogue import Calendar
from fidara_core.ir import Span

PERIODS = Periods(date(2025, 5, 14), Calendar())
FISCAL = Periods(date(2025, 5, 14), Calendar(fiscal_start_month=4))


def span(start, end):
    return Span(date.fromisoformat(f"{start}-01"), date.fromisoformat(f"{end}-01"))


@pytest.mark.parametrize(
    "text", ["2024-03", "03/2024", "Mar 2024", "Mar-24", "März 2024", "Revenue March 2024", "mar"]
)
def test_a_month(text):
    assert PERIODS.read(text, span("2024-01", "2025-01")) == span("2024-03", "2024-04")


def test_quarters_halves_and_years_follow_the_calendar():
    assert PERIODS.read("2024 Q2", None) == span("2024-04", "2024-07")
    assert PERIODS.read("H2 2024", None) == span("2024-07", "2025-01")
    assert FISCAL.read("Q1 FY25", None) == span("2024-04", "2024-07")
    assert FISCAL.read("Sales 2024", None) == span("2024-01", "2025-01")
    assert FISCAL.read("Feb", span("2024-04", "2025-04")) == span("2025-02", "2025-03")


def test_what_is_no_period_or_not_surely_one():
    assert [PERIODS.read(text, None) for text in ("Margin", "Units out", "Top 10")] == [None] * 3
    for text in ("Jan-Mar 2025", "YTD Mar 2025", "2024 vs 2025", "since 2020", "5 Mar 2025 sales"):
        with pytest.raises(Unreadable):
            PERIODS.read(text, None)
    with pytest.raises(NoYear):
        PERIODS.read("Jan", span("2023-01", "2025-01"))
