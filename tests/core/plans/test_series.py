"""A series has every period of its range, and a comparison sets like against like. Today is 14 May 2025."""

from dataclasses import replace
from datetime import UTC, date, datetime

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.turn.components import pick_component
from fidara_core.turn.drill import drill_down
from fidara_core.turn.summary import summarise
from fidara_tools.explore import EXPLORER
from tests.support.databases import Sample
from tests.support.reader import plan
from tests.support.shop import KEYED, SHOP, cond, fn, shown


def sales(*rows):
    """Each row is a day and an amount, and may name a shop."""
    columns = {"id": "integer", "day": "date", "amount": "integer", "shop": "string"}
    return Sample("sales", columns, [(n, *row, "A")[:4] for n, row in enumerate(rows)], KEYED)


def by(unit, *derive, during=None, **step):
    return {
        "from": "sales",
        "derive": [fn("period", f"start_of_{unit}", "day"), *derive],
        "where": [cond("day", "in_period", period=during)] if during else [],
        "group": ["period"],
        "measures": [fn("sold", "sum", "amount")],
    } | step


def figures(result, first=1):
    return [row[first:] if len(row) > first + 1 else row[first] for row in result.rows]


Q1, THIS_YEAR = {"unit": "quarter", "offset": -1}, {"unit": "year"}
BEFORE = fn("before", "previous", "sold", along="period")
LAST_YEAR = BEFORE | {"against": "last_year"}
WHOLE = {"derive": [LAST_YEAR | {"along": "day"}], "group": []}
SPARSE = sales(("2025-01-10", 5), ("2025-03-10", 7, "B"))
TWO_YEARS = sales(
    ("2024-01-10", 1),
    ("2024-03-10", 2, "B"),
    ("2024-05-14", 4),
    ("2024-05-15", 8),
    ("2024-09-01", 16),
    ("2025-01-10", 100),
    ("2025-04-14", 200),
    ("2025-04-15", 400),
    ("2025-05-02", 800),
)


async def test_an_empty_month_has_a_sum_and_a_count_of_zero_but_no_average(load):
    measures = [fn("sold", "sum", "amount"), fn("n", "count"), fn("mean", "avg", "amount")]
    result = await load([SPARSE])(by("month", during=Q1, measures=measures))
    assert figures(result) == [(5, 1, 5), (0, 0, None), (7, 1, 7)]
    assert result.notes == result.columns[0].partial == ()


@pytest.mark.parametrize(
    ("during", "sold"),
    [
        (None, [5, 0, 7]),
        (THIS_YEAR, [5, 0, 7, 0, 0]),
        ({"start": "2024-12-01"}, [0, 5, 0, 7, 0, 0]),
        ({"year": 2020}, []),
    ],
)
async def test_a_series_covers_its_filter_up_to_today(load, during, sold):
    assert figures(await load([SPARSE])(by("month", during=during))) == sold


async def test_months_to_come_are_filled_only_up_to_the_last_that_has_rows(load):
    result = await load([sales(("2025-04-01", 1), ("2025-07-01", 2))])(by("month", during=THIS_YEAR))
    assert figures(result) == [0, 0, 0, 1, 0, 0, 2]


async def test_each_group_of_a_split_series_has_every_period(load):
    result = await load([SPARSE])(by("month", during=Q1, group=["shop", "period"]))
    assert figures(result, 2) == [5, 0, 0, 0, 0, 7]


async def test_years_are_a_series_as_numbers_too(load):
    step = by("year") | {"derive": [fn("period", "year", "day")]}
    result = await load([sales(("2023-01-01", 1), ("2025-01-01", 2))])(step)
    assert result.rows == [(2023, 1), (2024, 0), (2025, 2)]
    assert result.columns[0].partial == ("2025",)


@pytest.mark.parametrize(
    "steps",
    [
        [by("month", during=Q1, order=[{"ref": "period"}], limit=5)],
        [by("month", where=[cond("sold", "gt", -1)])],
        [by("month", where=[cond("day", "eq", day, any="a") for day in ("2025-01-10", "2025-03-10")])],
        [by("month", during=Q1, group=["id", "period"])],
        [by("month", during=Q1), {"from": "step1", "where": [cond("sold", "gt", -1)]}],
    ],
)
async def test_a_ranking_a_test_of_the_figure_or_a_list_of_records_is_no_series(load, steps):
    assert [row[-1] for row in (await load([SPARSE])(*steps)).rows] == [5, 7]


@pytest.mark.parametrize(
    "steps",
    [
        [by("month", during=Q1, order=[{"ref": "sold"}], limit=5)],
        [by("month", where=[cond("sold", "lt", 100)])],
        [by("month", during=Q1), {"from": "step1", "where": [cond("sold", "lt", 100)]}],
    ],
)
async def test_the_lowest_periods_include_those_with_no_rows(load, steps):
    assert sorted(row[-1] for row in (await load([SPARSE])(*steps)).rows) == [0, 5, 7]


