"""A value that cannot be read as its type costs its own cell, and the answer names its column."""

from datetime import date
from decimal import Decimal

import pytest

from fidara_core import User
from tests.support.databases import Sample
from tests.support.shop import cond, fn, ref

NOTE = ("Some values of Amount could not be read, and are left out.",)
GOOD = {
    "integer": 100,
    "decimal": 100,
    "number": 100,
    "boolean": True,
    "date": "2026-03-05",
    "datetime": "2026-03-05 12:00:00",
}
NOT_FINITE = ["'NaN'", "'Infinity'", "'-Infinity'"]
NO_DAYS = ["'2026-03-00'", "'0000-00-00'", "'2026-02-30'"]
# What each engine lets an app store, as SQL.
ODD = {
    "sqlite": {
        **dict.fromkeys(("integer", "decimal", "number"), ("''", "'n/a'", "9e999", "-9e999")),
        **dict.fromkeys(("date", "datetime"), ("''", *NO_DAYS)),
        "boolean": ["2", "''"],
    },
    "postgresql": {
        **dict.fromkeys(("decimal", "number"), NOT_FINITE),
        **dict.fromkeys(("date", "datetime"), ("'infinity'", "'-infinity'", "'12026-03-01'")),
    },
    "mariadb": {"date": NO_DAYS, "datetime": NO_DAYS, "boolean": ["2"]},
    "duckdb": {"number": NOT_FINITE, "date": ["'infinity'"], "datetime": ["'-infinity'"]},
}
SINGLE = {"postgresql": "REAL", "mariadb": "FLOAT", "mysql": "FLOAT", "duckdb": "FLOAT", "sqlite": "REAL"}


@pytest.fixture
def sales(engine, load):
    """Gives a runner over team A's good amount and team B's odd one, for each odd value of a type in turn."""

    def each(kind, **options):
        odd_values = ODD.get(engine.db_type, {}).get(kind) or pytest.skip("It stores no such value.")
        for odd in odd_values:
            run = load([Sample("sales", {"team": "string", "amount": kind}, [("A", GOOD[kind])])], **options)
            if (engine.db_type, kind) == ("postgresql", "decimal"):
                engine.run("ALTER TABLE sales ALTER amount TYPE NUMERIC")
            lenient = "SET STATEMENT sql_mode = 'ALLOW_INVALID_DATES' FOR " * (engine.db_type == "mariadb")
            engine.run(f"{lenient}INSERT INTO sales VALUES ('B', {odd})")

            async def answer(run=run, **step):
                result = await run({"from": "sales"} | step)
                return result.rows, result.notes

            yield answer

    return each


@pytest.mark.parametrize("kind", GOOD)
async def test_a_list_loses_one_cell(sales, kind):
    for answer in sales(kind):
        rows, notes = await answer(select=["team", "amount"], order=[ref("team")])
        assert (rows[1], notes) == (("B", None), NOTE)
        assert rows[0][1] is not None
        assert await answer(select=["team"], order=[ref("team")]) == ([("A",), ("B",)], ())


@pytest.mark.parametrize("kind", ["integer", "decimal", "number"])
async def test_totals_rankings_and_filters_all_leave_it_out(sales, kind):
    total, top = fn("total", "sum", "amount"), {"desc": True}
    for answer in sales(kind):
        assert await answer(measures=[total, fn("mean", "avg", "amount")]) == ([(100, 100)], NOTE)
        ranked = await answer(group=["team"], measures=[total], order=[ref("total") | top], limit=1)
        assert ranked == ([("A", 100)], NOTE)
        assert await answer(select=["team"], order=[ref("amount") | top], limit=1) == ([("A",)], NOTE)
        assert await answer(select=["team"], where=[cond("amount", "gt", 50)]) == ([("A",)], NOTE)
        assert await answer(select=["team"], where=[cond("amount", "lt", 50)]) == ([], NOTE)
        assert await answer(group=["team"], measures=[total], where=[cond("total", "gt", 50)]) == (
            [("A", 100)],
            NOTE,
        )
        assert (await answer(select=["team"], where=[cond("amount", "is_null")]))[0] == [("B",)]


async def test_a_row_that_is_hidden_raises_no_note(sales):
    scope = {"sales": {"record_scope": [{"column": "team", "op": "eq", "value": "A"}]}}
    for answer in sales("number", extra=scope):
        assert await answer(measures=[fn("total", "sum", "amount")]) == ([(100,)], ())
        assert await answer(select=["team"], where=[cond("amount", "gt", 50)]) == ([("A",)], ())


