"""Public links to a report's page. Only a digest of each token is kept, so the store gives no link away."""

import hashlib
from collections.abc import Mapping
from datetime import datetime
from typing import Any

from sqlalchemy import Row, select

from fidara_core.store.database import Store
from fidara_core.store.tables import owned, owner_of, public_links
from fidara_core.user import User


async def add(store: Store, user: User, token: str, link: Mapping[str, Any], now: datetime) -> None:
    await store.change(public_links.delete().where(public_links.c.expires_at <= now))
    await store.change(public_links.insert().values({**link, "digest": _digest(token), **owner_of(user)}))


async def find(store: Store, token: str, now: datetime) -> Row[Any] | None:
    live = (public_links.c.digest == _digest(token)) & (public_links.c.expires_at > now)
    return await store.first(select(public_links).where(live))


async def expiries(store: Store, user: User, message_id: str, now: datetime) -> list[datetime]:
    ends = public_links.c.expires_at
    live = owned(public_links, user, message_id=message_id) & (ends > now)
    rows = await store.all(select(ends).where(live).order_by(ends))
    return [row.expires_at for row in rows]


async def revoke(store: Store, user: User, message_id: str) -> None:
    await store.change(public_links.delete().where(owned(public_links, user, message_id=message_id)))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
