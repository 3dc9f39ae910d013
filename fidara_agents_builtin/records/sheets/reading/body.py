"""The rows under a header that are no records: totals and footnotes."""

import re
from collections.abc import Sequence
from decimal import Decimal

from fidara_agents_builtin.records.sheets.reading.grids import Raw
from fidara_agents_builtin.records.sheets.reading.lines import (
    LOOKED_AT,
    Line,
    as_numbers,
    cell_at,
    filled,
    is_figure,
    is_word,
    label,
    places,
)

SENTENCE_WORDS = 4
_TOTAL = (
    r"(?:grand |sub-? ?)?totals?|sum|summe|gesamt(?:summe)?|zwischensumme|totale|totaal|totalt|total général|"
    r"итого|всего|合计|合計|总计|합계"
)
_ONLY_TOTAL = re.compile(rf"(?:{_TOTAL})(?: ?\(.*\))? ?:?", re.IGNORECASE)
_WITH_TOTAL = re.compile(rf"\b(?:{_TOTAL})\b", re.IGNORECASE)
_TOTAL_OF = re.compile(
    rf"(?:{_TOTAL}):? (?:for |of |für |pour |de |- )?(?P<after>.+?):?|(?P<before>.+?)(?: -)? (?:{_TOTAL}):?",
    re.IGNORECASE,
)
_NOTE = re.compile(
    r"[*†‡¹²³⁴⁵⁶⁷⁸⁹©]|[(\[](?:note )?\w{1,2}[)\]](?: |$)|\w\) |"
    r"(?:(?:foot)?notes?|sources?|quelle|hinweis|anmerkung(?:en)?|fuente|nota)(?: \d+)? ?:|(?:foot)?notes$",
    re.IGNORECASE,
)


def says_total(line: Line) -> bool:
    """Under columns that are all figures, the word stands after them."""
    first, last = (cells := filled(line))[0], cells[-1]
    word = first if isinstance(first, str) and not first[-1].isdigit() else last
    return isinstance(word, str) and bool(_ONLY_TOTAL.fullmatch(word))


def begins_note(line: Line) -> bool:
    """Whether a row opens as a footnote does: with "*", "1)", "Source:" or "Notes"."""
    return bool(_NOTE.match(label(filled(line)[0])))


def without_footnotes(lines: Sequence[Line], body: list[int]) -> list[int]:
    """Texts at the end that are marked as notes, or are set off from the table by an empty row or its totals."""
    end = len(body)
    record = max((lines[row] for row in body[:LOOKED_AT]), key=lambda line: len(filled(line)), default=())
    while end and _may_be_note(lines[body[end - 1]], record):
        end -= 1
    # In a list of bare names, an empty row does not make the names after it notes.
    fuller = sum(len(filled(lines[row])) > 1 for row in body[:end][-LOOKED_AT:])
    is_full = fuller * 2 > min(end, LOOKED_AT)
    for at in range(max(end, 1), len(body)):
        is_set_off = body[at] > body[at - 1] + 1 or closes(lines[body[at - 1]])
        is_marked = begins_note(lines[body[at]])
        is_lone = len(filled(lines[body[at]])) == 1 or len(filled(lines[body[at - 1]])) > 2
        if (is_full and is_lone and (is_set_off or is_marked)) or (is_set_off and is_marked):
            return body[:at]
    return body


def closes(line: Line) -> bool:
    """Whether a row says "Total" or "Vendor total", as no record does."""
    return says_total(line) or label(filled(line)[0]).casefold().endswith(" total")


def _may_be_note(line: Line, record: Line) -> bool:
    """Besides texts, a label with its value that does not fit the columns, such as a closing balance."""
    first, *rest = filled(line)
    if not rest:
        return isinstance(first, str) and not as_numbers(first) and (is_word(first) or ":" in first)
    if len(rest) == 1 and is_word(first) and len(filled(record)) > 2 and not mentions_total(line):
        is_misplaced = is_figure(cell_at(record, places(line)[0])) and is_word(
            cell_at(record, places(line)[1])
        )
        if is_misplaced or label(first).endswith(":"):
            return True
    is_numbered = label(first).rstrip(".").isdigit() and len(label(rest[0]).split()) >= SENTENCE_WORDS
    return len(rest) == 1 and is_word(rest[0]) and (is_numbered or begins_note(line))


def mentions_total(line: Line) -> bool:
    first = filled(line)[0]
    return isinstance(first, str) and bool(_WITH_TOTAL.search(first))


def total_of(line: Line) -> str:
    """The name in "Total for Acme" or "Acme Total", in lower case."""
    found = _TOTAL_OF.fullmatch(label(_lead(line)))
    return (found["after"] or found["before"]).casefold() if found else ""


def _lead(line: Line) -> Raw:
    """Where a total has its label: in the row's first cell, or after its figures if it has just one text."""
    cells = filled(line)
    others = [cell for cell in cells if not as_numbers(cell)]
    return others[0] if len(others) == 1 else cells[0]


def find_totals(lines: Sequence[Line], body: list[int]) -> list[int]:
    """A row that only says "Total" is one. "Total Energies", or a last row with no name, must also add up."""
    totals: list[int] = []
    rows: list[int] = []
    group = 0
    for place in body:
        line = lines[place]
        first: Raw = next(cell for cell in line if cell is not None)
        if place == body[-1]:  # Under columns that are all figures, the word stands beside them.
            first = next(filter(is_word, line), first)
        elif rows and line.count(None) > lines[rows[-1]].count(None):
            first = _lead(line)
        has_word = isinstance(first, str) and _WITH_TOTAL.search(first)
        is_total = False
        if rows and (has_word or place == body[-1]):
            words = [cell for cell in line if is_word(cell) and cell != "-"]
            if has_word and len(words) == 1:
                is_total = bool(_ONLY_TOTAL.fullmatch(str(first))) or adds_up(line, lines, rows[group:])
            if not is_total and place == body[-1] and len(rows) > 1 and len(words) == bool(has_word):
                lacks_name = any(
                    is_word(a) and b is None for a, b in zip(lines[rows[-1]], line, strict=False)
                )
                is_total = bool(has_word or lacks_name) and adds_up(line, lines, rows)
        (totals if is_total else rows).append(place)
        group = len(rows) if is_total else group
    return totals


def adds_up(line: Line, lines: Sequence[Line], rows: Sequence[int]) -> bool:
    for column, cell in enumerate(line):
        if stated := as_numbers(cell):
            cells = [as_numbers(lines[row][column]) for row in rows if column < len(lines[row])]
            readings = [sorted(map(Decimal, each), key=Decimal.copy_abs) for each in cells if each]
            sums = [sum(each[end] for each in readings) for end in (0, -1)]
            if any(total and abs(total - each) < Decimal("0.011") for total in sums for each in stated):
                return True
    return False
