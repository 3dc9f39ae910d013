"""Each guard is tried on a file or a server that the test itself made."""

import asyncio
import os
import subprocess
import sys
from decimal import Decimal

import pytest

from fidara_agents_builtin.research.analysis import AnalysisFailed, run_in_child
from fidara_tools.isolation import ChildLimits, runner
from tests.support.services import require_program

TABLES = {"R1": ({"amount": "DECIMAL(38, 2)"}, [(Decimal("0.10"),), (Decimal("0.20"),)])}
ROOMY = ChildLimits(seconds=60, megabytes=512)


@pytest.fixture(params=["bare", "bubblewrap"])
def run(request, monkeypatch):
    if request.param == "bare":
        monkeypatch.setattr(runner, "container", lambda *visible: [])
    else:
        contained()
    return lambda language, code, limits=ROOMY: run_in_child(language, code, TABLES, limits)


def contained():
    require_program("bwrap")
    return runner.container() or pytest.skip("this machine does not let bubblewrap make namespaces")


@pytest.fixture
def secret(tmp_path):
    (file := tmp_path / "secret.csv").write_text("word\nswordfish\n")
    return file


@pytest.fixture
async def server():
    """Its port, and the connections that it got."""
    calls = []
    async with await asyncio.start_server(
        lambda _, out: calls.append(out.close()), "127.0.0.1", 0
    ) as listening:
        yield listening.sockets[0].getsockname()[1], calls


async def test_amounts_stay_exact(run):
    exact = (["total"], [(Decimal("0.30"),)])
    assert await run("sql", "SELECT sum(amount) AS total FROM R1") == exact
    assert await run("python", "print('x')\n[{'total': sum(row['amount'] for row in R1)}]") == exact


async def test_no_file_is_read_or_written(run, secret):
    made = secret.with_name("made.csv")
    for language, code, refusal in (
        ("sql", f"SELECT * FROM read_csv('{secret}')", "disabled by configuration"),
        ("sql", f"COPY R1 TO '{made}'", "one SELECT"),
        ("sql", "SELECT 1; SELECT 2", "one SELECT"),
        ("python", f"[{{'word': open('{secret}').read()}}]", "Permission|not supported"),
    ):
        with pytest.raises(AnalysisFailed, match=refusal):
            await run(language, code)
    assert not made.exists()


async def test_no_server_is_reached(run, server):
    port, calls = server
    with pytest.raises(AnalysisFailed, match=r"disabled by configuration|httpfs"):
        await run("sql", f"SELECT * FROM read_csv('http://127.0.0.1:{port}/rows.csv')")
    with pytest.raises(AnalysisFailed, match="No module named"):
        await run("python", f"import socket\nsocket.create_connection(('127.0.0.1', {port}))")
    assert calls == []


async def test_the_environment_is_out_of_reach(run, monkeypatch):
    monkeypatch.setenv("FIDARA_WEBHOOK_SECRET", "swordfish")
    with pytest.raises(AnalysisFailed, match="not supported"):
        await run("python", "import os\n[{'word': os.getenv('FIDARA_WEBHOOK_SECRET')}]")


@pytest.mark.parametrize(
    ("language", "code"),
    [("python", "while True:\n    pass"), ("sql", "SELECT sum(hash(range) % 7) FROM range(10000000000000)")],
)
async def test_an_endless_loop_is_ended(run, language, code):
    with pytest.raises(AnalysisFailed, match="more than 2 seconds"):
        await run(language, code, ChildLimits(seconds=2))


@pytest.mark.parametrize(
    ("language", "code"),
    [
        ("python", "[{'size': len('x' * 10_000_000_000)}]"),
        ("python", "kept = []\nfor _ in range(1000):\n    kept.append('x' * 10_000_000)"),
        ("sql", "SELECT length(string_agg(repeat('x', 1000000 + range), '')) FROM range(10000)"),
    ],
)
async def test_ten_gigabytes_are_refused(run, language, code):
    with pytest.raises(AnalysisFailed, match=r"(?i)memory|alloc"):
        await run(language, code, ChildLimits(seconds=60, megabytes=256))


async def test_a_huge_result_is_refused(run):
    with pytest.raises(AnalysisFailed, match="more than 10000 rows"):
        await run("sql", "SELECT * FROM range(20000)")
    with pytest.raises(AnalysisFailed, match="too large"):
        await run("sql", "SELECT repeat('x', 20000000)")


async def test_the_container_alone_hides_files_and_the_network(secret, server):
    """Plain Python stands in for code that has broken out of its interpreter."""
    port, calls = server
    for code, refusal in (
        (f"open('{secret}')", "FileNotFoundError"),
        ("open('/made', 'w')", "Read-only"),
        (f"import socket; socket.create_connection(('127.0.0.1', {port}))", "ConnectionRefusedError"),
    ):
        command = [*contained(), os.path.realpath(sys.executable), "-I", "-S", "-c", code]
        ended = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
        assert refusal in ended.stderr
    assert calls == []
