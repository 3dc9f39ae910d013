"""Follow-ups about time: another period, the one before, and comparisons."""

from datetime import timedelta

from fidara_core.ir import Arg, Condition, Expression, Period, PeriodUnit, Span, period_bounds, period_words
from fidara_tools.editing.periods import dated, dated_last, own_date, period_of
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import Earlier, Trend, When
from fidara_tools.planning.direct.differences import COMPARISONS
from fidara_tools.planning.direct.filters import Filtering
from fidara_tools.planning.direct.syntax import During

YEARS = ("year", "fiscal_year")
DAY = timedelta(days=1)
HALF_A_YEAR = timedelta(days=185)


def when(subject: Subject, change: When | Earlier, mode: str) -> list[Subject]:
    if mode == "versus":
        return [_compared(subject, change)]
    if mode in ("also", "without", "split") or (subject.is_pinned and "they" not in subject.cues):
        raise Unfit
    if isinstance(change, Earlier):
        return [_during(subject, _moved_back(subject, change))]
    if change.date and change.period:
        draft = subject.draft()
        conditions = Filtering(draft, subject.root).one(During(change.period, change.op, change.date))
        if conditions[1:] or any(
            each.period and each.ref != conditions[0].ref for each in subject.step.where
        ):
            raise Unfit
        kept = [each for each in subject.step.where if not each.period]
        return [subject.joined(draft).changed(where=[*kept, *conditions])]
    if change.op != "in_period" and mode == "only" and period_of(subject.plan):
        raise Unfit  # "Only since March" may keep the end of the answer's own period.
    return [_during(subject, change.period and _in_context(subject, change.period), change.op)]


def _during(subject: Subject, period: Period | None, op: str = "in_period") -> Subject:
    date = dated_last if subject.is_pinned else dated
    return subject.with_plan(date(subject.plan, period, subject.catalogue, op))


def _span(subject: Subject, period: Period) -> Span:
    return period_bounds(period, subject.today, subject.catalogue.calendar)


def _in_context(subject: Subject, period: Period) -> Period:
    """After an answer for 2023, "March" is March 2023."""
    old = period_of(subject.plan)
    if not old or period.number is None or period.year is not None:
        return period
    span = _span(subject, old)
    if not (span.start and span.end):
        raise Unfit
    years = range(span.start.year - 1, span.end.year + 2)
    starts = {
        each: _span(subject, each).start for each in (period.model_copy(update={"year": y}) for y in years)
    }
    begun = {each: start for each, start in starts.items() if start and start <= subject.today}
    inside = [each for each, start in begun.items() if span.start <= start < span.end]
    if len(inside) == 1:
        return inside[0]
    if inside or not begun:
        raise Unfit
    first = span.start
    nearest = min(begun, key=lambda each: abs(begun[each] - first))
    same_year = [each for each, start in begun.items() if start.year == first.year]
    # After December, "January" may be the next month or that of the same year, unless the next is still to come.
    if same_year and same_year[0] != nearest and abs(begun[nearest] - first) < HALF_A_YEAR / 2:
        raise Unfit
    return same_year[0] if same_year else nearest


def _moved_back(subject: Subject, change: Earlier) -> Period:
    old = period_of(subject.plan)
    if old is None:
        raise Unfit
    span = _span(subject, old)
    if not (span.start and span.end):
        raise Unfit
    unit, count = span.length or (None, 0)
    if change.like and span.end.year < subject.today.year - 1 + (span.end.timetuple().tm_yday == 1):
        raise Unfit  # Of an older period, "last year" is not the year before it.
    if change.unit in YEARS:
        return _shifted(subject, old, "year", 1)
    if unit is None or (change.unit and (change.unit, 1) != (unit, count)):
        raise Unfit
    return _shifted(subject, old, unit, count)


def _shifted(subject: Subject, period: Period, unit: PeriodUnit, count: int) -> Period:
    """A relative period stays relative, so that a saved answer moves with the calendar."""
    own = (period.unit or "year").removeprefix("fiscal_")
    steps = count if own == unit.removeprefix("fiscal_") else count * {"month": 12, "quarter": 4}.get(own, 0)
    if period.unit and period.year is None and period.number is None and steps:
        return period.model_copy(update={"offset": period.offset - steps})
    if period.year and unit in YEARS:
        return period.model_copy(update={"year": period.year - count})
    span = _span(subject, period).moved(unit, -count)
    assert span.start and span.end
    last = span.end - DAY
    if period.unit in ("month", "quarter") and not (period.rolling or period.to_date):
        number = last.month if period.unit == "month" else (last.month + 2) // 3
        return Period(unit=period.unit, year=last.year, number=number, count=period.count)
    return Period(start=span.start.isoformat(), end=last.isoformat())


