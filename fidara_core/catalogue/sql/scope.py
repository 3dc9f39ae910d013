"""The names that an expression can see, and the reader that it is bound by."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from sqlglot import exp

from fidara_core.catalogue.model import Catalogue, Table
from fidara_core.catalogue.overlay_faults import nearest
from fidara_core.catalogue.sql.dialect import Dialect
from fidara_core.catalogue.sql.parse import allow_only
from fidara_core.catalogue.sql.terms import Term, Truth, column
from fidara_core.errors import PlanError, UnknownName


class Output(NamedTuple):
    """A term under the name that SQL knows it by."""

    name: str
    term: Term


@dataclass(frozen=True)
class Scope:
    """The columns in sight: `tables` by each one's name in lower case, and `columns` that need no such name."""

    tables: Mapping[str, list[Output]] = field(default_factory=dict)
    columns: list[Output] = field(default_factory=list)

    def find(self, table: str, name: str) -> Term | None:
        return named(self.tables.get(table.casefold(), []) if table else self.columns, name)

    def missing(self, table: str, name: str) -> PlanError:
        outputs = self.tables.get(table.casefold(), []) if table else self.columns
        written = f"{table}.{name}" if table else name
        return UnknownName(
            f"There is no column `{written}`.{nearest(name, (o.name for o in outputs))}", table, name
        )


class Reader(Protocol):
    """What the code for each kind of node calls to bind that node's parts. `ExpressionReader` implements it."""

    @property
    def dialect(self) -> Dialect: ...
    def value(self, node: exp.Expr) -> Term: ...
    def truth(self, node: exp.Expr) -> Truth: ...
    def for_some_row(self, left: list[Term], op: str, query: exp.Expr) -> Truth: ...


def table_named(catalogue: Catalogue, dialect: Dialect, name: str, schema: str = "") -> Table:
    """The catalogue's table that a parsed name means.

    A table for which the app names no schema is in the default one, so `archive.customers` is another table.
    """
    alike = [
        table
        for table in catalogue.tables.values()
        if table.name.casefold() == name.casefold()
        and schema.casefold() in ("", (table.schema or dialect.default_schema).casefold())
    ]
    if not alike:
        written = f"{schema}.{name}" if schema else name
        raise UnknownName(f"There is no table `{written}`.{nearest(name, catalogue.tables)}", name)
    return next((table for table in alike if table.name == name), alike[0])


def table_of(catalogue: Catalogue, dialect: Dialect, node: exp.Column) -> Table:
    """The table that a column such as `sales.orders.total` names."""
    allow_only(node, "this", "table", "db")
    return table_named(catalogue, dialect, node.table, node.db)


def named(outputs: list[Output], name: str) -> Term | None:
    """The column spelt exactly so, or else in another case."""
    alike = [output for output in outputs if output.name.casefold() == name.casefold()]
    terms = {output.term for output in alike if output.name == name} or {output.term for output in alike}
    if len(terms) > 1:
        raise PlanError(f"The column `{name}` is ambiguous: put its table's name before it.")
    return next(iter(terms), None)


def table_columns(table: Table, alias: str, optional: bool = False) -> list[Output]:
    """A table's columns as terms.

    In an `optional` table, which an outer join may find no row of, even the key can be null.
    """
    return [
        Output(c.name, column(alias, c.name, c.type, optional or c.name not in table.primary_key))
        for c in table.columns.values()
    ]
