"""Large answers: what a page, a chat and a user may take, and that no row is lost for it."""

import asyncio

from sqlalchemy import event, func, select

from fidara_core.store import chats, pages, tables
from fidara_core.testing import plugin_of
from fidara_web.routes import messages
from tests.support.api import Waiter, open_api
from tests.support.stores import count

ORDERS = [(100 + number, 1, "2025-01-01", "open", number, 0) for number in range(2500)]
TOTALS = [f"{number}.00" for number in range(2500)]


async def all_rows(api, answer, query=""):
    """The rows, and how many requests they took."""
    rows, offset, requests = [], 0, 0
    while offset is not None:
        page = await api.ok(
            "west", f"GET /messages/{answer['message_id']}/rows?limit=1000&offset={offset}{query}"
        )
        rows, offset, requests = rows + page["rows"], page["next_offset"], requests + 1
    return rows, requests


async def stored_bytes(api):
    return (await api.fidara.store.first(select(func.sum(tables.row_pages.c.size))))[0]


async def test_pages_are_bounded_in_bytes_and_together_hold_every_row(store_url, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 2000)
    monkeypatch.setattr(messages, "MAX_ROWS_BYTES", 5000)
    async with open_api(database_url=store_url) as api:
        api.app.insert("orders", ORDERS[:900])
        answer = await api.ask("west", "orders")
        assert 20 < len(answer["rows"]) < 50
        rows, requests = await all_rows(api, answer)
        assert ([row[-1] for row in rows[2:-1]], requests > 2) == (TOTALS[:900], True)
        backwards, requests = await all_rows(api, answer, f"&sort={answer['columns'][0]['name']}&desc=true")
        assert (backwards, requests > 2) == (sorted(rows, reverse=True), True)


async def test_a_chat_comes_in_pages_bounded_by_count_and_by_bytes(store_url, monkeypatch):
    async def walk(limit):
        found, before = [], ""
        while True:
            page = await api.ok("west", f"GET /conversations/{chat}?limit={limit}{before}")
            found.insert(0, [each["id"] for each in page["messages"]])
            if not page["has_earlier"]:
                return found
            before = f"&before={found[0][0]}"

    async with open_api(database_url=store_url) as api:
        first = await api.ask("west", "orders")
        chat, ids = first["conversation_id"], [first["message_id"]]
        ids += [(await api.ask("west", "orders", conversation_id=chat))["message_id"] for _ in range(4)]
        assert await walk(2) == [ids[:1], ids[1:3], ids[3:]]
        monkeypatch.setattr(chats, "THREAD_BYTES", 10)
        assert await walk(50) == [[each] for each in ids]
        assert (await api.fails("east", f"GET /conversations/{chat}?before={ids[2]}"))[0] == 404


async def test_past_the_quota_rows_are_fetched_again_and_never_mixed_with_changed_ones(store_url):
    async with open_api(database_url=store_url, row_quota_mb=0.01) as api:
        api.app.insert("orders", ORDERS)
        kept = await api.ask("west", "orders")
        size = await stored_bytes(api)
        assert 0 < size < 10_000  # As JSON they take 80 kB.
        fetched, changed = await api.ask("west", "orders"), await api.ask("west", "orders")
        assert await stored_bytes(api) == size

        queries = len(api.app.queries)
        rows, _ = await all_rows(api, fetched)
        assert ([row[-1] for row in rows[2:-1]], len(api.app.queries)) == (TOTALS, queries + 1)

        api.app.database.execute("UPDATE orders SET total = -1 WHERE id = 1600")
        assert (await all_rows(api, kept))[0] == rows
        route = f"GET /messages/{changed['message_id']}/rows?limit=1000&offset="
        assert (await api.ok("west", route + "0"))["rows"] == rows[:1000]
        assert (await api.fails("west", route + "1000"))[:2] == (409, "rows_changed")

        await api.ask("admin", "orders")  # The quota is each user's own.
        assert await stored_bytes(api) > size


async def test_a_chat_is_deleted_in_several_transactions(store_url, monkeypatch):
    monkeypatch.setattr(chats, "DELETED_BYTES", 10_000)
    deletes = []
    async with open_api(database_url=store_url) as api:
        api.app.insert("orders", ORDERS)
        chat = (await api.ask("west", "orders"))["conversation_id"]
        for _ in range(2):
            await api.ask("west", "orders", conversation_id=chat)

        @event.listens_for(api.fidara.store.engine.sync_engine, "after_cursor_execute")
        def note(_connection, cursor, statement, *_):
            deletes.extend([cursor.rowcount] if statement.startswith("DELETE FROM messages") else [])

        await api.ok("west", f"DELETE /conversations/{chat}")
        assert (deletes, await count(api.fidara.store, tables.row_pages)) == ([1, 1, 1], 0)


async def test_deleting_a_chat_stops_its_turn_on_any_process(store_url, monkeypatch):
    monkeypatch.setattr(chats.LEASE, "renewal_seconds", 0.05)
    options = {"database_url": store_url, "plugins": {"waiter": plugin_of(Waiter())}}
    async with open_api(**options) as here, open_api(**options) as elsewhere:
        for deleting in (here, elsewhere):
            turn = await here.fidara.start(await here.fidara.visit("west"), "wait", agent="waiter")
            await anext(step async for step in turn.steps() if step == "Waiting")
            assert (await deleting.fails("east", f"DELETE /conversations/{turn.conversation_id}"))[0] == 404
            await deleting.ok("west", f"DELETE /conversations/{turn.conversation_id}")
            assert (await asyncio.wait_for(turn.answer(), 30)).status != "success"
        assert await count(here.fidara.store, tables.messages) == 0
