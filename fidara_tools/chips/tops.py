"""The chip for how many groups or rows a ranking shows."""

from collections.abc import Iterator

from fidara_core.ir import made_from_measures
from fidara_tools.chips.model import Change, Chip, ChipOption, Editing
from fidara_tools.chips.readings import condition_words
from fidara_tools.chips.wording import say
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups.subject import Subject

COUNTS = (3, 5, 10, 20, 50)


def chips(editing: Editing) -> Iterator[Chip]:
    if limit := editing.subject.step.limit:
        label, removable = _label(editing, limit), editing.fits(_cut, None)
        yield Chip(kind="top", label=label, changeable=True, removable=removable)
    elif firsts := [each for each in editing.subject.picks if each.ref in editing.subject.ranks]:
        yield Chip(kind="top", label=condition_words(editing, firsts), removable=editing.fits(_cut, None))


def options(editing: Editing, _: str) -> Iterator[ChipOption]:
    limit = editing.subject.step.limit
    for count in sorted({*COUNTS, limit}) if limit else ():
        yield ChipOption(value=str(count), label=_label(editing, count), chosen=count == limit)


def changed(editing: Editing, change: Change) -> Subject:
    counts = {each.value for each in options(editing, "")}
    if change.values[1:] or not editing.subject.is_ranking or not set(change.values) <= counts:
        raise Unfit
    return _cut(editing.subject, int(change.values[0]) if change.values else None)


def _cut(subject: Subject, count: int | None) -> Subject:
    if count:
        return subject.changed(limit=count)
    whole = subject.uncut()  # It drops the thresholds too, and they have chips of their own.
    return whole.changed(
        where=[*whole.step.where, *(each for each in subject.picks if each.ref not in subject.ranks)]
    )


def _label(editing: Editing, count: int) -> str:
    step = editing.subject.step
    ranked = step.order and step.order[0].ref in made_from_measures(step)
    return say(
        ("top" if step.order[0].desc else "bottom") if ranked else "first", editing.locale, count=count
    )
