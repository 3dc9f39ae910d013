"""The Django adapter in a small shop, whose stores each have their own members."""

from base64 import urlsafe_b64decode
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import pytest

from tests.support.live_app import browser_page
from tests.support.orm_apps import ENDLESS, ask_and_change_a_note, chat_with, running

SITES = {
    "sqlite": ("sqlite", True),
    "postgresql": ("postgresql", True),
    "postgresql-naive": ("postgresql", False),
    "mariadb": ("mariadb", False),
}


@pytest.fixture(scope="module", params=SITES)
def site(request):
    return request.param


@pytest.fixture(scope="module")
def app(site, tmp_path_factory):
    engine, use_tz = SITES[site]
    script, folder = Path(__file__).with_name("serve.py"), tmp_path_factory.mktemp("django")
    with running(script, "django", engine, folder, USE_TZ=str(use_tz)) as app:
        yield app


@pytest.fixture
async def chat(app, tmp_path):
    async with chat_with(app, tmp_path) as chat:
        yield chat


async def test_each_user_reads_what_the_querysets_give(app, chat):
    for user in ("staff", "ann", "bob", *app.facts["cases"]):
        assert await chat.ids(user) == app.facts[user]["ids"], user
    sizes = {user: len(app.facts[user]["ids"]["shop_order"]) for user in app.facts["cases"]}
    assert {user for user, size in sizes.items() if size in (0, 4)} == {"none", "empty_list"}


async def test_the_check_passes(chat):
    report = await chat.check("staff", "ann", "bob")
    assert report.faults == report.warnings == []


async def test_values_read_as_the_app_shows_them(app, chat):
    assert await chat.rows("staff", "shop_payout", "fee") == [["19.99"]]
    assert "tip" not in [column["name"] for column in app.tables("staff")["shop_payout"]["columns"]]
    rows = await chat.rows("ann", "shop_order", "name", "total", "due", "extra_gift_wrap", "placed")
    first = min(rows)
    assert first[:4] == ["A-1", "19.99", "2026-01-31", True]
    assert first[4].replace("T", " ").startswith("2026-02-01 00:30:00")


def test_the_catalogue_is_derived_and_holds_no_secret(app):
    tables = app.tables("bob")
    columns = {
        name: {column["name"]: column for column in table["columns"]} for name, table in tables.items()
    }
    assert list(columns["auth_user"]) == ["id", "username"]
    assert list(columns["shop_store"]) == ["place_ptr_id"]
    assert list(columns["shop_place"]) == ["id", "name"]
    order = columns["shop_order"]
    assert order["store_id"]["fk"] == "shop_store.place_ptr_id"
    assert order["total"]["note"] == "With tax"
    assert [name for name in order if order[name].get("unique")] == ["id", "name"]
    assert [name for name in order if order[name].get("indexed")] == ["store_id"]
    assert order["total"]["precision"] == 9
    assert order["status"]["values"]["options"][1] == {"value": "s", "label": "Shipped"}
    assert app.tables("staff")["shop_order"]["record_scope"] == []
    assert app.tables("set")["shop_order"]["row_filter"]["params"] == ["A-1", "B-1", "B-2", "C", "D"]
    assert app.hook("catalogue", "bob").json()["actions"] == []


def test_wording_is_in_the_users_language(app):
    user = app.hook("verify", token=app.facts["german"]["token"]).json()
    assert (user["locale"], user["timezone"]) == ("de", "Europe/Berlin")
    tables = app.hook("catalogue", "ann", context=user["context"]).json()["tables"]
    assert "Benutzer" in [table["label"] for table in tables]


def test_a_scope_that_is_no_sql_fails_loudly(app):
    for user in ("wrong_model", "list", "grouped", "bytes"):
        assert app.hook("catalogue", user).status_code == 500


def test_a_token_ends(app):
    for user in ("expired", "leaver", "changer"):
        assert app.hook("verify", token=app.facts[user]["token"]).json()["error"]
    assert app.tables("leaver") == {}
    assert "<script" not in httpx.get(app.url).text
    assert httpx.post(f"{app.url}/fidara/token").status_code == 403


def test_signing_out_ends_the_tokens_of_that_session_alone(app):
    def token_of(browser):
        reply = browser.post("/fidara/token", headers={"X-CSRFToken": browser.cookies["csrftoken"]})
        return reply.json()["token"]

    def works(token):
        return "error" not in app.hook("verify", token=token).json()

    with httpx.Client(base_url=app.url) as laptop, httpx.Client(base_url=app.url) as phone:
        laptop.get("/as/ann")
        phone.get("/as/ann")
        tokens = [token_of(laptop), token_of(phone)]
        claims = tokens[0].partition(":")[0]
        assert laptop.cookies["sessionid"].encode() not in urlsafe_b64decode(claims + "==")
        laptop.get("/rotate")
        tokens.append(token_of(laptop))
        assert list(map(works, tokens)) == [True, True, True]
        laptop.get("/leave").raise_for_status()
        laptop.get("/as/ann")
        assert list(map(works, [*tokens, token_of(laptop)])) == [False, True, False, True]


