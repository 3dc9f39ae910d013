"""Typed names, from a plan to rows on real databases."""

import pytest

from fidara_core.api.result import SeveralMatches
from fidara_core.data.names import candidates
from fidara_core.errors import NoMatch, PlanError
from fidara_core.user import User
from tests.support.databases import ENGINES, Sample, SQLite
from tests.support.reader import plan, reader

ARCHIVED = {"column": "archived", "op": "eq", "value": False, "note": "archived customers"}
STATES = {"kind": "enum", "options": [{"value": 1, "label": "Open"}, {"value": 2, "label": "Cancelled"}]}
CUSTOMERS = Sample(
    "customers",
    {"id": "integer", "name": "string", "city": "string", "country": "string", "archived": "boolean"},
    [
        (1, "Pioneer Machine, Inc.", "Austin", "USA", False),
        (2, "Summit Supply", "Denver", "usa", False),
        (3, "Summit Supply", "Leeds", "UK", False),
        (4, "Müller GmbH", "Köln", "Germany", False),
        (5, "Harbor Goods", "Lima", "Peru", True),
        (6, "Harbor Foods", "Cork", None, False),
    ],
    {"primary_key": ["id"], "label": "Customer", "semantic_filters": [ARCHIVED]},
)
ORDERS = Sample(
    "orders",
    {
        "id": "integer",
        "customer_id": {"type": "integer", "fk": "customers.id"},
        "state": {"type": "integer", "values": STATES},
    },
    [(11, 1, 1), (12, 2, 1), (13, 3, 1), (14, 4, 2), (15, None, 1)],
    {"primary_key": ["id"], "semantic_filters": [{"column": "state", "op": "neq", "value": 2}]},
)
PEOPLE = [(1, "Ann", "Lee"), (2, "Ann", "Ray"), (3, "Bob", "Lee"), (4, "Bob", "Ray"), (5, None, "Okafor")]
STAFF = Sample(
    "staff", {"id": "integer", "first_name": "string", "last_name": "string"}, PEOPLE, {"primary_key": ["id"]}
)
GUESTS = Sample("guests", STAFF.columns, PEOPLE)
GENRES = Sample(
    "genres", {"id": "integer", "name": "string"}, [(1, "Rock"), (2, "ROCK"), (3, "Jazz")], STAFF.extra
)
SITES = Sample(
    "sites",
    {"id": "integer", "firm": "integer", "code": "integer", "name": "string"},
    [(1, 1, 1, "Depot"), (2, 2, 2, "Depot"), (3, 1, 2, "Yard"), (4, 2, 1, "Dock")],
    {"primary_key": ["firm", "code"]},
)
LANDS = Sample("lands", {"code": "string", "name": "string"}, [("DE", "Germany"), ("PE", "Peru")])
PORTS = Sample(
    "ports", {"id": "integer", "land": {"type": "string", "fk": "lands.code"}}, [(1, "DE"), (2, "PE")]
)
UNITS = Sample(
    "units",
    {"id": "integer", "name": "string", "parent_id": {"type": "integer", "fk": "units.id"}},
    [(1, "Tools", None), (2, "Drills", 1), (3, "Paint", None)],
    STAFF.extra,
)
SAMPLES = [CUSTOMERS, ORDERS, STAFF, GUESTS, GENRES, SITES, LANDS, PORTS, UNITS]
TABLES = [sample.describe() for sample in SAMPLES]


@pytest.fixture(scope="module", params=["sqlite", "postgresql", "mariadb"])
def database(request):
    database = ENGINES[request.param](SAMPLES)
    yield database
    database.close()


@pytest.fixture
def data(database):
    return reader(database, TABLES, user=User("1", display_name="Bob Lee"))


def named(ref, *names, op="named", **more):
    return {"ref": ref, "op": op, "args": [{"value": n} if isinstance(n, str) else n for n in names]} | more


def ids_of(table, *where, **more):
    return plan({"from": table, "where": list(where), "select": [f"{table}.id"]} | more)


async def ids(data, asked):
    return sorted(row[0] for row in (await data.run(asked)).rows)


async def choices(data, asked):
    with pytest.raises(SeveralMatches) as ask:
        await data.run(asked)
    return {choice.label: choice.plan for choice in ask.value.choices}


