"""The metrics, named filters and wording that a tenant's admins have defined."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import literal, select, union_all

from fidara_core.store.database import Store
from fidara_core.store.tables import given, matching, metrics, plugin_state, tenant_of
from fidara_core.user import User

Definitions = Mapping[tuple[str, str], Mapping[str, Any]]
"""Each definition by its kind (`metrics`, `filters` or `wording`) and name."""

# Filters and wording are tenant-wide state, each kind under a name that no plug-in can have.
STATE_OF = {"filters": "=filters", "wording": "=wording"}
_DEFINED = union_all(
    select(literal("metrics").label("kind"), metrics.c.name, metrics.c.definition).where(
        matching(metrics, "tenant")
    ),
    *(
        select(literal(kind), plugin_state.c.key, plugin_state.c.value).where(
            matching(plugin_state, "tenant", "owner"), plugin_state.c.plugin == state
        )
        for kind, state in STATE_OF.items()
    ),
)


async def of_tenant(store: Store, user: User) -> Definitions:
    """Every request reads them afresh, so a change holds at once in every process."""
    rows = await store.look_up(_DEFINED, given(tenant=tenant_of(user), owner=""))
    return {(row.kind, row.name): row.definition for row in rows}
