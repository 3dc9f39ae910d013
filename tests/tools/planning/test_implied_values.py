"""A status that a plan expresses in another way, and questions about the whole company."""

import json
from datetime import date
from types import SimpleNamespace

import pytest

from fidara_core import User
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.ir import check, parse_plan
from fidara_core.testing import Harness, ScriptedModel
from fidara_tools.planning.coverage import left_out
from tests.support.drafts import revenue, where

STATUSES = ["open", "part_paid", {"value": "paid", "label": "Bezahlt"}, "void"]
COLUMNS = [
    {"name": "id", "type": "integer"},
    {"name": "due_on", "type": "date"},
    {"name": "left_over", "type": "decimal", "balance": "current"},
    {"name": "status", "type": "string", "values": {"kind": "enum", "options": STATUSES}},
]
OVERLAY = {
    "tables": {
        "invoices": {
            "filters": {
                "pending": {"sql": "status IN ('open', 'part_paid')"},
                "late": {"sql": "left_over > 0 AND due_on < CURRENT_DATE"},
            },
            "computed": {"days_late": {"sql": "CASE WHEN left_over > 0 THEN CURRENT_DATE - due_on END"}},
        }
    },
    "metrics": {
        "receivables": {"table": "invoices", "sql": "SUM(left_over)"},
        "to_chase": {"table": "invoices", "sql": "COUNT(*)", "where": "pending"},
    },
}
RAW = {"db_type": "sqlite", "tables": [{"name": "invoices", "columns": COLUMNS, "primary_key": ["id"]}]}
CATALOGUE = read_catalogue(
    json.dumps(RAW).encode(), tenant=None, overlay=Overlay.model_validate(OVERLAY)
).catalogue
OWING = {
    "balance": {"where": [where("left_over", "gt", 0)]},
    "balance not zero": {"where": [where("left_over", "neq", 0)]},
    "filter on the status": {"where": [where("pending", "is_true")]},
    "filter on the balance": {"where": [where("late", "is_true")]},
    "computed column": {"where": [where("days_late", "not_null")]},
    "metric of the balance": {"measures": [{"name": "n", "metric": "receivables"}]},
    "metric with a filter": {"measures": [{"name": "n", "metric": "to_chase"}]},
}
SETTLED = {
    "no balance": {"where": [where("left_over", "eq", 0)]},
    "not the filter": {"where": [where("pending", "is_false")]},
}
UNPAID = [
    ("invoices still not paid", "paid"),
    ("invoices that haven’t been fully paid", "paid"),
    ("invoices yet to be paid", "paid"),
    ("open invoices", "open"),
    ("Rechnungen, die noch nicht bezahlt sind", "bezahlt"),
]


def unused(question, step):
    today, plan = date(2026, 5, 14), parse_plan({"steps": [{"name": "s", "from": "invoices", **step}]})
    data = SimpleNamespace(catalogue=CATALOGUE)
    turn = SimpleNamespace(question=question, user=User("1"), today=today, data=data, earlier=None)
    return left_out(turn, plan, check(plan, CATALOGUE, today=today))


@pytest.mark.parametrize("way", OWING)
def test_any_way_to_say_that_something_is_owed_will_do(way):
    assert [unused(question, OWING[way]) for question, _ in UNPAID] == [[]] * len(UNPAID)
    assert unused("paid invoices", OWING[way]) == ["paid"]
    assert unused("void invoices", OWING[way]) == ["void"]


def test_so_will_the_other_statuses():
    step = {"where": [where("status", "in", "open", "part_paid")]}
    assert [unused(question, step) for question, _ in UNPAID] == [[]] * len(UNPAID)


@pytest.mark.parametrize("way", SETTLED)
def test_the_opposite_test_will_not(way):
    assert unused("paid invoices", SETTLED[way]) == []
    assert [unused(question, SETTLED[way]) for question, _ in UNPAID] == [[word] for _, word in UNPAID]


@pytest.mark.parametrize("step", [{}, {"select": ["id", "left_over"]}], ids=["all", "balance only shown"])
def test_nor_will_no_test(step):
    assert [unused(question, step) for question, _ in UNPAID] == [[word] for _, word in UNPAID]


@pytest.mark.parametrize(
    ("whole", "own"),
    [
        ("How handsomely is the company doing?", "How handsomely am I doing?"),
        ("Wie prächtig ist der Firmenumsatz?", "Wie prächtig läuft es bei mir?"),
        ("Comment se porte l’entreprise ?", "Comment vont mes affaires ?"),
        ("¿Qué tal le va a la compañía?", "¿Qué tal me va?"),
        ("Como vai o negócio?", "Como estou indo?"),
        ("كيف حال مبيعات الشركة؟", "كيف حال مبيعاتي؟"),
    ],
)
async def test_the_companys_figure_says_whose_it_is_in_each_language(whole, own):
    async with Harness.open(model=ScriptedModel(builder=revenue())) as harness:
        for question in (whole, own):
            answer = await harness.ask("west", question)
            assert (answer.access_notes[0] in answer.text) == (question == whole)
