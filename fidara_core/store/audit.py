"""Who ran which plans. An entry keeps a plan's tables, columns, functions and periods, and none of its values."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from fidara_core.store.database import Store
from fidara_core.store.tables import audit_trail, new_id, now, owner_of
from fidara_core.trail import Trail, following
from fidara_core.user import User


def entry(user: User, trail: Trail, via: str) -> dict[str, Any]:
    plans = [{"plan": _without_values(plan), "rows": rows} for plan, rows in trail.runs]
    about = {"id": new_id(), "turn": trail.turn, "role": user.role, "via": via, "created_at": now()}
    return about | owner_of(user) | {"plans": plans}


@asynccontextmanager
async def audited(store: Store, user: User, via: str, turn: str | None = None) -> AsyncIterator[None]:
    """For work other than a chat's turn, whose entry is stored with its answer."""
    with following(turn or new_id(), via) as trail:
        try:
            yield
        finally:
            if trail.runs:
                storing = asyncio.create_task(
                    store.change(audit_trail.insert().values(entry(user, trail, via)))
                )
                try:
                    await asyncio.shield(storing)
                finally:  # A job is cancelled as soon as it has ended, and its entry must still be kept.
                    await storing


def _without_values(part: Any) -> Any:
    if isinstance(part, list):
        return [_without_values(each) for each in part]
    if isinstance(part, dict):
        return {k: "?" if k == "value" else _without_values(v) for k, v in part.items() if k != "label"}
    return part
