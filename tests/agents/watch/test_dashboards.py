"""Dashboards through the API, on both stores."""

import asyncio
import io
import json
import re
from datetime import timedelta

import openpyxl
import pytest

from fidara_core.store import tables
from fidara_core.store.retention import expire
from fidara_core.testing import AppUser
from fidara_core.user import User
from fidara_web.queries.erasure import erase
from tests.support.stores import contents
from tests.support.watch import mailbox, mailed_app, watching

LAST_MONTH = {"unit": "month", "offset": -1}


async def pinned(api, token, *questions, title="Sales"):
    ids = [(await api.ask(token, question))["message_id"] for question in questions]
    return await api.ok(token, "POST /dashboards", {"title": title, "message_ids": ids})


async def tiles(api, token, id, controls=None):
    layout = await api.ok(token, f"GET /dashboards/{id}")
    body = {"controls": controls}
    return [
        await api.ok(token, f"POST /dashboards/{id}/tiles/{each['id']}/open", body)
        for each in layout["tiles"]
    ]


async def link_to(api, token, dashboard):
    return (await api.ok(token, "POST /shares", {"dashboard_id": dashboard["id"]}))["token"]


def rows(answer):
    return [part["rows"] for part in answer["parts"]]


async def test_pinned_answers_open_afresh_as_parts_that_can_be_drilled(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "west", "total revenue", "revenue by status")
        answer = await api.ok("west", f"POST /dashboards/{made['id']}/open")
        assert rows(answer) == [[["18500.00"]], [["shipped", "13500.00"], ["open", "5000.00"]]]
        assert answer["model_calls"] == 0 and all(part["access_notes"] for part in answer["parts"])
        records = await api.ok("west", f"POST /messages/{answer['message_id']}/drill", {"part": 1, "row": 0})
        assert records["row_count"] == 2
        single = await pinned(api, "west", "total revenue")
        assert rows(await api.ok("west", f"POST /dashboards/{single['id']}/open")) == [[["18500.00"]]]
        for token in ("east", "admin", "outsider"):
            for route in ("GET /dashboards/{}", "POST /dashboards/{}/open", "DELETE /dashboards/{}"):
                assert (await api.fails(token, route.format(made["id"])))[0] == 404
            assert (await api.fails(token, "POST /shares", {"dashboard_id": made["id"]}))[0] == 404
            assert (await api.fails(token, "POST /dashboards", {"message_ids": [answer["message_id"]]}))[
                0
            ] == 404


async def test_tiles_are_moved_resized_renamed_and_removed_and_changes_at_once_all_hold(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "west", "total revenue", "revenue by status", "number of orders")
        first, second, third = (f"/dashboards/{made['id']}/tiles/{each['id']}" for each in made["tiles"])
        await asyncio.gather(
            api.ok("west", f"PATCH {first}", {"title": "<b>Takings</b>"}),
            api.ok("west", f"PATCH {first}", {"width": 12, "height": 3}),
            api.ok("west", f"PATCH {second}", {"position": 0, "view": "pie"}),
            api.ok("west", f"DELETE {third}"),
        )
        chart, figure = await tiles(api, "west", made["id"])
        assert (chart["parts"][0]["component"]["charts"][0], figure["title"]) == ("pie", "<b>Takings</b>")
        layout = await api.ok("west", f"GET /dashboards/{made['id']}")
        assert [(each["width"], each["height"]) for each in layout["tiles"]] == [(6, 5), (12, 3)]
        assert (await api.fails("west", f"PATCH {third}", {"width": 4}))[0] == 404
        assert (await api.fails("west", f"PATCH {first}", {"width": 13}))[0] == 422
        again = {"message_id": (await api.ask("west", "total revenue"))["message_id"]}
        assert len((await api.ok("west", f"POST /dashboards/{made['id']}/tiles", again))["tiles"]) == 2
        assert (await api.fails("west", "POST /dashboards", {"message_ids": [again["message_id"]] * 25}))[
            0
        ] == 422


async def test_the_period_and_filters_apply_where_they_fit_and_a_tile_says_where_not(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "admin", "revenue in February", "list the customers")
        filters = [
            {"ref": "customers.region", "values": ["East"]},
            {"ref": "orders.status", "values": ["open"]},
        ]
        revenue, customers = await tiles(api, "admin", made["id"], {"period": LAST_MONTH, "filters": filters})
        assert (rows(revenue), revenue["unfit"]) == ([[["1000.00"]]], [])
        assert "February" not in revenue["title"] + revenue["parts"][0]["reading"]
        assert customers["parts"][0]["row_count"] == 1
        assert customers["unfit"] == [
            "The dashboard's period does not apply to this tile.",
            "The filter “Status” does not apply to this tile.",
        ]
        assert rows((await tiles(api, "admin", made["id"], {"period": {}}))[0]) == [[["26950.75"]]]
        assert rows((await tiles(api, "admin", made["id"]))[0]) == [[["8500.00"]]]
        # A value with no orders gives no figure, which is not a lack of access.
        [none, _] = await tiles(api, "admin", made["id"], {"filters": filters[:1]})
        assert (none["status"], rows(none)) == ("success", [[[None]]])
        for bad in ({"period": {"start": "2025-02-30"}}, {"filters": [{"ref": "orders.nothing"}]}):
            assert (await api.fails("admin", f"PATCH /dashboards/{made['id']}", {"controls": bad}))[0] == 422


