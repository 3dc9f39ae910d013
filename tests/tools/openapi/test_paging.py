"""Every kind of paging is read to the end, and whatever is not never passes as complete."""

import pytest
from aiohttp import web

from fidara_core.errors import AppUnavailable, TooManyRows
from tests.support.rest import RestApi, array, document, get, record, where

THING = record(id="integer", name="string")
BARE = array(THING)
CAP = 7


def things(count):
    return [{"id": n, "name": f"Thing {n}"} for n in range(1, count + 1)]


def within(name="data"):
    return record(**{name: BARE})


def number(request, name, default=0):
    return int(request.query.get(name, default))


def paged(request, rows, first=1):
    size = min(number(request, "limit", CAP), CAP)
    start = max(number(request, "page", first) - first, 0) * size
    return rows[start : start + size]


def by_page_of_the_size_asked(request, rows):
    start = (number(request, "page", 1) - 1) * number(request, "limit")
    return rows[start : start + min(CAP, number(request, "limit"))]


def by_page_with_a_link_that_forgets_the_cap(request, rows):
    headers = {"X-Total-Count": str(len(rows)), "Link": f'<{request.url}>; rel="first"'}
    return web.json_response(paged(request, rows), headers=headers)


def by_page_until_404(request, rows):
    return paged(request, rows) or ([] if not rows else web.Response(status=404))


def from_place(name, build):
    def handler(request, rows):
        start = number(request, name)
        return build(
            request, rows[start : start + CAP], start + CAP if start + CAP < len(rows) else None, rows
        )

    return handler


def link_header(request, page, onward, _):
    link = {"Link": f'<{request.url.with_query(at=onward)}>; rel="next"'} if onward else {}
    return web.json_response(page, headers=link)


PAGE = {"page": "integer", "limit": "integer"}
WHOLE = {
    "page": (BARE, PAGE, paged),
    "page from 0, undocumented": (BARE, PAGE, lambda request, rows: paged(request, rows, first=0)),
    "page from 1": (BARE, PAGE | {"page": {"type": "integer", "default": 1}}, paged),
    "page from 1, documented from 0": (
        BARE,
        PAGE | {"page": {"type": "integer", "default": 0}},
        lambda request, rows: paged(request, rows) if number(request, "page") else [],
    ),
    "page of the size asked": (BARE, PAGE, by_page_of_the_size_asked),
    "page with a false last link": (BARE, PAGE, by_page_with_a_link_that_forgets_the_cap),
    "page until 404": (BARE, PAGE, by_page_until_404),
    "page that counts only itself": (
        within(),
        PAGE,
        lambda request, rows: {"data": (page := paged(request, rows)) or None, "count": len(page)},
    ),
    "offset": (
        BARE,
        {"offset": "integer", "limit": "integer"},
        from_place("offset", lambda _, page, *__: page),
    ),
    "offset in a nested envelope": (
        record(data=record(items=BARE, total="integer")),
        {"skip": "integer", "take": "integer"},
        from_place("skip", lambda _, page, __, rows: {"data": {"items": page, "total": len(rows)}}),
    ),
    "cursor": (
        within("things"),
        {"cursor": "string"},
        from_place("cursor", lambda _, page, onward, __: {"things": page, "meta": {"next_cursor": onward}}),
    ),
    "token left out at the end": (
        record(things=BARE, nextPageToken="string"),
        {"pageToken": "string", "pageSize": "integer"},
        from_place(
            "pageToken",
            lambda _, page, onward, __: {"things": page} | ({"nextPageToken": onward} if onward else {}),
        ),
    ),
    "last key": (
        within(),
        {"starting_after": "string", "limit": "integer"},
        from_place("starting_after", lambda _, page, onward, __: {"data": page, "has_more": bool(onward)}),
    ),
    "next URL": (
        within("results"),
        {},
        from_place(
            "at",
            lambda r, page, onward, _: {"results": page, "next": onward and str(r.url.with_query(at=onward))},
        ),
    ),
    "relative link": (
        within(),
        {},
        from_place(
            "at", lambda _, page, onward, __: {"data": page, "links": {"next": onward and f"?at={onward}"}}
        ),
    ),
    "Link header": (BARE, {}, from_place("at", link_header)),
    "none": (BARE, {}, lambda _, rows: rows),
    "a limit alone, with a total": (
        within(),
        {"limit": "integer"},
        lambda _, rows: {"data": rows, "total": len(rows)},
    ),
}
CUT = {
    "page is ignored": (BARE, PAGE, lambda _, rows: rows[:CAP]),
    "a limit alone": (BARE, {"limit": "integer"}, lambda _, rows: rows[:CAP]),
    "a limit and an unrelated link": (
        BARE,
        {"limit": "integer"},
        lambda _, rows: web.json_response(rows[:CAP], headers={"Link": '</docs>; rel="help"'}),
    ),
    "an unknown parameter": (BARE, {"scroll_id": "string"}, lambda _, rows: rows[:CAP]),
    "an unknown cursor": (
        within(),
        {"cursor": "string"},
        from_place("cursor", lambda _, p, o, __: {"data": p, "weiter": o}),
    ),
    "a cursor with no parameter": (within(), {}, lambda _, rows: {"data": rows[:CAP], "next_cursor": "abc"}),
    "more, with no way on": (within(), {}, lambda _, rows: {"data": rows[:CAP], "has_more": True}),
    "a larger total": (within(), {}, lambda _, rows: {"data": rows[:CAP], "total_count": len(rows)}),
    "more pages": (within(), {}, lambda _, rows: {"data": rows[:CAP], "meta": {"total_pages": 4}}),
    "a range": (BARE, {}, lambda _, rows: web.json_response(rows[:CAP], headers={"Content-Range": "0-6/23"})),
    "a depth limit": (within(), PAGE, lambda r, rows: {"data": paged(r, rows[:14]), "total": len(rows)}),
    "a link to itself": (within(), {}, lambda request, rows: {"data": rows[:CAP], "next": str(request.url)}),
    "an order that shifts": (
        BARE,
        PAGE,
        lambda request, rows: paged(request, [*rows[:7], rows[0], *rows[8:]]),
    ),
}


