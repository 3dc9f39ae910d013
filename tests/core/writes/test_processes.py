"""Real `fidara serve` processes on one store."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime

import httpx

from fidara_core import User
from fidara_core.store.tables import proposals
from tests.support.servers import fidara_process
from tests.support.writes import never, outcomes, states


@asynccontextmanager
async def another_process(desk, folder):
    """The same desk, reached through a process of its own."""
    settings = desk.fidara.settings.model_dump(include={"app_url", "webhook_secret", "database_url"})
    async with (
        fidara_process(folder, **settings) as (url, process),
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=60, verify=False) as http,
    ):
        yield replace(desk, url=url, http=http), process


async def test_twenty_applies_over_two_processes_and_then_a_kill_in_mid_apply(each_store, tmp_path):
    desk = each_store
    desk.clock.now = datetime.now(UTC)
    async with AsyncExitStack() as stack:
        starting = (stack.enter_async_context(another_process(desk, tmp_path)) for _ in range(2))
        (one, process), (two, _) = await asyncio.gather(*starting)
        for number in range(3):
            body = {"approval_id": (await one.add(f"Acme {number}"))["approval_id"]}
            replies = await asyncio.gather(
                *(each.send("west", "POST /write/apply", body) for each in [one, two] * 10)
            )
            assert sorted(reply.status_code for reply in replies) == [200] + [409] * 19
            assert len(desk.app.writes) == number + 1

        # The first row is answered. Of the next four, two are saved and two are lost with the process.
        desk.app.writes.clear()
        arrived, all_in_flight = [], asyncio.Event()

        async def hangs(request, save):
            arrived.append(request["set"]["name"])
            if len(arrived) == 1:
                return await save()
            if len(arrived) <= 3:
                await save()
            if len(arrived) == 5:
                all_in_flight.set()
            return await never()

        desk.app.fault = hangs
        held = await desk.import_customers(12)
        applying = asyncio.create_task(one.apply(held))
        await asyncio.wait_for(all_in_flight.wait(), 60)
        process.kill()
        assert isinstance((await asyncio.gather(applying, return_exceptions=True))[0], httpx.TransportError)
        desk.app.fault = None
        assert (await two.show(held))["counts"] == {"written": 1, "sending": 4, "ready": 7}
        assert await two.refused(held) == 409

    async with another_process(desk, tmp_path) as (restarted, _):
        # In place of waiting out the dead run's lease.
        await desk.fidara.store.change(
            proposals.update().values(alive_until=datetime(2000, 1, 1, tzinfo=UTC))
        )
        assert await restarted.refused(held) == 409
        assert (await restarted.show(held))["counts"] == {"written": 3, "in_doubt": 2, "ready": 7}
        assert (await desk.import_customers(12))["repeats"] == {"written": 3, "in_doubt": 2}
        resumed = await restarted.apply(await restarted.act(held, "renew"))
    assert outcomes(resumed).count((False, None, "in_doubt")) == 2
    names = [write["set"]["name"] for write in desk.app.writes]
    assert len(names) == len(set(names)) == 10
    assert set(names).isdisjoint(arrived[3:])


async def test_colleagues_on_two_processes_who_add_the_same_record_at_once_make_one(each_store, tmp_path):
    desk = each_store
    desk.clock.now = datetime.now(UTC)

    async def slow(request, save):
        await asyncio.sleep(0.3)
        return await save()

    desk.app.fault = slow
    desk.app.users["second"] = replace(desk.app.users["admin"], user=User("9", "admin", "Second Admin"))
    async with another_process(desk, tmp_path) as (other, _):
        for number in range(5):
            mine = await desk.add(f"Acme {number}", token="admin")
            theirs = await other.add(f"acme {number}", token="second")
            applied = await asyncio.gather(desk.apply(mine, "admin"), other.apply(theirs, "second"))
            assert sorted(map(states, applied)) == ["repeat", "written"]
    assert len(desk.app.writes) == 5


async def test_a_whole_order_survives_a_kill_after_its_parent_and_another_between_its_lines(shop, tmp_path):
    shop.clock.now = datetime.now(UTC)
    held = await shop.order(("Bolt", 2), ("Bolt", 2), ("Nut", 1))

    async def killed_after_saving(count):
        """Applies in a process that dies once the app has saved that many records, before it hears of the last."""
        saved = asyncio.Event()

        async def hangs(request, save):
            reply = await save()
            if len(shop.app.writes) < count:
                return reply
            saved.set()
            return await never()

        shop.app.fault = hangs
        async with another_process(shop, tmp_path) as (other, process):
            applying = asyncio.create_task(other.apply(held))
            await asyncio.wait_for(saved.wait(), 60)
            process.kill()
            assert isinstance(
                (await asyncio.gather(applying, return_exceptions=True))[0], httpx.TransportError
            )
        shop.app.fault = None
        await shop.fidara.store.change(
            proposals.update().values(alive_until=datetime(2000, 1, 1, tzinfo=UTC))
        )
        assert await shop.refused(held) == 409
        return states(await shop.show(held))

    assert await killed_after_saving(1) == "written ready ready ready"
    assert (await shop.order(("Nut", 1), ("Bolt", 2), ("Bolt", 2)))["approval_id"] is None
    held = await shop.act(held, "renew")
    assert await killed_after_saving(3) == "written written written ready"
    assert states(await shop.apply(await shop.act(held, "renew"))) == "written written written written"
    assert shop.sql("SELECT id FROM orders WHERE id > 7") == [(8,)]
    assert shop.lines() == [(8, "Bolt", 2), (8, "Bolt", 2), (8, "Nut", 1)]
