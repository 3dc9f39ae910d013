"""Rows that only the cycle collector can free pile up, and then stall every turn while it does."""

import gc
from contextlib import contextmanager

import pytest

from fidara_core.turn.state import TurnState
from tests.support.api import open_api


@contextmanager
def cycles():
    """Once the block has ended, the list holds all that it left to the collector."""
    gc.collect()
    gc.set_debug(gc.DEBUG_SAVEALL)
    try:
        yield (garbage := [])
        gc.collect()
        garbage += gc.garbage
    finally:
        gc.set_debug(0)
        gc.garbage.clear()


@pytest.mark.parametrize("question", ["revenue by region", "median total by region"])
async def test_a_turns_rows_are_in_no_reference_cycle(question):
    async with open_api() as api:
        with cycles() as garbage:
            for _ in range(3):  # The event loop holds on to the latest for a while.
                assert (await api.ask("admin", question))["row_count"] == 3
    assert not [each for each in garbage if isinstance(each, TurnState)]
    fetched = (each for each in garbage if isinstance(each, list) and each and isinstance(each[0], dict))
    assert not [rows for rows in fetched if "West" in repr(rows)]


async def test_an_exports_cells_are_in_no_reference_cycle():
    async with open_api() as api:
        answer = await api.ask("admin", "revenue by region")
        with cycles() as garbage:
            assert (await api.send("admin", f"GET /export/{answer['message_id']}.xlsx")).is_success
    assert not [each for each in garbage if isinstance(each, tuple) and hasattr(each, "number")]