def test_a_query_is_read_only_and_has_a_time_limit(app):
    for sql in (
        "DELETE FROM shop_payout",
        "SELECT 1; COMMIT; DELETE FROM shop_payout",
        "WITH x AS (SELECT 1) DELETE FROM shop_payout RETURNING id",
        ENDLESS[app.engine],
    ):
        assert app.select(sql)["error"], sql
    assert app.select("SELECT amount, ';%%' AS mark FROM shop_payout")["rows"] == [
        {"amount": 7, "mark": ";%"}
    ]


def test_a_dry_run_leaves_nothing_and_a_write_changes_only_its_fields(app):
    def state():
        return app.select("SELECT * FROM shop_order WHERE id = 1")["rows"], app.select(
            "SELECT * FROM shop_order_tags"
        )

    before = state()
    app.effects()
    assert app.write("ann", "update_order", "1", dry_run=True, note="x")["ok"]
    assert (state(), app.effects()) == (before, [])
    assert app.write("ann", "update_order", "1", note="x")["ok"]
    assert state() == ([before[0][0] | {"note": "x"}], before[1])
    assert app.effects() == ["mail", "committed"]


def test_a_write_keeps_to_the_form_and_the_users_rows(app):
    refused = app.write("ann", "update_order", "1", total="1000.01")
    assert (refused["ok"], refused["error"], refused["field"]) == (False, "Ask a manager.", "total")
    assert app.write("ann", "update_order", "1", store_id=3)["field"] == "store_id"
    assert app.write("ann", "update_order", "1", status="s")["field"] == "status"
    assert app.write("ann", "update_order", "1", total="1.234")["field"] == "total"
    for user, target in (("ann", "3"), ("ann", "x"), ("ann", None), ("bob", "3")):
        assert app.write(user, "update_order", target, note="x")["ok"] is False


def test_a_failure_after_the_commit_is_no_refusal(app):
    change = {"action": "update_order", "op": "update", "target": "2", "set": {"note": "fails later"}}
    assert app.hook("write", "ann", **change, dry_run=False, idempotency_key="late").status_code == 500
    assert app.write("ann", "update_order", "2", note="")["ok"]


def test_a_repeated_key_writes_once(app):
    with ThreadPoolExecutor(3) as pool:
        replies = list(pool.map(lambda _: app.write("staff", "create_tag", key="once", name="new"), range(3)))
    assert replies[0]["ok"] and replies == [replies[0]] * 3
    assert len(app.select("SELECT id FROM shop_tag WHERE name = 'new'")["rows"]) == 1
    assert not app.write("staff", "create_tag", key="once", name="other")["ok"]


async def test_approved_writes_are_read_back(chat):
    moment = {"placed": "2026-07-01 09:15", "due": "2026-07-02", "urgent": True, "total": "7.50"}
    for user, change in (
        ("ann", {"action": "update_order", "target": "2", "set": moment}),
        ("staff", {"action": "create_order", "set": {"name": "B-3", "store_id": 3}}),
        ("staff", {"action": "create_tag", "set": {"name": "green"}}),
    ):
        result = await chat.write(user, **change)
        assert (result["ok"], result["confirmed"]) == (True, "read_back"), change


@pytest.mark.parametrize("site", ["sqlite"], indirect=True)
async def test_a_question_and_a_write_in_the_apps_own_page(app, tmp_path):
    async with browser_page() as page:
        answer = await ask_and_change_a_note(app, tmp_path, page, "django")
    assert "2" in answer.split() and "your stores' orders" in answer
    assert app.select("SELECT note FROM shop_order WHERE id = 1")["rows"] == [{"note": "Ring twice"}]


async def test_a_schedule_runs_for_a_user_who_is_not_signed_in(app, chat):
    assert app.hook("user", user_id="987654").json()["error"]
    answer = await chat.post("ann", "/chat", {"message": "how many orders"})
    schedule = await chat.post("ann", "/schedules", {"message_id": answer["message_id"], "cron": "0 8 * * 1"})
    run = await chat.post("ann", f"/schedules/{schedule['id']}/run", {})
    stored = await chat.fidara.stored(await chat.fidara.visit(app.facts["ann"]["token"]), run["message_id"])
    assert run["delivered"] and stored.answer.rows == answer["rows"] != []
