"""What a tenant's admins look after: metrics, verified questions, and the questions that went wrong."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Row, delete, select

from fidara_core.api.rejections import NotFound
from fidara_core.store.database import Store
from fidara_core.store.tables import (
    failed_questions,
    in_tenant,
    metrics,
    newest_first,
    owner_of,
    plan_cache,
    verified_questions,
)
from fidara_core.user import User


async def save_metric(store: Store, admin: User, name: str, definition: Mapping[str, Any]) -> None:
    await store.change(store.upsert(metrics, {"name": name, "definition": definition, **owner_of(admin)}))


async def remove_metric(store: Store, admin: User, name: str) -> None:
    if not await store.change(delete(metrics).where(in_tenant(metrics, admin, name=name))):
        raise NotFound("There is no such metric.")


async def list_verified(store: Store, admin: User) -> list[Row[Any]]:
    table = verified_questions
    return await store.all(newest_first(table).where(in_tenant(table, admin)))


async def remove_verified(store: Store, admin: User, id: str) -> None:
    table = verified_questions
    if not await store.change(delete(table).where(in_tenant(table, admin, id=id))):
        raise NotFound("There is no such verified question.")


async def list_failed(store: Store, admin: User, offset: int, limit: int) -> list[Row[Any]]:
    table = failed_questions
    shown = select(table.c.question, table.c.reason, table.c.comment, table.c.created_at)
    newest = shown.where(in_tenant(table, admin)).order_by(table.c.created_at.desc())
    return await store.all(newest.offset(offset).limit(limit))


async def forget_cached_plans(store: Store, admin: User) -> None:
    await store.change(delete(plan_cache).where(in_tenant(plan_cache, admin)))
