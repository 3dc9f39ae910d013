"""Two real servers on one store, with a real SMTP server."""

import asyncio
from collections import Counter
from contextlib import AsyncExitStack

from sqlalchemy import select

from fidara_core.store import tables
from fidara_core.store.database import Store
from tests.support.servers import eventually, fidara_process
from tests.support.stores import count
from tests.support.watch import mailbox, mailed_app, watching

EACH = 5


async def test_one_item_and_one_mail_for_each_run_but_for_a_crash_after_acceptance(store_url, tmp_path):
    app, timers = mailed_app(), tables.timers
    async with AsyncExitStack() as stack:
        box, app_url = (
            await stack.enter_async_context(mailbox()),
            await stack.enter_async_context(app.serve()),
        )
        settings = {
            "database_url": store_url,
            "app_url": app_url,
            "webhook_secret": app.secret,
            **box.settings,
        }
        async with watching(store_url, app) as api:
            ids = [await api.schedule(token, "total revenue", "0 8 1 1 *") for token in [*app.users] * EACH]
        store = await Store.open(store_url)
        stack.push_async_callback(store.close)
        await store.change(timers.update().values(due_at=None))

        async def start():
            return (await stack.enter_async_context(fidara_process(tmp_path, **settings)))[1]

        async def settled(runs):
            """Each run leaves a line of history, and so does its mail."""
            return await count(store, tables.timer_runs) >= 2 * runs and await count(store, timers) == len(
                ids
            )

        async def items():
            with_reply = select(tables.timer_runs.c.key).where(tables.timer_runs.c.message_id.is_not(None))
            return Counter(row.key.removeprefix("schedule/") for row in await store.all(with_reply))

        async def mails(number):
            return len(box.mails) >= number

        processes = await asyncio.gather(start(), start())
        await store.change(timers.update().values(due_at=tables.now()))
        await eventually(lambda: settled(len(ids)))
        assert await items() == Counter(ids)
        assert len({mail["Message-ID"] for mail in box.mails}) == len(box.mails) == len(ids)
        assert Counter(mail.recipients[0] for mail in box.mails) == {
            f"{each}@shop.test": EACH for each in app.users
        }

        box.confirming.clear()
        await store.change(
            timers.update().where(timers.c.key == f"schedule/{ids[0]}").values(due_at=tables.now())
        )
        await eventually(lambda: mails(len(ids) + 1))
        for process in processes:
            process.kill()
            await process.wait()
        box.confirming.set()
        await store.change(timers.update().values(leased_until=tables.now()))  # Half a minute goes by.
        await start()
        await eventually(lambda: settled(len(ids) + 1))
        assert await items() == Counter([*ids, ids[0]])
        first, again = box.mails[len(ids) :]
        assert first["Message-ID"] == again["Message-ID"]
