"""Rewrites a plan so that both sides of a variance cover the same ground, and says what is left out."""

from collections import defaultdict
from collections.abc import Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date

from fidara_core.api.result import Row
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Table
from fidara_core.data.budgets import lines, sides
from fidara_core.data.budgets.lines import Split
from fidara_core.data.budgets.sides import Figure
from fidara_core.data.budgets.unbudgeted import (
    Found,
    Unbudgeted,
    by_month_and_part,
    only_budgeted,
    outside,
    unbudgeted,
)
from fidara_core.data.unseen.notes import scope_notes
from fidara_core.data.unseen.sentences import say
from fidara_core.errors import MissingData, PlanError
from fidara_core.ir.binding.groups.having import split_conditions
from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.periods import DAY, Span, move, span_words
from fidara_core.ir.plan import Condition, Measure, Plan, Step
from fidara_core.text.phrases import capitalised, listed, lowered, many, one
from fidara_core.text.values import in_words

LookUp = Callable[[Plan], Awaitable[Found]]
# More would make a query that an engine may refuse.
MOST_CONDITIONS, MOST_VALUES = 300, 2000


@dataclass(frozen=True)
class Aligned:
    """A plan whose sides cover the same ground. Its `budgets` are the measures that are empty where they have no rows.

    If it measures `only_budget`, none of its periods is still running, and `gaps` are the months that it lacks.
    """

    plan: Plan
    notes: list[str] = field(default_factory=list)
    budgets: frozenset[tuple[str, str]] = frozenset()
    only_budget: bool = False
    gaps: Sequence[Span] = ()


async def align_with_budget(
    plan: Plan, read: Collection[str], access: Access, look_up: LookUp, today: date, locale: str
) -> Aligned:
    """`read` names the tables that the plan reads. Only one that looks like a budget costs a query."""
    tables = (access.catalogue.tables[name] for name in sorted(read))
    table = next((each for each in tables if each.may_be_budget), None)
    if table is None or plan.verbatim:
        return Aligned(plan)
    if table.name not in sides.tables_measured(plan, access.catalogue).values():
        return Aligned(plan)
    dates = await look_up(lines.lines_by(table))
    if not (dates.complete and lines.periods_of(dates.rows)):
        return Aligned(plan)
    return await _Alignment(plan, table, dates.rows, access, look_up, today, locale).run()


