"""A change reaches only the table that was named, or is refused."""

import io

import openpyxl
import pytest

from fidara_agents_builtin.records.sheets.reshaping import with_typed_cell
from fidara_core import Invalid
from tests.support.sheets import cells, opened, reshape, workbook

SALES = [
    ["Customer", "Qty", "Amount"],
    ["Delta", 4, 40],
    ["Alpha", 1, 10],
    ["Echo", 5, 50],
    ["Bravo", 2, 20],
    ["Fox", 9, 90],
]
TIERS = [["From", "Discount"], [0, 0], [20, 0.05], [50, 0.1]]
SORT = {"op": "sort", "by": [{"column": "Customer"}]}
TOTAL = {"op": "total_row"}
PRICE = {"op": "add_column", "name": "Both", "formula": "[Amount] + [Qty]"}
STACKED = b"Budget\nRegion,Q1,Q2\nNorth,100,110\nSouth,200,210\n\nActual\nRegion,Q1,Q2\nNorth,90,120\nSouth,190,215\n"


def changed(content, *operations, table=None):
    return reshape(content, *operations, table=table)[0].content


def with_lookup(book, sheet):
    for number, row in enumerate(TIERS):
        sheet.write_row(number, 4, row)
    sheet.write_comment("E3", "Since May")
    book.add_worksheet("Calc").write("A1", "=VLOOKUP(60,Plan!E:F,2,TRUE)")


def with_formula(formula, value=0):
    return workbook(SALES, lambda book, sheet: book.add_worksheet("Calc").write("A1", formula, None, value))


def two_excel_tables(book, sheet):
    columns = [{"header": name} for name in ("Customer", "Qty", "Net\namount")]
    sheet.add_table("A1:C6", {"name": "Sales", "columns": columns})
    rates = {"name": "Rates", "columns": [{"header": "Currency"}, {"header": "Rate"}]}
    sheet.add_table("E3:F5", rates | {"data": [["GBP", 1.3], ["EUR", 1.1]]})
    book.add_worksheet("Calc").write("A1", "=SUM(Sales[Net\namount])")


def test_a_lookup_beside_the_table_stays_as_it_was():
    book, _ = reshape(
        workbook(SALES, with_lookup), SORT, PRICE, TOTAL, {"op": "sort", "by": [{"column": "Both"}]}
    )
    rows = cells(book.content)
    assert [row[0] for row in rows[1:]] == ["Alpha", "Bravo", "Delta", "Echo", "Fox", "Total"]
    assert ([row[4:] for row in rows[:4]], rows[6][:4]) == (TIERS, ["Total", 21, 210, 231])
    assert cells(book.content, "Calc") == [[0.1]]
    assert openpyxl.load_workbook(io.BytesIO(book.content))["Plan"]["E3"].comment.text == "Since May"
    # The new column has closed the gap, and they are still two tables.
    assert [len(sheet.columns) for sheet in book.sheets[:2]] == [4, 2]


@pytest.mark.parametrize(
    ("table", "operations", "words"),
    [
        (None, [PRICE, PRICE | {"name": "Again"}], "no free column beside the table, as E1"),
        (
            None,
            [{"op": "filter", "keep": [{"column": "Qty", "test": "gt", "values": [3]}]}],
            "hide or show E3",
        ),
        (
            "Plan: 2",
            [{"op": "sort", "by": [{"column": "From", "desc": True}]}],
            "Calc!A1 looks up the nearest",
        ),
    ],
)
def test_what_would_disturb_the_neighbour_is_refused(table, operations, words):
    with pytest.raises(Invalid, match=words):
        changed(workbook(SALES, with_lookup), *operations, table=table)


def test_each_of_two_excel_tables_is_changed_alone():
    before = workbook(SALES, two_excel_tables)
    after = changed(before, SORT, PRICE | {"formula": "[Net amount] + [Qty]"}, TOTAL)
    assert [row[4:] for row in cells(after)[:6]] == [row[4:] for row in cells(before)]
    tables = openpyxl.load_workbook(io.BytesIO(after))["Plan"].tables
    assert (tables["Sales"].ref, tables["Rates"].ref, cells(after, "Calc")) == ("A1:D6", "E3:F5", [[210]])
    rates = changed(after, {"op": "sort", "by": [{"column": "Currency"}]}, table="Rates")
    assert [row[:4] for row in cells(rates)] == [row[:4] for row in cells(after)]
    assert [row[4] for row in cells(rates)[3:5]] == ["EUR", "GBP"]


def test_a_header_of_two_lines_is_renamed_in_its_cell_its_table_and_its_formulas():
    after = changed(
        workbook(SALES, two_excel_tables), {"op": "rename", "column": "Net amount", "name": "Net"}
    )
    table = openpyxl.load_workbook(io.BytesIO(after))["Plan"].tables["Sales"]
    assert table.column_names == cells(after)[0][:3] == ["Customer", "Qty", "Net"]
    assert (cells(after, "Calc", formulas=True), cells(after, "Calc")) == ([["=SUM(Sales[Net])"]], [[210]])


