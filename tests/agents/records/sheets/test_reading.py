import io
import os
import subprocess
import sys
import tracemalloc
import zipfile
from datetime import date, datetime
from decimal import Decimal

import openpyxl
import pytest

from fidara_agents_builtin.records.formulas import package
from fidara_agents_builtin.records.sheets.reading import Conventions, grids, read_sheets
from fidara_core import Invalid, TooLarge
from tests.support.sheets import workbook

CLEAN = "Name,Day,Amount,Zip\nZoë Müller,2025-03-14,1234.50,01234\nBob,2025-04-02,-20.25,90210\n"
ROWS = [
    ("Zoë Müller", date(2025, 3, 14), Decimal("1234.5"), "01234"),
    ("Bob", date(2025, 4, 2), Decimal("-20.25"), "90210"),
]
GERMAN = CLEAN.replace(",", ";").replace("1234.50", "1.234,50 €").replace("-20.25", "-20,25 €")


def read(content, locale="en", **said):
    return read_sheets(
        content.encode() if isinstance(content, str) else content, locale, Conventions(**said)
    )[0]


def column(*texts, name="Value", separator=";", **said):
    sheet = read("\n".join(f"n{separator}{text}" for text in (name, *texts)), **said)
    return [row[1] for row in sheet.rows]


def with_days(first, second, text=CLEAN):
    return text.replace("2025-03-14", first).replace("2025-04-02", second)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", ", "),
        CLEAN.replace(",", "|"),
        CLEAN.replace(" ", "\u00a0").replace("-20.25", "-20.250000000000004"),
        CLEAN.replace("\n", ",\n") + ",,,,\n\n",
        CLEAN.replace("ë", "e\u0308"),
        CLEAN.replace("01234", '"=""01234"""'),
        "sep=;\n" + CLEAN.replace(",", ";"),
        with_days("14.03.2025", "02.04.2025", GERMAN),
        GERMAN.replace("1.234,50", "1\u00a0234,50"),
        CLEAN.replace("1234.50", '"$1,234.50"').replace("-20.25", "($20.25)"),
        CLEAN.replace("-20.25", "20.25-"),
        CLEAN.replace("-20.25", "−20.25").replace("1234.50", "1.2345E+03"),
        CLEAN.replace("1234.50", "1234.50 kg").replace("-20.25", "-20.25 kg"),
        with_days("3/14/2025", "4/2/2025"),
        with_days("14/03/25", "02/04/25"),
        with_days("14 Mar 2025", '"April 2, 2025"'),
        with_days("14. März 2025", "2 avril 2025"),
        with_days("45730", "45749"),
        with_days("2025-03-14 00:00:00", "2025/04/02"),
        "Quarterly report\n\n" + CLEAN,
        "Exported by:,Ann\nOn:,2025-05-01\n\n" + CLEAN,
        "Who,,Figures,\n" + CLEAN,
        CLEAN.replace("Zip\n", "Zip\n,,(EUR),\n"),
        CLEAN.replace("\nBob", "\n\n   \nBob"),
        CLEAN.replace("\nBob", "\nName,Day,Amount,Zip\nBob"),
        CLEAN + "Total,,1214.25,\n",
        CLEAN + ",,1214.25,\n",
        CLEAN + "\nSource: the ledger\n",
        CLEAN + "\nRegion,Manager,Target,Notes\nWest,Ann,5,x\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved):
    sheet = read(saved)
    assert [each.name for each in sheet.columns] == ["Name", "Day", "Amount", "Zip"]
    assert sheet.rows == ROWS
    assert not sheet.doubts


@pytest.mark.parametrize("locale", ["en", "de", "fr-CH", "ru"])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_point_with_two_places_is_never_a_thousands_mark(locale, separator):
    assert read(f"Name{separator}Amount\nA{separator}18500.00\n", locale).rows == [("A", Decimal("18500.00"))]


@pytest.mark.parametrize(
    ("text", "encoding", "locale"),
    [("Иванов Иван", "cp1251", "ru"), ("Łódź Żółć", "cp1250", "pl"), ("東京商事株式会社", "cp932", "ja")],
)
def test_a_legacy_encoding_is_read_and_named(text, encoding, locale):
    sheet = read(f"Name,Amount\n{text},1\n".encode(encoding), locale)
    assert sheet.rows == [(text, 1)]
    assert encoding in sheet.notes[0]


