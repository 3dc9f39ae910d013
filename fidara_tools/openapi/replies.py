"""One page of a list: its records, and what it says about the rest."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from fidara_tools.openapi.client import Received, unavailable
from fidara_tools.openapi.document import mapping, sequence
from fidara_tools.openapi.model import ApiTable, Place
from fidara_tools.openapi.words import snake

Record = Mapping[str, Any]
_TOTAL = re.compile(
    r"(x_)?(pagination_|odata_)?total(_?(count|items|results|elements|records|entries|size|rows))?"
)
_COUNT = re.compile(r"(odata_)?count")
NEXT = re.compile(
    r"(x_|odata_)?(next(_page)?(_(url|uri|link|href|cursor|token|marker|offset))?|continuation(_token)?)"
)
_CURSOR = re.compile(r"(end_)?cursor|after|marker")
_MORE = re.compile(r"has_(more|next)(_(pages?|items|results))?|more|(is_)?truncated|incomplete_results")
_PAGES = re.compile(r"(x_)?(total_pages|page_count|pages|last_page|num_pages)")


@dataclass(frozen=True)
class Page:
    """`total` is the size of the whole list. `count` may be that, or only this page's.

    `onward` is a link or a cursor, and `more` is None where the reply does not say.
    """

    records: list[Record]
    total: int | None = None
    count: int | None = None
    pages: int | None = None
    onward: str | None = None
    more: bool | None = None

    @property
    def link(self) -> str | None:
        return self.onward if self.onward and re.match(r"https?://|[/?]|[\w./-]+\?", self.onward) else None


def dig(value: Any, place: Place) -> Any:
    for step in place:
        value = value.get(step) if isinstance(value, dict) else None
    return value


async def read_page(reply: Received, table: ApiTable) -> Page:
    body = [] if reply.status == 204 else await reply.json()
    facts = dict(_facts(body)) | {
        snake(name): value for name, value in reply.headers.items() if name[:2].lower() == "x-"
    }
    place = table.paging.next

    def said(pattern: re.Pattern[str]) -> list[Any]:
        return [value for name, value in facts.items() if pattern.fullmatch(name)]

    def number(pattern: re.Pattern[str]) -> int | None:
        return next((int(str(v)) for v in said(pattern) if re.fullmatch("[0-9]{1,18}", str(v))), None)

    named = [dig(body, place)] if place else said(NEXT) or said(_CURSOR) * (table.paging.kind == "cursor")
    leads = [str(lead) for lead in named if lead and not isinstance(lead, bool)]
    onward = next(filter(None, (reply.next, *leads)), None)
    flags = [flag for flag in said(_MORE) if isinstance(flag, bool)]
    # A cursor that is merely absent may be one that goes by a name unknown here.
    speaks = named or onward or re.search(r"rel=\W?(first|prev|last)", reply.headers.get("Link", ""))
    more = any(flags) if flags else bool(onward or any(named)) if speaks else None
    ranged = re.search(r"/([0-9]{1,18})$", reply.headers.get("Content-Range", ""))
    total = int(ranged[1]) if ranged else number(_TOTAL)
    records = _records(body, table.items)
    if reply.status == 206 and records and total is None and more is None:
        more = True
    return Page(records, total, number(_COUNT), number(_PAGES), onward, more)


def _facts(body: Any, depth: int = 0) -> Iterator[tuple[str, Any]]:
    """The envelope's own values, from `meta` and `links` and the like too."""
    for name, value in mapping(body).items():
        for link in sequence(value) if name in ("links", "_links") else ():
            yield snake(str(mapping(link).get("rel"))), mapping(link).get("href")
        if isinstance(value, dict) and (target := value.get("href") or value.get("link")):
            yield snake(name), target
        elif isinstance(value, dict) and depth < 2:
            yield from _facts(value, depth + 1)
        elif not isinstance(value, list):
            yield snake(name), value


def _records(body: Any, place: Place) -> list[Record]:
    found = body if isinstance(body, list) else dig(body, place)
    if found is None:
        # Some encoders leave out an empty list, or write null. An error message is no empty list, though.
        others = [value for name, value in _facts(body) if re.search("error|message|detail", name)]
        listed = place and place[-1] in mapping(dig(body, place[:-1]))
        if not any(others) and (listed or not any(mapping(body).values())):
            return []
    if not isinstance(found, list) or not all(isinstance(record, dict) for record in found):
        raise unavailable("did not answer with the list that its document describes")
    return found
