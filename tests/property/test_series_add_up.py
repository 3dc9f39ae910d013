"""A series and a comparison add up to what the same days give when they are asked for alone."""

import random
from datetime import UTC, date, datetime, time, timedelta

import pytest

from fidara_core.catalogue.model import Calendar
from fidara_core.ir.periods import DAY, Span, move, start_of
from tests.property.trials import PLANS, SEED
from tests.support.databases import ENGINES, Sample
from tests.support.reader import plan, reader
from tests.support.shop import KEYED, cond, fn

COLUMNS = {"id": "integer", "day": "date", "shop": "string", "amount": "integer"}
LONGEST = {"day": 40, "week": 200, "month": 500, "quarter": 700, "year": 700}
SOLD = [fn("sold", "sum", "amount")]


def trials(database):
    """Each is a reader of a few scattered sales, its today, a unit, a span that may end after today, and the dice."""
    dice = random.Random(f"{SEED}.{database.db_type}")
    for _ in range(max(PLANS // 60, 1)):
        today = date(2027, 1, 1) + timedelta(dice.choice([0, dice.randrange(365)]))
        days = [today - timedelta(dice.randrange(dice.choice([60, 430, 900]))) for _ in range(40)]
        rows = [(n, day, dice.choice("abc"), dice.randrange(1, 10**6)) for n, day in enumerate(days)]
        sales = Sample("sales", COLUMNS, rows, KEYED)
        database.load([sales])
        data = reader(database, [sales.describe()], now=datetime.combine(today, time(12), UTC))
        for _ in range(12):
            unit = dice.choice(list(LONGEST))
            start = today - timedelta(dice.randrange(LONGEST[unit]))
            yield data, today, unit, Span(start, start + timedelta(dice.randint(1, LONGEST[unit]))), dice


def during(span):
    return [cond("day", "in_period", period={"start": str(span.start), "end": str(span.end - DAY)})]


def series(unit, span, split, *derive):
    derive = [fn("period", f"start_of_{unit}", "day"), *derive]
    group = ["period", "shop"] if split else ["period"]
    return plan({"from": "sales", "derive": derive, "where": during(span), "group": group, "measures": SOLD})


async def alone(data, span):
    return (await data.run(plan({"from": "sales", "where": during(span), "measures": SOLD}))).rows[0][0] or 0


@pytest.mark.parametrize("engine", ENGINES)
async def test_a_series_has_every_period_and_they_add_up_to_its_range(database, engine):
    with_rows = 0
    for data, today, unit, span, dice in trials(database(engine)):
        rows = (await data.run(series(unit, span, dice.random() < 0.5))).rows
        assert sum(row[-1] for row in rows) == await alone(data, span)
        starts = [start_of(span.start, unit, Calendar())]
        while (following := move(starts[-1], unit, 1)) < min(span.end, today + DAY):
            starts.append(following)
        shops = sorted({row[1:-1] for row in rows})
        assert [row[:-1] for row in rows] == [(start, *shop) for start in starts for shop in shops]
        with_rows += bool(rows)
    assert with_rows > 10


@pytest.mark.parametrize("engine", ENGINES)
async def test_each_side_of_a_comparison_adds_up_to_its_days_asked_for_alone(database, engine):
    with_rows = 0
    for data, today, unit, span, dice in trials(database(engine)):
        against = dice.choice(["previous", "last_year"])
        back = (unit, -1) if against == "previous" else ("week", -52) if unit == "week" else ("year", -1)
        step = series(
            unit, span, dice.random() < 0.5, fn("before", "previous", "sold", along="period", against=against)
        )
        # A test of the figure that every row passes: such a result is not filled, yet must lose no earlier row.
        if dice.random() < 0.5:
            where = [*during(span), cond("sold", "gte", 0)]
            step = plan(step.steps[0].to_json() | {"where": where})
        rows = (await data.run(step)).rows
        so_far = span & Span(None, today + DAY)
        sides = [sum(row[side] or 0 for row in rows) for side in (-2, -1)]
        assert sides == [await alone(data, so_far), await alone(data, so_far.moved(*back))], (step, today)
        with_rows += all(sides)
    assert with_rows > 8
