"""Plans that list rows."""

from dataclasses import replace

from fidara_core.ir import Order
from fidara_tools.planning.direct.comparisons import in_one_unit
from fidara_tools.planning.direct.draft import Draft
from fidara_tools.planning.direct.filters import Filtering
from fidara_tools.planning.direct.meanings import DATES, NUMBERS, Field, Meanings, last_word
from fidara_tools.planning.direct.question import Question
from fidara_tools.planning.direct.syntax import Item, OneOf, Rank, Sort, Unreadable
from fidara_tools.planning.direct.totals import keep_best
from fidara_tools.planning.direct.words import is_a, stems


def listing(meanings: Meanings, question: Question, table: str) -> Draft:
    if question.groups or question.trend or question.compares or (question.top and not question.rank):
        raise Unreadable
    draft = Draft(meanings, table)
    fields = [shown(meanings, item, draft.root) for item in question.items]
    draft.select = [ref for field in fields for ref in draft.refs(field)]
    # Lines have no name, so "with quantities" keeps all that they show.
    itself = bool(question.subject and question.items and question.items[0].name == question.subject.name)
    if itself and not meanings.table(draft.root).name_columns and not any(field.route for field in fields):
        draft.select = []
    if draft.select and _needs_names(meanings, question, table):
        draft.select[:0] = [ref for ref in meanings.naming(draft.root).refs if ref not in draft.select]
    own = question.subject.filters if question.subject else ()
    draft.where = Filtering(draft, draft.root).all([*own, *question.filters, *question.later])
    # One record that is asked for by name is not then picked by what it is paired with.
    is_one = any(isinstance(each, OneOf) and each.names[0].is_typed for each in own)
    if is_one and draft.filtering and question.subject and not question.subject.name.plural:
        raise Unreadable
    draft.distinct = any(item.distinct for item in question.items) or _lists_kinds(meanings, question, fields)
    if question.rank:
        question = _oldest_by_date(meanings, question, table)
        assert question.rank
        if draft.distinct:
            raise Unreadable
        ref = draft.ref(_ranked_by(draft, question.rank))
        draft.select += [ref] if draft.select else []
        keep_best(draft, question, ref)
    elif question.sort:
        draft.order = _order(draft, question.sort)
    return draft


def _needs_names(meanings: Meanings, question: Question, table: str) -> bool:
    """The emails of customers are of little use without the customers' names."""
    party = meanings.lexicon.party
    of_parties = bool(question.subject and party and party.terms[0].table == table)
    return of_parties and not any(item.distinct for item in question.items)


def _oldest_by_date(meanings: Meanings, question: Question, table: str) -> Question:
    """An invoice has no age but its date, and the oldest customers are the first."""
    is_dated = any(is_a(part, *stems(table)[-1:]) for part in ("event_record", "party_record"))
    has_age = any(is_a("age", *stems(name)) for name in meanings.catalogue.tables[table].columns)
    if question.rank and "@oldest" in question.rank.about and is_dated and not has_age:
        return replace(question, rank=Rank(None, False, ("@date",)))
    return question


def shown(meanings: Meanings, item: Item, record: Field) -> Field:
    field = meanings.find(item.name, record, "column", "record")
    if item.filters or not all(link.up for link in field.route[len(record.route) :]):
        raise Unreadable
    return field if field.columns else meanings.naming(field)


def _lists_kinds(meanings: Meanings, question: Question, fields: list[Field]) -> bool:
    """Whether it asks which values there are ("list the cities") rather than for each row's."""
    if question.subject or question.rank or question.sort or len(fields) != 1 or fields[0].columns[1:]:
        return False
    return question.items[0].name.plural and meanings.is_kind(fields[0])


def _ranked_by(draft: Draft, rank: Rank) -> Field:
    meanings = draft.meanings
    if rank.figure is None:
        return in_one_unit(draft, meanings.called(rank.about, draft.root))
    field = meanings.find(rank.figure.name, draft.root, "column")
    column = meanings.column(field)
    if field.route or rank.figure.filters or column.type not in NUMBERS + DATES:
        raise Unreadable
    if is_a("standing", last_word(column)):
        raise Unreadable
    return in_one_unit(draft, field)


def _order(draft: Draft, sort: Sort) -> list[Order]:
    meanings = draft.meanings
    if sort.by_date and sort.figure is None:
        refs = draft.refs(meanings.called(("@date",), draft.root))
    elif sort.figure is None:
        refs = draft.select or (meanings.naming(draft.root).refs if sort.alphabetical else [])
        if not refs or (draft.select and len(refs) > 1 and refs != meanings.naming(draft.root).refs):
            raise Unreadable
    elif sort.figure.fn:
        raise Unreadable
    else:
        field = shown(meanings, sort.figure, draft.root)
        refs = draft.refs(field if field.columns[1:] else in_one_unit(draft, field))
    return [Order(ref=ref, desc=bool(sort.desc)) for ref in refs]
