"""What each user has chosen for themselves, such as a theme."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from fidara_core.store.database import Store
from fidara_core.store.tables import given, matching, owner_of, preferences
from fidara_core.user import User

_CHOSEN = select(preferences.c.value).where(matching(preferences, "tenant", "owner"))


async def read(store: Store, user: User) -> dict[str, Any]:
    rows = await store.look_up(_CHOSEN, given(**owner_of(user)))
    return dict(rows[0].value) if rows else {}


async def write(store: Store, user: User, value: Mapping[str, Any]) -> None:
    await store.change(store.upsert(preferences, {"value": value, **owner_of(user)}))
