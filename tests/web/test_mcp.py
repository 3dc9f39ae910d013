"""MCP, through the official SDK's client."""

import base64
import json
from contextlib import asynccontextmanager

import httpx2
import pytest
from mcp import Client, MCPError
from mcp.client.auth.utils import extract_resource_metadata_from_www_auth
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import ProtectedResourceMetadata

from fidara_core import Agent, File, Reply, StartupError, Tool
from fidara_core.testing import ScriptedModel, plugin_of, sample_app
from tests.support.api import open_api

TOTAL = {"name": "revenue", "fn": "sum", "args": [{"ref": "orders.total"}]}
BY_REGION = {"name": "totals", "from": "orders", "group": ["customers.region"], "measures": [TOTAL]}
ROWS = {"west": [["West", "18500.00"]], "east": [["East", "8200.50"], [None, "250.25"]]}
LIST = {"jsonrpc": "2.0", "id": 1, "method": "tools/list"}


@asynccontextmanager
async def client(api, token, mode="auto"):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(f"{api.url}/api/fidara/mcp", http_client=http), mode=mode) as session,
    ):
        yield session


def run(session, step):
    return session.call_tool("run_plan", {"plan": {"steps": [step]}})


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_two_users_get_their_own_rows_by_question_and_by_plan(mode):
    async with (
        open_api(mcp_enabled=True) as api,
        client(api, "west", mode) as west,
        client(api, "east", mode) as east,
    ):
        tools = (await west.list_tools()).tools
        assert [tool.name for tool in tools] == [
            "ask",
            "describe_catalogue",
            "describe_plan_format",
            "run_plan",
        ]
        assert all(tool.annotations.read_only_hint for tool in tools)
        for token, session in (("west", west), ("east", east)):
            asked = await session.call_tool("ask", {"question": "revenue by region"})
            planned = await run(session, BY_REGION)
            assert asked.structured_content["rows"] == planned.structured_content["rows"] == ROWS[token]
            assert json.loads(planned.content[0].text) == planned.structured_content
            assert "Cancelled orders excluded" in planned.structured_content["reading"]


async def test_the_catalogue_is_the_users_own_and_holds_no_scope():
    async with open_api(mcp_enabled=True) as api, client(api, "west") as west, client(api, "admin") as admin:
        [own], [whole] = [(await each.call_tool("describe_catalogue")).content for each in (west, admin)]
        [part] = (await west.call_tool("describe_catalogue", {"tables": ["customers"]})).content
        [guide] = (await west.call_tool("describe_plan_format")).content
        denied = await run(west, {"name": "costs", "from": "orders", "select": ["purchase_cost"]})
        unknown = await run(west, {"name": "costs", "from": "orders", "select": ["purchase_cast"]})
        example = json.loads(guide.text.splitlines()[3].replace("created_at", "ordered_on"))
        assert (await west.call_tool("run_plan", {"plan": example})).structured_content["rows"] == ROWS[
            "west"
        ]
    assert "purchase_cost" in whole.text and "purchase_cost" not in own.text and "desk-7731" not in own.text
    assert "region" in part.text and "ordered_on" not in part.text
    assert denied.is_error and denied.content[0].text == unknown.content[0].text.replace("cast", "cost")


async def test_an_ask_is_answered_by_choice():
    async with open_api(mcp_enabled=True) as api, client(api, "west") as west:
        asked = (await west.call_tool("ask", {"question": "revenue for customer pioneer"})).structured_content
        [choice] = [each["id"] for each in asked["ask"]["options"] if "Foods" in each["label"]]
        answer = (await west.call_tool("ask", {"choice": choice})).structured_content
    assert (asked["status"], answer["rows"]) == ("ambiguous", [["3500.00"]])


async def test_a_long_list_says_that_it_is_not_complete():
    app = sample_app()
    app.insert("orders", [(n, 1, "2025-01-01", "open", 1, 1) for n in range(100, 400)])
    async with open_api(app, mcp_enabled=True) as api, client(api, "west") as west:
        listed = (await run(west, {"name": "all", "from": "orders", "select": ["id"]})).structured_content
    assert (len(listed["rows"]), listed["row_count"], listed["complete"]) == (200, 303, False)


async def test_no_question_reaches_an_agent_that_could_write():
    class Writer(Agent):
        name, capabilities, route = "writer", frozenset({"propose"}), "Changes records."

        async def run(self, turn):
            return Reply("Proposed.")

        shortcut = run

    model = ScriptedModel(triage={"kind": "route", "target": "writer"}, builder={"outcome": "unsure"})
    async with open_api(mcp_enabled=True, model=model, plugins={"writer": plugin_of(Writer())}) as api:
        async with client(api, "admin") as admin:
            answer = (await admin.call_tool("ask", {"question": "cancel order 2"})).structured_content
        assert answer["status"] == "unsure" and "Changes records" not in model.sent("triage")
        assert (await api.ask("admin", "cancel order 2"))["text"] == "Proposed."


