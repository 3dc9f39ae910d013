from tests.support.sheets import cells, open_desk, operations

ORDERS = """Client;Date;State;Amount;Memo
Pioneer Machine;14.03.2025;offen;1.200,50;a
Harbour Supply;15.03.2025;shipped;80,00;b
Lumen Labs;16.03.2025;shipped;9.999,00;c
The Lab;17.03.2025;open;5,00;d
The Lab;18.03.2025;open;6,00;e
Pioneer Foods;19.03.2025;open;lots;f
Pioneer Machine;14.03.2025;offen;1.200,50;g
"""
FIELDS = [
    {"field": "customer_id", "column": "Client"},
    {"field": "ordered_on", "column": "Date"},
    {"field": "status", "column": "State", "values": [{"text": "offen", "value": "open"}]},
    {"field": "total", "column": "Amount"},
]


def importing(action="create_order", fields=FIELDS, **more):
    return {"outcome": "import", "mapping": {"action": action, "fields": fields, **more}}


async def apply(desk, proposal):
    shown = await desk.api.ok(desk.token, f"GET /write/proposals/{proposal['id']}")
    return await desk.api.send(desk.token, "POST /write/apply", {"approval_id": shown["approval_id"]})


def orders(desk):
    query = "SELECT customer_id, ordered_on, status, total FROM orders WHERE id > 7 ORDER BY ordered_on"
    return [(*row[:3], float(row[3])) for row in desk.api.app.database.execute(query)]


async def reviewed(desk):
    desk.api.app.rule = lambda request: (
        ("total", "Over the limit!") if "9999" in str(request["set"]) else None
    )
    await desk.upload(ORDERS, "orders.csv")
    return await desk.say("import these orders", importing())


async def test_the_summary_marks_rows_and_cells_and_writes_nothing(desk):
    answer = await reviewed(desk)
    assert answer["text"].startswith(
        "2 rows ready, 1 name unmatched, 1 name matched by a close spelling, 2 rows with a problem, "
        "1 row repeated in the file. Not imported: “Memo”."
    )
    assert (answer["model_calls"], desk.api.app.writes) == (1, [])
    rows = (await desk.ok("GET", "/view"))["rows"]
    assert [row["state"] for row in rows] == ["ready", "ready", *["invalid"] * 4, "repeat"]
    assert rows[2]["marks"]["3"]["message"] == "Over the limit!"
    failed = cells(await desk.download("/import/failed.xlsx"))
    assert [row[4] for row in failed[1:]] == ["c", "d", "e", "f"]
    assert failed[1][5] == "Over the limit!"


async def test_a_name_is_mended_once_and_one_approval_writes_the_ready_rows(desk):
    first = (await reviewed(desk))["proposal"]
    await desk.ok("PUT", "/names", {"column": "Client", "text": "The Lab", "name": "Lumen Labs"})
    checked = await desk.ok("POST", "/import")
    assert checked["text"].startswith("4 rows ready")
    assert (await desk.api.ok("admin", f"GET /write/proposals/{first['id']}"))["state"] == "revoked"
    await apply(desk, checked["proposal"])
    assert orders(desk) == [
        (1, "2025-03-14", "open", 1200.5), (3, "2025-03-15", "shipped", 80),
        (4, "2025-03-17", "open", 5), (4, "2025-03-18", "open", 6),
    ]  # fmt: skip


async def test_checking_again_or_importing_the_file_again_repeats_no_row(desk):
    await apply(desk, (await reviewed(desk))["proposal"])
    await desk.ok("PUT", "/cell", {"row": 7, "column": "Amount", "text": "3"})
    assert (await desk.ok("GET", "/view"))["imports"]["stale"]
    checked = await desk.ok("POST", "/import")
    assert checked["text"].startswith("1 row ready") and "2 rows imported before" in checked["text"]
    assert [row["state"] for row in (await desk.ok("GET", "/view"))["rows"][:2]] == ["written"] * 2
    await apply(desk, checked["proposal"])
    again = await reviewed(desk)
    assert again["text"].startswith("0 rows ready") and "imported already" in again["text"]
    assert len(orders(desk)) == len(desk.api.app.writes) == 3


async def test_another_mapping_of_the_same_rows_creates_none_of_them_again(desk):
    names, regions = {"field": "name", "column": "Company"}, {"field": "region", "column": "Area"}
    held = []
    for fields in ([names], [names, regions]):
        await desk.upload("Company,Area\nAcme,West\nBolt,East\n", "new.csv")
        held.append((await desk.say("import", importing("create_customer", fields)))["proposal"])
    await apply(desk, held[0])
    assert (await apply(desk, held[1])).json()["proposal"]["counts"] == {"repeat": 2}
    checked = await desk.ok("POST", "/import")
    assert checked["text"].startswith("0 rows ready, 2 rows imported before")
    assert len(desk.api.app.writes) == 2
    insisted = await desk.api.ok(
        "admin", f"POST /write/proposals/{checked['proposal']['id']}/renew", {"repeat": ["written"]}
    )
    assert (await apply(desk, insisted)).json()["proposal"]["counts"] == {"written": 2}


