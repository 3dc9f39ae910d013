import asyncio
import sys
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, make_url, select, text

from fidara_core import NotFound, StartupError, User
from fidara_core.api.rejections import RateLimited
from fidara_core.errors import StoreUnavailable
from fidara_core.store import chats, database, pages, plans, postgres, queue, tables
from fidara_core.store.database import Store
from fidara_core.store.limits import admission, count_turn
from fidara_core.store.state import StoredState
from fidara_web.queries import chat_list, preferences, ratings
from tests.support.turns import PLANS, chat_with

ANN, BOB, NAMESAKE = User("1", tenant="a"), User("2", tenant="a"), User("1", tenant="b")
MOMENT = datetime(2025, 5, 14, 12, 0, 45, tzinfo=UTC)
PLAN = PLANS["revenue"]


def begin(store, user, question, conversation_id=None):
    return chats.begin(store, user, conversation_id, question, None, admission(store, user, 0, MOMENT))


async def cached(store, user, key):
    return (await plans.kept(store, user, "", key))[1]


async def verified(store, user, question):
    return (await plans.kept(store, user, question, ""))[0]


async def test_the_migration_gives_the_tables_of_the_code(store):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), tables.metadata)

    async with store.begin() as connection:
        assert await connection.run_sync(differences) == []
    assert all("tenant" in table.c for table in tables.metadata.tables.values())


async def test_simultaneous_starts_migrate_once(store_url):
    script = (
        "import asyncio, sys, alembic.command\n"
        "from fidara_core.store.database import Store\n"
        "async def main(): await (await Store.open(sys.argv[1])).close()\n"
        "print(flush=True); input(); asyncio.run(main())"
    )
    pipes = {"stdin": asyncio.subprocess.PIPE, "stdout": asyncio.subprocess.PIPE}
    starts = [
        await asyncio.create_subprocess_exec(sys.executable, "-c", script, store_url, **pipes)
        for _ in range(3)
    ]
    for start in starts:
        await start.stdout.readline()
    await asyncio.gather(*(start.communicate(b"\n") for start in starts))
    assert [start.returncode for start in starts] == [0, 0, 0]
    store = await Store.open(store_url)
    assert len(await store.all(text("SELECT * FROM alembic_version"))) == 1
    await store.close()


async def test_a_store_that_cannot_be_opened_is_one_line(tmp_path):
    (tmp_path / "notes").write_text("not a database, but long enough to be read as one")
    with pytest.raises(StartupError, match=r"^The store cannot be opened: [^\n]*FIDARA_DATABASE_URL[^\n]*$"):
        await Store.open(f"sqlite:///{tmp_path}/notes")


async def test_a_chat_is_its_owners_alone(store):
    conversation, message = await begin(store, ANN, "revenue")
    for other in (BOB, NAMESAKE):
        assert await chat_list.search(store, other) == []
        assert not await chats.finish(store, other, message, chats.Ending({"answer": {}}))
        for attempt in (
            begin(store, other, "mine now", conversation),
            chats.summary(store, other, conversation),
            chats.message(store, other, message),
            chat_list.rename(store, other, conversation, "mine"),
            chats.delete(store, other, conversation),
        ):
            with pytest.raises(NotFound):
                await attempt


async def test_search_and_rename(store):
    first, _ = await begin(store, ANN, "Umsatz in ÖSTERREICH")
    second, _ = await begin(store, ANN, "a \0 and half a pair \ud83d")
    await begin(store, ANN, "over 50% off", second)
    await chats.begin(store, ANN, first, "Secret Customer", "fingerprint", admission(store, ANN, 0, MOMENT))

    async def found(words):
        return [each.id for each in await chat_list.search(store, ANN, words)]

    assert await found("") == [first, second]
    assert await found("österreich UMSATZ") == [first]
    assert await found("%") == await found("\0") == [second]
    assert await found("secret") == []
    await chat_list.rename(store, ANN, first, "Board pack")
    assert await found("board") == [first]


