"""Finds the twin that a new record would probably duplicate: one with its name, e-mail address or phone number.

Twins are looked for among the records that the user can see, and among the earlier rows of the same proposal.
"""

import asyncio
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from fidara_core.api.proposal import Form, Likeness, Twin, Values
from fidara_core.catalogue.model import Table
from fidara_core.data.names.bulk import MOST_STORED_NAMES
from fidara_core.data.names.ranking import is_same_name
from fidara_core.data.names.spelling import Spelling, searchable_words, spell, without_accents
from fidara_core.errors import CutFetch
from fidara_core.ir.plan import Arg, Condition
from fidara_core.store.held_row import HeldRow
from fidara_core.writes.records import Records

EMAIL = re.compile(r"(?:^|[\W_])(?:e-?)?mail|courriel|correo", re.I)
PHONE = re.compile(r"phone|mobil|tel[eé]fon|(?:^|[\W_])(?:tel|cell)(?:$|[\W_])", re.I)
# Phone numbers are compared by their last digits, since one may have a country code and the other not.
FEWEST_DIGITS, DIGITS_COMPARED = 7, 9
# A typing slip leaves a name's start or its end whole, so only names that share one are compared.
END_LETTERS, MOST_COMPARED = 4, 50
FEW_ROWS = 5


class Index:
    """Records and rows, filed by name, e-mail address and phone number.

    In a table of parts, such as an order's lines, only parts of the same parent can be twins.
    """

    def __init__(self, table: Table, form: Form) -> None:
        self._names, self._parent = table.name_columns, table.part_of.columns if table.part_of else ()
        self._contacts: dict[str, Likeness] = {
            field.name: "email" if EMAIL.search(words) else "phone"
            for field in form.fields
            if field.kind == "text"
            and (EMAIL.search(words := f"{field.name} {field.label}") or PHONE.search(words))
        }
        self.compared = [*self._names, *self._contacts]
        self.columns = [*self.compared, *self._parent]
        self._filed: dict[object, list[tuple[Spelling, Values, HeldRow | None]]] = defaultdict(list)

    def name(self, values: Values) -> str:
        return " ".join(str(values[name]) for name in self._names if values.get(name) not in (None, ""))

    def add(self, values: Values, row: HeldRow | None = None) -> None:
        spelling = spell(self.name(values))
        for _, key in self._keys(values, spelling):
            if len(self._filed[key]) < MOST_COMPARED:
                self._filed[key].append((spelling, values, row))

    def twin(self, row: HeldRow, key_column: str) -> Twin | None:
        spelling = spell(self.name(row.set))
        for by, key in self._keys(row.set, spelling):
            for other, values, earlier in self._filed.get(key, ()):
                if by != "name" or is_same_name(spelling, other):
                    return Twin(
                        by=by,
                        name=self.name(values),
                        contacts=[str(values[name]) for name in self._contacts if values.get(name)],
                        key=None if earlier else values[key_column],
                        row=earlier.number if earlier else None,
                        ref=earlier.ref if earlier else "",
                    )
        return None

    def clues(self, values: Values) -> Iterator[tuple[str, str]]:
        """Columns and short texts, such that a twin of these values is likely to contain one of them."""
        for name in self._names:
            for word in sorted(searchable_words(str(values.get(name) or "")), key=len)[-2:]:
                for form in (word.lower(), without_accents(word)):
                    yield from ((name, form[:END_LETTERS]), (name, form[-END_LETTERS:]))
        for name, by in self._contacts.items():
            if contact := _contact(by, values.get(name)):
                alike = (column for column, kind in self._contacts.items() if kind == by)
                yield from ((column, contact if by == "email" else contact[-4:]) for column in alike)

    def _keys(self, values: Values, spelling: Spelling) -> Iterator[tuple[Likeness, object]]:
        parent, letters = tuple(str(values.get(name)) for name in self._parent), spelling.joined
        if letters:
            yield "name", (parent, "letters", letters)
            yield "name", (parent, "words", spelling.ordered)
            yield "name", (parent, "start", letters[:END_LETTERS], *spelling.numbers)
            yield "name", (parent, "end", letters[-END_LETTERS:], *spelling.numbers)
        for name, by in self._contacts.items():
            if contact := _contact(by, values.get(name)):
                yield by, (parent, by, contact)


def _contact(by: Likeness, value: object) -> str:
    """An address or number in the form in which it is compared. A placeholder such as "n/a" gives nothing."""
    text = str(value or "").strip().casefold()
    if by == "email":
        return text if "@" in text else ""
    digits = re.sub(r"\D", "", text)
    return digits[-DIGITS_COMPARED:] if len(digits) >= FEWEST_DIGITS and len(set(digits)) > 1 else ""


async def find_twins(
    records: Records, form: Form, rows: Sequence[HeldRow], *, among_rows: bool = True
) -> dict[int, Twin]:
    """By row number, each new record's twin. One in the app is preferred to an earlier row."""
    table, key = records.table(form.table), form.target_key
    stored, earlier = Index(table, form), Index(table, form)
    rows = [row for row in rows if form.verb == "create" and not row.line and stored.name(row.set)]
    known = await _known(records, table.name, key, stored, rows) if rows and key else []

    def search() -> dict[int, Twin]:
        for record in known:
            stored.add(record)
        found = {}
        for row in rows:
            if twin := stored.twin(row, str(key)) or earlier.twin(row, str(key)):
                found[row.number] = twin
            elif among_rows:
                earlier.add(row.set, row)
        return found

    return await asyncio.to_thread(search)


def last_alike(table: Table, form: Form, rows: Sequence[HeldRow], others: Sequence[HeldRow]) -> int | None:
    """The number of the last of `others` that would be a twin of one of the rows."""
    index = Index(table, form)
    for row in rows:
        if not row.line and index.name(row.set):
            index.add(row.set, row)
    return next((each.number for each in reversed(others) if not each.line and index.twin(each, "")), None)


async def _known(
    records: Records, table: str, key: str, index: Index, rows: Sequence[HeldRow]
) -> list[Values]:
    """The records to compare with: all of them, unless the table is long and a few searches cost less."""
    columns = list(dict.fromkeys([key, *index.columns]))
    try:
        found, complete = await records.page(table, columns)
    except CutFetch:  # A source without SQL cannot sort or search a long table, but it can look up a value.
        holders = [
            await records.holding(table, column, [row.set.get(column) for row in rows], columns)
            for column in index.compared
        ]
        return [record for by_value in holders for some in by_value.values() for record in some]
    if not complete and len(rows) <= FEW_ROWS:
        for column, text in sorted({clue for row in rows for clue in index.clues(row.set)}):
            if records.table(table).columns[column].type == "string":
                sought = Condition(
                    ref=f"{table}.{column}", op="contains", args=[Arg(value=text, from_rows=True)]
                )
                found += (await records.page(table, columns, [sought]))[0]
        return found
    while found and not complete and len(found) < MOST_STORED_NAMES:
        page, complete = await records.page(table, columns, offset=len(found))
        found += page
        complete |= not page
    return found
