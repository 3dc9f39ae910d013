from dataclasses import replace
from decimal import Decimal

import pytest

from fidara_agents_builtin.research.analysis import Analysis, AnalysisFailed, analyse
from fidara_core import Result, cell_in_words
from fidara_core.ir import ResultColumn
from fidara_core.testing.sample import NOW
from fidara_tools.isolation import ChildLimits
from tests.support.turns import PLANS

COLUMNS = (
    ResultColumn(name="name", label="Product", type="string", role="dimension"),
    ResultColumn(name="currency", label="Currency", type="string", role="dimension"),
    ResultColumn(name="sales", label="Sales", type="decimal", role="measure", unit_column="currency"),
)
ROWS = [("Valve 4500", "EUR", Decimal("10.10")), ("Pump", "EUR", Decimal("20.20")), ("Hose", "EUR", None)]
SALES = Result(PLANS["revenue"], COLUMNS, ROWS, True, "Sales", NOW)


def run(code, result=SALES, question="", **more):
    return analyse(
        Analysis(code=code, **more), {"R1": result, "R2": SALES}, question, ChildLimits(seconds=60)
    )


async def test_a_result_knows_its_sources_and_units():
    code = "SELECT sum(sales) AS total, sum(sales) / 0 AS nothing FROM R1 WHERE name <> 'Valve 4500' AND sales < 7500"
    made, sources = await run(code, question="under 7,500", columns=[{"name": "total", "like": "R1.sales"}])
    assert (made.rows, made.columns[0].unit, sources) == ([(Decimal("20.20"), None)], "EUR", ["R1"])


@pytest.mark.parametrize(
    ("code", "result", "refusal"),
    [
        ("SELECT 48213.55 AS total FROM R1", SALES, "types the figure 48213.55"),
        ("SELECT '9e6'::DOUBLE AS total FROM R1", SALES, "types the figure"),
        ("SELECT name, 0.18 AS growth FROM R1", SALES, "only repeats numbers"),
        ("SELECT 1", SALES, "at least one result"),
        ("SELECT sum(sales) FROM R1", replace(SALES, complete=False), "only its first rows"),
        (
            "SELECT sum(sales) FROM R1",
            replace(SALES, rows=[*ROWS, ("Pump", "USD", Decimal(1))]),
            "mixes currencies",
        ),
        ("SELECT [sales] FROM R1", SALES, "must be text, a number or a date"),
    ],
)
async def test_what_could_give_a_wrong_figure_is_refused(code, result, refusal):
    with pytest.raises(AnalysisFailed, match=refusal):
        await run(code, result)


async def test_a_difference_of_rates_is_in_points_and_labels_and_notes_carry_over():
    name = COLUMNS[0].model_copy(update={"labels": {"pump_set": "Pump set"}})
    rate = ResultColumn(name="rate", label="Rate", type="decimal", role="measure", percent=True)
    rates = replace(SALES, columns=(name, rate), rows=[("pump_set", Decimal("0.25"))], notes=("A tie.",))
    gap = {"name": "gap", "like": "R1.rate", "points": True}
    made, _ = await run("SELECT name, rate - rate * rate AS gap FROM R1", rates, columns=[gap])
    words = [cell_in_words(made, made.rows[0], column, "en") for column in made.columns]
    assert (words, made.notes) == (["Pump set", "18.75 percentage points"], ("A tie.",))


async def test_an_average_with_a_long_tail_stays_a_decimal():
    days = ResultColumn(name="days", label="Days", type="decimal", role="measure")
    source = replace(SALES, columns=(days,), rows=[(Decimal("95.7777777778"),), (Decimal(94),)])
    made, _ = await run("SELECT days FROM R1", source)
    assert (made.columns[0].type, made.rows) == ("decimal", source.rows)
