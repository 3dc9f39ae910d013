"""A plan means over an API what it means over a database, whatever is pushed into the API's parameters."""

import random
from collections import Counter
from contextlib import closing
from datetime import datetime, timedelta
from decimal import Decimal

import pytest
from aiohttp import web

from fidara_core.errors import NotAvailable, TooManyRows
from tests.support.databases import Sample, SQLite
from tests.support.reader import plan, reader
from tests.support.rest import COUNT, RestApi, array, document, get, record, where

dice = random.Random(7)
SHOPS = [
    {"id": n, "name": name, "city": city}
    for n, (name, city) in enumerate(
        [("North Star", "Oslo"), ("a/b ?", "Oslo"), ("Corner", "Rome"), ("Empty", None)], 1
    )
]
ORDERS = [
    {
        "id": n,
        "shop_id": dice.choice([1, 2, 3, None]),
        "state": dice.choice(["open", "closed"]),
        "channel": dice.choice(["web", "till", "a,b", None]),
        "rush": dice.choice([True, False, None]),
        "total": f"{dice.randrange(1, 9000) / 100:.2f}",
        "created_at": f"{datetime(2025, 1, 1) + timedelta(hours=dice.randrange(2800))}+00:00",
        "tags": dice.sample(["gift", "bulky"], dice.randrange(3)),
    }
    for n in range(1, 61)
]
CLERKS = [{"id": n % 2, "name": f"Clerk {n}", "shop_id": n // 2} for n in range(2, 7)]
KINDS = {
    "id": "integer",
    "shop_id": "integer",
    "state": "string",
    "channel": "string",
    "rush": "boolean",
    "total": "decimal",
    "created_at": "datetime",
}


def list_orders(request):
    asked = {"state": "open"} | dict(request.query)
    if asked.get("shop_id") == "99":
        return web.Response(status=400)
    tests = {
        "state": lambda o, v: v in ("all", o["state"]),
        "shop_id": lambda o, v: str(o["shop_id"]) == v,
        "channel": lambda o, v: o["channel"] in v.split(","),
        "rush": lambda o, v: str(o["rush"]).lower() == v,
        "min_total": lambda o, v: Decimal(o["total"]) > Decimal(v),
        "created_after": lambda o, v: o["created_at"][:10] > v,
        "created_before": lambda o, v: o["created_at"][:10] < v,
    }
    return [order for order in ORDERS if all(tests[name](order, value) for name, value in asked.items())]


def list_clerks(request):
    [shop] = [shop for shop in SHOPS if shop["name"] == request.match_info["shop"]]
    return [{"id": c["id"], "name": c["name"]} for c in CLERKS if c["shop_id"] == shop["id"]]


@pytest.fixture
def rest():
    state = {"type": "string", "enum": ["open", "closed", "all"], "default": "open"}
    filters = {"shop_id": "integer", "channel": "string", "rush": "boolean", "min_total": "number"}
    paths = {
        "/shops": get(array(record(id="integer", name="string", city="string")), city="string"),
        "/shops/{shop}/clerks": get(array(record(id="integer", name="string"))),
        "/orders": get(
            array(record(**KINDS, tags=array("string"))),
            state=state,
            created_after="date",
            created_before="date",
            **filters,
        ),
    }
    handlers = {
        "/shops": lambda r: [shop for shop in SHOPS if r.query.get("city", shop["city"]) == shop["city"]],
        "/shops/{shop}/clerks": list_clerks,
        "/orders": list_orders,
    }
    return RestApi(document(paths), handlers)


@pytest.fixture(scope="module")
def truth():
    link = {"type": "integer", "fk": "shops.id"}
    kinds = KINDS | {"shop_id": link, "created_at": {"type": "datetime", "instant": True}}
    default = {"semantic_filters": [{"column": "state", "op": "eq", "value": "open"}]}
    rows = [[str(o[c])[:19] if c == "created_at" else o[c] for c in kinds] for o in ORDERS]
    samples = [
        Sample(
            "shops",
            {"id": "integer", "name": "string", "city": "string"},
            [[*s.values()] for s in SHOPS],
            {"primary_key": ["id"]},
        ),
        Sample("orders", kinds, rows, {"primary_key": ["id"]} | default),
        Sample(
            "clerks", {"id": "integer", "name": "string", "shop_id": link}, [[*c.values()] for c in CLERKS]
        ),
    ]
    with closing(SQLite(samples)) as database:
        yield reader(database, [sample.describe() for sample in samples])


SUM = {"name": "amount", "fn": "sum", "args": [{"ref": "orders.total"}]}
MARCH = {
    "ref": "orders.created_at",
    "op": "in_period",
    "period": {"unit": "month", "year": 2025, "number": 3},
}
WEB = where("orders.channel", "eq", "web")


def orders(*conditions, **more):
    return {"from": "orders", "where": list(conditions), "measures": [COUNT, SUM]} | more


def shops(join, *conditions):
    return {
        "from": "shops",
        "join": [{"table": "orders"} | join],
        "where": list(conditions),
        "select": ["shops.name"],
    }


def first(**more):
    return {"name": "first", "from": "orders", "select": ["id", "channel"]} | more


AFTER = {"from": "first", "where": [where("channel", "eq", "web")]}
# Each plan, and the filters that the API is sent for each list of orders.
CASES = {
    "equal": ([orders(WEB)], [{"state": "open", "channel": "web"}]),
    "a lifted default": ([orders(lift=["orders.state"], group=["state"])], [{"state": "all"}]),
    "the hidden value": ([orders(where("state", "eq", "closed"))], [{"state": "closed"}]),
    "a period": (
        [orders(MARCH)],
        [{"state": "open", "created_after": "2025-02-25", "created_before": "2025-04-05"}],
    ),
    "a bound": ([orders(where("total", "gte", 40))], [{"state": "open", "min_total": "39"}]),
    "a switch": ([orders(where("rush", "is_false"))], [{"state": "open", "rush": "false"}]),
    "a comma": ([orders(where("channel", "eq", "a,b"))], [{"state": "open"}]),
    "not": ([orders(where("channel", "neq", "web"))], [{"state": "open"}]),
    "or": ([orders(WEB | {"any": "x"}, where("rush", "is_true", any="x"))], [{"state": "open"}]),
    "a refused value": (
        [orders(where("shop_id", "eq", 99))],
        [{"state": "open", "shop_id": "99"}, {"state": "all"}],
    ),
    "one measure's filter": ([orders(measures=[COUNT, SUM | {"where": [WEB]}])], [{"state": "open"}]),
    "a parent's key": ([orders(where("shops.id", "eq", 2))], [{"state": "open", "shop_id": "2"}]),
    "on a left join": (
        [shops({"where": [WEB]}) | {"select": ["shops.id", "orders.id"]}],
        [{"state": "open", "channel": "web"}],
    ),
    "null after a left join": ([shops({}, where("orders.channel", "is_null"))], [{"state": "open"}]),
    "has no": ([shops({"kind": "has_no", "where": [WEB]})], [{"state": "open", "channel": "web"}]),
    "a full join": ([shops({"kind": "full"}, where("shops.city", "eq", "Rome"))], None),
    "after a limit": ([first(order=[{"ref": "id"}], limit=9), AFTER], [{"state": "open"}]),
    "after a window": (
        [
            first(derive=[{"name": "at", "fn": "rank", "order": [{"ref": "id"}]}], select=["at", "channel"]),
            AFTER,
        ],
        [{"state": "open"}],
    ),
    "one table twice": (
        [
            {"name": "whole", "from": "orders", "measures": [COUNT]},
            orders(
                WEB, derive=[{"name": "part", "fn": "divide", "args": [{"ref": "n"}, {"ref": "whole.n"}]}]
            ),
        ],
        None,
    ),
    "growth by month": (
        [
            orders(
                MARCH,
                group=["month"],
                fill="month",
                derive=[
                    {"name": "month", "fn": "start_of_month", "args": [{"ref": "created_at"}]},
                    {"name": "growth", "fn": "growth", "args": [{"ref": "amount"}], "along": "month"},
                ],
            )
        ],
        None,
    ),
    "a typed name": ([orders(where("shops.name", "named", "north stra"))], None),
    "children by parent": ([{"from": "clerks", "group": ["shops.city"], "measures": [COUNT]}], []),
}


@pytest.mark.parametrize("case", CASES)
async def test_a_plan_gives_what_a_database_gives(rest, truth, case):
    steps, sent = CASES[case]
    async with rest.connect() as connection:
        rows = (await connection.run(*steps)).rows
    assert Counter(rows) == Counter((await truth.run(plan(*steps))).rows)
    assert sent is None or rest.asked("/orders") == sent


async def test_random_joins_and_conditions_give_what_a_database_gives(rest, truth):
    dice = random.Random(11)
    on_orders = [
        WEB,
        MARCH,
        where("orders.shop_id", "eq", 1),
        where("orders.rush", "is_true"),
        where("orders.state", "eq", "closed"),
        where("orders.id", "is_null"),
        where("orders.total", "gt", 30),
    ]
    on_shops = [
        where("shops.city", "eq", "Oslo"),
        where("shops.city", "neq", "Oslo"),
        where("shops.id", "in", 1, 4),
    ]
    async with rest.connect() as connection:
        for _ in range(40):
            (left, ours), (right, theirs) = dice.sample([("orders", on_orders), ("shops", on_shops)], 2)
            kind = dice.choice(["left", "left", "inner", "full", "has", "has_no"])
            pool = ours if kind.startswith("has") else ours + theirs
            step = {
                "from": left,
                "join": [{"table": right, "kind": kind, "where": dice.sample(theirs, dice.randrange(2))}],
                "where": [
                    each | {"any": dice.choice(["x", None])} for each in dice.sample(pool, dice.randrange(3))
                ],
                "select": [f"{left}.id", *([] if kind.startswith("has") else [f"{right}.id"])],
            }
            rows, expected = (await connection.run(step)).rows, (await truth.run(plan(step))).rows
            assert Counter(rows) == Counter(expected), step


async def test_the_apis_default_is_shown_and_inherited(rest):
    async with rest.connect() as connection:
        result = await connection.run({"from": "order_tags", "group": ["tag"], "measures": [COUNT]})
    assert [(each.note, each.lift) for each in result.defaults] == [("only state open", "orders.state")]
    tags = [tag for order in ORDERS if order["state"] == "open" for tag in order["tags"]]
    assert dict(result.rows) == {tag: tags.count(tag) for tag in tags}


async def test_children_are_read_only_under_the_parents_that_matter(rest):
    async with rest.connect(openapi_request_budget=3) as connection:
        with pytest.raises(TooManyRows):
            await connection.count("clerks")
        assert [request.path for request in rest.requests] == ["/api/shops"]
        assert await connection.count("clerks", where("shops.city", "eq", "Oslo")) == 4
        assert await connection.count("clerks", where("shops.name", "named", "corner")) == 1
        assert not (await connection.run({"from": "clerks"})).complete


async def test_a_closed_parent_has_no_children_but_all_closed_is_not_available(rest):
    closed = {"Corner"}
    rest.handlers["/shops/{shop}/clerks"] = lambda r: (
        web.Response(status=403) if r.match_info["shop"] in closed else list_clerks(r)
    )
    async with rest.connect() as connection:
        assert await connection.count("clerks") == 4
        closed.update(shop["name"] for shop in SHOPS)
        with pytest.raises(NotAvailable):
            await connection.count("clerks")


async def test_a_parents_value_cannot_change_the_path(rest):
    rest.handlers["/shops"] = lambda _: [{"id": 9, "name": ".."}]
    async with rest.connect() as connection:
        with pytest.raises(TooManyRows):
            await connection.count("clerks")
    assert [request.path for request in rest.requests] == ["/api/shops"]


PETS = [{"id": n, "status": status, "archived": n == 1} for n, status in enumerate(["new", "new", "sold"])]
HIDING = {
    "an enum with no all": (
        {"status": {"type": "string", "enum": ["new", "sold"], "default": "new"}},
        lambda query, pet: pet["status"] == query.get("status", "new"),
        "pets.status",
    ),
    "an include switch": (
        {"include_archived": "boolean"},
        lambda query, pet: query.get("include_archived") == "true" or not pet["archived"],
        "pets.archived",
    ),
    "a switch that means only": (
        {"archived": {"type": "boolean", "default": False}},
        lambda query, pet: pet["archived"] == (query.get("archived") == "true"),
        "pets.archived",
    ),
    "a switch that means also": (
        {"archived": {"type": "boolean", "default": False}},
        lambda query, pet: query.get("archived") == "true" or not pet["archived"],
        "pets.archived",
    ),
}


def pets(parameters, shows):
    paths = {"/pets": get(array(record(id="integer", status="string", archived="boolean")), **parameters)}
    return RestApi(
        document(paths), {"/pets": lambda request: [pet for pet in PETS if shows(request.query, pet)]}
    )


@pytest.mark.parametrize("kind", HIDING)
async def test_a_default_that_hides_rows_can_be_lifted(kind):
    parameters, shows, lift = HIDING[kind]
    async with pets(parameters, shows).connect() as connection:
        assert await connection.count("pets") == 2
        assert await connection.count("pets", lift=[lift]) == 3


async def test_a_default_whose_other_values_are_unknown_gives_no_total():
    async with pets(
        {"status": {"type": "string", "default": "new"}}, HIDING["an enum with no all"][1]
    ).connect() as api:
        assert (await api.count("pets"), await api.count("pets", where("status", "eq", "sold"))) == (2, 1)
        with pytest.raises(TooManyRows):
            await api.count("pets", lift=["pets.status"])


async def test_a_default_on_no_field_is_still_shown():
    async with pets({"days": {"type": "integer", "default": 30}}, lambda *_: True).connect() as connection:
        result = await connection.run({"from": "pets", "measures": [COUNT]})
    assert result.rows == [(3,)]
    assert "Only what the app lists for days 30" in result.reading
