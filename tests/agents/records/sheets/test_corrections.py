"""What a user puts right by a message, and a sheet as the lines of one order."""

import pytest

from tests.agents.records.sheets.test_import import apply, importing
from tests.support.sheets import open_desk, operations, workbook
from tests.support.writes import full_shop

ORDERS = "Client,Memo,Amount\nPioneer Machine,blue gloves,10\nPioneer Foods,red gloves,lots\n"
FIELDS = [{"field": "customer_id", "column": "Client"}, {"field": "total", "column": "Amount"}]
LINES = [{"field": "item", "column": "Part"}, {"field": "quantity", "column": "Qty"}]


def editing(text, **row):
    return {"outcome": "edit", "cells": [{"column": "Amount", "text": text, **row}]}


def ordering(**customer):
    parent = {"action": "create_order", "fields": [{"field": "customer_id", **customer}]}
    return importing("create_line", LINES) | {"parent": parent}


async def test_a_dictated_cell_mends_the_import_and_revokes_the_old_card(desk):
    await desk.upload(ORDERS, "orders.csv")
    first = await desk.say("import", importing(fields=FIELDS))
    assert "Row 3: “lots” cannot be read" in first["text"]
    mended = await desk.say("the red gloves are 15.50", editing("15.50", find="red gloves"))
    assert mended["text"].startswith("In row 3, “Amount” is now “15.50”. 2 rows ready.")
    assert (await desk.api.ok("admin", f"GET /write/proposals/{first['proposal']['id']}"))[
        "state"
    ] == "revoked"
    await apply(desk, mended["proposal"])
    assert sorted(write["set"]["total"] for write in desk.api.app.writes) == ["10.00", "15.50"]


@pytest.mark.parametrize(
    "task",
    [editing("15.50", find="gloves"), editing("15.50", find="hats"), editing("15.50", row=2)]
    + [editing(text, find="red") for text in ("15", "50", "5.50")],
)
async def test_no_cell_is_changed_on_a_guess_of_its_row_or_value(desk, task):
    await desk.upload(ORDERS, "orders.csv")
    assert (await desk.say("the gloves are 15.50", task))["status"] == "unsure"
    assert len((await desk.ok("GET"))["versions"]) == 1


async def test_each_undo_goes_one_change_further_back(desk):
    await desk.upload(workbook([["Name", "Qty"], ["b", 1], ["a", 2]]))
    await desk.say("sort it", operations({"op": "sort", "by": [{"column": "Name"}]}))
    total = operations({"op": "total_row"}) | {"not_done": ["colour it", "invented"]}
    assert (await desk.say("total and colour it", total))["text"].endswith("I did not apply: “colour it”.")
    for rows in ([["a", 2], ["b", 1]], [["b", 1], ["a", 2]]):
        await desk.say("undo that", {"outcome": "undo"})
        assert (await desk.cells())[1:] == rows
    assert "nothing to undo" in (await desk.say("undo that", {"outcome": "undo"}))["text"]


async def test_undo_after_an_applied_import_proposes_the_old_values(desk):
    await desk.upload("Client,Area\nPioneer Foods,North\n", "moves.csv")
    task = importing("update_customer", [{"field": "region", "column": "Area"}], target_column="Client")
    await apply(desk, (await desk.say("import", task))["proposal"])
    [row] = (await desk.say("undo that", {"outcome": "undo"}))["proposal"]["rows"]
    assert (row["set"], len(desk.api.app.writes)) == ({"region": "West"}, 1)


@pytest.mark.parametrize(
    ("text", "value", "total"), [("Net 30", 30, "30.00"), ("Net 30", 45, None), ("30", 30, None)]
)
async def test_words_stand_only_for_a_number_that_they_or_the_user_give(desk, text, value, total):
    await desk.upload(f"Client,Amount\nPioneer Foods,{text}\n", "orders.csv")
    fields = [FIELDS[0], FIELDS[1] | {"values": [{"text": text, "value": value}]}]
    proposal = (await desk.say("import", importing(fields=fields))).get("proposal")
    assert (proposal and proposal["rows"][0]["set"]["total"]) == total


