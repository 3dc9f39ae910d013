"""The plans that one request ran, kept beside its stored rows so that they can be run again.

A `row_filter` with a subquery can stop admitting a row while its text, and so the fingerprint, stays the same.
Stored rows that rest on such a table are therefore shown only if the app still gives them.
"""

import json
import zlib
from base64 import b64decode, b64encode
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable, Sequence
from datetime import datetime
from hashlib import blake2b
from zoneinfo import ZoneInfo

from fidara_core.api.data import Data
from fidara_core.api.result import Result, Row
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.model import Table
from fidara_core.errors import DataError
from fidara_core.ir.outline import Outline
from fidara_core.ir.plan import Arg, Condition, Measure, Plan, Step

# Every entry starts with this. Alone, it marks an empty log: rows stored by the first release have no log at all.
PREFIX = "plan="
MOST_KEYS = 1000


def changeable(access: Access, tables: Iterable[str]) -> set[str]:
    """The tables, among these and their scoping parents, whose visible rows can change under one fingerprint."""
    found = set()
    for name in tables:
        scope = access.tables[name]
        found |= {name} if scope.changeable else set()
        found |= changeable(access, [scope.via.table]) if scope.via else set()
    return found


def entry_for(plan: Plan, rows: Sequence[Row], now: datetime) -> str:
    """A plan, the clock that it ran by, and a digest of each row. It has no space in it."""
    entry = [plan.to_json(), now.isoformat(), str(now.tzinfo), list(map(_digest, rows))]
    return PREFIX + b64encode(zlib.compress(json.dumps(entry).encode())).decode()


class PlanLog:
    """A log of the plans that read a changeable table, each with what it gave."""

    def __init__(self) -> None:
        self.entries: dict[str, None] = {}
        self._verdicts: dict[str, bool] = {PREFIX: True}

    async def record(
        self,
        data: Data,
        access: Access,
        plan: Plan,
        outline: Outline,
        result: Result,
        sheets: Collection[str],
    ) -> None:
        """`plan` is the one that ran, with its names matched."""
        tables = changeable(access, outline.tables)
        if not tables or not result.rows:
            return
        if outline.tables.isdisjoint(sheets):
            plan, rows = _by_key(access, outline, result) or (plan, result.rows)
            self.entries[entry_for(plan, rows, result.as_of)] = None
            return
        # The user's file will not be at hand later, so the records that it could have met are logged instead.
        # Running a plan calls `record` again, which logs it.
        for table in (access.catalogue.tables[name] for name in sorted(tables)):
            if not (await data.run(_keys(table))).complete:
                counting = {"select": [], "measures": [Measure(name="records", fn="count")]}
                await data.run(Plan(steps=[_keys(table).steps[0].model_copy(update=counting)]))

    async def confirms(self, entry: str, data_at: Callable[[datetime], Awaitable[Data]]) -> bool:
        """Whether the entry's plan still gives every row that it gave. Further rows do no harm."""
        if entry not in self._verdicts:
            plan, moment, zone, digests = json.loads(zlib.decompress(b64decode(entry.removeprefix(PREFIX))))
            try:
                data = await data_at(datetime.fromisoformat(moment).astimezone(ZoneInfo(zone)))
                again = await data.run(plan)
                self._verdicts[entry] = Counter(digests) <= Counter(map(_digest, again.rows))
            except DataError:
                self._verdicts[entry] = False
        return self._verdicts[entry]


def _by_key(access: Access, outline: Outline, result: Result) -> tuple[Plan, list[Row]] | None:
    """For a list of one table's records, a plan that asks only for their keys: editing one must not withhold it."""
    sources = [column.source or "" for column in result.columns]
    names = {source.rpartition(".")[0] for source in sources if source}
    if outline.aggregates or len(names) != 1 or len(result.rows) > MOST_KEYS:
        return None
    table = access.catalogue.tables[names.pop()]
    if len(table.primary_key) != 1 or (ref := f"{table.name}.{table.primary_key[0]}") not in sources:
        return None
    # A value from a second read of the table, or one worked out from another table, is some other record's.
    if len(set(filter(None, sources))) < len(sources) and outline.joins:
        return None
    keys = list(dict.fromkeys(row[sources.index(ref)] for row in result.rows))
    args = [Arg(value=key, from_rows=True) for key in keys if isinstance(key, int | str)]
    if len(args) < len(keys) or any(join.table == table.name for s in result.plan.steps for join in s.join):
        return None
    return _keys(table, [Condition(ref=ref, op="in", args=args)]), [(key,) for key in keys]


def _keys(table: Table, where: Sequence[Condition] = ()) -> Plan:
    select = [f"{table.name}.{name}" for name in table.primary_key or table.columns]
    step = Step(name="records", from_=table.name, where=[*where], select=select, lift=table.lifts)
    return Plan(steps=[step])


def _digest(row: Row) -> str:
    return blake2b(
        ascii([cell if cell is None else str(cell) for cell in row]).encode(), digest_size=6
    ).hexdigest()
