"""Links, favorites and the records behind a figure."""

from decimal import Decimal

from fidara_core.store import tables
from fidara_core.turn import history
from tests.support.api import open_api
from tests.support.planted import make_case, open_shop


async def test_a_question_has_one_link_and_revoking_it_leaves_none():
    async with open_api() as api:
        asked = [
            await api.ask("admin", each) for each in ("revenue by region", "revenue by region", "revenue")
        ]
        ids = [asked[0]["message_id"], *(each["message_id"] for each in asked)]
        tokens = [(await api.ok("admin", "POST /shares", {"message_id": id}))["token"] for id in ids]
        assert tokens[0] == tokens[1] == tokens[2] != tokens[3]
        row = await api.fidara.store.first(tables.shares.select().where(tables.shares.c.token == tokens[0]))
        await api.fidara.store.change(
            tables.shares.insert().values(row._asdict() | {"token": "an-older-twin"})
        )
        await api.ok("admin", f"DELETE /shares/{tokens[0]}")
        assert (await api.fails("west", "POST /shares/an-older-twin/open"))[0] == 404
        assert [each["token"] for each in (await api.ok("admin", "GET /shares"))["shares"]] == [tokens[3]]


async def test_a_favorite_is_renamed_and_never_doubled():
    async with open_api() as api:
        first = await api.ask("admin", "revenue by region")
        kept = await api.ok("admin", "POST /favorites", {"message_id": first["message_id"]})
        await api.ok("admin", f"PATCH /favorites/{kept['id']}", {"title": "Regions"})
        again = await api.ok("admin", f"POST /favorites/{kept['id']}/run")
        await api.ok("admin", "POST /favorites", {"message_id": again["message_id"]})
        [only] = (await api.ok("admin", "GET /favorites"))["favorites"]
    assert (only["title"], only["message_id"]) == ("Regions", again["message_id"])


async def test_a_share_of_a_figure_that_the_viewer_lacks_says_so():
    async with open_shop(make_case(0, False, orders=(50, 50)).rows) as chat:
        answer = await chat.ask("admin", "margin by region")
        recipe = await history.recipe(await chat.fidara.visit("admin"), answer.message_id)
        opened = await chat.fidara.replay(await chat.fidara.visit("rep"), recipe)
    assert (opened.status, opened.text) == ("unavailable", "That isn't available with your access.")


async def test_the_lines_behind_a_figure_have_a_name_a_date_a_customer_and_its_total():
    async with open_shop(make_case(0, False, orders=(50, 50)).rows) as chat:
        answer, admin = await chat.ask("admin", "revenue by region"), await chat.fidara.visit("admin")
        row = [each[0] for each in answer.rows].index("R1")
        lines = await chat.fidara.drill(admin, answer.message_id, row)
        stored = await history.exchange(admin, lines.message_id)
        recipe = await history.recipe(admin, lines.message_id)
        shared = await chat.fidara.replay(await chat.fidara.visit("rep"), recipe)
    assert stored.question == "Show the records behind R1" and "R1" not in recipe.question
    assert [each.source for each in lines.columns[:2]] == ["orders.day", "customers.name"]
    assert Decimal(lines.component.totals["amount"]) == Decimal(answer.rows[row][1])
    assert set(lines.component.totals) == {"amount", "cost"}
    assert shared.component.totals == {"amount": lines.component.totals["amount"]}
