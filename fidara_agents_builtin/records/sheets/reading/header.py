"""A table's header: which row it is, the row of units under it, and the names that it gives the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from fidara_agents_builtin.records.formulas.references import letters
from fidara_agents_builtin.records.sheets.reading.lines import (
    Line,
    as_numbers,
    cell_at,
    filled,
    is_figure,
    is_labels,
    is_word,
    label,
)
from fidara_agents_builtin.records.sheets.reading.numbers import is_unit

DETAIL_LINES = 3
_BRACKETED = re.compile(r"[(\[].{1,25}[)\]]")
_UNIT_WORDS = re.compile(
    r"(?:thousand|million|billion|hour|day|week|month|year|unit|piece|tonne|ton|person|euro|dollar|pound)s?|"
    r"percent(?:age)?|cent|number|count|people|index|rate|ratio|fte|k|mn|bn|mio|mrd|tsd|teur|stück|anzahl|prozent"
)


def find_header(lines: Sequence[Line], head: list[int]) -> tuple[int | None, int]:
    """The header's row, if there is one, and how many of the used rows stand before the data."""
    widths = [len(filled(lines[place])) for place in head]
    below = [lines[place] for place in head[1:]] + [[]]
    labels = [is_labels(lines[place], under) for place, under in zip(head, below, strict=False)]

    def heads_the_rest(at: int) -> bool:
        """Words above figures, and more of them than any row before holds: those are an export's details."""
        figures = [place for place, cell in enumerate(below[at]) if is_figure(cell)]
        is_named = all(cell_at(lines[head[at]], place) is not None for place in figures)
        return labels[at] and bool(figures) and is_named and widths[at] > max(widths[:at])

    def is_preamble(at: int) -> bool:
        if not (later := range(at + 1, len(head))):
            return False
        if _heads_figures(lines, head[at:]):
            return False
        if not labels[at] and any(heads_the_rest(each) for each in later[:DETAIL_LINES]):
            return True
        narrow = widths[at] * 3 <= 2 * median(widths[each] for each in later)
        detail = widths[at] <= 2 and label(filled(lines[head[at]])[0]).endswith(":")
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
        upper, lower = filled(lines[head[at]]), filled(lines[head[at + 1]])
        if len(set(upper)) < len(lower) and not holds_units(lines[head[at + 1]], lines[head[at + 2]]):
            figures = [place for place, cell in enumerate(lines[head[at + 2]]) if as_numbers(cell)]
            named = [place for place, cell in enumerate(lines[head[at + 1]]) if cell is not None]
            at += set(figures) <= set(named)
    return head[at], at + 1


def _heads_figures(lines: Sequence[Line], rows: Sequence[int]) -> bool:
    """Whether the first row heads a small table of its own, such as a summary above a wider table."""
    header = lines[rows[0]]
    block = [lines[row] for at, row in enumerate(rows) if at and row == rows[0] + at]
    names = [place for place, cell in enumerate(header) if is_word(cell) and not label(cell).endswith(":")]
    return (
        len(filled(header)) == len(names) > 1
        and len(block) > 1
        and any(all(as_numbers(cell_at(line, place)) for line in block) for place in names)
    )


def holds_units(line: Line, below: Line) -> bool:
    """Whether a row says what the figures under it are measured in: "(EUR)", "kg", "£ million", "per cent"."""
    over_numbers = [
        label(cell) for cell, under in zip(line, below, strict=False) if cell and as_numbers(under)
    ]
    return all(map(is_word, filled(line))) and any(map(_names_a_unit, over_numbers))


def _names_a_unit(text: str) -> bool:
    words = [
        word for word in re.findall(r"[^\W\d]+|[^\w\s'’.,/-]", text) if word not in ("in", "of", "per", "s")
    ]
    spelt_out = bool(words) and all(is_unit(word) or _UNIT_WORDS.fullmatch(word.lower()) for word in words)
    return spelt_out or is_unit(text) or bool(_BRACKETED.fullmatch(text))


def column_names(lines: Sequence[Line], header: int | None, rows: Sequence[int], left: int) -> dict[int, str]:
    """Every column with a name or a value. A name that is repeated takes that of its group, or a number.

    `lines` begin at the grid's column `left`, and the result is by the grid's columns.
    """
    names = {place: label(cell) for place, cell in enumerate(() if header is None else lines[header])}
    groups = [label(cell) for cell in lines[header - 1]] if header else []
    repeated = Counter(name.casefold() for name in names.values())
    width = max([len(names), *(len(lines[row]) for row in rows)])
    is_grouped = len(filled(lines[header - 1]) if header else ()) > 1
    found: dict[int, str] = {}
    taken: Counter[str] = Counter()
    for place in range(width):
        name = names.get(place, "")
        if not name and not any(place < len(lines[row]) and lines[row][place] is not None for row in rows):
            continue
        if is_grouped and (not name or repeated[name.casefold()] > 1):
            name = f"{next(filter(None, reversed(groups[: place + 1])), '')} {name}".strip()
        name = name or f"Column {letters(left + place)}"
        while taken[name.casefold()]:
            taken[name.casefold()] += 1
            name = f"{name} ({taken[name.casefold()]})"
        taken[name.casefold()] += 1
        found[left + place] = name
    return found
