"""New records that look like one in the app, or like an earlier row."""

import asyncio
from dataclasses import replace
from datetime import UTC, datetime
from types import SimpleNamespace

import pytest

from fidara_core import Change, User
from fidara_core.errors import CutFetch
from fidara_core.store import proposals, tables
from fidara_core.writes.records import Records
from tests.support.writes import full_shop, open_desk, states

QUARTZ = {"name": "Quartz Valves Ltd", "email": "a@quartz.example", "phone": "+1 775 555 0001"}
LIKENESS = [
    ({"name": "quartz valves"}, "name"),
    ({"name": "Quärtz-Valves, Limited"}, "name"),
    ({"name": "Valves Quartz"}, "name"),
    ({"name": "Quarzt Valves"}, "name"),
    ({"name": "QV", "email": "A@Quartz.example"}, "email"),
    ({"name": "Head office", "phone": "(775) 555-0001"}, "phone"),
    ({"name": "Quartz Valves 2"}, None),
    ({"name": "Quartz Pumps", "email": "b@quartz.example", "phone": "+1 775 555 0002"}, None),
]


def adding(desk, *records, token="west"):
    return desk.hold("create_customer", [Change(each) for each in records], token)


def customers(desk):
    return desk.sql("SELECT name, region FROM customers WHERE id > 4 ORDER BY id")


@pytest.mark.parametrize("row_cap", [1000, 2], ids=["one result", "a long table"])
async def test_a_twin_is_found_by_name_email_or_phone(tmp_path, row_cap):
    async with open_desk(f"sqlite:///{tmp_path}/store.sqlite", full_shop(), row_cap=row_cap) as desk:

        def found(held):
            return [row["twin"] and row["twin"]["by"] for row in held["rows"]]

        records, expected = map(list, zip(*LIKENESS, strict=True))
        assert found(await adding(desk, QUARTZ, *records)) == [None, *expected]
        await desk.apply(await adding(desk, QUARTZ))
        assert found(await adding(desk, *records)) == expected
        for record, by in LIKENESS:
            held = await adding(desk, record)
            assert (found(held), held["approval_id"] is None) == ([by], by is not None), record


async def test_a_placeholder_makes_no_twins(shop):
    blank = {"email": "n/a", "phone": "000 000 0000"}
    assert states(await adding(shop, {"name": "K1 Co", **blank}, {"name": "K2 Co", **blank})) == "ready ready"


async def test_a_twin_is_looked_for_only_in_the_users_scope(shop):
    [row] = (await adding(shop, {"name": "harbor supply"}))["rows"]
    assert (row["state"], row["twin"]) == ("ready", None)
    [row] = (await adding(shop, {"name": "harbor supply"}, token="east"))["rows"]
    assert (row["state"], row["twin"]["name"], row["twin"]["key"]) == ("repeat", "Harbor Supply", 3)


async def test_a_colleagues_import_is_noticed_when_checking_and_when_applying(shop):
    mine = await adding(shop, {"name": "ACME inc"}, {"name": "Bolt"}, token="admin")
    await shop.apply(await adding(shop, {"name": "Acme"}, {"name": "Cog"}))
    assert states(await shop.apply(mine, "admin")) == "repeat written"
    assert states(await adding(shop, {"name": "Acme"}, {"name": "Cog"}, token="admin")) == "repeat repeat"
    assert len(customers(shop)) == 3


@pytest.mark.parametrize("names", [("Acme", "Acme"), ("Acme", "ACME inc")])
async def test_colleagues_who_add_the_same_record_at_once_make_one(shop, names):
    async def slow(request, save):
        await asyncio.sleep(0.3)
        return await save()

    shop.app.fault = slow
    shop.app.users["second"] = replace(shop.app.users["admin"], user=User("9", "admin", "Second Admin"))
    held = {
        token: await adding(shop, {"name": name}, token=token)
        for token, name in zip(("admin", "second"), names, strict=True)
    }
    applied = await asyncio.gather(*(shop.apply(each, token) for token, each in held.items()))
    assert sorted(map(states, applied)) == ["repeat", "written"]
    assert len(customers(shop)) == 1


@pytest.fixture
async def race(shop, monkeypatch):
    """West's Acme hangs in the app, and the admin's waits behind it. `ending` says whether the first is saved."""
    arrived, waits, ending = asyncio.Event(), asyncio.Event(), asyncio.Future()
    may_go_on = proposals.may_go_on

    async def first_hangs(request, save):
        if not arrived.is_set():
            arrived.set()
            if not await ending:
                return {"ok": False, "acted_as": shop.app.users["west"].user.id, "error": "No."}
        return await save()

    async def noted(*arguments):
        waits.set()
        return await may_go_on(*arguments)

    monkeypatch.setattr(proposals, "may_go_on", noted)
    shop.app.fault, acme = first_hangs, {"name": "Acme", "region": "West"}
    first, second = await adding(shop, acme), await adding(shop, acme, token="admin")
    ahead = asyncio.create_task(shop.apply(first))
    await asyncio.wait_for(arrived.wait(), 60)
    behind = asyncio.create_task(shop.apply(second, "admin"))
    await asyncio.wait_for(waits.wait(), 60)
    yield SimpleNamespace(first=first, second=second, ending=ending, behind=behind)
    if not ending.done():
        ending.set_result(False)
    await ahead


