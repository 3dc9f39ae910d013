"""Mends a query that has the right shape, but is aimed at another table or column than the question names."""

from collections.abc import Callable
from dataclasses import replace

from fidara_core.catalogue import Catalogue, Table
from fidara_tools.planning.likely_keys import with_likely_keys
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.short import cues
from fidara_tools.planning.short.links import reaches
from fidara_tools.planning.short.terms import Query, Term, Test
from fidara_tools.planning.words import holds, is_named, names_of, word_set, words


def aim(query: Query, question: str, catalogue: Catalogue) -> None:
    swap_terms(query, lambda term: _named_in_full(term, query, words(question), catalogue))
    query.where = [[_through_key(test, catalogue) for test in clause] for clause in query.where]
    _count_what_is_asked(query, question, catalogue)
    _count_own_table(query, question, catalogue)
    _group_as_asked(query, question)
    _rank_as_asked(query, question, catalogue)


def swap_terms(query: Query, swap: Callable[[Term], Term]) -> None:
    swaps = {term: swap(term) for term in query.terms}
    query.select = [swaps[term] for term in query.select]
    query.order = [(swaps[term], desc) for term, desc in query.order]
    query.where = [[replace(test, term=swaps[test.term]) for test in clause] for clause in query.where]


def _named_in_full(term: Term, query: Query, said: list[str], catalogue: Catalogue) -> Term:
    """For "billing country", `country` gives way to a `billing_country` of that table or of one below it."""
    own = words(term.column.label) if term.column else []
    if not term.column or not own or said.count(own[-1]) != 1:
        return term
    known = word_set([*names_of(term.table), *names_of(term.column)])
    fuller = [
        Term.of(table, column, term.fn)
        for table in catalogue.tables.values()
        for column in visible_columns(table)
        if (label := words(column.label))[-len(own) :] == own
        and holds(said, label)
        and not set(label) <= known | word_set(name for each in query.terms for name in names_of(each.table))
        and column.type == term.column.type
        and reaches(catalogue, table.name, term.table.name)
    ]
    return fuller[0] if len(fuller) == 1 and all(t.ref != fuller[0].ref for t in query.terms) else term


def _through_key(test: Test, catalogue: Catalogue) -> Test:
    """A record's own key is never empty, so there is no such record. A name on a likely key is its parent's."""
    table, column = test.term.table, test.term.column
    if not column or test.term.fn:
        return test
    if table.primary_key == (column.name,) and test.op == "=" and not test.values:
        return Test(Term.of(table, fn="count"), "=", (0,))
    is_name = any(isinstance(value, str) and value and not value.isdecimal() for value in test.values)
    for key in with_likely_keys(catalogue).tables[table.name].foreign_keys[len(table.foreign_keys) :]:
        parent = catalogue.tables[key.table]
        if key.columns == (column.name,) and column.type == "integer" and is_name and parent.name_columns:
            return replace(test, term=Term.of(parent, parent.columns[parent.name_columns[-1]]))
    return test


def _count_what_is_asked(query: Query, question: str, catalogue: Catalogue) -> None:
    """ "How many boats…" is a count of boats: not a list of them, nor a count of a table that goes unnamed."""
    opening = cues.COUNT_OF.search(question)
    table = opening and _table_at(words(question[opening.end() :]), catalogue)
    if not table or cues.MORE_THAN_ONE_ASK.search(question):
        return
    if each := cues.EACH.search(question):
        per = words(question[each.end() :])
        keys = [t for t in query.select if t.column and holds(per[:3], words(t.column.label))]
        if keys and not any(term.is_figure for term in query.terms):
            query.select = [*keys, Term.of(table, fn="count")]
        return
    only, *others = query.select
    is_list = all(t.table.name == table.name and not t.fn and t.type == "string" for t in query.select)
    is_stray = not others and only.fn == "count" and not only.column and not is_named(only.table, question)
    if is_list or is_stray:
        query.select, query.order, query.limit = [Term.of(table, fn="count")], [], None


def _count_own_table(query: Query, question: str, catalogue: Catalogue) -> None:
    """ "The number of boats of each colour" counts the table that has the colour."""
    found = list(cues.HOW_MANY.finditer(question))
    table = _table_at(words(question[found[0].end() :]), catalogue) if len(found) == 1 else None
    keys = {term.table.name for term in query.select if not term.is_figure}
    figures = [term for term in query.select if term.is_figure]
    if table and keys == {table.name} and [(t.fn, t.column) for t in figures] == [("count", None)]:
        stray = None if is_named(figures[0].table, question) else figures[0]
        swap_terms(query, lambda term: Term.of(table, fn="count") if term == stray else term)


def _group_as_asked(query: Query, question: str) -> None:
    """ "For each colour" groups by the measured table's colour, not by something that goes unnamed."""
    keys = [term for term in query.select if not term.is_figure]
    each = cues.EACH.search(question)
    if not each or len(keys) != 1 or keys[0].fn or not (column := keys[0].column):
        return
    if not word_set([question]).isdisjoint(word_set([*names_of(column), *names_of(keys[0].table)])):
        return
    per = words(question[each.end() :])
    asked = {
        Term.of(figure.table, own)
        for figure in query.select
        for own in visible_columns(figure.table)
        if figure.is_figure and own.type == "string" and (label := words(own.label)) == per[: len(label)]
    }
    if len(asked) == 1 and not (meant := asked.pop()).is_key:
        swap_terms(query, lambda term: meant if term == keys[0] else term)


def _rank_as_asked(query: Query, question: str, catalogue: Catalogue) -> None:
    """ "The port with the most boats" has one order, if none was given."""
    ranks = list(cues.MOST_OF.finditer(question))
    if query.order or len(ranks) != 1 or query.limit is None or all(t.is_figure for t in query.select):
        return
    if table := _table_at(words(question[ranks[0].end() :]), catalogue):
        query.order = [(Term.of(table, fn="count"), bool(cues.HIGHEST.search(ranks[0][0])))]


def _table_at(said: list[str], catalogue: Catalogue) -> Table | None:
    """The table that these words start with, unless they go on to name a column, as "boat colours" does."""
    found = [
        (len(name), table)
        for table in catalogue.tables.values()
        for name in map(words, names_of(table))
        if name and said[: len(name)] == name
    ]
    length, table = max(found, key=lambda pair: pair[0], default=(0, None))
    return table if all(word in cues.FILLER for word in said[length : length + 1]) else None