async def outcomes(data, asked):
    return {label: await ids(data, chosen) for label, chosen in (await choices(data, asked)).items()}


@pytest.mark.parametrize(
    ("table", "where", "expected"),
    [
        ("orders", [named("customers.name", "pioneer machine")], [11]),
        ("orders", [named("orders.customer_id", "pioner machine")], [11]),
        ("orders", [named("customers.name", "pioneer machine", op="not_named")], [12, 13, 15]),
        ("orders", [named("orders.state", "canceled")], [14]),
        ("customers", [named("country", "Usa", "germny")], [1, 2, 4]),
        ("customers", [named("country", "usa", op="not_named")], [3, 4, 6]),
        ("customers", [named("country", "peru")], []),
        ("customers", [named("name", "muller", any="a"), named("city", "cork", any="a")], [4, 6]),
        ("genres", [named("name", "rock")], [1, 2]),
        ("ports", [named("land", "germany")], [1]),
        ("ports", [named("land", "pe")], [2]),
        ("units", [named("name", "tools", below=True)], [1, 2]),
        ("staff", [named("last_name", "ray, ann")], [2]),
        ("staff", [named("first_name", "ann"), named("last_name", "ray")], [2]),
        ("guests", [named("last_name", "Lee"), named("first_name", "Bob")], [3]),
        ("staff", [named("first_name", {"user": "name"})], [3]),
        ("guests", [named("first_name", "Ann Lee", "Bob Ray", "Okafor")], [1, 4, 5]),
        ("guests", [named("first_name", "Ann Lee", "Okafor", op="not_named")], [2, 3, 4]),
        ("guests", [named("last_name", "Ann Lee", any="a"), named("last_name", "Bob Ray", any="a")], [1, 4]),
    ],
)
async def test_a_settled_name_selects_just_its_rows(data, table, where, expected):
    assert await ids(data, ids_of(table, *where)) == expected


async def test_a_first_name_in_a_result_knows_its_surname(data):
    step = {"name": "s", "from": "staff", "group": ["first_name", "last_name"]}
    counted = plan(step | {"measures": [{"name": "n", "fn": "count"}]})
    assert [column.surname for column in data.check(counted).columns[:2]] == ["last_name", None]


async def test_an_inexact_match_is_stated_and_the_plan_keeps_what_was_typed(data):
    asked = ids_of("customers", named("name", "pioner machine", "müller gmbh"))
    result = await data.run(asked)
    assert [(m.typed, m.matched, m.label) for m in result.matches] == [
        ("pioner machine", "Pioneer Machine, Inc.", "Customer")
    ]
    assert result.plan == asked


@pytest.mark.parametrize("name", ["Globex", "", "%", "x" * 5000, "'; DROP TABLE customers --"])
async def test_no_match_is_said_and_never_answered_with_no_rows(data, name):
    with pytest.raises(NoMatch):
        await data.run(ids_of("customers", named("name", name)))


async def test_declared_values_need_no_read(database, monkeypatch):
    monkeypatch.delattr(candidates.Candidates, "find")
    assert await ids(reader(database, TABLES), ids_of("orders", named("state", "OPEN"))) == [11, 12, 13, 15]


async def test_namesakes_are_asked_about_and_told_apart(data):
    asked = ids_of("orders", named("customers.name", "summit supply"))
    assert await outcomes(data, asked) == {
        "Summit Supply (Denver)": [12],
        "Summit Supply (Leeds)": [13],
        "All of these": [12, 13],
    }
    assert all(chosen.holds_row_values for chosen in (await choices(data, asked)).values())


async def test_namesakes_with_a_composite_key(data):
    assert await outcomes(data, ids_of("sites", named("name", "depot", op="not_named"))) == {
        "Depot (Firm 1, Code 1)": [2, 3, 4],
        "Depot (Firm 2, Code 2)": [1, 3, 4],
        "All of these": [3, 4],
    }


async def test_a_choice_settles_one_name_and_leaves_the_others_typed(data):
    first = await choices(data, ids_of("staff", named("last_name", "Lee", "Ray")))
    assert list(first) == ["Ann Lee", "Bob Lee", "All of these"]
    assert await outcomes(data, first["Bob Lee"]) == {
        "Ann Ray": [2, 3],
        "Bob Ray": [3, 4],
        "All of these": [2, 3, 4],
    }