async def test_a_turn_ends_once_and_deleting_its_chat_leaves_nothing(store):
    conversation, message = await begin(store, ANN, "revenue")
    failure = {"question": "revenue", "reason": "unsure", "comment": ""}
    ending = chats.Ending(
        {"answer": {"text": "first"}}, [pages.pack([["\0"]], 0, 1, None)], {"state": 1}, failure
    )
    assert sorted(await asyncio.gather(*(chats.finish(store, ANN, message, ending) for _ in range(3)))) == [
        0,
        0,
        1,
    ]
    assert [page.rows() for page in await pages.read(store, ANN, message, 0, 1, 2)] == [[["\0"]]]
    await ratings.keep(store, ANN, message, "down", "wrong", "revenue")
    assert (await chats.message(store, ANN, message)).rating == "down"
    await chats.delete(store, ANN, conversation)
    for table in tables.metadata.tables.values():
        assert await store.all(select(func.count()).select_from(table)) == [(0,)]


async def test_the_cache_drops_the_least_used_plan_of_its_own_tenant(store):
    await plans.cache(store, NAMESAKE, "theirs", PLAN, 2)
    for key in ("a", "b"):
        await plans.cache(store, ANN, key, PLAN, 2)
    assert await cached(store, BOB, "a") == PLAN
    _, message = await begin(store, BOB, "revenue")
    await chats.finish(store, BOB, message, chats.Ending({"answer": {}, "cache_key": "a"}))
    await plans.cache(store, ANN, "c", PLAN, 2)
    assert [await cached(store, ANN, key) for key in ("a", "b", "c", "theirs")] == [
        PLAN,
        None,
        PLAN,
        None,
    ]
    assert await cached(store, NAMESAKE, "theirs") == PLAN


async def test_a_verified_question_serves_its_tenant(store):
    await plans.verify(store, ANN, "What is our revenue?", PLAN)
    assert await verified(store, BOB, "what is our  REVENUE") == PLAN
    assert await verified(store, NAMESAKE, "What is our revenue?") is None


async def test_state_is_kept_apart_by_plugin_owner_and_tenant(store):
    mine = StoredState(store, "p", ANN)
    for key, value in (("a_1", 0), ("a_1", {"n": [1]}), ("A_2", None), ("ab", 3)):
        await mine.put(key, value)
    await StoredState(store, "p", ANN, whole_tenant=True).put("a_1", "ours")
    assert await mine.items("a_") == {"a_1": {"n": [1]}}
    assert await StoredState(store, "p", BOB, whole_tenant=True).get("a_1") == "ours"
    for plugin, user, whole in (
        ("q", ANN, False),
        ("p", BOB, False),
        ("p", NAMESAKE, False),
        ("p", NAMESAKE, True),
    ):
        assert await StoredState(store, plugin, user, whole_tenant=whole).items() == {}
    await mine.delete("a_1")
    assert await mine.items() == {"A_2": None, "ab": 3}


async def test_the_rate_limit_holds_across_connections(store, store_url):
    second = await Store.open(store_url)
    tries = await asyncio.gather(
        *(count_turn(each, ANN, 5, MOMENT) for each in [store, second] * 6), return_exceptions=True
    )
    await second.close()
    assert tries.count(None) == 5
    assert {each.retry_after for each in tries if isinstance(each, RateLimited)} == {15}
    await count_turn(store, NAMESAKE, 5, MOMENT)
    await count_turn(store, ANN, 5, MOMENT + timedelta(seconds=15))


async def test_half_a_surrogate_pair_that_is_already_stored_is_mended_on_reading(store):
    chat, message = await begin(store, ANN, "cut \ud83d")
    rows = [["cut \ud83d", "whole 😀", "\\ud83d"]]
    await chats.finish(
        store, ANN, message, chats.Ending({"answer": {"rows": rows}}, [pages.pack(rows, 0, 1, None)])
    )

    mended = [["cut \ufffd", "whole 😀", "\\ud83d"]]
    [stored] = await chats.latest(store, ANN, chat, 5)
    assert (stored.question, stored.answer) == ("cut \ufffd", {"rows": mended})
    assert [page.rows() for page in await pages.read(store, ANN, message, 0, 1, 2)] == [mended]


async def test_an_ask_survives_a_restart(store_url):
    async with chat_with(database_url=store_url) as chat:
        asked = await chat.ask("west", "revenue of pioneer")
    async with chat_with(database_url=store_url) as chat:
        assert (await chat.choose("west", asked, "Pioneer Foods")).rows == [["3500.00"]]


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
async def test_sqlite_syncs_a_commit_that_follows_an_unsynced_one(store):
    full, setting = 2, text("PRAGMA synchronous")
    await begin(store, ANN, "revenue")
    assert await store.first(setting) == (full,)
    async with store.begin() as connection:
        assert await connection.scalar(setting) == full


