from datetime import date

import pytest

from fidara_core.testing import sample_app
from tests.support.sheets import cells, fill, open_desk, operations, revenue, workbook

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]
CUSTOMERS = [["Customer", "Revenue"], ["Pioneer Machine"], ["harbor supply"], ["Lumen Labs", 7]]
THIS_YEAR = {"unit": "year"}


def change(desk, sql):
    desk.api.app.database.execute(sql)


async def test_twelve_months_take_one_model_call_and_one_query_besides_the_names(desk):
    await desk.upload(workbook([["Customer", *MONTHS], ["Pioneer Machine"], ["Pioneer Foods"], ["Total"]]))
    answer = await desk.say(
        "fill the months with this year's revenue", fill(revenue(*MONTHS, period=THIS_YEAR))
    )
    assert (answer["status"], answer["model_calls"], len(desk.api.app.queries)) == ("success", 1, 2)
    table = await desk.cells()
    # The cancelled order of March is left out, and months that have not begun stay empty.
    assert table[1] == ["Pioneer Machine", 10000, 5000, 0, 0, 0, *[None] * 7]
    assert table[2] == ["Pioneer Foods", 0, 3500, 0, 0, 0, *[None] * 7]
    assert table[3][:3] == ["Total", 10000, 8500]
    sources = await desk.cells("Sources")
    assert sources[2][:6] == [
        "Plan",
        "C2",
        "Feb",
        "Pioneer Machine",
        "February 2025",
        "2025-05-14 12:00:00+00:00",
    ]
    assert "Cancelled orders excluded" in sources[2][6]
    source = (await desk.ok("GET", "/view"))["rows"][0]["marks"]["2"]["source"]
    assert (source["record"], source["period"], source["query"]) == (
        "Pioneer Machine",
        "February 2025",
        sources[2][6],
    )


async def test_only_empty_cells_are_written(desk):
    await desk.upload(workbook([*CUSTOMERS, ["Pioneer Foods", '=IF(1=1,"",2)']]))
    answer = await desk.say("fill revenue", fill(revenue("Revenue")))
    assert [row[1] for row in await desk.cells(formulas=True)] == [
        "Revenue",
        15000,
        8200.5,
        7,
        '=IF(1=1,"",2)',
    ]
    assert "Filled 2 cells" in answer["text"] and "2 cells already had a value" in answer["text"]


async def test_periods_come_from_rows_and_from_headers(desk):
    rows = [
        ["Region", "Month"],
        ["west", date(2025, 1, 1)],
        ["West", date(2025, 2, 1)],
        ["East", "Q1 2025"],
        ["East", "soon"],
    ]
    await desk.upload(workbook([*rows, ["East", date(2025, 4, 1)]]))
    keys = [("Region", "customers.region")]
    await desk.say("add revenue", fill(revenue("Revenue"), keys=keys, period_column="Month"))
    assert [row[2] for row in await desk.cells()] == ["Revenue", 10000, 8500, 7200.5, None, 1000]
    assert "cannot be read" in (await desk.ok("GET", "/view?marked=true"))["rows"][0]["marks"]["1"]["message"]
    await desk.upload("Customer,Year,Q1,Q2\nHarbor Supply,2025,,\nHarbor Supply,2024,,\n", "years.csv")
    await desk.say("fill it", fill(revenue("Q1", "Q2"), period_column="Year"))
    assert [row[2:] for row in (await desk.cells())[1:]] == [[7200.5, 1000], [0, 0]]


async def test_many_days_are_grouped_rather_than_asked_for_one_by_one(desk):
    days = [date.fromordinal(date(2025, 1, 1).toordinal() + n) for n in range(100)]
    await desk.upload(workbook([["Day"], *([day] for day in days)]))
    await desk.say("add revenue", fill(revenue("Revenue"), keys=[], period_column="Day"))
    filled = {row[0].date(): row[1] for row in (await desk.cells())[1:]}
    assert (filled[date(2025, 3, 31)], filled[date(2025, 3, 15)], sum(filled.values())) == (
        7200.5,
        0,
        26700.5,
    )
    # The second query adds the days that have no rows.
    assert len(desk.api.app.queries) == 2


async def test_a_month_with_no_year_is_asked_about_and_an_ambiguous_header_refused(desk):
    await desk.upload(workbook([["Customer", "Jan", "Feb"], ["Pioneer Machine"]]))
    asked = await desk.say("fill in revenue", fill(revenue("Jan", "Feb")))
    assert asked["ask"]["question"] == "Which year is “Jan” in?"
    assert (await desk.choose(asked, "2025"))["model_calls"] == 0
    assert (await desk.cells())[1] == ["Pioneer Machine", 10000, 5000]
    await desk.upload(workbook([["Customer", "3/4/2025"], ["Pioneer Machine"]]))
    assert "day or the month first" in (await desk.say("fill in revenue", fill(revenue("3/4/2025"))))["text"]


