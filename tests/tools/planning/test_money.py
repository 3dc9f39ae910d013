import json
from datetime import date

import pytest

from fidara_core.catalogue.overlay import load_overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.ir import check
from fidara_tools.planning.coverage.money import missing_currencies, wrong_date
from tests.support.databases import Sample
from tests.support.reader import plan
from tests.support.shop import cond, fn

COLUMNS = {
    "posted_on": "date",
    "issued_on": "date",
    "currency": "string",
    "total": {"type": "decimal", "unit": {"column": "currency"}, "base": "dollars"},
    "dollars": {"type": "decimal", "unit": "USD"},
}
DOCUMENT = {"db_type": "sqlite", "tables": [Sample("bills", COLUMNS, []).describe()]}
OVERLAY = load_overlay(
    [{"metrics": {"billed": {"table": "bills", "sql": "SUM(total)", "date": "posted_on"}}}]
)
CATALOGUE = read_catalogue(json.dumps(DOCUMENT).encode(), tenant=None, overlay=OVERLAY).catalogue


@pytest.mark.parametrize(
    ("question", "pin", "missing"),
    [
        ("Rechnungen über 1.500 €", [], ["€"]),
        ("Rechnungen über 1.500 €", [cond("currency", "eq", "EUR")], []),
        ("bills over $1,500", [], []),
        ("bills over 1,500", [], []),
    ],
)
def test_a_typed_currency_must_reach_the_plan(question, pin, missing):
    planned = plan({"from": "bills", "where": [cond("total", "gt", 1500), *pin]})
    outline = check(planned, CATALOGUE, today=date(2025, 5, 14))
    assert list(missing_currencies(question, planned, outline, CATALOGUE)) == missing


@pytest.mark.parametrize(
    ("question", "column", "objects"),
    [
        ("billed in 2024", "issued_on", True),
        ("billed in 2024", "posted_on", False),
        ("billed in 2024, by issue date", "issued_on", False),
    ],
)
def test_a_metric_goes_by_its_own_date_unless_the_question_says(question, column, objects):
    step = {"from": "bills", "where": [cond(column, "in_period", period={"year": 2024})]}
    planned = plan(step | {"measures": [{"name": "billed", "metric": "billed"}]})
    assert bool(wrong_date(question, planned, CATALOGUE)) == objects


POSTED = cond("posted_on", "in_period", period={"year": 2024})


@pytest.mark.parametrize(
    ("step", "objects"),
    [
        ({"where": [POSTED, cond("issued_on", "lt", "2024-12-31")]}, False),
        ({"where": [POSTED, POSTED | {"ref": "issued_on"}]}, True),
        ({"where": [cond("posted_on", "not_null"), cond("issued_on", "lt", "2024-12-31")]}, True),
        (
            {"where": [POSTED], "derive": [fn("month", "start_of_month", "issued_on")], "group": ["month"]},
            True,
        ),
    ],
)
def test_another_date_may_narrow_a_metric_that_is_cut_by_its_own(step, objects):
    planned = plan({"from": "bills", "measures": [{"name": "billed", "metric": "billed"}], **step})
    assert bool(wrong_date("overdue at the end of 2024", planned, CATALOGUE)) == objects
