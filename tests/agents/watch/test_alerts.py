"""Alerts fire on crossing, re-arm on recovery, and say when they could not be checked."""

from datetime import UTC, datetime

from fidara_agents_builtin.watch import alerts
from tests.support.watch import watching


def set_revenue(api, total):
    """The West's, of which its other orders make 8,500."""
    api.app.database.execute("UPDATE orders SET total = ? WHERE id = 1", [total - 8500])


async def test_an_alert_that_hovers_at_its_threshold_fires_once(store_url):
    async with watching(store_url) as api:
        alert = await api.schedule("west", "total revenue", when={"op": "lt", "value": 15000})
        fired = []
        for total in (
            18500,
            15000,
            14990,
            15010,
            14995,
            15005,
            14000,
            16000,
            14999,
            15001,
            15001,
            15001,
            14999,
        ):
            set_revenue(api, total)
            fired += [total] * await api.run("west", alert)
        assert fired == [14990, 14999, 14999]
        latest = (await api.inbox("west"))[0]
        assert latest["rows"] == [["14999.00"]] and "below $15,000" in latest["text"]


async def test_a_count_is_armed_again_at_its_threshold_and_no_rows_are_zero(store_url):
    async with watching(store_url) as api:
        many = await api.schedule("west", "how many orders", when={"op": "gt", "value": 3})
        for status, fires in (("open", True), ("open", False), ("cancelled", False), ("open", True)):
            api.app.database.execute("UPDATE orders SET status = ? WHERE id = 4", [status])
            assert await api.run("west", many) is fires
        assert await api.run(
            "west", await api.schedule("west", "revenue yesterday", when={"op": "lt", "value": 1})
        )


async def test_a_change_against_the_period_before(store_url):
    async with watching(store_url, now=datetime(2025, 2, 10, tzinfo=UTC)) as api:
        when = {"op": "lt", "value": -20, "of": "change"}
        alert = await api.schedule("admin", "revenue last month", "0 8 1 * *", when=when)
        assert not await api.run("admin", alert)  # December has no orders.
        for month in (3, 4, 5):  # -15%, -15% and -83%
            await api.go(f"2025-0{month}-01T08:00Z")
        assert await api.history("admin", alert) == ["delivered", "quiet", "quiet", "failed"]
        assert (await api.inbox("admin"))[0]["rows"][0][:2] == ["1250.25", "7200.50"]
        request = {"message_id": (await api.ask("admin", "total revenue"))["message_id"], "cron": "0 8 * * *"}
        assert (
            "must name a period" in (await api.fails("admin", "POST /schedules", request | {"when": when}))[2]
        )


async def test_new_rows_are_those_in_scope_that_were_not_there(store_url):
    async with watching(store_url) as api:
        alert = await api.schedule("west", "list orders", when="new_rows")
        groups = await api.schedule("west", "revenue by customer", when="new_rows")
        set_revenue(api, 9000)
        api.app.insert("orders", [(8, 3, "2025-05-14", "open", 5, 1)])
        assert not await api.run("west", alert)
        api.app.insert("orders", [(9, 1, "2025-05-14", "open", 77, 1)])
        assert [await api.run("west", each) for each in (alert, alert, groups)] == [True, False, False]
        [news] = await api.inbox("west")
        assert news["row_count"] == 1 and "77.00" in news["rows"][0]


async def test_it_says_once_that_it_could_not_be_checked(store_url):
    async with watching(store_url) as api:
        alert = await api.schedule("west", "total revenue", "*/15 * * * *", when={"op": "gt", "value": 1})
        api.app.database.execute("ALTER TABLE orders RENAME TO away")
        for _ in range(9):
            await api.go(minutes=5)
        [told] = await api.inbox("west")
        assert "could not be checked" in told["text"]
        assert (await api.history("west", alert)).count("failed") > 1
        api.app.database.execute("ALTER TABLE away RENAME TO orders")
        assert await api.run("west", alert)


async def test_a_threshold_needs_one_figure(store_url):
    async with watching(store_url) as api:
        answer = await api.ask("admin", "revenue by region")
        request = {"message_id": answer["message_id"], "cron": "0 8 * * *", "when": {"op": "lt", "value": 5}}
        assert "single figure" in (await api.fails("admin", "POST /schedules", request))[2]


async def test_a_table_that_is_too_long_is_watched_at_its_latest_end(tmp_path, monkeypatch):
    monkeypatch.setattr(alerts, "MOST_ROWS", 3)
    async with watching(f"sqlite:///{tmp_path}/s") as api:
        said = await api.ask("admin", "notify me when a new order comes in")
        assert (said["row_count"], said["card"]["when"]) == (1, "new_rows") and "30 days" in said["reading"]
