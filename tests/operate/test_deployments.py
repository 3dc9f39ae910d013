"""The store as it is really deployed: hosted addresses, PgBouncer, locks and long transactions."""

import asyncio
import shutil
import subprocess

import pytest
from sqlalchemy import make_url, select, text

from fidara_core import StartupError
from fidara_core.errors import StoreUnavailable
from fidara_core.settings import Settings
from fidara_core.store import sqlite, tables
from fidara_core.store.database import Store
from fidara_web.queries import health
from tests.support.api import open_api
from tests.support.cluster import USER, own_cluster
from tests.support.servers import pgbouncer
from tests.support.services import require_program
from tests.support.stores import count, populate

on_postgresql = pytest.mark.parametrize("store_url", ["postgresql"], indirect=True)


@on_postgresql
async def test_an_address_takes_libpqs_parameters(store_url):
    query = (
        "?channel_binding=prefer&connect_timeout=9&application_name=my+chat&sslmode=prefer&keepalives_idle=5"
    )
    store = await Store.open(store_url + query + "&gssencmode=disable&options=-c%20work_mem%3D7MB")
    asked = select(text("current_setting('application_name'), current_setting('work_mem')"))
    assert await store.first(asked) == ("my chat", "7MB")
    await store.close()


async def test_a_server_is_trusted_only_as_far_as_the_address_says():
    async with own_cluster() as cluster:
        key, certificate = (f"{cluster.folder}/data/server.{kind}" for kind in ("key", "crt"))
        command = [require_program("openssl"), "req", "-x509", "-nodes", "-keyout", key, "-out", certificate]
        command += ["-subj", "/CN=store", "-addext", "subjectAltName=IP:127.0.0.1"]
        await asyncio.to_thread(subprocess.run, command, user=USER, check=True, capture_output=True)
        await cluster.stop("fast")
        await cluster.start("-c ssl=on")

        own = f"sslrootcert={certificate}"
        for query in ("sslmode=require", f"sslmode=verify-full&{own}", f"channel_binding=require&{own}"):
            store = await Store.open(f"{cluster.address}?{query}")
            assert await store.first(select(text("ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"))) == (
                True,
            )
            await store.close()
        for query in ("sslrootcert=system", "sslmode=require&channel_binding=require"):
            with pytest.raises(StartupError, match="sslrootcert"):
                await Store.open(f"{cluster.address}?{query}")


@on_postgresql
async def test_chats_work_behind_pgbouncer_in_transaction_mode(store_url):
    async def chat(token):
        answer = await api.ask(token, "revenue by region")
        [message] = (await api.ok(token, f"GET /conversations/{answer['conversation_id']}"))["messages"]
        assert (message["answer"], answer["status"]) == (answer, "success")

    async with pgbouncer(make_url(store_url)) as address, open_api(database_url=address) as api:
        await asyncio.gather(*(chat(token) for token in ["west", "east", "admin"] * 8))
        assert await api.ok(None, "GET /health") == {"status": "ok"}


async def test_health_fails_while_another_process_locks_the_store(store_url, store, monkeypatch):
    lock = "BEGIN IMMEDIATE" if store_url.startswith("sqlite") else "LOCK TABLE messages IN SHARE MODE"
    async with open_api(database_url=store_url) as api:
        async with store.begin() as connection:
            await connection.exec_driver_sql(lock)
            monkeypatch.setattr(health, "SECONDS", 0.1)
            assert (await api.fails(None, "GET /health"))[:2] == (503, "unavailable")
            monkeypatch.undo()
        assert await api.ok(None, "GET /health") == {"status": "ok"}


async def test_health_fails_when_the_store_is_full(store_url, monkeypatch, tmp_path):
    async with open_api(database_url=store_url) as api:
        monkeypatch.setattr(sqlite, "LEAST_FREE_BYTES", shutil.disk_usage(tmp_path).total)
        if store_url.startswith("postgresql"):
            with pytest.raises(StoreUnavailable):
                await api.fidara.store.change(text("DO $$ BEGIN RAISE disk_full; END $$"))
        assert (await api.fails(None, "GET /health"))[0] == 503


async def test_a_transaction_that_takes_too_long_is_rolled_back_and_frees_the_store(store_url, store):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT max(i) FROM n"
    impatient = await Store.open(store_url, timeout=0.2)
    await populate(store, ("a", "1"))
    for stall in (lambda _: asyncio.Event().wait(), lambda connection: connection.exec_driver_sql(endless)):
        with pytest.raises(StoreUnavailable):
            async with impatient.begin() as connection:
                await connection.execute(tables.messages.delete())
                await stall(connection)
        assert await store.change(tables.messages.update().values(question="again")) == 1
    assert await count(impatient, tables.messages) == 1
    await impatient.close()


def test_an_app_on_dockers_host_may_frame_the_chat_by_the_names_that_a_browser_uses():
    framed_by = Settings(app_url="http://host.docker.internal:8036/erp").framed_by
    assert framed_by[:2] == ("http://localhost:8036", "http://127.0.0.1:8036")
