"""Periods, zones, and figures that reach into other periods."""

from datetime import UTC, datetime

import pytest

from fidara_core import User
from fidara_core.catalogue.overlay import load_overlay
from tests.support.databases import Sample
from tests.support.shop import SHOP, cond, fn, shown

MARCH = {"unit": "month", "year": 2025, "number": 3}
MONTHLY = {"from": "orders", "group": ["month"], "measures": [fn("revenue", "sum", "total")]}
MONTH = fn("month", "start_of_month", "day")


def during(period, column="day"):
    return [cond(column, "in_period", period=period)]


def events(*times, type="datetime"):
    return Sample("events", {"at": type}, [(time,) for time in times])


def counted_by(function, **more):
    return {
        "from": "events",
        "derive": [fn("k", function, "at")],
        "group": ["k"],
        "measures": [fn("n", "count")],
        **more,
    }


async def test_growth_fetches_the_month_that_the_filter_leaves_out(load):
    derive = [MONTH, *(fn(name, name, "revenue", along="month") for name in ("previous", "change", "growth"))]
    result = await load(SHOP)(MONTHLY | {"derive": derive, "where": during(MARCH)})
    assert shown(result) == [("2025-03-01", "1150.10", "100.10", "1050.00", "10.48951048951049")]


async def test_previous_goes_by_the_calendar_even_from_a_later_step(load):
    result = await load(SHOP)(
        MONTHLY | {"derive": [MONTH]},
        {
            "from": "step1",
            "derive": [
                fn("before", "previous", "revenue", along="month"),
                fn("last_year", "previous", "step1.revenue", along="month", against="last_year"),
            ],
        },
    )
    assert [row for row in shown(result) if row[1:] != ("0.00", None, None)] == [
        ("2024-03-01", "20.00", None, None),
        ("2024-04-01", "0.00", "20.00", None),
        ("2025-02-01", "100.10", None, None),
        ("2025-03-01", "1150.10", "100.10", "20.00"),
        ("2025-04-01", "7.00", "1150.10", None),
    ]


async def test_a_whole_period_against_the_one_before_keeps_groups_that_stopped(load):
    result = await load(SHOP)(
        {
            "from": "orders",
            "derive": [fn("change", "change", "revenue", along="day")],
            "where": during({"unit": "month", "offset": -1}),
            "group": ["customers.region"],
            "measures": [fn("revenue", "sum", "total")],
        }
    )
    assert shown(result) == [
        ("East", "0.00", "-1050.00"),
        ("West", "0.00", "-100.10"),
        (None, "7.00", "7.00"),
    ]


async def test_a_period_to_date_meets_the_same_days(load):
    run = load([events("2024-05-14", "2024-05-15", "2025-01-01", "2025-05-14", "2025-05-15", type="date")])
    result = await run(
        {
            "from": "events",
            "derive": [fn("before", "previous", "n", along="at")],
            "where": during({"unit": "year", "to_date": True}, "at"),
            "measures": [fn("n", "count")],
        }
    )
    assert result.rows == [(2, 1)]


async def test_weeks_meet_whole_weeks_of_last_year(load):
    run = load([events("2024-03-03", "2024-03-04", "2024-03-10", "2024-03-11", "2025-03-05", type="date")])
    step = counted_by("start_of_week", where=during({"start": "2025-03-03", "end": "2025-03-09"}, "at"))
    step["derive"].append(fn("before", "previous", "n", along="k", against="last_year"))
    assert shown(await run(step)) == [("2025-03-03", "1", "2")]


async def test_a_leap_day_is_not_added_to_the_day_before(load):
    run = load([events("2024-02-28", "2024-02-29", "2025-02-28", type="date")])
    step = counted_by("start_of_day", where=during({"year": 2025}, "at"))
    step["derive"].append(fn("before", "previous", "n", along="k", against="last_year"))
    assert [row for row in shown(await run(step)) if row[1:] != ("0", "0")] == [("2025-02-28", "1", "1")]
    assert (await run(step)).notes[-1].startswith("Feb 29, 2024 has no day to be compared with")


async def test_gaps_are_filled_up_to_today(load):
    result = await load(SHOP)(
        MONTHLY | {"derive": [MONTH], "where": during({"unit": "year"}), "fill": "month"}
    )
    assert [row[1] for row in shown(result)] == ["0.00", "100.10", "1150.10", "7.00", "0.00"]


async def test_gaps_are_filled_for_each_group_between_the_first_and_last_rows(load):
    step = MONTHLY | {"derive": [MONTH], "group": ["status", "month"], "fill": "month"}
    result = await load(SHOP)(step | {"where": [cond("status", "in", "shipped", "open")]})
    assert len(result.rows) == 2 * 13
    assert shown(result)[11:14] == [
        ("open", "2025-02-01", "0.00"),
        ("open", "2025-03-01", "100.10"),
        ("shipped", "2024-03-01", "20.00"),
    ]


