"""Which of a catalogue's columns a plan speaks of."""

from collections.abc import Iterable, Iterator

from fidara_core.catalogue import Catalogue, Column, Filter, Table
from fidara_core.ir import Condition, Plan, Step


def columns_of(ref: str, step: Step, catalogue: Catalogue) -> Iterator[tuple[Table, Column]]:
    """The columns that a ref may name. A value that the step works out itself gives none."""
    sources = {
        step.as_ or step.from_: step.from_,
        **{join.as_ or join.table: join.table for join in step.join},
    }
    owner, _, name = ref.rpartition(".")
    for source in [sources.get(owner, owner)] if owner else sources.values():
        table = catalogue.tables.get(source)
        if table and name in table.columns:
            yield table, table.columns[name]


def visible_columns(table: Table) -> list[Column]:
    """The columns that a prompt may show. A hidden key stays, since joins are made on it."""
    keys = {*table.primary_key, *(name for key in table.foreign_keys for name in key.columns)}
    return [column for column in table.columns.values() if not column.hidden or column.name in keys]


def filters_in(plan: Plan, tables: Iterable[Table]) -> list[Filter]:
    """The named filters of these tables that a plan uses."""
    used = column_names_in(plan)
    return [each for table in tables for each in table.filters.values() if each.name.casefold() in used]


def refs_in(plan: Plan) -> set[str]:
    refs = {arg.ref for arg in plan.args() if arg.ref} | {condition.ref for condition in plan.conditions()}
    for step in plan.steps:
        refs.update(step.group, step.select, step.lift, (order.ref for order in step.order))
    return refs


def column_names_in(plan: Plan) -> set[str]:
    return {last_part(ref) for ref in refs_in(plan)}


def conditions_on(plan: Plan, column: Column) -> list[Condition]:
    return [
        condition for condition in plan.conditions() if last_part(condition.ref) == column.name.casefold()
    ]


def last_part(ref: str) -> str:
    return ref.rpartition(".")[2].casefold()
