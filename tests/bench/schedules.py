"""1,000 schedules due at once, each with a chart and an Excel file to mail, while people chat.

python -m tests.bench.schedules [sqlite|postgresql]
"""

import asyncio
import sys
import time
from collections import Counter
from datetime import UTC, datetime
from statistics import median, quantiles

from fidara_core.store import tables
from fidara_core.store.database import Store
from tests.bench.host import USERS
from tests.bench.stage import QUESTION, fidara, helper_process, new_question, seconds
from tests.support.stores import count
from tests.support.watch import Mailbox, mailbox

SCHEDULES = 1000
IDLE_SECONDS, BUSY_SECONDS, TURNS_A_SECOND = 8, 40, 4
HELD = datetime(2999, 1, 1, tzinfo=UTC)


async def small_turns(chat, span):
    """Each one's milliseconds. They arrive by the clock."""

    async def arrive(place):
        await asyncio.sleep(place / TURNS_A_SECOND)
        return 1000 * await seconds(chat.small_turn(1, new_question()))

    return await asyncio.gather(*map(arrive, range(span * TURNS_A_SECOND)))


def compared(idle, busy):
    figures = {"median": median, "p95": lambda times: quantiles(times, n=20)[-1]}
    ratios = (
        f"{name} {of(busy) / of(idle):.1f} times the idle {of(idle):.0f} ms" for name, of in figures.items()
    )
    return f"Small turns: {', '.join(ratios)}"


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

        async def set_up(user):
            answer = await chat.ask(user, QUESTION)
            for hour in range(SCHEDULES // USERS):
                request = {"message_id": answer["message_id"], "cron": f"0 {hour} 29 2 *"}
                await chat.send(user, "POST", "/schedules", json=request)

        for first in range(0, USERS, 10):
            await asyncio.gather(*map(set_up, range(first, first + 10)))
        store, start, idle, busy = await Store.open(chat.store_url), time.monotonic(), [], []
        timers = tables.timers
        await store.change(timers.update().values(due_at=HELD))
        # Idle and busy spans take turns, so that whatever else the machine does falls on both.
        while (runs := await count(store, tables.timer_runs)) < 2 * SCHEDULES:
            idle += await small_turns(chat, IDLE_SECONDS)
            await store.change(timers.update().where(timers.c.due_at == HELD).values(due_at=tables.now()))
            busy += await small_turns(chat, BUSY_SECONDS)
            await store.change(timers.update().where(timers.c.due_at <= tables.now()).values(due_at=HELD))
            await asyncio.sleep(1)
            print(
                f"{runs} runs and mails after {time.monotonic() - start:.0f} s. {compared(idle, busy)}",
                flush=True,
            )
        outcomes = Counter(run.note["outcome"] for run in await store.all(tables.timer_runs.select()))
        await store.close()
    assert outcomes == {"delivered": SCHEDULES, "mailed": SCHEDULES}, outcomes
    print(f"{SCHEDULES} schedules were each delivered and mailed once. {compared(idle, busy)}")


if __name__ == "__main__":
    asyncio.run(serve_mail() if sys.argv[1:] == ["mail"] else main(*sys.argv[1:]))
