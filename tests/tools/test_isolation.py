"""Each guard is tried with a worker that the test itself wrote."""

import asyncio
import os
import pickle
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import pytest

from fidara_agents_builtin.records import workbook_isolation
from fidara_tools.isolation import ChildExhausted, ChildFailed, ChildLimits, Worker, runner

LIMITS = ChildLimits(seconds=60, megabytes=256)
SCRIPT = """
import os, sys, time

def echo(*values):
    print("not part of the reply")
    yield from values

def environment():
    yield dict(os.environ)

def raw(content):
    sys.__stdout__.buffer.write(content)
    return []

def fail():
    yield "half done"
    raise KeyError

def hoard():
    yield len(bytearray(2**30))

def wait(folder):
    os.mkdir(f"{folder}/{os.getpid()}")
    time.sleep(60)

read = environment
calculate = raw
"""


@pytest.fixture
def worker(tmp_path):
    (script := tmp_path / "worker.py").write_text(SCRIPT)
    return Worker(script)


@pytest.fixture
def as_workbook_worker(worker, monkeypatch):
    monkeypatch.setattr(
        workbook_isolation, "WORKER", replace(workbook_isolation.WORKER, script=worker.script)
    )
    return workbook_isolation.isolated


async def test_values_come_back_with_their_types(worker):
    values = [Decimal("0.10"), date(2025, 5, 14), datetime(2025, 5, 14), time(9, 30), timedelta(-1, 5, 7)]
    values += [1, 1.0, True, None, "é\n😀\u2028\ud83d", {"kind": ["$date"]}, {}]
    assert repr(await worker.run("echo", *values, limits=LIMITS)) == repr(values)


def test_the_workbook_child_sees_no_secret(as_workbook_worker, monkeypatch):
    monkeypatch.setenv("FIDARA_WEBHOOK_SECRET", "swordfish")
    [environment] = as_workbook_worker("read")
    assert environment.keys() <= {"LC_CTYPE", "PWD"}  # Python and bubblewrap set these themselves.


@pytest.mark.parametrize("protocol", [0, pickle.HIGHEST_PROTOCOL])
def test_nothing_from_a_child_is_unpickled(as_workbook_worker, tmp_path, protocol):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    with pytest.raises(ChildFailed):
        as_workbook_worker("calculate", pickle.dumps(MakesAFolder(), protocol))
    assert not (tmp_path / "made").exists()


async def test_a_fault_is_told_from_a_lack_of_memory(worker):
    for function, expected in (("fail", ChildFailed), ("hoard", ChildExhausted)):
        with pytest.raises(ChildFailed) as raised:
            await worker.run(function, limits=LIMITS)
        assert raised.type is expected


async def test_cancelling_ends_the_child(worker, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "container", lambda *visible: [])
    (folder := tmp_path / "started").mkdir()
    task = asyncio.create_task(worker.run("wait", str(folder), limits=LIMITS))
    while not (started := list(folder.iterdir())) and not task.done():
        await asyncio.sleep(0.01)
    task.cancel()
    await asyncio.wait([task])
    with pytest.raises(ProcessLookupError):
        os.kill(int(started[0].name), 0)
