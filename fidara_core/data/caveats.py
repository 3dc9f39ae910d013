"""Runs a bound plan so that its rows do not mislead.

A series gets the periods that it lacks, and "the most" gets all that tie. Either takes a second query, which is sent
only if the first one's rows call for it. What cannot be mended is said in a note.
"""

from calendar import isleap
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from babel.dates import format_date

from fidara_core.api.result import Cell, Row, as_number
from fidara_core.data.extent import Extent
from fidara_core.errors import PlanError
from fidara_core.ir.caveats import Averaged, Cutoff, OpenPeriod, RowFacts, Series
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
    # The months for which such a budget has no line.
    unplanned: Sequence[Span] = ()
    # Gives the days that a table's date column covers. Unset where asking would fetch the whole table.
    extent: Callable[[str, str], Extent] | None = None
    # Whether the user's access narrows one of the plan's tables.
    narrowed: bool = False
    # The periods in which the data begins or ends, or a budget lacks some months.
    _at_ends: list[tuple[Field, Span]] = field(default_factory=list)

    async def run(self, bound: Bound) -> tuple[Bound, list[Row], bool]:
        """The plan as it was bound in the end, with its part periods marked, and its rows."""
        fetched = await self._fetch(await self._probed(bound))
        fetched = await self._with_every_period(await self._with_all_that_tie(fetched))
        bound = fetched.bound
        if fetched.rows:
            await self._note_ends(fetched)
        columns = tuple(
            self._marked(fetched, *pair) for pair in zip(bound.outline.columns, bound.outputs, strict=True)
        )
        if fetched.rows:
            self.notes += [
                *self._period_notes(fetched),
                *self._absence_notes(fetched),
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

    async def _note_ends(self, fetched: Fetched) -> None:
        """Says where the data's own beginning or end, or today, cuts a period that is shown, averaged or compared."""
        caveats = fetched.bound.caveats
        for series in caveats.series:
            cut = await self._cut_by_ends(series, *_short_ends(fetched, series))
            self._at_ends += [(series.key, period) for period in (*cut, *self._partly_planned(series))]
        for averaged in caveats.averaged:
            await self._note_averaged(averaged)
        for column, earlier in caveats.compared.items():
            if (extent := self._extent(column)) and (first := await extent.late_start(earlier)):
                key = "data_begins_in_earlier" if earlier.end and first < earlier.end else "data_begins"
                self.notes.append(say(key, self.locale, day=self._day(first)))

    def _partly_planned(self, series: Series) -> Iterator[Span]:
        """A quarter with two months of budget is no whole quarter."""
        for gap in self.unplanned:
            edges = filter(None, (gap.start, gap.end and gap.end - DAY))
            yield from (period for period in map(series.period_of, edges) if period & gap != period)

    def _extent(self, column: tuple[str, str] | None) -> Extent | None:
        return self.extent(*column) if self.extent and column and not self.planned_ahead else None

    async def _cut_by_ends(self, series: Series, first: date | None, last: date | None) -> list[Span]:
        """Of the periods that hold these two days, those in which the data begins or ends. Each gets its note."""
        extent, cut = self._extent(series.column), list[Span]()
        if extent is None or series.unit == "day":
            return cut
        for key, day, find in (
            ("data_begins_in", first, extent.late_start),
            ("data_ends_in", last, extent.early_end),
        ):
            if (
                not day
                or day > self.today
                or (period := series.period_of(day)) in self._parts(series).values()
            ):
                continue
            if (end := await find(period)) and series.period_of(end) == period:
                cut.append(period)
                self.notes.append(say(key, self.locale, day=self._day(end), period=self._name(period)))
        return cut

    async def _note_averaged(self, averaged: Averaged) -> None:
        series = averaged.series
        # With no start to the filter, the average is over just the periods that have rows.
        parts = [
            period
            for period in self._parts(series).values()
            if series.span.start or await self.has_rows(averaged.rows_in(period))
        ]
        if series.unit != "day" and (extent := self._extent(series.column)):
            start, end = series.known_ends(self.today)
            if start is None:
                first, last = await extent.ends()
                start, end = first, min(last, end) if last and end else last
            elif (first := await extent.late_start(period := series.period_of(start))) and series.period_of(
                first
            ) != period:
                self.notes.append(say("data_begins", self.locale, day=self._day(first)))
                start = first
            cut = await self._cut_by_ends(series, start, end)
            parts += [period for period in cut if await self.has_rows(averaged.rows_in(period))]
        self.notes += [say("part_as_whole", self.locale, period=self._name(period)) for period in parts]

    def _parts(self, series: Series) -> dict[date, Span]:
        parts = series.part_periods(self.today).items()
        return {day: span for day, span in parts if not self.planned_ahead or span & series.span != span}

    def _part_periods(self, fetched: Fetched, series: Series) -> dict[Cell, Span]:
        """The incomplete periods that are in the result, by the value of their cell."""
        parts = {series.key_of(first): period for first, period in self._parts(series).items()}
        return {key.value: period for key, period in parts.items() if key.value in fetched.cells[series.key]}

    def _marked(self, fetched: Fetched, column: ResultColumn, output: Output) -> ResultColumn:
        for series in fetched.bound.caveats.series:
            ends = [
                series.key_of(each.start).value
                for key, each in self._at_ends
                if key is series.key and each.start
            ]
            if series.key is output.field and (cells := [*ends, *self._part_periods(fetched, series)]):
                return column.model_copy(update={"partial": tuple(sorted(set(map(str, cells))))})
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
        for running in (each for each in caveats.open_periods if each.earlier or not self.planned_ahead):
            hidden = any(running.period == each.period_of(self.today) & each.span for each in caveats.series)
            if not hidden or any(period & running.period == running.period for period in shown):
                yield self._compared(running)

    def _absence_notes(self, fetched: Fetched) -> Iterator[str]:
        """Scattered periods are not filled in, so one that was asked for and has no row is named."""
        for series in fetched.bound.caveats.series if fetched.complete else ():
            days = filter(None, map(series.first_day, set(fetched.cells[series.key])))
            shown = [series.period_of(day) for day in days]
            for span in series.named:
                shared = (span & period for period in shown)
                if not any(each.start and each.end and each.start < each.end for each in shared):
                    yield say(
                        "none_seen_in" if self.narrowed else "none_in",
                        self.locale,
                        period=span_words(span, self.locale),
                    )

    def _leap_notes(self, fetched: Fetched) -> Iterator[str]:
        caveats = fetched.bound.caveats
        cells = (
            cell for each in caveats.series if caveats.by_day_of_year for cell in fetched.cells[each.key]
        )
        for day in cells:
            if isinstance(day, date) and (day.month, day.day) == (2, 28) and isleap(day.year - 1):
                leap_day = date(day.year - 1, 2, 29)
                yield say("leap_day_left_out", self.locale, day=self._day(leap_day))

    def _compared(self, running: OpenPeriod) -> str:
        name = self._name(running.period)
        if running.earlier is None:
            return say("running_against_whole", self.locale, period=name)
        days = self._days(running.period & Span(None, self.today + DAY))
        earlier = self._days(running.earlier)
        return say("running_against_part", self.locale, period=name, days=days, earlier=earlier)

    def _name(self, period: Span) -> str:
        if period.start and period.end == period.start + 7 * DAY:
            return capitalised(say("week_of", self.locale, day=self._day(period.start)))
        is_months = all(day and day.day == 1 for day in (period.start, period.end))
        return span_words(period, self.locale) if is_months else self._days(period)

    def _day(self, day: date) -> str:
        return self._days(Span(day, day + DAY))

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


def _short_ends(fetched: Fetched, series: Series) -> tuple[date | None, date | None]:
    """The first and the last period with a figure, each only if it has less than its neighbour, as a part would."""
    places = [at for at, column in enumerate(fetched.bound.outline.columns) if column.role == "measure"]
    sizes: dict[date, float] = defaultdict(float)
    for cell, row in zip(fetched.cells[series.key], fetched.rows, strict=True):
        if places and (day := series.first_day(cell)) and (size := as_number(row[places[0]])):
            sizes[day] += abs(float(size))
    days = sorted(sizes)
    if days and fetched.bound.caveats.cutoffs:  # A ranking does not show the neighbours.
        return days[0], days[-1]
    if len(days) < 2:
        return None, None
    first, last = (end if sizes[end] < sizes[near] else None for end, near in (days[:2], days[:-3:-1]))
    return first, last


def _result_cutoff(bound: Bound) -> Cutoff | None:
    return next((cutoff for cutoff in bound.caveats.cutoffs.values() if cutoff.sort_keys), None)


def _tie(keys: Sequence[Row], at: int) -> bool:
    """Whether the row at this index ties with the one before it. Rows with no value do not tie."""
    return at < len(keys) and keys[at] == keys[at - 1] and keys[at][0] is not None
