"""Rewrites a question's everyday shapes as the plain ones that the writer knows."""

from dataclasses import replace

from fidara_core.ir import Period
from fidara_tools.planning.direct.doubts import is_of_today
from fidara_tools.planning.direct.figures import (
    is_metric,
    only_figure,
)
from fidara_tools.planning.direct.implied_figures import (
    amounts_summed,
    beside_its_budget,
    counted_rows,
    in_money,
    per_event,
    totalled,
    with_their_worth,
)
from fidara_tools.planning.direct.meanings import Meanings
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.syntax import (
    THE_AMOUNT,
    During,
    Filter,
    Group,
    Item,
    Mine,
    Name,
    OneOf,
    Rank,
    Related,
    Term,
    Test,
    Threshold,
    Top,
    Turn,
    Unreadable,
    record_name,
    shared_terms,
)
from fidara_tools.planning.direct.words import is_a, stems


def in_plain_shape(question: Question, meanings: Meanings) -> Question:
    for rule in (
        _in_that_year,
        _dated_by_its_verb,
        _ranked_in_that_period,
        _as_of_today,
        _values_as_groups,
        _things_as_groups,
        _ranked_by_key_metric,
        _bound_on_key_metric,
        _largest_of_a_sum,
        _of_one_record,
        totalled,
        in_money,
        with_their_worth,
        _top_of_groups,
        _the_best_one,
        _role_as_rows,
        counted_rows,
        amounts_summed,
        per_event,
        beside_its_budget,
    ):
        question = rule(question, meanings)
    return question


def _in_that_year(question: Question, meanings: Meanings) -> Question:
    """In "Q4 revenue for 2024" and "year end stock value for 2024" the year is said apart from the rest."""
    said = [each for each in question.filters if isinstance(each, During)]
    if len(said) != 2 or any(each.op != "in_period" or each.date for each in said):
        return question
    (part, year), against = said, question.against
    if part.closing and (part.period.unit, part.period.offset, year.period.unit) == ("year", -1, "year"):
        whole = replace(year, closing=True)
    elif part.period.number and not part.period.year and _is_a_named_year(year.period):
        whole = replace(part, period=part.period.model_copy(update={"year": year.period.year}))
        if against and against.period and _is_a_named_year(against.period):
            against = replace(against, period=part.period.model_copy(update={"year": against.period.year}))
    else:
        return question
    filters = [whole if each is year else each for each in question.filters if each is not part]
    return replace(question, filters=filters, against=against)


def _is_a_named_year(period: Period) -> bool:
    return period == Period(unit="year", year=period.year) and period.year is not None


def _dated_by_its_verb(question: Question, meanings: Meanings) -> Question:
    """In "orders shipped from Reno last week" the period belongs to "shipped", which is then no status.

    In "orders in May that were cancelled" it comes first, and is the orders' own.
    """
    periods = [each for each in question.filters if isinstance(each, During) and not each.date]
    verbs = [
        (each, each.names[0]) for each in question.filters if isinstance(each, OneOf) and not each.negated
    ]
    verbs = [(each, name) for each, name in verbs if name.of_kind("event")]
    tests = [
        (each, each.name)
        for each in question.filters
        if isinstance(each, Test) and each.name and not each.negated
    ]
    said: list[tuple[Filter, Name]] = [
        *verbs,
        *((each, name) for each, name in tests if name.of_kind("event") and each.op == "not_null"),
    ]
    if not (periods and said):
        return question
    if periods[1:] or said[1:]:
        raise Unreadable
    (verb, name), period = said[0], periods[0]
    if question.filters.index(period) < question.filters.index(verb):
        return question
    filters = [
        replace(period, date=name) if each is period else each
        for each in question.filters
        if each is not verb
    ]
    return replace(question, filters=filters)


