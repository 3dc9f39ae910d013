"""The check passes sound adapters, and names the one fault in each broken one."""

import asyncio
import itertools
import os
import sys
from contextlib import closing
from datetime import date

import pytest
from aiohttp import web

from fidara_sandbox import arcwell
from fidara_sandbox.access import load_access
from tests.support import arcwell as sandbox
from tests.support.adapter import ACTIONS, SAMPLES, SECRET, Adapter
from tests.support.databases import ENGINES, SQLite


@pytest.fixture
def adapter():
    with closing(SQLite(SAMPLES)) as database:
        yield Adapter(database, "sqlite")


@pytest.mark.parametrize("engine", ENGINES)
async def test_a_sound_adapter_passes_and_is_only_read(engine):
    with closing(ENGINES[engine](SAMPLES)) as database:
        adapter = Adapter(database, engine)
        report, printed = await adapter.checked()
    assert report.faults == report.warnings == []
    assert "clients  2 rows, 5 columns, scoped  1 row, 5 columns, scoped" in printed
    assert all(
        body["query"].startswith(("SELECT ", "WITH ")) for hook, body in adapter.calls if hook == "query"
    )
    writes = [body for hook, body in adapter.calls if hook == "write"]
    assert [(body["dry_run"], body["set"]) for body in writes] == [(True, {"name": "Alder"}), (True, {})] * 2
    assert len({body["idempotency_key"] for body in writes}) == 4


@pytest.mark.parametrize("engine", sandbox.ENGINES)
async def test_the_command_passes_the_sandbox(engine, tmp_path):
    with sandbox.scratch_database(engine, tmp_path) as url:
        await arcwell.build(url, date.today(), lines=2000)
        async with sandbox.running_sandbox(url, load_access(arcwell.ACCESS_FILE), tmp_path) as running:
            first, *_, last = running.tokens.values()
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-c", "import sys, fidara_web.cli; sys.exit(fidara_web.cli.main())"),
                *("check", "--token", first, "--token", last),
                env=os.environ | {"FIDARA_APP_URL": running.address, "FIDARA_WEBHOOK_SECRET": sandbox.SECRET},
                cwd=tmp_path,
                stdout=asyncio.subprocess.PIPE,
            )
            printed = (await process.communicate())[0].decode()
    assert process.returncode == 0
    assert printed.endswith("0 faults, 0 warnings.\n"), printed
    assert first not in printed


def replies(hook, change):
    """`change` takes the sound reply and the request."""

    def apply(adapter):
        sound = getattr(adapter, hook)
        setattr(adapter, hook, lambda body: change(sound(body), body))

    return apply


def declares(place, **keys):
    def change(catalogue, _):
        catalogue["tables"][place] |= keys
        return catalogue

    return replies("catalogue", change)


def declares_column(place, **entry):
    def change(catalogue, _):
        table = catalogue["tables"][place]
        table["columns"] = [c for c in table["columns"] if c["name"] != entry["name"]] + [entry]
        return catalogue

    return replies("catalogue", change)


def cells(change):
    def changed(reply, _):
        return reply | {"rows": [{k: change(v) for k, v in row.items()} for row in reply.get("rows", ())]}

    return replies("query", changed)


def holds(sql):
    return lambda adapter: adapter.database.run(sql)


def admits(rule):
    return lambda adapter: setattr(adapter, "admits", rule)


def pastes_parameters(adapter):
    def query(body, sound=adapter.query):
        sql = body["query"].replace("?", "'{}'").format(*body["params"])
        return sound(body | {"query": sql, "params": []})

    adapter.query = query


def saves_dry_runs(adapter):
    def write(body):
        if body["op"] == "create":
            adapter.database.run("INSERT INTO clients (id, firm) VALUES (abs(random()), ?)", [body["tenant"]])
        return {"ok": True, "acted_as": body["user_id"], "app_rules_verified": True}

    adapter.write = write


