"""Deciding what kind of question a reading is, and writing its plans."""

from dataclasses import replace
from itertools import product

from fidara_core.ir import Plan
from fidara_tools.planning.direct.choices import each_draft, is_table, stands_for_a_count
from fidara_tools.planning.direct.defined_words import (
    with_dated_filter,
    with_key_metric,
    with_what_is_still_due,
)
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.everyday import in_plain_shape
from fidara_tools.planning.direct.figures import Figure, figures_of, is_metric, only_figure, tables_of
from fidara_tools.planning.direct.lists import listing
from fidara_tools.planning.direct.meanings import Field, Meanings
from fidara_tools.planning.direct.phrases import tables_named
from fidara_tools.planning.direct.question import Question, is_figure
from fidara_tools.planning.direct.rankings import ranking, thresholded
from fidara_tools.planning.direct.side_by_side import with_periods_paired
from fidara_tools.planning.direct.syntax import (
    During,
    Item,
    Mine,
    Name,
    OneOf,
    Rank,
    Related,
    Term,
    Threshold,
    Turn,
    Unreadable,
    record_name,
)
from fidara_tools.planning.direct.totals import Totals, is_over, mean_of
from fidara_tools.planning.direct.words import is_a, stems


def plans_of(question: Question, meanings: Meanings) -> list[Plan]:
    """A plan for each way to tie the question's names to the catalogue."""
    question = with_periods_paired(in_plain_shape(question, meanings), meanings)
    question = with_key_metric(with_dated_filter(question, meanings.catalogue), meanings.catalogue)
    question = with_what_is_still_due(question, meanings.lexicon)
    drafts = _drafts(_with_subject(question, meanings), meanings)
    return [Plan(steps=[*draft.earlier, _sound(draft).step("result")]) for draft in drafts]


def _sound(draft: Draft) -> Draft:
    """Two values for one column, as in "in Canada and in France", may mean a choice or a comparison."""
    fixed = [c.ref for c in draft.where if c.op in ("eq", "in", "named", "in_period") and not c.any]
    if len(fixed) > len(set(fixed)):
        raise Unreadable
    return draft


def _with_subject(question: Question, meanings: Meanings) -> Question:
    """Find the things that the question is about, where it does not say "of" them."""
    items, groups = question.items, question.groups
    if question.subject or not items:
        return question
    first = items[0]
    if not first.fn and is_table(first.name) and (not is_metric(first) or question.opener == "list"):
        # "Add a customer" and "new order" are no questions, but "customer Acme" and "newest order" are.
        narrowed = bool(question.rank or question.filters or first.filters)
        if not (first.name.plural or question.opener or narrowed):
            raise Unreadable
        # "Who is the customer" is about some record that was named before.
        if question.opener in ("show", "which") and not (
            first.name.plural
            or narrowed
            or items[1:]
            or groups
            or is_a("uncounted", *stems(first.name.terms[0].table))
        ):
            raise Unreadable
        # "Countries and their codes" is a list of two columns.
        rest = [replace(first, filters=(), distinct=False), *items[1:]] if items[1:] else []
        return replace(question, subject=first, items=rest)
    if (
        len(groups) == 1
        and groups[0].said == "each"
        and not groups[0].grain
        and not any(map(is_figure, items))
    ):
        name = groups[0].name
        if name and is_table(name) and any(t.table == meanings.only_table(name) for t in first.name.terms):
            return replace(question, subject=Item(name), groups=[])
    if first.name.owner and items[1:] and not is_figure(first) and is_table(first.name.owner):
        return replace(question, subject=Item(first.name.owner))
    if items[1:] and question.rank and not any(map(is_figure, items)):
        holders = set.intersection(*({term.table for term in item.name.of_kind("column")} for item in items))
        holders &= set(tables_of(first.name, meanings))
        if len(holders) == 1:
            return replace(question, subject=Item(Name((Term("record", holders.pop()),))))
    return question


