"""JSON that a plug-in keeps by key, so that it needs no table of its own."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from sqlalchemy import Select, bindparam, false, func, or_, select

from fidara_core.store.database import Store
from fidara_core.store.tables import AnyText, given, matching, plugin_state, tenant_of
from fidara_core.user import User

_PLACE = ("tenant", "owner", "plugin")
_VALUE = select(plugin_state.c.value).where(matching(plugin_state, *_PLACE, "key"))
_ANYONES = select(plugin_state.c.value).where(matching(plugin_state, "tenant", "plugin", "key")).limit(1)


@cache
def _items(count: int) -> Select[Any]:
    """The statement for this many prefixes, whose parameters are prefix0, prefix1 and so on."""
    prefixes = [bindparam(f"prefix{number}", type_=AnyText) for number in range(count)]
    starts = (func.substr(plugin_state.c.key, 1, func.length(each)) == each for each in prefixes)
    place = matching(plugin_state, *_PLACE)
    return select(plugin_state.c.key, plugin_state.c.value).where(place, or_(false(), *starts))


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

    async def update(self, key: str, change: Callable[[Any], Any]) -> Any:
        row = plugin_state.update().filter_by(**self._place, key=key)
        async with self._store.begin() as connection:
            # Writing first locks the row on either store.
            found = (await connection.execute(row.values(key=key).returning(plugin_state.c.value))).first()
            if found is None:
                return None
            await connection.execute(row.values(value=(value := change(found.value))))
        return value

    async def of_anyone(self, key: str) -> Any:
        place = given(tenant=self._place["tenant"], plugin=self._place["plugin"], key=key)
        rows = await self._store.look_up(_ANYONES, place)
        return rows[0].value if rows else None

    async def delete(self, key: str) -> None:
        await self._store.change(plugin_state.delete().filter_by(**self._place, key=key))

    async def items(self, prefix: str | tuple[str, ...] = "") -> Mapping[str, Any]:
        prefixes = [prefix] if isinstance(prefix, str) else prefix
        values = {f"prefix{number}": each for number, each in enumerate(prefixes)}
        rows = await self._store.look_up(_items(len(prefixes)), given(**self._place) | values)
        # PostgreSQL's own order would follow its collation.
        return {row.key: row.value for row in sorted(rows, key=lambda row: row.key)}
