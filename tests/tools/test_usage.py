"""Tokens by day and tenant, and the daily budget, through whole turns against a stand-in endpoint."""

import asyncio
import json
from contextlib import asynccontextmanager
from datetime import timedelta

import pytest
from aiohttp import web

from fidara_core import Agent, Meter, Prompt, Reply, StartupError, Tool
from fidara_core.testing import Harness, plugin_of
from fidara_core.testing.sample import NOW
from fidara_core.testing.serving import serving
from fidara_tools.usage import ledger
from tests.support.api import open_api
from tests.support.endpoint import Sum

USAGE = {"prompt_tokens": 900, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 600}}
CHAT = {"kind": "chat", "reply": "Hello.", "answer": 42}


class Asker(Agent):
    name, route, capabilities = "asker", "", frozenset({"model"})

    def recognises(self, message, locale):
        return message.startswith("ask ")

    async def run(self, turn):
        times = int(turn.question.split()[1])
        await asyncio.gather(*(turn.model.ask(Prompt("sum", "JSON", ["?"]), Sum) for _ in range(times)))
        return Reply("Done.")


@asynccontextmanager
async def opened(opener=open_api, reply=CHAT, extra=(), **settings):
    seen = []

    async def complete(request):
        seen.append(await request.json())
        return web.json_response({"choices": [{"message": {"content": json.dumps(reply)}}], "usage": USAGE})

    plugins = {"asker": plugin_of(Asker(), *extra)}
    async with (
        serving(web.post("/chat/completions", complete)) as url,
        opener(plugins=plugins, model=None, llm_model="m", llm_base_url=url, **settings) as running,
    ):
        yield running, seen


async def ask(api, token, message):
    return await api.ok(token, "POST /chat", {"message": message})


async def spent(api, token):
    return (await api.ok(token, "GET /admin/usage?days=2"))["days"]


async def test_each_tenants_admin_sees_all_its_calls_and_no_others(monkeypatch):
    async with opened() as (api, _):
        await asyncio.gather(
            ask(api, "west", "ask 5"), ask(api, "east", "ask 4"), ask(api, "outsider", "ask 2")
        )
        monkeypatch.setattr(ledger, "_START", "another process")
        await ask(api, "admin", "ask 1")
        today, yesterday = await spent(api, "admin")
        assert today == {
            "day": "2025-05-14",
            "calls": 10,
            "prompt_tokens": 9000,
            "cached_tokens": 6000,
            "completion_tokens": 1000,
        }
        assert (yesterday["day"], yesterday["calls"]) == ("2025-05-13", 0)
        assert (await spent(api, "outsider"))[0]["calls"] == 2
        assert (await api.fails("west", "GET /admin/usage"))[0] == 403
        assert len((await api.ok("admin", "GET /admin/usage?days=366"))["days"]) == 366


async def test_a_useless_reply_is_counted():
    async with opened(reply={}) as (api, _):
        assert (await ask(api, "west", "ask 1"))["status"] == "error"
        assert (await spent(api, "admin"))[0]["prompt_tokens"] == 900


async def test_a_spent_budget_stops_one_tenants_model_calls_and_nothing_else():
    async with opened(usage_daily_tokens=2000) as (api, seen):
        assert [(await ask(api, "west", "ask 1"))["status"] for _ in range(2)] == ["success"] * 2
        for message in ("ask 1", "Tell me something surprising about how things are going"):
            stopped = await ask(api, "east", message)
            assert (stopped["status"], stopped["model_calls"], len(seen)) == ("error", 0, 2)
            assert "today's budget for the language model. It renews at 12:00" in stopped["text"]
        assert (await ask(api, "west", "how many customers"))["rows"] == [[2]]
        assert (await ask(api, "outsider", "ask 1"))["status"] == "success"


async def test_the_budget_renews_at_midnight_utc(tmp_path):
    statuses = []
    for hours in (0, 11, 12):
        now = NOW + timedelta(hours=hours)
        async with opened(Harness.open, now=now, usage_daily_tokens=1, data_dir=tmp_path) as (chat, _):
            statuses.append((await chat.ask("west", "ask 1")).status)
    assert statuses == ["success", "error", "success"]


async def nothing(context):
    return None


async def test_a_meter_that_cannot_record_does_not_lose_the_reply(caplog):
    async def record(context, tokens):
        raise OSError("Full.")

    async with opened(extra=[Tool("broken", "", nothing, meter=Meter(nothing, record))]) as (api, _):
        assert (await ask(api, "west", "ask 1"))["text"] == "Done."
    assert "could not be recorded" in caplog.text


async def test_a_meter_that_read_only_sessions_would_lack_stops_the_start():
    tool = Tool("wide", "", nothing, frozenset({"propose"}), meter=Meter(nothing, nothing))
    with pytest.raises(StartupError, match="has a meter"):
        async with opened(extra=[tool]):
            pass