async def test_a_later_step_counts_only_the_months_that_had_rows(load):
    counted = {"from": "step1", "measures": [fn("months", "count")]}
    assert (await load([SPARSE])(by("month", during=Q1), counted)).rows == [(2,)]


async def test_a_plan_made_from_sql_keeps_its_rows_but_marks_them(load):
    verbatim = plan(by("month", during=THIS_YEAR)).model_copy(update={"verbatim": True})
    result = await load([TWO_YEARS]).data.run(verbatim)
    assert figures(result) == [100, 600, 800]
    assert result.columns[0].partial == ("2025-05-01",)


async def test_a_series_without_gaps_takes_one_query(load):
    run = load([SPARSE])
    await run(by("quarter", during=Q1))
    assert len(run.data._source.sent) == 1


async def test_a_series_too_long_to_fill_says_so(load):
    result = await load([SPARSE], row_cap=20)(by("day", during=Q1))
    assert figures(result) == [5, 7]
    assert result.notes == ("Periods with no rows are left out, as there would be too many to list.",)


async def test_a_month_with_rows_only_a_year_earlier_is_in_the_comparison(load):
    result = await load([TWO_YEARS])(by("month", LAST_YEAR, during=Q1))
    assert figures(result) == [(100, 1), (0, None), (0, 2)]
    assert pick_component(result).totals == {"sold": 100, "before": 3}


async def test_a_month_that_fell_to_nothing_is_among_those_that_fell(load):
    step = by("month", fn("change", "change", "sold", along="period", against="last_year"), during=Q1)
    step["where"].append(cond("change", "lt", 0))
    assert shown(await load([TWO_YEARS])(step)) == [("2025-03-01", "0", "-2")]


async def test_a_running_month_meets_the_same_days_of_the_month_before(load):
    result = await load([TWO_YEARS])(by("month", BEFORE))
    assert figures(result)[-2:] == [(600, None), (800, 200)]
    assert result.columns[0].partial == ("2025-05-01",)
    assert result.notes == (
        "May 2025 is still running, so May 1, 2025 to May 14, 2025 is compared with Apr 1, 2025 to Apr 14, 2025.",
    )


async def test_a_running_month_of_an_earlier_step_meets_the_same_days(load):
    again = {
        "from": "step1",
        "derive": [BEFORE],
        "group": ["period"],
        "measures": [fn("sold", "max", "sold")],
    }
    assert figures(await load([TWO_YEARS])(by("month"), again))[-1] == (800, 200)


async def test_on_the_first_of_a_month_one_day_meets_one_day(load):
    run = load([TWO_YEARS], now=datetime(2025, 5, 1, 9, tzinfo=UTC))
    step = by("month", BEFORE, during={"start": "2025-04-01", "end": "2025-05-01"})
    assert figures(await run(step)) == [(600, None), (0, None)]


async def test_this_year_meets_last_year_up_to_the_same_day(load):
    run = load([TWO_YEARS])
    whole = await run(by("month", during=THIS_YEAR) | WHOLE)
    assert whole.rows == [(1500, 7)]
    assert whole.notes == (
        "2025 is still running, so Jan 1, 2025 to May 14, 2025 is compared with Jan 1, 2024 to May 14, 2024.",
    )
    monthly = await run(by("month", LAST_YEAR, during=THIS_YEAR))
    assert figures(monthly) == [(100, 1), (0, None), (0, 2), (600, None), (800, 4)]


async def test_a_year_with_rows_booked_ahead_is_compared_whole(load):
    run = load([replace(TWO_YEARS, rows=[*TWO_YEARS.rows, (99, "2025-06-01", 1000, "A")])])
    whole = await run(by("month", during=THIS_YEAR) | WHOLE)
    assert whole.rows == [(2500, 31)]
    assert whole.notes == ("2025 is still running, and is compared with the whole of the earlier period.",)
    monthly = await run(by("month", LAST_YEAR, during=THIS_YEAR))
    assert pick_component(monthly).totals == {"sold": 2500, "before": 31}


async def test_two_measures_of_unlike_spans_say_so(load):
    measures = [
        fn(name, "sum", "amount", where=[cond("day", "in_period", period={"year": year})])
        for name, year in (("now", 2025), ("then", 2024))
    ]
    result = await load([TWO_YEARS])({"from": "sales", "measures": measures})
    assert result.notes == ("2025 is still running, and is compared with the whole of the earlier period.",)


async def test_weeks_that_the_filter_cuts_are_marked_and_meet_the_same_weekdays(load):
    run = load([sales(("2025-03-24", 1), ("2025-03-25", 2), ("2025-03-31", 4), ("2025-04-01", 8))])
    result = await run(by("week", BEFORE, during={"unit": "month", "offset": -1}))
    assert figures(result)[:2] == [(8, 2), (0, 12)]
    assert result.columns[0].partial == ("2025-03-31", "2025-04-28")
    assert summarise(result, "en") == (
        "Sold was highest in the week of Mar 31, 2025 (part period): 8. Before: 2. "
        "The week of Mar 31, 2025 is only partly covered: Apr 1, 2025 to Apr 6, 2025. "
        "The week of Apr 28, 2025 is only partly covered: Apr 28, 2025 to Apr 30, 2025."
    )