async def test_unclear_names_are_marked_and_asked_about(desk):
    change(desk, "INSERT INTO customers VALUES (5, 'Lumen Labs', 'East', 'x')")
    await desk.upload(
        workbook([["Customer"], ["Lumen Labs"], ["Harbour Supply"], ["Nobody Zzz"], ["Lumen Labs"]])
    )
    asked = await desk.say("add revenue", fill(revenue("Revenue")))
    assert [row[1] for row in await desk.cells()] == ["Revenue", None, 8200.5, None, None]
    assert "“Harbour Supply” → Harbor Supply" in asked["text"] and "“Nobody Zzz”" in asked["text"]
    assert asked["ask"]["question"].endswith("Which record is “Lumen Labs”?")
    await desk.choose(asked, "desk-4402")
    await desk.ok("PUT", "/names", {"column": "Customer", "text": "Nobody Zzz", "name": "Pioneer Foods"})
    await desk.ok("POST", "/refresh")
    assert [row[1] for row in await desk.cells()] == ["Revenue", 250.25, 8200.5, 3500, 250.25]


async def test_a_record_outside_the_scope_is_no_match_even_when_picked(desk):
    desk.token = "west"
    await desk.upload(workbook(CUSTOMERS[:3]))
    await desk.ok("PUT", "/names", {"column": "Customer", "text": "harbor supply", "key": "3"})
    answer = await desk.say(
        "fill", fill(revenue("Revenue"), {"columns": ["Region"], "ref": "customers.region"})
    )
    assert (await desk.cells())[1:] == [["Pioneer Machine", 15000, "West"], ["harbor supply", None, None]]
    assert "matches no record" in answer["text"]
    denied = await desk.say("add cost", fill(revenue("Cost") | {"ref": "orders.purchase_cost"}))
    assert (denied["status"], denied["text"]) == ("unsure", "I can't find that in the data that I can read.")


async def test_a_result_that_may_be_cut_fills_nothing():
    async with open_desk(row_cap=2) as desk:
        await desk.upload(workbook([*CUSTOMERS[:3], ["Pioneer Foods"]]))
        answer = await desk.say("fill", fill(revenue("Revenue")))
        assert answer["status"] == "unsure" and "cut short" in answer["text"]
        assert len((await desk.ok("GET"))["versions"]) == 1


@pytest.mark.parametrize(
    "reply",
    [
        fill(revenue("Revenue", value=31337)),
        fill(revenue("Revenue") | {"ref": "31337"}),
        fill({"columns": ["Revenue"], "ref": "31337"}),
        fill(revenue("31337")),
        fill(revenue("Revenue")) | {"thought": "Pioneer Machine's revenue is 31337.", "cells": {"B2": 31337}},
        operations({"op": "add_column", "name": "More", "formula": "31337"}),
        operations({"op": "add_column", "name": "More", "formula": "[Revenue] * 0 + 31337"}),
        operations({"op": "add_column", "name": "More", "formula": 'IF([Revenue] > 0, "31337", "")'}),
        operations({"op": "add_column", "name": "Sum 31337", "formula": "[Revenue]"}),
        operations({"op": "rename", "column": "Revenue", "name": "31337"}),
    ],
)
async def test_a_number_planted_in_the_reply_never_reaches_a_cell(desk, reply):
    await desk.upload(workbook(CUSTOMERS))
    answer = await desk.say("complete the sheet", reply)
    assert answer["status"] in ("success", "unsure", "unavailable")
    assert "31337" not in f"{answer['text']} {await desk.cells()} {await desk.cells(formulas=True)}"


async def test_a_fill_that_drops_the_period_goes_back_to_the_model(desk):
    await desk.upload(workbook(CUSTOMERS))
    march = {"unit": "month", "year": 2025, "number": 3}
    answer = await desk.say(
        "revenue for March 2025", fill(revenue("Revenue")), fill(revenue("Revenue", period=march))
    )
    assert answer["model_calls"] == 2 and [row[1] for row in await desk.cells()][1:3] == [0, 7200.5]


