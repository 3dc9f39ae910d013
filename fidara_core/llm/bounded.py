"""What is done to each response before the library sees it."""

from contextlib import aclosing

import httpx2

from fidara_core.data.bounded import read_bounded
from fidara_core.llm.faults import ModelFault, complaint_in, hidden_error, kind_of

MOST_REPLY_BYTES = 4 * 2**20


async def bound_reply(response: httpx2.Response) -> None:
    """Reads a bounded body, whatever the status, and tells the library which errors are worth another try."""
    # Unpacked first, in case the endpoint compressed it unasked.
    async with aclosing(httpx2.Response(200, headers=response.headers, stream=response.stream)) as packed:
        body = await read_bounded(packed.aiter_bytes(), MOST_REPLY_BYTES)
    if body is None:
        raise ModelFault("too_large", megabytes=MOST_REPLY_BYTES // 2**20)
    if response.is_success and (error := hidden_error(body)):
        response.status_code, body = error
    if response.is_error and kind_of(response.status_code, complaint_in(body)) not in ("rate_limit", "down"):
        response.headers["x-should-retry"] = "false"
    response.stream = httpx2.ByteStream(body)
    response.headers.pop("Content-Encoding", None)
