"""The audit trail, as `fidara audit` prints it for the operator."""

from collections.abc import AsyncIterator
from datetime import datetime
from typing import Any

from sqlalchemy import select, tuple_

from fidara_core.store.database import Store
from fidara_core.store.tables import audit_trail

PER_QUERY = 500


async def entries(
    store: Store, tenant: str | None, user_id: str | None, since: datetime | None
) -> AsyncIterator[dict[str, Any]]:
    """The oldest first. None stands for any."""
    order = audit_trail.c.created_at, audit_trail.c.id
    query = select(audit_trail).order_by(*order).limit(PER_QUERY)
    for column, value in ((audit_trail.c.tenant, tenant), (audit_trail.c.owner, user_id)):
        query = query if value is None else query.where(column == value)
    query = query.where(audit_trail.c.created_at >= since) if since else query
    rows = await store.all(query)
    while rows:
        for row in rows:
            yield {
                "time": row.created_at.isoformat(),
                "tenant": row.tenant or None,
                "user_id": row.owner,
                **{name: getattr(row, name) for name in ("role", "turn", "via", "plans")},
            }
        rows = await store.all(query.where(tuple_(*order) > (rows[-1].created_at, rows[-1].id)))