async def test_a_refresh_shows_what_changed_and_leaves_the_users_edits(desk):
    await desk.upload(workbook([*CUSTOMERS[:3], ["Pioneer Foods"], ["Lumen Labs"]]))
    await desk.say("fill", fill(revenue("Revenue")))
    await desk.ok("PUT", "/cell", {"row": 3, "column": "Revenue", "text": "1"})
    await desk.ok("PUT", "/cell", {"row": 5, "column": "Revenue", "text": ""})
    moves = (
        {"op": "sort", "by": [{"column": "Customer"}]},
        {"op": "rename", "column": "Revenue", "name": "Sales"},
    )
    await desk.say("sort, rename and total", operations(*moves, {"op": "total_row"}))
    change(desk, "UPDATE orders SET total = total + 100 WHERE id IN (1, 5, 7)")
    refreshed = await desk.ok("POST", "/refresh")
    assert refreshed["text"] == "Refreshed: 1 cell changed. 2 cells that you edited were left alone."
    assert [row[1] for row in await desk.cells()] == ["Sales", 1, None, 3500, 15100, 18601]
    marks = [row["marks"]["1"] for row in (await desk.ok("GET", "/view"))["rows"][:4]]
    assert [mark["kind"] for mark in marks] == ["edited", "edited", "filled", "changed"]
    assert float(marks[3]["was"]) == 15000
    assert [row[1] for row in (await desk.cells("Sources"))[1:]] == ["B4", "B5"]


async def test_a_row_whose_key_is_changed_loses_the_old_records_figure(desk):
    await desk.upload(workbook(CUSTOMERS[:3]))
    await desk.say("fill", fill(revenue("Revenue")))
    await desk.ok("PUT", "/cell", {"row": 2, "column": "Customer", "text": "Pioneer Foods"})
    await desk.ok("PUT", "/cell", {"row": 3, "column": "Customer", "text": "Nobody Zzz"})
    await desk.ok("POST", "/refresh")
    assert (await desk.cells())[1:] == [["Pioneer Foods", 3500], ["Nobody Zzz", None]]


async def test_a_row_given_another_rows_key_gets_that_records_figure(desk):
    await desk.upload(workbook(CUSTOMERS[:3]))
    await desk.say("fill", fill(revenue("Revenue")))
    first, second = (await desk.cells())[1:]
    assert first[1] != second[1]
    await desk.ok("PUT", "/cell", {"row": 3, "column": "Customer", "text": first[0]})
    await desk.ok("POST", "/refresh")
    assert (await desk.cells())[1:] == [first, first]


async def test_an_edited_copy_stays_live(desk):
    await desk.upload(workbook(CUSTOMERS[:3]))
    await desk.say("fill", fill(revenue("Revenue")))
    edited = workbook([CUSTOMERS[0], ["Lumen Labs"], ["Pioneer Machine", 15000], ["harbor supply", 9]])
    await desk.api.send(
        "admin", f"POST /files/{desk.file_id}/versions", files={"file": ("plan (1).xlsx", edited)}
    )
    change(desk, "UPDATE orders SET total = total * 2")
    await desk.say("refresh it", {"outcome": "refresh"})
    assert [row[1] for row in await desk.cells()] == ["Revenue", 500.5, 30000, 9]


async def test_after_a_change_of_access_filled_versions_are_withheld_until_refreshed():
    app = sample_app()
    async with open_desk(app) as desk:
        desk.token = "west"
        await desk.upload(workbook(CUSTOMERS[:3]))
        await desk.say("fill", fill(revenue("Revenue")))
        await desk.say("subtotals", operations({"op": "subtotals", "column": "Customer"}))
        app.users["west"].tables["customers"]["record_scope"][0]["value"] = "desk-4402"
        for tail in ("/download", "/table", "/view", "/download?version=2"):
            assert (await desk.fails("GET", tail))[0] == 409
        assert (await desk.fails("POST", "/restore", {"version": 2}))[0] == 409
        assert cells(await desk.download("/download?version=1"))[1] == ["Pioneer Machine", None]
        await desk.ok("POST", "/refresh")
        assert [row[1] for row in await desk.cells()] == ["Revenue", None, 8200.5]
        assert "15000" not in f"{await desk.ok('GET', '/view')} {await desk.cells('By Customer')}"


@pytest.mark.parametrize("names", [["Q1", "Q2", "Q3", "Q4"], [f"Revenue Q{n} 2024" for n in range(1, 5)]])
async def test_a_list_of_names_gets_a_new_column_for_each_quarter(names):
    async with open_desk() as desk:
        change(desk, "UPDATE orders SET ordered_on = date(ordered_on, '-1 year')")
        await desk.upload("Customer\nHarbor Supply\nPioneer Machine\n", "names.csv")
        last_year = revenue(*names, period={"unit": "year", "offset": -1})
        answer = await desk.say("fill in last year's revenue by quarter", fill(last_year))
        assert (answer["model_calls"], "did not apply" in answer["text"]) == (1, False)
        assert await desk.cells() == [
            ["Customer", *names],
            ["Harbor Supply", 7200.5, 1000, 0, 0],
            ["Pioneer Machine", 15000, 0, 0, 0],
        ]
