import csv
import io
import subprocess
import zipfile
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import docx
import openpyxl
import pytest

from fidara_core import Component, Report, ReportSection, ReportSource, Result, User
from fidara_core.ir import AppliedDefault, Plan, ResultColumn
from fidara_tools.export.cells import Exported
from fidara_tools.export.comma_separated import write_csv
from fidara_tools.export.excel import write_excel
from fidara_tools.export.page import write_page
from fidara_tools.export.report_parts import printed
from fidara_tools.export.word import write_word
from fidara_tools.export.word_report import write_word_report
from tests.support.services import require_program

PLAN = Plan.model_validate({"steps": [{"name": "result", "from": "orders"}]})
REGION = ResultColumn(name="region", label="Region", type="string", role="dimension")
MONTH = ResultColumn(name="month", label="Month", type="date", role="time", grain="month")
REVENUE = ResultColumn(
    name="revenue", label="Revenue", type="decimal", role="measure", scale=2, unit="EUR", additive=True
)
BARS = Component(kind="chart", x="region", y=["revenue"], charts=["bar"])
TABLE = Component(kind="table")


def column(type, **more):
    return ResultColumn(name=type, label=type, type=type, **more)


def exported(columns, rows, component=TABLE, complete=True, locale="en", **notes):
    defaults = (AppliedDefault(note="cancelled orders are excluded", lift="orders.status"),)
    as_of = datetime(2026, 3, 1, 23, 30, tzinfo=UTC)
    result = Result(PLAN, tuple(columns), rows, complete, "Revenue by region", as_of, defaults, **notes)
    user = User("7", display_name="Ada", locale=locale, timezone="Europe/Berlin")
    return Exported("revenue by region", "West leads.", [result], [component], user)


def workbook(export):
    return openpyxl.load_workbook(io.BytesIO(write_excel(export)))


def word_rows(export):
    (table,) = docx.Document(io.BytesIO(write_word(export))).tables
    return [[cell.text for cell in row.cells] for row in table.rows[1:]]


def csv_rows(export):
    return list(csv.reader(io.StringIO(write_csv(export.results[0]).decode("utf-8-sig"), newline="")))[1:]


def test_excel_cells_are_typed():
    kinds = ["integer", "decimal", "boolean", "date", "datetime", "string", "number"]
    row = (12, Decimal("18500.25"), True, date(2026, 3, 1), datetime(2026, 3, 1, 9, 30), "007", None)
    cells = workbook(exported(map(column, kinds), [row]))["Answer"][2]
    expected = [12, 18500.25, "Yes", datetime(2026, 3, 1), datetime(2026, 3, 1, 9, 30), "007", None]
    assert [cell.value for cell in cells] == expected
    assert [cell.number_format for cell in cells[:2]] == ["#,##0", "#,##0.00"]


@pytest.mark.parametrize(
    "value",
    [9007199254740993, 10**15 + 1, Decimal("12345678901234567890.12"), Decimal("0.1234567890123456789")],
)
def test_a_long_number_is_exact_in_excel_and_csv_and_word_rounds_only_its_tail(value):
    export = exported([column("integer" if isinstance(value, int) else "decimal")], [(value,)])
    assert workbook(export)["Answer"]["A2"].value == str(value)
    assert csv_rows(export) == [[str(value)]]
    assert word_rows(export)[0][0].replace(",", "") == (str(value) if value > 1 else "0.12")


def test_an_average_stays_a_number():
    export = exported([column("decimal", role="measure")], [(Decimal("18500.333333333333"),)])
    assert workbook(export)["Answer"]["A2"].value == pytest.approx(18500.333333333333, abs=1e-10)
    assert word_rows(export) == [["18,500.33"]]


@pytest.mark.parametrize(
    "text",
    [
        "=1+1",
        "+1",
        "-1+2",
        "@SUM(A1)",
        "{=A1}",
        "http://a.example",
        "<r><t>x</t></r>",
        "<r>&</r>",
        "<b>a&b</b>",
    ],
)
def test_text_stays_text(text):
    export = exported([column("string").model_copy(update={"label": text})], [(text,)])
    for (cell,) in workbook(export)["Answer"].iter_rows():
        assert (cell.value, cell.data_type, cell.hyperlink) == (text, "s", None)
    assert word_rows(export) == [[text]]
    assert csv_rows(export) == [[f"'{text}" if text[0] in "=+-@" else text]]


