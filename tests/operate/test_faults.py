"""Parts that fail under a running server, which then goes on by itself."""

import asyncio
from contextlib import asynccontextmanager, suppress
from datetime import timedelta

import pytest
from aiohttp import web
from sqlalchemy import event, make_url, text

from fidara_core import ModelError, Prompt, Reply
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.data.webhooks import WebhookSource
from fidara_core.errors import AppUnavailable, BadCatalogue, StoreUnavailable
from fidara_core.llm import ModelClient
from fidara_core.store import chats, jobs, outage, postgres, tables, write_rows
from fidara_core.testing import plugin_of
from fidara_core.testing.serving import serving
from fidara_core.turn.jobs import runner
from fidara_core.user import Caller, User
from fidara_web.schemas import Health
from tests.support.api import Waiter, open_api
from tests.support.servers import Relay, eventually
from tests.support.stores import count
from tests.support.turns import agent
from tests.support.writes import open_desk, outcomes, store_address


@pytest.fixture
async def relayed(tmp_path):
    """A PostgreSQL store's address, and the relay that it is reached through."""
    with store_address("postgresql", tmp_path) as address:
        url = make_url(address)
        await (relay := Relay(url.host, url.port or 5432)).connect()
        yield url.set(host="127.0.0.1", port=relay.port).render_as_string(hide_password=False), relay
        relay.cut()


async def test_a_turn_waits_out_a_restart_of_the_store_while_new_requests_are_told_to_come_back(relayed):
    (address, relay), waiter = relayed, Waiter()
    async with open_api(plugins={"waiter": plugin_of(waiter)}, database_url=address) as api:
        turn = await api.fidara.start(await api.fidara.visit("west"), "wait", agent="waiter")
        await anext(step async for step in turn.steps() if step == "Waiting")
        relay.cut()
        waiter.release.set()
        assert (await api.fails(None, "GET /health"))[:2] == (503, "unavailable")
        assert (await api.fails("west", "POST /chat", {"message": "revenue"}))[:2] == (503, "unavailable")
        await relay.connect()
        assert (await turn.answer()).text == "Released."
        assert await api.ok(None, "GET /health") == {"status": "ok"}
        assert (await api.ok("west", f"GET /messages/{turn.message_id}"))["answer"]["text"] == "Released."
        assert await count(api.fidara.store, tables.messages) == 1


async def test_a_store_that_goes_silent_is_not_waited_for(relayed, monkeypatch):
    address, relay = relayed
    async with open_api(database_url=address) as api:
        with monkeypatch.context() as silent:
            silent.setattr(postgres, "WAIT_SECONDS", 0.2)
            relay.flowing.clear()
            assert (await api.fails("west", "POST /chat", {"message": "revenue"}))[:2] == (503, "unavailable")
        relay.flowing.set()
        assert (await api.ask("west", "revenue by region"))["status"] == "success"


async def test_a_write_that_lands_while_the_store_is_away_is_recorded_and_sent_once(relayed):
    address, relay = relayed
    async with open_desk(address) as desk:
        returning = []

        async def come_back():
            await asyncio.sleep(0.5)
            await relay.connect()

        async def cuts(request, save):
            desk.app.fault = None
            relay.cut()
            returning.append(asyncio.create_task(come_back()))
            return await save()

        held = await desk.import_customers(3)
        desk.app.fault = cuts
        assert outcomes(await desk.apply(held)) == [(True, "read_back", "written")] * 3
        assert len(desk.app.writes) == 3


async def test_rows_whose_claim_was_stored_unseen_are_sent_once(store_url, monkeypatch):
    claim, claims = write_rows.claim, []

    async def loses_the_first_reply(*arguments):
        claims.append(await claim(*arguments))
        if len(claims) == 1:
            raise StoreUnavailable("The store cannot be used.")
        return claims[-1]

    monkeypatch.setattr(write_rows, "claim", loses_the_first_reply)
    async with open_desk(store_url) as desk:
        applied = await desk.apply(await desk.import_customers(2))
        assert (outcomes(applied), len(desk.app.writes)) == ([(True, "read_back", "written")] * 2, 2)


