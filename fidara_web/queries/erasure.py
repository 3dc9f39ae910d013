"""Removing a user or a tenant. It walks the schema, so it misses no table."""

from sqlalchemy import func, select

from fidara_core.store import audit, tables
from fidara_core.store.database import Store
from fidara_core.trail import Trail
from fidara_core.user import User

# The tenant still relies on what an admin defined, so these rows stay and lose their author.
TENANTS_OWN = (tables.metrics, tables.verified_questions)


async def erase(store: Store, tenant: str, user_id: str | None, *, dry_run: bool = False) -> dict[str, int]:
    """One user, or with None the whole tenant, in one transaction. Gives the rows that it touched, by table.

    A table with no owner, as the plan cache is, may hold what any user typed. The tenant's part of it goes.
    """
    if user_id == "":
        raise ValueError("An empty owner stands for the whole tenant.")
    touched = {}
    async with store.begin(timed=False) as connection:
        for table in reversed(tables.metadata.sorted_tables):
            theirs = table.c.tenant == tenant
            if user_id and "owner" in table.c:
                theirs &= table.c.owner == user_id
            if dry_run:
                count = await connection.scalar(select(func.count()).where(theirs))
            else:
                change = (
                    table.update().values(owner="") if user_id and table in TENANTS_OWN else table.delete()
                )
                count = (await connection.execute(change.where(theirs))).rowcount
            if count:
                touched[table.name] = count
    return touched


async def note_erasure(store: Store, admin: User) -> None:
    """Who erased a user, but not whom."""
    await store.change(
        tables.audit_trail.insert().values(audit.entry(admin, Trail(tables.new_id()), "erasure"))
    )