def test_csv_leaves_negative_numbers_and_line_breaks_alone():
    export = exported([column("decimal"), column("string")], [(Decimal("-1E+3"), 'a,"b"\nc')])
    assert csv_rows(export) == [["-1000", 'a,"b"\nc']]


def test_control_characters_are_replaced():
    export = exported([column("string")], [("a\x00b\x1bc\ud800",)])
    shown = "a\ufffdb\ufffdc\ufffd"
    assert workbook(export)["Answer"]["A2"].value == shown
    assert word_rows(export) == csv_rows(export) == [[shown]]


def test_what_excel_cannot_hold_is_text_and_a_cut_is_marked():
    export = exported([column("string"), column("date")], [("😀" * 20_000, date(1815, 12, 10))])
    long, early = (cell.value for cell in workbook(export)["Answer"][2])
    assert len(long.encode("utf-16-le")) <= 2 * 32_767
    assert long.endswith("the CSV export holds all of it]")
    assert early == "Dec 10, 1815"
    assert csv_rows(export)[0][0] == "😀" * 20_000


def test_the_workbook_has_a_native_chart_and_its_sources():
    export = exported([REGION, REVENUE], [("West", Decimal("5.00")), ("East", Decimal("3.00"))], BARS)
    chart = zipfile.ZipFile(io.BytesIO(write_excel(export))).read("xl/charts/chart1.xml").decode()
    assert "<c:barChart>" in chart
    assert "Answer!$B$2:$B$3" in chart
    sources = dict(workbook(export)["Sources"].values)
    assert sources["Default applied"] == "cancelled orders are excluded"
    assert sources["As of"] == "2026-03-02 00:30 (Europe/Berlin)"


def test_a_chart_of_several_series_gets_a_column_for_each():
    january, february = date(2026, 1, 1), date(2026, 2, 1)
    rows = [(february, "West", Decimal(2)), (january, "West", Decimal(1)), (january, None, Decimal(3))]
    lines = Component(kind="chart", x="month", series="region", y=["revenue"], charts=["line"])
    header, *data = workbook(exported([MONTH, REGION, REVENUE], rows, lines))["Answer chart data"].values
    assert header == ("Month", "West", "(blank)")
    assert data == [("Jan 2026", 1, 3), ("Feb 2026", 2, None)]


def test_an_incomplete_result_says_so_first():
    export = exported([REGION], [("West",)], complete=False)
    assert workbook(export)["Answer"]["A1"].value.startswith("Incomplete")
    assert docx.Document(io.BytesIO(write_word(export))).paragraphs[2].text.startswith("Incomplete")


def test_word_follows_the_locale():
    export = exported([MONTH, REVENUE], [(date(2026, 3, 1), Decimal("18500.50"))], locale="de-DE")
    assert word_rows(export) == [["März 2026", "18.500,50\xa0€"]]


def test_libreoffice_opens_both_formats(tmp_path):
    office = require_program("soffice", "libreoffice")
    export = exported([REGION, REVENUE], [("=1+1", Decimal("18500.00"))], BARS)
    for ending, content, target in (
        ("xlsx", write_excel(export), "csv"),
        ("docx", write_word(export), "txt"),
    ):
        (tmp_path / f"answer.{ending}").write_bytes(content)
        profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
        command = [office, profile, "--headless", "--convert-to", target, f"answer.{ending}"]
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, timeout=180)
        text = (tmp_path / f"answer.{target}").read_text(errors="replace")
        assert "=1+1" in text
        assert "18500" in text.replace(",", "")