async def test_a_link_runs_in_the_viewers_scope_and_tells_nothing_of_the_authors_rows(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "west", "total revenue", "revenue for Pioneer Foods")
        ranking = await api.ask("west", "revenue by customer")
        records = await api.ok("west", f"POST /messages/{ranking['message_id']}/drill", {"row": 0})
        at = f"/dashboards/{made['id']}"
        drilled = (await api.ok("west", f"POST {at}/tiles", {"message_id": records["message_id"]}))["tiles"][
            2
        ]
        await api.ok("west", f"PATCH {at}/tiles/{drilled['id']}", {"title": "Pioneer Machine's orders"})
        names = ["Pioneer Machine", "Pioneer Foods"]
        await api.ok(
            "west", f"PATCH {at}", {"controls": {"filters": [{"ref": "customers.name", "values": names}]}}
        )
        token = await link_to(api, "west", made)

        answer = await api.ok("east", f"POST /shares/{token}/open")
        assert rows(answer) == [[["8450.75"]]] and "2 tiles are not available to you." in answer["text"]
        book = await api.send("east", f"POST /dashboards/{token}/export", {"format": "xlsx"})
        seen = [
            answer,
            await api.ok("east", f"POST /dashboards/{token}/visit"),
            await api.ok("east", "GET /dashboards"),
            await api.ok("east", f"GET /dashboards/{token}"),
            await api.ok("east", f"GET /dashboards/{token}/values?ref=customers.name"),
            await tiles(api, "east", token),
            await api.fails("east", f"POST /dashboards/{token}/tiles/{drilled['id']}/chat"),
            await api.ok("east", f"GET /conversations/{answer['conversation_id']}"),
            [list(sheet.values) for sheet in openpyxl.load_workbook(io.BytesIO(book.content))],
        ]
        for secret in ("Pioneer", "18500", "desk-7731", made["id"]):
            assert secret not in json.dumps(seen, default=str)
        assert (await api.fails("east", f"PATCH /dashboards/{token}", {"title": "Mine"}))[0] == 403
        assert (await api.fails("outsider", f"GET /dashboards/{token}"))[0] == 404

        whole = await tiles(api, "admin", token)
        assert (rows(whole[0]), whole[2]["title"]) == ([[["18500.00"]]], "Pioneer Machine's orders")

        await api.ok("west", f"PATCH {at}", {"title": "Renamed"})
        assert await link_to(api, "west", made) == token
        await api.ok("west", f"DELETE /shares/{token}")
        assert (await api.fails("east", f"GET /dashboards/{token}"))[0] == 404
        assert (await api.ok("east", "GET /dashboards"))["dashboards"] == []


async def test_a_link_to_one_run_shows_no_value_of_its_makers_and_is_no_key_to_the_dashboard(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "admin", "total revenue")
        at = f"/dashboards/{made['id']}"
        await api.ok("admin", f"POST /admin{at}/publish", {"roles": ["rep"], "confirm": True})
        controls = {"filters": [{"ref": "customers.name", "values": ["Pioneer Machine"]}]}
        run = await api.ok("west", f"POST {at}/open", {"controls": controls})
        assert "Pioneer Machine" in run["parts"][0]["reading"]
        token = (await api.ok("west", "POST /shares", {"message_id": run["message_id"]}))["token"]
        seen = await api.ok("east", f"POST /shares/{token}/open")
        assert seen["status"] == "unavailable" and "Pioneer" not in json.dumps(seen)
        await api.ok("admin", f"POST /admin{at}/publish", {"roles": []})
        assert (await api.fails("west", f"GET /dashboards/{token}"))[0] == 404


