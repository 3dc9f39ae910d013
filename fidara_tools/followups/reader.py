"""Reading a message in mid-chat: as a change to the last answer, as a new question, or not at all."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from fidara_core import Data
from fidara_core.ir import Plan
from fidara_tools.editing.steps import MISFITS
from fidara_tools.followups import groups
from fidara_tools.followups.applying import MOST_CHOICES, apply
from fidara_tools.followups.filters import NoSuchName
from fidara_tools.followups.grammar import MODES, readings
from fidara_tools.followups.leaning import (
    has_period,
    may_be_about_it,
    names_no_figure,
    past_opening,
    points_back,
)
from fidara_tools.followups.referents import plans_with_pronoun
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import (
    Change,
    Named,
    Reading,
    Show,
    Top,
    View,
    Where,
    Wish,
)
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct import read_question
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.rewording import rewordings
from fidara_tools.planning.direct.syntax import Ambiguous, Unreadable
from fidara_tools.planning.validity import is_valid
from fidara_tools.planning.wording import say

MOST_TIERS = 4
LEANING = frozenset({*MODES, "about", "they"})


@dataclass(frozen=True)
class FollowUp:
    """What a message in mid-chat asks for. With more than one of `plans`, the user has to choose.

    `view` is the kind of chart that was asked for, or `table`. A message that `is_new` leans on no earlier answer.
    `notes` are sentences to show beside the answer.
    """

    plans: Sequence[Plan]
    view: str | None = None
    is_new: bool = False
    notes: Sequence[str] = ()


async def read_follow_up(
    typed: str, earlier: Plan, data: Data, *, today: date, locale: str
) -> FollowUp | None:
    """How a message changes the plan of the last answer. Names are looked up in the user's scope.

    It gives None for a whole new question, and for a message that code cannot be sure of.
    """
    subject = Subject(earlier, data.catalogue, today, locale=locale)
    try:
        message = await asyncio.to_thread(Message, typed, data.catalogue, locale)
        if found := await _read(message, subject, data):
            return found
        for wording in await asyncio.to_thread(_other_wordings, message, today):
            if found := await _read(Message(wording, data.catalogue, locale), subject, data):
                return found
    except Unreadable:
        pass
    return None


def _other_wordings(message: Message, today: date) -> list[str]:
    """A whole question needs none. In a follow-up, small words such as "ever" and "whole" change the period."""
    text = message.text
    wordings = rewordings(text, shorter=False)
    is_whole = wordings and read_question(text.question, text.lexicon.catalogue, today=today, locale=text.tag)
    return [] if is_whole else wordings


async def _read(message: Message, subject: Subject, data: Data) -> FollowUp | None:
    typed, catalogue, today, locale = message.text.question, subject.catalogue, subject.today, subject.locale
    tiers = await asyncio.to_thread(_tiers, message)
    start, opening = past_opening(message)
    # "What was on that order" asks for its lines, and changes nothing in the answer.
    tiers = [] if message.text.past("contents", start) else tiers
    if found := await _as_change_or_new(message, tiers, subject, data):
        return found
    if "fresh" in opening or start == message.length:
        return None
    if not may_be_about_it(message, start) and await asyncio.to_thread(
        lambda: read_question(typed, catalogue, today=today, locale=locale) is not None
    ):
        return None
    plans = await asyncio.to_thread(plans_with_pronoun, message, start, subject)
    plans = [plan for plan in plans if is_valid(plan, data)]
    return FollowUp(plans) if 0 < len(plans) <= MOST_CHOICES else None


async def _as_change_or_new(
    message: Message, tiers: list[list[Reading]], subject: Subject, data: Data
) -> FollowUp | None:
    catalogue, today, typed, locale = (
        subject.catalogue,
        subject.today,
        message.text.question,
        message.text.tag,
    )
    start, opening = past_opening(message)
    alone = None
    if not (points_back(message, start) or names_no_figure(message, start)):
        rest = message.typed(start, message.length) if start else typed
        alone = await asyncio.to_thread(read_question, rest, catalogue, today=today, locale=locale)
    new = FollowUp([alone], is_new=True) if alone and start else None
    # The direct planner may read more than `alone` shows, since it also looks names up.
    whole = not tiers or (_is_whole(tiers[0][0]) and not points_back(message, start))
    whole = whole and not (tiers and _ranks_the_same_figure(tiers[0][0], subject))
    if "fresh" in opening or (whole and not start) or (whole and not alone and "about" not in opening):
        return new
    reading, plans = await _changed(subject, tiers, data)
    if not reading:
        with suppress(*MISFITS):
            subject = subject.from_its_rows()
            reading, plans = await _changed(subject, tiers, data)
    if not reading:
        # After a figure for May, "what about cancellations" is not about all of them.
        is_undated = alone and has_period(subject.plan) and not has_period(alone)
        return new if "about" not in opening or (alone and alone.conditions() and not is_undated) else None
    wants_a_figure = message.text.past("how_much", start) and not plans[0].steps[-1].measures
    if wants_a_figure or _is_a_record_alone(message, reading, subject, plans[0]):
        return None
    view = next((wish.change.kind for wish in reading.wishes if isinstance(wish.change, View)), None)
    if alone and not (reading.cues & LEANING and start) and not _is_plain_change(reading, subject):
        if any(_gist(plan) == _gist(alone) for plan in plans):
            return new
        plans = [*plans, alone]
    if len(plans) > MOST_CHOICES:
        return None
    notes = [say(key, locale) for key in _notes(reading, subject, plans[0])] if len(plans) == 1 else []
    return FollowUp(plans, view, notes=notes)


def _is_a_record_alone(message: Message, reading: Reading, before: Subject, plan: Plan) -> bool:
    """A name with no cue asks for that record, unless the answer shows or picks such names already."""
    wish, *others = reading.wishes
    if (
        others
        or not isinstance(wish.change, Named)
        or reading.cues & LEANING
        or message.past("before_name", 0)
    ):
        return False
    used = {*before.keys, *(each.ref for each in before.filters)}
    return "show" in reading.cues or plan.steps[-1].where[-1].ref not in used


def _notes(reading: Reading, before: Subject, plan: Plan) -> Iterator[str]:
    changes = [wish.change for wish in reading.wishes]
    if any(isinstance(each, Top) and each.end.startswith("asc") for each in changes):
        yield from ["lowest_of_some"] * groups.has_empty_groups(before.with_plan(plan))
    dated = [any(each.period for each in one.steps[-1].where) for one in (before.plan, plan)]
    if dated == [True, False] and all(isinstance(each, Show) for each in changes):
        yield "as_of_today"


def _tiers(message: Message) -> list[list[Reading]]:
    try:
        return readings(message)
    except (Unreadable, Ambiguous):
        return []


def _could_be_whole(reading: Reading) -> bool:
    """Whether it names what is wanted, as a question must. "Total by month" and "all regions" do not."""
    if reading.wishes[0].mode in ("only", "instead", "also", "without", "split"):
        return False
    changes = [wish.change for wish in reading.wishes]
    return any(
        isinstance(each, Show)
        or (isinstance(each, Top) and each.of)
        or (isinstance(each, Where) and each.noun)
        for each in changes
    )


def _is_whole(reading: Reading) -> bool:
    """Whether it says enough to be a question of its own: what is wanted, and something about it."""
    changes = [wish.change for wish in reading.wishes if not isinstance(wish.change, View)]
    if all(isinstance(each, Show) and not each.item.filters for each in changes):
        return False
    return _could_be_whole(reading) and (len(changes) > 1 or not isinstance(changes[0], Top))


def _ranks_the_same_figure(reading: Reading, subject: Subject) -> bool:
    """After receivables, "top 3 customers in the West" may be by those sooner than by the key metric."""
    kinds = {type(wish.change) for wish in reading.wishes}
    metrics = [each.metric for each in subject.plan.steps[-1].measures]
    return Top in kinds and Show not in kinds and metrics not in ([], list(subject.catalogue.key_metrics[:1]))


def _is_plain_change(reading: Reading, subject: Subject) -> bool:
    """A figure's name alone, or a top few by no figure, is a change although it also reads as a question."""
    if not _could_be_whole(reading) or "they" in reading.cues:
        return True

    def is_plain(change: Change) -> bool:
        if isinstance(change, Top) and change.of:
            return "good" not in change.end or groups.are_its_own(subject, change.of)
        if isinstance(change, Show) and not is_figure(change.item):
            return True
        # After a count of one customer's orders, "total value?" is of those orders.
        return isinstance(change, Show) and change.item.fn in (None, "sum") and not change.item.filters

    changes = [wish.change for wish in reading.wishes]
    return all(map(is_plain, changes)) and len(set(map(type, changes))) == 1


