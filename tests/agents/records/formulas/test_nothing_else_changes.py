"""Random workbooks and operations. LibreOffice calculates each before and after, and only the table may differ."""

import io
import random
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field

import openpyxl
from xlsxwriter.utility import xl_col_to_name, xl_range, xl_rowcol_to_cell

from fidara_core import Invalid
from tests.support.sheets import opened, recalculated, reshape, workbook

SEEDS = range(16)
NAMES = ["Delta", "Alpha", "Echo", "Charlie", "Bravo", "Fox", "Golf"]
TIERS = [["From", "Discount"], [0, 1], [20, 5], [50, 9]]
RATES = [["Currency", "Rate"], ["USD", 2], ["EUR", 3], ["GBP", 4], ["CHF", 5]]


@dataclass
class Case:
    """`top` and `left` are the place of the table's first header cell. `done` are the operations not refused."""

    seed: int
    top: int
    left: int
    records: list[list]
    has_balance: bool
    before: bytes = b""
    after: bytes = b""
    done: list[dict] = field(default_factory=list)

    def holds(self, row, column):
        ops = [each["op"] for each in self.done]
        width = 3 + self.has_balance + ops.count("add_column")
        height = 1 + len(self.records) + ("total_row" in ops)
        return self.top <= row < self.top + height and self.left <= column < self.left + width


def put(sheet, top, left, rows, excel_name=None):
    if excel_name:
        options = {"name": excel_name, "columns": [{"header": name} for name in rows[0]]}
        sheet.add_table(top, left, top + len(rows) - 1, left + len(rows[0]) - 1, options)
    for number, row in enumerate(rows):
        sheet.write_row(top + number, left, row)


def furnish(case, dice, book, sheet):
    top, left, count = case.top, case.left, len(case.records)
    rows = [["Customer", "Qty", "Amount"], *map(list, case.records)]
    if case.has_balance:
        rows[0].append("Balance")
        for at, row in enumerate(rows[1:], top + 1):
            row.append(
                f"={xl_rowcol_to_cell(at, left + 2)}"
                + f"+{xl_rowcol_to_cell(at - 1, left + 3)}" * (at > top + 1)
            )
    put(sheet, top, left, rows, dice.choice([None, "Sales"]))
    right = left + len(rows[0])
    corners = [
        (top + dice.choice([0, 0, 2]), right + dice.choice([1, 1, 3])),
        (top + count + dice.choice([2, 3]) + 2, left),
    ]
    dice.shuffle(corners)
    corners[1] = (top, 0) if left else corners[1]
    put(sheet, *corners[0], TIERS, dice.choice([None, None, "Tiers"]))
    put(sheet, *corners[1], RATES, dice.choice([None, None, "Rates"]))
    for row in dice.sample(range(top + 1, top + count + 1), dice.choice([0, 0, 1, 2])):
        sheet.set_row(row, options={"hidden": True, "level": dice.choice([0, 1])})

    def whole(corner, rows):
        return "Plan!" + xl_range(
            corner[0] + 1, corner[1], corner[0] + len(rows) - 1, corner[1] + len(rows[0]) - 1
        )

    amounts = "Plan!" + xl_range(top + 1, left + 2, top + count, left + 2)
    safe = [
        f"=VLOOKUP(30,{whole(corners[0], TIERS)},2,TRUE)",
        f'=VLOOKUP("EUR",{whole(corners[1], RATES)},2,FALSE)',
        f'=VLOOKUP("{case.records[0][0]}",{whole((top, left), rows)},3,FALSE)',
        f"=Plan!{xl_rowcol_to_cell(corners[0][0] + 2, corners[0][1] + 1)}*2",
        f"=Plan!{xl_rowcol_to_cell(top + 2, left + 1)}*2",
        f"=SUM({amounts})",
        f"=SUBTOTAL(109,{amounts})",
    ]
    column = xl_col_to_name(left + 2)
    fragile = [f"=SUM(Plan!{column}:{column})", f"=INDEX({amounts},2)", f"=COUNTA(Plan!{top + 1}:{top + 1})"]
    book.add_worksheet("Calc").write_column(0, 0, safe + dice.sample(fragile, dice.choice([0, 1])))


def changed_case(seed):
    dice = random.Random(seed)
    records = [
        [name, dice.randint(1, 9), dice.randint(10, 99)] for name in dice.sample(NAMES, dice.randint(5, 7))
    ]
    case = Case(seed, dice.choice([0, 2]), dice.choice([0, 0, 3]), records, dice.random() < 0.3)
    case.before = case.after = workbook([], lambda book, sheet: furnish(case, dice, book, sheet))
    [table] = [each for each in opened(case.before).sheets if each.find("Customer") is not None]
    assert [list(row[:3]) for row in table.rows] == records, seed
    operations = [
        {"op": "sort", "by": [{"column": dice.choice(["Customer", "Amount"]), "desc": dice.random() < 0.5}]},
        {"op": "total_row", "columns": ["Amount"]},
        {"op": "add_column", "name": "Twice", "formula": "[Amount] + [Amount]"},
        {"op": "rename", "column": "Qty", "name": "Units"},
    ]
    for operation in dice.sample(operations, 3):
        with suppress(Invalid):
            case.after = reshape(case.after, operation, table=table.name)[0].content
            case.done.append(operation)
    return case


def contents(content):
    """Every value by sheet, row and column, with whether its row is hidden."""
    return {
        (sheet.title, cell.row - 1, cell.column - 1): (
            cell.value,
            bool(sheet.row_dimensions[cell.row].hidden),
        )
        for sheet in openpyxl.load_workbook(io.BytesIO(content), data_only=True)
        for row in sheet.iter_rows()
        for cell in row
        if cell.value is not None
    }


def check_table(case, found):
    def column(offset):
        rows = range(case.top + 1, case.top + 1 + len(case.records))
        return [found["Plan", row, case.left + offset][0] for row in rows]

    assert sorted(map(list, zip(column(0), column(1), column(2), strict=True))) == sorted(case.records)
    if case.has_balance:
        assert column(3) == [sum(column(2)[: at + 1]) for at in range(len(case.records))]
    for operation in case.done:
        if operation["op"] == "sort":
            [key] = operation["by"]
            keys = column(0 if key["column"] == "Customer" else 2)
            assert keys == sorted(keys, reverse=key["desc"])
        elif operation["op"] == "total_row":
            assert found["Plan", case.top + len(case.records) + 1, case.left + 2][0] == sum(column(2))
        elif operation["op"] == "add_column":
            assert column(3 + case.has_balance) == [amount * 2 for amount in column(2)]


def test_nothing_outside_the_table_changes(tmp_path):
    with ThreadPoolExecutor(4) as pool:  # Each case mostly waits for child processes.
        cases = list(pool.map(changed_case, SEEDS))
    theirs = recalculated([content for case in cases for content in (case.before, case.after)], tmp_path)
    for case, before, after in zip(
        cases, map(contents, theirs[::2]), map(contents, theirs[1::2]), strict=True
    ):
        outside = [
            {place: cell for place, cell in each.items() if place[0] != "Plan" or not case.holds(*place[1:])}
            for each in (before, after)
        ]
        assert outside[1] == outside[0], (case.seed, case.done)
        check_table(case, after)
        if case.done:
            assert contents(case.after) == after, (case.seed, case.done)
    # Refusing everything would pass all of the above.
    for op in ("sort", "total_row", "add_column", "rename"):
        assert sum(op == each["op"] for case in cases for each in case.done) >= len(cases) / 4, op
