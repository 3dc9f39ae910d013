"""The rows of an answer beyond its first page: cut into pages, compressed, and held to a quota."""

import hashlib
import json
import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from fidara_core.api.answer import WireCell
from fidara_core.store.database import Store
from fidara_core.store.tables import owned, row_pages
from fidara_core.text.surrogates import load_json
from fidara_core.user import User

PAGE_ROWS = 1000
PAGE_BYTES = 256 * 2**10
PAGES_PER_READ = 16
Page = list[list[WireCell]]


@dataclass(frozen=True)
class StoredPage:
    """`row_count` rows of one part of an answer, from the row `start` on.

    A page that its plan can give again has the `timezone` that the plan ran in. Only such a page is ever kept
    without `content`, and its `digest` then tells whether the rows fetched later are the same.
    """

    part: int
    start: int
    row_count: int
    digest: str
    timezone: str | None
    content: bytes | None

    def rows(self) -> Page:
        assert self.content, "A page with no content must be fetched again first."
        page: Page = load_json(zlib.decompress(self.content).decode())
        return page


def cut(rows: Iterable[list[WireCell]]) -> Iterator[Page]:
    """Pages of at most `PAGE_ROWS` rows and `PAGE_BYTES` of JSON. A larger row is a page of its own."""
    page: Page = []
    size = 0
    for row in rows:
        row_size = len(json.dumps(row))
        if page and (len(page) == PAGE_ROWS or size + row_size > PAGE_BYTES):
            yield page
            page, size = [], 0
        page.append(row)
        size += row_size
    if page:
        yield page


def pack(rows: Page, part: int, start: int, timezone: str | None) -> StoredPage:
    text = json.dumps(rows, separators=(",", ":")).encode()
    return StoredPage(part, start, len(rows), hashlib.sha256(text).hexdigest(), timezone, zlib.compress(text))


async def within_quota(
    connection: AsyncConnection, user: User, pages: Sequence[StoredPage], quota: int
) -> Sequence[StoredPage]:
    """The pages as they are if they fit. Otherwise those that can be fetched again lose their content."""
    used = await connection.scalar(select(func.sum(row_pages.c.size)).where(owned(row_pages, user))) or 0
    if used + sum(len(page.content or b"") for page in pages) <= quota:
        return pages
    return [replace(page, content=None) if page.timezone else page for page in pages]


async def read(
    store: Store, user: User, message_id: str, part: int, start: int, end: int
) -> list[StoredPage]:
    """The first few of the pages that hold the rows from `start` up to `end`."""
    stored = row_pages.c
    query = select(*(stored[name] for name in StoredPage.__dataclass_fields__)).where(
        owned(row_pages, user, message_id=message_id, part=part),
        stored.start > start - PAGE_ROWS,
        stored.start + stored.row_count > start,
        stored.start < end,
    )
    found = await store.all(query.order_by(stored.start).limit(PAGES_PER_READ))
    return [StoredPage(**row._asdict()) for row in found]
