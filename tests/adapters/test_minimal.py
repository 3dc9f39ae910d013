"""The adapter that the integration guide is written around, run as the guide says."""

import asyncio
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from fidara_core import Fidara
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from tests.support.gitea import free_port

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "adapters" / "minimal"


@pytest.fixture
async def fidara(tmp_path):
    database, port = tmp_path / "help desk?.sqlite", free_port()
    with closing(sqlite3.connect(database)) as db:
        db.executescript((FOLDER / "desk.sql").read_text())
    environment = os.environ | {"FIDARA_WEBHOOK_SECRET": "s3cret"}
    adapter = await asyncio.create_subprocess_exec(
        sys.executable, FOLDER / "adapter.py", database, str(port), env=environment
    )
    try:
        while adapter.returncode is None and not await listening(port):
            await asyncio.sleep(0.05)
        values = {"APP_URL": f"http://127.0.0.1:{port}", "WEBHOOK_SECRET": "s3cret", "DATA_DIR": tmp_path}
        async with Fidara.open(values=values) as fidara:
            yield fidara
    finally:
        adapter.terminate()
        await adapter.wait()


async def listening(port):
    try:
        (await asyncio.open_connection("127.0.0.1", port))[1].close()
    except OSError:
        return False
    return True


async def test_it_passes_the_check_and_answers_each_user_in_their_scope(fidara):
    report = Report()
    await check(report, fidara.settings, fidara.registry, ["sample-lead", "sample-agent"])
    assert report.faults == report.warnings == []
    for token, tickets, hours in (("sample-lead", 3, "4.50"), ("sample-agent", 1, "0.75")):
        visit = await fidara.visit(token)
        assert (await fidara.chat(visit, "how many tickets")).rows == [[tickets]]
        assert (await fidara.chat(visit, "total hours")).rows == [[hours]]


async def test_a_schedule_runs_in_its_users_scope(fidara):
    visit = await fidara.visit("sample-agent")
    request = {"message_id": (await fidara.chat(visit, "how many tickets")).message_id, "cron": "0 8 * * 1"}
    schedule = await fidara.call_tool(visit, "add_schedule", request)
    run = await fidara.call_tool(visit, "run_schedule", {"id": schedule.id})
    assert (await fidara.stored(visit, run.message_id)).answer.rows == [[1]]


def test_the_guide_shows_all_of_it():
    source = (FOLDER / "adapter.py").read_text()
    assert len(source.splitlines()) < 80
    assert f"```python\n{source}```" in (ROOT / "docs" / "integrate.md").read_text()
