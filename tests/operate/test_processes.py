"""Real processes on one PostgreSQL, behind nginx with no sticky sessions."""

import asyncio
import json
from contextlib import AsyncExitStack
from dataclasses import replace

import httpx

from fidara_core.store import tables
from fidara_core.store.database import Store
from fidara_core.testing import sample_app
from fidara_core.text.messages import say
from tests.support.api import Api
from tests.support.research import QUESTION, researcher
from tests.support.servers import eventually, fidara_process, nginx
from tests.support.writes import store_address

PER_MINUTE = 20


async def test_every_feature_crosses_processes_and_outlives_a_kill_and_a_drain(tmp_path):
    app, model = sample_app(writable=True), researcher()
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        settings = {
            "database_url": stack.enter_context(store_address("postgresql", tmp_path)),
            "app_url": await enter(app.serve()),
            "webhook_secret": app.secret,
            "llm_base_url": await enter(model.serve()),
            "llm_model": "scripted",
            "llm_api_key": "sk-scripted",
            "turns_per_minute": PER_MINUTE,
        }
        started = await asyncio.gather(*(enter(fidara_process(tmp_path, **settings)) for _ in range(2)))
        url = await enter(nginx(tmp_path, *(url for url, _ in started)))
        upstreams = []

        async def note_upstream(reply):
            upstreams.append(reply.headers.get("X-Upstream"))

        hooks = {"response": [note_upstream]}
        http = httpx.AsyncClient(base_url=url, trust_env=False, timeout=90, verify=False, event_hooks=hooks)
        api = Api(None, app, url, await enter(http))
        await an_ask_an_approval_and_an_import(api)
        assert upstreams[:6] == upstreams[:2] * 3 and upstreams[0] != upstreams[1]
        await a_report(api)
        store = await Store.open(settings["database_url"])
        stack.push_async_callback(store.close)
        await the_rate_limit(api, store)
        await a_kill_and_a_drain(api, model, store, *started)

    log = (tmp_path / "fidara.log").read_text()
    lines = [json.loads(line) for line in log.splitlines()]
    assert {line["level"] for line in lines} == {"INFO"}
    assert any(line.get("agent") == "retrieval" and line["turn"] for line in lines)
    assert not [word for word in ("west", app.secret, "sk-scripted", "desk-7731", "Pioneer") if word in log]


async def an_ask_an_approval_and_an_import(api):
    asked = await api.ask("west", "revenue for customer pioneer")
    [option] = [each for each in asked["ask"]["options"] if "Pioneer Foods" in each["label"]]
    assert (await api.ok("west", "POST /chat", {"choice": option["id"]}))["rows"] == [["3500.00"]]

    held = await api.ok("west", "POST /write/propose", {"action": "create_customer", "set": {"name": "Acme"}})
    approval = {"approval_id": held["approval_id"]}
    assert (await api.ok("west", "POST /write/apply", approval))["results"][0]["ok"]
    assert (await api.fails("west", "POST /write/apply", approval))[0] == 409

    upload = await api.send("west", "POST /files", files={"file": ("new.csv", "Name\nBirch\nCedar\n")})
    mapping = {"plan": {"action": "create_customer", "fields": [{"field": "name", "column": "Name"}]}}
    drafted = await api.ok("west", f"POST /files/{upload.json()['file_id']}/import", mapping)
    shown = await api.ok("west", f"GET /write/proposals/{drafted['proposal']['id']}")
    await api.ok("west", "POST /write/apply", {"approval_id": shown["approval_id"]})
    assert sorted(write["set"]["name"] for write in api.app.writes) == ["Acme", "Birch", "Cedar"]


async def a_report(api):
    begun = await api.ask("admin", QUESTION, agent="research")

    async def ended():
        answer = (await api.ok("admin", f"GET /messages/{begun['message_id']}"))["answer"]
        return answer["job"]["state"] != "running" and answer

    assert (await eventually(ended))["report"]["title"] == "What drove revenue"


async def the_rate_limit(api, store):
    """The count starts in a minute that lies ahead, so that no new minute can reset it."""
    spent = {"tenant": "", "owner": "3", "minute": 2**40, "turns": PER_MINUTE - 2}
    await store.change(tables.turn_counts.insert().values(spent))
    replies = [await api.send("east", "POST /chat", {"message": "revenue by region"}) for _ in range(4)]
    assert [reply.status_code for reply in replies] == [200, 200, 429, 429]


async def a_kill_and_a_drain(api, model, store, doomed, drained):
    arrived, release = asyncio.Queue(), asyncio.Event()

    async def slow(prompt):
        arrived.put_nowait(prompt)
        await (release if "sea" in "".join(prompt.parts) else asyncio.Event()).wait()
        return {"kind": "route"}

    async def begin_on(url, question):
        client = httpx.AsyncClient(base_url=url, trust_env=False, timeout=90, verify=False)
        async with client:
            return await replace(api, http=client).ask("west", question)

    async def latest():
        [chat, *_] = (await api.ok("west", "GET /conversations"))["conversations"]
        return (await api.ok("west", f"GET /conversations/{chat['id']}"))["messages"][0]

    async def refuses():
        try:
            return (await api.http.get(f"{drained[0]}/api/fidara/health")).status_code == 503
        except httpx.TransportError:
            return True

    model.says("triage", slow)
    lost = asyncio.create_task(begin_on(doomed[0], "why is the sky blue"))
    await asyncio.wait_for(arrived.get(), 60)
    doomed[1].kill()
    assert isinstance((await asyncio.gather(lost, return_exceptions=True))[0], httpx.TransportError)
    assert (await latest())["state"] == "pending"
    # In place of waiting out the dead turn's lease.
    await store.change(tables.messages.update().values(deadline=tables.now()))
    message = await latest()
    assert (message["question"], message["answer"]["status"]) == ("why is the sky blue", "error")

    waiting = asyncio.create_task(begin_on(drained[0], "why is the sea green"))
    endless = asyncio.create_task(begin_on(drained[0], "why is the grass red"))
    await asyncio.wait_for(asyncio.gather(arrived.get(), arrived.get()), 60)
    drained[1].terminate()
    await eventually(refuses)
    release.set()
    assert (await waiting)["status"] == "unsure"
    assert (await endless)["text"] == say("interrupted", "en")
    assert await asyncio.wait_for(drained[1].wait(), 60) == 0
