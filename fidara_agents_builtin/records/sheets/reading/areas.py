"""The tables of a grid: those that the file declares, those side by side, and those under one another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise

from fidara_agents_builtin.records.formulas.references import overlap
from fidara_agents_builtin.records.sheets.reading.body import says_total
from fidara_agents_builtin.records.sheets.reading.grids import ExcelTable, Grid
from fidara_agents_builtin.records.sheets.reading.layout import Layout, find_layout
from fidara_agents_builtin.records.sheets.reading.lines import (
    LOOKED_AT,
    Line,
    cell_at,
    filled,
    is_figure,
    is_word,
    lone_text,
)

MOST_TABLES = 30
# A table with this many times the rows of those before it is the sheet's main one.
FAR_LONGER = 4
TITLE_ROWS = 3


@dataclass(frozen=True)
class Area:
    rows: range
    columns: range

    def holds(self, row: int, column: int) -> bool:
        return row in self.rows and column in self.columns


def find_layouts(grid: Grid) -> list[Layout]:
    """The main table first, and then the others as one reads them."""
    cells = _Cells(grid.rows, grid.edges)
    layouts = [cells.take(table, grid.tables) for table in grid.tables[:MOST_TABLES]]
    whole = Area(range(len(grid.rows)), range(max(map(len, grid.rows), default=0)))
    layouts += islice(cells.split(whole), MOST_TABLES)
    layouts = [each for each in layouts if each.names]
    declared = {(table.top, table.name) for table in grid.tables}
    if len(layouts) > 1:
        tables = [each for each in layouts if (each.header, each.caption) in declared or _is_table(each)]
        layouts = _in_reading_order(tables) or layouts[:1]
    longest = max((len(each.rows) for each in layouts), default=0)
    main = next((at for at, each in enumerate(layouts) if len(each.rows) * FAR_LONGER >= longest), 0)
    return [*layouts[main : main + 1], *layouts[:main], *layouts[main + 1 :]]


def _in_reading_order(layouts: Sequence[Layout]) -> list[Layout]:
    """From the top. Tables side by side are read from the left, though one may begin a little lower."""

    def rows(layout: Layout) -> range:
        used = layout.rows if layout.header is None else [layout.header, *layout.rows[-1:]]
        return range(used[0], used[-1] + 1)

    def place(layout: Layout) -> tuple[int, int, int]:
        level = min(rows(each).start for each in layouts if overlap(rows(each), rows(layout)))
        return level, min(layout.names), rows(layout).start

    return sorted(layouts, key=place)


def _is_table(layout: Layout) -> bool:
    """Rather than a remark, or a figure with its label."""
    return len(layout.rows) > (layout.header is None or len(layout.names) == 1)


class _Cells:
    """A grid's cells, less those of the tables that were taken."""

    def __init__(self, rows: Sequence[Line], edges: Sequence[tuple[range, int]]) -> None:
        self._rows, self._edges = list(rows), edges

    def take(self, table: ExcelTable, tables: Sequence[ExcelTable]) -> Layout:
        area = self._around(table, [_area_of(each) for each in tables if each is not table])
        lines, columns = self._lines(area), area.columns
        has_header = table.has_header and table.top < len(lines)
        layout = find_layout(lines, columns.start, table.top if has_header else None)
        if table.has_totals and layout.rows[-1:] == [table.bottom]:
            layout = replace(layout, rows=layout.rows[:-1], totals=[*layout.totals, table.bottom])
        for row in range(area.rows.start, len(lines)):
            cells = self._rows[row]
            self._rows[row] = [*cells[: columns.start], *[None] * len(columns), *cells[columns.stop :]]
        return replace(layout, caption=table.name)

    def _around(self, table: ExcelTable, others: Sequence[Area]) -> Area:
        """An Excel table with its title, and with the rows and columns that were typed on to it."""
        top, bottom, left, right = table.top, table.bottom, table.left, table.right
        if top >= len(self._rows):
            return Area(range(0), range(0))

        def adjoins(column: int, edge: int) -> bool:
            return (
                cell_at(self._rows[top], column) is not None
                and not any(other.holds(top, column) or other.holds(bottom, column) for other in others)
                and not any(edge == at and top in beside for beside, at in self._edges)
            )

        def line(row: int) -> Line | None:
            is_taken = any(
                row in other.rows and overlap(other.columns, range(left, right + 1)) for other in others
            )
            return None if is_taken or not 0 <= row < len(self._rows) else self._rows[row][left : right + 1]

        while adjoins(right + 1, right + 1):
            right += 1
        while left and adjoins(left - 1, left):
            left -= 1
        is_closed = table.has_totals
        while filled(below := line(bottom + 1) or ()) and (says_total(below) or not is_closed):
            bottom, is_closed = bottom + 1, says_total(below)
        while table.has_header and top > table.top - TITLE_ROWS and (above := line(top - 1)) is not None:
            if filled(above) and not lone_text(above):
                break
            top -= 1
        # Texts that run on from the rows above are the end of a list, and no title.
        while top < table.top and filled(line(top) or ()) and filled(line(top - 1) or ()):
            top += 1
        return Area(range(top, bottom + 1), range(left, right + 1))

    def split(self, area: Area) -> Iterator[Layout]:
        """Cut an area from top to bottom where tables stand side by side, or else under its first table."""
        while True:
            if len(parts := self._side_by_side(area)) > 1:
                for columns in parts:
                    yield from self.split(Area(area.rows, columns))
                return
            layout = self._layout(area)
            if layout.next_table is None:
                yield layout
                return
            upper = Area(range(area.rows.start, layout.next_table), area.columns)
            yield from self.split(upper) if len(self._side_by_side(upper)) > 1 else [layout]
            area = Area(range(layout.next_table, area.rows.stop), area.columns)

    def _lines(self, area: Area) -> list[Line]:
        left, right = area.columns.start, area.columns.stop
        rows = self._rows[area.rows.start : area.rows.stop]
        return [
            *[()] * area.rows.start,
            *(row[left:right] if left or len(row) > right else row for row in rows),
        ]

    def _layout(self, area: Area) -> Layout:
        return find_layout(self._lines(area), area.columns.start)

    def _side_by_side(self, area: Area) -> list[range]:
        """The columns of each table. An empty column may also be a mere spacer within one."""
        rows = self._rows[area.rows.start : area.rows.stop]
        for edge in sorted(
            {at for beside, at in self._edges if at in area.columns[1:] and overlap(beside, area.rows)}
        ):
            marked = {row for beside, at in self._edges if at == edge for row in overlap(beside, area.rows)}
            unmarked = (line for row, line in enumerate(rows, area.rows.start) if row not in marked)
            if all(None in (cell_at(line, edge - 1), cell_at(line, edge)) for line in unmarked):
                return [range(area.columns.start, edge), range(edge, area.columns.stop)]

        def is_used(column: int) -> bool:
            return any(column < len(row) and row[column] is not None for row in rows)

        blocks = [list(block) for used, block in groupby(area.columns, is_used) if used]
        starts, first = [area.columns.start], None
        for before, block in pairwise(blocks):
            if first is None or len(first.names) < 2:
                first = self._layout(Area(area.rows, range(starts[-1], before[-1] + 1)))
            second = self._layout(Area(area.rows, range(block[0], block[-1] + 1)))
            if first.rows and self._stands_apart(first, second):
                starts.append(block[0])
                first = second
        return [range(*ends) for ends in zip(starts, [*starts[1:], area.columns.stop], strict=True)]

    def _stands_apart(self, left: Layout, right: Layout) -> bool:
        """Whether the cells right of an empty column are something of their own, not more of the same rows."""
        ours, theirs = set(left.rows), set(right.rows)
        if left.header is None or left.header != right.header:
            used = theirs if right.header is None else {right.header, *theirs}
            is_within = used <= {*ours, *left.totals}
            if is_within and (
                len(used) >= len(ours) or (len(right.names) == 1 and not self._has_figures(right))
            ):
                return False  # Columns with no names, or remarks in the margin.
            if right.header is not None and not self._has_figures(left):
                # The rows' names may have no header, and a report indents them.
                lines = (self._rows[row][min(left.names) : max(left.names) + 1] for row in left.rows)
                return not all(map(lone_text, lines)) and not {left.header, left.rows[-1]} <= {None, *theirs}
            return left.header is not None or right.header is not None
        if not theirs:
            return False
        first = min(right.names)
        keys = [cell_at(self._rows[row], first) for row in right.rows[:LOOKED_AT]]
        has_keys = all(map(is_word, keys)) and self._has_figures(right) and self._has_figures(left)
        if has_keys or (len(right.names) > 1 and right.names[first] == left.names[min(left.names)]):
            return True
        if len(theirs) > len(ours):
            return left.rows == right.rows[: len(ours)] and len(left.names) > 1
        return len(theirs) < len(ours) and len(right.names) > 1 and right.rows == left.rows[: len(theirs)]

    def _has_figures(self, layout: Layout) -> bool:
        rows = (self._rows[row] for row in layout.rows[:LOOKED_AT])
        return any(is_figure(cell_at(row, column)) for row in rows for column in layout.names)


def _area_of(table: ExcelTable) -> Area:
    return Area(range(table.top, table.bottom + 1), range(table.left, table.right + 1))
