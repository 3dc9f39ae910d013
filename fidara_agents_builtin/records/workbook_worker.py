"""The child process of `workbook_isolation`. It imports nothing of Fidara's, so that it starts at once."""

import io
import pickle
import re
import sys
from functools import cache
from typing import Any

MEMORY_BYTES = 3 * 2**30
UNKNOWN = {"type": "Error", "kind": "Name"}
FUNCTION = re.compile(r"(?<![\w.])([A-Za-z_][\w.]*)\(")
OTHER_WORKBOOK = re.compile(r"(?<![\w\]\[])\[\d+\]")

Place = tuple[str, int, int]


def read(content: bytes, skipped: str | None, most_rows: int, most_cells: int) -> list[dict[str, Any]] | str:
    """Each visible worksheet, or the name of the reason why the file is refused."""
    import python_calamine as calamine

    try:
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
    except calamine.PasswordError:
        return "password"
    is_ods = b"opendocument.spreadsheet" in content[:200] or b"META-INF/manifest.xml" in content[-9999:]
    sheets = []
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
                return "too_many_cells"
            raise
        last_row, last_column = sheet.end or (0, 0)
        most_cells -= (last_row + 1) * (last_column + 1)
        if last_row >= most_rows or most_cells < 0:
            return "too_many_rows" if last_row >= most_rows else "too_many_cells"
        rows = [
            [cell.value if isinstance(cell, calamine.CellError) else cell for cell in row]
            for row in sheet.to_python(skip_empty_area=False, preserve_errors=True, empty_as_none=True)
        ]
        merged = [] if is_ods else sheet.merged_cell_ranges or []
        sheets.append({"name": about.name, "rows": rows, "merged": merged})
    return sheets


def calculate(
    content: bytes,
    formulas: dict[Place, tuple[str, Any]],
    stand_ins: dict[Place, str],
    tables: list[tuple[Any, ...]],
) -> dict[Place, Any]:
    """The value of each formula that can be worked out, with an error as a dict. Places count from 1.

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
    return {place: book.get_value(*place) for place in formulas}


if __name__ == "__main__":
    if sys.platform == "linux":
        import resource

        inherited = set(resource.getrlimit(resource.RLIMIT_DATA)) - {resource.RLIM_INFINITY}
        cap = min([MEMORY_BYTES, *inherited])  # To ask for more than the operator allows is an error.
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
    job, arguments = pickle.load(sys.stdin.buffer)
    pickle.dump(globals()[job](*arguments), sys.stdout.buffer)
