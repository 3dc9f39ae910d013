"""Where a table ends because another begins under it."""

import re
from collections.abc import Sequence

from fidara_agents_builtin.records.sheets.reading.body import begins_note, says_total
from fidara_agents_builtin.records.sheets.reading.columns import NO_VALUE
from fidara_agents_builtin.records.sheets.reading.lines import (
    LOOKED_AT,
    Line,
    cell_at,
    filled,
    is_figure,
    is_labels,
    is_word,
    is_year,
    label,
    lone_title,
    places,
)

# More blocks than this under one header are the groups of a report, not so many tables.
MOST_ALIKE = 8
_PAGE = re.compile(r"\b(?:page|seite|página) \d+(?: ?(?:of|von|de|/) ?\d+)?", re.IGNORECASE)
_PLACEHOLDERS = NO_VALUE | {"?", "x", "tbd", "tbc", "tba", "pending", "unknown", "open", "free", "missing"}


class Stack:
    """The rows under a header, which may run on into other tables. `above` are the used rows over the header."""

    def __init__(self, lines: Sequence[Line], above: list[int], header: int, body: list[int]) -> None:
        self._lines, self._above, self._header, self._body = lines, above, lines[header], body
        self._titles = {_without_page(lines[row]) for row in above} | {""}
        repeats = [at for at, row in enumerate(body) if at and lines[row] == self._header]
        self._has_pages = bool(repeats)
        self._has_many_blocks = len(repeats) >= MOST_ALIKE
        headings = {lone_title(lines[body[at - 1]]) for at in repeats}
        self.is_grouped = self._has_many_blocks and "" not in headings and len(headings) > 1
        self.is_grouped &= not any(map(_PAGE.search, headings))

    def next_table(self) -> int | None:
        """The row of the next table's title, or else of its header."""
        lines, body, start = self._lines, self._body, None
        totals = {row for row in body if says_total(lines[row])}
        for at in range(1, len(body) - 1):
            line = lines[body[at]]
            is_set_off = body[at] > body[at - 1] + 1 or body[at - 1] in totals
            if lone_title(line):
                start = at if is_set_off or (lines[body[at + 1]] == self._header and start is None) else start
                continue
            start = at if start is None and is_set_off else start
            if start is not None and self._is_header(at, start):
                return body[start]
            start = None
        return None

    def is_page_top(self, row: int) -> bool:
        """A printed report repeats its title and its header on each page."""
        line = self._lines[row]
        return line == self._header or (self._has_pages and self._is_title(line))

    def _is_title(self, line: Line) -> bool:
        return len(line) - line.count(None) <= 2 and _without_page(line) in self._titles

    def _is_header(self, at: int, start: int) -> bool:
        lines, body = self._lines, self._body
        line, below = lines[body[at]], lines[body[at + 1]]
        is_titled = not all(self._is_title(lines[row]) for row in body[start:at])
        if line == self._header:
            return not self._has_many_blocks and (is_titled or says_total(lines[body[start - 1]]))
        if len(filled(line)) < 2 or begins_note(line) or not is_labels(line, below):
            return False
        earlier = [lines[row] for row in body[max(start - LOOKED_AT, 0) : start]]
        if any(
            cell_at(each, place) == line[place]
            for each in earlier
            for place in places(line)[1:]
            if each != self._header
        ):
            return False
        if periods := [cell for cell in filled(line) if not is_word(cell)]:
            return _is_run(periods) and (is_titled or not any(map(is_figure, line[:1])))
        named = [place for place in places(line) if label(line[place]).casefold() not in _PLACEHOLDERS]
        if any(is_figure(cell_at(each, place)) for each in [*earlier[-3:], below] for place in named):
            return True
        # With no figures to go by, it takes a title on each table, or more columns than the first one has.
        has_groups = bool(lone_title(lines[body[0]])) and any(not lone_title(each) for each in earlier)
        is_wider = len(filled(line)) > len(self._header) - self._header.count(None) + 1
        has_figures = any(is_figure(cell) for each in earlier[-3:] for cell in each)
        return is_wider or (is_titled and bool(self._above) and not has_groups and not has_figures)


def _is_run(periods: Line) -> bool:
    """Amounts may look like years, but hardly like years that follow one another."""
    if not all(map(is_year, periods)):
        return len(set(periods)) == len(periods) > 2
    years = sorted(int(label(cell)) for cell in periods)
    return len(years) > 1 and years == list(range(years[0], years[0] + len(years)))


def _without_page(line: Line) -> str:
    return _PAGE.sub("", " ".join(map(label, filled(line)))).strip(" -,")
