"""What must hold for any plan. Run with -s to see how many were tried."""

import pytest

from tests.property.comparisons import (
    compare_computed,
    compare_engines,
    compare_scoped,
    compare_stored,
    compare_with_python,
)
from tests.property.trials import PLANS
from tests.support.databases import ENGINES


def test_every_engine_gives_the_same_rows(database):
    tally = compare_engines([database(engine) for engine in ENGINES], PLANS)

    print(f"Different plans, equal on {', '.join(ENGINES)} and the local engine: {dict(tally)}")
    assert tally["with rows"] > 0.5 * tally.total() > 0.4 * PLANS
    assert tally["refused"] < 0.15 * PLANS


@pytest.mark.parametrize("engine", ENGINES)
def test_a_scope_is_the_same_as_lacking_the_rows(database, engine):
    tally = compare_scoped(database(engine), database(engine), PLANS // len(ENGINES))

    print(f"Different plans, equal when scoped and when cut down, on {engine}: {dict(tally)}")
    assert tally["with rows"] > 0.25 * tally.total()


@pytest.mark.parametrize("engine", ENGINES)
def test_stored_forms_and_json_keys_agree_with_a_plain_copy(database, engine):
    tally = compare_stored(database(engine), database(engine), PLANS // len(ENGINES))

    print(f"Different plans, equal when plain and when in stored forms, on {engine}: {dict(tally)}")
    assert tally["with rows"] > 0.25 * tally.total()


@pytest.mark.parametrize("engine", ENGINES)
def test_computed_columns_agree_with_a_plain_copy(database, engine):
    tally = compare_computed(database(engine), database(engine), PLANS // len(ENGINES))

    print(f"Different plans, equal when plain and when computed, on {engine}: {dict(tally)}")
    assert tally["with rows"] > 0.25 * tally.total()


@pytest.mark.parametrize("primary_keys", [True, False], ids=["keyed", "keyless"])
@pytest.mark.parametrize("engine", ENGINES)
def test_a_measure_takes_each_row_once(database, engine, primary_keys):
    """Against plain Python, since the engines could all agree on a multiplied number."""
    count = PLANS // len(ENGINES) // 2

    assert compare_with_python(database(engine), count, primary_keys) >= count
