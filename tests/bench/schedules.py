"""1,000 schedules due at once, each with a chart and an Excel file to mail, while people chat.

python -m tests.bench.schedules [sqlite|postgresql]
"""

import asyncio
import sys
import time
from collections import Counter

from fidara_core.store import tables
from fidara_core.store.database import Store
from tests.bench.host import USERS
from tests.bench.load import p95_of_small_turns
from tests.bench.stage import QUESTION, fidara, helper_process
from tests.support.stores import count
from tests.support.watch import Mailbox, mailbox

SCHEDULES = 1000


async def serve_mail():
    """In a process of its own, so that it does not slow the client that times the turns."""

    async def accept(*_):
        return "250 OK"

    Mailbox.handle_DATA = accept
    async with mailbox() as box:
        print(box.url, flush=True)
        await asyncio.Event().wait()


async def main(store_kind="sqlite"):
    async with (
        helper_process("tests.bench.host") as (app_url, _),
        helper_process("tests.bench.schedules", "mail") as (smtp_url,),
        fidara(app_url, store_kind, smtp_url=smtp_url, mail_from="bench@shop.test") as chat,
    ):
        for user in range(USERS):
            answer = await chat.ask(user, QUESTION)
            for hour in range(SCHEDULES // USERS):
                request = {"message_id": answer["message_id"], "cron": f"0 {hour} 29 2 *"}
                await chat.send(user, "POST", "/schedules", json=request)
        before, _ = await p95_of_small_turns(chat)
        store, start, busy = await Store.open(chat.store_url), time.monotonic(), []
        await store.change(tables.timers.update().values(due_at=tables.now()))
        while await count(store, tables.timer_runs) < 2 * SCHEDULES:
            busy.append((await p95_of_small_turns(chat))[0])
        took = time.monotonic() - start
        outcomes = Counter(run.note["outcome"] for run in await store.all(tables.timer_runs.select()))
        await store.close()
        idle = min(before, (await p95_of_small_turns(chat))[0])
    assert outcomes == {"delivered": SCHEDULES, "mailed": SCHEDULES}, outcomes
    busy.sort()
    print(
        f"{SCHEDULES} schedules were delivered and mailed in {took:.0f} s. In spans of 15 s, small turns' p95 was "
        f"{busy[len(busy) // 2] / idle:.1f} times the idle one ({idle:.0f} ms) at the median, "
        f"and {busy[-1] / idle:.1f} times at worst"
    )


if __name__ == "__main__":
    asyncio.run(serve_mail() if sys.argv[1:] == ["mail"] else main(*sys.argv[1:]))
