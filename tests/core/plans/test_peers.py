"""A rank, a share or a "lowest" is not told against records whose rows the user cannot read."""

import pytest

from fidara_core import User
from fidara_core.turn.components import pick_component
from fidara_core.turn.summary import summarise
from fidara_tools.export.cells import notes_of
from fidara_tools.export.table import table_of
from tests.support.databases import Sample
from tests.support.shop import KEYED, cond, fk, fn, ref

NAMED = {"id": "integer", "name": "string"}
SAMPLES = [
    Sample("regions", NAMED, [(1, "West"), (2, "East"), (3, "North"), (4, "Europe")], KEYED),
    Sample("reps", NAMED, [(5, "Sam"), (6, "Grace"), (7, "Tom")], KEYED),
    Sample("products", NAMED, [(1, "Bolt"), (2, "Nut"), (3, "Saw")], KEYED),
    Sample(
        "customers",
        NAMED | {"region_id": fk("regions.id"), "rep_id": fk("reps.id")},
        [(1, "Acme", 1, 5), (2, "Birch", 1, 5), (3, "Cedar", 2, 6), (4, "Dune", 4, 7)],
        KEYED | {"owner": "rep_id"},
    ),
    Sample(
        "sales",
        {
            "id": "integer",
            "customer_id": fk("customers.id"),
            "product_id": fk("products.id"),
            "status": "string",
            "total": "integer",
        },
        [(1, 1, 1, "paid", 30), (2, 2, 2, "paid", 10), (3, 3, 1, "paid", 60), (4, 4, 3, "open", 900)],
        KEYED,
    ),
]


def scoped(**scope):
    return {"customers": scope, "sales": {"scope_via": "customer_id"}}


def in_regions(*regions):
    return scoped(record_scope=[{"column": "region_id", "op": "in", "value": regions}])


SAM = scoped(record_scope=[{"column": "rep_id", "op": "eq", "value": 5}])
ME = cond("customers.rep_id", "eq", {"user": "id"})
REVENUE = fn("revenue", "sum", "sales.total")
MINE = fn("mine", "sum", "sales.total", where=[ME])
BEST_FIRST = [{"ref": "revenue", "desc": True}]
RANK = fn("x", "rank", order=BEST_FIRST)
SOLD = {"name": "sold", "from": "sales", "measures": [REVENUE]}
BY_REP = SOLD | {"group": ["reps.name"]}


def every(table, **more):
    joins = [{"table": "customers"}] * (table != "products") + [{"table": "sales"}]
    return SOLD | {"from": table, "join": joins, "group": [f"{table}.name"]} | more


def column(result, name):
    return result.cells(next(each for each in result.columns if each.name == name))


AGAINST_PEERS = {
    "rank": [BY_REP | {"derive": [RANK]}],
    "rank among all reps": [every("reps", derive=[RANK])],
    "rank alone": [every("reps", derive=[RANK | {"fn": "row_number"}], select=["reps.name", "x"])],
    "my rank": [BY_REP | {"derive": [RANK]}, {"from": "sold", "where": [cond("name", "eq", "Sam")]}],
    "share": [every("reps", derive=[fn("x", "share", "revenue")])],
    "my share": [SOLD | {"measures": [MINE, REVENUE], "derive": [fn("x", "ratio", "mine", "revenue")]}],
    "percent": [
        SOLD
        | {
            "measures": [MINE, REVENUE],
            "derive": [fn("scaled", "multiply", "mine", 100), fn("x", "divide", "scaled", "revenue")],
            "select": ["mine", "x"],
        }
    ],
    "share in two steps": [
        SOLD,
        {
            "from": "sales",
            "where": [ME],
            "measures": [fn("own", "sum", "total")],
            "derive": [fn("x", "ratio", "own", "sold.revenue")],
        },
    ],
    "one more than those ahead": [
        BY_REP,
        {"name": "own", "from": "sold", "where": [cond("name", "eq", "Sam")], "limit": 1},
        {
            "from": "sold",
            "where": [cond("revenue", "gt", ref("own.revenue"))],
            "measures": [fn("ahead", "count")],
            "derive": [fn("x", "add", "ahead", 1)],
        },
    ],
    "gap to the best": [
        BY_REP | {"derive": [fn("top", "window_max", "revenue"), fn("x", "subtract", "top", "revenue")]}
    ],
    "gap to the average": [
        BY_REP,
        {"name": "usual", "from": "sold", "measures": [fn("mean", "avg", "revenue")]},
        {"from": "sold", "derive": [fn("x", "subtract", "revenue", "usual.mean")]},
    ],
}


