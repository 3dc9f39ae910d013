"""Where in a grid the table is: its header and its rows, without titles, units, totals and footnotes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from itertools import pairwise
from statistics import median

from fidara_agents_builtin.records.formulas.references import letters
from fidara_agents_builtin.records.sheets.reading.dates import read_date
from fidara_agents_builtin.records.sheets.reading.grids import Grid, Raw
from fidara_agents_builtin.records.sheets.reading.numbers import from_float, is_unit, read_number

LOOKED_AT = 40
_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|totalt|total général|"
    r"итого|всего|合计|合計|总计|합계"
)
_ONLY_TOTAL = re.compile(rf"(?:{_TOTAL})(?: ?\(.*\))? ?:?", re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_BRACKETED = re.compile(r"[(\[].{1,15}[)\]]")

Line = Sequence[Raw]


@dataclass(frozen=True)
class Layout:
    """All places are those of the grid. `names` are by column. `second_table` is the row where one begins."""

    header: int | None
    names: dict[int, str]
    rows: list[int]
    totals: list[int]
    title: str
    second_table: int | None


def find_layout(grid: Grid) -> Layout:
    lines = grid.rows
    used = [place for place, line in enumerate(lines) if any(cell is not None for cell in line)]
    header, start = _find_header(lines, used[:LOOKED_AT])
    body = used[start:]
    if header is not None:
        if not all(
            _is_labels(lines[place]) for place in body[:LOOKED_AT]
        ):  # A report repeats it on each page.
            body = [place for place in body if lines[place] != lines[header]]
        if len(body) > 1 and _holds_units(lines[body[0]], lines[body[1]]):
            body = body[1:]
    body, second_table = _first_table(lines, body, header)
    body = _without_footnotes(lines, body)
    totals = _totals(lines, body)
    rows = sorted(set(body) - set(totals))
    above = [place for place in used[:start] if place != header]
    title = " ".join(label(cell) for place in above for cell in _filled(lines[place]))
    return Layout(header, _names(lines, header, rows), rows, totals, title, second_table)


def label(cell: Raw) -> str:
    text = str(from_float(cell) if isinstance(cell, float) else "" if cell is None else cell)
    return " ".join(text.removesuffix(" 00:00:00").split())


def _filled(line: Line) -> list[Raw]:
    return [cell for cell in line if cell is not None]


def _number(cell: Raw) -> set[int | Decimal]:
    """What the cell is as a number, under either decimal mark."""
    if isinstance(cell, str):
        written = read_number(cell)
        return set(written.readings.values()) if written else set()
    return (
        {from_float(float(cell))} if isinstance(cell, int | float) and not isinstance(cell, bool) else set()
    )


def _is_word(cell: Raw) -> bool:
    return (
        isinstance(cell, str)
        and not cell.startswith(("#DIV/", "#N/A", "#VALUE!", "#REF!"))
        and not _number(cell)
        and not read_date(cell)
    )


def _is_labels(line: Line, below: Line = ()) -> bool:
    """Words, among which there may be a run of periods: years, dates, or the months from 1."""
    # A figure that stands off to the side, over nothing, is no part of the table.
    gap = next((place for place in range(2, len(line)) if line[place] is None), len(line))
    if below and not _filled(below[gap:]) and len(_filled(line[:gap])) > 1:
        line = line[:gap]
    others = {place: cell for place, cell in enumerate(line) if cell is not None and not _is_word(cell)}
    if not others:
        return True
    under = [below[place] for place in others if place < len(below)]
    if all(map(_is_year, others.values())):
        return not any(map(_is_year, under))
    if all(map(_is_date, others.values())):
        return (len(others) > 1 or (bool(below) and not _filled(under))) and not any(map(_is_date, under))
    counted = [_number(cell) == {count} for count, cell in enumerate(others.values(), 1)]
    return len(others) > 3 and all(counted) and _is_word(line[0])


def _is_year(cell: Raw) -> bool:
    return bool(re.fullmatch(r"199\d|20[0-4]\d", label(cell)))


def _is_date(cell: Raw) -> bool:
    return isinstance(cell, date) or (isinstance(cell, str) and bool(read_date(cell)))


def _find_header(lines: Sequence[Line], head: list[int]) -> tuple[int | None, int]:
    """The header's row, if there is one, and how many of the used rows stand before the data."""
    widths = [len(_filled(lines[place])) for place in head]
    below = [lines[place] for place in head[1:]] + [[]]
    labels = [_is_labels(lines[place], under) for place, under in zip(head, below, strict=False)]

    def is_preamble(at: int) -> bool:
        if not (later := range(at + 1, len(head))):
            return False
        narrow = widths[at] * 3 <= 2 * median(widths[each] for each in later)
        detail = widths[at] <= 2 and label(_filled(lines[head[at]])[0]).endswith(":")
        return any(
            labels[each]
            and (widths[each] > widths[at] or detail)
            and (
                narrow or detail or widths[at] == 1 or (widths[at] == 2 and head[each] - head[at] > each - at)
            )
            for each in later[:12]
        )

    at = next((at for at in range(len(head)) if not is_preamble(at)), 0)
    if not head or not labels[at]:
        return None, at
    # Names of groups stand above the columns' own names, and leave gaps.
    if at + 2 < len(head) and labels[at + 1] and not labels[at + 2] and head[at + 1] == head[at] + 1:
        upper, lower = _filled(lines[head[at]]), _filled(lines[head[at + 1]])
        if len(set(upper)) < len(lower) and not _holds_units(lines[head[at + 1]], lines[head[at + 2]]):
            figures = [place for place, cell in enumerate(lines[head[at + 2]]) if _number(cell)]
            named = [place for place, cell in enumerate(lines[head[at + 1]]) if cell is not None]
            at += set(figures) <= set(named)
    return head[at], at + 1


