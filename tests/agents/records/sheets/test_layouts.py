"""Sheets that hold more than one plain table: several tables, grouped reports, details, contents and notes."""

from datetime import date
from decimal import Decimal
from itertools import permutations

import pytest

from fidara_agents_builtin.records.sheets.reading import read_sheets
from tests.support.sheets import workbook

BUDGET = "Region,Q1,Q2\nNorth,100,110\nSouth,200,210\n"
ACTUAL = "Region,Q1,Q2\nNorth,90,120\nSouth,190,215\n"
BOTH = [[("North", 100, 110), ("South", 200, 210)], [("North", 90, 120), ("South", 190, 215)]]
SALES = [["Customer", "Qty", "Amount"], ["Delta", 4, 40], ["Alpha", 1, 10], ["Echo", 5, 50], ["Bravo", 2, 20]]


def tables(content):
    return read_sheets(content.encode() if isinstance(content, str) else content)


def names(sheet):
    return [column.name for column in sheet.columns]


def beside(corner, rows):
    def more(book, sheet):
        for number, row in enumerate(rows):
            sheet.write_row(corner[0] + number, corner[1], row)

    return workbook(SALES, more)


@pytest.mark.parametrize(
    "text",
    [
        f"Budget,,\n{BUDGET},,\nActual,,\n{ACTUAL}",
        f"Budget\n\n{BUDGET}\n\nActual\n\n{ACTUAL}",
        f"Budget\n{BUDGET}Actual\n{ACTUAL}",
        f"Budget\n{BUDGET}Total,300,320\nActual\n{ACTUAL}Total,280,335\n",
        f"Budget\n{BUDGET}* Draft\n\nActual\n{ACTUAL}\nSource: the ledger\n",
        f"2024\n{BUDGET}\n2025\n{ACTUAL}",
        f"{BUDGET}Total,300,320\n\n{ACTUAL}",
        f"{BUDGET}\n{ACTUAL}".replace("Region", "Budget", 1),
        f"{BUDGET}\n{ACTUAL}".replace("Region", "Budget", 1).replace("Q1,Q2", "2025,2026"),
        "Budget,,,,Actual,,\n" + "\n".join(map(",,".join, zip(BUDGET.split(), ACTUAL.split(), strict=True))),
    ],
)
def test_two_tables_are_read_as_two(text):
    assert [sheet.rows for sheet in tables(text)] == BOTH


def test_each_table_has_a_name_without_data_and_a_label_with_its_title():
    found = tables(f"Budget\n{BUDGET}\nActual\n{ACTUAL}")
    assert [(each.name, each.label, each.worksheet) for each in found] == [
        ("Sheet1", "Budget", "Sheet1"),
        ("Sheet1: 2", "Actual", "Sheet1"),
    ]


def test_a_summary_above_a_far_longer_table_comes_second():
    main, summary = tables(
        "Measure,Value\nOrders,9\nUnits,18\n\nName,Day,Qty,Price\n" + "A,2025-01-02,2,5\n" * 9
    )
    assert (len(main.rows), summary.rows) == (9, [("Orders", 9), ("Units", 18)])


@pytest.mark.parametrize("corner", [(0, 4), (2, 4), (1, 6), (7, 0), (7, 1), (7, 5)])
@pytest.mark.parametrize(
    "rows",
    [
        [["From", "Discount"], [0, 1], [20, 5]],
        [["Currency", "Rate"], ["EUR", 1], ["GBP", 2], ["CHF", 3], ["SEK", 4]],
        [["Year", "Index"], *([2001 + n, n] for n in range(9))],
    ],
)
def test_a_table_beside_or_under_another_is_its_own(corner, rows):
    found = tables(beside(corner, rows))
    assert [[names(each), *map(list, each.rows)] for each in found] == [SALES, rows]


@pytest.mark.parametrize(
    ("corner", "rows"), [((0, 5), [["VAT", 0.2]]), ((2, 4), [["VAT", 0.2]]), ((2, 5), [[7]])]
)
def test_a_figure_off_to_the_side_is_no_part_of_the_table(corner, rows):
    [sheet] = tables(beside(corner, rows))
    assert names(sheet) == SALES[0]


