"""What a faulty plug-in costs once the server is running."""

import asyncio
import sys

import pytest

from fidara_core import Agent, Http, QueryFailed, Reply, StartupError, Tool
from fidara_core.testing import plugin_of
from fidara_core.turn import dispatch, timeout
from tests.support.api import open_api


async def raises():
    raise KeyError("a secret")


async def fails_a_query():
    raise QueryFailed("a secret")


async def exits():
    sys.exit(1)


async def waits_for_ever():
    await asyncio.Event().wait()


async def returns_rubbish():
    return True


@pytest.mark.parametrize("fault", [raises, fails_a_query, exits, waits_for_ever, returns_rubbish])
async def test_a_fault_in_run_and_in_shortcut_costs_only_the_plugins_own_turn(fault, monkeypatch):
    class Faulty(Agent):
        name, capabilities, route = "faulty", frozenset(), "Anything."

        async def run(self, turn):
            return await fault()

        shortcut = run

    monkeypatch.setattr(timeout, "SHORTCUT_SECONDS", 0.2)
    plugins = {"faulty": plugin_of(Faulty())}
    async with open_api(plugins=plugins, turn_timeout=0.5) as api:
        own = await api.ask("west", "anything", agent="faulty")
    async with open_api(plugins=plugins) as api:
        other = await api.ask("west", "how many customers")
    assert own["status"] == "error" and "secret" not in own["text"]
    assert other["rows"] == [[2]]


async def test_a_shortcut_that_keeps_hanging_is_rested_and_later_tried_again(monkeypatch):
    class Slow(Agent):
        name, capabilities, route, tries = "slow", frozenset(), None, 0

        async def run(self, turn):
            self.tries += 1
            await waits_for_ever()

        shortcut = run

    monkeypatch.setattr(timeout, "SHORTCUT_SECONDS", 0.05)
    slow = Slow()
    async with open_api(plugins={"slow": plugin_of(slow)}) as api:
        for _ in range(4):
            assert (await api.ask("west", "how many customers"))["rows"] == [[2]]
        assert slow.tries == 2
        monkeypatch.setattr(dispatch, "REST_SECONDS", 0)
        await api.ask("west", "how many customers")
    assert slow.tries == 3


@pytest.mark.parametrize("fault", [raises, exits, waits_for_ever])
async def test_a_faulty_tool_costs_only_its_own_request(fault):
    async def run(context):
        return await fault()

    plugin = plugin_of(Tool("faulty", "Fails.", run, http=Http("GET", "/faulty")))
    async with open_api(plugins={"faulty": plugin}, turn_timeout=0.2) as api:
        assert (await api.fails("west", "GET /faulty"))[:2] == (500, "internal")
        assert (await api.ok("west", "GET /me"))["user_id"] == "2"


@pytest.mark.parametrize("handle", ["data", "model", "plans", "page"])
async def test_an_undeclared_capability_is_refused(handle, caplog):
    class Grasping(Agent):
        name, capabilities, route = "grasping", frozenset(), None

        async def run(self, turn):
            getattr(turn, handle)
            return Reply("Got it.")

    async with open_api(plugins={"grasping": plugin_of(Grasping())}) as api:
        assert (await api.ask("west", "anything", agent="grasping"))["status"] == "error"
    assert "grasping did not declare the capability" in caplog.text


async def test_taking_one_of_fidaras_own_routes_stops_the_start():
    async def me(context): ...

    with pytest.raises(StartupError, match="plug-in acme cannot start: GET /me"):
        async with open_api(plugins={"acme": plugin_of(Tool("me", "", me, http=Http("GET", "/me")))}):
            pass


def serving_path(path):
    async def run(context):
        return path

    return plugin_of(Tool(path, "", run, http=Http("GET", path)))


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("/messages/{mid}", "Fidara's own route"),
        ("/messages/{mid:[a-f]{32}}/rows", "Fidara's own route"),
        ("/files/{id}/table", "taken by the plug-in records"),
    ],
)
async def test_renaming_a_paths_field_does_not_make_it_another_route(path, cause):
    with pytest.raises(StartupError, match=f"plug-in acme cannot start: .* is {cause}"):
        async with open_api(plugins={"acme": serving_path(path)}):
            pass


async def test_a_route_that_is_narrower_than_one_of_fidaras_is_reached():
    async with open_api(plugins={"acme": serving_path("/messages/{mid}.ics")}) as api:
        assert await api.ok("west", "GET /messages/7.ics") == "/messages/{mid}.ics"
        assert (await api.fails("west", "GET /messages/7"))[0] == 404