def _ranked_in_that_period(question: Question, meanings: Meanings) -> Question:
    """In "top products I sold in May by revenue" the period is the figure's, and does not only pick the products."""
    rank, filters = question.rank, [*question.filters, *question.later]
    done = [each for each in filters if isinstance(each, Related) and each.having and not each.negated]
    if not (done and (rank or question.top)):
        return question
    own = question.filters if done[0] in question.filters else question.later
    # "Who buys drills, top 5 by quantity" may rank by their drills, or by all that they buy.
    if done[0].item.filters and done[0].verb:
        raise Unreadable
    if not any(isinstance(each, During) for each in own[own.index(done[0]) :]):
        return question
    if own is question.filters and any(isinstance(each, During) for each in question.later):
        return question  # The figure has a period of its own.
    keys = meanings.catalogue.key_metrics
    if rank and not (rank.figure and is_figure(rank.figure)):
        return question
    figure = rank.figure if rank else Item(meanings.lexicon.metric(keys[0])) if keys else None
    table = only_figure(figure, meanings).table if figure else ""
    owner = table and meanings.routes.owner(table)
    if (
        done[1:]
        or done[0].item.filters
        or not tables_named(done[0].item.name) & {table, owner and owner.target}
    ):
        raise Unreadable
    kept, later = (
        [each for each in some if each is not done[0]] for some in (question.filters, question.later)
    )
    return replace(question, filters=kept, later=later)


def _as_of_today(question: Question, meanings: Meanings) -> Question:
    """What is owed "today" is the whole balance, and not that of today's invoices."""
    today = During(Period(unit="day"))
    metrics = [term for item in question.items for term in item.name.of_kind("metric")]
    if today not in question.filters or not metrics:
        return question
    if not all(is_of_today(meanings.catalogue.metrics[str(t.value)], meanings.catalogue) for t in metrics):
        return question
    return replace(question, filters=[each for each in question.filters if each != today])


def _values_as_groups(question: Question, meanings: Meanings) -> Question:
    """Of a figure, "West and East" are two groups. Of a list, they are the rows of either."""
    if not question.versus:
        return question
    names, both = question.versus.names, question.versus.both
    terms = shared_terms(names)
    if any(term.is_filter for term in terms):
        raise Unreadable
    # In a tree, each name stands for all below it, so they cannot be groups.
    if (
        terms[0].is_typed
        and meanings.catalogue.tables[terms[0].table].is_tree
        and any(map(is_figure, question.items))
    ):
        if question.items[1:]:
            raise Unreadable
        item = question.items[0]
        items = [
            replace(item, filters=(*item.filters, OneOf((n,))), label=str(n.terms[0].value)) for n in names
        ]
        return replace(question, versus=None, items=items)
    question = replace(question, versus=None, filters=[OneOf(names), *question.filters])
    if question.rank or question.top or (both and not any(map(is_figure, question.items))):
        return question
    is_record = terms[0].is_typed and not terms[0].loose
    key = (
        record_name(terms[0].table)
        if is_record
        else Name(tuple(Term("column", t.table, t.columns) for t in terms))
    )
    if any(group.name and {*group.name.terms} & {*key.terms} for group in question.groups):
        return question
    return replace(question, groups=[*question.groups, Group(key)])


def _things_as_groups(question: Question, meanings: Meanings) -> Question:
    """In "regions that missed budget" and "the fastest growing region", the regions are groups of a figure."""
    if not (question.mover or (question.gap and question.gap.op)):
        return question
    things, figures = next(iter(question.items), None), question.items[1:]
    if question.gap and question.groups and all(group.grain for group in question.groups):
        return question
    if things is None or is_figure(things) or things.filters or question.subject:
        raise Unreadable
    rank, keys = question.rank, meanings.catalogue.key_metrics
    if question.mover:
        if figures or not ((rank and rank.figure) or keys):
            raise Unreadable
        figures = [rank.figure if rank and rank.figure else Item(meanings.lexicon.metric(keys[0]))]
        several = things.name.plural or question.mover.all_that_did
        question = replace(question, rank=None, top=question.top or Top(None if several else 1))
    filters = [*question.filters, *question.later]
    return replace(
        question, items=figures, groups=[Group(things.name), *question.groups], filters=filters, later=[]
    )


def _ranked_by_key_metric(question: Question, meanings: Meanings) -> Question:
    """The biggest customers are the top ones, and "rank the reps" ranks them all."""
    rank, party, keys = question.rank, meanings.lexicon.party, meanings.catalogue.key_metrics
    things = question.subject or next(iter(question.items), None)
    if not things or is_figure(things):
        return question
    if (
        keys
        and rank
        and rank.about == THE_AMOUNT
        and party
        and tables_named(things.name) == tables_named(party)
    ):
        return replace(question, rank=None, top=Top(question.top.count if question.top else 1, rank.desc))
    if rank == Rank(None) or (question.opener == "rank" and not rank and not question.groups):
        if not keys:
            raise Unreadable
        return replace(question, rank=Rank(Item(meanings.lexicon.metric(keys[0]))))
    return question