async def test_an_average_per_month_says_that_one_is_not_over(load):
    mean = {"from": "step1", "measures": [fn("mean", "avg", "sold")]}
    result = await load([TWO_YEARS])(by("month", during=THIS_YEAR, fill="period"), mean)
    assert result.rows == [(300,)]
    assert result.notes == ("May 2025 is a part period, but counts here like a whole one.",)


def numbered(year, part, **step):
    derive = [fn("year", year, "day"), fn("part", part, "day")]
    return by("day", **step) | {"derive": derive, "group": ["year", "part"]}


@pytest.mark.parametrize("week_start", ["monday", "sunday"])
@pytest.mark.parametrize(
    ("year", "part", "days", "starts"),
    [
        ("year", "week", ["2024-01-02", "2024-12-30"], ["2024-01-01", "2024-12-30"]),
        ("year", "week", ["2022-01-02", "2022-12-30"], ["2021-12-27", "2022-12-26"]),
        ("start_of_year", "week", ["2024-01-02", "2024-12-30"], ["2024-01-01", "2024-12-30"]),
        ("fiscal_year", "week", ["2024-02-01", "2025-01-31"], ["2024-01-29", "2025-01-27"]),
        ("fiscal_year", "quarter", ["2024-02-01", "2025-01-31"], ["2024-01-01", "2025-01-01"]),
        ("year", "fiscal_quarter", ["2024-01-31", "2024-11-01"], ["2023-11-01", "2024-11-01"]),
    ],
)
async def test_a_number_that_comes_twice_in_a_year_is_two_groups(load, week_start, year, part, days, starts):
    overlay = load_overlay([{"calendar": {"week_start": week_start, "fiscal_year_start": "february"}}])
    result = await load([sales(*zip(days, (1, 2), strict=True))], overlay=overlay)(numbered(year, part))
    first, last = (row for row in shown(result) if row[-1] != "0")
    assert first[:2] == last[:2]
    assert [first[2:], last[2:]] == [(starts[0], "1"), (starts[1], "2")]


async def test_a_numbered_week_drills_down_to_its_own_records(load):
    run = load([sales(("2024-01-02", 1), ("2024-12-30", 2))])
    result = await run(numbered("year", "week"))
    records = await run.data.run(drill_down(EXPLORER, result.plan, result.columns, result.rows[-1], run.data))
    assert [row[1] for row in records.rows] == [date(2024, 12, 30)]


async def test_weeks_that_an_earlier_step_numbers_stay_apart(load):
    step = numbered("year", "week")
    rows = {"from": "sales", "derive": step["derive"]}
    result = await load([sales(("2024-01-02", 1), ("2024-12-30", 2))])(
        rows, step | {"from": "step1", "derive": []}
    )
    assert result.rows == [(2024, 1, date(2024, 1, 1), 1), (2024, 1, date(2024, 12, 30), 2)]


async def test_a_week_beside_its_month_or_quarter_is_not_merged(load):
    run = load([sales(("2024-01-02", 1), ("2024-12-30", 2))])
    for unit in ("month", "quarter", "start_of_month", "start_of_quarter"):
        assert [row[-1] for row in (await run(numbered(unit, "week"))).rows] == [1, 2]


async def test_a_fiscal_years_months_come_in_its_own_order(load):
    overlay = load_overlay([{"calendar": {"fiscal_year_start": "april"}}])
    run = load([sales(("2024-11-02", 1), ("2025-01-30", 2))], overlay=overlay)
    assert (await run(numbered("fiscal_year", "month"))).rows == [(2025, 11, 1), (2025, 12, 0), (2025, 1, 2)]


async def test_a_numbered_week_meets_its_like_of_the_year_before(load):
    step = numbered("year", "week", during={"start": "2025-03-03", "end": "2025-03-09"})
    step["derive"].append(LAST_YEAR | {"along": "part"})
    result = await load([sales(("2024-03-04", 1), ("2024-03-10", 2), ("2025-03-05", 4))])(step)
    assert result.rows == [(2025, 10, date(2025, 3, 3), 4, 3)]


async def test_a_lines_series_goes_by_its_orders_date(load):
    step = {
        "from": "lines",
        "derive": [fn("period", "start_of_month", "orders.day"), BEFORE],
        "group": ["period"],
        "measures": [fn("sold", "sum", "quantity")],
    }
    run = load(SHOP, now=datetime(2025, 3, 9, 9, tzinfo=UTC))
    assert figures(await run(step | {"where": [cond("orders.id", "neq", 2)]})) == [(3, None), (14, None)]