def test_a_chart_of_people_shows_their_whole_names():
    first = REGION.model_copy(update={"surname": "string"})
    rows = [("Ann", "Lee", Decimal(2)), (None, "Okafor", Decimal(1))]
    book = workbook(exported([first, column("string", role="dimension"), REVENUE], rows, BARS))
    [plotted] = [sheet for sheet in book if sheet.title.endswith("chart data")]
    assert [cell.value for cell in plotted["A"][1:]] == ["Ann Lee", "Okafor"]


def test_periods_and_percentages_stay_real_dates_and_numbers_in_excel():
    columns = [
        MONTH.model_copy(update={"grain": "quarter"}),
        column("decimal", role="measure", percent=True),
        column("number", role="measure", unit="%"),
        REVENUE.model_copy(update={"unit": None, "percent": True, "compares": "change"}),
    ]
    export = exported(columns, [(date(2026, 1, 1), Decimal("0.0004"), 7.25, Decimal("-0.1378"))])
    cells = workbook(export)["Answer"][2]
    assert [cell.value for cell in cells] == [datetime(2026, 1, 1), 0.0004, 0.0725, -13.78]
    assert [cell.number_format for cell in cells[:3]] == ['"Q1 "yyyy', "#,##0.00%", "#,##0.00%"]
    assert word_rows(export) == [["Q1 2026", "0.04%", "7.25%", "-13.78\xa0points"]]
    assert csv_rows(export) == [["Q1 2026", "0.04", "7.25", "-13.78"]]


def test_a_csv_heading_names_its_unit_once():
    columns = [REVENUE, REVENUE.model_copy(update={"name": "net", "label": "Net (EUR)"})]
    assert write_csv(exported(columns, []).results[0]).decode("utf-8-sig") == "Revenue (EUR),Net (EUR)\r\n"


def test_every_export_shows_the_notes():
    access, tie = "=Only your own orders count.", "Two tie for first place."
    rows = [("West", Decimal(5)), ("East", Decimal(5))]
    export = exported([REGION, REVENUE], rows, notes=(tie,), access_notes=(access,))
    under = [(cell.value, cell.data_type) for cell in workbook(export)["Answer"]["A"][-2:]]
    assert under == [(access, "s"), (tie, "s")]
    long = exported([REGION, REVENUE], rows * 20, access_notes=(access,))
    assert workbook(long)["Answer"]["D2"].value == access
    assert {access, tie} <= {each.text for each in docx.Document(io.BytesIO(write_word(export))).paragraphs}
    assert access in write_page(export) and tie in write_page(export)
    assert csv_rows(export) == [[name, "5", f"'{access} {tie}"] for name, _ in rows]
    assert f"Notes: {access}" in write_csv(replace(export.results[0], rows=[])).decode()


def test_a_reports_cut_table_keeps_its_cited_rows_and_its_total():
    rows = [(f"Shop {number}", Decimal(1)) for number in range(100)]
    report = Report(
        title="Shops",
        summary=[],
        sections=[ReportSection(heading="All", exhibits=[1])],
        sources=[ReportSource(label="Shops", cited_rows=[11, 50])],
    )
    totalled = Component(kind="table", totals={"revenue": "100"})
    export = replace(exported([REGION, REVENUE], rows, totalled), report=report)
    (table,) = docx.Document(io.BytesIO(write_word_report(export, report))).tables
    names = [row.cells[0].text.removeprefix("Shop ") for row in table.rows[1:]]
    assert " ".join(names) == "0 1 2 3 4 5 6 … 11 … 50 … 93 94 95 96 97 98 99 Total"
    assert all(text in write_page(export) for text in (">Shop 50<", "€100.00", "16 of 100 rows"))


def test_a_waterfall_is_drawn_as_the_bars_of_its_parts():
    rows = [("2024", None, 10), ("West", 5, 15), ("East", -3, 12), ("2025", None, 12)]
    columns = [REGION, column("integer", role="measure"), REVENUE]
    export = exported(columns, rows, Component(kind="waterfall", x="region", y=["integer", "revenue"]))
    chart = printed(export, 0, 10).chart
    assert (chart.labels, [each.values for each in chart.series]) == (["West", "East"], [[5, -3]])
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(io.BytesIO(write_excel(export))).namelist()
