"""Many typed names at once, as a sheet brings them. The stored names are read once, in the user's scope."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal

from fidara_core.api.data import Kind, Lookup, Sighting
from fidara_core.api.result import Row
from fidara_core.catalogue.model import Catalogue
from fidara_core.data.names.candidates import Read, read_records
from fidara_core.data.names.labels import labels_for
from fidara_core.data.names.ranking import MAX_OFFERED, NameList
from fidara_core.data.names.spelling import spell
from fidara_core.data.names.subject import Record, Subject, subject_of
from fidara_core.errors import TooManyRows
from fidara_core.ir.plan import Order

MOST_STORED_NAMES = 500_000
# Seeking a near name takes a pass over all stored ones, and telling namesakes apart takes a read.
MOST_NEAR_SEARCHES = 200
MOST_LABELLED = 500


async def match_many(
    table: str, column: str, texts: Iterable[str], catalogue: Catalogue, read: Read
) -> Lookup:
    described = catalogue.tables[table].columns[column]
    subject = subject_of(catalogue.tables[table], column, catalogue)
    if described.values and described.values.options:
        subject = Subject(subject.table, described.label, (column,))
        options = described.values.options
        records = [Record((text,), (each.value,)) for each in options for text in (each.label, each.value)]
    else:
        records = await _all_records(subject, read)
    by_letters = described.type == "string" or bool(described.values and described.values.options)
    judged = await asyncio.to_thread(_judge, records, list(dict.fromkeys(texts)), by_letters)
    unclear = [record for kind, some in judged.values() if kind == "several" for record in some]
    unclear = list(dict.fromkeys(unclear))[:MOST_LABELLED]
    labels = await labels_for(unclear, subject, catalogue, read) if subject.key and unclear else {}
    found = {
        text: Sighting(kind, {record.key or record.parts: labels.get(record, record.name) for record in some})
        for text, (kind, some) in judged.items()
    }
    return Lookup(tuple(map(subject.ref, subject.key or subject.columns)), found)


async def _all_records(subject: Subject, read: Read) -> list[Record]:
    """Page by page where the app or Fidara caps a result, since a name on a later page may be a namesake."""
    order = [Order(ref=subject.ref(column)) for column in subject.key or subject.columns]
    records: list[Record] = []
    while len(records) < MOST_STORED_NAMES:
        page, complete = await read_records(
            read, subject, [], order=order, offset=len(records), lift=[*subject.lift]
        )
        records += [record for record, _ in page]
        if complete:
            return list(dict.fromkeys(records))
        if not page:
            break
    raise TooManyRows(len(records))


def _judge(
    records: Sequence[Record], texts: Sequence[str], by_letters: bool
) -> dict[str, tuple[Kind, list[Record]]]:
    """A number or a date is only ever matched exactly."""
    bearers: dict[str, dict[Row, Record]] = defaultdict(dict)
    for record in records:
        bearers[_literal(record)].setdefault(record.key or record.parts, record)
    judged: dict[str, tuple[Kind, list[Record]]] = {}
    for text in texts:
        same = list(bearers.get(" ".join(text.casefold().split()), {}).values())
        # "abc" and "ABC" are two values, and one may be spelt as typed.
        if len(same) > 1 and not same[0].key:
            same = [record for record in same if record.name == text] or same
        judged[text] = ("exact" if len(same) == 1 else "several" if same else "none"), same[: 2 * MAX_OFFERED]
    missed = [text for text in texts if judged[text][0] == "none"]
    if missed and by_letters:
        names = NameList(list(bearers), by_part=False)
        alike = defaultdict(list)
        for name in bearers:
            alike[spell(name).joined].append(name)
        searches = 0
        for text in missed:
            # Names that differ only in marks or legal form are few, so judging among them takes no search.
            among = alike.get(spell(text).joined)
            searches += not among
            if among or searches <= MOST_NEAR_SEARCHES:
                verdict = (NameList(among, by_part=False) if among else names).judge(text)
                near = [record for name in verdict.names for record in bearers[name].values()]
                sure = verdict.kind in ("exact", "clear") and len(near) == 1
                judged[text] = ("probable" if sure else "several" if near else "none"), near[:MAX_OFFERED]
    return judged


def _literal(record: Record) -> str:
    parts = (f"{part.normalize():f}" if isinstance(part, Decimal) else part for part in record.parts)
    return " ".join(Record(tuple(parts)).name.casefold().split())
