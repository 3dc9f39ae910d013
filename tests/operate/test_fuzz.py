"""Seeded nonsense for the parsers that we wrote. Each gives a result, or refuses in its own words."""

import json
import os
import random
from collections import Counter
from datetime import date
from typing import get_args

import pytest

from fidara_agents_builtin.records.formulas import expression
from fidara_core import PlanError
from fidara_core.catalogue.model import Calendar
from fidara_core.errors import DataError, QueryFailed
from fidara_core.ir import FUNCTIONS, parse_plan, period_bounds, period_words
from fidara_core.ir.plan import Period, PeriodUnit, Step
from fidara_core.testing import Harness
from tests.support.turns import PLANS
from tests.support.turns import plan as plan_of

CASES = int(os.environ.get("FUZZ_CASES", "1500"))
NUMBERS = [0, 1, 1, -1, 2, 3, 12, 13, 53, 54, 2025, 9999, 10_000, -2025, 2**31, 2**63, -(10**30)]
DAYS = ["2025-02-28", "2024-02-29", "2025-02-30", "0001-01-01", "9999-12-31", "2025-W01", "", "soon"]
REFS = ["id", "total", "orders.ordered_on", "status", "customers.name", "customers", "orders", "revenue", "x"]
TEXTS = [*DAYS, "a'b", "%", "\0", "\ud800", "İß😀", "1e999", "NaN", "1.5", "open", "*", ".", "x" * 600]
VALUES = [*NUMBERS, *TEXTS, True, 0.5, 1e308, 10**400]


def some(dice, **choices):
    return {key: dice.choice(among) for key, among in choices.items() if dice.random() < 0.35}


def period(dice):
    whole = dict.fromkeys(["offset", "count", "year", "number"], NUMBERS)
    days = some(dice, start=DAYS, end=DAYS) if dice.random() < 0.3 else {}
    unit = {"unit": dice.choice([None, *get_args(PeriodUnit)])}
    return unit | some(dice, **whole, rolling=[True], to_date=[True]) | days


def call(dice, *kinds):
    """A function with about the number of arguments that it takes."""
    function = dice.choice([each for each in FUNCTIONS.values() if each.kind in kinds])
    makers = [{"ref": dice.choice(REFS)}, {"value": dice.choice(VALUES)}, {"period": period(dice)}, {}]
    return function.name, dice.choices(makers, [6, 5, 1, 1], k=dice.choice([0, 1, 1, 1, 2, 2, 3]))


def mutated(dice):
    plan = dice.choice(list(PLANS.values())).to_json()
    step = plan["steps"][0]
    for change in sorted(dice.choices(range(6), k=dice.choice([1, 1, 2]))):
        extra = some(dice, period=[period(dice)]) if dice.random() < 0.5 else {}
        match change:
            case 0 | 1:
                fn, args = call(dice, "scalar", "window", "period")
                step.setdefault("derive", []).append({"name": "x", "fn": fn, "args": args} | extra)
                step.setdefault("select", []).append("x")
            case 2:
                fn, args = call(dice, "aggregate")
                step.setdefault("measures", []).append({"name": "x", "fn": fn, "args": args})
            case 3 | 4:
                op, args = call(dice, "test")
                step.setdefault("where", []).append(
                    {"ref": dice.choice(REFS), "op": op, "args": args} | extra
                )
            case _:
                key = dice.choice([field.alias or name for name, field in Step.model_fields.items()])
                step[key] = dice.choice(
                    [dice.choice(VALUES), dice.choice(REFS), dice.sample(REFS, 2), [{}], None]
                )
    return plan


@pytest.mark.parametrize("measure", [{"fn": "sum"}, {"fn": "median"}, {"fn": "count", "distinct": True}])
async def test_a_measure_of_nothing_is_refused(measure):
    async with Harness.open(installed=False) as harness:
        data = await (await harness.fidara.visit("west")).data()
    with pytest.raises(PlanError, match="needs the column"):
        data.check(plan_of({"measures": [{"name": "x"} | measure]}))


async def test_plans():
    dice, seen, crashes = random.Random(1), Counter(), {}
    async with Harness.open(installed=False) as harness:
        data = await (await harness.fidara.visit("west")).data()
        for _ in range(CASES):
            plan = mutated(dice)
            try:
                await data.run(parse_plan(plan))
                seen["ran"] += 1
            except DataError as error:
                seen["failed" if isinstance(error, QueryFailed) else "refused"] += 1
            except Exception as error:
                crashes[repr(error)[:60]] = json.dumps(plan)[:700]
    assert not crashes, "\n".join(f"{error}: {plan}" for error, plan in crashes.items())
    assert seen["ran"] > CASES / 50 and seen["refused"] > CASES / 4


def test_periods():
    dice, real = random.Random(1), 0
    for _ in range(CASES * 4):
        given = Period.model_validate(period(dice))
        today = dice.choice([date(2024, 2, 29), date(2025, 12, 31), date(2027, 1, 1)])
        calendar = Calendar(week_start=dice.randrange(7), fiscal_start_month=dice.randint(1, 12))
        try:
            span = period_bounds(given, today, calendar)
        except PlanError:
            continue
        real += 1
        assert not (span.start and span.end) or span.start < span.end, (given, today, calendar)
        assert period_words(given, today, calendar)
    assert real > CASES / 2


def formula(dice, depth):
    if depth == 0:
        return dice.choice(["[a]", "[b]]c]", "1", "2.5%", '"x""y"'])
    name, parts = (
        dice.choice(list(expression.FUNCTIONS)),
        [formula(dice, dice.randrange(depth)) for _ in "ab"],
    )
    return dice.choice([dice.choice("+-*/^&=<").join(parts), f"{name}({','.join(parts)})", f"-({parts[0]})"])


def test_formulas():
    """What is accepted prints as a formula that reads the same again."""
    dice, accepted = random.Random(1), 0
    longest = ["[a]" + "+1" * 248, "(" * 30 + "[a]" + ")" * 30, "-" * 497 + "[a]", "[" * 500, '"' * 499]
    for text in [*longest, *(formula(dice, 4) for _ in range(CASES * 2))]:
        if text not in longest and dice.random() < 0.6:
            place = dice.randrange(len(text))
            text = (
                text[:place] + dice.choice(['"', "", *"[]()-,!'\0\n٣😀"]) + text[place + dice.randrange(3) :]
            )
        try:
            term = expression.parse_expression(text)
        except PlanError:
            continue
        accepted += 1
        printed = term.printed(lambda name, over: f"[{name.replace(']', ']]')}]")
        if not {*term.named("call")} & {*expression.OVER_ROWS}:
            again = expression.parse_expression(printed)
            assert [(t.kind, t.text) for t in again.walk()] == [(t.kind, t.text) for t in term.walk()], text
    assert accepted > CASES / 4
