"""Better labels and synonyms from a model, which sees names and types and never a row."""

import re
from collections.abc import Sequence

from pydantic import BaseModel

from fidara_core.api.turn import Prompt
from fidara_core.catalogue.inference import column_label, plain_label
from fidara_core.catalogue.model import Table
from fidara_core.errors import ModelError
from fidara_core.llm import ModelClient
from fidara_web.commands.draft.document import Draft

TABLES_AT_ONCE, COLUMNS_SHOWN = 6, 60
# "Total (cents)" would mislead above 19.99.
STORAGE = re.compile(r"\b(cents?|pence|pennies|unix|epoch|ms|millis|milliseconds)\b", re.I)
INSTRUCTIONS = """\
You name the tables and columns of a business app's database for the people who use the app.
For each table, give a label for one of its rows (singular, such as "Sales order") and up to three synonyms that \
staff would say.
List only the columns whose names are cryptic or abbreviated, each with a short label in plain words. \
Keep a measure that the name states ("Length in cm"), but say nothing of cents or of how a time is stored: \
people see those converted.
A synonym must fit that table alone, and mean the same thing, not a kind of it.
Spell each name exactly as given. Leave out whatever you are unsure of, and never guess a currency or a unit."""


class ColumnWords(BaseModel):
    name: str
    label: str


class TableWords(BaseModel):
    name: str
    label: str
    synonyms: list[str]
    columns: list[ColumnWords]


class Words(BaseModel):
    tables: list[TableWords]


async def reword(draft: Draft, tables: Sequence[Table], client: ModelClient) -> None:
    for start in range(0, len(tables), TABLES_AT_ONCE):
        batch = {table.name: table for table in tables[start : start + TABLES_AT_ONCE]}
        prompt = Prompt("draft_wording", INSTRUCTIONS, ["\n".join(map(_listed, batch.values()))])
        try:
            words = await client.metered().ask(prompt, Words)
        except ModelError as error:
            draft.notes.append(f"The model did not word {', '.join(batch)} or the tables after them: {error}")
            return
        for each in words.tables:
            if each.name in batch:
                _take(draft, batch[each.name], each)


def _listed(table: Table) -> str:
    columns = [f"{name} {column.type}" for name, column in table.columns.items()]
    return f"{table.name}: {', '.join(columns[:COLUMNS_SHOWN])}"


def _take(draft: Draft, table: Table, words: TableWords) -> None:
    """The app's own labels stay."""
    place, evidence = ("tables", table.name), "worded by the model"
    if words.label.strip() and table.label == plain_label(table.name):
        draft.guess((*place, "label"), words.label, evidence)
    if words.synonyms:
        draft.guess((*place, "synonyms"), words.synonyms[:3], evidence)
    for each in words.columns:
        column, label = table.columns.get(each.name), each.label.strip()
        if column is None or column.label != column_label(each.name, column.stored):
            continue
        if label and label != column.label and not STORAGE.search(label):
            draft.guess((*place, "columns", each.name), {"label": label}, evidence)
