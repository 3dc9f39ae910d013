"""Schedules by the clock, on both stores."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import pytest

from fidara_core import Forbidden, Recipe
from fidara_core.store import tables, timers
from fidara_core.store.retention import expire
from fidara_core.turn.handles.timers import TimersHandle
from fidara_web.queries import favorites
from fidara_web.queries.erasure import erase
from tests.support.stores import contents, count
from tests.support.watch import mailbox, mailed_app, watching


async def test_each_due_run_is_in_its_readers_scope_with_that_days_period(store_url):
    async with watching(store_url, now=datetime(2025, 3, 30, tzinfo=UTC)) as api:
        for token in ("admin", "east"):
            await api.schedule(token, "revenue last month", "0 8 1 * *")
        await api.go("2025-04-01T07:59:59Z")
        assert await api.inbox("admin") == []
        for moment in ("2025-04-01T08:00Z", "2025-04-01T08:01Z", "2025-05-01T08:00Z"):
            await api.go(moment)
        assert [each["rows"] for each in await api.inbox("admin")] == [[["1250.25"]], [["7200.50"]]]
        april, _ = await api.inbox("east")
        assert april["access_notes"] and april["replayable"] and april["model_calls"] == 0
        assert await api.inbox("west") == await api.inbox("outsider") == []


async def test_a_restart_just_before_the_hour_and_a_day_of_downtime(store_url):
    async with watching(store_url, now=datetime(2025, 5, 14, 7, 30, tzinfo=UTC)) as api:
        await api.schedule("west", "total revenue", "0 * * * *")
    for start, delivered, following in (
        ("2025-05-14T07:59:59Z", 0, "2025-05-14T08:00:00Z"),
        ("2025-05-14T08:00:02Z", 1, "2025-05-14T09:00:00Z"),
        ("2025-05-15T08:20:00Z", 2, "2025-05-15T09:00:00Z"),
    ):
        async with watching(store_url, now=datetime.fromisoformat(start)) as api:
            await api.go(seconds=0)
            assert (len(await api.inbox("west")), await api.next_run("west")) == (delivered, following)


@pytest.mark.parametrize(
    ("cron", "zone", "start", "runs"),
    [
        ("30 2 * * *", "America/New_York", "2025-03-08T08:00Z", ["03-09T07:00", "03-10T06:30"]),
        ("30 1 * * *", "America/New_York", "2025-11-01T08:00Z", ["11-02T05:30", "11-03T06:30"]),
        ("0 8 * * 1", "Asia/Kolkata", "2025-05-14T08:00Z", ["05-19T02:30", "05-26T02:30"]),
    ],
)
async def test_clock_changes_and_half_hour_zones(store_url, cron, zone, start, runs):
    async with watching(store_url, now=datetime.fromisoformat(start)) as api:
        schedule = await api.schedule("west", "total revenue", cron, timezone=zone)
        first, second = (f"2025-{run}:00Z" for run in runs)
        assert await api.next_run("west") == first
        await api.go(first)
        await api.go(minutes=40)  # In autumn, this is before the second 01:30.
        await api.ok("west", f"PATCH /schedules/{schedule}", {"paused": True})
        await api.ok("west", f"PATCH /schedules/{schedule}", {"paused": False})
        await api.go(minutes=40)
        assert (len(await api.inbox("west")), await api.next_run("west")) == (1, second)


async def test_periods_are_in_the_schedules_zone(store_url):
    async with watching(store_url, now=datetime(2025, 3, 30, tzinfo=UTC)) as api:
        await api.schedule("admin", "revenue last month", "0 1 1 * *", timezone="Asia/Kolkata")
        await api.go("2025-03-31T19:30Z")
        assert (await api.inbox("admin"))[0]["rows"] == [["7200.50"]]


async def test_a_removed_user_gets_nothing_and_a_lost_table_is_told_once(store_url):
    async with mailbox() as box, watching(store_url, **box.settings) as api:
        west, east = [await api.schedule(token, "total revenue") for token in ("west", "east")]
        removed, api.app.users["east"].tables["orders"] = api.app.users.pop("west"), None
        api.app.queries.clear()
        await api.go(days=1)
        await api.go(days=1)
        assert api.app.queries == []
        api.app.users["west"] = removed
        assert (await api.inbox("west"), await api.history("west", west)) == ([], ["refused"])
        [told] = await api.inbox("east")
        assert (told["rows"], await api.history("east", east)) == ([], ["mailed", "failed"])
        assert "paused" in told["text"]
        assert await api.next_run("west") is await api.next_run("east") is None
        assert [(mail.recipients, mail["Subject"]) for mail in box.mails] == [
            (["east@shop.test"], "Could not be run: Total revenue")
        ]


async def test_a_narrower_scope_applies_at_the_next_run_and_withholds_the_last(store_url):
    async with watching(store_url) as api:
        await api.schedule("admin", "total revenue")
        await api.go(days=1)
        api.app.users["admin"].tables = api.app.users["west"].tables
        await api.go(days=1)
        new, old = await api.inbox("admin")
        assert (new["rows"], old["rows"], old["withheld"]) == ([["18500.00"]], [], True)


async def test_an_app_that_is_down_is_tried_again_and_then_reported(store_url):
    async with watching(store_url) as api:
        schedule = await api.schedule("west", "total revenue")
        api.app.down = True
        await api.go("2025-05-15T08:00Z")
        api.app.down = False
        await api.go(minutes=1)
        api.app.down = True
        for moment in ("08:00", "08:01", "08:06", "08:21"):
            await api.go(f"2025-05-16T{moment}Z")
        api.app.down = False
        assert await api.history("west", schedule) == ["failed", "delivered"]
        assert "could not be reached" in (await api.inbox("west"))[0]["text"]
        assert await api.next_run("west") == "2025-05-17T08:00:00Z"


async def test_pause_run_now_unread_and_delete(store_url):
    async with watching(store_url) as api:
        schedule = await api.schedule("west", "total revenue")
        for route in (
            f"POST /schedules/{schedule}/run",
            f"GET /schedules/{schedule}/runs",
            f"DELETE /schedules/{schedule}",
        ):
            assert (await api.fails("east", route))[0] == 404
        assert await api.run("west", schedule) and await api.next_run("west") == "2025-05-15T08:00:00Z"
        await api.ok("west", f"PATCH /schedules/{schedule}", {"paused": True})
        await api.go(days=3)
        assert await api.run("west", schedule) and await api.next_run("west") is None
        await api.ok("west", f"DELETE /schedules/{schedule}")
        newest, _ = (await api.ok("west", "GET /inbox"))["items"]
        read = await api.ok("west", "POST /inbox/read", {"message_ids": [newest["message_id"]]})
        assert (read["unread"], [item["unread"] for item in read["items"]]) == (1, [False, True])
        # A run joins the list of chats only once the user writes in it.
        assert len((await api.ok("west", "GET /conversations"))["conversations"]) == 1
        await api.ask("west", "how many orders", conversation_id=newest["conversation_id"])
        assert len((await api.ok("west", "GET /conversations"))["conversations"]) == 2


async def test_limits_and_bad_requests(store_url):
    async with watching(store_url, schedules_per_user=2) as api:
        request = {
            "message_id": (await api.ask("west", "revenue by region"))["message_id"],
            "cron": "0 8 * * 1",
        }
        for change in (
            *(
                {"cron": cron}
                for cron in ("* * * * *", "0,55 0,23 * * *", "0 8 30 2 *", "0 0 8 * * *", "weekly", "")
            ),
            *({"timezone": zone} for zone in ("Mars/Base", "../x", "Europe")),
            {"dashboard_id": "both"},
            {"when": {"op": "lt", "value": "NaN"}},
            {"to": "someone@else.test"},
        ):
            assert (await api.fails("west", "POST /schedules", request | change))[0] == 422, change
        assert (await api.fails("east", "POST /schedules", request))[0] == 404
        preview = await api.ok("west", "POST /schedules/preview", request)
        assert [run[:10] for run in preview["next_runs"]] == ["2025-05-19", "2025-05-26", "2025-06-02"]
        assert await count(api.fidara.store, tables.timers) == 0
        twice = await asyncio.gather(*(api.ok("west", "POST /schedules", request) for _ in range(2)))
        assert twice[0] == twice[1]
        await asyncio.gather(
            *(api.send("west", "POST /schedules", request | {"cron": f"0 {n} * * *"}) for n in range(5))
        )
        assert await count(api.fidara.store, tables.timers) == 2


async def test_an_app_with_no_user_webhook_has_no_schedules(store_url):
    app = mailed_app()
    app.users["west"].catalogue["schedules"] = False
    async with watching(store_url, app) as api:
        answer = await api.ask("west", "total revenue")
        said = await api.ask("west", "email me this every Monday", conversation_id=answer["conversation_id"])
        refused = await api.fails(
            "west", "POST /schedules", {"message_id": answer["message_id"], "cron": "0 8 * * *"}
        )
        assert said["text"] == refused[2] == "Schedules and alerts are not available in this app."


async def test_deleting_a_metric_counts_everyones_schedules_alerts_and_favorites(store_url):
    async with watching(store_url) as api:
        await api.ok("admin", "PUT /admin/metrics/takings", {"table": "orders", "sql": "SUM(total)"})
        for token, question in (("west", "takings"), ("east", "takings"), ("west", "total revenue")):
            await api.schedule(token, question)
            await api.ok(
                token, "POST /favorites", {"message_id": (await api.ask(token, question))["message_id"]}
            )
        await api.schedule("east", "takings", when={"op": "lt", "value": 5})
        await api.ok("admin", "PUT /admin/predictions/outlook", {"metric": "takings"})
        forecast = {
            "question": "outlook",
            "call": {"tool": "run_prediction", "arguments": {"name": "outlook"}},
        }
        user = api.app.users["west"].user
        await favorites.add(api.fidara.store, user, "kept", None, Recipe.model_validate(forecast))
        stranger = replace(user, tenant="another")
        await favorites.add(api.fidara.store, stranger, "apart", None, Recipe.model_validate(forecast))

        status, _, message = await api.fails("admin", "DELETE /admin/metrics/takings")
        assert status == 409
        assert message.startswith("It stops 2 schedules, 1 alert and 3 favorites from working.")
        await api.ok("admin", "DELETE /admin/metrics/takings?confirm=true")
        assert len((await api.ok("east", "GET /schedules"))["schedules"]) == 2
        with pytest.raises(Forbidden):
            await TimersHandle(await api.fidara.visit("west"), "watch").of_everyone()


async def test_old_runs_retention_and_erasure(store_url, monkeypatch):
    monkeypatch.setattr(timers, "RUNS_KEPT", 2)
    async with watching(store_url) as api:
        store = api.fidara.store
        await api.schedule("west", "total revenue")
        for _ in range(4):
            await api.go(days=1)
        assert (len(await api.inbox("west")), await count(store, tables.conversations)) == (2, 3)
        await expire(store, tables.now() + timedelta(days=1))
        assert await count(store, tables.timer_runs) == await count(store, tables.messages) == 0
        await api.go(days=1)  # The schedule outlives the chat that it was set in.
        assert len(await api.inbox("west")) == 1
        await erase(store, "", "2")
        await api.go(days=1)
        assert not any((await contents(store)).values())
