"""Reading a message in mid-chat: as a change to the last answer, as a new question, or not at all."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date

from fidara_core import Data, PlanError, Turn
from fidara_core.ir import Plan
from fidara_tools.editing.steps import MISFITS, Unfit
from fidara_tools.followups import figures, filters, groups, periods
from fidara_tools.followups.filters import NoSuchName
from fidara_tools.followups.grammar import MODES, readings
from fidara_tools.followups.referents import plans_with_pronoun
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import (
    Change,
    Count,
    Earlier,
    Moved,
    Named,
    Reading,
    Regroup,
    Rows,
    Show,
    Sort,
    Top,
    Trend,
    Unfilter,
    View,
    When,
    Where,
    Wish,
    Worth,
)
from fidara_tools.followups.words import Message
from fidara_tools.planning.direct import read_question
from fidara_tools.planning.direct.phrases import figure
from fidara_tools.planning.direct.question import is_figure
from fidara_tools.planning.direct.sentence_parts import says_when
from fidara_tools.planning.direct.syntax import Ambiguous, Unreadable
from fidara_tools.planning.wording import say

MOST_CHOICES = 4
MOST_TIERS = 4
# A figure is changed before its period, and a grouping before it is ranked.
ORDER = (
    Unfilter,
    Show,
    Count,
    Worth,
    When,
    Earlier,
    Where,
    Named,
    Regroup,
    Trend,
    Top,
    Moved,
    Sort,
    Rows,
    View,
)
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
    catalogue = data.catalogue
    try:
        message = await asyncio.to_thread(Message, typed, catalogue, locale)
        tiers = await asyncio.to_thread(_tiers, message)
    except Unreadable:
        return None
    subject = Subject(earlier, catalogue, today, locale=locale)
    start, opening = _past_opening(message)
    # "What was on that order" asks for its lines, and changes nothing in the answer.
    tiers = [] if message.text.past("contents", start) else tiers
    if found := await _as_change_or_new(message, tiers, subject, data):
        return found
    if "fresh" in opening or start == message.length:
        return None
    if not _may_be_about_it(message, start) and await asyncio.to_thread(
        lambda: read_question(typed, catalogue, today=today, locale=locale) is not None
    ):
        return None
    plans = await asyncio.to_thread(plans_with_pronoun, message, start, subject)
    plans = [plan for plan in plans if _is_valid(plan, data)]
    return FollowUp(plans) if 0 < len(plans) <= MOST_CHOICES else None


def _may_be_about_it(message: Message, start: int) -> bool:
    """Whether it may be about the last answer's record, although it reads as a question by itself.

    "Any open orders?" and "how many in stock?" may, but "how many customers do we have?" may not.
    """
    text, places = message.text, range(start, message.length)
    if message.past("any_for_it", start) or any(message.past("pronoun", at) for at in places):
        return True
    names = [name for at in places for name, _ in text.names(at)]
    is_general = any(message.past(part, at) for at in places for part in ("everything", "total", "ours"))
    return not (is_general or says_when(text) or any(name.of_kind("record") for name in names))


def _is_valid(plan: Plan, data: Data) -> bool:
    try:
        data.check(plan)
    except PlanError:
        return False
    return True


async def _as_change_or_new(
    message: Message, tiers: list[list[Reading]], subject: Subject, data: Data
) -> FollowUp | None:
    catalogue, today, typed, locale = (
        subject.catalogue,
        subject.today,
        message.text.question,
        message.text.tag,
    )
    start, opening = _past_opening(message)
    alone = None
    if not (_leans(message, start) or _names_no_figure(message, start)):
        rest = message.typed(start, message.length) if start else typed
        alone = await asyncio.to_thread(read_question, rest, catalogue, today=today, locale=locale)
    new = FollowUp([alone], is_new=True) if alone and start else None
    # The direct planner may read more than `alone` shows, since it also looks names up.
    whole = not tiers or (_is_whole(tiers[0][0]) and not _leans(message, start))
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
        is_undated = alone and _is_dated(subject.plan) and not _is_dated(alone)
        return new if "about" not in opening or (alone and alone.conditions() and not is_undated) else None
    if _is_a_record_alone(message, reading, subject, plans[0]):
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


def _is_dated(plan: Plan) -> bool:
    return any(each.period for each in plan.conditions())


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


async def leans_on_earlier(turn: Turn) -> bool:
    """Whether a message may be about the last answer although it reads as a whole question: "list their cities"."""
    if turn.previous is None:
        return False
    catalogue, locale, earlier = turn.data.catalogue, turn.user.locale, turn.previous.plan
    try:
        message = await asyncio.to_thread(Message, turn.question, catalogue, locale)
    except Unreadable:
        return False
    start, opening = _past_opening(message)
    cues = opening | {kind for kind, _ in message.means("cue", start)} & {"only", "without"}
    if _leans(message, 0) or cues & {"about", "only", "without"} or _names_no_figure(message, start):
        return True
    if not earlier.conditions():
        return False
    if not turn.model:
        return _is_a_figure_of_the_same_rows(message, start, earlier)
    # "What is the average price" may be of the products that were just listed. A model can tell.
    plan = await asyncio.to_thread(read_question, turn.question, catalogue, today=turn.today, locale=locale)
    last = plan.steps[-1] if plan and not plan.conditions() else None
    return bool(last and not last.group and last.from_ == earlier.steps[-1].from_)


def _is_a_figure_of_the_same_rows(message: Message, start: int, earlier: Plan) -> bool:
    """After one category's revenue, a bare "average order value" is not that of all orders."""
    text, table = message.text, earlier.steps[-1].from_
    owner = text.lexicon.routes.owner(table)
    return any(
        is_figure(item)
        and message.length in text.maybe("ending", end)
        and any(term.table in (table, owner and owner.target) for term in item.name.terms)
        for item, end in figure(text, start)
        if not text.past("opener", start) and text.word(start) != "how"
    )


