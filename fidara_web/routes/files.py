"""The user's files, whichever agent takes them."""

import mimetypes

from pydantic import BaseModel, Field

from fidara_core.api.files import StoredFile
from fidara_core.api.tool import File
from fidara_core.turn.handles.files import UserFiles
from fidara_web.routing import Call, Route, Routes
from fidara_web.schemas import Incoming
from fidara_web.uploads import read_upload

BYTES = "application/octet-stream"
# Any other type, such as HTML or SVG, could run a script in the browser that opens it.
INERT_TYPES = ("application/vnd.", "application/pdf", "text/csv", "text/tab-separated-values")


class FileList(BaseModel):
    files: list[StoredFile]


class VersionQuery(Incoming):
    version: int | None = Field(None, ge=1, le=10**9)


async def upload(call: Call) -> StoredFile:
    """Upload a file. One that no agent takes, or that cannot be read, is refused and not kept."""
    await call.fidara.count_as_turn(call.session)
    return await call.fidara.upload(call.session, await read_upload(call.request))


routes = Routes([Route("POST", "/files", upload, upload.__doc__ or "", reply=StoredFile, takes_file=True)])


@routes.add("GET", "/conversations/{conversation_id}/files")
async def list_files(call: Call, conversation_id: str) -> FileList:
    """The files of a chat."""
    return FileList(files=list(await UserFiles(call.session).in_chat(conversation_id)))


@routes.add("GET", "/files/{file_id}")
async def get_file(call: Call, file_id: str) -> StoredFile:
    """A file with its versions."""
    return await UserFiles(call.session).get(file_id)


@routes.add("DELETE", "/files/{file_id}")
async def delete_file(call: Call, file_id: str) -> None:
    """Delete a file with all its versions."""
    await UserFiles(call.session).delete(file_id)


@routes.add("GET", "/files/{file_id}/download", BYTES)
async def download(call: Call, file_id: str, query: VersionQuery) -> File:
    """One version of a file, by default the latest. Version 1 is the original, byte for byte."""
    stored = await UserFiles(call.session).read(file_id, query.version)
    guessed = mimetypes.guess_type(stored.link.name)[0] or ""
    return File(stored.link.name, guessed if guessed.startswith(INERT_TYPES) else BYTES, stored.content)
