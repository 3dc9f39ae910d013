"""What a raw cell, or a row of them, looks like: words, figures or the labels of a header."""

import re
from collections.abc import Sequence
from datetime import date
from decimal import Decimal

from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_agents_builtin.records.sheets.reading.grids import Raw
from fidara_agents_builtin.records.sheets.reading.numbers import from_float, read_number

Line = Sequence[Raw]
# How many rows are enough to tell what a table's columns hold.
LOOKED_AT = 40


def label(cell: Raw) -> str:
    text = str(from_float(cell) if isinstance(cell, float) else "" if cell is None else cell)
    return " ".join(text.removesuffix(" 00:00:00").split())


def filled(line: Line) -> list[Raw]:
    return [cell for cell in line if cell is not None]


def as_numbers(cell: Raw) -> set[int | Decimal]:
    """What the cell is as a number, under either decimal mark."""
    if isinstance(cell, str):
        written = read_number(cell)
        return set(written.readings.values()) if written else set()
    return (
        {from_float(float(cell))} if isinstance(cell, int | float) and not isinstance(cell, bool) else set()
    )


def is_word(cell: Raw) -> bool:
    return (
        isinstance(cell, str)
        and not cell.startswith(("#DIV/", "#N/A", "#VALUE!", "#REF!"))
        and not as_numbers(cell)
        and not read_date(cell)
    )


def is_labels(line: Line, below: Line = ()) -> bool:
    """Words, among which there may be a run of periods: years, dates, or the months from 1."""
    # A figure that stands off to the side, over nothing, is no part of the table.
    gap = next((place for place in range(2, len(line)) if line[place] is None), len(line))
    if below and not filled(below[gap:]) and len(filled(line[:gap])) > 1:
        line = line[:gap]
    others = {place: cell for place, cell in enumerate(line) if cell is not None and not is_word(cell)}
    if not others:
        return True
    under = [below[place] for place in others if place < len(below)]
    if all(map(is_year, others.values())):
        return not any(map(is_year, under))
    if all(map(is_date, others.values())):
        return (len(others) > 1 or (bool(below) and not filled(under))) and not any(map(is_date, under))
    counted = [as_numbers(cell) == {count} for count, cell in enumerate(others.values(), 1)]
    return len(others) > 3 and all(counted) and is_word(line[0])


def is_year(cell: Raw) -> bool:
    return bool(re.fullmatch(r"199\d|20[0-4]\d", label(cell)))


def is_date(cell: Raw) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and bool(read_date(cell)))


def is_figure(cell: Raw) -> bool:
    """A number or a date."""
    return bool(as_numbers(cell)) or is_date(cell)


def places(line: Line) -> list[int]:
    """The columns in which a row holds something."""
    return [place for place, cell in enumerate(line) if cell is not None]


def cell_at(line: Line, place: int) -> Raw:
    return line[place] if place < len(line) else None


def lone_text(line: Line) -> str:
    """The text of a row that holds nothing else, as a title, a heading or a footnote does."""
    if len(line) - line.count(None) != 1:
        return ""
    [cell] = filled(line)
    return label(cell) if is_word(cell) else ""


def lone_title(line: Line) -> str:
    """As `lone_text`, but a year or a date will do too."""
    if len(line) - line.count(None) != 1:
        return ""
    [cell] = filled(line)
    return label(cell) if is_word(cell) or is_year(cell) or is_date(cell) else ""
