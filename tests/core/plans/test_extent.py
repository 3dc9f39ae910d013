"""A period in which the data begins or ends is no whole one. Today is 14 May 2025."""

from datetime import date, timedelta

import pytest

from fidara_core.turn.summary import summarise
from tests.core.plans.test_series import LAST_YEAR, by, sales
from tests.support.shop import cond, fn


def daily(first, last):
    days = range((date.fromisoformat(last) - date.fromisoformat(first)).days + 1)
    return sales(*((date.fromisoformat(first) + timedelta(days=n), 1) for n in days))


BEGINS = "January 2024 is only partly covered, as the data begins on Jan 20, 2024."
ENDS = "April 2024 is only partly covered, as the data ends on Apr 10, 2024."
MEAN = {"from": "step1", "measures": [fn("mean", "avg", "sold")]}


@pytest.mark.parametrize("during", [None, {"start": "2024-01-01", "end": "2024-04-30"}])
async def test_a_trend_skips_the_periods_in_which_the_data_begins_and_ends(load, during):
    result = await load([daily("2024-01-20", "2024-04-10")])(by("month", during=during))
    assert result.columns[0].partial == ("2024-01-01", "2024-04-01") and result.notes == (BEGINS, ENDS)
    assert summarise(result, "en").startswith(
        "Sold rose by 2 (6.9%), from 29 in February 2024 to 31 in March 2024."
    )


@pytest.mark.parametrize(
    ("table", "step"),
    [
        (daily("2024-01-03", "2024-04-28"), by("month")),
        (sales(*((date(2024, month, 15), 1) for month in range(1, 13))), by("month")),
        (daily("2024-01-01", "2024-04-30"), by("month", where=[cond("id", "between", 20, 100)])),
    ],
    ids=["a holiday", "one date a month", "one customer's first order"],
)
async def test_an_ordinary_gap_leaves_a_period_whole(load, table, step):
    result = await load([table])(step)
    assert result.columns[0].partial == () and result.notes == ()


PER_MONTH = {
    "from": "sales",
    "derive": [fn("period", "start_of_month", "day"), fn("mean", "divide", "sold", "months")],
    "measures": [fn("sold", "sum", "amount"), fn("months", "count_distinct", "period")],
}
AVERAGES = {
    "avg": [by("month"), MEAN],
    "over a count of rows": [
        by("month"),
        {
            "from": "step1",
            "measures": [fn("all", "sum", "sold"), fn("months", "count")],
            "derive": [fn("mean", "divide", "all", "months")],
        },
    ],
    "over a count of months": [PER_MONTH],
    "used later": [by("month"), MEAN, {"from": "step2", "derive": [fn("yearly", "multiply", "mean", 12)]}],
}


@pytest.mark.parametrize("kind", AVERAGES)
async def test_an_average_names_the_part_periods_that_it_counts(load, kind):
    async def notes(*days):
        return (await load([daily(*days)])(*AVERAGES[kind])).notes

    counted = "is a part period, but counts here like a whole one."
    assert await notes("2025-03-01", "2025-05-14") == (f"May 2025 {counted}",)
    assert await notes("2025-03-01", "2025-04-30") == ()
    assert await notes("2024-01-20", "2024-03-31") == (BEGINS, f"January 2024 {counted}")


@pytest.mark.parametrize(
    ("first", "notes"),
    [
        ("2023-01-02", ()),
        ("2023-09-01", ("The earlier period is only partly covered, as the data begins on Sep 1, 2023.",)),
        ("2024-01-02", ("The data begins on Jan 2, 2024.",)),
    ],
)
async def test_a_comparison_says_that_the_data_begins_after_its_earlier_period_does(load, first, notes):
    whole = {"derive": [LAST_YEAR | {"along": "day"}], "group": []}
    step = by("year", during={"unit": "year", "year": 2024}) | whole
    assert (await load([daily(first, "2024-12-31")])(step)).notes == notes


async def test_a_year_that_was_named_and_has_no_rows_is_said_to_have_none(load):
    years = [
        cond("day", "in_period", period={"unit": "year", "year": each}, any="either") for each in (2024, 2022)
    ]
    result = await load([daily("2024-01-01", "2024-12-31")])(by("year", where=years))
    assert summarise(result, "en") == "Sold in 2024: 366. There is none in 2022."
    own = {"sales": {"row_filter": "shop = 'A'"}}
    result = await load([daily("2024-01-01", "2024-12-31")], own)(by("year", where=years))
    assert result.notes == ("There is none that you can see in 2022.",)