def _compared(subject: Subject, change: When | Earlier) -> Subject:
    old = period_of(subject.plan)
    if isinstance(change, Earlier):
        if old is None or (subject.times and change.unit == _grain(subject) and change.unit not in YEARS):
            return _against(subject, "last_year" if change.unit in YEARS else "previous", step=change.unit)
        other = _moved_back(subject, change)
    elif change.period is None or change.date or change.op != "in_period" or old is None:
        raise Unfit
    elif change.period.unit in YEARS and change.period.offset == -1 and not _is_a_year(old):
        other = _moved_back(subject, Earlier("year", like=True))
    else:
        other = _in_context(subject, change.period)
    # Early in a year, "vs last year" is still said of the year that has just ended.
    if _is_a_year(old) and other.offset == -1 and _span(subject, other) == _span(subject, old):
        other = _moved_back(subject, Earlier("year"))
    for later, earlier in ((old, other), (other, old)):
        for against, back in (("last_year", Earlier("year")), ("previous", Earlier())):
            moved = _during(subject, later)
            if _is_back(moved, back, earlier) and (against == "last_year" or not subject.times):
                return _against(moved, against)
    return _side_by_side(subject, old, other)


def _is_a_year(period: Period) -> bool:
    return (
        (period.unit or "year") in YEARS
        and period.count == 1
        and not (period.start or period.end or period.rolling)
    )


def _is_back(subject: Subject, back: Earlier, other: Period) -> bool:
    """Whether `other` is the answer's period moved back. One that runs to date stands for its whole unit."""
    try:
        moved = _moved_back(subject, back)
    except Unfit:
        return False
    whole = moved.model_copy(update={"to_date": False})
    return _span(subject, other) in (_span(subject, moved), _span(subject, whole))


def _grain(subject: Subject) -> str:
    return subject.times[0].fn.removeprefix("start_of_")


def _against(subject: Subject, against: str, step: str | None = None) -> Subject:
    """Each figure beside its earlier value, with the change."""
    plan_step = subject.step
    if not plan_step.measures or (
        step and not (subject.times and (step == _grain(subject) or step in YEARS))
    ):
        raise Unfit
    along = subject.times[0].name if subject.times else own_date(plan_step, subject.catalogue)
    old = [each.name for each in plan_step.derive if each.fn in COMPARISONS]
    subject = subject.changed(derive=[each for each in plan_step.derive if each.name not in old])
    made = []
    for measure, figure in zip(plan_step.measures, subject.figures, strict=True):
        is_rate = bool(figure.metric and figure.metric.percent)
        for fn in ("previous", "change" if is_rate else "growth"):
            name = subject.fresh(fn if len(plan_step.measures) == 1 else f"{measure.name}_{fn}")
            fields = {
                "name": name,
                "fn": fn,
                "args": [Arg(ref=measure.name)],
                "along": along,
                "against": against,
            }
            made.append(Expression.model_validate(fields))
    return _showing(subject, made, old)


def _showing(subject: Subject, made: list[Expression], gone: list[str]) -> Subject:
    step = subject.step
    select = [*(ref for ref in step.select if ref not in gone), *(each.name for each in made)]
    return subject.changed(derive=[*step.derive, *made], select=select if step.select else [])


def _side_by_side(subject: Subject, old: Period, other: Period) -> Subject:
    """Two periods of which neither is the one before the other, as a column each."""
    step, calendar = subject.step, subject.catalogue.calendar
    dates = [each for each in step.where if each.period]
    if len(step.measures) != 1 or len(dates) != 1 or step.derive or step.select or subject.is_cut:
        raise Unfit
    first, second = _span(subject, old), _span(subject, other)
    if first == second or first.length != second.length:
        raise Unfit
    measure = step.measures[0]
    measures = [
        measure.model_copy(
            update={
                "name": name,
                "label": period_words(period, subject.today, calendar, subject.locale),
                "where": [*measure.where, Condition(ref=dates[0].ref, op="in_period", period=period)],
            }
        )
        for name, period in ((measure.name, old), (subject.fresh("compared"), other))
    ]
    return subject.changed(where=[each for each in step.where if not each.period], measures=measures)


def trend(subject: Subject, change: Trend, mode: str) -> list[Subject]:
    step = subject.step
    fns = {"growth": COMPARISONS, "share": ("share",), "running": ("running_total",)}[change.kind]
    present = [each.name for each in step.derive if each.fn in fns]
    if mode == "without" and present:
        return [
            _showing(subject.changed(derive=[e for e in step.derive if e.name not in present]), [], present)
        ]
    if mode == "without" or not step.measures:
        raise Unfit
    if change.kind == "growth":
        if present and not change.step:
            return [subject]
        if change.step or not subject.times:
            return [_compared(subject, Earlier(change.step))]
        return [_against(subject, "previous")]
    figure, name = subject.figures[0], step.measures[0].name
    if present or step.measures[1:] or not figure.adds_up or len(step.group) != 1:
        raise Unfit
    if change.kind == "running" and not subject.times:
        raise Unfit
    along = subject.times[0].name if change.kind == "running" else None
    made = Expression(name=subject.fresh(fns[0]), fn=fns[0], args=[Arg(ref=name)], along=along)
    # A filter on the groups' own column would leave a share of only those that are left.
    if (
        subject.picks
        or subject.is_pinned
        or any(subject.in_full(each.ref) in subject.keys for each in subject.filters)
    ):
        raise Unfit
    return [_showing(subject, [made], [])]
