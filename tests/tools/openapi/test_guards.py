"""Where requests go, whose token they carry, and what a refusal means. Both origins are servers of the test's."""

import asyncio
from contextlib import asynccontextmanager
from datetime import date, datetime
from decimal import Decimal
from time import monotonic

import pytest
from aiohttp import web

from fidara_core import Fidara, Reply, Withheld
from fidara_core.data.read_log import ReadLog
from fidara_core.emit.hints import Hint
from fidara_core.errors import AppUnavailable, NotAvailable, QueryFailed, TooManyRows, Unauthorized
from fidara_core.registry import Registry
from fidara_core.session.owner import Owner
from fidara_core.settings import Settings
from fidara_core.testing import ScriptedModel, plugin_of
from fidara_core.testing.serving import serving
from fidara_core.turn import history
from fidara_tools.openapi import SOURCES
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from tests.support.rest import RestApi, array, document, get, record
from tests.support.turns import agent, plan

NOTE = record(id="integer", title="string")
NOTES = {
    "ann": [{"id": 1, "title": "Ann's"}],
    "bob": [{"id": 2, "title": "Bob's"}, {"id": 3, "title": "Bob's too"}],
}


def api(handler=None, **components):
    rest = RestApi(document({"/notes": get(array(NOTE))}, **components), {})
    rest.handlers["/notes"] = handler or (lambda request: NOTES[rest.token(request)])
    return rest


@pytest.fixture
async def elsewhere():
    """Another origin, which must never be called."""
    calls = []

    async def handle(request):
        calls.append(request.path)
        return web.json_response([])

    async with serving(web.route("*", "/{path:.*}", handle)) as url:
        yield url
    assert calls == []


async def test_the_documents_servers_and_references_lead_nowhere(elsewhere):
    rest = api()
    rest.document["servers"] = rest.document["paths"]["/notes"]["servers"] = [{"url": elsewhere}]
    rest.document["paths"] |= {
        "/far": get({"$ref": f"{elsewhere}/far.json#/Far"}),
        "/item": {"$ref": f"{elsewhere}/item"},
    }
    async with rest.connect() as connection:
        assert await connection.count("notes") == 1
        assert "never fetched" in connection.source.api.skipped["/far"]
    assert {request.method for request in rest.requests} == {"GET"}


async def test_a_redirect_is_followed_only_within_the_origin(elsewhere):
    rest = api(lambda _: web.Response(status=301, headers={"Location": target}))
    rest.handlers["/moved"] = lambda _: NOTES["bob"]
    async with rest.connect() as connection:
        target = "/api/moved"
        assert await connection.count("notes") == 2
        for target in (f"{elsewhere}/notes", "/api/notes"):  # noqa: B007
            with pytest.raises(AppUnavailable):
                await connection.count("notes")


@pytest.mark.parametrize("spelling", ["http://{there}/next", "//{there}/next", "http://{here}@{there}/next"])
async def test_a_next_link_to_another_origin_cuts_the_fetch(elsewhere, spelling):
    def handler(request):
        link = spelling.format(here=request.host, there=elsewhere.removeprefix("http://"))
        return web.json_response(NOTES["ann"], headers={"Link": f'<{link}>; rel="next"'})

    async with api(handler).connect() as connection:
        with pytest.raises(TooManyRows):
            await connection.count("notes")


async def test_users_share_no_rows_and_no_cookies():
    def handler(request):
        reply = web.json_response(NOTES[rest.token(request)])
        reply.set_cookie("session", rest.token(request))
        return reply

    rest = api(handler)
    async with rest.connect() as connection:
        counts = await asyncio.gather(*(connection.count("notes", token=t) for t in ("ann", "bob") * 3))
        assert [*counts, await connection.count("notes")] == [1, 2] * 3 + [1]
    assert len(rest.requests) == 7
    assert not any(request.cookies for request in rest.requests)


@pytest.mark.parametrize(
    ("scheme", "read"),
    [
        ({"type": "apiKey", "in": "header", "name": "X-Key"}, lambda r: r.headers.get("X-Key")),
        ({"type": "apiKey", "in": "query", "name": "key"}, lambda r: r.query.get("key")),
        ({"type": "apiKey", "in": "cookie", "name": "sid"}, lambda r: r.cookies.get("sid")),
        (
            {
                "type": "apiKey",
                "in": "header",
                "name": "Authorization",
                "description": 'Prefix it with "Token"',
            },
            lambda r: r.headers["Authorization"].removeprefix("Token "),
        ),
    ],
)
async def test_the_token_goes_in_the_documents_scheme(scheme, read):
    rest = api(securitySchemes={"sudo": {"type": "apiKey", "in": "header", "name": "Sudo"}, "own": scheme})
    rest.token = read
    async with rest.connect() as connection:
        assert await connection.count("notes", token="bob") == 2


