"""Reads the records that a write changes, refers to or may duplicate, always through the scoped path."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Self

from fidara_core.api.data import Data
from fidara_core.api.proposal import Form, Value, Values
from fidara_core.api.wire import to_wire
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Catalogue, Default, Table
from fidara_core.errors import PlanError, TooManyRows
from fidara_core.ir.plan import Arg, Condition, Order, Plan, Step
from fidara_core.session.session import Session
from fidara_core.store.held_row import HeldRow
from fidara_core.writes.forms import as_key, comparable, link_of

KEYS_PER_READ = 250


@dataclass(frozen=True)
class Records:
    """A reader of one user's records. It ignores optional business defaults, so it finds archived records too."""

    data: Data
    access: Access
    keys_per_read: int

    @classmethod
    async def of(cls, session: Session, *, reading_back: bool = False) -> Self:
        """A read-back leaves off the required defaults too: a write may move its record outside them."""
        access = await session.access()
        tables = {
            name: replace(table, unnamed_defaults=_kept(table.unnamed_defaults, reading_back))
            for name, table in access.tables.items()
        }
        access = replace(access, catalogue=_without_defaults(access.catalogue, reading_back), tables=tables)
        # A result that is exactly as long as the app's cap counts as cut.
        cap = min(session.services.settings.row_cap, (access.max_rows or KEYS_PER_READ + 1) - 1)
        return cls(session.data_through(access), access, max(1, min(KEYS_PER_READ, cap)))

    def table(self, name: str) -> Table:
        return self.data.catalogue.tables[name]

    def sees_all(self, table: str) -> bool:
        scope = self.access.tables[table]
        return not (scope.rules or scope.row_filter or scope.via)

    async def holding(
        self, table: str, column: str, values: Iterable[Value], columns: Iterable[str]
    ) -> dict[str, list[Values]]:
        """The records whose `column` holds one of the values, by that value as text."""
        kind, wanted = self.table(table).columns[column].type, list(dict.fromkeys([column, *columns]))
        keys = list(dict.fromkeys(key for value in values if (key := as_key(kind, value)) is not None))
        found = defaultdict(list)
        for start in range(0, len(keys), self.keys_per_read):
            for record in await self._read(table, {column: keys[start : start + self.keys_per_read]}, wanted):
                found[str(as_key(kind, record[column]))].append(record)
        return dict(found)

    async def by_key(
        self, table: str, key: str, values: Iterable[Value], columns: Iterable[str] = ()
    ) -> dict[str, Values]:
        """The records with these keys, each with its name columns. A key that several records share is left out."""
        found = await self.holding(table, key, values, [*self.table(table).name_columns, *columns])
        return {text: records[0] for text, records in found.items() if len(records) == 1}

    async def targets(self, form: Form, keys: Iterable[Value]) -> dict[str, Values]:
        """The records with these keys, each with all of the action's fields."""
        if form.target_key is None:
            return {}
        return await self.by_key(form.table, form.target_key, keys, [field.name for field in form.fields])

    async def referred(self, form: Form, rows: Iterable[Values]) -> dict[str, dict[str, str]]:
        """The names of the records that these values refer to, by field and key, where the user can see them."""
        keys: dict[str, list[Value]] = {field.name: [] for field in form.fields if field.kind == "reference"}
        for values in rows:
            for name in keys.keys() & values.keys():
                keys[name].append(values[name])
        names = {}
        for name, wanted in keys.items():
            if link := link_of(self.table(form.table), name):
                found = await self.by_key(link.table, link.references[0], wanted)
                names[name] = {key: self.name(link.table, record) or key for key, record in found.items()}
        return names

    def name(self, table: str, record: Mapping[str, Value]) -> str:
        parts = (record.get(column) for column in self.table(table).name_columns)
        return " ".join(str(part) for part in parts if part not in (None, ""))

    async def twins(
        self, form: Form, rows: Sequence[HeldRow], only: Sequence[str] = ()
    ) -> dict[int, list[str]]:
        """By row number, the keys of the records that hold all of a row's values, or `only` some of them.

        Such a record is a "twin" of the row. A row is left out if the search fails, as when it finds too many.
        """
        groups = defaultdict(list)
        for row in rows if form.target_key else ():
            groups[tuple(name for name in row.set if not only or name in only)].append(row)
        found: dict[int, list[str]] = {}
        for names, group in groups.items():
            for start in range(0, len(group) if names else 0, self.keys_per_read):
                found |= await self._twins(form, names, group[start : start + self.keys_per_read])
        return found

    async def _twins(self, form: Form, names: Sequence[str], rows: Sequence[HeldRow]) -> dict[int, list[str]]:
        columns, key = self.table(form.table).columns, str(form.target_key)

        def likeness(values: Values) -> tuple[object, ...]:
            return tuple(comparable(columns[name].type, values[name]) for name in names)

        # Engines store times and booleans in several ways, so those are compared in Python, not in the query.
        exact = [name for name in names if columns[name].type in ("string", "integer", "decimal", "date")]
        where = {name: list(dict.fromkeys(row.set[name] for row in rows)) for name in exact}
        try:
            near = await self._read(form.table, where, list(dict.fromkeys([key, *names])))
        except (TooManyRows, PlanError):
            return {}
        keys = defaultdict(list)
        for record in near:
            keys[likeness(record)].append(str(record[key]))
        return {row.number: keys.get(likeness(row.set), []) for row in rows}

    async def _read(
        self, table: str, where: Mapping[str, Sequence[Value]], columns: list[str]
    ) -> list[Values]:
        conditions = [
            Condition(ref=f"{table}.{name}", op="in", args=[Arg(value=v, from_rows=True) for v in values])
            for name, values in where.items()
        ]
        found, complete = await self.page(table, columns, conditions)
        if not complete:
            raise TooManyRows(len(found))
        return found

    async def page(
        self, table: str, columns: Sequence[str], where: Sequence[Condition] = (), offset: int = 0
    ) -> tuple[list[Values], bool]:
        """As many records as one result holds, in the order of the first column, and whether they are all."""
        step = Step(
            name="records",
            from_=table,
            where=list(where),
            select=[f"{table}.{name}" for name in columns],
            order=[] if where else [Order(ref=f"{table}.{columns[0]}")],
            offset=offset,
            balances_now=True,
        )
        result = await self.data.run(Plan(steps=[step]))
        # The result may have more columns, such as the currency of an amount.
        sources = [column.source for column in result.columns]
        places = {name: sources.index(f"{table}.{name}") for name in columns}
        found = [{name: to_wire(row[place]) for name, place in places.items()} for row in result.rows]
        return found, result.complete


def _kept(defaults: tuple[Default, ...], reading_back: bool) -> tuple[Default, ...]:
    return tuple(default for default in defaults if default.required and not reading_back)


@lru_cache(maxsize=32)
def _without_defaults(catalogue: Catalogue, reading_back: bool) -> Catalogue:
    tables = {
        name: replace(table, defaults=_kept(table.defaults, reading_back))
        for name, table in catalogue.tables.items()
    }
    return replace(catalogue, tables=tables)