def _names_no_figure(message: Message, start: int) -> bool:
    """ "2025 vs 2024" and "on invoices from 2024" say nothing of what to work out, so the last answer does."""
    text, places = message.text, range(start, message.length)
    names = [name for at in places for name, _ in text.names(at)]
    if any(message.length in text.maybe("ending", end) for end in message.past("worth", start)):
        return True  # "Total value?"
    parts = ("count", "aggregate", "figure_verb", "opener", "top")
    if any(text.past(part, at) for part in parts for at in places):
        return False
    if any(name.of_kind("metric") for name in names):
        # "In units" is no question, though "units" is.
        return any(end == message.length for at in text.past("belongs", start) for _, end in text.names(at))
    compares = any(text.past("versus", at) for at in places)
    return bool(text.past("belongs", start)) or (compares and not any(n.of_kind("record") for n in names))


def _tiers(message: Message) -> list[list[Reading]]:
    try:
        return readings(message)
    except (Unreadable, Ambiguous):
        return []


def _past_opening(message: Message) -> tuple[int, set[str]]:
    """Where the message starts after words such as "ok, now", and what kinds of cue those were."""
    at, kinds = 0, set()
    while True:
        cues = [(end, kind) for kind, end in message.means("cue", at) if kind in ("next", "fresh", "about")]
        if cues and not any(message.text.periods.relative(at)):
            at, kind = max(cues)
            kinds.add(kind)
        elif at and not message.word(at).isalnum() and at < message.length and message.word(at):
            at += 1
        else:
            return at, kinds


def _leans(message: Message, start: int) -> bool:
    """In "customers and their cities" the pronoun has its noun, but in "list their cities" it has none."""
    for at in range(start, message.length):
        if message.past("pointer", at):
            return True
        if any(name.of_kind("record") for name, _ in message.text.names(at)):
            return False
    return False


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


async def apply(subject: Subject, wishes: Sequence[Wish], data: Data) -> list[Subject]:
    """Each plan that the wishes can mean."""
    if any(wish.mode == "former" for wish in wishes):
        if subject.step.group[1:] or subject.step.measures[1:] or wishes[0].mode == "former":
            raise Unfit
        wishes = [replace(wish, mode=wish.mode or "instead") for wish in wishes if wish.mode != "former"]
    if sum(isinstance(wish.change, Regroup) for wish in wishes) > 1:  # "Total by reason"
        summed = [Wish(Worth())] if subject.is_list and figures.are_money(subject) else []
        wishes = [*summed, *(wish for wish in wishes if wish.change != Regroup(()))]
    for kind in (When, Earlier, Regroup, Top):
        if sum(isinstance(wish.change, kind) and wish.mode != "versus" for wish in wishes) > 1:
            raise Unfit
    plain = all(isinstance(wish.change, View | Rows) or wish.mode in ("also", "versus") for wish in wishes)
    if "they" in subject.cues and not plain and subject.is_cut:
        subject = subject.pinned()
    found = [subject]
    if (noun := _rows_asked_for(subject, wishes)) is not None:
        found = [figures.rows(subject, noun or None)]
    for wish in sorted(wishes, key=lambda wish: (wish.mode == "versus", ORDER.index(type(wish.change)))):
        found = [changed for each in found for changed in await _one(each, wish, data)]
        if not 0 < len(found) <= MOST_CHOICES:
            raise Unfit
    return found


def _rows_asked_for(subject: Subject, wishes: Sequence[Wish]) -> str | None:
    """After a figure, "show their unpaid invoices" and "list the German ones" want records: those of this table.

    It is empty where no noun says which records, and None where the figure is to stay.
    """
    narrowing = all(isinstance(wish.change, Where | Named | When) and not wish.mode for wish in wishes)
    # After a count, "who joined in May" wants the people.
    asks_who = "who" in subject.cues and not subject.step.group
    if subject.is_list or not narrowing or not (asks_who or subject.cues & {"list", "show"}):
        return None
    nouns = [wish.change.noun for wish in wishes if isinstance(wish.change, Where) and wish.change.noun]
    tables = [subject.meanings.only_table(noun) for noun in nouns if noun.plural]
    if tables and tables[0] not in {key.rpartition(".")[0] for key in subject.keys}:
        return tables[0]
    return "" if (asks_who or "list" in subject.cues) and not tables else None


async def _one(subject: Subject, wish: Wish, data: Data) -> list[Subject]:
    change, mode = wish.change, wish.mode
    match change:
        case When() | Earlier():
            return periods.when(subject, change, mode)
        # Of one margin, "as a percent" is the margin rate.
        case Trend("share") if rate := figures.as_a_rate(subject):
            return figures.show(subject, rate, mode)
        case Trend():
            return periods.trend(subject, change, mode)
        case Where():
            return filters.where(subject, change, mode)
        case Named():
            return await filters.named(subject, change, mode, data)
        case Show():
            return figures.show(subject, change.item, mode)
        case Count():
            return figures.count(subject, mode)
        case Worth():
            return figures.worth(subject, mode)
        case Regroup() if not (change.groups or subject.step.group):
            return figures.worth(subject, mode)
        case Regroup():
            return groups.regroup(
                figures.counted(subject) if subject.is_list else subject, change.groups, mode
            )
        case Top():
            return groups.top(subject, change, mode)
        case _ if mode in ("without", "versus"):
            raise Unfit
        case Moved():
            return groups.moved(subject, change)
        case Unfilter():
            return filters.unfilter(subject, change)
        case Sort():
            return groups.sort(subject, change)
        case Rows():
            return [figures.rows(subject)]
        case View():
            return [subject]
