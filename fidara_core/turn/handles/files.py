"""The `files` handle."""

import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import PureWindowsPath
from typing import Any

from fidara_core.api.agent import Agent
from fidara_core.api.files import FileContent, FileLink, StoredFile, Upload
from fidara_core.api.rejections import Withheld
from fidara_core.api.tool import Tool
from fidara_core.session.session import Session
from fidara_core.store import chats, files, proposals
from fidara_core.store.held_row import digest_of
from fidara_core.text.messages import say
from fidara_core.turn.state import TurnState

LONGEST_NAME = 120


class UserFiles:
    """One user's files. A version that holds the app's data is withheld once their access has changed."""

    def __init__(self, session: Session) -> None:
        self._session, self._store, self._user = session, session.services.store, session.user
        self._quota = int(session.services.settings.file_quota_mb * 2**20)

    async def add(self, upload: Upload) -> StoredFile:
        version = {"name": plain_name(upload.name), "content": upload.content, "note": ""}
        return await self.get(await files.add(self._store, self._user, version, self._quota))

    async def get(self, file_id: str) -> StoredFile:
        return await files.get(self._store, self._user, file_id)

    async def in_chat(self, conversation_id: str) -> Sequence[StoredFile]:
        await chats.summary(self._store, self._user, conversation_id)
        return await files.in_chat(self._store, self._user, conversation_id)

    async def read(
        self, file_id: str, version: int | None = None, *, to_refresh: bool = False
    ) -> FileContent:
        row = await files.version(self._store, self._user, file_id, version)
        outdated = await self._is_outdated(row.fingerprint)
        if outdated and not to_refresh:
            raise Withheld(say("file_withheld", self._user.locale))
        link = FileLink(file_id=file_id, name=row.name, version=row.number)
        return FileContent(link, row.content, row.facts, outdated)

    async def add_version(
        self, after: FileLink, upload: Upload, note: str, *, facts: Any = None, from_app: bool = False
    ) -> FileLink:
        link = FileLink(file_id=after.file_id, name=plain_name(upload.name), version=after.version + 1)
        version = {
            "file_id": link.file_id,
            "number": link.version,
            "name": link.name,
            "content": upload.content,
            "note": note,
            "facts": facts,
            "fingerprint": await self._fingerprint(from_app),
        }
        # An approval covers the file as the user saw it.
        await proposals.revoke_source(self._store, self._user, digest_of(link.file_id), "file_changed")
        await files.add_version(self._store, self._user, version, self._quota)
        return link

    async def note(self, file_id: str, key: str) -> Any:
        row = await files.note(self._store, self._user, file_id, key)
        return None if row is None or await self._is_outdated(row.fingerprint) else row.value

    async def keep_note(self, file_id: str, key: str, value: Any, *, from_app: bool = False) -> None:
        note = {"key": key, "value": value, "fingerprint": await self._fingerprint(from_app)}
        await files.keep_note(self._store, self._user, file_id, note)

    async def delete(self, file_id: str) -> None:
        await files.delete(self._store, self._user, file_id)

    async def _fingerprint(self, from_app: bool) -> str | None:
        return self._session.access_tag(await self._session.fingerprint()) if from_app else None

    async def _is_outdated(self, fingerprint: str | None) -> bool:
        return not await self._session.may_still_read(fingerprint)


class FilesHandle(UserFiles):
    """The `files` handle of one agent or tool."""

    def __init__(
        self, state: TurnState, owner: Agent | Tool, open_files: Callable[[Sequence[str]], Awaitable[None]]
    ) -> None:
        super().__init__(state.session)
        self._own_chat, self._owner, self._open_files = state.conversation_id or "", owner, open_files

    async def in_chat(self, conversation_id: str | None = None) -> Sequence[StoredFile]:
        found = await (
            super().in_chat(conversation_id)
            if conversation_id
            else files.in_chat(self._store, self._user, self._own_chat)
        )
        if isinstance(self._owner, Agent) and self._owner.file_types:
            taker = self._session.services.registry.agent_for_file
            return [file for file in found if taker(file.name) == self._owner.name]
        return found

    async def open_as_tables(self, file_ids: Sequence[str]) -> None:
        await self._open_files(file_ids)


def plain_name(name: str) -> str:
    """Without its folders, and without the characters that make one name look like another."""
    name = re.sub(r"[\x00-\x1f\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff]", "", PureWindowsPath(name).name)
    return name[-LONGEST_NAME:].strip() or "file"
