"""Files, their versions and notes, and the chats that they belong to."""

from collections.abc import Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Row, exists, func, select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.files import FileVersion, StoredFile
from fidara_core.api.rejections import Conflict, NotFound, TooLarge
from fidara_core.store.database import Store
from fidara_core.store.tables import chat_files, file_notes, files, new_id, now, owned, owner_of
from fidara_core.store.tables import file_versions as versions
from fidara_core.text.messages import say
from fidara_core.user import User

UNUSED_FOR = timedelta(days=1)


def no_file(user: User) -> NotFound:
    return NotFound(say("no_such_file", user.locale))


async def add(store: Store, user: User, version: Mapping[str, Any], quota: int) -> str:
    file_id = new_id()
    unused = (files.c.created_at < now() - UNUSED_FOR) & ~exists().where(chat_files.c.file_id == files.c.id)
    await store.change(files.delete().where(unused))
    async with store.begin() as connection:
        await connection.execute(files.insert(), {"id": file_id, **owner_of(user)})
        await _insert(connection, user, {**version, "file_id": file_id, "number": 1}, quota)
    return file_id


async def add_version(store: Store, user: User, version: Mapping[str, Any], quota: int) -> None:
    await get(store, user, version["file_id"])
    try:
        async with store.begin() as connection:
            await _insert(connection, user, version, quota)
    except IntegrityError:
        raise Conflict(say("file_changed", user.locale)) from None


async def get(store: Store, user: User, file_id: str) -> StoredFile:
    if not (found := await _described(store, user, [file_id])):
        raise no_file(user)
    return found[0]


async def in_chat(store: Store, user: User, conversation_id: str) -> list[StoredFile]:
    query = select(chat_files.c.file_id).where(owned(chat_files, user, conversation_id=conversation_id))
    links = await store.all(query.order_by(chat_files.c.named_at.desc()))
    return await _described(store, user, [link.file_id for link in links]) if links else []


async def join_chat(store: Store, user: User, conversation_id: str, file_ids: Sequence[str]) -> None:
    """The files must be known to be the user's."""
    for file_id in reversed(file_ids):
        link = {"conversation_id": conversation_id, "file_id": file_id, "named_at": now(), **owner_of(user)}
        await store.change(store.upsert(chat_files, link))


async def version(store: Store, user: User, file_id: str, number: int | None) -> Row[Any]:
    """With no number, the latest."""
    query = select(versions).where(owned(versions, user, file_id=file_id))
    if number is not None:
        query = query.where(versions.c.number == number)
    return await store.one(query.order_by(versions.c.number.desc()).limit(1), no_file(user))


async def note(store: Store, user: User, file_id: str, key: str) -> Row[Any] | None:
    return await store.first(select(file_notes).where(owned(file_notes, user, file_id=file_id, key=key)))


async def keep_note(store: Store, user: User, file_id: str, note: Mapping[str, Any]) -> None:
    await get(store, user, file_id)
    await store.change(store.upsert(file_notes, {**note, "file_id": file_id, **owner_of(user)}))


async def delete(store: Store, user: User, file_id: str) -> None:
    if not await store.change(files.delete().where(owned(files, user, id=file_id))):
        raise no_file(user)


def only_in_chat(user: User, conversation_id: str) -> ColumnElement[bool]:
    """Holds for its files that no other chat has."""

    def is_in(chats: ColumnElement[bool]) -> ColumnElement[bool]:
        return exists().where(chat_files.c.file_id == files.c.id, chats)

    this = chat_files.c.conversation_id == conversation_id
    return owned(files, user) & is_in(this) & ~is_in(~this)


async def _insert(connection: AsyncConnection, user: User, version: Mapping[str, Any], quota: int) -> None:
    await connection.execute(
        versions.insert(), {**version, "size": len(version["content"]), **owner_of(user)}
    )
    if (await connection.scalar(select(func.sum(versions.c.size)).where(owned(versions, user))) or 0) > quota:
        raise TooLarge(say("file_quota", user.locale, megabytes=f"{quota / 2**20:g}"))


async def _described(store: Store, user: User, file_ids: Sequence[str]) -> list[StoredFile]:
    query = select(versions.c.file_id, *(versions.c[name] for name in FileVersion.model_fields))
    query = query.where(owned(versions, user), versions.c.file_id.in_(file_ids)).order_by(versions.c.number)
    found: dict[str, list[FileVersion]] = {file_id: [] for file_id in file_ids}
    for row in await store.all(query):
        found[row.file_id].append(FileVersion.model_validate(row, from_attributes=True))
    return [StoredFile(file_id=id, name=kept[0].name, versions=kept) for id, kept in found.items() if kept]
