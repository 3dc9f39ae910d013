"""Slips in a short query that can have only one meaning, put right without asking the model again."""

import re
from dataclasses import replace

from fidara_core.catalogue import Catalogue
from fidara_tools.planning.short import cues
from fidara_tools.planning.short.aiming import aim, swap_terms
from fidara_tools.planning.short.doubts import Case
from fidara_tools.planning.short.form import DATE_PARTS
from fidara_tools.planning.short.periods import put_period_as_typed
from fidara_tools.planning.short.terms import Query, Term, Test
from fidara_tools.planning.words import holds, names_of, word_set, words


def mended(query: Query, question: str, catalogue: Catalogue, locale: str) -> Query:
    aim(query, question, catalogue)
    put_period_as_typed(query, question, catalogue.calendar)
    query.where = [[_as_compared(test, question) for test in clause] for clause in query.where]
    _merge_alternatives(query, question)
    _join_by_or(query, question)
    case = Case(query, question, catalogue, locale)
    if locale.startswith("en"):
        _add_alternative(case)
        _drop_unasked(case)
    _count_different(query, question)
    swap_terms(query, _as_rows)
    _record_with_extreme(query)
    _extreme_of_record(query)
    _spell_out_records(query)
    _group_by_record(query, question)
    _tidy_order(query)
    return query


def _as_compared(test: Test, question: str) -> Test:
    """ "At least 3" is >= 3, whichever of > and >= was written."""
    if len(test.values) != 1 or not isinstance(number := test.values[0], int | float):
        return test
    typed = rf"{re.escape(str(number))}(?![.,]?\d)"
    said = [
        op for op, cue in cues.COMPARISONS.items() if re.search(rf"\b(?:{cue.format(typed)})", question, re.I)
    ]
    once = len(re.findall(rf"\b{typed}", question)) == 1 and not cues.NEGATION.search(question)
    if once and said and test.op[0] == said[0][0]:
        return replace(test, op=said[0])
    return test


def _merge_alternatives(query: Query, question: str) -> None:
    """One column cannot equal two values at once, so they are alternatives. A child's may be two rows: "both"."""
    first: dict[Term, list[Test]] = {}
    for clause in list(query.where):
        test = clause[0]
        if len(clause) > 1 or test.op != "=" or not test.values or test.term.is_figure:
            continue
        if (earlier := first.setdefault(test.term, clause)) is not clause and cues.EITHER.search(question):
            earlier[0] = replace(test, values=tuple(dict.fromkeys(earlier[0].values + test.values)))
            query.where = [other for other in query.where if other is not clause]


def _join_by_or(query: Query, question: str) -> None:
    """Two conditions are alternatives where the question's one "or" stands between their values."""
    tests, ors = query.tests, list(cues.EITHER.finditer(question))
    if len(query.where) != 2 or [len(test.values) for test in tests] != [1, 1] or len(ors) != 1:
        return
    sides = words(question[: ors[0].start()]), words(question[ors[0].end() :])
    is_between = all(holds(side, words(str(t.values[0]))) for side, t in zip(sides, tests, strict=True))
    is_plain = "and" not in words(question) and not cues.NEGATION.search(question)
    if is_between and is_plain and not any(test.term.is_figure for test in tests):
        query.where = [tests]


def _add_alternative(case: Case) -> None:
    """Of "red or green", only one may have been written. A word that is not stored is then noticed."""
    written = [value for test in case.query.tests for value in test.values]
    for clause in case.query.where:
        test, *others = clause
        if others or test.op != "=" or len(test.values) != 1:
            continue
        typed = re.escape(str(test.values[0]))
        found = re.search(rf"\b{typed} or (\w+)(?=\?|[,.](?!\d)|$)", case.question, re.IGNORECASE)
        if not found:
            continue
        if test.term.type == "string" and found[1] in case.unexplained:
            clause[0] = replace(test, values=(*test.values, found[1]))
        elif isinstance(test.values[0], int) and found[1].isdecimal() and int(found[1]) not in written:
            clause[0] = replace(test, values=(*test.values, int(found[1])))