async def test_a_mapping_is_mended_without_a_model(desk):
    await desk.upload("Company,Area\nNA,NA\n007,1.50\n", "new.csv")
    missing = await desk.say(
        "import", importing("create_customer", [{"field": "region", "column": "Company"}])
    )
    assert missing["status"] == "unsure" and "needs Name" in missing["text"]
    fields = [{"field": "name", "column": "Company"}, {"field": "region", "column": "Area"}]
    checked = await desk.ok("POST", "/import", {"plan": {"action": "create_customer", "fields": fields}})
    assert [row["set"] for row in checked["proposal"]["rows"]] == [
        {"name": "NA", "region": "NA"}, {"name": "007", "region": "1.50"},
    ]  # fmt: skip
    fields[1]["field"] = "desk"
    assert (await desk.fails("POST", "/import", {"plan": {"action": "create_customer", "fields": fields}}))[
        0
    ] == 422


async def test_an_update_overwrites_only_records_that_are_named_exactly_and_in_scope(desk):
    desk.token = "west"
    await desk.upload(
        "Name,Region\npioneer foods,North\nPioneer Machines,North\nHarbor Supply,North\n", "moves.csv"
    )
    fields = [{"field": "region", "column": "Region"}]
    answer = await desk.say("update regions", importing("update_customer", fields, target_column="Name"))
    assert answer["text"].startswith("1 row ready, 2 names unmatched")
    await apply(desk, answer["proposal"])
    assert [
        row[0] for row in desk.api.app.database.execute("SELECT id FROM customers WHERE region = 'North'")
    ] == [2]


async def test_a_figure_or_a_name_that_the_user_did_not_give_is_not_imported(desk):
    await desk.upload("Client,Memo\nThe Lab,x\n", "orders.csv")
    invented = importing(fields=[FIELDS[0], {"field": "total", "constant": 31337}])
    assert (await desk.say("import them", invented))["status"] == "unsure"
    invented["names"] = [{"column": "Client", "text": "The Lab", "name": "Lumen Labs"}]
    assert (await desk.say("each is for 31337", invented))["text"].startswith("0 rows ready")
    assert (await desk.say("The Lab is Lumen Labs", invented))["text"].startswith("1 row ready")


async def test_no_cell_reaches_a_model_that_may_not_see_data():
    async with open_desk(sees_data=False) as desk:
        await desk.upload("Secret plan\n\n" + ORDERS, "orders.csv")
        await desk.say(
            "import", importing(fields=[*FIELDS[:2], {"field": "total", "column": "Nope"}]), importing()
        )
        await desk.say("and again", importing())
        sent = desk.model.sent()
    assert '"Amount" decimal' in sent
    assert not [text for text in ("Pioneer", "Harbour", "The Lab", "1200", "lots", "Secret") if text in sent]


async def standing(desk):
    return await desk.ok("GET", "/import")


async def test_a_corrected_cell_revokes_the_approval_and_only_its_row_is_checked_again(desk):
    first = (await reviewed(desk))["proposal"]
    await desk.api.ok("admin", f"POST /write/proposals/{first['id']}/revise", {"choice": "add", "row": 3})
    shown = await desk.api.ok("admin", f"GET /write/proposals/{first['id']}")
    desk.api.app.dry_runs.clear()
    await desk.ok("PUT", "/cell", {"row": 3, "column": "Amount", "text": "81"})
    assert (await desk.api.fails("admin", "POST /write/apply", {"approval_id": shown["approval_id"]}))[
        0
    ] == 409
    assert [run["set"]["total"] for run in desk.api.app.dry_runs] == ["81.00"]
    view = await desk.ok("GET", "/view")
    assert [row["state"] for row in view["rows"]] == ["ready", "ready", *["invalid"] * 4, "ready"]
    second = (await standing(desk))["proposal"]
    assert (await desk.api.ok("admin", f"GET /write/proposals/{first['id']}"))["next_check"] == second["id"]
    await apply(desk, second)
    assert [order[3] for order in orders(desk)] == [1200.5, 1200.5, 81]
    assert (await standing(desk))["text"].startswith("3 rows saved, 1 name unmatched")


async def test_what_was_edited_or_skipped_on_the_card_outlasts_a_corrected_cell(desk):
    await desk.upload("Company\nAcme\nBolt\nCog\n", "new.csv")
    answer = await desk.say("import", importing("create_customer", [{"field": "name", "column": "Company"}]))
    route = f"POST /write/proposals/{answer['proposal']['id']}/revise"
    await desk.api.ok("admin", route, {"choice": "edit", "row": 0, "set": {"name": "Apex"}})
    await desk.api.ok("admin", route, {"choice": "skip", "row": 1})
    await desk.ok("PUT", "/cell", {"row": 4, "column": "Company", "text": "Dart"})
    assert (await desk.api.fails("admin", route, {"choice": "edit", "row": 1}))[0] == 409
    await apply(desk, (await standing(desk))["proposal"])
    assert sorted(write["set"]["name"] for write in desk.api.app.writes) == ["Apex", "Dart"]


async def test_a_change_to_the_file_by_a_message_revokes_the_approval(desk):
    first = (await reviewed(desk))["proposal"]
    await desk.say("add a total", operations({"op": "total_row"}))
    shown = await desk.api.ok("admin", f"GET /write/proposals/{first['id']}")
    assert (shown["approval_id"], shown["note"][:20]) == (None, "The file has changed")


async def test_a_stopped_import_is_not_resumed_once_its_file_has_changed(desk):
    first = (await reviewed(desk))["proposal"]
    desk.api.app.database.execute("DELETE FROM customers WHERE id = 3")
    assert (await apply(desk, first)).json()["proposal"]["state"] == "stopped"
    await desk.say("add a total", operations({"op": "total_row"}))
    refusal = await desk.api.fails("admin", f"POST /write/proposals/{first['id']}/renew")
    assert (refusal[0], "file has changed" in refusal[2]) == (409, True)
