"""Fidara in front of a database whose columns have awkward types: each gives its true figure, and passes the check."""

import logging
from contextlib import asynccontextmanager
from datetime import datetime
from decimal import Decimal

import pytest
import yaml

from fidara_core import Fidara
from fidara_core.registry import Registry
from fidara_core.settings import Settings
from fidara_sandbox.access import Access, load_access
from fidara_sandbox.errors import SandboxError
from fidara_sandbox.sandbox import open_sandbox
from fidara_web.commands.check.report import Report
from fidara_web.commands.check.run import check
from tests.support.arcwell import SECRET, execute, running_sandbox, scratch_database
from tests.support.reader import plan
from tests.support.shop import cond, fn, ref

JSON = {"sqlite": "TEXT", "postgresql": "JSONB", "mariadb": "JSON"}


@asynccontextmanager
async def served(engine, folder, *statements, columns=None, grant=None):
    """Gives a function that runs a step on the table `t`, which the one user reads under `grant`."""
    access = {
        "users": {"admin": {"role": "admin"}},
        "roles": {"admin": {"all_tables": True, "tables": {"t": grant or {}}}},
        "tables": {"t": {"columns": columns or {}}},
    }
    (folder / "access.yaml").write_text(yaml.safe_dump(access))
    with scratch_database(engine, folder) as url:
        execute(url, *statements)
        async with running_sandbox(url, load_access(folder / "access.yaml"), folder) as running:
            settings = {"app_url": running.address, "webhook_secret": SECRET, "data_dir": folder}
            token, report = running.tokens["admin"], Report(lambda _: None)
            await check(report, Settings(**settings), Registry(), [token])
            assert report.faults == report.warnings == []
            async with Fidara.open(values={}, **settings) as fidara:
                session = await fidara.visit(token)
                data = session.data_through(await session.access())

                async def run(**step):
                    return (await data.run(plan({"from": "t"} | step))).rows

                run.columns = data.catalogue.tables["t"].columns
                yield run


def totals(*columns):
    return [fn(f"all_{name}", "sum", name, sum_anyway=True) for name in columns]


async def test_mariadbs_small_integers_bits_and_times(tmp_path):
    made = "CREATE TABLE t (stars TINYINT(1), paid TINYINT(1), on_sale BIT(1), mask BIT(12), shift TIME)"
    rows = (
        "INSERT INTO t VALUES (0, 0, 0, 49, '-01:15:00'), (1, 1, 1, 300, '9:00'), (3, 1, 1, 0, '100:00:01')"
    )
    async with served("mariadb", tmp_path, made, rows) as run:
        assert await run(measures=[*totals("stars", "mask"), fn("top", "max", "mask")]) == [(4, 349, 300)]
        assert await run(select=list(run.columns), order=[ref("stars")]) == [
            (0, False, False, 49, "-01:15:00"),
            (1, True, True, 300, "09:00:00"),
            (3, True, True, 0, "100:00:01"),
        ]
        assert await run(select=["stars"], where=[cond("on_sale", "is_true"), cond("mask", "gt", 1)]) == [
            (1,)
        ]


async def test_postgresqls_money_and_intervals_are_read_and_what_is_left_out_is_named(tmp_path, caplog):
    made = (
        "CREATE TABLE t (fee MONEY, spent INTERVAL, on_sale BIT(1), tags TEXT[]); CREATE TABLE u (scan BYTEA)"
    )
    rows = "INSERT INTO t VALUES (1234.5, '1 day 1 hour', B'1'), (-0.25, '-90 seconds', B'0')"
    with caplog.at_level(logging.WARNING):
        async with served("postgresql", tmp_path, *made.split("; "), rows) as run:
            assert await run(measures=totals("fee", "spent")) == [(Decimal("1234.25"), 89_910)]
            where = [cond("fee", "gt", 1000), cond("spent", "gt", 3600)]
            assert await run(select=["fee", "on_sale"], where=where) == [(Decimal("1234.50"), True)]
    assert "cannot use their type: t.tags, u.scan" in caplog.text


@pytest.mark.parametrize("declared", ["", "TEXT", "VARCHAR(10)", "REAL", "DECIMAL(10, 2)"])
async def test_an_empty_string_leaves_a_sqlite_amount_a_number(tmp_path, declared):
    made = f"CREATE TABLE t (amount {declared}, zip TEXT)"
    rows = "INSERT INTO t VALUES (9.5, '10115'), (100, '80331'), ('', '')"
    async with served("sqlite", tmp_path, made, rows) as run:
        assert await run(select=["amount", "zip"], order=[ref("amount") | {"desc": True}], limit=1) == [
            (100, "80331")
        ]


