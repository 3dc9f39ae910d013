"""Where dashboards are kept, and who may open and change each.

A user's own are in their state, so erasure takes them. A published one moves to the tenant's, with no author.
A colleague knows a dashboard only by the token of its link, so revoking the link ends all their access.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Literal

from fidara_agents_builtin.watch.dashboards.model import (
    MOST_DASHBOARDS,
    MOST_TILES,
    Dashboard,
    Tile,
)
from fidara_agents_builtin.watch.dashboards.wording import say
from fidara_core import Context, Forbidden, NotFound, State, TooLarge, ToolCall

KEY = "dashboard/"
LINK_KEY = "dashboard-link/"
CURRENT = "dashboard-current"
ROLES = "dashboard-roles"
MOST_ROLES = 100
EVERYONE = "*"
OPEN_TOOL = "show_dashboard"
Origin = Literal["own", "published", "link"]


@dataclass(frozen=True)
class Opened:
    """A dashboard that this user may open, with the `id` by which they know it."""

    id: str
    dashboard: Dashboard
    origin: Origin
    can_edit: bool

    def tile(self, tile_id: str, locale: str) -> Tile:
        return tile_in(self.dashboard, tile_id, locale)


def tile_in(dashboard: Dashboard, tile_id: str, locale: str) -> Tile:
    for tile in dashboard.tiles:
        if tile.id == tile_id:
            return tile
    raise NotFound(say("no_tile", locale))


def link_call(dashboard_id: str) -> ToolCall:
    return ToolCall(tool=OPEN_TOOL, arguments={"id": dashboard_id, "linked": True})


@dataclass(frozen=True)
class Shelf:
    context: Context

    async def open(self, id: str) -> Opened:
        """`id` may also be the token of a link. Raises `NotFound`."""
        if found := await self._kept(id):
            return found
        with suppress(NotFound):
            call = (await self.context.links.recipe(id)).call
            if call and call.tool == OPEN_TOOL:
                found = await self.linked(call.arguments["id"])
                return replace(found, id=id) if found.origin == "link" else found
        raise self._missing()

    async def linked(self, id: str) -> Opened:
        """For a caller who has seen a live link to it."""
        if found := await self._kept(id):
            return found
        if value := await self.context.state.of_anyone(KEY + id):
            return Opened("", Dashboard.model_validate(value), "link", can_edit=False)
        raise self._missing()

    async def editable(self, id: str) -> Opened:
        opened = await self.open(id)
        if not opened.can_edit:
            key = "admins_only" if opened.origin == "published" else "not_yours"
            raise Forbidden(say(key, self.context.user.locale))
        return opened

    async def all(self) -> list[Opened]:
        """Published ones, the user's own, and those whose links they have opened; each kind by title."""
        context = self.context
        found = [*filter(None, map(self._published, (await context.tenant_state.items(KEY)).values()))]
        found += map(_own, (await context.state.items(KEY)).values())
        for key in await context.state.items(LINK_KEY):
            try:
                found.append(await self.open(key.removeprefix(LINK_KEY)))
            except NotFound:
                await context.state.delete(key)
        unique = {each.dashboard.id: each for each in found}.values()
        order = ("published", "own", "link")
        return sorted(unique, key=lambda each: (order.index(each.origin), each.dashboard.title.casefold()))

    def start_page(self, among: list[Opened]) -> Opened | None:
        """The latest that was published to the user's role, or else to everyone."""
        for role in (self.context.user.role, EVERYONE):
            if theirs := [
                each for each in among if each.origin == "published" and role in each.dashboard.roles
            ]:
                return max(theirs, key=lambda each: each.dashboard.published_at or self.context.now)
        return None

    async def roles(self) -> list[str]:
        """The roles that an admin is offered. The app lists none, so each is noted as its users arrive."""
        state, role = self.context.tenant_state, self.context.user.role
        known: list[str] = await state.get(ROLES) or []
        if role and role not in known and len(known) < MOST_ROLES:
            known = sorted([*known, role])
            await state.put(ROLES, known)
        return known

    async def add(self, dashboard: Dashboard) -> Opened:
        if len(await self.context.state.items(KEY)) >= MOST_DASHBOARDS:
            raise TooLarge(say("too_many_dashboards", self.context.user.locale, limit=MOST_DASHBOARDS))
        await self.context.state.put(KEY + dashboard.id, self._stored(dashboard))
        return await self.use(Opened(dashboard.id, dashboard, "own", can_edit=True))

    async def change(self, id: str, edit: Callable[[Dashboard], object]) -> Opened:
        """`edit` alters the dashboard as it is kept at that moment, so that two changes at once both hold."""
        opened = await self.editable(id)

        def edited(value: Any) -> Any:
            edit(dashboard := Dashboard.model_validate(value))
            return self._stored(dashboard)

        if value := await self._home(opened).update(KEY + opened.id, edited):
            return replace(opened, dashboard=Dashboard.model_validate(value))
        raise self._missing()

    async def delete(self, id: str) -> None:
        """Of a colleague's dashboard, this only takes it off the user's list."""
        if (await self.open(id)).origin == "link":
            await self.context.state.delete(LINK_KEY + id)
            return
        opened = await self.editable(id)
        await self.context.links.revoke(link_call(opened.id))
        await self.context.state.delete(KEY + opened.id)
        await self.context.tenant_state.delete(KEY + opened.id)

    async def publish(self, id: str, roles: list[str]) -> Opened:
        """With no roles, it becomes this admin's own, and every link to it ends."""
        opened = await self.editable(id)
        context, dashboard = self.context, opened.dashboard
        if opened.origin == "published" and not roles:
            await context.links.revoke(link_call(dashboard.id))
        dashboard.roles, dashboard.published_at = roles, context.now if roles else None
        new, old = (context.tenant_state, context.state) if roles else (context.state, context.tenant_state)
        await new.put(KEY + dashboard.id, self._stored(dashboard))
        await old.delete(KEY + dashboard.id)
        return await self.open(dashboard.id)

    async def use(self, opened: Opened) -> Opened:
        """Note that this is what "the dashboard" now means, and keep a colleague's in the user's list."""
        await self.context.state.put(CURRENT, opened.id)
        if opened.origin == "link":
            await self.context.state.put(LINK_KEY + opened.id, True)
        return opened

    async def _kept(self, id: str) -> Opened | None:
        if value := await self.context.state.get(KEY + id):
            return _own(value)
        value = await self.context.tenant_state.get(KEY + id)
        return self._published(value) if value else None

    def _published(self, value: Any) -> Opened | None:
        context = self.context
        if not (context.is_admin or {context.user.role, EVERYONE} & {*value["roles"]}):
            return None
        return Opened(value["id"], Dashboard.model_validate(value), "published", context.is_admin)

    def _home(self, opened: Opened) -> State:
        return self.context.state if opened.origin == "own" else self.context.tenant_state

    def _stored(self, dashboard: Dashboard) -> Any:
        if len(dashboard.tiles) > MOST_TILES:
            raise TooLarge(say("too_many_tiles", self.context.user.locale, limit=MOST_TILES))
        return dashboard.model_dump(mode="json", by_alias=True, exclude_defaults=True)

    def _missing(self) -> NotFound:
        return NotFound(say("no_dashboard", self.context.user.locale))


def _own(value: Any) -> Opened:
    return Opened(value["id"], Dashboard.model_validate(value), "own", can_edit=True)
