"""A proposal's rows, and the claims that let each be sent once."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Any

from sqlalchemy import Column, Row, Select, bindparam, case, func, or_, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.proposal import Earlier, RowState
from fidara_core.store.database import Store
from fidara_core.store.held_row import MAY_BE_SAVED, HeldRow
from fidara_core.store.outage import patiently
from fidara_core.store.tables import owned, owner_of, proposal_rows, proposals, write_claims
from fidara_core.user import User

if TYPE_CHECKING:
    from fidara_core.store.proposals import Held

PER_QUERY = 500
ROWS_WORTH_A_THREAD = 200
Columns = dict[str, Any]
_MARK_SENDING = (
    proposal_rows.update()
    .where(
        proposal_rows.c.proposal_id == bindparam("of"),
        proposal_rows.c.number.in_(bindparam("asked", expanding=True)),
        (proposal_rows.c.state == "sending")
        | (
            (proposal_rows.c.state == "ready")
            & proposal_rows.c.number.in_(bindparam("granted", expanding=True))
        ),
    )
    .values(state="sending")
    .returning(proposal_rows.c.number)
)


@dataclass(frozen=True)
class Sent:
    """A row that was sent to the app earlier, and when."""

    at: datetime
    row: HeldRow


async def as_columns(proposal_id: str, rows: Sequence[HeldRow]) -> list[Columns]:
    def convert() -> list[Columns]:
        return [
            {name: getattr(row, name) for name in ("number", "state", "earlier", "record_id", "origin")}
            | {"proposal_id": proposal_id, "body": row.model_dump(mode="json", exclude_defaults=True)}
            for row in rows
        ]

    return await asyncio.to_thread(convert) if len(rows) > ROWS_WORTH_A_THREAD else convert()


async def read(
    store: Store,
    proposal_id: str,
    states: Sequence[RowState] = (),
    *,
    after: int = -1,
    offset: int = 0,
    limit: int | None = None,
) -> list[HeldRow]:
    """The caller has checked whose proposal it is."""
    query = select(proposal_rows).filter_by(proposal_id=proposal_id).where(proposal_rows.c.number > after)
    if states:
        query = query.where(proposal_rows.c.state.in_(states))
    found = await store.all(query.order_by(proposal_rows.c.number).offset(offset).limit(limit))
    if len(found) > ROWS_WORTH_A_THREAD:
        return await asyncio.to_thread(list, map(_held_row, found))
    return list(map(_held_row, found))


async def counts(store: Store, proposal_id: str) -> tuple[dict[RowState, int], dict[Earlier, int]]:
    """All rows by state, and those held back as repeats by reason."""
    kinds = proposal_rows.c.state, proposal_rows.c.earlier
    query = select(*kinds, func.count().label("size")).filter_by(proposal_id=proposal_id)
    found = await store.all(query.group_by(*kinds))
    states: Counter[RowState] = Counter()
    for group in found:
        states[group.state] += group.size
    return dict(states), {group.earlier: group.size for group in found if group.state == "repeat"}


async def update(
    store: Store,
    proposal_id: str,
    rows: Sequence[HeldRow],
    was: Sequence[RowState],
    during: "Held | None" = None,
) -> None:
    """Store the rows that are still in one of the states `was`. With `during`, only while that run lasts.

    It waits out a restart of the store, since what the app has answered is known nowhere else.
    """

    async def write() -> None:
        async with store.begin() as connection:
            if during is None or await _still_running(connection, during):
                await replace(connection, stored, was)

    if stored := await as_columns(proposal_id, rows):
        await patiently(write)


async def replace(connection: AsyncConnection, stored: Sequence[Columns], was: Sequence[RowState]) -> None:
    statement = proposal_rows.update().where(
        proposal_rows.c.proposal_id == bindparam("of"),
        proposal_rows.c.number == bindparam("at"),
        or_(*(proposal_rows.c.state == state for state in was)),
    )
    changes = [
        {name: row[name] for name in ("state", "earlier", "record_id", "body")}
        | {"of": row["proposal_id"], "at": row["number"]}
        for row in stored
    ]
    if changes:
        await connection.execute(statement, changes)


async def claim(store: Store, user: User, held: "Held", rows: Sequence[HeldRow]) -> set[int] | None:
    """Mark rows as being sent, and give the numbers of those that may go. None says that the run must stop.

    A row loses where an identical one has been claimed since it was shown, by any proposal or process.
    Before any is sent this may be repeated, and then also gives the rows of a commit that landed unseen.
    """
    insert = store.insert(write_claims).on_conflict_do_nothing().returning(write_claims.c.number)
    # In one order everywhere, so that two runs cannot deadlock.
    claims = [
        {
            "digest": row.digest,
            "turn": row.turn,
            "proposal_id": held.id,
            "number": row.number,
            **owner_of(user),
        }
        for row in sorted(rows, key=lambda row: row.digest)
    ]
    async with store.begin() as connection:
        if not await _still_running(connection, held, ~proposals.c.stopping):
            return None
        granted = (await connection.scalars(insert, claims)).all()
        marked = {"of": held.id, "asked": [row.number for row in rows], "granted": granted}
        return set(await connection.scalars(_MARK_SENDING, marked))


async def sent_before(store: Store, user: User, digests: Sequence[str]) -> dict[str, list[Sent]]:
    """This user's earlier sends of each digest, the oldest first."""
    same_row = (proposal_rows.c.proposal_id == write_claims.c.proposal_id) & (
        proposal_rows.c.number == write_claims.c.number
    )
    query = select(write_claims.c.digest, write_claims.c.created_at, proposal_rows).join(
        proposal_rows, same_row
    )
    query = query.where(owned(write_claims, user)).order_by(write_claims.c.turn)
    return await _sent_by(store, query, write_claims.c.digest, digests)


