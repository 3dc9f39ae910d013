"""The file in a multipart request."""

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from fidara_core.api.files import MOST_FILE_BYTES, Upload
from fidara_core.api.rejections import TooLarge
from fidara_web.problems import MAX_BODY_BYTES, BadRequest

CHUNK_BYTES = 2**18
TOO_LARGE = f"A file may be at most {MOST_FILE_BYTES // 2**20} MB."


async def read_upload(request: web.Request) -> Upload:
    if (request.content_length or 0) > MOST_FILE_BYTES + MAX_BODY_BYTES:
        raise TooLarge(TOO_LARGE)
    try:
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                if isinstance(part, BodyPartReader) and part.name == "file":
                    return Upload(name=_name(part), content=await _content(part))
    except (ValueError, AssertionError, HttpProcessingError):
        raise BadRequest("The multipart body could not be read.") from None
    raise BadRequest("Send the file as multipart/form-data, in a field named file.")


def _name(part: BodyPartReader) -> str:
    return (part.filename or "").encode(errors="replace").decode()


async def _content(part: BodyPartReader) -> bytes:
    content = bytearray()
    while not part.at_eof():
        content += await part.read_chunk(CHUNK_BYTES)
        if len(content) > MOST_FILE_BYTES:
            raise TooLarge(TOO_LARGE)
    return bytes(content)