@pytest.mark.parametrize(
    ("text", "columns", "rows"),
    [
        ("Name,Q1,,Q2,Q3\nA,1,,2,3\nB,4,,5,6\n", 4, 2),
        ("Name,Q1,,Q2,Q3\nA,1,,2,3\nB,4,,,\nC,4,,5,6\n", 4, 3),
        ("Name,Q1,,Q2,Q3\nA,1,,,\nB,4,,,\n", 4, 2),
        ("Name,Q1,,Note\nA,1,,late\nB,4,,\nC,5,,\n", 3, 3),
        ("Name,Q1,,\nA,1,,\nB,4,,check\nC,5,,\n", 3, 3),
        (",,Q1,Q2\nRent,,1,2\nPower,,3,4\n", 3, 2),
        ("Costs,,,\n,,Name,Q1\n,,A,1\n,,B,2\n", 2, 2),
        (f"{BUDGET}\n{ACTUAL}", 3, 4),
        (f"Sales - Page 1\n{BUDGET}\nSales - Page 2\n{ACTUAL}", 3, 4),
        (f"{BUDGET}\nEast,n/a,tbd\nWest,1,2\n", 3, 4),
        (f"{BUDGET}\nEast,2000,2040\nWest,1,2\n", 3, 4),
        (f"{BUDGET}East,,\nWest,1,2\n", 3, 4),
        ("Name,Q1\nA,\nB,\n\nC,\nD,\n", 2, 4),
        ("Name,Q1\nA,\nB,5\nC,\n", 2, 3),
        ("Name,Q1\nA,\nTotal Energies,5\nB,\nC,6\n", 2, 4),
        (",Report\nName,Q1\nA,1\nB,2\n", 2, 2),
        ("Name,City\nAnn,Rome\nBob,Oslo\n\nCy,Bern\nDi,Graz\n", 2, 4),
    ],
)
def test_spacers_pages_and_gaps_do_not_part_one_table(text, columns, rows):
    [sheet] = tables(text)
    assert (len(sheet.columns), len(sheet.rows)) == (columns, rows)


def test_excel_tables_are_read_by_their_ranges_even_where_they_touch():
    def more(book, sheet):
        sheet.add_table("A1:C5", {"name": "Sales", "columns": [{"header": name} for name in SALES[0]]})
        columns = [{"header": "Code", "total_string": "All"}, {"header": "Rate", "total_function": "max"}]
        rates = {"name": "Rates", "columns": columns, "data": [["EUR", 1], ["GBP", 2]], "total_row": True}
        sheet.add_table("D1:E4", rates)
        sheet.write_row("A6", ["Typed on", 1, 1])
        sheet.write_row("A8", ["VAT", 20])

    sales, rates = tables(workbook(SALES, more))
    assert (sales.label, names(sales), len(sales.rows)) == ("Sales", SALES[0], 5)
    assert (rates.label, rates.rows) == ("Rates", [("EUR", 1), ("GBP", 2)])


def test_a_list_above_an_excel_table_keeps_its_last_names():
    def more(book, sheet):
        sheet.add_table("A7:B8", {"columns": [{"header": "Code"}, {"header": "Rate"}], "data": [["EUR", 1]]})

    listed, _ = tables(workbook([["Name", "Amount"], ["A"], ["B"], ["C"], ["D"]], more))
    assert [row[0] for row in listed.rows] == ["A", "B", "C", "D"]


BILLS = [
    ("Alder", date(2025, 1, 15), 100),
    ("Alder", date(2025, 2, 15), 200),
    ("Birch", date(2025, 1, 20), 40),
]


@pytest.mark.parametrize(
    "report",
    [
        ",Date,Amount\nAlder,,\n,01/15/2025,100\n,02/15/2025,200\nTotal for Alder,,$300.00\n"
        'Birch,,\n,01/20/2025,40\nTotal for Birch,,$40.00\nTOTAL,,$340.00\n\n"Friday, April 4, 2025 10:15 AM GMTZ",,\n',
        "Date,Amount\n\nAlder,\n01/15/2025,100\n02/15/2025,200\nTotal Alder,300\n\n"
        "Birch,\n01/20/2025,40\nTotal Birch,40\n\nTotal,340\n",
        "Vendor,Date,Amount\nAlder,,\n,01/15/2025,100\n,02/15/2025,200\nBirch,,\n,01/20/2025,40\n",
        "Date,Amount\nAlder,\n01/15/2025,100\n02/15/2025,200\nSubtotal,300\nBirch,\n01/20/2025,40\nSubtotal,40\n",
        ",Date,Amount\nAlder,,\n,01/15/2025,100\n,02/15/2025,200\n,,300\nBirch,,\n,01/20/2025,40\n,,40\nTOTAL,,340\n",
        "Date,Amount\nAlder,\n01/15/2025,100\n02/15/2025,200\nVendor total,300\n"
        "Birch,\n01/20/2025,40\nVendor total,40\nReport total,340\nPrinted 2025-04-04 10:15,\n",
        ",,,Date,,Amount\n,Alder,,,,\n,,,01/15/2025,,100\n,,,02/15/2025,,200\n,Total Alder,,,,300\n"
        ",Birch,,,,\n,,,01/20/2025,,40\n,Total Birch,,,,40\nTOTAL,,,,,340\n",
    ],
)
def test_each_row_of_a_grouped_report_has_its_heading(report):
    [sheet] = tables(f'Transaction List by Vendor\nSample Co\n"January 1-March 31, 2025"\n\n{report}')
    assert (names(sheet), sheet.rows) == (["Vendor", "Date", "Amount"], BILLS)


