"""A user's files, as plug-ins see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol

from pydantic import BaseModel, Field

MOST_FILE_BYTES = 50 * 2**20


class Upload(BaseModel):
    """A file as it was sent. It is the argument `file` of a tool whose route takes one."""

    name: str
    content: bytes = Field(repr=False)


class FileVersion(BaseModel):
    """One entry in a file's history.

    Number 1 is the original. `note` says what changed.
    """

    number: int
    name: str
    note: str
    size: int
    created_at: datetime


class StoredFile(BaseModel):
    """A user's file, without its content.

    `name` is the original's, and `versions` run from the original to the latest.
    """

    file_id: str
    name: str
    versions: list[FileVersion]


class FileLink(BaseModel):
    """The version of a file that an answer made, or is about."""

    file_id: str
    name: str
    version: int


@dataclass(frozen=True)
class FileContent:
    """One version. `facts` is JSON that its writer keeps with it.

    One that is `outdated` holds data that was read with an access that the user no longer has.
    """

    link: FileLink
    content: bytes
    facts: Any = None
    outdated: bool = False


class Files(Protocol):
    """One user's files. Another's raise `NotFound`, and passing the quota raises `TooLarge`."""

    async def add(self, upload: Upload) -> StoredFile:
        """It joins a chat when a message names it. One that no message names within a day is deleted."""

    async def get(self, file_id: str) -> StoredFile: ...

    async def in_chat(self, conversation_id: str | None = None) -> Sequence[StoredFile]:
        """The files of a chat, by default this turn's. The one that a message named last comes first.

        An agent that declares `file_types` is given only the files that are its own.
        """

    async def read(
        self, file_id: str, version: int | None = None, *, to_refresh: bool = False
    ) -> FileContent:
        """By default the latest. An outdated version raises `Withheld`, unless it is read `to_refresh` it."""

    async def add_version(
        self, after: FileLink, upload: Upload, note: str, *, facts: Any = None, from_app: bool = False
    ) -> FileLink:
        """`from_app` says that it holds the app's data. Raises `Conflict` unless `after` is still the latest."""

    async def note(self, file_id: str, key: str) -> Any:
        """JSON kept with a file. None if there is none, or it is outdated."""

    async def keep_note(self, file_id: str, key: str, value: Any, *, from_app: bool = False) -> None: ...

    async def delete(self, file_id: str) -> None: ...

    async def open_as_tables(self, file_ids: Sequence[str]) -> None:
        """Needs `read` too. From now on `data` holds the files' tables, and so does a re-run of the answer."""