class _Alignment:
    """One plan's alignment. It gathers `notes`, and the `conditions` and `headings` that measures get.

    `labels` are those that the figures had before they were cut.
    """

    def __init__(
        self,
        plan: Plan,
        table: Table,
        dates: list[Row],
        access: Access,
        look_up: LookUp,
        today: date,
        locale: str,
    ) -> None:
        self.plan, self.table, self.dates, self.look_up = plan, table, dates, look_up
        self.catalogue, self.today, self.locale = access.catalogue, today, locale
        self.lack = "no_seen_budget" if scope_notes(access, [table.name], locale) else "no_budget"
        self.periods = lines.periods_of(dates)
        self.tables = sides.tables_measured(plan, self.catalogue)
        self.measures = {Figure(s.name, m.name): (s, m) for s in plan.steps for m in s.measures}
        self.budgets = [figure for figure, name in self.tables.items() if name == table.name]
        self.dated = {step.name: sides.date_of(step, self.catalogue, today) for step in plan.steps}
        self.compares = any(self.dated[each.step] for each in self.tables if each not in self.budgets)
        self.shifts = any(
            FUNCTIONS[each.fn].kind == "period"
            for figure in self.budgets
            for each in self.measures[figure][0].derive
            if each.fn in FUNCTIONS
        )
        self.notes: list[str] = []
        self.conditions: dict[Figure, list[Condition]] = {}
        self.labels: dict[Figure, str] = {}
        self.headings: dict[Figure, str] = {}

    async def run(self) -> Aligned:
        spans = [
            sides.filtered_span(*self.measures[each], self.catalogue, self.today) for each in self.budgets
        ]
        span = self._widened(spans[0] if len(set(spans)) == 1 else Span())
        if gaps := lines.gaps_in(self.periods, span):
            self._note(self.lack, periods=self._spans_in_words(gaps))
        actuals = sides.set_against(self.plan, self.tables, set(self.budgets))
        if any(self.dated[each.step] for each in actuals):
            await self._like_for_like([each for each in self.tables if each in actuals], span, spans[0], gaps)
        elif gaps and self.shifts and not self.compares and self._same_months(spans):
            self._note("same_months")
        elif gaps and (self.compares or self.shifts or len(set(spans)) > 1):
            self._note("not_like_for_like")
        last = min(self.periods[-1].end or date.max, span.end or date.max) - DAY
        if self.compares and last > self.today:
            month = last.replace(day=1)
            self._note("budget_runs_on", last=self._spans_in_words([Span(month, move(month, "month", 1))]))
        steps = [self._rewritten(step) for step in self.plan.steps]
        plan = self.plan.model_copy(update={"steps": steps}) if self.conditions else self.plan
        only_budget = len(self.budgets) == len(self.tables)
        return Aligned(plan, self.notes, self._never_zero(), only_budget, gaps if only_budget else ())

    def _widened(self, span: Span) -> Span:
        """The days for which a missing budget matters."""
        first, end = self.periods[0].start, self.periods[-1].end
        assert first and end
        if self.compares:
            return Span(span.start, span.end or max(end, self.today + DAY))
        start = span.start and (move(span.start, "year", -1) if self.shifts else span.start)
        return Span(start or first.replace(month=1, day=1), span.end or date((end - DAY).year + 1, 1, 1))

    def _same_months(self, spans: list[Span]) -> bool:
        """Limits a budget that is set against its own earlier period to the months that both have, if it can."""
        cuts: dict[Figure, list[Condition]] = {}
        for figure, span in zip(self.budgets, spans, strict=True):
            step, day = self.measures[figure][0], self.dated[figure.step]
            if not (day and (months := sides.months_back(step, span))):
                return False
            earlier = lines.gaps_in(self.periods, span.moved("month", -months))
            gaps = [*lines.gaps_in(self.periods, span), *(gap.moved("month", months) for gap in earlier)]
            asked = (each for each in self.periods if lines.overlap(each, span))
            if not gaps or all(any(lines.overlap(each, gap) for gap in gaps) for each in asked):
                return False
            cuts[figure] = list(outside(day, gaps))
        self.conditions |= cuts
        for figure in cuts:
            measure = self.measures[figure][1]
            metric = self.catalogue.metrics.get(measure.metric or "")
            label = measure.label or (metric.label if metric else one(self.table.label, self.locale))
            self.labels[figure] = capitalised(label)
            self.headings[figure] = say("in_both_periods", self.locale, label=self.labels[figure])
        return True

    async def _like_for_like(self, actuals: list[Figure], span: Span, asked: Span, gaps: list[Span]) -> None:
        # A budget cannot be cut by the day, and part of a month's sales says nothing against all of its budget.
        cuts = [each for each in self.periods if _is_cut(each, asked)]
        for cut in cuts:
            self._note("budget_is_whole", period=span_words(cut, self.locale))
        whole = [each for each in self.periods if each not in cuts and lines.overlap(each, span)]
        if not whole:
            raise MissingData(" ".join([*self.notes, say("nothing_to_compare", self.locale)]))
        for figure in self.budgets if cuts else ():
            own_date = self.dated[figure.step] or f"{self.table.name}.{self.table.primary_date}"
            self.conditions[figure] = list(outside(own_date, cuts))
        if gaps or cuts:
            is_dated = all(self.dated[each.step] for each in actuals)
            self._note("like_for_like" if is_dated else "not_like_for_like")

        parts = lines.possible_parts(self.table)
        by_part = (
            await self.look_up(lines.lines_by(self.table, parts)) if parts else Found((), self.dates, True)
        )
        known = [await self._keep_to_budget(each, [*gaps, *cuts], whole, by_part) for each in actuals]
        if not all(known) and (thin := lines.thin_periods(self.dates, self.periods, span)):
            self._note("thin_budget", periods=self._spans_in_words(thin))
            self._note("not_like_for_like")

    async def _keep_to_budget(
        self, figure: Figure, gaps: list[Span], periods: list[Span], by_part: Found
    ) -> bool:
        """Limits an actual figure to what has a budget. False if that could be done only by whole periods."""
        if not (day := self.dated[figure.step]):
            return False
        step, measure = self.measures[figure]
        by_period = Split([], {each.start: {()} for each in periods if each.start}, whole=False)
        splits = [lines.split_of(self.table, by_part.rows, self.tables[figure], self.catalogue), by_period]
        conditions, left = list(outside(day, gaps)), None
        for split in splits if by_part.complete else splits[1:]:
            try:
                found = await self.look_up(by_month_and_part(self.plan, step, measure, day, split.parts))
            except PlanError:  # The step cannot reach a part, as when it reads that table under another name.
                continue
            some = unbudgeted(found, measure, gaps, periods, split)
            more = list(only_budgeted(day, some, split))
            fits = len(more) <= MOST_CONDITIONS and sum(len(each.args) for each in more) <= MOST_VALUES
            if found.complete and fits:
                conditions, left = [*conditions, *more], some
                break
        if conditions and (left is None or left.amounts):
            self.conditions[figure] = conditions
        if conditions and left and left.amounts:
            self.labels[figure] = left.column.label
            self.headings[figure] = say("where_budgeted", self.locale, label=left.column.label)
            self._note_left_out(left, split)
        return bool(left) and split.whole

    def _note_left_out(self, left: Unbudgeted, split: Split) -> None:
        if left.lacking:
            self._note(self.lack, periods=listed(list(self._lacking(left, split)), self.locale))
        amounts = [in_words(each, left.column, self.locale, unit) for unit, each in left.amounts.items()]
        label = capitalised(left.column.label)
        # Beside only some of the groups, the amount for them all would be taken for theirs.
        picks = any(step.limit or (step.group and split_conditions(step)[1]) for step in self.plan.steps)
        if left.adds_up and not picks:
            self._note("left_out_amount", label=label, amount=listed(amounts, self.locale))
        elif left.lacking:
            self._note("left_out", label=label)

    def _lacking(self, left: Unbudgeted, split: Split) -> Iterator[str]:
        """Such as "South (February 2026)"."""
        spans: dict[Row, list[Span]] = defaultdict(list)
        for period in filter(left.lacking.__contains__, self.periods):
            for values in sorted(left.lacking[period], key=left.names.__getitem__):
                own = spans[values]
                own.append(
                    Span(own.pop().start, period.end) if own and own[-1].end == period.start else period
                )
        for values, own in spans.items():
            names = [
                name or say("no_part", self.locale, label=lowered(one(part.label, self.locale), self.locale))
                for name, part in zip(left.names[values], split.parts, strict=True)
            ]
            yield f"{' / '.join(names)} ({self._spans_in_words(own)})"

    def _rewritten(self, step: Step) -> Step:
        """A table of results also keeps each cut figure whole, beside the part of it that is compared."""
        is_table = step is self.plan.steps[-1] and step.group and not (step.select or step.combine)
        measures: list[Measure] = []
        for measure in step.measures:
            figure = Figure(step.name, measure.name)
            if is_table and figure in self.labels:
                whole = {"name": f"{measure.name}_in_all", "label": self.labels[figure]}
                measures.append(measure.model_copy(update=whole))
            where = [*measure.where, *self.conditions.get(figure, ())]
            label = self.headings.get(figure, measure.label)
            measures.append(measure.model_copy(update={"where": where, "label": label}))
        return step.model_copy(update={"measures": measures})

    def _never_zero(self) -> frozenset[Figure]:
        """Where a step takes several parts of a budget, such as income and costs, a part with no rows is zero."""
        steps = [figure.step for figure in self.budgets]
        adds_up = any(each.fn == "running_balance" for step in self.plan.steps for each in step.derive)
        return frozenset(
            figure
            for figure in self.budgets
            if not (adds_up or (self.measures[figure][1].where and steps.count(figure.step) > 1))
        )

    def _note(self, key: str, **fields: str) -> None:
        self.notes.append(say(key, self.locale, rows=many(self.table.label, self.locale), **fields))

    def _spans_in_words(self, spans: Sequence[Span]) -> str:
        spoken = [(each, span_words(each, self.locale)) for each in spans]
        return listed(
            [text if each.start else say("time_until", self.locale, until=text) for each, text in spoken],
            self.locale,
        )


def _is_cut(period: Span, asked: Span) -> bool:
    start, end = period.start or date.min, period.end or date.max
    return any(day and start < day < end for day in (asked.start, asked.end))
