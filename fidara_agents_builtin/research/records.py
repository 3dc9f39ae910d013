"""A record goes by its name, never by its id: in a result's columns, and in the writer's text."""

import re
from collections.abc import Collection
from dataclasses import replace

from fidara_core import Cell, Data, DataError, Result
from fidara_core.catalogue import Catalogue, Table
from fidara_core.ir import ResultColumn, parse_plan
from fidara_core.text import singular

IDS_PER_QUERY = 500
MOST_MENTIONS = 20
_MARKER = r"(?:[ _](?:id|no\.?|number):?)?(?: ?#| )"
# Not "each customer 3 times", a year, or the start of a longer figure.
_ID = r"(?!(?:19|20)\d\d\b)(\d+)\b(?![.,]\d| ?%| (?:times|percent|day|week|month|year))"


async def name_records(result: Result, data: Data) -> Result:
    """Each column of ids becomes a key, which is never shown, and gets its records' names beside it."""
    for column in result.columns:
        table = _identified(column, data.catalogue)
        if table is None or column.role not in ("dimension", "detail"):
            continue
        columns, place = list(result.columns), result.columns.index(column)
        columns[place] = column.model_copy(update={"role": "key"})
        rows = result.rows
        if not any(each.source == f"{table.name}.{table.name_columns[0]}" for each in columns):
            names = await _names(data, table, {row[place] for row in rows})
            named = ResultColumn(
                name=f"{column.name}_name", label=table.label, type="string", role=column.role
            )
            columns.insert(place, named)
            rows = [(*row[:place], names.get(row[place]), *row[place:]) for row in rows]
        result = replace(result, columns=tuple(columns), rows=rows)
    return result


async def mentioned_records(text: str, data: Data) -> dict[str, str]:
    """Each "customer 387" of the text whose record the user can read, with that record's name."""
    found: dict[str, str] = {}
    for table in filter(_has_names, data.catalogue.tables.values()):
        words = {table.label, table.name, *table.synonyms}
        kinds = "|".join(re.escape(singular(word)) for word in words if word)
        mentions = list(re.finditer(rf"(?i)\b(?:{kinds}){_MARKER}{_ID}", text))[:MOST_MENTIONS]
        try:
            names = await _names(data, table, {mention[1] for mention in mentions})
        except DataError:  # The number then counts as a typed figure.
            continue
        by_id = {str(id): name for id, name in names.items()}
        found |= {mention[0]: by_id[mention[1]] for mention in mentions if mention[1] in by_id}
    return found


def _has_names(table: Table) -> bool:
    return (
        len(table.primary_key) == 1 and bool(table.name_columns) and table.name_columns != table.primary_key
    )


def _identified(column: ResultColumn, catalogue: Catalogue) -> Table | None:
    """The table whose records this column holds the ids of. A key in text, such as a currency's, is a name."""
    name, _, field = (column.source or "").rpartition(".")
    if name not in catalogue.tables or column.type != "integer":
        return None
    table = catalogue.tables[name]
    for key in table.foreign_keys:
        parent = catalogue.tables[key.table]
        if key.columns == (field,) and key.references == parent.primary_key and _has_names(parent):
            return parent
    return table if table.primary_key == (field,) and _has_names(table) else None


async def _names(data: Data, table: Table, ids: Collection[Cell]) -> dict[Cell, str]:
    key, *named_by = (f"{table.name}.{name}" for name in (*table.primary_key, *table.name_columns))
    wanted = sorted(str(id) for id in ids if id is not None)
    names = {}
    for start in range(0, len(wanted), IDS_PER_QUERY):
        args = [{"value": id, "from_rows": True} for id in wanted[start : start + IDS_PER_QUERY]]
        step = {
            "name": "names",
            "from": table.name,
            "where": [{"ref": key, "op": "in", "args": args}],
            "select": [key, *named_by],
            "lift": table.lifts,
        }
        for id, *parts in (await data.run(parse_plan({"steps": [step]}))).rows:
            names[id] = " ".join(str(part) for part in parts[: len(named_by)] if part is not None)
    return names
