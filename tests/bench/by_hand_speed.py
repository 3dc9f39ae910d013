"""CPU time of completions and chips through the API. Run as `python -m tests.bench.by_hand_speed`.

The client, Fidara and the app share this process, so each figure includes all three.
"""

import asyncio
import statistics
import time
from collections import defaultdict
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx

from fidara_core import User
from fidara_core.testing import AppUser, Harness, MemoryApp
from fidara_web.server import serving
from tests.support import nursery
from tests.support.arcwell import fidara_on_arcwell

ARCWELL = ("revenue by region last year", "top 5 customers by margin", "how many orders for Pioneer Machine")
CHAIN = ("total amount of part900s by status", "top 5 part450s by amount", "how many part900s by month")


async def measure(name, fidara, token, questions):
    times = defaultdict(list)
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        serving(fidara) as url,
        httpx.AsyncClient(
            base_url=f"{url}/api/fidara", headers=headers, trust_env=False, timeout=120
        ) as http,
    ):

        async def timed(what, method, path, **options):
            start = time.process_time()
            reply = await http.request(method, path, **options)
            times[what].append((time.process_time() - start) * 1000)
            return reply.raise_for_status().json()

        await http.get("/suggestions")
        await timed("first completion", "GET", "/suggestions", params={"q": "t"})
        for question in questions:
            for end in range(1, len(question) + 1):
                await timed("completion", "GET", "/suggestions", params={"q": question[:end]})
            answer = await timed("question", "POST", "/chat", json={"message": question})
            at = f"/messages/{answer['message_id']}"
            await timed("chips", "GET", f"{at}/chips")
            for kind in ("filter", "group", "period"):
                offered = await timed("options", "GET", f"{at}/chips/options", params={"kind": kind})
            for option in offered["options"][:3]:
                change = {"kind": "period", "values": [option["value"]]}
                await timed("edit", "POST", f"{at}/edit", json={"change": change})
    for what, each in times.items():
        print(
            f"{name}, {what} ({len(each)}): median {statistics.median(each):.0f} ms, slowest {max(each):.0f} ms"
        )


async def main():
    with TemporaryDirectory() as folder:
        now = datetime(2026, 5, 20, tzinfo=UTC)
        async with fidara_on_arcwell("sqlite", Path(folder), now, 2000) as (fidara, app, _):
            await measure("Arcwell", fidara, app.tokens["admin"], ARCWELL)
    app = MemoryApp(nursery.chain_of_tables(1000), {}, {"admin": AppUser(User("1", "admin", "Admin"))})
    async with Harness.open(app, port=0, turns_per_minute=0) as harness:
        await measure("1,000 tables", harness.fidara, "admin", CHAIN)


if __name__ == "__main__":
    asyncio.run(main())
