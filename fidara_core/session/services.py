"""What a process holds for all its turns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from cachetools import LRUCache, TTLCache

from fidara_core.api.source import Source
from fidara_core.api.turn import Model
from fidara_core.catalogue.overlay import Overlay
from fidara_core.session.routing import RoutingTable
from fidara_core.settings import Section, Settings
from fidara_core.store.database import Store
from fidara_core.store.pages import StoredPage

FETCHED_PAGES_BYTES, FETCHED_PAGES_SECONDS = 32 * 2**20, 300


class MeteredModel(Model, Protocol):
    """A model that counts its use."""

    calls: int
    prompt_tokens: int
    cached_tokens: int
    completion_tokens: int


class Models(Protocol):
    """The model client that a process shares among its turns."""

    def metered(self) -> MeteredModel:
        """The model as one turn uses it."""

    async def close(self) -> None: ...


@dataclass(frozen=True)
class Services:
    """The settings, plug-ins and connections that all requests share."""

    settings: Settings
    sections: Mapping[type, Section]
    registry: RoutingTable
    overlay: Overlay
    store: Store
    source: Source
    models: Models | None
    clock: Callable[[], datetime]
    # The catalogues whose overlay has been tried, and the faults that the log already has.
    noticed: LRUCache[object, bool] = field(default_factory=lambda: LRUCache(10_000), compare=False)
    # Pages that were fetched again, by message, part and first row. Each use follows a check of the user's access.
    fetched_pages: TTLCache[tuple[str, int, int], StoredPage] = field(
        default_factory=lambda: TTLCache(
            FETCHED_PAGES_BYTES, FETCHED_PAGES_SECONDS, getsizeof=lambda page: len(page.content or b"")
        ),
        compare=False,
    )

    @property
    def has_public_links(self) -> bool:
        return self.settings.public_shares_enabled and self.registry.page_tool is not None
