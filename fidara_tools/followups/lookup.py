"""Finding which column a typed name is in, by reading through the user's scope."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from fidara_core import Data
from fidara_core.catalogue import Catalogue
from fidara_core.ir import Arg, Condition, Order, Plan, Step, parent_path
from fidara_core.text import fold
from fidara_tools.planning.direct.lexicon import lexicon_of
from fidara_tools.planning.direct.meanings import Field, Meanings

MOST_COLUMNS = 14
MOST_NAMES = 60


@dataclass(frozen=True)
class NameColumn:
    """The `columns` of a table that hold names: a record's own, or those of a kind such as a city."""

    table: str
    columns: tuple[str, ...]

    @property
    def ref(self) -> str:
        return f"{self.table}.{self.columns[-1]}"


def name_columns(table: str, catalogue: Catalogue) -> list[NameColumn]:
    """Where a name that narrows this table's rows could be, the nearest first."""
    lexicon, found = lexicon_of(catalogue), []
    meanings = Meanings(lexicon)
    for name in lexicon.routes.ancestors(table):
        if parent_path(catalogue, table, name) is None:
            continue
        above = catalogue.tables[name]
        if above.name_columns and above.columns[above.name_columns[0]].type == "string":
            found.append(NameColumn(name, above.name_columns))
        found += [
            NameColumn(name, (column.name,))
            for column in above.columns.values()
            if not (column.hidden or column.formula or column.name in above.name_columns)
            and not (column.values and column.values.options)
            and meanings.is_kind(Field((), name, (column.name,)))
        ]
    return found[:MOST_COLUMNS]


def words_of(name: str) -> list[str]:
    return re.findall(r"\w+", fold(name))


async def stored_names(data: Data, where: NameColumn, typed: str, limit: int = MOST_NAMES) -> list[str]:
    """The names that the user can read and that hold each typed word, in alphabetical order."""
    refs = [f"{where.table}.{column}" for column in where.columns]
    tests = [
        Condition(ref=ref, op="contains", args=[Arg(value=word)], any=f"word_{place}")
        for place, word in enumerate(re.findall(r"\w+", typed))
        for ref in refs
    ]
    step = Step(
        name="names",
        from_=where.table,
        where=tests or [Condition(ref=refs[-1], op="not_null")],
        select=refs,
        distinct=True,
        order=[Order(ref=ref) for ref in refs],
        limit=limit,
    )
    result = await data.run(Plan(steps=[step]))
    shown = [place for place, column in enumerate(result.columns) if column.role != "key"]
    names = (" ".join(str(row[place]) for place in shown if row[place]) for row in result.rows)
    return list(dict.fromkeys(filter(None, names)))


async def holders(
    data: Data, columns: Sequence[NameColumn], texts: Sequence[str]
) -> tuple[list[NameColumn], list[NameColumn]]:
    """The columns that hold all these names whole, and those in which each is at least some words of a name."""

    async def fit(where: NameColumn) -> tuple[bool, bool]:
        whole = partial = True
        for text in texts:
            wanted, stored = (
                words_of(text),
                [words_of(each) for each in await stored_names(data, where, text)],
            )
            whole = whole and wanted in stored
            partial = any(set(wanted) <= set(each) for each in stored)
            if not partial:
                return False, False
        return whole, partial

    fits = list(zip(columns, await asyncio.gather(*map(fit, columns)), strict=True))
    return [each for each, (whole, _) in fits if whole], [each for each, (_, partial) in fits if partial]