def _drafts(question: Question, meanings: Meanings) -> list[Draft]:
    subject = meanings.only_table(question.subject.name) if question.subject else None
    rank, sort = question.rank, question.sort
    if subject and rank and rank.figure and question.items[1:] and all(map(is_figure, question.items[1:])):
        return ranking(replace(question, items=[]), meanings, subject, beside=question.items[1:])
    if averaged := _mean_of_groups(question, meanings):
        return averaged
    if any(map(is_figure, question.items)) or _implies_a_sum(question, meanings, subject):
        _refuse_kinds_with_rows(question, meanings)
        # "List the unpaid invoices" wants them, and not the metric that counts them.
        if question.opener == "list" and not question.groups and all(map(is_metric, question.items)):
            raise Unreadable
        return _totals(question, meanings, subject)
    if question.compares:
        raise Unreadable
    if subject and question.groups and not question.items and not question.rank:
        return _counted(question, meanings, subject)
    if (
        sort
        and sort.figure
        and is_figure(sort.figure)
        and sort.desc is not False
        and not (rank or question.top)
    ):
        return ranking(replace(question, rank=Rank(sort.figure), sort=None), meanings, subject)
    if rank and not rank.about and not _ranks_rows(question, rank, meanings, subject):
        return ranking(question, meanings, subject)
    if not rank and (drafts := thresholded(question, meanings, subject)):
        return drafts
    # "How much" wants a figure, unless it is about one record.
    rows = question.subject
    is_one = rows and not rows.name.plural and (rows.filters or question.filters or rank)
    if question.opener == "amount" and not is_one:
        raise Unreadable
    if subject:
        return [listing(meanings, question, subject)]
    if not question.items or rank:
        raise Unreadable
    if not question.opener:
        return _bare_column(question, meanings)
    _refuse_kinds_with_rows(question, meanings)
    _refuse_a_namesake(question, meanings)
    drafts = each_draft(tables_of(question.items[0].name, meanings), lambda t: listing(meanings, question, t))
    return [draft for draft in drafts if len(draft.routes) == 1] or drafts


def _bare_column(question: Question, meanings: Meanings) -> list[Draft]:
    """ "Supplier lead times" and "prices for pumps" give that column beside each record's name."""
    item, *others = question.items
    is_named = any(isinstance(each, OneOf) and each.names[0].is_typed for each in question.filters)
    if others or not (is_named or (item.name.owner and item.name.plural)):
        raise Unreadable

    def write(table: str) -> Draft:
        # "Acme's balance due" is one figure, and no list of invoices.
        column = meanings.column(meanings.find(item.name, Field((), table), "column"))
        if column.balance and is_a("plain_record", *stems(table)[-1:]):
            raise Unreadable
        # Rows with no name are told apart by their other columns.
        if not meanings.catalogue.tables[table].name_columns:
            return listing(meanings, replace(question, items=[]), table)
        items = [Item(record_name(table)), replace(item, name=replace(item.name, owner=None))]
        return listing(meanings, replace(question, items=items), table)

    return each_draft(tables_of(item.name, meanings), write)


def _mean_of_groups(question: Question, meanings: Meanings) -> list[Draft]:
    """The "average revenue per customer" is one mean of the customers' totals."""
    item, group = next(iter(question.items), None), next(iter(question.groups), None)
    if not (item and group and item.fn == "avg" and group.said == "per") or item.name.of_kind("column"):
        return []
    if question.items[1:] or question.groups[1:] or question.subject or question.compares or question.trend:
        return []
    if not item.name.of_kind("metric") and not stands_for_a_count(item.name):
        return []
    # A month that has only begun would drag the mean down.
    if group.grain and not (is_over(question) and any(isinstance(each, During) for each in question.filters)):
        return []
    total = replace(item, fn=None if item.name.of_kind("metric") else "count")
    if not (figure := only_figure(total, meanings)).adds_up:
        return []
    drafts = _totals(replace(question, items=[total]), meanings, None)
    return [mean_of(draft, fill=not figure.is_planned) for draft in drafts]


def _refuse_a_namesake(question: Question, meanings: Meanings) -> None:
    """The "email addresses of the staff" are theirs, even if only the customers' `email` has that synonym."""
    columns = {term.columns[0] for term in question.items[0].name.of_kind("column")}
    owners = [each.item.name for each in question.filters if isinstance(each, Related) and not each.having]
    tables = [meanings.catalogue.tables[table] for name in owners for table in tables_named(name)]
    if any(columns & table.columns.keys() for table in tables):
        raise Unreadable


def _refuse_kinds_with_rows(question: Question, meanings: Meanings) -> None:
    """The countries of "countries with customers" are the customers', whatever other table has countries."""
    if question.subject or is_table(question.items[0].name):
        return
    holders = tables_of(question.items[0].name, meanings)
    had = [each.item for each in question.filters if isinstance(each, Related) and each.having]
    had += [each.figure for each in question.filters if isinstance(each, Threshold)]
    if any(term.table in holders and not term.key for item in had for term in item.name.of_kind("record")):
        raise Unreadable


def _implies_a_sum(question: Question, meanings: Meanings, subject: str | None) -> bool:
    """An amount asked for alone ("invoice total in May") is its sum. Of given rows, only a "total" is."""
    if len(question.items) != 1 or question.rank or question.opener == "list":
        return False
    item = question.items[0]
    if item.name.plural and not question.groups and (subject or item.name.owner):
        return False
    found = figures_of(item, meanings, subject)
    if subject and not question.groups:
        return any("total" in stems(figure.column or "") for figure in found) and not question.sort
    return bool(found)