async def test_one_choice_settles_the_name_in_every_measure(data):
    test = named("customers.name", "Summit Supply")
    measures = [
        {"name": fn, "fn": fn, "args": [{"ref": "orders.id"}], "where": [test]} for fn in ("min", "max")
    ]
    chosen = (await choices(data, plan({"from": "orders", "measures": measures})))["Summit Supply (Leeds)"]
    assert (await data.run(chosen)).rows == [(13, 13)]


async def test_a_record_that_a_default_hides_is_offered_and_not_swapped_for_a_look_alike(data):
    test = named("name", "Harbor Goods")
    assert await outcomes(data, ids_of("customers", test)) == {
        "Harbor Goods – normally left out: archived customers": [5]
    }
    assert await ids(data, ids_of("customers", test, lift=["customers.archived"])) == [5]


async def test_namesakes_behind_an_earlier_step_are_never_merged(data):
    def later(name):
        return plan(
            {"from": "customers", "select": ["id", "name"]}, {"from": "step1", "where": [named("name", name)]}
        )

    assert await ids(data, later("pioneer machine")) == [1]
    with pytest.raises(PlanError, match="in the step that reads"):
        await data.run(later("Summit Supply"))


async def test_too_many_names_are_refused(data):
    with pytest.raises(PlanError, match="at most"):
        await data.run(ids_of("customers", named("name", *map(str, range(51)))))


def in_country(database, country):
    scope = {"record_scope": [{"column": "country", "op": "eq", "value": country}]}
    return reader(database, [CUSTOMERS.describe() | scope])


async def test_two_users_who_ask_the_same_share_no_matched_name(database):
    asked = ids_of("customers", named("name", "sumit supply"))
    assert await ids(in_country(database, "usa"), asked) == [2]
    assert await ids(in_country(database, "UK"), asked) == [3]
    with pytest.raises(NoMatch):
        await in_country(database, "Germany").run(asked)


async def test_suggestions_hold_only_what_the_user_may_read(database):
    asked = ids_of("customers", named("name", "Pioneer Machine Shop"))
    assert list(await choices(in_country(database, "USA"), asked)) == ["Pioneer Machine, Inc."]
    with pytest.raises(NoMatch):
        await in_country(database, "UK").run(asked)
    denied = reader(database, [CUSTOMERS.describe() | {"denied_columns": ["city", "country"]}])
    offered = await choices(denied, ids_of("customers", named("name", "Summit Supply")))
    assert list(offered) == ["Summit Supply (ID 2)", "Summit Supply (ID 3)", "All of these"]


class TestMoreNamesThanOneReadBrings:
    @pytest.fixture(params=[{"max_rows": 20}, {"row_cap": 20}])
    def many(self, request):
        names = [*(f"Northern Trading {number}" for number in range(50)), *["Twin Peaks"] * 30]
        names += ["Northern Trading", "Quixote Lamps", "José Ríos", "Northern Tradingx"]
        sample = Sample("firms", {"id": "integer", "name": "string"}, list(enumerate(names)), STAFF.extra)
        return reader(SQLite([sample]), [sample.describe()], **request.param)

    @pytest.mark.parametrize(
        ("typed", "expected"), [("northern trading", 80), ("lamps quixote", 81), ("Quixtoe Lamps", 81)]
    )
    async def test_a_few_narrowed_reads_find_the_name(self, many, typed, expected):
        assert await ids(many, ids_of("firms", named("name", typed))) == [expected]

    async def test_a_cut_read_never_picks_an_inexact_match(self, many):
        offered = await choices(many, ids_of("firms", named("name", "Nortern Trading 7")))
        assert next(iter(offered)) == "Northern Trading 7"

    async def test_a_name_full_of_accents_is_at_least_offered(self, many):
        assert await outcomes(many, ids_of("firms", named("name", "jose rios"))) == {"José Ríos": [82]}

    async def test_all_namesakes_includes_those_that_were_not_read(self, many):
        counted = plan(
            {
                "from": "firms",
                "where": [named("name", "twin peaks")],
                "measures": [{"name": "n", "fn": "count"}],
            }
        )
        *_, every = (await choices(many, counted)).values()
        assert await ids(many, every) == [30]
