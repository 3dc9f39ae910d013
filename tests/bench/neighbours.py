"""What one tenant's load costs another, and what long answers take: `python -m tests.bench.neighbours`."""

import asyncio
import random
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from aiohttp import web

from fidara_core import User
from fidara_core.testing import AppUser, MemoryApp
from fidara_core.testing.serving import serving
from tests.support.api import Api
from tests.support.servers import fidara_process

CROWD, SLOW_SECONDS = 300, 20
ANSWERS, ROWS, WORDS = 40, 5000, 120
NOTES = {
    "name": "notes",
    "primary_key": ["id"],
    "columns": [{"name": "id", "type": "integer"}, {"name": "name", "type": "string"}],
}


def notes_app():
    draw = random.Random(1)
    words = ["".join(draw.choices("etaoinshrdlu", k=6)) for _ in range(2000)]
    rows = [(number, " ".join(draw.choices(words, k=WORDS))) for number in range(ROWS)]
    users = {str(number): AppUser(User(str(number), tenant="busy")) for number in range(CROWD)}
    return MemoryApp([NOTES], {"notes": rows}, users | {"quiet": AppUser(User("quiet", tenant="quiet"))})


@asynccontextmanager
async def site(slow_seconds):
    app = notes_app()

    async def webhook(request):
        if request.match_info["hook"] == "query" and (await request.json())["tenant"] == "busy":
            await asyncio.sleep(slow_seconds)
        return await app._webhook(request)

    options = {"trust_env": False, "timeout": 300, "limits": httpx.Limits(max_connections=None)}
    with TemporaryDirectory() as name:
        async with (
            serving(web.post("/fidara/{hook}", webhook)) as app_url,
            fidara_process(Path(name), app_url=app_url, webhook_secret=app.secret) as (url, process),
            httpx.AsyncClient(base_url=url, **options) as http,
        ):
            yield Api(None, app, url, http), Path(name), process


async def slowest(api, route, body, until):
    """The quiet tenant's longest wait, and the statuses that it got."""
    waits, statuses = [], set()
    while not waits or not until.done():
        began = time.perf_counter()
        statuses.add((await api.send("quiet", route, body)).status_code)
        waits.append(time.perf_counter() - began)
        await asyncio.sleep(0.05)
    return f"{max(waits):.2f} s {sorted(statuses)}"


async def beside_slow_queries():
    async with site(SLOW_SECONDS) as (api, _, _):
        question = {"message": "how many notes"}
        await api.ok("quiet", "POST /chat", question)
        crowd = [asyncio.create_task(api.send(str(user), "POST /chat", question)) for user in range(CROWD)]
        await asyncio.sleep(SLOW_SECONDS / 2)
        window = asyncio.create_task(asyncio.sleep(3))
        waits = await asyncio.gather(
            slowest(api, "GET /conversations", None, window), slowest(api, "POST /chat", question, window)
        )
        print(f"Beside {CROWD} slow queries: the chat list {waits[0]}, a question {waits[1]}")
        for task in crowd:
            task.cancel()


async def beside_a_long_chat():
    def stored():
        return f"{sum(file.stat().st_size for file in folder.glob('fidara.sqlite*')) / 1e6:.0f} MB"

    async with site(0) as (api, folder, process):
        chat, question = None, {"message": "how many notes"}
        await api.ok("quiet", "POST /chat", question)
        for _ in range(ANSWERS):
            answer = await api.ask("0", "list notes", conversation_id=chat)
            assert answer["row_count"] == ROWS, answer["text"]
            chat = answer["conversation_id"]
        print(f"The store with {ANSWERS} long answers: {stored()}")
        sent = len((await api.send("0", f"GET /conversations/{chat}")).content)
        peak = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())[1]
        print(f"Opening their chat: {sent / 1e6:.1f} MB sent, {int(peak) / 1e3:.0f} MB of memory at the peak")
        deleting = asyncio.create_task(api.ok("0", f"DELETE /conversations/{chat}"))
        wait = await slowest(api, "POST /chat", question, deleting)
        print(f"Deleting it: another tenant's question {wait}, the store {stored()}")


if __name__ == "__main__":
    asyncio.run(beside_slow_queries())
    asyncio.run(beside_a_long_chat())
