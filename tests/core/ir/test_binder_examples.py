"""The binder's stages open with a plan and what it is bound to. Here each plan is bound, and must give that."""

import json
from datetime import datetime
from importlib import import_module

import pytest
import yaml

from fidara_core.catalogue.reader import read_catalogue
from fidara_core.emit.prune import prune
from fidara_core.errors import PlanError
from fidara_core.ir import parse_plan
from fidara_core.ir.caveats import RowFacts
from fidara_core.ir.checks import bind
from tests.support.databases import Sample
from tests.support.shop import SHOP
from tests.support.sketch import sketch

IN_OWN_CURRENCY = {"type": "decimal", "unit": {"column": "currency"}}
OTHERS = [
    Sample("bills", {"currency": "string", "amount": IN_OWN_CURRENCY}, []),
    Sample(
        "invoices", {"void": "boolean", "day": "date", "due": {"type": "number", "balance": "current"}}, []
    ),
]
NOT_VOID = {"semantic_filters": [{"column": "void", "kind": "optional", "op": "eq", "value": False}]}
TABLES = [each.describe() | (NOT_VOID if each.name == "invoices" else {}) for each in (*SHOP, *OTHERS)]
CATALOGUE = read_catalogue(
    json.dumps({"tables": TABLES, "db_type": "sqlite"}).encode(), tenant=None
).catalogue
STAGES = [
    "model.units",
    "sources.defaults",
    "derive.predicates",
    "derive.windows",
    "rows.joins",
    "groups.grouping",
    "groups.fan_out",
    "groups.passes",
    "groups.earlier_periods",
    "steps.ordering",
    "steps.ties",
    "steps.reading",
    "steps.balances",
]


def after(stage, before):
    plan = parse_plan({"steps": [{"name": "result", **yaml.safe_load(before)}]})
    facts = RowFacts(tied=frozenset({"result"})) if stage == "steps.ties" else None
    try:
        bound = bind(plan, CATALOGUE, now=datetime(2025, 5, 14), facts=facts)
    except PlanError as error:
        return str(error)
    if stage == "steps.reading":
        return bound.outline.reading
    return sketch(prune(bound.relation, [output.field for output in bound.outputs]), lettered=True)


@pytest.mark.parametrize("stage", STAGES)
def test_a_stage_does_what_its_docstring_shows(stage):
    example = import_module(f"fidara_core.ir.binding.{stage}").__doc__.partition("Before:")[2]
    before, _, shown = example.partition("After:")

    assert after(stage, before).split() == shown.split()
