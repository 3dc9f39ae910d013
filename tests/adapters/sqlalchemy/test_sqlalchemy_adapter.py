"""The SQLAlchemy adapter in a small shop, on FastAPI and Flask, with sync and async drivers."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.support.live_app import browser_page
from tests.support.orm_apps import ADAPTERS, ENDLESS, ask_and_change_a_note, chat_with, running

SITES = {
    "sqlite-async": ("sqlite", "aiosqlite", "fastapi"),
    "sqlite-flask": ("sqlite", "pysqlite", "flask"),
    "postgresql": ("postgresql", "psycopg", "fastapi"),
    "postgresql-async": ("postgresql", "asyncpg", "fastapi"),
    "mariadb": ("mariadb", "pymysql", "flask"),
}


@pytest.fixture(scope="module", params=SITES)
def site(request):
    return request.param


@pytest.fixture(scope="module")
def app(site, tmp_path_factory):
    engine, driver, web = SITES[site]
    script, folder = Path(__file__).with_name("serve.py"), tmp_path_factory.mktemp("sqlalchemy")
    with running(script, "sqlalchemy", engine, folder, DRIVER=driver, WEB=web) as app:
        yield app


@pytest.fixture
async def chat(app, tmp_path):
    async with chat_with(app, tmp_path) as chat:
        yield chat


async def test_each_user_reads_what_the_selects_give(app, chat):
    for user in ("staff", "ann", "bob", *app.facts["cases"]):
        assert await chat.ids(user) == app.facts[user]["ids"], user
    sizes = {user: len(app.facts[user]["ids"]["orders"]) for user in app.facts["cases"]}
    assert {user for user, size in sizes.items() if size in (0, 4)} == {"empty_list"}
    first = min(await chat.rows("ann", "orders", "name", "total", "fee", "extra_gift_wrap", "placed"))
    assert first[:4] == ["A-1", "19.99", "19.99", True]
    assert first[4].replace("T", " ").startswith("2026-02-01 00:30:00")


async def test_the_check_passes(chat):
    report = await chat.check("staff", "ann", "bob")
    assert report.faults == report.warnings == []


def test_the_catalogue_is_derived_and_holds_no_secret(app):
    tables = app.tables("staff")
    columns = {
        name: {column["name"]: column for column in table["columns"]} for name, table in tables.items()
    }
    assert list(columns["user"]) == ["id", "name", "store_id"]
    assert list(columns["places"]) == ["id", "name"]
    assert "tip" not in columns["orders"]
    assert [name for name, column in columns["orders"].items() if column.get("unique")] == ["id", "name"]
    assert columns["orders"]["total"]["precision"] == 9
    assert (columns["orders"]["store_id"]["fk"], columns["orders"]["total"]["note"]) == (
        "stores.id",
        "With tax",
    )
    assert tables["orders"]["record_scope"] == tables["stores"]["record_scope"] == []
    status = next(each for each in app.tables("bob")["orders"]["columns"] if each["name"] == "status")
    assert status["values"]["options"][0] == {"value": "OPEN", "label": "Offen"}
    assert app.tables("set")["orders"]["row_filter"]["params"] == ["A-1", "B-1", "B-2", "C", "D"]


def test_a_scope_that_is_no_sql_fails_loudly(app):
    for user in app.facts["broken"]:
        assert app.hook("catalogue", user).status_code == 500, user


def test_only_a_signed_in_user_gets_a_token_and_it_ends(app):
    assert httpx.post(f"{app.url}/fidara/token").status_code == 403
    token = httpx.post(f"{app.url}/fidara/token", headers={"Cookie": "user_id=2"}).json()["token"]
    assert app.hook("verify", token=token).json()["user_id"] == "2"
    for user in ("expired", "gone"):
        assert app.hook("verify", token=app.facts[user]["token"]).json()["error"]


def test_a_query_is_read_only_and_has_a_time_limit(app):
    for sql in (
        "DELETE FROM order_tags",
        "SELECT 1; COMMIT; DELETE FROM order_tags",
        "WITH x AS (SELECT 1) DELETE FROM order_tags RETURNING order_id",
        ENDLESS[app.engine],
    ):
        assert app.select(sql)["error"], sql
    assert app.select("SELECT COUNT(*) AS n FROM order_tags")["rows"] == [{"n": 5}]


def test_a_dry_run_leaves_nothing_though_the_app_commits(app):
    before = app.select("SELECT * FROM orders WHERE id = 1")["rows"]
    app.effects()
    assert app.write("ann", "update_order", "1", dry_run=True, note="x")["ok"]
    assert app.write("staff", "create_tag", dry_run=True, name="dry")["ok"]
    assert app.select("SELECT id FROM tags WHERE name = 'dry'")["rows"] == []
    assert (app.select("SELECT * FROM orders WHERE id = 1")["rows"], app.effects()) == (before, [])
    assert app.write("ann", "update_order", "1", note="x")["ok"]
    assert app.select("SELECT * FROM orders WHERE id = 1")["rows"] == [before[0] | {"note": "x"}]
    assert app.effects() == ["committed"]


def test_a_write_keeps_to_the_function_and_the_users_rows(app):
    refused = app.write("ann", "update_order", "1", total="1000.01")
    assert (refused["ok"], refused["error"], refused["field"]) == (False, "Ask a manager.", "total")
    for field, value in (
        ("store_id", 2),
        ("name", "Z"),
        ("status", "LOST"),
        ("total", "NaN"),
        ("note", None),
    ):
        assert app.write("ann", "update_order", "1", **{field: value})["field"] == field
    for user, target in (("ann", "3"), ("ann", "x"), ("ann", None), ("bob", "3")):
        assert app.write(user, "update_order", target, note="x")["ok"] is False


def test_a_repeated_key_writes_once(app):
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: app.write("staff", "create_tag", key="once", name="new"), range(3)))
    assert replies[0]["ok"] and replies == [replies[0]] * 3
    assert len(app.select("SELECT id FROM tags WHERE name = 'new'")["rows"]) == 1
    assert not app.write("staff", "create_tag", key="once", name="other")["ok"]


async def test_approved_writes_are_read_back(chat):
    values = {
        "placed": "2026-07-01 09:15",
        "due": "2026-07-02",
        "status": "Shipped",
        "total": "7.50",
        "fee": "1.25",
    }
    for user, change in (
        ("ann", {"action": "update_order", "target": "2", "set": values}),
        ("staff", {"action": "create_tag", "set": {"name": "green"}}),
    ):
        result = await chat.write(user, **change)
        assert (result["ok"], result["confirmed"]) == (True, "read_back"), change


@pytest.mark.parametrize("site", ["sqlite-async"], indirect=True)
async def test_a_question_and_a_write_in_the_apps_own_page(app, tmp_path):
    async with browser_page() as page:
        answer = await ask_and_change_a_note(app, tmp_path, page, "fastapi")
    assert "Number of orders: 2" in answer and "your store's orders" in answer
    assert app.select("SELECT note FROM orders WHERE id = 1")["rows"] == [{"note": "Ring twice"}]


@pytest.mark.parametrize("name", ["wire.py", "launcher.js"])
def test_the_two_packages_hold_the_same_copy(name):
    first, second = (ADAPTERS / each / f"fidara_{each}" / name for each in ("django", "sqlalchemy"))
    assert first.read_bytes() == second.read_bytes()


async def test_a_schedule_runs_for_a_user_who_is_not_signed_in(app, chat):
    assert app.hook("user", user_id="987654").json()["error"]
    answer = await chat.post("ann", "/chat", {"message": "how many orders"})
    schedule = await chat.post("ann", "/schedules", {"message_id": answer["message_id"], "cron": "0 8 * * 1"})
    run = await chat.post("ann", f"/schedules/{schedule['id']}/run", {})
    stored = await chat.fidara.stored(await chat.fidara.visit(app.facts["ann"]["token"]), run["message_id"])
    assert run["delivered"] and stored.answer.rows == answer["rows"] != []