async def test_a_sheet_becomes_one_order_once_and_a_corrected_request_replaces_its_card():
    async with open_desk(full_shop()) as desk:
        await desk.upload("Part,Qty\nBolt,2\nNut,5\n", "po.csv")
        wrong = await desk.say("an order for Pioneer Machine", ordering(constant="Pioneer Machine"))
        right = await desk.say("no, for Pioneer Foods", ordering(constant="Pioneer Foods"))
        assert (await desk.api.ok("admin", f"GET /write/proposals/{wrong['proposal']['id']}"))[
            "state"
        ] == "revoked"
        await apply(desk, right["proposal"])
        assert "removed in the app" in (await desk.say("undo that", {"outcome": "undo"}))["text"]
        again = await desk.say("an order for Pioneer Foods", ordering(constant="Pioneer Foods"))
        assert (await desk.api.ok("admin", f"GET /write/proposals/{again['proposal']['id']}"))[
            "approval_id"
        ] is None
        assert [write["set"] for write in desk.api.app.writes] == [
            {"customer_id": 2},
            {"order_id": 8, "item": "Bolt", "quantity": 2},
            {"order_id": 8, "item": "Nut", "quantity": 5},
        ]


async def test_an_order_from_a_sheet_is_revoked_by_an_edit_and_never_lacks_a_line_or_mixes_customers():
    async with open_desk(full_shop()) as desk:
        await desk.upload("Client,Part,Qty\nPioneer Foods,Bolt,2\n,Nut,5\n", "po.csv")
        held = (await desk.say("one order", ordering(column="Client")))["proposal"]
        assert held["counts"] == {"ready": 3}
        for column, text, reason in (
            ("Client", "Pioneer Machine", "differ in Customer"),
            ("Qty", "some", "Row 3"),
        ):
            await desk.ok("PUT", "/cell", {"row": 3, "column": column, "text": text})
            assert (await desk.api.ok("admin", f"GET /write/proposals/{held['id']}"))["state"] == "revoked"
            answer = await desk.say("one order", ordering(column="Client"))
            assert reason in answer["text"] and not answer.get("proposal")


async def test_a_dictated_cell_brings_a_new_card_for_a_waiting_order():
    async with open_desk(full_shop()) as desk:
        await desk.upload("Part,Qty\nBolt,2\nNut,some\n", "po.csv")
        assert not (await desk.say("for Pioneer Machine", ordering(constant="Pioneer Machine"))).get(
            "proposal"
        )
        nuts = {"outcome": "edit", "cells": [{"find": "nut", "column": "Qty", "text": "5"}]}
        assert (await desk.say("5 of the nut", nuts))["proposal"]["counts"] == {"ready": 3}
        bolts = {"outcome": "edit", "cells": [{"row": 2, "column": "Qty", "text": "7"}]}
        both = await desk.say("Pioneer Foods, and 7 in row 2", ordering(constant="Pioneer Foods") | bolts)
        await apply(desk, both["proposal"])
        sent = [write["set"] for write in desk.api.app.writes]
        assert (sent[0], [each["quantity"] for each in sent[1:]]) == ({"customer_id": 2}, [7, 5])


async def test_a_file_has_one_waiting_card_as_an_order_or_as_a_plain_import():
    async with open_desk(full_shop()) as desk:
        await desk.upload("Part,Qty\nBolt,2\n", "po.csv")
        plain = importing("create_line", [*LINES, {"field": "order_id", "constant": "1"}])
        held = []
        for task in (plain, ordering(constant="Pioneer Foods"), plain):
            held.append((await desk.say("for order 1, or for Pioneer Foods", task))["proposal"]["id"])
            states = [(await desk.api.ok("admin", f"GET /write/proposals/{each}"))["state"] for each in held]
            assert states == [*["revoked"] * (len(held) - 1), "held"]
