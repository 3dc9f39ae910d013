"""Proposals and their approvals. Every change of state is one conditional UPDATE, so processes can race."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import ColumnElement, Row, Update, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.proposal import Form, LineForm
from fidara_core.store import write_rows
from fidara_core.store.chats import not_found
from fidara_core.store.database import Store
from fidara_core.store.held_row import EDITABLE, UNANSWERED, HeldRow
from fidara_core.store.lease import Lease
from fidara_core.store.tables import (
    in_tenant,
    new_id,
    now,
    owned,
    owner_of,
    proposal_rows,
    proposals,
    tenant_of,
    write_approvals,
)
from fidara_core.user import User

LEASE = Lease(proposals.c.alive_until, seconds=10, renewal_seconds=2)
UNAPPROVED_KEPT = timedelta(days=7)


class Held(BaseModel):
    """A proposal as it is stored, without its rows.

    `note` is the key of a message. `subject` stands for the one record that it is about, if there is one.
    `fingerprint` is the access that read its old values, and `timezone` the zone of its datetimes. `source` is
    the digest of what its rows came from, such as a file. A document's `lines` are stored within its form.
    """

    id: str
    form: Form
    title: str
    subject: str
    row_count: int
    fingerprint: str
    timezone: str
    approval_id: str | None
    expires_at: datetime
    verified: bool
    state: Literal["held", "revoked", "applying", "stopped", "done"] = "held"
    note: str = ""
    successor: str | None = None
    undoes: str | None = None
    source: str = ""
    amendment: str | None = None
    lines: LineForm | None = None

    @property
    def is_of_file(self) -> bool:
        """Whether it is the check of a stored file, which is then its subject as well as its source."""
        return bool(self.source) and self.subject == self.source

    def columns(self) -> dict[str, Any]:
        form = self.form.model_dump(mode="json")
        if self.lines:
            form["lines"] = self.lines.model_dump(mode="json")
        return self.model_dump(exclude={"lines"}) | {"form": form}

    def unchanged(self) -> ColumnElement[bool]:
        """Holds while nobody else has moved it on."""
        return (
            self._same_approval()
            & (proposals.c.state == self.state)
            & (proposals.c.successor == self.successor)
        )

    def running(self) -> ColumnElement[bool]:
        return self._same_approval() & (proposals.c.state == "applying")

    def _same_approval(self) -> ColumnElement[bool]:
        return (proposals.c.id == self.id) & (proposals.c.approval_id == self.approval_id)


class Resumption(BaseModel):
    """For whom another process may go on with an import, and for how many `seconds` after its last sign of life.

    That is as long as an approval lasts, so that an old backup sends nothing again. `left` counts down, since
    an import may itself be what kills its process.
    """

    owner: dict[str, Any]
    seconds: float
    left: int = 3


@dataclass(frozen=True)
class Start:
    """A run that has just begun. `ahead` are the tenant's runs that were already under way."""

    held: Held
    ahead: Sequence[Held]


async def create(
    store: Store, user: User, held: Held, rows: Sequence[HeldRow], predecessor: Held | None, moment: datetime
) -> bool:
    """False where the predecessor has moved on meanwhile. Long-expired proposals that sent nothing are dropped."""
    long_ago = moment - UNAPPROVED_KEPT
    forgotten = owned(proposals, user) & (proposals.c.expires_at < long_ago) & ~_was_approved()
    await store.change(proposals.delete().where(forgotten, proposals.c.id != (predecessor or held).id))
    stored = await write_rows.as_columns(held.id, rows)
    async with store.begin() as connection:
        if predecessor:
            linked = await connection.execute(
                proposals.update().where(predecessor.unchanged()).values(successor=held.id)
            )
            if not linked.rowcount:
                return False
        await connection.execute(proposals.insert(), held.columns() | owner_of(user))
        if stored:
            await connection.execute(proposal_rows.insert().values(owner_of(user)), stored)
        await _issue(connection, user, held)
    return True


async def renew(store: Store, user: User, held: Held, fresh: Held, rows: Sequence[HeldRow]) -> bool:
    changes = fresh.columns() | {"state": "held", "note": "", "stopping": False}
    del changes["amendment"]
    stored = await write_rows.as_columns(held.id, rows)
    async with store.begin() as connection:
        renewed = await connection.execute(proposals.update().where(held.unchanged()).values(changes))
        if not renewed.rowcount:
            return False
        await write_rows.replace(connection, stored, EDITABLE)
        await _issue(connection, user, fresh)
    return True


async def note_amendment(store: Store, held: Held, amendment: str) -> None:
    await store.change(proposals.update().where(proposals.c.id == held.id).values(amendment=amendment))


