"""Reads one list to its end. It counts as whole only where the API's replies show that it is."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from yarl import URL

from fidara_core import Unauthorized
from fidara_tools.openapi.client import Client, Received, unavailable
from fidara_tools.openapi.model import ApiTable
from fidara_tools.openapi.replies import Page, Record, dig, read_page

MOST_BYTES = 128 * 2**20
# No server caps its pages below this, so a smaller total is no page's size in disguise.
FEW = 10
OVER_BUDGET = "it needs more than its budget of requests or bytes"
"""The reason given for a table that takes too many requests or bytes to fetch."""
OVER_ROW_CAP = "it has more rows than the row cap"
"""The reason given for a table that has too many rows to fetch."""
# A list with no paging that has exactly this many records has more likely been capped.
USUAL_CAPS = (100, 200, 500, 1000, 2000, 5000, 10_000)
# These lengths are too common to go by, so a second page is asked for under the usual names.
USUAL_PAGES = (10, 20, 25, 30, 40, 50, 250)
SHIFTED = "its records moved between pages while it was read"
PAST_THE_END = (400, 404, 416, 422)


class Declined(Exception):
    """The API would not give the list's first page."""

    def __init__(self, status: int, url: URL) -> None:
        self.status, self.url = status, url


@dataclass
class Budget:
    """What one table may take, with its parents. Unless a `part` is of use, a list that cannot fit is not read on."""

    requests: int
    rows: int
    part: bool
    bytes: int = MOST_BYTES


@dataclass
class Listed:
    """`cut` says why these are not all the records."""

    records: list[Record] = field(default_factory=list)
    cut: str | None = None


