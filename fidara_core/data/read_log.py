"""The reads that one request made of an API, kept beside its stored rows so that they can be made again.

An API does not say what a user may read, so stored rows are shown only while it still gives them. A note in the log
names one read, with a digest of each row. A row that has been edited since still counts. One that differs though
nobody edited it does not, since the API may now be masking a value.
"""

import asyncio
import json
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

from fidara_core.api.source import TableRows, Tables, Tabular
from fidara_core.emit.hints import Hint
from fidara_core.errors import NotAvailable, QueryFailed
from fidara_core.ir.expressions import Constant
from fidara_core.user import Caller

_FROM_TEXT: dict[str, Callable[[str], Constant]] = {
    "Decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
}


class ReadLog:
    """A source of tables that logs each read, with the rows that it gave."""

    def __init__(self, source: Tabular) -> None:
        self._source = source
        self._tables: dict[str, Tables] = {}
        self._seen: dict[str, Counter[str]] = {}
        self._asked_again: dict[str, Counter[str]] = {}

    def tables_for(self, caller: Caller) -> Tables:
        zone = caller.user.timezone
        return _LoggedTables(self._unlogged(caller, zone), zone, self._seen)

    def notes(self) -> list[str]:
        """One note for each read. None has a space in it, so that they can be stored joined by spaces."""
        return [f"{read}:{','.join(marks.elements())}" for read, marks in self._seen.items()]

    def take_over(self, note: str) -> None:
        """Add an older request's note to this log, because what this request stores may quote its rows."""
        read, marks = _parsed(note)
        self._seen[read] = self._seen.get(read, Counter()) | marks

    async def confirms(self, caller: Caller, note: str) -> bool:
        """Whether the API still gives this caller every row of the note."""
        read, marks = await asyncio.to_thread(_parsed, note)
        zone, name, columns, hints, part = json.loads(b64decode(read))
        try:
            given = await self._ask_again(caller, zone, name, columns, hints, part)
            lost = await asyncio.to_thread(_lost, marks, given)
            if lost and hints and all("." in mark for mark in lost):
                # An edit may have moved them out of the filter, as closing an issue does.
                given = await self._ask_again(caller, zone, name, columns, [], True)
                lost = await asyncio.to_thread(_lost, lost, given)
        except (NotAvailable, QueryFailed):
            return False
        return not lost

    async def _ask_again(
        self, caller: Caller, zone: str, name: str, columns: list[str], hints: list[Any], part: bool
    ) -> Counter[str]:
        read = repr((zone, name, columns, hints, part))
        if read not in self._asked_again:
            given = await self._unlogged(caller, zone).read(name, columns, list(map(_hint, hints)), part=part)
            self._asked_again[read] = Counter(given.marks)
        return self._asked_again[read]

    def _unlogged(self, caller: Caller, zone: str) -> Tables:
        if zone not in self._tables:
            in_zone = replace(caller, user=replace(caller.user, timezone=zone))
            self._tables[zone] = self._source.tables_for(in_zone)
        return self._tables[zone]


@dataclass(frozen=True)
class _LoggedTables:
    """An API's tables, wrapped so that each read and the rows that it gave are added to `seen`."""

    tables: Tables
    zone: str
    seen: dict[str, Counter[str]]

    async def read(
        self, name: str, columns: Sequence[str], hints: Sequence[Hint], *, part: bool
    ) -> TableRows:
        given = await self.tables.read(name, columns, hints, part=part)
        tests = [[hint.column, hint.op, hint.values, hint.through] for hint in hints]
        asked = json.dumps([self.zone, name, columns, tests, part], default=_tagged)
        read = b64encode(asked.encode()).decode()
        self.seen[read] = self.seen.get(read, Counter()) | Counter(given.marks)
        return given


def _parsed(note: str) -> tuple[str, Counter[str]]:
    read, _, marks = note.partition(":")
    return read, Counter(filter(None, marks.split(",")))


def _lost(marks: Counter[str], given: Counter[str]) -> Counter[str]:
    missing = marks - given
    revisions = dict(mark.split(".")[1:] for mark in given if "." in mark) if missing else {}

    def was_edited(mark: str) -> bool:
        key, _, revision = mark.partition(".")[2].partition(".")
        return revisions.get(key, revision) != revision

    return Counter({mark: count for mark, count in missing.items() if not was_edited(mark)})


def _tagged(value: Constant) -> list[str]:
    return [type(value).__name__, str(value)]


def _hint(stored: list[Any]) -> Hint:
    column, op, values, through = stored
    constants = (_FROM_TEXT[each[0]](each[1]) if isinstance(each, list) else each for each in values)
    return Hint(column, op, tuple(constants), through and tuple(through))