def _holds_units(line: Line, below: Line) -> bool:
    over_numbers = [cell for cell, under in zip(line, below, strict=False) if cell and _number(under)]
    return (
        bool(over_numbers)
        and all(map(_is_word, _filled(line)))
        and any(is_unit(str(cell)) or _BRACKETED.fullmatch(str(cell)) for cell in over_numbers)
    )


def _first_table(lines: Sequence[Line], body: list[int], header: int | None) -> tuple[list[int], int | None]:
    """After an empty row, words above a column of numbers begin another table."""
    for at, (before, place) in enumerate(pairwise(body[:-1]), 1):
        if place > before + 1 and header is not None and _is_labels(lines[place]):
            titled = len(_filled(lines[place])) == 1 and _is_labels(lines[body[at + 1]])
            pairs = zip(lines[before], lines[body[at + titled]], strict=False)
            over = [cell for above, cell in pairs if _number(above)]
            if over and all(isinstance(cell, str) and len(cell) > 3 for cell in over):
                return body[:at], place
    return body, None


def _without_footnotes(lines: Sequence[Line], body: list[int]) -> list[int]:
    """Lone texts at the end, set off from rows that are fuller by an empty row or by the totals."""
    end = len(body)
    while end and len(cells := _filled(lines[body[end - 1]])) == 1 and _is_word(cells[0]):
        end -= 1
    if not 0 < end < len(body) or any(len(_filled(lines[place])) == 1 for place in body[:end]):
        return body
    after_totals = _ONLY_TOTAL.fullmatch(label(_filled(lines[body[end - 1]])[0]))
    gaps = (at for at in range(end, len(body)) if after_totals or body[at] > body[at - 1] + 1)
    return body[: next(gaps, len(body))]


def _totals(lines: Sequence[Line], body: list[int]) -> list[int]:
    """A row that only says "Total" is one. "Total Energies", or a last row with no name, must also add up."""
    totals: list[int] = []
    rows: list[int] = []
    group = 0
    for place in body:
        line = lines[place]
        first: Raw = next(cell for cell in line if cell is not None)
        if place == body[-1]:  # Under columns that are all figures, the word stands beside them.
            first = next(filter(_is_word, line), first)
        says_total = isinstance(first, str) and _WITH_TOTAL.search(first)
        is_total = False
        if rows and (says_total or place == body[-1]):
            words = [cell for cell in line if _is_word(cell) and cell != "-"]
            if says_total and len(words) == 1:
                is_total = bool(_ONLY_TOTAL.fullmatch(str(first))) or _adds_up(line, lines, rows[group:])
            if not is_total and place == body[-1] and len(rows) > 1 and len(words) == bool(says_total):
                lacks_name = any(
                    _is_word(a) and b is None for a, b in zip(lines[rows[-1]], line, strict=False)
                )
                is_total = bool(says_total or lacks_name) and _adds_up(line, lines, rows)
        (totals if is_total else rows).append(place)
        group = len(rows) if is_total else group
    return totals


def _adds_up(line: Line, lines: Sequence[Line], rows: Sequence[int]) -> bool:
    for column, cell in enumerate(line):
        if stated := _number(cell):
            cells = [_number(lines[row][column]) for row in rows if column < len(lines[row])]
            readings = [sorted(map(Decimal, each), key=Decimal.copy_abs) for each in cells if each]
            sums = [sum(each[end] for each in readings) for end in (0, -1)]
            if any(total and abs(total - each) < Decimal("0.011") for total in sums for each in stated):
                return True
    return False


def _names(lines: Sequence[Line], header: int | None, rows: Sequence[int]) -> dict[int, str]:
    """Every column with a name or a value. A name that is repeated takes that of its group, or a number."""
    names = {place: label(cell) for place, cell in enumerate(() if header is None else lines[header])}
    groups = [label(cell) for cell in lines[header - 1]] if header else []
    repeated = Counter(name.casefold() for name in names.values())
    width = max([len(names), *(len(lines[row]) for row in rows)])
    is_grouped = len(_filled(lines[header - 1]) if header else ()) > 1
    found: dict[int, str] = {}
    taken: Counter[str] = Counter()
    for place in range(width):
        name = names.get(place, "")
        if not name and not any(place < len(lines[row]) and lines[row][place] is not None for row in rows):
            continue
        if is_grouped and (not name or repeated[name.casefold()] > 1):
            name = f"{next(filter(None, reversed(groups[: place + 1])), '')} {name}".strip()
        name = name or f"Column {letters(place)}"
        while taken[name.casefold()]:
            taken[name.casefold()] += 1
            name = f"{name} ({taken[name.casefold()]})"
        taken[name.casefold()] += 1
        found[place] = name
    return found
