"""The commands supply the OpenAPI source themselves. A Python program has to pass it in."""

import asyncio
import json
import os
import sys
from pathlib import Path

import aiohttp
import pytest

from fidara_core import Fidara, StartupError
from tests.support.rest import RestApi, array, document, get, record


@pytest.fixture
async def values():
    rest = RestApi(document({"/notes": get(array(record(id="integer", title="string")))}), {})
    rest.handlers["/notes"] = lambda _: [{"id": 1, "title": "One"}, {"id": 2, "title": "Two"}]
    async with rest.serve(port=0) as settings:
        yield {name.upper(): str(value) for name, value in settings.items()}


async def start(values, *arguments):
    environment = os.environ | {f"FIDARA_{name}": value for name, value in values.items()}
    command = Path(sys.executable).with_name("fidara")
    return await asyncio.create_subprocess_exec(
        command, *arguments, env=environment, cwd=values["DATA_DIR"], stdout=asyncio.subprocess.PIPE
    )


async def test_serve(values):
    process = await start(values, "serve")
    try:
        address = (await process.stdout.readline()).decode().split()[-1]
        async with aiohttp.ClientSession(address, headers={"Authorization": "Bearer ann"}) as client:
            reply = await client.post("/api/fidara/chat", json={"message": "how many notes"})
            assert (await reply.json())["rows"] == [[2]]
    finally:
        process.terminate()
        await process.wait()


async def test_eval(values, tmp_path):
    (tmp_path / "tokens.json").write_text(json.dumps({"admin": "ann"}))
    (tmp_path / "cases.yaml").write_text("- {question: how many notes, rows: [[2]]}")

    process = await start(values, "eval", tmp_path, "--report", tmp_path / "report.json")
    printed, _ = await process.communicate()

    assert process.returncode == 0, printed
    assert '"verdict": "right"' in (tmp_path / "report.json").read_text()


async def test_a_program_that_gives_no_such_source_is_told_to(values):
    with pytest.raises(StartupError, match=r"Pass it to Fidara\.open in `sources`"):
        async with Fidara.open(values=values):
            pass
