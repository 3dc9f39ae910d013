import asyncio

import pytest

from fidara_core import (
    BadReply,
    Invalid,
    MissingData,
    ModelError,
    NotFound,
    PlanError,
    QueryFailed,
    Reply,
    TooLarge,
    TooManyRows,
)
from fidara_core.api.rejections import RateLimited
from fidara_core.store.database import Store
from fidara_core.testing import ScriptedModel
from fidara_core.turn import history, in_flight, timeout
from tests.support.turns import agent, chat_with, look_up


def says(text):
    async def run(turn):
        return Reply(text)

    return run


def returns(value):
    async def run(turn):
        return value

    return run


def raises(error):
    async def run(turn):
        raise error

    return run


async def hangs(turn):
    await asyncio.Event().wait()


async def kept(chat, answer, token="west"):
    return await history.exchange(await chat.fidara.visit(token), answer.message_id)


async def test_each_user_gets_their_own_rows():
    async with chat_with() as chat:
        admin, west, east = [
            await chat.ask(token, "revenue by region") for token in ("admin", "west", "east")
        ]
    assert admin.rows == [["West", "18500.00"], ["East", "8200.50"], [None, "250.25"]]
    assert (west.rows, east.rows) == (admin.rows[:1], admin.rows[1:])
    assert admin.text == "Revenue was highest in West: $18,500.00."
    assert (admin.agent, admin.model_calls, admin.component.totals) == (
        "retrieval",
        0,
        {"revenue": "26950.75"},
    )


@pytest.mark.parametrize(
    ("verdict", "status", "text"),
    [
        ({"kind": "route", "target": "guide"}, "success", "from guide"),
        ({"kind": "route", "target": "nobody"}, "success", "from retrieval"),
        ({"kind": "route", "target": "hidden"}, "success", "from retrieval"),
        ("rubbish", "success", "from retrieval"),
        ({"kind": "chat", "reply": "Hallo!"}, "success", "Hallo!"),
        ({"kind": "chat", "reply": "You sold 42."}, "success", "Hello! Ask me about your data"),
        ({"kind": "decline", "reply": "model text"}, "refused", "I can only help with the data"),
        ({"kind": "refuse", "reason": "bypass", "reply": "model text"}, "refused", "I can't do that."),
    ],
)
async def test_triage(verdict, status, text):
    agents = [
        agent(name, route=route, run=says(f"from {name}"))
        for name, route in (("retrieval", "Data."), ("guide", "Where to click."), ("hidden", None))
    ]
    model = ScriptedModel(triage=verdict)
    async with chat_with(*agents, model=model) as chat:
        answer = await chat.ask("west", "hello")
    assert (answer.status, answer.text[: len(text)], answer.model_calls) == (status, text, 1)
    assert "- guide: Where to click." in model.sent() and "hidden" not in model.sent()


async def test_a_shortcut_costs_no_model_call():
    model = ScriptedModel()
    async with chat_with(agent(shortcut=look_up), model=model) as chat:
        assert (await chat.ask("west", "revenue")).rows == [["18500.00"]]
    assert model.steps == []


async def test_prepare_runs_beside_triage_and_is_cancelled_if_not_needed():
    began, cancelled = asyncio.Event(), asyncio.Event()

    async def prepare(turn):
        began.set()
        try:
            return await hangs(turn) if turn.question == "poem" else "prepared"
        except asyncio.CancelledError:
            cancelled.set()
            raise

    async def triage(prompt):
        await began.wait()
        began.clear()
        return {"kind": "decline" if "poem" in prompt.parts[-1] else "route"}

    async def run(turn):
        return Reply(turn.prepared)

    async with chat_with(
        agent(prepare=prepare, run=run), model=ScriptedModel(triage=triage), turn_timeout=5
    ) as chat:
        assert (await chat.ask("west", "revenue")).text == "prepared"
        assert (await chat.ask("west", "poem")).status == "refused"
        assert cancelled.is_set()


@pytest.mark.parametrize(
    "culprit", [agent(prepare=look_up), agent(capabilities=["model"])], ids=["in prepare", "undeclared"]
)
async def test_data_cannot_be_read(culprit):
    async with chat_with(culprit, model=ScriptedModel()) as chat:
        assert (await chat.ask("west", "revenue")).status == "error"
        assert chat.app.queries == []


@pytest.mark.parametrize(
    ("run", "status", "text"),
    [
        (raises(PlanError("private")), "unsure", "I couldn't work out"),
        (raises(QueryFailed("private")), "error", "The app could not run"),
        (raises(TooManyRows(50000)), "unsure", "That needs more than 50,000 rows"),
        (raises(MissingData("No rate for 1 May.")), "unsure", "No rate for 1 May."),
        (raises(BadReply("private")), "error", "The language model's reply could not be used."),
        (raises(ModelError("The model did not answer.")), "error", "The model did not answer. Your message"),
        (raises(KeyError("private")), "error", "Something went wrong"),
        (raises(SystemExit("private")), "error", "Something went wrong"),
        (raises(asyncio.CancelledError()), "error", "Something went wrong"),
        (returns("not a reply"), "error", "Something went wrong"),
        (returns(Reply(results=["private"])), "error", "Something went wrong"),
    ],
)
async def test_every_failure_has_fixed_wording_and_keeps_the_message(run, status, text):
    async with chat_with(agent(run=run)) as chat:
        answer = await chat.ask("west", "my question")
        exchange = await kept(chat, answer)
    assert (answer.status, answer.text[: len(text)]) == (status, text)
    assert "private" not in answer.model_dump_json()
    assert (exchange.question, exchange.answer) == ("my question", answer)


