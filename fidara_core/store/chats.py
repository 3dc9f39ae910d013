"""Conversations, their messages, and the rows and asks that belong to those."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Executable,
    Row,
    Select,
    Table,
    Text,
    bindparam,
    cast,
    func,
    select,
    tuple_,
)

from fidara_core.api.answer import ConversationSummary
from fidara_core.api.rejections import NotFound
from fidara_core.store import plans
from fidara_core.store.database import Store
from fidara_core.store.files import only_in_chat
from fidara_core.store.lease import Lease
from fidara_core.store.limits import Admission
from fidara_core.store.pages import StoredPage, within_quota
from fidara_core.store.tables import (
    asks,
    audit_trail,
    conversations,
    failed_questions,
    feedback,
    files,
    given,
    jobs,
    matching,
    messages,
    new_id,
    now,
    owned,
    owner_of,
    row_pages,
)
from fidara_core.text.messages import say
from fidara_core.user import User

TITLE_LENGTH = 120
LEASE = Lease(messages.c.deadline, seconds=45, renewal_seconds=10)
THREAD_BYTES = 2 * 2**20
DELETED_MESSAGES, DELETED_BYTES = 20, 2**20  # in one transaction

# Every turn runs these, and building a statement takes longer than running it.
_NEW_CHAT, _NEW_MESSAGE, _AUDIT = conversations.insert(), messages.insert(), audit_trail.insert()
_TOUCH_CHAT = conversations.update().where(matching(conversations, "id", "tenant", "owner"))
_UNANSWERED = matching(messages, "id", "tenant", "owner") & messages.c.answer.is_(None)
_ANSWER = messages.update().where(_UNANSWERED)
_RATED_MESSAGES = select(messages, feedback.c.rating).outerjoin(feedback)
_LATEST = (
    _RATED_MESSAGES.where(matching(messages, "conversation_id", "tenant", "owner"))
    .order_by(messages.c.created_at.desc())
    .limit(bindparam("limit"))
)


@dataclass(frozen=True)
class Ending:
    """All that a turn stores as it ends. `message` holds columns of its row."""

    message: Mapping[str, Any]
    pages: Sequence[StoredPage] = ()
    ask: Mapping[str, Any] | None = None
    failure: Mapping[str, Any] | None = None
    job: Mapping[str, Any] | None = None
    audit: Mapping[str, Any] | None = None

    def inserts(self, user: User, message_id: str) -> list[Executable]:
        """The new rows that belong to the message."""
        rows: list[tuple[Table, Mapping[str, Any] | None]] = [
            (row_pages, vars(page) | {"size": len(page.content or b"")}) for page in self.pages
        ]
        rows += [(asks, self.ask and {"ask": self.ask}), (jobs, self.job), (failed_questions, self.failure)]
        own = {"message_id": message_id, **owner_of(user)}
        return [table.insert().values({**own, **row}) for table, row in rows if row]


def not_found(user: User) -> NotFound:
    return NotFound(say("not_found", user.locale))


async def begin(
    store: Store,
    user: User,
    conversation_id: str | None,
    question: str,
    quoted_with: str | None,
    admit: Admission,
) -> tuple[str, str]:
    """Keep a message before any work is done on it. Gives the ids of its conversation and of itself.

    A question that quotes rows, as a chosen option does, comes with the fingerprint that they were read with.
    """
    chat_id, message_id, owner = conversation_id or new_id(), new_id(), owner_of(user)
    message = {
        "id": message_id,
        "conversation_id": chat_id,
        "question": question,
        "searchable": "" if quoted_with else question.casefold(),
        "quotes_rows": bool(quoted_with),
        "fingerprint": quoted_with,
    }
    async with store.begin(synced=False) as connection:  # Its answer syncs it.
        await admit(connection)
        if conversation_id is None:
            await connection.execute(_NEW_CHAT, {"id": chat_id, **owner, **titled(question)})
        elif not (
            await connection.execute(_TOUCH_CHAT, given(id=chat_id, **owner) | {"updated_at": now()})
        ).rowcount:
            raise not_found(user)
        await connection.execute(_NEW_MESSAGE, message | owner | {"deadline": LEASE.deadline()})
    return chat_id, message_id


def keep_alive(
    store: Store, user: User, message_id: str, on_ended: Callable[[], object]
) -> AbstractContextManager[None]:
    """Calls `on_ended` if the message is deleted or stopped through another process."""
    return LEASE.renewed(store, _UNANSWERED, on_ended, given(id=message_id, **owner_of(user)))


async def finish(
    store: Store, user: User, message_id: str, ending: Ending, row_quota: int | None = None
) -> bool:
    """False where the turn already has its answer, or its conversation is gone. `row_quota` is in bytes."""
    answer = given(id=message_id, **owner_of(user)) | {**ending.message}
    async with store.begin() as connection:
        if not (await connection.execute(_ANSWER, answer)).rowcount:
            if ending.audit:  # Its plans ran all the same.
                await connection.execute(store.upsert(audit_trail, ending.audit))
            return False
        if ending.audit:
            await connection.execute(_AUDIT, ending.audit)
        if ending.pages and row_quota is not None:
            ending = replace(ending, pages=await within_quota(connection, user, ending.pages, row_quota))
        for insert in ending.inserts(user, message_id):
            await connection.execute(insert)
        if key := ending.message.get("cache_key"):
            await plans.note_use(connection, user, key)
    return True


async def message(store: Store, user: User, message_id: str) -> Row[Any]:
    return await store.one(_messages(user).where(messages.c.id == message_id), not_found(user))


async def latest(store: Store, user: User, conversation_id: str, limit: int) -> list[Row[Any]]:
    """The last messages of a conversation, the oldest first."""
    chat = given(conversation_id=conversation_id, **owner_of(user))
    return (await store.all(_LATEST, chat | {"limit": limit}))[::-1]


async def thread(
    store: Store, user: User, conversation_id: str, limit: int, before: str | None = None
) -> tuple[list[Row[Any]], bool]:
    """The messages just before one, or the last ones, the oldest first; and whether there are earlier ones.

    They are at most `limit`, and their answers take at most `THREAD_BYTES` unless one alone is larger.
    """
    in_chat = owned(messages, user, conversation_id=conversation_id)
    order = messages.c.created_at, messages.c.id
    if before is not None:
        anchor = await store.one(select(*order).where(in_chat, messages.c.id == before), not_found(user))
        in_chat &= tuple_(*order) < tuple(anchor)
    sizes = select(messages.c.id, func.length(cast(messages.c.answer, Text)).label("size")).where(in_chat)
    found = await store.all(sizes.order_by(*(each.desc() for each in order)).limit(limit + 1))
    ids = _that_fit(found[:limit], THREAD_BYTES)
    page = await store.all(_messages(user).where(messages.c.id.in_(ids)).order_by(*order))
    return page, len(found) > len(ids)


async def ask(store: Store, user: User, message_id: str) -> Any:
    query = select(asks.c.ask).where(owned(asks, user, message_id=message_id))
    return (await store.one(query, not_found(user))).ask


async def summary(store: Store, user: User, conversation_id: str) -> ConversationSummary:
    query = select(conversations).where(owned(conversations, user, id=conversation_id))
    found = await store.one(query, not_found(user))
    return ConversationSummary.model_validate(found, from_attributes=True)


async def delete(store: Store, user: User, conversation_id: str) -> None:
    """Its messages, rows, asks, feedback and files go with it."""
    mine = owned(conversations, user, id=conversation_id)
    await delete_messages(store, owned(messages, user, conversation_id=conversation_id))
    its_own = only_in_chat(user, conversation_id)
    for file in await store.all(select(files.c.id).where(its_own)):
        await store.change(files.delete().where(its_own, files.c.id == file.id))
    async with store.begin() as connection:
        await connection.execute(files.delete().where(its_own))  # One may have come meanwhile.
        if not (await connection.execute(conversations.delete().where(mine))).rowcount:
            raise not_found(user)


async def delete_messages(store: Store, which: ColumnElement[bool]) -> None:
    """In short transactions, so that other writers go on meanwhile. Each message is whole or gone."""
    size = select(func.sum(row_pages.c.size)).where(row_pages.c.message_id == messages.c.id).scalar_subquery()
    some = select(messages.c.id, size.label("size")).where(which).limit(DELETED_MESSAGES)
    while found := await store.all(some):
        await store.change(messages.delete().where(which, messages.c.id.in_(_that_fit(found, DELETED_BYTES))))


def _that_fit(sized: Sequence[Row[Any]], most_bytes: int) -> list[str]:
    """Of rows with an id and a size, the ids of the first ones that fit. The very first always does."""
    totals = accumulate(row.size or 0 for row in sized)
    return [
        row.id for row, total in zip(sized, totals, strict=True) if total <= most_bytes or row is sized[0]
    ]


def titled(text: str) -> dict[str, str]:
    """The columns that give a conversation this title."""
    title = " ".join(text.split())
    title = title if len(title) <= TITLE_LENGTH else title[: TITLE_LENGTH - 1] + "…"
    return {"title": title, "searchable": title.casefold()}


def _messages(user: User) -> Select[Any]:
    return _RATED_MESSAGES.where(owned(messages, user))
