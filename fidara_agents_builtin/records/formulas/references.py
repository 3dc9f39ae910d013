"""Cell addresses, and the references in a formula. Rows and columns count from 0."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

LAST_ROW, LAST_COLUMN = 1_048_575, 16_383
_CORNER = r"\$?[A-Z]{1,3}\$?[0-9]{1,7}"
_TOKEN = re.compile(
    r'"(?:[^"]|"")*"'
    r"|(?<![\w.$])(?P<sheet>(?:'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+)!)?"
    rf"(?P<area>{_CORNER}(?::{_CORNER})?|\$?[A-Z]{{1,3}}:\$?[A-Z]{{1,3}}|\$?[0-9]+:\$?[0-9]+)(?![\w(\[!.])"
    r"|\[(?:[^\[\]]|\[[^\[\]]*\])*\]"
)
_PARTS = re.compile(r"(?:(\$?)([A-Z]+))?(?:(\$?)([0-9]+))?")


@cache
def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


@cache
def column_number(text: str) -> int:
    return (column_number(text[:-1]) + 1) * 26 + column_number(text[-1]) if text[1:] else ord(text) - ord("A")


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


def place_of(text: str) -> tuple[int, int]:
    column = text.rstrip("0123456789")
    return int(text[len(column) :]) - 1, column_number(column)


def bounds(area: str) -> tuple[int, int, int, int]:
    """Top, left, bottom and right of A1:C9, or of one cell."""
    first, _, last = area.replace("$", "").partition(":")
    return *place_of(first), *place_of(last or first)


def area(top: int, left: int, bottom: int, right: int) -> str:
    return f"{address(top, left)}:{address(bottom, right)}"


@dataclass(frozen=True)
class Corner:
    """A whole column has no row, and a whole row no column."""

    row: int | None
    column: int | None
    fixed_row: bool = False
    fixed_column: bool = False

    def __str__(self) -> str:
        column = "" if self.column is None else "$" * self.fixed_column + letters(self.column)
        return column + ("" if self.row is None else "$" * self.fixed_row + str(self.row + 1))

    def moved(self, down: int, right: int) -> "Corner":
        row = self.row if self.row is None or self.fixed_row else self.row + down
        column = self.column if self.column is None or self.fixed_column else self.column + right
        return replace(self, row=row, column=column)


@dataclass(frozen=True)
class Reference:
    """One cell, or the two corners of a range. With no `sheet`, it is on the formula's own."""

    sheet: str | None
    corners: tuple[Corner, ...]

    def __str__(self) -> str:
        sheet = "" if self.sheet is None else "'{}'!".format(self.sheet.replace("'", "''"))
        return sheet + ":".join(map(str, self.corners))

    def in_row(self, row: int) -> "Reference":
        return replace(self, corners=tuple(replace(corner, row=row) for corner in self.corners))

    @property
    def row(self) -> int | None:
        """The row that it lies in, if it lies in one."""
        return self.corners[0].row if self.corners[0].row == self.corners[-1].row else None

    @property
    def rows(self) -> range:
        return _between(self.corners[0].row, self.corners[-1].row, LAST_ROW)

    @property
    def columns(self) -> range:
        return _between(self.corners[0].column, self.corners[-1].column, LAST_COLUMN)


def _between(first: int | None, last: int | None, most: int) -> range:
    return range(most + 1) if first is None or last is None else range(min(first, last), max(first, last) + 1)


def overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))


def references(formula: str) -> list[Reference]:
    found: list[Reference] = []

    def note(reference: Reference) -> Reference:
        found.append(reference)
        return reference

    rewritten(formula, note)
    return found


def rewritten(formula: str, change: Callable[[Reference], Reference | str]) -> str:
    """The formula with each reference changed. One that comes back as it was keeps its spelling."""

    def token(found: re.Match[str]) -> str:
        if not found["area"]:
            return found[0]
        sheet = found["sheet"] and found["sheet"][:-1].removeprefix("'").removesuffix("'").replace("''", "'")
        reference = Reference(sheet, tuple(map(_corner, found["area"].split(":"))))
        changed = change(reference)
        return found[0] if changed == reference else str(changed)

    return _TOKEN.sub(token, formula)


def copied(formula: str, down: int, right: int) -> str:
    """As it would read if it were copied to another cell."""
    return rewritten(formula, lambda to: replace(to, corners=tuple(c.moved(down, right) for c in to.corners)))


def _corner(text: str) -> Corner:
    parts = _PARTS.fullmatch(text)
    assert parts
    row, column = int(parts[4]) - 1 if parts[4] else None, column_number(parts[2]) if parts[2] else None
    return Corner(row, column, bool(parts[3]), bool(parts[1]))
