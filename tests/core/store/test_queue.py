"""A burst waits for its turn in the store, and only a store that answers nobody is an outage."""

import asyncio
from contextlib import AsyncExitStack, suppress

import pytest

from fidara_core import User
from fidara_core.api.rejections import RateLimited
from fidara_core.errors import StoreUnavailable
from fidara_core.store import database, postgres, queue, sqlite
from fidara_core.store.queue import STALL_SECONDS, ConnectionQueue
from fidara_web.queries import preferences

ANN = User("1", tenant="a")


@pytest.fixture
async def pass_time(monkeypatch):
    """Moves the event loop's clock on, and lets what is then due run."""
    loop, skipped = asyncio.get_running_loop(), [0]
    real = loop.time
    monkeypatch.setattr(loop, "time", lambda: real() + skipped[0])

    async def skip(seconds):
        skipped[0] += seconds
        for _ in range(10):
            await asyncio.sleep(0)

    return skip


async def test_a_burst_of_writes_waits_longer_than_a_silent_store_is_waited_for(
    store, pass_time, monkeypatch
):
    monkeypatch.setattr(postgres, "WAIT_SECONDS", 1000)  # The clock also jumps while others are being pinged.
    async with AsyncExitStack() as opened:
        for _ in range(store.engine.pool.size()):
            await opened.enter_async_context(store.engine.connect())

    async def write_slowly(number):
        async with store.begin(synced=False):
            await pass_time(STALL_SECONDS / 30)
        return number

    assert await asyncio.gather(*map(write_slowly, range(100))) == list(range(100))


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
async def test_a_look_ups_time_limit_leaves_out_its_wait_and_readers_hold_up_no_writer(
    store, pass_time, monkeypatch
):
    monkeypatch.setattr(queue, "STALL_SECONDS", database.LOOK_UP_SECONDS * 10)
    async with AsyncExitStack() as reading:
        for _ in range(sqlite.READERS):
            await reading.enter_async_context(store._database.readers.place())
            await reading.enter_async_context(store.engine.connect())
        look_up = asyncio.create_task(preferences.read(store, ANN))
        await preferences.write(store, ANN, {"theme": "dark"})
        await pass_time(database.LOOK_UP_SECONDS + 1)
    assert await look_up == {"theme": "dark"}


@pytest.mark.parametrize(
    ("ending", "served"), [(None, 6), (RateLimited("Too many.", 1), 6), (StoreUnavailable("Locked."), 3)]
)
async def test_the_wait_goes_on_only_while_those_ahead_are_answered(pass_time, ending, served):
    line, order = ConnectionQueue(1), []

    async def work(number):
        with suppress(RateLimited, StoreUnavailable, TimeoutError):
            async with line.place():
                order.append(number)
                await pass_time(0)
                await pass_time(STALL_SECONDS * 0.4)
                if ending:
                    raise ending

    await asyncio.gather(*map(work, range(6)))
    assert order == list(range(served))
