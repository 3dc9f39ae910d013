"""The chip for an answer's period."""

from collections.abc import Iterator
from datetime import date

from fidara_core.ir import Period, period_bounds, period_words
from fidara_core.text import capitalised
from fidara_tools.chips.model import Change, Chip, ChipOption, Editing
from fidara_tools.chips.readings import condition_words
from fidara_tools.editing.periods import dated, period_of
from fidara_tools.editing.steps import Unfit
from fidara_tools.editing.usual import usual_periods
from fidara_tools.followups.subject import Subject
from fidara_tools.planning.direct import read_period


def chips(editing: Editing) -> Iterator[Chip]:
    subject = editing.subject
    tests = [each for each in subject.step.where if each.period]
    period = period_of(subject.plan)
    if period or tests:
        yield Chip(
            kind="period",
            label=_label(editing, period) if period else condition_words(editing, tests),
            changeable=any(options(editing, "")),
            removable=editing.fits(_during, None),
        )


def options(editing: Editing, _: str) -> Iterator[ChipOption]:
    subject = editing.subject
    old, calendar = period_of(subject.plan), subject.catalogue.calendar
    days = old and period_bounds(old, subject.today, calendar)
    for words, period in usual_periods(subject.catalogue, subject.today).items():
        if editing.fits(_during, period):
            chosen = period == old or (
                old and old.year and period_bounds(period, subject.today, calendar) == days
            )
            yield ChipOption(value=words, label=_label(editing, period), chosen=bool(chosen))


def changed(editing: Editing, change: Change) -> Subject:
    return _during(editing.subject, _period(editing.subject, change.values))


def _period(subject: Subject, values: list[str]) -> Period | None:
    """One value is a period in words, and two are its first and last days."""
    match values:
        case []:
            return None
        case [words] if period := read_period(words, subject.catalogue, "en"):
            return period
        case [one, other]:
            try:
                first, last = sorted(map(date.fromisoformat, (one, other)))
                return Period(start=first.isoformat(), end=last.isoformat())
            except ValueError:
                raise Unfit from None
    raise Unfit


def _during(subject: Subject, period: Period | None) -> Subject:
    if subject.is_pinned:
        raise Unfit
    return subject.with_plan(dated(subject.plan, period, subject.catalogue))


def _label(editing: Editing, period: Period) -> str:
    subject = editing.subject
    return capitalised(period_words(period, subject.today, subject.catalogue.calendar, editing.locale))
