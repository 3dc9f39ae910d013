"""An import whose process has gone silent. tests/operate/test_crashes.py kills a real one."""

import asyncio
from contextlib import asynccontextmanager
from dataclasses import replace
from datetime import timedelta

import pytest

from fidara_core.store import proposals, tables
from fidara_core.writes import resuming
from tests.support.api import open_api
from tests.support.servers import eventually
from tests.support.writes import faulty_app

NAMES = [f"Firm {number:02}" for number in range(12)]
MAPPING = {"plan": {"action": "create_customer", "fields": [{"field": "name", "column": "Name"}]}}


@pytest.fixture(autouse=True)
def _looks_often_and_never_renews(monkeypatch):
    monkeypatch.setattr(resuming, "POLL_SECONDS", 0.02)
    monkeypatch.setattr(proposals.LEASE, "renewal_seconds", 600)
    monkeypatch.setattr(proposals.LEASE, "seconds", 600)


@asynccontextmanager
async def stalled_import(store_url, context=None):
    """Its first row is on its way, and stays so until the block ends. Then the old run wakes up."""
    app, arrived, release = faulty_app(), asyncio.Event(), asyncio.Event()
    verify = app.verify

    async def with_context(token):
        return replace(await verify(token), context=context)

    async def holds_the_first(request, save):
        if not arrived.is_set():
            arrived.set()
            await release.wait()
        return await save()

    async def go_silent(seconds=1):
        lapsed = tables.now() - timedelta(seconds=seconds)
        await api.fidara.store.change(tables.proposals.update().values(alive_until=lapsed))

    async def ended():
        shown = await api.ok("admin", f"GET /write/proposals/{held['id']}")
        return shown["state"] != "applying" and shown

    app.verify, app.fault = with_context, holds_the_first
    async with open_api(app, database_url=store_url) as api:
        upload = await api.send(
            "admin", "POST /files", files={"file": ("a.csv", "\n".join(["Name", *NAMES]))}
        )
        held = (await api.ok("admin", f"POST /files/{upload.json()['file_id']}/import", MAPPING))["proposal"]
        held = await api.ok("admin", f"GET /write/proposals/{held['id']}")
        applying = asyncio.create_task(
            api.ok("admin", "POST /write/apply", {"approval_id": held["approval_id"]})
        )
        await asyncio.wait_for(arrived.wait(), 60)
        try:
            yield api, held, go_silent, ended
        finally:
            release.set()
            await applying


def written(api):
    return sorted(write["set"]["name"] for write in api.app.writes)


@pytest.mark.parametrize("context", [None, {"company": 7}])
async def test_it_goes_on_by_itself_and_a_run_that_was_only_slow_repeats_nothing(store_url, context):
    async with stalled_import(store_url, context) as (api, held, go_silent, ended):
        await go_silent()
        shown = await eventually(ended)
        assert (shown["state"], shown["counts"]) == ("stopped", {"in_doubt": 1, "written": len(NAMES) - 1})
        assert (await api.fails("admin", "POST /write/apply", {"approval_id": held["approval_id"]}))[0] == 409
    assert written(api) == NAMES


@pytest.mark.parametrize("why", ["stopped", "too long ago", "other access"])
async def test_it_does_not_go_on_beyond_what_its_user_approved(store_url, why):
    async with stalled_import(store_url) as (api, held, go_silent, ended):
        if why == "stopped":
            await api.ok("admin", f"POST /write/proposals/{held['id']}/stop")
        if why == "other access":
            api.app.users["admin"].tables["customers"] = api.app.users["east"].tables["customers"]
        await go_silent(901 if why == "too long ago" else 1)
        assert (await eventually(ended))["state"] == "stopped"
    assert written(api) == NAMES[:1]