@pytest.mark.parametrize("token", ["", "eve", "ann\r\nX: 1", "änn", "anonymous"])
async def test_a_bad_token_is_refused(token):
    rest = api()
    rest.users["anonymous"] = {"id": None, "username": "guest"}
    async with rest.connect() as connection:
        with pytest.raises(Unauthorized):
            await connection.source.verify(token)


@pytest.mark.parametrize(
    ("status", "error"), [(403, NotAvailable), (401, Unauthorized), (500, AppUnavailable)]
)
async def test_a_refusal_is_no_empty_table(status, error):
    async with api(lambda _: web.Response(status=status)).connect() as connection:
        with pytest.raises(error):
            await connection.count("notes")


@pytest.mark.parametrize("status", [429, 403])
async def test_it_waits_as_long_as_it_is_told(status):
    times = []

    def handler(_):
        times.append(monotonic())
        return NOTES["bob"] if times[1:] else web.Response(status=status, headers={"Retry-After": "0.2"})

    async with api(handler).connect() as connection:
        assert await connection.count("notes") == 2
    assert times[1] - times[0] >= 0.2


async def test_a_long_wait_is_an_outage_and_nothing_more_is_sent():
    rest = api(lambda _: web.Response(status=429, headers={"Retry-After": "3600"}))
    async with rest.connect() as connection:
        with pytest.raises(AppUnavailable, match="rate limit"):
            await connection.count("notes")
    assert len(rest.requests) == 1


async def test_a_value_of_the_wrong_type_fails_until_it_is_corrected():
    rest = api(lambda _: [{"id": "n-1", "title": "A"}])
    async with rest.connect() as connection:
        with pytest.raises(QueryFailed, match=r"notes\.id"):
            await connection.run({"from": "notes"})
    async with rest.connect({"paths": {"/notes": {"columns": {"id": "string"}}}}) as connection:
        assert (await connection.run({"from": "notes"})).rows == [("n-1", "A")]


async def test_a_value_of_the_wrong_type_that_is_no_key_costs_its_own_cell():
    rest = api(lambda _: [{"id": 1, "title": "7"}, {"id": 2, "title": "many"}])
    async with rest.connect({"paths": {"/notes": {"columns": {"title": "integer"}}}}) as connection:
        result = await connection.run({"from": "notes"})
    assert result.rows == [(1, 7), (2, None)]
    assert result.notes == ("Some values of Title could not be read, and are left out.",)


@pytest.mark.parametrize("loss", ["a record", "a field", "a masked field", "the list", "a role"])
async def test_stored_rows_are_withheld_once_the_api_no_longer_gives_them(loss):
    notes, closed = [dict(note) for note in NOTES["bob"]], []
    rest = api(lambda _: web.Response(status=403) if closed else notes)
    rest.users["renewed"] = rest.users["bob"]
    lose = {
        "a record": notes.pop,
        "a field": lambda: notes[0].pop("title"),
        "a masked field": lambda: notes[0].update(title="***"),
        "the list": lambda: closed.append(True),
        "a role": lambda: rest.users["bob"].update(is_admin=False),
    }[loss]
    async with opened(rest) as fidara:
        answer = await fidara.chat(await fidara.visit("bob"), "list notes")
        notes.insert(1, {"id": 99, "title": "A new one hides nothing"})
        assert (
            len((await fidara.stored(await fidara.visit("renewed"), answer.message_id)).results[0].rows) == 2
        )
        lose()
        with pytest.raises(Withheld):
            await fidara.stored(await fidara.visit("bob"), answer.message_id)
        [shown] = (await history.conversation(await fidara.visit("bob"), answer.conversation_id)).messages
        assert (shown.answer.withheld, shown.answer.replayable, shown.answer.rows) == (True, True, [])


