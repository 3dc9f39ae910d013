"""Random books, with each business figure worked out in plain Python beside the plan."""

import random
from collections import defaultdict
from datetime import date, timedelta

import pytest

from tests.support.databases import ENGINES, Sample
from tests.support.reader import plan, reader
from tests.support.shop import cond, fn

MONTH = fn("month", "start_of_month", "day")
SEEDS = range(4)


async def rows_of(database, sample, step):
    database.load([sample])
    return (await reader(database, [sample.describe()]).run(plan({"from": sample.name} | step))).rows


@pytest.mark.parametrize("engine", ENGINES)
async def test_changes_and_balances_by_month(database, engine):
    database = database(engine)
    for chance in map(random.Random, SEEDS):
        days = [date(2024, 11, 25) + timedelta(chance.randrange(130)) for _ in range(25)]
        moves = [(chance.choice("abc"), day, chance.randint(-9, 9)) for day in days]
        totals = defaultdict(int)
        for item, day, amount in moves:
            totals[item, day.replace(day=1)] += amount
        expected = []
        for month in (date(2025, number, 1) for number in range(1, 6)):
            before = (month - timedelta(1)).replace(day=1)
            for item in sorted({item for item, _ in totals}):
                change = totals.get((item, month), 0) - totals.get((item, before), 0)
                balance = sum(total for (own, when), total in totals.items() if own == item and when <= month)
                expected.append((month, item, totals.get((item, month), 0), change, balance))

        step = {
            "derive": [
                MONTH,
                *(fn(name, name, "moved", along="month") for name in ("change", "running_balance")),
            ],
            "where": [cond("day", "gte", "2025-01-01")],
            "group": ["month", "item"],
            "measures": [fn("moved", "sum", "amount")],
        }
        sample = Sample("moves", {"item": "string", "day": "date", "amount": "integer"}, moves)
        assert await rows_of(database, sample, step) == expected


@pytest.mark.parametrize("engine", ENGINES)
async def test_stock_by_kind_on_any_day(database, engine):
    database, ends = database(engine), [date(2024, month, 1) - timedelta(1) for month in range(1, 13)]
    for chance in map(random.Random, SEEDS):
        lives = [(0, 12), *(sorted(chance.sample(range(13), 2)) for _ in range(8))]
        stock = [
            (f"item {number}", f"kind {number % 3}", day, chance.randint(1, 99))
            for number, (first, last) in enumerate(lives)
            for day in ends[first:last]
        ]
        asked = ends[0] + timedelta(chance.randrange(360))
        taken, held = max(day for day in ends if day <= asked), defaultdict(int)
        for _, kind, day, level in stock:
            if day == taken and kind != "kind 0":
                held[kind] += level

        step = {
            "where": [cond("day", "lte", str(asked)), cond("kind", "neq", "kind 0")],
            "group": ["kind"],
            "measures": [fn("held", "sum", "level")],
        }
        level = {"type": "integer", "balance": "snapshot"}
        sample = Sample("stock", {"item": "string", "kind": "string", "day": "date", "level": level}, stock)
        assert await rows_of(database, sample, step) == sorted(held.items())