async def test_an_admin_publishes_to_a_role_whose_users_start_there(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "admin", "total revenue", "total purchase cost")
        publish = f"POST /admin/dashboards/{made['id']}/publish"
        assert (await api.fails("west", publish, {"roles": ["rep"]}))[0] == 403
        await api.ok("admin", publish, {"roles": ["buyer"], "confirm": True})
        assert await api.ok("west", "GET /dashboards") == {"dashboards": [], "start": None}
        assert await api.ok("admin", "GET /admin/dashboards/roles") == {"roles": ["admin", "rep"]}
        assert (await api.fails("west", "GET /admin/dashboards/roles"))[0] == 403
        await api.ok("admin", publish, {"roles": ["rep"]})
        starts = [
            (await api.ok(token, "GET /dashboards"))["start"] for token in ("west", "admin", "outsider")
        ]
        assert starts == [made["id"], None, None]
        revenue, cost = await tiles(api, "west", made["id"])
        assert rows(revenue) == [[["18500.00"]]] and "cost" not in json.dumps(cost).lower()
        assert (await api.fails("west", f"DELETE /dashboards/{made['id']}"))[0] == 403
        await api.ok("admin", publish, {"roles": []})
        assert (await api.fails("west", f"GET /dashboards/{made['id']}"))[0] == 404
        assert (await api.ok("admin", f"GET /dashboards/{made['id']}"))["origin"] == "own"


async def test_a_role_that_has_not_been_met_is_asked_about_once(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "admin", "total revenue")
        publish = f"POST /admin/dashboards/{made['id']}/publish"
        await api.ok("west", "GET /dashboards")
        for role, hint in (("Rep", " Did you mean “rep”?"), ("reps", " Did you mean “rep”?"), ("buyer", "")):
            status, _, message = await api.fails("admin", publish, {"roles": ["admin", role]})
            assert (status, message) == (409, f"Nobody with the role “{role}” has opened the chat yet.{hint}")
        assert (await api.ok("admin", f"GET /dashboards/{made['id']}"))["origin"] == "own"
        await api.ok("admin", publish, {"roles": ["buyer"], "confirm": True})
        assert (await api.ok("admin", publish, {"roles": ["buyer", "rep"]}))["roles"] == ["buyer", "rep"]


async def test_taking_a_dashboard_back_ends_the_links_that_any_admin_made(store_url):
    async with watching(store_url) as api:
        api.app.users["second"] = AppUser(User("9", "admin", "Second Admin"))
        made, other = [await pinned(api, "admin", "total revenue", title=title) for title in ("One", "Two")]
        publish = f"POST /admin/dashboards/{made['id']}/publish"
        await api.ok("admin", publish, {"roles": ["buyer"], "confirm": True})
        token, kept = await link_to(api, "admin", made), await link_to(api, "admin", other)
        await api.ok("second", publish, {"roles": []})
        for route in (f"GET /dashboards/{token}", f"POST /shares/{token}/open"):
            assert (await api.fails("west", route))[0] == 404
        assert [each["token"] for each in (await api.ok("admin", "GET /shares"))["shares"]] == [kept]
        anew = await link_to(api, "second", made)
        await api.ok("second", publish, {"roles": []})
        assert rows((await tiles(api, "west", anew))[0]) == [[["18500.00"]]]


async def test_a_tile_that_fails_costs_only_itself(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "admin", "total revenue", "number of customers")
        api.app.database.execute("ALTER TABLE orders RENAME TO gone")
        answer = await api.ok("admin", f"POST /dashboards/{made['id']}/open")
        assert (answer["status"], rows(answer)) == ("success", [[[4]]]) and "is missing." in answer["text"]
        assert [each["status"] for each in await tiles(api, "admin", made["id"])] == ["error", "success"]


async def test_exports_have_each_tile_under_its_title_with_its_notes(store_url):
    async with watching(store_url) as api:
        made = await pinned(api, "west", "revenue by month", "list the customers", title="Q2 <sales>")
        at, controls = f"/dashboards/{made['id']}", {"period": {"unit": "quarter", "offset": -1}}
        await api.ok(
            "west", f"PATCH {at}/tiles/{made['tiles'][0]['id']}", {"title": "=Takings: [a/b] " + "🙂" * 30}
        )
        file = await api.send("west", f"POST {at}/export", {"format": "xlsx", "controls": controls})
        book = openpyxl.load_workbook(io.BytesIO(file.content))
        assert book.sheetnames[0].startswith("1 =Takings a b") and book.sheetnames[-2] == "2 Customers"
        assert [row[1] for row in list(book.worksheets[0].values)[1:4]] == [10000, 8500, 0]
        assert "period does not apply" in str(list(book["2 Customers"].values))
        pytest.importorskip("weasyprint")
        file = await api.send("west", f"POST {at}/export", {"format": "pdf"})
        assert file.content.startswith(b"%PDF-") and "q2-sales.pdf" in file.headers["Content-Disposition"]


