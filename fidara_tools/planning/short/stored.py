"""Sets a short query's conditions against what is stored, through the user's own access. The model sees none of it."""

import asyncio
from collections.abc import Iterable
from itertools import combinations

from fidara_core import Data, DataError, PlanError, Turn
from fidara_core.catalogue import Table
from fidara_core.ir import Arg, Condition, Plan, Step
from fidara_tools.planning.references import visible_columns
from fidara_tools.planning.short.doubts import Case
from fidara_tools.planning.short.terms import Query, Term, Test
from fidara_tools.planning.words import is_named

MOST_WORDS = 4
MOST_COLUMNS = 16


async def replace_invented(query: Query, turn: Turn) -> bool:
    """Drop the conditions that nobody asked for, if that leaves no word of the question unaccounted for.

    Where words are left, and just one of them is stored, in one column, that takes the condition's place: then True.
    """
    case = Case(query, turn.question, turn.data.catalogue, turn.user.locale)
    invented = [clause for clause in query.where if not any(map(case.is_stated, clause))]
    is_idle = all(_is_idle(test) for clause in invented for test in clause)
    if not invented or not is_idle or not turn.user.locale.startswith("en"):
        return False
    kept = [clause for clause in query.where if clause not in invented]
    rest = Query(query.select, kept, query.order, query.limit, query.distinct)
    # "That have a permit" may have been written as a guess at a permit's id.
    for table in (clause[0].term.table for clause in invented):
        if is_named(table, turn.question) and all(term.table.name != table.name for term in rest.terms):
            if case.is_negated:
                return False
            kept.append([Test(Term.of(table, fn="count"), ">", (0,))])
    left = Case(rest, turn.question, turn.data.catalogue, turn.user.locale).unexplained
    if left:
        phrases = [] if case.is_negated else _phrases(left, turn.question)
        homes = await _homes(turn.data, phrases, _text_columns(term.table for term in query.terms))
        if len(homes) != 1 or len(invented) != 1:
            return False
        kept += [[Test(home, "=", (phrase,))] for phrase, home in homes]
    query.where = kept
    return bool(left)


async def move_value(query: Query, typed: str, turn: Turn) -> bool:
    """Test a value in the one column that holds it: of the table that was tried, or else a parent's name."""
    tried = [clause for clause in query.where if [(t.op, t.values) for t in clause] == [("=", (typed,))]]
    terms = [clause[0].term for clause in tried]
    if not terms or any(not term.column or is_named(term.column, turn.question) for term in terms):
        return False  # The user chose the column.
    parents = [turn.data.catalogue.tables[key.table] for term in terms for key in term.table.foreign_keys]
    names = [Term.of(table, table.columns[name]) for table in parents for name in table.name_columns]
    for columns in (_text_columns(term.table for term in terms), list(dict.fromkeys(names))):
        if len(homes := await _homes(turn.data, [typed], columns)) == 1:
            [(_, home)] = homes
            query.where = [*(each for each in query.where if each not in tried), [Test(home, "=", (typed,))]]
            return terms != [home]
    return False


def _is_idle(test: Test) -> bool:
    """A guess at a key or a text. Any other condition may follow from a note, or from common sense."""
    table, column = test.term.table, test.term.column
    if test.op != "=" or not test.values or table.description or (column and (column.note or column.values)):
        return False
    return not column or test.term.fn == "count" or test.term.is_key or column.type == "string"


def _text_columns(tables: Iterable[Table]) -> list[Term]:
    terms = (Term.of(t, column) for t in tables for column in visible_columns(t) if column.type == "string")
    return list(dict.fromkeys(terms))


def _phrases(left: list[str], question: str) -> list[str]:
    """Each of these words, and each run of them that stands together in the question."""
    runs = (left[start:end] for start, end in combinations(range(len(left) + 1), 2))
    return [text for run in runs if (text := " ".join(run)) in question] if len(left) <= MOST_WORDS else []


async def _homes(data: Data, texts: list[str], columns: list[Term]) -> list[tuple[str, Term]]:
    """Each text with each column that holds it, case aside."""
    typed = {text.casefold(): text for text in texts if text.replace(" ", "").isalnum()}
    if not typed or len(columns) > MOST_COLUMNS:
        return []
    try:
        results = await asyncio.gather(*(data.run(_values_among(typed.values(), term)) for term in columns))
    except (DataError, PlanError):
        return []
    stored = [{str(row[0]).casefold() for row in result.rows} for result in results]
    return [
        (typed[key], term) for term, own in zip(columns, stored, strict=True) for key in own & typed.keys()
    ]


def _values_among(texts: Iterable[str], term: Term) -> Plan:
    where = [Condition(ref=term.ref, op="like", args=[Arg(value=text)], any="text") for text in texts]
    step = Step(name="found", from_=term.table.name, where=where, select=[term.ref], distinct=True)
    return Plan(steps=[step])
