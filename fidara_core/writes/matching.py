"""From typed names to the keys of the records that they mean, in the user's scope and with no model."""

from collections.abc import Sequence

from fidara_core.api.data import Data, Sighting
from fidara_core.api.proposal import Candidate, Match, Values
from fidara_core.api.rejections import Invalid
from fidara_core.api.wire import to_wire
from fidara_core.data.names.bulk import match_many
from fidara_core.data.names.matcher import MAX_NAME_LENGTH
from fidara_core.data.names.readings import StoredNames
from fidara_core.data.names.subject import Target, records_of
from fidara_core.data.unseen import scope_notes
from fidara_core.errors import NoMatch
from fidara_core.ir.plan import Step
from fidara_core.session.session import Session
from fidara_core.store import write_rows
from fidara_core.store.held_row import MAY_BE_SAVED
from fidara_core.store.proposals import Held
from fidara_core.writes.forms import as_key, link_of, say
from fidara_core.writes.holding import form_of
from fidara_core.writes.records import Records

MOST_CANDIDATES = 10
# A few names are each searched for. For more, reading all the stored ones once costs less.
FEW_NAMES = 5
NO_MATCH = Match(kind="none")


async def match_for(
    session: Session, action: str, field: str | None, names: Sequence[str], by: str | None = None
) -> dict[str, Match]:
    """The records that each name may mean: for a reference field or, if `field` is None, as the record to change."""
    form, records = await form_of(session, action), await Records.of(session)
    table, key = form.table, form.target_key
    if field is not None:
        link = link_of(records.table(table), field) if form.field(field) else None
        table, key = (link.table, link.references[0]) if link else (table, None)
    if key is None:
        raise Invalid(say("no_reference", session.user.locale, name=field or action))
    if by is None:
        found = await by_name(await session.data(), records, table, key, names, session.user.locale)
    elif by in records.table(table).columns:
        found = await by_column(records, table, key, by, names)
    else:
        raise Invalid(say("no_column", session.user.locale, name=by))
    unseen = Match(kind="none", access_notes=tuple(scope_notes(records.access, [table], session.user.locale)))
    return {name: unseen if match.kind == "none" else match for name, match in found.items()}


async def by_column(
    records: Records, table: str, key: str, column: str, texts: Sequence[str]
) -> dict[str, Match]:
    """Match on one column, with no allowance for typos: a code that is one letter off is another record's."""
    kind = records.table(table).columns[column].type
    spellings = {text: [text.strip(), text.strip().upper(), text.strip().lower()] for text in texts}
    wanted = [spelling for some in spellings.values() for spelling in some]
    found = await records.holding(table, column, wanted, [key, *records.table(table).name_columns])

    def match(holders: list[Values]) -> Match:
        candidates = [
            Candidate(key=each[key], label=records.name(table, each) or str(each[key]))
            for each in holders[:MOST_CANDIDATES]
        ]
        if len(holders) == 1:
            return Match(kind="exact", candidates=candidates)
        apart = [Candidate(key=each.key, label=f"{each.label} ({each.key})") for each in candidates]
        return Match(kind="several", candidates=apart)

    matches = dict.fromkeys(texts, NO_MATCH)
    for text, some in spellings.items():
        stored = (str(value) for spelling in some if (value := as_key(kind, spelling)) is not None)
        if holders := next((found[each] for each in stored if each in found), None):
            matches[text] = match(holders)
    return matches


async def by_name(
    data: Data, records: Records, table: str, key: str, texts: Sequence[str], locale: str
) -> dict[str, Match]:
    """Match by name or by key. `data` applies the business defaults, so a live record beats an archived namesake."""
    keyed = await by_column(records, table, key, key, texts)
    described = data.catalogue.tables[table]
    if described.name_columns in ((), (key,)):
        return keyed
    if len(keyed) > FEW_NAMES and described.primary_key == (key,):
        lookup = await match_many(
            table, described.name_columns[0], keyed, records.data.catalogue, records.data.run
        )
        return {text: _better(_sighted(lookup.found[text]), keyed[text]) for text in keyed}
    subject = records_of(
        described, described.name_columns, (key,), Step(name="names", from_=table), data.catalogue
    )
    target = Target(subject, tuple(map(subject.ref, subject.columns)), (subject.ref(key),))
    stored = StoredNames(data.catalogue, data.run, locale)
    return {text: _better(await _named(stored, target, text), keyed[text]) for text in keyed}


def _sighted(sighting: Sighting) -> Match:
    candidates = [Candidate(key=to_wire(key[0]), label=label) for key, label in sighting.records.items()]
    return Match(kind=sighting.kind, candidates=candidates)


async def _named(stored: StoredNames, target: Target, text: str) -> Match:
    if not text.strip() or len(text) > MAX_NAME_LENGTH:
        return NO_MATCH
    try:
        readings = await stored.readings(text, target, negated=False)
    except NoMatch:
        return NO_MATCH
    # A write takes one record, so "all of these" is not on offer.
    labels = {
        record: option.label if len(option.records) == 1 else label
        for option in readings.options
        if readings.sure or len(option.records) == 1
        for record, label in option.records.items()
        if record.key
    }
    candidates = [Candidate(key=to_wire(record.key[0]), label=label) for record, label in labels.items()]
    if readings.sure and len(candidates) == 1:
        return Match(kind="probable" if readings.noted else "exact", candidates=candidates)
    return Match(kind="several", candidates=candidates) if candidates else NO_MATCH


def _better(named: Match, keyed: Match) -> Match:
    """Merge the matches by name and by key. If they point to different records, the user chooses."""
    if keyed.kind == "none":
        return named
    rivals = [each for each in named.candidates if each not in keyed.candidates]
    if not rivals:
        return keyed
    return Match(kind="several", candidates=[*keyed.candidates, *rivals][:MOST_CANDIDATES])


async def just_written(session: Session, table: str, newest_first: Sequence[Held]) -> Match:
    """The records of a table that the latest of these proposals about it adds, changes or adds lines to."""
    store, records = session.services.store, await Records.of(session)
    for held in newest_first:
        form = held.lines if held.lines and held.lines.table == table else held.form
        described = records.data.catalogue.tables.get(form.table)
        parent = described.part_of if described else None
        is_part = parent is not None and parent.table == table
        if held.state == "revoked" or not (form.table == table or is_part):
            continue
        rows = await write_rows.read(store, held.id, limit=MOST_CANDIDATES + 1)
        rows = [row for row in rows if row.line == (form is held.lines)]
        if parent and is_part:
            key = parent.references[0]
            keys = [(row.old | row.set).get(parent.columns[0]) for row in rows]
        else:
            key = str(form.target_key)
            keys = [row.record_id if row.state in MAY_BE_SAVED else row.target for row in rows]
        if table not in records.data.catalogue.tables or key not in records.table(table).columns:
            break
        found = await records.by_key(table, key, keys)
        candidates = [
            Candidate(key=record[key], label=records.name(table, record) or f"#{text}")
            for text, record in found.items()
        ]
        if candidates:
            return Match(kind="exact" if len(set(keys)) == 1 else "several", candidates=candidates)
        break
    return NO_MATCH
