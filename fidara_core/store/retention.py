"""Removing what has grown old."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Table, exists, select, tuple_

from fidara_core.store import chats, tables
from fidara_core.store.database import Store

SWEEP_SECONDS = 3600
PER_SWEEP_STEP = 100
log = logging.getLogger(__name__)


async def expire(store: Store, before: datetime) -> None:
    """In short transactions, so that turns go on meanwhile."""
    in_a_chat = exists().where(tables.chat_files.c.file_id == tables.files.c.id)
    old: dict[Table, ColumnElement[bool]] = {
        tables.conversations: tables.conversations.c.updated_at < before,
        tables.files: (tables.files.c.created_at < before) & ~in_a_chat,
        tables.plan_cache: tables.plan_cache.c.used_at < before,
        tables.timer_runs: tables.timer_runs.c.created_at < before,
        tables.audit_trail: tables.audit_trail.c.created_at < before,
    }
    old_chats = select(tables.conversations.c.id).where(old[tables.conversations])
    await chats.delete_messages(store, tables.messages.c.conversation_id.in_(old_chats))
    for table, is_old in old.items():
        some = select(*table.primary_key).where(is_old).limit(PER_SWEEP_STEP).correlate(None)
        # The condition stands twice, so that PostgreSQL tests it again on a row that has just been used.
        while await store.change(table.delete().where(is_old, tuple_(*table.primary_key).in_(some))):
            await asyncio.sleep(0)


@asynccontextmanager
async def expiring(store: Store, days: int) -> AsyncIterator[None]:
    async def sweep() -> None:
        while True:
            try:
                await expire(store, tables.now() - timedelta(days=days))
            except Exception:
                log.exception("Old chats could not be removed. The next sweep tries again.")
            await asyncio.sleep(SWEEP_SECONDS)

    task = asyncio.create_task(sweep())
    try:
        yield
    finally:
        task.cancel()
        await asyncio.wait([task])
