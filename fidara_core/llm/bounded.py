"""A bound on what is read from the model's endpoint, whatever its status."""

from contextlib import aclosing

import httpx2

from fidara_core.data.bounded import read_bounded
from fidara_core.errors import ModelError

MOST_REPLY_BYTES = 4 * 2**20


async def bound_reply(response: httpx2.Response) -> None:
    """Reads the body before the library does. It is unpacked first, in case the endpoint compressed it unasked."""
    async with aclosing(httpx2.Response(200, headers=response.headers, stream=response.stream)) as packed:
        body = await read_bounded(packed.aiter_bytes(), MOST_REPLY_BYTES)
    if body is None:
        raise ModelError(f"The model's endpoint sent more than {MOST_REPLY_BYTES // 2**20} MB.")
    response.stream = httpx2.ByteStream(body)
    response.headers.pop("Content-Encoding", None)
