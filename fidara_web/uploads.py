"""The file in a multipart request."""

from aiohttp import BodyPartReader, web
from aiohttp.http import HttpProcessingError

from fidara_core.api.files import MOST_FILE_BYTES, Upload
from fidara_core.api.rejections import TooLarge
from fidara_web.problems import MAX_BODY_BYTES, BadRequest
from fidara_web.wording import locale_of, say

CHUNK_BYTES = 2**18


async def read_upload(request: web.Request) -> Upload:
    locale = locale_of(request)
    if (request.content_length or 0) > MOST_FILE_BYTES + MAX_BODY_BYTES:
        raise _too_large(locale)
    try:
        if request.content_type == "multipart/form-data":
            async for part in await request.multipart():
                if isinstance(part, BodyPartReader) and part.name == "file":
                    return Upload(name=_name(part), content=await _content(part, locale))
    except (ValueError, AssertionError, HttpProcessingError):
        raise BadRequest(say("unreadable", locale)) from None
    raise BadRequest(say("not_multipart", locale))


def _too_large(locale: str) -> TooLarge:
    return TooLarge(say("file_too_large", locale, megabytes=MOST_FILE_BYTES // 2**20))


def _name(part: BodyPartReader) -> str:
    return (part.filename or "").encode(errors="replace").decode()


async def _content(part: BodyPartReader, locale: str) -> bytes:
    content = bytearray()
    while not part.at_eof():
        content += await part.read_chunk(CHUNK_BYTES)
        if len(content) > MOST_FILE_BYTES:
            raise _too_large(locale)
    return bytes(content)
