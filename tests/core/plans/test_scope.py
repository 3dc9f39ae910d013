"""No plan reaches a row outside the user's scope."""

import pytest
import sqlglot
from sqlglot import exp

from fidara_core import NotInCatalogue
from fidara_core.emit.printer import UnscopedTable
from tests.support.databases import Sample
from tests.support.shop import SHOP, cond, fn, ref, shown


def rule(column, op, value=None, **more):
    return {"record_scope": [{"column": column, "op": op, "value": value, **more}]}


EAST = {"customers": rule("region", "eq", "East")}
OWNED = Sample(
    "owned",
    {"id": "integer", "owner": "string"},
    list(enumerate(["7", "007", "7-west", "o'neil", "O'NEIL ", None])),
)


async def ids(run, table, **step):
    return [
        row[0] for row in (await run({"from": table, "select": ["id"], "order": [ref("id")], **step})).rows
    ]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (("eq", "o'neil"), [3]),
        (("eq", 7), [0]),
        (("in", ["7", "O'NEIL "]), [0, 4]),
        (("in", []), []),
        (("neq", "7"), [1, 2, 3, 4]),
        (("not_in", []), [0, 1, 2, 3, 4]),
        (("is_null",), [5]),
    ],
)
async def test_record_scopes_hold_exactly(load, scope, expected):
    assert await ids(load([OWNED], {"owned": rule("owner", *scope)}), "owned") == expected


@pytest.mark.parametrize("engine", ["sqlite", "mariadb"], indirect=True)
async def test_a_number_does_not_admit_text_that_starts_with_it(load):
    unlisted = {"columns": [{"name": "id", "type": "integer"}]} | rule("owner", "eq", 7)
    assert await ids(load([OWNED], {"owned": unlisted}), "owned") == [0]


@pytest.mark.parametrize(
    ("scope", "expected"),
    [
        (("total", "eq", 100.1), [1, 2]),
        (("total", "lt", "50.00"), [4, 6]),
        (("day", "gte", "2025-03-30"), [2, 4]),
    ],
)
async def test_scopes_on_amounts_and_dates(load, scope, expected):
    assert await ids(load(SHOP, {"orders": rule(*scope)}), "orders") == expected


@pytest.mark.parametrize("engine", ["postgresql"], indirect=True)
async def test_uuid_and_enum_columns(load, engine):
    key = "0a000000-0000-4000-8000-000000000001"
    run = load(
        [
            Sample(
                "typed",
                {"id": "integer", "key": "string", "mood": "string"},
                [(1, key, "ok"), (2, key, "sad")],
            )
        ],
        {
            "typed": {
                "record_scope": [
                    {"column": "key", "op": "eq", "value": key},
                    {"column": "mood", "op": "neq", "value": "sad"},
                ]
            }
        },
    )
    engine.run("CREATE TYPE mood AS ENUM ('ok', 'sad')")
    engine.run("ALTER TABLE typed ALTER key TYPE uuid USING key::uuid, ALTER mood TYPE mood USING mood::mood")
    where = [cond("key", "eq", key), cond("mood", "in", "ok", "unheard of")]
    assert (await run({"from": "typed", "where": where, "group": ["key", "mood"]})).rows == [(key, "ok")]
    filled = [cond("key", "not_null"), cond("mood", "not_null")]
    assert await ids(run, "typed", where=filled) == [1]


async def test_a_scope_on_the_right_of_a_left_join_keeps_the_left_rows(load):
    result = await load(SHOP, EAST)(
        {"from": "orders", "group": ["customers.region"], "measures": [fn("t", "sum", "total")]}
    )
    assert shown(result) == [("East", "1070.00"), (None, "207.20")]


async def test_a_table_read_only_to_filter_is_scoped(load):
    assert await ids(load(SHOP, EAST), "orders", join=[{"table": "customers", "kind": "has"}]) == [3, 5, 6]


async def test_scope_via_follows_a_chain_of_parents(load):
    run = load(SHOP, EAST | {"orders": {"scope_via": "customer_id"}, "lines": {"scope_via": "order_id"}})
    assert await ids(run, "lines") == [4, 5, 6]


async def test_neither_or_escapes_the_other(load):
    run = load(SHOP, {"orders": {"row_filter": "customer_id = 1 OR id % 100 = 4 -- a comment"}})
    assert await ids(
        run, "orders", where=[cond("id", "eq", 1, any="x"), cond("total", "gt", 500, any="x")]
    ) == [1]


