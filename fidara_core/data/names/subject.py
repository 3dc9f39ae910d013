"""What a typed name is looked up among: a table's records, or the plain values of one column."""

from collections.abc import Iterator
from dataclasses import dataclass

from fidara_core.api.result import Cell
from fidara_core.catalogue.inference import person_name_columns
from fidara_core.catalogue.model import Catalogue, Default, Table
from fidara_core.ir.binding.model.namesakes import identifying_columns
from fidara_core.ir.binding.model.state import NamedUse
from fidara_core.ir.lookup import record_key
from fidara_core.ir.plan import Step
from fidara_core.text import one, singular


@dataclass(frozen=True)
class Record:
    """A stored name, in its `parts`, with its record's key. A plain value has no key, and some tables have none."""

    parts: tuple[Cell, ...]
    key: tuple[Cell, ...] = ()

    @property
    def name(self) -> str:
        return " ".join(str(part) for part in self.parts if part not in (None, ""))


@dataclass(frozen=True)
class Subject:
    """The table and columns in which a typed name is looked up.

    `lift` names all its optional defaults, so that the lookup sees every record. `excluding` are those that still
    apply to the plan itself.
    """

    table: Table
    label: str
    columns: tuple[str, ...]
    key: tuple[str, ...] = ()
    names_records: bool = False
    lift: tuple[str, ...] = ()
    excluding: tuple[tuple[str, Default], ...] = ()

    @property
    def identity(self) -> tuple[object, ...]:
        return self.table.name, self.columns, self.key

    def called(self, locale: str) -> str:
        """Its label, of which only English makes a singular."""
        return one(self.table.label, locale) if self.label == singular(self.table.label) else self.label

    def ref(self, column: str) -> str:
        return f"{self.table.name}.{column}"


@dataclass(frozen=True)
class Target:
    """How a step refers to the subject's name columns and to its key. Either may be out of reach."""

    subject: Subject
    name_refs: tuple[str, ...]
    key_refs: tuple[str, ...] = ()


def find_target(use: NamedUse, step: Step, catalogue: Catalogue) -> Target:
    table, column, ref = use.table, use.column, use.condition.ref
    for link in table.foreign_keys:
        parent = catalogue.tables[link.table]
        # People name the customer, even where the plan tests the order's customer_id.
        if link.columns == (column.name,) and parent.name_columns not in ((), link.references):
            names = _whole_name(parent, parent.name_columns[0])
            return Target(records_of(parent, names, link.references, step, catalogue), (), (ref,))
    names = _whole_name(table, column.name)
    if not names:
        return Target(Subject(table, column.label, (column.name,), lift=_lifts(table, catalogue)), (ref,))
    is_own = names != table.name_columns or identifying_columns(catalogue, table)
    key = record_key(catalogue, table) if is_own else ()
    if use.alias is None:
        return Target(records_of(table, names, key, step, catalogue), (ref,) if len(names) == 1 else ())
    return Target(
        records_of(table, names, key, step, catalogue),
        tuple(ref if name == column.name else f"{use.alias}.{name}" for name in names),
        tuple(f"{use.alias}.{name}" for name in key),
    )


def subject_of(table: Table, column: str, catalogue: Catalogue) -> Subject:
    """The records that a column names, or else its plain values."""
    if not (names := _whole_name(table, column)):
        return Subject(table, table.columns[column].label, (column,), lift=_lifts(table, catalogue))
    key = record_key(catalogue, table)
    return Subject(table, singular(table.label), names, key, True, _lifts(table, catalogue))


def _whole_name(table: Table, column: str) -> tuple[str, ...]:
    """The columns of the record's name that this one belongs to, if it does."""
    return next(
        (names for names in (person_name_columns(table.columns), table.name_columns) if column in names), ()
    )


def records_of(
    table: Table, names: tuple[str, ...], key: tuple[str, ...], step: Step, catalogue: Catalogue
) -> Subject:
    # A step that lifts a default, or tests its column, chooses its records itself, so that default excludes none.
    spoken = {ref.rpartition(".")[2] for ref in (*step.lift, *(test.ref for test in step.where))}
    excluding = tuple(
        (lift, default)
        for lift, default in _optional_defaults(table, catalogue)
        if spoken.isdisjoint((default.rule.column, *default.same_fact_as))
    )
    return Subject(table, singular(table.label), names, key, True, _lifts(table, catalogue), excluding)


def _lifts(table: Table, catalogue: Catalogue) -> tuple[str, ...]:
    return tuple(dict.fromkeys(lift for lift, _ in _optional_defaults(table, catalogue)))


def _optional_defaults(table: Table, catalogue: Catalogue) -> Iterator[tuple[str, Default]]:
    """The table's own and those that it inherits, each with the name that lifts it."""
    yield from ((f"{table.name}.{each.rule.column}", each) for each in table.defaults if not each.required)
    if table.part_of:
        yield from _optional_defaults(catalogue.tables[table.part_of.table], catalogue)