@pytest.mark.parametrize("total", ["Total for {}", "Subtotal", ""])
def test_a_grouped_report_is_read_whatever_the_order_of_its_columns_and_titles(total):
    bills = {"Alder": [("01/15/2025", "Bill", "100"), ("02/15/2025", "Bill", "200")]}
    bills["Birch"] = [("01/20/2025", "Bill", "40")]
    for order in permutations(range(3)):
        lines = [[("Date", "Type", "Amount")[at] for at in order]]
        for vendor, rows in bills.items():
            lines += [[vendor, "", ""], *([row[at] for at in order] for row in rows)]
            closing = [str(sum(int(row[2]) for row in rows)) * (at == 2) for at in order]
            closing[closing.index("")] = total.format(vendor)
            lines += [closing] * bool(total)
        [sheet] = tables("Sample Co\nPrepared by Ann\nBills by Vendor\n\n" + "\n".join(map(",".join, lines)))
        read = [(row[sheet.find("Vendor")], row[sheet.find("Amount")]) for row in sheet.rows]
        assert read == [("Alder", 100), ("Alder", 200), ("Birch", 40)], order


def test_names_that_wait_for_their_figures_are_no_headings():
    [sheet] = tables("Targets by Rep\n\nName,Q1,Q2\nAnn,,\nBo,5,6\nCy,,\nDi,7,8\n")
    assert [row[0] for row in sheet.rows] == ["Ann", "Bo", "Cy", "Di"]


def test_nested_groups_and_many_blocks_under_one_header():
    nested = "Account,Amount\nCosts,\nOffice,\nRent,5\nTotal Office,5\nFees,2\nTotal Costs,7\n"
    assert tables(nested)[0].rows == [("Office", "Rent", 5), ("Costs", "Fees", 2)]
    [sheet] = tables("".join(f"Shop {letter}\nItem,Qty\nNails,1\n\n" for letter in "ABCDEFGHIJ"))
    assert sheet.rows == [(f"Shop {letter}", "Nails", 1) for letter in "ABCDEFGHIJ"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (
            "Profit and Loss\n\n,Total\nIncome,\nSales,9\nTotal Income,9\nGross Profit,9\n"
            "Expenses,\nRent,3\nTotal Expenses,3\nNet Income,6\n",
            [("Income", "Sales", 9), ("Expenses", "Rent", 3)],
        ),
        (
            "Invoice,Amount\nAlder,\nI-1,1\nI-2,2\nSubtotal,3\nBirch,\nI-3,4\nSubtotal,4\n",
            [("Alder", "I-1", 1), ("Alder", "I-2", 2), ("Birch", "I-3", 4)],
        ),
        (
            "Account,Name,Text,Amount\n4000,Sales,,\n,,a,1\n,,b,2\nTotal 4000,,,3\n5000,Rent,,\n,,c,4\n",
            [("4000", "Sales", "a", 1), ("4000", "Sales", "b", 2), ("5000", "Rent", "c", 4)],
        ),
        (
            "Name,Acme\nAccount,12345678\nSort code,112233\n\nText,Kind,In,Out\nRent,x,1,2\n",
            [("Rent", "x", 1, 2)],
        ),
        ("H,20250101,ACME,3,USD\nName,Qty\nA,1\n", [("A", 1)]),
        ("No,Text,Amount\n1,Rent,5\n2,Pay,6\n\nClosing balance,11\n", [(1, "Rent", 5), (2, "Pay", 6)]),
        ("No,Text,Amount\n1,,\n2,Pay,6\n", [(1, None, None), (2, "Pay", 6)]),
    ],
)
def test_statements_and_ledgers_give_only_their_records(text, rows):
    assert [sheet.rows for sheet in tables(text)] == [rows]


def test_an_exports_details_above_the_header_are_no_row():
    spare = "".join(f";Extra {number}" for number in range(9))
    text = f'"EXPORT";700;21;"Entries";13;;"RE";1001\nAmount;Side;Account{spare}\n24,95;"H";4940\n5950,00;"S";8400\n'
    [sheet] = tables(text)
    assert (sheet.layout.header, sum(row[0] for row in sheet.rows)) == (1, Decimal("5974.95"))


@pytest.mark.parametrize("first", ["Contents", "Start here"])
@pytest.mark.parametrize(
    "units", [[None, "£ million", "%"], ["Unit", "thousands", "per cent"], [None, "£'000", None]]
)
@pytest.mark.parametrize(
    "notes",
    [
        [[], ["Figures are provisional."], ["Rounded."]],
        [["1) Provisional"], ["Source: the survey"]],
        [[], ["Notes"], ["[1]", "Provisional"], [], ["Source:", "The survey"]],
        [
            [],
            ["Notes"],
            [1, "Figures for the last year are provisional."],
            [2, "Rounded to the nearest unit."],
        ],
    ],
)
def test_contents_units_and_footnotes_give_way_to_the_data(first, units, notes):
    def more(book, sheet):
        rows = [
            ["Table 1: Trade"],
            [],
            ["Region", "Exports", "Share"],
            units,
            ["North", 5, 20],
            ["South", 7, 80],
        ]
        for name in ("Table 1", "Table 2"):
            data = book.add_worksheet(name)
            for number, row in enumerate([*rows, *notes]):
                data.write_row(number, 0, row)

    contents = [["Trade statistics"], [], ["Sheet", "Subject"], ["Table 1", "Trade"], ["Table 2", "Jobs"]]
    found = tables(workbook(contents, more, first))
    assert [each.name for each in found] == ["Table 1", "Table 2", first]
    assert found[0].rows == [("North", 5, 20), ("South", 7, 80)]
