"""Background jobs. A job has a row until it ends, and every write to it is made under its lease."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Executable, Row, func, select

from fidara_core.store.chats import Ending
from fidara_core.store.database import Store
from fidara_core.store.lease import Lease
from fidara_core.store.outage import patiently
from fidara_core.store.tables import checkpoints, jobs, messages, new_id, now, owned, owner_of
from fidara_core.user import User

LEASE = Lease(jobs.c.leased_until, seconds=30, renewal_seconds=2)


async def count(store: Store, user: User) -> int:
    [(found,)] = await store.all(select(func.count()).where(owned(jobs, user)))
    return int(found)


async def unclaimed(store: Store) -> list[Row[Any]]:
    """The jobs that no process holds, the oldest first."""
    free = select(jobs.c.message_id, jobs.c.caller, jobs.c.created_at).where(LEASE.lapsed())
    return await store.all(free.order_by(jobs.c.created_at))


async def claim(store: Store, message_id: str) -> Row[Any] | None:
    """Of several processes that try, one gets the job."""
    free = (jobs.c.message_id == message_id) & (LEASE.lapsed())
    taken = {"lease": new_id(), "leased_until": LEASE.deadline(), "attempts": jobs.c.attempts + 1}
    return await store.first(jobs.update().where(free).values(taken).returning(jobs))


async def cancel(store: Store, user: User, message_id: str, answer: Mapping[str, Any]) -> bool:
    """False where the message has no job, or no longer has one."""
    gone = jobs.delete().where(owned(jobs, user, message_id=message_id))
    return bool(await store.change(gone, _message(message_id, {"answer": answer, "fingerprint": None})))


@dataclass(frozen=True)
class ClaimedJob:
    """A job that this process has claimed, and the token that proves it.

    Each method that writes gives False, and changes nothing, once the job is cancelled or another's.
    Those that keep work wait out a restart of the store, so that no model call is paid for twice.
    """

    store: Store
    user: User
    message_id: str
    token: str

    async def hand_back(self) -> bool:
        """Free the job at once. Nothing went wrong with it, so this attempt does not count."""
        return await self._write({"lease": "", "leased_until": now(), "attempts": jobs.c.attempts - 1})

    async def show(self, steps: Mapping[str, Any], answer: Mapping[str, Any]) -> bool:
        return await self._save({"steps": steps}, _message(self.message_id, {"answer": answer}))

    async def keep(self, key: str, value: Any, model_calls: int, access_tag: str) -> bool:
        row = {"message_id": self.message_id, "key": key, "value": value, **owner_of(self.user)}
        return await self._save(
            {"model_calls": model_calls, "fingerprint": access_tag}, self.store.upsert(checkpoints, row)
        )

    async def kept(self) -> dict[str, Any]:
        query = select(checkpoints).where(checkpoints.c.message_id == self.message_id)
        return {row.key: row.value for row in await patiently(lambda: self.store.all(query))}

    async def start_over(self, fingerprint: str, answer: Mapping[str, Any]) -> bool:
        """Drop all that was read with another access."""
        return await self._save(
            {"fingerprint": fingerprint, "steps": {}},
            checkpoints.delete().where(checkpoints.c.message_id == self.message_id),
            _message(self.message_id, {"answer": answer, "fingerprint": fingerprint}),
        )

    async def finish(self, ending: Ending) -> bool:
        return await self._save(
            {"leased_until": now()},
            jobs.delete().where(self.held),
            _message(self.message_id, ending.message),
            *ending.inserts(self.user, self.message_id),
        )

    @property
    def held(self) -> ColumnElement[bool]:
        """Finds the job's row for as long as the claim stands."""
        return (jobs.c.message_id == self.message_id) & (jobs.c.lease == self.token)

    async def _save(self, changes: Mapping[str, Any], *then: Executable) -> bool:
        return await patiently(lambda: self._write(changes, *then))

    async def _write(self, changes: Mapping[str, Any], *then: Executable) -> bool:
        return bool(await self.store.change(jobs.update().where(self.held).values(changes), *then))


def _message(message_id: str, changes: Mapping[str, Any]) -> Executable:
    return messages.update().where(messages.c.id == message_id).values(changes)
