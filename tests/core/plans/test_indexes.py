"""The scope and the exact tests leave the app's indexes usable, on a table of a million rows."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from fidara_core import User
from tests.support.databases import ENGINES, Sample
from tests.support.reader import plan, reader
from tests.support.shop import cond, fn

EVENTS = Sample(
    "events",
    {
        "owner": "integer",
        "team": "string",
        "code": "string",
        "at": "datetime",
        "amount": "decimal",
        "size": "number",
    },
    [],
)
FORMS = {
    "cents": ("decimal", "hundredths"),
    "seconds": ("datetime", "unix_seconds"),
    "millis": ("datetime", "unix_millis"),
    "digits": ("date", "yyyymmdd"),
    "day_text": ("date", "yyyymmdd"),
    "flag": ("boolean", "y_n"),
}
NUMBERS = {
    "sqlite": "(WITH RECURSIVE s(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM s WHERE n < 1e6) SELECT n FROM s) AS s",
    "postgresql": "generate_series(1, 1000000) AS s(n)",
    "mariadb": "(SELECT seq AS n FROM seq_1_to_1000000) AS s",
}
ROW = {
    "sqlite": "n / 100, 't' || (n / 100), 'c' || n, datetime('2015-01-01', (n * 5) || ' minutes'), 1, n / 2.0",
    "postgresql": "n / 100, 't' || n / 100, 'c' || n, TIMESTAMP '2015-01-01' + n * INTERVAL '5 minutes', 1, n / 2.0",
    "mariadb": "n DIV 100, CONCAT('t', n DIV 100), CONCAT('c', n), '2015-01-01' + INTERVAL n * 5 MINUTE, 1, n / 2.0",
}


@pytest.fixture(scope="module", params=list(NUMBERS))
def million(request):
    database = ENGINES[request.param]()
    database.types = database.types | {"string": "VARCHAR(20)"}
    database.load([EVENTS])
    database.run(f"INSERT INTO events SELECT {ROW[request.param]} FROM {NUMBERS[request.param]}")
    for column in ("owner", "team", "code", "at", "size"):
        database.run(f"CREATE INDEX by_{column} ON events ({column})")
    database.run("ANALYZE TABLE events" if request.param == "mariadb" else "ANALYZE events")
    yield database
    database.close()


def scoped_by(column, value):
    return {"record_scope": [{"column": column, "op": "eq", "value": value}]}


@pytest.mark.parametrize(
    ("scope", "where", "index", "count"),
    [
        (scoped_by("owner", 77), [], "by_owner", 100),
        (scoped_by("team", "t77"), [], "by_team", 100),
        (
            {"row_filter": "owner >= 0"},
            [cond("at", "in_period", period={"start": "2020-03-01", "end": "2020-03-02"})],
            "by_at",
            576,
        ),
        ({"row_filter": "amount > 0"}, [cond("code", "eq", "c123456")], "by_code", 1),
        ({"row_filter": "amount > 0"}, [cond("size", "between", 10.25, 20.25)], "by_size", 20),
        ({"row_filter": "amount > 0"}, [cond("size", "eq", 10.5)], "by_size", 1),
        ({"row_filter": "amount > 0"}, [cond("owner", "gte", 9999)], "by_owner", 101),
    ],
)
async def test_an_index_is_used(million, scope, where, index, count):
    data = reader(million, [EVENTS.describe() | scope], user=User("1", timezone="Asia/Tokyo"), timezone="UTC")
    step = {"from": "events", "where": where, "derive": [fn("twice", "multiply", "amount", 2)]}
    assert (await data.run(plan(step | {"measures": [fn("n", "sum", "twice")]}))).rows == [(2 * count,)]
    # Only a filter on a number is followed by a search for unreadable ones.
    assert len(data._source.sent) == 1 or where[0]["ref"] in ("size", "owner")
    assert_uses(index, million, data._source.sent)


def with_facts(database, **more):
    facts = {"at": {"indexed": True}, "size": {"indexed": True}, "code": {"unique": True}}
    columns = [column | facts.get(column["name"], {}) for column in EVENTS.entries()]
    table = {"name": "events", "columns": columns, "display_column": "code"} | more
    return reader(database, [table], user=User("1", timezone="Asia/Tokyo"), timezone="UTC")


def first(by, desc):
    return {"select": ["code"], "order": [{"ref": by, "desc": desc}], "limit": 2}


@pytest.mark.parametrize(
    ("step", "index", "rows"),
    [
        (first("at", desc=True), "by_at", [("c1000000",), ("c999999",)]),
        (first("at", desc=False) | {"offset": 3}, "by_at", [("c4",), ("c5",)]),
        (first("size", desc=True), "by_size", [("c1000000",), ("c999999",)]),
        ({"measures": [fn("earliest", "min", "at")]}, "by_at", [(datetime(2015, 1, 1, 9, 5),)]),
        ({"where": [cond("code", "named", "C123456")], "select": ["owner"]}, "by_code", [(1234,)]),
    ],
)
async def test_the_first_rows_and_a_typed_code_are_found_by_index(million, step, index, rows):
    data = with_facts(million, row_filter="amount > 0")
    assert (await data.run(plan({"from": "events"} | step))).rows == rows
    assert_uses(index, million, data._source.sent)


async def test_parents_with_no_child_are_found_by_the_key(million):
    million.run("CREATE TABLE owners (id INTEGER PRIMARY KEY, team INTEGER)")
    million.run("INSERT INTO owners VALUES (5, 1), (6, 2), (20000, 1), (20001, 2)")
    million.run("ANALYZE TABLE owners" if million.db_type == "mariadb" else "ANALYZE owners")
    key = {"name": "id", "type": "integer"}
    owners = {"name": "owners", "primary_key": ["id"], "columns": [key]} | scoped_by("team", 1)
    owner = {"name": "owner", "type": "integer", "fk": "owners.id", "indexed": True}
    data = reader(million, [owners, {"name": "events", "columns": [owner], "part_of": "owner"}])
    step = {"from": "owners", "join": [{"table": "events", "kind": "has_no"}], "select": ["id"]}

    assert (await data.run(plan(step))).rows == [(20000,)]
    [(sql, params)] = data._source.sent
    explained = str(million.run(f"EXPLAIN {'QUERY PLAN ' * (million.db_type == 'sqlite')}{sql}", params))
    assert "by_owner" in explained
    assert not any(whole in explained for whole in ("DISTINCT", "MATERIALIZE", "Aggregate", "DERIVED"))


async def test_a_scope_on_text_does_not_mislead_the_planner(million):
    if million.db_type != "postgresql":
        pytest.skip("It alone multiplies the odds of the two tests.")
    data = with_facts(million, **scoped_by("team", "t77"))
    await data.run(plan({"from": "events", "select": ["code"]}))
    [(sql, params)] = data._source.sent
    [explained] = million.run(f"EXPLAIN (FORMAT JSON) {sql}", params)
    assert 50 < explained["QUERY PLAN"][0]["Plan"]["Plan Rows"] < 200


@pytest.fixture(scope="module", params=list(NUMBERS))
def encoded(request):
    """Row n holds n cents, the nth hour of 2020 and that hour's day. Ten rows are flagged."""
    database = ENGINES[request.param]()
    database.types = database.types | {"string": "VARCHAR(8)"}
    hours = [(n, datetime(2020, 1, 1, tzinfo=UTC) + timedelta(hours=n)) for n in range(8000)]
    rows = [
        (
            n,
            int(at.timestamp()),
            int(at.timestamp()) * 1000,
            int(f"{at:%Y%m%d}"),
            f"{at:%Y%m%d}",
            "NY"[n < 10],
        )
        for n, at in hours
    ]
    columns = {name: "string" if name in ("day_text", "flag") else "integer" for name in FORMS}
    database.run("BEGIN")
    database.load([Sample("events", columns, rows)])
    database.run("COMMIT")
    for column in FORMS:
        database.run(f"CREATE INDEX by_{column} ON events ({column})")
    # SQLite's statistics would only say that half of all rows have each flag.
    if request.param != "sqlite":
        database.run("ANALYZE TABLE events" if request.param == "mariadb" else "ANALYZE events")
    yield database
    database.close()