def orders(engine):
    return (
        f"CREATE TABLE t (cents INTEGER, at INTEGER, extras {JSON[engine]})",
        """INSERT INTO t VALUES (1999, 1772712000, '{"tier": "gold", "ship": {"kg": 1.5, "gift": true}}'),"""
        """ (1, 0, '{"tier": "tin", "by_mail": {"ann@example.com": 1}, "ship": {"kg": 2}}'), (5, 0, NULL)""",
    )


@pytest.mark.parametrize("engine", JSON)
async def test_json_keys_are_reflected_and_the_access_file_declares_forms(tmp_path, engine):
    columns = {
        "cents": {"stored": "hundredths"},
        "at": {"stored": "unix_seconds"},
        "gift": {"json": {"column": "extras", "path": ["ship", "gift"]}},
    }
    async with served(engine, tmp_path, *orders(engine), columns=columns) as run:
        keys = {name: (column.type, column.label) for name, column in run.columns.items() if column.json}
        assert keys == {
            "extras_ship_kg": ("number", "Ship kg"),
            "extras_tier": ("string", "Tier"),
            "gift": ("boolean", "Gift"),
        }
        assert await run(measures=totals("cents", "extras_ship_kg")) == [(Decimal("20.05"), 3.5)]
        assert await run(select=["at", "extras_tier"], where=[cond("gift", "is_true")]) == [
            (datetime(2026, 3, 5, 12), "gold")
        ]


@pytest.mark.parametrize("engine", JSON)
async def test_a_role_that_is_denied_a_json_column_has_none_of_its_keys(tmp_path, engine):
    grant = {
        "denied_columns": ["extras"],
        "record_scope": [{"column": "extras_tier", "op": "eq", "value": "tin"}],
    }
    async with served(engine, tmp_path, *orders(engine), grant=grant) as run:
        assert await run(select=list(run.columns)) == [(1, 0)]


@pytest.mark.parametrize("engine", JSON)
@pytest.mark.parametrize(
    ("grant", "keys"),
    [
        ({"row_filter": "t.cents = 1"}, []),
        ({"record_scope": [{"column": "extras_tier", "op": "eq", "value": "tin"}]}, ["extras_tier"]),
    ],
)
async def test_a_role_that_reads_some_rows_gets_only_the_keys_that_the_file_names(
    tmp_path, engine, grant, keys
):
    async with served(engine, tmp_path, *orders(engine), columns={"extras_ship_kg": {}}, grant=grant) as run:
        assert [name for name, column in run.columns.items() if column.json] == ["extras_ship_kg", *keys]
        assert await run(select=["cents", "extras_ship_kg"]) == [(1, 2)]


async def test_a_key_that_is_denied_to_such_a_role_still_denies_its_document(tmp_path):
    grant = {"row_filter": "t.cents = 1", "denied_columns": ["extras_tier"]}
    async with served("sqlite", tmp_path, *orders("sqlite"), grant=grant) as run:
        assert list(run.columns) == ["cents", "at"]


async def test_a_scope_through_a_parent_keeps_the_keys_back_too(tmp_path):
    scoped = {"orders": {"row_filter": "orders.id = 1"}}
    grants = {
        "whole": {},
        "part": scoped,
        "via": scoped | {"lines": {"scope_via": "order_id"}},
        "opened": scoped | {"lines": {"record_scope": []}},
    }
    access = Access(
        users={role: {"role": role} for role in grants},
        roles={role: {"all_tables": True, "tables": tables} for role, tables in grants.items()},
        tables={"lines": {"part_of": "order_id"}},
    )
    with scratch_database("sqlite", tmp_path) as url:
        execute(
            url,
            "CREATE TABLE orders (id INTEGER PRIMARY KEY)",
            "CREATE TABLE lines (order_id INTEGER REFERENCES orders (id), extras TEXT)",
            """INSERT INTO lines VALUES (2, '{"merger": true}')""",
        )
        async with open_sandbox(url, access, tmp_path) as sandbox:
            told = [role for role, account in sandbox.accounts.items() if "merger" in str(account.catalogue)]
    assert told == ["whole", "opened"]


@pytest.mark.parametrize(
    ("name", "column", "message"),
    [("tier", "extra", "Did you mean extras"), ("cents", "extras", "has a column of this name")],
)
async def test_a_key_that_is_declared_wrongly_stops_the_start(tmp_path, name, column, message):
    columns = {name: {"json": {"column": column, "path": ["tier"]}}}
    with pytest.raises(SandboxError, match=message):
        async with served("sqlite", tmp_path, *orders("sqlite"), columns=columns):
            pass
