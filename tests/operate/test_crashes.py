"""Real `fidara serve` processes, in the middle of a turn, an import and a report, under real faults."""

import asyncio
import json
import os
import subprocess
from contextlib import asynccontextmanager, contextmanager, suppress

import httpx
import pytest

from fidara_core.store import tables
from fidara_core.store.database import Store
from tests.support.api import Api
from tests.support.cluster import own_cluster
from tests.support.research import QUESTION, REPORT, researcher
from tests.support.servers import eventually, fidara_process
from tests.support.writes import faulty_app

NAMES = [f"Firm {number:03}" for number in range(120)]
SHEET = "Name\n" + "\n".join(NAMES)
MAPPING = {"plan": {"action": "create_customer", "fields": [{"field": "name", "column": "Name"}]}}


class Site:
    """The app and the model, which outlive any Fidara."""

    def __init__(self, folder):
        self.folder, self.app, self.model, self.settings = folder, faulty_app(), researcher(), {}

    @asynccontextmanager
    async def fidara(self, **settings):
        async with (
            fidara_process(self.folder, **self.settings, **settings) as (url, process),
            httpx.AsyncClient(base_url=url, trust_env=False, timeout=90, verify=False) as http,
        ):
            yield Api(None, self.app, url, http), process

    def written(self):
        return sorted(write["set"]["name"] for write in self.app.writes)

    def log(self):
        return [json.loads(line) for line in (self.folder / "fidara.log").read_text().splitlines()]


@pytest.fixture
async def site(tmp_path):
    site = Site(tmp_path)
    async with site.app.serve() as app_url, site.model.serve() as model_url:
        site.settings = {"app_url": app_url, "webhook_secret": site.app.secret}
        site.settings |= {"llm_base_url": model_url, "llm_model": "scripted"}
        yield site


class Work:
    """A turn, an import and a report, each held half-way until `release` is set."""

    def __init__(self, site):
        self.site, self.release, self._arrived = site, asyncio.Event(), asyncio.Queue()

    async def begin(self, api):
        self.site.app.writes.clear()
        self.site.app.fault = self._holds_the_second_wave
        self.site.model.says("triage", lambda prompt: self._held({"kind": "route"}))
        self.site.model.says("research_write", lambda prompt: self._held(REPORT))
        upload = await api.send("admin", "POST /files", files={"file": ("new.csv", SHEET)})
        self.file_id = upload.json()["file_id"]
        self.proposal = f"/write/proposals/{(await self.check(api))['proposal']['id']}"
        self.report_id = (await api.ask("admin", QUESTION, agent="research"))["message_id"]
        self.applying = asyncio.create_task(self.apply(api))
        self.turn = asyncio.create_task(api.ask("west", "why is the sky blue"))
        for _ in ("turn", "report", *range(4)):
            await asyncio.wait_for(self._arrived.get(), 60)
        return self

    async def check(self, api):
        return await api.ok("admin", f"POST /files/{self.file_id}/import", MAPPING)

    async def apply(self, api):
        approval = (await api.ok("admin", f"GET {self.proposal}"))["approval_id"]
        return (await api.ok("admin", "POST /write/apply", {"approval_id": approval}))["proposal"]

    async def imported(self, api):
        shown = await api.ok("admin", f"GET {self.proposal}")
        return shown["state"] != "applying" and shown

    async def report(self, api):
        async def ended():
            answer = (await api.ok("admin", f"GET /messages/{self.report_id}"))["answer"]
            return answer["job"]["state"] != "running" and answer

        return await eventually(ended)

    async def _held(self, reply):
        self._arrived.put_nowait(None)
        await self.release.wait()
        return reply

    async def _holds_the_second_wave(self, request, save):
        reply = await save()
        return reply if request["set"]["name"] == NAMES[0] else await self._held(reply)


async def last_message(api):
    [chat, *_] = (await api.ok("west", "GET /conversations"))["conversations"]
    [message] = (await api.ok("west", f"GET /conversations/{chat['id']}"))["messages"]
    return message


