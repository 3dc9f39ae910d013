"""What a step shows: which columns, under which names, and how it reads aloud."""

from collections import Counter
from dataclasses import replace
from typing import TYPE_CHECKING

from fidara_core.errors import PlanError
from fidara_core.ir.binding import words
from fidara_core.ir.binding.sources import TableSource
from fidara_core.ir.binding.values import Value
from fidara_core.ir.functions import FUNCTIONS
from fidara_core.ir.plan import Condition, Expression, Step

if TYPE_CHECKING:
    from fidara_core.ir.binding.steps import BoundStep

COMBINING = {
    "union": "together with",
    "union_all": "followed by",
    "intersect": "that are also in",
    "except": "but for those in",
}


def _uses(expression: Expression) -> list[str]:
    return [arg.ref for arg in expression.args if arg.ref and arg.ref != expression.name]


def _kind(expression: Expression) -> str:
    return FUNCTIONS[expression.fn].kind if expression.fn in FUNCTIONS else "scalar"


def after_grouping(step: Step) -> set[str]:
    """The names that have a value only once the rows are grouped."""
    late = {measure.name for measure in step.measures}
    late |= {expression.name for expression in step.derive if _kind(expression) in ("window", "period")}
    # A name that a measure takes as its own argument is the column that it shadows.
    fed = {arg.ref for measure in step.measures for arg in measure.args} | set(step.group)
    while more := {e.name for e in step.derive if e.name not in fed and late.intersection(_uses(e))} - late:
        late |= more
    return late


def split_conditions(step: Step) -> tuple[list[Condition], list[Condition]]:
    """Those on rows, and those on groups."""
    late = after_grouping(step)
    is_late = [not late.isdisjoint([c.ref, *(arg.ref or "" for arg in c.args)]) for c in step.where]
    late_labels = {
        condition.any for condition, flag in zip(step.where, is_late, strict=True) if flag and condition.any
    }
    sides: tuple[list[Condition], list[Condition]] = [], []
    for condition, flag in zip(step.where, is_late, strict=True):
        sides[flag or condition.any in late_labels].append(condition)
    return sides


def _unselected(bound: "BoundStep") -> list[str]:
    step = bound.step
    feeding = {ref for expression in step.derive for ref in _uses(expression)}
    feeding |= {arg.ref for condition in step.where for arg in condition.args if arg.ref}
    shown = [e.name for e in step.derive if e.name not in feeding and _kind(e) != "test"]
    if bound.grouping:
        late = after_grouping(step)
        compared = {ref for e in step.derive if _kind(e) in ("window", "period") for ref in _uses(e)}
        derived = [e.name for e in step.derive if e.name in late and (e.name in shown or e.name in compared)]
        return [*step.group, *(measure.name for measure in step.measures), *derived]
    source = bound.rows.first
    return [*(f"{source.alias}.{name}" for name in source.names() if name not in shown), *shown]


def chosen(bound: "BoundStep") -> dict[str, tuple[str, Value]]:
    """Each column's name, with its ref and its value."""
    step, last = bound.step, bound.last
    picked = [(ref, bound.scope.value(ref)) for ref in step.select or dict.fromkeys(_unselected(bound))]
    if not picked:
        raise PlanError("The step gives no column.")
    if last and not (step.select or bound.grouping or bound.merged or bound.context.verbatim):
        picked = [column for ref, value in picked for column in _with_name(bound, ref, value)]

    def also(value: Value, after: int) -> None:
        if value.origin and all(value.expr is not other.expr for _, other in picked):
            picked.insert(after, (f"{value.origin.source.alias}.{value.origin.column.name}", value))

    for number, start in bound.grouping.starts.items() if bound.grouping and not bound.merged else ():
        place = next((n for n, (_, value) in enumerate(picked) if value.expr is number.field), None)
        if place is not None and not start.implied and (last or not step.select):
            picked.insert(place + 1, (f"{number.ref}_starting", start.value))
    for key in bound.grouping.keys if bound.grouping and not bound.merged else ():
        if key.value.role == "key" and (last or not step.select):
            also(key.value, len(picked))
    # An amount means nothing without its unit, nor do rows that only their unit keeps apart.
    units = [
        value.unit.per_row
        for _, value in picked
        if value.unit and value.unit.per_row and ((last and not step.combine) or not value.base)
    ]
    for unit in (*units, *(bound.grouping.units if bound.grouping and last and not bound.merged else ())):
        first_figure = next(
            (n for n, (_, other) in enumerate(picked) if other.role == "measure"), len(picked)
        )
        also(unit, first_figure if bound.grouping else len(picked))
    return dict(zip(_names(step, picked), picked, strict=True))


def _with_name(bound: "BoundStep", ref: str, value: Value) -> list[tuple[str, Value]]:
    """In a list of records, a parent is shown by its name, and its id steps back."""
    source, origin = bound.rows.first, value.origin
    if not (isinstance(source, TableSource) and origin and origin.source is source):
        return [(ref, value)]
    own, tables = origin.column, bound.place.binder.catalogue.tables
    key = next((key for key in source.table.foreign_keys if key.columns == (own.name,)), None)
    names = tables[key.table].name_columns if key else ()
    if not (key and names) or key.references == names:
        return [(ref, value)]
    parent, role = source.ancestor([key]), words.role(own)
    shown = []
    for name in names:
        label = role if len(names) == 1 else f"{role} {words.lowered(parent.table.columns[name].label)}"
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


def reading(bound: "BoundStep") -> str:
    step, source = bound.step, bound.rows.first
    table = source.grain.table
    subject = words.rows_words(table) if table else f"“{words.name_words(source.alias)}”"
    if bound.grouping:
        figures = [
            value.words for value in bound.shown.values() if value.role not in ("time", "dimension", "key")
        ]
        figures = figures or [bound.scope.value(measure.name).words for measure in step.measures]
        keys = bound.grouping.key_words()
        spoken = (
            f"{words.listed(figures)}{f' by {keys}' if keys else ''}"
            if figures
            else f"each {keys} of {subject}"
        )
        spoken += "" if table else f" from {subject}"
    else:
        derived = [value.words for name, value in bound.shown.items() if name in bound.scope.derives]
        spoken = f"{subject} with {words.listed(derived)}" if derived else subject
        if step.select:
            shown = words.listed([value.words for value in bound.shown.values()])
            spoken = f"{'each different ' * step.distinct}{shown} of {subject}"
    tests = [test.words for test in (*bound.rows.tests, *bound.tests) if test.words]
    clauses = [spoken, *([f"where {' and '.join(dict.fromkeys(tests))}"] if tests else [])]
    clauses += [f"{COMBINING[combine.op]} “{words.name_words(combine.step)}”" for combine in step.combine]
    if step.fill:
        clauses.append("with empty periods filled in")
    first = "" if step.limit is None else f"the {'next' if step.offset else 'first'} {step.limit}"
    clauses.append(f"{first or 'sorted'} by {bound.ordering.words}" if bound.ordering.words else first)
    clauses.append(f"after skipping {step.offset}" if step.offset else "")
    return ", ".join(filter(None, clauses))
