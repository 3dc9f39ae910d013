"""One request of a verified user, and what that user may read during it."""

import asyncio
import hashlib
import json
import logging
from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime
from functools import cache, partial
from zoneinfo import ZoneInfo, available_timezones

from fidara_core.api.data import Data
from fidara_core.api.rejections import Invalid
from fidara_core.api.source import Tabular
from fidara_core.catalogue.access import Access
from fidara_core.catalogue.overlay import Overlay
from fidara_core.catalogue.overlay_faults import OverlayFault
from fidara_core.catalogue.reader import read_catalogue
from fidara_core.data.path import ScopedData
from fidara_core.data.plan_log import PREFIX, PlanLog
from fidara_core.data.read_log import ReadLog
from fidara_core.ir.overlay_trials import overlay_faults
from fidara_core.session.definitions import merged_overlay
from fidara_core.session.owner import Owner
from fidara_core.session.services import Services
from fidara_core.store.definitions import Definitions, of_tenant
from fidara_core.text.messages import say
from fidara_core.trail import span
from fidara_core.user import Caller, User

log = logging.getLogger(__name__)
LARGE_CATALOGUE_BYTES = 50_000
_zones = cache(available_timezones)


class Session:
    """One request of a verified user. It fetches the catalogue once, when first needed.

    Whatever it stores gets an *access tag*: the fingerprint of the user's access, then a log of any reads that
    the fingerprint cannot vouch for. A later request shows what is stored only if the tag still holds.
    """

    def __init__(self, services: Services, caller: Caller) -> None:
        self.services, self._caller = services, caller
        self._now = services.clock()
        self._access: Access | None = None
        self._fetched: tuple[bytes, Definitions] | None = None
        self._overlay: Overlay | None = None
        self.read_log = ReadLog(services.source) if isinstance(services.source, Tabular) else None
        self._plan_log = PlanLog()
        # Set where the request has an event stream, down which the host page can be probed.
        self.send_probe: Callable[[str], None] | None = None

    @property
    def user(self) -> User:
        return self._caller.user

    @property
    def is_admin(self) -> bool:
        return self.user.role in self.services.settings.admin_roles

    @property
    def today(self) -> date:
        return self._now.astimezone(ZoneInfo(self.user.timezone)).date()

    def prefer(self, *, locale: str | None = None, timezone: str | None = None) -> None:
        """The user's own preferences beat what the app says."""
        if timezone and timezone not in _zones():
            raise Invalid(say("bad_timezone", self.user.locale))
        user = replace(self.user, locale=locale or self.user.locale, timezone=timezone or self.user.timezone)
        self._caller = replace(self._caller, user=user)

    def only_read(self) -> None:
        """For the rest of this request, no agent or tool exists that could do more than read."""
        self.services = replace(self.services, registry=self.services.registry.read_only())

    def use_timezone(self, name: str | None) -> None:
        """The browser's zone, which applies where the app names none."""
        if self.user.timezone == "UTC":
            self.prefer(timezone=name)

    @property
    def caller(self) -> Caller:
        return self._caller

    def as_owner(self) -> Owner:
        return Owner.of(self._caller, self.services.source)

    def anew(self, timezone: str | None = None) -> "Session":
        """The same caller, with the catalogue to be fetched again."""
        user = replace(self.user, timezone=timezone or self.user.timezone)
        return Session(self.services, replace(self._caller, user=user))

    async def data(self) -> Data:
        return self.data_through(await self.access())

    async def data_at(self, moment: datetime) -> Data:
        """For running a stored plan again, by the clock and in the time zone of `moment`. Nothing is logged."""
        caller = replace(self._caller, user=replace(self.user, timezone=str(moment.tzinfo)))
        source, row_cap = self.services.source, self.services.settings.row_cap
        return ScopedData(source, caller, await self.access(), row_cap=row_cap, now=moment)

    def data_through(self, access: Access) -> Data:
        source, row_cap = self.services.source, self.services.settings.row_cap
        return ScopedData(
            source,
            self._caller,
            access,
            row_cap=row_cap,
            now=self._now,
            through=self.read_log,
            log=self._plan_log,
        )

    async def access(self) -> Access:
        if self._access is None:
            raw, defined = await self._fetch()
            overlay = self._overlay or merged_overlay(defined, self.operators_overlay)
            read = partial(
                read_catalogue, raw, tenant=self.user.tenant, overlay=overlay, locale=self.user.locale
            )
            self._access = read() if len(raw) < LARGE_CATALOGUE_BYTES else await asyncio.to_thread(read)
            if self._overlay is None:
                self._warn_of_typos(self._access)
        return self._access

    @property
    def operators_overlay(self) -> Overlay:
        """The operator's overlay, in this user's language."""
        return self.services.overlay.for_locale(self.user.locale)

    async def definitions(self) -> Definitions:
        """What the tenant's admins had defined when the catalogue was fetched."""
        return (await self._fetch())[1]

    def with_overlay(self, overlay: Overlay) -> "Session":
        """The same request under another overlay, which stands for the operator's and the tenant's together."""
        other = Session(self.services, self._caller)
        other._overlay, other._fetched = overlay, self._fetched
        return other

    async def overlay_faults(self) -> list[OverlayFault]:
        """The parts of the overlay that are misspelt or broken, as far as this user's catalogue shows."""
        faults = overlay_faults(await self.access(), self._now.replace(tzinfo=None))
        return [fault for fault in faults if fault.kind in ("mistake", "no_table")]

    def _warn_of_typos(self, access: Access) -> None:
        noticed, catalogue = self.services.noticed, (access.catalogue.fingerprint, access.overlay_faults)
        if catalogue not in noticed:
            noticed[catalogue] = True
            for fault in overlay_faults(access, self._now.replace(tzinfo=None)):
                if fault.kind == "mistake" and fault.place not in noticed:
                    noticed[fault.place] = True
                    log.warning("The overlay's %s cannot be used. %s", fault.place, fault.message)

    async def fingerprint(self) -> str:
        """Changes with whatever decides the rows: the scope, and all that the app is told of the user."""
        facts = [(await self.access()).fingerprint, self.user.tenant, self.user.id, self.user.role]
        return hashlib.sha256(
            json.dumps([facts, self._caller.context], sort_keys=True, default=str).encode()
        ).hexdigest()

    def access_tag(self, fingerprint: str) -> str:
        """The tag to store beside all that this request has read so far."""
        notes = self.read_log.notes() if self.read_log else ()
        plans = [PREFIX, *self._plan_log.entries] if self._access and self._access.is_changeable else ()
        return " ".join([fingerprint, *notes, *plans])

    async def may_still_read(self, access_tag: str | None) -> bool:
        """Whether what was stored with this tag may be shown. If so, this request may also quote it."""
        if holds := await self.still_holds(access_tag):
            self.depend_on(access_tag)
        return holds

    async def still_holds(self, access_tag: str | None, *, recheck_rows: bool = True) -> bool:
        """Whether the access is unchanged, and the app still gives the rows that the tag logs.

        Without `recheck_rows` the rows are not checked, so only the stored plan may be shown. Call `depend_on`
        before quoting them.
        """
        if access_tag is None:
            return True
        fingerprint, *notes = access_tag.split(" ")
        if fingerprint != await self.fingerprint():
            return False
        if not recheck_rows:
            return True
        if await self.lacks_log(access_tag):
            return False
        for note in notes:
            if not await self._confirms(note):
                return False
        return True

    async def lacks_log(self, access_tag: str) -> bool:
        """Whether the tag should have a log of plans and has none, as with those of the first release."""
        return (await self.access()).is_changeable and PREFIX not in access_tag.split(" ")

    def depend_on(self, access_tag: str | None) -> None:
        """Take over an older tag's log, so that an answer which quotes its rows is withheld when they are."""
        for note in access_tag.split(" ")[1:] if access_tag else ():
            if note.startswith(PREFIX):
                self._plan_log.entries[note] = None
            elif self.read_log:
                self.read_log.take_over(note)

    async def _confirms(self, note: str) -> bool:
        if not note.startswith(PREFIX):
            return self.read_log is not None and await self.read_log.confirms(self._caller, note)
        return await self._plan_log.confirms(note, self.data_at)

    async def _fetch(self) -> tuple[bytes, Definitions]:
        if self._fetched is None:
            with span("catalogue"):
                self._fetched = await asyncio.gather(
                    self.services.source.catalogue(self._caller), of_tenant(self.services.store, self.user)
                )
        return self._fetched
