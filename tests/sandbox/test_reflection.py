import pytest

from fidara_sandbox.access import ONE_ADMIN
from fidara_sandbox.sandbox import open_sandbox
from tests.support.arcwell import execute, scratch_database


async def described(engine, folder, *statements):
    with scratch_database(engine, folder) as url:
        execute(url, *statements)
        async with open_sandbox(url, ONE_ADMIN, folder) as sandbox:
            tables = sandbox.accounts["admin"].catalogue["tables"]
    return {table["name"]: {column.pop("name"): column for column in table["columns"]} for table in tables}


@pytest.mark.parametrize(
    ("declared", "values", "expected"),
    [
        ("", "(1), (2)", {"type": "integer"}),
        ("", "('a'), (2)", {"type": "string"}),
        ("INT", "(1), (2.5)", {"type": "number"}),
        ("INT", "(1), ('')", {"type": "integer"}),
        ("", "(9.5), (10), ('')", {"type": "number"}),
        ("INT", "(1), ('A7')", {"type": "string"}),
        ("DATE", "('2026-03-05'), (''), ('2026-03-00')", {"type": "date"}),
        ("NUMERIC(10, 2)", "(5e19), (9e999), ('')", {"type": "decimal", "scale": 2}),
        pytest.param("REAL", "(1), " * 6000 + "('n/a')", {"type": "number"}, id="text in a late row"),
        ("BOOL", "('T'), ('F')", {"type": "string"}),
        ("BOOLEAN", "(0), (1)", {"type": "boolean"}),
        ("NUMERIC(10, 2)", "(1), (0.1 + 0.2)", {"type": "decimal", "scale": 2}),
        ("NUMERIC(10, 2)", "(1.005)", {"type": "number"}),
        ("NUMERIC", "(0.1234567)", {"type": "number"}),
        ("TEXT", "('2024-01-31'), (NULL)", {"type": "date"}),
        ("TEXT", "('2024-01-31'), ('2024-02-01T10:00:00')", {"type": "datetime"}),
        ("TEXT", "('2024-01-31'), ('soon')", {"type": "string"}),
        ("TEXT", "('007')", {"type": "string"}),
        ("TEXT", "(CAST(x'ff41' AS TEXT))", {"type": "string"}),
        ("DATE", "('31/01/2024')", {"type": "string"}),
        ("DATE", "('2024-01-31 08:00:00')", {"type": "datetime"}),
        ("TIMESTAMP", "(1700000000)", {"type": "integer"}),
        ("TIMESTAMP", "(1700000000), ('')", {"type": "integer"}),
        ("TIMESTAMP", "(NULL)", {"type": "datetime"}),
        ("BLOB SUB_TYPE TEXT", "('words')", {"type": "string"}),
        ("BLOB", "(x'00ff')", None),
    ],
)
async def test_a_sqlite_column_takes_the_type_of_what_it_holds(tmp_path, declared, values, expected):
    made = (
        f'CREATE TABLE "order" (id INTEGER, "a b" {declared})',
        f'INSERT INTO "order" ("a b") VALUES {values}',
    )
    assert (await described("sqlite", tmp_path, *made))["order"].get("a b") == expected


async def test_a_key_is_kept_only_where_its_target_is_unique(tmp_path):
    tables = await described(
        "sqlite",
        tmp_path,
        "CREATE TABLE Parent (Id INTEGER PRIMARY KEY, name TEXT, code TEXT)",
        "CREATE UNIQUE INDEX some_codes ON Parent (code) WHERE name = 'x'",
        """CREATE TABLE child (
            implied INT REFERENCES Parent, cased INT REFERENCES PARENT (id),
            loose TEXT REFERENCES Parent (name), partial TEXT REFERENCES Parent (code),
            lost INT REFERENCES nowhere (id))""",
    )
    keys = {name: column["fk"] for name, column in tables["child"].items() if "fk" in column}
    assert keys == {"implied": "Parent.Id", "cased": "Parent.Id"}


async def test_postgresql_types(tmp_path):
    tables = await described(
        "postgresql",
        tmp_path,
        "CREATE TYPE mood AS ENUM ('sad', 'glad')",
        "CREATE DOMAIN age AS INTEGER",
        "CREATE TABLE t (u UUID, m mood, a age, z TIMESTAMPTZ, n NUMERIC, j JSONB, l INTEGER[], b BYTEA)",
        "COMMENT ON COLUMN t.a IS 'In years'",
    )
    assert tables["t"] == {
        "u": {"type": "string"},
        "m": {"type": "string", "values": {"kind": "enum", "options": ["sad", "glad"]}},
        "a": {"type": "integer", "note": "In years"},
        "z": {"type": "datetime", "instant": True},
        "n": {"type": "decimal"},
    }


async def test_mariadb_types(tmp_path):
    made = "CREATE TABLE t (s TINYINT, f TINYINT(1), y YEAR, m ENUM('a', 'b'), d DOUBLE, w DATETIME, b BLOB)"
    types = {
        name: column["type"] for name, column in (await described("mariadb", tmp_path, made))["t"].items()
    }
    assert types == {
        "s": "integer",
        "f": "boolean",
        "y": "integer",
        "m": "string",
        "d": "number",
        "w": "datetime",
    }


@pytest.mark.parametrize(("backend", "single"), [("postgresql", "REAL"), ("mariadb", "FLOAT")])
async def test_a_single_precision_column_says_so(tmp_path, backend, single):
    tables = await described(backend, tmp_path, f"CREATE TABLE t (s {single}, d DOUBLE PRECISION)")
    assert tables["t"] == {"s": {"type": "number", "stored": "float32"}, "d": {"type": "number"}}
