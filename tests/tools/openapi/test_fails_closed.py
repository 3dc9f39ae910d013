"""An API that pages, refuses or types its values in an unusual way gives the right figure, or none."""

from decimal import Decimal
from itertools import count

import pytest
from aiohttp import web

from fidara_core.data.unseen.sentences import qualified
from fidara_core.errors import AppUnavailable, QueryFailed, TooManyRows
from tests.support.rest import COUNT, RestApi, array, document, get, record, where

ROWS = [{"id": n, "name": f"Thing {n}"} for n in range(250)]
THINGS = array(record(id="integer", name="string"))


def api(handler, reply=THINGS, **parameters):
    return RestApi(document({"/things": get(reply, **parameters)}), {"/things": handler})


def window(offset, size, cap, rows=ROWS):
    return lambda r: rows[int(r.query.get(offset, 0)) :][: min(int(r.query.get(size, cap)), cap)]


def by_token(request):
    start = int(request.query.get("offset", "t0").removeprefix("t"))
    return {
        "data": ROWS[start : start + 90],
        "next_page": {"offset": f"t{start + 90}"} if start < 160 else None,
    }


WHOLE = {
    "first and max": api(window("first", "max", 100), first="integer", max="integer"),
    "an object": api(window("offset", "limit", 20), params=record(limit="integer", offset="integer")),
    "a token": api(by_token, record(data=THINGS, next_page=record(offset="string")), offset="string"),
    "a search alone": api(lambda _: ROWS, q="string"),
}
CUT = {
    "206": api(lambda _: web.json_response(ROWS[:23], status=206)),
    "unexplained parameters": api(window("ab", "anzahl", 23), ab="integer", anzahl="integer"),
    "an unexplained default": api(window("ab", "anzahl", 23), anzahl={"type": "integer", "default": 23}),
    "undocumented pages": api(window("offset", "limit", 25)),
    "a silent cap": api(lambda _: ROWS[:100]),
}


@pytest.mark.parametrize("kind", WHOLE)
async def test_every_record_is_counted(kind):
    async with WHOLE[kind].connect() as connection:
        assert await connection.count("things") == 250


@pytest.mark.parametrize("kind", CUT)
async def test_a_page_is_not_taken_for_the_whole(kind):
    async with CUT[kind].connect() as connection:
        assert not (await connection.run({"from": "things"})).complete
        with pytest.raises(TooManyRows):
            await connection.count("things")


@pytest.mark.parametrize("with_total", [True, False])
async def test_a_deletion_between_pages_gives_no_figure(with_total):
    calls = count()

    def handler(request):
        rows = ROWS[1:] if next(calls) else ROWS
        headers = {"X-Total-Count": str(len(rows))} if with_total else {}
        return web.json_response(window("offset", "limit", 100, rows)(request), headers=headers)

    async with api(handler, offset="integer", limit="integer").connect() as connection:
        with pytest.raises(TooManyRows):
            await connection.count("things")


@pytest.mark.parametrize("given", [[], ROWS[:3]])
async def test_a_parameter_that_means_something_else_loses_no_rows(given):
    async with api(lambda r: given if r.query.get("name") else ROWS, name="string").connect() as connection:
        assert await connection.count("things", where("name", "eq", "Thing 77")) == 1


def shops(refuses, text=""):
    def sales(request):
        shop = int(request.match_info["id"])
        return web.Response(status=403, text=text) if refuses(shop) else ROWS[shop * 10 :][:10]

    paths = {"/shops": get(THINGS), "/shops/{id}/sales": get(THINGS)}
    return RestApi(document(paths), {"/shops": lambda _: ROWS[:5], "/shops/{id}/sales": sales})


@pytest.mark.parametrize("refused", [range(3, 99), range(3, 5), range(0, 99, 2)])
async def test_a_silent_rate_limit_gives_no_total(refused):
    calls = count()
    async with shops(lambda _: next(calls) in refused).connect() as connection:
        with pytest.raises(TooManyRows):
            await connection.count("sales")


async def test_a_rate_limit_that_only_the_body_names_is_an_outage():
    async with shops(lambda shop: shop > 2, "API rate limit exceeded").connect() as connection:
        with pytest.raises(AppUnavailable, match="rate limit"):
            await connection.count("sales")


@pytest.mark.parametrize(
    ("allowed", "notes"), [(3, ("Limited to the sales that your access allows.",)), (5, ())]
)
async def test_forbidden_parents_give_an_access_note(allowed, notes):
    async with shops(lambda shop: shop >= allowed).connect() as connection:
        result = await connection.run({"from": "sales", "measures": [COUNT]})
    assert (result.rows[0][0], result.access_notes) == (allowed * 10, notes)


async def test_an_absence_is_hedged():
    paths = {"/shops": get(THINGS), "/sales": get(array(record(id="integer", shop_id="integer")))}
    rest = RestApi(
        document(paths), {"/shops": lambda _: ROWS[:2], "/sales": lambda _: [{"id": 1, "shop_id": 0}]}
    )
    join = {"table": "sales", "kind": "has_no", "on": [{"left": "shops.id", "right": "sales.shop_id"}]}
    async with rest.connect() as connection:
        result = await connection.run({"from": "shops", "join": [join]})
    assert [row[0] for row in result.rows] == [1]
    sentence = qualified("1 shop has no sales.", result, "en")
    assert "sales that you can see" in sentence and "may still have sales that you cannot see" in sentence


async def highest(name, kind, texts=("9.50", "450.00", "1200.00")):
    rows = [{"id": n, name: text} for n, text in enumerate(texts)]
    async with api(lambda _: rows, array(record(id="integer", **{name: kind}))).connect() as connection:
        result = await connection.run(
            {"from": "things", "measures": [{"name": "m", "fn": "max", "args": [{"ref": name}]}]}
        )
    return result.rows[0][0]


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("total", "string"),
        ("betrag", {"type": "string", "pattern": r"^(?!^[-+.]*$)[+-]?0*\d*\.?\d*$"}),
        ("betrag", {"anyOf": [{"type": "number"}, {"type": "string"}]}),
        ("betrag", {"type": "string", "example": "12.30"}),
    ],
)
async def test_money_sent_as_text_is_a_number(name, kind):
    assert await highest(name, kind) == Decimal("1200.00")


async def test_a_long_integer_sent_as_text_is_a_number():
    assert await highest("views", {"type": "string", "format": "int64"}, ("9", "1200")) == 1200


async def test_a_phone_number_stays_text():
    assert await highest("phone", "string", ("9", "1200")) == "9"


@pytest.mark.parametrize("values", [("9.50", "1200.00"), ("9", "1200"), ("9.5", "1200")])
async def test_amounts_that_nothing_announced_give_no_figure(values):
    with pytest.raises(QueryFailed, match="calls text"):
        await highest("betrag", "string", values)