async def test_a_job_is_taken_up_again_after_an_outage_that_is_too_long_to_wait_out(relayed, monkeypatch):
    (address, relay), runs = relayed, []
    monkeypatch.setattr(outage, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(runner, "POLL_SECONDS", 0.05)
    monkeypatch.setattr(jobs.LEASE, "seconds", 1)
    monkeypatch.setattr(jobs.LEASE, "renewal_seconds", 0.05)

    async def start(turn):
        return await turn.jobs.start("Begun.")

    async def background(turn, arguments):
        runs.append(turn)
        if len(runs) == 1:
            relay.cut()
        try:
            await turn.jobs.checkpoint("first", None)
        finally:
            if len(runs) == 1:
                await relay.connect()
        return Reply("Done.")

    slow = agent("slow", ("read", "jobs"), None, run=start, background=background)
    async with open_api(plugins={"slow": plugin_of(slow)}, database_url=address) as api:
        begun = await api.fidara.chat(await api.fidara.visit("west"), "go", agent="slow")

        async def done():
            return '"Done."' in (await api.send("west", f"GET /messages/{begun.message_id}")).text

        await eventually(done)
    assert len(runs) == 2


def allow_pages(store, count):
    """Past them, SQLite fails as it does on a full disk. Each connection has its own limit."""
    limit = text(f"PRAGMA max_page_count = {count}")
    event.listen(store.engine.sync_engine, "begin", lambda connection: connection.execute(limit))


async def test_a_full_store_refuses_what_is_new_and_keeps_what_it_has():
    async with open_api() as api:
        store, upload = api.fidara.store, {"file": ("big.csv", "Name\n" + f"{'Acme' * 100}\n" * 500)}
        answer = await api.ask("west", "revenue by region")
        allow_pages(store, 1)
        assert (await api.fails("west", "POST /files", files=upload))[:2] == (503, "unavailable")
        assert await count(store, tables.files) == 0
        assert (await api.ok("west", f"GET /messages/{answer['message_id']}"))["answer"] == answer
        allow_pages(store, 1_000_000)
        assert (await api.send("west", "POST /files", files=upload)).is_success


async def test_a_slow_turn_is_not_taken_for_a_dead_one(monkeypatch):
    monkeypatch.setattr(chats.LEASE, "renewal_seconds", 0.02)
    async with open_api(plugins={"waiter": plugin_of(waiter := Waiter())}) as api:
        turn = await api.fidara.start(await api.fidara.visit("west"), "wait", agent="waiter")
        await api.fidara.store.change(tables.messages.update().values(deadline=tables.now() - timedelta(1)))

        async def pending():
            return (await api.ok("west", f"GET /messages/{turn.message_id}"))["state"] == "pending"

        await eventually(pending)
        waiter.release.set()


@asynccontextmanager
async def failing(how):
    async def answer(request):
        if how == "hangs":
            await asyncio.Event().wait()
        response = web.StreamResponse(status=400 if how == "floods an error" else 200)
        if how == "floods packed":
            response.enable_compression(web.ContentCoding.gzip)
        await response.prepare(request)
        with suppress(ConnectionError):
            for _ in range(1 if how == "resets" else 150):
                await response.write(b" " * 2**20)
        if how == "resets":
            request.transport.abort()
        return response

    async with serving(web.post("/{path:.*}", answer)) as url:
        yield url


FAULTS = [
    ("hangs", "did not answer"),
    ("resets", "could not be reached"),
    ("floods", "sent more than"),
    ("floods packed", "sent more than"),
]


@pytest.mark.parametrize(("how", "words"), [*FAULTS, ("floods an error", "sent more than")])
async def test_a_failing_model_is_one_clear_error(how, words):
    async with failing(how) as url:
        client = ModelClient("m", base_url=url, timeout=0.2 if how == "hangs" else 60)
        with pytest.raises(ModelError, match=words):
            await client.metered().ask(Prompt("triage", "Say.", ["Hello"]), Health)
        await client.close()


@pytest.mark.parametrize(("how", "words"), FAULTS)
async def test_a_failing_app_is_one_clear_error(how, words):
    async with failing(how) as url:
        source = WebhookSource(url, "secret", 0.2 if how == "hangs" else 60)
        with pytest.raises(AppUnavailable, match=words):
            await source.query(Caller(User("1")), "SELECT 1", [])
        await source.close()


async def test_rows_far_past_the_cap_are_not_all_parsed():
    async def answer(request):
        return web.json_response({"rows": [{}] * 100_100})

    async with serving(web.post("/fidara/query", answer)) as url:
        narrow, wide = (WebhookSource(url, "secret", 60, row_cap) for row_cap in (10, 1000))
        with pytest.raises(AppUnavailable, match="more than it was asked for"):
            await narrow.query(Caller(User("1")), "SELECT 1", [])
        assert len((await wide.query(Caller(User("1")), "SELECT 1", [])).rows) == 100_100
        await asyncio.gather(narrow.close(), wide.close())


async def test_a_list_that_runs_wild_is_not_parsed():
    async def answer(request):
        return web.Response(body=b'{"rows": [' + b"1.5," * 3_100_000 + b"{}]}")

    async with serving(web.post("/fidara/query", answer)) as url:
        source = WebhookSource(url, "secret", 60)
        with pytest.raises(AppUnavailable, match="more than it was asked for"):
            await source.query(Caller(User("1")), "SELECT 1", [])
        await source.close()


def test_a_catalogue_of_too_many_objects_is_not_parsed():
    with pytest.raises(BadCatalogue, match="250,000"):
        read_catalogue(b'{"tables": [' + b"{}," * 250_000 + b"{}]}", tenant=None)
