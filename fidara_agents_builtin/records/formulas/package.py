"""An xlsx file as its parts. Only a part that was opened is written anew; all others are copied."""

import io
import posixpath
import re
import zipfile
from collections.abc import Collection, Iterator
from datetime import datetime
from functools import cached_property
from itertools import chain, count, pairwise

from fidara_agents_builtin.records.formulas import styles
from fidara_agents_builtin.records.formulas.markup import Element, add, child, namespace_of, parse, serialise
from fidara_agents_builtin.records.formulas.visibility import HiddenBy, hidden_rows
from fidara_agents_builtin.records.formulas.worksheet import Worksheet, styled_cells
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import TooLarge

WORKBOOK, TYPES = "xl/workbook.xml", "[Content_Types].xml"
LONGEST_SHEET_NAME = 31
# A part that is opened takes some 25 times its size in memory.
MOST_OPENED_BYTES = 64 * 2**20
_BLOCK_BYTES = 2**20
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.{}+xml"
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >]")
_HIDDEN = re.compile(rb"""hidden=["'](?:1|true)""")
_NO_VALUE = re.compile(rb"f>(?:<(?:\w+:)?v ?/>|<v></v>)?</(?:\w+:)?c>")


def too_large_to_open(locale: str) -> TooLarge:
    return TooLarge(say("too_large_to_open", locale, megabytes=MOST_OPENED_BYTES // 2**20))


class Package:
    """Whatever opens a part may raise `TooLarge`."""

    def __init__(self, content: bytes, locale: str = "en") -> None:
        self._locale, self._opened_bytes = locale, 0
        self._zip = zipfile.ZipFile(io.BytesIO(content))
        self._paths = dict.fromkeys(self._zip.namelist())
        self._open: dict[str, Element] = {}
        self._sheets: dict[str, Worksheet] = {}
        self._book = self.part(WORKBOOK)

    def part(self, path: str) -> Element:
        if path not in self._open:
            self._opened_bytes += (size := self._zip.getinfo(path).file_size)
            if self._opened_bytes > MOST_OPENED_BYTES:
                raise too_large_to_open(self._locale)
            with self._zip.open(path) as stream:
                self._open[path] = parse(stream.read(size))  # An archive may understate a size.
        return self._open[path]

    def related(self, path: str, kind: str) -> dict[str, str]:
        """The paths of the parts of one kind that a part refers to, by the reference's id."""
        folder = posixpath.dirname(path)
        links = self.part(_links(path)) if _links(path) in self._paths else ()
        found = {
            link.get("Id", ""): posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
            for link in links
            if link.get("Type", "").endswith(f"/{kind}")
        }
        return {id: target for id, target in found.items() if target in self._paths}

    def parts_of(self, sheet: Worksheet, kind: str) -> list[Element]:
        return [self.part(path) for path in self.related(sheet.path, kind).values()]

    @cached_property
    def styles(self) -> styles.Styles:
        path = next(iter(self.related(WORKBOOK, "styles").values()), "xl/styles.xml")
        if path not in self._paths:
            self._add_part(path, "styles", parse(styles.BLANK))
        return styles.Styles(self.part(path))

    @property
    def sheet_paths(self) -> dict[str, str]:
        paths = self.related(WORKBOOK, "worksheet")
        ids = {entry.get("name", ""): entry.get(_link_attribute(entry), "") for entry in self._entries}
        return {name: paths[id] for name, id in ids.items() if id in paths}

    def sheet(self, name: str) -> Worksheet:
        if name not in self._sheets:
            path, options = self.sheet_paths[name], self._book.find("{*}workbookPr")
            from_1904 = options is not None and options.get("date1904") in ("1", "true")
            day_zero = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30)
            self._sheets[name] = Worksheet(name, path, self.part(path), self.styles, day_zero)
            self._sheets[name].tables = self.excel_tables(name)
        return self._sheets[name]

    def blank_sheet(self, name: str) -> Worksheet:
        """An empty sheet in place of this one, which is never parsed."""
        self._sheets.pop(name, None)
        self._open[self.sheet_paths[name]] = self._blank()
        return self.sheet(name)

    def styled(self, name: str, wanted: Collection[int]) -> Iterator[tuple[int, int, int]]:
        """The row, column and style of each cell in one of these styles, without opening the sheet."""
        return styled_cells(self._blocks(self.sheet_paths[name]), wanted)

    def excel_tables(self, name: str) -> list[Element]:
        """The ranges of a sheet that the user has formatted as tables."""
        return [self.part(path) for path in self.related(self.sheet_paths[name], "table").values()]

    def hidden_rows(self, name: str) -> dict[int, HiddenBy]:
        """As the file was saved, without opening the sheet."""
        path = self.sheet_paths[name]
        return hidden_rows(self._blocks(path), self.excel_tables(name)) if self._holds(path, _HIDDEN) else {}

    def sheets_with_formulas(self) -> Iterator[Worksheet]:
        for name, path in self.sheet_paths.items():
            if name in self._sheets or self._holds(path, _FORMULA):
                yield self.sheet(name)

    def awaits_calculation(self) -> bool:
        """Programs that write workbooks often leave their formulas' values out, or at zero."""
        is_stale = self._book.find("{*}calcPr[@fullCalcOnLoad='1']") is not None
        with_formulas = (path for path in self.sheet_paths.values() if self._holds(path, _FORMULA))
        return any(is_stale or self._holds(path, _NO_VALUE) for path in with_formulas)

    def calculate_on_opening(self, needed: bool) -> None:
        child(self._book, "calcPr", _BEFORE_CALCULATION).set("fullCalcOnLoad", str(int(needed)))

    def defined_names(self) -> list[Element]:
        return self._book.findall("{*}definedNames/{*}definedName")

    def define_hidden_name(self, name: str, formula: str) -> None:
        names = child(self._book, "definedNames", _BEFORE_CALCULATION)
        names[:] = [each for each in names if each.get("name") != name]
        add(names, "definedName", name=name, hidden="1").text = formula

    def add_sheet(self, wanted: str) -> Worksheet:
        """A new last sheet, under the nearest name that is free and allowed."""
        wanted = re.sub(r"[\[\]:*?/\\']", " ", wanted).strip()
        taken = {entry.get("name", "").casefold() for entry in self._entries}
        names = (f"{wanted[: LONGEST_SHEET_NAME - 4]} {number}" for number in count(2))
        name = wanted[:LONGEST_SHEET_NAME].strip()
        name = (
            next(name for name in names if name.casefold() not in taken) if name.casefold() in taken else name
        )
        path = next(path for n in count(1) if (path := f"xl/worksheets/sheet{n}.xml") not in self._paths)
        link = self._add_part(path, "worksheet", self._blank())
        number = max(int(entry.get("sheetId", "0")) for entry in self._entries) + 1
        add(self._entries, "sheet", name=name, sheetId=str(number)).set(
            _link_attribute(self._entries[0]), link
        )
        return self.sheet(name)

    def save(self) -> bytes:
        # The order of calculation lists cells, and Excel rebuilds it where there is none.
        for id, path in self.related(WORKBOOK, "calcChain").items():
            del self._paths[path]
            for part, attribute, value in ((_links(WORKBOOK), "Id", id), (TYPES, "PartName", f"/{path}")):
                self.part(part)[:] = [each for each in self.part(part) if each.get(attribute) != value]
        written = {sheet.path: sheet.serialised() for sheet in self._sheets.values()}
        written |= {path: iter([serialise(root)]) for path, root in self._open.items() if path not in written}
        saved = io.BytesIO()
        with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            for path in self._paths:
                with archive.open(path, "w") as stream:
                    stream.writelines(written.get(path) or self._blocks(path))
        return saved.getvalue()

    @property
    def _entries(self) -> Element:
        return child(self._book, "sheets")

    def _blank(self) -> Element:
        return parse(f'<worksheet xmlns="{namespace_of(self._book)}"/>'.encode())

    def _blocks(self, path: str) -> Iterator[bytes]:
        with self._zip.open(path) as stream:
            while block := stream.read(_BLOCK_BYTES):
                yield block

    def _holds(self, path: str, short: re.Pattern[bytes]) -> bool:
        pairs = pairwise(chain([b""], self._blocks(path)))
        return any(short.search(before[-200:] + block) for before, block in pairs)

    def _add_part(self, path: str, kind: str, root: Element) -> str:
        self._paths[path], self._open[path] = None, root
        add(self.part(TYPES), "Override", PartName=f"/{path}", ContentType=_MEDIA_TYPE.format(kind))
        links = self.part(_links(WORKBOOK))
        id = next(f"rId{n}" for n in count(1) if links.find(f"*[@Id='rId{n}']") is None)
        family = _link_attribute(self._entries[0])[1:].partition("}")[0]
        add(links, "Relationship", Id=id, Type=f"{family}/{kind}", Target=path.removeprefix("xl/"))
        return id


def _links(path: str) -> str:
    folder, name = posixpath.split(path)
    return f"{folder}/_rels/{name}.rels"


def _link_attribute(entry: Element) -> str:
    return next((str(name) for name in entry.attrib if str(name).endswith("}id")), "")
