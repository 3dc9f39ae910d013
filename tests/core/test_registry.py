import re
import sys
import textwrap

import pytest

from fidara_core import Messages, StartupError
from fidara_core.registry import BUILT_IN_COMMANDS, Registry, load_registry
from fidara_core.testing import Harness
from fidara_web import cli
from fidara_web.commands.plugins import describe

HEAD = """
from fidara_core import *

class Days(Section):
    prefix = "acme"
    days: int = 7

class Acme(Agent):
    name, capabilities, route = "acme", frozenset({"read"}), "Questions about anvils."
    async def run(self, turn):
        return Reply(f"{turn.settings(Days).days} {turn.data.catalogue.tables['orders'].label}")

async def ping(context): ...
"""
GOOD = """
@hookimpl
def fidara_agents(): return [Acme()]
@hookimpl
def fidara_settings(): return Days
@hookimpl
def fidara_overlays(): return [{"tables": {"orders": {"label": "Anvil order"}}}]
@hookimpl
def fidara_tools(): return [Tool("ping", "Answers.", ping, mcp=True)]
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a real distribution with an entry point on the path."""

    def install(source, name="acme"):
        (tmp_path / "acme_plugin.py").write_text(HEAD + textwrap.dedent(source))
        info = tmp_path / "fidara_acme-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text("Name: fidara-acme\nVersion: 1.0\n")
        (info / "entry_points.txt").write_text(f"[fidara]\n{name} = acme_plugin\n")
        monkeypatch.syspath_prepend(tmp_path)

    yield install
    sys.modules.pop("acme_plugin", None)


def test_installing_a_plugin_adds_its_route(install):
    install(GOOD)
    registry = load_registry()
    assert registry.routes["acme"] == "Questions about anvils."
    assert "refine" in registry.agents and "refine" not in registry.routes
    described = describe(registry)
    assert (
        described["agents"][-1].items()
        >= {"name": "acme", "package": "fidara-acme", "capabilities": ["read"]}.items()
    )
    assert {each["name"]: each["roles"] for each in described["agents"]}["retrieval"] == ["default"]
    assert described["tools"][-1]["callers"] == ["mcp"]


async def test_its_settings_and_overlay_reach_a_turn(install):
    install(GOOD)
    async with Harness.open(acme_days="30") as chat:
        answer = await chat.fidara.chat(await chat.fidara.visit("west"), "anvils", agent="acme")
    assert answer.text == "30 Anvil order"


def test_a_plugin_that_is_turned_off_is_not_even_imported(install):
    install("raise RuntimeError")
    assert {"acme", "refine"}.isdisjoint(load_registry(["acme", "refine"]).plugins)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("@hookimpl\ndef fidara_agent(): ...", "fidara_agent is not a hook"),
        ("def fidara_agents(): ...", "lacks the @hookimpl decorator"),
        ("FIDARA_API = 2", "written for plug-in API 2"),
        (GOOD + "Acme.name = 'retrieval'", "the name retrieval is taken by the plug-in retrieval"),
        ("def fidara_agent(): ...", "fidara_agent is not a hook"),
        ("", "none of the hooks"),
        ("raise SystemExit('no licence')", "no licence"),
        (GOOD + "Acme.shortcut = print", "`shortcut` of its agent acme must be an async function"),
        (
            "@hookimpl\ndef fidara_tools(): return [Tool('t', '', ping, {'propose'}, mcp=True)]",
            "may only read",
        ),
        ("@hookimpl\ndef fidara_tools(): return [Tool('ask', '', ping, mcp=True)]", "the name ask is taken"),
        (
            "@hookimpl\ndef fidara_tools(): return [Tool('t', '', ping, http=Http('GET', 't'))]",
            "start with /",
        ),
        (GOOD + "Acme.capabilities = {'sql'}", "acme declares 'sql'"),
        (GOOD + "del Acme.route", "does not set `route`"),
        ("@hookimpl\ndef fidara_agents(): return [Acme]", "instances of Agent"),
        ("@hookimpl\ndef fidara_agents(): 1 / 0", "ZeroDivisionError"),
        ("@hookimpl\ndef fidara_tools(): return [Tool('t', '', print)]", "async function"),
        ("@hookimpl\ndef fidara_tools(): return [Command('serve', '', print, ping)]", "built-in command"),
        ("@hookimpl\ndef fidara_tools(): return [Command('erase', '', print, ping)]", "built-in command"),
        (
            "@hookimpl\ndef fidara_tools(): return [Command('x', '', lambda p: 1 / 0, ping)]",
            "ZeroDivisionError",
        ),
        (
            "class Llm(Section):\n prefix = 'llm'\n model: str\n@hookimpl\ndef fidara_settings(): return Llm",
            "FIDARA_LLM_MODEL is not its own",
        ),
    ],
)
def test_a_faulty_plugin_stops_the_start_with_its_name_and_the_cause(install, source, cause):
    install(source)
    with pytest.raises(StartupError) as raised:
        load_registry()
    text = str(raised.value)
    assert "plug-in acme" in text and cause in text and "\n" not in text


def test_every_built_in_command_is_reserved(monkeypatch, capsys):
    monkeypatch.setattr(cli, "load_registry", lambda disabled: Registry())
    cli.main([])
    assert set(re.findall(r"(?m)^ {4}(\w+)", capsys.readouterr().out)) == set(BUILT_IN_COMMANDS)


def test_two_entry_points_may_not_share_a_name(install):
    install("", name="retrieval")
    with pytest.raises(StartupError, match="retrieval cannot start: its name is taken"):
        load_registry()


async def test_an_overlay_with_a_security_key_stops_the_start(install):
    install("@hookimpl\ndef fidara_overlays(): return [{'tables': {'orders': {'record_scope': []}}}]")
    with pytest.raises(StartupError, match=r"plug-in acme .*record_scope"):
        async with Harness.open():
            pass


def test_wording_falls_back_from_region_to_language_to_english(tmp_path):
    (tmp_path / "en.yaml").write_text("hello: Hello {name}\nbye: Bye")
    (tmp_path / "de.yaml").write_text("hello: Grüß dich, {name}", encoding="utf-8")
    say = Messages(tmp_path)
    assert (say("hello", "de_AT", name="{x}"), say("bye", "de")) == ("Grüß dich, {x}", "Bye")
