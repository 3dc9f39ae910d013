"""The example as a third party would ship it: its own wheel, installed beside Fidara and nowhere else."""

import asyncio
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from fidara_core.testing import ScriptedModel, sample_app

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "plugins_example"
FIDARA = (sys.executable, "-c", "from fidara_web.cli import main; main()")


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def environment(tmp_path_factory):
    """One in which the wheel is installed."""
    folder, pip = tmp_path_factory.mktemp("example"), (sys.executable, "-m", "pip", "-q", "--no-cache-dir")
    run(*pip, "wheel", "--no-index", "--no-deps", "--no-build-isolation", "-w", folder, EXAMPLE)
    run(*pip, "install", "--no-index", "--no-deps", "--target", folder / "site", *folder.glob("*.whl"))
    clean = {name: value for name, value in os.environ.items() if not name.startswith("FIDARA_")}
    return clean | {"PYTHONPATH": str(folder / "site")}


def test_it_is_listed_until_a_setting_turns_it_off(environment, tmp_path):
    def packages(**settings):
        listed = json.loads(run(*FIDARA, "plugins", "--json", env=environment | settings, cwd=tmp_path))
        return {each["name"]: each["package"] for each in listed["agents"] + listed["tools"]}

    assert packages().items() >= {"lapsing": "fidara-lapsing", "lapsing_customers": "fidara-lapsing"}.items()
    assert "fidara-lapsing" not in packages(FIDARA_DISABLED_PLUGINS="lapsing").values()


def test_its_own_tests_pass(environment, tmp_path):
    shutil.copytree(EXAMPLE, tmp_path / "copy", ignore=shutil.ignore_patterns("src", ".*", "__pycache__"))
    assert " passed" in run(sys.executable, "-m", "pytest", "-q", env=environment, cwd=tmp_path / "copy")


async def test_a_server_routes_a_question_to_it_and_keeps_the_answer(environment, tmp_path):
    def triage(prompt):
        """It knows the agent only from the routing table that it is shown."""
        return {"kind": "route", "target": re.search(r"- (\w+): .*gone quiet", "\n".join(prompt.parts))[1]}

    app = sample_app()
    app.database.execute("UPDATE orders SET ordered_on = date('now', '-100 days') WHERE id IN (1, 5)")
    async with app.serve() as app_url, ScriptedModel(triage=triage).serve() as model_url:
        settings = {"APP_URL": app_url, "WEBHOOK_SECRET": app.secret, "PORT": "0", "DATA_DIR": str(tmp_path)}
        settings |= {"LLM_MODEL": "scripted", "LLM_BASE_URL": model_url, "LLM_API_KEY": "unused"}
        server = await asyncio.create_subprocess_exec(
            *(*FIDARA, "serve"),
            env=environment | {f"FIDARA_{name}": value for name, value in settings.items()},
            cwd=tmp_path,
            stdout=subprocess.PIPE,
        )
        try:
            url = re.search(r"http://\S+", (await asyncio.wait_for(server.stdout.readline(), 120)).decode())[
                0
            ]
            headers = {"Authorization": "Bearer west"}
            async with httpx.AsyncClient(headers=headers, trust_env=False, timeout=60) as http:
                api = f"{url}/api/fidara"
                asked = (await http.post(f"{api}/chat", json={"message": "Who stopped buying?"})).json()
                choice = asked["ask"]["options"][0]["id"]
                answer = (await http.post(f"{api}/chat", json={"choice": choice})).json()
                kept = (await http.get(f"{api}/messages/{answer['message_id']}/rows")).json()
                direct = (await http.get(f"{api}/lapsing?by=value")).json()
        finally:
            server.terminate()
            await server.wait()
    assert (asked["agent"], asked["status"], answer["agent"]) == ("lapsing", "ambiguous", "lapsing")
    [row] = answer["rows"]
    assert {"Pioneer Machine", "10000.00"} <= set(row)
    assert kept["rows"] == direct["rows"] == [row]


def test_the_authors_guide_quotes_the_examples_real_code():
    guide = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
    quoted = re.findall(r"\]\(\.\./([^)]+)\):\n\n```\w+\n(.*?)```", guide, re.DOTALL)
    assert len(quoted) == len(re.findall(r"^```(?:python|toml|yaml)", guide, re.MULTILINE)) >= 6
    for path, snippet in quoted:
        assert snippet in (ROOT / path).read_text(encoding="utf-8"), path