async def standing_amendment(store: Store, amendment: str | None) -> str | None:
    """This amendment or, if it was revoked, the one that was approved before it."""
    query = select(proposals.c.state, proposals.c.amendment).where(proposals.c.id == amendment)
    found = await store.first(query) if amendment else None
    return found and (found.amendment if found.state == "revoked" else amendment)


async def latest(store: Store, user: User, limit: int, **where: str) -> list[Held]:
    """The user's newest proposals first."""
    query = select(proposals.c.id).where(owned(proposals, user, **where))
    found = await store.all(query.order_by(proposals.c.created_at.desc()).limit(limit))
    return [await read(store, user, row.id) for row in found]


async def next_check(store: Store, user: User, held: Held) -> str | None:
    """The proposal that the next check of the same file made."""
    # Stores from before a file was its proposal's subject have only the source to go by.
    same_file = proposals.c.source if held.state == "revoked" else proposals.c.subject
    query = select(proposals.c.id).where(owned(proposals, user), same_file == held.source)
    later = query.where(proposals.c.created_at > _made(held)).order_by(proposals.c.created_at).limit(1)
    found = await store.first(later) if held.source else None
    return found.id if found else None


async def read(store: Store, user: User, proposal_id: str) -> Held:
    return await _one(store, user, owned(proposals, user, id=proposal_id))


async def approved_in_tenant(store: Store, user: User, proposal_id: str) -> Held:
    return await _one(store, user, in_tenant(proposals, user, id=proposal_id) & _was_approved())


async def approved_by(store: Store, user: User, approval_id: str) -> tuple[Held, bool]:
    """The proposal that an approval id was issued for, and whether that id has been used."""
    query = select(write_approvals).where(owned(write_approvals, user, id=approval_id))
    found = await store.one(query, not_found(user))
    return await read(store, user, found.proposal_id), found.approved_at is not None


async def rivals(store: Store, user: User, held: Held) -> list[str]:
    """The older proposals about the same record that still wait for approval."""
    waiting = owned(proposals, user, subject=held.subject, state="held")
    query = select(proposals.c.id).where(waiting, proposals.c.created_at < _made(held))
    return [row.id for row in await store.all(query)]


async def is_discarded(store: Store, proposal_id: str) -> bool:
    found = await store.first(select(proposals.c.note).where(proposals.c.id == proposal_id))
    return found is None or found.note == "discarded"


async def revoke(store: Store, user: User, proposal_id: str, note: str) -> None:
    """Only one that waits: what was sent stays on record as it is."""
    await _revoke(store, owned(proposals, user, id=proposal_id), note, "stopped")


async def revoke_source(store: Store, user: User, source: str, note: str) -> None:
    """Revoke all that waits and came from one source, with its amendments."""
    own = owned(proposals, user, source=source)
    amendments = select(proposals.c.amendment).where(own).correlate(None)
    await _revoke(store, proposals.c.id.in_(amendments), note, note)
    await _revoke(store, own, note, note)
    # One that was stopped has no approval, but could be given a new one for the old values.
    await store.change(proposals.update().where(own, proposals.c.state == "stopped").values(note=note))


async def _revoke(store: Store, which: ColumnElement[bool], note: str, note_if_begun: str) -> None:
    waiting = which & (proposals.c.state == "held")
    await store.change(proposals.update().where(waiting, ~_was_approved()).values(state="revoked", note=note))
    await store.change(proposals.update().where(waiting).values(state="stopped", note=note_if_begun))


async def spend(
    store: Store, user: User, held: Held, moment: datetime, resumption: Resumption | None = None
) -> Start | None:
    """None for all but one of those who ever try an approval."""
    start = proposals.update().where(
        held.unchanged(), proposals.c.state == "held", proposals.c.expires_at > moment
    )
    given = {"approved_at": moment, "user_name": user.display_name, "role": user.role}
    used = write_approvals.update().where(write_approvals.c.id == held.approval_id).values(given)
    run = {"alive_until": LEASE.deadline(), "resumption": resumption and resumption.model_dump()}
    return await _start(store, user, held, start.values(state="applying", **run), used)


async def abandoned(store: Store) -> list[tuple[Held, Resumption]]:
    """The imports whose process has died, and that another may go on with."""
    lately = proposals.c.alive_until > now() - UNAPPROVED_KEPT
    found = await store.all(select(proposals).where(LEASE.lapsed(), lately, proposals.c.state == "applying"))
    return [(_held(row), resumption) for row in found if (resumption := _resumption(row))]