def api(kind, count=23):
    reply, parameters, handler = kind
    return RestApi(
        document({"/things": get(reply, **parameters)}), {"/things": lambda r: handler(r, things(count))}
    )


@pytest.mark.parametrize("kind", WHOLE)
@pytest.mark.parametrize("count", [0, 3, 14, 23])
async def test_a_list_is_read_to_its_end_though_pages_are_capped(kind, count):
    async with api(WHOLE[kind], count).connect() as connection:
        result = await connection.run({"from": "things", "order": [{"ref": "id"}]})
    assert result.complete
    assert [row[0] for row in result.rows] == list(range(1, count + 1))


@pytest.mark.parametrize("kind", CUT)
async def test_a_cut_list_is_marked_and_gives_no_figure(kind):
    async with api(CUT[kind]).connect() as connection:
        result = await connection.run({"from": "things"})
        assert result.rows and not result.complete
        with pytest.raises(TooManyRows):
            await connection.count("things")


@pytest.mark.parametrize(
    "step",
    [
        {"order": [{"ref": "id", "desc": True}], "limit": 3},
        {"derive": [{"name": "place", "fn": "rank", "order": [{"ref": "id", "desc": True}]}]},
        {
            "join": [
                {
                    "table": "things",
                    "as": "twin",
                    "kind": "has_no",
                    "on": [{"left": "things.id", "right": "twin.id"}],
                }
            ]
        },
        {"where": [where("name", "named", "Quartz")]},
        {"where": [where("name", "named", "Thing 2")]},
    ],
)
async def test_nothing_that_depends_on_the_missing_rows_is_answered(step):
    async with api(CUT["a larger total"]).connect() as connection:
        with pytest.raises(TooManyRows):
            await connection.run({"from": "things"} | step)


@pytest.mark.parametrize("limit", [{"row_cap": 22}, {"openapi_request_budget": 3}])
async def test_the_limits_cut_a_fetch(limit):
    rest = api(WHOLE["offset"])
    async with rest.connect(**limit) as connection:
        assert not (await connection.run({"from": "things"})).complete
        assert len(rest.requests) <= 4
        assert (await connection.run({"from": "things", "limit": 5})).complete
        with pytest.raises(TooManyRows):
            await connection.count("things")


async def test_a_total_past_the_row_cap_ends_a_calculation_at_once():
    rest = api(WHOLE["offset in a nested envelope"], 500)
    async with rest.connect(row_cap=100) as connection:
        with pytest.raises(TooManyRows):
            await connection.count("things")
    assert len(rest.requests) == 1


@pytest.mark.parametrize(
    "handler",
    [
        lambda request, rows: (
            {"data": rows[:CAP]} if "page" not in request.query else web.Response(status=500)
        ),
        lambda request, rows: (
            {"data": rows[:CAP]} if "page" not in request.query else web.Response(status=400)
        ),
        lambda request, rows: (
            {"data": rows[:CAP]} if "page" not in request.query else web.Response(status=403)
        ),
        lambda *_: {"error": "try later", "data": None},
        lambda _, rows: {"renamed": rows},
        lambda *_: web.Response(text="<html>Sign in</html>"),
    ],
)
async def test_a_failure_is_never_an_empty_page(handler):
    async with api((within(), PAGE, handler)).connect() as connection:
        with pytest.raises(AppUnavailable):
            await connection.count("things")


async def test_corrections_teach_an_unknown_paging():
    paging = {"kind": "cursor", "parameter": "cursor", "next": "weiter"}
    async with api(CUT["an unknown cursor"]).connect(
        {"paths": {"/things": {"paging": paging}}}
    ) as connection:
        assert await connection.count("things") == 23
