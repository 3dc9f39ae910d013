"""Labels that tell records of one name apart."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from fidara_core.api.result import Cell
from fidara_core.catalogue.inference import plain_words
from fidara_core.catalogue.model import Catalogue
from fidara_core.data.names.candidates import Read, read_about
from fidara_core.data.names.spelling import spell
from fidara_core.data.names.subject import Record, Subject

_MOST_COLUMNS = 10
_MOST_PARENTS = 3
_LONGEST_DETAIL = 40
_TELLING = re.compile(r"\b(city|town|company|country|region|branch|department|e ?mail|code|number|sku)\b")
_UNFIT = re.compile(r"pass|secret|token|hash|salt|\bkey\b")


async def labels_for(
    records: Sequence[Record], subject: Subject, catalogue: Catalogue, read: Read
) -> dict[Record, str]:
    """Each record's name, followed for namesakes by the first other fact that differs, or else by the key."""
    labels = {record: record.name for record in records}
    bearers = Counter(spell(record.name).literal for record in records)
    namesakes = [record for record in records if record.key and bearers[spell(record.name).literal] > 1]
    refs = telling_refs(subject, catalogue)
    facts = await read_about(namesakes, refs, subject, read, subject.lift) if namesakes and refs else {}
    for name in {spell(record.name).literal for record in namesakes}:
        group = [record for record in namesakes if spell(record.name).literal == name]
        columns = zip(*(map(_shown, facts.get(record, [None] * len(refs))) for record in group), strict=True)
        details = max(columns, key=lambda texts: (len(set(texts)), all(texts)), default=[""] * len(group))
        for record, detail in zip(group, details, strict=True):
            unique = detail and details.count(detail) == 1
            parts = [detail] if unique else [detail, _key_words(record, subject)]
            labels[record] = f"{record.name} ({', '.join(filter(None, parts))})"
    return labels


def telling_refs(subject: Subject, catalogue: Catalogue) -> list[str]:
    """Other things that people know a record by, the likeliest first: its place, its parent, its dates."""
    table = subject.table
    passed_over = {*subject.columns, *subject.key, *(c for key in table.foreign_keys for c in key.columns)}
    own = {
        subject.ref(column.name): " ".join(plain_words(column.name))
        for column in sorted(table.columns.values(), key=lambda column: column.type != "string")
        if column.type in ("string", "date", "datetime") and column.name not in passed_over
    }
    links = Counter(key.table for key in table.foreign_keys)
    parents = [
        f"{parent}.{catalogue.tables[parent].name_columns[-1]}"
        for parent, keys in links.items()
        if keys == 1 and parent != table.name and catalogue.tables[parent].name_columns
    ]
    fit = [ref for ref, words in own.items() if not _UNFIT.search(words)]
    telling = [ref for ref in fit if _TELLING.search(own[ref])]
    return list(dict.fromkeys([*telling, *parents[:_MOST_PARENTS], *fit]))[:_MOST_COLUMNS]


def _key_words(record: Record, subject: Subject) -> str:
    pairs = zip(subject.key, record.key, strict=True)
    return ", ".join(f"{subject.table.columns[column].label} {cell}" for column, cell in pairs)


def _shown(cell: Cell) -> str:
    text = "" if cell is None else " ".join(str(cell.date() if isinstance(cell, datetime) else cell).split())
    return text if len(text) <= _LONGEST_DETAIL else f"{text[: _LONGEST_DETAIL - 1]}…"