def _drop_unasked(case: Case) -> None:
    """A limit that nobody set, unless it picks the first by some order. And a sum of prices that nobody asked for."""
    query, said = case.query, word_set([case.question])
    if case.has_unasked_limit and not query.order:
        query.limit = None
    idle = [
        term
        for term in query.select
        if term.fn == "sum" and term.column and not term.column.additive
        if said.isdisjoint(words(term.column.label))
    ]
    if any(term.is_figure and term not in idle for term in query.select):
        query.select = [term for term in query.select if term not in idle]


def _count_different(query: Query, question: str) -> None:
    term, *others = query.select
    if (
        term.fn == "count"
        and term.column
        and not others
        and (query.distinct or cues.DIFFERENT.search(question))
    ):
        query.select = [replace(term, fn="count_distinct")]


def _as_rows(term: Term) -> Term:
    """To count a table's own key is to count its rows."""
    is_own_key = term.column and term.table.primary_key == (term.column.name,)
    return Term.of(term.table, fn="count") if term.fn == "count" and is_own_key else term


def _record_with_extreme(query: Query) -> None:
    """The first by max(age) is the first by age."""
    if query.limit == 1 and len(query.order) == 1 and not any(term.is_figure for term in query.select):
        [(term, desc)] = query.order
        if term.fn == ("max" if desc else "min"):
            query.order = [(replace(term, fn=""), desc)]


def _extreme_of_record(query: Query) -> None:
    """Beside the first by age, max(age) is that record's own."""
    if query.limit == 1 and len(query.order) == 1 and not all(term.is_figure for term in query.select):
        [(term, desc)] = query.order
        extreme = replace(term, fn="max" if desc else "min")
        if not term.fn and {each for each in query.select if each.is_figure} == {extreme}:
            query.select = [term if each == extreme else each for each in query.select]


def _spell_out_records(query: Query) -> None:
    """`table.*` is the record's own columns, or its name where there are figures."""
    grouped = any(term.is_figure for term in query.shown)
    select = []
    for term in query.select:
        table = term.table
        names = (grouped and (table.name_columns or table.primary_key)) or table.listed_columns
        select += (
            [term] if term.column or term.fn else [Term.of(table, table.columns[name]) for name in names]
        )
    query.select = list(dict.fromkeys(select))


def _group_by_record(query: Query, question: str) -> None:
    """In "the age of the singer with the most songs", songs are counted for each singer, not for each age."""
    keys = [term for term in query.select if not term.is_figure]
    figures = [
        term
        for term in (*query.shown, *(test.term for test in query.tests if test.wants_rows is None))
        if term.is_figure
    ]
    if not keys or not figures or len({term.table.name for term in keys}) > 1:
        return
    table, said = keys[0].table, words(question)
    identity = table.name_columns or table.primary_key
    is_identified = any(
        {t.column.name for t in keys if t.column} >= set(own) for own in (identity, table.primary_key) if own
    )
    leads = (["of", "the"], ["of"], ["for", "the"], ["of", "all"], ["of", "each"], ["for", "each"])
    ends = ("with", "who", "that", "which", "having", "whose")
    is_subject = any(
        holds(said, [*lead, *words(name), end]) for lead in leads for name in names_of(table) for end in ends
    )
    if is_subject and not is_identified and all(term.table.name != table.name for term in figures):
        query.select += [Term.of(table, table.columns[name]) for name in identity]


def _tidy_order(query: Query) -> None:
    """A single row has no order, and months are sorted by the month rather than by the dates in it."""
    parts = {term.ref: term for term in query.select if term.fn in DATE_PARTS}
    query.order = [(term if term.fn else parts.get(term.ref, term), desc) for term, desc in query.order]
    if all(term.is_figure for term in query.select) and all(term in query.select for term, _ in query.order):
        query.order, query.limit = [], None