async def test_only_a_twin_waits_for_a_colleague(shop, race):
    assert states(await shop.apply(await adding(shop, {"name": "Bolt"}))) == "written"
    race.ending.set_result(True)
    [row] = (await race.behind)["proposal"]["rows"]
    assert (row["state"], row["twin"]["name"]) == ("repeat", "Acme")


async def test_a_twin_that_a_colleague_adds_outside_the_users_scope_is_not_shown(shop, race):
    unseen = asyncio.create_task(shop.apply(await adding(shop, {"name": "Acme"}, token="east"), "east"))
    race.ending.set_result(True)
    [row] = (await unseen)["proposal"]["rows"]
    assert (row["state"], row["twin"]) == ("written", None)
    await race.behind


async def test_a_record_that_the_app_refuses_a_colleague_is_still_added(race):
    race.ending.set_result(False)
    assert states(await race.behind) == "written"


async def test_the_wait_for_a_colleague_can_be_stopped(shop, race):
    await shop.act(race.second, "stop", token="admin")
    assert (states(await race.behind), customers(shop)) == ("ready", [])


async def test_nobody_waits_for_a_run_whose_lease_has_lapsed(shop, race):
    lapse = tables.proposals.update().filter_by(id=race.first["id"])
    while not race.behind.done():  # Its process is alive, and renews the lease.
        await shop.fidara.store.change(lapse.values(alive_until=datetime(2000, 1, 1, tzinfo=UTC)))
        await asyncio.wait([race.behind], timeout=0.1)
    assert states(await race.behind) == "written"


async def test_each_row_is_skipped_added_or_given_to_its_twin(shop):
    names = ["Acme", "ACME", "acme inc", "pioneer foods", "Pioneer Machine Co", "Pioneer Foods."]
    held = await adding(shop, *({"name": name, "region": f"R{n}"} for n, name in enumerate(names)))
    assert states(held) == "ready repeat repeat repeat repeat repeat"
    await shop.revise(held, "update", 1)
    await shop.revise(held, "add", 2)
    await shop.revise(held, "skip", 5)
    first = await shop.show({"id": (await shop.revise(held, "update", 3))["amendment"]})
    assert await shop.refused(held) == 409
    await shop.apply(first)
    chosen = await shop.revise(held, "update", held_as="exists")
    second = await shop.show({"id": chosen["amendment"]})
    assert ([row["target"] for row in second["rows"]], second["amendment"]) == ([1], first["id"])
    await shop.apply(second)
    assert states(await shop.apply(chosen)) == "written skipped written skipped skipped skipped"
    assert sorted(customers(shop)) == [("Acme", "R1"), ("acme inc", "R2")]
    assert shop.sql("SELECT name, region FROM customers WHERE id < 3") == [
        ("Pioneer Machine", "R4"),
        ("Pioneer Foods", "R3"),
    ]


async def test_putting_a_row_back_withdraws_the_update_of_its_twin(shop):
    held = await adding(shop, {"name": "pioneer foods", "region": "North"})
    update = await shop.show({"id": (await shop.revise(held, "update", 0))["amendment"]})
    back = await shop.revise(held, "edit", 0)
    assert (states(back), back["amendment"], await shop.refused(update)) == ("repeat", None, 409)


async def test_an_edit_checks_its_own_row_and_frees_that_rows_twin(shop):
    held = await adding(shop, {"name": "Acme"}, {"name": "Bolt"}, {"name": "acme"})
    shop.app.dry_runs.clear()
    edited = await shop.revise(held, "edit", 0, set={"name": "Cog"})
    assert (states(edited), await shop.refused(held)) == ("ready ready ready", 409)
    assert sorted(run["set"]["name"] for run in shop.app.dry_runs) == ["Cog", "acme"]
    await shop.apply(edited)
    assert sorted(name for name, _ in customers(shop)) == ["Bolt", "Cog", "acme"]


async def test_a_table_too_long_to_fetch_still_takes_new_records_and_shows_exact_twins(desk, monkeypatch):
    page = Records.page

    async def only_by_value(self, table, columns, where=(), offset=0):
        if not where:
            raise CutFetch(table, 2)
        return await page(self, table, columns, where, offset)

    monkeypatch.setattr(Records, "page", only_by_value)
    held = await adding(desk, {"name": "Pioneer Foods"}, {"name": "Acme"})
    assert states(await desk.apply(held)) == "repeat written"