@pytest.mark.parametrize("mode", ["fast", "immediate"])
async def test_all_work_goes_on_through_a_restart_of_postgresql(site, mode):
    async def all_have_met_the_outage():
        failed = {line.get("turn") for line in site.log() if "store cannot be used" in line["message"]}
        return len(failed - {None}) == 2

    async with own_cluster() as cluster, site.fidara(database_url=cluster.address) as (api, process):
        work = await Work(site).begin(api)
        await cluster.stop(mode)
        work.release.set()
        assert (await api.fails(None, "GET /health"))[0] == 503
        assert (await api.fails("east", "POST /chat", {"message": "revenue"}))[:2] == (503, "unavailable")
        await eventually(all_have_met_the_outage)
        await cluster.start()

        assert await work.turn == (await last_message(api))["answer"]
        assert (await work.applying)["counts"] == {"written": len(NAMES)}
        assert site.written() == NAMES
        assert (await work.report(api))["report"]["title"] == REPORT["title"]
        assert site.model.steps.count("research_write") == 1
        assert await api.ok(None, "GET /health") == {"status": "ok"}

        await cluster.stop(mode)
        process.terminate()
        assert await asyncio.wait_for(process.wait(), 60) == 0
    assert not [line for line in site.log() if "error" in line]


async def test_a_kill_loses_nothing_and_repeats_nothing(site, store_url):
    async with site.fidara(database_url=store_url) as (api, process):
        work = await Work(site).begin(api)
        process.kill()
        for cut in await asyncio.gather(work.turn, work.applying, return_exceptions=True):
            assert isinstance(cut, httpx.TransportError)
    work.release.set()
    plans = site.model.steps.count("builder")

    store = await Store.open(store_url)  # In place of waiting out the dead process's leases.
    for lease in (tables.messages.c.deadline, tables.proposals.c.alive_until, tables.jobs.c.leased_until):
        await store.change(lease.table.update().values({lease: tables.now()}))
    await store.close()

    async with site.fidara(database_url=store_url) as (api, _):
        assert (await work.report(api))["report"]["title"] == REPORT["title"]
        assert (site.model.steps.count("research_outline"), site.model.steps.count("builder")) == (1, plans)
        message = await last_message(api)
        assert (message["question"], message["answer"]["status"]) == ("why is the sky blue", "error")
        assert (await api.send("admin", f"GET /files/{work.file_id}/download")).text == SHEET
        resumed = await eventually(lambda: work.imported(api))
        assert (resumed["state"], resumed["counts"]) == ("done", {"written": len(NAMES)})
        assert (await work.check(api))["text"].startswith(f"0 rows ready, {len(NAMES)} rows imported before")
    assert site.written() == NAMES


@contextmanager
def small_disk(folder, megabytes):
    folder.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={megabytes}m", "tmpfs", folder]).returncode:
        pytest.skip("this user may not mount a tmpfs")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def fill_up(disk):
    with suppress(OSError), (disk / "ballast").open("wb", buffering=0) as ballast:
        while True:
            ballast.write(bytes(4096))
    assert os.statvfs(disk).f_bavail == 0
    return disk / "ballast"


async def test_a_full_disk_refuses_what_is_new_and_all_work_goes_on_once_there_is_room(site):
    async def refused():
        # SQLite may have room left in its own files.
        reply = await api.send("east", "POST /files", files={"file": ("big.csv", SHEET * 100)})
        kept.extend([reply.json()["file_id"]] if reply.is_success else [])
        return reply.is_error and reply

    kept = []
    with small_disk(site.folder / "disk", 8) as disk:
        async with site.fidara(data_dir=disk) as (api, _):
            earlier = await api.ask("east", "revenue by region")
            work = await Work(site).begin(api)
            ballast = fill_up(disk)
            assert (await eventually(refused)).status_code == 503
            assert (await api.fails(None, "GET /health"))[0] == 503
            work.release.set()
            assert (await api.ok("east", f"GET /messages/{earlier['message_id']}"))["answer"] == earlier
            assert (await api.send("admin", f"GET /files/{work.file_id}/download")).text == SHEET
            ballast.unlink()

            assert await work.turn == (await last_message(api))["answer"]
            assert (await work.applying)["counts"] == {"written": len(NAMES)}
            assert (await work.report(api))["report"]["title"] == REPORT["title"]
            assert not await refused()
            assert await api.ok(None, "GET /health") == {"status": "ok"}
        store = await Store.open(f"sqlite:///{disk}/fidara.sqlite")
        assert {row.id for row in await store.all(tables.files.select())} == {work.file_id, *kept}
        await store.close()
    assert site.written() == NAMES