@dataclass
class Walk:
    client: Client
    table: ApiTable
    url: URL
    budget: Budget
    records: list[Record] = field(default_factory=list)
    keys: set[str] = field(default_factory=set)
    pages: list[Page] = field(default_factory=list)
    addresses: list[URL] = field(default_factory=list)
    repeats: int = 0

    async def read(self) -> Listed:
        """Raises `Declined`, `Unauthorized` or `AppUnavailable`."""
        cut = await self._walk()
        if cut is None and self.pages:
            last = self.pages[-1]
            stated = max(last.total or 0, last.count or 0)
            if stated > len(self.records):
                cut = f"the API counts {stated} records, but gave {len(self.records)}"
            elif self.repeats and stated != len(self.records):
                cut = "records came twice, so others may have been missed, or else the key is not unique"
            else:
                cut = await self._shifted() or await self._capped()
        return Listed(self.records, cut)

    async def _shifted(self) -> str | None:
        """A record that is deleted from a page already read pulls an unread one onto that page."""
        totals = [total for page in self.pages if (total := page.total or page.count) is not None]
        if totals and totals[0] > len(self.pages[0].records):
            return SHIFTED if min(totals) < totals[0] else None
        if self.table.paging.kind not in ("page", "offset"):
            return None
        filled = [pair for pair in zip(self.addresses, self.pages, strict=True) if pair[1].records]
        for url, page in filled[:-1]:
            if (reply := await self._get(url)) is None:
                return OVER_BUDGET
            if reply.status >= 300 or self._keys(await read_page(reply, self.table)) != self._keys(page):
                return SHIFTED
        return None

    async def _capped(self) -> str | None:
        """A list with no documented paging may be capped all the same. A round length gives that away."""
        read, page = len(self.records), self.pages[-1]
        if (
            self.table.paging.kind != "links"
            or len(self.pages) > 1
            or read == page.total
            or page.more is False
        ):
            return None
        defaults = (each.value for each in self.table.defaults if each.required)
        if read in USUAL_CAPS or (read and str(read) in defaults):
            return f"it gave exactly {read} records, with nothing to show that there are no more"
        if read not in USUAL_PAGES:
            return None
        if (reply := await self._get(self.url.update_query(page=2, offset=read, skip=read))) is None:
            return OVER_BUDGET
        others = self._keys(await read_page(reply, self.table)) if reply.status in (200, 206) else []
        return (
            "it has pages that its document does not mention" if set(others) - set(self._keys(page)) else None
        )

    def _keys(self, page: Page) -> list[str]:
        place = self.table.columns[self.table.key].place if self.table.key else None
        return [repr(dig(record, place or ())) for record in page.records]

    async def _get(self, url: URL) -> Received | None:
        """None once the budget is spent."""
        if self.budget.requests <= 0 or self.budget.bytes <= 0:
            return None
        self.budget.requests -= 1
        reply = await self.client.get(url)
        self.budget.bytes -= len(reply.raw)
        return reply

    async def _walk(self) -> str | None:
        paging = self.table.paging
        number = 1 if paging.first == 1 else 0
        start = {"page": paging.first, "offset": paging.first}.get(paging.kind)
        url, visited = self._at(start, paging.size), set()
        while url not in visited:
            if (reply := await self._get(url)) is None:
                return OVER_BUDGET
            visited.add(url)
            if self._is_past_the_end(reply):
                return None
            page = await read_page(reply, self.table)
            if not page.records and (paging.kind, paging.first, number) == ("page", 0, 0):
                # The pages may count from 1 after all.
                url, number = self._at(1, paging.size), 1
                continue
            if page.records and any(page.records == earlier.records for earlier in self.pages[-2:]):
                # Where pages may count from 0, page 1 was asked for only to find out.
                if (paging.kind, number) != ("page", 1):
                    return None if self._ends_by_repeating() else "the API gives the same page again"
            elif cut := self._take(page, url):
                return cut
            if self._is_whole(page):
                return None
            number += 1
            if (onward := self._onward(page, reply.url, number)) is None:
                return self._dead_end(page)
            url = onward
        return "its next page is one already read"

    def _is_past_the_end(self, reply: Received) -> bool:
        if reply.status == 401:
            raise Unauthorized("The app no longer accepts the token.")
        if 200 <= reply.status < 300 and reply.status != 202:
            return False
        if not self.pages and 400 <= reply.status < 500:
            raise Declined(reply.status, reply.url)
        if self.table.paging.kind in ("page", "offset") and self.pages and reply.status in PAST_THE_END:
            last = self.pages[-1]
            # A 400 may just as well be a limit on how deep one can page.
            if not last.more and (reply.status in (404, 416) or last.more is False or self._ran_short()):
                return True
        raise unavailable(f"answered {reply.status} for {self.table.path}")

    def _take(self, page: Page, url: URL) -> str | None:
        self.pages.append(page)
        self.addresses.append(url)
        place = self.table.columns[self.table.key].place if self.table.key else None
        for record in page.records:
            if place and (key := dig(record, place)) is not None:
                if str(key) in self.keys:
                    self.repeats += 1
                    continue
                self.keys.add(str(key))
            self.records.append(record)
            self.budget.rows -= 1
        hopeless = (
            not self.budget.part and (page.total or page.count or 0) - len(self.records) > self.budget.rows
        )
        return OVER_ROW_CAP if self.budget.rows < 0 or hopeless else None

    def _ran_short(self) -> bool:
        return len(self.pages[-1].records) < len(self.pages[0].records)

    def _ends_by_repeating(self) -> bool:
        """Some servers give the last page for any page past it, and some ignore paging and give all."""
        last = self.pages[-1]
        return self._ran_short() or len(self.records) in (last.total, 1) or last.more is False

    def _is_whole(self, page: Page) -> bool:
        """A short page proves nothing, since servers cap pages silently, and may work out "no more" without the cap."""
        kind, read = self.table.paging.kind, len(self.records)
        if kind == "none" and not page.more:
            return True
        if not page.records:
            return not page.more
        if page.more and not (page.total == read and len(self.pages) > 1):
            return False
        if page.total == read and (len(self.pages) > 1 or read < FEW or page.more is False):
            return True
        return page.more is False and (page.count == read or kind not in ("page", "offset"))

    def _onward(self, page: Page, here: URL, number: int) -> URL | None:
        paging = self.table.paging
        if paging.kind == "page":
            # With the size that the server really gives, no rows fall between two pages.
            size = max(min(len(self.pages[0].records) or paging.size, paging.size), paging.least_size)
            return self._at(number, size)
        if paging.kind == "offset" and page.records:
            return self._at((paging.first or 0) + sum(len(each.records) for each in self.pages), paging.size)
        if page.link and (paging.kind != "cursor" or "?" in page.link or "://" in page.link):
            return self.client.within_origin(here, page.link)
        if paging.kind == "cursor" and page.onward:
            return self._at(page.onward, paging.size)
        if paging.kind == "after_key" and self.table.key and page.records:
            last = dig(page.records[-1], self.table.columns[self.table.key].place or ())
            return None if last is None else self._at(str(last), paging.size)
        return None

    def _dead_end(self, page: Page) -> str | None:
        paging, read = self.table.paging, len(self.records)
        if page.link:
            return "its next link leads to another origin, and is never followed"
        if page.more or (page.pages or 0) > len(self.pages):
            return "the API says that there is more, but not in a way that is understood"
        followed = len(self.pages) > 1
        proven = paging.kind == "links" or followed or read == page.total or read < paging.usual_size
        return None if proven else "its paging is not understood"

    def _at(self, position: int | str | None, size: int) -> URL:
        paging = self.table.paging
        given: Mapping[str | None, int | str | None] = {
            paging.parameter: position,
            paging.size_parameter: size,
        }
        return self.url.update_query({name: v for name, v in given.items() if name and v is not None})
