"""Reading a reply from another server, which may send far more than fits in memory."""

from collections.abc import AsyncIterable


async def read_bounded(chunks: AsyncIterable[bytes], most_bytes: int) -> bytes | None:
    """The whole body, or None as soon as it passes `most_bytes`. Pass unpacked chunks, so that those count."""
    size, kept = 0, []
    async for chunk in chunks:
        size += len(chunk)
        if size > most_bytes:
            return None
        kept.append(chunk)
    return b"".join(kept)
