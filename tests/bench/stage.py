"""A real `fidara serve` beside the app of `host.py`, and a client for both."""

import asyncio
import itertools
import re
import sys
import tempfile
import time
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from tests.bench.host import REGIONS, SECRET, revenue_in_each_region
from tests.support.servers import fidara_process
from tests.support.writes import store_address

QUESTION = "revenue by region"
# High enough to admit a benchmark, and not 0, so that every turn is still counted.
TURNS_PER_MINUTE = 1_000_000
_bounds = itertools.count(10_000)


def new_question():
    """It has the same answer as `QUESTION`, but nothing that is kept by question can serve it."""
    return f"{QUESTION} with total under {next(_bounds)}"


@asynccontextmanager
async def helper_process(module, *arguments):
    """Gives the addresses on the first line that it prints."""
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", module, *arguments, stdout=asyncio.subprocess.PIPE
    )
    try:
        yield (await process.stdout.readline()).decode().split()
    finally:
        process.kill()
        await process.wait()


@dataclass
class Chat:
    url: str
    pid: int
    http: aiohttp.ClientSession
    store_url: str = ""

    async def send(self, token, method, path, **more):
        headers = {"Authorization": f"Bearer {token}"}
        async with self.http.request(
            method, f"{self.url}/api/fidara{path}", headers=headers, **more
        ) as reply:
            assert reply.status == 200, await reply.text()
            return await (reply.json() if reply.content_type == "application/json" else reply.read())

    async def ask(self, token, question):
        answer = await self.send(token, "POST", "/chat", json={"message": question})
        assert answer["status"] == "success", answer
        return answer

    async def small_turn(self, user, question=QUESTION):
        check_answer(await self.ask(user, question), user)

    def megabytes(self):
        """Resident memory, as Linux counts it."""
        return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text())[1]) / 1000


def check_answer(answer, user):
    assert sorted(answer["rows"]) == [[region, revenue_in_each_region(user)] for region in REGIONS], answer
    assert answer["model_calls"] == 0


@asynccontextmanager
async def fidara(app_url, store="sqlite", **settings):
    """Its store is new, and on the disk that holds the temporary folder."""
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings |= {
            "app_url": app_url,
            "webhook_secret": SECRET,
            "turns_per_minute": TURNS_PER_MINUTE,
            "admin_roles": "admin",
            "database_url": stack.enter_context(store_address(store, folder)),
        }
        url, process = await stack.enter_async_context(fidara_process(folder, **settings))
        http = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        yield Chat(url, process.pid, await stack.enter_async_context(http), settings["database_url"])


async def seconds(work):
    start = time.perf_counter()
    await work
    return time.perf_counter() - start
