"""Makes a bound formula behave as a stored column of its table would."""

from dataclasses import replace

from fidara_core.catalogue.model import Column, Filter
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Amount, Buckets, Origin, Value
from fidara_core.ir.binding.rows.formulas import bind_formula
from fidara_core.ir.binding.sources.earlier_steps import Environment
from fidara_core.ir.binding.sources.snapshot_columns import snapshot_of
from fidara_core.ir.binding.sources.tables import TableSource, is_total
from fidara_core.ir.expressions import BOOLEAN, Expr, Field
from fidara_core.ir.functions.logic import NOT_NULL, all_of, only_if
from fidara_core.ir.outline import AppliedFilter


def filter_value(env: Environment, source: TableSource, named: Filter) -> Value:
    test = bind_formula(env, source, named.formula, own_unit=False)
    meaning = words.lowered(named.description).rstrip(".") or test.words
    source.applied_filters[named.name] = AppliedFilter(label=named.label, meaning=meaning)
    if source.labels_only:
        # An order with no customer is not a lapsed customer's, so it counts among the others.
        expr = all_of([test.expr, NOT_NULL(BOOLEAN, source.grain.present)])
    else:
        expr = _if_present(source, test.expr)
    spoken = words.lowered(named.label)
    if not source.is_first:
        spoken = words.say("filter_of", owner=words.lowered(words.row_words(source.table)), filter=spoken)
    return replace(test, expr=expr, words=spoken, label=named.label, grains=frozenset({source.grain}))


def computed_value(env: Environment, source: TableSource, column: Column) -> Value:
    assert column.formula
    inner = bind_formula(env, source, column.formula, own_unit=bool(column.unit or column.unit_column))
    expr = _if_present(source, inner.expr)
    if expr.type.temporal:
        expr = Field(expr.type, dates=frozenset({(source.table.name, column.name)}))
        source.computed_dates[expr] = inner.expr
    return Value(
        expr,
        inner.words,
        grains=frozenset({source.grain}),
        origin=Origin(source, column, source.value),
        amount=_amount(source, column, inner.amount, expr) if expr.type.numeric else inner.amount,
        kind=inner.kind if isinstance(inner.kind, Buckets) else None,
        snapshot=snapshot_of(source) if column.balance == "snapshot" else inner.snapshot,
        violations=inner.violations,
        # A CASE that merely mentions cancelled orders does not ask for them, and so lifts no default.
        selections=inner.selections if expr.type == BOOLEAN else (),
    )


def _amount(source: TableSource, column: Column, inner: Amount, expr: Expr) -> Amount:
    """The unit that the overlay states, or else that of the formula's parts."""
    if unit := source.unit_of(column):
        base = source.base_of(column, expr)
    else:
        base = inner.base and replace(inner.base, expr=_if_present(source, inner.base.expr))
    totals = frozenset({source.grain} if inner.totals_of or is_total(column.name) else ())
    return Amount(unit or inner.unit, base, rate=not column.additive, totals_of=totals)


def _if_present(source: TableSource, expr: Expr) -> Expr:
    """Null where an outer join finds no row, as a stored column is. COALESCE(x, 0) alone would give 0."""
    if source.is_first and all(join.kind != "full" for join in source.rows.step.join):
        return expr
    return only_if(NOT_NULL(BOOLEAN, source.grain.present), expr)