def test_stacked_tables_each_take_a_total_a_column_and_a_typed_cell():
    half = {"op": "add_column", "name": "Half", "formula": "[Q1] + [Q2]"}
    book, _ = reshape(changed(STACKED, TOTAL), half, TOTAL, table="Actual")
    book, _ = with_typed_cell(book, "Actual", 8, "Q1", "91")
    assert [row for row in cells(book.content) if row[0] == "Total"] == [
        ["Total", 300, 320, None],
        ["Total", 281, 335, 616],
    ]
    assert [(sheet.label, len(sheet.rows)) for sheet in book.sheets] == [("Budget", 2), ("Actual", 2)]
    with pytest.raises(Invalid, match="no free row under the table, as A6"):
        changed(book.content, TOTAL | {"function": "max"})


@pytest.mark.parametrize(
    ("formula", "operation", "words"),
    [
        ("=SUM(Plan!C:C)", TOTAL, "would change the result"),
        ("=COUNTA(Plan!1:1)", PRICE, "would change the result"),
        ("=INDEX(Plan!A2:A6,1)", SORT, "would change the result"),
        (
            '=MATCH("Qty",Plan!A1:C1,0)',
            {"op": "rename", "column": "Qty", "name": "N"},
            "would change the result",
        ),
        ("=MYMACRO(Plan!C2:C6)", SORT, "cannot be worked out here"),
    ],
)
def test_a_change_to_a_result_elsewhere_is_refused(formula, operation, words):
    with pytest.raises(Invalid, match=words) as refusal:
        changed(with_formula(formula), operation)
    assert "Calc!A1" in str(refusal.value)


@pytest.mark.parametrize(
    "formula", ["=RAND()+NOW()", '=VLOOKUP("Echo",Plan!A:C,3,FALSE)', "=MYMACRO(Plan!C2)"]
)
def test_a_result_that_a_sort_does_not_change_is_no_obstacle(formula):
    assert cells(changed(with_formula(formula), SORT))[1][0] == "Alpha"


def balance(first, rest, closing="=Plan!D6"):
    rows = [[*row, rest.format(n, n - 1)] for n, row in enumerate(SALES, 1)]
    rows[0][3], rows[1][3] = "Balance", first
    return workbook(rows, lambda book, sheet: book.add_worksheet("Calc").write("A1", closing))


@pytest.mark.parametrize(("first", "rest"), [("=C2", "=C{}+D{}"), ("=SUM(C$2:C2)", "=SUM(C$2:C{})")])
def test_a_running_balance_runs_down_the_new_order_and_is_not_added_up(first, rest):
    book, done = reshape(balance(first, rest), SORT, TOTAL)
    assert [row[3] for row in cells(book.content)[1:]] == [10, 30, 70, 120, 210, None]
    assert cells(book.content, "Calc") == [[210]]
    assert "“Balance” now run down the new order" in done[0]


@pytest.mark.parametrize(
    ("content", "by", "words"),
    [
        (balance(1040, "=C{}+D{}"), "Customer", "D2 is in a column that runs down"),
        (balance("=C2", "=C{}+D{}", closing="=Plan!D3"), "Customer", "Calc!A1"),
        (balance("=C2", "=C{}+D{}"), "Balance", "cannot be sorted by it"),
    ],
    ids=["typed opening", "read midway", "sorted by itself"],
)
def test_a_sort_that_would_spoil_a_running_balance_is_refused(content, by, words):
    with pytest.raises(Invalid, match=words):
        changed(content, {"op": "sort", "by": [{"column": by}]})


@pytest.mark.parametrize("options", [{"hidden": True, "level": 1}, {"hidden": True}])
def test_a_total_counts_rows_that_are_collapsed_or_hidden_by_hand(options):
    def hide(book, sheet):
        sheet.set_row(2, options=options)
        sheet.set_row(3, options=options)
        book.add_worksheet("Calc").write("A1", "=SUBTOTAL(109,Plan!C2:C6)")

    book, done = reshape(workbook(SALES, hide), TOTAL, SORT)
    assert (cells(book.content)[6], cells(book.content, "Calc")) == (["Total", 21, 210], [[150]])
    assert "include the 2 hidden rows" in done[0]
    assert list(book.sheets[0].hidden) == [1, 4]


@pytest.mark.parametrize("dash", ["-", "n/a", "ask Ann"])
def test_a_row_with_text_for_a_number_has_an_empty_margin(dash):
    text = f"Product,Revenue,Cost\nWelder,3000,2100\nService,500,{dash}\nCutter,3000,2400\n"
    margin = {"op": "add_column", "name": "Margin", "formula": "[Revenue] - [Cost]"}
    less = {"op": "add_column", "name": "Less", "formula": "[Margin] - 100"}
    book, done = reshape(text.encode(), margin, less, TOTAL)
    assert [row[3:] for row in cells(book.content)[1:]] == [
        [900, 800],
        [None, None],
        [600, 500],
        [1500, 1300],
    ]
    assert cells(book.content)[4][:3] == ["Total", 6500, 4500]
    assert "empty in 1 row" in done[0]


def test_a_grouped_report_keeps_its_headings_and_can_be_totalled_by_them():
    report = b"Date,Amount\nAlder,\n2025-01-15,100\n2025-02-15,200\nBirch,\n2025-01-20,40\n"
    book, _ = reshape(report, TOTAL, {"op": "subtotals", "column": "Group"})
    assert book.sheets[0].rows == opened(report).sheets[0].rows
    assert [row[1] for row in cells(book.content, "By Group") if "otal" in str(row[0])] == [300, 40, 340]
    with pytest.raises(Invalid, match="under headings"):
        changed(report, {"op": "sort", "by": [{"column": "Amount"}]})
