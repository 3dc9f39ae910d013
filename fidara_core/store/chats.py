"""Conversations, their messages, and the rows and asks that belong to those."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Executable, Row, Select, Table, select

from fidara_core.api.answer import ConversationSummary, WireCell
from fidara_core.api.rejections import NotFound
from fidara_core.store import plans
from fidara_core.store.database import Store
from fidara_core.store.files import only_in_chat
from fidara_core.store.lease import Lease
from fidara_core.store.limits import Admission
from fidara_core.store.tables import (
    asks,
    audit_trail,
    conversations,
    failed_questions,
    feedback,
    given,
    jobs,
    matching,
    messages,
    new_id,
    now,
    owned,
    owner_of,
    pages,
)
from fidara_core.text.messages import say
from fidara_core.text.surrogates import load_json
from fidara_core.user import User

TITLE_LENGTH = 120
LEASE = Lease(messages.c.deadline, seconds=45, renewal_seconds=10)
Page = list[list[WireCell]]

# Every turn runs these, and building a statement takes longer than running it.
_NEW_CHAT, _NEW_MESSAGE, _AUDIT = conversations.insert(), messages.insert(), audit_trail.insert()
_TOUCH_CHAT = conversations.update().where(matching(conversations, "id", "tenant", "owner"))
_ANSWER = messages.update().where(matching(messages, "id", "tenant", "owner"), messages.c.answer.is_(None))


@dataclass(frozen=True)
class Ending:
    """All that a turn stores as it ends. `message` holds columns of its row; `pages` are JSON, by part and number."""

    message: Mapping[str, Any]
    pages: Mapping[tuple[int, int], str] = field(default_factory=dict)
    ask: Mapping[str, Any] | None = None
    failure: Mapping[str, Any] | None = None
    job: Mapping[str, Any] | None = None
    audit: Mapping[str, Any] | None = None

    def inserts(self, user: User, message_id: str) -> list[Executable]:
        """The new rows that belong to the message."""
        rows: list[tuple[Table, Mapping[str, Any] | None]] = [
            (pages, {"part": part, "number": number, "rows": page})
            for (part, number), page in self.pages.items()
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
        "deadline": LEASE.deadline(),
    }
    async with store.begin(synced=False) as connection:  # Its answer syncs it.
        await admit(connection)
        if conversation_id is None:
            await connection.execute(_NEW_CHAT, {"id": chat_id, **owner, **titled(question)})
        elif not (
            await connection.execute(_TOUCH_CHAT, given(id=chat_id, **owner) | {"updated_at": now()})
        ).rowcount:
            raise not_found(user)
        await connection.execute(_NEW_MESSAGE, message | owner)
    return chat_id, message_id


def keep_alive(store: Store, user: User, message_id: str) -> AbstractContextManager[None]:
    return LEASE.renewed(store, owned(messages, user, id=message_id))


async def finish(store: Store, user: User, message_id: str, ending: Ending) -> bool:
    """False where the turn already has its answer, or its conversation is gone."""
    answer = given(id=message_id, **owner_of(user)) | {**ending.message}
    async with store.begin() as connection:
        if not (await connection.execute(_ANSWER, answer)).rowcount:
            if ending.audit:  # Its plans ran all the same.
                await connection.execute(store.upsert(audit_trail, ending.audit))
            return False
        if ending.audit:
            await connection.execute(_AUDIT, ending.audit)
        for insert in ending.inserts(user, message_id):
            await connection.execute(insert)
        if key := ending.message.get("cache_key"):
            await plans.note_use(connection, user, key)
    return True


async def message(store: Store, user: User, message_id: str) -> Row[Any]:
    return await store.one(_messages(user).where(messages.c.id == message_id), not_found(user))


async def latest(store: Store, user: User, conversation_id: str, limit: int | None = None) -> list[Row[Any]]:
    """The last messages of a conversation, the oldest first."""
    query = _messages(user).where(messages.c.conversation_id == conversation_id)
    return (await store.all(query.order_by(messages.c.created_at.desc()).limit(limit)))[::-1]


async def later_pages(store: Store, user: User, message_id: str, part: int, numbers: range) -> Sequence[Page]:
    wanted = pages.c.number.between(numbers.start, numbers.stop - 1)
    query = select(pages.c.rows).where(owned(pages, user, message_id=message_id, part=part), wanted)
    found = await store.all(query.order_by(pages.c.number))
    return await asyncio.to_thread(lambda: [load_json(row.rows) for row in found])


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
    async with store.begin() as connection:
        await connection.execute(only_in_chat(user, conversation_id))
        if not (await connection.execute(conversations.delete().where(mine))).rowcount:
            raise not_found(user)


def titled(text: str) -> dict[str, str]:
    """The columns that give a conversation this title."""
    title = " ".join(text.split())
    title = title if len(title) <= TITLE_LENGTH else title[: TITLE_LENGTH - 1] + "…"
    return {"title": title, "searchable": title.casefold()}


def _messages(user: User) -> Select[Any]:
    return select(messages, feedback.c.rating).outerjoin(feedback).where(owned(messages, user))