def test_what_can_be_read_two_ways_is_asked_about_and_stays_text():
    sheet = read("Name;Day;Amount\nA;3/4/2025;1.234\n")
    assert sheet.rows == [("A", "3/4/2025", "1.234")]
    assert [(doubt.about, doubt.column) for doubt in sheet.doubts] == [
        ("dates", "Day"),
        ("decimal", "Amount"),
    ]
    assert "3/4/2025" in sheet.doubts[0].question
    assert column("3/4/2025", dates="dmy") == [date(2025, 4, 3)]
    assert column("1.234", decimal=",") == [1234]


def test_a_neighbour_or_another_column_settles_it():
    assert column("3/4/2025", "13/4/2025") == [date(2025, 4, 3), date(2025, 4, 13)]
    assert column("1.234", "2,5") == [1234, Decimal("2.5")]
    assert read("From,To\n3/4/2025,3/20/2025\n").rows == [(date(2025, 3, 4), date(2025, 3, 20))]
    assert read("Name,Day\nA,13/4/2025\nB,4/13/2025\nC,3/4/2025\n").doubts


def test_codes_keep_every_digit():
    assert column("9007199254740993", "1") == ["9007199254740993", "1"]
    assert column("+4930123456", "+12125550100") == ["+4930123456", "+12125550100"]
    assert column("12E3", "10E2") == ["12E3", "10E2"]
    assert column("$5", "€5") == ["$5", "€5"]

    def padded(book, sheet):
        sheet.write(1, 0, 123, book.add_format({"num_format": "00000"}))

    assert read(workbook([["Account"]], padded)).rows == [("00123",)]


def test_a_cell_of_another_kind_stays_as_written_and_is_pointed_out():
    sheet = read("Name,Amount\nA,1\nB,about 2\nC,n/a\nD,#DIV/0!\nE,15%\nF,4\n")
    assert [row[1] for row in sheet.rows] == [1, "about 2", None, "#DIV/0!", Decimal("0.15"), 4]
    assert "B3, B5" in sheet.notes[0]


def test_a_customer_named_total_is_data_and_a_subtotal_is_not():
    sheet = read("Name,Amount\nA,1\nB,2\nWest Total,3\nTotal Energies,7\nC,5\nGrand total,15\n")
    assert [row[0] for row in sheet.rows] == ["A", "B", "Total Energies", "C"]


def test_a_header_may_hold_periods_and_may_be_absent():
    assert [c.name for c in read("Name,2024,2025\nA,1,2\n").columns] == ["Name", "2024", "2025"]
    assert [c.name for c in read(",Jan,Feb\nA,1,2\nB,3,4\n").columns] == ["Column A", "Jan", "Feb"]
    assert read("a,0\nb,1\n").rows == [("a", 0), ("b", 1)]
    assert read("Name,Jan,Feb,Mar\nA,,,\nB,,,\n").rows == [("A", None, None, None), ("B", None, None, None)]
    assert read("Name\nSmith, John\nAcme\nLumen\nHarbor\n".replace("Smith, John", '"Smith, John"')).rows[
        0
    ] == ("Smith, John",)
    grouped = read(",Budget,,Actual,\nName,Q1,Q2,Q1,Q2\nA,1,2,3,4\nB,1,2,3,4\n")
    assert [c.name for c in grouped.columns] == ["Name", "Budget Q1", "Budget Q2", "Actual Q1", "Actual Q2"]


def test_a_workbook_gives_its_visible_sheets_and_spreads_merged_names():
    def more(book, sheet):
        sheet.merge_range("A2:A3", "West")
        book.add_worksheet("Secret").hide()
        book.get_worksheet_by_name("Secret").write(0, 0, "x")
        book.add_worksheet("Empty")
        book.add_worksheet("Notes").write_column(0, 0, ["Note", "hello"])

    rows = [
        ["Region", "At", "Sum"],
        [None, datetime(2025, 1, 2, 9, 30), 0.1 + 0.2],
        [None, date(2025, 1, 3), 2],
    ]
    first, second = read_sheets(workbook(rows, more))
    assert first.rows == [
        ("West", datetime(2025, 1, 2, 9, 30), Decimal("0.3")),
        ("West", date(2025, 1, 3), 2),
    ]
    assert second.name == "Notes"


def test_a_cover_sheet_gives_way_to_the_table():
    def more(book, sheet):
        book.add_worksheet("Data").write_column(0, 0, ["Amount", 1])

    assert read(workbook([["Exported from the ledger"], ["On Monday"]], more)).name == "Data"


