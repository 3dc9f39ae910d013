"""Looks for each table, column and value that an overlay names outside its SQL, so that a typo is noticed."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from fidara_core.catalogue.document import FilterEntry, UnitEntry
from fidara_core.catalogue.model import Table
from fidara_core.catalogue.overlay import TableOverlay
from fidara_core.catalogue.overlay_faults import FaultLog, nearest

_MAY_BE_COMPUTED = ("display_column", "primary_date", "owner")


def check_names(additions: Mapping[str, TableOverlay], tables: dict[str, Table], log: FaultLog) -> None:
    """Logs what is misspelt, and marks each table that loses a default by it."""
    for name, added in additions.items():
        if name not in tables:
            log.no_table(f"tables.{name}", name)
            continue
        table = tables[name]
        for key, ref in _columns_named(added):
            owner, _, column = ref.rpartition(".") if key.endswith(".unit") else ("", "", ref)
            holder = table if ref in table.columns or not owner else tables.get(owner)
            if holder is None:
                log.no_table(f"tables.{name}.{key}", owner)
            elif ref not in table.columns and column not in holder.columns:
                message = f"There is no column `{ref}`.{nearest(column, holder.columns)}"
                log.no_column(f"tables.{name}.{key}", holder.name, column, message)
            elif (table.columns.get(ref) or holder.columns[column]).formula and key not in _MAY_BE_COMPUTED:
                log.add(
                    f"tables.{name}.{key}",
                    f"`{ref}` is computed, and this takes one of the app's own columns.",
                )
        for number, default in enumerate(added.semantic_filters):
            if fault := _default_fault(table, default):
                log.add(f"tables.{name}.semantic_filters[{number}]", fault)
        # Without its `part_of`, a table would not inherit its parent's defaults.
        broken = ["required"] if log.is_mistake(f"tables.{name}.part_of") else []
        for number, default in enumerate(added.semantic_filters):
            broken += [default.kind] if log.is_mistake(f"tables.{name}.semantic_filters[{number}]") else []
        if broken:
            tables[name] = replace(table, broken_default="required" if "required" in broken else "optional")


def _columns_named(added: TableOverlay) -> Iterator[tuple[str, str]]:
    """Each key that names a column, with that name."""
    for key in ("display_column", "primary_date", "part_of", "owner"):
        if name := getattr(added, key):
            yield key, name
    for number, default in enumerate(added.semantic_filters):
        yield f"semantic_filters[{number}]", default.column
        yield from ((f"semantic_filters[{number}].same_fact_as", twin) for twin in default.twins)
    yield from ((f"columns.{name}", name) for name in added.columns)
    for key, columns in (("columns", added.columns), ("computed", added.computed)):
        for name, column in columns.items():
            if isinstance(column.unit, UnitEntry):
                yield f"{key}.{name}.unit", column.unit.column
            if column.base:
                yield f"{key}.{name}.base", column.base


def _default_fault(table: Table, default: FilterEntry) -> str | None:
    column = table.columns.get(default.column)
    listed = column.values.options if column and column.values and column.type == "string" else ()
    if not listed or default.op not in ("eq", "neq", "in", "not_in"):
        return None
    options = {str(option.value) for option in listed}
    given = [str(value) for value in (default.value if isinstance(default.value, list) else [default.value])]
    # One overlay serves installations with different lists of states, so a value that is like none may stay.
    for value in given:
        others = options.difference(given)
        if value not in options and (near := nearest(value, others, cutoff=0.75)):
            return f"`{default.column}` has no value '{value}'.{near}"
    if given and options.isdisjoint(given):
        return f"`{default.column}` has no value '{given[0]}'. Its values: {', '.join(sorted(options))}."
    return None