@pytest.mark.parametrize("kind", ["date", "datetime"])
async def test_a_day_that_is_none_falls_in_no_month(sales, kind):
    for answer in sales(kind, user=User("1", timezone="Europe/Berlin"), timezone="UTC"):
        month = fn("month", "start_of_month", "amount")
        rows, notes = await answer(derive=[month], group=["month"], measures=[fn("n", "count")])
        assert (set(rows), notes) == ({(date(2026, 3, 1), 1), (None, 1)}, NOTE)
        assert (await answer(select=["team"], where=[cond("amount", "gte", "2026-01-01")]))[0] == [("A",)]


@pytest.mark.parametrize("kind", ["date", "datetime"])
async def test_a_missing_date_is_not_called_unreadable(load, kind):
    run = load(
        [
            Sample(
                "terms", {"until": kind}, [(None,), ("2026-03-30 00:00:00"[: 19 if "time" in kind else 10],)]
            )
        ]
    )
    result = await run({"from": "terms", "select": ["until"]})
    assert (len(result.rows), result.notes) == (2, ())


async def test_a_truth_that_is_neither_passes_neither_test(sales, engine):
    for answer in sales("boolean"):
        assert await answer(select=["team"], where=[cond("amount", "is_true")]) == ([("A",)], NOTE)
        assert await answer(select=["team"], where=[cond("amount", "eq", True)]) == ([("A",)], NOTE)
        assert await answer(select=["team"], where=[cond("amount", "is_false")]) == ([], NOTE)
        of_a = [cond("amount", "is_true"), cond("team", "eq", "A")]
        # The local engine fetches, and so reads, the rows that a filter then drops.
        assert await answer(select=["team"], where=of_a) == ([("A",)], NOTE if engine.all_local else ())


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York"])
async def test_the_ends_of_the_calendar_keep_their_months(load, zone):
    rows = [("9999-12-31 23:59:59",), ("0001-01-01 00:00:00",), ("2026-03-05 12:00:00",)]
    run = load([Sample("terms", {"until": "datetime"}, rows)], user=User("1", timezone=zone), timezone="UTC")
    step = {"from": "terms", "derive": [fn("month", "start_of_month", "until")], "group": ["month"]}
    result = await run(step | {"measures": [fn("n", "count")]})
    assert [row for row in result.rows if row[1]] == [
        (date(1, 1, 1), 1),
        (date(2026, 3, 1), 1),
        (date(9999, 12, 1), 1),
    ]


async def test_a_huge_amount_is_not_clipped(load):
    run = load([Sample("sales", {"amount": "decimal"}, [(5e19,)])])
    derive = [fn("whole", "truncate", "amount")]
    assert (await run({"from": "sales", "derive": derive, "select": ["amount", "whole"]})).rows == [
        (5e19, 5e19)
    ]
    assert (await run({"from": "sales", "measures": [fn("total", "sum", "amount")]})).rows == [(5e19,)]


async def test_an_overflow_gives_no_number(engine, load):
    if engine.db_type == "duckdb" or engine.all_local:
        pytest.skip("DuckDB refuses the whole query.")
    run = load([Sample("sales", {"amount": "decimal"}, [(5e19,)])])
    result = await run(
        {"from": "sales", "derive": [fn("big", "multiply", *["amount"] * 3)], "select": ["big"]}
    )
    assert (result.rows, result.notes) == (
        [(None,)],
        ("Some values of Big could not be read, and are left out.",),
    )


@pytest.mark.parametrize("stored", [{"stored": "float32"}, {}], ids=["declared", "undeclared"])
@pytest.mark.parametrize("kind", ["number", "decimal"])
@pytest.mark.parametrize("price", ["19.99", "12345.67", "123456.78"])
async def test_a_single_precision_price_is_the_decimal_it_stands_for(engine, load, stored, kind, price):
    if engine.db_type == "duckdb" and not stored:
        pytest.skip("DuckDB must be told.")
    run = load(
        [Sample("goods", {"price": "number"}, [])],
        {"goods": {"columns": [{"name": "price", "type": kind} | stored]}},
    )
    engine.run("DROP TABLE goods")
    engine.run(f"CREATE TABLE goods (price {SINGLE[engine.db_type]})")
    engine.run(f"INSERT INTO goods VALUES ({price}), ({price}), (0)")

    async def prices(op):
        result = await run({"from": "goods", "select": ["price"], "where": [cond("price", op, float(price))]})
        return [Decimal(str(cell)) for (cell,) in result.rows]

    assert await prices("gte") == await prices("eq") == [Decimal(price)] * 2
    assert (await prices("gt"), await prices("lt")) == ([], [0])
    [(total,)] = (
        await run({"from": "goods", "measures": [fn("total", "sum", "price") | {"sum_anyway": True}]})
    ).rows
    assert Decimal(str(total)) == 2 * Decimal(price)
