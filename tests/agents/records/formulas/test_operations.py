import io
import zipfile
from datetime import date

import openpyxl
import pytest

from fidara_agents_builtin.records.formulas.expression import parse_expression
from fidara_agents_builtin.records.formulas.references import copied
from fidara_agents_builtin.records.sheets.reshaping import with_typed_cell
from fidara_core import Invalid, PlanError
from tests.support.sheets import cells, opened, recalculated, reshape, workbook

ROWS = [
    ["Region", "Day", "Revenue", "Cost"],
    ["West", date(2025, 1, 5), 100.5, 60],
    ["East", date(2025, 2, 5), 300, 120.25],
    ["west", date(2025, 3, 5), 0, 10],
    ["East", date(2025, 4, 5), 50, None],
]
MARGIN = {"op": "add_column", "name": "Margin", "formula": "[Revenue] - [Cost]"}
RATE = {"op": "add_column", "name": "Margin %", "formula": "[Margin] / [Revenue]", "look": "percent"}
TOTAL = {"op": "total_row"}
BY_REVENUE = {"op": "sort", "by": [{"column": "Revenue", "desc": True}]}
EAST = {"op": "filter", "keep": [{"column": "Region", "test": "in", "values": ["east"]}]}


def changed(content, *operations, request=""):
    return reshape(content, *operations, request=request)[0].content


def furnish(book, sheet):
    sheet.set_column("C:C", 18, book.add_format({"num_format": '"$"#,##0.00', "bg_color": "yellow"}))
    sheet.freeze_panes(1, 0)
    sheet.conditional_format("C2:C5", {"type": "data_bar"})
    sheet.data_validation("A2:A5", {"validate": "list", "source": ["West", "East"]})
    sheet.write_comment("A3", "Biggest")
    sheet.insert_textbox("J2", "A text box")
    sheet.add_sparkline("J12", {"range": "C2:C5"})
    chart = book.add_chart({"type": "column"})
    chart.add_series({"values": "=Plan!$C$2:$C$5"})
    sheet.insert_chart("J15", chart)
    book.add_worksheet("My summary").write_column("A1", ["=SUM(Plan!C2:C5)", "=Plan!C3*2", '=Plan!A3&"C3"'])


def as_table(book, sheet):
    columns = [{"header": name} for name in ROWS[0]]
    columns.append({"header": "Twice", "formula": "=Sales[[#This Row],[Revenue]]*2"})
    sheet.add_table("A1:E5", {"name": "Sales", "columns": columns})
    book.add_worksheet("Sums").write("A1", "=SUM(Sales[Revenue])")


def test_a_margin_and_a_total_are_formulas_with_cached_values():
    content = changed(workbook(ROWS), MARGIN, RATE, TOTAL)
    formulas, values = cells(content, formulas=True), cells(content)
    assert formulas[1][4:] == ["=C2-D2", '=IFERROR(E2/C2,"")']
    assert formulas[5] == ["Total", None, *(f"=SUBTOTAL(109,{c}2:{c}5)" for c in "CDE"), '=IFERROR(E6/C6,"")']
    assert [row[4] for row in values[1:]] == [40.5, 179.75, -10, 50, 260.25]
    assert values[5][5] == pytest.approx(260.25 / 450.5)
    assert cells(changed(workbook(ROWS), TOTAL, MARGIN, RATE), formulas=True) == formulas


def test_all_else_in_the_workbook_survives():
    before = workbook(ROWS, furnish)
    after = changed(
        before, MARGIN, TOTAL, BY_REVENUE, {"op": "format", "columns": ["Cost"], "look": "integer"}
    )
    old, new = (zipfile.ZipFile(io.BytesIO(each)) for each in (before, after))
    for part in ("xl/charts/chart1.xml", "xl/drawings/drawing1.xml", "xl/theme/theme1.xml"):
        assert new.read(part) == old.read(part)
    for feature in (b"sparklineGroup", b"dataBar", b"dataValidation", b"<pane", b"<legacyDrawing"):
        assert feature in new.read("xl/worksheets/sheet1.xml")
    sheet = openpyxl.load_workbook(io.BytesIO(after))["Plan"]
    assert (sheet["A2"].value, sheet["A2"].comment.text) == ("East", "Biggest")
    assert (sheet["C2"].fill.fgColor.rgb, sheet["E2"].number_format) == ("FFFFFF00", '"$"#,##0.00')
    assert sheet["D2"].number_format == "#,##0"
    # References to a row have followed it.
    assert cells(after, "My summary") == [[450.5], [600], ["EastC3"]]


def test_subtotals_go_on_a_copy_and_read_back_as_totals():
    content = changed(workbook(ROWS), MARGIN, {"op": "subtotals", "column": "Region"})
    copy = cells(content, "By Region")
    assert [(row[0], row[4]) for row in copy if "otal" in row[0]] == [
        ("Subtotal (East)", 229.75), ("Subtotal (West)", 30.5), ("Total", 260.25),
    ]  # fmt: skip
    assert cells(content, "By Region", formulas=True)[1][4] == "=C2-D2"
    assert [len(sheet.rows) for sheet in opened(content).sheets] == [4, 4]


