"""Sharing a limited number of calls to the app among tenants, and within a tenant among its users."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

from fidara_core.errors import AppBusy
from fidara_core.user import User

Tenant = str | None


@dataclass(frozen=True)
class Shares:
    """How many calls may run at once, and for how many seconds one may wait. Users with no tenant share the total."""

    total: int
    per_tenant: int
    per_user: int
    wait: float


class FairQueue:
    """A free place goes to the tenant that has the fewest, and there to the user that has. Equals take turns."""

    def __init__(self, shares: Shares) -> None:
        self._shares = shares
        self._by_tenant: Counter[Tenant] = Counter()
        self._by_user: Counter[tuple[Tenant, str]] = Counter()
        # Whoever is served moves to the end of their dict.
        self._waiting: dict[Tenant, dict[str, deque[asyncio.Event]]] = {}

    @asynccontextmanager
    async def place(self, user: User) -> AsyncIterator[None]:
        """Raises `AppBusy` if none comes free in time."""
        tenant, admitted = user.tenant, asyncio.Event()
        self._waiting.setdefault(tenant, {}).setdefault(user.id, deque()).append(admitted)
        try:
            self._admit()
            try:
                async with asyncio.timeout(self._shares.wait):
                    await admitted.wait()
            except TimeoutError:
                raise AppBusy("A call waited longer than FIDARA_QUERY_WAIT for its turn.") from None
            yield
        finally:
            if admitted.is_set():
                # Unlike counting down one key, this drops those that reach zero.
                self._by_tenant -= Counter([tenant])
                self._by_user -= Counter([(tenant, user.id)])
                self._admit()
            else:
                self._leave_line(tenant, user.id, admitted)

    def _admit(self) -> None:
        while self._by_tenant.total() < self._shares.total and (chosen := self._next()):
            tenant, user_id = chosen
            users = self._waiting[tenant] = self._waiting.pop(tenant)
            line = users[user_id] = users.pop(user_id)
            self._by_tenant[tenant] += 1
            self._by_user[chosen] += 1
            line[0].set()
            self._leave_line(tenant, user_id, line[0])

    def _next(self) -> tuple[Tenant, str] | None:
        for tenant in sorted(self._waiting, key=self._by_tenant.__getitem__):
            if tenant is None or self._by_tenant[tenant] < self._shares.per_tenant:
                user = min(((tenant, each) for each in self._waiting[tenant]), key=self._by_user.__getitem__)
                if self._by_user[user] < self._shares.per_user:
                    return user
        return None

    def _leave_line(self, tenant: Tenant, user_id: str, waiter: asyncio.Event) -> None:
        users = self._waiting[tenant]
        users[user_id].remove(waiter)
        if not users[user_id]:
            del users[user_id]
        if not users:
            del self._waiting[tenant]
