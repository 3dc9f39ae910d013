"""Columns that are stored in another form, or in JSON, give their real values; and scopes see the stored ones."""

import json
from datetime import date, datetime
from decimal import Decimal

import pytest

from fidara_core import User
from fidara_core.errors import BadCatalogue, PlanError
from fidara_tools.planning.describe import describe_table
from tests.support.databases import Sample
from tests.support.shop import cond, fn, ref
from tests.support.stored_forms import use_json_type

NOTE = ("Some values of Value could not be read, and are left out.",)
COUNT = {"from": "things", "measures": [fn("n", "count")]}
NOON = datetime(2026, 3, 5, 12)


def key(*path):
    return {"json": {"column": "held", "path": list(path)}}


@pytest.fixture
def things(engine, load):
    """Loads a table whose column `value` is declared so, and holds these. Row 0 is team A's, the rest B's."""

    def loaded(declared, held_as, values, json_type=2, options=None, **table):
        use_json_type(engine, json_type if engine.db_type == "postgresql" else 1)
        columns = {"id": "integer", "team": "string", "held" if "json" in declared else "value": held_as}
        rows = [(n, "B" if n else "A", value) for n, value in enumerate(values)]
        listed = [{"name": "id", "type": "integer"}, {"name": "value"} | declared, *table.pop("more", ())]
        extra = {"things": {"columns": listed} | table}
        return load([Sample("things", columns, rows)], extra, **options or {})

    return loaded


async def values_of(run, *where):
    result = await run({"from": "things", "select": ["value"], "where": list(where), "order": [ref("id")]})
    return [value for (value,) in result.rows], result.notes


async def ids_of(run):
    return [n for (n,) in (await run({"from": "things", "select": ["id"], "order": [ref("id")]})).rows]


# The type, the form, the type that holds it, a stored value, its real value, and values that do not fit.
FORMS = [
    ("decimal", "hundredths", "integer", 2130592, Decimal("21305.92"), []),
    ("decimal", "thousandths", "number", -1500, Decimal("-1.5"), [10.5]),
    ("datetime", "unix_seconds", "integer", 1772712000, NOON, [1772712000000, -(2**63)]),
    ("datetime", "unix_seconds", "number", 1772712000.25, NOON.replace(microsecond=250_000), [1e300]),
    ("datetime", "unix_millis", "integer", -1500, datetime(1969, 12, 31, 23, 59, 58, 500_000), [2**63 - 1]),
    ("date", "unix_seconds", "integer", 1772712000, NOON.date(), [2**62]),
    ("date", "yyyymmdd", "integer", 20240229, date(2024, 2, 29), [0, 20260229, 20261301, 2026031, 202603011]),
    ("date", "yyyymmdd", "string", "20000229", date(2000, 2, 29), ["", "19000229", "2026-3-1", "20260431"]),
    (
        "decimal",
        "text",
        "string",
        " 1287.01",
        Decimal("1287.01"),
        ["", "n/a", "1,5", "12abc", "NaN", "1e999"],
    ),
    ("integer", "text", "string", "007", 7, ["2.5", "9" * 30, "-", "٣"]),
    ("number", "text", "string", "-1.5e3", -1500, [".", "1e999", "Infinity", "0x10"]),
    ("boolean", "y_n", "string", "y", True, ["", "maybe", "1"]),
    (
        "datetime",
        "text",
        "string",
        "2026-03-05T17:30:00+05:30",
        NOON,
        ["2026-02-30", "12:00", "2460000", "now"],
    ),
    ("datetime", "text", "string", "2026-03-05T08:30-03:30", NOON, ["2026-03-05 25:00:00"]),
]


@pytest.mark.parametrize("in_json", [False, True], ids=["column", "json"])
@pytest.mark.parametrize(("kind", "form", "held_as", "stored", "real", "odd"), FORMS)
async def test_a_form_gives_the_real_value_and_an_odd_one_costs_its_cell(
    things, in_json, kind, form, held_as, stored, real, odd
):
    declared, held = {"type": kind, "stored": form}, [stored, None, *odd]
    if in_json:
        declared, held_as, held = declared | key("a"), "json", [json.dumps({"a": value}) for value in held]
    run = things(declared, held_as, held)
    assert await values_of(run) == ([real, None, *[None] * len(odd)], NOTE if odd else ())
    typed = real.isoformat() if isinstance(real, date) else float(real) if type(real) is Decimal else real
    for op in ["eq"] if real is True else ["eq", "gte", "lte", "lt", "gt"]:
        assert (await values_of(run, cond("value", op, typed)))[0] == ([] if op in ("lt", "gt") else [real])


async def test_a_filter_that_drops_an_odd_number_says_so(things):
    run = things({"type": "decimal", "stored": "text"}, "string", ["9", "10", "n/a"])
    assert await values_of(run, cond("value", "gt", 9.5)) == ([10], NOTE)


