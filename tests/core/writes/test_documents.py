"""A new record and its lines, under one approval."""

import pytest

from fidara_core import AppUnavailable, Change, Invalid
from tests.support.writes import states


def refusing(item):
    return lambda request: ("item", "Sold out.") if request["set"].get("item") == item else None


async def test_one_approval_saves_the_parent_and_then_its_lines_in_order(shop):
    held = await shop.order(("Bolt", 2), ("Nut", 1), ("Bolt", 2))
    assert [row["untried"] for row in held["rows"]] == [False, True, True, True]
    assert ([run["action"] for run in shop.app.dry_runs], held["app_rules_verified"]) == (
        ["create_order"],
        False,
    )
    assert {result["confirmed"] for result in (await shop.apply(held))["results"]} == {"read_back"}
    assert shop.lines() == [(8, "Bolt", 2), (8, "Nut", 1), (8, "Bolt", 2)]
    audited = (await shop.ok("admin", f"GET /admin/writes/{held['id']}"))["rows"]
    assert [row["set"] for row in audited[:2]] == [
        {"customer_id": 1},
        {"order_id": 8, "item": "Bolt", "quantity": 2},
    ]


async def test_the_same_document_is_held_back_and_one_with_other_lines_is_not(shop):
    first, twin = await shop.order(("Bolt", 2)), await shop.order(("Bolt", 2))
    await shop.apply(first)
    assert states(await shop.apply(twin)) == "repeat ready"
    again = await shop.order(("Bolt", 2))
    assert (again["repeats"], again["approval_id"]) == ({"written": 1}, None)
    await shop.apply(await shop.order(("Bolt", 2), ("Nut", 1)))
    await shop.apply(await shop.act(again, "renew", {"repeat": ["written"]}))
    assert shop.lines() == [(8, "Bolt", 2), (9, "Bolt", 2), (9, "Nut", 1), (10, "Bolt", 2)]


async def test_a_bad_line_holds_up_the_document_until_it_is_edited_or_skipped(shop):
    held = await shop.order(("Bolt", 0), ("Nut", None), ("Cog", 3))
    assert (states(held), held["approval_id"]) == ("ready invalid invalid ready", None)
    assert (await shop.revise(held, "edit", 1, set={"quantity": 5, "order_id": 1}))["approval_id"] is None
    skipped = await shop.revise(held, "skip", 2)
    moved = await shop.revise(held, "edit", 0, set={"customer_id": 2})
    assert await shop.refused(skipped) == 409
    assert (await shop.apply(moved))["proposal"]["state"] == "done"
    assert shop.lines() == [(8, "Bolt", 5), (8, "Cog", 3)]
    assert shop.sql("SELECT customer_id FROM orders WHERE id > 7") == [(2,)]


async def test_a_line_that_is_turned_down_is_mended_and_nothing_else_is_sent_again(shop):
    shop.app.rule = refusing("Nut")
    held = await shop.order(("Bolt", 2), ("Nut", 1), ("Cog", 3))
    assert states(await shop.apply(held)) == "written written failed written"
    assert states(await shop.revise(held, "edit", 2)) == "written written invalid written"
    route = f"POST /write/proposals/{held['id']}/revise"
    assert (await shop.fails("west", route, {"choice": "edit", "row": 1}))[0] == 409
    mended = await shop.revise(held, "edit", 2, set={"item": "Washer"})
    assert mended["app_rules_verified"]
    await shop.apply(mended)
    assert shop.lines() == [(8, "Bolt", 2), (8, "Cog", 3), (8, "Washer", 1)]


async def test_no_line_is_sent_without_its_parent(shop):
    held = await shop.order(("Bolt", 2))
    shop.app.rule = lambda request: (None, "On hold.")
    stopped = (await shop.apply(held))["proposal"]
    assert (states(stopped), len(shop.app.writes)) == ("failed ready", 1)
    assert "none of its lines" in stopped["note"]
    assert (await shop.act(held, "renew"))["approval_id"] is None

    async def silent(request, save):
        raise AppUnavailable("No answer.")

    shop.app.rule, shop.app.fault = lambda request: None, silent
    assert states(await shop.apply(await shop.revise(held, "edit", 0))) == "in_doubt ready"
    assert (await shop.act(held, "renew"))["approval_id"] is None
    assert (await shop.order(("Bolt", 2)))["repeats"] == {"in_doubt": 1}
    assert shop.lines() == []


async def test_a_line_in_doubt_is_not_taken_for_the_identical_one_before_it(shop):
    async def loses_the_second(request, save):
        if len(shop.app.writes) == 2:
            raise AppUnavailable("No answer.")
        return await save()

    shop.app.fault = loses_the_second
    held = await shop.order(("Bolt", 2), ("Bolt", 2), ("Nut", 1))
    assert states(await shop.apply(held)) == "written written in_doubt ready"
    shop.app.fault = None
    assert states(await shop.apply(await shop.act(held, "renew"))) == "written written in_doubt written"
    assert shop.lines() == [(8, "Bolt", 2), (8, "Nut", 1)]


async def test_lines_must_refer_to_their_parent(shop):
    with pytest.raises(Invalid):
        await shop.hold(
            "create_customer", [Change({"name": "Acme"})], lines=("create_line", [Change({"item": "x"})])
        )
