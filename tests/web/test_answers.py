import csv
import io

import openpyxl

from fidara_web.sorting import sorted_positions
from tests.support.api import open_api


def by_first(answer):
    return {row[0]: row[-1] for row in answer["rows"]}


def more_orders(api, count):
    api.app.insert("orders", [(100 + n, 1, "2025-01-05", "open", n + 0.5, 1) for n in range(count)])


async def test_conversations_are_searched_renamed_and_deleted(api):
    first, second = await api.ask("west", "revenue by region"), await api.ask("west", "how many orders")
    path = f"/conversations/{first['conversation_id']}"

    async def found(query):
        return [each["id"] for each in (await api.ok("west", f"GET /conversations{query}"))["conversations"]]

    assert await found("") == [second["conversation_id"], first["conversation_id"]]
    await api.ok("west", f"PATCH {path}", {"title": " Board pack "})
    assert (await api.ok("west", f"GET {path}"))["title"] == "Board pack"
    assert await found("?q=BOARD") == await found("?q=region") == [first["conversation_id"]]
    await api.ok("west", f"DELETE {path}")
    assert (await api.fails("west", f"GET /messages/{first['message_id']}/rows"))[0] == 404


async def test_paging_sorting_and_exports_cover_every_row(api):
    more_orders(api, 2500)
    answer = await api.ask("west", "list orders")
    id, total = answer["message_id"], [column["name"] for column in answer["columns"]].index("total")
    assert answer["row_count"] == 2503
    last = await api.ok("west", f"GET /messages/{id}/rows?offset=2000&limit=1000")
    assert (len(last["rows"]), last["row_count"]) == (503, 2503)
    top = await api.ok("west", f"GET /messages/{id}/rows?sort=total&desc=true&offset=2&limit=3")
    assert [row[total] for row in top["rows"]] == ["3500.00", "2499.50", "2498.50"]
    for query in ("limit=1001", "offset=-1", "sort=purchase_cost"):
        assert (await api.fails("west", f"GET /messages/{id}/rows?{query}"))[0] == 422
    as_csv = await api.send("west", f"GET /export/{id}.csv")
    assert len(list(csv.reader(io.StringIO(as_csv.text)))) == 2504
    assert 'filename="list-orders.csv"' in as_csv.headers["Content-Disposition"]
    as_excel = await api.send("west", f"GET /export/{id}.xlsx")
    assert openpyxl.load_workbook(io.BytesIO(as_excel.content))["Answer"].max_row == 2504


def test_sorting_is_exact_and_leaves_blanks_last():
    ids = ["9007199254740993", None, 10, "9007199254740992", 9]
    assert sorted_positions(ids, "integer", descending=False) == [4, 2, 3, 0, 1]
    assert sorted_positions(ids, "integer", descending=True) == [0, 3, 2, 4, 1]
    assert sorted_positions(["Zoe", "émile", "Fay", "adam"], "string", descending=False) == [3, 1, 2, 0]


async def test_an_id_past_2_to_the_53_is_exact_from_the_database_to_the_workbook(api):
    api.app.insert("customers", [(9007199254740993, "Huge", "West", "desk-7731")])
    answer = await api.ask("west", "list customers")
    assert any("9007199254740993" in row for row in answer["rows"])
    file = await api.send("west", f"GET /export/{answer['message_id']}.xlsx")
    assert any(
        "9007199254740993" in row for row in openpyxl.load_workbook(io.BytesIO(file.content)).active.values
    )


async def test_a_cut_list_is_exported_as_incomplete():
    async with open_api(row_cap=2) as api:
        answer = await api.ask("west", "list orders")
        file = await api.send("west", f"GET /export/{answer['message_id']}.csv")
        assert "INCOMPLETE" in file.headers["Content-Disposition"]


async def test_drill_follows_the_order_on_screen_and_lift_takes_a_default_off(api):
    answer = await api.ask("admin", "revenue by region")
    path, figure = f"/messages/{answer['message_id']}", answer["columns"][-1]["name"]
    smallest = await api.ok("admin", f"POST {path}/drill", {"row": 0, "sort": figure})
    assert smallest["row_count"] == 1
    assert "250.25" in smallest["rows"][0]
    lifted = await api.ok("admin", f"POST {path}/lift", {"lift": answer["defaults"][0]["lift"]})
    assert (by_first(answer)["West"], by_first(lifted)["West"]) == ("18500.00", "19400.00")
    assert (await api.ok("admin", f"GET {path}/plan"))["plan"]["steps"][0]["from"] == "orders"