async def test_a_bound_between_two_cents_is_exact(things):
    run = things({"type": "decimal", "stored": "hundredths"}, "integer", [1000, 1001, -1001])
    assert (await values_of(run, cond("value", "gt", 10.005)))[0] == [Decimal("10.01")]
    assert (await values_of(run, cond("value", "lt", -10.005)))[0] == [Decimal("-10.01")]
    assert (await values_of(run, cond("value", "in", 10, 10.015)))[0] == [10]


async def test_a_unix_time_is_shown_in_the_users_zone_and_a_day_is_the_apps(things):
    options = {"user": User("1", timezone="America/New_York"), "timezone": "Europe/Berlin"}
    midnight_in_berlin = [1772665200]
    run = things(
        {"type": "datetime", "stored": "unix_seconds"}, "integer", midnight_in_berlin, options=options
    )
    assert (await values_of(run, cond("value", "eq", "2026-03-04")))[0] == [datetime(2026, 3, 4, 18)]
    run = things({"type": "date", "stored": "unix_seconds"}, "integer", midnight_in_berlin, options=options)
    assert (await values_of(run, cond("value", "eq", "2026-03-05")))[0] == [date(2026, 3, 5)]


BROKEN = [
    *("{", "not json", '{"a": 01}', '{"a": "x",}', "{[]: 1}", '{"a": -[]}', '{"a": "\\q"}', '{"a": 1} 2'),
    *('{"a": "\\u0000"}', '{"a": "\\ud800"}', '{"a": "\n"}', "[" * 3000),
]


async def test_no_document_in_a_hidden_row_fails_a_query_or_raises_a_note(things):
    documents = [json.dumps({"a": 'é \U0001f600 "q"', "b": [{"c": [1.5e-3, None, True]}]}), *BROKEN]
    scope = [{"column": "team", "op": "eq", "value": "A"}]
    run = things({"type": "string"} | key("a"), "json", documents, record_scope=scope)
    assert await values_of(run, cond("value", "not_null")) == (['é \U0001f600 "q"'], ())
    run = things({"type": "integer"} | key("a"), "json", ['{"a": 7}', *BROKEN[:2], "", "[]", '{"a": {}}'])
    assert await values_of(run) == ([7, *[None] * 5], NOTE)
    run = things({"type": "string"} | key("a"), "json", documents)
    assert len((await values_of(run))[0]) == len(documents)


@pytest.mark.parametrize("json_type", range(3))
async def test_a_key_is_only_ever_a_key(things, json_type):
    name = "it's $.a[0], {b} %s ?"
    documents = [json.dumps({name: value, "a": ["no"]}) for value in ("null", None, {"pay": 9}, ["x"])]
    run = things({"type": "string"} | key(name), "json", documents, json_type)
    assert await values_of(run) == (["null", None, None, None], NOTE)


@pytest.mark.parametrize("denied", [[], ["value"]], ids=["readable", "denied"])
@pytest.mark.parametrize(
    ("declared", "held_as", "values", "op", "value", "admitted"),
    [
        ({"type": "decimal", "stored": "hundredths"}, "integer", [10, 1000, 100000], "lte", 1000, [0, 1]),
        ({"type": "decimal", "stored": "hundredths"}, "integer", [10, 1000], "eq", 10, [0]),
        ({"type": "datetime", "stored": "unix_seconds"}, "integer", [5, 1772712000], "gt", 1772711999, [1]),
        ({"type": "date", "stored": "yyyymmdd"}, "integer", [20260101, 20251231], "gte", 20260101, [0]),
        ({"type": "date", "stored": "yyyymmdd"}, "string", ["20260101", "20251231"], "neq", "20260101", [1]),
        ({"type": "boolean", "stored": "y_n"}, "string", ["Y", "N", None], "eq", "N", [1]),
        ({"type": "integer", "stored": "text"}, "string", ["7", "007", "8", "x"], "eq", 7, [0]),
        ({"type": "integer", "stored": "text"}, "string", ["7", "007", "8", "x"], "neq", 7, [2]),
        ({"type": "string"} | key("a"), "json", ['{"a":"x"}', '{"a":"X "}', "{", "{}"], "in", ["x"], [0]),
        ({"type": "string"} | key("a"), "json", ['{"a":"x"}', '{"a":"y"}', "{", "{}"], "neq", "x", [1]),
        ({"type": "string"} | key("a"), "json", ['{"a":"x"}', "{", '{"a":[]}', "{}"], "not_null", None, [0]),
        ({"type": "string"} | key("a"), "json", ['{"a":"x"}', "{", '{"a":null}'], "is_null", None, [2]),
        ({"type": "boolean"} | key("a"), "json", ['{"a":true}', '{"a":false}', "{}"], "neq", True, [1]),
        (
            {"type": "decimal", "stored": "hundredths"} | key("a"),
            "json",
            ['{"a":5}', '{"a":500}'],
            "lt",
            6,
            [0],
        ),
    ],
)
async def test_a_scope_sees_the_stored_value(things, denied, declared, held_as, values, op, value, admitted):
    scope = [{"column": "value", "op": op, "value": value}]
    assert (
        await ids_of(things(declared, held_as, values, record_scope=scope, denied_columns=denied)) == admitted
    )


