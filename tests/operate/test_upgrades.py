"""Every later version must open the stores of each earlier one, whole."""

import hashlib
import json

import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import MetaData, text

from fidara_core import StartupError
from fidara_core.store import database, tables
from fidara_core.store.database import Store
from tests.support.old_stores import at_version, restore, versions
from tests.support.sheets import open_desk
from tests.support.stores import LONG_AGO, contents, count, fill, populate

# The digest of each version's schema. Stores exist that these made, so a change needs a new migration.
VERSIONS = {"0001": "1fd4533d8026b153", "0002": "e304ca4bf85b9ae8", "0003": "ef366b67ae11745c"}


def test_no_migration_has_been_edited():
    found = {}
    for version in versions():
        with at_version("sqlite://", version) as (connection, _):
            schema = connection.exec_driver_sql("SELECT sql FROM sqlite_master ORDER BY name").scalars().all()
        found[version] = hashlib.sha256(repr(str(schema).split()).encode()).hexdigest()[:16]
    assert found == VERSIONS


def holds(now, then):
    """A later version may add keys."""
    if isinstance(then, dict):
        return isinstance(now, dict) and all(key in now and holds(now[key], then[key]) for key in then)
    if isinstance(then, list):
        return isinstance(now, list) and len(now) == len(then) and all(map(holds, now, then))
    return now == then


@pytest.mark.parametrize("version", VERSIONS)
async def test_every_cell_of_every_table_is_kept(store_url, version):
    def cells(connection):
        (schema := MetaData()).reflect(connection)
        return {
            name: list(map(dict, connection.execute(table.select()).mappings()))
            for name, table in schema.tables.items()
            if name != "alembic_version"
        }

    with at_version(store_url, version) as (connection, schema):
        fill(connection, schema, "a", "1", LONG_AGO.replace(tzinfo=None))
        if "pages" in schema.tables:  # Its rows move to another table, and have a test of their own.
            connection.execute(schema.tables["pages"].delete())
        before = {name: rows for name, rows in cells(connection).items() if name != "pages"}
    store = await Store.open(store_url)
    try:
        async with store.begin() as connection:
            assert all(before.values()) and holds(await connection.run_sync(cells), before)
    finally:
        await store.close()


@pytest.mark.parametrize("version", VERSIONS)
async def test_what_users_left_in_a_store_still_shows_and_works(store_url, version):
    recording = restore(store_url, version)
    ids = recording["ids"]
    # This reading is not stored. It is worded afresh from the stored plan.
    [verified] = recording["replies"]["/admin/verified"]["questions"]
    verified["reading"] = "Sum of total · Amounts in USD · Cancelled orders excluded"
    async with open_desk(database_url=store_url) as desk:

        async def post(path, body=None):
            return await desk.api.ok("admin", f"POST {path}", body)

        for path, then in recording["replies"].items():
            assert holds(await desk.api.ok("admin", f"GET {path}"), then), path
        assert (await post("/chat", {"choice": ids["choice"]}))["rows"] == [["3500.00"]]
        assert (await post("/chat", {"message": "how did we do"}))["rows"] == [["26950.75"]]
        for path in (f"/favorites/{ids['favorite']}/run", f"/shares/{ids['share']}/open"):
            assert ["West", "18500.00"] in (await post(path))["rows"]
        assert (await post(f"/files/{ids['filled']}/refresh"))["file"]["version"] == 3
        assert (await post(f"/files/{ids['imported']}/import"))["proposal"]["repeats"] == {"written": 2}
        assert (await desk.api.fails("admin", "POST /write/apply", {"approval_id": ids["spent"]}))[0] == 409
        assert (await post("/write/apply", {"approval_id": ids["held"]}))["results"][0]["ok"]
        assert len(desk.api.app.writes) == 1


@pytest.mark.parametrize("parts", [1, 2])
async def test_the_first_versions_long_answers_keep_every_row_in_bounded_pages(store_url, parts):
    recording = restore(store_url, "0001")
    message = next(each for each in recording["rows"]["messages"] if each["question"] == "revenue by region")
    rows = [[f"{number} é😀" + "x" * (300_000 if number == 7 else 700), "1.50"] for number in range(2300)]
    part = message["answer"] | {"rows": rows[:1000], "row_count": len(rows)}
    answer = part if parts == 1 else message["answer"] | {"parts": [message["answer"], part]}
    with at_version(store_url, "0001") as (connection, schema):
        connection.execute(
            schema.tables["messages"].update().filter_by(id=message["id"]).values(answer=answer)
        )
        key = {
            "message_id": message["id"],
            "part": parts - 1,
            "tenant": message["tenant"],
            "owner": message["owner"],
        }
        for number in (1, 2):
            page = {"number": number, "rows": json.dumps(rows[number * 1000 :][:1000])}
            connection.execute(schema.tables["pages"].insert(), key | page)
    async with open_desk(database_url=store_url) as desk:
        shown = (await desk.api.ok("admin", f"GET /messages/{message['id']}"))["answer"]
        assert (shown["parts"] or [shown])[-1]["rows"] == rows[:7]
        route = f"GET /messages/{message['id']}/rows?part={parts - 1}&limit=900&offset="
        assert [
            row for at in (0, 900, 1800) for row in (await desk.api.ok("admin", route + str(at)))["rows"]
        ] == rows


@pytest.mark.parametrize("store_url", ["sqlite"], indirect=True)
async def test_a_migration_that_rebuilds_a_table_keeps_its_children(store, store_url, monkeypatch):
    def rebuild(connection):
        operations = Operations(MigrationContext.configure(connection))
        with operations.batch_alter_table("conversations", recreate="always"):
            pass

    await populate(store, ("a", "1"))
    before = await contents(store)
    monkeypatch.setattr(database, "_upgrade", rebuild)
    later = await Store.open(store_url)
    try:
        assert await contents(later) == before
        async with later.begin() as connection:
            await connection.execute(tables.conversations.delete())
        assert await count(later, tables.messages) == 0
    finally:
        await later.close()


async def test_a_store_of_a_newer_version_is_refused(store, store_url):
    await store.change(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StartupError, match="a newer version of Fidara"):
        await Store.open(store_url)
