"""Reading the page during a turn.

A probe's id goes out on the turn's event stream. The reading comes back in a request of its own, which may
reach another process, so the two meet in the store. It is deleted as soon as the turn has it.
"""

import asyncio
import secrets
import time
from collections.abc import Callable, Sequence

from fidara_core.api.page import Place, Pointer
from fidara_core.api.rejections import NotFound
from fidara_core.store.state import StoredState
from fidara_core.text.messages import say
from fidara_core.turn.state import TurnState
from fidara_core.turn.timeout import pauses_timeout

# No entry point can have this name, so no plug-in's state is in the way.
MAILBOX = "[page]"
WAIT_SECONDS = 8.0
POLL_SECONDS = 0.05
ABANDONED_SECONDS = 120


class PageBridge:
    """The `page` handle."""

    def __init__(self, state: TurnState) -> None:
        self._state = state
        self._mailbox = StoredState(state.session.services.store, MAILBOX, state.session.user)

    @property
    def enabled(self) -> bool:
        return self._state.session.services.settings.page_probes_enabled

    @property
    def was_left(self) -> bool:
        return self._state.effects.page_left

    @pauses_timeout
    async def read(self) -> Sequence[Place] | None:
        """A turn probes once, however often it reads."""
        session = self._state.session
        if self.enabled and session.send_probe:
            send, session.send_probe = session.send_probe, None
            self._state.steps.add(say("step_page", self._state.locale))
            self._state.effects.places = await self._probe(send)
        return self._state.effects.places

    def point(self, places: Sequence[Place], *, press: bool = False) -> None:
        if not places or not set(places) <= set(self._state.effects.places or ()):
            raise ValueError("Only places that `read` gave can be pointed at.")
        if press and not places[0].pressable:
            raise ValueError("That place may not be pressed.")
        self._state.effects.pointer = Pointer(places=list(places), press=press)

    async def deliver(self, probe: str, places: Sequence[Place] | None) -> None:
        waiting = await self._mailbox.get(probe)
        if not waiting or "places" in waiting:
            raise NotFound(say("not_found", self._state.locale))
        reading = None if places is None else [place.model_dump(mode="json") for place in places]
        await self._mailbox.put(probe, waiting | {"places": reading})

    async def _probe(self, send: Callable[[str], None]) -> list[Place] | None:
        await self._clear_abandoned()
        probe, deadline = secrets.token_hex(16), time.monotonic() + WAIT_SECONDS
        await self._mailbox.put(probe, {"at": time.time()})
        try:
            send(probe)
            while time.monotonic() < deadline:
                await asyncio.sleep(POLL_SECONDS)
                if "places" in (found := await self._mailbox.get(probe) or {}):
                    return found["places"] and [Place.model_validate(each) for each in found["places"]]
            self._state.effects.page_left = True  # The chat answers a probe even where no script does.
            return None
        finally:
            await asyncio.shield(self._mailbox.delete(probe))

    async def _clear_abandoned(self) -> None:
        """Those of a process that died, and readings that came a moment too late."""
        for probe, left in (await self._mailbox.items()).items():
            if left["at"] < time.time() - ABANDONED_SECONDS:
                await self._mailbox.delete(probe)
