"""Where in an area of a grid its table is: the header and the rows, without titles, units, totals and footnotes."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from fidara_agents_builtin.records.sheets.reading.body import find_totals, without_footnotes
from fidara_agents_builtin.records.sheets.reading.groups import find_groups, grouped_by
from fidara_agents_builtin.records.sheets.reading.header import column_names, find_header, holds_units
from fidara_agents_builtin.records.sheets.reading.lines import (
    LOOKED_AT,
    Line,
    filled,
    is_labels,
    label,
    lone_title,
)
from fidara_agents_builtin.records.sheets.reading.stacking import Stack


@dataclass(frozen=True)
class Layout:
    """The places in the grid of a table's parts. `names` are by column.

    `groups` holds each row's heading, by the column that the headings stand in. `title` is all the text above the
    header, and `caption` what names the table. `next_table` is the row where another begins.
    """

    header: int | None
    names: dict[int, str]
    rows: list[int]
    totals: list[int]
    title: str = ""
    caption: str = ""
    groups: dict[int, dict[int, str]] = field(default_factory=dict)
    next_table: int | None = None


def find_layout(lines: Sequence[Line], left: int = 0, header: int | None = None) -> Layout:
    """`lines` begin at the grid's column `left`. If the file states the `header`, they hold only that table."""
    used = [row for row, line in enumerate(lines) if line.count(None) < len(line)]
    is_stated = header is not None
    if header is None:
        header, start = find_header(lines, used[:LOOKED_AT])
    else:
        start = sum(row <= header for row in used)
    above, body = [row for row in used[:start] if row != header], used[start:]
    next_table, is_grouped = None, False
    if header is not None:
        if len(body) > 1 and holds_units(lines[body[0]], lines[body[1]]):
            body = body[1:]
        stack = Stack(lines, above, header, body)
        if not is_stated and (next_table := stack.next_table()) is not None:
            body = body[: body.index(next_table)]
        if stack.is_grouped or not all(is_labels(lines[row]) for row in body[:LOOKED_AT]):
            body = [row for row in body if not stack.is_page_top(row)]
        if is_grouped := stack.is_grouped and bool(above and lone_title(lines[above[-1]])):
            body.insert(0, above.pop())
    title = " ".join(label(cell) for row in above for cell in filled(lines[row]))
    names = "" if header is None else " ".join(map(label, filled(lines[header])))
    is_titled = grouped_by(title).casefold() not in names.casefold()
    body = without_footnotes(lines, body)
    groups = find_groups(lines, [] if header is None else body, is_grouped=is_grouped, is_titled=is_titled)
    records = sorted(set(body) - {*groups.headings, *groups.totals})
    totals = find_totals(lines, records)
    rows = sorted(set(records) - set(totals))
    captions = [text for row in above if (text := lone_title(lines[row]))]
    return Layout(
        header,
        column_names(lines, header, rows, left),
        rows,
        sorted([*totals, *groups.totals]),
        title=title,
        caption=captions[0] if captions else "",
        groups={left + column: names for column, names in groups.names.items() if names},
        next_table=next_table,
    )