@pytest.mark.parametrize("scope", [SAM, scoped(row_filter="rep_id = 5")], ids=["rule", "filter"])
@pytest.mark.parametrize("kind", AGAINST_PEERS)
async def test_a_comparison_with_no_readable_peer_is_empty_and_marked(load, kind, scope):
    result = await load(SAMPLES, scope, user=User("5"))(*AGAINST_PEERS[kind])
    assert set(column(result, "x")) == {None}
    assert summarise(result, "en").startswith(
        "Your access leaves nothing to compare with, so I cannot tell “"
    )
    exported = table_of(result, pick_component(result), "en")
    assert exported.headings[exported.places["x"]].endswith("(not known with your access)")
    assert any("nothing to compare with" in note for note in notes_of(result))


async def test_the_users_own_figure_is_still_told(load):
    result = await load(SAMPLES, SAM)(BY_REP | {"derive": [RANK | {"label": "Rank"}]})
    assert summarise(result, "en").startswith(
        "Your access leaves nothing to compare with, so I cannot tell “Rank”. Revenue for Sam: 40, going by"
    )


async def test_a_managers_share_of_all_that_he_sees_is_empty(load):
    result = await load(SAMPLES, in_regions(1, 2), user=User("2"))(*AGAINST_PEERS["my share"])
    assert result.rows == [(100, 100, None)]
    assert "I took your customers to be all those that you can see, whoever their “Rep" in result.notes[1]


PAID = fn("paid", "sum", "sales.total", where=[cond("status", "eq", "paid")])
OF_SAM = MINE | {"where": [cond("reps.name", "eq", "Sam")]}
BY_CUSTOMER = SOLD | {"group": ["customers.name"]}


@pytest.mark.parametrize(
    ("step", "cells"),
    [
        (BY_CUSTOMER | {"derive": [fn("x", "share", "revenue")]}, [0.75, 0.25]),
        (BY_CUSTOMER | {"derive": [fn("x", "share", "revenue")], "order": BEST_FIRST, "limit": 1}, [0.75]),
        (BY_CUSTOMER | {"derive": [RANK], "where": [cond("x", "eq", 1)]}, [1]),
        (SOLD | {"measures": [PAID, REVENUE], "derive": [fn("x", "ratio", "paid", "revenue")]}, [1]),
        (SOLD | {"measures": [PAID, REVENUE], "derive": [fn("x", "subtract", "revenue", "paid")]}, [0]),
        (SOLD | {"measures": [OF_SAM, REVENUE], "derive": [fn("x", "greatest", "mine", "revenue")]}, [40]),
    ],
)
async def test_a_comparison_among_the_users_own_records_stands(load, step, cells):
    assert column(await load(SAMPLES, SAM)(step), "x") == cells


async def test_a_count_of_those_ahead_stands_where_there_are_others(load):
    assert column(
        await load(SAMPLES, in_regions(1, 2))(*AGAINST_PEERS["one more than those ahead"]), "x"
    ) == [2]


async def test_another_managers_region_has_no_figure_and_no_rank(load):
    step = every("regions", measures=[REVENUE, fn("n", "count", "sales")], derive=[RANK])
    result = await load(SAMPLES, in_regions(1, 2, 3))(step | {"select": ["regions.name", "n", "x"]})
    assert [row[:3] for row in result.rows] == [
        ("East", 1, 1),
        ("Europe", None, None),
        ("North", 0, 3),
        ("West", 2, 2),
    ]
    assert result.notes == ("A figure is left empty where the records behind it are outside your access.",)


OR_ZERO, LOW_FIRST = fn("figure", "coalesce", "revenue", 0), [{"ref": "figure"}]


