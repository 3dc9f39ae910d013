"""The read-back: finds out whether a write was saved by reading its record. Nothing here sends anything."""

import logging
from collections.abc import Sequence

from fidara_core.api.proposal import Form, Value
from fidara_core.errors import AppUnavailable, DataError
from fidara_core.session.session import Session
from fidara_core.store import write_rows
from fidara_core.store.held_row import HeldRow
from fidara_core.writes.forms import as_key, say
from fidara_core.writes.records import Records
from fidara_core.writes.vetting import differences

log = logging.getLogger(__name__)


async def settle(session: Session, form: Form, proposal_id: str, rows: Sequence[HeldRow]) -> None:
    """Compare sent rows with their records, and store what that shows.

    A record that is absent or unchanged never makes a row `failed`: a late commit may follow.
    """
    rows = [row for row in rows if row.state in ("written", "in_doubt", "disputed") and not row.misattributed]
    if not rows or form.target_key is None:
        return
    before = [row.model_copy() for row in rows]
    try:
        records = await Records.of(session, reading_back=True)
        await _find_created(session, records, form, rows)
        found = await records.targets(form, [_key(records, form, row) for row in rows])
    except (AppUnavailable, DataError) as error:
        log.warning("A write could not be read back: %s", type(error).__name__)
        return
    for row in rows:
        key = _key(records, form, row)
        record = None if key is None else found.get(str(key))
        other = differences(form, row.set, record) if record else {}
        if record and not other:
            row.mark("written")
            row.ok, row.confirmed, row.now, row.record_id = True, "read_back", {}, row.record_id or str(key)
            row.name = records.name(form.table, record) or row.name
        # A missing record disputes the write only if the user sees the whole table: it may have left their scope.
        elif row.state != "in_doubt" and (record or (key is not None and records.sees_all(form.table))):
            row.mark("disputed", say("disputed" if record else "missing", session.user.locale))
            row.ok, row.confirmed, row.now = False, "disputed", other
    news = [row for row, was in zip(rows, before, strict=True) if row != was]
    await write_rows.update(session.services.store, proposal_id, news, ("written", "in_doubt", "disputed"))


def _key(records: Records, form: Form, row: HeldRow) -> Value:
    """The key of the record to read back. A key that the write itself sets comes first.

    A create in doubt has none until `_find_created` finds it: a record with its key may be an older one.
    """
    if form.verb == "create" and row.state == "in_doubt" and row.record_id is None:
        return None
    column = records.table(form.table).columns[str(form.target_key)]
    known = (row.set.get(column.name), row.target, row.record_id)
    return as_key(column.type, next((key for key in known if key is not None), None))


async def _find_created(session: Session, records: Records, form: Form, rows: Sequence[HeldRow]) -> None:
    """Give each create in doubt its `record_id`, if exactly one record can be the one that it made.

    That record holds the row's values, was not there before the write, and was not made by another write.
    """
    rows = [row for row in rows if row.state == "in_doubt" and row.twins is not None]
    twins = await records.twins(form, rows)
    fresh = {row.number: set(twins.get(row.number, ())).difference(row.twins or ()) for row in rows}
    keys = [key for some in fresh.values() for key in some]
    taken = await write_rows.created(session.services.store, session.user, form.table, keys)
    for row in rows:
        if len(free := fresh[row.number] - taken) == 1:
            row.record_id = free.pop()
            taken.add(row.record_id)
