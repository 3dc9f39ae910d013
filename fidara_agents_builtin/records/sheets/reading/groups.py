"""A report's groups: headings between the rows, each of which names the rows under it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from fidara_agents_builtin.records.sheets.reading.body import adds_up, closes, mentions_total, total_of
from fidara_agents_builtin.records.sheets.reading.lines import (
    LOOKED_AT,
    Line,
    as_numbers,
    cell_at,
    filled,
    is_figure,
    label,
    lone_text,
    places,
)

# What a statement works out between its groups.
_RESULT = re.compile(
    r"(?:gross|net|operating)(?: \w+)? (?:profit|income|loss|margin|earnings|assets)", re.IGNORECASE
)
_DIGIT = re.compile(r"\d")
# "Prepared by" and "sorted by" name no group.
_GROUPED_BY = re.compile(
    r"\b(?:grouped by|(?<!ed )(?<!run )(?<!sortiert )(?<!é )(?<!ado )(?:by|nach|par|por)) ([^\W\d]+)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Groups:
    """`names` holds, by the column that the headings stand in, each row's heading. `totals` close the groups."""

    headings: list[int]
    totals: list[int]
    names: dict[int, dict[int, str]]


def grouped_by(title: str) -> str:
    """The "Vendor" of "Bills by Vendor"."""
    found = _GROUPED_BY.search(title)
    return found[1].capitalize() if found else ""


def find_groups(lines: Sequence[Line], body: list[int], *, is_grouped: bool, is_titled: bool) -> Groups:
    """`is_grouped` if it is known already that the lone texts are headings.

    `is_titled` if the title says "by Vendor", and no column is for the vendor.
    """
    if not (headings := _headings(lines, body, is_grouped=is_grouped, is_titled=is_titled)):
        return Groups([], [], {})
    texts = {text.casefold() for text in headings.values()}
    closing = {row: name for row in body if row not in headings and (name := total_of(lines[row])) in texts}
    closed, totals = set(closing.values()), list(closing)
    names: dict[int, dict[int, str]] = {}
    opened: list[int] = []
    members: list[int] = []
    for row, following in zip(body, [*body[1:], None], strict=True):
        line = lines[row]
        is_last = following is None or following in headings or mentions_total(lines[following])
        if row in headings:
            # A group that no total names ends at the next heading that is not indented further.
            while opened and headings[opened[-1]].casefold() not in closed:
                if places(lines[opened[-1]])[0] < places(line)[0]:
                    break
                opened.pop()
            opened, members = [*opened, row], []
        elif row in closing:
            named = (at for at, each in enumerate(opened) if headings[each].casefold() == closing[row])
            del opened[max(named, default=len(opened)) :]
        elif (not opened and _RESULT.fullmatch(label(filled(line)[0]))) or (
            is_last and _is_bare_total(lines, row, members)
        ):
            totals.append(row)
        else:
            members.append(row)
            for heading in opened:
                for column in places(lines[heading]):
                    names.setdefault(column, {})[row] = label(lines[heading][column])
    return Groups(list(headings), totals, dict(sorted(names.items())))


def _headings(
    lines: Sequence[Line], body: list[int], *, is_grouped: bool, is_titled: bool
) -> Mapping[int, str]:
    """A row that is nearly empty may also be a record, so it is a heading only on more evidence.

    That is a total that names it or comes just before it, or a column in which records have nothing, or only figures.
    """
    if not body or len(filled(lines[body[0]])) > 2:
        return {}
    sample = [lines[row] for row in body[:LOOKED_AT] if not mentions_total(lines[row])]
    reach = places(lines[body[0]])[-1] + 1
    records = [line for line in sample if len(filled(line)) > 1 and places(line)[-1] >= reach]
    if not records:
        return {}
    indent = min(places(line)[0] for line in records)
    found = {row: label(filled(lines[row])[0]) for row in body if places(lines[row])[-1] < indent}
    lone = {row: text for row in body if (text := lone_text(lines[row]))}
    closed = {total_of(lines[row]) for row in body} if body[0] in lone else set()
    columns = {
        places(lines[row])[0]
        for before, row, after in zip([None, *body], body, body[1:], strict=False)
        if row in lone
        and (
            is_grouped
            or lone[row].casefold() in closed
            or (before is not None and closes(lines[before]) and after not in lone)
        )
    }
    first_cells = [cell_at(line, indent) for line in records]
    if all(cell is None or is_figure(cell) for cell in first_cells) or (
        is_titled and _are_unlike(lone, body, list(map(label, first_cells)))
    ):
        columns.add(indent)
    found |= {row: text for row, text in lone.items() if places(lines[row])[0] in columns}
    return dict(sorted(found.items())) if body[0] in found else {}


def _are_unlike(lone: Mapping[int, str], body: list[int], others: Sequence[str]) -> bool:
    """Whether each lone text has rows under it, which begin with a code or a repeated word, and so with no name."""
    if len(lone) < 2 or body[-1] in lone or any(a in lone and b in lone for a, b in pairwise(body)):
        return False
    are_codes = all(map(_DIGIT.search, others)) and not any(map(_DIGIT.search, lone.values()))
    return are_codes or (len(set(others)) * 2 <= len(others) and set(others).isdisjoint(lone.values()))


def _is_bare_total(lines: Sequence[Line], row: int, members: Sequence[int]) -> bool:
    """Numbers with no word beside them, which add up the group's rows."""
    cells = filled(lines[row])
    is_bare = bool(members) and len(cells) < len(filled(lines[members[-1]])) and all(map(as_numbers, cells))
    return is_bare and adds_up(lines[row], lines, members)
