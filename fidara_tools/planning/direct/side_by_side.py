"""Sets one period against another."""

from dataclasses import replace

from fidara_core.ir import Period
from fidara_tools.periods import period_unit
from fidara_tools.planning.direct.meanings import Meanings
from fidara_tools.planning.direct.question import Question
from fidara_tools.planning.direct.syntax import Against, During, Either, Group, Unreadable

_YEARS = ("year", "fiscal_year")
_IN_A_YEAR = {"month": 12, "quarter": 4, "fiscal_quarter": 4}


def with_periods_paired(question: Question, meanings: Meanings) -> Question:
    """Leaves the later period as a condition, and `against` as the way back to the earlier one.

    Periods that are no neighbours become groups instead.
    """
    against = question.against or (Against() if question.mover else None)
    if against is None:
        return question
    said = [each for each in question.filters if isinstance(each, During)]
    rest = [each for each in question.filters if each not in said]
    by_time = any(group.grain for group in question.groups)
    if said[1:] or any(each.op != "in_period" for each in said):
        raise Unreadable
    if not said:
        return _with_no_period(question, against, meanings)
    when, other = said[0], against.period
    # "Grew from 2024 to 2025" compares those two, and not both with the years before them.
    if other is None and question.mover and when.period.start != when.period.end:
        raise Unreadable
    if other is None:
        _check_earlier(when.period, against, by_time)
        return replace(question, against=Against(earlier=against.earlier))
    if other == when.period and other.count > 1 and not by_time:  # "The last 30 days vs the previous 30 days"
        return replace(question, against=Against())
    first, second = _with_year(when.period, other), _with_year(other, when.period)
    for later, earlier in () if against.both else ((first, second), (second, first)):
        if (way := _way_back(later, earlier)) and not (by_time and way.earlier == "previous"):
            return replace(question, filters=[replace(when, period=later), *rest], against=way)
    whole = all(each.count == 1 and not (each.rolling or each.to_date) for each in (first, second))
    if (
        by_time
        or not whole
        or not first.unit
        or first.unit != second.unit
        or question.trend
        or question.mover
    ):
        raise Unreadable
    either = Either((replace(when, period=first), replace(when, period=second)))
    groups = [Group(when.date, first.unit), *question.groups]
    return replace(question, filters=[either, *rest], groups=groups, against=None)


def _with_no_period(question: Question, against: Against, meanings: Meanings) -> Question:
    """In "revenue vs last month" the period is this month. "Year over year" alone gives each year."""
    other, calendar = against.period, meanings.catalogue.calendar
    by_time = any(group.grain for group in question.groups)
    if other is None and by_time and not against.unit:
        return question
    if other is None and against == Against(earlier="last_year") and not question.mover:
        return replace(question, groups=[Group(grain=period_unit("year", calendar)), *question.groups])
    if other is None and against.unit:
        unit = period_unit("year" if against.unit == "same" else against.unit, calendar)
        other = Period(unit=unit, offset=-1)
    if not other or against.both or other != Period(unit=other.unit, offset=-1):
        raise Unreadable
    now = replace(
        question, filters=[During(Period(unit=other.unit)), *question.filters], against=Against(other)
    )
    return with_periods_paired(now, meanings)


def _check_earlier(period: Period, against: Against, by_time: bool) -> None:
    """The "month before" a quarter is no period before it, and "last year" is not the year before last year."""
    if against.unit == "same":
        if period.year or (period.unit in _YEARS and period.offset):
            raise Unreadable
    elif against.unit and (against.unit not in (period.unit or "") or period.count > 1):
        raise Unreadable
    if by_time and against.earlier == "previous" and period.unit in _YEARS:
        raise Unreadable


def _with_year(period: Period, other: Period) -> Period:
    """In "March vs April 2025" both are of that year."""
    shares = period.number and not period.year and other.number and other.number != period.number
    return period.model_copy(update={"year": other.year}) if shares else period


def _way_back(later: Period, earlier: Period) -> Against | None:
    unit = later.unit
    if not unit or unit != earlier.unit or later.count != earlier.count or later.rolling or earlier.rolling:
        return None
    if earlier.to_date and not later.to_date:
        return None
    if later.year and earlier.year and (later.year - earlier.year, later.number) == (1, earlier.number):
        return Against(earlier="last_year")
    if later.number and earlier.number and bool(later.year) == bool(earlier.year) and unit in _IN_A_YEAR:
        years = (later.year or 0) - (earlier.year or 0)
        steps = years * _IN_A_YEAR[unit] + later.number - earlier.number
        return Against() if later.count == (steps if later.year else steps % _IN_A_YEAR[unit]) else None
    relative = not any(each.year or each.number for each in (later, earlier))
    if relative and later.offset - earlier.offset == later.count:
        return Against(earlier="last_year" if unit in _YEARS and later.count == 1 else "previous")
    return None
