"""A file's sheets as raw cells, within the limits. Its content decides its format, never its name."""

import csv
import io
import re
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, time, timedelta
from typing import cast

from fidara_agents_builtin.records.formulas.calculation import calculated
from fidara_agents_builtin.records.formulas.edges import edges_of
from fidara_agents_builtin.records.formulas.markup import Element
from fidara_agents_builtin.records.formulas.package import Package
from fidara_agents_builtin.records.formulas.references import bounds
from fidara_agents_builtin.records.formulas.visibility import HiddenBy
from fidara_agents_builtin.records.sheets.reading import ods
from fidara_agents_builtin.records.sheets.wording import say
from fidara_agents_builtin.records.workbook_isolation import isolated
from fidara_core import Invalid, TooLarge
from fidara_tools.isolation import ChildExhausted, ChildFailed

MOST_ROWS = 200_000
MOST_CELLS = 10_000_000
MOST_COLUMNS = 1000
MOST_UNPACKED_BYTES = 500 * 2**20
# For a title, a header and totals.
SPARE_ROWS = 100
# A spreadsheet program may save this many columns, most of them empty.
WIDEST_GRID = 16_384
SEPARATORS = "\t;|,"
# What spreadsheet programs save text in. A short file fits many, so the user's language narrows the choice.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
OTHER_ENCODINGS = ["cp1251", "shift_jis", "cp949", "gb18030"]
LOCAL_ENCODINGS = {
    "cp1250": "bs cs hr hu pl ro sk sl sq", "cp1251": "be bg kk mk ru sr uk", "cp1253": "el", "cp1254": "az tr",
    "cp1255": "he", "cp1256": "ar fa ur", "cp1257": "et lt lv", "cp1258": "vi", "cp874": "th", "cp932": "ja",
    "cp949": "ko", "gb18030": "zh", "big5": "zh",
}  # fmt: skip
_ZIP, _OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_END = "\ue000"
_CONTROLS = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0b\x0c\x0e-\x1f\ufeff\u200b\ufffe\uffff]")
_KEPT_AS_TEXT = re.compile(r'="([^"]*)"')

Raw = str | int | float | bool | date | time | timedelta | None
Corner = tuple[int, int]


@dataclass(frozen=True)
class ExcelTable:
    """A range that the user has formatted as a table."""

    name: str
    top: int
    left: int
    bottom: int
    right: int
    has_header: bool
    has_totals: bool


@dataclass(frozen=True)
class Grid:
    """A worksheet's raw cells. Rows and columns count from 0, at A1. `separator` is that of a text file.

    Each of `edges` gives the rows and the column where a table begins with no empty column before it.
    """

    name: str
    rows: list[list[Raw]]
    merged: list[tuple[Corner, Corner]] = field(default_factory=list)
    separator: str | None = None
    guessed_encoding: str | None = None
    hidden: dict[int, HiddenBy] = field(default_factory=dict)
    tables: list[ExcelTable] = field(default_factory=list)
    edges: list[tuple[range, int]] = field(default_factory=list)


def is_xlsx(content: bytes) -> bool:
    return content.startswith(_ZIP) and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


def is_binary_workbook(content: bytes) -> bool:
    """An xls or xlsb. The library that reads their cells does not say which rows they hide."""
    if content.startswith(_ZIP):
        return "xl/workbook.bin" in zipfile.ZipFile(io.BytesIO(content)).namelist()
    return content.startswith(_OLE)


def read_grids(content: bytes, locale: str, skipped: str | None) -> list[Grid]:
    grids = (
        _workbook(content, locale, skipped) if content.startswith((_ZIP, _OLE)) else [_text(content, locale)]
    )
    for grid in grids:
        for row in grid.rows:
            row[:] = [_clean(cell) if type(cell) is str else cell for cell in row]
    return grids


