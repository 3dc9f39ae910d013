"""What each cell to be filled is about: its row's names, and its period."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date

from fidara_agents_builtin.records.formulas.editor import position_of
from fidara_agents_builtin.records.sheets.fill.periods import Periods, Unreadable, day_in
from fidara_agents_builtin.records.sheets.fill.plan import FillPlan, Target
from fidara_agents_builtin.records.sheets.reading import Sheet
from fidara_agents_builtin.records.sheets.reading.grids import Raw
from fidara_agents_builtin.records.sheets.reading.lines import cell_at, label
from fidara_agents_builtin.records.sheets.wording import say
from fidara_core import Invalid, PlanError
from fidara_core.ir import Period, Span

ALL_TIME = Span()


def texts_of(sheet: Sheet, column: str) -> list[str]:
    """A column's cells as text, with an empty one as the empty text."""
    position = position_of(sheet, column)
    return ["" if row[position] is None else label(str(row[position])) for row in sheet.rows]


def row_ids(sheet: Sheet, plan: FillPlan) -> list[str]:
    columns = [texts_of(sheet, column) for column in plan.row_columns]
    return ["\t".join(texts) for texts in zip(*columns, strict=True)] if columns else [""] * len(sheet.rows)


def raw_cell(sheet: Sheet, row: int, place: int) -> Raw:
    return cell_at(sheet.grid.rows[row], place)


def still_holds(cell: Raw, written: str) -> bool:
    """Whether a cell is as a fill left it."""
    if isinstance(cell, int | float) and not isinstance(cell, bool):
        with suppress(ValueError):
            return math.isclose(cell, float(written), rel_tol=1e-14)
    return cell is not None and label(cell) == written


def titled_year(sheet: Sheet) -> Period | None:
    """The one year that the table's title or its worksheet's name gives."""
    years = set(re.findall(r"\b(?:19|20)\d\d\b", f"{sheet.layout.title} {sheet.worksheet}"))
    return Period(year=int(years.pop())) if len(years) == 1 else None


class CellPeriods:
    """A header's period comes first, then the row's, then the plan's. Each narrows the one after it."""

    def __init__(self, sheet: Sheet, plan: FillPlan, periods: Periods, locale: str) -> None:
        self._plan, self._periods, self._locale = plan, periods, locale
        self._titled = periods.span(year) if (year := titled_year(sheet)) else None
        position = position_of(sheet, plan.period_column) if plan.period_column else None
        self._cells = [None if position is None else row[position] for row in sheet.rows]
        self._days = periods.of_dates([cell for cell in self._cells if isinstance(cell, date)], plan.grain)
        self._header_days = {name: day for name in plan.columns if (day := self._day(name))}
        self._header_spans = periods.of_dates(list(self._header_days.values()), plan.grain)

    def of(self, target: Target, column: str) -> Sequence[Span | None]:
        """One for each row. None where the row's own period cannot be read. Raises `NoYear`."""
        if not target.is_figure:
            return [ALL_TIME] * len(self._cells)
        planned = self._periods.span(target.period) if target.period else None
        spans: dict[object, Span | None] = {}
        for cell in dict.fromkeys(self._cells):
            own = self._of_row(cell, planned)
            unread = self._plan.period_column and own is None
            header = None if unread else self._of_header(target, column, own or planned or self._titled)
            spans[cell] = None if unread else header or own or planned or ALL_TIME
            if header and own and header & own != header:
                spans[cell] = own if header & own == own else None
        return [spans[cell] for cell in self._cells]

    def _of_row(self, cell: object, planned: Span | None) -> Span | None:
        if cell is None or isinstance(cell, date):
            return None if cell is None else self._days[cell]
        try:
            return self._periods.read(str(cell), planned or self._titled)
        except (Unreadable, PlanError):
            return None

    def _of_header(self, target: Target, column: str, within: Span | None) -> Span | None:
        if column in self._header_days:
            return self._header_spans[self._header_days[column]]
        try:
            span = self._periods.read(column, within)
        except Unreadable:
            if target.period and len(target.columns) == 1:
                return None
            raise PlanError(
                f"Code cannot read the period of {column!r}. Give it its own target and `period`."
            ) from None
        if span is None and len(target.columns) > 1:
            raise PlanError(f"{column!r} names no period. Give it a target of its own.")
        if span and target.period and len(target.columns) == 1 and not self._plan.period_column:
            planned = self._periods.span(target.period)
            # "Revenue 2025", asked for up to today, is the part of 2025 that was asked for.
            if span & planned not in (span, planned):
                raise PlanError(f"{column!r} names another period than the target's. Leave `period` out.")
            return span & planned
        return span

    def _day(self, column: str) -> date | None:
        try:
            return day_in(column)
        except Unreadable:
            raise Invalid(say("ambiguous_header", self._locale, column=column)) from None
