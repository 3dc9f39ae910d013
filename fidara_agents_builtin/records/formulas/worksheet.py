"""One sheet's XML, cell by cell. Rows and columns count from 0."""

import re
from bisect import bisect
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from xml.sax.saxutils import escape

from lxml import etree

from fidara_agents_builtin.records.formulas.markup import (
    Element,
    add,
    child,
    escaped,
    namespace_of,
    remove,
    serialise,
)
from fidara_agents_builtin.records.formulas.references import address, area, bounds, copied, place_of
from fidara_agents_builtin.records.formulas.styles import Styles
from fidara_core import Cell

LONGEST_TEXT = 32_767
LARGEST_EXACT = 10**15
BEFORE_COLUMNS = ("sheetPr", "dimension", "sheetViews", "sheetFormatPr")
BEFORE_FILTER = ("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios")
_EMPTY_DATA = re.compile(rb"<(?:\w+:)?sheetData(?: [^>]*)?/>")
_KEEP_SPACES = "{http://www.w3.org/XML/1998/namespace}space"


class Worksheet:
    """An open sheet. `day_zero` is the day from which the workbook counts dates, and `tables` are its Excel tables."""

    def __init__(self, name: str, path: str, root: Element, styles: Styles, day_zero: datetime) -> None:
        self.name, self.path, self.root, self.styles, self._day_zero = name, path, root, styles, day_zero
        self._data = child(root, "sheetData", (*BEFORE_COLUMNS, "cols"))
        self.rows: dict[int, Element] = {}
        self._cells: dict[int, dict[int, Element]] = {}
        number = -1
        for row in self._data.iterfind("{*}row"):
            number = int(row.get("r", number + 2)) - 1
            row.set("r", str(number + 1))
            self.rows[number] = row
        self._order = sorted(self.rows)
        self.tables: list[Element] = []
        self._texts: Sequence[Sequence[str]] = ()

    def cells(self, row: int) -> dict[int, Element]:
        if row not in self._cells:
            found = self._cells[row] = {}
            column = -1
            for cell in self.rows[row].iterfind("{*}c") if row in self.rows else ():
                column = place_of(stated)[1] if (stated := cell.get("r")) else column + 1
                cell.set("r", address(row, column))
                found[column] = cell
        return self._cells[row]

    def row(self, row: int) -> Element:
        if row not in self.rows:
            place = bisect(self._order, row)
            new = self.rows[row] = add(self._data, "row", r=str(row + 1))
            if place < len(self._order):
                self.rows[self._order[place]].addprevious(new)
            self._order.insert(place, row)
        return self.rows[row]

    def cell(self, row: int, column: int) -> Element:
        cells = self.cells(row)
        if column not in cells:
            style = self.style(row, column)
            self.place(row, column, add(self.row(row), "c", **({"s": str(style)} if style else {})))
        return cells[column]

    def place(self, row: int, column: int, cell: Element) -> None:
        """Put a cell into an empty place."""
        cells, parent = self.cells(row), self.row(row)
        parent.attrib.pop("spans", "")
        cell.set("r", address(row, column))
        if later := [each for each in cells if each > column]:
            cells[min(later)].addprevious(cell)
        else:
            parent.append(cell)
        cells[column] = cell

    def take(self, row: int, column: int) -> Element | None:
        if (cell := self.cells(row).pop(column, None)) is not None:
            self.rows[row].remove(cell)
        return cell

    def is_blank(self, row: int, column: int) -> bool:
        """A formula is never blank, whatever it shows."""
        cell = self.cells(row).get(column)
        return cell is None or (cell.find("{*}f") is None and not "".join(map(str, cell.itertext())).strip())

    def has_formula(self, row: int, column: int) -> bool:
        cell = self.cells(row).get(column)
        return cell is not None and cell.find("{*}f") is not None

    def formula(self, row: int, column: int) -> str:
        cell = self.cells(row).get(column)
        return "" if cell is None else cell.findtext("{*}f") or ""

    def holds_text(self, row: int, column: int) -> bool:
        """Typed or worked out. Even a space, or a formula's empty text, makes arithmetic fail."""
        cell = self.cells(row).get(column)
        return cell is not None and cell.get("t") in ("s", "str", "inlineStr") and len(cell) > 0

    def style(self, row: int, column: int) -> int:
        """Where there is no cell, that of its row or its column."""
        if (cell := self.cells(row).get(column)) is not None:
            return int(cell.get("s", "0"))
        if row in self.rows and self.rows[row].get("customFormat") in ("1", "true"):
            return int(self.rows[row].get("s", "0"))
        span = self._span(column)
        return 0 if span is None else int(span.get("style", "0"))

    def set_style(self, row: int, column: int, style: int) -> None:
        self.cell(row, column).set("s", str(style))

    def write(self, row: int, column: int, value: Cell, number_format: str | None = None) -> None:
        """Text stays text, whatever it begins with. The cell keeps a number format that it has."""
        cell = self._emptied(row, column)
        if isinstance(value, int) and abs(value) >= LARGEST_EXACT:
            value = str(value)
        if isinstance(value, date) and value.year <= self._day_zero.year + 1:
            value = value.isoformat()
        if isinstance(value, str):
            cell.set("t", "inlineStr")
            text = add(add(cell, "is"), "t")
            text.text = escaped(value[:LONGEST_TEXT])
            text.set(_KEEP_SPACES, "preserve")
        elif isinstance(value, bool):
            cell.set("t", "b")
            add(cell, "v").text = str(int(value))
        elif value is not None:
            if isinstance(value, date):
                number_format = "yyyy-mm-dd hh:mm" if isinstance(value, datetime) else "yyyy-mm-dd"
                moment = value if isinstance(value, datetime) else datetime.combine(value, time())
                value = (moment - self._day_zero).total_seconds() / 86400
            add(cell, "v").text = format(value, "f") if isinstance(value, Decimal) else repr(value)
            if number_format and not self.styles.shows_numbers(style := self.style(row, column)):
                cell.set("s", str(self.styles.changed(style, number_format=number_format)))

    def write_formula(self, row: int, column: int, formula: str) -> None:
        add(self._emptied(row, column), "f").text = formula

    def formulas(self) -> Iterator[tuple[int, int, Element]]:
        """Each formula's place and its element, with those that shared one text now spelt out."""
        shared: dict[str | None, tuple[int, int, str]] = {}
        for formula in list(self._data.iterfind("{*}row/{*}c/{*}f")):
            cell = formula.getparent()
            assert cell is not None
            if not cell.get("r"):
                self.cells(int(next(cell.iterancestors()).get("r", "1")) - 1)
            row, column = place_of(cell.get("r", ""))
            if formula.get("t") == "shared":
                top, left, text = shared.setdefault(formula.get("si"), (row, column, formula.text or ""))
                formula.attrib.clear()
                formula.text = copied(text, row - top, column - left)
            if formula.text:
                yield row, column, formula

    def hidden_rows(self) -> set[int]:
        return {number for number, row in self.rows.items() if row.get("hidden") in ("1", "true")}

    def filters(self) -> list[Element]:
        """Those that are on: the sheet's own, and its Excel tables'."""
        found = (each for holder in [self.root, *self.tables] for each in holder.iterfind("{*}autoFilter"))
        return [each for each in found if each.find("{*}filterColumn") is not None]

    def merged(self) -> list[tuple[int, int, int, int]]:
        return [bounds(each.get("ref", "A1")) for each in self.root.iterfind("{*}mergeCells/{*}mergeCell")]

    def widen(self, column: int, characters: int) -> None:
        """Unless the user has set the column's width."""
        if self._span(column) is None:
            spans, number = child(self.root, "cols", BEFORE_COLUMNS), str(column + 1)
            add(spans, "col", min=number, max=number, width=str(min(characters + 3, 60)), customWidth="1")
            spans[:] = sorted(spans, key=lambda span: int(span.get("min", "0")))

    def write_texts(self, rows: Sequence[Sequence[str]]) -> None:
        """For a blank sheet that is not read again: text is far quicker than an element per cell."""
        self._texts = rows

    def serialised(self) -> Iterator[bytes]:
        # Some readers trust the stated size, and would miss cells beyond it.
        if (size := self.root.find("{*}dimension")) is not None and self._order:
            rights = [bounds(size.get("ref", "A1"))[3], *(max(row) for row in self._cells.values() if row)]
            size.set("ref", area(0, 0, self._order[-1], max(rights)))
        if not self._texts:
            yield serialise(self.root)
            return
        before, after = _EMPTY_DATA.split(serialise(self.root), 1)
        yield before + f'<sheetData xmlns="{namespace_of(self.root)}">'.encode()
        cell = lru_cache(1000)(_text_cell)
        for number, row in enumerate(self._texts, 1):
            yield f'<row r="{number}">{"".join(map(cell, row))}</row>'.encode()
        yield b"</sheetData>" + after

    def _span(self, column: int) -> Element | None:
        spans = self.root.find("{*}cols")
        within = (
            span
            for span in (() if spans is None else spans)
            if int(span.get("min", "0")) <= column + 1 <= int(span.get("max", "0"))
        )
        return next(within, None)

    def _emptied(self, row: int, column: int) -> Element:
        cell = self.cell(row, column)
        if len(cell):
            remove(cell, "f", "v", "is")
        for attribute in ("t", "cm", "vm"):
            cell.attrib.pop(attribute, "")
        return cell


def _text_cell(text: str) -> str:
    return f'<c t="inlineStr"><is><t>{escape(escaped(text[:LONGEST_TEXT]))}</t></is></c>'


def styled_cells(blocks: Iterable[bytes], wanted: Collection[int]) -> Iterator[tuple[int, int, int]]:
    """Of a sheet's XML as it streams by, so that no tree is built."""
    found: list[tuple[int, int, int]] = []

    class Target:
        row = column = -1

        def start(self, tag: str, attributes: Mapping[str, str]) -> None:
            if tag.endswith("}row"):
                self.row, self.column = int(attributes.get("r", self.row + 2)) - 1, -1
            elif tag.endswith("}c"):
                self.column = place_of(stated)[1] if (stated := attributes.get("r")) else self.column + 1
                if (style := int(attributes.get("s", "0"))) in wanted:
                    found.append((self.row, self.column, style))

    parser = etree.XMLParser(resolve_entities=False, target=Target())  # type: ignore[arg-type]
    for block in blocks:
        parser.feed(block)
        yield from found
        found.clear()
