"""What a turn asks of the store, in counts that do not depend on the machine."""

import pytest
from sqlalchemy import event

from fidara_core import User
from fidara_core.store import sqlite_driver
from fidara_web.queries import preferences
from tests.support.api import open_api

ANN = User("1", tenant="a")


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
async def test_a_look_up_is_one_trip_to_the_drivers_thread(store, monkeypatch):
    await preferences.write(store, ANN, {"theme": "dark"})
    trips, real = [], sqlite_driver.Connection._execute
    monkeypatch.setattr(sqlite_driver.Connection, "_execute", lambda *call: trips.append(call) or real(*call))
    assert (await preferences.read(store, ANN), len(trips)) == ({"theme": "dark"}, 1)


async def test_a_new_chat_does_not_look_for_earlier_messages():
    async with open_api() as api:
        statements = []
        event.listen(
            api.fidara.store.engine.sync_engine, "before_cursor_execute", lambda *a: statements.append(a[2])
        )
        chat = (await api.ask("west", "revenue by region"))["conversation_id"]
        assert not any(each.startswith("SELECT messages") for each in statements)
        await api.ask("west", "revenue by region", conversation_id=chat)
        assert any(each.startswith("SELECT messages") for each in statements)
