"""Runs a bound plan so that its rows do not mislead.

A series gets the periods that it lacks, and "the most" gets all that tie. Either takes a second query, which is sent
only if the first one's rows call for it. What cannot be mended is said in a note.
"""

from calendar import isleap
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from babel.dates import format_date

from fidara_core.api.result import Cell, Row
from fidara_core.errors import PlanError
from fidara_core.ir.caveats import Cutoff, OpenPeriod, RowFacts, Series
from fidara_core.ir.checks import Bound, Output
from fidara_core.ir.expressions import Field
from fidara_core.ir.outline import ResultColumn
from fidara_core.ir.periods import DAY, Span, span_words
from fidara_core.ir.relations import Select
from fidara_core.text import capitalised
from fidara_core.text.locales import babel_locale
from fidara_core.text.messages import say

# A larger grid, such as every customer on every day, would bury its figures in zeros.
MOST_FILLED_ROWS = 5000


@dataclass(frozen=True)
class Fetched:
    """The rows of a bound plan. `cells` has the columns that caveats need; `tied_at` is where a limit split a tie."""

    bound: Bound
    rows: list[Row]
    complete: bool
    cells: dict[Field, list[Cell]]
    tied_at: int | None


@dataclass
class CheckedRun:
    """One run of a plan. `bind` binds it again; `read` gives a bound plan's rows, and whether those are all."""

    bind: Callable[[RowFacts], Bound]
    read: Callable[[Bound], Awaitable[tuple[list[Row], bool]]]
    has_rows: Callable[[Select], Awaitable[bool]]
    row_cap: int
    today: date
    locale: str
    facts: RowFacts = field(default_factory=RowFacts)
    notes: list[str] = field(default_factory=list)
    # A budget has its figures before a period starts, so none of its periods is still running.
    planned_ahead: bool = False

    async def run(self, bound: Bound) -> tuple[Bound, list[Row], bool]:
        """The plan as it was bound in the end, with its part periods marked, and its rows."""
        fetched = await self._fetch(await self._probed(bound))
        fetched = await self._with_every_period(await self._with_all_that_tie(fetched))
        bound = fetched.bound
        columns = tuple(
            self._marked(fetched, *pair) for pair in zip(bound.outline.columns, bound.outputs, strict=True)
        )
        if fetched.rows:
            self.notes += [
                *self._period_notes(fetched),
                *self._leap_notes(fetched),
                *self._overlap_notes(fetched),
            ]
        return replace(bound, outline=replace(bound.outline, columns=columns)), fetched.rows, fetched.complete

    async def _probed(self, bound: Bound) -> Bound:
        """Sends the extra queries for what the result's own rows cannot show, and binds again if they find anything."""
        for name in bound.caveats.cutoffs:
            cutoff = bound.caveats.cutoffs.get(name)
            if cutoff and cutoff.probe and await self.has_rows(cutoff.probe):
                widened = self._widened(cutoff)
                self._note_tie(cutoff, None if widened else cutoff.places[-1])
                bound = widened or bound
        for later in bound.caveats.later_rows:
            if await self.has_rows(later):
                return self._again(replace(self.facts, booked_ahead=True))
        return bound

    def _again(self, facts: RowFacts) -> Bound:
        bound = self.bind(facts)
        self.facts = facts
        return bound

    async def _fetch(self, bound: Bound) -> Fetched:
        """A ranking is read with a row more at each end, which shows a tie without a second query."""
        caveats, relation, before = bound.caveats, bound.relation, 0
        cutoff = _result_cutoff(bound) if (relation.limit or 0) + 2 <= self.row_cap else None
        wanted = [each for series in caveats.series for each in (series.key, *series.others)]
        wanted += [overlap.key for overlap in caveats.overlaps]
        if cutoff:
            wanted += cutoff.sort_keys
            before = min(relation.offset, 1)
            limit = (relation.limit or 0) + before + 1
            relation = replace(relation, offset=relation.offset - before, limit=limit)
        extra = tuple(Output(each, None, computed=True) for each in dict.fromkeys(wanted))
        rows, complete = await self.read(replace(bound, relation=relation, outputs=bound.outputs + extra))
        width, tied_at = len(bound.outputs), None
        if cutoff:
            keys = [row[-len(cutoff.sort_keys) :] for row in rows]
            tied_at = next((n for n in cutoff.places if _tie(keys, n - relation.offset)), None)
            rows = rows[before:][: bound.relation.limit]
        cells = {output.field: [row[at] for row in rows] for at, output in enumerate(extra, width)}
        return Fetched(bound, [row[:width] for row in rows] if extra else rows, complete, cells, tied_at)

    async def _with_all_that_tie(self, fetched: Fetched) -> Fetched:
        cutoff = _result_cutoff(fetched.bound)
        if not (cutoff and fetched.tied_at):
            return fetched
        if (widened := self._widened(cutoff)) and (every := await self._fetch(widened)).complete:
            self._note_tie(cutoff, None)
            return every
        self._note_tie(cutoff, fetched.tied_at)
        return fetched

    def _widened(self, cutoff: Cutoff) -> Bound | None:
        try:
            tied = self.facts.tied | {cutoff.name}
            return self._again(replace(self.facts, tied=tied)) if cutoff.can_widen else None
        except PlanError:  # A later step needs the first row as a single value.
            return None

    def _note_tie(self, cutoff: Cutoff, cut_at: int | None) -> None:
        self.notes.append(say("tie_cut" if cut_at else "tie_kept", self.locale, by=cutoff.by, place=cut_at))

    async def _with_every_period(self, fetched: Fetched) -> Fetched:
        series = next((series for series in fetched.bound.caveats.series if series.fillable), None)
        if series is None or not fetched.complete:
            return fetched
        days = map(series.first_day, fetched.cells[series.key])
        rows = set(zip(days, *(fetched.cells[other] for other in series.others), strict=True))
        dated = [row[0] for row in rows if isinstance(row[0], date)]
        if not dated:
            return fetched
        ends = [*dated, *filter(None, series.known_ends(self.today))]
        size = series.count(min(ends), max(ends)) * len({row[1:] for row in rows})
        if size <= len(dated):
            return fetched
        if size + len(fetched.rows) - len(dated) >= min(MOST_FILLED_ROWS, self.row_cap):
            self.notes.append(say("periods_left_out", self.locale))
            return fetched
        filled = {series.step: (min(ends), max(ends))}
        return await self._fetch(self._again(replace(self.facts, filled=filled)))

    def _parts(self, series: Series) -> dict[date, Span]:
        parts = series.part_periods(self.today).items()
        return {day: span for day, span in parts if not self.planned_ahead or span & series.span != span}

    def _part_periods(self, fetched: Fetched, series: Series) -> dict[Cell, Span]:
        """The incomplete periods that are in the result, by the value of their cell."""
        parts = {series.key_of(first): period for first, period in self._parts(series).items()}
        return {key.value: period for key, period in parts.items() if key.value in fetched.cells[series.key]}

    def _marked(self, fetched: Fetched, column: ResultColumn, output: Output) -> ResultColumn:
        for series in fetched.bound.caveats.series:
            if series.key is output.field and (cells := self._part_periods(fetched, series)):
                return column.model_copy(update={"partial": tuple(map(str, cells))})
        return column

    def _period_notes(self, fetched: Fetched) -> Iterator[str]:
        caveats = fetched.bound.caveats
        shown: list[Span] = []
        for series in caveats.series:
            for period in self._part_periods(fetched, series).values():
                shown.append(period)
                covered, name = period & series.span, self._name(period)
                is_running = period == series.period_of(self.today)
                so_far = covered & Span(None, self.today + DAY)
                if covered != period and not (is_running and so_far == Span(period.start, self.today + DAY)):
                    yield say("period_cut", self.locale, period=name, days=self._days(covered))
                elif all(running.period != covered for running in caveats.open_periods):
                    yield say("period_running", self.locale, period=name)
        for series in (series for series in caveats.averaged if series.span.start):
            for period in self._parts(series).values():
                yield say("part_as_whole", self.locale, period=self._name(period))
        for running in (each for each in caveats.open_periods if each.earlier or not self.planned_ahead):
            hidden = any(running.period == each.period_of(self.today) & each.span for each in caveats.series)
            if not hidden or any(period & running.period == running.period for period in shown):
                yield self._compared(running)

    def _leap_notes(self, fetched: Fetched) -> Iterator[str]:
        caveats = fetched.bound.caveats
        cells = (
            cell for each in caveats.series if caveats.by_day_of_year for cell in fetched.cells[each.key]
        )
        for day in cells:
            if isinstance(day, date) and (day.month, day.day) == (2, 28) and isleap(day.year - 1):
                leap_day = date(day.year - 1, 2, 29)
                yield say("leap_day_left_out", self.locale, day=self._days(Span(leap_day, leap_day + DAY)))

    def _compared(self, running: OpenPeriod) -> str:
        name = self._name(running.period)
        if running.earlier is None:
            return say("running_against_whole", self.locale, period=name)
        days = self._days(running.period & Span(None, self.today + DAY))
        earlier = self._days(running.earlier)
        return say("running_against_part", self.locale, period=name, days=days, earlier=earlier)

    def _name(self, period: Span) -> str:
        if period.start and period.end == period.start + 7 * DAY:
            day = self._days(Span(period.start, period.start + DAY))
            return capitalised(say("week_of", self.locale, day=day))
        is_months = all(day and day.day == 1 for day in (period.start, period.end))
        return span_words(period, self.locale) if is_months else self._days(period)

    def _days(self, span: Span) -> str:
        ends = dict.fromkeys(day for day in (span.start, span.end and span.end - DAY) if day)
        first, *last = (format_date(day, locale=babel_locale(self.locale)) for day in ends)
        return say("days_from_to", self.locale, first=first, last=last[0]) if last else first

    def _overlap_notes(self, fetched: Fetched) -> Iterator[str]:
        """One for each figure, by the first key that has more than one value here."""
        yield from (say("own_rows_only", self.locale, node=node) for node in fetched.bound.caveats.trees)
        keys: dict[str, str] = {}
        for overlap in fetched.bound.caveats.overlaps:
            if len(set(fetched.cells[overlap.key])) > 1:
                keys.setdefault(overlap.figure, overlap.by)
        for figure, by in keys.items():
            yield say("groups_overlap", self.locale, figure=figure, by=by)


def _result_cutoff(bound: Bound) -> Cutoff | None:
    return next((cutoff for cutoff in bound.caveats.cutoffs.values() if cutoff.sort_keys), None)


def _tie(keys: Sequence[Row], at: int) -> bool:
    """Whether the row at this index ties with the one before it. Rows with no value do not tie."""
    return at < len(keys) and keys[at] == keys[at - 1] and keys[at][0] is not None