MARCH_1_AND_2 = {"period": {"start": "2020-03-01", "end": "2020-03-02"}}


@pytest.mark.parametrize(
    ("where", "count"),
    [
        (cond("cents", "between", 10, 10.5), 51),
        (cond("cents", "gt", 79.895), 10),
        (cond("cents", "in", 0.07, 12), 2),
        *(
            (cond(name, "in_period", **MARCH_1_AND_2), 48)
            for name in ("seconds", "millis", "digits", "day_text")
        ),
        (cond("digits", "eq", "2020-03-01"), 24),
        (cond("flag", "is_true"), 10),
    ],
)
async def test_a_condition_on_a_stored_form_uses_its_index(encoded, where, count):
    columns = [{"name": name, "type": kind, "stored": form} for name, (kind, form) in FORMS.items()]
    data = reader(encoded, [{"name": "events", "columns": columns}], user=User("1", timezone="Asia/Tokyo"))
    step = {"from": "events", "where": [where], "select": list(FORMS)}
    assert len((await data.run(plan(step))).rows) == count
    assert_uses(f"by_{where['ref']}", encoded, data._source.sent)


def assert_uses(index, database, statements):
    for sql, params in statements:
        explained = database.run(f"EXPLAIN {'QUERY PLAN ' * (database.db_type == 'sqlite')}{sql}", params)
        if database.db_type == "mariadb":
            assert {row["key"] for row in explained if row["table"] == "events"} == {index}
        else:
            text = json.dumps(explained)
            assert index in text
            assert "Seq Scan" not in text
            assert 'SCAN events"' not in text
            # A walk along the index is quick only if it gives the order, and so can stop at the limit.
            assert "SCAN events" not in text or ("ORDER BY" in sql and "TEMP B-TREE" not in text)