def test_subtotals_have_a_grand_total_after_a_group_of_one_and_never_add_up_a_running_balance():
    rows = [["Who", "Paid", "Balance"], ["Bo", 5, "=B2"], ["Al", 7, "=C2+B3"], ["Bo", 9, "=C3+B4"]]
    content = changed(workbook(rows), {"op": "subtotals", "column": "Who", "columns": ["Paid", "Balance"]})
    assert [row for row in cells(content, "By Who") if "otal" in row[0]] == [
        ["Subtotal (Al)", 7, None], ["Subtotal (Bo)", 14, None], ["Total", 21, None],
    ]  # fmt: skip


def test_a_filter_hides_rows_and_the_total_follows_it():
    content = changed(workbook(ROWS), TOTAL, EAST)
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert [number for number, row in sheet.row_dimensions.items() if row.hidden] == [2, 4]
    assert sheet.auto_filter.filterColumn[0].filters.filter == ["East"]
    assert cells(content)[5][2] == 350
    assert cells(changed(content, {"op": "filter"}))[5][2] == 450.5


def test_an_excel_table_grows_and_its_formulas_follow_a_new_name():
    content = changed(workbook(ROWS, as_table), MARGIN, {"op": "rename", "column": "Revenue", "name": "Net"})
    table = openpyxl.load_workbook(io.BytesIO(content))["Plan"].tables["Sales"]
    assert (table.ref, table.column_names) == ("A1:F5", ["Region", "Day", "Net", "Cost", "Twice", "Margin"])
    assert cells(content, "Sums", formulas=True) == [["=SUM(Sales[Net])"]]
    assert (cells(content, "Sums"), cells(content)[1][4:]) == ([[450.5]], [201, 40.5])


def test_numbers_stored_as_text_count_in_a_total():
    assert cells(changed(workbook([["Item", "Cost"], ["a", "1,200.50"], ["b", 2]]), TOTAL))[3] == [
        "Total",
        1202.5,
    ]
    assert cells(changed("Item;Cost\na;1.200,50 €\nb;2,00 €\n".encode(), TOTAL))[3] == ["Total", 1202.5]


def test_a_formula_beyond_the_engine_keeps_its_value_until_its_inputs_change():
    def more(book, sheet):
        sheet.write_formula("B2", "=IFERROR(MYMACRO(A2),0)", None, 42)
        sheet.write_formula("B3", "=[1]Other!A1", None, 8)

    content = changed(
        workbook([["Given", "Worked"], [1], [2]], more), {"op": "total_row", "columns": ["Worked"]}
    )
    assert [row[1] for row in cells(content)[1:]] == [42, 8, 50]
    edited, _ = with_typed_cell(opened(content), None, 2, "Given", "5")
    assert [row[1] for row in cells(edited.content)[1:]] == [None] * 3 and edited.notes


def test_a_sort_that_would_change_a_formulas_result_is_refused():
    with pytest.raises(Invalid, match="Plan!G1"):
        changed(workbook(ROWS, lambda book, sheet: sheet.write("G1", "=SUM(C2:C3)")), BY_REVENUE)


@pytest.mark.parametrize(
    "formula",
    [
        "",
        "[A] +",
        "([A]",
        "A2 + [A]",
        'HYPERLINK("x", [A])',
        "[A]; [B]",
        "SUM([A])",
        "TOTAL([A] + 1)",
        "1 + 1",
    ],
)
def test_a_formula_outside_the_grammar_is_refused(formula):
    with pytest.raises(PlanError):
        parse_expression(formula)


def test_references_move_but_text_names_and_functions_do_not():
    formula = """A1+$A1+A$1+'My A1'!B2:C3+LOG10(A:A)+"A1"+T1[[#This Row],[Q1]]+tax_A1"""
    assert copied(formula, 1, 1) == """B2+$A2+B$1+'My A1'!C3:D4+LOG10(B:B)+"A1"+T1[[#This Row],[Q1]]+tax_A1"""


def test_libreoffice_gets_our_cached_values(tmp_path):
    formulas = [
        "ROUND([Revenue] * (1 + 19%), 2)", "[Revenue] / TOTAL([Revenue])", "RUNNING([Revenue])", "-[Cost] ^ 2",
        'IF([Revenue] > [Cost], UPPER([Region]) & " ""up""", LEFT([Region], 1))',
        "MONTH([Day])", "MAX([Cost], [Revenue])",
    ]  # fmt: skip
    columns = [
        {"op": "add_column", "name": "F" + "x" * n, "formula": each} for n, each in enumerate(formulas)
    ]
    over = {"op": "filter", "keep": [{"column": "Revenue", "test": "gt", "values": [60]}]}
    ours = [
        changed(workbook(ROWS), *columns, TOTAL, request="19% 2"),
        changed(
            workbook(ROWS, furnish), MARGIN, RATE, BY_REVENUE, TOTAL, {"op": "subtotals", "column": "Region"}
        ),
        changed(workbook(ROWS), MARGIN, TOTAL, over, {"op": "total_row", "function": "average"}),
        changed(workbook(ROWS, as_table), MARGIN, BY_REVENUE, EAST, TOTAL),
    ]
    for content, theirs in zip(ours, recalculated(ours, tmp_path), strict=True):
        for name in openpyxl.load_workbook(io.BytesIO(content)).sheetnames:
            for row, wanted in zip(cells(content, name), cells(theirs, name), strict=False):
                expected = [pytest.approx(cell) if isinstance(cell, float) else cell for cell in wanted]
                assert row == expected[: len(row)]
