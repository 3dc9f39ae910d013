"""Chooses the columns that a step shows, and their names."""

from collections import Counter
from dataclasses import replace

from fidara_core.errors import PlanError
from fidara_core.ir.binding.derive.resolver import Resolver
from fidara_core.ir.binding.groups.grouping import Grouping
from fidara_core.ir.binding.groups.having import after_grouping, function_kind, refs_used
from fidara_core.ir.binding.model import words
from fidara_core.ir.binding.model.values import Value
from fidara_core.ir.binding.rows.rows import Rows
from fidara_core.ir.binding.sources.tables import TableSource
from fidara_core.ir.plan import Step


def _unselected(rows: Rows, *, grouped: bool) -> list[str]:
    """The columns of a step that has no `select`."""
    step = rows.step
    feeding = {ref for expression in step.derive for ref in refs_used(expression)}
    feeding |= {arg.ref for condition in step.where for arg in condition.args if arg.ref}
    shown = [e.name for e in step.derive if e.name not in feeding and function_kind(e) != "test"]
    if grouped:
        late = after_grouping(step)
        compared = {
            ref for e in step.derive if function_kind(e) in ("window", "period") for ref in refs_used(e)
        }
        derived = [e.name for e in step.derive if e.name in late and (e.name in shown or e.name in compared)]
        return [*step.group, *(measure.name for measure in step.measures), *derived]
    source = rows.first
    return [*(f"{source.alias}.{name}" for name in source.names() if name not in shown), *shown]


def choose_columns(
    resolver: Resolver, rows: Rows, grouping: Grouping | None, *, last: bool, merged: bool
) -> dict[str, tuple[str, Value]]:
    """Each column's name, with its ref and its value."""
    step = rows.step
    # Adding a column to a step with `distinct` or `combine` would change which of its rows are equal.
    groups = None if merged else grouping
    picked = [
        (ref, resolver.value(ref))
        for ref in step.select or dict.fromkeys(_unselected(rows, grouped=bool(grouping)))
    ]
    if not picked:
        raise PlanError("The step gives no column.")
    if last and not (step.select or grouping or step.combine):
        picked = [each for each in picked if not (each[1].origin and each[1].origin.column.hidden)] or picked
    if last and not (step.select or grouping or merged or rows.context.verbatim):
        picked = [column for ref, value in picked for column in _with_name(rows, ref, value)]

    def also(value: Value, after: int) -> None:
        if value.origin and all(value.expr is not other.expr for _, other in picked):
            picked.insert(after, (f"{value.origin.source.alias}.{value.origin.column.name}", value))

    for number, start in groups.starts.items() if groups else ():
        place = next((n for n, (_, value) in enumerate(picked) if value.expr is number.field), None)
        if place is not None and not start.implied and (last or not step.select):
            picked.insert(place + 1, (f"{number.ref}_starting", start.value))
    for key in groups.keys if groups else ():
        if key.value.role == "key" and (last or not step.select):
            also(key.value, len(picked))
    # Show the unit column beside any amount whose unit varies, and wherever it was added as a group key.
    units = [
        value.unit_column
        for _, value in picked
        if value.unit_column and ((last and not step.combine) or not value.amount.base)
    ]
    for unit in (*units, *(groups.units if groups and last else ())):
        first_figure = next(
            (n for n, (_, other) in enumerate(picked) if other.role == "measure"), len(picked)
        )
        also(unit, first_figure if grouping else len(picked))
    return dict(zip(_names(step, picked), picked, strict=True))


def _with_name(rows: Rows, ref: str, value: Value) -> list[tuple[str, Value]]:
    """In a list of records, shows a parent's name before the key that refers to it, and marks that as a key."""
    source, origin = rows.first, value.origin
    if not (isinstance(source, TableSource) and origin and origin.source is source):
        return [(ref, value)]
    own, tables = origin.column, rows.binder.catalogue.tables
    key = next((key for key in source.table.foreign_keys if key.columns == (own.name,)), None)
    names = tables[key.table].name_columns if key else ()
    if not (key and names) or key.references == names:
        return [(ref, value)]
    parent, role = source.ancestor([key]), words.role(own)
    shown = []
    for name in names:
        label = (
            role
            if len(names) == 1
            else words.column_label(parent.table, parent.table.columns[name], alone=False, owner=role)
        )
        shown.append((f"{key.table}.{name}", replace(parent.value(name), label=label)))
    return [*shown, (ref, replace(value, role="key"))]


def _names(step: Step, picked: list[tuple[str, Value]]) -> list[str]:
    own = set(step.own_names)
    # A list keeps its own table's names, whatever is shown beside them.
    first = () if step.group else (f"{step.as_ or step.from_}.",)

    def short(ref: str, value: Value) -> str:
        column = value.origin.column.name if value.origin else ""
        if ref in own:
            return ref
        return (
            column if column and ref.casefold().endswith(f".{column}".casefold()) else ref.rpartition(".")[2]
        )

    repeats = Counter(short(ref, value) for ref, value in picked)
    names: list[str] = []
    for ref, value in picked:
        plain = repeats[short(ref, value)] == 1 or ref in own or (not step.select and ref.startswith(first))
        name = short(ref, value) if plain else ref.replace(".", "_")
        while name in names:
            name += "_"
        names.append(name)
    return names
