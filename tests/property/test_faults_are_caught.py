"""The comparisons can fail: each must notice a fault that is put in on purpose."""

from dataclasses import replace

import pytest

from fidara_core.emit import scope
from fidara_core.engines import ENGINES
from fidara_core.ir.binding.groups import measures
from tests.property.comparisons import compare_engines, compare_scoped, compare_with_python

# A comparison stops at its first difference, so few of these are ever run.
ENOUGH = 1000


def test_a_scope_pass_that_forgets_one_table(database, monkeypatch):
    tests = scope._tests
    monkeypatch.setattr(
        scope,
        "_tests",
        lambda rule, table, *rest: [] if table.name == "orders" else tests(rule, table, *rest),
    )

    with pytest.raises(AssertionError, match="scoped and cut down differ"):
        compare_scoped(database("sqlite"), database("sqlite"), ENOUGH)


def test_an_engine_that_compares_text_by_its_collation(database, monkeypatch):
    monkeypatch.setitem(ENGINES, "mariadb", replace(ENGINES["mariadb"], exact="{}"))

    with pytest.raises(AssertionError, match="mariadb and sqlite differ"):
        compare_engines([database("sqlite"), database("mariadb")], ENOUGH, local=False)


def test_a_validator_that_leaves_fan_out_alone(database, monkeypatch):
    monkeypatch.setattr(measures, "identity_of", lambda *_: None)

    with pytest.raises(AssertionError, match="the plan and plain Python differ"):
        compare_with_python(database("sqlite"), ENOUGH, primary_keys=True)