async def test_a_count_is_withheld_where_another_record_took_a_lost_ones_place():
    notes = [dict(note) for note in NOTES["bob"]]
    async with opened(api(lambda _: notes)) as fidara:
        answer = await fidara.chat(await fidara.visit("bob"), "how many notes")
        assert answer.rows == [[2]]
        notes[0]["id"] = 99
        with pytest.raises(Withheld):
            await fidara.stored(await fidara.visit("bob"), answer.message_id)


@pytest.mark.parametrize(
    ("message", "said"),
    [("remind me how it was headed?", "It is Swordfish."), ("its title?", "Title: Swordfish.")],
    ids=["by the model", "by code"],
)
async def test_what_is_said_about_earlier_rows_is_withheld_with_them_and_the_model_sees_them_no_more(
    message, said
):
    notes = [{"id": 1, "title": "Swordfish"}]
    model = ScriptedModel(resolve={"kind": "about", "question": "list notes", "text": "It is {1.title}."})
    async with opened(api(lambda _: notes), models=model) as fidara:
        chat = (await fidara.chat(await fidara.visit("bob"), "list notes")).conversation_id
        about = await fidara.chat(await fidara.visit("bob"), message, conversation_id=chat)
        assert about.text == said
        notes.clear()
        model.prompts.clear()
        await fidara.chat(await fidara.visit("bob"), message, conversation_id=chat)
        await fidara.chat(await fidara.visit("bob"), "remind me how it was headed?", conversation_id=chat)
        shown = await history.conversation(await fidara.visit("bob"), chat)
    assert model.prompts and "Swordfish" not in shown.model_dump_json() + repr(model.prompts)


def tickets():
    """An API whose records say when they were edited, and that filters them by state."""
    rows = [{"id": n, "title": "Open", "state": "open", "updated_at": "2025-01-01T00:00:00Z"} for n in (1, 2)]
    ticket = record(id="integer", title="string", state=["open", "closed"], updated_at="datetime")
    rest = api()
    rest.document["paths"]["/tickets"] = get(array(ticket), state=["open", "closed"])
    rest.handlers["/tickets"] = lambda request: [
        row for row in rows if request.query.get("state", row["state"]) == row["state"]
    ]
    return rest, rows


EDITED = {"updated_at": "2025-02-01T00:00:00Z"}


@pytest.mark.parametrize(
    ("first", "second", "withheld"),
    [
        (EDITED | {"title": "Renamed"}, {}, False),
        (EDITED | {"state": "closed"}, {}, False),
        ({"title": "***"}, {}, True),
        ({"title": "***", "updated_at": None}, {}, True),
        (EDITED | {"title": "***"}, {"title": "***"}, True),
        (EDITED | {"id": 99}, {}, True),
    ],
)
async def test_an_edit_withholds_nothing_where_a_masked_value_does(first, second, withheld):
    rest, rows = tickets()
    async with opened(rest) as fidara:
        answer = await fidara.chat(await fidara.visit("bob"), "list open tickets")
        assert (answer.row_count, rest.asked("/tickets")) == (2, [{"state": "open"}])
        rows[0].update(first)
        rows[1].update(second)
        shown = await history.exchange(await fidara.visit("bob"), answer.message_id)
    assert shown.answer.withheld == withheld


@pytest.mark.parametrize(("rewrite", "quotes"), [("list tickets", False), ("list tickets with id 2", True)])
async def test_a_later_answer_rests_on_earlier_rows_only_if_it_may_quote_them(rewrite, quotes):
    (rest, _), notes = tickets(), list(NOTES["bob"])
    rest.handlers["/notes"] = lambda _: notes
    async with opened(rest, models=ScriptedModel(resolve={"kind": "new", "question": rewrite})) as fidara:
        chat = (await fidara.chat(await fidara.visit("bob"), "list notes")).conversation_id
        later = await fidara.chat(await fidara.visit("bob"), "and tickets?", conversation_id=chat)
        assert later.status == "success"
        notes.clear()
        shown = await history.conversation(await fidara.visit("bob"), chat)
    assert [each.answer.withheld for each in shown.messages] == [True, quotes]


