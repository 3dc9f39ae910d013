import asyncio
import logging
from decimal import Decimal

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from fidara_core.data import webhooks
from fidara_core.data.webhooks import WebhookSource
from fidara_core.errors import AppUnavailable, QueryFailed, Unauthorized
from fidara_core.user import Caller, User

CALLER = Caller(User("42"), "token")


class App:
    """Answers every webhook with `reply`: JSON, or an async function that gives a response."""

    def __init__(self):
        self.reply, self.calls = {}, []

    async def handle(self, request):
        self.calls.append((request.path, request.headers, await request.json()))
        return await self.reply() if callable(self.reply) else web.json_response(self.reply)

    def respond(self, **response):
        async def reply():
            return web.Response(**response)

        self.reply = reply


@pytest.fixture
async def app():
    app, routes = App(), web.Application()
    routes.router.add_route("*", "/{path:.*}", app.handle)
    async with TestServer(routes) as app.server:
        app.source = WebhookSource(f"http://localhost:{app.server.port}/erp/", "s3cret", 10)
        yield app
        await app.source.close()


async def test_tenant_and_context_are_echoed_with_the_secret_but_never_the_token(app):
    context = {"companies": [1, 2], "rate": 1.5}
    app.reply = {"user_id": 42, "role": "rep", "tenant": 7, "context": context, "error": None, "rows": []}
    app.reply |= {"display_name": "Zoë", "locale": "de_DE.UTF-8", "timezone": "Europe/Berlin"}
    caller = await app.source.verify("abc")
    await app.source.catalogue(caller)
    await app.source.query(caller, "SELECT ?", ("a",))
    assert caller.user == User("42", "rep", "Zoë", "de-DE", "Europe/Berlin", "7")
    about = {"user_id": "42", "tenant": 7, "context": context}
    assert [(path, body) for path, _, body in app.calls] == [
        ("/erp/fidara/verify", {"token": "abc", "token_type": "bearer"}),
        ("/erp/fidara/catalogue", about),
        ("/erp/fidara/query", about | {"language": "sql", "query": "SELECT ?", "params": ["a"]}),
    ]
    assert {headers["X-Fidara-Secret"] for _, headers, _ in app.calls} == {"s3cret"}


@pytest.mark.parametrize("bad", [None, False, 5, "", "xx-YY", "../../x", "Europe", "a\0b", "a" * 300, ["de"]])
async def test_a_bad_locale_or_timezone_falls_back(app, bad):
    app.reply = {"user_id": "1", "locale": bad, "timezone": bad}
    assert (await app.source.verify("t")).user == User("1")


@pytest.mark.parametrize("reply", [{}, {"user_id": None}, {"user_id": ""}, {"user_id": "1", "error": ""}])
async def test_a_token_needs_a_user_and_no_error(app, reply):
    app.reply = reply
    with pytest.raises(Unauthorized):
        await app.source.verify("t")


@pytest.mark.parametrize("reply", [{"user_id": False}, {"user_id": [1]}, {"user_id": "1", "tenant": ""}, []])
async def test_a_doubtful_identity_is_never_accepted(app, reply):
    app.reply = reply
    with pytest.raises(AppUnavailable):
        await app.source.verify("t")


async def test_a_wrong_secret_is_the_operators_fault(app, caplog):
    app.respond(status=401)
    with pytest.raises(AppUnavailable):
        await app.source.verify("t")
    assert "FIDARA_WEBHOOK_SECRET" in caplog.text
    assert "s3cret" not in caplog.text


async def test_a_redirect_is_not_followed(app):
    app.respond(status=307, headers={"Location": "/elsewhere"})
    with pytest.raises(AppUnavailable, match="redirect"):
        await app.source.catalogue(CALLER)
    assert len(app.calls) == 1


async def test_one_users_cookie_never_goes_out_with_another_call(app):
    app.respond(text='{"user_id": "1"}', headers={"Set-Cookie": "session=alice"})
    await app.source.verify("alice")
    await app.source.verify("bob")
    assert "Cookie" not in app.calls[1][1]


async def test_an_app_that_is_silent_or_down_is_unavailable(app):
    app.reply = asyncio.Event().wait
    impatient = WebhookSource(str(app.server.make_url("")), "s", 0.05)
    with pytest.raises(AppUnavailable, match="did not answer within"):
        await impatient.verify("t")
    await impatient.close()
    await app.server.close()
    with pytest.raises(AppUnavailable, match="could not be reached"):
        await app.source.verify("t")


async def test_a_reply_is_bounded(app):
    app.respond(body=b" " * (webhooks.MAX_REPLY_BYTES["verify"] + 1))
    with pytest.raises(AppUnavailable, match="more than 1 MB"):
        await app.source.verify("t")


@pytest.mark.parametrize("count", [1, 5000])
async def test_rows_keep_every_digit(app, count):
    rows = ", ".join(['{"a": 12345678901234567.10, "b": 9007199254740993}'] * count)
    app.respond(text=f'\ufeff{{"rows": [{rows}], "truncated": true}}')
    fetched = await app.source.query(CALLER, "SELECT 1", [])
    assert fetched.rows == [{"a": Decimal("12345678901234567.10"), "b": 9007199254740993}] * count
    assert fetched.truncated


@pytest.mark.parametrize("text", ["<html>", "{}", '{"rows": null}', '{"rows": [[1]]}'])
async def test_an_unreadable_reply_is_never_taken_for_no_rows(app, text):
    app.respond(text=text)
    with pytest.raises(AppUnavailable):
        await app.source.query(CALLER, "SELECT 1", [])


@pytest.mark.parametrize("level", [logging.INFO, logging.DEBUG])
async def test_the_text_of_a_query_error_reaches_only_the_debug_log(app, caplog, level):
    caplog.set_level(level)
    app.reply = {"rows": [], "error": "salary 98000 is out of range"}
    with pytest.raises(QueryFailed) as failure:
        await app.source.query(CALLER, "SELECT 1", [])
    assert "98000" not in repr(failure.value)
    assert ("98000" in caplog.text) == (level == logging.DEBUG)


async def test_half_a_surrogate_pair_is_replaced_in_every_reply(app):
    app.reply = {"user_id": 42, "display_name": "Zo\ud83d", "rows": [{"a": "\ude00 😀", "b": "\\ud83d"}]}
    assert (await app.source.verify("abc")).user.display_name == "Zo\ufffd"
    assert (await app.source.query(CALLER, "SELECT 1", ())).rows == [{"a": "\ufffd 😀", "b": "\\ud83d"}]
    app.respond(body=b'{"rows": [{"a": "x\xed\xa0\xbd"}]}')
    assert (await app.source.query(CALLER, "SELECT 1", ())).rows == [{"a": "x\ufffd"}]
