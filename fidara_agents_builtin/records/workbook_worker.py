"""What runs in the child process: reading and calculating a workbook. It can import nothing of Fidara's."""

import io
import re
from collections.abc import Iterator
from functools import cache
from typing import Any

CELLS_PER_BATCH = 20_000
UNKNOWN = {"type": "Error", "kind": "Name"}
FUNCTION = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
OTHER_WORKBOOK = re.compile(r"(?<![\w\]\[])\[\d+\]")

Place = tuple[str, int, int]


def read(content: bytes, skipped: str | None, most_rows: int, most_cells: int) -> Iterator[object]:
    """For each visible worksheet a dict that describes it, and then its rows in batches.

    If the file is refused, the last value is the name of the reason.
    """
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    except calamine.PasswordError:
        yield "password"
        return
    is_ods = b"opendocument.spreadsheet" in content[:200] or b"META-INF/manifest.xml" in content[-9999:]
    for about in book.sheets_metadata:
        if (about.typ, about.visible) != (
            calamine.SheetTypeEnum.WorkSheet,
            calamine.SheetVisibleEnum.Visible,
        ):
            continue
        if about.name == skipped:
            continue
        try:
            sheet = book.get_sheet_by_name(about.name, load_merged_cells=not is_ods)
        except calamine.CalamineError as error:
            if "Cell limit exceeded" in str(error):
                yield "too_many_cells"
                return
            raise
        last_row, last_column = sheet.end or (0, 0)
        most_cells -= (last_row + 1) * (last_column + 1)
        if last_row >= most_rows or most_cells < 0:
            yield "too_many_rows" if last_row >= most_rows else "too_many_cells"
            return
        yield {"name": about.name, "merged": [] if is_ods else sheet.merged_cell_ranges or []}
        rows = sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        size = CELLS_PER_BATCH // (last_column + 1) + 1
        for start in range(0, len(rows), size):
            yield [
                [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
                for row in rows[start : start + size]
            ]


def calculate(
    content: bytes,
    formulas: dict[Place, tuple[str, Any]],
    stand_ins: dict[Place, str],
    tables: list[tuple[Any, ...]],
) -> Iterator[list[Any]]:
    """One list: the value of each formula in turn, with an error as a dict. Places count from 1.

    Each formula comes with the value that it is to keep if it is beyond the engine, or with None.
    """
    import formualizer

    @cache
    def is_known(function: str) -> bool:
        probe = formualizer.Workbook()
        probe.add_sheet("probe")
        probe.set_formula("probe", 1, 1, f"={function}(1)")
        return bool(probe.evaluate_cell("probe", 1, 1) != UNKNOWN)

    book = formualizer.load_workbook_bytes(content)
    book.set_temporal_egress("serial")
    for *table, has_totals in tables:
        book.add_table(*table, totals_row=has_totals)
    for place, (text, kept) in formulas.items():
        code = re.sub(r'"[^"]*"', "", text)
        if OTHER_WORKBOOK.search(code) or not all(map(is_known, FUNCTION.findall(code))):
            book.set_value(*place, formualizer.LiteralValue.error("Name", None) if kept is None else kept)
        elif place in stand_ins or "[" in code:
            book.set_formula(*place, f"={stand_ins.get(place, text)}")
    book.evaluate_all()
    yield [book.get_value(*place) for place in formulas]
