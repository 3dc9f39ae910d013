"""A ranking never drops a tie unsaid, and groups that overlap say so."""

import pytest

from fidara_core.turn.components import pick_component
from tests.support.databases import Sample
from tests.support.reader import plan
from tests.support.shop import KEYED, SHOP, cond, fk, fn, ref

PEOPLE = Sample(
    "people",
    {"id": "integer", "name": "string", "team": "string", "score": "integer"},
    [(1, "Ann", "x", 9), (2, "Bo", "x", 9), (3, "Cy", "y", 5), (4, "Di", "y", 3), (5, "Ed", "y", 3)],
    KEYED,
)
CALLS = Sample(
    "calls",
    {"id": "integer", "person_id": fk("people.id"), "minutes": "integer"},
    [(1, 1, 10), (2, 1, 20), (3, 2, 30), (4, 3, 5)],
    KEYED,
)
BY_SCORE = [{"ref": "score", "desc": True}]
RANKED = {"from": "people", "select": ["name", "score"], "order": BY_SCORE}
BEST = RANKED | {"select": ["id", "name", "score"], "limit": 1}
KEPT = ("There is a tie for first place by score, so all that tie are included.",)


def cut_at(place):
    return (f"The ranking by score cuts a tie at place {place}: others with the same value are left out.",)


def names(result):
    return [row[0] for row in result.rows]


async def test_the_most_gives_all_that_tie(load):
    step = {"from": "calls", "group": ["people.name"], "measures": [fn("score", "sum", "minutes")]}
    result = await load([PEOPLE, CALLS])(step | {"order": BY_SCORE, "limit": 1})
    assert [row[:2] for row in result.rows] == [("Ann", 30), ("Bo", 30)]
    assert result.notes == KEPT


@pytest.mark.parametrize(
    ("cut", "listed", "notes"),
    [
        ({"limit": 1}, ["Ann", "Bo"], KEPT),
        ({"limit": 2}, ["Ann", "Bo"], ()),
        ({"limit": 4}, ["Ann", "Bo", "Cy", "Di"], cut_at(4)),
        ({"limit": 5}, ["Ann", "Bo", "Cy", "Di", "Ed"], ()),
        ({"limit": 1, "offset": 1}, ["Bo"], cut_at(1)),
        ({"limit": 1, "offset": 2}, ["Cy"], ()),
        ({"limit": 1, "order": [*BY_SCORE, {"ref": "name"}]}, ["Ann"], ()),
        ({"limit": 1, "select": ["score"]}, [9], ()),
    ],
)
async def test_a_ranking_says_when_it_cuts_a_tie(load, cut, listed, notes):
    result = await load([PEOPLE])(RANKED | cut)
    assert (names(result), result.notes, result.complete) == (listed, notes, True)


async def test_a_ranking_with_no_tie_takes_one_query(load):
    run = load([PEOPLE])
    await run(RANKED | {"limit": 3})
    assert len(run.data._source.sent) == 1


async def test_a_plan_made_from_sql_keeps_its_one_row(load):
    verbatim = plan(RANKED | {"limit": 1}).model_copy(update={"verbatim": True})
    result = await load([PEOPLE]).data.run(verbatim)
    assert (names(result), result.notes) == (["Ann"], cut_at(1))


@pytest.mark.parametrize(
    "reading",
    [
        {"join": [{"table": "step1", "kind": "inner"}]},
        {"join": [{"table": "step1", "kind": "has"}]},
        {"where": [cond("person_id", "eq", ref("step1.id"))]},
    ],
)
async def test_a_later_step_gets_all_that_tie(load, reading):
    result = await load([PEOPLE, CALLS])(BEST, {"from": "calls", "select": ["calls.minutes"]} | reading)
    assert (sorted(names(result)), result.notes) == ([10, 20, 30], KEPT)


async def test_a_first_row_that_must_be_one_value_says_that_it_ties(load):
    run = load([PEOPLE, CALLS])
    others = await run(BEST, {"from": "people", "where": [cond("id", "gt", ref("step1.id"))]})
    assert (len(others.rows), others.notes) == (4, cut_at(1))
    below = await run(BEST, {"from": "people", "where": [cond("score", "lt", ref("step1.score"))]})
    assert (len(below.rows), below.notes) == (3, ())


@pytest.mark.parametrize(("limit", "notes"), [(3, ()), (4, cut_at(4))])
async def test_an_earlier_steps_cut_is_said_too(load, limit, notes):
    result = await load([PEOPLE])(
        RANKED | {"limit": limit}, {"from": "step1", "measures": [fn("n", "count")]}
    )
    assert (result.rows, result.notes) == ([(limit,)], notes)


@pytest.mark.parametrize("later", [False, True])
@pytest.mark.parametrize(
    ("test", "count", "notes"),
    [
        (cond("place", "eq", 1), 3, KEPT),
        (cond("place", "lte", 2), 4, cut_at(2)),
        (cond("place", "lt", 4), 5, ()),
    ],
)
async def test_the_top_of_each_group(load, later, test, count, notes):
    placed = {"from": "people", "derive": [fn("place", "row_number", within=["team"], order=BY_SCORE)]}
    steps = [placed, {"from": "step1", "where": [test]}] if later else [placed | {"where": [test]}]
    result = await load([PEOPLE])(*steps)
    assert (len(result.rows), result.notes) == (count, notes)


async def test_each_currencys_first_place_keeps_its_tie(load):
    columns = {
        "name": "string",
        "currency": "string",
        "score": {"type": "integer", "unit": {"column": "currency"}},
    }
    bills = Sample("bills", columns, [("a", "EUR", 5), ("b", "EUR", 5), ("c", "EUR", 1), ("d", "JPY", 7)])
    result = await load([bills])(RANKED | {"from": "bills", "limit": 1})
    assert (names(result), result.notes) == (["a", "b", "d"], KEPT)


@pytest.mark.parametrize(
    ("measure", "figures"),
    [
        (fn("figure", "count", "orders"), [2, 3]),
        (fn("figure", "sum", "orders.id", whole=True), [4, 10]),
        (fn("figure", "count_distinct", "order_id"), [2, 3]),
        (fn("figure", "count_distinct", "quantity"), [3, 2]),
    ],
)
async def test_groups_that_overlap_say_so_and_have_no_total_or_pie(load, measure, figures):
    result = await load(SHOP)({"from": "lines", "group": ["product"], "measures": [measure]})
    assert [row[1] for row in result.rows] == figures
    assert result.notes == (
        "The groups overlap wherever the same thing counts under more than one product, "
        "so adding up their figure gives no true total.",
    )
    component = pick_component(result)
    assert (component.totals, component.charts) == ({}, ["bar"])


@pytest.mark.parametrize("measure", [fn("n", "sum", "quantity"), fn("n", "count_distinct", "id")])
async def test_groups_that_are_apart_need_no_note(load, measure):
    assert (await load(SHOP)({"from": "lines", "group": ["product"], "measures": [measure]})).notes == ()
