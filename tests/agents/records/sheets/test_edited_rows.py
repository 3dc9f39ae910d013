"""Importing a sheet again after some of its rows were edited."""

import pytest

from tests.agents.records.sheets.test_import import apply
from tests.support.sheets import open_desk
from tests.support.writes import STORES, store_address

CUSTOMERS = "create_customer", "Name,Region"
ORDERS = "create_order", "customer_id,ordered_on,status,total"
FIRMS = "Acme,West Bolt,East Cog,East"
A, B, C = "1,2025-03-01,open,10", "2,2025-03-02,open,20", "3,2025-03-03,open,30"


async def check(desk, kind, lines, *, same_file=False):
    action, header = kind
    content = "\n".join([header, *lines.split()])
    if same_file:
        await desk.api.send(
            "admin", f"POST /files/{desk.file_id}/versions", files={"file": ("a.csv", content)}
        )
    else:
        await desk.upload(content, "a.csv")
    fields = [{"field": column.lower(), "column": column} for column in header.split(",")]
    return await desk.ok("POST", "/import", {"plan": {"action": action, "fields": fields}})


async def imported(desk, kind, lines, **options):
    return (await apply(desk, (await check(desk, kind, lines, **options))["proposal"])).json()["proposal"]


def act(desk, proposal, verb, body=None):
    return desk.api.ok("admin", f"POST /write/proposals/{proposal['id']}/{verb}", body)


def customers(desk):
    return sorted(
        map(tuple, desk.api.app.database.execute("SELECT name, region FROM customers WHERE id > 4"))
    )


@pytest.mark.parametrize(
    ("kind", "first", "second", "same_file", "expected"),
    [
        (CUSTOMERS, FIRMS, "Dart,East Bolt,North Acme,West", False, "new edited written"),
        (CUSTOMERS, FIRMS, "Dart,North Acme,West Boult,East Cog,East", False, "new written edited written"),
        (CUSTOMERS, FIRMS, "Cog,South", False, "edited"),
        (CUSTOMERS, FIRMS, "Acme,West Bolt, Cog,East", False, "written written written"),
        (CUSTOMERS, FIRMS, "Dart,West Echo,East", False, "new new"),
        (CUSTOMERS, FIRMS, "Bolt,East Cog,East Dart,East", False, "written written new"),
        (ORDERS, f"{A} {B} {C}", f"{C} {A} 2,2025-03-02,open,25", False, "written written edited"),
        (ORDERS, f"{A} {B} {C}", f"{A} 2,2025-03-02,shipped,25 {C}", False, "written edited written"),
        (ORDERS, f"{A} {B}", f"{A} {B} 2,2025-03-02,open,25", False, "written written new"),
        (ORDERS, f"{A} {B}", f"{A} 4,2025-04-04,open,40", False, "written new"),
        (ORDERS, A, "1,2025-03-01,open,15", True, "edited"),
        (ORDERS, A, "1,2025-04-01,open,10", False, "new"),
    ],
)
async def test_an_edited_row_is_told_from_a_new_one(desk, kind, first, second, same_file, expected):
    await imported(desk, kind, first)
    rows = (await check(desk, kind, second, same_file=same_file))["proposal"]["rows"]
    assert " ".join(row["earlier"] or "new" for row in rows) == expected
    assert all(row["state"] == "repeat" for row in rows if row["earlier"])


@pytest.mark.parametrize("engine", STORES)
async def test_an_edit_updates_its_record_in_the_edited_fields_alone(engine, tmp_path):
    with store_address(engine, tmp_path) as address:
        async with open_desk(database_url=address) as desk:
            await imported(desk, CUSTOMERS, FIRMS)
            desk.api.app.database.execute("UPDATE customers SET name = 'Bolt Ltd' WHERE name = 'Bolt'")
            edited = "Acme,West Bolt,North Cog,East Dart,East"
            checked = await check(desk, CUSTOMERS, edited)
            assert "1 row edited since it was imported" in checked["text"]
            assert checked["proposal"]["can_amend"]
            first, update = [await act(desk, checked["proposal"], "amend") for _ in range(2)]
            assert (
                await desk.api.fails("admin", "POST /write/apply", {"approval_id": first["approval_id"]})
            )[0] == 409
            await apply(desk, update)
            assert (await apply(desk, checked["proposal"])).json()["proposal"]["amendment"] == update["id"]
            assert customers(desk) == [
                ("Acme", "West"),
                ("Bolt Ltd", "North"),
                ("Cog", "East"),
                ("Dart", "East"),
            ]
            assert (await check(desk, CUSTOMERS, edited))["proposal"]["repeats"] == {"written": 4}

            again = await check(desk, CUSTOMERS, edited.replace("Bolt,North", "Bolts,North"))
            assert [row["set"] for row in (await act(desk, again["proposal"], "amend"))["rows"]] == [
                {"name": "Bolts"}
            ]


async def test_with_no_update_on_offer_the_row_is_added_only_if_the_user_says_so(desk):
    catalogue = desk.api.app.users["admin"].catalogue
    catalogue["actions"] = [each for each in catalogue["actions"] if each["verb"] == "create"]
    await imported(desk, CUSTOMERS, FIRMS)
    checked = await check(desk, CUSTOMERS, "Acme,West Bolt,North")
    assert "in the app" in checked["text"] and not checked["proposal"]["can_amend"]
    assert (await desk.api.fails("admin", f"POST /write/proposals/{checked['proposal']['id']}/amend"))[
        0
    ] == 409
    await apply(desk, await act(desk, checked["proposal"], "renew", {"repeat": ["edited"]}))
    assert customers(desk) == [("Acme", "West"), ("Bolt", "East"), ("Bolt", "North"), ("Cog", "East")]


async def test_an_edit_that_the_update_cannot_make_whole_is_not_made_in_part(desk):
    actions = desk.api.app.users["admin"].catalogue["actions"]
    actions[3] = actions[3] | {"fields": ["status"]}
    await imported(desk, ORDERS, f"{A} {B}")
    checked = await check(desk, ORDERS, f"{A} 2,2025-03-02,shipped,25")
    [row] = (await act(desk, checked["proposal"], "amend"))["rows"]
    assert (row["state"], row["message"]) == (
        "invalid",
        "Total cannot be changed from here once its record exists.",
    )
