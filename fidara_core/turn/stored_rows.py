"""Reading an answer's rows page by page. Pages that the user's quota left out are fetched again."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row

from fidara_core.api.answer import Part
from fidara_core.api.rejections import RowsChanged
from fidara_core.api.wire import to_wire
from fidara_core.errors import DataError, QueryFailed
from fidara_core.session.session import Session
from fidara_core.store import chats, pages
from fidara_core.store.pages import Page, StoredPage
from fidara_core.text.messages import say


@dataclass(frozen=True)
class StoredRows:
    """The rows of one part of an answer. The caller has checked that the user may still read them."""

    session: Session
    message: Row[Any]
    place: int
    part: Part

    async def between(self, start: int, end: int) -> Page:
        return [row async for page in self.pages(start, end) for row in page]

    async def pages(self, start: int, end: int) -> AsyncGenerator[Page]:
        """The rows from `start` up to `end`, a page at a time. Raises `RowsChanged`."""
        end = min(end, self.part.row_count)
        if first := self.part.rows[start:end]:
            yield first
            start += len(first)
        while start < end:
            for page in await self._read(start, end):
                whole = page if page.content else await self._fetched_again(page)
                rows = (await asyncio.to_thread(whole.rows))[start - page.start : end - page.start]
                yield rows
                start += len(rows)

    async def _read(self, start: int, end: int) -> list[StoredPage]:
        store, user = self.session.services.store, self.session.user
        if found := await pages.read(store, user, self.message.id, self.place, start, end):
            return found
        raise chats.not_found(user)  # The chat has just been deleted.

    async def _fetched_again(self, page: StoredPage) -> StoredPage:
        """Rows of today must not stand beside a first page and totals of another day, so only equal ones will do."""
        cache, key = self.session.services.fetched_pages, (self.message.id, self.place, page.start)
        if found := cache.get(key):
            return found
        fresh = await self._run_again(page)
        # One run serves the pages that follow too.
        for each in reversed(fresh):
            with suppress(ValueError):  # It is larger than the whole cache.
                cache[self.message.id, self.place, each.start] = each
        if not fresh or fresh[0].start != page.start:
            raise RowsChanged(say("rows_changed", self.session.user.locale))
        return fresh[0]

    async def _run_again(self, first: StoredPage) -> list[StoredPage]:
        """Those pages, from this one on, that the plan still gives when it runs by the answer's own clock."""
        assert first.timezone and self.part.as_of
        data = await self.session.data_at(self.part.as_of.astimezone(ZoneInfo(first.timezone)))
        try:
            result = await data.run(self.message.plans[self.place])
        except QueryFailed:
            raise
        except DataError:
            return []

        def repack(page: StoredPage) -> StoredPage:
            rows = result.rows[page.start : page.start + page.row_count]
            return pages.pack([list(map(to_wire, row)) for row in rows], page.part, page.start, page.timezone)

        same, start = [], first.start
        while start < self.part.row_count:
            for page in await self._read(start, self.part.row_count):
                if (again := await asyncio.to_thread(repack, page)).digest == page.digest:
                    same.append(again)
                start = page.start + page.row_count
        return same
