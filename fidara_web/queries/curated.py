"""What a tenant's admins define: metrics, filters, wording and verified questions, with their earlier versions."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Row, delete

from fidara_core.ir import Plan
from fidara_core.store import definitions, plans
from fidara_core.store.database import Store
from fidara_core.store.state import StoredState
from fidara_core.store.tables import (
    in_tenant,
    metrics,
    newest_first,
    now,
    owner_of,
    plan_cache,
    verified_questions,
)
from fidara_core.user import User

VERSIONS_KEPT = 20
Definition = Mapping[str, Any]


async def list_verified(store: Store, admin: User) -> list[Row[Any]]:
    table = verified_questions
    return await store.all(newest_first(table).where(in_tenant(table, admin)))


async def of_kind(store: Store, admin: User, kind: str) -> dict[str, Definition]:
    """By name, or for verified questions by id."""
    if kind == "verified":
        return {
            row.id: {"question": row.question, "plan": row.plan} for row in await list_verified(store, admin)
        }
    stored = await definitions.of_tenant(store, admin)
    return {name: each for (its_kind, name), each in stored.items() if its_kind == kind}


async def replace(store: Store, admin: User, kind: str, name: str, definition: Definition | None) -> None:
    """None deletes. What was there is kept first, so that a failure halfway loses nothing."""
    if earlier := (await of_kind(store, admin, kind)).get(name):
        await _keep_version(store, admin, kind, name, earlier, deleted=definition is None)
    if kind in definitions.STATE_OF:
        state = StoredState(store, definitions.STATE_OF[kind], admin, whole_tenant=True)
        await (state.put(name, definition) if definition else state.delete(name))
    elif definition is None:
        table, key = (metrics, "name") if kind == "metrics" else (verified_questions, "id")
        await store.change(delete(table).where(in_tenant(table, admin, **{key: name})))
    elif kind == "metrics":
        await store.change(store.upsert(metrics, {"name": name, "definition": definition, **owner_of(admin)}))
    else:
        await plans.verify(store, admin, definition["question"], Plan.model_validate(definition["plan"]))
    await forget_cached_plans(store, admin)


async def versions(store: Store, admin: User, kind: str) -> list[Any]:
    return list((await _versions(store, admin).items(f"{kind}\n")).values())


async def forget_cached_plans(store: Store, admin: User) -> None:
    await store.change(delete(plan_cache).where(in_tenant(plan_cache, admin)))


def _versions(store: Store, admin: User) -> StoredState:
    return StoredState(store, "=versions", admin, whole_tenant=True)


async def _keep_version(
    store: Store, admin: User, kind: str, name: str, definition: Definition, *, deleted: bool
) -> None:
    state, prefix, ended_at = _versions(store, admin), f"{kind}\n{name}\n", now().isoformat()
    known_as = definition.get("question", name)
    version = {"name": known_as, "definition": definition, "ended_at": ended_at, "deleted": deleted}
    await state.put(prefix + ended_at, version)
    for key in list(await state.items(prefix))[:-VERSIONS_KEPT]:
        await state.delete(key)
