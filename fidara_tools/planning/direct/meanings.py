"""Which table or column a name means, as seen from one table."""

from collections.abc import Iterable
from dataclasses import dataclass

from fidara_core.catalogue import Column, Table
from fidara_tools.planning.direct.doubts import lasts
from fidara_tools.planning.direct.lexicon import Lexicon
from fidara_tools.planning.direct.places import kind_of_place
from fidara_tools.planning.direct.routes import Link, Route, backwards
from fidara_tools.planning.direct.syntax import Ambiguous, Name, Term, Unreadable
from fidara_tools.planning.direct.words import is_a, meaning, stems

NUMBERS = ("integer", "decimal", "number")
DATES = ("date", "datetime")

# The kinds of column to try for a kind of place, in order. An unknown place is most likely a city.
_PLACE_COLUMNS = {
    "continent": ("continent", "area"),
    "country": ("country",),
    "area": ("area",),
    None: ("city", "area", "other", "country"),
}


@dataclass(frozen=True)
class Field:
    """Columns of the table at the end of `route`. With no columns, it is that table's record."""

    route: Route
    table: str
    columns: tuple[str, ...] = ()

    @property
    def refs(self) -> list[str]:
        return [f"{self.table}.{column}" for column in self.columns]

    def at(self, *columns: str) -> "Field":
        return Field(self.route, self.table, columns)

    def onward(self, route: Route) -> "Field":
        return Field(self.route + route, route[-1].target if route else self.table)

    def above(self, route: Route) -> "Field":
        """Like `onward`, but a way up that undoes the way down leads to the same record."""
        own = self.route
        table = route[-1].target if route else self.table
        while own and route and backwards(own[-1:]) == route[:1] and route[0].up:
            own, route = own[:-1], route[1:]
        return Field(own + route, table)


def last_word(column: Column) -> str:
    return "".join(stems(column.name)[-1:])


def is_amount(column: Column) -> bool:
    return (
        column.type in NUMBERS
        and column.additive
        and not column.hidden
        and any(
            is_a("amount", *words[-1:]) or words[:1] in (("total",), ("amount",))
            for words in map(stems, (column.name, column.label))
        )
    )


def _is_place(term: Term) -> bool:
    noun = term.key.table if term.key else term.table
    return any(is_a("place_column", *stems(name)[-1:]) for name in (noun, *term.columns))