def too_large(reason: str, locale: str) -> TooLarge:
    limits = {"rows": MOST_ROWS, "cells": MOST_CELLS, "columns": MOST_COLUMNS}
    return TooLarge(say(reason, locale, megabytes=MOST_UNPACKED_BYTES // 2**20, **limits))


def _clean(text: str) -> str | None:
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _CONTROLS.sub("", text)).replace("\r\n", "\n")
        text = text.replace("\u00a0", " ")
    text = text.strip()
    if text.startswith("=") and (kept := _KEPT_AS_TEXT.fullmatch(text)):
        text = kept[1]
    return text or None


def _workbook(content: bytes, locale: str, skipped: str | None) -> list[Grid]:
    try:
        if content.startswith(_ZIP):
            parts = zipfile.ZipFile(io.BytesIO(content)).infolist()
            if sum(part.file_size for part in parts) > MOST_UNPACKED_BYTES:
                raise too_large("too_large_unpacked", locale)
        grids = _cells(content, locale, skipped)
        if is_xlsx(content):
            package = Package(content, locale)
            if package.awaits_calculation():
                grids = _cells(calculated(package, inputs_changed=False)[0], locale, skipped)
            _show_leading_zeros(package, grids)
            for grid in grids:
                grid.hidden.update(package.hidden_rows(grid.name))
                grid.tables.extend(map(_excel_table, package.excel_tables(grid.name)))
                grid.edges.extend(edges_of(package, grid.name))
        elif (
            content.startswith(_ZIP)
            and "content.xml" in (archive := zipfile.ZipFile(io.BytesIO(content))).namelist()
        ):
            with archive.open("content.xml") as stream:
                hidden = ods.hidden_rows(stream, {grid.name: len(grid.rows) for grid in grids})
            for grid in grids:
                grid.hidden.update(hidden[grid.name])
    except ChildExhausted:
        raise too_large("too_large_to_read", locale) from None
    except (zipfile.BadZipFile, zlib.error, ChildFailed, SyntaxError, ValueError, LookupError, RuntimeError):
        raise Invalid(say("broken_workbook", locale)) from None
    return grids


def _cells(content: bytes, locale: str, skipped: str | None) -> list[Grid]:
    grids: list[Grid] = []
    for part in isolated("read", content, skipped, MOST_ROWS + SPARE_ROWS, MOST_CELLS):
        match part:
            case str(reason):
                raise Invalid(say(reason, locale)) if reason == "password" else too_large(reason, locale)
            case {"name": name, "merged": merged}:
                grids.append(Grid(name, [], [(tuple(first), tuple(last)) for first, last in merged]))
            case rows:
                grids[-1].rows.extend(rows)
    return grids


def _excel_table(part: Element) -> ExcelTable:
    return ExcelTable(
        part.get("displayName", ""),
        *bounds(part.get("ref", "A1")),
        has_header=part.get("headerRowCount") != "0",
        has_totals=part.get("totalsRowCount", "0") != "0",
    )


def _show_leading_zeros(package: Package, grids: list[Grid]) -> None:
    """A code such as 00123 is often stored as the number 123, in the format 00000."""
    if not (widths := package.styles.zero_padded()):
        return
    for grid in grids:
        for row, column, style in package.styled(grid.name, widths):
            cell = grid.rows[row][column] if row < len(grid.rows) and column < len(grid.rows[row]) else None
            if isinstance(cell, float) and cell.is_integer() and cell >= 0:
                grid.rows[row][column] = f"{int(cell):0{widths[style]}}"


def _text(content: bytes, locale: str) -> Grid:
    text, encoding = _decoded(content, locale)
    text = re.sub(r"\A\s*```\w*[\r\n]+|(?<![\r\n])[\r\n]++```\s*\Z", "", text)
    text = text.rstrip(SEPARATORS + " \r\n")
    if stated := re.match(r'"?sep=(.)"?[\r\n]+', text):
        text = text[stated.end() :]
    separator = stated[1] if stated else _separator(text[:50_000])
    # The last line shows whether every quotation mark was closed.
    lines = f"{text}\n{_END}".encode()
    try:
        _check_size(lines, separator, locale)
        *rows, last = _split(_lines(lines), separator)
    except (csv.Error, ValueError):
        raise Invalid(say("unsplittable", locale)) from None
    if last != [_END]:
        raise Invalid(say("open_quote", locale, row=len(rows) + 1))
    guessed = None if encoding.startswith(("utf", "ascii")) or text.isascii() else encoding
    return Grid("Sheet1", cast(list[list[Raw]], rows), separator=separator, guessed_encoding=guessed)


def _decoded(content: bytes, locale: str) -> tuple[str, str]:
    from charset_normalizer import from_bytes

    language = re.split("[-_]", locale.lower())[0]
    local = [name for name, languages in LOCAL_ENCODINGS.items() if language in languages.split()]
    encodings = ENCODINGS + (local or OTHER_ENCODINGS)
    fits = from_bytes(content, cp_isolation=encodings, threshold=1.0, preemptive_behaviour=False)
    # Other text is hardly ever valid UTF-8 by chance, but for UTF-16, whose zero bytes give it away.
    best = next(
        (fit for fit in fits if "utf_8" in fit.could_be_from_charset and 0 not in content[:4]), fits.best()
    )
    text = "" if best is None else str(best).lstrip("\ufeff")
    head = text[:4000]
    markup = head.lstrip().lower().startswith(("<?xml", "<html", "<!doctype", "<table", "%pdf", "{\\rtf"))
    if best is None or markup or len(re.findall(r"[\x01-\x08\x0e-\x19]", head)) > len(head) / 50:
        raise Invalid(say("not_a_sheet", locale))
    return text, best.encoding


def _check_size(content: bytes, separator: str, locale: str) -> None:
    """A pass that keeps nothing, since cells take twenty times their bytes in memory."""

    def narrow(line: str) -> str:
        if line.count(separator) > csv.field_size_limit():  # More than one quoted value can hold.
            raise too_large("too_many_columns", locale)
        return line

    widest = 0
    for rows, row in enumerate(_split(map(narrow, _lines(content)), separator)):
        if (widest := max(widest, len(row))) > WIDEST_GRID:
            raise too_large("too_many_columns", locale)
        if rows > MOST_ROWS + SPARE_ROWS or rows * widest > MOST_CELLS:
            raise too_large("too_many_rows" if rows > MOST_ROWS else "too_many_cells", locale)


def _lines(content: bytes) -> Iterable[str]:
    """`StringIO` would take four bytes for each letter."""
    return io.TextIOWrapper(io.BytesIO(content), "utf-8", newline="")


def _split(lines: Iterable[str], separator: str) -> Iterator[list[str]]:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _separator(sample: str) -> str:
    """The one that gives most lines the same number of fields. A comma, which numbers also hold, comes last."""

    def fit(separator: str) -> float:
        widths = [len(row) for row in _split(_lines(sample.encode()), separator) if "".join(row).strip()]
        split = Counter(width for width in widths if width > 1)
        # In a list of one column, a few values may hold a separator.
        if not split or (widths[0] == 1 and split.total() * 2 < len(widths)):
            return 0
        return (split.total() + max(split.values())) / len(widths)

    return max(SEPARATORS, key=fit)
