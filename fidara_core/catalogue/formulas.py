"""The overlay's computed columns and named filters that exist for one user."""

import re
from collections.abc import Mapping
from dataclasses import replace

from fidara_core.catalogue.denials import Denials
from fidara_core.catalogue.document import ColumnEntry
from fidara_core.catalogue.inference import plain_label
from fidara_core.catalogue.model import Catalogue, Column, Filter, Formula, Table
from fidara_core.catalogue.overlay import ComputedDefinition, FilterDefinition, TableOverlay
from fidara_core.catalogue.overlay_faults import FaultLog, nearest
from fidara_core.catalogue.storage import PLACES
from fidara_core.catalogue.tables import TableBuilder
from fidara_core.errors import PlanError, UnknownName
from fidara_core.text import NUMERIC

Definition = ComputedDefinition | FilterDefinition
# One column divided by 100 or 1000, and perhaps rounded.
_BY_CONSTANT = re.compile(r'(round *\( *)?[\w."]+ */ *(?P<by>1000?)(\.0*)?( *, *\d *\))?', re.IGNORECASE)


class FormulaBuilder:
    """A builder that adds computed columns and named filters to `tables`.

    Each is read against the columns that this user has, so one that uses a denied column cannot be built.
    """

    def __init__(
        self, tables: dict[str, Table], builder: TableBuilder, denials: Denials, log: FaultLog
    ) -> None:
        self._tables, self._builder, self._denials, self._log = tables, builder, denials, log
        self._waiting: dict[str, tuple[str, str, Definition]] = {}
        self._begun: dict[str, tuple[str, str, Definition]] = {}

    def add(self, additions: Mapping[str, TableOverlay]) -> None:
        for table, added in additions.items():
            for key, definitions in (("computed", added.computed), ("filters", added.filters)):
                for name, definition in definitions.items():
                    self._waiting[f"tables.{table}.{key}.{name}"] = table, name, definition
        while self._waiting:
            self._define(next(iter(self._waiting)))
        for name in additions.keys() & self._tables.keys():
            self._tables[name] = _with_computed_roles(self._tables[name], additions[name])

    def _define(self, place: str) -> None:
        """Adds one definition, after any others that it uses."""
        table, name, definition = self._begun[place] = self._waiting.pop(place)
        while True:
            try:
                self._tables[table] = self._extended(table, name, definition)
            except PlanError as error:
                if needed := _missed(error, table, self._waiting):
                    self._define(needed)
                    continue
                if _missed(error, table, self._begun):
                    self._log.add(place, "It is built on itself.")
                else:
                    self._log.failed(place, table, error)
            del self._begun[place]
            return

    def _extended(self, table_name: str, name: str, definition: Definition) -> Table:
        from fidara_core.catalogue.sql.formula import read_formula  # sqlglot is slow to load

        if table_name not in self._tables:
            raise UnknownName(f"There is no table `{table_name}`.", table_name)
        table, denials = self._tables[table_name], self._denials
        if name.casefold() in map(str.casefold, (*table.columns, *table.filters)):
            raise PlanError(f"{table_name} already has a column or filter called {name}.")
        if denials.covers(table_name, name):
            raise UnknownName("It is denied.", table_name, name)
        is_filter = isinstance(definition, FilterDefinition)
        formula, kind = read_formula(definition.sql, table, Catalogue(self._tables), as_test=is_filter)
        if isinstance(definition, ComputedDefinition):
            column = self._builder.column(table_name, ColumnEntry(name=name, type=kind), definition)
            parts = self._parts(formula)
            _refuse_second_scaling(definition.sql, parts)
            column = replace(
                column,
                formula=formula,
                reads_children=bool(formula.rollups) or any(map(self._reads_children, _refs(formula))),
                additive=column.additive and (definition.additive or not _is_rate(formula, parts)),
            )
            return replace(table, columns={**table.columns, name: column})
        named = Filter(
            name=name,
            label=denials.first_clean([definition.label], table_name) or plain_label(name),
            formula=formula,
            description=denials.scrub(definition.description, table_name),
            synonyms=denials.all_clean(definition.synonyms, table_name),
            date=definition.date and date_column(table, definition.date),
        )
        return replace(table, filters={**table.filters, name: named})

    def _parts(self, formula: Formula) -> dict[str, Column]:
        """The columns that a formula uses, by their refs."""
        found = ((ref, self._named(ref)) for ref in _refs(formula))
        return {ref: column for ref, column in found if isinstance(column, Column)}

    def _named(self, ref: str) -> Column | Filter | None:
        owner, _, name = ref.rpartition(".")
        table = self._tables.get(owner)
        return (table.columns.get(name) or table.filters.get(name)) if table else None

    def _reads_children(self, ref: str) -> bool:
        part = self._named(ref)
        formula = part and part.formula
        return bool(formula and (formula.rollups or any(map(self._reads_children, _refs(formula)))))


def _with_computed_roles(table: Table, added: TableOverlay) -> Table:
    """A computed column may name a record, date it or say whose it is."""
    computed = table.columns.keys() - set(table.own_columns)
    if added.display_column and added.display_column in computed:
        table = replace(table, name_columns=(added.display_column,))
    if added.primary_date in computed:
        table = replace(table, primary_date=added.primary_date)
    return replace(table, owner=added.owner) if added.owner in computed else table


def _refs(formula: Formula) -> list[str]:
    args = [arg for each in formula.derive for arg in each.args]
    args += [arg for each in formula.where for arg in each.args]
    return [formula.result, *(each.ref for each in formula.where), *(arg.ref for arg in args if arg.ref)]


def _refuse_second_scaling(sql: str, parts: Mapping[str, Column]) -> None:
    """An overlay may divide cents by 100. Once the app says that it stores cents, that would be done twice."""
    division = _BY_CONSTANT.fullmatch(sql.strip())
    for column in parts.values():
        if division and int(division["by"]) == 10 ** PLACES.get(column.stored or "", 0):
            raise PlanError(
                f"{column.name} is stored as {column.stored}, so it is already divided by {division['by']}."
            )


def _is_rate(formula: Formula, parts: Mapping[str, Column]) -> bool:
    """Whether it is made of prices and rates alone, or is one amount per another. Its sum then means nothing."""
    numbers = [column for column in parts.values() if column.type in NUMERIC]
    divisors = [each.args[1].ref for each in formula.derive if each.fn == "divide"]
    guarded = {each.name: each.args[0].ref for each in formula.derive if each.fn == "null_if"}
    by = [parts.get(guarded.get(ref) or ref) for ref in divisors if ref]
    return any(column and column.additive for column in by) or (
        bool(numbers) and not any(column.additive for column in numbers)
    )


def date_column(table: Table, name: str) -> str:
    """The name, once it is known to be that of one of the table's dates."""
    if name not in table.columns:
        raise UnknownName(f"There is no column `{name}`.{nearest(name, table.columns)}", table.name, name)
    if table.columns[name].type not in ("date", "datetime"):
        raise PlanError(f"Its date, {name}, is of type {table.columns[name].type}.")
    return name


def _missed(error: PlanError, own: str, among: Mapping[str, tuple[str, str, Definition]]) -> str | None:
    """The place of the definition whose name an error found missing, if it is one of these."""
    if not isinstance(error, UnknownName) or error.column is None:
        return None
    wanted = (error.table or own).casefold(), error.column.casefold()
    return next((p for p, (t, name, _) in among.items() if (t.casefold(), name.casefold()) == wanted), None)
