"""Erasure, retention and backups."""

import asyncio
import json
import subprocess
from datetime import timedelta

from sqlalchemy import make_url

from fidara_core.store import retention, tables
from fidara_core.store.database import Store
from fidara_web.cli import main
from fidara_web.queries import audit_log, erasure
from tests.support.api import open_api
from tests.support.servers import eventually
from tests.support.services import require_program
from tests.support.stores import contents, count, populate
from tests.support.writes import store_address

ANN, BOB, NAMESAKE = ("a", "1"), ("a", "2"), ("b", "1")


async def owners(store):
    return {
        name: {(row.tenant, getattr(row, "owner", None)) for row in rows}
        for name, rows in (await contents(store)).items()
    }


async def test_a_user_and_then_a_tenant_are_erased_from_every_table(store):
    await populate(store, ANN, BOB, NAMESAKE)
    before = await contents(store)
    counted = await erasure.erase(store, *ANN, dry_run=True)
    assert await contents(store) == before
    assert await erasure.erase(store, *ANN) == counted
    assert counted.keys() == before.keys()
    left = await owners(store)
    assert left.pop("plan_cache") == {("b", None)}
    assert left.pop("metrics") == left.pop("verified_questions") == {("a", ""), BOB, NAMESAKE}
    assert left == dict.fromkeys(left, frozenset({BOB, NAMESAKE}))
    await erasure.erase(store, "a", None)
    assert await contents(store) == {
        name: [row for row in rows if row.tenant == "b"] for name, rows in before.items()
    }


async def test_an_admin_erases_only_within_their_tenant():
    async with open_api() as api:
        for token in ("admin", "west", "outsider"):
            await api.ask(token, "revenue by region")
        for body in ({}, {"user_id": ""}, {"whole_tenant": "yes"}, {"user_id": "2", "whole_tenant": True}):
            assert (await api.fails("admin", "POST /admin/erase", body))[0] == 422
        assert await api.ok("outsider", "POST /admin/erase", {"user_id": "2"}) == {"rows": {}}
        assert (await api.ok("admin", "POST /admin/erase", {"user_id": "2"}))["rows"]["messages"] == 1
        assert await api.ok("west", "GET /conversations") == {"conversations": []}
        assert [each["via"] async for each in audit_log.entries(api.fidara.store, "", None, None)] == [
            "retrieval",
            "erasure",
        ]
        await api.ok("outsider", "POST /admin/erase", {"whole_tenant": True})
        assert {tenant for found in (await owners(api.fidara.store)).values() for tenant, _ in found} == {""}
        assert len((await api.ok("admin", "GET /conversations"))["conversations"]) == 1


async def test_the_commands_list_the_trail_and_erase_only_when_told_to(
    store, store_url, monkeypatch, capsys, tmp_path
):
    async def run(*arguments):
        assert await asyncio.to_thread(main, arguments) == 0
        return capsys.readouterr().out

    async def audited(*arguments):
        return [
            (e["tenant"], e["user_id"])
            for e in map(json.loads, (await run("audit", *arguments)).splitlines())
        ]

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FIDARA_DATABASE_URL", store_url)
    monkeypatch.setattr(audit_log, "PER_QUERY", 2)
    await populate(store, ANN, BOB, (*NAMESAKE, tables.now()))
    assert "holds nothing" in await run("erase", "--user", "1", "--yes")
    assert "Nothing was erased" in await run("erase", "--tenant", "a", "--user", "1")
    assert await audited() == [ANN, BOB, NAMESAKE]
    assert "Erased" in await run("erase", "--tenant", "a", "--user", "1", "--yes")
    assert await audited("--user", "1") == await audited("--since", "2021-01-01") == [NAMESAKE]


async def test_retention_takes_old_chats_with_their_rows_and_files(store, monkeypatch):
    monkeypatch.setattr(retention, "PER_SWEEP_STEP", 1)
    await populate(store, ANN, NAMESAKE, (*BOB, tables.now() - timedelta(days=29)))

    async def swept():
        return await count(store, tables.audit_trail) == 1

    async with retention.expiring(store, 30):
        await eventually(swept)
    left = await owners(store)
    assert all(BOB in found for name, found in left.items() if name != "plan_cache")
    assert left["plan_cache"] == {("a", None)}
    # A new table must be given a place: here and in the manual, or in the sweep.
    assert {name for name, found in left.items() if ANN in found} == {
        *(
            "favorites",
            "shares",
            "preferences",
            "plugin_state",
            "timers",
            "turn_counts",
            "metrics",
            "verified_questions",
        ),
        *("proposals", "proposal_rows", "write_approvals", "write_claims"),
    }


async def test_a_backup_of_a_running_store_restores_every_row(store, store_url, tmp_path):
    """With the commands of docs/operate.md."""
    await populate(store, ANN, NAMESAKE)
    engine, backup = store.engine.name, tmp_path / "backup"
    with store_address(engine, tmp_path) as restored:
        if engine == "sqlite":
            steps = [[require_program("sqlite3"), make_url(store_url).database, f"VACUUM INTO '{backup}'"]]
            steps.append(["cp", backup, make_url(restored).database])
        else:
            steps = [[require_program("pg_dump"), "--format=custom", f"--file={backup}", store_url]]
            steps.append(["pg_restore", "--no-owner", "--single-transaction", f"--dbname={restored}", backup])
        for step in steps:
            subprocess.run(step, check=True)
        copy = await Store.open(restored)
        try:
            assert await contents(copy) == await contents(store)
        finally:
            await copy.close()