@pytest.mark.parametrize(
    ("kind", "form", "held_as", "value"),
    [
        ("boolean", "y_n", "string", True),
        ("date", "yyyymmdd", "integer", "2026-01-01"),
        ("datetime", "unix_seconds", "integer", "2026-01-01"),
    ],
)
async def test_a_scope_that_gives_the_real_value_is_refused(things, kind, form, held_as, value):
    scope = [{"column": "value", "op": "neq", "value": value}]
    with pytest.raises(BadCatalogue, match="scope value"):
        await ids_of(things({"type": kind, "stored": form}, held_as, [], record_scope=scope))


@pytest.mark.parametrize("denied", [[], ["value"]], ids=["readable", "denied"])
async def test_a_default_sees_the_real_value(things, denied):
    default = [{"column": "value", "op": "eq", "value": False}]
    declared = {"type": "boolean", "stored": "y_n"}
    assert await ids_of(
        things(declared, "string", "YN", semantic_filters=default, denied_columns=denied)
    ) == [1]


@pytest.mark.parametrize(
    ("denied", "left"),
    [("HELD", {"id"}), ("value", {"id", "desk"}), ("alias", {"id", "desk"}), ("hr", {"id"})],
)
async def test_a_denied_value_is_reached_by_no_other_name(things, denied, left):
    keys = {"alias": key("hr", "pay"), "hr": key("hr"), "desk": key("hr", "desk"), "held": {}}
    more = [{"name": name, "type": "string"} | place for name, place in keys.items()]
    document = json.dumps({"hr": {"pay": 9, "desk": "d"}})
    run = things(
        {"type": "integer"} | key("hr", "pay"), "json", [document], more=more, denied_columns=[denied]
    )
    assert set(run.data.catalogue.tables["things"].columns) == left
    with pytest.raises(PlanError):
        await run(COUNT | {"where": [cond("value", "gt", 5)]})


@pytest.mark.parametrize(
    ("parent", "held"),
    [
        ({"type": "date", "stored": "yyyymmdd"}, ("integer", 20260305)),
        ({"type": "integer"}, ("integer", 20260305)),
        ({"type": "date"}, ("date", "2026-03-05")),
    ],
)
async def test_a_day_in_digits_finds_its_parent_however_that_is_declared(load, parent, held):
    days = Sample("days", {"day": held[0], "feast": "string"}, [(held[1], "Fair")])
    sales = Sample("sales", {"day": "integer"}, [(20260305,), (20260306,)])
    extra = {
        "days": {"columns": [{"name": "day"} | parent, {"name": "feast", "type": "string"}]},
        "sales": {"columns": [{"name": "day", "type": "date", "stored": "yyyymmdd", "fk": "days.day"}]},
    }
    result = await load([days, sales], extra)(
        {"from": "sales", "select": ["days.feast"], "order": [ref("day")]}
    )
    assert result.rows == [("Fair",), (None,)]


async def test_a_key_in_json_joins_and_scopes(engine, load):
    use_json_type(engine)
    teams = Sample("teams", {"id": "integer", "name": "string"}, [(1, "A"), (2, "B")])
    notes = Sample("notes", {"held": "json"}, [('{"team": 1}',), ('{"team": "2"}',), ('{"team": "1x"}',)])
    extra = {
        "teams": {"record_scope": [{"column": "name", "op": "eq", "value": "A"}]},
        "notes": {"columns": [{"name": "team", "type": "integer", "fk": "teams.id"} | key("team")]}
        | {"scope_via": "team"},
    }
    assert (await load([teams, notes], extra)({"from": "notes", "select": ["teams.name"]})).rows == [("A",)]


async def test_a_form_that_cannot_hold_the_type_is_refused(things):
    with pytest.raises(BadCatalogue, match="stored as hundredths, its type must be decimal"):
        things({"type": "integer", "stored": "hundredths"}, "integer", [])


async def test_a_label_does_not_call_real_values_by_their_stored_form(things):
    more = [
        {"name": "amount_in_cents", "type": "decimal", "stored": "hundredths"},
        {"name": "createdUnixMs", "type": "datetime", "stored": "unix_millis"},
        {"name": "fee_cents", "type": "integer"},
    ]
    table = things({"type": "integer"}, "integer", [], more=more).data.catalogue.tables["things"]
    assert [table.columns[entry["name"]].label for entry in more] == ["Amount", "Created", "Fee cents"]
    assert [line.split()[0] for line in describe_table(table).splitlines() if "whole units" in line] == [
        "amount_in_cents"
    ]