ticks = itertools.count()
BROKEN = {
    "sent more than Fidara reads": replies("write", lambda reply, _: reply | {"message": "x" * 2**20}),
    "secret: query answered 200 to a call with a wrong secret": admits(
        lambda h, s: h == "query" or s == SECRET
    ),
    "secret: write answered 200 to a call with no secret": admits(
        lambda h, s: s == SECRET or (h, s) == ("write", None)
    ),
    "is not the secret that the app expects": admits(lambda hook, secret: False),
    "token 1: the app did not accept it": replies("verify", lambda reply, _: {"id": 1}),
    "verify accepted a made-up token": replies("verify", lambda r, _: {"user_id": 1} if "error" in r else r),
    "verify accepted an altered token": replies(
        "verify", lambda r, body: {"user_id": 1} if "error" in r and body["token"].startswith("token") else r
    ),
    "verify answered 401 to a made-up token": replies(
        "verify", lambda reply, _: web.Response(status=401) if "error" in reply else reply
    ),
    "record_scopes": declares(1, record_scopes=[]),
    "bills states no scope": declares(1, scope_via=None),
    "The row_filter of bills": declares(1, row_filter="id = ?"),
    "catalogue webhook answered 500": replies("catalogue", lambda *_: web.Response(status=500)),
    "its scope differs from one call to the next": replies(
        "catalogue",
        lambda c, _: c | {"tables": [c["tables"][0], c["tables"][1] | {"row_filter": f"{next(ticks)} >= 0"}]},
    ),
    "gave no error for a query in an unknown language": replies(
        "query", lambda reply, body: reply if body["language"] == "sql" else {"rows": [{"one": 1}]}
    ),
    "answered 500 to a query that cannot run": replies(
        "query", lambda r, body: web.Response(status=500) if r["error"] and body["language"] == "sql" else r
    ),
    "rows is not a list of objects": replies(
        "query", lambda r, _: {"rows": [list(row.values()) for row in r["rows"]]}
    ),
    "param_style format": replies("catalogue", lambda catalogue, _: catalogue | {"param_style": "format"}),
    "parameters: string:": pastes_parameters,
    "parameters: large integer:": cells(lambda v: float(v) if v == 2**53 + 1 else v),
    "parameters: text beyond ASCII:": cells(
        lambda v: v.encode().decode("latin-1") if isinstance(v, str) else v
    ),
    "parameters: date:": cells(lambda v: "Thu, 29 Feb 2024" if v == "2024-02-29" else v),
    "parameters: null:": cells(lambda v: False if v is None else v),
    "2,000 rows were silently cut to 1,000": replies(
        "query", lambda r, _: r | {"rows": r.get("rows", [])[:1000]}
    ),
    "bills: the table cannot be read (no such table": holds("DROP TABLE bills"),
    "bills.totl: the column cannot be read": declares_column(1, name="totl", type="decimal"),
    "clients.name: it is declared integer, but holds (Alder)": declares_column(
        0, name="name", type="integer"
    ),
    "clients.since: it is declared date, but holds (31/01/2024)": holds(
        "UPDATE clients SET since = '31/01/2024'"
    ),
    'bills.at: it is declared datetime, but holds (1709287200). Declare "stored": "unix_seconds"': holds(
        "UPDATE bills SET at = 1709287200"
    ),
    'clients.since: it is declared date, but holds (20240105). Declare "stored": "yyyymmdd"': holds(
        "UPDATE clients SET since = 20240105"
    ),
    "bills.at: it is declared datetime stored as unix_millis, but holds (1709287200)": lambda adapter: (
        holds("UPDATE bills SET at = 1709287200")(adapter),
        declares_column(1, name="at", type="datetime", stored="unix_millis")(adapter),
    ),
    "bills.total: it is declared decimal stored as hundredths, but holds (10.25)": declares_column(
        1, name="total", type="decimal", stored="hundredths"
    ),
    "clients.active: it is declared boolean, but holds (3)": holds("UPDATE clients SET active = 3"),
    "clients.tier: it is declared string, but holds (no JSON scalar)": declares_column(
        0, name="tier", type="string", json={"column": "name", "path": ["tier"]}
    ),
    "bills.total: it is declared decimal, but holds (n/a)": holds(
        "WITH RECURSIVE s(n) AS (SELECT 10 UNION ALL SELECT n + 1 FROM s WHERE n < 400)"
        " INSERT INTO bills SELECT n, 1, CASE n WHEN 400 THEN 'n/a' ELSE '' END, NULL FROM s"
    ),
    "bills: its scope cannot be run (no such column": declares(1, row_filter="bills.regoin = 'x'"),
    "bills: its business defaults cannot be run": declares(
        1, semantic_filters=[{"column": "gone", "op": "eq", "value": 1}]
    ),
    "bills: its primary key is id, which is not unique": holds("UPDATE bills SET id = 1"),
    "bills: its primary key is id, which is null": holds("UPDATE bills SET id = NULL"),
    "bills.paid_by refers to firm, which is not unique": lambda adapter: (
        holds("ALTER TABLE bills ADD paid_by TEXT")(adapter),
        declares_column(1, name="paid_by", type="string", fk="clients.firm")(adapter),
    ),
    "rename: acted_as is (robot)": replies("write", lambda reply, _: reply | {"acted_as": "robot"}),
    "add: the reply has no acted_as": replies("write", lambda r, _: r if r["ok"] else {"ok": False}),
    "rename: write answered 404": replies("write", lambda *_: web.Response(status=404)),
    "rename: no values are declared for name": declares_column(0, name="name", type="string"),
    "add: clients gained a row during a dry run": saves_dry_runs,
    "clients: the tenants north and south share rows": declares(
        0, record_scope=[{"column": "name", "op": "eq", "value": "Alder"}]
    ),
    "bills: the tenants north and south share rows": declares(1, scope_via=None, row_filter="total > 1"),
}


