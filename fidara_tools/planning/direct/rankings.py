"""Plans that rank records or kinds by a figure, or keep those whose figure passes a bound."""

from collections.abc import Sequence
from dataclasses import replace

from fidara_tools.planning.direct.choices import (
    each_draft,
    stands_for_a_count,
)
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.figures import Figure, figures_of, only_figure, tables_of
from fidara_tools.planning.direct.lists import shown
from fidara_tools.planning.direct.meanings import Meanings
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.syntax import (
    Item,
    Threshold,
    Turn,
    Unreadable,
)
from fidara_tools.planning.direct.thresholds import admits_no_rows, takes_in_none
from fidara_tools.planning.direct.totals import Totals


def ranking(
    question: Question, meanings: Meanings, subject: str | None, beside: Sequence[Item] = ()
) -> list[Draft]:
    rank = question.rank
    assert rank
    if rank.figure is None:
        if len(question.items) != 1:
            raise Unreadable
        tables = [subject] if subject else tables_of(question.items[0].name, meanings)
        return each_draft(tables, lambda table: _per_kind(question, meanings, Figure(table, "count")).draft)
    item = rank.figure
    if not is_figure(item):
        # "The highest invoice total" is one invoice's as often as the sum of them all.
        if not question.top and (rank.desc is None or item.name.owner):
            raise Unreadable
        if stands_for_a_count(item.name) and question.top and rank.desc is None:
            item = replace(item, fn="count")

    def write(figure: Figure) -> Draft:
        if subject:
            others = [only_figure(each, meanings) for each in beside]
            return _per_record(question, meanings, figure, subject, others).draft
        return _per_kind(question, meanings, figure).draft

    return each_draft(figures_of(item, meanings), write)


def thresholded(question: Question, meanings: Meanings, subject: str | None) -> list[Draft]:
    """A list cut by one figure shows that figure too."""
    places = [place for place, each in enumerate(question.filters) if isinstance(each, Threshold)]
    if len(places) != 1 or question.top or question.groups:
        return []
    threshold, later = question.filters[places[0]], question.filters[places[0] + 1 :]
    assert isinstance(threshold, Threshold)
    if any(isinstance(each, Turn) for each in later):
        return []
    question = replace(question, filters=question.filters[: places[0]], later=later)

    def write(figure: Figure) -> Draft:
        to_zero = admits_no_rows(threshold, figure)
        if to_zero and (threshold.op == "eq" or (subject and not takes_in_none(threshold, figure, subject))):
            raise Unreadable
        totals = (
            _per_record(question, meanings, figure, subject, to_zero=to_zero)
            if subject
            else _per_kind(question, meanings, figure, to_zero=to_zero)
        )
        totals.having(threshold)
        return totals.draft

    return each_draft(figures_of(threshold.figure, meanings), write)


def _per_record(
    question: Question,
    meanings: Meanings,
    figure: Figure,
    subject: str,
    others: Sequence[Figure] = (),
    *,
    to_zero: bool = False,
) -> Totals:
    """Each record with a figure of the rows under it."""
    if figure.table == subject and not figure.metric:
        raise Unreadable
    route = meanings.routes.between(figure.table, subject)
    if (question.groups and not (question.top or question.rank)) or (route and not route[-1].up):
        raise Unreadable
    from_subject = bool(route) and figure.starts_at_zero and (to_zero or question.reaches_the_lowest)
    if others and (from_subject or any(other.table != figure.table for other in others)):
        raise Unreadable
    totals = Totals(meanings, question, [figure, *others], subject if from_subject else figure.table)
    totals.subject, draft = totals.reach(subject), totals.draft
    for group in question.groups:
        if from_subject or (group.said == "by" and not question.top):
            raise Unreadable
        totals.group(group)
    draft.within = [*draft.group]
    for item in question.items:
        draft.group += draft.refs(shown(meanings, item, totals.subject))
    if not question.items:
        totals.group_by(totals.subject, ranked=True)
    key = meanings.table(totals.subject).primary_key
    if question.items and not key:
        raise Unreadable
    keys = draft.refs(totals.subject.at(*key), required=True)
    draft.group += keys if question.items else []
    totals.measure(per_measure=from_subject)
    if from_subject and figure.fn not in ("count", "count_distinct"):
        totals.blank_as_zero()
    totals.order()
    return totals


def _per_kind(question: Question, meanings: Meanings, figure: Figure, *, to_zero: bool = False) -> Totals:
    """Each value of a column, or each period, with a figure of its rows.

    A parent's value may have no rows, and so no group. That matters where `to_zero` says that zero is wanted.
    """
    if len(question.items) + len(question.groups) != 1 or any(group.name for group in question.groups):
        raise Unreadable
    totals = Totals(meanings, question, [figure], figure.table)
    for group in question.groups:
        totals.group(group)
    for item in question.items:
        if item.filters:
            raise Unreadable
        field = totals.find(item.name)
        if field.route and figure.starts_at_zero and (to_zero or question.reaches_the_lowest):
            raise Unreadable
        totals.group_by(field, ranked=True)
    totals.measure()
    totals.order()
    return totals