async def take_over(store: Store, user: User, held: Held, resumption: Resumption) -> Start | None:
    """For one of all who try. The run gets a new id, so that the old one, if it was only slow, claims no more."""
    taken = held.model_copy(update={"approval_id": new_id()})
    run = {
        "approval_id": taken.approval_id,
        "alive_until": LEASE.deadline(),
        "resumption": resumption.model_dump() | {"left": resumption.left - 1},
    }
    change = proposals.update().where(held.running(), LEASE.lapsed(), ~proposals.c.stopping).values(run)
    return await _start(store, user, taken, change, _doubt_sending(held))


async def _start(store: Store, user: User, held: Held, change: Update, then: Update) -> Start | None:
    """A tenant's runs start one after another, so that of any two, exactly one finds the other ahead of it."""
    others = select(proposals).where(
        in_tenant(proposals, user, state="applying"), ~LEASE.lapsed(), proposals.c.id != held.id
    )
    async with store.begin() as connection:
        await store.lock(connection, f"write runs/{tenant_of(user)}")
        if not (await connection.execute(change)).rowcount:
            return None
        await connection.execute(then)
        return Start(held, [_held(row) for row in await connection.execute(others)])


async def is_yet_to_send(store: Store, held: Held, number: int) -> bool:
    """Whether a run is alive, and has rows up to this number that the app has not answered."""
    rows = select(proposal_rows.c.number).join(proposals).where(held.running(), ~LEASE.lapsed())
    waiting = rows.where(proposal_rows.c.number <= number, proposal_rows.c.state.in_(UNANSWERED))
    return await store.first(waiting.limit(1)) is not None


async def may_go_on(store: Store, held: Held) -> bool:
    return await store.first(select(proposals.c.id).where(held.running(), ~proposals.c.stopping)) is not None


async def ask_to_stop(store: Store, held: Held) -> None:
    await store.change(proposals.update().where(held.running()).values(stopping=True))


async def finish(store: Store, held: Held, note: str, *only_if: ColumnElement[bool]) -> None:
    """End a run. A row that is still being sent is from then on in doubt."""
    end = (
        proposals.update()
        .where(held.running(), *only_if)
        .values(state="stopped" if note else "done", note=note, resumption=None)
    )
    await store.change(end, _doubt_sending(held))


async def approvals(
    store: Store, user: User, whole_tenant: bool, limit: int, offset: int
) -> list[tuple[Row[Any], Held]]:
    whose = in_tenant if whole_tenant else owned
    used = select(write_approvals).where(
        whose(write_approvals, user), write_approvals.c.approved_at.is_not(None)
    )
    order = write_approvals.c.approved_at.desc(), write_approvals.c.created_at.desc()
    found = await store.all(used.order_by(*order).limit(limit).offset(offset))
    return [(row, await _one(store, user, proposals.c.id == row.proposal_id)) for row in found]


async def last_approved(store: Store, user: User, among: Sequence[Held]) -> str | None:
    approved_at, proposal_id = write_approvals.c.approved_at, write_approvals.c.proposal_id
    used = owned(write_approvals, user), approved_at.is_not(None), proposal_id.in_(each.id for each in among)
    order = approved_at.desc(), write_approvals.c.created_at.desc()
    found = await store.first(select(proposal_id).where(*used).order_by(*order).limit(1))
    return found.proposal_id if found else None


async def _one(store: Store, user: User, which: ColumnElement[bool]) -> Held:
    found = await store.one(select(proposals).where(which), not_found(user))
    held = _held(found)
    if held.state == "applying" and found.alive_until < now() and not _resumption(found):
        await finish(store, held, "interrupted", LEASE.lapsed())
        return await _one(store, user, which)
    return held


def _held(found: Row[Any]) -> Held:
    return Held.model_validate(found._asdict() | {"lines": found.form.get("lines")})


def _resumption(found: Row[Any]) -> Resumption | None:
    """That of a run whose lease has lapsed, if it still applies."""
    if not found.resumption or found.stopping:
        return None
    resumption = Resumption.model_validate(found.resumption)
    silent_seconds = (now() - found.alive_until).total_seconds() + LEASE.seconds
    return resumption if resumption.left and silent_seconds < resumption.seconds else None


def _doubt_sending(held: Held) -> Update:
    return proposal_rows.update().filter_by(proposal_id=held.id, state="sending").values(state="in_doubt")


async def _issue(connection: AsyncConnection, user: User, held: Held) -> None:
    if held.approval_id:
        approval = {"id": held.approval_id, "proposal_id": held.id, **owner_of(user)}
        await connection.execute(write_approvals.insert(), approval)


def _made(held: Held) -> ColumnElement[datetime]:
    return select(proposals.c.created_at).where(proposals.c.id == held.id).correlate(None).scalar_subquery()


def _was_approved() -> ColumnElement[bool]:
    return exists().where(
        write_approvals.c.proposal_id == proposals.c.id, write_approvals.c.approved_at.is_not(None)
    )
