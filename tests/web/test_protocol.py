import asyncio
import logging

import pytest

from fidara_core import Http, StartupError, Tool
from fidara_core.testing import plugin_of
from tests.support.api import open_api


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [
        (b"{", 400, "not valid JSON"),
        (b"[]", 400, "JSON object"),
        (b"\xff\xfe", 400, "not valid JSON"),
        (b"[" * 100_000, 400, "not valid JSON"),
        (b"", 422, "either a message or a choice"),
        (b'{"message": " "}', 422, "either a message or a choice"),
        (b'{"message": 7}', 422, "message is not valid: it is the wrong kind of value"),
        (b'{"message": "hi", "conversation": "x"}', 422, "conversation is not valid: there is no such field"),
        (b'{"message": "hi", "timezone": "../etc"}', 422, "zone"),
        (b'{"message": "%s"}' % (b"a" * 4001), 413, "4"),
        (b" " * (2**20 + 1), 413, "1 MiB"),
    ],
    ids=lambda value: str(value)[:20],
)
async def test_a_bad_body_gets_one_clear_error(api, content, status, said):
    for route in ("POST /chat", "POST /chat/stream"):
        got, _, message = await api.fails("west", route, content=content)
        assert got == status
        assert said in message


async def test_half_a_surrogate_pair_in_a_message_is_replaced(api):
    answer = (await api.send("west", "POST /chat", content=b'{"message": "hello \\ud83d"}')).json()
    chat = await api.ok("west", f"GET /conversations/{answer['conversation_id']}")
    assert chat["title"] == "hello \ufffd"


async def test_unknown_routes_and_methods_have_the_error_shape(api):
    assert (await api.fails("west", "GET /nothing"))[:2] == (404, "not_found")
    assert (await api.fails("west", "DELETE /me"))[:2] == (405, "method_not_allowed")
    assert (await api.fails("west", "GET /conversations?limit=0"))[:2] == (422, "invalid")


async def test_too_many_turns_say_when_to_try_again():
    async with open_api(turns_per_minute=1) as api:
        await api.ask("west", "revenue")
        reply = await api.send("west", "POST /chat", {"message": "revenue"})
        assert reply.status_code == 429
        assert 0 < int(reply.headers["Retry-After"]) <= 60


async def broken(context):
    raise KeyError("a secret detail")


async def test_a_tool_that_crashes_gives_no_detail():
    tool = Tool("broken", "Fails.", broken, http=Http("GET", "/broken"))
    async with open_api(plugins={"extra": plugin_of(tool)}) as api:
        status, code, message = await api.fails("west", "GET /broken")
        assert (status, code) == (500, "internal")
        assert "secret" not in message


async def test_a_tool_cannot_take_a_built_in_route():
    tool = Tool("broken", "Fails.", broken, http=Http("GET", "/me"))
    with pytest.raises(StartupError, match="GET /me"):
        async with open_api(plugins={"extra": plugin_of(tool)}):
            pass


async def test_without_the_tools_plug_in_its_routes_go_and_the_chat_stays():
    async with open_api(disabled_plugins=["tools"], public_shares_enabled=True) as api:
        assert not any(
            "public-links" in path for path in (await api.ok("west", "GET /openapi.json"))["paths"]
        )
        assert (await api.ok("west", "GET /me"))["public_shares"] is False
        assert (await api.fails("west", "GET /suggestions"))[0] == 404
        assert (await api.ask("west", "revenue"))["rows"] == [["18500.00"]]


async def test_no_token_reaches_a_log(api, caplog):
    api.app.users["s3cret"] = api.app.users["west"]
    caplog.set_level(logging.INFO)
    logging.getLogger("httpx").setLevel(logging.WARNING)  # The test's own client.
    await api.http.get("/?token=s3cret", headers={"Referer": "http://app.example/?token=s3cret"})
    await api.send("s3cret", "POST /shares/s3cret/open")
    await api.send("s3cret", "GET /s3cret")
    reader, writer = await asyncio.open_connection("127.0.0.1", api.http.base_url.port)
    writer.write(b"GET /?token=s3cret HTTP/1.1\r\nAuthorization: Bearer s3cret\x00\r\n\r\n")
    assert b" 400 " in await reader.read()
    writer.close()
    assert "POST /api/fidara/shares/{token}/open 404" in caplog.text
    assert "s3cret" not in caplog.text


async def test_the_screen_is_branded_compressed_and_cached(tmp_path):
    (tmp_path / "assets").mkdir()
    (tmp_path / "index.html").write_text("<head></head>")
    (tmp_path / "embed.js").write_text("embed()")
    (tmp_path / "assets" / "chat-1a2b.js").write_text("chat();" * 1000)
    options = {"product_name": 'Ask "<Al>"', "app_url": "https://erp.example/base"}
    async with open_api(screen=tmp_path, **options) as api:
        page = await api.http.get("/")
        assert "&lt;Al&gt;" in page.text
        assert "#4f46e5" in page.text
        assert page.headers["Cache-Control"] == "no-store"
        script = await api.http.get("/assets/chat-1a2b.js")
        assert script.text == "chat();" * 1000
        assert int(script.headers["Content-Length"]) < 200
        assert script.headers["Content-Type"].startswith("text/javascript")
        assert "immutable" in script.headers["Cache-Control"]
        assert (await api.http.get("/embed.js")).headers["Cache-Control"] == "no-cache"
        missing = await api.http.get("/assets/..%2Findex.html")
        assert missing.status_code == 404
        for reply in (page, script, missing, await api.send(None, "GET /me")):
            policy = reply.headers["Content-Security-Policy"]
            assert policy.endswith("frame-ancestors https://erp.example")
            assert "unsafe" not in policy
            assert reply.headers["Referrer-Policy"] == "no-referrer"


async def test_a_screen_that_is_not_built_says_how_to_build_it(tmp_path):
    async with open_api(screen=tmp_path) as api:
        assert "npm run build" in (await api.http.get("/")).text
