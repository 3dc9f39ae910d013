"""Applies a follow-up's changes to the last answer's plan."""

from collections.abc import Sequence
from dataclasses import replace

from fidara_core import Data
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups import figures, filters, groups, periods
from fidara_tools.followups.subject import Subject
from fidara_tools.followups.syntax import (
    Change,
    Count,
    Earlier,
    Moved,
    Named,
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
from fidara_tools.planning.direct.differences import COMPARISONS
from fidara_tools.planning.direct.figures import figures_of
from fidara_tools.planning.direct.question import is_figure

MOST_CHOICES = 4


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
    wants_a_share = any(wish.change in (Trend("share"), Trend("percent")) for wish in wishes)
    if wants_a_share and any(_changes_the_whole(subject, wish.change) for wish in wishes):
        raise Unfit
    # "What share do they make up" is their share of all, so the others must stay in the sum.
    plain = wants_a_share or all(
        isinstance(wish.change, View | Rows) or wish.mode in ("also", "versus") for wish in wishes
    )
    if "they" in subject.cues and not plain and subject.is_cut:
        if {Top, When} <= {type(wish.change) for wish in wishes}:
            raise Unfit  # "Was it the same three in 2024?" is not about those three alone.
        subject = subject.pinned()
    found = [subject]
    if (noun := _rows_asked_for(subject, wishes)) is not None:
        found = [figures.rows(subject, noun or None)]
    for wish in sorted(wishes, key=lambda wish: (wish.mode == "versus", ORDER.index(type(wish.change)))):
        found = [changed for each in found for changed in await _one(each, wish, data)]
        if not 0 < len(found) <= MOST_CHOICES:
            raise Unfit
    return found


def _changes_the_whole(subject: Subject, change: Change) -> bool:
    """ "What share is Europe" and "what share of revenue is that" ask for no share of each group."""
    if isinstance(change, Show) and is_figure(change.item):
        return figures_of(change.item, subject.meanings) != subject.figures
    return isinstance(change, Where | Named)


def _rows_asked_for(subject: Subject, wishes: Sequence[Wish]) -> str | None:
    """After a figure, "show their unpaid invoices" and "list the German ones" want records: those of this table.

    It is empty where no noun says which records, and None where the figure is to stay.
    """
    # After a count, "list them with their rep" adds a column to the records, and no group to the count.
    columns = [wish for wish in wishes if isinstance(wish.change, Show) and not is_figure(wish.change.item)]
    wants_them = "they" in subject.cues and subject.cues & {"list", "show"}
    if wants_them and len(columns) == len(wishes) and not (subject.is_list or subject.step.group):
        return ""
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
        case Trend("rate" | "percent"):
            return _as_a_percentage(subject, change, mode)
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


def _as_a_percentage(subject: Subject, change: Trend, mode: str) -> list[Subject]:
    """Of a margin, that is the margin rate. Of several groups, it may also be each one's share."""
    if any(each.fn in COMPARISONS for each in subject.step.derive) and change.kind == "percent":
        return periods.trend(subject, Trend("growth"), mode)
    found = []
    if rate := figures.as_a_rate(subject):
        # The top three by margin stay those three.
        found += figures.show(subject.pinned() if subject.is_cut else subject, rate, mode)
    if change.kind == "percent" and (subject.step.group or not rate):
        found += periods.trend(subject, Trend("share"), mode)
    return found
