"""Builds the tables that a user sees from the app's entries, the overlay's additions and the denials."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from fidara_core.catalogue.access import TableAccess
from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.document import (
    ColumnEntry,
    OptionEntry,
    TableEntry,
    UnitEntry,
    ValuesEntry,
)
from fidara_core.catalogue.inference import (
    column_label,
    infer_additive,
    infer_name_columns,
    infer_primary_date,
    plain_label,
)
from fidara_core.catalogue.keys import declared_keys, key_through, tables_in_circles
from fidara_core.catalogue.model import Column, Default, Domain, ForeignKey, Option, Table
from fidara_core.catalogue.overlay import ColumnOverlay, TableOverlay
from fidara_core.errors import BadCatalogue

_NOTHING_ADDED = TableOverlay()
_NO_MEANING = ColumnOverlay()


class TableBuilder:
    """A builder of one user's tables. The overlay's value wins over the app's, and their lists are joined."""

    def __init__(
        self, entries: Sequence[TableEntry], additions: Mapping[str, TableOverlay], denials: Denials
    ) -> None:
        _refuse_repeats((entry.name for entry in entries), "The catalogue lists the table")
        self._additions, self._denials = additions, denials
        self._readable = {
            entry.name: {c.name for c in entry.columns if not denials.covers(entry.name, c.name)}
            for entry in entries
        }
        self.keys = {entry.name: declared_keys(entry, self._readable) for entry in entries}
        owners = {entry.name: key for entry in entries if (key := self._owner(entry))}
        circling = tables_in_circles(owners)
        self._owners = {table: key for table, key in owners.items() if table not in circling}

    def build(self, entry: TableEntry) -> tuple[Table, TableAccess]:
        """The table, and those of its defaults and `part_of` that use denied columns and so cannot be shown."""
        name, denials = entry.name, self._denials
        _refuse_repeats((column.name for column in entry.columns), f"{name} lists the column")
        added = self._additions.get(name, _NOTHING_ADDED)
        columns = {
            column.name: self.column(name, column, added.columns.get(column.name, _NO_MEANING))
            for column in entry.columns
            if column.name in self._readable[name]
        }
        keys = tuple(key for key in self.keys[name] if self._key_is_readable(name, key))
        owner = self._owners.get(name)
        defaults = self._defaults(entry, added)
        shown = next((c for c in (added.display_column, entry.display_column) if c in columns), None)
        dated = next((c for c in (added.primary_date, entry.primary_date) if c in columns), None)
        links = [column for key in keys for column in key.columns]
        table = Table(
            name=name,
            label=denials.first_clean((added.label, entry.label), name) or plain_label(name),
            columns=columns,
            schema=entry.schema_,
            description=denials.scrub(added.description or entry.description, name),
            synonyms=denials.all_clean((*entry.synonyms, *added.synonyms), name),
            primary_key=tuple(entry.primary_key) if columns.keys() >= set(entry.primary_key) else (),
            foreign_keys=keys,
            name_columns=(shown,) if shown else infer_name_columns(name, columns, links),
            owner=next((c for c in (added.owner, entry.owner) if c in columns), None),
            primary_date=dated or self._inferred_date(entry, added, columns),
            part_of=owner if owner in keys else None,
            defaults=tuple(default for default in defaults if default.rule.column in columns),
        )
        unseen = TableAccess(
            unnamed_defaults=tuple(default for default in defaults if default.rule.column not in columns),
            unnamed_part_of=None if owner in keys else owner,
            denied_forms={
                c.name: Column(c.name, label="", **c.storage())
                for c in entry.columns
                if c.name not in columns and (c.stored or c.json_)
            },
        )
        return table, unseen

    def _inferred_date(
        self, entry: TableEntry, added: TableOverlay, columns: Mapping[str, Column]
    ) -> str | None:
        # With the declared date out of reach, another one would give this user different figures.
        return None if entry.primary_date or added.primary_date else infer_primary_date(entry.name, columns)

    def _owner(self, entry: TableEntry) -> ForeignKey | None:
        column = self._additions.get(entry.name, _NOTHING_ADDED).part_of or entry.part_of
        return key_through(self.keys[entry.name], column) if column else None

    def _key_is_readable(self, table: str, key: ForeignKey) -> bool:
        return self._readable[table] >= set(key.columns) and self._readable[key.table] >= set(key.references)

    def column(self, table: str, entry: ColumnEntry, added: ColumnOverlay) -> Column:
        denials = self._denials
        unit, base = added.unit or entry.unit, added.base or entry.base
        unit_column = unit.column if isinstance(unit, UnitEntry) else None
        unit_hidden = unit_column is not None and not self._can_read(table, unit_column)
        additive = entry.additive if added.additive is None else added.additive
        if additive is None:
            # Odoo's `discount` tells that it is a percentage only by its label, "Discount (%)".
            additive = unit != "%" and "%" not in entry.label + added.label and infer_additive(entry.name)
        return Column(
            name=entry.name,
            **entry.storage(),
            label=denials.first_clean((added.label, entry.label), table)
            or column_label(entry.name, entry.stored),
            note=denials.scrub(added.note or entry.note, table),
            synonyms=denials.all_clean((*entry.synonyms, *added.synonyms), table),
            values=_domain(entry.values) if entry.values else None,
            unit=unit if isinstance(unit, str) else None,
            unit_column=None if unit_hidden else unit_column,
            base=base if base in self._readable[table] else None,
            balance=added.balance or entry.balance,
            mixed_units=unit_hidden,
            additive=additive,
            hidden=added.hidden,
        )

    def _can_read(self, table: str, ref: str) -> bool:
        parent, _, column = ref.rpartition(".")
        return ref in self._readable[table] or column in self._readable.get(parent, ())

    def _defaults(self, entry: TableEntry, added: TableOverlay) -> list[Default]:
        name, readable = entry.name, self._readable[entry.name]
        types = {column.name: column.type for column in entry.columns}
        # The app vouches that the columns of its own defaults exist. An overlay cannot.
        known = [
            f for f in added.semantic_filters if f.column in types or self._denials.covers(name, f.column)
        ]
        defaults: dict[object, Default] = {}
        filters = (*entry.semantic_filters, *known)
        for given in filters:
            rule = given.rule(name, types.get(given.column))
            # Each column lists the other, since a denied column's name is dropped from the list.
            twins = [*given.twins, *(other.column for other in filters if given.column in other.twins)]
            earlier = defaults.get(rule, Default(rule))
            note = self._denials.scrub(given.note, name) or earlier.note
            defaults[rule] = Default(
                rule=rule,
                required=earlier.required or given.kind == "required",
                note=note if rule.column in readable else "",
                same_fact_as=tuple(
                    twin for twin in dict.fromkeys((*earlier.same_fact_as, *twins)) if twin in readable
                ),
            )
        return list(defaults.values())


def _domain(entry: ValuesEntry) -> Domain:
    options = tuple(
        Option(option.value, option.label or str(option.value))
        if isinstance(option, OptionEntry)
        else Option(option, str(option))
        for option in entry.options
    )
    return Domain(entry.kind, options, entry.max_length, entry.min, entry.max)


def _refuse_repeats(names: Iterable[str], subject: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise BadCatalogue(f"{subject} {name} more than once.")
