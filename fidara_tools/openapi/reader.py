"""One user's reads of the API's tables. What it fetches serves that user's one request, and no other."""

import asyncio
import logging
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from hashlib import blake2b
from typing import Any
from urllib.parse import quote

from cachetools import LRUCache
from yarl import URL

from fidara_core import Cell, NotAvailable, QueryFailed, Row
from fidara_core.ir import Scalar
from fidara_core.sources import Hint, TableRows
from fidara_tools.openapi.cells import are_amounts, cell_of
from fidara_tools.openapi.client import CALLS_AT_ONCE, Client, unavailable
from fidara_tools.openapi.document import sequence
from fidara_tools.openapi.lists import ARGUMENT
from fidara_tools.openapi.model import Api, ApiTable, Parent
from fidara_tools.openapi.narrowing import allowed, meets, pushed, selections, spelt
from fidara_tools.openapi.pages import OVER_BUDGET, OVER_ROW_CAP, Budget, Declined, Listed, Walk
from fidara_tools.openapi.replies import dig

log = logging.getLogger(__name__)

# Under one parent among others, these mean that the user has no such rows there.
NOT_THERE = (403, 404, 405, 409, 410)
REVISION = re.compile(r"(last_|date_)?(updated?|modified)(_(at|on|date|time))?|write_date")


@dataclass(frozen=True)
class Entry:
    """A record, with the path's arguments and the columns that the request for it supplied."""

    record: Any
    arguments: Mapping[str, str] = field(default_factory=dict)
    supplied: Mapping[str, Any] = field(default_factory=dict)

    def value(self, table: ApiTable, name: str) -> Any:
        place = table.columns[name].place
        return self.supplied.get(name) if place is None else dig(self.record, place)

    def identity(self, table: ApiTable) -> str:
        return repr((table.key and self.value(table, table.key)) or self.record)


@dataclass
class Found:
    """The records of one table. They are `limited` if the user was refused those under some parents."""

    entries: list[Entry] = field(default_factory=list)
    cut: str | None = None
    limited: bool = False


