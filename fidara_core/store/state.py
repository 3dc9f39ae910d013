"""JSON that a plug-in keeps by key, so that it needs no table of its own."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import bindparam, func, select

from fidara_core.store.database import Store
from fidara_core.store.tables import AnyText, given, matching, plugin_state, tenant_of
from fidara_core.user import User

_PLACE = ("tenant", "owner", "plugin")
_VALUE = select(plugin_state.c.value).where(matching(plugin_state, *_PLACE, "key"))
_PREFIX = bindparam("prefix", type_=AnyText)
_ITEMS = select(plugin_state.c.key, plugin_state.c.value).where(
    matching(plugin_state, *_PLACE), func.substr(plugin_state.c.key, 1, func.length(_PREFIX)) == _PREFIX
)


class StoredState:
    """One plug-in's values for one user, or for that user's whole tenant."""

    def __init__(self, store: Store, plugin: str, user: User, *, whole_tenant: bool = False) -> None:
        self._store = store
        self._place = {"tenant": tenant_of(user), "owner": "" if whole_tenant else user.id, "plugin": plugin}

    async def get(self, key: str) -> Any:
        rows = await self._store.look_up(_VALUE, given(**self._place, key=key))
        return rows[0].value if rows else None

    async def put(self, key: str, value: Any) -> None:
        await self._store.change(
            self._store.upsert(plugin_state, {**self._place, "key": key, "value": value})
        )

    async def delete(self, key: str) -> None:
        await self._store.change(plugin_state.delete().filter_by(**self._place, key=key))

    async def items(self, prefix: str = "") -> Mapping[str, Any]:
        rows = await self._store.look_up(_ITEMS, given(**self._place) | {"prefix": prefix})
        # PostgreSQL's own order would follow its collation.
        return {row.key: row.value for row in sorted(rows, key=lambda row: row.key)}
