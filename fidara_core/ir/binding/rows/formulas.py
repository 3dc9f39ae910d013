"""Binds a computed column or a named filter, from the columns that the catalogue's formula names.

A formula reads its tables as the plan itself would, so scopes and business defaults apply to it.
"""

from dataclasses import replace

from fidara_core.catalogue.model import Formula, Rollup
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.dispatch import DerivingResolver
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.state import any_row
from fidara_core.ir.binding.model.values import Value, exprs_of, words_of
from fidara_core.ir.binding.model.violations import violations_of
from fidara_core.ir.binding.sources.earlier_steps import EarlierStep, Environment
from fidara_core.ir.binding.sources.tables import TableSource, same_key
from fidara_core.ir.expressions import INTEGER, Field, whole
from fidara_core.ir.functions import FUNCTIONS, Function, apply
from fidara_core.ir.functions.logic import all_of, compare
from fidara_core.ir.plan import Expression, Step
from fidara_core.ir.relations import Joined, Select


def bind_formula(env: Environment, source: TableSource, formula: Formula, *, own_unit: bool) -> Value:
    """The formula's value for each row of `source`. Its dates are the real ones, whatever period is being read.

    A column with its `own_unit` is plain arithmetic: its author converts, so no amount is swapped for its base.
    """
    resolver = FormulaResolver(env, source, formula, own_unit=own_unit)
    spans = {member: list(member.spans) for member in source.family() if isinstance(member, TableSource)}
    filters = dict(env.binder.filters)
    if formula.result:
        value = resolver.value(formula.result)
    else:
        tests = bind_conditions(resolver, formula.where)
        value = Value(
            all_of(exprs_of(tests)),
            words_of(tests),
            violations=violations_of(tests),
            selections=tuple(selection for test in tests for selection in test.selections),
        )
    # An answer explains the filters that its plan names, and not those that they are built on.
    env.binder.filters = filters
    # "Due before today" is part of a definition. Kept as a period, it would look like a question about the past.
    for member in source.family():
        if isinstance(member, TableSource):
            member.spans = spans.get(member, [])
    return value


class FormulaResolver(DerivingResolver):
    """The resolver for one formula, where a plain ref is a column of its table, of a parent or of a rollup."""

    def __init__(self, env: Environment, source: TableSource, formula: Formula, *, own_unit: bool) -> None:
        super().__init__(source.rows, formula.derive, None)
        self.shift, self.from_sql = None, True
        self._env, self._source, self._rollups = env, source, {each.alias: each for each in formula.rollups}
        self._own_unit, self._is_filter = own_unit, not formula.result
        self._joined: dict[str, EarlierStep] = {}

    def plain(self, ref: str) -> Value:
        value = self._column(ref)
        return value.in_unit(None) if self._own_unit else value

    def _column(self, ref: str) -> Value:
        catalogue, source = self.binder.catalogue, self._source
        for table, name in splits(ref):
            if table in self._rollups:
                if table not in self._joined:
                    self._joined[table] = self._join(self._rollups[table])
                value = replace(self._joined[table].columns[name], grains=frozenset({source.grain}))
                # A product's stock may be set against its own minimum, although each table has its own unit column.
                return value.in_unit(None) if self._is_filter and value.unit_column else value
            if table in catalogue.tables:
                holder = source.ancestor(parent_paths(catalogue, source.table.name, table)[0])
                if holder.find(name):
                    return holder.value(name).actual()
        raise PlanError(f"There is no {ref!r} here.")

    def _join(self, rollup: Rollup) -> EarlierStep:
        """Groups the child's rows by the record that they belong to, and looks each record's group up."""
        source, keys = self._source, rollup.path[-1].references
        group = [f"{source.table.name}.{key}" for key in keys]
        step = Step.model_validate(
            {
                "name": rollup.alias,
                "from": rollup.table,
                "derive": rollup.derive,
                "group": group,
                "measures": rollup.measures,
                "select": [*group, *(measure.name for measure in rollup.measures)],
                "lift": source.rows.step.lift,
            }
        )
        aggregates = self.binder.aggregates
        bound = self._env.bind(step, None, None)
        self.binder.aggregates = aggregates
        theirs = [value for name, value in bound.columns.items() if bound.refs[name] in group]
        if len(bound.columns) > len(step.select):
            self._assert_one_unit(bound, theirs, rollup)
        on = tuple(
            same_key(self.context, source.field(key), value.expr)
            for key, value in zip(keys, theirs, strict=True)
        )
        source.subtrees.append(lambda: Joined(bound.relation(), on, "lookup"))
        return bound

    def _assert_one_unit(self, bound: EarlierStep, keys: list[Value], rollup: Rollup) -> None:
        """The binder has added a unit to the group keys. A record with two units would be looked up twice."""
        units, context = Field(INTEGER), self.context
        fields = tuple(key.expr for key in keys if isinstance(key.expr, Field))

        def mixed() -> Select:
            counted = Select(
                bound.relation(), {units: apply(FUNCTIONS["count"], [fields[0]], context)}, group=fields
            )
            return any_row(counted, compare(context, units, whole(1), op="gt"))

        rows = words.rows_words(self.binder.catalogue.tables[rollup.table])
        message = words.say("units_in_children", rows=self._source.spoken, children=rows)
        self.binder.assertions.append((mixed, message))

    def keys(self) -> list[Value]:
        return []

    def across_periods(self, function: Function, expression: Expression) -> Value:
        raise PlanError(f"{function.name} takes a measure.")


def splits(ref: str) -> list[tuple[str, str]]:
    """Each way to read a ref as a table and a column, since either name may hold a dot."""
    return [(ref[:place], ref[place + 1 :]) for place, character in enumerate(ref) if character == "."]
