"""Words whose meaning an overlay gives: "new" beside a period, and "top" with nothing to rank by."""

from collections.abc import Iterator
from dataclasses import fields, is_dataclass, replace

from fidara_core.catalogue import Catalogue
from fidara_core.text import NUMERIC
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.syntax import (
    During,
    Filter,
    Group,
    Item,
    Name,
    OneOf,
    Rank,
    Term,
    Test,
    Threshold,
    Unreadable,
)
from fidara_tools.planning.direct.words import is_a, parts, stems


def with_key_metric(question: Question, catalogue: Catalogue) -> Question:
    """Ranks "top 5 customers" by the first key metric. "The best customer" is one."""
    top, things = question.top, [question.subject] if question.subject else question.items
    if (
        not (top and catalogue.key_metrics)
        or question.rank
        or question.sort
        or question.mover
        or any(map(is_figure, question.items))
    ):
        return question
    if any(isinstance(part, Threshold) for part in _within(question)):
        raise Unreadable
    # The "top 5 credit limits" are the highest ones, and not those that brought the most revenue.
    columns = [
        catalogue.tables[t.table].columns[t.columns[0]] for i in things[:1] for t in i.name.of_kind("column")
    ]
    if columns and all(column.type in NUMERIC for column in columns):
        raise Unreadable
    metric = catalogue.metrics[catalogue.key_metrics[0]]
    if top.count is None and things and not any(item.name.plural for item in things):
        top = replace(top, count=1)
    figure = Item(Name((Term("metric", metric.table, value=metric.name),)))
    return replace(question, top=top, rank=Rank(figure))


def with_dated_filter(question: Question, catalogue: Catalogue) -> Question:
    """In "new customers in March" or "by month", the filter's date takes the place of its condition."""
    said = list(_within(question))
    times = [p for p in said if isinstance(p, During) or (isinstance(p, Group) and p.grain)]
    dated = [p for p in said if isinstance(p, OneOf) and any(_dates(name, catalogue) for name in p.names)]
    if not (times and dated):
        return question
    # In "revenue from new customers last year" they may have been new then, or be new now.
    item, word = question.subject or next(iter(question.items), None), dated[0]
    if (
        item is None
        or dated[1:]
        or word.negated
        or word.names[1:]
        or word not in (*item.filters, *question.filters)
    ):
        raise Unreadable
    tables = {term.table for term in item.name.of_kind("record") if not term.key}
    date = Name(tuple(term for term in _dates(word.names[0], catalogue) if term.table in tables))
    only_counts = all(each.fn in (None, "count") and each is item for each in question.items)
    if not (date.terms and only_counts) or question.rank or question.top:
        raise Unreadable
    own = [each for each in question.filters if isinstance(each, During) and not each.date]
    groups = [each for each in question.groups if each.grain and not each.name]
    if len(own) + len(groups) < len(times) or any(
        isinstance(part, Item) and part is not item for part in said
    ):
        raise Unreadable
    filters: list[Filter] = [replace(each, date=date) for each in own] or [Test(date, "not_null")]
    filters += [each for each in question.filters if each not in (word, *own)]
    item = replace(item, filters=tuple(each for each in item.filters if each != word))
    return replace(
        question,
        subject=item if question.subject else None,
        items=[] if question.subject else [item],
        filters=filters,
        groups=[replace(each, name=date) if each in groups else each for each in question.groups],
    )


def _dates(name: Name, catalogue: Catalogue) -> list[Term]:
    """The date of each filter that this word may mean."""
    filters = [(t, catalogue.tables[t.table].filters[t.columns[0]]) for t in name.terms if t.is_filter]
    return [Term("event", term.table, (each.date,)) for term, each in filters if each.date and term.value]


def _within(part: object) -> Iterator[object]:
    """A question's parts at any depth."""
    if isinstance(part, list | tuple):
        for each in part:
            yield from _within(each)
    elif is_dataclass(part) and not isinstance(part, Name):
        yield part
        yield from _within([getattr(part, field.name) for field in fields(part)])


def is_due_date(date: Name) -> bool:
    return any(is_a("due_date", *stems(term.columns[0])[:1]) for term in date.of_kind("event"))


def is_lateness(test: Test) -> bool:
    """Whether it is about a column such as "days overdue"."""
    columns = test.name.of_kind("column") if test.name else []
    return any(is_a("late", *stems(term.columns[0])[-1:]) for term in columns)


def with_what_is_still_due(question: Question, lexicon: Lexicon) -> Question:
    """An invoice that has been paid is not "due next week"."""
    dues = [e for e in question.filters if isinstance(e, During) and e.date and is_due_date(e.date)]
    if not dues or any(isinstance(part, OneOf) and not part.names[0].is_typed for part in _within(question)):
        return question
    date, period = dues[0].date, dues[0].period
    is_named = (period.year or period.start) and not dues[0].is_coming
    is_past = period.offset < 0 or (period.rolling and not period.offset)
    if not date or is_named or is_past or not (dues[0].op == "in_period" or dues[0].is_coming):
        return question
    tables = {term.table for term in date.of_kind("event")}
    words = (term for word in parts()["unsettled"] for term in lexicon.terms.get("".join(word), ()))
    unsettled = [term for term in words if term.is_filter and term.table in tables][:1]
    return replace(question, filters=[*question.filters, *(OneOf((Name((term,)),)) for term in unsettled)])