@pytest.mark.parametrize("loses_a_row", [False, True])
async def test_a_job_keeps_its_checkpoints_through_a_restart_while_their_rows_still_come(loses_a_row):
    notes, reads, saved, restarted = list(NOTES["bob"]), [], asyncio.Event(), asyncio.Event()

    async def start(turn):
        return await turn.jobs.start("Begun.")

    async def background(turn, arguments):
        if not await turn.jobs.checkpoints():
            reads.append(await turn.data.run(plan({"from": "notes"})))
            await turn.jobs.checkpoint("notes", None, reads[-1:])
        saved.set()
        await restarted.wait()
        return Reply(results=(await turn.jobs.checkpoints())["notes"].results)

    registry = Registry()
    registry.add("slow", plugin_of(agent("slow", ("read", "jobs"), run=start, background=background)), "")
    async with api(lambda _: notes).serve() as settings, asyncio.timeout(120):
        values = {name.upper(): value for name, value in settings.items()}
        async with Fidara.open(sources=SOURCES, values=values, registry=registry) as fidara:
            begun = await fidara.chat(await fidara.visit("bob"), "go", agent="slow")
            await saved.wait()
        del notes[: int(loses_a_row)]
        restarted.set()
        async with Fidara.open(sources=SOURCES, values=values, registry=registry) as fidara:

            async def answer():
                return (await history.exchange(await fidara.visit("bob"), begun.message_id)).answer

            while (await answer()).job.state == "running":
                await asyncio.sleep(0.05)
            assert (len(reads), (await answer()).row_count) == (1 + loses_a_row, len(notes))
            notes.pop()
            assert (await answer()).withheld


async def test_a_jobs_answer_is_withheld_like_any_other():
    async def start(turn):
        return await turn.jobs.start("Begun.")

    async def background(turn, arguments):
        return Reply(results=[await turn.data.run(plan({"from": "notes"}))])

    notes, registry = list(NOTES["bob"]), Registry()
    registry.add("slow", plugin_of(agent("slow", ("read", "jobs"), run=start, background=background)), "")
    async with opened(api(lambda _: notes), registry=registry) as fidara:
        begun = await fidara.chat(await fidara.visit("bob"), "go", agent="slow")

        async def answer():
            return (await history.exchange(await fidara.visit("bob"), begun.message_id)).answer

        async with asyncio.timeout(120):
            while (await answer()).job.state == "running":
                await asyncio.sleep(0.05)
        assert (await answer()).row_count == 2
        notes.pop()
        assert (await answer()).withheld


@pytest.mark.parametrize(
    "value", ["a b:c", 2**60, 0.1, Decimal("1.50"), date(2025, 3, 4), datetime(2025, 3, 4, 5)]
)
async def test_a_note_repeats_a_read_with_its_conditions(value):
    async with api().connect() as connection:
        source, bob = connection.source, await connection.source.verify("bob")
        read_log, hints = ReadLog(source), [Hint("title", "gte", (value,), ("others", "id", "name"))]
        await read_log.tables_for(bob).read("notes", ["title"], hints, part=False)
        [note] = read_log.notes()
        assert " " not in note and await ReadLog(source).confirms(bob, note)
        assert not await ReadLog(source).confirms(await source.verify("ann"), note)


@asynccontextmanager
async def opened(rest, **options):
    async with (
        rest.serve() as settings,
        Fidara.open(
            sources=SOURCES, values={name.upper(): value for name, value in settings.items()}, **options
        ) as fidara,
    ):
        yield fidara


async def test_a_job_keeps_no_token_and_goes_on_with_its_owners_next_one():
    rest = api()
    rest.users["renewed"] = rest.users["bob"]
    async with rest.connect() as connection:
        source = connection.source
        owner = Owner.of(await source.verify("bob"), source)
        assert "bob" not in owner.model_dump_json()
        assert owner.caller() is owner.caller(await source.verify("ann")) is None
        assert owner.caller(await source.verify("renewed")).token == "renewed"


async def test_the_check_shows_each_users_rows_and_names_what_does_not_fit():
    rest, lines = api(), []
    rest.document["paths"] |= {"/tags": get(array(NOTE)), "/logs": get(array(NOTE), limit="integer")}
    rest.handlers |= {"/tags": lambda _: [{"id": "x"}], "/logs": lambda _: NOTES["bob"]}
    report = Report(lines.append)
    async with rest.serve() as settings:
        assert await check(report, Settings(**settings), Registry(), ["ann", "bob"]) == 1
    [fault], [warning] = report.faults, report.warnings
    assert "tags.id that is no integer" in fault
    assert "logs: it cannot be read whole, since its paging is not understood" in warning
    assert ["notes", "1", "row", "2", "rows"] in map(str.split, lines)
