"""The parts of one reading, sorted by the job that they do."""

from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import TypeVar

from fidara_tools.planning.direct.figures import is_metric
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    Against,
    Either,
    Filter,
    Gap,
    Group,
    InMoney,
    Item,
    Mover,
    OneOf,
    Opener,
    Parts,
    Place,
    Portion,
    Rank,
    Related,
    Sense,
    Sort,
    Subject,
    Test,
    Throughout,
    Top,
    Trend,
    Turn,
    Unreadable,
    Versus,
)

MOST_FILTERS = 6
Single = TypeVar("Single")


@dataclass
class Question:
    """`filters` stand before the figure that ranks, and `later` after it."""

    opener: str = ""
    items: list[Item] = field(default_factory=list)
    subject: Item | None = None
    filters: list[Filter] = field(default_factory=list)
    later: list[Filter] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    rank: Rank | None = None
    top: Top | None = None
    sort: Sort | None = None
    trend: str | None = None
    against: Against | None = None
    versus: Versus | None = None
    gap: Gap | None = None
    portion: Portion | None = None
    mover: Mover | None = None
    money: InMoney | None = None
    with_worth: bool = False

    @property
    def reaches_the_lowest(self) -> bool:
        """The lowest may be none at all, and such records have no rows to start from."""
        rank, top = self.rank, self.top
        if top:
            return top.desc is False or (rank is not None and rank.desc is False)
        return rank is not None and not rank.desc

    @property
    def compares(self) -> bool:
        return any((self.against, self.gap, self.portion, self.mover))


def is_figure(item: Item) -> bool:
    return item.fn is not None or is_metric(item)


def _once(known: Single | None, new: Single) -> Single:
    if known is not None:
        raise Unreadable
    return new


def question_of(parts: Parts) -> Question:
    question = Question()
    has_sense = any(isinstance(part, Sense) for part in parts)
    ahead = [part.condition for part in parts if isinstance(part, Throughout)]
    parts = tuple(part for part in parts if not isinstance(part, Throughout | Sense))
    for before, part in zip((None, *parts), parts, strict=False):
        match part:
            # "Payments last month, how many"
            case Opener("count"):
                if len(question.items) != 1 or question.items[0].fn or question.subject:
                    raise Unreadable
                question.items = [replace(question.items[0], fn="count")]
            # "How many payments, and for how much"
            case Opener("both"):
                if [item.fn for item in question.items] != ["count"]:
                    raise Unreadable
                question.with_worth = True
            case Opener():
                question.opener = part.kind
            case Against():
                question.against = _once(question.against, part)
            case Versus():
                question.versus = _once(question.versus, part)
            case Gap():
                question.gap = _once(question.gap, part)
            case Portion():
                question.portion = _once(question.portion, part)
            case Mover():
                question.mover = _once(question.mover, part)
            case InMoney():
                question.money = _once(question.money, part)
            case Throughout() | Sense():
                pass
            case Item():
                # In "orders in May and revenue", May might or might not hold for revenue.
                if question.filters and any(map(is_figure, question.items)) and Gap() not in parts:
                    raise Unreadable
                # In "by month and region" the region is a group, and no column to show.
                if isinstance(before, Group) and before.grain and not is_figure(part):
                    raise Unreadable
                # In "with an email and phone" the phone is a condition, and no column to show.
                if _is_presence(before):
                    raise Unreadable
                question.items.append(part)
            case Subject():
                if not isinstance(before, Item | Rank | Trend) or not question.items:
                    raise Unreadable
                if isinstance(before, Rank) and before.figure:
                    raise Unreadable
                question.subject = _once(
                    question.subject if question.subject != part.item else None, part.item
                )
            case Group():
                question.groups.append(part)
            # "Best selling by units" says for itself which sense is meant.
            case Rank(desc=None) if has_sense and question.rank:
                question.rank = replace(part, desc=question.rank.desc)
            # So does "the largest invoices by balance".
            case Rank(desc=None) if question.rank and question.rank.about == THE_AMOUNT and part.figure:
                question.rank = replace(part, desc=question.rank.desc)
            case Rank():
                question.rank = _once(question.rank, part)
            case Top() if question.top and question.top.count is None:  # "Best customers, top 5"
                question.top = replace(
                    part, desc=part.desc if question.top.desc is None else question.top.desc
                )
            case Top():
                question.top = _once(question.top, part)
            case Trend():
                question.trend = part.kind
            case Sort():
                question.sort = _sorted(question.sort, part, before)
            case Turn(continues=True) if not (question.filters or question.rank or question.sort):
                raise Unreadable
            # In "orders in May and revenue", revenue is asked for, and no condition.
            case Related(having=True, negated=False) if before == Turn(True) and is_metric(part.item):
                raise Unreadable
            case Related(having=False) if isinstance(before, Item) and _is_its_column(before, part):
                raise Unreadable
            case OneOf() if _is_value_of(question.filters, part):
                raise Unreadable
            case Test() if part.about == THE_AMOUNT and not _ends_with_rows(before, question):
                raise Unreadable
            case _:
                (question.later if question.rank and question.rank.figure else question.filters).append(part)
    question.filters[:0] = ahead
    _check_filters([each for each in (*question.filters, *question.later) if not isinstance(each, Turn)])
    return question


