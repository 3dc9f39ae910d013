"""Where the emitter takes a quicker way, the awkward rows still get their right values."""

from decimal import Decimal

import pytest

from fidara_core import User
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fk, fn, ref

GENRES = Sample("genres", {"id": "integer", "name": "string"}, [(1, "Drama"), (2, "Drama"), (3, " ")], KEYED)
FILMS = Sample("films", {"id": "integer", "length": "integer"}, [(1, 90), (2, None), (3, 100)], KEYED)
# Film 1 is tagged twice with one genre, and genres 8 and 9 are gone.
TAGS = Sample(
    "tags",
    {"id": "integer", "film_id": fk("films.id"), "genre_id": fk("genres.id")},
    [(1, 1, 1), (2, 1, 1), (3, 2, 1), (4, 1, 2), (5, 2, 3), (6, 3, 8), (7, 3, 9), (8, 1, None)],
    KEYED,
)


async def test_a_repeated_record_counts_once_under_each_label(load):
    step = {
        "from": "films",
        "join": [{"table": "tags", "kind": "inner"}],
        "group": ["genres.name"],
        "measures": [fn("n", "count", "films"), fn("timed", "count", "length")],
    }
    result = await load([GENRES, FILMS, TAGS])(step)
    assert result.rows == [("Drama", 2, 1, 1), ("Drama", 1, 1, 2), (None, 1, 0, 3), (None, 2, 2, None)]


async def test_text_that_differs_only_in_case_makes_two_groups(engine, load):
    run = load([Sample("notes", {"word": "string"}, [])])
    if engine.db_type == "sqlite":
        engine.run("DROP TABLE notes")
        engine.run("CREATE TABLE notes (word TEXT COLLATE NOCASE)")
    engine.run("INSERT INTO notes VALUES ('a'), ('A'), ('a')")
    result = await run({"from": "notes", "group": ["word"], "measures": [fn("n", "count")]})
    assert sorted(result.rows) == [("A", 1), ("a", 2)]


@pytest.mark.parametrize(
    ("scope", "total"),
    [({}, 1 + 4 + 8 + 16), ({"record_scope": [{"column": "id", "op": "neq", "value": 1}]}, 4)],
)
async def test_only_the_lines_of_an_excluded_parent_are_left_out(engine, load, scope, total):
    orders = Sample(
        "orders", {"id": "integer", "state": "string"}, [(1, "ok"), (2, "void"), (3, None)], KEYED
    )
    rows = [(1, 1), (2, 2), (3, 4), (9, 8), (None, 16)]
    lines = Sample("lines", {"order_id": fk("orders.id"), "units": "integer"}, rows, {"part_of": "order_id"})
    default = {"semantic_filters": [{"column": "state", "op": "neq", "value": "void"}]}
    run = load([orders, lines], {"orders": default | scope})

    assert (await run({"from": "lines", "measures": [fn("sold", "sum", "units")]})).rows == [(total,)]
    if engine.db_type == "postgresql" and not scope:
        [(sql, params)] = run.data._source.sent
        assert "Anti Join" in str(engine.run(f"EXPLAIN {sql}", params))


async def test_a_later_page_of_a_ranking_keeps_its_order(load):
    run = load(
        [
            Sample(
                "sales", {"team": "string", "amount": "number"}, [*zip("abcde", (3, 5, 1, 4, 2), strict=True)]
            )
        ]
    )
    step = {"from": "sales", "select": ["team"], "order": [ref("amount") | {"desc": True}]}
    assert (await run(step | {"offset": 2, "limit": 2})).rows == [("a",), ("e",)]


async def test_a_period_takes_the_times_next_to_its_ends_by_their_offsets(engine, load):
    if engine.db_type != "sqlite":
        pytest.skip("It alone keeps an offset in a datetime column.")
    inside = ["02-28T23:00:00-14:00", "03-30 12:00:00", "03-31 12:00:00", "04-01T13:00:00+14:00"]
    outside = ["03-01T13:00:00+14:00", "03-31T23:00:00-14:00", "03-32 12:00:00", "03-30 99:00:00"]
    rows = [(n, f"2026-{at}") for n, at in enumerate(inside + outside)]
    run = load([Sample("calls", {"n": "integer", "at": "datetime"}, rows)], user=User("1"), timezone="UTC")
    march = cond("at", "in_period", period={"start": "2026-03-01", "end": "2026-03-31"})
    result = await run({"from": "calls", "where": [march], "select": ["n"], "order": [ref("n")]})
    assert result.rows == [(n,) for n in range(len(inside))]


@pytest.mark.parametrize(
    ("held", "declared", "amount"),
    [
        ("SMALLINT", "number", "-32768"),
        ("BIGINT", "number", "9007199254741"),
        ("NUMERIC", "number", "0.1234567"),
        ("REAL", "number", "19.99"),
        ("DOUBLE PRECISION", "number", "0.1234567"),
        ("MONEY", "decimal", "19.99"),
    ],
)
async def test_postgresql_sums_a_number_of_any_type(engine, load, held, declared, amount):
    if engine.db_type != "postgresql":
        pytest.skip("It alone is asked for a column's type.")
    run = load([Sample("sales", {"amount": declared}, [])])
    engine.run(f"ALTER TABLE sales ALTER amount TYPE {held}")
    engine.run(f"INSERT INTO sales VALUES ({amount}), ({amount})")
    [(total,)] = (await run({"from": "sales", "measures": [fn("total", "sum", "amount")]})).rows
    assert Decimal(str(total)) == 2 * Decimal(amount)


async def test_a_decimal_with_a_precision_still_reports_its_odd_values(engine, load):
    odd = {"postgresql": "NaN", "sqlite": "n/a"}.get(engine.db_type) or pytest.skip("It stores none.")
    run = load([Sample("sales", {"amount": {"type": "decimal", "precision": 24}}, [(5,), (None,)])])
    step = {"from": "sales", "measures": [fn("total", "sum", "amount")]}
    assert (await run(step)).notes == ()
    engine.run(f"INSERT INTO sales VALUES ('{odd}')")
    result = await run(step)
    assert (result.rows, result.notes) == (
        [(5,)],
        ("Some values of Amount could not be read, and are left out.",),
    )
