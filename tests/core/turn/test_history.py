import pytest
from sqlalchemy import select

from fidara_core import Invalid, NotFound, Withheld
from fidara_core.store.tables import failed_questions, messages, metrics, now, owner_of
from fidara_core.testing import ScriptedModel
from fidara_core.turn import history
from fidara_web.queries import ratings
from tests.support.turns import chat_with


def move_west_to_the_east(app):
    app.users["west"].tables["customers"] = app.users["east"].tables["customers"]


async def test_every_row_is_kept_exactly_and_paged():
    async with chat_with() as chat:
        chat.app.insert("orders", [(2**53 + n, 1, "2025-01-01", "open", 0.1, 0) for n in range(2500)])
        answer = await chat.ask("west", "orders")
        visit = await chat.fidara.visit("west")
        pages = [await history.rows(visit, answer.message_id, start, 700) for start in range(0, 3500, 700)]
        [result] = (await chat.fidara.stored(visit, answer.message_id)).results
        with pytest.raises(NotFound):
            await history.rows(await chat.fidara.visit("east"), answer.message_id, 0, 1)
    assert (answer.row_count, len(answer.rows), answer.rows[4]) == (2503, 1000, ["9007199254740993", "0.10"])
    assert [int(row[0]) for page in pages for row in page] == [1, 2, 3, *range(2**53, 2**53 + 2500)]
    assert (len(result.rows), result.rows[-1][0], str(result.rows[-1][1])) == (2503, 2**53 + 2499, "0.10")


async def test_all_that_was_read_with_another_access_is_withheld():
    model = ScriptedModel(resolve={"kind": "new", "question": "revenue of pioneer"})
    async with chat_with(model=model) as chat:
        first = await chat.ask("west", "revenue by customer")
        asked = await chat.ask("west", "revenue of pioneer", after=first)
        await chat.choose("west", asked, "Pioneer Foods")
        move_west_to_the_east(chat.app)
        visit, stored = await chat.fidara.visit("west"), first.message_id
        for attempt in (
            history.rows(visit, stored, 0, 10),
            history.plans(visit, stored),
            history.stored(visit, stored),
            chat.fidara.drill(visit, stored, 0),
            chat.fidara.lift(visit, stored, "orders.status"),
        ):
            with pytest.raises(Withheld):
                await attempt
        assert (await chat.choose("west", asked, "Pioneer Machine")).status == "unavailable"
        model.prompts.clear()
        model.says("resolve", {"kind": "about", "question": "revenue", "text": "{1.revenue}"})
        await chat.ask("west", "machine", after=first)
        conversation = await history.conversation(visit, first.conversation_id)
        again = await chat.fidara.rerun(visit, stored)
    assert [each.answer.withheld for each in conversation.messages[:4]] == [True] * 4
    for secret in ("Pioneer Machine", "Pioneer Foods", "15000.00", "3500.00"):
        assert secret not in conversation.model_dump_json() + model.sent()
    assert "Harbor Supply" in again.rows[0]


async def test_admins_are_shown_failed_questions_with_nothing_from_rows():
    async with chat_with() as chat:
        await chat.ask("west", "costs")
        chosen = await chat.choose("west", await chat.ask("west", "revenue of pioneer"), "Pioneer Foods")
        visit = await chat.fidara.visit("west")
        listed = select(failed_questions.c.question, failed_questions.c.reason).order_by("created_at")
        await ratings.rate(visit, chosen.message_id, "down", "too low")
        assert await chat.fidara.store.all(listed) == [
            ("costs", "unavailable"),
            ("revenue of pioneer", "thumbs_down"),
        ]
        await ratings.rate(visit, chosen.message_id, "up")
        assert await chat.fidara.store.all(listed) == [("costs", "unavailable")]


async def test_a_turn_whose_process_died_does_not_stay_pending():
    async with chat_with() as chat:
        answer = await chat.ask("west", "revenue")
        await chat.fidara.store.change(messages.update().values(answer=None, deadline=now()))
        visit = await chat.fidara.visit("west")
        assert (await history.exchange(visit, answer.message_id)).answer.text.startswith("The server stopped")
        with pytest.raises(Invalid):
            await history.stored(visit, answer.message_id)


async def test_an_admins_metric_serves_its_tenant_and_withholds_nothing():
    async with chat_with() as chat:
        answer, admin = await chat.ask("west", "revenue"), await chat.fidara.visit("admin")
        metric = {"name": "takings", "definition": {"table": "orders", "sql": "SUM(total)"}}
        await chat.fidara.store.change(metrics.insert().values(metric | owner_of(admin.user)))
        west, outsider = await chat.fidara.visit("west"), await chat.fidara.visit("outsider")
        assert [list((await each.data()).catalogue.metrics) for each in (west, outsider)] == [["takings"], []]
        assert await history.rows(west, answer.message_id, 0, 1) == [["18500.00"]]
