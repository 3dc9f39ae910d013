"""The `timers` handle."""

import asyncio
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, select

from fidara_core.api.rejections import Conflict, Forbidden, Invalid
from fidara_core.api.source import KnowsUsers
from fidara_core.api.timers import Done, Timer, TimerRun
from fidara_core.session.session import Session
from fidara_core.store import timers as kept
from fidara_core.store.chats import not_found
from fidara_core.store.limits import count_turn
from fidara_core.store.tables import in_tenant, owned, timers
from fidara_core.text.messages import say
from fidara_core.turn.jobs.timer_rows import kept_caller, row_of, timer_of


class TimersHandle:
    """One plug-in's timers for one user."""

    def __init__(self, session: Session, plugin: str) -> None:
        self._session, self._plugin, self._user = session, plugin, session.user
        self._store, self._settings = session.services.store, session.services.settings

    async def available(self) -> bool:
        source = self._session.services.source
        return isinstance(source, KnowsUsers) and (await self._session.access()).schedules

    async def set(self, timer: Timer) -> None:
        if not await self.available():
            raise Invalid(say("no_timers", self._user.locale))
        row = row_of(timer, self._plugin, kept_caller(self._session.caller, self._settings))
        await self._store.change(kept.setting(self._store, self._user, row))

    async def get(self, key: str) -> Timer | None:
        row = await self._store.first(select(timers).where(self._mine(key=key)))
        return timer_of(row, self._settings) if row else None

    async def all(self, prefix: str = "") -> Sequence[Timer]:
        return await self._listed(self._mine(), prefix)

    async def of_everyone(self, prefix: str = "") -> Sequence[Timer]:
        if not self._session.is_admin:
            raise Forbidden(say("admins_only", self._user.locale))
        return await self._listed(in_tenant(timers, self._user, plugin=self._plugin), prefix)

    async def move(self, key: str, at: datetime | None) -> None:
        changes = {"due_at": at, "caller": kept_caller(self._session.caller, self._settings), **kept.freed()}
        await self._store.change(timers.update().where(self._mine(key=key)).values(changes))

    async def cancel(self, key: str) -> None:
        await self._store.change(timers.delete().where(self._mine(key=key)))

    async def run_now(self, key: str) -> Done:
        from fidara_core.turn.jobs.timer_run import run_timer  # It makes these handles in its turn.

        services = self._session.services
        if await self.get(key) is None:
            raise not_found(self._user)
        await count_turn(self._store, self._user, self._settings.turns_per_minute, services.clock())
        claimed = await kept.claim(self._store, self._mine(key=key))
        # A request that is dropped must not cut a run short, or what it has sent would be sent again.
        done = await asyncio.shield(run_timer(services, claimed, by_hand=True)) if claimed else None
        if not done:
            raise Conflict(say("timer_busy", self._user.locale))
        return done

    async def runs(self, key: str | None = None, *, replies: bool = False) -> Sequence[TimerRun]:
        rows = await kept.runs(self._store, self._user, self._plugin, key, replies)
        return [TimerRun(row.id, row.key, row.ran_at, row.note, bool(row.message_id)) for row in rows]

    async def _listed(self, whose: ColumnElement[bool], prefix: str) -> Sequence[Timer]:
        rows = await self._store.all(select(timers).where(whose).order_by(timers.c.created_at))
        return [timer_of(row, self._settings) for row in rows if row.key.startswith(prefix)]

    def _mine(self, **equal: Any) -> ColumnElement[bool]:
        return owned(timers, self._user, plugin=self._plugin, **equal)
