"""Stored names for the composer, read through the user's own access and at little cost to the app."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NoReturn

from fidara_core import Data, DataError, Result
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Condition, Plan, Step
from fidara_core.text import fold
from fidara_tools.editing.steps import Unfit
from fidara_tools.followups.lookup import NameColumn, name_columns, words_of
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.words import is_a, stems
from fidara_tools.suggestions.endings import terms_in
from fidara_tools.suggestions.topics import breakdowns, main_tables, of_count

MOST_QUERIES = 4
MOST_ROWS = 25
SECONDS = 1.0


@dataclass
class Names:
    """One request's look-ups. Each is one table, with no sort, and stops at its first few rows."""

    data: Data
    _asked: dict[tuple[NameColumn, str], list[str]] = field(default_factory=dict)
    results: list[Result] = field(default_factory=list)

    async def starting(self, where: NameColumn, typed: str) -> list[str]:
        """The names that start so. One that several records share is left out, since Fidara would ask which."""
        if (where, typed) not in self._asked and len(self._asked) < MOST_QUERIES:
            self._asked[where, typed] = []
            self._asked[where, typed] = await self._read(where, typed)
        return self._asked.get((where, typed), [])

    async def has(self, where: NameColumn, name: str) -> bool:
        """Whether it is a stored name, but for case and punctuation."""
        seen = (each for (place, _), names in self._asked.items() if place == where for each in names)
        wanted = words_of(name)
        return wanted in map(words_of, seen) or wanted in map(words_of, await self.starting(where, name))

    async def _read(self, where: NameColumn, typed: str) -> list[str]:
        refs = [f"{where.table}.{column}" for column in where.columns]
        start = typed.split()[0] if refs[1:] else typed
        step = Step(
            name="names",
            from_=where.table,
            where=[Condition(ref=refs[0], op="starts_with", args=[Arg(value=start)])],
            select=refs,
            distinct=where.columns != self.data.catalogue.tables[where.table].name_columns,
            limit=MOST_ROWS,
        )
        try:
            result = await asyncio.wait_for(self.data.run(Plan(steps=[step])), SECONDS)
        except (DataError, TimeoutError):
            return []
        self.results.append(result)
        names = [" ".join(str(cell) for cell in row[: len(refs)] if cell) for row in result.rows]
        counts = Counter(map(fold, names))
        return sorted(
            each for each in names if counts[fold(each)] == 1 and fold(each).startswith(fold(typed))
        )


class AlreadyRead:
    """Data that knows only the names that were just read, so that trying a follow-up costs the app nothing."""

    def __init__(self, names: Names) -> None:
        self.catalogue, self.check, self._results = names.data.catalogue, names.data.check, names.results

    async def run(self, plan: Plan) -> Result:
        for result in self._results:
            if result.plan.steps[0].select == plan.steps[0].select:
                return result
        raise Unfit

    async def match(self, *_: object) -> NoReturn:
        raise Unfit


def column_named(ref: str, catalogue: Catalogue) -> NameColumn | None:
    name, _, column = ref.rpartition(".")
    table = catalogue.tables.get(name)
    if not (table and column in table.columns):
        return None
    return NameColumn(name, table.name_columns if column in table.name_columns else (column,))


def record_named(words: str, catalogue: Catalogue) -> NameColumn | None:
    """The names of the records that these words are the noun for."""
    terms = lexicon_of(catalogue).terms.get("".join(stems(words)), ())
    tables = (catalogue.tables[t.key.table if t.key else t.table] for t in terms if t.kind == "record")
    return next((NameColumn(each.name, each.name_columns) for each in tables if each.name_columns), None)


def likely_columns(head: str, catalogue: Catalogue, earlier: Plan | None) -> list[NameColumn]:
    """Where a name that follows these words could be. A record that they end on settles it."""
    words = [word for word in head.lower().split() if word != "the"]
    if words and (
        said := record_named(" ".join(words[-2:]), catalogue) or record_named(words[-1], catalogue)
    ):
        return [said]
    terms = terms_in(head, catalogue)
    before = (
        earlier.steps[-1] if earlier and not terms and earlier.steps[-1].from_ in catalogue.tables else None
    )
    columns = _columns(terms[0].table if terms else before.from_ if before else "", catalogue)
    shown = [column for column, _ in columns if before and column.ref in before.group]
    if words[-1:] == ["in"]:
        party = lexicon_of(catalogue).party
        home = party.terms[0].table if party else ""

        def order(column: NameColumn) -> tuple[bool, bool]:
            table = catalogue.tables[column.table]
            is_list = column.columns == table.name_columns
            noun = stems(table.label if is_list else table.columns[column.columns[0]].label)[-1:]
            return not is_a("place_column", "".join(noun)), not (is_list or column.table == home)

        return sorted((column for column, is_record in columns if not is_record), key=order)
    records = [column for column, is_record in columns if is_record]
    return list(dict.fromkeys([*shown, *records[:3], *(column for column, _ in columns)]))


@lru_cache(maxsize=256)
def _columns(root: str, catalogue: Catalogue) -> list[tuple[NameColumn, bool]]:
    """Those of the records and kinds that a table is most often broken down by, and whether each is a record's."""
    metric = next((catalogue.metrics[name].table for name in catalogue.key_metrics), "")
    root = root or metric or next((table.name for table in main_tables(catalogue)), "")
    if not root:
        return []
    table = catalogue.tables[root]
    telling = {each.source: each.record for each in breakdowns(of_count(table), catalogue)}
    ranks = {source: place for place, source in enumerate(telling)}

    def source(column: NameColumn) -> str:
        return f"{column.table}.{column.columns[0]}"

    columns = sorted(name_columns(root, catalogue), key=lambda each: ranks.get(source(each), len(ranks)))
    return [(each, telling.get(source(each), each.columns == table.name_columns)) for each in columns]
