"""What the app's engine can work out itself is not refused for having many rows."""

import statistics
from decimal import Decimal

import pytest

from tests.support.databases import ENGINES, Sample
from tests.support.reader import plan, reader
from tests.support.shop import cond, fn, val

NAMES = [
    "Émile",
    "ÉMILE",
    "emile",
    "İstanbul",
    "istanbul",
    "\u212aelvin",
    "Straße",
    "ΟΔΟΣ",
    "οδος",
    "a.b",
    None,
]
SIZES = [7, 1, None, 4, 4, 12, 9, 2, 30, 5, 8]
THINGS = Sample(
    "things",
    {"name": "string", "team": "integer", "size": "decimal"},
    [(name, n % 2, size) for n, (name, size) in enumerate(zip(NAMES, SIZES, strict=True))],
)


@pytest.fixture
def capped(engine, load):
    if engine.all_local:
        pytest.skip("It fetches whole tables.")
    return load([THINGS], row_cap=3)


async def test_a_median_and_a_percentile_by_group(capped):
    measures = [fn("middle", "median", "size"), fn("high", "percentile", "size", 0.9), fn("n", "count")]
    result = await capped({"from": "things", "group": ["team"], "measures": measures})

    for team, middle, high, count in result.rows:
        sizes = [Decimal(size) for size in SIZES[team::2] if size]
        assert middle == statistics.median(sizes)
        assert high == statistics.quantiles(sizes, n=10, method="inclusive")[-1]
        assert count == len(SIZES[team::2])
    assert len(result.rows) == 2


@pytest.mark.parametrize(
    ("case", "op", "texts", "count"),
    [
        ("lower", "eq", ["émile"], 2),
        ("lower", "eq", ["Émile"], 0),
        ("lower", "neq", ["émile"], 9),
        ("lower", "in", ["istanbul", "kelvin", "a.b", "a_b"], 4),
        ("lower", "like_exact", ["%mil_"], 3),
        ("lower", "eq", ["οδοσ"], 1),
        ("upper", "eq", ["ΟΔΟΣ"], 2),
        ("upper", "contains", ["ß"], 1),
    ],
)
async def test_a_filter_on_text_in_one_case(capped, case, op, texts, count):
    step = {"from": "things", "derive": [fn("cased", case, "name")], "measures": [fn("n", "count")]}
    assert (await capped(step | {"where": [cond("cased", op, *texts)]})).rows == [(count,)]


async def test_a_pattern_with_gaps_over_long_text(load):
    texts = ["ab " * 7000, "ab " * 7000 + "c d", "c a b d"]
    run = load([Sample("notes", {"body": "string"}, [(text,) for text in texts])])
    for pattern, count in {"%a%b%c%": 1, "a%b%c%d": 1, "%a%b%d": 2, "c%b%": 1, "%b%a%b%z": 0}.items():
        step = {
            "from": "notes",
            "where": [cond("body", "like", val(pattern))],
            "measures": [fn("n", "count")],
        }
        assert (await run(step)).rows == [(count,)]


async def test_floats_of_every_size_add_up_as_the_decimals_that_they_stand_for(load):
    teams = [[0.1, 0.2, None], [2.5e9, 0.25], [0.5, 2**-10], [2**-10], [None], [-999999999.5, 1e9]]
    rows = [(team, size) for team, sizes in enumerate(teams) for size in sizes]
    run = load([Sample("things", {"team": "integer", "size": "number"}, rows)])
    result = await run({"from": "things", "group": ["team"], "measures": [fn("total", "sum", "size")]})
    totals = [float(total or 0) for _, total in result.rows]
    assert totals == pytest.approx([0.3, 2500000000.25, 0.5009765625, 0.0009765625, 0, 0.5], rel=1e-15)
    assert totals[0] == 0.3


async def test_sqlite_does_not_scan_an_unindexed_parent_for_each_group():
    database = ENGINES["sqlite"]()
    firms = Sample("firms", {"id": "integer", "name": "string"}, [(1, "Acme")])
    sales = Sample("sales", {"firm": "integer"}, [(1,), (1,)])
    database.load([firms, sales])
    tables = [
        firms.describe() | {"primary_key": ["id"]},
        {"name": "sales", "columns": [{"name": "firm", "type": "integer", "fk": "firms.id"}]},
    ]
    data = reader(database, tables)
    result = await data.run(plan({"from": "sales", "group": ["firms.name"], "measures": [fn("n", "count")]}))

    assert result.rows == [("Acme", 2, 1)]
    [(sql, params)] = data._source.sent
    assert "SEARCH firms USING AUTOMATIC" in str(database.run(f"EXPLAIN QUERY PLAN {sql}", params))
    database.close()
