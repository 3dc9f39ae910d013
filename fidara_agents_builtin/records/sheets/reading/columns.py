"""One column's cells, read together: what one value leaves open, its neighbours usually settle."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import TypeVar

from fidara_agents_builtin.records.sheets.reading.dates import Order, from_serial, read_date
from fidara_agents_builtin.records.sheets.reading.grids import Raw
from fidara_agents_builtin.records.sheets.reading.numbers import Mark, from_float, read_number
from fidara_core import Cell
from fidara_core.ir import ValueType

Way = TypeVar("Way")
NO_VALUE = frozenset({"-", "--", "–", "—", "n/a", "na", "n.a.", "null", "none", "nan", "\\n"})
_TRUTHS = {"true": True, "false": False, "wahr": True, "falsch": False, "vrai": True, "faux": False}
_NAMES_A_CODE = re.compile(
    r"(?:\b|_)(?:zip|post ?code|plz|phone|mobile|fax|sku|code|iban|ean|upc|isbn)$", re.I
)
_NAMES_A_DATE = re.compile(r"(?:\b|_)(?:date|datum|fecha|day)(?:\b|_)|[ _](?:on|at)$|(?-i:[a-z]Date)", re.I)
# From 1954 to 2064.
_SERIALS = (20_000, 60_000)


class RawColumn:
    """Each distinct text is read once. `marks` and `orders` are the conventions that some value insists on."""

    def __init__(self, name: str, cells: Sequence[Raw]) -> None:
        self._name, self._cells = name, cells
        texts = Counter(cell for cell in cells if isinstance(cell, str) and cell.casefold() not in NO_VALUE)
        native = Counter(_kind(cell) for cell in cells if cell is not None and not isinstance(cell, str))
        written = {text: found for text in texts if (found := read_number(text))}
        self._numbers = {text: found.readings for text, found in written.items()}
        self._dates = {text: days for text in texts if text not in written and (days := read_date(text))}
        truths = [text for text in texts if text.casefold() in _TRUTHS]
        kinds = native.copy()
        for kind, among in (("number", self._numbers), ("date", self._dates), ("boolean", truths)):
            kinds[kind] += sum(texts[text] for text in among)
        errors = sum(count for text, count in texts.items() if text.startswith("#"))
        self.kind, count = kinds.most_common(1)[0]
        self.units = sorted({found.unit for found in written.values()} - {""})
        is_code = any(found.is_code for found in written.values()) or (
            bool(written) and _NAMES_A_CODE.search(name) and all(map(str.isdigit, written))
        )
        if not count or count * 2 <= texts.total() + native.total() - errors:
            self.kind = "string"
        elif self.kind == "number" and (is_code or len(self.units) > 1):
            self.kind = "code"
        self.marks = _insisted(self._numbers) if self.kind == "number" else set()
        self.orders = _insisted(self._dates) if self.kind == "date" else set()

    def open_example(self) -> str | None:
        """A value that means two things, until a convention is chosen."""
        texts: Mapping[str, Mapping[Mark, object] | Mapping[Order, object]]
        texts = self._numbers if self.kind == "number" else self._dates if self.kind == "date" else {}
        return next((text for text, readings in texts.items() if len(set(readings.values())) > 1), None)

    def read(self, mark: Mark | None, order: Order | None) -> tuple[ValueType, list[Cell]]:
        """A text that is not of the column's kind stays as it was written."""
        known: Mapping[str, Cell] = {}
        if self.kind == "number":
            known = _settled(self._numbers, mark)
        elif self.kind == "date":
            known = _settled(self._dates, order)
        elif self.kind == "code":
            return "string", [None if cell is None else str(native(cell)) for cell in self._cells]
        elif self.kind == "string":
            return "string", [native(cell) for cell in self._cells]

        def typed(text: str) -> Cell:
            if text in known:
                return known[text]
            folded = text.casefold()
            return (
                None if folded in NO_VALUE else _TRUTHS.get(folded, text) if self.kind == "boolean" else text
            )

        cells = [typed(cell) if isinstance(cell, str) else native(cell) for cell in self._cells]
        if self.kind == "boolean":
            return "boolean", cells
        if self.kind == "date":
            return _as_dates(cells)
        numbers = [cell for cell in cells if isinstance(cell, int | Decimal)]
        if (
            (
                numbers
                and _NAMES_A_DATE.search(self._name)
                and _SERIALS[0] < min(numbers) <= max(numbers) < _SERIALS[1]
            )
            and not self.units
            and not re.search(r"to.date|per.day", self._name, re.IGNORECASE)
        ):
            return _as_dates([from_serial(float(c)) if isinstance(c, int | Decimal) else c for c in cells])
        return ("integer" if all(isinstance(number, int) for number in numbers) else "decimal"), cells


def _kind(cell: Raw) -> str:
    if isinstance(cell, bool):
        return "boolean"
    return "number" if isinstance(cell, int | float) else "date" if isinstance(cell, date) else "string"


def native(cell: Raw) -> Cell:
    if isinstance(cell, float):
        return from_float(cell)
    if isinstance(cell, timedelta):
        minutes, seconds = divmod(round(abs(cell.total_seconds())), 60)
        return f"{'-' * (cell.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return cell.isoformat() if isinstance(cell, time) else cell


def _insisted(texts: Mapping[str, Mapping[Way, object]]) -> set[Way]:
    return {next(iter(readings)) for readings in texts.values() if len(readings) == 1}


def _settled(texts: Mapping[str, Mapping[Way, Cell]], way: Way | None) -> dict[str, Cell]:
    settled = {}
    for text, readings in texts.items():
        if len(meanings := set(readings.values())) == 1:
            settled[text] = meanings.pop()
        elif way is not None:
            settled[text] = readings[way]
    return settled


def _as_dates(cells: list[Cell]) -> tuple[ValueType, list[Cell]]:
    if any(isinstance(cell, datetime) and cell.time() != time() for cell in cells):
        return "datetime", cells
    return "date", [cell.date() if isinstance(cell, datetime) else cell for cell in cells]
