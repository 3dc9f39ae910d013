"""Reads the rows once for a series and for the periods that it is compared with.

March's figure is also April's previous one. So, where nothing but the period and the filter's span rests on the date,
the groups of both spans are worked out together, and each is then given twice: as itself, and moved on.
"""

from dataclasses import dataclass
from functools import reduce

from fidara_core.ir.binding.groups.grouping import Grouping, Pass, RowSet
from fidara_core.ir.binding.groups.timelines import timelines_of
from fidara_core.ir.binding.model.state import Shift
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.caveats import Series
from fidara_core.ir.expressions import DATE, INTEGER, Const, Expr, Field, dates_in, fields_of, walk, whole
from fidara_core.ir.functions.dates import moved, start_of
from fidara_core.ir.functions.logic import TRUE, all_of, any_of, case, negated, only_if, within
from fidara_core.ir.periods import Span
from fidara_core.ir.relations import Branch, Joined, Relation, Scan, Select, Union, descend


@dataclass(frozen=True)
class BothPeriods:
    """A pass over the step's own rows that also serves its twin over the `earlier` ones.

    `cut` is the running period and those after it. They are compared with a part of a period, which is read apart.
    """

    grouping: Grouping
    current: RowSet
    earlier: RowSet
    shift: Shift
    series: Series
    cut: Span | None

    def rows(self) -> Relation:
        """Of both spans."""
        rows, span = self.current.rows, self.series.span
        ranges = _ranges(rows, self.shift)
        both = Span(span.moved(self.shift.unit, -self.shift.count).start, span.end)
        dates = [each.date_range.date.expr for each in ranges[:1] if each.date_range]
        return Select(
            rows.relation(without=ranges), where=tuple(within(rows.context, d, both) for d in dates)
        )

    def rows_of_cut(self) -> Relation | None:
        rows = self.earlier.rows
        dates = [date for date, value in rows.dated.items() if value.unmoved]
        span = self.cut and self.cut.moved(self.shift.unit, -self.shift.count)
        return Select(rows.relation(), where=(within(rows.context, dates[0], span),)) if span else None

    def twice(self, groups: Relation, own: Pass, twin: Pass) -> tuple[Relation, dict[Field, Expr], Expr]:
        """The groups, each key's and aggregate's value in them, and whether a row is a moved one."""
        context, key, is_moved = self.current.rows.context, self.series.key, Field(INTEGER)
        sides = Union((is_moved,), (Branch(None, (whole(0),)), Branch(None, (whole(1),))))
        later = moved(context, key, Const(self.shift.count, INTEGER), unit=self.shift.unit)
        period, span, is_own = Field(DATE), self.series.span, negated(is_moved)
        kept = [within(context, period, span) if span != Span() else TRUE]
        kept += [any_of([is_own, negated(within(context, period, self.cut))])] if self.cut else []
        doubled = Select(groups, {period: case(context, is_own, key, later)}, (Joined(sides, kind="inner"),))
        values: dict[Field, Expr] = {key: period}
        values |= {field: only_if(is_own, field) for field in own.aggregates}
        values |= {field: only_if(is_moved, self.grouping.twins[field]) for field in twin.aggregates}
        return Select(doubled, where=(all_of(kept),)), values, is_moved


def both_periods(
    grouping: Grouping, own: tuple[RowSet, Pass], other: tuple[RowSet, Pass]
) -> BothPeriods | None:
    (current, pass_), (earlier, twin) = own, other
    rows, shift = current.rows, earlier.rows.shift
    if rows.shift or not (shift and shift.kind == "earlier") or shift.daily:
        return None
    are_twins = twin.aggregates and all(
        grouping.twins.get(each) in pass_.aggregates for each in twin.aggregates
    )
    timed = [key for key in grouping.keys if key.field.dates & shift.dates]
    series = next((each.series for each in timelines_of(grouping) if [each.key] == timed), None)
    if (
        not (are_twins and series and series.key.type == DATE)
        or pass_.snapshot
        or any(pass_.wanted + twin.wanted)
    ):
        return None
    span, ranges = series.span, _ranges(rows, shift)
    whole_periods = all(day is None or series.period_of(day).start == day for day in (span.start, span.end))
    before = span.moved(shift.unit, -shift.count)
    if not whole_periods or (before.end and span.start and before.end < span.start):
        return None
    dates = {date for date in rows.dated if dates_in(date) & shift.dates}
    if len(dates) != 1 or not isinstance(date := dates.pop(), Field) or not _is_plain(rows.relation()):
        return None
    others = [value.expr for key, value in current.keys.items() if key is not series.key]
    others += [each.expr for each in rows.predicates if all(each is not one for one in ranges)]
    others += [*pass_.inputs.values(), *(pass_.identity or ())]
    spans = [each.date_range.span for each in ranges if each.date_range and each.date_range.date.expr is date]
    if len(spans) < len(ranges) or reduce(Span.__and__, spans, Span()) != span:
        return None
    if any(field.dates or field is date.stored for field in fields_of(*others)):
        return None
    if not _is_start_of(current.keys[series.key].expr, start_of(rows.context, date, unit=series.unit)):
        return None
    cut = Span(series.period_of(rows.context.today).start) if shift.skipped else None
    return BothPeriods(grouping, current, earlier, shift, series, cut)


def _ranges(rows: Rows, shift: Shift) -> list[Value]:
    return [each for each in rows.predicates if each.date_range and each.date_range.date.dates & shift.dates]


def _is_start_of(key: Expr, start: Expr) -> bool:
    """Whether the key is that very period, and not the period of the date plus ten days, say."""
    return len(walk(key)) == len(walk(start)) and set(fields_of(key)) == set(fields_of(start))


def _is_plain(relation: Relation) -> bool:
    """Whether it reads only tables and their parents, none of which depends on the period."""
    return all(
        isinstance(part, Scan)
        or (isinstance(part, Select) and not part.defines and all(j.kind == "lookup" for j in part.joins))
        for part in descend(relation)
    )
