"""The limit on turns per minute. It is counted in the store, so it holds across processes."""

from collections.abc import Awaitable, Callable
from datetime import datetime
from functools import cache

from sqlalchemy import Executable, Table, case
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.rejections import RateLimited
from fidara_core.store.database import Insert, Store
from fidara_core.store.tables import owner_of, turn_counts
from fidara_core.text.messages import say
from fidara_core.user import User

Admission = Callable[[AsyncConnection], Awaitable[None]]


def admission(store: Store, user: User, per_minute: int, moment: datetime) -> Admission:
    """Counts a turn within a transaction, and raises `RateLimited` if it is one too many."""
    minute, second = divmod(int(moment.timestamp()), 60)

    async def count(connection: AsyncConnection) -> None:
        turn = {**owner_of(user), "minute": minute, "turns": 1}
        if per_minute and (await connection.execute(_counting(store.insert), turn)).scalar_one() > per_minute:
            raise RateLimited(say("rate_limited", user.locale, count=60 - second), 60 - second)

    return count


async def count_turn(store: Store, user: User, per_minute: int, moment: datetime) -> None:
    """For a turn that stores no message. Raises `RateLimited`."""
    async with store.begin(synced=False) as connection:
        await admission(store, user, per_minute, moment)(connection)


@cache
def _counting(insert_into: Callable[[Table], Insert]) -> Executable:
    insert, stored = insert_into(turn_counts), turn_counts.c
    # A process whose clock lags counts towards the newer minute, rather than starting the count again.
    fresh = stored.minute < insert.excluded.minute
    changes = {
        "minute": case((fresh, insert.excluded.minute), else_=stored.minute),
        "turns": case((fresh, 1), else_=stored.turns + 1),
    }
    counting = insert.on_conflict_do_update(index_elements=list(turn_counts.primary_key), set_=changes)
    return counting.returning(stored.turns)
