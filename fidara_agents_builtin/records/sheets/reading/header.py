"""A table's header: which row it is, the row of units under it, and the names that it gives the columns."""

import re
from collections import Counter
from collections.abc import Sequence
from statistics import median

from fidara_agents_builtin.records.formulas.references import letters
from fidara_agents_builtin.records.sheets.reading.columns import NO_VALUE
from fidara_agents_builtin.records.sheets.reading.lines import (
    Line,
    as_numbers,
    cell_at,
    filled,
    is_figure,
    is_labels,
    is_word,
    label,
    places,
)
from fidara_agents_builtin.records.sheets.reading.numbers import is_unit

DETAIL_LINES, MOST_DETAILS = 3, 6
_MEASURE = re.compile(
    r"\b(?:value|amount|total|count|qty|quantity|rate|price|cost|discount|budget|actual|target|sales|revenue|q\d|"
    r"wert|betrag|anzahl|summe)s?\b",
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(\[].{1,25}[)\]]")
_UNIT_WORDS = re.compile(
    r"(?:thousand|million|billion|hour|day|week|month|year|unit|piece|tonne|ton|person|euro|dollar|pound)s?|"
    r"percent(?:age)?|cent|number|count|people|index|rate|ratio|fte|k|mn|bn|mio|mrd|tsd|teur|einheit|stück|anzahl|prozent"
)


def find_header(lines: Sequence[Line], head: list[int]) -> tuple[int | None, int]:
    """The header's row, if there is one, and how many of the used rows stand before the data."""
    widths = [len(filled(lines[place])) for place in head]
    below = [lines[place] for place in head[1:]] + [[]]
    labels = [is_labels(lines[place], under) for place, under in zip(head, below, strict=False)]

    def heads_the_rest(at: int) -> bool:
        """Words above figures, in a shape unlike that of the rows before: those are an export's details."""
        names = {cell_at(lines[head[at]], place) for place, cell in enumerate(below[at]) if is_figure(cell)}
        if not labels[at] or not names or None in names:
            return False
        is_unlike = widths[at] > max(widths[:at]) or widths[0] > widths[at] >= max(widths[at:])
        return is_unlike or len({label(name).casefold() for name in names} - NO_VALUE) > 1

    def heads_one_column(at: int) -> bool:
        """A statement's header may name only its figures, as "Total" does beside the names of accounts."""
        first, *others = places(lines[head[at]])
        under = (lines[row] for row in head[at + 1 : at + 1 + DETAIL_LINES])
        is_over_figure = any(is_figure(cell_at(line, first)) and places(line)[0] < first for line in under)
        is_title = at + 1 < len(head) and labels[at + 1] and widths[at + 1] > 1
        return not others and labels[at] and is_over_figure and not is_title

    def is_preamble(at: int) -> bool:
        if not (later := range(at + 1, len(head))):
            return False
        if _heads_figures(lines, head[at:]):
            return False
        if not labels[at] and any(heads_the_rest(each) for each in later[:DETAIL_LINES]):
            return True
        if heads_one_column(at) and max(widths[at:]) == 2:
            return False
        if any(max(widths[at : each + 1]) == 1 and heads_one_column(each) for each in later[:12]):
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
    if not len(filled(header)) == len(names) > 1 or len(block) < 2:
        return False
    # Two columns may also be details, such as "Name, Acme" above "Account, 12345678".
    is_table = len(names) > 2 or len(block) > MOST_DETAILS or bool(_MEASURE.search(label(header[names[-1]])))
    return is_table and any(all(as_numbers(cell_at(line, place)) for line in block) for place in names)


def holds_units(line: Line, below: Line) -> bool:
    """Whether a row says what the figures under it are measured in: "(EUR)", "kg", "£ million", "per cent"."""
    over_numbers = [
        label(cell) for cell, under in zip(line, below, strict=False) if cell and as_numbers(under)
    ]
    if not all(map(is_word, filled(line))):
        return False
    # A record's cell may say "days" too, so such words count only where the row has no name of its own.
    is_unnamed = line[0] is None or _is_spelt_unit(label(line[0]))
    return any(
        is_unit(text) or _BRACKETED.fullmatch(text) or (is_unnamed and _is_spelt_unit(text))
        for text in over_numbers
    )


def _is_spelt_unit(text: str) -> bool:
    words = [
        word for word in re.findall(r"[^\W\d]+|[^\w\s'’.,/-]", text) if word not in ("in", "of", "per", "s")
    ]
    return bool(words) and all(is_unit(word) or _UNIT_WORDS.fullmatch(word.lower()) for word in words)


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