async def test_a_plugins_tools_are_offered_only_to_those_who_may_call_them():
    async def receipt(context):
        return File("a b.txt", "text/plain", b"paid")

    async def broken(context):
        raise KeyError("a secret")

    tools = [Tool("receipt", "", receipt, mcp=True, admin_only=True), Tool("broken", "", broken, mcp=True)]
    async with (
        open_api(mcp_enabled=True, plugins={"acme": plugin_of(*tools)}) as api,
        client(api, "west") as west,
        client(api, "admin") as admin,
    ):
        assert base64.b64decode((await admin.call_tool("receipt")).content[0].resource.blob) == b"paid"
        for name in ("receipt", "starter_questions"):
            with pytest.raises(MCPError, match="no such tool"):
                await west.call_tool(name)
        failed = await west.call_tool("broken")
    assert failed.is_error and "secret" not in failed.content[0].text


@pytest.mark.parametrize(
    ("tool", "arguments", "complaint"),
    [
        ("ask", {}, "either a message or a choice"),
        ("ask", {"query": "x"}, "query"),
        ("ask", {"question": "x" * 5000}, "at most"),
        ("run_plan", {"plan": "SELECT 1"}, "plan is not valid"),
        ("run_plan", {"plan": {"steps": [{"name": "x"}]}}, "not in the right shape"),
        ("run_plan", {"plan": {"steps": [BY_REGION], "verbatim": True}}, "nothing else"),
        ("describe_catalogue", {"tables": ["salaries"]}, "no table 'salaries'"),
    ],
)
async def test_bad_arguments_get_words_to_act_on(tool, arguments, complaint):
    async with open_api(mcp_enabled=True) as api, client(api, "west") as west:
        result = await west.call_tool(tool, arguments)
    assert result.is_error and complaint in result.content[0].text


async def test_each_call_is_verified_and_counted():
    async with open_api(mcp_enabled=True, turns_per_minute=1) as api:
        async with client(api, "west") as west:
            assert not (await run(west, BY_REGION)).is_error
            assert "too many" in (await run(west, BY_REGION)).content[0].text
            del api.app.users["west"]
            with pytest.raises(MCPError):
                await run(west, BY_REGION)
        for token in (None, "west"):
            assert (await api.fails(token, "POST /mcp", LIST))[0] == 401
        assert (await api.send("east", "POST /mcp", content=b"{")).status_code == 400
        assert (await api.fails("east", "GET /mcp"))[0] == 405


async def test_it_is_off_by_default():
    async with open_api() as api:
        assert (await api.fails("west", "POST /mcp", LIST))[0] == 404


async def test_only_a_known_origin_or_none_is_served():
    origins = {None: 200, "https://erp.example": 200, "https://tool.example": 200}
    origins |= {"https://erp.example.evil.example": 403, "http://erp.example": 403, "null": 403}
    known = {"public_url": "https://erp.example/fidara", "mcp_origins": "https://tool.example"}
    async with open_api(mcp_enabled=True, **known) as api:
        # A page that has rebound its name to this server has the request's own host as its origin.
        for origin, status in (origins | {api.url: 403}).items():
            headers = {"Authorization": "Bearer west", "Accept": "application/json, text/event-stream"}
            headers |= {"Origin": origin} if origin else {}
            reply = await api.http.post("/api/fidara/mcp", json=LIST, headers=headers)
            assert reply.status_code == status, origin


async def test_a_client_with_no_token_is_led_to_the_apps_authorization_server():
    named = {"public_url": "https://chat.example", "mcp_authorization_server": "https://erp.example/oauth/"}
    async with open_api(mcp_enabled=True, **named) as api:
        refused = await api.send(None, "POST /mcp", LIST)
        address = extract_resource_metadata_from_www_auth(refused)
        assert address == "https://chat.example/.well-known/oauth-protected-resource/api/fidara/mcp"
        published = await api.http.get(address.removeprefix("https://chat.example"))
    metadata = ProtectedResourceMetadata.model_validate_json(published.text)
    assert str(metadata.resource) == "https://chat.example/api/fidara/mcp"
    assert published.json()["authorization_servers"] == ["https://erp.example/oauth/"]


async def test_no_metadata_is_published_unless_a_server_and_our_own_address_are_named():
    async with open_api(mcp_enabled=True) as api:
        assert (await api.send(None, "POST /mcp", LIST)).headers["WWW-Authenticate"] == "Bearer"
        assert (await api.http.get("/.well-known/oauth-protected-resource/api/fidara/mcp")).status_code == 404
    with pytest.raises(StartupError, match=r"MCP_AUTHORIZATION_SERVER .* needs FIDARA_PUBLIC_URL"):
        async with open_api(mcp_enabled=True, mcp_authorization_server="https://erp.example"):
            pass