def _gist(plan: Plan) -> object:
    """What tells two plans' answers apart."""
    step = plan.steps[-1]
    measures = [each.model_copy(update={"name": ""}) for each in step.measures]
    tests = sorted(each.model_dump_json() for each in plan.conditions() if each.op != "not_null")
    return (
        len(plan.steps),
        step.from_,
        tests,
        step.group,
        measures,
        step.limit,
        step.lift,
        len(step.derive),
        step.select,
    )


async def _changed(
    subject: Subject, tiers: list[list[Reading]], data: Data
) -> tuple[Reading | None, list[Plan]]:
    """The plans of the first tier of readings. A later one is tried only if no row has the names of this one."""
    for tier in tiers[:MOST_TIERS]:
        found: dict[object, tuple[Reading, Plan]] = {}
        unnamed = False
        for reading in tier:
            try:
                changed = await apply(replace(subject, cues=reading.cues), reading.wishes, data)
                # If one of its meanings cannot be answered, another is still not the only one.
                outlines = [data.check(each.plan) for each in changed]
            except MISFITS as misfit:
                unnamed = unnamed or isinstance(misfit, NoSuchName)
                continue
            for outline, each in zip(outlines, changed, strict=True):
                found.setdefault(
                    (outline.reading, len(outline.columns), outline.defaults), (reading, each.plan)
                )
        # "How much is overdue" narrows the figure, although another figure has that name too.
        narrowed = {k: v for k, v in found.items() if not any(map(_shows_a_value, v[0].wishes))}
        if found := narrowed or found:
            return next(iter(found.values()))[0], [plan for _, plan in found.values()]
        if not unnamed:
            break
    return None, []


def _shows_a_value(wish: Wish) -> bool:
    return isinstance(wish.change, Show) and bool(wish.change.item.name.of_kind("value"))