async def test_a_scheduled_dashboard_is_sent_as_it_is_then_until_it_is_deleted(store_url):
    async with mailbox() as box, watching(store_url, **box.settings) as api:
        made = await pinned(api, "west", "total revenue", "number of customers")
        token, at = await link_to(api, "west", made), f"/dashboards/{made['id']}"
        for user, id in (("west", made["id"]), ("east", token)):
            await api.ok(
                user, "POST /schedules", {"dashboard_id": id, "cron": "0 8 * * *", "timezone": "UTC"}
            )
        await api.ok("west", f"PATCH {at}", {"controls": {"period": {"unit": "quarter", "offset": -1}}})
        await api.ok("west", f"PATCH {at}/tiles/{made['tiles'][0]['id']}", {"title": "Takings"})
        await api.go(days=1)
        await api.go(seconds=1)
        assert [rows((await api.inbox(user))[0])[0] for user in ("west", "east")] == [
            [["18500.00"]],
            [["7200.50"]],
        ]
        [mail] = [
            each.get_body(("plain",)).get_content()
            for each in box.mails
            if each.recipients == ["east@shop.test"]
        ]
        assert "7,200.50" in mail and "Takings" in mail and "18,500" not in mail and "does not apply" in mail
        await api.ok("west", f"DELETE {at}")
        assert (await api.fails("east", f"POST /shares/{token}/open"))[0] == 404
        await api.go(days=1)
        for user in ("west", "east"):
            assert (
                "has been deleted" in (await api.inbox(user))[0]["text"] and await api.next_run(user) is None
            )


async def test_a_dashboards_mail_has_a_heading_and_a_figure_or_a_chart_for_each_tile(tmp_path):
    async with mailbox() as box, watching(f"sqlite:///{tmp_path}/store", **box.settings) as api:
        made = await pinned(
            api, "west", "revenue in February compared to the previous period", "revenue by status"
        )
        await api.ok(
            "west", f"PATCH /dashboards/{made['id']}/tiles/{made['tiles'][0]['id']}", {"title": "<i>Feb"}
        )
        await api.ok("west", "POST /schedules", {"dashboard_id": made["id"], "cron": "0 8 * * *"})
        await api.go(days=1)
        await api.go(seconds=1)
    [mail] = box.mails
    html = mail.get_body(("html",)).get_content()
    assert re.findall("<h2[^>]*>([^<]*)", html) == ["&lt;i&gt;Feb", "Sum of total by status"]
    assert re.findall("font-size:28px[^>]*>([^<]*)", html) == ["$8,500.00"]
    assert "Previous: $10,000.00" in html and html.count("<img") == 1


async def test_a_reader_who_has_lost_a_table_gets_the_rest_and_with_none_left_is_told(store_url):
    app = mailed_app()
    async with watching(store_url, app) as api:
        made = await pinned(api, "west", "total revenue", "number of customers")
        request = {"dashboard_id": made["id"], "cron": "0 8 * * *", "timezone": "UTC"}
        await api.ok("west", "POST /schedules", request)
        app.users["west"].tables["orders"] = None
        await api.go(days=1)
        [answer] = await api.inbox("west")
        assert rows(answer) == [[[2]]] and "“total revenue” is missing." in answer["text"]
        app.users["west"].tables["customers"] = None
        await api.go(days=1)
        assert (await api.inbox("west"))[0]["status"] == "error" and await api.next_run("west") is None


async def test_retention_leaves_dashboards_and_erasure_leaves_only_what_was_published(store_url):
    async with watching(store_url) as api:
        own = await pinned(api, "admin", "revenue for Harbor Supply", title="Private plans")
        published = await pinned(api, "admin", "total revenue")
        await api.ok("admin", f"POST /admin/dashboards/{published['id']}/publish", {"roles": ["*"]})
        token = await link_to(api, "admin", own)
        await api.ok("east", f"POST /dashboards/{token}/visit")
        await api.ok("admin", f"POST /dashboards/{own['id']}/open")
        await expire(api.fidara.store, tables.now() + timedelta(days=1))
        assert "8200.50" not in str(await contents(api.fidara.store))
        assert rows((await tiles(api, "admin", own["id"]))[0]) == [[["8200.50"]]]
        await erase(api.fidara.store, "", "1")
        assert [each["id"] for each in (await api.ok("east", "GET /dashboards"))["dashboards"]] == [
            published["id"]
        ]
        left = str(await contents(api.fidara.store))
        assert "Private plans" not in left and "Harbor" not in left


async def test_a_tiles_title_keeps_its_named_filter(store_url):
    async with watching(store_url) as api:
        await api.ok("admin", "PUT /admin/filters/orders.chunky", {"sql": "total > 5000"})
        made = await pinned(
            api, "west", "number of chunky orders", "number of non-chunky orders", "total revenue"
        )
        titles = [each["title"] for each in await tiles(api, "west", made["id"])]
        assert titles == ["Number of orders · Chunky", "Number of orders · Not chunky", "Sum of total"]
