"""Binds a computed column or a named filter, from the columns that the catalogue's formula names.

A formula reads its tables as the plan itself would, so scopes and business defaults apply to it.
"""

from dataclasses import replace

from fidara_core.catalogue.model import Formula, Rollup
from fidara_core.catalogue.paths import parent_paths
from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.dispatch import DerivingResolver
from fidara_core.ir.binding.derive.predicates import bind_conditions
from fidara_core.ir.binding.model.values import Value, exprs_of, words_of
from fidara_core.ir.binding.model.violations import violations_of
from fidara_core.ir.binding.sources.earlier_steps import EarlierStep, Environment
from fidara_core.ir.binding.sources.tables import TableSource, same_key
from fidara_core.ir.functions import Function
from fidara_core.ir.functions.logic import all_of
from fidara_core.ir.plan import Expression, Step
from fidara_core.ir.relations import Joined


def bind_formula(env: Environment, source: TableSource, formula: Formula) -> Value:
    """The formula's value for each row of `source`. Its dates are the real ones, whatever period is being read."""
    resolver = FormulaResolver(env, source, formula)
    spans = {member: list(member.spans) for member in source.family() if isinstance(member, TableSource)}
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
    # "Due before today" is part of a definition. Kept as a period, it would look like a question about the past.
    for member in source.family():
        if isinstance(member, TableSource):
            member.spans = spans.get(member, [])
    return value


class FormulaResolver(DerivingResolver):
    """The resolver for one formula, where a plain ref is a column of its table, of a parent or of a rollup."""

    def __init__(self, env: Environment, source: TableSource, formula: Formula) -> None:
        super().__init__(source.rows, formula.derive, None)
        self.shift, self.from_sql = None, True
        self._env, self._source, self._rollups = env, source, {each.alias: each for each in formula.rollups}
        self._joined: dict[str, EarlierStep] = {}

    def plain(self, ref: str) -> Value:
        catalogue, source = self.binder.catalogue, self._source
        for table, name in splits(ref):
            if table in self._rollups:
                if table not in self._joined:
                    self._joined[table] = self._join(self._rollups[table])
                return replace(self._joined[table].columns[name], grains=frozenset({source.grain}))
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
        if len(bound.columns) > len(step.select):
            raise PlanError("It adds amounts in different units, and they have no base column.")
        theirs = list(bound.columns.values())[: len(keys)]
        on = tuple(
            same_key(self.context, source.field(key), value.expr)
            for key, value in zip(keys, theirs, strict=True)
        )
        source.subtrees.append(lambda: Joined(bound.relation(), on, "lookup"))
        return bound

    def keys(self) -> list[Value]:
        return []

    def across_periods(self, function: Function, expression: Expression) -> Value:
        raise PlanError(f"{function.name} takes a measure.")


def splits(ref: str) -> list[tuple[str, str]]:
    """Each way to read a ref as a table and a column, since either name may hold a dot."""
    return [(ref[:place], ref[place + 1 :]) for place, character in enumerate(ref) if character == "."]