class Reader:
    """`requests` and `row_cap` bound each read of a table. A `trusting` one never doubts what a filter gave."""

    def __init__(
        self, api: Api, client: Client, zone: str, requests: int, row_cap: int, *, trusting: bool = False
    ) -> None:
        self._api, self._client, self._zone = api, client, zone
        self._requests, self._row_cap = requests, row_cap
        self._trusting = trusting
        # Matching a name reads one table many times.
        self._lists: LRUCache[tuple[str, URL], Listed] = LRUCache(2 * row_cap + 2, self._weight)
        # For each table, an address that the API has answered.
        self._answered: dict[str, URL] = {}

    def _weight(self, listed: Listed) -> int:
        return min(len(listed.records), self._row_cap) + 1

    async def read(
        self, name: str, columns: Sequence[str], hints: Sequence[Hint], *, part: bool
    ) -> TableRows:
        table = self._api.tables.get(name)
        if table is None or not table.columns.keys() >= set(columns):
            raise NotAvailable(f"{name} is no longer as it was in the API's document.")
        try:
            found = await self._entries(table, hints, Budget(self._requests, self._row_cap, part))
        except Declined as declined:
            if declined.status not in NOT_THERE:
                raise unavailable(f"answered {declined.status} for {table.path}") from None
            raise NotAvailable(f"{name} is not available to this user.") from None
        cut = found.cut or (OVER_ROW_CAP if len(found.entries) > self._row_cap else None)
        if cut:
            log.warning("%s was not read whole: %s.", name, cut)
        given = await asyncio.to_thread(self._rows, table, columns, found.entries[: self._row_cap], cut)
        for place, column in enumerate(() if part else columns):
            if table.columns[column].may_be_amount and are_amounts(row[place] for row in given.rows):
                raise QueryFailed(
                    f"The API gives numbers for {name}.{column}, which its document calls text."
                )
        return replace(given, limited=found.limited)

    def _rows(
        self, table: ApiTable, columns: Sequence[str], entries: Sequence[Entry], cut: str | None
    ) -> TableRows:
        unreadable: set[str] = set()
        rows = [tuple(self._cell(table, name, entry, unreadable) for name in columns) for entry in entries]
        revision = next(filter(REVISION.fullmatch, table.columns), None) if table.primary_key else None
        marks = [_mark(table, revision, entry, row) for entry, row in zip(entries, rows, strict=True)]
        return TableRows(rows, cut, marks, frozenset(unreadable))

    def _cell(self, table: ApiTable, name: str, entry: Entry, unreadable: set[str]) -> Cell:
        column = table.columns[name]
        try:
            return cell_of(entry.value(table, name), column, self._zone)
        except (ValueError, KeyError, ArithmeticError, OSError):
            # Without its key, a record could not be joined or told from the others.
            if name in table.primary_key:
                raise QueryFailed(
                    f"The API gave a value for {table.name}.{name} that is no {column.type}."
                ) from None
            unreadable.add(name)
            return None

    async def _entries(self, table: ApiTable, hints: Sequence[Hint], budget: Budget) -> Found:
        if table.parent is None:
            return await self._under(table, Entry({}), hints, budget)
        parents = await self._stems(table, table.parent, hints, budget)
        stems, cut = parents.entries, parents.cut
        if table.embedded:
            inner = (
                replace(stem, record=item)
                for stem in stems
                for item in sequence(dig(stem.record, table.items))
            )
            return Found(list(inner), cut, parents.limited)
        if not budget.part and (cut or len(stems) > budget.requests):
            return Found([], cut or OVER_BUDGET)
        found, declined = Found([], cut, parents.limited), list[Declined]()
        for start in range(0, len(stems), 4 * CALLS_AT_ONCE):
            batch = (
                self._under(table, stem, hints, budget) for stem in stems[start : start + 4 * CALLS_AT_ONCE]
            )
            for result in await asyncio.gather(*batch, return_exceptions=True):
                if isinstance(result, Declined) and result.status in NOT_THERE:
                    declined.append(result)
                elif isinstance(result, BaseException):
                    raise result
                else:
                    found.entries += result.entries
                    found.cut = found.cut or result.cut
            if found.cut and (not budget.part or min(budget.requests, budget.rows, budget.bytes) <= 0):
                break
        if stems and len(declined) == len(stems):
            raise declined[0]
        if forbidden := [each.url for each in declined if each.status == 403]:
            found.cut = found.cut or await self._doubt_refusals(table, forbidden, budget)
        found.limited |= any(each.status in (403, 404) for each in declined)
        return found

    async def _doubt_refusals(self, table: ApiTable, forbidden: Sequence[URL], budget: Budget) -> str | None:
        """Why these 403s may be a rate limit. Real ones come again, while an allowed parent is still answered."""
        allowed_url = self._answered.get(table.name)
        # The allowed one goes first and last: a limit that still holds, or is reached again, refuses it too.
        urls = [allowed_url, *forbidden, allowed_url] if allowed_url else forbidden
        if len(urls) > budget.requests:
            return OVER_BUDGET
        budget.requests -= len(urls)
        for url in urls:
            status = (await self._client.get(url)).status
            if (status >= 300) if url == allowed_url else (status != 403):
                return "the API refuses a request at one time and answers it at another, as a rate limit does"
        return None

    async def _stems(self, table: ApiTable, parent: Parent, hints: Sequence[Hint], budget: Budget) -> Found:
        """For each parent whose children can matter: its record, and what it supplies to them."""
        above = self._api.tables[parent.table]
        lifted = [each for hint in hints if (each := _on_parent(hint, table, parent, above))]
        found = await self._entries(above, lifted, budget)
        budget.rows = self._row_cap
        exact = {name for name, column in above.columns.items() if column.type in ("string", "integer")}
        tests = {name: allowed(lifted, name) for name in exact & {hint.column for hint in lifted}}
        stems = {}
        for entry in found.entries:
            if any(
                v is not None and self._cell(above, name, entry, set()) not in v for name, v in tests.items()
            ):
                continue
            own = {name: entry.value(above, column) for name, column in parent.arguments.items()}
            # As a segment of a path, these would lead to another operation.
            if any(value in (None, "", ".", "..") for value in own.values()):
                found.cut = f"a row of {above.name} has no usable value for its path"
                continue
            inherited = zip(ARGUMENT.findall(table.path), entry.arguments.values(), strict=False)
            arguments = dict(inherited) | {name: str(value) for name, value in own.items()}
            supplied = {name: entry.value(above, column) for name, column in parent.carried.items()}
            stems[repr((arguments, supplied))] = Entry(entry.record, arguments, supplied)
        return replace(found, entries=list(stems.values()))

    async def _under(self, table: ApiTable, stem: Entry, hints: Sequence[Hint], budget: Budget) -> Found:
        """The table's records at one path: a list for each choice of its selectors."""
        path = "".join(
            quote(stem.arguments[part], safe="") if place % 2 else quote(part, safe="/:@$,;=()'")
            for place, part in enumerate(ARGUMENT.split(table.path))
        )
        choices, cut = selections(table, hints)
        found, seen = Found([], cut), set[str]()
        for choice in choices:
            chosen = table.fixed | {each.parameter: choice[each.column] for each in table.selectors}
            listed = await self._narrowed(table, path, chosen, pushed(table, hints), budget)
            entries = [
                Entry(record, stem.arguments, {**stem.supplied, **choice}) for record in listed.records
            ]
            # A switch that means "also" lists a record under both of its values.
            found.entries += [entry for entry in entries if not seen or entry.identity(table) not in seen]
            seen.update(entry.identity(table) for entry in entries if choice is not choices[-1])
            found.cut = found.cut or listed.cut
        return found

    async def _narrowed(
        self,
        table: ApiTable,
        path: str,
        chosen: dict[str, Scalar],
        filters: dict[str, Scalar],
        budget: Budget,
    ) -> Listed:
        def address(query: Mapping[str, Scalar]) -> URL:
            return self._client.url(path).with_query({name: spelt(value) for name, value in query.items()})

        wide, narrow = address(chosen), address(chosen | filters)
        for url in (wide, narrow):
            if (kept := self._lists.get((table.name, url))) and (not kept.cut or url == narrow):
                budget.rows -= len(kept.records)
                return kept
        try:
            walk = Walk(self._client, table, narrow, budget)
            listed = await walk.read()
        except Declined as declined:
            # An API may refuse a filter's value that matches nothing. The plan applies it anyway.
            if narrow == wide or declined.status not in (400, 404, 422):
                raise
            return await self._narrowed(table, path, chosen, {}, budget)
        if walk.addresses:
            self._answered[table.name] = walk.addresses[0]
        if filters and not self._trusting and await self._misread(table, wide, filters, listed, budget):
            budget.rows += len(listed.records)
            return await self._narrowed(table, path, chosen, {}, budget)
        if not listed.cut or (budget.part and not table.parent):
            self._lists[table.name, narrow] = listed
        return listed

    async def _misread(
        self, table: ApiTable, wide: URL, filters: Mapping[str, Scalar], listed: Listed, budget: Budget
    ) -> bool:
        """Whether a parameter that is named after a column turns out to mean something else."""
        if listed.records:
            return not all(meets(record, table, filters) for record in listed.records)
        if table.parent or any(each.op != "eq" for each in table.filters if each.parameter in filters):
            return False
        # Nothing came, so the first page without the filter must have no match either.
        budget.requests -= 1
        try:
            sample = await Walk(self._client, table, wide, Budget(1, self._row_cap, part=True)).read()
        except Declined:
            return False
        return any(meets(record, table, filters) for record in sample.records)


def _mark(table: ApiTable, revision: str | None, entry: Entry, row: Row) -> str:
    mark = _digest([entry.arguments, entry.supplied, table.key and entry.value(table, table.key), row], 6)
    key = [entry.value(table, name) for name in table.primary_key]
    if revision and None not in key and (edited := entry.value(table, revision)):
        return f"{mark}.{_digest(key, 6)}.{_digest(edited, 2)}"
    return mark


def _digest(value: Any, size: int) -> str:
    return blake2b(repr(value).encode(), digest_size=size).hexdigest()


def _on_parent(hint: Hint, table: ApiTable, parent: Parent, above: ApiTable) -> Hint | None:
    """What a hint on a child says of the parents that are worth reading."""
    if hint.column not in parent.carried:
        return None
    if hint.through is None:
        return Hint(parent.carried[hint.column], hint.op, hint.values)
    name, key, column = hint.through
    own = [
        (link.table, link.references)
        for link in table.links
        if link.columns == tuple(parent.carried) == (hint.column,)
    ]
    same = name == above.name or (column in above.columns and above.columns[column].place is not None)
    return Hint(column, hint.op, hint.values) if (name, (key,)) in own[:1] and same else None