def _bound_on_key_metric(question: Question, meanings: Meanings) -> Question:
    """ "Customers over 25k last year" spent that much. With no period, it could as well be what they owe."""
    party, keys = meanings.lexicon.party, meanings.catalogue.key_metrics
    match question.items, [each for each in question.filters if not isinstance(each, Mine | Turn)]:
        case [things], [Test(name=None, negated=False) as test, During(date=None)] if party and keys:
            if test.about == THE_AMOUNT and tables_named(things.name) == tables_named(party):
                bound = Threshold(Item(meanings.lexicon.metric(keys[0])), test.op, test.values)
                return replace(question, filters=[bound if e is test else e for e in question.filters])
    return question


def _largest_of_a_sum(question: Question, meanings: Meanings) -> Question:
    """ "The largest payments received" are payments, although those words also name their sum."""
    match question.items:
        case [item] if question.rank and question.rank.about == THE_AMOUNT and is_metric(item):
            metric = only_figure(item, meanings).metric
            if metric and not metric.where and is_a("money_record", *stems(metric.table)[-1:]):
                return replace(question, items=[replace(item, name=record_name(metric.table, plural=True))])
    return question


def _of_one_record(question: Question, meanings: Meanings) -> Question:
    """In "Acme's phone" and "the rep for Acme", the record is the subject, and the rest are its columns."""
    named = [each for each in question.filters if isinstance(each, OneOf) and each.names[0].is_typed]
    if len(named) != 1 or question.subject or question.groups or question.rank or question.top:
        return question
    term, first = named[0].names[0].terms[0], next(iter(question.items), None)
    # In "tracks on Yesterday" it is not the name of the tracks themselves.
    only_one = not (term.loose or named[0].names[1:] or named[0].negated)
    if only_one and first and first.name.plural and tables_named(first.name) == {term.table}:
        raise Unreadable
    above = meanings.routes.ancestors(term.table)

    def is_its(item: Item) -> bool:
        parents = tables_named(item.name) - {term.table}
        if parents and not item.name.plural and parents <= above.keys():
            return True
        return any(each.table == term.table for each in item.name.of_kind("column")) and not parents

    if (
        (term.loose and not term.is_part)
        or not question.items
        or any(is_figure(i) or i.filters or not is_its(i) for i in question.items)
    ):
        return question
    record = record_name(term.table, plural=term.is_part)
    return replace(question, subject=Item(record), items=[Item(record), *question.items])


def _top_of_groups(question: Question, meanings: Meanings) -> Question:
    """ "Revenue by customer, top 5" are the top five customers by revenue."""
    items, groups = question.items, question.groups
    if not question.top or question.rank or question.compares or question.subject or question.trend:
        return question
    if len(items) != 1 or len(groups) != 1 or not is_figure(items[0]):
        return question
    key = groups[0]
    things = [Item(replace(key.name, plural=True))] if key.name and not key.grain else []
    return replace(
        question,
        items=things,
        groups=[] if things else groups,
        rank=Rank(items[0]),
        filters=[],
        later=[*question.filters, *question.later],
    )


def _the_best_one(question: Question, meanings: Meanings) -> Question:
    """ "The best rep by revenue" is one, where "the best reps" are ten."""
    top, things = question.top, question.subject or next(iter(question.items), None)
    if top and top.count is None and question.rank and things and not (things.name.plural or question.mover):
        return question if is_figure(things) else replace(question, top=replace(top, count=1))
    return question


def _role_as_rows(question: Question, meanings: Meanings) -> Question:
    """The "reps" are the employees with that title, where the role's label is also one of their values."""
    first = next(iter(question.items), None)
    roles = first.name.of_kind("record") if first and not first.name.owner else []
    if not first or len(roles) != 1 or not (key := roles[0].key) or question.subject or first.distinct:
        return question
    rank, top = question.rank, question.top
    # "Who is the rep" is about some record that was named before.
    if not (first.name.plural or rank or top or question.filters or first.filters or first.fn):
        return question
    if (rank or top) and not (question.reaches_the_lowest or (rank and rank.about)):
        return question
    label = meanings.catalogue.tables[roles[0].table].columns[key.columns[0]].label
    terms = meanings.lexicon.terms.get("".join(stems(label)), ())
    titles = tuple(term for term in terms if term.kind == "value" and term.table == key.table)
    if not titles:
        return question
    people = record_name(key.table, plural=first.name.plural)
    item = replace(first, name=people, filters=(OneOf((Name(titles),)), *first.filters))
    return replace(question, items=[item, *question.items[1:]])