async def test_a_moving_average_counts_an_empty_month_as_zero(load):
    result = await load(SHOP)(
        MONTHLY | {"derive": [MONTH, fn("mean", "moving_average", "revenue", 2, along="month")]}
    )
    assert [row[2] for row in shown(result)] == ["20", "10", *["0"] * 9, "50.05", "625.1", "578.55"]


@pytest.mark.parametrize("since", [during({"start": "2025-03-01"}), [cond("month", "gte", "2025-03-01")]])
async def test_a_running_balance_starts_from_its_opening_value(load, since):
    derive = [
        MONTH,
        fn("balance", "running_balance", "revenue", along="month"),
        fn("so_far", "running_total", "revenue", along="month"),
    ]
    result = await load(SHOP)(MONTHLY | {"derive": derive, "where": since})
    assert shown(result) == [
        ("2025-03-01", "1150.10", "1270.20", "1150.10"),
        ("2025-04-01", "7.00", "1277.20", "1157.10"),
        ("2025-05-01", "0.00", "1277.20", "1157.10"),
    ]


async def test_this_week_is_the_users_week(load):
    # It is already Monday morning in Auckland.
    options = {
        "user": User("1", timezone="Pacific/Auckland"),
        "now": datetime(2025, 5, 11, 20, tzinfo=UTC),
        "timezone": "UTC",
    }
    run = load(
        [events("2025-05-11 11:59:59", "2025-05-11 12:00:00", "2025-05-18 11:59:59", "2025-05-18 12:00:00")],
        **options,
    )
    result = await run({"from": "events", "where": during({"unit": "week"}, "at"), "order": [{"ref": "at"}]})
    assert shown(result) == [("2025-05-12 00:00:00",), ("2025-05-18 23:59:59",)]


async def test_days_follow_daylight_saving(load):
    times = (
        "2025-03-09 04:59:59",
        "2025-03-09 05:00:00",
        "2025-03-10 03:59:59",
        "2025-03-10 04:00:00",
        "1999-07-01 04:30:00",
    )
    run = load([events(*times)], user=User("1", timezone="America/New_York"), timezone="UTC")
    assert shown(await run(counted_by("start_of_day"))) == [
        ("1999-07-01", "1"),
        ("2025-03-08", "1"),
        ("2025-03-09", "2"),
        ("2025-03-10", "1"),
    ]


async def test_elapsed_time_counts_the_hour_of_a_clock_change(load):
    trips = Sample(
        "trips", {"a": "datetime", "b": "datetime"}, [("2025-03-30 01:00:00", "2025-03-30 04:00:00")]
    )
    run = load([trips], timezone="Europe/Berlin")
    assert (
        await run({"from": "trips", "derive": [fn("h", "hours_between", "a", "b")], "select": ["h"]})
    ).rows == [(2,)]


async def test_dates_and_zoneless_times_are_never_shifted(load):
    table = Sample("events", {"day": "date", "at": "datetime"}, [("2025-03-01", "2025-03-01 00:30:00")])
    run = load([table], user=User("1", timezone="America/Los_Angeles"))
    result = await run({"from": "events", "where": during(MARCH) + during(MARCH, "at")})
    assert shown(result) == [("2025-03-01", "2025-03-01 00:30:00")]


async def test_every_spelling_of_a_time_falls_in_its_day(load):
    run = load(
        [
            events(
                "2025-03-01",
                "2025-03-01T00:00:00",
                "2025-03-31T23:59:59.999999",
                "2025-04-01",
                "2025-02-28T23:59:59",
            )
        ]
    )
    step = {"from": "events", "measures": [fn("n", "count")]}
    assert (await run(step | {"where": during(MARCH, "at")})).rows == [(3,)]
    assert (await run(step | {"where": [cond("at", "lte", "2025-03-31")]})).rows == [(4,)]


async def test_the_overlays_calendar(load):
    overlay = load_overlay([{"calendar": {"week_start": "sunday", "fiscal_year_start": "february"}}])
    run = load([events("2025-01-31", "2025-02-01", "2025-05-04", type="date")], overlay=overlay)
    assert (await run(counted_by("fiscal_year"))).rows == [(2025, 1), (2026, 2)]
    assert (await run(counted_by("fiscal_quarter"))).rows == [(1, 1), (2, 1), (4, 1)]
    weeks = shown(await run(counted_by("start_of_week")))
    assert [row for row in weeks if row[1] != "0"] == [("2025-01-26", "2"), ("2025-05-04", "1")]
    last_quarter = during({"unit": "fiscal_quarter", "offset": -1}, "at")
    assert shown(await run(counted_by("start_of_fiscal_quarter", where=last_quarter))) == [
        ("2025-02-01", "1")
    ]
