"""Timers and their past runs. A run is made under a lease, and stored only while that lease stands."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Executable, Row, and_, select

from fidara_core.store.chats import Ending, titled
from fidara_core.store.database import Store
from fidara_core.store.lease import Lease
from fidara_core.store.tables import conversations, messages, new_id, now, owned, owner_of, timer_runs, timers
from fidara_core.user import User

LEASE = Lease(timers.c.leased_until, seconds=30, renewal_seconds=5)
RUNS_KEPT = 50  # for each timer: so many with a reply, and so many without
RUNS_LISTED = 100
# A chat that a timer began, and in which the user has not written.
UNTOUCHED_CHAT = (conversations.c.updated_at == conversations.c.created_at) & (
    select(timer_runs.c.id).where(timer_runs.c.id == conversations.c.id).exists()
)


def freed() -> dict[str, Any]:
    """The values that end a lease, so that whoever held it can store nothing."""
    return {"lease": "", "leased_until": now(), "attempts": 0}


def setting(store: Store, user: User, row: Mapping[str, Any]) -> Executable:
    """A timer that is replaced keeps its token, so the links that were sent still stop it."""
    values = {**row, **freed()}
    return store.upsert(timers, values | owner_of(user) | {"token": new_id()}, values)


def named(token: str) -> ColumnElement[bool]:
    return timers.c.token == token


def held(claimed: Row[Any]) -> ColumnElement[bool]:
    return and_(named(claimed.token), timers.c.lease == claimed.lease)


def is_due(moment: datetime) -> ColumnElement[bool]:
    return timers.c.due_at <= moment


async def waiting(store: Store, moment: datetime, agents: Sequence[str], limit: int) -> list[Row[Any]]:
    """The due timers that no process holds, the longest due first."""
    query = select(timers.c.token, timers.c.tenant, timers.c.owner).order_by(timers.c.due_at).limit(limit)
    return await store.all(query.where(is_due(moment), LEASE.lapsed(), timers.c.agent.in_(agents)))


async def claim(store: Store, which: ColumnElement[bool]) -> Row[Any] | None:
    """Of several processes that try, one gets the timer."""
    taken = {"lease": new_id(), "leased_until": LEASE.deadline(), "attempts": timers.c.attempts + 1}
    return await store.first(timers.update().where(which, LEASE.lapsed()).values(taken).returning(timers))


async def pause(store: Store, which: ColumnElement[bool]) -> bool:
    return bool(await store.change(timers.update().where(which).values(due_at=None, **freed())))


async def finish(store: Store, claimed: Row[Any], then: Sequence[Executable]) -> bool:
    """False, with nothing stored, if the timer was changed meanwhile. It ends unless `then` sets it again."""
    still_ours = timers.update().where(held(claimed)).values(leased_until=now())
    return bool(await store.change(still_ours, *then, timers.delete().where(held(claimed))))


def recording(user: User, run: Mapping[str, Any], question: str, ending: Ending | None) -> list[Executable]:
    """The statements that keep a run with its reply, and drop the timer's oldest runs."""
    own, run_id, moment = owner_of(user), run["id"], now()
    alike = owned(timer_runs, user, plugin=run["plugin"], key=run["key"]) & (
        timer_runs.c.message_id.is_not(None) if ending else timer_runs.c.message_id.is_(None)
    )
    newest_first = select(timer_runs.c.id).where(alike).order_by(timer_runs.c.created_at.desc())
    old = newest_first.offset(RUNS_KEPT - 1).correlate(None)
    statements: list[Executable] = [
        conversations.delete().where(conversations.c.id.in_(old), UNTOUCHED_CHAT),
        timer_runs.delete().where(timer_runs.c.id.in_(old)),
    ]
    if ending:
        chat = {"id": run_id, "created_at": moment, "updated_at": moment, **titled(question)}
        message = {"id": run_id, "conversation_id": run_id, "question": question, "quotes_rows": False}
        statements += [
            conversations.insert().values(chat | own),
            messages.insert().values(**message, **ending.message, **own, searchable=question.casefold()),
            *ending.inserts(user, run_id),
        ]
    return [*statements, timer_runs.insert().values(**run, **own, message_id=ending and run_id)]


async def runs(store: Store, user: User, plugin: str, key: str | None, replies: bool) -> list[Row[Any]]:
    query = select(timer_runs).where(owned(timer_runs, user, plugin=plugin))
    if key is not None:
        query = query.where(timer_runs.c.key == key)
    if replies:
        query = query.where(timer_runs.c.message_id.is_not(None))
    return await store.all(query.order_by(timer_runs.c.created_at.desc()).limit(RUNS_LISTED))
