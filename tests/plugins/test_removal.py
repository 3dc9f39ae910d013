"""A built-in is a plug-in like any other: without its entry point, only what it gave is gone."""

from importlib.metadata import EntryPoints, entry_points

import pytest

from fidara_core import registry
from fidara_core.testing import ScriptedModel
from tests.support.api import open_api

BUILT_IN = sorted(point.name for point in entry_points(group="fidara") if point.dist.name == "fidara")
PLAN = {"steps": [{"name": "all", "from": "customers", "select": ["name"], "order": [{"ref": "name"}]}]}


async def routes_of(api):
    paths = (await api.ok("admin", "GET /openapi.json"))["paths"]
    return {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}


@pytest.mark.parametrize("removed", BUILT_IN)
async def test_its_routes_go_and_nothing_else_breaks(removed, monkeypatch):
    async with open_api() as api:
        whole, all_routes = api.fidara.registry, await routes_of(api)
    its_agents = {name for name, each in whole.agents.items() if each.plugin == removed}
    its_tools = [each.item for each in whole.tools.values() if each.plugin == removed]
    its_routes = {f"{tool.http.method} {tool.http.path}" for tool in its_tools if tool.http}
    assert its_agents or its_tools or whole.explorer_plugin == removed

    rest = EntryPoints(point for point in entry_points(group="fidara") if point.name != removed)
    monkeypatch.setattr(registry, "entry_points", lambda group: rest)
    model = ScriptedModel(triage={"kind": "route", "target": removed}, builder={"outcome": "plan", **PLAN})
    async with open_api(model=model) as api:
        assert await routes_of(api) == all_routes - its_routes
        assert api.fidara.registry.routes.keys() == whole.routes.keys() - its_agents
        for route in its_routes:
            assert (await api.send("admin", route)).status_code in (404, 405), route
        assert len((await api.ok("admin", "POST /admin/plans/run", {"plan": PLAN}))["rows"]) == 4
        answer = await api.ask("west", "Whom is it that we deal with?")
        assert f"- {removed}:" not in model.sent("triage")
        if removed == "retrieval":
            assert (answer["status"], answer["text"]) == (
                "unsure",
                "Nothing that is installed can answer that.",
            )
        else:
            assert (answer["agent"], answer["row_count"]) == ("retrieval", 2)
        assert await api.ok("west", f"GET /conversations/{answer['conversation_id']}")