def _ranks_rows(question: Question, rank: Rank, meanings: Meanings, subject: str | None) -> bool:
    """Whether it ranks records by a column of their own."""
    figure = rank.figure
    if not subject or not figure or is_figure(figure) or not (question.top or rank.desc is not None):
        return False
    if figure.name.owner:
        return subject in tables_of(figure.name, meanings)
    return any(term.table == subject for term in figure.name.of_kind("column"))


def _totals(question: Question, meanings: Meanings, subject: str | None) -> list[Draft]:
    asked = [item for item in question.items if is_figure(item)] or question.items
    labels = [item for item in question.items if item not in asked]
    named_groups = [group for group in question.groups if group.name or group.grain]
    if (
        question.rank
        or (question.top and not question.mover)
        or (len(named_groups) < len(question.groups) and not labels)
    ):
        raise Unreadable
    # Two columns with one heading could not be told apart.
    if len({(item.name, item.fn, item.label) for item in asked}) < len(set(asked)):
        raise Unreadable
    # "The name and the highest age" wants one row's name, and "average age and weight" two averages.
    doubtful = question.items[-1] in labels or any(item.fn in ("min", "max") for item in asked)
    if labels and doubtful and not named_groups:
        raise Unreadable
    # Where a table has the name of a column, "different countries" may be the values of either.
    had = all(isinstance(each, Related | During | Mine | Turn) for each in question.filters)
    if any(item.distinct and is_table(item.name) for item in asked) and (
        question.groups or (question.filters and not (had and _is_traded(asked[0].name, meanings)))
    ):
        raise Unreadable

    def write(figures: tuple[Figure, ...]) -> Draft:
        if question.gap:
            figures = tuple(sorted(figures, key=lambda each: each.is_planned))
        totals = Totals(meanings, question, list(figures), _coarsest(figures, meanings))
        if subject:
            totals.subject = totals.reach(subject)
            _check_subject(totals, labelled=bool(labels))
        totals.beside(labels)
        for group in named_groups:
            totals.group(group)
        totals.measure()
        totals.order()
        return totals.draft

    return each_draft(product(*(figures_of(item, meanings, subject) for item in asked)), write)


def _is_traded(name: Name, meanings: Meanings) -> bool:
    lexicon = meanings.lexicon
    return any(each and each.terms[0] in name.terms for each in (lexicon.party, lexicon.goods))


def _check_subject(totals: Totals, *, labelled: bool) -> None:
    """A figure is of its own table's rows, or is a total that belongs to a parent."""
    route, figures = totals.subject.route, totals.figures
    counts = any(figure.fn == "count" for figure in figures)
    if labelled:
        fits = all(link.up for link in route) or (counts and route[-1].up)
    elif route:
        fits = (
            all(link.up for link in route) and not counts and all(f.metric or f.fn == "sum" for f in figures)
        )
    else:
        fits = not counts or len(figures) > 1
    if not fits or (labelled and not route and not totals.question.groups):
        raise Unreadable
    # In "cash collected on invoices from May" the month may be the invoices' or the payments'.
    is_dated = any(isinstance(each, During) and not each.date for each in totals.question.filters)
    happens = is_a("event_record", *stems(totals.subject.table)[-1:])
    if route and is_dated and happens and totals.meanings.date(totals.subject) != totals.date():
        raise Unreadable


def _coarsest(figures: tuple[Figure, ...], meanings: Meanings) -> str:
    """The one of the figures' tables that the others lie under."""
    tables = list(dict.fromkeys(figure.table for figure in figures))
    for table in tables:
        if all((owner := meanings.routes.owner(t)) and owner.target == table for t in tables if t != table):
            return table
    # Metrics of other tables are worked out apart, each by its own date, and meet on the groups.
    if all(figure.metric and not figure.filters for figure in figures):
        return tables[0]
    raise Unreadable


def _counted(question: Question, meanings: Meanings, subject: str) -> list[Draft]:
    """Things by a kind, as in "orders by status", are counted."""
    assert question.subject
    if question.opener in ("list", "which") or question.rank or question.top or question.sort:
        raise Unreadable
    if not stands_for_a_count(question.subject.name) or question.subject.distinct:
        raise Unreadable
    totals = Totals(meanings, question, [Figure(subject, "count")], subject)
    for group in question.groups:
        if group.said == "each" and not group.grain:
            raise Unreadable
        if group.name and not group.grain:
            field = totals.find(group.name)
            # "Products by price" and "customers by name" ask for an order.
            names = meanings.table(field).name_columns if not field.route else ()
            if totals.is_number(field) or set(field.columns) & set(names):
                raise Unreadable
        totals.group(group)
    totals.measure()
    totals.order()
    return [totals.draft]