async def sent_from(store: Store, user: User, rows: Sequence[HeldRow]) -> dict[str | None, Sent]:
    """By origin, a row of this user's that was made from the same as one of these, and may have been saved."""
    origins = [row.origin for row in rows if row.origin]
    sent = await _sent_by(store, _made_from_something(user), proposal_rows.c.origin, origins)
    return {origin: sends[-1] for origin, sends in sent.items()}


async def sent_with(store: Store, user: User, table: str, rows: Sequence[HeldRow], source: str) -> list[Sent]:
    """The new records that may have been saved by proposals which shared an origin with these rows, or their source."""
    sharing = select(proposal_rows.c.proposal_id).distinct().where(owned(proposal_rows, user))
    related = await _all_among(store, sharing, proposal_rows.c.origin, [str(row.origin) for row in rows])
    if source:
        related += await store.all(select(proposals.c.id).where(owned(proposals, user, source=source)))
    creates = _made_from_something(user).where(_form("table") == table, _form("verb") == "create")
    found = await _all_among(store, creates, proposals.c.id, sorted({id for (id,) in related}))
    return await asyncio.to_thread(lambda: [Sent(row.created_at, _held_row(row)) for row in found])


async def sent_to(store: Store, user: User, table: str, keys: Sequence[str]) -> dict[str, list[Sent]]:
    """By key, the rows with an origin that made or changed each of these records, the oldest first."""
    query = _made_from_something(user).where(_form("table") == table)
    return await _sent_by(store, query, proposal_rows.c.record_id, keys)


async def created(store: Store, user: User, table: str, keys: Sequence[str]) -> set[str]:
    """Those of the keys that are known to belong to records made by this user's other rows."""
    query = select(proposal_rows.c.record_id).join(proposals)
    of_lines = func.coalesce(proposals.c.form[("lines", "table")].as_string(), _form("table"))
    written_to = case((proposal_rows.c.number == 0, _form("table")), else_=of_lines)
    query = query.where(owned(proposals, user), written_to == table, _form("verb") == "create")
    return {found.record_id for found in await _all_among(store, query, proposal_rows.c.record_id, keys)}


def _made_from_something(user: User) -> Select[Any]:
    query = select(proposals.c.created_at, proposal_rows).join_from(proposal_rows, proposals)
    may_be_saved = proposal_rows.c.state.in_(MAY_BE_SAVED) & proposal_rows.c.origin.is_not(None)
    return query.where(owned(proposal_rows, user), may_be_saved).order_by(proposals.c.created_at)


def _form(key: str) -> Any:
    return proposals.c.form[key].as_string()


async def _all_among(
    store: Store, query: Select[Any], column: Column[str], values: Sequence[str]
) -> list[Row[Any]]:
    """The rows whose column is one of the values. It asks in parts, since a statement takes only so many."""
    parts = (values[start : start + PER_QUERY] for start in range(0, len(values), PER_QUERY))
    return [row for part in parts for row in await store.all(query.where(column.in_(part)))]


async def _sent_by(
    store: Store, query: Select[Any], column: Column[str], values: Sequence[str]
) -> dict[str, list[Sent]]:
    sent = defaultdict(list)
    for found in await _all_among(store, query, column, values):
        sent[getattr(found, column.name)].append(Sent(found.created_at, _held_row(found)))
    return sent


def _held_row(found: Row[Any]) -> HeldRow:
    """The column decides the state: a claim and a crash change nothing else."""
    row = HeldRow.model_validate(found.body | {"state": found.state})
    row.doubted |= row.state == "in_doubt"
    return row


async def _still_running(connection: AsyncConnection, held: "Held", *also: Any) -> bool:
    """Locks the proposal until the transaction ends."""
    touch = proposals.update().where(held.running(), *also).values(state="applying")
    return bool((await connection.execute(touch)).rowcount)