def _is_its_column(item: Item, related: Related) -> bool:
    """In "names of open orders" the orders are the subject, and no condition on other things with names."""
    tables = {term.table for term in related.item.name.of_kind("record") if not term.key}
    is_table = any(not term.key for term in item.name.of_kind("record"))
    return not is_table and any(term.table in tables for term in item.name.of_kind("column"))


def _is_value_of(earlier: list[Filter], state: OneOf) -> bool:
    """In "where status is paid" the column is compared. It is no condition of its own that there is a status."""
    before = next((each for each in reversed(earlier) if not isinstance(each, Turn)), None)
    if not (isinstance(before, Test) and before.name and before.op == "not_null"):
        return False
    columns = {(term.table, term.columns) for term in before.name.of_kind("column")}
    return any(
        term.is_filter or (term.table, term.columns) in columns for term in state.names[0].of_kind("value")
    )


def _ends_with_rows(before: object, question: Question) -> bool:
    """In "revenue over 100" the bound is no condition on each row's amount, as it is in "orders over 100"."""
    if isinstance(before, Related | Subject):
        return True
    measured = any(is_metric(item) or item.fn not in (None, "count") for item in question.items)
    return not (measured or question.groups or question.rank)


def _sorted(known: Sort | None, new: Sort, before: object) -> Sort:
    """In "sorted by price, highest first" the direction comes as a part of its own."""
    if known is not None and before == known and known.desc is None and new.figure is None:
        return replace(new, figure=known.figure)
    return _once(known, new)


def _check_filters(filters: list[Filter]) -> None:
    if len(filters) > MOST_FILTERS:
        raise Unreadable
    for place, each in enumerate(filters):
        # "A and B or C" has two groupings, and "above average" beside a condition has two averages.
        mixes = isinstance(each, Either) and any(isinstance(other, Test) for other in filters[:place])
        if mixes or (isinstance(each, Test) and each.average and len(filters) > 1):
            raise Unreadable
        # The "no" of "no phone or email" may reach the second thing too.
        if isinstance(each, Either) and any(_is_no(a) and not _is_no(b) for a, b in pairwise(each.choices)):
            raise Unreadable
        if place and _is_no(filters[place - 1]) and _is_presence(each) and not _is_no(each):
            raise Unreadable


def _is_no(each: Filter) -> bool:
    return isinstance(each, Test | OneOf | Place | Related) and each.negated


def _is_presence(part: object) -> bool:
    return (isinstance(part, Test) and part.op == "not_null") or (isinstance(part, Related) and part.having)