def lowest(table):
    key = f"customers.{table[:-1]}_id"
    on = [{"left": f"{table}.id", "right": f"sold.{table[:-1]}_id"}]
    return {
        "limit": [every(table, derive=[OR_ZERO], order=LOW_FIRST, limit=1)],
        "count": [
            every(
                table,
                measures=[fn("figure", "count", "customers")],
                join=[{"table": "customers"}],
                order=LOW_FIRST,
                limit=1,
            )
        ],
        "rank": [
            every(table, derive=[OR_ZERO, fn("x", "rank", order=LOW_FIRST)], where=[cond("x", "eq", 1)])
        ],
        "later step": [every(table, derive=[OR_ZERO]), {"from": "sold", "order": LOW_FIRST, "limit": 1}],
        "joined step": [
            SOLD | {"group": [key]},
            {
                "from": table,
                "join": [{"table": "sold", "on": on}],
                "derive": [fn("x", "coalesce", "sold.revenue", 0)],
                "select": [f"{table}.name", "x"],
                "order": [{"ref": "x"}],
                "limit": 1,
            },
        ],
        "minimum": [
            every(table),
            {"name": "low", "from": "sold", "measures": [fn("least", "min", "revenue")]},
            {"from": "sold", "where": [cond("revenue", "eq", ref("low.least"))]},
        ],
    }


@pytest.mark.parametrize("kind", lowest("regions"))
@pytest.mark.parametrize(
    ("table", "regions", "by_revenue", "by_count"),
    [
        ("regions", (1, 2), "West", "East"),
        ("regions", (1, 2, 3), "North", "North"),
        ("reps", (1, 2), "Sam", "Grace"),
    ],
)
async def test_the_lowest_is_not_a_record_whose_rows_are_hidden(
    load, kind, table, regions, by_revenue, by_count
):
    result = await load(SAMPLES, in_regions(*regions))(*lowest(table)[kind])
    assert column(result, "name") == [by_count if kind == "count" else by_revenue]
    assert "that you can see are left out, and not counted as zero." in result.notes[0]
    assert "not 0" not in result.reading and "over 0" not in result.reading


async def test_a_product_that_the_user_never_sold_is_his_lowest(load):
    result = await load(SAMPLES, SAM)(every("products", derive=[OR_ZERO], order=LOW_FIRST, limit=1))
    assert column(result, "name") == ["Saw"] and "that you can see" in summarise(result, "en")


async def test_an_average_per_region_leaves_out_other_managers_regions(load):
    counted = every("regions", measures=[fn("n", "count", "sales")])
    result = await load(SAMPLES, in_regions(1, 2, 3))(
        counted, {"from": "sold", "measures": [fn("x", "avg", "n")]}
    )
    assert result.rows == [(1,)]


async def test_another_managers_region_is_not_under_a_threshold(load):
    step = every("regions", derive=[OR_ZERO], where=[cond("figure", "lt", 50)])
    assert column(await load(SAMPLES, in_regions(1, 2, 3))(step), "name") == ["North", "West"]


@pytest.mark.parametrize("on", [[], [{"left": "regions.id", "right": "sold.region_id"}]], ids=["key", "on"])
async def test_nor_is_it_among_those_that_do_not_reach_one(load, on):
    reaching = SOLD | {"group": ["customers.region_id"], "where": [cond("revenue", "gte", 50)]}
    under = {"from": "regions", "join": [{"table": "sold", "kind": "has_no", "on": on}]}
    result = await load(SAMPLES, in_regions(1, 2, 3))(reaching, under)
    assert sorted(column(result, "name")) == ["North", "West"]
    assert result.access_notes and "are left out, and not counted as zero" in summarise(result, "en")


MEAN = {"from": "sold", "measures": [fn("x", "avg", "revenue", label="Mean")]}


@pytest.mark.parametrize("scope", [SAM, scoped(row_filter="rep_id = 5")], ids=["rule", "filter"])
async def test_a_reps_own_figure_is_not_the_average_per_rep(load, scope):
    run = load(SAMPLES, scope, user=User("5"))
    result = await run(BY_REP, MEAN)
    assert result.rows == [(None,)] and summarise(result, "en").startswith("Your access leaves nothing")
    assert (await run(BY_CUSTOMER | {"where": [cond("total", "gt", 20)]}, MEAN)).rows == [(30,)]


@pytest.mark.parametrize(
    ("groups", "mean", "each"),
    [
        (BY_REP | {"where": [cond("status", "eq", "paid")]}, 50, "rep with matching sales, 2"),
        (every("regions"), 250, "region, 4"),
        (BY_CUSTOMER | {"order": BEST_FIRST, "limit": 2}, 480, "customer, 2"),
    ],
)
async def test_an_average_per_record_says_how_many_it_is_over(load, groups, mean, each):
    result = await load(SAMPLES)(groups, MEAN)
    assert result.rows == [(mean,)]
    assert result.notes == (f"“Mean” takes one figure for each {each} in all.",)
