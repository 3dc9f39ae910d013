"""Adds a table's business defaults to its rows, unless the plan lifts them or asks for the rows that they exclude.

Here void invoices are left out by default.

Before:
    {from: invoices, select: [day]}

After:
    SELECT day WHERE void = 0
      invoices(day, void)
"""

import operator
from collections.abc import Sequence
from functools import partial
from typing import Any

from fidara_core.catalogue.model import Catalogue, Default, Rule
from fidara_core.errors import PlanError
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.blanks import null_if_blank
from fidara_core.ir.binding.model.state import Selection, TableUse, any_row
from fidara_core.ir.expressions import BOOLEAN, TEXT, Const, Expr, Field, Type
from fidara_core.ir.functions import FUNCTIONS, Context, apply
from fidara_core.ir.functions.coercion import constant, read_as
from fidara_core.ir.functions.logic import IS_NULL, NOT_NULL, any_of, one_of
from fidara_core.ir.lookup import choices, spelt
from fidara_core.ir.outline import AppliedDefault
from fidara_core.ir.relations import Scan

ORDERINGS = {"lt": operator.lt, "lte": operator.le, "gt": operator.gt, "gte": operator.ge}
SEARCHES = ("contains", "starts_with", "ends_with", "like", "like_exact", "named")


def read_lifts(catalogue: Catalogue, lifts: Sequence[str]) -> set[tuple[str, str]]:
    """The (table, column) pairs that a step's `lift` names."""
    if not lifts:
        return set()
    liftable = {
        f"{table.name}.{column}": (table.name, column)
        for table in catalogue.tables.values()
        for default in table.defaults
        if not default.required
        for column in (default.rule.column, *default.same_fact_as)
    }
    for lift in lifts:
        if spelt(liftable, lift) is None:
            raise PlanError(
                f"{lift!r} is not a default that can be lifted. These can: {choices(liftable, lift)}."
            )
    return {liftable[spelt(liftable, lift) or lift] for lift in lifts}


def default_predicates(source: TableUse, *, optional: bool) -> list[Expr]:
    """The defaults that a table's rows must pass: its own, and those of each parent that it is part of."""
    predicates = []
    for member in source.lineage():
        if member.table.broken_default == "required" or (optional and member.table.broken_default):
            _refuse_rows_of(member)
        selections = member.selections if member is source else member.rows.selections_on(member.table)
        for default in _declared(member):
            if (
                not (default.required or optional)
                or (predicate := _predicate(member, default, selections)) is None
            ):
                continue
            orphan = IS_NULL(BOOLEAN, member.grain.present)
            predicates.append(predicate if member is source else any_of([predicate, orphan]))
    return predicates


def _refuse_rows_of(source: TableUse) -> None:
    """Has the result refused when it is run, since the rows that a misspelt default should leave out would count."""
    assertions = source.rows.binder.assertions
    message = words.say("broken_default", rows=words.rows_words(source.table))
    if all(message != known for _, known in assertions):
        assertions.append((partial(any_row, Scan(source.table.name)), message))


def lifts_any(selections: Sequence[Selection]) -> bool:
    return any(
        not default.required and _lifted_by(default, selection)
        for selection in selections
        for default in _declared(selection.source)
    )


def _declared(source: TableUse) -> tuple[Default, ...]:
    access = source.rows.binder.access.get(source.table.name)
    return source.table.defaults + (access.unnamed_defaults if access else ())


def _predicate(source: TableUse, default: Default, selections: Sequence[Selection]) -> Expr | None:
    """A default as a predicate, or None if the plan's `lift` names it."""
    binder, table, rule = source.rows.binder, source.table, default.rule
    field = _field(source, rule)
    predicate = apply(FUNCTIONS[rule.op], [field, *map(constant, rule.values)], binder.context)
    named = default in table.defaults
    if not default.required:
        if any(source.rows.lifts_default(table.name, column) for column in _same_fact(source, default)):
            if named:
                binder.notes[words.lifted_words(table, default)] = None
            return None
        if lifting := [selection for selection in selections if _lifted_by(default, selection)]:
            # The default still holds for all other rows, since the condition may be just one side of an "or".
            return any_of([predicate, *(_asked_for(source, selection) for selection in lifting)])
    if named:
        lift = None if default.required else f"{table.name}.{rule.column}"
        binder.defaults[AppliedDefault(note=words.default_words(table, default), lift=lift)] = None
    return predicate


def _asked_for(source: TableUse, selection: Selection) -> Expr:
    """A predicate that every selected row passes. It allows any date, since an earlier period may be read too."""
    field, context = source.field(selection.column), source.rows.context
    if selection.op == "is_null":
        return IS_NULL(BOOLEAN, null_if_blank(context, field))
    if selection.op == "in" and not field.type.temporal:
        return one_of(context, field, *(Const(value, field.type) for value in selection.values))
    if selection.op in SEARCHES:
        return apply(FUNCTIONS[selection.op], [field, *(Const(v, TEXT) for v in selection.values)], context)
    return NOT_NULL(BOOLEAN, field)


def _field(source: TableUse, rule: Rule) -> Field:
    unlisted = Type(rule.type) if rule.type else constant(rule.values[0] if rule.values else "").type
    return source.field(rule.column, unlisted)


def _same_fact(source: TableUse, default: Default) -> set[str]:
    """The columns that record the same fact as this default's, such as a status and a cancellation date."""
    column = default.rule.column
    others = [other.rule.column for other in _declared(source) if column in other.same_fact_as]
    return {column, *default.same_fact_as, *others}


def _lifted_by(default: Default, selection: Selection) -> bool:
    source = selection.source
    if selection.column not in _same_fact(source, default):
        return False
    rules = [other.rule for other in _declared(source) if other.rule.column == selection.column]
    if selection.column == default.rule.column:
        rules = [default.rule]
    return not rules or any(_picks_excluded(selection, rule, source.rows.context) for rule in rules)


def _picks_excluded(selection: Selection, rule: Rule, context: Context) -> bool:
    kind = _field(selection.source, rule).type.kind
    allowed = [read_as(constant(value), kind, context).value for value in rule.values]
    op, values = selection.op, selection.values
    if op in ("in", "is_null"):
        return any(not _passes(rule.op, allowed, value) for value in values or [None])
    if rule.op == "is_null":
        return True
    if op in SEARCHES:
        sought = [str(value).strip("%").casefold() for value in values]
        found = [any(text in str(value).casefold() for value in allowed) for text in sought]
        return any(found) if rule.op in ("neq", "not_in") else rule.op in ("eq", "in") and not all(found)
    if op not in ORDERINGS or rule.op in ("neq", "not_in", "not_null"):
        return False
    # A range lifts a default only where the two have no value in common.
    if rule.op in ("eq", "in"):
        return not any(_passes(op, values, value) for value in allowed)
    only_touches = op in ("lt", "gt") and values[0] == allowed[0]
    return op[0] != rule.op[0] and (only_touches or not _passes(rule.op, allowed, values[0]))


def _passes(op: str, operands: Sequence[Any], value: Any) -> bool:
    if op in ("is_null", "not_null"):
        return (value is None) == (op == "is_null")
    if op in ORDERINGS:
        # As text, a date and a datetime can be compared.
        left, right = (str(side) if hasattr(side, "year") else side for side in (value, operands[0]))
        return value is not None and bool(ORDERINGS[op](left, right))
    return (value in operands) == (op in ("eq", "in"))