def test_formulas_that_a_program_left_without_values_are_worked_out():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Price", "Double"])
    book.active.append([21, "=A2*2"])
    book.save(saved)
    assert read(saved.getvalue()).rows == [(21, 42)]
    assert read(workbook([["Price", "Double"], [21, "=A2*2"]])).rows == [(21, 42)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b" \n,,\n", "empty"),
        (workbook([["a"], [1]])[:900], "damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(600), "damaged"),
        (b"%PDF-1.7 hello", "not a spreadsheet"),
        (b"\x89PNG" + bytes(range(256)) * 9, "not a spreadsheet"),
        (b'Name,Note\nA,"never closed\nB,x\n', "row 2 is never closed"),
        (b"Name,Amount\nA,1\nB,2\nAcme, Inc,3\n", "Row 4 has 3 fields"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"ab," * 1_000_000 + b"a", "1,000 columns"),
        (b"ab," * 20_000 + b"a", "1,000 columns"),
        ((b"ab," * 99 + b"ab\n") * 10_000, "may span"),
        (b"a" + b"\n" * 3_000_000 + b"b", "200,000 rows"),
    ],
    ids=["one line", "wide", "many cells", "empty lines"],
)
def test_a_text_past_a_limit_is_refused_before_its_cells_are_kept(content, words, monkeypatch):
    monkeypatch.setattr(grids, "MOST_CELLS", 900_000)
    read("a\n1")  # Imports take memory too.
    tracemalloc.start()
    with pytest.raises(TooLarge, match=words):
        read(content)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 30 * 2**20


def test_a_sheet_too_large_to_open_is_still_read_unless_it_must_be_calculated(monkeypatch):
    def padded(book, sheet):
        sheet.write(1, 0, 123, book.add_format({"num_format": "00000"}))

    rows = [["Zip"], *([number] for number in range(1000))]
    monkeypatch.setattr(package, "MOST_OPENED_BYTES", 20_000)
    assert read_sheets(workbook(rows, padded))[0].rows[0] == ("00123",)
    with pytest.raises(TooLarge, match="too large to be changed or calculated"):
        read(workbook([*rows, ["=A2+1"]]))


def test_a_workbook_is_read_under_an_operators_cap_on_memory(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(workbook([["Name"], ["Acme"]]))
    script = (
        "import resource, sys; resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30));"
        "from fidara_agents_builtin.records.sheets.reading import read_sheets;"
        "print(read_sheets(open(sys.argv[1], 'rb').read())[0].rows)"
    )
    assert subprocess.check_output([sys.executable, "-c", script, path], text=True) == "[('Acme',)]\n"


def test_the_limits(monkeypatch):
    with pytest.raises(TooLarge, match="200,000 rows"):
        read("a\n" + "1\n" * 200_200)
    with pytest.raises(TooLarge, match="200,000 rows"):
        read(workbook([["a"]], lambda book, sheet: sheet.write(1_000_000, 0, 1)))
    with pytest.raises(TooLarge, match="stray cells"):
        read(workbook([["a"]], lambda book, sheet: sheet.write(1_048_575, 16_383, 1)))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/workbook.xml", os.urandom(1) * 2**21)
    monkeypatch.setattr(grids, "MOST_UNPACKED_BYTES", 2**20)
    with pytest.raises(TooLarge, match="unpacks"):
        read(packed.getvalue())


def test_hidden_rows_are_read_and_known_by_what_hides_them():
    def hide(book, sheet):
        sheet.autofilter("A1:B3")
        sheet.filter_column_list(0, ["a"])
        sheet.set_row(2, options={"hidden": True})
        sheet.set_row(3, options={"hidden": True})
        sheet.set_row(4, options={"hidden": True, "level": 1})
        sheet.set_row(20, options={"hidden": True})

    sheet = read(workbook([["Name", "Amount"], *([name, 1] for name in "abcde")], hide))
    assert (len(sheet.rows), sheet.hidden) == (5, {2: "filter", 3: "hand", 4: "collapsed"})


def test_hidden_rows_are_known_in_an_opendocument_file_too():
    def row(text, more=""):
        cell = f'<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>'
        return f"<table:table-row {more}>{cell}</table:table-row>"

    spaces = " ".join(
        f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text")
    )
    folded = row("d", 'table:visibility="collapse"')
    rows = [
        row("Name"),
        row("a", 'table:number-rows-repeated="2"'),
        row("b", 'table:visibility="filter"'),
        folded,
    ]
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><table:table table:name="Data">{"".join(rows)}'
            f"<table:table-row-group>{folded}</table:table-row-group></table:table></office:document-content>",
        )
    assert read(saved.getvalue()).hidden == {3: "filter", 4: "hand", 5: "collapsed"}