async def test_a_denied_column_and_an_unknown_name():
    async with chat_with() as chat:
        denied, unknown = await chat.ask("west", "costs"), await chat.ask("west", "revenue of zanzibar")
    assert denied.status == "unavailable"
    assert denied.text == "That isn't available with your access. Restricted: What goods are bought for."
    assert (unknown.status, unknown.rows) == ("unsure", []) and "“zanzibar”" in unknown.text


async def test_an_app_that_is_down_or_gives_a_bad_catalogue():
    async with chat_with() as chat:
        visit = await chat.fidara.visit("west")
        chat.app.down = True
        down = await chat.fidara.chat(visit, "revenue")
        chat.app.down = False
        chat.app.users["west"].tables["orders"]["record_scop"] = []
        malformed = await chat.ask("west", "revenue")
        assert [(await kept(chat, each)).answer for each in (down, malformed)] == [down, malformed]
    assert down.text.startswith("The app could not be reached") and malformed.text.startswith(
        "The app's description"
    )


async def test_a_plugin_that_raises_or_hangs_costs_only_its_own_turn(monkeypatch):
    monkeypatch.setattr(timeout, "SHORTCUT_SECONDS", 0.01)
    faulty = agent("slow", shortcut=hangs, run=hangs), agent("broken", shortcut=raises(KeyError()))
    async with chat_with(agent(run=says("fine")), *faulty, turn_timeout=1) as chat:
        stuck = await chat.fidara.start(await chat.fidara.visit("west"), "anything", agent="slow")
        assert (await chat.ask("east", "revenue")).text == "fine"
        assert (await stuck.answer()).text.startswith("That took too long")


async def test_a_turn_outlives_its_client():
    release = asyncio.Event()

    async def run(turn):
        turn.step("Thinking")
        await release.wait()
        return await look_up(turn)

    async with chat_with(agent(run=run)) as chat:
        running = await chat.fidara.start(await chat.fidara.visit("west"), "revenue")
        client = asyncio.create_task(running.answer())
        async for step in running.steps():
            if step == "Thinking":
                break
        client.cancel()
        assert (await kept(chat, running)).answer is None
        release.set()
        assert [step async for step in running.steps()] == [
            "Reading your question",
            "Thinking",
            "Fetching the data",
        ]
        assert (await kept(chat, running)).answer.rows == [["18500.00"]]


async def test_stop_on_the_same_process_and_through_another(tmp_path):
    release = asyncio.Event()

    async def run(turn):
        await release.wait()
        return Reply("too late")

    async with chat_with(agent(run=run), data_dir=tmp_path) as chat, chat_with(data_dir=tmp_path) as other:
        turns = [await chat.fidara.start(await chat.fidara.visit("west"), "revenue") for _ in range(2)]
        with pytest.raises(NotFound):
            await chat.fidara.stop(await chat.fidara.visit("east"), turns[0].message_id)
        for running, through in zip(turns, (chat.fidara, other.fidara), strict=True):
            assert (await through.stop(await through.visit("west"), running.message_id)).text == "Stopped."
        release.set()
        assert [(await running.answer()).text for running in turns] == ["Stopped.", "Stopped."]


async def test_requests_that_are_turned_down():
    async with chat_with(turns_per_minute=1) as chat:
        visit = await chat.fidara.visit("west")
        for request, rejection in (
            ({"message": " "}, Invalid),
            ({"message": "a", "choice": "b"}, Invalid),
            ({"choice": "b"}, Invalid),
            ({"message": "a", "agent": "nobody"}, Invalid),
            ({"message": "a" * 4001}, TooLarge),
            ({"message": "a", "conversation_id": "gone"}, NotFound),
        ):
            with pytest.raises(rejection):
                await chat.fidara.chat(visit, **request)
        assert (await chat.fidara.chat(visit, "revenue")).status == "success"
        with pytest.raises(RateLimited):
            await chat.fidara.chat(visit, "revenue")
        with pytest.raises(Invalid):
            visit.use_timezone("../etc/passwd")
        visit.use_timezone("Pacific/Kiritimati")
        assert str(visit.today) == "2025-05-15"


async def test_a_busy_store_does_not_change_who_answers(monkeypatch):
    monkeypatch.setattr(timeout, "SHORTCUT_SECONDS", 0.01)

    first = Store.first

    async def slow_first(store, statement):
        await asyncio.sleep(0.1)
        return await first(store, statement)

    async def shortcut(turn):
        return Reply(f"mine: {await turn.state.get('anything')}")

    monkeypatch.setattr(Store, "first", slow_first)
    async with chat_with(agent(), agent("patient", shortcut=shortcut)) as chat:
        assert (await chat.ask("west", "revenue")).text == "mine: None"


async def test_a_turn_that_a_shutdown_cuts_short_is_stored_as_interrupted(monkeypatch, tmp_path):
    monkeypatch.setattr(in_flight, "DRAIN_SECONDS", 0.05)
    async with chat_with(agent(run=hangs), data_dir=tmp_path) as chat:
        running = await chat.fidara.start(await chat.fidara.visit("west"), "revenue")
    async with chat_with(data_dir=tmp_path) as chat:
        exchange = await kept(chat, running)
    assert (exchange.question, exchange.answer.text[:18]) == ("revenue", "The server stopped")