async def test_a_transaction_that_fails_leaves_nothing(store):
    def half_done(connection):
        connection.execute(
            tables.preferences.insert(), {"tenant": "a", "owner": "1", "value": {"theme": "dark"}}
        )
        raise KeyError

    with pytest.raises(KeyError):
        async with store.begin() as connection:
            await connection.run_sync(half_done)
    assert await preferences.read(store, ANN) == {}


async def test_work_that_is_cancelled_at_any_point_leaves_no_lock_and_no_stale_read(store, store_url):
    second = await Store.open(store_url)
    for pauses in range(40):
        work = [count_turn(store, ANN, 1000, MOMENT), preferences.read(store, ANN)]
        tasks = [asyncio.create_task(each) for each in work]
        for _ in range(pauses):
            await asyncio.sleep(0.0001 * (pauses % 2))
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
        await count_turn(second, ANN, 1000, MOMENT)
        await preferences.write(second, ANN, {"theme": pauses})
        assert await preferences.read(store, ANN) == {"theme": pauses}
    await second.close()


async def test_a_sqlite_store_makes_its_folder(tmp_path):
    await (await Store.open(f"sqlite:///{tmp_path}/new folder/store.sqlite")).close()
    assert (tmp_path / "new folder/store.sqlite").stat().st_mode & 0o777 == 0o600


async def test_a_look_up_sees_what_another_process_has_just_stored(store, store_url):
    second = await Store.open(store_url)
    for theme in ("dark", "light"):
        await preferences.write(second, ANN, {"theme": theme})
        assert await preferences.read(store, ANN) == {"theme": theme}
    await second.close()


async def test_a_migration_that_fails_leaves_no_table(store_url, monkeypatch):
    def half_done(connection):
        tables.conversations.create(connection)
        raise KeyError

    with monkeypatch.context() as patch, pytest.raises(StartupError):
        patch.setattr(database, "_upgrade", half_done)
        await Store.open(store_url)
    await (await Store.open(store_url)).close()


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
async def test_the_wait_behind_a_stuck_transaction_ends(store, monkeypatch):
    async with asyncio.timeout(120), store.begin():
        monkeypatch.setattr(queue, "STALL_SECONDS", 0.01)
        with pytest.raises(StoreUnavailable):
            await preferences.write(store, ANN, {})
    await preferences.write(store, ANN, {})


@pytest.mark.parametrize("store_url", ["postgresql"], indirect=True)
async def test_a_server_that_goes_silent_is_an_outage_until_it_answers_again(store_url, monkeypatch):
    real, flowing = make_url(store_url), asyncio.Event()

    async def pass_on(reader, writer):
        with closing(writer), suppress(ConnectionError):
            while chunk := await reader.read(65536):
                await flowing.wait()
                writer.write(chunk)

    async def relay(reader, writer):
        back, onward = await asyncio.open_connection(real.host, real.port or 5432)
        await asyncio.gather(pass_on(reader, onward), pass_on(back, writer))

    flowing.set()
    async with await asyncio.start_server(relay, "127.0.0.1", 0) as between, asyncio.timeout(120):
        relayed = real.set(host="127.0.0.1", port=between.sockets[0].getsockname()[1])
        store = await Store.open(relayed.render_as_string(hide_password=False))
        flowing.clear()
        with monkeypatch.context() as patch, pytest.raises(StoreUnavailable):
            patch.setattr(postgres, "WAIT_SECONDS", 0.01)
            await preferences.write(store, ANN, {"theme": "dark"})
        flowing.set()
        assert await preferences.read(store, ANN) == {}
        await store.close()


@pytest.mark.parametrize("store_url", ["postgresql"], indirect=True)
async def test_a_look_up_that_is_not_answered_is_an_outage(store, monkeypatch):
    async with store.begin() as connection:
        await connection.exec_driver_sql("LOCK TABLE preferences")
        with monkeypatch.context() as patch, pytest.raises(StoreUnavailable):
            patch.setattr(database, "LOOK_UP_SECONDS", 0.2)
            await preferences.read(store, ANN)
    assert await preferences.read(store, ANN) == {}
