import pytest
from sqlalchemy import func, select

from fidara_core.store.tables import file_versions
from fidara_web import uploads
from tests.support.api import open_api
from tests.support.sheets import open_desk, operations, workbook
from tests.support.writes import STORES, store_address

CSV = "Name;Day;Amount;Zip\nA;14.03.2025;18500,25;01234\n"
DESCRIBE = {"outcome": "describe"}


async def stored_versions(desk):
    return (await desk.api.fidara.store.first(select(func.count()).select_from(file_versions)))[0]


@pytest.fixture(params=STORES)
async def on_each_store(request, tmp_path):
    with store_address(request.param, tmp_path) as address:
        async with open_desk(database_url=address) as desk:
            yield desk


async def test_the_table_has_iso_dates_plain_numbers_and_codes_as_text(desk):
    await desk.upload(CSV, "C:\\Users\\zoë\\März.csv")
    table = await desk.ok("GET", "/table")
    assert [(c["name"], c["type"]) for c in table["columns"]] == [
        ("Name", "string"), ("Day", "date"), ("Amount", "decimal"), ("Zip", "string"),
    ]  # fmt: skip
    assert table["rows"] == [["A", "2025-03-14", 18500.25, "01234"]]
    assert (await desk.ok("GET"))["name"] == "März.csv"


async def test_an_ambiguous_column_names_its_cause_until_it_is_settled(desk):
    await desk.upload("Name,Day\nA,3/4/2025\n", "days.csv")
    status, _, message = await desk.fails("GET", "/table")
    assert status == 422 and "“Day”" in message and "3/4/2025" in message
    asked = await desk.say("what is this?", DESCRIBE)
    assert (asked["status"], asked["model_calls"]) == ("ambiguous", 0)
    assert "“Name”, “Day”" in (await desk.choose(asked, "Day first"))["text"]
    assert (await desk.ok("GET", "/table"))["rows"] == [["A", "2025-04-03"]]
    await desk.ok("PUT", "/conventions", {"dates": "mdy"})
    assert (await desk.ok("GET", "/table"))["rows"] == [["A", "2025-03-04"]]


async def test_each_change_is_a_version_and_the_original_stays(on_each_store):
    desk = on_each_store
    await desk.upload(CSV, "plan.csv")
    answer = await desk.say(
        "rename Zip to Postcode", operations({"op": "rename", "column": "zip", "name": "Postcode"})
    )
    assert answer["file"] == {"file_id": desk.file_id, "name": "plan.xlsx", "version": 2}
    await desk.ok("PUT", "/cell", {"row": 2, "column": "Name", "text": "=1+1"})
    assert (await desk.cells(formulas=True))[0] == ["Name", "Day", "Amount", "Postcode"]
    assert (await desk.cells())[1][::3] == ["=1+1", "01234"]
    assert await desk.download("/download?version=1") == CSV.encode()
    await desk.ok("POST", "/restore", {"version": 1})
    assert await desk.download() == CSV.encode()
    [file] = (await desk.api.ok("admin", f"GET /conversations/{desk.chat_id}/files"))["files"]
    assert [version["number"] for version in file["versions"]] == [1, 2, 3, 4]


async def test_a_file_is_its_owners_alone(desk):
    await desk.upload(CSV)
    for token in ("west", "outsider"):
        desk.token = token
        for tail in ("", "/table", "/download", "/view"):
            assert (await desk.fails("GET", tail))[0] == 404
        assert (await desk.fails("DELETE"))[0] == 404
        assert (await desk.api.fails(token, "POST /chat", {"message": "hi", "file_ids": [desk.file_id]}))[
            0
        ] == 404


async def test_a_file_goes_with_the_last_chat_that_has_it(on_each_store):
    desk = on_each_store
    await desk.upload(CSV)
    first = (await desk.say("look", DESCRIBE))["conversation_id"]
    desk.chat_id = None
    second = (await desk.say("look", DESCRIBE))["conversation_id"]
    await desk.api.ok("admin", f"DELETE /conversations/{first}")
    assert await stored_versions(desk) == 1
    await desk.api.ok("admin", f"DELETE /conversations/{second}")
    assert await stored_versions(desk) == 0


async def test_the_quota_counts_every_version_and_deleting_frees_it():
    async with open_desk(file_quota_mb=1 / 128) as desk:
        await desk.upload(workbook([["Name"], ["A"]]))
        status, _, message = await desk.fails("PUT", "/cell", {"row": 2, "column": "Name", "text": "B"})
        assert status == 413 and "0.0078125 MB" in message
        await desk.ok("DELETE")
        await desk.upload(workbook([["Name"], ["A"]]))


async def test_a_bad_upload_is_refused_and_not_kept(desk, monkeypatch):
    async def refused(**options):
        return (await desk.api.fails("admin", "POST /files", **options))[0]

    assert await refused(files={"file": ("a.xlsx", b"PK\x03\x04 cut short")}) == 422
    assert await refused(files={"other": ("a.csv", b"a\n1\n")}) == 400
    assert await refused(content=b"a\n1\n") == 400
    assert await stored_versions(desk) == 0
    await desk.upload("a,b\n" + f"{'x' * 1000},1\n" * 2000, "past the limit of other requests.csv")
    monkeypatch.setattr(uploads, "MOST_FILE_BYTES", 10)
    assert await refused(files={"file": ("a.csv", b"a\n1\n" * 10)}) == 413


async def test_with_no_model_a_file_is_still_read():
    async with open_api() as api:
        file_id = (await api.send("admin", "POST /files", files={"file": ("a.csv", CSV)})).json()["file_id"]
        answer = await api.ask("admin", "sort it", file_ids=[file_id])
    assert answer["status"] == "ambiguous" and "“Amount”" in answer["text"] and "model" in answer["text"]