async def test_rows_are_withheld_once_access_changes_and_a_rerun_brings_new_ones(api):
    answer = await api.ask("west", "revenue by region")
    id = answer["message_id"]
    api.app.users["west"].tables = api.app.users["east"].tables
    paths = [f"/messages/{id}/{end}" for end in ("rows", "rows?sort=region", "plan", "follow-ups")]
    for path in paths + [f"/export/{id}.{ending}" for ending in ("csv", "xlsx", "docx")]:
        assert (await api.fails("west", f"GET {path}"))[:2] == (409, "access_changed"), path
    chat = await api.send("west", f"GET /conversations/{answer['conversation_id']}")
    assert chat.json()["messages"][0]["state"] == "withheld"
    assert "18500" not in chat.text.replace(",", "")
    assert by_first(await api.ok("west", f"POST /messages/{id}/rerun")) == {"East": "8200.50", None: "250.25"}


async def test_a_question_that_had_no_plan_is_asked_again(api):
    failed = await api.ask("admin", "takings")
    await api.ok("admin", "PUT /admin/metrics/takings", {"table": "orders", "sql": "SUM(total)"})
    again = await api.ok("admin", f"POST /messages/{failed['message_id']}/rerun")
    assert (failed["status"], again["rows"]) == ("unsure", [["26950.75"]])
    assert again["conversation_id"] == failed["conversation_id"]


async def test_a_favorite_outlives_its_conversation_and_reads_new_data(api):
    answer = await api.ask("west", "revenue")
    for title in ("First", "Second"):
        favorite = await api.ok(
            "west", "POST /favorites", {"message_id": answer["message_id"], "title": title}
        )
    assert [each["title"] for each in (await api.ok("west", "GET /favorites"))["favorites"]] == ["Second"]
    await api.ok("west", f"DELETE /conversations/{answer['conversation_id']}")
    more_orders(api, 1)
    assert (await api.ok("west", f"POST /favorites/{favorite['id']}/run"))["rows"] == [["18500.50"]]


async def shared(api, token, answer):
    return (await api.ok(token, "POST /shares", {"message_id": answer["message_id"]}))["token"]


async def test_a_share_runs_in_the_viewers_scope_until_it_is_revoked(api):
    link = await shared(api, "admin", await api.ask("admin", "revenue by region"))
    assert by_first(await api.ok("west", f"POST /shares/{link}/open")) == {"West": "18500.00"}
    await api.ok("admin", f"DELETE /shares/{link}")
    assert (await api.fails("west", f"POST /shares/{link}/open"))[0] == 404


async def test_a_share_shows_no_value_or_column_that_the_viewer_cannot_read(api):
    answer = await api.ask("east", "revenue by customer")
    row = next(n for n, row in enumerate(answer["rows"]) if "Harbor Supply" in row)
    drilled = await api.ok("east", f"POST /messages/{answer['message_id']}/drill", {"row": row})
    links = [
        await shared(api, "east", drilled),
        await shared(api, "admin", await api.ask("admin", "total purchase cost")),
    ]
    for link in links:
        opened = await api.ok("west", f"POST /shares/{link}/open")
        assert (opened["status"], opened["rows"]) == ("unavailable", [])
        assert (
            "Harbor" not in (await api.send("west", f"GET /conversations/{opened['conversation_id']}")).text
        )
    assert (await api.ok("admin", f"POST /shares/{links[0]}/open"))["row_count"] == 2


async def test_preferences_are_kept_applied_and_cleared(api):
    await api.ok("west", "PATCH /me/preferences", {"locale": "de-DE", "timezone": "Pacific/Kiritimati"})
    me = await api.ok("west", "PATCH /me/preferences", {"theme": "dark"})
    assert (me["locale"], me["is_admin"], me["model_set"]) == ("de-DE", False, False)
    api.app.insert("orders", [(50, 1, "2025-05-15", "open", 1234.5, 1)])
    today = await api.ask("west", "revenue today", timezone="America/Chicago")
    assert today["rows"] == [["1234.50"]]
    for bad in ({"timezone": "Mars/Olympus"}, {"locale": "de_DE!"}, {"theme": None}):
        assert (await api.fails("west", "PATCH /me/preferences", bad))[0] == 422
    me = await api.ok("west", "PATCH /me/preferences", {"locale": None})
    assert (me["locale"], me["preferences"]["theme"]) == ("en", "dark")
    assert (await api.ok("east", "GET /me"))["preferences"]["theme"] == "system"


async def test_suggested_questions_get_answers(api):
    answer = await api.ask("west", "revenue by region")
    for path in ("/suggestions", f"/messages/{answer['message_id']}/follow-ups"):
        questions = (await api.ok("west", f"GET {path}"))["questions"]
        assert {(await api.ask("west", question))["status"] for question in questions} == {"success"}
