"""Imports and questions over a sheet that hides some of its rows."""

import io
import subprocess
import zipfile

import pytest

from fidara_agents_builtin.records.sheets.reading.grids import is_binary_workbook
from tests.agents.records.sheets.test_import import apply, importing
from tests.support.services import require_program
from tests.support.sheets import workbook

ROWS = [["Company", "Area"], ["Umber", "North"], ["Quill", "West"], ["Vortex", "North"], ["Zephyr", "West"]]
FIELDS = [{"field": "name", "column": "Company"}, {"field": "region", "column": "Area"}]


def filtered(book, sheet):
    sheet.autofilter(0, 0, 4, 1)
    sheet.filter_column_list(1, ["West"])
    for row in (1, 3):
        sheet.set_row(row, options={"hidden": True})


def mapped(**more):
    task = importing("create_customer", FIELDS)
    return task | {"mapping": task["mapping"] | more}


@pytest.mark.parametrize(
    ("label", "names"),
    [("Only the 2 rows", ["Quill", "Zephyr"]), ("All 4 rows", ["Umber", "Quill", "Vortex", "Zephyr"])],
)
async def test_an_import_asks_which_rows_are_meant_whatever_the_model_says(desk, label, names):
    await desk.upload(workbook(ROWS, filtered))
    asked = await desk.say("import these", mapped(rows="all"))
    assert "shows 2 of its 4 rows" in asked["text"] and not asked["proposal"]
    assert f"{len(names)} rows ready" in (await desk.choose(asked, label))["text"]
    shown = (await desk.ok("GET", "/view"))["rows"]
    assert [(row["cells"][0], row["state"]) for row in shown] == [(name, "ready") for name in names]
    proposal = (await desk.say("the same again", mapped()))["proposal"]
    await apply(desk, proposal)
    assert [write["set"]["name"] for write in desk.api.app.writes] == names


async def test_the_route_imports_no_hidden_row_unless_it_is_told_to(desk):
    await desk.upload(workbook(ROWS, filtered))
    assert "hidden" in str(await desk.fails("POST", "/import", {"plan": mapped()["mapping"]}))
    checked = await desk.ok("POST", "/import", {"plan": mapped(rows="shown")["mapping"]})
    assert checked["proposal"]["counts"] == {"ready": 2}


async def test_a_question_says_that_it_includes_hidden_rows(desk):
    await desk.upload(workbook(ROWS, filtered))
    count = {"name": "companies", "fn": "count", "args": [{"ref": "file_plan"}]}
    steps = [{"name": "all", "from": "file_plan", "measures": [count]}]
    answer = await desk.say("how many are there?", {"outcome": "answer", "steps": steps})
    assert answer["rows"] == [[4]] and "includes 2 rows that are hidden" in answer["text"]


def as_xls(content, folder):
    (folder / "plan.xlsx").write_bytes(content)
    office = [require_program("soffice", "libreoffice"), f"-env:UserInstallation={folder.as_uri()}/profile"]
    command = [*office, "--headless", "--convert-to", "xls", "--outdir", folder, folder / "plan.xlsx"]
    subprocess.run(command, check=True, capture_output=True, timeout=300)
    return (folder / "plan.xls").read_bytes()


async def test_an_import_of_an_xls_says_that_it_takes_any_hidden_rows(desk, tmp_path):
    warning = "hides or filters out are included"
    await desk.upload(as_xls(workbook(ROWS, filtered), tmp_path), "plan.xls")
    text = (await desk.say("import these", mapped()))["text"]
    assert "4 rows ready" in text and warning in text
    await desk.ok("PUT", "/cell", {"row": 3, "column": "Area", "text": "East"})  # It is now an xlsx.
    assert warning in (await desk.ok("POST", "/import", {}))["text"]
    await desk.upload(workbook(ROWS))
    assert warning not in (await desk.say("import these", mapped()))["text"]


@pytest.mark.parametrize(("part", "is_binary"), [("xl/workbook.bin", True), ("xl/vbaProject.bin", False)])
def test_an_xlsb_is_told_from_a_workbook_with_macros(part, is_binary):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(part, b"")
    assert is_binary_workbook(content.getvalue()) == is_binary
