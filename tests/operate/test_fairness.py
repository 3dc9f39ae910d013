"""One tenant's slow queries hold up nobody else."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from aiohttp import web

from fidara_core.data.fair_queue import FairQueue, Shares
from fidara_core.data.webhooks import WebhookSource
from fidara_core.errors import AppBusy, NotSent
from fidara_core.testing.serving import serving
from fidara_core.turn.failures import explain
from fidara_core.user import Caller, User
from tests.support.servers import eventually


class Calls:
    """Calls named by tenant, user and number, such as "a1x". Each runs until it is ended."""

    def __init__(self, total, per_tenant, per_user, wait=60):
        self.queue, self.begun, self.tasks = FairQueue(Shares(total, per_tenant, per_user, wait)), [], {}

    async def make(self, names):
        for name in names.split():
            self.tasks[name] = asyncio.create_task(self._call(name))
        await self._settle()

    async def end(self, names):
        for name in names.split():
            self.tasks.pop(name).cancel()
        await self._settle()

    async def _call(self, name):
        async with self.queue.place(User(name[1], tenant=name[0].strip("-") or None)):
            self.begun.append(name)
            await asyncio.Event().wait()

    async def _settle(self):
        for _ in range(5):
            await asyncio.sleep(0)


async def test_a_user_and_a_tenant_each_have_a_limit_but_users_with_no_tenant_share_the_total():
    calls = Calls(total=9, per_tenant=3, per_user=2)
    await calls.make("a1x a1y a1z a2x a3x b1x -1x -2x -3x -4x -5x -6x")
    assert " ".join(calls.begun) == "a1x a1y a2x b1x -1x -2x -3x -4x -5x"
    await calls.end(" ".join(calls.tasks))


async def test_a_free_place_goes_to_whoever_has_fewest_and_equals_take_turns():
    calls = Calls(total=1, per_tenant=9, per_user=9)
    await calls.make("a0x a1x a1y a1z a2x b1x b1y")
    while calls.tasks:
        await calls.end(calls.begun[-1])
    assert " ".join(calls.begun) == "a0x a1x b1x a2x b1y a1y a1z"

    calls = Calls(total=3, per_tenant=9, per_user=9)
    await calls.make("a1x a1y a1z a1w a2x b1x")
    await calls.end("a1x")
    await calls.end("a1y")
    assert calls.begun[3:] == ["b1x", "a2x"]
    await calls.end(" ".join(calls.tasks))


async def test_a_call_that_gives_up_keeps_no_place():
    calls = Calls(total=1, per_tenant=1, per_user=1)
    await calls.make("a1x a1y a1z a1w")
    await calls.end("a1z a1x a1y")  # The last is cancelled just as it is admitted.
    assert calls.begun == ["a1x", "a1w"]
    await calls.end("a1w")


async def test_a_call_that_waits_too_long_is_not_sent_and_its_user_is_told():
    queue = FairQueue(Shares(1, 1, 1, wait=0.01))
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(queue.place(User("1")))
        with pytest.raises(NotSent) as refusal:
            await stack.enter_async_context(queue.place(User("2")))
    assert refusal.type is AppBusy
    assert explain(refusal.value, "en").text.startswith("Too many questions are waiting")


async def test_another_tenant_is_served_while_300_users_wait_on_slow_queries():
    slow, release = [], asyncio.Event()

    async def webhook(request):
        if (body := await request.json()).get("query") == "slow":
            slow.append(body["user_id"])
            await release.wait()
        return web.json_response({"user_id": "1", "tenant": "quiet", "rows": [{"n": 1}]})

    async def all_places_taken():
        return len(slow) >= 32

    async with serving(web.post("/fidara/{hook}", webhook)) as url:
        source, crowd = (
            WebhookSource(url, "secret", 60),
            [Caller(User(str(n), tenant="busy")) for n in range(300)],
        )
        waiting = asyncio.gather(*(source.query(each, "slow", []) for each in crowd))
        await eventually(all_places_taken)
        async with asyncio.timeout(30):
            caller = await source.verify("token")
            assert await source.catalogue(caller) == await source.catalogue(crowd[-1])
            assert (await source.query(caller, "quick", [])).rows == [{"n": 1}]
        assert len(slow) == 32
        release.set()
        assert len(await waiting) == len(slow) == 300
        await source.close()
