"""The scope and the exact tests leave the app's indexes usable, on a table of a million rows."""

import json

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
    for sql, params in data._source.sent:
        explained = million.run(f"EXPLAIN {'QUERY PLAN ' * (million.db_type == 'sqlite')}{sql}", params)
        if million.db_type == "mariadb":
            assert [row["key"] for row in explained if row["table"] == "events"] == [index]
        else:
            text = json.dumps(explained)
            assert index in text
            assert "Seq Scan" not in text
            assert "SCAN events" not in text