class Meanings:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.catalogue, self.routes = lexicon, lexicon.catalogue, lexicon.routes
        # Whether the column of some typed name was chosen from the words alone.
        self.guessed = False

    def table(self, field: Field) -> Table:
        return self.catalogue.tables[field.table]

    def column(self, field: Field) -> Column:
        if len(field.columns) != 1:
            raise Unreadable
        return self.table(field).columns[field.columns[0]]

    def is_key(self, field: Field) -> bool:
        table = self.table(field)
        keys = [table.primary_key, *(key.columns for key in table.foreign_keys)]
        return field.columns in keys or is_a("key_suffix", last_word(self.column(field)))

    def is_kind(self, field: Field) -> bool:
        """Whether a column sorts rows into kinds, so that its values repeat."""
        column = self.column(field)
        listed = bool(column.values and column.values.options)
        word = last_word(column)
        return listed or (column.type == "string" and (is_a("kind", word) or is_a("place_column", word)))

    def naming(self, record: Field) -> Field:
        """The columns that tell people which record this is."""
        table = self.table(record)
        if columns := table.name_columns or table.primary_key:
            return record.at(*columns)
        raise Unreadable

    def only_table(self, name: Name) -> str:
        """The one table that a name means wherever it stands."""
        records = name.of_kind("record")
        tables = {term.table for term in records if not term.key}
        if name.owner or not tables:
            raise Unreadable
        # "Clerks" may be all the staff, or those whose role is clerk.
        if len(tables) > 1 or any(term.table in tables for term in name.of_kind("value")):
            raise Ambiguous
        return tables.pop()

    def find(self, name: Name, anchor: Field, *kinds: str) -> Field:
        return self.find_term(name, anchor, *kinds)[0]

    def find_term(self, name: Name, anchor: Field, *kinds: str) -> tuple[Field, Term]:
        """The nearest meaning at or above `anchor`. Of two in one place, the earlier of `kinds` wins.

        Of several places, the customer's is meant: a sale "in Germany" is one to a customer there.
        """
        try:
            return self._nearest(name, anchor, kinds)
        except Ambiguous:
            party = self.party(anchor)
            if name.owner or not party or not all(map(_is_place, name.terms)):
                raise
            try:
                return self._nearest(name, party, kinds)
            except Unreadable:
                raise Ambiguous from None

    def _nearest(self, name: Name, anchor: Field, kinds: tuple[str, ...]) -> tuple[Field, Term]:
        if name.owner:
            anchor = self.record(name.owner, anchor)
        reach = {anchor.table: [()]} if name.owner else self.routes.ancestors(anchor.table)
        terms = [term for term in name.terms if term.kind in kinds and term.table in reach]
        own = [term for term in terms if term.table == anchor.table]
        exact = [term for term in terms if term.is_typed or not term.loose]
        if own and not any(term.kind == "record" or term in own for term in exact):
            exact = own
        found = [(route, term) for term in exact for route in reach[term.table]]
        if not found:
            raise Unreadable
        found.sort(key=lambda each: (len(each[0]), kinds.index(each[1].kind)))
        route, term = found[0]
        field = self._field(anchor, route, term)
        settled = not route or route == (self.routes.owner(anchor.table),)
        for other_route, other in found[1:]:
            rival = self._field(anchor, other_route, other)
            if rival == field and other.value == term.value:
                continue
            tied = len(other_route) == len(route) and (other.kind == term.kind or other_route != route)
            elsewhere = other_route[: len(route)] != route and rival.table != field.table
            if tied or (elsewhere and not settled):
                raise Ambiguous
        if route and term.kind == "column" and is_a("vague", *stems(term.columns[0])):
            raise Unreadable
        if term.key and term.key.table == term.table:
            raise Unreadable
        return field, term

    @staticmethod
    def _field(anchor: Field, route: Route, term: Term) -> Field:
        onward = (*route, Link(term.table, term.key)) if term.key else route
        return anchor.above(onward).at(*term.columns)

    def record(self, name: Name, anchor: Field) -> Field:
        """A record in any direction: above, below or across."""
        try:
            return self.find(name, anchor, "record")
        except Unreadable:
            return anchor.onward(self.routes.between(anchor.table, self.only_table(name)))

    def called(self, words: Iterable[str], anchor: Field) -> Field:
        """The table's one column with such a name: `price`, or else `list_price`."""
        table, wanted = self.table(anchor), set(words)
        if "@date" in wanted:
            return self._own_date(anchor)
        numbers = [
            column for column in table.columns.values() if column.type in NUMBERS and not column.hidden
        ]
        own = stems(table.name)
        found = [c for c in numbers if stems(c.name) in [(*lead, w) for w in wanted for lead in ((), own)]]
        if not found and not wanted & {"total", "amount"}:
            found = [column for column in numbers if last_word(column) in wanted]
        found = found or [column for column in numbers if wanted == set(stems(column.name))]
        if len(found) != 1:
            raise Unreadable
        return anchor.at(found[0].name)

    def date(self, anchor: Field) -> Field:
        """The date that a period is about, where the question names none."""
        date = self._own_date(anchor)
        if lasts(self.table(date), self.catalogue):
            raise Unreadable
        return date

    def _own_date(self, anchor: Field) -> Field:
        """When a row happened or began: its own date, or that of the record it is part of."""
        owner = self.routes.owner(anchor.table)
        for record in (anchor, *([anchor.above((owner,))] if owner else [])):
            if date := self.table(record).primary_date:
                return record.at(date)
        raise Unreadable

    def party(self, anchor: Field) -> Field | None:
        """The customer that a row is for, if it has one."""
        above = [name for name in self.routes.ancestors(anchor.table) if name != anchor.table]
        parties = [name for name in above if is_a("party_record", *stems(name)[-1:])]
        route = self.routes.up(anchor.table, parties[0]) if len(parties) == 1 else None
        return anchor.onward(route) if route else None

    def owned(self, anchor: Field) -> Field | None:
        """The column that says whose a row is: its own, or that of the nearest table above it."""
        reach = self.routes.ancestors(anchor.table)
        for name in sorted(reach, key=lambda name: len(reach[name][0])):
            if owner := self.catalogue.tables[name].owner:
                return anchor.above(self.routes.up(anchor.table, name) or ()).at(owner)
        return None

    def only_parent(self, anchor: Field) -> Field | None:
        keys = self.table(anchor).foreign_keys
        return anchor.onward((Link(anchor.table, keys[0]),)) if len(keys) == 1 else None

    def place(self, typed: str, anchor: Field) -> Field:
        """Where to look for a place name. A wrong guess finds no such name, and so gives no figure."""
        kinds = _PLACE_COLUMNS[kind_of_place(typed)]
        if kind_of_place(typed) == (meaning("place_column", *stems(anchor.table)) or ""):
            return self.naming(anchor)
        reach = self.routes.ancestors(anchor.table)
        for tables in ([anchor.table], reach):
            for kind in kinds:
                terms = tuple(term for table in tables for term in self._places(table, kind))
                if terms:
                    field = self.find(Name(terms), anchor, "record", "column")
                    return field if field.columns else self.naming(field)
        raise Unreadable

    def _places(self, name: str, kind: str) -> list[Term]:
        table = self.catalogue.tables[name]
        linked = {column for key in table.foreign_keys for column in key.columns}
        terms = [
            Term("column", name, (column.name,))
            for column in table.columns.values()
            if column.type == "string"
            and column.name not in {*linked, *table.name_columns}
            and meaning("place_column", last_word(column)) == kind
        ]
        return terms + [
            Term("record", name, key=key)
            for key in table.foreign_keys
            if meaning("place_column", *stems(key.table)[-1:]) == kind and key.table != name
        ]
