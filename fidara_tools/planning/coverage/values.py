"""The declared values that a question names, and whether a plan acts on each."""

import re
from collections.abc import Iterator

from fidara_core.catalogue import Catalogue, Column, Option, Table
from fidara_core.ir import Outline, Plan
from fidara_tools.planning.coverage.implied import Test, tests_in
from fidara_tools.planning.cue_words import is_one_of, says
from fidara_tools.planning.references import column_names_in, conditions_on, filters_in
from fidara_tools.planning.words import holds, names_of, words

SHORTEST_VALUE = 3
# How many words may part "not" from the value that it denies, as in "not yet been fully paid".
NEGATION_REACH = 5
_EVERYDAY = frozenset(
    ("all", "any", "and", "the", "none", "other", "yes", "not", "top", "total", "per", "each")
)


def missing_values(question: str, plan: Plan, outline: Outline, catalogue: Catalogue) -> Iterator[str]:
    """A value that several columns share is accounted for by any one of them."""
    asked = words(question)
    tables = _with_parents(outline, catalogue)
    negated = says("negation", question)
    named: dict[str, bool] = {}
    for table in tables:
        for column in table.columns.values():
            for option in column.values.options if column.values else ():
                for text in {option.label, str(option.value)}:
                    if len(text) >= SHORTEST_VALUE and not text.isdigit() and holds(asked, words(text)):
                        key = " ".join(words(text))
                        named[key] = (
                            named.get(key, False)
                            or _acted_on(plan, table, column, option, negated)
                            or _is_implied(
                                tests_in(plan, table, catalogue),
                                table,
                                column,
                                option,
                                _denied(question, text),
                            )
                        )
    explained = [words(text) for text in _other_texts(plan, tables, catalogue)] if named else []
    for text, acted_on in named.items():
        phrase = text.split()
        within_longer = any(other != text and holds(other.split(), phrase) for other in named)
        if not (acted_on or within_longer or text in _EVERYDAY or any(holds(t, phrase) for t in explained)):
            yield next((word for word in re.findall(r"\w+", question) if words(word) == phrase), text)


def _acted_on(plan: Plan, table: Table, column: Column, option: Option, negated: bool) -> bool:
    conditions = conditions_on(plan, column)
    picks = [condition for condition in conditions if condition.op in ("eq", "in")]
    if any(arg.value == option.value for condition in conditions for arg in condition.args):
        return True
    if picks:  # other values were picked, which is right only for "not this one"
        return negated
    if column.name.casefold() in column_names_in(plan):
        return True
    rules = [default.rule for default in table.defaults if default.rule.column == column.name]
    return any(option.value in rule.values and negated == (rule.op in ("neq", "not_in")) for rule in rules)


def _denied(question: str, value: str) -> bool:
    """Whether a negation leads up to the value, within its clause."""
    phrase = words(value)
    for clause in re.split(r"[,;.?،]", question):
        tokens = clause.split()
        for at in range(len(tokens)):
            if words(" ".join(tokens[at:]))[: len(phrase)] == phrase:
                return says("negation", " ".join(tokens[max(at - NEGATION_REACH, 0) : at]))
    return False


def _is_implied(tests: list[Test], table: Table, column: Column, option: Option, denied: bool) -> bool:
    """Whether a filter, a metric or a test of the balance keeps the value's rows or, if it is denied, drops them."""
    for test in tests:
        if test.column == column.name.casefold() and test.op in ("eq", "in"):
            keeps = (option.value in test.values) == test.holds
            if keeps != denied:
                return True
    is_owing = is_one_of("owing", str(option.value), option.label)
    if not (is_owing or is_one_of("settled", str(option.value), option.label)):
        return False
    balances = {
        name.casefold()
        for name, each in table.columns.items()
        if each.balance == "current" or says("balance", name)
    }
    wants_owing = is_owing != denied
    return any(_keeps_owing(test) == wants_owing for test in tests if test.column in balances)


def _keeps_owing(test: Test) -> bool | None:
    """True if a test of a balance goes by the rows with something owed, False if by those with nothing."""
    if test.op in ("gt", "gte", "sum"):
        return test.holds
    return not test.holds if test.op == "eq" and test.values in ((0,), ("0",)) else None


def _other_texts(plan: Plan, tables: list[Table], catalogue: Catalogue) -> Iterator[str]:
    """Where else the same words may have come from: a typed name, or the name of something that is used."""
    yield from (arg.value for arg in plan.args() if isinstance(arg.value, str))
    used = column_names_in(plan)
    for table in tables:
        yield from names_of(table)
        # "By sales rep" follows a key, and "paid" may say what the table's rows are, without naming either.
        implied = {table.primary_date, *(name for key in table.foreign_keys for name in key.columns)}
        for column in table.columns.values():
            if column.name.casefold() in used or column.name in implied:
                yield from names_of(column)
    for named in filters_in(plan, tables):
        yield from names_of(named)
    for step in plan.steps:
        for measure in step.measures:
            if metric := catalogue.metrics.get(measure.metric or ""):
                yield from (*names_of(metric), metric.description)


def _with_parents(outline: Outline, catalogue: Catalogue) -> list[Table]:
    names = sorted(outline.tables & catalogue.tables.keys())
    for name in names:  # grows as it goes
        names += sorted({key.table for key in catalogue.tables[name].foreign_keys} - set(names))
    return [catalogue.tables[name] for name in names]