@pytest.mark.parametrize("fault", BROKEN)
async def test_each_fault_is_named(adapter, fault):
    BROKEN[fault](adapter)
    report, _ = await adapter.checked()
    assert report.faults
    assert any(fault in line for line in report.faults[:2]), report.faults


DOUBTFUL = {
    "10.25 has more places than its scale of 1": declares_column(1, name="total", type="decimal", scale=1),
    "it holds (south), which its enum lacks": declares_column(
        0, name="firm", type="string", values={"kind": "enum", "options": ["north"]}
    ),
    "clients.tier: no row has this key in prefs": lambda adapter: (
        holds("""ALTER TABLE clients ADD prefs TEXT DEFAULT '{"teir": 1}'""")(adapter),
        declares_column(0, name="tier", type="integer", json={"column": "prefs", "path": ["tier"]})(adapter),
    ),
    "its primary_date names created": declares(1, primary_date="created"),
    "bills: its scope is empty, and the tenants": declares(1, scope_via=None, record_scope=[]),
}


@pytest.mark.parametrize("doubt", DOUBTFUL)
async def test_a_doubt_is_a_warning(adapter, doubt):
    DOUBTFUL[doubt](adapter)
    report, _ = await adapter.checked()
    assert report.faults == []
    assert doubt in report.warnings[0]


async def test_no_create_is_sent_to_an_app_that_does_not_know_dry_runs(adapter):
    adapter.write = lambda body: {"ok": True, "acted_as": body["user_id"]}
    report, _ = await adapter.checked()
    assert "no app_rules_verified" in report.faults[0]
    assert {body["op"] for hook, body in adapter.calls if hook == "write"} == {"update"}


async def test_tenants_with_a_database_each_may_use_the_same_keys(adapter):
    with closing(SQLite(SAMPLES)) as second:
        second.run("UPDATE clients SET name = name || ' Ltd'")
        second.run("UPDATE bills SET total = total + 1")
        queries = {"north": adapter.query, "south": Adapter(second, "sqlite").query}
        adapter.query = lambda body: queries[body["tenant"]](body)
        declares(0, record_scope=[{"column": "id", "op": "gt", "value": 0}])(adapter)
        report, _ = await adapter.checked()
    assert report.faults == []


async def test_an_update_may_go_by_its_tables_primary_key(adapter, monkeypatch):
    monkeypatch.delitem(ACTIONS[0], "target_key")
    report, _ = await adapter.checked()
    assert report.faults == []
    assert next(body["set"] for hook, body in adapter.calls if hook == "write") == {"name": "Alder"}


@pytest.mark.parametrize(
    ("scope", "is_fault"), [({}, True), ({"record_scope": []}, False), ({"scope_via": "client_id"}, False)]
)
async def test_a_table_with_no_scope_under_a_scoped_parent_is_a_fault(adapter, scope, is_fault):
    replies("verify", lambda reply, _: reply | {"tenant": None})(adapter)
    sound = adapter.catalogue
    adapter.catalogue = lambda body: sound(body | {"tenant": "north"})
    declares(1, **{"scope_via": None, "part_of": None} | scope)(adapter)
    report, _ = await adapter.checked()
    assert any("bills: it has no scope" in line for line in report.faults) == is_fault, report.faults


async def test_a_table_that_is_acknowledged_as_shared_raises_no_warning(adapter):
    declares(1, scope_via=None, record_scope=[], scope_whole=True)(adapter)
    report, _ = await adapter.checked()
    assert report.faults == report.warnings == []


async def test_tenants_are_compared_under_row_filters_with_params(adapter):
    def bound(catalogue, body):
        row_filter = {"sql": "clients.firm = ?", "params": [body["tenant"]]}
        catalogue["tables"][0] |= {"record_scope": None, "row_filter": row_filter}
        return catalogue

    replies("catalogue", bound)(adapter)
    report, _ = await adapter.checked()
    assert report.faults == report.warnings == []