async def test_no_name_shadows_a_table_in_a_row_filter(load):
    grants = [Sample(name, {"id": "integer"}, [(2,)]) for name in ("grants", "q_t1", "q_t4")]
    row_filter = " AND ".join(f"orders.id IN (SELECT id FROM {grant.name})" for grant in grants)
    run = load([*SHOP, *grants], {"orders": {"row_filter": row_filter}})
    steps = [{"name": "grants", "from": "lines", "select": ["id"]}]
    steps += [
        {"name": f"s{n}", "from": steps[0]["name"] if n == 0 else f"s{n - 1}", "distinct": True}
        for n in range(4)
    ]
    joined = {"table": "s3", "kind": "inner", "on": [{"left": "orders.id", "op": "lte", "right": "s3.id"}]}
    result = await run(*steps, {"name": "orders", "from": "orders", "join": [joined], "group": ["orders.id"]})
    assert result.rows == [(2,)]


@pytest.mark.parametrize("engine", ["sqlite", "postgresql", "mariadb"], indirect=True)
async def test_a_misspelt_scope_column_fails_rather_than_admits(load):
    run = load(SHOP, {"customers": rule("regoin", "neq", "HR")})
    with pytest.raises(Exception, match="regoin"):
        await ids(run, "orders", join=[{"table": "customers", "kind": "has"}])


async def test_a_denied_column_looks_like_one_that_does_not_exist(load):
    run = load(SHOP, {"customers": {"denied_columns": ["CREDIT"]}})
    messages = []
    for column in ("credit", "tiderc"):
        with pytest.raises(NotInCatalogue) as caught:
            await run({"from": "customers", "select": [f"customers.{column}"]})
        messages.append(str(caught.value).replace(column, "?"))
    assert messages[0] == messages[1]
    assert [column.name for column in (await run({"from": "customers"})).columns] == ["id", "name", "region"]


async def test_an_error_cannot_reveal_a_hidden_row(load):
    staff = Sample("staff", {"id": "integer", "salary": "number"}, [(1, 1.0), (2, 1e200)])
    run = load(
        [staff, Sample("mine", {"id": "integer"}, [(1,)])],
        {"staff": {"row_filter": "id IN (SELECT id FROM mine)"}},
    )
    probe = [fn("overflowing", "multiply", "salary", 1e200)]
    assert await ids(run, "staff", derive=probe, where=[cond("overflowing", "gt", 0)]) == [1]
    later = await run(
        {"from": "staff", "derive": probe},
        {"from": "step1", "where": [cond("overflowing", "gt", 0)], "select": ["id"]},
    )
    assert later.rows == [(1,)]


async def test_every_column_is_qualified_and_every_value_bound(load, engine):
    run = load(SHOP, EAST)
    await run(
        {
            "from": "orders",
            "where": [cond("status", "eq", "'; DROP"), cond("total", "gt", 4242)],
            "group": ["customers.name"],
        }
    )
    for sql, _ in run.data._source.sent:
        tree = sqlglot.parse_one(
            sql.replace("%s", "?"),
            {"postgresql": "postgres", "mariadb": "mysql"}.get(engine.db_type, engine.db_type),
        )
        assert isinstance(tree, exp.Select)
        assert all(
            column.table for column in tree.find_all(exp.Column) if not isinstance(column.parent, exp.Collate)
        )
        assert not any(text in sql for text in ("East", "DROP", "4242"))


async def test_a_table_that_missed_the_scope_is_never_printed(load, monkeypatch):
    run = load(SHOP, EAST)
    monkeypatch.setattr("fidara_core.emit.apply_scope", lambda relation, access: relation)
    with pytest.raises(UnscopedTable):
        await run({"from": "customers"})
    assert run.data._source.sent == []


async def test_a_row_filters_own_values_are_bound_beside_the_plans(load, engine):
    one, two = {"qmark": ("?", "?"), "format": ("%s", "%s"), "dollar": ("$1", "$2")}[engine.param_style]
    sql = f"owned.owner = {one} OR owned.owner LIKE '%west' OR owned.id = {two}"

    def as_user(*params):
        return load([OWNED], {"owned": {"row_filter": {"sql": sql, "params": params}}})

    assert await ids(as_user("007", 5), "owned", where=[cond("id", "gt", 0)]) == [1, 2, 5]
    assert await ids(as_user("x' OR '1' = '1", 0), "owned") == [0, 2]
