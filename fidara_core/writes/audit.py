"""An approved proposal's rows as an admin may see them: only the values that they could read in the app."""

from fidara_core.api.proposal import Form, ProposedRow, Value
from fidara_core.session.session import Session
from fidara_core.store import proposals, write_rows
from fidara_core.store.held_row import HeldRow
from fidara_core.writes import documents
from fidara_core.writes.forms import as_key
from fidara_core.writes.records import Records


async def rows_for_admin(session: Session, proposal_id: str, limit: int, offset: int) -> list[ProposedRow]:
    """Raises `NotFound` for a proposal of another tenant, or one that was never approved."""
    store = session.services.store
    held = await proposals.approved_in_tenant(store, session.user, proposal_id)
    rows = await write_rows.read(store, held.id, offset=offset, limit=limit)
    records = await Records.of(session, reading_back=True)
    groups = documents.by_form(held.form, held.lines, rows)
    seen = [row for form, group in groups for row in await _readable(records, form, group)]
    return sorted(seen, key=lambda row: row.number)


async def _readable(records: Records, form: Form, rows: list[HeldRow]) -> list[ProposedRow]:
    key = form.target_key
    table = records.data.catalogue.tables.get(form.table)
    if table is None or key is None or key not in table.columns:
        return [row.bare() for row in rows]
    keys = [as_key(table.columns[key].type, row.record_id or row.target) for row in rows]
    visible = await records.by_key(table.name, key, keys)

    def shown(row: HeldRow, found: Value) -> ProposedRow:
        seen, record = row.bare(), None if found is None else visible.get(str(found))
        if record or records.sees_all(table.name):
            seen.set = {name: value for name, value in row.set.items() if name in table.columns}
            seen.old = {name: row.old[name] for name in seen.set if name in row.old}
            seen.name = records.name(table.name, record or seen.set)
            seen.record_id = None if found is None else str(found)
        return seen

    return [shown(row, found) for row, found in zip(rows, keys, strict=True)]
