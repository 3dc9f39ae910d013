"""Stored rows under a `row_filter` with a subquery, whose text stays the same when the access changes."""

import pytest

from fidara_core import Change, LocalTable, Reply, Withheld
from fidara_core.catalogue import Column, Table
from fidara_core.store.tables import messages
from fidara_core.testing import ScriptedModel, sample_app
from fidara_core.turn import history
from tests.support.api import open_api
from tests.support.research import research, researcher
from tests.support.turns import agent, chat_with

LOSE_FOODS = "DELETE FROM grants WHERE customer = 2"


def granted_app():
    app = sample_app(writable=True)
    app.database.executescript("CREATE TABLE grants (customer); INSERT INTO grants VALUES (1), (2);")
    app.users["west"].tables["customers"] = {"row_filter": "customers.id IN (SELECT customer FROM grants)"}
    return app


async def is_shown(chat, answer):
    visit = await chat.fidara.visit("west")
    shown = not (await history.exchange(visit, answer.message_id)).answer.withheld
    for read in (history.rows(visit, answer.message_id, 0, 10), history.stored(visit, answer.message_id)):
        try:
            await read
            assert shown
        except Withheld:
            assert not shown
    return shown


async def forget_logs(store):
    """Leaves each message its bare fingerprint, as the first release stored it."""
    for row in await store.all(messages.select()):
        await store.change(
            messages.update().where(messages.c.id == row.id).values(fingerprint=row.fingerprint[:64])
        )


@pytest.mark.parametrize("first_release", [False, True])
@pytest.mark.parametrize("question", ["revenue", "revenue by customer", "revenue by month", "orders"])
async def test_rows_are_withheld_once_the_app_no_longer_gives_them(question, first_release):
    async with chat_with(app=granted_app()) as chat:
        answer = await chat.ask("west", question)
        if first_release:
            await forget_logs(chat.fidara.store)
        assert await is_shown(chat, answer)
        chat.app.database.execute(LOSE_FOODS)
        assert not await is_shown(chat, answer)


async def test_a_list_outlasts_edits_and_new_records():
    async with chat_with(app=granted_app()) as chat:
        answer = await chat.ask("west", "orders")
        chat.app.database.execute("UPDATE orders SET total = 1, status = 'cancelled' WHERE id = 1")
        chat.app.insert("orders", [(8, 1, "2025-05-01", "open", 5, 0)])
        assert await is_shown(chat, answer)


async def test_nothing_is_read_again_where_the_app_sends_an_access_version():
    app = granted_app()
    app.users["west"].catalogue["access_version"] = 1
    async with chat_with(app=app) as chat:
        answer = await chat.ask("west", "revenue")
        assert await is_shown(chat, answer) and len(app.queries) == 1


async def test_a_sentence_about_a_result_has_its_notes_and_is_withheld_with_it():
    model = ScriptedModel(resolve={"kind": "about", "question": "", "text": "They add up to {sum.revenue}."})
    async with chat_with(app=granted_app(), model=model) as chat:
        first = await chat.ask("west", "revenue by customer")
        about = await chat.ask("west", "and in all?", after=first)
        assert "18,500" in about.text and "that you can see" in about.text
        assert about.access_notes == first.access_notes != []
        chat.app.database.execute(LOSE_FOODS)
        assert (await history.exchange(await chat.fidara.visit("west"), about.message_id)).answer.withheld
        assert "18,500" not in (await chat.ask("west", "and in all?", after=first)).text


async def test_a_name_that_matches_nothing_is_not_said_to_be_absent():
    async with chat_with() as chat:
        scoped, whole = [await chat.ask(token, "revenue of zanzibar") for token in ("west", "admin")]
    assert "that you can see matches “zanzibar”" in scoped.text and scoped.access_notes
    assert "can see" not in whole.text and not whole.access_notes


async def test_a_proposals_old_values_go_with_their_record():
    async with chat_with(app=granted_app()) as chat:
        writes, change = chat.fidara.writes, Change({"region": "North"}, target=2)
        held = await writes.propose(await chat.fidara.visit("west"), "update_customer", change)
        assert not (await chat.apply("west", held.id)).withheld
        chat.app.database.execute(LOSE_FOODS)
        shown = await writes.show(await chat.fidara.visit("west"), held.id)
    assert shown.withheld and "Pioneer" not in shown.model_dump_json()


async def test_a_report_and_its_public_link_have_the_notes_and_end_with_the_rows():
    model = researcher("revenue overall", "revenue by customer", "revenue by month")
    async with open_api(granted_app(), model=model, public_shares_enabled=True) as api:
        report = await research(api, "west")
        [note] = report.access_notes
        assert "that you can see" in report.text and all(part.access_notes == [note] for part in report.parts)
        link = await api.ok("west", f"POST /messages/{report.message_id}/public-links", {})
        assert note in (await api.http.get(f"/share/{link['token']}")).text
        api.app.database.execute(LOSE_FOODS)
        assert (await api.http.get(f"/share/{link['token']}")).status_code == 404
        assert (await api.fails("west", f"GET /export/{report.message_id}.xlsx"))[0] == 409


async def test_an_answer_that_joins_a_sheet_is_withheld_without_that_sheet_at_hand():
    async def against_sheet(turn):
        sheet = Table("sheet", "Sheet", {"who": Column("who", "integer", "Who")})
        join = {"table": "customers", "on": [{"left": "who", "right": "customers.id"}]}
        steps = [{"name": "named", "from": "sheet", "join": [join], "select": ["customers.name"]}]
        result = await turn.data.with_tables([LocalTable(sheet, [(2,)])]).run({"steps": steps})
        return Reply(result.rows[0][0])

    async with chat_with(agent(run=against_sheet), app=granted_app()) as chat:
        answer = await chat.ask("west", "who is in my sheet")
        shown = await history.exchange(await chat.fidara.visit("west"), answer.message_id)
        assert shown.answer.text == "Pioneer Foods"
        chat.app.database.execute(LOSE_FOODS)
        assert (await history.exchange(await chat.fidara.visit("west"), answer.message_id)).answer.withheld
